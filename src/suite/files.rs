//! Writing files: for a moment, or whole and for good.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use fatconf_producers::process::ScratchDir;

use super::Error;

/// A file in a private folder, which goes when this does.
pub(crate) struct ScratchFile {
    _folder: ScratchDir,
    path: PathBuf,
}

impl ScratchFile {
    /// Only the last part of the name is used.
    pub fn new(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let folder = ScratchDir::new().map_err(Error::writing(&std::env::temp_dir()))?;
        let name = Path::new(name).file_name().unwrap_or("input".as_ref());
        let path = folder.path().join(name);
        fs::write(&path, bytes).map_err(Error::writing(&path))?;
        Ok(Self {
            _folder: folder,
            path,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A program's words without the folder, which has another name each time.
    pub fn unnamed_in(&self, words: &str) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        words.replace(&*self.path.to_string_lossy(), &name)
    }
}

/// Writes a file whole or not at all, and creates its folder if need be.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let error = Error::writing(path);
    // `/dev/stdout` and the like are written to, not replaced.
    if fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes).map_err(error);
    }
    let folder = create_parent(path)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    fatconf_process::uninterrupted(|| {
        let mut file = builder.tempfile_in(folder).map_err(&error)?;
        file.write_all(bytes).map_err(&error)?;
        file.persist(path).map(drop).map_err(|e| error(e.error))
    })
}

/// Returns the folder.
pub(crate) fn create_parent(path: &Path) -> Result<&Path, Error> {
    let parent = path.parent().filter(|parent| *parent != Path::new(""));
    let parent = parent.unwrap_or(Path::new("."));
    fs::create_dir_all(parent).map_err(Error::io("create", parent))?;
    Ok(parent)
}
