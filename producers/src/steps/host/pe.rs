//! The `pe` and `coff` steps.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Extent, Image, Machine, Section};
use crate::Trust;
use crate::recipe::{Bench, Fault, FileName};
use crate::steps::{Action, is_default};

const DOS_HEADER: usize = 64;
const SIGNATURE: &[u8] = b"PE\0\0";
const FILE_HEADER: usize = 20;
const OPTIONAL_HEADER: usize = 240;
const SECTION_HEADER: usize = 40;
const SHORT_NAME: usize = 8;
const FILE_ALIGN: usize = 512;
const PAGE: usize = 4096;
const PE32_PLUS: usize = 0x20b;
const DATA_DIRECTORIES: usize = 16;
const SUBSYSTEM_CONSOLE: usize = 3;
/// Executable, aware of large addresses, and a DLL.
const DLL: usize = 0x2022;
/// Initialised data that can be read.
const READ_ONLY_DATA: usize = 0x4000_0040;

/// Wraps bytes in a 64-bit Windows DLL. As in a linker, names are cut to 8 bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pe {
    #[serde(default, skip_serializing_if = "is_default")]
    machine: Machine,
    sections: Vec<Section>,
    output: FileName,
}

/// Wraps bytes in a Windows object file, which keeps long names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Coff {
    #[serde(default, skip_serializing_if = "is_default")]
    machine: Machine,
    sections: Vec<Section>,
    output: FileName,
}

impl Action for Pe {
    fn inputs(&self) -> Vec<&FileName> {
        super::files_of(&self.sections)
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn check(&self, _: Trust) -> Result<(), Fault> {
        super::check_uncompressed(&self.sections)
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let count = self.sections.len();
        let fixed = DOS_HEADER + SIGNATURE.len() + FILE_HEADER + OPTIONAL_HEADER;
        let headers_size = (fixed + count * SECTION_HEADER).next_multiple_of(FILE_ALIGN);
        let mut image = Image(vec![0; headers_size]);
        let extents = image.sections(&self.sections, FILE_ALIGN as u32, &bench.files)?;
        image.align(FILE_ALIGN);

        let mut table = Image::default();
        let mut address = headers_size.next_multiple_of(PAGE);
        for (section, Extent { offset, size }) in self.sections.iter().zip(extents) {
            let stored = size.next_multiple_of(FILE_ALIGN);
            table.bytes(&short_name(&section.name));
            table.ints::<4>(&[size, address, stored, offset, 0, 0, 0, READ_ONLY_DATA]);
            address += size.max(1).next_multiple_of(PAGE);
        }

        let mut headers = Image(b"MZ".to_vec());
        headers.pad_to(DOS_HEADER - 4).ints::<4>(&[DOS_HEADER]);
        headers.bytes(SIGNATURE);
        headers.ints::<2>(&[machine_code(self.machine), count]);
        headers
            .ints::<4>(&[0; 3])
            .ints::<2>(&[OPTIONAL_HEADER, DLL]);
        headers.bytes(&optional_header(address, headers_size).0);
        Ok(image.with_headers(headers.bytes(&table.0)))
    }
}

fn optional_header(image_size: usize, headers_size: usize) -> Image {
    let windows_version = [6, 0];
    let mut out = Image::default();
    out.ints::<2>(&[PE32_PLUS]).pad_to(24);
    out.bytes(&0x1_8000_0000_u64.to_le_bytes());
    out.ints::<4>(&[PAGE, FILE_ALIGN]);
    out.ints::<2>([windows_version, [0, 0], windows_version].as_flattened());
    out.ints::<4>(&[0, image_size, headers_size, 0]);
    out.ints::<2>(&[SUBSYSTEM_CONSOLE]).pad_to(108);
    out.ints::<4>(&[DATA_DIRECTORIES]).pad_to(OPTIONAL_HEADER);
    out
}

impl Action for Coff {
    fn inputs(&self) -> Vec<&FileName> {
        super::files_of(&self.sections)
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn check(&self, _: Trust) -> Result<(), Fault> {
        super::check_uncompressed(&self.sections)
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let count = self.sections.len();
        let mut image = Image(vec![0; FILE_HEADER + count * SECTION_HEADER]);
        let extents = image.sections(&self.sections, 1, &bench.files)?;

        let mut headers = Image::default();
        headers.ints::<2>(&[machine_code(self.machine), count]);
        headers.ints::<4>(&[0, image.len(), 0, 0]);
        // The table of strings follows the empty table of symbols, and begins with its own size.
        let mut strings = Image::default();
        for (section, Extent { offset, size }) in self.sections.iter().zip(extents) {
            if section.name.len() > SHORT_NAME {
                headers.bytes(&short_name(&format!("/{}", 4 + strings.len())));
                strings.bytes(section.name.as_bytes()).bytes(&[0]);
            } else {
                headers.bytes(&short_name(&section.name));
            }
            let align = (section.align().ilog2() as usize + 1) << 20;
            headers.ints::<4>(&[0, 0, size, offset, 0, 0, 0, READ_ONLY_DATA | align]);
        }
        image.ints::<4>(&[4 + strings.len()]).bytes(&strings.0);
        Ok(image.with_headers(&headers))
    }
}

fn machine_code(machine: Machine) -> usize {
    match machine {
        Machine::X86_64 => 0x8664,
        Machine::Aarch64 => 0xaa64,
    }
}

fn short_name(name: &str) -> [u8; SHORT_NAME] {
    std::array::from_fn(|index| name.as_bytes().get(index).copied().unwrap_or(0))
}
