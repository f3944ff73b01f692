//! Where a corpus's files are: in a folder, or inside the program.

mod compressed;

use std::borrow::Cow;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use compressed::CompressedFiles;

use crate::suite::{Error, limits};
use compressed::Compressed;

/// Files by their path in the corpus, with `/` between the parts.
pub type PackedFiles = &'static [(&'static str, &'static [u8])];

#[derive(Clone, Debug)]
pub(crate) enum Store {
    Folder(PathBuf),
    Packed(PackedFiles),
    Compressed(Arc<Compressed>),
}

impl Store {
    pub fn compressed(frames: CompressedFiles) -> Self {
        Self::Compressed(Arc::new(Compressed::new(frames)))
    }

    /// How to name a file in a message.
    pub fn locate(&self, path: impl AsRef<Path>) -> PathBuf {
        match self {
            Self::Folder(root) => root.join(path),
            Self::Packed(_) | Self::Compressed(_) => Path::new("corpus").join(path),
        }
    }

    pub fn read(&self, path: impl AsRef<Path>) -> Result<Cow<'static, [u8]>, Error> {
        let missing = || Error::reading(&self.locate(&path))(ErrorKind::NotFound.into());
        self.read_if_present(&path)?.ok_or_else(missing)
    }

    pub fn read_if_present(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<Option<Cow<'static, [u8]>>, Error> {
        let path = path.as_ref();
        match self {
            Self::Folder(root) => match read_plain_file(root, path) {
                Ok(bytes) => Ok(Some(bytes.into())),
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                Err(error) => Err(Error::reading(&root.join(path))(error)),
            },
            Self::Compressed(files) => (files.read(path))
                .map(|bytes| bytes.map(|bytes| bytes.to_vec().into()))
                .map_err(Error::reading(&self.locate(path))),
            Self::Packed(files) => Ok((files.iter())
                .find(|(name, _)| name.as_bytes() == path.as_os_str().as_encoded_bytes())
                .or_else(|| files.iter().find(|(name, _)| Path::new(name) == path))
                .map(|(_, bytes)| Cow::Borrowed(*bytes))),
        }
    }

    /// Every file, sorted. Hidden files, such as an editor's, are no part of a corpus.
    pub fn files(&self) -> Result<Vec<String>, Error> {
        let mut files = Vec::new();
        match self {
            Self::Folder(root) => walk(root, "", &mut files)?,
            Self::Compressed(compressed) => files.extend(compressed.paths()),
            Self::Packed(packed) => files.extend(packed.iter().map(|(name, _)| (*name).to_owned())),
        }
        files.sort();
        Ok(files)
    }
}

/// Every write to a corpus reads the file first, so this keeps both inside `root`.
fn read_plain_file(root: &Path, file: &Path) -> io::Result<Vec<u8>> {
    let mut path = root.to_owned();
    for part in file {
        path.push(part);
        if path.symlink_metadata()?.is_symlink() {
            return Err(is_a_link(&part.to_string_lossy()));
        }
    }
    match path.metadata()? {
        // A pipe or a device could be read for ever.
        metadata if !metadata.is_file() => Err(io::Error::other("not a plain file")),
        metadata if metadata.len() > limits::STORED_FILE_BYTES => {
            let limit = limits::STORED_FILE_BYTES >> 20;
            Err(io::Error::other(format!(
                "it is above the limit of {limit} MiB"
            )))
        }
        _ => fs::read(path),
    }
}

fn is_a_link(name: &str) -> io::Error {
    io::Error::other(format!(
        "{name} is a symbolic link, which could lead outside the folder"
    ))
}

fn walk(folder: &Path, prefix: &str, files: &mut Vec<String>) -> Result<(), Error> {
    let error = Error::reading(folder);
    for entry in fs::read_dir(folder).map_err(&error)? {
        let entry = entry.map_err(&error)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        }
        let file_type = entry.file_type().map_err(&error)?;
        // Nothing reads or writes a page of notes.
        if file_type.is_symlink() && !name.ends_with(".md") {
            return Err(Error::reading(&entry.path())(is_a_link("it")));
        } else if file_type.is_dir() {
            walk(&entry.path(), &format!("{prefix}{name}/"), files)?;
        } else {
            files.push(format!("{prefix}{name}"));
        }
    }
    Ok(())
}
