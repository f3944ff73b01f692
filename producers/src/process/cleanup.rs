//! Process groups and folders that must not outlive this process.

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use std::{fs, io, mem, thread};

use super::platform;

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

fn remove_everything() {
    let live = live();
    live.groups.iter().copied().for_each(platform::kill_group);
    for folder in &live.folders {
        // A process that is still dying can add a file during the first attempt.
        let _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder));
    }
    // With the lock held for good, no other thread starts a program or reports these as crashes.
    mem::forget(live);
}

/// A running program and all that it starts. Dropping it kills them.
pub(super) struct Group {
    pub leader: Child,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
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
        let mut live = live();
        let path = tempfile::TempDir::with_prefix("fatconf-")?.keep();
        live.folders.push(path.clone());
        Ok(Self(path))
    }

    /// An empty folder at a path whose lock the caller holds. What a killed run left there goes.
    pub(crate) fn at(path: PathBuf) -> io::Result<Self> {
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
}

impl Drop for ScratchDir {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
        live().folders.retain(|folder| *folder != self.0);
    }
}
