//! The functions that a cubin defines.

use super::elf::{Elf, SHN_XINDEX, SHT_STRTAB, SHT_SYMTAB, SHT_SYMTAB_SHNDX, Symbol, malformed};
use super::reader::Reader;
use crate::analyser::bytes::{Fields, until_nul};
use crate::report::Linkage;

const STT_FUNC: u8 = 2;
const STO_ENTRY: u8 = 0x10;

pub struct Defined<'a> {
    pub name: &'a [u8],
    pub index: u32,
    /// A valid index.
    pub section: usize,
    pub is_kernel: bool,
    pub linkage: Option<Linkage>,
}

/// The defined function symbols in section order, or `None` if there is no table to read.
pub fn defined_functions<'a>(elf: &Elf<'a>, reader: &mut Reader) -> Option<Vec<Defined<'a>>> {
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

    let mut functions = Vec::new();
    let all =
        (0..).map_while(|index| Some((index, Symbol::read(symbols, index, elf.header.is_64)?)));
    for (index, symbol) in all.filter(|(_, symbol)| symbol.kind == STT_FUNC && symbol.section != 0)
    {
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
                format!("function symbol {index} has no readable name"),
            ));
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
    Some(functions)
}
