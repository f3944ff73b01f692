//! Process groups and folders that must not outlive this process.

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, Once, PoisonError, RwLock};
use std::time::Duration;
use std::{env, fs, io, mem, thread};

use crate::{Limits, platform};

/// Held for reading by work that a signal must wait for.
static UNINTERRUPTED: RwLock<()> = RwLock::new(());

struct Live {
    groups: Vec<u32>,
    folders: Vec<PathBuf>,
}

fn live() -> MutexGuard<'static, Live> {
    static HANDLER: Once = Once::new();
    static LIVE: Mutex<Live> = Mutex::new(Live {
        groups: Vec::new(),
        folders: Vec::new(),
    });
    HANDLER.call_once(|| platform::before_fatal_signal(remove_everything));
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the thread that cleans up. A confined thread must not be the first to call this, since
/// the new thread would inherit its restrictions.
pub fn watch_signals() {
    drop(live());
}

fn remove_everything() {
    mem::forget(UNINTERRUPTED.write());
    let live = live();
    live.groups.iter().copied().for_each(platform::kill_group);
    for folder in &live.folders {
        // Renamed first, since other threads create files in it faster than they can be removed.
        let mut doomed = folder.clone().into_os_string();
        doomed.push(".removed");
        let doomed = fs::rename(folder, &doomed).map_or(folder.as_path(), |()| doomed.as_ref());
        // A process that is still dying can add a file during an attempt.
        (0..10).any(|_| fs::remove_dir_all(doomed).is_ok());
    }
    // The lock is never released, so no other thread starts a program or reports a killed one as a
    // crash.
    mem::forget(live);
}

/// Does a short piece of work that Ctrl-C waits for, such as writing a draft and renaming it.
/// Calls must not nest.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    watch_signals();
    let _guard = UNINTERRUPTED.read();
    work()
}

/// A running program and all that it starts. Dropping it kills them, and so does Ctrl-C.
#[derive(Debug)]
pub struct Group {
    leader: Child,
}

impl Group {
    /// Starts a program under the limits on memory and file size. Time and output are the caller's
    /// to watch. On Linux the program dies with the thread that calls this.
    pub fn spawn(command: &mut Command, limits: &Limits) -> io::Result<Self> {
        platform::limit(command, limits);
        Self::start(command)
    }

    /// Like [`spawn`](Self::spawn), but sets the limits just after the start, and the program
    /// outlives this thread. Without a `pre_exec` hook std avoids `fork`, which takes as long as a
    /// short run of cuobjdump.
    #[cfg(target_os = "linux")]
    pub(crate) fn spawn_without_fork(command: &mut Command, limits: &Limits) -> io::Result<Self> {
        std::os::unix::process::CommandExt::process_group(command, 0);
        let group = Self::start(command)?;
        platform::limit_running(group.leader.id(), limits);
        Ok(group)
    }

    fn start(command: &mut Command) -> io::Result<Self> {
        let mut live = live();
        let leader = match command.spawn() {
            // A program just unpacked stays open for writing in any child that is between fork and exec.
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(Duration::from_millis(250));
                command.spawn()
            }
            other => other,
        }?;
        live.groups.push(leader.id());
        Ok(Self { leader })
    }

    /// The program, with its pipes.
    pub fn leader(&mut self) -> &mut Child {
        &mut self.leader
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let id = self.leader.id();
        platform::kill_group(id);
        // These fail only if the leader is already gone.
        let _ = self.leader.kill();
        let _ = self.leader.wait();
        live().groups.retain(|&group| group != id);
    }
}

/// A folder that is removed when dropped, and on Ctrl-C.
#[derive(Debug)]
pub struct ScratchDir(PathBuf);

impl ScratchDir {
    /// A new private folder among the system's temporary files.
    pub fn new() -> io::Result<Self> {
        Self::create(&env::temp_dir(), "fatconf-")
    }

    /// A new private, hidden folder in `parent`, from which files can be renamed into place.
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        Self::create(parent, ".fatconf-")
    }

    fn create(parent: &Path, prefix: &str) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut live = live();
        let path = builder.prefix(prefix).tempdir_in(parent)?.keep();
        live.folders.push(path.clone());
        Ok(Self(path))
    }

    /// An empty folder at a path whose lock the caller holds. What a killed run left there goes.
    pub fn at(path: PathBuf) -> io::Result<Self> {
        match fs::remove_dir_all(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let mut live = live();
        fs::create_dir(&path)?;
        live.folders.push(path.clone());
        Ok(Self(path))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Creates the parent folders of a path inside it, and returns the full path.
    ///
    /// Unlike `create_dir_all`, this does not recreate the scratch folder once Ctrl-C has removed
    /// it.
    pub fn prepare(&self, relative: impl AsRef<Path>) -> io::Result<PathBuf> {
        let relative = relative.as_ref();
        let mut folder = self.0.clone();
        for part in relative.parent().into_iter().flatten() {
            folder.push(part);
            match fs::create_dir(&folder) {
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                _ => {}
            }
        }
        Ok(self.0.join(relative))
    }
}

impl Drop for ScratchDir {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
        live().folders.retain(|folder| *folder != self.0);
    }
}
