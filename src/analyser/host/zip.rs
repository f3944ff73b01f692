//! Wheels, conda packages and other zip files.
//!
//! The `zip` crate reads the directory. Members are decompressed here, to learn where each one's
//! data really ends, and on several threads.

use std::io::{self, Cursor, Read};
use std::num::NonZeroUsize;
use std::ops::Range;

use memchr::memmem;
use zip::{CompressionMethod, ZipArchive};

use super::stream::guess_stream;
use crate::analyser::allowance::Allowance;
use crate::analyser::bytes::{Fields, first_nonzero, span};
use crate::analyser::decompress::{Codec, Decompressor, Fault};
use crate::analyser::hidden::Guess;
use crate::analyser::limits::{
    MAX_MEMBER_IN_MEMORY, MAX_SPOOLED_BYTES, MAX_UNZIP_JOBS, RELEASE_INTERVAL, UNZIPPED_AHEAD,
};
use crate::analyser::pipeline::{self, Pace};
use crate::analyser::view::View;
use crate::analyser::walk::{Flow, Place, Walker, place_name};
use crate::report::Code;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub const MEMBER_MAGIC: &[u8] = b"PK\x03\x04";
const MEMBER_HEADER_BYTES: usize = 30;
const METHOD_DEFLATE: u16 = 8;

/// What the directory says of a member.
struct Member {
    name: String,
    /// Its header and data. Of one that cannot be found, the header's first byte.
    extent: Range<usize>,
    size: u64,
    data: Result<Data, String>,
}

struct Data {
    range: Range<usize>,
    /// `None` if it is stored.
    codec: Option<Codec>,
    crc: u32,
}

struct Unzipped {
    file: View,
    /// Where the compressed data really ends.
    end: usize,
    fault: Option<Fault>,
}

pub fn walk_zip(walker: &mut Walker, place: Place) -> Flow {
    let length = place.bytes().len();
    let mut archive = match ZipArchive::new(Cursor::new(place.bytes())) {
        Ok(archive) => archive,
        Err(cause) => {
            let message = format!("the zip file's directory cannot be read: {cause}");
            walker.limit(place, Code::UnreadableMember, 0, message)?;
            return walker.search(place, 0..length);
        }
    };
    walker.count_members(place, 0, archive.len())?;
    let mut members: Vec<_> = (0..archive.len())
        .map(|index| Member::read(&mut archive, index, place))
        .collect();
    members.sort_by_key(|member| member.extent.start);
    let end = walk_members(walker, place, &members)?;
    let directory = (archive.central_directory_start() as usize).clamp(end, length);
    search_gap(walker, place, end..directory)?;
    walker.search(place, directory..length)
}

/// Walks a member's header that no directory announces, as in a cut download or an installer.
pub fn guess_member(walker: &mut Walker, place: Place, range: Range<usize>) -> Flow<Guess> {
    let bytes = &place.bytes()[..range.end];
    let header = Fields::at(bytes, range.start, MEMBER_HEADER_BYTES);
    // Only deflate needs this. The search finds the content of a stored member in place, and the
    // other methods by their own magic numbers.
    let deflated = header.filter(|header| header.u16(8) == METHOD_DEFLATE);
    let parts = deflated.and_then(|header| {
        let start = (range.start + MEMBER_HEADER_BYTES) as u64;
        let name = span(start, header.u16(26).into(), range.end)?;
        let extra = span(name.end as u64, header.u16(28).into(), range.end)?;
        Some((&bytes[name], extra.end..range.end))
    });
    match parts {
        Some((name, data)) => {
            guess_stream(walker, place, Codec::Deflate, data, || place_name(name))
        }
        None => Flow::Continue(Guess::WRONG),
    }
}

/// Walks the members in file order while threads decompress the next ones. Returns where they end.
fn walk_members(walker: &mut Walker, place: Place, members: &[Member]) -> Flow<usize> {
    let (file, length) = (place.file, place.bytes().len());
    let (mut claimed, mut claimed_end) = (0, 0);
    let mut budget = walker.allowance().left();
    let plan = members.iter().map(move |member| {
        // Overlapping members would let a small file be decompressed many times over. One wrong
        // size at most doubles the bytes that members cover, so that much is still read.
        claimed += member.extent.len();
        let is_read = member.extent.start >= claimed_end || claimed <= 2 * length;
        claimed_end = claimed_end.max(member.extent.end);
        let left = budget.checked_sub(member.size);
        let is_early = is_read && member.size <= MAX_SPOOLED_BYTES && left.is_some();
        budget = left.filter(|_| is_early).unwrap_or(budget);
        (member, is_read, is_early)
    });
    let (mut end, mut flow) = (0, Flow::Continue(()));
    pipeline::run(
        pace(walker, members),
        |submit| { plan }.try_for_each(|planned| submit(planned.0.size as usize, planned)),
        || (),
        |(), (member, is_read, is_early), results| {
            let data = member.data.as_ref().ok().filter(|_| is_early);
            let unzipped = data.map(|data| data.unzip(file, member.size));
            results.push((member, is_read, unzipped));
        },
        |(member, is_read, unzipped)| {
            flow = check_start(walker, place, member, end);
            if flow.is_continue() && is_read {
                flow = walk_member(walker, place, member, unzipped);
            }
            end = end.max(member.extent.end);
            flow
        },
    )
    .continue_value();
    flow.map_continue(|()| end)
}

fn pace(walker: &Walker, members: &[Member]) -> Pace {
    let sizes = members.iter().map(|member| member.size);
    let is_small = sizes.fold(0, u64::saturating_add) < MAX_MEMBER_IN_MEMORY;
    let most = match is_small || members.len() == 1 {
        true => NonZeroUsize::MIN,
        false => MAX_UNZIP_JOBS,
    };
    Pace {
        jobs: walker.jobs.min(most),
        batches_ahead: UNZIPPED_AHEAD,
    }
}

/// Accounts for the bytes between `end`, where earlier members end, and this one.
fn check_start(walker: &mut Walker, place: Place, member: &Member, end: usize) -> Flow {
    if member.extent.start >= end {
        return search_gap(walker, place, end..member.extent.start);
    }
    let message = format!("{} overlaps the member before it", member.name);
    walker.limit(place, Code::UnreadableMember, member.extent.start, message)
}

/// Searches bytes between members. A member header here is missing from the directory, or has the
/// name of a later member, which replaces it. It is reported and not decompressed.
fn search_gap(walker: &mut Walker, place: Place, gap: Range<usize>) -> Flow {
    let headers = memmem::find_iter(&place.bytes()[gap.clone()], MEMBER_MAGIC);
    let mut position = gap.start;
    for header in headers.map(|at| gap.start + at) {
        if position == gap.start {
            let message =
                "a member is not in the zip file's directory, or has the name of a later one";
            walker.limit(place, Code::UnreadableMember, header, message)?;
        }
        walker.search(place, position..header)?;
        position = header + MEMBER_MAGIC.len();
    }
    walker.search(place, position..gap.end)
}

fn walk_member(
    walker: &mut Walker,
    place: Place,
    member: &Member,
    unzipped: Option<io::Result<Unzipped>>,
) -> Flow {
    let Member { name, extent, .. } = member;
    let limit = |walker: &mut Walker, code, cause: &str| {
        walker.limit(place, code, extent.start, format!("{name}: {cause}"))
    };
    // Past its magic number, so that the search does not take the header for another member's.
    let after_magic = extent.end.min(extent.start + MEMBER_MAGIC.len());
    let data = match &member.data {
        Ok(data) => data,
        Err(cause) => {
            limit(walker, Code::UnreadableMember, cause)?;
            return walker.search(place, after_magic..extent.end);
        }
    };
    walker.search(place, after_magic..data.range.start)?;
    if let Err(message) = walker.allow(member.size, MAX_SPOOLED_BYTES) {
        return limit(walker, Code::LimitExceeded, &message);
    }
    let unzipped = unzipped.unwrap_or_else(|| data.unzip(place.file, member.size));
    let Unzipped { file, end, fault } = walker.spooled(place, extent.start, unzipped)?;
    let rest = end..data.range.end;
    if let Some(fault) = fault {
        limit(
            walker,
            fault.code(Code::UnreadableMember),
            &fault.to_string(),
        )?;
    } else if first_nonzero(&place.bytes()[rest.clone()]).is_some() {
        let cause = format!("{} bytes follow its compressed data", rest.len());
        limit(walker, Code::UnreadableMember, &cause)?;
    }
    walker.member(place, name.clone(), extent.start, &file)?;
    walker.search(place, rest)
}

impl Member {
    fn read(archive: &mut Archive, index: usize, place: Place) -> Self {
        let length = place.bytes().len() as u64;
        let (name, start, size) = match archive.by_index_data(index) {
            Ok(entry) => (
                place_name(entry.name_raw()),
                entry.header_start().min(length) as usize,
                entry.size(),
            ),
            Err(_) => (format!("member {index}"), 0, 0),
        };
        let mut extent = start..(start + 1).min(length as usize);
        // The kernel also maps the pages around each header that is read, which count as resident.
        place.file.note_read(64 * 1024);
        let raw = archive.by_index_raw(index).map_err(|e| e.to_string());
        let data = raw.and_then(|raw| {
            let start = raw.data_start().ok_or("its data cannot be found")?;
            let end = start.saturating_add(raw.compressed_size());
            let range = start.min(length) as usize..end.min(length) as usize;
            extent.end = range.end;
            let codec = match raw.compression() {
                _ if raw.encrypted() => return Err("it is encrypted".to_owned()),
                CompressionMethod::STORE => None,
                CompressionMethod::DEFLATE => Some(Codec::Deflate),
                CompressionMethod::BZIP2 => Some(Codec::Bzip2),
                CompressionMethod::ZSTD => Some(Codec::Zstd),
                CompressionMethod::XZ => Some(Codec::Xz),
                other => return Err(format!("its compression method is not read: {other}")),
            };
            let crc = raw.crc32();
            Ok(Data { range, codec, crc })
        });
        Self {
            name,
            extent,
            size,
            data,
        }
    }
}

impl Data {
    /// Fails only if a temporary file cannot be written.
    fn unzip(&self, archive: &View, size: u64) -> io::Result<Unzipped> {
        let mut crc = flate2::Crc::new();
        let mut unzipped = match self.codec {
            None => {
                let end = (self.range.start as u64 + size).min(self.range.end as u64) as usize;
                let file = archive.part(self.range.start..end);
                for chunk in file.bytes().chunks(RELEASE_INTERVAL) {
                    crc.update(chunk);
                    file.note_read(chunk.len());
                }
                let fault = None;
                Unzipped { file, end, fault }
            }
            Some(codec) => {
                // One byte more than is declared shows that there is more.
                let (range, most) = (self.range.clone(), size + 1);
                let mut stream = Decompressor::joined(codec, archive, range, Allowance::of(most));
                let mut summed = flate2::CrcReader::new((&mut stream).take(most));
                let file = View::spool(&mut summed)?;
                crc.combine(summed.crc());
                let (end, fault) = (stream.consumed().end, stream.fault);
                Unzipped { file, end, fault }
            }
        };
        let cause = if unzipped.file.bytes().len() as u64 != size {
            format!("it does not unpack to the {size} bytes that it declares")
        } else if crc.sum() != self.crc {
            "its checksum is wrong".to_owned()
        } else {
            return Ok(unzipped);
        };
        unzipped.fault.get_or_insert(Fault::Damaged(cause));
        Ok(unzipped)
    }
}
