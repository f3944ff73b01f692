//! The fatbinary container: a header, then entries back to back.
//!
//! After damage the walk looks for the next sound header, so that a fault costs one entry.

mod entry;
mod group;
pub mod layout;

use std::ops::Range;

pub use layout::MAGIC;
use layout::{ALIGNMENT, CONTAINER_HEADER_BYTES, CONTAINER_VERSION, ContainerHeader, RawEntry};

use super::bytes::{first_nonzero, span};
use super::walk::{Flow, Place, Walker};
use crate::report::{Code, Limitation};

/// Walks bytes that should hold nothing but containers and zero padding.
pub fn walk_section(walker: &mut Walker, place: Place, range: Range<usize>) -> Flow {
    let bytes = &place.bytes()[..range.end];
    let mut position = range.start;
    while let Some(padding) = first_nonzero(&bytes[position..]) {
        let start = position + padding;
        if bytes[start..].starts_with(&MAGIC) {
            position = walk_container(walker, place, start..range.end)?;
            continue;
        }
        position = next_header(bytes, start..range.end);
        let has_entries = RawEntry::is_at(bytes, position);
        let message = match position - start {
            0 => "entries follow that are in no container".to_owned(),
            count => format!("{count} bytes are in no container"),
        };
        walker.limit(place, Code::UnaccountedBytes, start, message)?;
        if has_entries {
            let container = Container::new(walker, position..range.end, false);
            position = container.walk_entries(walker, place, position, range.end)?;
        }
    }
    Flow::Continue(())
}

/// Whether a magic number in arbitrary data really begins a container.
pub fn is_container_with_entries(bytes: &[u8], at: usize) -> bool {
    ContainerHeader::at(bytes, at).is_some_and(|header| header.is_usual() && header.size() > 0)
        && RawEntry::at(bytes, at + CONTAINER_HEADER_BYTES).is_some_and(RawEntry::looks_real)
}

/// Walks the container that `range` starts with, and returns where it ends.
pub fn walk_container(walker: &mut Walker, place: Place, range: Range<usize>) -> Flow<usize> {
    let start = range.start;
    let Some(header) = ContainerHeader::at(&place.bytes()[..range.end], start) else {
        walker.limit(
            place,
            Code::Truncated,
            start,
            "a container's header is cut short",
        )?;
        return Flow::Continue(range.end);
    };
    if !header.is_usual() {
        let message = format!(
            "a container has version {} and header size {}, not {CONTAINER_VERSION} and \
             {CONTAINER_HEADER_BYTES}",
            header.version(),
            header.header_size()
        );
        walker.limit(place, Code::MalformedContainer, start, message)?;
    }
    let first = start + CONTAINER_HEADER_BYTES;
    let body = span(first as u64, header.size(), range.end);
    if body.is_none() {
        let (size, left) = (header.size(), range.end - first);
        let message = format!("a container declares {size} bytes of entries, but {left} remain");
        walker.limit(place, Code::Truncated, start, message)?;
    }
    let end = body.as_ref().map_or(range.end, |body| body.end);
    Container::new(walker, start..end, body.is_some()).walk_entries(walker, place, first, range.end)
}

struct Container {
    index: u64,
    range: Range<usize>,
    /// Whether the header's size can be trusted. If not, the container ends where its entries do.
    end_is_known: bool,
}

impl Container {
    fn new(walker: &mut Walker, range: Range<usize>, end_is_known: bool) -> Self {
        Self {
            index: walker.next_container(),
            range,
            end_is_known,
        }
    }

    /// Emits the entries from `position` on, and returns where they end. Nothing passes `limit`.
    fn walk_entries(
        &self,
        walker: &mut Walker,
        place: Place,
        mut position: usize,
        limit: usize,
    ) -> Flow<usize> {
        let (bytes, end) = (&place.bytes()[..limit], self.range.end);
        while position < end {
            if let Some(raw) = RawEntry::at(bytes, position).filter(|raw| raw.is_readable()) {
                position = self.emit_entry(walker, place, raw, bytes)?;
                continue;
            }
            if !self.end_is_known {
                return Flow::Continue(position);
            }
            let Some(padding) = first_nonzero(&bytes[position..end]) else {
                return Flow::Continue(end);
            };
            let start = position + padding;
            if ContainerHeader::is_at(bytes, start) {
                let message = "a container's size reaches into the next container";
                walker.limit(place, Code::MalformedContainer, self.range.start, message)?;
                return Flow::Continue(start);
            }
            let next = next_header(bytes, position + 1..end);
            // Zeros are not padding here: a reader that follows the sizes would stop at them.
            let (code, what) = match RawEntry::at(&bytes[..end], position) {
                Some(raw) if raw.has_usual_version() => {
                    (Code::MalformedEntry, "have a damaged entry header")
                }
                _ => (Code::UnaccountedBytes, "are in no entry"),
            };
            walker.limit(
                place,
                code,
                position,
                format!("{} bytes of a container {what}", next - position),
            )?;
            position = next;
        }
        if position > end {
            let message = "a container's size ends inside one of its entries";
            walker.limit(place, Code::Truncated, self.range.start, message)?;
        }
        Flow::Continue(position)
    }

    /// Emits one entry, and returns where it ends.
    fn emit_entry(
        &self,
        walker: &mut Walker,
        place: Place,
        raw: RawEntry,
        bytes: &[u8],
    ) -> Flow<usize> {
        let start = raw.offset + raw.header_size();
        let claimed = span(start as u64, raw.stored_size(), bytes.len());
        let end = match &claimed {
            // A stored size that is too large can end exactly on a later header, and so skip
            // entries. A compressed entry's second size shows where it really ends.
            Some(payload) if self.is_boundary(bytes, payload.end) => match raw.compressed_size() {
                0 => payload.end,
                packed => Some(start + packed.next_multiple_of(ALIGNMENT))
                    .filter(|&next| next < payload.end && RawEntry::is_at(bytes, next))
                    .unwrap_or(payload.end),
            },
            // No header follows, so the size is wrong or the next header is damaged. A header
            // inside the payload shows that it is the size.
            Some(payload) => next_header(bytes, start..payload.end),
            None => next_header(bytes, start..self.range.end.max(start)),
        };
        let mut stored = entry::read(place, self.index, raw, start..end);
        stored.container = Some(self.range.start..self.range.end.max(end));
        if claimed != Some(start..end) {
            let (size, found) = (raw.stored_size(), end - start);
            let message = format!("the entry declares {size} stored bytes, but has only {found}");
            stored.limit(&Limitation::new(Code::Truncated, raw.offset, message));
        }
        walker.emit(stored)?;
        Flow::Continue(end)
    }

    fn is_boundary(&self, bytes: &[u8], at: usize) -> bool {
        at == self.range.end || RawEntry::is_at(bytes, at)
    }
}

/// The first place in `range` where a container or an entry begins, or else its end.
fn next_header(bytes: &[u8], range: Range<usize>) -> usize {
    let end = range.end;
    let is_header = |&at: &usize| RawEntry::is_at(bytes, at) || ContainerHeader::is_at(bytes, at);
    range.into_iter().find(is_header).unwrap_or(end)
}
