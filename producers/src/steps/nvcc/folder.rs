//! Where nvcc runs.
//!
//! nvcc writes the real path of its source and of its toolkit, or a hash of them, into much of what
//! it makes. So it must see the same paths in every run, on every machine.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use fatconf_process::{OwnTmp, ScratchDir, ToolCommand};

use crate::limits;

const TMP: &str = "/tmp";
const NAME: &str = "fatconf-nvcc";
const LOCK: &str = "/tmp/fatconf-nvcc.lock";
/// A recipe's file names cannot begin with a dot, so none collides with this.
const TOOLKIT: &str = ".cuda";

/// Fields drop in this order, so the folder is removed before the lock passes to the next run.
pub struct Folder {
    scratch: ScratchDir,
    _own_tmp: Option<ScratchDir>,
    _turn: Option<Turn>,
}

type Turn = (File, MutexGuard<'static, ()>);

impl Folder {
    /// An empty folder, and the nvcc of `toolkit` set to run there.
    pub fn with_nvcc(toolkit: &Path, compilers: &[PathBuf]) -> io::Result<(Self, ToolCommand)> {
        let would_be_hidden = compilers.iter().any(|path| path.starts_with(TMP));
        if OwnTmp::is_available() && !would_be_hidden {
            return Self::in_own_tmp(toolkit);
        }
        let folder = Self::shared().or_else(Self::elsewhere)?;
        let path = folder.scratch.path();
        #[cfg(unix)]
        std::os::unix::fs::symlink(toolkit, path.join(TOOLKIT))?;
        let command = ToolCommand::new(&nvcc_in(path), path);
        Ok((folder, command))
    }

    pub fn scratch(&self) -> &ScratchDir {
        &self.scratch
    }

    /// Runs need not take turns, and nobody else can see or hold the folder.
    fn in_own_tmp(toolkit: &Path) -> io::Result<(Self, ToolCommand)> {
        let tmp = ScratchDir::new()?;
        let scratch = ScratchDir::at(tmp.path().join(NAME))?;
        let mount_point = scratch.path().join(TOOLKIT);
        fs::create_dir(&mount_point)?;
        let seen = Path::new(TMP).join(NAME);
        let mut command = ToolCommand::new(&nvcc_in(&seen), tmp.path());
        command.in_own_tmp(OwnTmp::new(tmp.path(), &seen).showing(toolkit, &mount_point));
        let folder = Self {
            scratch,
            _own_tmp: Some(tmp),
            _turn: None,
        };
        Ok((folder, command))
    }

    /// The real folder of that name, in which the machine's runs take turns.
    fn shared() -> io::Result<Self> {
        let turn = wait_for_turn()?;
        Ok(Self {
            scratch: ScratchDir::at(Path::new(TMP).join(NAME))?,
            _own_tmp: None,
            _turn: Some(turn),
        })
    }

    /// The last resort, when another user holds the shared folder.
    fn elsewhere(cause: io::Error) -> io::Result<Self> {
        eprintln!(
            "fatconf: cannot use {TMP}/{NAME} ({cause}), so nvcc runs in another folder, \
             and output that records its path will differ"
        );
        Ok(Self {
            scratch: ScratchDir::new()?,
            _own_tmp: None,
            _turn: None,
        })
    }
}

fn nvcc_in(folder: &Path) -> PathBuf {
    folder.join(TOOLKIT).join("bin/nvcc")
}

fn wait_for_turn() -> io::Result<Turn> {
    // This process's threads queue here, so that only waiting for other processes can time out.
    static OURS: Mutex<()> = Mutex::new(());
    let ours = OURS.lock().unwrap_or_else(PoisonError::into_inner);
    // Reading is enough to lock a file that another user made, if the umask let us read it.
    let lock = File::create_new(LOCK).and_then(readable_by_all);
    let lock = lock.or_else(|_| File::open(LOCK))?;
    let start = Instant::now();
    loop {
        match lock.try_lock() {
            Ok(()) => return Ok((lock, ours)),
            Err(TryLockError::WouldBlock) if start.elapsed() < limits::NVCC_TURN_TIME => {
                thread::sleep(Duration::from_millis(50));
            }
            Err(error) => return Err(error.into()),
        }
    }
}

fn readable_by_all(file: File) -> io::Result<File> {
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    Ok(file)
}
