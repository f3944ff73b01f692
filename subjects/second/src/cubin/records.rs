//! Attribute records.

use crate::bytes::{Read, number, part, require, rest};
use crate::catalogue::{Mistake::*, Quantity::*};

const UNUSED_IDS: [u64; 4] = [0x47, 0x56, 0x60, 0x63];
const UNNAMED_IDS: [u64; 6] = [0x2a, 0x30, 0x35, 0x5a, 0x5f, 0x67];
const EXIT_OFFSETS: u64 = 0x1c;

pub struct Record<'a> {
    pub id: u64,
    pub value: u64,
    pub payload: &'a [u8],
}

pub fn split(mut bytes: &[u8]) -> Read<Vec<Record<'_>>> {
    let mut records = Vec::new();
    while !bytes.is_empty() {
        let (id, byte, half) = (
            number(bytes, 1, 1)?,
            number(bytes, 2, 1)?,
            number(bytes, 2, 2)?,
        );
        let (value, length) = match bytes[0] {
            1 if StopAtValuelessRecord.made() => break,
            1 => (0, 0),
            2 => (RecordFormatsSwapped.gives(half, byte), 0),
            3 => (RecordFormatsSwapped.gives(byte, half), 0),
            4 => (0, RecordLength.keep(half)),
            _ => return Err("a record's format is not known"),
        };
        let payload = part(bytes, 4, length)?;
        records.push(Record { id, value, payload });
        bytes = rest(bytes, 4 + length)?;
    }
    Ok(records)
}

/// The records of an `.nv.info` section, all of which must be known.
pub fn attributes(bytes: &[u8]) -> Read<Vec<Record<'_>>> {
    let mut records = split(RecordSectionSize.fit(bytes))?;
    for &Record { id, .. } in &records {
        let is_known = id <= 0x6d && !UNUSED_IDS.contains(&id) || UnknownAttributeIgnored.made();
        let is_refused = UNNAMED_IDS.contains(&id) && UnnamedIdsRefused.made()
            || id > 0x5f && NewIdsRefused.made();
        require(is_known && !is_refused, "an attribute is not known")?;
    }
    if let Some(exit) = records.iter().position(|record| record.id == EXIT_OFFSETS) {
        records.truncate(StopAtExitOffsets.gives(exit + 1, records.len()));
    }
    Ok(records)
}

impl Record<'_> {
    /// The payload as so many 32-bit numbers.
    pub fn words<const N: usize>(&self) -> Read<[u64; N]> {
        require(self.payload.len() == 4 * N, "a record has the wrong length")?;
        Ok(std::array::from_fn(|index| {
            number(self.payload, 4 * index as u64, 4).unwrap_or_default()
        }))
    }
}
