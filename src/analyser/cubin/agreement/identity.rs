//! The header, the notes and `.nv.compat`, which together give the target and the toolkit.

use crate::analyser::bytes::Fields;
use crate::analyser::cubin::elf::{Elf, Header, SHT_CUDA_COMPAT, SHT_NOTE, Section};
use crate::analyser::cubin::identity::{
    ABI_8_ACCELERATOR, COMPAT_ACCELERATOR_TARGET, NOTE_CUINFO, OS_ABI_OF_7, OS_ABI_OF_8,
};
use crate::analyser::cubin::records::{Format, records};

/// `NVIDIA Corp` and a NUL.
const NOTE_OWNER_BYTES: u32 = 12;
/// In ABI 8, these bits of `e_flags` lie between the architecture and a section's index.
const UNUSED_FLAGS: u32 = 0x00ff_0000;

pub fn check(elf: &Elf) -> Result<(), &'static str> {
    check_header(elf.header)?;
    let mut notes = elf.of_kind(SHT_NOTE).map(|(_, section)| section);
    let mut of_tools = notes
        .clone()
        .filter(|section| section.is_named(".note.nv.tkinfo"));
    if !of_tools.all(|section| is_whole_notes(section.bytes())) {
        return Err("the notes in `.note.nv.tkinfo` do not fill it");
    }
    // CUDA 13 writes this note, and keeps the `a` suffix in `.nv.compat`.
    let Some(note) = notes.find(|section| section.is_named(".note.nv.cuinfo")) else {
        return Ok(());
    };
    let is_sound = |note: Fields| {
        note.u32(0) == NOTE_OWNER_BYTES
            && matches!(note.u32(4), 6 | 8..)
            && note.u32(8) == NOTE_CUINFO
    };
    if !Fields::at(note.bytes(), 0, 12).is_some_and(is_sound) {
        return Err("the note in `.note.nv.cuinfo` has the wrong type or size");
    }
    let Some((_, compat)) = elf.of_kind(SHT_CUDA_COMPAT).next() else {
        return Ok(());
    };
    let mut records = records(compat.bytes(), compat.offset).flatten();
    let suffix = records.find(|record| record.id == COMPAT_ACCELERATOR_TARGET);
    let has_flag = elf.header.flags & ABI_8_ACCELERATOR != 0;
    // cuobjdump finds the note by this index. If it is wrong, cuobjdump misses the `a` suffix.
    let note_index = (elf.header.flags >> 24) as usize;
    let is_note = |section: &Section| section.is_named(".note.nv.cuinfo");
    let leads_to_note = note_index == 0xff || elf.sections.get(note_index).is_some_and(is_note);
    let suffix = suffix.filter(|record| record.format == Format::Byte);
    match suffix.map(|record| record.value) {
        Some(1) if !leads_to_note => Err("`e_flags` does not have the index of `.note.nv.cuinfo`"),
        Some(0) if has_flag => Err("`e_flags` has the `a` suffix, and `.nv.compat` denies it"),
        Some(0 | 1) => Ok(()),
        _ => Err("`.nv.compat` does not say whether the target has the `a` suffix"),
    }
}

/// A note whose size is too small loses the tool's options, and leaves bytes that are no note.
fn is_whole_notes(section: &[u8]) -> bool {
    let mut position = 0;
    while position < section.len() {
        match Fields::at(section, position, 12) {
            Some(note) if note.u32(0) == NOTE_OWNER_BYTES => {
                position +=
                    12 + NOTE_OWNER_BYTES as usize + (note.u32(4) as usize).next_multiple_of(4);
            }
            _ => return false,
        }
    }
    true
}

fn check_header(header: Header) -> Result<(), &'static str> {
    let entry_bytes = if header.is_64 { 56 } else { 32 };
    match (header.abi, header.os_abi) {
        (7 | 2, OS_ABI_OF_7) => {}
        (8 | 2, OS_ABI_OF_8) if header.flags & UNUSED_FLAGS == 0 => {}
        (8 | 2, OS_ABI_OF_8) => return Err("`e_flags` has bits that no producer sets"),
        _ => return Err("the ABI version and the OS ABI disagree"),
    }
    if !(1..=0xffff).contains(&header.version) {
        return Err("`e_version` is neither 1 nor a release");
    }
    match header.program_entry_bytes() {
        Some(bytes) if bytes != entry_bytes => Err("the program headers have the wrong size"),
        _ => Ok(()),
    }
}
