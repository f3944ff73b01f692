//! The tables of an ELF file, a cubin's or a host's.

use crate::bytes::{Read, number, part, require, rest, until_nul};
use crate::catalogue::{Mistake::*, Quantity::*};

pub const NOBITS: u64 = 8;

pub struct Elf<'a> {
    pub file: &'a [u8],
    /// The bytes in an address: 4 or 8.
    pub word: u64,
    pub flags: u64,
    pub sections: Vec<Section<'a>>,
    pub section_table_end: u64,
    pub program_table_end: u64,
}

pub struct Section<'a> {
    pub name: &'a [u8],
    pub kind: u64,
    pub flags: u64,
    pub address: u64,
    pub offset: u64,
    pub size: u64,
    pub link: u64,
    pub info: u64,
}

pub fn is_cubin(file: &[u8]) -> bool {
    file.starts_with(b"\x7fELF") && number(file, 18, 2) == Ok(190)
}

impl<'a> Elf<'a> {
    pub fn read(file: &'a [u8]) -> Read<Self> {
        let is_cubin = is_cubin(file);
        let [table_offset, sections, section_offset, name_offset] = match is_cubin {
            true => [
                SectionTableOffset,
                Sections,
                SectionOffset,
                SectionNameOffset,
            ],
            false => [
                HostTableOffset,
                HostSections,
                HostSectionOffset,
                HostNameOffset,
            ],
        };
        let word = match part(file, 4, 2)? {
            [1, 1] => AlwaysElf64.gives(8, 4),
            [2, 1] => 8,
            _ => return Err("the ELF class or byte order is not known"),
        };
        let table = table_offset.keep(number(file, 24 + 2 * word, word)?);
        let half = |index: u64| number(file, 28 + 3 * word + 2 * index, 2);
        let stride = half(3)?;
        let is_refused = table % 8 != 0 && SectionTableAligned.made();
        let is_sound = table == 0 || stride == 16 + 6 * word;
        require(is_sound && !is_refused, "the section table is damaged")?;
        let header = |index: u64| -> Read<(u64, Section)> {
            let header = part(file, table + index * stride, stride)?;
            let field = |index: u64| number(header, 8 + index * word, word);
            let section = Section {
                name: &[],
                kind: number(header, 4, 4)?,
                flags: field(0)?,
                address: field(1)?,
                offset: section_offset.keep(field(2)?),
                size: field(3)?,
                link: number(header, 8 + 4 * word, 4)?,
                info: number(header, 12 + 4 * word, 4)?,
            };
            Ok((name_offset.keep(number(header, 0, 4)?), section))
        };
        let count = match half(4)? {
            0 if table != 0 => ExtendedCountIgnored.gives(0, header(0)?.1.size),
            count => count,
        };
        let names = match half(5)? {
            0xffff => header(0)?.1.link,
            index if is_cubin => NamesInSection1.gives(1, index),
            index => NamesInLastSection.gives(count.saturating_sub(1), index),
        };
        let named = |index| {
            let (names, (name, section)) = (header(names)?.1, header(index)?);
            let name = until_nul(rest(part(file, names.offset, names.size)?, name)?);
            let name = if is_cubin {
                SectionNameLength.fit(name)
            } else {
                name
            };
            Ok(Section { name, ..section })
        };
        Ok(Self {
            file,
            word,
            flags: number(file, 24 + 3 * word, 4)?,
            sections: (0..sections.keep(count)).map(named).collect::<Read<_>>()?,
            section_table_end: table + count * stride,
            program_table_end: number(file, 24 + word, word)? + half(1)? * half(2)?,
        })
    }

    pub fn section(&self, index: u64) -> Read<&Section<'a>> {
        (self.sections.get(index as usize)).ok_or("a section index is out of range")
    }

    pub fn data(&self, section: &Section) -> Read<&'a [u8]> {
        part(self.file, section.offset, section.size)
    }
}
