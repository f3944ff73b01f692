//! `ar` archives: GNU's, BSD's and Microsoft's.

use crate::bytes::{Read, part, require, rest, text, until_nul};
use crate::catalogue::{Mistake::*, Quantity::*};
use crate::{Findings, host};

pub fn read(file: &[u8], found: &mut Findings) -> Read<()> {
    let (mut at, mut long_names, mut names) = (8, &[][..], Vec::new());
    while at < file.len() as u64 && ArchiveMembers.has_room(names.len()) {
        let header = part(file, at, 60)?;
        require(header.ends_with(b"`\n"), "a member's header is damaged")?;
        let size = ArchiveMemberSize.keep(decimal(&header[48..58])?);
        let mut data = part(file, at + 60, size)?;
        at += 60 + size + ArchiveUnpadded.gives(0, size % 2);
        let name = match header[..16].trim_ascii_end() {
            b"/" | b"/SYM64/" => continue,
            b"//" => {
                long_names = data;
                continue;
            }
            [b'/', digits @ ..] if !NoLongNames.made() => {
                let name = until_nul(rest(long_names, ArchiveNameOffset.keep(decimal(digits)?))?);
                name.split(|&byte| byte == b'\n').next().unwrap_or_default()
            }
            [b'#', b'1', b'/', digits @ ..] if !NoBsdNames.made() => {
                let name = part(data, 0, decimal(digits)?)?;
                data = &data[name.len()..];
                until_nul(name)
            }
            name => name,
        };
        let name = ArchiveNameLength.fit(name.strip_suffix(b"/").unwrap_or(name));
        let first_word = name.split(|&byte| byte == b' ').next().unwrap_or_default();
        let name = MemberNameEndsAtBlank.gives(first_word, name);
        if name.starts_with(b"__.SYMDEF") || names.contains(&name) && DuplicateMembersDropped.made()
        {
            continue;
        }
        names.push(name);
        let before = found.objects.len();
        host::read_member(name, data, found)?;
        if found.objects.len() == before && StopAtPlainMember.made() {
            break;
        }
    }
    Ok(())
}

fn decimal(digits: &[u8]) -> Read<u64> {
    (text(digits).trim().parse()).or(Err("a member's header is damaged"))
}
