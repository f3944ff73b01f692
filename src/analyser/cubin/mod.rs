//! Cubins: CUDA's ELF files.

mod agreement;
#[cfg(feature = "suite")]
pub mod anatomy;
pub mod attributes;
pub(super) mod elf;
mod identity;
mod kernel;
mod memory;
mod parameters;
mod reader;
pub mod records;
mod symbols;

pub use elf::MAGIC as ELF_MAGIC;
use elf::{EM_CUDA, Elf, Header};
use identity::Abi;
use kernel::{Context, Usage};
use memchr::memmem;
use memory::Memory;
pub use parameters::REFERENCE_ALIGNMENT;
use reader::Reader;
use records::Record;
use symbols::Defined;

use super::bytes::{Fields, text};
use super::faults::Faults;
use super::payload::Payload;
use crate::report::{Code, Cubin, ElfType, Function, Limitation, Target};

pub fn read(bytes: &[u8], digests: bool, faults: &mut Faults) -> Payload {
    let (abi, mut elf) = match open(bytes) {
        Ok(opened) => opened,
        Err(fault) => {
            faults.push(fault);
            return Payload {
                target: peek_target(bytes),
                ..Payload::unread(bytes)
            };
        }
    };
    // If the tables are damaged, bytes after the computed end are probably a misplaced section.
    let length = if elf.faults.is_empty() {
        elf.length
    } else {
        bytes.len()
    };
    elf.faults.drain(..).for_each(|fault| faults.push(fault));
    let target = identity::target(abi, &elf, faults);
    let origin = identity::origin(abi, &elf, faults);
    let memory = Memory::of(&elf);
    let mut reader = Reader::new(bytes.len(), faults);
    let (symbols, undefined) = symbols::read(&elf, &mut reader).unzip();
    let usage = read_unowned_records(&elf, &memory, symbols.as_deref(), &mut reader);
    let context = Context {
        abi,
        elf: &elf,
        usage: &usage,
        digests,
    };
    let kernels = symbols.as_ref().map(|symbols| {
        let kernels = symbols.iter().filter(|symbol| symbol.is_kernel);
        kernels
            .map(|k| kernel::read(&context, k, &memory.attached[k.section], &mut reader))
            .collect()
    });
    let functions = symbols
        .as_ref()
        .map(|all| all.iter().filter(|s| !s.is_kernel).map(function).collect());
    reader.report_doubt();
    // Checked only in a file with no other fault, which would most likely be the cause.
    if let Some(symbols) = symbols.as_deref().filter(|_| reader.faults.is_empty()) {
        agreement::check(&elf, &memory, symbols, &mut reader);
    }
    let cubin = Cubin {
        abi: elf.header.abi,
        elf_bits: if elf.header.is_64 { 64 } else { 32 },
        elf_type: elf_type(elf.header),
        virtual_architecture: origin.virtual_architecture,
        toolkit: origin.toolkit,
        tool_options: origin.tool_options,
        mercury: memory.has_mercury,
        global_bytes: memory.global_bytes,
        constant_banks: memory.constant_banks,
        attribute_ids: reader.attribute_ids(),
        unknown_records: reader.unknown_records,
    };
    // Bytes in no section may be the end of one whose size is too small, and so hold lost records.
    // This is reported only if no other fault explains them.
    if let Some(stray) = elf.first_unaccounted(bytes).filter(|_| faults.is_empty()) {
        let message = format!("{} bytes of the cubin are in no section", stray.len());
        faults.add(Code::UnaccountedBytes, stray.start, message);
    }
    Payload {
        length,
        target,
        cubin: Some(cubin),
        kernels,
        functions,
        undefined,
        ..Payload::default()
    }
}

pub fn is_cubin(bytes: &[u8]) -> bool {
    bytes.starts_with(&ELF_MAGIC) && Fields::at(bytes, 0, 20).is_some_and(|f| f.u16(18) == EM_CUDA)
}

/// The target, from as much of a cubin as there is.
pub fn peek_target(start: &[u8]) -> Option<Target> {
    let header = Header::read(start).ok()?;
    let abi = Abi::of(header).ok()?;
    identity::target_from_header(abi, header)
        .or_else(|| identity::target(abi, &Elf::read(start, header).ok()?, &mut Faults::default()))
}

/// The length of the cubin that `bytes` start with. `None` unless it has a section table.
pub fn embedded_length(bytes: &[u8]) -> Option<usize> {
    Some(Elf::read(bytes, Header::read(bytes).ok()?).ok()?.length)
}

/// The most that a cubin without a readable section table may span. A program may hold a bare ELF
/// header as a template, so section names must follow it, or it must put its table first.
pub fn cut_length(bytes: &[u8]) -> Option<usize> {
    const NAMES_REACH: usize = 4096;
    let header = Header::read(bytes).ok()?;
    let start = &bytes[..bytes.len().min(NAMES_REACH)];
    let has_name = |name: &[u8]| memmem::find(start, name).is_some();
    let names: [&[u8]; 3] = [b"\0.shstrtab", b"\0.nv.", b"\0.text."];
    if !header.has_usual_sizes() || !(header.has_table_first() || names.into_iter().any(has_name)) {
        return None;
    }
    let bytes = &bytes[..header.end_of_tables().clamp(20, bytes.len() as u64) as usize];
    Some(memmem::find(&bytes[1..], &ELF_MAGIC).map_or(bytes.len(), |next| next + 1))
}

fn open(bytes: &[u8]) -> Result<(Abi, Elf<'_>), Limitation> {
    let header = Header::read(bytes)?;
    Ok((Abi::of(header)?, Elf::read(bytes, header)?))
}

/// Reads the attribute sections that belong to no kernel: the file's, and device functions'. A
/// parameter record in one of them means that a kernel's symbol was damaged.
fn read_unowned_records(
    elf: &Elf,
    memory: &Memory,
    symbols: Option<&[Defined]>,
    reader: &mut Reader,
) -> Usage {
    let mut owners = vec![None; elf.sections.len()];
    for symbol in symbols.unwrap_or_default() {
        owners[symbol.section] = owners[symbol.section].max(Some(symbol.is_kernel));
    }
    let of_functions = memory
        .attached
        .iter()
        .zip(owners)
        .filter(|(_, owner)| *owner != Some(true));
    let of_functions = of_functions.flat_map(|(attached, owner)| {
        attached
            .info_sections
            .iter()
            .map(move |&i| (i, owner.is_some()))
    });
    let mut usage = Usage::default();
    usage.is_whole = true;
    for (index, has_owner) in memory
        .info_sections
        .iter()
        .map(|&i| (i, true))
        .chain(of_functions)
    {
        let section = &elf.sections[index];
        let mut has_parameters = false;
        usage.is_whole &= reader.read(section, |record| {
            has_parameters |= is_parameter(record);
            usage.add(record);
        });
        if symbols.is_some() && (has_parameters || !has_owner) {
            reader.fault(
                Code::MalformedCubin,
                section.offset,
                section,
                "no kernel's symbol owns these records",
            );
        }
    }
    usage
}

fn is_parameter(record: Record) -> bool {
    use attributes::{CBANK_PARAM_SIZE, KPARAM_INFO, KPARAM_INFO_V2};
    matches!(record.id, KPARAM_INFO | KPARAM_INFO_V2 | CBANK_PARAM_SIZE)
}

fn function(symbol: &Defined) -> Function {
    Function {
        name: text(symbol.name),
        demangled: None,
        linkage: symbol.linkage,
    }
}

fn elf_type(header: Header) -> Option<ElfType> {
    match header.file_type {
        1 => Some(ElfType::Relocatable),
        2 => Some(ElfType::Executable),
        0xff00 => Some(ElfType::ExtensibleWholeProgram),
        _ => None,
    }
}
