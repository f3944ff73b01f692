//! The ELF tables of a cubin: header, sections and symbols, in both classes.
//!
//! General ELF readers refuse real cubins for their `e_version`, their unaligned tables or their
//! use of reserved section indices, and their errors have no offset.

use std::ops::Range;

use crate::analyser::bytes::{Fields, first_nonzero, span};
use crate::report::{Code, Limitation};

pub const MAGIC: [u8; 4] = *b"\x7fELF";
pub const EM_CUDA: u16 = 190;

pub const SHT_SYMTAB: u32 = 2;
pub const SHT_STRTAB: u32 = 3;
pub const SHT_NOTE: u32 = 7;
pub const SHT_SYMTAB_SHNDX: u32 = 18;
pub const SHT_CUDA_INFO: u32 = 0x7000_0000;
pub const SHT_CUDA_COMPAT: u32 = 0x7000_0086;
const SHT_CUDA_RESERVED_SHARED: u32 = 0x7000_0015;
/// NULL, NOBITS, and the private types of global, local, shared and reserved shared memory.
const TYPES_WITHOUT_BYTES: [u32; 6] = [
    0,
    8,
    0x7000_0007,
    0x7000_0009,
    0x7000_000a,
    SHT_CUDA_RESERVED_SHARED,
];
pub const SHF_MERCURY: u64 = 0x1000_0000;
pub const SHN_XINDEX: u16 = 0xffff;

pub fn malformed(offset: usize, message: impl Into<String>) -> Limitation {
    Limitation::new(Code::MalformedCubin, offset, message)
}

#[derive(Clone, Copy)]
pub struct Header {
    pub is_64: bool,
    pub os_abi: u8,
    pub abi: u8,
    pub file_type: u16,
    pub version: u32,
    pub flags: u32,
    program_table: u64,
    program_table_bytes: u64,
    program_count: u16,
    section_table: u64,
    section_entry_bytes: usize,
    section_count: u16,
    names_index: u16,
}

impl Header {
    pub fn read(bytes: &[u8]) -> Result<Self, Limitation> {
        if !super::is_cubin(bytes) {
            return Err(malformed(0, "the payload is not a CUDA ELF file"));
        }
        let (is_64, flags_at) = match (bytes[4], bytes[5]) {
            (1, 1) => (false, 36),
            (2, 1) => (true, 48),
            (class, order) => {
                return Err(malformed(
                    4,
                    format!("ELF class {class}, byte order {order} is not known"),
                ));
            }
        };
        let fields = Fields::at(bytes, 0, flags_at + 16)
            .ok_or_else(|| malformed(bytes.len(), "the ELF header is cut short"))?;
        let (program_table, section_table) = match is_64 {
            true => (fields.u64(32), fields.u64(40)),
            false => (fields.u32(28).into(), fields.u32(32).into()),
        };
        let half = |index: usize| fields.u16(flags_at + 6 + 2 * index);
        Ok(Self {
            is_64,
            os_abi: fields.u8(7),
            abi: fields.u8(8),
            file_type: fields.u16(16),
            version: fields.u32(20),
            flags: fields.u32(flags_at),
            program_table,
            program_table_bytes: u64::from(half(0)) * u64::from(half(1)),
            program_count: half(1),
            section_table,
            section_entry_bytes: half(2).into(),
            section_count: half(3),
            names_index: half(4),
        })
    }

    /// The size of a program header, if there are any.
    pub fn program_entry_bytes(self) -> Option<u64> {
        (self.program_table_bytes).checked_div(self.program_count.into())
    }

    pub fn has_usual_sizes(self) -> bool {
        self.section_entry_bytes == if self.is_64 { 64 } else { 40 }
    }

    /// Whether the section table comes before the sections, as in a few shipped cubins.
    pub fn has_table_first(self) -> bool {
        (52..=256).contains(&self.section_table)
    }

    pub fn end_of_tables(self) -> u64 {
        let sections = self.section_entry_bytes as u64 * u64::from(self.section_count);
        let program_end = self.program_table.saturating_add(self.program_table_bytes);
        self.section_table.saturating_add(sections).max(program_end)
    }
}

#[derive(Clone, Copy)]
pub struct Section<'a> {
    /// The string table from this section's name to the table's end. Names are long, and a prefix
    /// is mostly enough to classify a section, so the NUL is searched for only on demand.
    pub name_onwards: &'a [u8],
    pub kind: u32,
    pub flags: u64,
    pub offset: usize,
    pub size: u64,
    pub link: u32,
    pub info: u32,
    pub entry_bytes: u64,
    /// Empty if the section takes no room in the file, and `None` if it lies outside it.
    pub data: Option<&'a [u8]>,
    name_offset: usize,
}

impl<'a> Section<'a> {
    fn read(bytes: &'a [u8], fields: Fields, is_64: bool) -> Self {
        let (flags, offset, size, link, info) = match is_64 {
            true => (
                fields.u64(8),
                fields.u64(24),
                fields.u64(32),
                fields.u32(40),
                fields.u32(44),
            ),
            false => {
                let wide = |at| u64::from(fields.u32(at));
                (wide(8), wide(16), wide(20), fields.u32(24), fields.u32(28))
            }
        };
        let kind = fields.u32(4);
        let data = match TYPES_WITHOUT_BYTES.contains(&kind) || size == 0 {
            true => Some(&bytes[..0]),
            false => span(offset, size, bytes.len()).map(|range| &bytes[range]),
        };
        Self {
            name_onwards: &[],
            kind,
            flags,
            offset: offset.min(bytes.len() as u64) as usize,
            size,
            link,
            info,
            entry_bytes: if is_64 {
                fields.u64(56)
            } else {
                fields.u32(36).into()
            },
            data,
            name_offset: fields.u32(0) as usize,
        }
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.data.unwrap_or_default()
    }

    pub fn is_named(&self, name: &str) -> bool {
        (self.name_onwards.strip_prefix(name.as_bytes()))
            .is_some_and(|rest| rest.first() == Some(&0))
    }
}

pub struct Elf<'a> {
    pub header: Header,
    pub sections: Vec<Section<'a>>,
    /// Where the last table or section ends.
    pub length: usize,
    /// Damage that leaves the section table readable.
    pub faults: Vec<Limitation>,
}

impl<'a> Elf<'a> {
    pub fn read(bytes: &'a [u8], header: Header) -> Result<Self, Limitation> {
        let entry_bytes = if header.is_64 { 64 } else { 40 };
        if header.section_entry_bytes != entry_bytes {
            let message = format!(
                "section headers of {} bytes, not {entry_bytes}",
                header.section_entry_bytes
            );
            return Err(malformed(0, message));
        }
        let table = |count: u64| {
            let range = span(
                header.section_table,
                count.saturating_mul(entry_bytes as u64),
                bytes.len(),
            );
            range.filter(|range| range.start > 0).ok_or_else(|| {
                let (start, length) = (header.section_table, bytes.len());
                malformed(
                    0,
                    format!("the section table at {start} does not fit in {length} bytes"),
                )
            })
        };
        let section = |start: usize, index: usize| {
            let fields = Fields::at(
                bytes,
                start.checked_add(index.checked_mul(entry_bytes)?)?,
                entry_bytes,
            )?;
            Some(Section::read(bytes, fields, header.is_64))
        };
        // Counts and indices that overflow their 16 bits are kept in section 0.
        let start = table(1)?.start;
        let first = section(start, 0);
        let count = match header.section_count {
            0 => first.map_or(0, |first| first.size),
            count => count.into(),
        };
        let names_index = match header.names_index {
            SHN_XINDEX => first.map_or(0, |first| first.link),
            index => index.into(),
        };
        let end = table(count)?.end;
        let names = section(start, names_index as usize)
            .filter(|names| u64::from(names_index) < count && names.kind == SHT_STRTAB)
            .and_then(|names| names.data)
            .ok_or_else(|| malformed(start, "the table of section names cannot be found"))?;
        let mut elf = Self {
            header,
            sections: (0..count as usize)
                .filter_map(|index| section(start, index))
                .collect(),
            length: end,
            faults: Vec::new(),
        };
        elf.name_and_measure(names, start, bytes.len());
        Ok(elf)
    }

    fn name_and_measure(&mut self, names: &'a [u8], table: usize, limit: usize) {
        let mut first_bad = None;
        for (index, section) in self.sections.iter_mut().enumerate() {
            let name = names
                .get(section.name_offset..)
                .filter(|name| !name.is_empty());
            section.name_onwards = name.unwrap_or_default();
            match (section.data, name) {
                (None, _) => {
                    first_bad = first_bad.or(Some((index, "its bytes lie outside the cubin")))
                }
                (_, None) => {
                    first_bad = first_bad.or(Some((index, "its name lies outside the table")))
                }
                _ => {}
            }
            if !section.bytes().is_empty() {
                self.length = self.length.max(section.offset + section.bytes().len());
            }
        }
        if let Some((index, cause)) = first_bad {
            self.faults
                .push(malformed(table, format!("section {index}: {cause}")));
        }
        let Header {
            program_table,
            program_table_bytes,
            ..
        } = self.header;
        match span(program_table, program_table_bytes, limit) {
            _ if program_table_bytes == 0 => {}
            Some(range) => self.length = self.length.max(range.end),
            None => self
                .faults
                .push(malformed(0, "the program headers lie outside the cubin")),
        }
    }

    /// The first bytes, other than zero padding, that lie between the tables and the sections.
    pub fn first_unaccounted(&self, bytes: &[u8]) -> Option<Range<usize>> {
        let header = self.header;
        let section_table_bytes = self.sections.len() * header.section_entry_bytes;
        let tables = [
            (0, if header.is_64 { 64 } else { 52 }),
            (header.program_table, header.program_table_bytes),
            (header.section_table, section_table_bytes as u64),
        ];
        let sections = self.sections.iter().map(|section| match section.kind {
            // Mercury's copy takes room in the file, and for sm_101 and sm_110 that is not zeroed.
            SHT_CUDA_RESERVED_SHARED => (section.offset as u64, section.size),
            _ => (section.offset as u64, section.bytes().len() as u64),
        });
        let parts = tables
            .into_iter()
            .chain(sections)
            .filter(|&(_, size)| size > 0);
        let mut parts: Vec<_> = parts
            .filter_map(|(at, size)| span(at, size, bytes.len()))
            .collect();
        parts.sort_unstable_by_key(|part| part.start);
        let mut end = 0;
        parts.into_iter().find_map(|part| {
            let padding = bytes.get(end..part.start).and_then(first_nonzero);
            let found = padding.map(|padding| end + padding..part.start);
            end = end.max(part.end);
            found
        })
    }

    pub fn of_kind(&self, kind: u32) -> impl Iterator<Item = (usize, &Section<'a>)> + Clone {
        self.sections
            .iter()
            .enumerate()
            .filter(move |(_, section)| section.kind == kind)
    }
}

pub struct Symbol {
    pub name_offset: usize,
    pub kind: u8,
    pub binding: u8,
    pub other: u8,
    pub section: u16,
    pub size: u64,
}

impl Symbol {
    pub const fn entry_bytes(is_64: bool) -> usize {
        if is_64 { 24 } else { 16 }
    }

    pub fn read(table: &[u8], index: usize, is_64: bool) -> Option<Self> {
        let size = Self::entry_bytes(is_64);
        let fields = Fields::at(table, index * size, size)?;
        let info_at = if is_64 { 4 } else { 12 };
        Some(Self {
            name_offset: fields.u32(0) as usize,
            kind: fields.u8(info_at) & 0xf,
            binding: fields.u8(info_at) >> 4,
            other: fields.u8(info_at + 1),
            section: fields.u16(info_at + 2),
            size: if is_64 {
                fields.u64(16)
            } else {
                fields.u32(8).into()
            },
        })
    }
}
