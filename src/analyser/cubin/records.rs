//! The framing of records in `.nv.info` and `.nv.compat`.

use crate::analyser::bytes::Fields;

const HEADER_BYTES: usize = 4;

/// How a record holds its value. cuobjdump calls these NVAL, BVAL, HVAL and SVAL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Flag,
    Byte,
    Half,
    Sized,
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    /// In the cubin.
    pub offset: usize,
    pub format: Format,
    pub id: u8,
    /// The value of a `Byte` or `Half` record.
    pub value: u16,
    pub raw: &'a [u8],
}

impl<'a> Record<'a> {
    pub fn payload(&self) -> &'a [u8] {
        &self.raw[HEADER_BYTES..]
    }

    /// The payload's first `N` words. Missing ones are 0.
    pub fn words<const N: usize>(&self) -> [u32; N] {
        std::array::from_fn(|index| {
            Fields::at(self.payload(), index * 4, 4).map_or(0, |f| f.u32(0))
        })
    }
}

/// Where a list of records stops making sense, and why.
pub struct Broken {
    pub offset: usize,
    pub cause: String,
}

/// The records of a section that starts at `offset`. Damage is reported once, and ends them.
pub fn records(section: &[u8], offset: usize) -> impl Iterator<Item = Result<Record<'_>, Broken>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let rest = section.get(position..).filter(|rest| !rest.is_empty())?;
        let offset = offset + position;
        let record = record(rest, offset).map_err(|cause| Broken { offset, cause });
        position += record
            .as_ref()
            .map_or(rest.len(), |record| record.raw.len());
        Some(record)
    })
}

fn record(bytes: &[u8], offset: usize) -> Result<Record<'_>, String> {
    let header = Fields::at(bytes, 0, HEADER_BYTES).ok_or("a record's header is cut short")?;
    let (id, half) = (header.u8(1), header.u16(2));
    let (format, value, length) = match header.u8(0) {
        1 => (Format::Flag, 0, 0),
        2 => (Format::Byte, header.u8(2).into(), 0),
        3 => (Format::Half, half, 0),
        4 => (Format::Sized, 0, usize::from(half)),
        other => return Err(format!("record {id:#04x} has the unknown format {other}")),
    };
    let raw = bytes
        .get(..HEADER_BYTES + length)
        .ok_or_else(|| format!("the {length} bytes of record {id:#04x} leave its section"))?;
    Ok(Record {
        offset,
        format,
        id,
        value,
        raw,
    })
}
