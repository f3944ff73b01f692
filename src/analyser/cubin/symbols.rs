//! The functions that a cubin defines, and the names that it needs.

use super::elf::{Elf, SHN_XINDEX, SHT_STRTAB, SHT_SYMTAB, SHT_SYMTAB_SHNDX, Symbol, malformed};
use super::reader::Reader;
use crate::analyser::bytes::{Fields, text, until_nul};
use crate::report::Linkage;

const STT_FUNC: u8 = 2;
const STB_GLOBAL: u8 = 1;
const STO_ENTRY: u8 = 0x10;
const STO_SHARED: u8 = 0x40;
/// Textures, samplers and surfaces.
const STT_REFERENCES: [u8; 3] = [10, 11, 12];

pub struct Defined<'a> {
    pub name: &'a [u8],
    pub index: u32,
    /// A valid index.
    pub section: usize,
    pub is_kernel: bool,
    pub linkage: Option<Linkage>,
}

/// The defined function symbols in section order, and the undefined names in their own. `None` if
/// there is no table to read.
pub fn read<'a>(elf: &Elf<'a>, reader: &mut Reader) -> Option<(Vec<Defined<'a>>, Vec<String>)> {
    let mut tables = elf.of_kind(SHT_SYMTAB);
    let (Some((table_index, table)), None) = (tables.next(), tables.next()) else {
        reader.faults.push(malformed(
            0,
            "the cubin does not have exactly one symbol table",
        ));
        return None;
    };
    let names = elf
        .sections
        .get(table.link as usize)
        .filter(|names| names.kind == SHT_STRTAB);
    let (Some(symbols), Some(names)) = (table.data, names.and_then(|names| names.data)) else {
        reader.faults.push(malformed(
            table.offset,
            "the symbols or their names cannot be found",
        ));
        return None;
    };
    let entry_bytes = Symbol::entry_bytes(elf.header.is_64);
    if !symbols.len().is_multiple_of(entry_bytes) {
        reader.faults.push(malformed(
            table.offset,
            "the symbol table ends inside a symbol",
        ));
    }
    // Mercury's symbols have a table of extended indices too.
    let extended = elf
        .of_kind(SHT_SYMTAB_SHNDX)
        .find(|(_, s)| s.link as usize == table_index);
    let extended = extended.map_or(&[][..], |(_, section)| section.bytes());

    let (mut functions, mut undefined) = (Vec::new(), Vec::new());
    let all =
        (0..).map_while(|index| Some((index, Symbol::read(symbols, index, elf.header.is_64)?)));
    let is_wanted = |symbol: &Symbol| match symbol.section {
        0 => is_needed(symbol),
        _ => symbol.kind == STT_FUNC,
    };
    for (index, symbol) in all.filter(|(_, symbol)| is_wanted(symbol)) {
        // ptxas stores indices from 0xff00 directly, although ELF reserves them.
        let section = match symbol.section {
            SHN_XINDEX => {
                Fields::at(extended, index * 4, 4).map_or(0, |entry| entry.u32(0) as usize)
            }
            direct => direct.into(),
        };
        let onwards = names.get(symbol.name_offset..).unwrap_or_default();
        let name = until_nul(onwards);
        let offset = table.offset + index * entry_bytes;
        if !reader.may_read(name.len(), offset) || !reader.may_keep(offset) {
            break;
        }
        if name.is_empty() || name.len() == onwards.len() {
            reader.faults.push(malformed(
                offset,
                format!("symbol {index} has no readable name"),
            ));
        } else if symbol.section == 0 {
            // A name in source code cannot start with a dot, so ptxas made this one.
            undefined.extend((!name.starts_with(b".")).then(|| text(name)));
        } else if section == 0 || section >= elf.sections.len() {
            reader.faults.push(malformed(
                offset,
                format!("function symbol {index} is in no section"),
            ));
        } else {
            functions.push(Defined {
                name,
                index: index as u32,
                section,
                is_kernel: symbol.other & STO_ENTRY != 0,
                linkage: [Linkage::Local, Linkage::Global, Linkage::Weak]
                    .get(usize::from(symbol.binding))
                    .copied(),
            });
        }
    }
    functions.sort_by_key(|function| function.section);
    undefined.sort_unstable();
    undefined.dedup();
    Some((functions, undefined))
}

/// Whether another module must define this undefined symbol. Weak symbols are ptxas's own, the host
/// binds textures, samplers and surfaces, and a launch sizes dynamic shared memory.
fn is_needed(symbol: &Symbol) -> bool {
    let is_dynamic_shared = symbol.other & STO_SHARED != 0 && symbol.size == 0;
    symbol.binding == STB_GLOBAL && !STT_REFERENCES.contains(&symbol.kind) && !is_dynamic_shared
}
