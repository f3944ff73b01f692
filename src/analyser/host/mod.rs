//! Files that are no GPU code themselves, but can hold it.

mod archive;
mod binary;
mod zip;

pub use archive::walk_archive;
pub use binary::walk_binary;
use object::FileKind;
pub use zip::walk_zip;

use super::bytes::Fields;
use super::cubin::ELF_MAGIC;
use crate::report::Format;

pub fn format(bytes: &[u8]) -> Option<Format> {
    match bytes {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return Some(Format::Zip),
        _ if bytes.starts_with(&ELF_MAGIC) => return Some(Format::Elf),
        _ if bytes.starts_with(b"!<arch>\n") => return Some(Format::Archive),
        _ => {}
    }
    match FileKind::parse(bytes).ok()? {
        FileKind::Archive => Some(Format::Archive),
        FileKind::Pe32 | FileKind::Pe64 => Some(Format::Pe),
        FileKind::CoffBig => Some(Format::Coff),
        FileKind::Coff if is_coff_object(bytes) => Some(Format::Coff),
        _ => None,
    }
}

/// COFF has no magic number but its machine type, which any data can begin with. An object file
/// also has no optional header, and a first section with a name.
fn is_coff_object(bytes: &[u8]) -> bool {
    Fields::at(bytes, 0, 22).is_some_and(|header| {
        header.u16(2) > 0 && header.u16(16) == 0 && matches!(header.u8(20), b'.' | b'/' | b'_')
    })
}
