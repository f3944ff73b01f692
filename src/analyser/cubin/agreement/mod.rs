//! Checks that what a cubin says twice is the same both times.
//!
//! A section has a name, a type and flags, and a kernel has a symbol and sections named after it.
//! Readers differ in which of these they trust, so where they disagree, two readers report
//! different facts. A rule is checked only if all pinned producers and shipped libraries follow it:
//! `sh_link`, for one, is wrong in several shipped cubins.

mod identity;

use std::collections::HashSet;

use super::attributes::{FRAME_SIZE, MAX_STACK_SIZE, MIN_STACK_SIZE, REGCOUNT};
use super::elf::{
    Elf, SHF_MERCURY, SHT_CUDA_COMPAT, SHT_CUDA_INFO, SHT_NOTE, SHT_STRTAB, SHT_SYMTAB, Section,
    Symbol, malformed,
};
use super::memory::{Memory, constant_bank};
use super::reader::Reader;
use super::records::records;
use super::symbols::Defined;
use crate::analyser::bytes::excerpt;
use crate::report::Code;

const SHT_PROGBITS: u32 = 1;
const SHT_NOBITS: u32 = 8;
/// Relocatable cubins have private types for memory. A constant bank's is this plus its number.
const SHT_CUDA_CONSTANT: u32 = 0x7000_0064;
const SHT_CUDA_GLOBAL: u32 = 0x7000_0007;
const SHT_CUDA_GLOBAL_INIT: u32 = 0x7000_0008;
const SHT_CUDA_LOCAL: u32 = 0x7000_0009;
const SHT_CUDA_SHARED: u32 = 0x7000_000a;
const SHT_CUDA_RESERVED_SHARED: u32 = 0x7000_0015;

const SHF_WRITE: u64 = 0x1;
const SHF_ALLOC: u64 = 0x2;
const SHF_EXECINSTR: u64 = 0x4;
const SHF_COMPRESSED: u64 = 0x800;
const CHECKED_FLAGS: u64 = SHF_WRITE | SHF_ALLOC | SHF_EXECINSTR | SHF_COMPRESSED | SHF_MERCURY;

/// A code section's `sh_info` has its function's symbol in these bits.
const SYMBOL_BITS: u32 = 0x00ff_ffff;

/// What a section is, by its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Symbols,
    Strings,
    Note,
    Compatibility,
    Records,
    Code,
    Constants(u32),
    Global,
    InitialisedGlobal,
    Shared,
    Local,
}

pub fn check(elf: &Elf, memory: &Memory, functions: &[Defined], reader: &mut Reader) {
    if let Err(cause) = identity::check(elf) {
        return reader.faults.push(malformed(0, cause));
    }
    let mut names = vec![None; elf.sections.len()];
    for function in functions {
        let code = &elf.sections[function.section];
        let is_own = is_named_after(code.name_onwards.strip_prefix(b".text."), function.name);
        if is_own {
            names[function.section] = Some(function);
        }
        let has_bank = || {
            let banks = &memory.attached[function.section].constant_banks;
            banks.iter().any(|bank| bank.bank == 0)
        };
        let cause = match (function.is_kernel, is_own) {
            (true, false) => "is a kernel, but its code's section has another name",
            (true, true) if !has_bank() => "is a kernel, but has no constant bank for parameters",
            (false, true) if has_bank() => "is no kernel, but has a kernel's constant bank",
            (false, false) if !code.name_onwards.starts_with(b".text") => "is in no code section",
            _ => continue,
        };
        let message = format!("{} {cause}", excerpt(function.name));
        reader.faults.push(malformed(code.offset, message));
    }
    let mut roles_of_the_file = HashSet::new();
    for (index, section) in elf.sections.iter().enumerate() {
        if !reader.faults.is_empty() {
            return;
        }
        let role = role(section);
        let checked =
            check_section(section, role, index, &names, reader).and_then(|()| match role {
                Some((role, None)) if role.is_unique() && !roles_of_the_file.insert(role) => {
                    Err("another section has the same name".to_owned())
                }
                Some((Role::Records, None)) => check_usage(elf, section),
                Some((Role::Symbols, _)) if section.entry_bytes != symbol_bytes(elf) => Err(
                    format!("a symbol does not have {} bytes", section.entry_bytes),
                ),
                _ => Ok(()),
            });
        if let Err(cause) = checked {
            reader.fault(Code::MalformedCubin, section.offset, section, &cause);
        }
    }
}

/// The records of the file's own `.nv.info`, which each start with a function's symbol.
fn check_usage(elf: &Elf, section: &Section) -> Result<(), String> {
    let symbols = elf
        .of_kind(SHT_SYMTAB)
        .next()
        .map_or(0, |(_, it)| it.bytes().len());
    let mut has_registers = vec![false; symbols / symbol_bytes(elf) as usize];
    for record in records(section.bytes(), section.offset).flatten() {
        if ![REGCOUNT, FRAME_SIZE, MIN_STACK_SIZE, MAX_STACK_SIZE].contains(&record.id) {
            continue;
        }
        let [symbol] = record.words();
        let Some(has_registers) = has_registers.get_mut(symbol as usize) else {
            return Err(format!(
                "a record is about symbol {symbol}, which does not exist"
            ));
        };
        if record.id == REGCOUNT && std::mem::replace(has_registers, true) {
            return Err(format!("symbol {symbol} has two counts of registers"));
        }
    }
    Ok(())
}

fn symbol_bytes(elf: &Elf) -> u64 {
    Symbol::entry_bytes(elf.header.is_64) as u64
}

/// `functions` has, for each code section, the function that it is named after.
fn check_section(
    section: &Section,
    role: Option<(Role, Option<&[u8]>)>,
    index: usize,
    functions: &[Option<&Defined>],
    reader: &mut Reader,
) -> Result<(), String> {
    let Section { kind, flags, .. } = *section;
    let Some((role, function_name)) = role else {
        let is_read = [SHT_SYMTAB, SHT_CUDA_INFO, SHT_CUDA_COMPAT].contains(&kind);
        return match is_read {
            true => Err(format!(
                "the section's type {kind:#x} does not suit its name"
            )),
            false => Ok(()),
        };
    };
    if !role.allows_type(kind) {
        return Err(format!(
            "the section's type {kind:#x} does not suit its name"
        ));
    }
    if flags & CHECKED_FLAGS != role.flags() {
        return Err(format!(
            "the section's flags {flags:#x} do not suit its name"
        ));
    }
    // Only global memory can be that large, and readers keep the others' sizes in 32 bits.
    if section.size > u32::MAX.into() && !matches!(role, Role::Global | Role::InitialisedGlobal) {
        return Err(format!("no GPU has room for its {} bytes", section.size));
    }
    let owner = match role {
        Role::Code => index,
        _ => section.info as usize,
    };
    let agrees = match (function_name, functions.get(owner).copied().flatten()) {
        (None, _) => section.info == 0 || matches!(role, Role::Symbols | Role::Note),
        (Some(_), None) => false,
        (Some(_), Some(function)) if role == Role::Code => {
            function.index == section.info & SYMBOL_BITS
        }
        (Some(_), Some(function)) => {
            !reader.may_read(function.name.len(), section.offset)
                || is_named_after(function_name, function.name)
        }
    };
    match agrees {
        true => Ok(()),
        false => Err("the section's name and its `sh_info` do not lead to one function".into()),
    }
}

/// Whether the name is that of a section that is read, and so not that of a Mercury copy.
pub fn has_known_name(section: &Section) -> bool {
    role(section).is_some()
}

/// The role, and for a function's section, what follows the prefix.
fn role<'a>(section: &Section<'a>) -> Option<(Role, Option<&'a [u8]>)> {
    const OF_THE_FILE: [(&[u8], Role); 10] = [
        (b".nv.info\0", Role::Records),
        (b".nv.global\0", Role::Global),
        (b".nv.global.init\0", Role::InitialisedGlobal),
        (b".nv.compat\0", Role::Compatibility),
        (b".nv.shared.reserved.", Role::Shared),
        (b".note.nv.", Role::Note),
        (b".symtab\0", Role::Symbols),
        (b".strtab\0", Role::Strings),
        (b".shstrtab\0", Role::Strings),
        (b".nv_debug.shared\0", Role::Shared),
    ];
    const OF_A_FUNCTION: [(&[u8], Role); 4] = [
        (b".text.", Role::Code),
        (b".nv.info.", Role::Records),
        (b".nv.shared.", Role::Shared),
        (b".nv.local.", Role::Local),
    ];
    let name = section.name_onwards;
    if let Some((bank, rest)) = constant_bank(name) {
        return match rest {
            [0, ..] => Some((Role::Constants(bank), None)),
            [b'.', function @ ..] => Some((Role::Constants(bank), Some(function))),
            _ => None,
        };
    }
    let of_the_file = OF_THE_FILE
        .iter()
        .find(|(start, _)| name.starts_with(start));
    of_the_file.map(|&(_, role)| (role, None)).or_else(|| {
        let mut roles = OF_A_FUNCTION.iter();
        roles.find_map(|&(prefix, role)| Some((role, Some(name.strip_prefix(prefix)?))))
    })
}

fn is_named_after(name_onwards: Option<&[u8]>, function: &[u8]) -> bool {
    let rest = name_onwards.and_then(|name| name.strip_prefix(function));
    rest.is_some_and(|rest| rest.first() == Some(&0))
}

impl Role {
    /// Whether the file as a whole has at most one such section.
    fn is_unique(self) -> bool {
        !matches!(self, Self::Strings | Self::Note | Self::Shared)
    }

    fn allows_type(self, kind: u32) -> bool {
        match self {
            Self::Symbols => kind == SHT_SYMTAB,
            Self::Strings => kind == SHT_STRTAB,
            Self::Note => kind == SHT_NOTE,
            Self::Compatibility => kind == SHT_CUDA_COMPAT,
            Self::Records => kind == SHT_CUDA_INFO,
            Self::Code => kind == SHT_PROGBITS,
            Self::Constants(bank) => [SHT_PROGBITS, SHT_CUDA_CONSTANT + bank].contains(&kind),
            Self::Global => [SHT_NOBITS, SHT_CUDA_GLOBAL].contains(&kind),
            Self::InitialisedGlobal => [SHT_PROGBITS, SHT_CUDA_GLOBAL_INIT].contains(&kind),
            Self::Local => [SHT_NOBITS, SHT_CUDA_LOCAL].contains(&kind),
            Self::Shared => matches!(
                kind,
                SHT_NOBITS | SHT_PROGBITS | SHT_CUDA_SHARED | SHT_CUDA_RESERVED_SHARED
            ),
        }
    }

    fn flags(self) -> u64 {
        match self {
            Self::Symbols | Self::Strings | Self::Note | Self::Compatibility | Self::Records => 0,
            Self::Code => SHF_ALLOC | SHF_EXECINSTR,
            Self::Constants(_) => SHF_ALLOC,
            Self::Global | Self::InitialisedGlobal | Self::Shared | Self::Local => {
                SHF_ALLOC | SHF_WRITE
            }
        }
    }
}
