//! Tells formats apart, and finds the fatbinary sections of host files.

use crate::bytes::{Read, number, part, require, rest, text, until_nul};
use crate::catalogue::{Mistake::*, Quantity::*};
use crate::elf::{self, Elf, NOBITS};
use crate::{Findings, archive, fatbin, ptx, zip};

const WINDOWS_MACHINES: [u64; 3] = [0x8664, 0xaa64, 0x14c];
const DEEPEST_NESTING: usize = 8;

/// A section's name, and the offset and size of its bytes.
type Section<'a> = (&'a [u8], u64, u64);

/// Reads a file of any known format, and says whether it was one.
pub fn read(file: &[u8], found: &mut Findings) -> Read<bool> {
    let is_archive = file.starts_with(b"!<arch>\n");
    if is_archive || file.starts_with(b"PK") {
        require(
            found.members.len() < DEEPEST_NESTING,
            "archives nest too deeply",
        )?;
        if found.members.is_empty() || !NoNesting.made() {
            (if is_archive { archive::read } else { zip::read })(file, found)?;
        }
    } else if file.starts_with(&fatbin::MAGIC) {
        fatbin::containers(file, 0, found)?;
    } else if elf::is_cubin(file) {
        fatbin::bare("cubin", file, found)?;
    } else if file.starts_with(b"\x7fELF") {
        read_sections(file, elf_sections(file)?, found)?;
    } else if file.starts_with(b"MZ") {
        let header = PeHeaderAt128.gives(128, number(file, 0x3c, 4)?);
        require(part(file, header, 4)? == b"PE\0\0", "no PE header")?;
        read_sections(file, windows_sections(file, header + 4)?, found)?;
    } else if number(file, 0, 2).is_ok_and(|machine| WINDOWS_MACHINES.contains(&machine)) {
        read_sections(file, windows_sections(file, 0)?, found)?;
    } else if ptx::is_ptx(file) {
        fatbin::bare("ptx", file, found)?;
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// Reads a member of an archive or a zip file. One of an unknown format may hold anything.
pub fn read_member(name: &[u8], file: &[u8], found: &mut Findings) -> Read<()> {
    found.members.push(text(name));
    found.has_unread |= !read(file, found)?;
    found.members.pop();
    Ok(())
}

fn read_sections(file: &[u8], sections: Vec<Section>, found: &mut Findings) -> Read<()> {
    let has_linked = sections.iter().any(|(name, ..)| name == b".nv_fatbin");
    let mut names = Vec::new();
    for (name, offset, size) in sections {
        let is_wanted = match name {
            b".nv_fatbin" | b".nv_fatb" => true,
            b"__nv_relfatbin" | b"__nv_rel" => {
                !(RelocatableSectionIgnored.made()
                    || has_linked && RelocatableSectionIsFallback.made())
            }
            _ => name.starts_with(b".nv_fatbin") && HostSectionByPrefix.made(),
        };
        if is_wanted && !(names.contains(&name) && FirstSectionOfName.made()) {
            names.push(name);
            found.section = Some(text(name));
            fatbin::containers(part(file, offset, size)?, offset, found)?;
            found.section = None;
        }
    }
    Ok(())
}

fn elf_sections(file: &[u8]) -> Read<Vec<Section<'_>>> {
    let is_refused = number(file, 16, 2)? == 2 && NoExecutables.made()
        || number(file, 18, 2)? != 62 && OnlyX86.made();
    require(!is_refused, "this sort of ELF file is not known")?;
    let sections = Elf::read(file)?.sections.into_iter();
    let placed = sections.filter(|s| s.kind != NOBITS).map(|section| {
        let offset = match section.address {
            0 => section.offset,
            address => AddressIsOffset.gives(address, section.offset),
        };
        (section.name, offset, HostSectionSize.keep(section.size))
    });
    Ok(placed.collect())
}

fn windows_sections(file: &[u8], header: u64) -> Read<Vec<Section<'_>>> {
    let table = header + 20 + number(file, header + 16, 2)?;
    let strings = number(file, header + 8, 4)? + 18 * number(file, header + 12, 4)?;
    let section = |index| {
        let section = part(file, table + 40 * index, 40)?;
        let mut name = until_nul(part(section, 0, 8)?);
        if let [b'/', digits @ ..] = name
            && !NoCoffLongNames.made()
        {
            let at: u64 = text(digits)
                .parse()
                .or(Err("a section's name is damaged"))?;
            name = until_nul(rest(file, strings + at)?);
        }
        let mut offset = WindowsSectionOffset.keep(number(section, 20, 4)?);
        if header != 0 {
            offset = PeAddressIsOffset.gives(number(section, 12, 4)?, offset);
        }
        Ok((
            name,
            offset,
            WindowsSectionSize.keep(number(section, 16, 4)?),
        ))
    };
    (0..WindowsSections.keep(number(file, header + 2, 2)?))
        .map(section)
        .collect()
}
