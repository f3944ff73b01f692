//! Where each field of a sound cubin or fatbinary lies. Nothing here asks the analyser.

use anyhow::{Context, bail};

const FATBIN_MAGIC: u64 = 0xba55_ed50;
const KIND_GROUP: u64 = 0x100;
const SHT_SYMTAB: u64 = 2;
const SHT_NOTE: u64 = 7;
/// `.nv.info` and `.nv.compat`.
const TYPES_WITH_RECORDS: [u64; 2] = [0x7000_0000, 0x7000_0086];
const SIZED_RECORD: u64 = 4;

/// The names and widths of a structure's fields, in order.
type Layout = &'static [(&'static str, usize)];

#[rustfmt::skip]
mod layout {
    use super::Layout;

    pub const CONTAINER: Layout = &[("magic", 4), ("version", 2), ("header_size", 2), ("size", 8)];
    pub const ENTRY: Layout = &[
        ("kind", 2), ("version", 2), ("header_size", 4), ("stored_size", 8), ("compressed_size", 4),
        ("descriptor", 4), ("minor", 2), ("major", 2), ("architecture", 4), ("identifier", 4),
        ("identifier_length", 4), ("flags", 8), ("key", 8), ("unpacked_size", 8),
    ];
    pub const DESCRIPTOR: Layout = &[("offset", 4), ("length", 4)];
    pub const GROUP_TABLE: Layout = &[("count", 4), ("size", 4)];
    pub const ELF: Layout = &[
        ("magic", 4), ("class", 1), ("byte_order", 1), ("ident_version", 1), ("os_abi", 1),
        ("abi", 1), ("padding", 7), ("e_type", 2), ("e_machine", 2), ("e_version", 4),
        ("e_entry", 8), ("e_phoff", 8), ("e_shoff", 8), ("e_flags", 4), ("e_ehsize", 2),
        ("e_phentsize", 2), ("e_phnum", 2), ("e_shentsize", 2), ("e_shnum", 2), ("e_shstrndx", 2),
    ];
    pub const SEGMENT: Layout = &[
        ("p_type", 4), ("p_flags", 4), ("p_offset", 8), ("p_vaddr", 8), ("p_paddr", 8),
        ("p_filesz", 8), ("p_memsz", 8), ("p_align", 8),
    ];
    pub const SECTION: Layout = &[
        ("sh_name", 4), ("sh_type", 4), ("sh_flags", 8), ("sh_addr", 8), ("sh_offset", 8),
        ("sh_size", 8), ("sh_link", 4), ("sh_info", 4), ("sh_addralign", 8), ("sh_entsize", 8),
    ];
    pub const SYMBOL: Layout = &[
        ("st_name", 4), ("st_info", 1), ("st_other", 1), ("st_shndx", 2), ("st_value", 8),
        ("st_size", 8),
    ];
    pub const NOTE: Layout = &[("owner_size", 4), ("descriptor_size", 4), ("type", 4)];
    pub const RECORD: Layout = &[("format", 1), ("id", 1), ("length_or_value", 2)];
    pub const WORD: Layout = &[("word", 4)];
}

/// A little-endian number in a file.
#[derive(Clone, Debug)]
pub struct Field {
    /// Such as `section`.
    pub structure: &'static str,
    /// Which one of them: a name, or an offset.
    pub item: String,
    pub name: &'static str,
    pub offset: usize,
    pub width: usize,
}

impl Field {
    pub fn read(&self, file: &[u8]) -> u64 {
        let bytes = file[self.offset..][..self.width].iter().rev();
        bytes.fold(0, |value, &byte| value << 8 | u64::from(byte))
    }

    pub fn write(&self, file: &mut [u8], value: u64) {
        file[self.offset..][..self.width].copy_from_slice(&value.to_le_bytes()[..self.width]);
    }
}

/// The fields of a 64-bit cubin, or of the headers of a fatbinary.
pub fn of(file: &[u8]) -> anyhow::Result<Vec<Field>> {
    let mut survey = Survey {
        file,
        fields: Vec::new(),
    };
    if file.starts_with(b"\x7fELF\x02") {
        survey.cubin()?;
    } else if file.starts_with(&FATBIN_MAGIC.to_le_bytes()[..4]) {
        survey.fatbinary()?;
    } else {
        bail!("it is neither a 64-bit cubin nor a fatbinary");
    }
    Ok(survey.fields)
}

struct Survey<'a> {
    file: &'a [u8],
    fields: Vec<Field>,
}

/// The values of one structure.
struct Values(Vec<(&'static str, u64)>);

impl Values {
    fn get(&self, name: &str) -> u64 {
        let value = self.0.iter().find(|(field, _)| *field == name);
        value.expect("the layout has this field").1
    }

    fn size(&self, name: &str) -> usize {
        self.get(name) as usize
    }
}

impl Survey<'_> {
    fn add(
        &mut self,
        structure: &'static str,
        item: &str,
        mut offset: usize,
        layout: Layout,
    ) -> anyhow::Result<Values> {
        let mut values = Vec::new();
        for &(name, width) in layout {
            let bytes = self.file.get(offset..offset.saturating_add(width));
            bytes.with_context(|| format!("{structure} {item} lies outside the file"))?;
            let item = item.to_owned();
            let field = Field {
                structure,
                item,
                name,
                offset,
                width,
            };
            values.push((name, field.read(self.file)));
            self.fields.push(field);
            offset += width;
        }
        Ok(Values(values))
    }

    fn fatbinary(&mut self) -> anyhow::Result<()> {
        let container = self.add("container", "0", 0, layout::CONTAINER)?;
        let mut at = container.size("header_size");
        let end = at + container.size("size");
        while at < end {
            let (entry, _) = self.entry("entry", at)?;
            if entry.get("kind") == KIND_GROUP {
                let table_at = at + entry.size("descriptor");
                let table =
                    self.add("group", &format!("at {at}"), table_at, layout::GROUP_TABLE)?;
                let mut member_at = table_at + 8;
                for _ in 0..table.get("count") {
                    member_at += self.entry("member", member_at)?.1;
                }
            }
            at += entry.size("header_size") + entry.size("stored_size");
        }
        Ok(())
    }

    /// An entry's header, and how many bytes it and its strings take.
    fn entry(&mut self, structure: &'static str, at: usize) -> anyhow::Result<(Values, usize)> {
        let item = format!("at {at}");
        let entry = self.add(structure, &item, at, layout::ENTRY)?;
        let mut end = (entry.size("identifier") + entry.size("identifier_length") + 1).max(64);
        let descriptor_at = entry.size("descriptor");
        if descriptor_at != 0 && entry.get("kind") != KIND_GROUP {
            let options = self.add("descriptor", &item, at + descriptor_at, layout::DESCRIPTOR)?;
            end = end.max(descriptor_at + 8);
            end = end.max(options.size("offset") + options.size("length") + 1);
        }
        Ok((entry, end.next_multiple_of(8)))
    }

    fn cubin(&mut self) -> anyhow::Result<()> {
        let elf = self.add("header", "ELF", 0, layout::ELF)?;
        for index in 0..elf.size("e_phnum") {
            let at = elf.size("e_phoff") + index * elf.size("e_phentsize");
            self.add("segment", &index.to_string(), at, layout::SEGMENT)?;
        }
        let header_at = |index: usize| elf.size("e_shoff") + index * elf.size("e_shentsize");
        let first_field = self.fields.len();
        let sections = (0..elf.size("e_shnum"))
            .map(|index| self.add("section", "", header_at(index), layout::SECTION));
        let sections: Vec<_> = sections.collect::<Result<_, _>>()?;
        let offset_of = |index: usize| {
            let section = sections.get(index).context("a string table is missing")?;
            anyhow::Ok(section.size("sh_offset"))
        };
        let section_names = offset_of(elf.size("e_shstrndx"))?;
        for (index, section) in sections.iter().enumerate() {
            let name = self.string(section_names + section.size("sh_name"));
            self.name_item(
                first_field + index * layout::SECTION.len(),
                layout::SECTION,
                &name,
            );
            let start = section.size("sh_offset");
            let end = start + section.size("sh_size");
            match section.get("sh_type") {
                SHT_SYMTAB => self.symbols(start, end, offset_of(section.size("sh_link"))?)?,
                SHT_NOTE => drop(self.add("note", &name, start, layout::NOTE)?),
                kind if TYPES_WITH_RECORDS.contains(&kind) => self.records(&name, start, end)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn symbols(&mut self, start: usize, end: usize, names: usize) -> anyhow::Result<()> {
        for at in (start..end).step_by(24) {
            let first_field = self.fields.len();
            let symbol = self.add("symbol", "", at, layout::SYMBOL)?;
            let name = self.string(names + symbol.size("st_name"));
            self.name_item(first_field, layout::SYMBOL, &name);
        }
        Ok(())
    }

    fn records(&mut self, section: &str, mut at: usize, end: usize) -> anyhow::Result<()> {
        while at < end {
            let id = self.file.get(at + 1).copied().unwrap_or(0);
            let item = format!("{id:#04x} of {section}");
            let record = self.add("record", &item, at, layout::RECORD)?;
            let is_sized = record.get("format") == SIZED_RECORD;
            let length = usize::from(is_sized) * record.size("length_or_value");
            for word in (0..length).step_by(4) {
                self.add("record", &item, at + 4 + word, layout::WORD)?;
            }
            at += 4 + length;
        }
        Ok(())
    }

    fn name_item(&mut self, first_field: usize, layout: Layout, name: &str) {
        for field in &mut self.fields[first_field..][..layout.len()] {
            name.clone_into(&mut field.item);
        }
    }

    fn string(&self, offset: usize) -> String {
        let onwards = self.file.get(offset..).unwrap_or_default();
        let bytes = onwards.split(|&byte| byte == 0).next().unwrap_or_default();
        String::from_utf8_lossy(bytes).into_owned()
    }
}
