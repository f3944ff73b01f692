//! `-lelf -lptx`, whose names give each cubin's own target and tie digests to entries.

use std::collections::HashMap;

use super::{entries, read, target};
use crate::facts::{Entry, Kind, Target};
use crate::{Dump, Recording, Result};

pub struct Payload {
    /// The file that extraction writes.
    pub name: String,
    /// The target in the name of a cubin. `None` for PTX.
    pub cubin: Option<Target>,
}

pub fn payloads(lines: &[String]) -> Result<Vec<Payload>> {
    // A name is made from the identifier, so it can span lines.
    let is_whole = |line: &String| line.ends_with(".cubin") || line.ends_with(".ptx");
    (lines.split_inclusive(is_whole))
        .map(|lines| read(&lines.join("\n"), "an ELF or PTX file's name", payload))
        .map(|payload| payload.map_err(|error| error.in_dump(Dump::List)))
        .collect()
}

fn payload(line: &str) -> Option<Payload> {
    let (label, name) = line.split_once(": ")?;
    let (kind, counter) = label.split_once(" file ")?;
    counter.trim_start().parse::<u64>().ok()?;
    let mut parts = name.rsplit('.');
    let cubin = match (kind, parts.next()?) {
        ("ELF", "cubin") => Some(target(parts.next()?)?),
        ("PTX", "ptx") => None,
        _ => return None,
    };
    let name = name.to_owned();
    Some(Payload { name, cubin })
}

/// Gives the entries their targets and digests. A bare cubin, which only the list shows, is added.
pub fn apply(recording: &Recording, entries: &mut Vec<Entry>) -> Result<()> {
    let Some(list) = recording.run(Dump::List) else {
        return Ok(());
    };
    let payloads = payloads(&list.stdout)?;
    if entries.is_empty() && matches!(payloads[..], [Payload { cubin: Some(_), .. }]) {
        entries.push(entries::new_entry(Kind::Cubin, None, None));
    }
    let digests = recording.run(Dump::Payloads).map(|run| &run.digests);
    let digests = digests.into_iter().flatten();
    let digests: HashMap<_, _> = digests.map(|it| (&it.name, &it.sha256)).collect();
    let last_use: HashMap<_, _> = payloads.iter().map(|it| &it.name).zip(0..).collect();

    for cubins in [true, false] {
        let listed = payloads.iter().zip(0_usize..);
        let listed: Vec<_> = (listed.filter(|(it, _)| it.cubin.is_some() == cubins)).collect();
        let owners = owners(entries, cubins, listed.len(), list.failed());
        for (entry, (payload, position)) in owners.into_iter().zip(listed) {
            entry.cubin.target = payload.cubin;
            entry.overwritten = last_use[&payload.name] != position;
            let digest = digests.get(&payload.name).filter(|_| !entry.overwritten);
            entry.sha256 = digest.map(ToString::to_string);
        }
    }
    Ok(())
}

/// The entries that the listed cubins, or PTX files, belong to. The list silently skips obfuscated
/// entries and includes one unknown kind, so nothing is paired unless the counts match.
fn owners(entries: &mut [Entry], cubins: bool, listed: usize, cut_short: bool) -> Vec<&mut Entry> {
    let is_listed = |entry: &&mut Entry| match entry.kind {
        Kind::Cubin => cubins,
        Kind::Ptx | Kind::RelocatablePtx => !cubins,
        _ => false,
    };
    let owners: Vec<_> = entries.iter_mut().filter(is_listed).collect();
    let fits = owners.len() == listed || (cut_short && owners.len() > listed);
    if fits { owners } else { Vec::new() }
}
