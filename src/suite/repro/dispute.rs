//! Finds the bytes behind the facts that are in dispute.

use std::ops::ControlFlow;

use object::{Object as _, ObjectSection};
use serde::Serialize;

use super::Row;
use crate::analyser::fatbin::layout::RawEntry;
use crate::analyser::{self, Found, KPARAM_INFO, KPARAM_INFO_V2, Options, Source};
use crate::compare::Place;
use crate::report::field::{Field, Topic};
use crate::report::{Kernel, Kind};

/// Enough for an issue's reader. `-o` keeps the whole file.
const RECORDS_SHOWN: usize = 8;
const BYTES_SHOWN: usize = 128;

const ELF_HEADER_BYTES: usize = 64;

/// Raw bytes of a fixture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// What they are, and what their offset counts in.
    pub what: String,
    /// Where they start.
    pub offset: u64,
    /// The first 128 of them, in hexadecimal with blanks.
    pub hex: String,
    /// The same as text, for PTX.
    pub text: Option<String>,
}

/// What a place such as `objects.0.kernels.1.parameters.2.size` points at.
struct Spot {
    object: usize,
    kernel: Option<usize>,
    in_kernels: bool,
    parameter: Option<u32>,
    in_parameters: bool,
}

pub(super) fn records(bytes: &[u8], rows: &[Row]) -> Vec<Record> {
    let differing = rows.iter().filter(|row| row.differs);
    let places: Vec<_> = differing.filter_map(|row| Spot::of(row.place)).collect();
    let (Ok(source), false) = (
        Source::from_bytes("fixture", bytes.to_vec()),
        places.is_empty(),
    ) else {
        return Vec::new();
    };
    let for_each_place =
        |found: Found<'_>| -> Vec<_> { places.iter().map(|place| place.records(&found)).collect() };
    let mut records = Vec::new();
    let mut objects = 0..;
    source.stream(&Options::default(), for_each_place, |candidates| {
        let object = objects.next();
        let own = places
            .iter()
            .zip(candidates)
            .filter(|(place, _)| Some(place.object) == object);
        for record in own.flat_map(|(_, records)| records) {
            if records.len() < RECORDS_SHOWN && !records.contains(&record) {
                records.push(record);
            }
        }
        ControlFlow::Continue(())
    });
    records
}

impl Spot {
    fn of(place: Place) -> Option<Self> {
        let field = place.field;
        field.is_within(Field::Objects).then(|| Self {
            object: place.position_in(Field::Objects).unwrap_or(0),
            in_kernels: field.is_within(Field::Kernels),
            kernel: place.position_in(Field::Kernels),
            parameter: place.position_in(Field::Parameters).map(|at| at as u32),
            in_parameters: field == Field::Kernels || field.row().topic == Topic::Parameters,
        })
    }

    fn records(&self, found: &Found<'_>) -> Vec<Record> {
        let payload = found.payload.unwrap_or_default();
        let is_cubin = found.object.entry.kind == Kind::Cubin;
        if !self.in_kernels {
            let own = if is_cubin {
                elf_header(payload)
            } else {
                target_line(payload)
            };
            return entry_header(found).into_iter().chain(own).collect();
        }
        let kernels = found.object.kernels.iter().flatten().enumerate();
        let kernels = kernels.filter(|(at, _)| self.kernel.is_none_or(|wanted| wanted == *at));
        let records = kernels
            .take(RECORDS_SHOWN)
            .filter_map(|(at, kernel)| match is_cubin {
                true => self.attributes(payload, kernel),
                false => signature(payload, at, kernel).map(|record| vec![record]),
            });
        records.flatten().collect()
    }

    /// The kernel's parameter records, or else all of its attributes.
    fn attributes(&self, cubin: &[u8], kernel: &Kernel) -> Option<Vec<Record>> {
        let name = format!(".nv.info.{}", kernel.name);
        let elf = object::File::parse(cubin).ok()?;
        let section = elf.section_by_name(&name)?;
        let (start, data) = (section.file_range()?.0 as usize, section.data().ok()?);
        let parameters = analyser::records(data, start).flatten().filter(|record| {
            let ordinal = record.words::<2>()[1] & 0xffff;
            let is_parameter = [KPARAM_INFO, KPARAM_INFO_V2].contains(&record.id)
                && self.parameter.is_none_or(|wanted| wanted == ordinal);
            self.in_parameters && (is_parameter || !analyser::is_known_attribute(record.id))
        });
        let records: Vec<_> = (parameters.take(RECORDS_SHOWN))
            .map(|record| {
                let attribute = analyser::attribute_name(record.id).unwrap_or("an unknown record");
                Record::new(
                    format!("{attribute} in {name} of the cubin"),
                    record.offset,
                    record.raw,
                )
            })
            .collect();
        let whole = || vec![Record::new(format!("{name} of the cubin"), start, data)];
        Some(if records.is_empty() { whole() } else { records })
    }
}

fn entry_header(found: &Found<'_>) -> Option<Record> {
    found.container.as_ref()?;
    let entry = found.file.get(found.entry.clone())?;
    let size = RawEntry::at(entry, 0)?.header_size();
    let header = entry.get(..size).unwrap_or(entry);
    Some(Record::new(
        "the entry's header in the file".into(),
        found.entry.start,
        header,
    ))
}

fn elf_header(cubin: &[u8]) -> Option<Record> {
    Some(Record::new(
        "the ELF header of the cubin".into(),
        0,
        cubin.get(..ELF_HEADER_BYTES)?,
    ))
}

fn target_line(ptx: &[u8]) -> Option<Record> {
    let start = memchr::memmem::find(ptx, b".target")?;
    let line = ptx[start..].split(|&byte| byte == b'\n').next()?;
    Some(Record::of_text(
        "the .target of the PTX".into(),
        start,
        line,
    ))
}

fn signature(ptx: &[u8], index: usize, kernel: &Kernel) -> Option<Record> {
    let mut kernels = analyser::ptx_outline(ptx)
        .into_iter()
        .filter(|f| f.is_kernel);
    let span = kernels.nth(index)?.span;
    let head = ptx.get(span.clone())?.split(|&byte| byte == b'{').next()?;
    let what = format!("the signature of {} in the PTX", kernel.name);
    Some(Record::of_text(what, span.start, head.trim_ascii_end()))
}

impl Record {
    fn new(what: String, offset: usize, bytes: &[u8]) -> Self {
        let pairs = bytes
            .iter()
            .take(BYTES_SHOWN)
            .map(|byte| format!("{byte:02x}"));
        Self {
            what,
            offset: offset as u64,
            hex: pairs.collect::<Vec<_>>().join(" "),
            text: None,
        }
    }

    fn of_text(what: String, offset: usize, bytes: &[u8]) -> Self {
        let shown = bytes.get(..BYTES_SHOWN).unwrap_or(bytes);
        Self {
            text: Some(String::from_utf8_lossy(shown).into_owned()),
            ..Self::new(what, offset, bytes)
        }
    }
}
