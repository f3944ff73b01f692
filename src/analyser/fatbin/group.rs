//! Groups, which `-concat` makes: one compressed payload, with a table of members in the header.

use super::entry::{self, malformed};
use super::layout::{DESCRIPTOR_BYTES, ENTRY_HEADER_BYTES, RawEntry, flag};
use crate::analyser::Listed;
use crate::analyser::bytes::{Fields, first_nonzero, span};
use crate::analyser::limits::MAX_GROUP_MEMBERS;
use crate::analyser::stored::Part;
use crate::analyser::walk::Place;
use crate::report::{Code, Entry, Kind, Limitation};

/// The members of a group that unpacks to `size` bytes. There is always at least one part, to
/// carry the limitations.
pub fn members(
    place: Place,
    container: u64,
    group: RawEntry,
    size: u64,
    faults: &mut Vec<Limitation>,
) -> Vec<Part> {
    let mut parts = Vec::new();
    if let Err(fault) = read_table(place, container, group, size, &mut parts) {
        faults.push(fault);
    }
    if parts.is_empty() {
        let entry = Entry {
            kind: Kind::Unknown,
            location: place.location(Some(container), group.offset),
            compression: entry::compression(group),
            target: None,
            stored_bytes: group.stored_size(),
            unpacked_bytes: None,
            header: None,
        };
        let limitations = Vec::new();
        parts.push(Part {
            listed: Listed { entry, limitations },
            slice: None,
        });
    }
    parts
}

fn read_table(
    place: Place,
    container: u64,
    group: RawEntry,
    size: u64,
    parts: &mut Vec<Part>,
) -> Result<(), Limitation> {
    let damaged = |message: &str| malformed(group, message.into());
    let start = group.descriptor_offset();
    let head =
        Fields::at(group.rest, start, DESCRIPTOR_BYTES).filter(|_| start >= ENTRY_HEADER_BYTES);
    let head = head.ok_or_else(|| damaged("the group's member table lies outside its header"))?;
    let (count, table_size) = (head.u32(0), head.u32(4));
    if count == 0 {
        return Err(damaged("the group has no members"));
    }
    let header = &place.bytes()[..group.offset + group.rest.len()];
    let mut position = group.offset + start + DESCRIPTOR_BYTES;
    let mut data_end = 0;
    for index in 0..count {
        let member = member_at(header, position).ok_or_else(|| {
            damaged(&format!(
                "member {index} of {count} lies outside the group's header"
            ))
        })?;
        if index == MAX_GROUP_MEMBERS {
            let message = format!("the group has more members than the limit of {index}");
            return Err(Limitation::new(Code::LimitExceeded, group.offset, message));
        }
        position += member.rest.len();
        let mut location = place.location(Some(container), member.offset);
        location.group_member = Some(index);
        let mut listed = entry::describe(member, location);
        listed.entry.compression = entry::compression(group);
        if member.has(flag::CODECS | flag::OBFUSCATED) {
            let message = "a group's member has a packing of its own".into();
            listed.limitations.push(malformed(member, message));
        }
        let limit = usize::try_from(size).unwrap_or(usize::MAX);
        let slice = span(member.offset_in_group(), member.stored_size(), limit);
        let slice = slice
            .filter(|slice| slice.start >= data_end)
            .unwrap_or_else(|| {
                let message = "the member overlaps the one before it, or leaves its group".into();
                listed.limitations.push(malformed(member, message));
                data_end..data_end
            });
        data_end = slice.end;
        parts.push(Part {
            listed,
            slice: Some(slice),
        });
    }
    let used = position - group.offset - start;
    if used != table_size as usize || first_nonzero(&header[position..]).is_some() {
        return Err(damaged(&format!(
            "the group's {count} members fill {used} bytes of a table of {table_size}"
        )));
    }
    Ok(())
}

/// A member's header does not record its length. It ends with the last thing that it refers to.
fn member_at(header: &[u8], position: usize) -> Option<RawEntry<'_>> {
    let member = RawEntry::at(header, position)?;
    let range = span(0, member.used_bytes()?, member.rest.len())?;
    Some(member.confined_to(range.end))
}
