//! Bare fatbinaries, cut from files that cuobjdump will not walk as they are.
//!
//! This knows just enough of the format to find a container's end and to blank an entry.
//! Walking the entries stays cuobjdump's job.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;

use fatconf_oracles::{Dump, Facts};
use object::{Object, ObjectSection};

use super::{Error, Oracle};
use crate::analyser::Listed;
use crate::report::Code;
use crate::suite::limits::WALKS_PER_FILE;
use crate::suite::truth::cuobjdump::is_walked_last;

const MAGIC: [u8; 4] = [0x50, 0xed, 0x55, 0xba];
const VERSION_AND_HEADER_SIZE: [u8; 4] = [1, 0, 16, 0];
const CONTAINER_HEADER_BYTES: usize = 16;
const ALIGNMENT: usize = 8;

/// One entry for an older architecture makes cuobjdump refuse the whole file.
const OLDEST_ARCHITECTURE: u32 = 50;

/// What makes an entry one of an unknown kind, which cuobjdump counts and skips: by offset in its
/// header, the kind, the architecture and the flags.
const BLANKING: [(u64, &[u8]); 3] = [
    (0, &0x200_u16.to_le_bytes()),
    (28, &OLDEST_ARCHITECTURE.to_le_bytes()),
    (40, &0_u64.to_le_bytes()),
];

/// cuobjdump's facts about a copy of the containers, and the offsets of the entries that had to
/// be blanked in it. `None` if that did not bring the walk to its end.
pub fn walk(
    oracle: &Oracle,
    file: &[u8],
    containers: &[Range<usize>],
    listed: &[&Listed],
) -> Result<Option<(Facts, BTreeSet<u64>)>, Error> {
    let offset = |object: &&Listed| object.entry.location.offset;
    let mut listed = listed.to_vec();
    listed.retain(|object| object.entry.header.is_some());
    sort_as_walked(&mut listed);
    let unreadable = listed
        .iter()
        .filter(|it| is_too_old(it) || is_too_large(it));
    let mut blanked: BTreeSet<_> = unreadable.map(offset).collect();
    for _ in 0..WALKS_PER_FILE {
        let mut copy = oracle.new_file()?;
        write(copy.as_file_mut(), file, containers, &blanked)?;
        let walked = oracle.ask_for_entries(copy.path())?;
        if walked.refusal(Dump::Entries).is_none() {
            return Ok(Some((oracle.ask(copy.path(), false)?, blanked)));
        }
        // cuobjdump prints an entry's header before it fails on the payload.
        let culprit = (walked.entries.len().checked_sub(1)).and_then(|last| listed.get(last));
        let culprit = culprit.filter(|it| it.entry.location.group_member.is_none());
        if !culprit.is_some_and(|culprit| blanked.insert(offset(culprit))) {
            break;
        }
    }
    Ok(None)
}

/// Puts objects that are in file order into the order of cuobjdump's walk.
pub fn sort_as_walked(objects: &mut [&Listed]) {
    // Offsets start again where an archive repeats a member's name.
    let same_file = |a: &&Listed, b: &&Listed| {
        let (a, b) = (&a.entry.location, &b.entry.location);
        a.offset < b.offset || b.group_member > Some(0)
    };
    for file in objects.chunk_by_mut(same_file) {
        file.sort_by_key(|it| (it.entry.location.section.as_deref()).is_some_and(is_walked_last));
    }
}

/// The header of a container that holds so many bytes of entries.
pub fn container_header(entry_bytes: usize) -> Vec<u8> {
    let size = (entry_bytes as u64).to_le_bytes();
    [&MAGIC[..], &VERSION_AND_HEADER_SIZE, &size].concat()
}

/// Whether the entry would unpack to more than the analyser takes on, and so must not be given to
/// cuobjdump, which has no limit.
pub fn is_too_large(listed: &Listed) -> bool {
    let mut limitations = listed.limitations.iter();
    limitations.any(|limitation| limitation.code == Code::LimitExceeded)
}

fn is_too_old(listed: &Listed) -> bool {
    (listed.entry.target).is_some_and(|target| target.number < OLDEST_ARCHITECTURE)
}

/// The fatbinary sections of a host file, in cuobjdump's order. `None` if its headers are damaged.
pub fn sections(file: &[u8]) -> Option<Vec<Range<usize>>> {
    let mut sections = Vec::new();
    for section in object::File::parse(file).ok()?.sections() {
        let name = section.name().ok()?;
        // A PE image cuts names to eight characters.
        if [".nv_fatbin", ".nv_fatb"].contains(&name) || is_walked_last(name) {
            let start = usize::try_from(section.file_range()?.0).ok()?;
            let range = start..start + section.data().ok()?.len();
            sections.push((is_walked_last(name), range));
        }
    }
    sections.sort_by_key(|(last, _)| *last);
    Some(sections.into_iter().map(|(_, range)| range).collect())
}

/// The container whose first entry is at this offset.
pub fn container_before(file: &[u8], first_entry: u64) -> Option<Range<usize>> {
    let first_entry = usize::try_from(first_entry).ok()?;
    container_at(file, first_entry.checked_sub(CONTAINER_HEADER_BYTES)?)
}

fn container_at(file: &[u8], start: usize) -> Option<Range<usize>> {
    let header = file.get(start..)?.get(..CONTAINER_HEADER_BYTES)?;
    let size = u64::from_le_bytes(*header.strip_prefix(&MAGIC)?.last_chunk()?);
    let end = (start + CONTAINER_HEADER_BYTES).checked_add(size.try_into().ok()?)?;
    (end <= file.len()).then_some(start..end)
}

/// The containers in a section, without the zeros around them, which cuobjdump does not accept
/// in a bare file. `None` if it holds anything else.
pub fn containers(file: &[u8], section: Range<usize>) -> Option<Vec<Range<usize>>> {
    let file = &file[..section.end];
    let mut containers = Vec::new();
    let mut position = section.start;
    while let Some(zeros) = file[position..].iter().position(|&byte| byte != 0) {
        let container = container_at(file, position + zeros)?;
        position = container.end;
        containers.push(container);
    }
    Some(containers)
}

/// Writes the containers back to back, with the entries at the offsets `blanked` made unknown.
fn write(
    out: &mut File,
    file: &[u8],
    containers: &[Range<usize>],
    blanked: &BTreeSet<u64>,
) -> io::Result<()> {
    let mut end = 0_usize;
    for container in containers {
        let start = end.next_multiple_of(ALIGNMENT);
        end = start + container.len();
        out.seek(SeekFrom::Start(start as u64))?;
        out.write_all(&file[container.clone()])?;
        for entry in blanked.range(container.start as u64..container.end as u64) {
            let copy = entry - container.start as u64 + start as u64;
            for (field, value) in BLANKING {
                out.seek(SeekFrom::Start(copy + field))?;
                out.write_all(value)?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    fn container(entries: &[u8]) -> Vec<u8> {
        [&container_header(entries.len()), entries].concat()
    }

    #[test]
    fn zeros_inside_a_container_stay_and_those_around_it_go() {
        let file = [
            &[0; 8][..],
            &container(&[0; 24]),
            &[0; 3],
            &container(&[]),
            &[0; 5],
        ]
        .concat();
        assert_eq!(containers(&file, 0..file.len()), Some(vec![8..48, 51..67]));
        assert_eq!(container_before(&file, 24), Some(8..48));
    }

    #[test]
    fn damage_is_not_carved_away() {
        let whole = container(&[1; 8]);
        let huge = container_header(usize::MAX);
        for file in [&whole[..20], &[&whole[..], b"junk"].concat(), &huge] {
            assert_eq!(containers(file, 0..file.len()), None);
        }
        assert_eq!(container_before(&whole, 8), None);
    }

    #[test]
    fn an_entry_is_blanked_where_its_container_lands() {
        let file = [&[0; 5][..], &container(&[7; 64]), &container(&[7; 64])].concat();
        let mut out = tempfile::tempfile().unwrap();
        write(&mut out, &file, &[5..85, 85..165], &[101].into()).unwrap();
        let mut copy = Vec::new();
        out.rewind().unwrap();
        out.read_to_end(&mut copy).unwrap();

        let mut expected = file[5..].to_vec();
        expected[96..98].copy_from_slice(&[0, 2]);
        expected[124..128].copy_from_slice(&[50, 0, 0, 0]);
        expected[136..144].fill(0);
        assert_eq!(copy, expected);
    }
}
