//! The dump without options: a block of header fields for each entry.

use std::iter::Peekable;

use super::{Unexpected, read, target, title};
use crate::facts::{Cubin, Entry, Header, Host, Kind, Version};
use crate::recording::{INPUT_NAME, Run};
use crate::{Dump, Result};

/// The kind in the title of a `-concat` group.
pub const GROUP: &str = "concatenated entry";

pub fn parse(run: &Run) -> Result<Vec<Entry>> {
    let mut listing = Listing::default();
    for block in run.stdout.split(String::is_empty) {
        (listing.read_block(block)).map_err(|error| error.in_dump(Dump::Entries))?;
    }
    Ok(listing.entries)
}

pub fn kind(name: &str) -> Option<Kind> {
    Some(match name {
        "ptx" => Kind::Ptx,
        "elf" => Kind::Cubin,
        "nvvm" => Kind::LtoIr,
        "relocatable ptx" => Kind::RelocatablePtx,
        "tile ir" => Kind::TileIr,
        "cubin" | "index" | "<unknown kind>" => Kind::Unknown,
        _ => return None,
    })
}

pub fn new_entry(kind: Kind, member: Option<String>, header: Option<Header>) -> Entry {
    Entry {
        kind,
        member,
        header,
        sha256: None,
        overwritten: false,
        cubin: Cubin::default(),
    }
}

#[derive(Default)]
struct Listing {
    entries: Vec<Entry>,
    member: Option<String>,
    group: Option<Group>,
}

struct Group {
    compressed: bool,
    members: u32,
}

impl Listing {
    fn read_block(&mut self, block: &[String]) -> Result<(), Unexpected> {
        let Some((first, fields)) = block.split_first() else {
            return Ok(());
        };
        if let (Some(member), []) = (member(first), fields) {
            self.member = Some(member.to_owned());
            return Ok(());
        }
        let indented = first.starts_with('\t');
        let name = read(first, "an entry's title", title)?;
        let mut header = header(fields, if indented { "\t" } else { "" })?;
        if name == GROUP {
            self.group = Some(Group {
                compressed: header.compressed,
                members: 0,
            });
            return Ok(());
        }
        if indented {
            let group = read(first, "a group's title", |_| self.group.as_mut())?;
            header.compressed |= group.compressed;
            header.group_member = Some(group.members);
            group.members += 1;
        }
        let kind = read(first, "a known kind of entry", |_| kind(name))?;
        (self.entries).push(new_entry(kind, self.member.clone(), Some(header)));
        Ok(())
    }
}

fn member(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("member ")?.strip_prefix(INPUT_NAME)?;
    rest.strip_prefix(':')?.strip_suffix(':')
}

/// The fields come in a fixed order, and some may be absent.
fn header(lines: &[String], indent: &str) -> Result<Header, Unexpected> {
    let lines = lines.iter().map(|l| l.strip_prefix(indent).unwrap_or(l));
    let mut fields = Fields(lines.peekable());
    fields.required("=", "a rule under the title", |rule| {
        rule.bytes().all(|byte| byte == b'=').then_some(())
    })?;
    // It is blank for an architecture number that makes no name.
    let arch = fields.optional("arch = ").filter(|arch| !arch.is_empty());
    let header = Header {
        target: arch.map(|it| read(it, "a target", target)).transpose()?,
        code_version: fields.required("code version = ", "`code version`", code_version)?,
        host: fields.required("host = ", "`host`", host)?,
        address_bits: fields.required("compile_size = ", "`compile_size`", |size| {
            size.strip_suffix("bit")?.parse().ok()
        })?,
        debug: fields.flag("has debug info"),
        compressed: fields.flag("compressed"),
        identifier: fields.free_text("identifier = "),
        options: ["ptxasOptions = ", "nvvmOptions = ", "tileIROptions = "]
            .into_iter()
            .find_map(|key| fields.free_text(key)),
        group_member: None,
    };
    match fields.0.next() {
        None => Ok(header),
        Some(line) => Err(Unexpected::new(line, "the end of the entry's header")),
    }
}

struct Fields<I: Iterator>(Peekable<I>);

impl<'a, I: Iterator<Item = &'a str>> Fields<I> {
    fn optional(&mut self, key: &str) -> Option<&'a str> {
        let line = self.0.next_if(|line| line.starts_with(key))?;
        Some(&line[key.len()..])
    }

    fn required<T>(
        &mut self,
        key: &str,
        expected: &'static str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Unexpected> {
        let line = self.0.next().unwrap_or_default();
        read(line, expected, |line| parse(line.strip_prefix(key)?))
    }

    fn flag(&mut self, flag: &str) -> bool {
        self.0.next_if_eq(&flag).is_some()
    }

    /// Text from the input, which is printed with any line breaks that it holds.
    fn free_text(&mut self, key: &str) -> Option<String> {
        let mut text = self.optional(key)?.to_owned();
        while let Some(line) = self.0.next_if(|line| !line.contains(" = ")) {
            text.extend(["\n", line]);
        }
        Some(text)
    }
}

fn code_version(text: &str) -> Option<Version> {
    let (major, minor) = text.strip_prefix('[')?.strip_suffix(']')?.split_once(',')?;
    Some(Version {
        major: major.parse().ok()?,
        minor: minor.parse().ok()?,
    })
}

fn host(name: &str) -> Option<Option<Host>> {
    Some(match name {
        "linux" => Some(Host::Linux),
        "mac" => Some(Host::Mac),
        "windows" => Some(Host::Windows),
        "<unknown>" => None,
        _ => return None,
    })
}
