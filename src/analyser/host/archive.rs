//! `ar` archives and Windows `.lib` files.

use object::read::archive::ArchiveFile;

use crate::analyser::bytes::span;
use crate::analyser::limits::max_name_bytes;
use crate::analyser::walk::{Flow, Place, Walker, place_name};
use crate::report::Code;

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
        position = range.end;
        place.file.note_read(range.len());
        walker.member(place, name, range.start, &place.file.part(range))?;
    }
    Flow::Continue(())
}
