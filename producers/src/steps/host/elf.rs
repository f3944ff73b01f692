//! The `elf` step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Extent, Image, Machine, Section};
use crate::Trust;
use crate::recipe::{Bench, Fault, FileName};
use crate::steps::{Action, is_default};

const FILE_HEADER: usize = 64;
const PROGRAM_HEADER: usize = 56;
const SECTION_HEADER: usize = 64;
const ET_REL: usize = 1;
const ET_DYN: usize = 3;
const EM_X86_64: usize = 62;
const EM_AARCH64: usize = 183;
const EV_CURRENT: usize = 1;
const PT_LOAD: usize = 1;
const PF_R: usize = 4;
const PAGE: usize = 4096;
const SHT_PROGBITS: usize = 1;
const SHT_STRTAB: usize = 3;
const SHF_ALLOC: usize = 2;
const SHF_COMPRESSED: usize = 0x800;

/// Wraps bytes in a 64-bit host ELF file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Elf {
    #[serde(default, skip_serializing_if = "is_default")]
    machine: Machine,
    #[serde(default, rename = "type", skip_serializing_if = "is_default")]
    file_type: FileType,
    sections: Vec<Section>,
    /// Leave out the section table, as `sstrip` does.
    #[serde(default, skip_serializing_if = "is_default")]
    omit_section_headers: bool,
    output: FileName,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum FileType {
    /// A shared library, with one segment that maps every section.
    #[default]
    Shared,
    /// A relocatable object.
    Object,
}

impl Action for Elf {
    fn inputs(&self) -> Vec<&FileName> {
        super::files_of(&self.sections)
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn check(&self, _: Trust) -> Result<(), Fault> {
        super::check(&self.sections)
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let mut image = Image::default();
        image.pad_to(FILE_HEADER + usize::from(self.is_shared()) * PROGRAM_HEADER);
        let extents = image.sections(&self.sections, 1, &bench.files)?;
        let mapped = image.len();
        let table = (!self.omit_section_headers).then(|| self.append_table(&mut image, &extents));
        Ok(image.with_headers(&self.headers(mapped, table)))
    }
}

impl Elf {
    fn is_shared(&self) -> bool {
        self.file_type == FileType::Shared
    }

    /// Appends the names and the section table, and returns the table's offset.
    fn append_table(&self, image: &mut Image, extents: &[Extent]) -> usize {
        let mut names = Image(b"\0.shstrtab\0".to_vec());
        let mut table = Image(vec![0; SECTION_HEADER]);
        for (section, &Extent { offset, size }) in self.sections.iter().zip(extents) {
            let address = if self.is_shared() { offset } else { 0 };
            table.ints::<4>(&[names.len(), SHT_PROGBITS]);
            table.ints::<8>(&[
                section.compression.map_or(SHF_ALLOC, |_| SHF_COMPRESSED),
                address,
                offset,
                size,
                0,
                section.align() as usize,
                0,
            ]);
            names.bytes(section.name.as_bytes()).bytes(&[0]);
        }
        table.ints::<4>(&[1, SHT_STRTAB]);
        table.ints::<8>(&[0, 0, image.len(), names.len(), 0, 1, 0]);
        let offset = image.bytes(&names.0).align(8).len();
        image.bytes(&table.0);
        offset
    }

    fn headers(&self, mapped: usize, table: Option<usize>) -> Image {
        let machine = match self.machine {
            Machine::X86_64 => EM_X86_64,
            Machine::Aarch64 => EM_AARCH64,
        };
        let (file_type, segments) = if self.is_shared() {
            (ET_DYN, 1)
        } else {
            (ET_REL, 0)
        };
        let sections = table.map_or(0, |_| self.sections.len() + 2);
        let mut out = Image::default();
        out.bytes(b"\x7fELF\x02\x01\x01").pad_to(16);
        out.ints::<2>(&[file_type, machine])
            .ints::<4>(&[EV_CURRENT]);
        let (entry, flags) = (0, 0);
        out.ints::<8>(&[entry, segments * FILE_HEADER, table.unwrap_or(0)]);
        out.ints::<4>(&[flags]);
        out.ints::<2>(&[FILE_HEADER, segments * PROGRAM_HEADER, segments]);
        out.ints::<2>(&[SECTION_HEADER, sections, sections.saturating_sub(1)]);
        if self.is_shared() {
            out.ints::<4>(&[PT_LOAD, PF_R]);
            out.ints::<8>(&[0, 0, 0, mapped, mapped, PAGE]);
        }
        out
    }
}
