//! The one way to run a tool on files that may come from a stranger.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Finished, Group, Limits, OwnTmp, confinement, run};

const SYSTEM_PATH: &str = "/usr/bin:/bin";
/// Where a script finds its interpreter and the programs that it calls.
const SYSTEM_PROGRAMS: [&str; 3] = ["/usr", "/bin", "/lib"];

/// A tool, and all that it may touch.
///
/// Its environment is built from nothing: NVIDIA's tools take options from variables, and an empty
/// entry in the user's `LD_LIBRARY_PATH` would load a library from among the stranger's files.
///
/// Where [`confinement`] is enforced it can read only its own file, the system's libraries, its
/// folder and what [`may_read`](Self::may_read) adds. It can write only in its folder, and open no
/// TCP connection.
#[derive(Debug)]
pub struct ToolCommand {
    command: Command,
    folder: PathBuf,
    readable: Vec<PathBuf>,
    own_tmp: Option<OwnTmp>,
}

impl ToolCommand {
    /// The program at an absolute path, to be run in `folder`.
    pub fn new(program: &Path, folder: &Path) -> Self {
        let mut command = Command::new(program);
        command.current_dir(folder).env_clear();
        command.env("LC_ALL", "C").env("PATH", SYSTEM_PATH);
        command.env("TMPDIR", folder);
        let mut readable = vec![program.to_owned()];
        if is_script(program) {
            readable.extend(SYSTEM_PROGRAMS.map(PathBuf::from));
        }
        Self {
            command,
            folder: folder.to_owned(),
            readable,
            own_tmp: None,
        }
    }

    /// Adds arguments.
    pub fn args(&mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> &mut Self {
        self.command.args(arguments);
        self
    }

    /// Sets a variable. For a list of folders, use [`search_path`](Self::search_path).
    pub fn env(&mut self, name: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.command.env(name, value);
        self
    }

    /// Sets a variable such as `PATH` to those of the folders that cannot be the tool's own: an
    /// entry that is empty, relative or under `/proc` is left out.
    pub fn search_path(
        &mut self,
        name: &str,
        folders: impl IntoIterator<Item = PathBuf>,
    ) -> &mut Self {
        let is_elsewhere = |folder: &PathBuf| {
            // A separator in a name would begin a second, relative entry.
            let has_separator = folder.to_string_lossy().contains([':', ';']);
            folder.is_absolute() && !has_separator && !folder.starts_with("/proc")
        };
        match std::env::join_paths(folders.into_iter().filter(is_elsewhere)) {
            Ok(joined) if !joined.is_empty() => self.command.env(name, joined),
            _ => self.command.env_remove(name),
        };
        self
    }

    /// Lets it read and run a file, or all that is below a folder.
    pub fn may_read(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.readable.push(path.into());
        self
    }

    /// Gives it a `/tmp` of its own, in which it starts.
    pub fn in_own_tmp(&mut self, own_tmp: OwnTmp) -> &mut Self {
        self.command.env("TMPDIR", own_tmp.start());
        self.own_tmp = Some(own_tmp);
        self
    }

    /// Runs it with no input, and collects what it prints.
    ///
    /// An error means that it could not be started or watched. Anything that it does is an
    /// [`Ending`](crate::Ending).
    pub fn run(self, limits: &Limits) -> io::Result<Finished> {
        run(&mut self.confined()?, limits)
    }

    /// Runs it, and hands over each line of its output, without the line's end, as it comes.
    /// `Break` kills it. Only the end of standard error is kept.
    pub fn run_lines<B>(
        self,
        limits: &Limits,
        on_line: impl FnMut(&[u8]) -> ControlFlow<B>,
    ) -> io::Result<ControlFlow<B, Finished>> {
        run::read_lines(self.start_quickly(limits)?, limits, on_line)
    }

    /// Avoids `fork` where it can: cuobjdump runs a dozen times for each fixture, for milliseconds
    /// each.
    fn start_quickly(mut self, limits: &Limits) -> io::Result<Group> {
        run::with_pipes(&mut self.command);
        #[cfg(target_os = "linux")]
        if self.own_tmp.is_none() {
            crate::cleanup::watch_signals();
            let spawn = || Group::spawn_without_fork(&mut self.command, limits);
            return confinement::on_thread(&self.readable, &self.folder, spawn);
        }
        Group::spawn(&mut self.confined()?, limits)
    }

    fn confined(mut self) -> io::Result<Command> {
        // Mounts come first, as Landlock forbids them.
        if let Some(own_tmp) = &self.own_tmp {
            own_tmp.apply(&mut self.command)?;
        }
        confinement::apply(&mut self.command, &self.readable, &self.folder)?;
        Ok(self.command)
    }
}

fn is_script(program: &Path) -> bool {
    let mut start = [0; 2];
    File::open(program).is_ok_and(|mut file| file.read_exact(&mut start).is_ok() && start == *b"#!")
}
