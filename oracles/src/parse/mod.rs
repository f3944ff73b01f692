//! From a recording to facts: a parser for each dump, and here the joining of their results.

pub mod elf;
mod entries;
pub mod list;
mod resources;
pub mod symbols;

use std::collections::{HashMap, VecDeque};

use crate::facts::{Cubin, Entry, Kernel, Kind, Target};
use crate::recording::Run;
use crate::{Dump, Error, Facts, Recording, Result};

pub fn facts(recording: &Recording) -> Result<Facts> {
    let walk = recording.run(Dump::Entries);
    let mut entries = walk.map_or(Ok(Vec::new()), entries::parse)?;
    list::apply(recording, &mut entries)?;

    let mut symbols = per_entry(recording, Dump::Symbols, &entries, symbols::parse)?;
    let mut resources = per_entry(recording, Dump::Resources, &entries, resources::parse)?;
    let mut elves = per_entry(recording, Dump::Elf, &entries, elf::parse)?;
    for entry in &mut entries {
        let (resources, elf) = (resources.next().flatten(), elves.next().flatten());
        join(&mut entry.cubin, symbols.next().flatten(), resources, elf);
    }
    let refusals = recording.runs.iter().filter_map(Run::refusal).collect();
    Ok(Facts { entries, refusals })
}

/// The kind in the line that starts an entry: `elf` for `Fatbin elf code:`.
pub fn title(line: &str) -> Option<&str> {
    let line = line.strip_prefix('\t').unwrap_or(line);
    line.strip_prefix("Fatbin ")?.strip_suffix(" code:")
}

/// Parses what a dump says under each cubin's title. The items line up with `entries`.
fn per_entry<T>(
    recording: &Recording,
    dump: Dump,
    entries: &[Entry],
    parse: fn(&[String]) -> Result<T, Unexpected>,
) -> Result<std::vec::IntoIter<Option<T>>> {
    let Some(run) = recording.run(dump) else {
        return Ok(Vec::new().into_iter());
    };
    let mut blocks: Vec<_> = (run.stdout.chunk_by(|_, next| title(next).is_none()))
        .filter(|block| title(&block[0]) != Some(entries::GROUP))
        .collect();
    if run.failed() {
        // cuobjdump failed inside the last entry, so that block is incomplete.
        blocks.pop();
    }
    let walk_failed = recording.run(Dump::Entries).is_some_and(Run::failed);
    if blocks.len() != entries.len() && !run.failed() && !walk_failed {
        let line = format!("{} entries", blocks.len());
        return Err(Unexpected::new(&line, "as many as without options").in_dump(dump));
    }
    let parsed = blocks.into_iter().zip(entries).map(|(block, entry)| {
        let kind = title(&block[0]);
        let body = &block[usize::from(kind.is_some())..];
        if kind.and_then(entries::kind) != entry.header.as_ref().map(|_| entry.kind) {
            return Err(Unexpected::new(&block[0], "the next entry's title"));
        }
        match body {
            [] if entry.cubin.target.is_some() => Err(Unexpected::new("", "a listed cubin's dump")),
            [_, ..] if entry.kind == Kind::Cubin => parse(body).map(Some),
            _ => Ok(None),
        }
    });
    let parsed: Result<Vec<_>, _> = parsed.collect();
    Ok(parsed.map_err(|error| error.in_dump(dump))?.into_iter())
}

/// Joins what each dump says of a function. Only the name links them.
fn join(
    cubin: &mut Cubin,
    symbols: Option<symbols::Symbols>,
    usage: Option<resources::Usage>,
    elf: Option<elf::Dumped>,
) {
    let (common, resources) = usage.map(|usage| (usage.common, usage.functions)).unzip();
    let (header, attributes) = elf.map(|elf| (elf.header, elf.functions)).unzip();
    cubin.common = common;
    cubin.elf = header;
    let Some(symbols) = symbols else { return };

    let mut resources = ByName::new(resources.unwrap_or_default());
    let mut attributes = ByName::new(attributes.unwrap_or_default());
    let kernels = symbols.kernels.into_iter().map(|symbol| {
        let (position, resources) = resources.take(&symbol.name).unzip();
        let (fallback, attributes) = attributes.take(&symbol.name).unzip();
        let kernel = Kernel {
            symbol,
            resources,
            attributes,
        };
        (position.or(fallback), kernel)
    });
    let mut kernels: Vec<_> = kernels.collect();
    kernels.sort_by_key(|(section_order, _)| *section_order);
    cubin.kernels = Some(kernels.into_iter().map(|(_, kernel)| kernel).collect());
    if cubin.elf.is_some() {
        let names = symbols.functions.iter().map(|function| &function.name);
        cubin.without_attributes = names
            .filter(|name| attributes.take(name).is_none())
            .cloned()
            .collect();
    }
    cubin.functions = Some(symbols.functions);
}

/// Named items with their positions. Local functions of linked files can share a name.
struct ByName<T>(HashMap<String, VecDeque<(usize, T)>>);

impl<T> ByName<T> {
    fn new(items: Vec<(String, T)>) -> Self {
        let mut map = HashMap::<_, VecDeque<_>>::new();
        for (position, (name, item)) in items.into_iter().enumerate() {
            map.entry(name).or_default().push_back((position, item));
        }
        Self(map)
    }

    fn take(&mut self, name: &str) -> Option<(usize, T)> {
        self.0.get_mut(name)?.pop_front()
    }
}

/// A line that a parser does not know.
#[derive(Debug)]
pub struct Unexpected {
    line: String,
    expected: &'static str,
}

impl Unexpected {
    fn new(line: &str, expected: &'static str) -> Self {
        let line = line.to_owned();
        Self { line, expected }
    }

    fn in_dump(self, dump: Dump) -> Error {
        let Self { line, expected } = self;
        Error::NotUnderstood {
            dump,
            line,
            expected,
        }
    }
}

/// Reads a line with `parse`, which gives `None` for anything but what is `expected`.
fn read<'a, T>(
    line: &'a str,
    expected: &'static str,
    parse: impl FnOnce(&'a str) -> Option<T>,
) -> Result<T, Unexpected> {
    parse(line).ok_or_else(|| Unexpected::new(line, expected))
}

fn target(text: &str) -> Option<Target> {
    let text = text.strip_prefix("sm_")?;
    let suffix = text.chars().last().filter(|last| "af".contains(*last));
    let number = &text[..text.len() - usize::from(suffix.is_some())];
    let number = number.parse().ok()?;
    Some(Target { number, suffix })
}
