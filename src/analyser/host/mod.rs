//! Files that are no GPU code themselves, but can hold it.

mod archive;
mod binary;
mod bitcode;
mod compiler_ir;
mod frames;
mod offload;
mod stream;
mod tar;
mod unopened;
mod zip;

pub use archive::walk_archive;
pub use binary::walk_binary;
pub use bitcode::MAGIC as BITCODE_MAGIC;
pub use compiler_ir::{guess_bitcode, walk_compiler_ir};
pub use frames::{guess_frame, walk_zstd};
use object::FileKind;
pub use offload::{MAGIC as OFFLOAD_MAGIC, guess_offload, walk_offload};
pub use stream::{guess_stream, walk_stream};
pub use tar::walk_tar;
pub use unopened::walk_unopened;
pub use zip::{MEMBER_MAGIC as ZIP_MEMBER_MAGIC, guess_member as guess_zip_member, walk_zip};

use super::bytes::Fields;
use super::cubin::ELF_MAGIC;
use super::decompress::Codec;
use crate::report::Format;

pub fn format(bytes: &[u8]) -> Option<Format> {
    Some(match bytes {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Format::Zip,
        _ if bytes.starts_with(&ELF_MAGIC) => Format::Elf,
        _ if bytes.starts_with(b"!<arch>\n") => Format::Archive,
        _ if Codec::Zstd.starts(bytes) => Format::Zstd,
        _ if Codec::Gzip.starts(bytes) => Format::Gzip,
        _ if Codec::Xz.starts(bytes) => Format::Xz,
        _ if Codec::Bzip2.starts(bytes) => Format::Bzip2,
        _ if bytes.starts_with(OFFLOAD_MAGIC) => Format::Offload,
        _ if compiler_ir::is_compiler_ir(bytes) => Format::CompilerIr,
        // A tar file starts with a name, which may look like any magic number that is text.
        _ if tar::is_tar(bytes) => Format::Tar,
        _ if unopened::describe(bytes).is_some() => Format::Unopened,
        _ => return object_format(bytes),
    })
}

fn object_format(bytes: &[u8]) -> Option<Format> {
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
