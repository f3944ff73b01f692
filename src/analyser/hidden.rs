//! The search for GPU code outside the fatbinary sections.
//!
//! A magic number can occur by chance, so it counts only if the data after it parses.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Input, MatchKind};

use super::bytes::Fields;
use super::decompress::{BZIP2_MAGIC, Codec, GZIP_MAGIC, XZ_MAGIC};
use super::detect::LTO_IR_MAGIC;
use super::limits::max_misread_bytes;
use super::unpack::ZSTD_MAGIC;
use super::walk::{Flow, Place, Walker};
use super::{cubin, fatbin, host, ptx, tile_ir};
use crate::report::{Code, Kind};

/// What came of a magic number.
pub enum Guess {
    /// It begins something, which was walked. The search goes on from `end`.
    Right { end: usize },
    /// It claims no bytes. `read` of them were decoded to find that out.
    Wrong { read: usize },
}

impl Guess {
    pub const WRONG: Self = Self::Wrong { read: 0 };
}

#[derive(Clone, Copy)]
enum Magic {
    Container,
    Elf,
    Ptx,
    LtoIr,
    TileIr,
    Bitcode,
    Offload,
    Frame,
    Stream(Codec),
    ZipMember,
}

const MAGICS: [(Magic, &[u8]); 12] = [
    (Magic::Container, &fatbin::MAGIC),
    (Magic::Elf, &cubin::ELF_MAGIC),
    (Magic::Ptx, ptx::VERSION_DIRECTIVE),
    (Magic::LtoIr, &LTO_IR_MAGIC),
    (Magic::TileIr, tile_ir::MAGIC),
    (Magic::Bitcode, host::BITCODE_MAGIC),
    (Magic::Offload, host::OFFLOAD_MAGIC),
    (Magic::Frame, &ZSTD_MAGIC),
    (Magic::Stream(Codec::Gzip), GZIP_MAGIC),
    (Magic::Stream(Codec::Xz), XZ_MAGIC),
    (Magic::Stream(Codec::Bzip2), BZIP2_MAGIC),
    (Magic::ZipMember, host::ZIP_MEMBER_MAGIC),
];
const LONGEST_MAGIC: usize = 8;

static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    // Only the leftmost kinds of match get the vectorised search.
    (AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst))
        .build(MAGICS.map(|(_, bytes)| bytes))
        .expect("a dozen short patterns are within every limit")
});

/// The search pauses after this much, so that mapped pages can be given back.
const CHUNK_BYTES: usize = 1 << 20;

pub fn search(walker: &mut Walker, place: Place, range: Range<usize>) -> Flow {
    // All before this belongs to something that was found.
    let mut claimed = range.start;
    let (mut position, mut misread) = (range.start, 0);
    while let Some((at, magic)) = next_magic(place, position..range.end) {
        match confirm(walker, place, magic, at, claimed..range.end)? {
            Guess::Right { end } => claimed = end,
            Guess::Wrong { read } => misread += read,
        }
        if misread > max_misread_bytes(range.len()) {
            let message = "the search stopped, as magic numbers lead into the same bytes again \
                           and again";
            return walker.limit(place, Code::LimitExceeded, at, message);
        }
        position = claimed.max(at + 1);
    }
    Flow::Continue(())
}

fn next_magic(place: Place, range: Range<usize>) -> Option<(usize, Magic)> {
    range.clone().step_by(CHUNK_BYTES).find_map(|start| {
        let end = range.end.min(start + CHUNK_BYTES + LONGEST_MAGIC);
        let found = FINDER.find(Input::new(place.bytes()).span(start..end));
        // A match in the overlap is left to the next chunk, which may find an earlier and longer
        // magic number that this chunk's end has cut.
        let found = found.filter(|found| found.start() < start + CHUNK_BYTES);
        (place.file).note_read(found.map_or(end, |found| found.end()) - start);
        found.map(|found| (found.start(), MAGICS[found.pattern().as_usize()].0))
    })
}

/// Walks what the magic number at `at` begins. `free` is the unclaimed range.
fn confirm(
    walker: &mut Walker,
    place: Place,
    magic: Magic,
    at: usize,
    free: Range<usize>,
) -> Flow<Guess> {
    let (bytes, rest) = (&place.bytes()[..free.end], at..free.end);
    let (kind, range) = match magic {
        Magic::Container if fatbin::is_container_with_entries(bytes, at) => {
            let end = fatbin::walk_container(walker, place, rest)?;
            return Flow::Continue(Guess::Right { end });
        }
        Magic::Elf => match cubin::embedded_length(&bytes[at..]) {
            Some(length) => (Kind::Cubin, Some(at..at + length)),
            None => return guess_cut_cubin(walker, place, rest),
        },
        Magic::Ptx => (Kind::Ptx, ptx::embedded_range(bytes, free.start, at)),
        Magic::LtoIr if is_lto_ir(&bytes[at..]) => return opaque(walker, place, Kind::LtoIr, at),
        Magic::TileIr => (
            Kind::TileIr,
            tile_ir::embedded_length(&bytes[at..]).map(|length| at..at + length),
        ),
        Magic::Bitcode => return host::guess_bitcode(walker, place, rest),
        Magic::Offload => return host::guess_offload(walker, place, rest),
        Magic::Frame => return host::guess_frame(walker, place, rest),
        Magic::Stream(codec) if codec.starts(&bytes[at..]) => {
            let name = || format!("{codec} stream at {at}");
            return host::guess_stream(walker, place, codec, rest, name);
        }
        Magic::ZipMember => return host::guess_zip_member(walker, place, rest),
        Magic::Container | Magic::LtoIr | Magic::Stream(_) => {
            return Flow::Continue(Guess::WRONG);
        }
    };
    let Some(range) = range else {
        return Flow::Continue(Guess::WRONG);
    };
    let end = range.end;
    walker.emit_bare(place, kind, range)?;
    Flow::Continue(Guess::Right { end })
}

/// A cubin that has lost its section table has no known end, so the search goes on inside it.
fn guess_cut_cubin(walker: &mut Walker, place: Place, rest: Range<usize>) -> Flow<Guess> {
    let Some(length) = cubin::cut_length(&place.bytes()[rest.clone()]) else {
        return Flow::Continue(Guess::WRONG);
    };
    walker.emit_bare(place, Kind::Cubin, rest.start..rest.start + length)?;
    let end = rest.start + cubin::ELF_MAGIC.len();
    Flow::Continue(Guess::Right { end })
}

/// A payload that does not record its length cannot be cut out as an object.
fn opaque(walker: &mut Walker, place: Place, kind: Kind, at: usize) -> Flow<Guess> {
    let message = format!("{kind} of unknown length lies among other data, and is not read");
    walker.limit(place, Code::OpaquePayload, at, message)?;
    Flow::Continue(Guess::Right { end: at + 1 })
}

/// After four versions, the header has its own size and then two offsets in rising order.
fn is_lto_ir(bytes: &[u8]) -> bool {
    const HEADER_BYTES: u16 = 24;
    Fields::at(bytes, 0, HEADER_BYTES.into()).is_some_and(|header| {
        let offsets = [HEADER_BYTES.into(), header.u32(16), header.u32(20), 1 << 24];
        header.u8(4) < 8 && header.u16(12) == HEADER_BYTES && offsets.is_sorted()
    })
}
