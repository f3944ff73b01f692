//! The cache's folders. Each is prepared aside under a lock, then appears by one rename.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::error::{Context, ToolError};
use super::{Pin, Progress, Release};
use crate::process::ScratchDir;

/// Enough of a digest to keep apart two pins of one release.
const KEY_DIGITS: usize = 12;

#[derive(Debug)]
pub struct Cache {
    root: PathBuf,
}

impl Cache {
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    pub fn wheel(&self, pin: &Pin) -> Slot {
        let key = &pin.sha256[..KEY_DIGITS];
        self.slot("wheels", format!("{}-{}-{key}", pin.package, pin.version))
    }

    pub fn tool(&self, release: &Release) -> Slot {
        let digests: String = release.pins.iter().map(|pin| &*pin.sha256).collect();
        let key = &hex::encode(Sha256::digest(digests))[..KEY_DIGITS];
        let Release { tool, version, .. } = release;
        self.slot("tools", format!("{tool}-{version}-{key}"))
    }

    /// For a wheel whose digest is not known yet.
    pub fn incoming(&self) -> Slot {
        self.slot("wheels", "incoming".to_owned())
    }

    fn slot(&self, kind: &str, name: String) -> Slot {
        Slot {
            path: self.root.join(kind).join(&name),
            staging: self.root.join("staging").join(&name),
            lock: self.root.join("locks").join(&name),
            name,
        }
    }
}

/// The place of one wheel or one tool.
pub struct Slot {
    name: String,
    path: PathBuf,
    staging: PathBuf,
    lock: PathBuf,
}

impl Slot {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Waits for the sole right to fill the slot.
    pub fn claim(self, progress: &Progress) -> Result<Claim, ToolError> {
        create_parent(&self.lock)?;
        create_parent(&self.staging)?;
        let lock = File::create(&self.lock).context("create", &self.lock)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(error)) => return Err(error).context("lock", &self.lock),
            Err(TryLockError::WouldBlock) => {
                progress.note_if_first(&self.name, "another run is fetching it, waiting");
                lock.lock().context("lock", &self.lock)?;
            }
        }
        progress.mark(&self.name);
        Ok(Claim {
            staging: ScratchDir::at(self.staging.clone()).context("create", &self.staging)?,
            path: self.path,
            _lock: lock,
        })
    }
}

/// A slot being filled. Dropping it leaves the slot as it was.
pub struct Claim {
    staging: ScratchDir,
    path: PathBuf,
    /// Last, so that it is released after the staging folder has gone.
    _lock: File,
}

impl Claim {
    /// The empty folder to work in.
    pub fn folder(&self) -> &Path {
        self.staging.path()
    }

    /// Makes the working folder the slot's content, in place of any damaged one.
    pub fn commit(self) -> Result<PathBuf, ToolError> {
        create_parent(&self.path)?;
        if self.path.exists() {
            fs::remove_dir_all(&self.path).context("remove", &self.path)?;
        }
        fs::rename(self.folder(), &self.path).context("create", &self.path)?;
        Ok(self.path)
    }

    /// Moves one staged file into the slot.
    pub fn commit_file(self, file: &Path) -> Result<(), ToolError> {
        let path = self.path.join(file.file_name().unwrap_or_default());
        create_parent(&path)?;
        fs::rename(file, &path).context("create", &path)
    }
}

pub fn create_parent(path: &Path) -> Result<(), ToolError> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent).context("create", parent)
}
