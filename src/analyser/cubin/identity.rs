//! What a cubin is for and what made it. The two ABIs keep these in different places.

use super::elf::{Elf, Header, SHT_CUDA_COMPAT, SHT_NOTE, malformed};
use super::records::records;
use crate::analyser::bytes::{Fields, text, until_nul};
use crate::analyser::faults::Faults;
use crate::report::{Code, CodeVersion, Limitation, Suffix, Target};

pub const OS_ABI_OF_7: u8 = 0x33;
pub const OS_ABI_OF_8: u8 = 0x41;
const ABI_7_ACCELERATOR: u32 = 0x800;
pub const ABI_8_ACCELERATOR: u32 = 0x8;
pub const COMPAT_ACCELERATOR_TARGET: u8 = 9;
const FIRST_WITH_SUFFIX: u32 = 90;
pub const NOTE_CUINFO: u32 = 1000;
const NOTE_TKINFO: u32 = 2000;
/// Releases are written as 118 or 135, so a smaller number is something else.
const FIRST_TOOLKIT: u32 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Abi {
    Seven,
    Eight,
}

impl Abi {
    pub fn of(header: Header) -> Result<Self, Limitation> {
        // Below sm_90, ptxas writes version 2 for a module that it compiles without the calling
        // convention. The layout is then the one that goes with its OS ABI.
        match (header.abi, header.os_abi) {
            (7, _) | (2, OS_ABI_OF_7) => Ok(Self::Seven),
            (8, _) | (2, OS_ABI_OF_8) => Ok(Self::Eight),
            (other, _) => Err(Limitation::new(
                Code::UnknownAbi,
                8,
                format!("ELF ABI version {other} is not known"),
            )),
        }
    }
}

/// The target, if the header alone determines it. From CUDA 13 the `a` is in a section.
pub fn target_from_header(abi: Abi, header: Header) -> Option<Target> {
    let number = number(abi, header);
    let accelerator = match abi {
        // Before sm_90, the bit for the `a` suffix had another meaning.
        Abi::Seven => number >= FIRST_WITH_SUFFIX && header.flags & ABI_7_ACCELERATOR != 0,
        Abi::Eight if number < FIRST_WITH_SUFFIX => false,
        Abi::Eight if header.flags & ABI_8_ACCELERATOR != 0 => true,
        Abi::Eight => return None,
    };
    Some(Target::sm(
        number,
        accelerator.then_some(Suffix::Architecture),
    ))
}

fn number(abi: Abi, header: Header) -> u32 {
    match abi {
        Abi::Seven => header.flags & 0xff,
        Abi::Eight => (header.flags >> 8) & 0xff,
    }
}

pub fn target(abi: Abi, elf: &Elf, faults: &mut Faults) -> Option<Target> {
    let mut accelerator = Some(false);
    if let Some((_, section)) = elf.of_kind(SHT_CUDA_COMPAT).next() {
        accelerator = section.data.map(|_| false);
        for record in records(section.bytes(), section.offset) {
            match record {
                Ok(record) if record.id == COMPAT_ACCELERATOR_TARGET => {
                    accelerator = Some(record.value != 0)
                }
                Ok(_) => {}
                Err(broken) => {
                    faults.add(
                        Code::MalformedAttribute,
                        broken.offset,
                        format!(".nv.compat: {}", broken.cause),
                    );
                    accelerator = accelerator.filter(|&found| found);
                }
            }
        }
    }
    target_from_header(abi, elf.header).or_else(|| {
        let suffix = accelerator?.then_some(Suffix::Architecture);
        Some(Target::sm(number(abi, elf.header), suffix))
    })
}

#[derive(Default)]
pub struct Origin {
    pub virtual_architecture: Option<u32>,
    pub toolkit: Option<CodeVersion>,
    pub tool_options: Option<String>,
}

pub fn origin(abi: Abi, elf: &Elf, faults: &mut Faults) -> Origin {
    if abi == Abi::Seven {
        return Origin {
            virtual_architecture: Some((elf.header.flags >> 16) & 0xff)
                .filter(|&number| number > 0),
            toolkit: toolkit(elf.header.version),
            tool_options: None,
        };
    }
    let mut origin = Origin::default();
    let (mut from_tkinfo, mut tkinfo) = (None, None);
    for (index, section) in elf.of_kind(SHT_NOTE) {
        // Linked files have more notes in a section, from their inputs. The first is the file's.
        match first_note(section.bytes()) {
            Some((NOTE_CUINFO, note)) => {
                origin.virtual_architecture =
                    Fields::at(note, 0, 4).map(|fields| fields.u16(2).into());
                // Some cubins of cuBLASLt 13 end the note after the low half of the release.
                let with_toolkit = Fields::at(note, 0, 6).filter(|fields| fields.u16(0) >= 2);
                let number = |short: Fields| {
                    Fields::at(note, 4, 4).map_or(short.u16(4).into(), |whole| whole.u32(0))
                };
                origin.toolkit = with_toolkit.map(number).and_then(toolkit);
            }
            Some((NOTE_TKINFO, note)) => {
                from_tkinfo = Fields::at(note, 0, 4).and_then(|f| toolkit(f.u32(0)));
                tkinfo = Some(note);
            }
            None if !section.bytes().is_empty() => {
                faults.push(malformed(
                    section.offset,
                    format!("the note in section {index} is cut short"),
                ));
            }
            _ => {}
        }
    }
    origin.toolkit = origin.toolkit.or(from_tkinfo);
    origin.tool_options = tkinfo.and_then(tool_options);
    origin
}

/// The note has a version, the offsets of five strings, and the strings. The options are the last.
fn tool_options(tkinfo: &[u8]) -> Option<String> {
    const STRINGS: usize = 24;
    let start = Fields::at(tkinfo, 0, STRINGS)?.u32(STRINGS - 4) as usize;
    let options = until_nul(tkinfo[STRINGS..].get(start..)?);
    Some(text(options.trim_ascii()))
}

/// The type and the descriptor.
fn first_note(section: &[u8]) -> Option<(u32, &[u8])> {
    let header = Fields::at(section, 0, 12)?;
    let owner = (header.u32(0) as usize).checked_next_multiple_of(4)?;
    let descriptor = section
        .get(12..)?
        .get(owner..)?
        .get(..header.u32(4) as usize)?;
    Some((header.u32(8), descriptor))
}

fn toolkit(number: u32) -> Option<CodeVersion> {
    let number = u16::try_from(number)
        .ok()
        .filter(|_| number >= FIRST_TOOLKIT)?;
    Some(CodeVersion::new(number / 10, number % 10))
}
