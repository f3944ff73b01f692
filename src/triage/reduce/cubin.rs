//! Takes functions out of a cubin. What is left can be read, but not run: symbols keep their
//! numbers, so those that go become blank, and the program headers are dropped.

use std::collections::HashSet;
use std::ops::Range;

use super::pack::{get, set};
use crate::analyser::records;

const FILE_HEADER_BYTES: usize = 64;
const E_PHOFF: Range<usize> = 32..40;
const E_SHOFF: Range<usize> = 40..48;
const E_PHNUM: Range<usize> = 56..58;
const E_SHNUM: Range<usize> = 60..62;
const E_SHSTRNDX: Range<usize> = 62..64;

const SECTION_HEADER_BYTES: usize = 64;
const SH_NAME: Range<usize> = 0..4;
const SH_TYPE: Range<usize> = 4..8;
const SH_OFFSET: Range<usize> = 24..32;
const SH_SIZE: Range<usize> = 32..40;
const SH_LINK: Range<usize> = 40..44;
const SH_INFO: Range<usize> = 44..48;
const SH_ADDRALIGN: Range<usize> = 48..56;
const MAX_ALIGNMENT: usize = 1024;

const SYMBOL_BYTES: usize = 24;
const ST_NAME: Range<usize> = 0..4;
const ST_SHNDX: Range<usize> = 6..8;
const R_SYM: Range<usize> = 12..16;

/// Section types. The second of each pair is Mercury's copy.
const SYMBOLS: [usize; 2] = [2, 0x7000_0085];
const ATTRIBUTES: [usize; 2] = [0x7000_0000, 0x7000_0083];
const RELA: [usize; 2] = [4, 0x7000_0082];
const REL: usize = 9;
const STRINGS: usize = 3;
const WITHOUT_BYTES: [usize; 5] = [0, 8, 0x7000_0007, 0x7000_0009, 0x7000_000a];
const CODE_PREFIXES: [&[u8]; 2] = [b".text.", b".nv.capmerc.text."];
/// The attributes whose first word is the symbol of the function that they describe.
const ABOUT_A_SYMBOL: [u8; 4] = [0x11, 0x12, 0x23, 0x2f];

pub(super) struct Cubin<'a> {
    header: &'a [u8],
    sections: Vec<Section<'a>>,
}

#[derive(Clone, Copy)]
struct Section<'a> {
    header: &'a [u8],
    name: &'a [u8],
    data: &'a [u8],
}

impl<'a> Section<'a> {
    fn field(&self, field: Range<usize>) -> usize {
        get(self.header, field)
    }

    fn function(&self) -> Option<&'a [u8]> {
        CODE_PREFIXES
            .iter()
            .find_map(|prefix| self.name.strip_prefix(*prefix))
    }

    /// The section that this one describes. In code and symbol tables, `sh_info` means other things.
    fn owner(&self) -> Option<usize> {
        let is_index = self.function().is_none() && !SYMBOLS.contains(&self.field(SH_TYPE));
        is_index.then(|| self.field(SH_INFO))
    }
}

impl<'a> Cubin<'a> {
    /// None unless it is a 64-bit file whose sections are all there, without extended indices.
    pub(super) fn read(bytes: &'a [u8]) -> Option<Self> {
        let header = bytes
            .get(..FILE_HEADER_BYTES)
            .filter(|it| it.starts_with(b"\x7fELF\x02"))?;
        let table = bytes.get(get(header, E_SHOFF)..)?;
        let table = table.get(..get(header, E_SHNUM) * SECTION_HEADER_BYTES)?;
        let section = |header: &'a [u8]| {
            let data = match WITHOUT_BYTES.contains(&get(header, SH_TYPE)) {
                true => &[],
                false => bytes
                    .get(get(header, SH_OFFSET)..)?
                    .get(..get(header, SH_SIZE))?,
            };
            Some(Section {
                header,
                name: &[],
                data,
            })
        };
        let mut sections: Vec<_> = table
            .chunks(SECTION_HEADER_BYTES)
            .map(section)
            .collect::<Option<_>>()?;
        let names = sections.get(get(header, E_SHSTRNDX))?.data;
        for section in &mut sections {
            section.name = string_at(names, section.field(SH_NAME));
        }
        // Each section is copied to the output, so many that overlap would multiply its size.
        let total: usize = sections
            .iter()
            .map(|it| it.data.len() + it.name.len())
            .sum();
        (total <= 2 * bytes.len()).then_some(Self { header, sections })
    }

    /// The names of the kernels and device functions that have a section of code.
    pub(super) fn functions(&self) -> Vec<&'a [u8]> {
        let names = self
            .sections
            .iter()
            .filter_map(|it| it.name.strip_prefix(CODE_PREFIXES[0]));
        names.collect()
    }

    pub(super) fn with_only(&self, functions: &[&[u8]]) -> Vec<u8> {
        let numbers = self.new_numbers(&functions.iter().copied().collect());
        let is_gone = |index: usize| numbers.get(index).is_some_and(Option::is_none);
        let renumber = |bytes: &mut [u8], field: Range<usize>| {
            if let Some(&number) = numbers.get(get(bytes, field.clone())) {
                set(bytes, field, number.unwrap_or(0));
            }
        };
        let is_symbol_gone = |of: &Section<'_>, symbol: usize| {
            let table = self.sections.get(of.field(SH_LINK));
            let symbol = table.and_then(|it| it.data.chunks_exact(SYMBOL_BYTES).nth(symbol));
            symbol.is_some_and(|symbol| is_gone(get(symbol, ST_SHNDX)))
        };

        let mut strings = vec![vec![0]; self.sections.len()];
        let mut rename = |bytes: &mut [u8], field: Range<usize>, table: usize| {
            if let Some(old) = self
                .sections
                .get(table)
                .filter(|_| get(bytes, field.clone()) != 0)
            {
                let (name, new) = (
                    string_at(old.data, get(bytes, field.clone())),
                    &mut strings[table],
                );
                // Many symbols that share one long name would each get a copy, so the table is
                // capped.
                let fits = new.len() <= 4 * old.data.len();
                set(bytes, field, if fits { new.len() } else { 0 });
                new.extend(name.iter().chain(&[0]).filter(|_| fits));
            }
        };
        let mut kept = Vec::new();
        for (index, section) in self
            .sections
            .iter()
            .enumerate()
            .filter(|(index, _)| !is_gone(*index))
        {
            let (mut header, kind) = (section.header.to_vec(), section.field(SH_TYPE));
            let mut data = section.data.to_vec();
            if SYMBOLS.contains(&kind) {
                for symbol in data.chunks_exact_mut(SYMBOL_BYTES) {
                    if is_gone(get(symbol, ST_SHNDX)) {
                        symbol.fill(0);
                    }
                    rename(symbol, ST_NAME, section.field(SH_LINK));
                    renumber(symbol, ST_SHNDX);
                }
            } else if ATTRIBUTES.contains(&kind) {
                let records = records(section.data, 0).map_while(Result::ok);
                let (mut read, mut left) = (0, Vec::new());
                for record in records {
                    read += record.raw.len();
                    let [symbol] = record.words();
                    if !ABOUT_A_SYMBOL.contains(&record.id)
                        || !is_symbol_gone(section, symbol as usize)
                    {
                        left.extend(record.raw);
                    }
                }
                data.splice(..read, left);
            } else if kind == REL || RELA.contains(&kind) {
                let relocations = section.data.chunks_exact(if kind == REL { 16 } else { 24 });
                let left = relocations.filter(|it| !is_symbol_gone(section, get(it, R_SYM)));
                data = left.flatten().copied().collect();
            }
            rename(&mut header, SH_NAME, get(self.header, E_SHSTRNDX));
            renumber(&mut header, SH_LINK);
            if section.owner().is_some() {
                renumber(&mut header, SH_INFO);
            }
            kept.push((index, header, data));
        }
        for (index, header, data) in &mut kept {
            if get(header, SH_TYPE) == STRINGS && strings[*index].len() > 1 {
                *data = std::mem::take(&mut strings[*index]);
            }
        }
        let mut header = self.header.to_vec();
        renumber(&mut header, E_SHSTRNDX);
        lay_out(
            header,
            kept.into_iter().map(|(_, header, data)| (header, data)),
        )
    }

    /// Each section's new index. None for the code of other functions, and for what describes that.
    fn new_numbers(&self, functions: &HashSet<&[u8]>) -> Vec<Option<usize>> {
        let stays = |section: &Section<'_>| {
            // Three steps reach from relocations to a constant bank to its code, and end any cycle.
            let chain = std::iter::successors(Some(section), |it| self.sections.get(it.owner()?));
            chain
                .take(3)
                .filter_map(Section::function)
                .all(|name| functions.contains(name))
        };
        let mut numbers = 0..;
        let number = |section| stays(section).then(|| numbers.next())?;
        self.sections.iter().map(number).collect()
    }
}

fn lay_out(mut file: Vec<u8>, sections: impl Iterator<Item = (Vec<u8>, Vec<u8>)>) -> Vec<u8> {
    let mut table = Vec::new();
    for (mut header, data) in sections {
        if !table.is_empty() {
            let alignment = get(&header, SH_ADDRALIGN).clamp(1, MAX_ALIGNMENT);
            file.resize(file.len().next_multiple_of(alignment), 0);
            set(&mut header, SH_OFFSET, file.len());
        }
        if !WITHOUT_BYTES.contains(&get(&header, SH_TYPE)) {
            set(&mut header, SH_SIZE, data.len());
        }
        file.extend(data);
        table.extend(header);
    }
    let end = file.len().next_multiple_of(8);
    file.resize(end, 0);
    set(&mut file, E_SHOFF, end);
    set(&mut file, E_SHNUM, table.len() / SECTION_HEADER_BYTES);
    set(&mut file, E_PHOFF, 0);
    set(&mut file, E_PHNUM, 0);
    [file, table].concat()
}

fn string_at(table: &[u8], offset: usize) -> &[u8] {
    let rest = table.get(offset..).unwrap_or_default();
    &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]
}
