//! LLVM's offload binaries, which clang's new driver puts in `.llvm.offloading`.
//!
//! The layout is that of LLVM's `OffloadBinary.h`. Offsets count from the binary's start.

use std::ops::Range;

use memchr::memmem;

use super::bitcode;
use super::compiler_ir::is_nvidia_triple;
use crate::analyser::bytes::{Fields, excerpt, first_nonzero, span, until_nul};
use crate::analyser::hidden::Guess;
use crate::analyser::walk::{Flow, Place, Walker};
use crate::analyser::{detect, fatbin};
use crate::report::{Code, Format};

pub const MAGIC: &[u8] = b"\x10\xff\x10\xad";
const HEADER_BYTES: usize = 32;
const ENTRY_BYTES: usize = 40;
/// clang writes three for an image, of a few bytes each.
const MAX_STRINGS: u64 = 64;
const MAX_STRING_BYTES: usize = 256;
/// The triple lies this near the header, even where the header cannot be followed.
const TRIPLE_REACH: usize = 1024;

struct Image<'a> {
    /// `None` if it lies outside the binary.
    range: Option<Range<usize>>,
    triple: &'a [u8],
    architecture: &'a [u8],
}

/// Walks a file of offload binaries, as `clang-offload-packager` writes it.
pub fn walk_offload(walker: &mut Walker, place: Place) -> Flow {
    let (bytes, mut position) = (place.bytes(), 0);
    while let Some(padding) = first_nonzero(&bytes[position..]) {
        position += padding;
        if !bytes[position..].starts_with(MAGIC) {
            break;
        }
        match guess_offload(walker, place, position..bytes.len())? {
            Guess::Right { end } => position = end,
            Guess::Wrong { .. } => {
                let message = "an offload binary's header cannot be read";
                walker.limit(place, Code::UnreadableMember, position, message)?;
                break;
            }
        }
    }
    walker.search(place, position..bytes.len())
}

/// Walks the offload binary that may start `range`. Images for other devices are only searched.
pub fn guess_offload(walker: &mut Walker, place: Place, range: Range<usize>) -> Flow<Guess> {
    let (bytes, start) = (&place.bytes()[range.clone()], range.start);
    let Some((length, mut images)) = read(bytes) else {
        let near = &bytes[..bytes.len().min(TRIPLE_REACH)];
        let is_versioned = Fields::at(near, 0, 8).is_some_and(|header| header.u32(4) < 0x100);
        if !is_versioned || memmem::find(near, b"\0nvptx").is_none() {
            return Flow::Continue(Guess::WRONG);
        }
        let message = "an offload binary for NVPTX is cut, damaged or of an unknown version";
        walker.limit(place, Code::UnopenedMember, start, message)?;
        let end = start + MAGIC.len();
        return Flow::Continue(Guess::Right { end });
    };
    images.retain(|image| is_nvidia_triple(image.triple));
    images.sort_by_key(|image| image.range.as_ref().map(|range| range.start));
    let end = start + length;
    walker.unwrap(place, start, |walker, place| {
        let mut position = start + HEADER_BYTES;
        for image in &images {
            let range = (image.range.as_ref()).map(|it| start + it.start..start + it.end);
            let Some(range) = range.filter(|range| range.start >= position) else {
                let message = "an offload image overlaps another, or leaves its binary";
                walker.limit(place, Code::UnreadableMember, start, message)?;
                continue;
            };
            walker.search(place, position..range.start)?;
            position = range.end;
            walk_image(walker, place, image, range)?;
        }
        walker.search(place, position..end)
    })?;
    Flow::Continue(Guess::Right { end })
}

fn walk_image(walker: &mut Walker, place: Place, image: &Image, range: Range<usize>) -> Flow {
    let bytes = &place.bytes()[range.clone()];
    let format = detect::gpu_format(bytes);
    if let Some(kind) = format.and_then(detect::bare_kind) {
        return walker.emit_bare(place, kind, range);
    }
    if format == Some(Format::Fatbin) {
        return fatbin::walk_section(walker, place, range);
    }
    let is_bitcode = bytes.starts_with(bitcode::MAGIC);
    let what = if is_bitcode { "LLVM bitcode" } else { "data" };
    let (triple, architecture) = (excerpt(image.triple), excerpt(image.architecture));
    let message = format!("an offload image of {what} for {triple} {architecture} is not opened");
    walker.limit(place, Code::UnopenedMember, range.start, message)?;
    let after_magic = range.start + if is_bitcode { bitcode::MAGIC.len() } else { 0 };
    walker.search(place, after_magic..range.end)
}

/// The binary's length, and its images.
fn read(bytes: &[u8]) -> Option<(usize, Vec<Image<'_>>)> {
    let header = Fields::at(bytes, 0, HEADER_BYTES)?;
    let binary = &bytes[span(0, header.u64(8), bytes.len())?];
    // Version 2 has a count where version 1 had its one entry's size, and a length with each value.
    let (count, string_bytes) = match header.u32(4) {
        1 => (1, 16),
        2 => (header.u64(24), 24),
        _ => return None,
    };
    let size = count.checked_mul(ENTRY_BYTES as u64)?;
    let table = span(header.u64(16), size, binary.len()).filter(|it| it.start >= HEADER_BYTES)?;
    let entries = table.step_by(ENTRY_BYTES);
    let entries = entries.filter_map(|at| Fields::at(binary, at, ENTRY_BYTES));
    let images = entries.map(|entry| {
        let value = |key| string_value(binary, entry, string_bytes, key).unwrap_or_default();
        Image {
            range: span(entry.u64(24), entry.u64(32), binary.len()),
            triple: value(b"triple"),
            architecture: value(b"arch"),
        }
    });
    Some((binary.len(), images.collect()))
}

fn string_value<'a>(
    binary: &'a [u8],
    entry: Fields,
    string_bytes: u64,
    key: &[u8],
) -> Option<&'a [u8]> {
    let string_at = |offset: u64| {
        let onwards = binary.get(usize::try_from(offset).ok()?..)?;
        Some(until_nul(&onwards[..onwards.len().min(MAX_STRING_BYTES)]))
    };
    (0..entry.u64(16).min(MAX_STRINGS)).find_map(|index| {
        let at = entry.u64(8).checked_add(index * string_bytes)?;
        let pair = Fields::at(binary, usize::try_from(at).ok()?, 16)?;
        (string_at(pair.u64(0))? == key).then(|| string_at(pair.u64(8)))?
    })
}
