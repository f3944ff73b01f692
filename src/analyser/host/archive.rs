//! `ar` archives and Windows `.lib` files.

use std::ops::Range;

use memchr::memmem;
use object::read::archive::ArchiveFile;

use crate::analyser::bytes::span;
use crate::analyser::limits::max_name_bytes;
use crate::analyser::walk::{Flow, Place, Walker, place_name};
use crate::report::Code;

const MAGIC_BYTES: usize = 8;
const HEADER_BYTES: usize = 60;
const HEADER_END: &[u8] = b"`\n";

pub fn walk_archive(walker: &mut Walker, place: Place) -> Flow {
    let bytes = place.bytes();
    let mut position = 0;
    let give_up = |walker: &mut Walker, position: usize, cause: object::Error| {
        let message = format!("the archive cannot be read from here on: {cause}");
        walker.limit(place, Code::UnreadableMember, position, message)?;
        walker.search(place, position..bytes.len())
    };
    let archive = match ArchiveFile::parse(bytes) {
        Ok(archive) => archive,
        Err(cause) => return give_up(walker, position, cause),
    };
    // The iterator just ends if the symbol table, which it passes over, is cut.
    if let (None, Err(cause)) = (archive.members().next(), archive.symbols()) {
        return give_up(walker, position, cause);
    }
    let mut name_bytes = 0;
    for member in archive.members() {
        let member = match member {
            Ok(member) => member,
            Err(cause) => return give_up(walker, position, cause),
        };
        walker.count_members(place, position, 1)?;
        name_bytes += member.name().len();
        if name_bytes > max_name_bytes(bytes.len()) {
            let message = "the members' names are many times as long as the archive";
            walker.limit(place, Code::LimitExceeded, position, message)?;
            return walker.search(place, position..bytes.len());
        }
        let name = place_name(member.name());
        if member.is_thin() {
            let message = format!("{name} is outside this thin archive; give that file itself");
            walker.limit(place, Code::UnreadableMember, position, message)?;
            continue;
        }
        let (offset, size) = member.file_range();
        let range = match span(offset, size, bytes.len()) {
            Some(range) => range,
            None => {
                let message = format!("{name} declares {size} bytes, past the archive's end");
                walker.limit(place, Code::UnreadableMember, position, message)?;
                bytes.len().min(offset as usize)..bytes.len()
            }
        };
        search_tables(walker, place, position..range.start)?;
        position = range.end;
        place.file.note_read(range.len());
        walker.member(place, name, range.start, &place.file.part(range))?;
    }
    match archive.is_thin() {
        true => walker.search(place, 0..bytes.len()),
        false => search_tables(walker, place, position..bytes.len()),
    }
}

/// Searches what lies between members: headers, and at the start the tables of symbols and names.
/// A table whose size is too large has swallowed the members after it.
fn search_tables(walker: &mut Walker, place: Place, gap: Range<usize>) -> Flow {
    let bytes = &place.bytes()[..gap.end];
    let mut position = gap.start.max(MAGIC_BYTES).next_multiple_of(2);
    while let Some(size) = member_size(bytes, position) {
        let start = position + HEADER_BYTES;
        let end = start.saturating_add(size).min(gap.end);
        let ends = memmem::find_iter(&bytes[start..end], HEADER_END);
        let headers = ends.filter_map(|at| (at + HEADER_END.len()).checked_sub(HEADER_BYTES));
        let mut headers = headers.map(|at| start + at);
        if let Some(at) = headers.find(|&at| member_size(bytes, at).is_some()) {
            let message = "a member lies inside the archive's table of symbols or names";
            walker.limit(place, Code::UnreadableMember, at, message)?;
        }
        position = end.next_multiple_of(2);
    }
    walker.search(place, gap)
}

/// The size that the header at `at` declares, if one is there.
fn member_size(bytes: &[u8], at: usize) -> Option<usize> {
    let header = bytes.get(at..)?.get(..HEADER_BYTES)?;
    let size = header.strip_suffix(HEADER_END)?[48..].trim_ascii_end();
    str::from_utf8(size).ok()?.parse().ok()
}
