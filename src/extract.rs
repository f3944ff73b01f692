//! Writes an input's payloads to a folder.

use std::fs;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;

use serde::Serialize;
use tempfile::TempPath;

use crate::analyser::{Keeps, Options, Source};
use crate::report::{Code, Coverage, Entry, Input, Kind, Limitation, SCHEMA_VERSION};

const MAX_STEM_CHARACTERS: usize = 64;

/// What was written, and what could not be.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Extraction {
    /// The version of this format.
    pub schema: u32,
    /// The file that was read.
    pub input: Input,
    /// Every object, in the order of the report.
    pub objects: Vec<Extracted>,
    /// The coverage, as in the report.
    pub coverage: Coverage,
    /// Limitations that belong to no single object.
    pub limitations: Vec<Limitation>,
}

/// One object, and the file that its payload went to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Extracted {
    /// The file's name in the folder. `None` if the payload could not be unpacked.
    pub file: Option<String>,
    /// The file's size.
    pub bytes: Option<u64>,
    /// The object.
    #[serde(flatten)]
    pub entry: Entry,
    /// The object's limitations.
    pub limitations: Vec<Limitation>,
}

impl Extraction {
    /// Whether every payload was found and written to its end.
    pub fn is_whole(&self) -> bool {
        let is_whole = |object: &Extracted| {
            object.file.is_some() && object.limitations.iter().all(|l| l.code != Code::Truncated)
        };
        self.limitations.is_empty() && self.objects.iter().all(is_whole)
    }
}

/// Writes each payload as `<input>.<index>.<target>.<kind>`, and calls `on_object` after each.
///
/// No name comes from inside the input. A file appears whole or not at all. One that is there
/// already is kept: if its content differs, the payload gets another name.
pub fn extract(
    source: &Source,
    options: &Options,
    folder: &Path,
    mut on_object: impl FnMut(),
) -> io::Result<Extraction> {
    let in_folder = |cause: io::Error| {
        io::Error::new(
            cause.kind(),
            format!("cannot write to {}: {cause}", folder.display()),
        )
    };
    fs::create_dir_all(folder).map_err(in_folder)?;
    #[cfg(feature = "suite")]
    let drafts = fatconf_process::ScratchDir::new_in(folder).map_err(in_folder)?;
    // The analyser alone leaves signals to its caller, so nothing removes this on Ctrl-C.
    #[cfg(not(feature = "suite"))]
    let drafts = tempfile::TempDir::new_in(folder).map_err(in_folder)?;
    let input = source.input(options.digests);
    let stem = safe_stem(&input.path);
    let mut objects = Vec::new();
    let mut failure = None;
    let summary = source.stream(
        &options.keeping(Keeps::EachObject),
        |found| {
            let object = Extracted {
                file: None,
                bytes: found.payload.map(|payload| payload.len() as u64),
                entry: found.object.entry,
                limitations: found.object.limitations,
            };
            (
                object,
                found
                    .payload
                    .map(|payload| write_draft(drafts.path(), payload)),
            )
        },
        |(mut object, draft)| {
            let base = format!("{stem}.{}", objects.len());
            let named = draft.map(|draft| give_name(draft?, folder, &base, &object.entry));
            match named.transpose() {
                Ok(file) => object.file = file,
                Err(cause) => {
                    failure = Some(cause);
                    return ControlFlow::Break(());
                }
            }
            objects.push(object);
            on_object();
            ControlFlow::Continue(())
        },
    );
    failure.map_or(Ok(()), Err).map_err(in_folder)?;
    (source.check_finished(&summary.limitations)).map_err(io::Error::other)?;
    Ok(Extraction {
        schema: SCHEMA_VERSION,
        input,
        objects,
        coverage: summary.coverage,
        limitations: summary.limitations,
    })
}

fn write_draft(folder: &Path, payload: &[u8]) -> io::Result<TempPath> {
    // The default would make the file private to its owner.
    let create = |path: &Path| fs::File::create_new(path);
    let mut draft = tempfile::Builder::new().make_in(folder, create)?;
    draft.write_all(payload)?;
    Ok(draft.into_temp_path())
}

fn give_name(mut draft: TempPath, folder: &Path, base: &str, entry: &Entry) -> io::Result<String> {
    let target = entry
        .target
        .map_or_else(String::new, |target| format!(".{target}"));
    let mut copy = 1;
    loop {
        let counter = if copy == 1 {
            String::new()
        } else {
            format!("-{copy}")
        };
        let name = format!("{base}{counter}{target}.{}", extension(entry.kind));
        let path = folder.join(&name);
        match draft.persist_noclobber(&path) {
            Ok(()) => return Ok(name),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => draft = taken.path,
            Err(other) => return Err(other.error),
        }
        if is_same_file_content(&draft, &path)? {
            return Ok(name);
        }
        copy += 1;
    }
}

fn is_same_file_content(draft: &Path, other: &Path) -> io::Result<bool> {
    let existing = fs::symlink_metadata(other)?;
    let may_be_same = existing.is_file() && existing.len() == fs::metadata(draft)?.len();
    Ok(may_be_same && fs::read(other).ok() == Some(fs::read(draft)?))
}

fn extension(kind: Kind) -> &'static str {
    match kind {
        Kind::Ptx | Kind::RelocatablePtx => "ptx",
        Kind::Cubin => "cubin",
        Kind::LtoIr => "ltoir",
        Kind::TileIr => "tilebc",
        Kind::Unknown => "bin",
    }
}

fn safe_stem(path: &str) -> String {
    let stem = Path::new(path)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let safe = |c: char| {
        if c.is_ascii_alphanumeric() || "._-".contains(c) {
            c
        } else {
            '_'
        }
    };
    let stem: String = stem.chars().take(MAX_STEM_CHARACTERS).map(safe).collect();
    match stem.trim_start_matches(['.', '-']) {
        "" => "input".to_owned(),
        stem => stem.to_owned(),
    }
}
