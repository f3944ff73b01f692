//! What a cubin's bytes are spent on.

use super::elf::{SHF_MERCURY, SHT_STRTAB, SHT_SYMTAB, Section};
use super::reader::Reader;
use super::symbols;
use crate::analyser::faults::Faults;

/// What a section holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holding {
    Code,
    /// From `-lineinfo` or `-G`, with their strings.
    LineTables,
    /// The PTX that those line tables refer to.
    SourceText,
    /// What only `-G` adds.
    DebugInfo,
    /// `.debug_frame`, which every cubin has.
    CallFrames,
    ConstantBanks,
    InitialisedGlobals,
    Symbols,
    Other,
}

/// The bytes of the file that one section takes.
pub(crate) struct Share {
    pub holding: Holding,
    pub is_mercury: bool,
    pub bytes: u64,
}

#[derive(Default)]
pub(crate) struct Anatomy<'a> {
    /// No byte is in two of them.
    pub shares: Vec<Share>,
    /// Each kernel's name and machine code.
    pub kernels: Vec<(&'a [u8], &'a [u8])>,
}

impl<'a> Anatomy<'a> {
    /// Damaged parts are left out without an error, since the report already lists the damage.
    pub fn of(cubin: &'a [u8]) -> Self {
        let Ok((_, elf)) = super::open(cubin) else {
            return Self::default();
        };
        let mut faults = Faults::default();
        let mut reader = Reader::new(cubin.len(), &mut faults);
        let (functions, _) = symbols::read(&elf, &mut reader).unwrap_or_default();
        let kernels = (functions.iter().filter(|function| function.is_kernel))
            .map(|kernel| (kernel.name, elf.sections[kernel.section].bytes()))
            .take_while(|(_, code)| reader.may_read(code.len(), 0));
        Self {
            kernels: kernels.collect(),
            shares: shares(&elf.sections),
        }
    }
}

/// Some Mercury sections overlap ordinary ones. The shared bytes count for the ordinary section.
fn shares(sections: &[Section]) -> Vec<Share> {
    let is_mercury = |section: &Section| section.flags & SHF_MERCURY != 0;
    let mut in_file = Vec::from_iter(sections.iter().filter(|it| !it.bytes().is_empty()));
    in_file.sort_by_key(|section| (section.offset, is_mercury(section)));
    let mut claimed = 0;
    let share = |section: &Section| {
        let start = claimed.max(section.offset);
        claimed = start.max(section.offset + section.bytes().len());
        Share {
            holding: holding(section),
            is_mercury: is_mercury(section),
            bytes: (claimed - start) as u64,
        }
    };
    in_file.into_iter().map(share).collect()
}

fn holding(section: &Section) -> Holding {
    /// A debug section's relocations count with it, since a build without it has neither.
    const DEBUG: [(&str, Holding); 6] = [
        (".debug_frame", Holding::CallFrames),
        (".debug_line", Holding::LineTables),
        (".debug_str", Holding::LineTables),
        (".nv_debug_line", Holding::LineTables),
        (".nv_debug_ptx_txt", Holding::SourceText),
        (".nv_debug_", Holding::DebugInfo),
    ];
    const OWN: [(&str, Holding); 3] = [
        (".text.", Holding::Code),
        (".nv.constant", Holding::ConstantBanks),
        (".nv.global.init", Holding::InitialisedGlobals),
    ];
    fn without<'a>(name: &'a [u8], prefixes: &[&str]) -> &'a [u8] {
        let rest = prefixes
            .iter()
            .find_map(|it| name.strip_prefix(it.as_bytes()));
        rest.unwrap_or(name)
    }
    let look_up = |name: &[u8], table: &[(&str, Holding)]| {
        let row = table.iter().find(|row| name.starts_with(row.0.as_bytes()));
        row.map(|row| row.1)
    };
    let name = without(section.name_onwards, &[".nv.merc"]);
    let subject = without(name, &[".rela", ".rel"]);
    match look_up(subject, &DEBUG).or_else(|| look_up(name, &OWN)) {
        Some(holding) => holding,
        None if subject.starts_with(b".debug_") => Holding::DebugInfo,
        None if matches!(section.kind, SHT_SYMTAB | SHT_STRTAB) => Holding::Symbols,
        None => Holding::Other,
    }
}
