//! The `elf`, `pe`, `coff` and `offload` steps: host files that hold data and no code.

mod elf;
mod offload;
mod pe;

pub use elf::Elf;
pub use offload::Offload;
pub use pe::{Coff, Pe};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits;
use crate::recipe::{Fault, FileName, Files, Parts, check_size};

/// The most that a COFF section can ask for.
const MAX_ALIGN: u32 = 8192;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Machine {
    #[default]
    X86_64,
    Aarch64,
}

/// A section of read-only data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Section {
    /// Such as `.nv_fatbin`.
    name: String,
    /// Names of files, and pieces such as `{zeros: 8}`.
    parts: Parts,
    /// A power of two. The default is 8.
    #[serde(skip_serializing_if = "Option::is_none")]
    align: Option<u32>,
    /// Makes it an ELF section with `SHF_COMPRESSED`.
    #[serde(skip_serializing_if = "Option::is_none")]
    compression: Option<SectionCodec>,
}

/// The values are those of `ch_type`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum SectionCodec {
    Zlib = 1,
    Zstd = 2,
}

impl Section {
    fn align(&self) -> u32 {
        self.align.unwrap_or(8)
    }

    fn bytes(&self, files: &Files) -> Result<Vec<u8>, Fault> {
        let content = self.parts.0.bytes(files)?;
        let Some(codec) = self.compression else {
            return Ok(content);
        };
        let compressed = match codec {
            SectionCodec::Zlib => super::compress::zlib(&content)?,
            SectionCodec::Zstd => zstd::bulk::compress(&content, zstd::DEFAULT_COMPRESSION_LEVEL)?,
        };
        let mut section = Image::default();
        section.ints::<8>(&[codec as usize, content.len(), self.align() as usize]);
        section.bytes(&compressed);
        Ok(section.0)
    }
}

fn files_of(sections: &[Section]) -> Vec<&FileName> {
    let files = sections.iter().flat_map(|section| section.parts.0.files());
    files.collect()
}

fn check(sections: &[Section]) -> Result<(), Fault> {
    Fault::at_most(sections.len(), limits::ITEMS_IN_STEP, "sections")?;
    match (sections.iter()).find(|s| !s.align().is_power_of_two() || s.align() > MAX_ALIGN) {
        None => Ok(()),
        Some(Section { name, .. }) => Err(Fault::Invalid(format!(
            "the alignment of `{name}` is not a power of two up to {MAX_ALIGN}"
        ))),
    }
}

/// PE and COFF files have no compressed sections.
fn check_uncompressed(sections: &[Section]) -> Result<(), Fault> {
    match sections
        .iter()
        .find(|section| section.compression.is_some())
    {
        None => check(sections),
        Some(Section { name, .. }) => Err(Fault::Invalid(format!(
            "`{name}` is compressed, which only an ELF section can be"
        ))),
    }
}

/// Where a section's bytes went.
#[derive(Clone, Copy)]
struct Extent {
    offset: usize,
    size: usize,
}

/// A file being written, in little-endian order.
#[derive(Default)]
struct Image(Vec<u8>);

impl Image {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    /// Each number as `WIDTH` bytes. The limit on a file's size keeps offsets within four.
    fn ints<const WIDTH: usize>(&mut self, numbers: &[usize]) -> &mut Self {
        for &number in numbers {
            self.bytes(&(number as u64).to_le_bytes()[..WIDTH]);
        }
        self
    }

    fn pad_to(&mut self, size: usize) -> &mut Self {
        self.0.resize(size, 0);
        self
    }

    fn align(&mut self, to: usize) -> &mut Self {
        self.pad_to(self.len().next_multiple_of(to))
    }

    /// Appends each section's bytes, aligned to at least `align`.
    fn sections(
        &mut self,
        sections: &[Section],
        align: u32,
        files: &Files,
    ) -> Result<Vec<Extent>, Fault> {
        let append = |section: &Section| {
            let bytes = section.bytes(files)?;
            let offset = self.align(section.align().max(align) as usize).len();
            check_size(self.bytes(&bytes).len() as u64)?;
            let size = bytes.len();
            Ok(Extent { offset, size })
        };
        sections.iter().map(append).collect()
    }

    /// The file, with `headers` written over the room that was left at its start.
    fn with_headers(mut self, headers: &Self) -> Vec<u8> {
        self.0[..headers.len()].copy_from_slice(&headers.0);
        self.0
    }
}
