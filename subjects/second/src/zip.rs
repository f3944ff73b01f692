//! Zip files, by their central directory.

use miniz_oxide::inflate::decompress_to_vec_with_limit;

use crate::bytes::{Read, number, part, require};
use crate::catalogue::{Mistake::*, Quantity::*};
use crate::{Findings, host};

pub fn read(file: &[u8], found: &mut Findings) -> Read<()> {
    let end = file.windows(4).rposition(|bytes| bytes == b"PK\x05\x06");
    let end = end.ok_or("a zip file has no directory")? as u64;
    let mut at = number(file, end + 16, 4)?;
    for _ in 0..ZipMembers.keep(number(file, end + 10, 2)?) {
        let entry = part(file, at, 46)?;
        require(entry.starts_with(b"PK\x01\x02"), "the directory is damaged")?;
        require(entry[8] & 1 == 0, "a member is encrypted")?;
        let name = part(file, at + 46, number(entry, 28, 2)?)?;
        at += 46 + name.len() as u64 + number(entry, 30, 2)? + number(entry, 32, 2)?;
        let local = ZipMemberOffset.keep(number(entry, 42, 4)?);
        let start = local + 30 + number(file, local + 26, 2)? + number(file, local + 28, 2)?;
        let stored = part(file, start, number(entry, 20, 4)?)?;
        let size = ZipMemberSize.keep(number(entry, 24, 4)?) as usize;
        let data = match number(entry, 10, 2)? {
            0 if !NoStoredMembers.made() => stored.to_vec(),
            8 => {
                decompress_to_vec_with_limit(stored, size).or(Err("a member cannot be inflated"))?
            }
            _ => return Err("a member's method is not known"),
        };
        let is_whole = u64::from(crc32fast::hash(&data)) == number(entry, 16, 4)?;
        require(
            is_whole || ZipChecksumUnchecked.made(),
            "a member fails its checksum",
        )?;
        if name.ends_with(b".so") || !ZipByExtension.made() {
            host::read_member(ZipNameLength.fit(name), &data, found)?;
        }
    }
    Ok(())
}
