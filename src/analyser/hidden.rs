//! The search for GPU code outside the fatbinary sections.
//!
//! A magic number only proposes a place. Its format must confirm it, or it is passed over.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::stored::{Data, Stored};
use super::unpack::ZSTD_MAGIC;
use super::walk::{Flow, Place, Walker};
use super::{cubin, fatbin, payload, ptx};
use crate::report::Kind;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Magic {
    Container,
    Elf,
    Zstd,
    Ptx,
}

const MAGICS: [(Magic, &[u8]); 4] = [
    (Magic::Container, &fatbin::MAGIC),
    (Magic::Elf, &cubin::ELF_MAGIC),
    (Magic::Zstd, &ZSTD_MAGIC),
    (Magic::Ptx, ptx::VERSION_DIRECTIVE),
];

static FINDERS: LazyLock<[(Magic, Finder<'static>); 4]> =
    LazyLock::new(|| MAGICS.map(|(magic, bytes)| (magic, Finder::new(bytes))));

/// Small enough to stay in the processor's cache while each magic number is looked for in turn.
const CHUNK_BYTES: usize = 32 * 1024;

pub fn search(walker: &mut Walker, place: Place, range: Range<usize>) -> Flow {
    let bytes = &place.bytes()[..range.end];
    // All before this belongs to something that was found.
    let mut claimed = range.start;
    let mut start = range.start;
    let mut hits = Vec::new();
    while start < range.end {
        let end = range.end.min(start + CHUNK_BYTES);
        for (magic, finder) in &*FINDERS {
            let reach = range.end.min(end + finder.needle().len() - 1);
            hits.extend(
                finder
                    .find_iter(&bytes[start..reach])
                    .map(|at| (start + at, *magic)),
            );
        }
        hits.sort_unstable();
        for (at, magic) in hits.drain(..) {
            if at >= claimed {
                claimed = confirm(walker, place, magic, at, claimed..range.end)?.unwrap_or(claimed);
            }
        }
        place.file.note_read(end - start);
        start = end.max(claimed);
    }
    Flow::Continue(())
}

/// Emits what the magic number at `at` begins, and returns its end. `free` is the unclaimed range.
fn confirm(
    walker: &mut Walker,
    place: Place,
    magic: Magic,
    at: usize,
    free: Range<usize>,
) -> Flow<Option<usize>> {
    let bytes = &place.bytes()[..free.end];
    let (kind, range) = match magic {
        Magic::Container if fatbin::is_container_with_entries(bytes, at) => {
            return fatbin::walk_container(walker, place, at..free.end).map_continue(Some);
        }
        Magic::Container => return Flow::Continue(None),
        Magic::Zstd => return walker.zstd_frame(place, at..free.end),
        Magic::Elf => (
            Kind::Cubin,
            cubin::embedded_length(&bytes[at..]).map(|length| at..at + length),
        ),
        Magic::Ptx => (Kind::Ptx, ptx::embedded_range(bytes, free.start, at)),
    };
    let Some(range) = range else {
        return Flow::Continue(None);
    };
    let target = payload::peek_target(kind, &bytes[range.clone()]);
    let (location, end) = (place.location(None, range.start), range.end);
    walker.emit(Stored::bare(
        place.file,
        location,
        kind,
        target,
        Data::raw(range),
    ))?;
    Flow::Continue(Some(end))
}
