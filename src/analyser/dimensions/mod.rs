//! The numbers in an object's layout that a report leaves out, for the corpus's coverage and for
//! the causes of a subject's failures.

mod codecs;
mod text;

pub use codecs::{Lz4Sequence, ZstdEncoding, ZstdFrame};
pub use text::PtxText;

use super::Found;
use super::cubin::elf::{Elf, Header, SHT_CUDA_INFO, SHT_NOTE, SHT_STRTAB, SHT_SYMTAB, Symbol};
use super::cubin::records::records;
use super::fatbin::layout::{RawEntry, flag};
use crate::report::{Compression, Format};

/// What was measured of one object. A list is empty where the object has no such thing.
#[derive(Default)]
pub struct Dimensions {
    /// The size of the innermost file.
    pub file_bytes: u64,
    /// What that file is.
    pub file_format: Option<Format>,
    pub entry_header_bytes: Option<u64>,
    pub compressed_bytes: Option<u64>,
    pub lz4: Vec<Lz4Sequence>,
    pub zstd: Option<ZstdFrame>,
    pub sections: Option<u64>,
    pub symbols: Vec<u64>,
    pub string_table_bytes: Vec<u64>,
    pub note_section_bytes: Vec<u64>,
    pub record_section_offsets: Vec<u64>,
    pub record_section_bytes: Vec<u64>,
    pub record_bytes: Vec<u64>,
    pub ptx: Option<PtxText>,
}

impl Dimensions {
    pub fn of(found: &Found) -> Self {
        let mut dimensions = Self {
            file_bytes: found.file.len() as u64,
            file_format: super::detect::format(found.file),
            ..Self::default()
        };
        if found.object.entry.header.is_some() {
            dimensions.measure_entry(found);
        }
        if let Some(payload) = found.payload {
            dimensions.measure_cubin(payload);
            dimensions.ptx = found.object.ptx.as_ref().map(|_| PtxText::read(payload));
        }
        dimensions
    }

    fn measure_entry(&mut self, found: &Found) -> Option<()> {
        let entry = RawEntry::at(found.file, found.entry.start)?;
        self.entry_header_bytes = Some(entry.header_size() as u64);
        let is_first = matches!(found.object.entry.location.group_member, None | Some(0));
        let packed = (entry
            .rest
            .get(entry.header_size()..)?
            .get(..entry.compressed_size()))
        .filter(|packed| is_first && !packed.is_empty() && !entry.has(flag::OBFUSCATED))?;
        self.compressed_bytes = Some(packed.len() as u64);
        match found.object.entry.compression {
            Compression::Lz4 => self.lz4 = codecs::lz4_sequences(packed).collect(),
            Compression::Zstd => self.zstd = ZstdFrame::read(packed),
            _ => {}
        }
        Some(())
    }

    fn measure_cubin(&mut self, bytes: &[u8]) -> Option<()> {
        let elf = Elf::read(bytes, Header::read(bytes).ok()?).ok()?;
        let sizes = |kind| elf.of_kind(kind).map(|(_, section)| section.size);
        let symbol_bytes = Symbol::entry_bytes(elf.header.is_64) as u64;
        self.sections = Some(elf.sections.len() as u64);
        self.symbols = sizes(SHT_SYMTAB).map(|size| size / symbol_bytes).collect();
        self.string_table_bytes = sizes(SHT_STRTAB).collect();
        self.note_section_bytes = sizes(SHT_NOTE).collect();
        self.record_section_bytes = sizes(SHT_CUDA_INFO).collect();
        for (_, section) in elf.of_kind(SHT_CUDA_INFO) {
            self.record_section_offsets.push(section.offset as u64);
            let records = records(section.bytes(), section.offset).flatten();
            (self.record_bytes).extend(records.map(|record| record.payload().len() as u64));
        }
        Some(())
    }
}
