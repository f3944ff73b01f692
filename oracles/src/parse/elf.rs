//! `-elf`, as trimmed: the first line, each function's attribute records, and barrier counts.

use super::{ByName, Unexpected, read};
use crate::facts::{Attributes, Elf, ElfType, Parameter, ParameterRecord, Version};

pub const ATTRIBUTES_HEADING: &str = ".nv.info.";
pub const CODE_HEADING: &str = ".text.";
pub const NOTE_HEADINGS: [&str; 2] = [".section .note.nv.cuinfo", ".section .note.nv.cuver"];
pub const VIRTUAL_ARCHITECTURE: &str = "\tCUDA Virtual SM: sm_";
pub const ATTRIBUTE: &str = "\tAttribute:\t";
const VALUE: &str = "\tValue:\t";

pub struct Dumped {
    pub header: Elf,
    /// In the order of their code sections.
    pub functions: Vec<(String, Attributes)>,
}

/// The attributes whose values are read.
#[derive(Clone, Copy)]
pub enum Attribute {
    Parameter(ParameterRecord),
    ParameterBytes,
    Barriers,
    MaxThreads,
    RequiredThreads,
    MaxRegisters,
    ClusterShape,
    ExplicitCluster,
    MaxClusterRank,
    BlocksAreClusters,
}

impl Attribute {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.strip_prefix("EIATTR_")? {
            "KPARAM_INFO" => Self::Parameter(ParameterRecord::V1),
            "KPARAM_INFO_V2" => Self::Parameter(ParameterRecord::V2),
            "CBANK_PARAM_SIZE" => Self::ParameterBytes,
            "NUM_BARRIERS" => Self::Barriers,
            "MAX_THREADS" => Self::MaxThreads,
            "REQNTID" => Self::RequiredThreads,
            "MAXREG_COUNT" => Self::MaxRegisters,
            "CTA_PER_CLUSTER" => Self::ClusterShape,
            "EXPLICIT_CLUSTER" => Self::ExplicitCluster,
            "MAX_CLUSTER_RANK" => Self::MaxClusterRank,
            "BLOCKS_ARE_CLUSTERS" => Self::BlocksAreClusters,
            _ => return None,
        })
    }
}

pub fn parse(lines: &[String]) -> Result<Dumped, Unexpected> {
    let mut header = read(&lines[0], "an ELF header", header)?;
    let mut records = Vec::new();
    let mut code = Vec::new();
    for section in lines[1..].chunk_by(|_, next| !next.starts_with('.')) {
        let (heading, body) = (section[0].as_str(), &section[1..]);
        if let Some(name) = heading.strip_prefix(ATTRIBUTES_HEADING) {
            records.push((name.to_owned(), attributes(body)?));
        } else if let Some(name) = heading.strip_prefix(CODE_HEADING) {
            code.push((name, first_of(body, "a barrier count", barriers)?));
        } else if NOTE_HEADINGS.contains(&heading) {
            let number = |line: &str| line.strip_prefix(VIRTUAL_ARCHITECTURE)?.parse().ok();
            header.virtual_architecture = first_of(body, "a virtual architecture", number)?;
        } else {
            return Err(Unexpected::new(heading, "a section's name"));
        }
    }
    let mut records = ByName::new(records);
    let functions = code.into_iter().filter_map(|(name, barriers)| {
        let (_, mut attributes) = records.take(name)?;
        attributes.barriers = attributes.barriers.or(barriers);
        Some((name.to_owned(), attributes))
    });
    let functions = functions.collect();
    Ok(Dumped { header, functions })
}

/// The value of the first line, once all of them have been understood.
fn first_of<T>(
    lines: &[String],
    expected: &'static str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, Unexpected> {
    let values = lines.iter().map(|line| read(line, expected, &parse));
    Ok(values.collect::<Result<Vec<_>, _>>()?.into_iter().next())
}

/// ```text
/// 64bit elf: type=2, abi=7, sm=80, toolkit=129, flags = 0x500550
/// 64-bit ELF: type=ET_EXEC, ABI=8, sm=100a, toolkit=13.5, flags=0x6006402
/// ```
fn header(line: &str) -> Option<Elf> {
    let line = line.to_ascii_lowercase();
    let (bits, fields) = line.split_once("bit elf: ")?;
    let names = ["type", "abi", "sm", "toolkit", "flags"];
    let [elf_type, abi, _, toolkit, _] = values(fields.split(", "), '=', names)?;
    let toolkit = match toolkit.split_once('.') {
        Some((major, minor)) => (major.parse().ok()?, minor.parse().ok()?),
        None => toolkit.parse::<u32>().ok().map(|n| (n / 10, n % 10))?,
    };
    Some(Elf {
        bits: bits.trim_end_matches('-').parse().ok()?,
        elf_type: match elf_type {
            "1" | "et_rel" => Some(ElfType::Relocatable),
            "2" | "et_exec" => Some(ElfType::Executable),
            "65280" | "et_ewp" => Some(ElfType::ExtensibleWholeProgram),
            _ => None,
        },
        abi: abi.parse().ok()?,
        toolkit: Version {
            major: toolkit.0,
            minor: toolkit.1,
        },
        virtual_architecture: None,
    })
}

fn barriers(line: &str) -> Option<u64> {
    let [count, ..] = values(line.split('\t'), '=', ["bar", "reg", "lmem", "smem"])?;
    count.parse().ok()
}

fn attributes(lines: &[String]) -> Result<Attributes, Unexpected> {
    let mut attributes = Attributes::default();
    for record in lines.chunk_by(|_, next| !next.starts_with(ATTRIBUTE)) {
        let name = read(&record[0], "an attribute's name", |line| {
            let name = line.strip_prefix(ATTRIBUTE)?;
            (name.starts_with("EIATTR_") || name == "unknown Attribute").then_some(name)
        })?;
        let known = name.starts_with("EIATTR_");
        attributes.names.push(known.then(|| name.to_owned()));
        let value = record[1..].concat();
        read(
            &value,
            "an attribute's value",
            |value| match Attribute::named(name) {
                Some(attribute) => set(&mut attributes, attribute, value),
                None => value.is_empty().then_some(()),
            },
        )?;
    }
    attributes.parameters.sort_by_key(|it| it.ordinal);
    Ok(attributes)
}

/// In a damaged record cuobjdump prints whatever words there are, perhaps none.
fn set(attributes: &mut Attributes, attribute: Attribute, value: &str) -> Option<()> {
    let value = value.strip_prefix(VALUE).unwrap_or(value);
    let words = || {
        value
            .split_whitespace()
            .map(hex)
            .collect::<Option<Vec<_>>>()
    };
    let word = || words().map(|words| words.first().copied());
    match attribute {
        Attribute::Parameter(record) if value.starts_with("Index") => {
            attributes.parameters.push(parameter(record, value)?);
        }
        Attribute::Parameter(_) => drop(words()?),
        Attribute::ParameterBytes => attributes.parameter_bytes = word()?,
        Attribute::Barriers => attributes.barriers = word()?,
        Attribute::MaxThreads => attributes.max_threads = Some(words()?),
        Attribute::RequiredThreads => attributes.required_threads = Some(words()?),
        Attribute::MaxRegisters => attributes.max_registers = word()?,
        Attribute::ClusterShape => attributes.cluster_shape = Some(words()?),
        Attribute::ExplicitCluster => attributes.explicit_cluster = words().map(|_| true)?,
        Attribute::MaxClusterRank => attributes.max_cluster_rank = word()?,
        Attribute::BlocksAreClusters => attributes.blocks_are_clusters = words().map(|_| true)?,
    }
    Some(())
}

fn parameter(record: ParameterRecord, value: &str) -> Option<Parameter> {
    let mut fields = value.split('\t').filter(|field| !field.is_empty());
    let alignment = "Pointee's logAlignment";
    let names = ["Index", "Ordinal", "Offset", "Size", alignment, "Space"];
    let [_, ordinal, offset, size, log_alignment, space] =
        values(fields.by_ref().take(names.len()), ':', names)?;
    match record {
        ParameterRecord::V1 => values(fields, ':', ["cbank", "Parameter Space"]).map(drop)?,
        ParameterRecord::V2 => values(fields, ':', []).map(drop)?,
    }
    Some(Parameter {
        ordinal: hex(ordinal)?,
        offset: hex(offset)?,
        size: hex(size)?,
        record,
        space: hex(space)?,
        log_alignment: hex(log_alignment)?,
    })
}

/// The values of fields that have exactly these names, in this order.
fn values<'a, const N: usize>(
    mut fields: impl Iterator<Item = &'a str>,
    separator: char,
    names: [&str; N],
) -> Option<[&'a str; N]> {
    let mut values = [""; N];
    for (slot, expected) in values.iter_mut().zip(names) {
        let (name, value) = fields.next()?.split_once(separator)?;
        *slot = (name.trim() == expected).then_some(value.trim())?;
    }
    fields.next().is_none().then_some(values)
}

fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text.strip_prefix("0x")?, 16).ok()
}
