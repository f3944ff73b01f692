//! A cubin: its header, its symbols and what belongs to the whole module.

mod kernel;
mod records;

use serde_json::{Value, json};

use crate::bytes::{Read, number, part, require, rest, text, until_nul};
use crate::catalogue::{Mistake::*, Quantity::*};
use crate::elf::{self, Elf, NOBITS, Section};
use kernel::Kernels;

const SYMBOLS: u64 = 2;
const NOTE: u64 = 7;
const EXTENDED_INDICES: u64 = 18;
const COMPAT: u64 = 0x7000_0086;
const MERCURY: u64 = 0x1000_0000;
/// Local, global and shared memory in a relocatable file.
const WITHOUT_BYTES: [u64; 3] = [0x7000_0007, 0x7000_0009, 0x7000_000a];

/// A function's symbol.
struct Symbol<'a> {
    index: u64,
    name: &'a [u8],
    linkage: &'static str,
    is_kernel: bool,
    section: u64,
}

/// The cubin's part of a report, and its length.
pub fn read(bytes: &[u8]) -> Read<(Value, u64)> {
    require(elf::is_cubin(bytes), "a payload is no cubin")?;
    let elf = Elf::read(bytes)?;
    let mut object = identity(&elf)?;
    let (mut kernels, mut functions): (Vec<_>, Vec<_>) =
        (symbols(&elf)?.into_iter()).partition(|symbol| symbol.is_kernel);
    kernels.sort_by_key(|symbol| symbol.section);
    functions.sort_by_key(|symbol| symbol.section);
    let mut reader = Kernels::new(&elf)?;
    let kernels = CubinKernels.fit(&kernels).iter().map(|k| reader.read(k));
    object["kernels"] = kernels.collect::<Read<_>>()?;
    let function = |symbol: &Symbol| json!({"name": text(symbol.name), "linkage": symbol.linkage});
    object["functions"] = CubinFunctions
        .fit(&functions)
        .iter()
        .map(function)
        .collect();
    let (mut global, mut banks) = (0, Vec::new());
    for section in &elf.sections {
        match section.name {
            b".nv.global" => global += section.size,
            b".nv.global.init" => global += GlobalInitIgnored.gives(0, section.size),
            b".nv.merc.nv.global.init" => global += MercuryGlobalsCounted.gives(section.size, 0),
            name => {
                if let Some((bank, b"")) = constant_bank(name) {
                    banks.push((bank, ModuleBankBytes.keep(section.size)));
                }
            }
        }
    }
    object["cubin"]["global_bytes"] = json!(GlobalBytes.keep(global));
    object["cubin"]["constant_banks"] = list_banks(banks);
    Ok((object, length(&elf)?))
}

/// The number in `.nv.constantN`, and what follows it.
fn constant_bank(name: &[u8]) -> Option<(u64, &[u8])> {
    let name = name.strip_prefix(b".nv.constant")?;
    let (digits, after) = name.split_at(name.iter().take_while(|b| b.is_ascii_digit()).count());
    let digits = BankOneDigit.gives(digits.get(..1)?, digits);
    Some((text(digits).parse().ok()?, after))
}

fn list_banks(mut banks: Vec<(u64, u64)>) -> Value {
    banks.sort_unstable();
    let bank = |(bank, bytes)| json!({"bank": bank, "bytes": bytes});
    banks.into_iter().map(bank).collect()
}

fn length(elf: &Elf) -> Read<u64> {
    let mut end = elf.section_table_end.max(elf.program_table_end);
    for section in elf.sections.iter().skip(1) {
        let is_private = WITHOUT_BYTES.contains(&section.kind) || section.kind == 0x7000_0015;
        if section.kind != NOBITS && (!is_private || PrivateSectionsHaveBytes.made()) {
            end = end.max(section.offset + elf.data(section)?.len() as u64);
        }
    }
    let end = CubinEndsAtSectionTable.gives(elf.section_table_end, end);
    Ok(CubinEndsAtProgramHeaders.gives(elf.program_table_end, end))
}

fn identity(elf: &Elf) -> Read<Value> {
    let (flags, version) = (elf.flags, number(elf.file, 20, 4)?);
    require(version == 1 || !ElfVersionChecked.made(), "no ELF version")?;
    let abi = number(elf.file, 8, 1)?;
    let has_notes = match abi {
        2 if !Abi2Refused.made() => number(elf.file, 7, 1)? == 0x41,
        7 | 8 => abi == 8,
        _ => return Err("the cubin's ABI is not known"),
    };
    let (mut real, mut source, mut toolkit) = (flags & 0xff, flags >> 16 & 0xff, version);
    let mut is_specific = flags & 0x800 != 0 && (real == 90 || SuffixFlagAnywhere.made());
    if has_notes {
        real = flags >> 8 & 0xff;
        real = LayoutByArchitecture.gives(if real < 100 { flags & 0xff } else { real }, real);
        is_specific = flags & 8 != 0 && !SuffixFlagIgnored.made();
        for section in elf.sections.iter().filter(|section| section.kind == COMPAT) {
            for record in records::split(elf.data(section)?)? {
                is_specific |= record.id == 9
                    && !CompatIgnored.made()
                    && (record.value == 1 || CompatValueIgnored.made());
            }
        }
        (source, toolkit) = notes(elf)?;
    } else {
        real = VirtualIsReal.gives(source, real);
    }
    let elf_type = match number(elf.file, 16, 2)? {
        1 => "relocatable",
        2 => "executable",
        0xff00 => "extensible_whole_program",
        _ => return Err("the cubin's type is not known"),
    };
    Ok(json!({
        "payload_target": format!("sm_{real}{}", if is_specific { "a" } else { "" }),
        "cubin": {
            "abi": abi, "elf_bits": elf.word * 8, "elf_type": elf_type,
            "virtual_architecture": source,
            "toolkit": {"major": toolkit / 10, "minor": toolkit % 10},
            "mercury": elf.sections.iter().any(|section| section.flags & MERCURY != 0),
        },
    }))
}

/// The PTX's architecture and the toolkit.
fn notes(elf: &Elf) -> Read<(u64, u64)> {
    let (mut source, mut toolkit, mut tool) = (0, None, None);
    let is_note = |(_, section): &(u64, &Section)| section.kind == NOTE;
    for (index, section) in (0..).zip(&elf.sections).filter(is_note) {
        let mut notes = elf.data(section)?;
        while !notes.is_empty() {
            let start = 12 + number(notes, 0, 4)?.next_multiple_of(4);
            let note = part(notes, start, NoteLength.keep(number(notes, 4, 4)?))?;
            match number(notes, 8, 4)? {
                1000 if index != elf.flags >> 24 && NoteIndexFromFlags.made() => {}
                1000 => {
                    source = number(note, 2, 2)?;
                    if number(note, 0, 2)? >= 2 {
                        toolkit = Some(number(note, 4, 4)?);
                    }
                }
                2000 => tool = tool.or(Some(number(note, 0, 4)?)),
                _ => {}
            }
            notes = rest(notes, start + (note.len() as u64).next_multiple_of(4)).unwrap_or(&[]);
        }
    }
    Ok((source, toolkit.or(tool).ok_or("a cubin has no notes")?))
}

fn symbols<'a>(elf: &Elf<'a>) -> Read<Vec<Symbol<'a>>> {
    let position = elf.sections.iter().position(|s| s.kind == SYMBOLS);
    let position = SymbolsInSection3.gives(3, position.ok_or("a cubin has no symbols")? as u64);
    let table = elf.section(position)?;
    let names = elf.data(elf.section(OneStringTable.gives(1, table.link))?)?;
    let is_extension = |s: &&Section| s.kind == EXTENDED_INDICES && s.link == position;
    let extension = elf.sections.iter().find(is_extension);
    let (stride, at) = if elf.word == 8 { (24, 4) } else { (16, 12) };
    require(table.size % stride == 0, "the symbol table is cut")?;
    let mut symbols = Vec::new();
    for index in 0..Symbols.keep(table.size / stride) {
        let symbol = part(elf.data(table)?, index * stride, stride)?;
        let (info, other) = (number(symbol, at, 1)?, number(symbol, at + 1, 1)?);
        if info & 15 != 2 {
            continue;
        }
        let section = match number(symbol, at + 2, 2)? {
            0 if !UndefinedListed.made() => continue,
            0xffff if !ExtendedIndexIgnored.made() => {
                let extension = extension.ok_or("the extended indices are missing")?;
                number(elf.data(extension)?, 4 * index, 4)?
            }
            0xff00.. if HighIndexReserved.made() => continue,
            section => SymbolSection.keep(section),
        };
        let name = rest(names, SymbolNameOffset.keep(number(symbol, 0, 4)?))?;
        let name = SymbolNameLength.fit(until_nul(name));
        let linkage = match info >> 4 {
            0 => "local",
            1 => "global",
            _ => WeakIsGlobal.gives("global", "weak"),
        };
        let is_kernel = EntryBitExact.gives(other == 0x10, other & 0x10 != 0);
        let is_skipped = name.starts_with(b"$") && DollarNamesSkipped.made()
            || name.starts_with(b"__") && ReservedNamesSkipped.made()
            || is_kernel && linkage != "global" && GlobalKernelsOnly.made();
        if !is_skipped {
            let is_kernel = FunctionsAreKernels.gives(true, is_kernel);
            symbols.push(Symbol {
                index,
                name,
                linkage,
                is_kernel,
                section,
            });
        }
    }
    Ok(symbols)
}
