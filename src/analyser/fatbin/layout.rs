//! The fatbinary's structures and constants, as they lie in the file.

use std::ops::Range;

use crate::analyser::bytes::{Fields, span};
use crate::report::Kind;

pub const MAGIC: [u8; 4] = 0xba55_ed50_u32.to_le_bytes();
pub const CONTAINER_VERSION: u16 = 1;
pub const CONTAINER_HEADER_BYTES: usize = 16;
pub const ENTRY_VERSION: u16 = 0x0101;
/// The fixed part of an entry's header.
pub const ENTRY_HEADER_BYTES: usize = 64;
pub const DESCRIPTOR_BYTES: usize = 8;
pub const ALIGNMENT: usize = 8;
pub const KIND_GROUP: u16 = 0x100;

// The sizes in a container's header and in an entry's, which `reduce` also writes.
pub const CONTAINER_SIZE: Range<usize> = 8..16;
pub const ENTRY_HEADER_SIZE: Range<usize> = 4..8;
pub const STORED_SIZE: Range<usize> = 8..16;
pub const COMPRESSED_SIZE: Range<usize> = 16..20;
pub const UNCOMPRESSED_SIZE: Range<usize> = 56..64;

pub mod flag {
    pub const ADDRESS_64: u64 = 0x1;
    pub const DEBUG: u64 = 0x2;
    pub const CUDA: u64 = 0x4;
    pub const OPENCL: u64 = 0x8;
    pub const LINUX: u64 = 0x10;
    pub const MAC: u64 = 0x20;
    pub const WINDOWS: u64 = 0x40;
    pub const ZLIB: u64 = 0x1000;
    pub const LZ4: u64 = 0x2000;
    pub const ZSTD: u64 = 0x8000;
    pub const OBFUSCATED: u64 = 0x1_0000;
    pub const SUFFIX_A: u64 = 0x10_0000;
    pub const SUFFIX_F: u64 = 0x20_0000;
    pub const MERCURY: u64 = 0x100_0000;

    pub const CODECS: u64 = ZLIB | LZ4 | ZSTD;

    pub const KNOWN: u64 = ADDRESS_64
        | DEBUG
        | CUDA
        | OPENCL
        | LINUX
        | MAC
        | WINDOWS
        | CODECS
        | OBFUSCATED
        | SUFFIX_A
        | SUFFIX_F
        | MERCURY;
}

#[derive(Clone, Copy)]
pub struct ContainerHeader<'a>(Fields<'a>);

impl<'a> ContainerHeader<'a> {
    pub fn at(bytes: &'a [u8], offset: usize) -> Option<Self> {
        let fields = Fields::at(bytes, offset, CONTAINER_HEADER_BYTES)?;
        (fields.u32(0).to_le_bytes() == MAGIC).then_some(Self(fields))
    }

    pub fn is_at(bytes: &'a [u8], offset: usize) -> bool {
        Self::at(bytes, offset).is_some_and(Self::is_usual)
    }

    pub fn is_usual(self) -> bool {
        self.version() == CONTAINER_VERSION && self.header_size() == CONTAINER_HEADER_BYTES
    }

    pub fn version(self) -> u16 {
        self.0.u16(4)
    }

    pub fn header_size(self) -> usize {
        self.0.u16(6).into()
    }

    /// The bytes of entries that follow the header.
    pub fn size(self) -> u64 {
        self.0.u64(CONTAINER_SIZE.start)
    }
}

/// The fixed part of an entry's header, or of a group member's.
#[derive(Clone, Copy)]
pub struct RawEntry<'a> {
    pub offset: usize,
    fields: Fields<'a>,
    /// The bytes from the header's start to the end of what may hold it.
    pub rest: &'a [u8],
}

impl<'a> RawEntry<'a> {
    pub fn at(bytes: &'a [u8], offset: usize) -> Option<Self> {
        Some(Self {
            offset,
            fields: Fields::at(bytes, offset, ENTRY_HEADER_BYTES)?,
            rest: &bytes[offset..],
        })
    }

    /// Whether an entry begins here, judged strictly enough to search damaged bytes with.
    pub fn is_at(bytes: &'a [u8], offset: usize) -> bool {
        Self::at(bytes, offset).is_some_and(|raw| raw.looks_real() && raw.is_readable())
    }

    pub fn looks_real(self) -> bool {
        self.has_usual_version()
            && self.kind_code().is_power_of_two()
            && self.header_size() >= ENTRY_HEADER_BYTES
            && self.header_size().is_multiple_of(ALIGNMENT)
            && self.flags() >> 32 == 0
    }

    /// Whether this can be read as an entry, where one is expected.
    pub fn is_readable(self) -> bool {
        let is_known = self.kind() != Kind::Unknown || self.kind_code() == KIND_GROUP;
        (self.has_usual_version() || is_known)
            && (ENTRY_HEADER_BYTES..=self.rest.len()).contains(&self.header_size())
    }

    pub fn has_usual_version(self) -> bool {
        self.version() == ENTRY_VERSION
    }

    pub fn kind_code(self) -> u16 {
        self.fields.u16(0)
    }

    pub fn kind(self) -> Kind {
        match self.kind_code() {
            0x01 => Kind::Ptx,
            0x02 => Kind::Cubin,
            0x08 => Kind::LtoIr,
            0x40 => Kind::RelocatablePtx,
            0x80 => Kind::TileIr,
            _ => Kind::Unknown,
        }
    }

    pub fn version(self) -> u16 {
        self.fields.u16(2)
    }

    pub fn header_size(self) -> usize {
        self.fields.u32(ENTRY_HEADER_SIZE.start) as usize
    }

    /// A group's member has its place in the unpacked group where an entry has its header size.
    pub fn offset_in_group(self) -> u64 {
        self.fields.u32(ENTRY_HEADER_SIZE.start).into()
    }

    pub fn stored_size(self) -> u64 {
        self.fields.u64(STORED_SIZE.start)
    }

    pub fn compressed_size(self) -> usize {
        self.fields.u32(COMPRESSED_SIZE.start) as usize
    }

    pub fn descriptor_offset(self) -> usize {
        self.fields.u32(20) as usize
    }

    /// Offset and length of what the descriptor points to, or `None` if it lies outside `rest`.
    pub fn descriptor(self) -> Option<Reference> {
        match self.descriptor_offset() {
            0 => Some(Reference::default()),
            offset => Fields::at(self.rest, offset, DESCRIPTOR_BYTES).map(|f| Reference::at(f, 0)),
        }
    }

    /// Major and minor.
    pub fn code_version(self) -> (u16, u16) {
        (self.fields.u16(26), self.fields.u16(24))
    }

    pub fn architecture(self) -> u32 {
        self.fields.u32(28)
    }

    pub fn identifier(self) -> Reference {
        Reference::at(self.fields, 32)
    }

    pub fn flags(self) -> u64 {
        self.fields.u64(40)
    }

    pub fn has(self, flag: u64) -> bool {
        self.flags() & flag != 0
    }

    pub fn obfuscation_key(self) -> u64 {
        self.fields.u64(48)
    }

    pub fn uncompressed_size(self) -> u64 {
        self.fields.u64(UNCOMPRESSED_SIZE.start)
    }

    /// Where the last thing that the header refers to ends, or `None` if that cannot be told.
    pub fn used_bytes(self) -> Option<u64> {
        let with_nul = [self.identifier(), self.descriptor()?].map(|r| r.offset + r.length + 1);
        let fixed = [
            ENTRY_HEADER_BYTES as u64,
            self.descriptor_offset() as u64 + DESCRIPTOR_BYTES as u64,
        ];
        let end = with_nul.into_iter().chain(fixed).max()?;
        Some(end.next_multiple_of(ALIGNMENT as u64))
    }

    /// The same header, with its references confined to its first `length` bytes.
    pub fn confined_to(self, length: usize) -> Self {
        Self {
            rest: &self.rest[..length],
            ..self
        }
    }
}

/// Bytes in a header's variable part, counted from the header's start. Offset 0 means none.
#[derive(Clone, Copy, Default)]
pub struct Reference {
    pub offset: u64,
    pub length: u64,
}

impl Reference {
    fn at(fields: Fields, offset: usize) -> Self {
        Self {
            offset: fields.u32(offset).into(),
            length: fields.u32(offset + 4).into(),
        }
    }

    /// The bytes, if they lie inside `header`.
    pub fn bytes(self, header: &[u8]) -> Option<&[u8]> {
        span(self.offset, self.length, header.len()).map(|range| &header[range])
    }
}
