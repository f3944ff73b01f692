//! Tells formats apart by content.

use super::{cubin, fatbin, host, ptx, tile_ir};
use crate::report::{Format, Kind};

pub const LTO_IR_MAGIC: [u8; 4] = [0xed, 0x43, 0x4e, 0x7f];

pub fn format(bytes: &[u8]) -> Option<Format> {
    gpu_format(bytes).or_else(|| host::format(bytes))
}

/// The format, if it is a fatbinary or a bare payload.
pub fn gpu_format(bytes: &[u8]) -> Option<Format> {
    Some(match bytes {
        _ if bytes.starts_with(&fatbin::MAGIC) => Format::Fatbin,
        _ if cubin::is_cubin(bytes) => Format::Cubin,
        _ if bytes.starts_with(&LTO_IR_MAGIC) => Format::LtoIr,
        _ if bytes.starts_with(tile_ir::MAGIC) => Format::TileIr,
        _ if ptx::is_ptx(bytes) => Format::Ptx,
        _ => return None,
    })
}

/// The kind of object that a file of this format is, if it is a bare payload.
pub fn bare_kind(format: Format) -> Option<Kind> {
    match format {
        Format::Cubin => Some(Kind::Cubin),
        Format::Ptx => Some(Kind::Ptx),
        Format::LtoIr => Some(Kind::LtoIr),
        Format::TileIr => Some(Kind::TileIr),
        _ => None,
    }
}

/// Why a file is of no known format, for an error message.
pub fn describe_unknown(bytes: &[u8]) -> String {
    match bytes {
        [] => "it is empty".into(),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "it is UTF-16 text; save PTX as UTF-8".into(),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            "it is a Git LFS pointer; fetch the file itself with `git lfs pull`".into()
        }
        _ => format!(
            "it starts with \"{}\"",
            bytes[..bytes.len().min(16)].escape_ascii()
        ),
    }
}
