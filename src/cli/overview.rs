//! What the readable views of an input share: its heading, a summary per target, limitations.

use std::collections::BTreeMap;
use std::io::{self, Write};

use fatconf::analyser::Source;
use fatconf::report::{Code, Entry, Kind, Limitation, Location, Target};
use fatconf::text::printable;

use super::output::{Table, or_dash};

pub fn write_heading(out: &mut impl Write, source: &Source) -> io::Result<()> {
    let input = source.input(false);
    writeln!(
        out,
        "{}: {}, {} bytes",
        printable(&input.path),
        input.format,
        input.bytes
    )
}

/// An object's place, such as `lib.so: .nv_fatbin, container 3, offset 4096`.
pub fn place(location: &Location) -> String {
    let members = location.members.iter().map(|member| format!("{member}: "));
    let parts = [
        (!location.declared).then(|| "hidden".to_owned()),
        location.section.clone(),
        location.container.map(|index| format!("container {index}")),
        location
            .group_member
            .map(|index| format!("group member {index}")),
        Some(format!("offset {}", location.offset)),
    ];
    members.collect::<String>() + &parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Objects counted by target and kind.
#[derive(Default)]
pub struct PerTarget(BTreeMap<(Option<Target>, Kind), Counts>);

#[derive(Default)]
struct Counts {
    objects: u64,
    hidden: u64,
    limited: u64,
    stored_bytes: u64,
    kernels: Option<u64>,
}

impl PerTarget {
    pub fn add(&mut self, entry: &Entry, limitations: &[Limitation], kernels: Option<usize>) {
        let target = entry
            .target
            .map(|target| Target::sm(target.number, target.suffix));
        let counts = self.0.entry((target, entry.kind)).or_default();
        counts.objects += 1;
        counts.hidden += u64::from(!entry.location.declared);
        counts.limited += u64::from(!limitations.is_empty());
        counts.stored_bytes = counts.stored_bytes.saturating_add(entry.stored_bytes);
        if let Some(kernels) = kernels {
            *counts.kernels.get_or_insert(0) += kernels as u64;
        }
    }

    pub fn objects(&self) -> u64 {
        self.0.values().map(|counts| counts.objects).sum()
    }

    pub fn kernels(&self) -> u64 {
        self.0.values().filter_map(|counts| counts.kernels).sum()
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let headings = [
            "TARGET",
            "KIND",
            "OBJECTS",
            "HIDDEN",
            "PARTIAL",
            "STORED BYTES",
            "KERNELS",
        ];
        let has_kernels = self.0.values().any(|counts| counts.kernels.is_some());
        let columns = headings.len() - usize::from(!has_kernels);
        let mut table = Table::new(&headings[..columns]);
        for ((target, kind), counts) in &self.0 {
            let numbers = [
                counts.objects,
                counts.hidden,
                counts.limited,
                counts.stored_bytes,
            ];
            let cells = [or_dash(*target), kind.to_string()].into_iter();
            let cells = cells.chain(numbers.map(|number| number.to_string()));
            table.row(cells.chain([or_dash(counts.kernels)]).take(columns));
        }
        table.write(out)
    }
}

/// Limitations by code, with the first few of each in full.
#[derive(Default)]
pub struct LimitationList(BTreeMap<Code, (usize, Vec<String>)>);

impl LimitationList {
    const SHOWN_PER_CODE: usize = 5;

    /// `object` is the index of the object that they belong to.
    pub fn add(&mut self, object: Option<u64>, limitations: &[Limitation]) {
        for limitation in limitations {
            let (count, shown) = self.0.entry(limitation.code).or_default();
            *count += 1;
            if shown.len() < Self::SHOWN_PER_CODE {
                let owner = object.map_or_else(String::new, |index| format!("object {index}: "));
                shown.push(owner + &describe(limitation));
            }
        }
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        if !self.0.is_empty() {
            writeln!(out, "\nLimitations:")?;
        }
        for (code, (count, shown)) in &self.0 {
            for line in shown {
                writeln!(out, "  {line}")?;
            }
            if *count > shown.len() {
                writeln!(
                    out,
                    "  and {} more {code}; --json has them all",
                    count - shown.len()
                )?;
            }
        }
        Ok(())
    }
}

pub fn describe(limitation: &Limitation) -> String {
    let Limitation {
        code,
        offset,
        message,
        ..
    } = limitation;
    format!("{code} at offset {offset}: {}", printable(message))
}

/// One line that says an input is partial, if it has limitations.
pub fn write_partial(
    out: &mut impl Write,
    path: &str,
    limitations: &BTreeMap<Code, usize>,
) -> io::Result<()> {
    let counts = limitations
        .iter()
        .map(|(code, count)| format!("{count} {code}"));
    match Vec::from_iter(counts).join(", ").as_str() {
        "" => Ok(()),
        counts => writeln!(out, "{} is partial: {counts}.", printable(path)),
    }
}

/// `1 object`, `2 objects`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
