//! The `ar`, `zip` and `zstd` steps.

use std::io::{self, Cursor, Write};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::{Action, is_default};
use crate::recipe::{Bench, Fault, FileName, Files, check_size};

/// One file of an archive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a file's name, or `{name, file}`"
)]
pub(super) enum Member {
    /// A file under its own name.
    File(FileName),
    /// A file under any name, which is data: nothing is unpacked.
    Renamed { name: String, file: FileName },
}

impl Member {
    fn name(&self) -> &str {
        match self {
            Self::File(file) => file.as_str(),
            Self::Renamed { name, .. } => name,
        }
    }

    pub(super) fn file(&self) -> &FileName {
        let (Self::File(file) | Self::Renamed { file, .. }) = self;
        file
    }
}

pub(super) fn contents<'a>(
    members: &'a [Member],
    files: &'a Files,
) -> Result<Vec<(&'a str, &'a [u8])>, Fault> {
    let read = |member: &'a Member| Ok((member.name(), files.get(member.file())?));
    let contents: Vec<_> = members.iter().map(read).collect::<Result<_, Fault>>()?;
    check_size(contents.iter().map(|(_, bytes)| bytes.len() as u64).sum())?;
    Ok(contents)
}

/// Makes a static library, with an empty symbol table where the format needs one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ar {
    #[serde(default, skip_serializing_if = "is_default")]
    format: ArFormat,
    members: Vec<Member>,
    output: FileName,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ArFormat {
    /// Long names are in a table, each ended by `/` and a newline.
    #[default]
    Gnu,
    /// A `.lib`: two linker members, and long names ended by NUL.
    Msvc,
    /// Each name comes before its member's data.
    Bsd,
}

impl Action for Ar {
    fn inputs(&self) -> Vec<&FileName> {
        self.members.iter().map(Member::file).collect()
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let members = contents(&self.members, &bench.files)?;
        let mut out = b"!<arch>\n".to_vec();
        if self.format == ArFormat::Bsd {
            for (name, bytes) in members {
                let data = [name.as_bytes(), bytes].concat();
                append_member(&mut out, &format!("#1/{}", name.len()), &data);
            }
            return Ok(out);
        }
        let is_msvc = self.format == ArFormat::Msvc;
        if is_msvc {
            append_member(&mut out, "/", &[0; 4]);
            append_member(&mut out, "/", &[0; 8]);
        }
        let (table, offsets) = long_names(&members, if is_msvc { "\0" } else { "/\n" });
        if !table.is_empty() {
            append_member(&mut out, "//", table.as_bytes());
        }
        for (name, bytes) in members {
            let field =
                (offsets.get(name)).map_or_else(|| format!("{name}/"), |at| format!("/{at}"));
            append_member(&mut out, &field, bytes);
        }
        Ok(out)
    }
}

/// The table of names that do not fit a header, and where each begins.
fn long_names<'a>(members: &[(&'a str, &[u8])], end: &str) -> (String, IndexMap<&'a str, usize>) {
    let (mut table, mut offsets) = (String::new(), IndexMap::new());
    for &(name, _) in members {
        if (name.len() > 15 || name.contains('/') || !name.is_ascii())
            && !offsets.contains_key(name)
        {
            offsets.insert(name, table.len());
            table.extend([name, end]);
        }
    }
    (table, offsets)
}

fn append_member(out: &mut Vec<u8>, name: &str, data: &[u8]) {
    let (date, owner, group, mode, size) = (0, 0, 0, 644, data.len());
    out.extend(format!("{name:<16}{date:<12}{owner:<6}{group:<6}{mode:<8}{size:<10}`\n").bytes());
    out.extend(data);
    out.resize(out.len().next_multiple_of(2), b'\n');
}

/// Makes a zip file, such as a wheel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Zip {
    #[serde(default, skip_serializing_if = "is_default")]
    method: ZipMethod,
    members: Vec<Member>,
    output: FileName,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ZipMethod {
    #[default]
    Deflated,
    Stored,
}

impl Action for Zip {
    fn inputs(&self) -> Vec<&FileName> {
        self.members.iter().map(Member::file).collect()
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let options = SimpleFileOptions::default()
            .last_modified_time(DateTime::DEFAULT)
            .system(System::Unix)
            .compression_method(match self.method {
                ZipMethod::Deflated => CompressionMethod::Deflated,
                ZipMethod::Stored => CompressionMethod::Stored,
            });
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in contents(&self.members, &bench.files)? {
            (zip.start_file(name, options))
                .map_err(|error| Fault::Invalid(format!("member `{name}`: {error}")))?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish().map_err(io::Error::from)?.into_inner())
    }
}

/// Compresses a file into one bare zstd frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Zstd {
    input: FileName,
    /// Leave the content's size out of the frame's header.
    #[serde(default, skip_serializing_if = "is_default")]
    omit_size: bool,
    /// End the frame with a checksum.
    #[serde(default, skip_serializing_if = "is_default")]
    checksum: bool,
    output: FileName,
}

impl Action for Zstd {
    fn inputs(&self) -> Vec<&FileName> {
        vec![&self.input]
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
        compressor.include_contentsize(!self.omit_size)?;
        compressor.include_checksum(self.checksum)?;
        Ok(compressor.compress(bench.files.get(&self.input)?)?)
    }
}
