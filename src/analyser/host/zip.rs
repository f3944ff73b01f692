//! Wheels and other zip files.

use std::io::{self, Cursor, Read};
use std::ops::Range;

use memchr::memmem;
use zip::ZipArchive;

use crate::analyser::limits::MAX_SPOOLED_BYTES;
use crate::analyser::view::View;
use crate::analyser::walk::{Flow, Place, Walker, place_name};
use crate::report::Code;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

const MEMBER_MAGIC: &[u8] = b"PK\x03\x04";

pub fn walk_zip(walker: &mut Walker, place: Place) -> Flow {
    let mut archive = match ZipArchive::new(Cursor::new(place.bytes())) {
        Ok(archive) => archive,
        Err(cause) => {
            let message = format!("the zip file's directory cannot be read: {cause}");
            walker.limit(place, Code::UnreadableMember, 0, message)?;
            return walker.search(place, 0..place.bytes().len());
        }
    };
    walker.count_members(place, 0, archive.len())?;
    let mut members: Vec<_> = (0..archive.len())
        .map(|index| (extent(&mut archive, index), index))
        .collect();
    members.sort_by_key(|(extent, _)| extent.start);
    let (mut end, mut claimed) = (0, 0);
    for (extent, index) in members {
        if extent.start < end {
            let message = format!("member {index} overlaps the one before it");
            walker.limit(place, Code::UnreadableMember, extent.start, message)?;
        }
        check_gap(walker, place, end..extent.start)?;
        // One wrong size claims a byte twice at most. Beyond that, rereading has no bound.
        claimed += extent.len().min(place.bytes().len());
        if extent.start >= end || claimed <= 2 * place.bytes().len() {
            walk_member(walker, place, &mut archive, index)?;
        }
        end = end.max(extent.end);
    }
    check_gap(
        walker,
        place,
        end..archive.central_directory_start() as usize,
    )
}

/// A member's header and data. Of one that cannot be found, the header's first byte.
fn extent(archive: &mut Archive, index: usize) -> Range<usize> {
    let start = (archive.by_index_data(index)).map_or(0, |entry| entry.header_start() as usize);
    let member = archive.by_index_raw(index).ok();
    let end = member.and_then(|it| it.data_start()?.checked_add(it.compressed_size()));
    start..end.map_or(start.saturating_add(1), |end| end as usize)
}

/// Of two members with one name, the directory is read as having the last alone.
fn check_gap(walker: &mut Walker, place: Place, gap: Range<usize>) -> Flow {
    let gap = gap.start..gap.end.min(place.bytes().len());
    let bytes = place.bytes().get(gap.clone()).unwrap_or_default();
    let Some(at) = memmem::find(bytes, MEMBER_MAGIC) else {
        return Flow::Continue(());
    };
    let message = "a member is not in the zip file's directory, or has the name of a later one";
    walker.limit(place, Code::UnreadableMember, gap.start + at, message)?;
    walker.search(place, gap)
}

fn walk_member(walker: &mut Walker, place: Place, archive: &mut Archive, index: usize) -> Flow {
    let (name, offset, size) = match archive.by_index_data(index) {
        Ok(entry) => (
            place_name(entry.name_raw()),
            entry.header_start() as usize,
            entry.size(),
        ),
        Err(cause) => return walker.limit(place, Code::UnreadableMember, 0, cause.to_string()),
    };
    if let Err(message) = walker.allow(size, MAX_SPOOLED_BYTES) {
        return walker.limit(
            place,
            Code::LimitExceeded,
            offset,
            format!("{name}: {message}"),
        );
    }
    let mut fault = None;
    let file = archive
        .by_index(index)
        .map_err(io::Error::from)
        .and_then(|member| {
            View::spool(UntilFault {
                // One byte more lets the reader see the end, where it checks the CRC.
                member: member.take(size + 1),
                archive: place.file,
                fault: &mut fault,
            })
        });
    let fault = match &file {
        Err(cause) => Some(cause.to_string()),
        Ok(_) if fault.is_some() => fault.map(|cause| cause.to_string()),
        Ok(file) => (file.bytes().len() as u64 != size)
            .then(|| format!("it does not unpack to the {size} bytes that it declares")),
    };
    if let Some(cause) = fault {
        walker.limit(
            place,
            Code::UnreadableMember,
            offset,
            format!("{name}: {cause}"),
        )?;
    }
    match file {
        Ok(file) => walker.member(place, name, offset, &file),
        Err(_) => Flow::Continue(()),
    }
}

/// Ends where a member's damage begins, so that what lies before it can still be read.
struct UntilFault<'a, R> {
    member: R,
    archive: &'a View,
    fault: &'a mut Option<io::Error>,
}

impl<R: Read> Read for UntilFault<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.fault.is_some() {
            return Ok(0);
        }
        let read = self.member.read(buffer).unwrap_or_else(|cause| {
            *self.fault = Some(cause);
            0
        });
        self.archive.note_read(read);
        Ok(read)
    }
}
