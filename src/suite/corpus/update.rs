//! Changes to a corpus's folder, gathered first and then made together.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::Path;

use fatconf_process::{ScratchDir, uninterrupted};
use serde::Serialize;

use super::{Store, lock};
use crate::report::named_enum;
use crate::suite::Error;
use crate::suite::files::create_parent;

/// New files wait here, on the same file system, until all are written.
const STAGING: &str = ".staging";

/// A file that regeneration changed, or would change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Its path in the corpus.
    pub file: String,
    /// What happens to it.
    pub kind: ChangeKind,
}

named_enum! {
    /// What happens to a file.
    ChangeKind {
        /// It is new.
        Added = "added",
        /// It gets other bytes.
        Changed = "changed",
        /// It belongs to no fixture.
        Removed = "removed",
    }
}

/// The sole right to change a corpus. The system ends it when the process dies.
pub(super) struct Claim {
    _folder: File,
}

impl Claim {
    pub fn take(folder: &Path, on_wait: impl FnOnce()) -> Result<Self, Error> {
        let error = Error::io("lock", folder);
        let handle = File::open(folder).map_err(Error::reading(folder))?;
        match handle.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                on_wait();
                handle.lock().map_err(error)?;
            }
            Err(TryLockError::Error(cause)) => return Err(error(cause)),
        }
        Ok(Self { _folder: handle })
    }
}

#[derive(Default)]
pub(super) struct Update {
    writes: BTreeMap<String, (ChangeKind, Vec<u8>)>,
    removals: Vec<String>,
}

impl Update {
    /// Notes the file's new bytes, unless it has them already.
    pub fn write(&mut self, store: &Store, file: String, bytes: Vec<u8>) -> Result<(), Error> {
        let kind = match store.read_if_present(&file)? {
            Some(old) if *old == *bytes => return Ok(()),
            Some(_) => ChangeKind::Changed,
            None => ChangeKind::Added,
        };
        self.writes.insert(file, (kind, bytes));
        Ok(())
    }

    pub fn remove(&mut self, file: &str) {
        self.removals.push(file.to_owned());
    }

    pub fn absorb(&mut self, other: Self) {
        self.writes.extend(other.writes);
        self.removals.extend(other.removals);
    }

    pub fn changes(&self) -> Vec<Change> {
        let written = self.writes.iter().map(|(file, (kind, _))| (file, *kind));
        let removed = self.removals.iter().map(|file| (file, ChangeKind::Removed));
        let change = |(file, kind): (&String, _)| Change {
            file: file.clone(),
            kind,
        };
        written.chain(removed).map(change).collect()
    }

    /// Writes every file aside, then renames each into place, the lock last. Ctrl-C waits for
    /// the renames. A kill among them leaves whole files and the old lock, so the gate sees it and
    /// the next run fixes it.
    pub fn apply(&self, folder: &Path, _claim: &Claim) -> Result<(), Error> {
        let staging = folder.join(STAGING);
        let staging = ScratchDir::at(staging.clone()).map_err(Error::io("create", &staging))?;
        for (file, (_, bytes)) in &self.writes {
            (staging
                .prepare(file)
                .and_then(|path| fs::write(path, bytes)))
            .map_err(Error::writing(&folder.join(file)))?;
        }
        uninterrupted(|| self.commit(folder, staging.path()))
    }

    fn commit(&self, folder: &Path, staging: &Path) -> Result<(), Error> {
        for file in &self.removals {
            let path = folder.join(file);
            fs::remove_file(&path).map_err(Error::io("remove", &path))?;
            // Only empty folders can be removed, so this stops at the first that is in use.
            let mut parents = path
                .ancestors()
                .skip(1)
                .take_while(|parent| *parent != folder);
            parents.all(|parent| fs::remove_dir(parent).is_ok());
        }
        let mut files: Vec<_> = self.writes.keys().collect();
        files.sort_by_key(|file| *file == lock::FILE);
        for file in files {
            let path = folder.join(file);
            create_parent(&path)?;
            fs::rename(staging.join(file), &path).map_err(Error::writing(&path))?;
        }
        Ok(())
    }
}
