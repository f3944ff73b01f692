//! A `/tmp` that one tool has to itself, in a mount namespace.
//!
//! A tool that writes its folder's real path into its output needs the same path in every run.
//! A real folder of a fixed name could be held by another user.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use crate::ScratchDir;

const TMP: &str = "/tmp";

/// A folder that a tool sees as `/tmp`.
#[derive(Clone, Debug)]
pub struct OwnTmp {
    folder: PathBuf,
    start: PathBuf,
    /// Folders of the machine, each with the empty folder that it covers.
    mounts: Vec<(PathBuf, PathBuf)>,
}

impl OwnTmp {
    /// Whether this system lets a user have a mount namespace. Many containers do not.
    pub fn is_available() -> bool {
        static AVAILABLE: LazyLock<bool> = LazyLock::new(|| OwnTmp::try_out().unwrap_or(false));
        *AVAILABLE
    }

    /// The tool sees `folder` as `/tmp`, and starts in `start`, which is a path as it sees them.
    pub fn new(folder: &Path, start: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            start: start.to_owned(),
            mounts: Vec::new(),
        }
    }

    /// Shows the folder `source` in place of `empty`, which is a folder below the one given to
    /// [`new`](Self::new). A link would not do for a source under the real `/tmp`.
    #[must_use]
    pub fn showing(mut self, source: &Path, empty: &Path) -> Self {
        self.mounts.push((source.to_owned(), empty.to_owned()));
        self
    }

    pub(crate) fn start(&self) -> &Path {
        &self.start
    }

    fn try_out() -> io::Result<bool> {
        let folder = ScratchDir::new()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", ""]).env_clear().stdin(Stdio::null());
        Self::new(folder.path(), TMP.as_ref()).apply(&mut command)?;
        Ok(command.status()?.success())
    }

    #[cfg(not(target_os = "linux"))]
    pub(crate) fn apply(&self, _: &mut Command) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn apply(&self, command: &mut Command) -> io::Result<()> {
        use std::ffi::{CStr, CString};
        use std::os::unix::ffi::OsStrExt;
        use std::os::unix::process::CommandExt;
        use std::ptr;

        use crate::platform::checked;

        let c_path = |path: &Path| CString::new(path.as_os_str().as_bytes());
        let mut mounts = Vec::new();
        for (source, empty) in &self.mounts {
            mounts.push((c_path(source)?, c_path(empty)?));
        }
        mounts.push((c_path(&self.folder)?, c_path(TMP.as_ref())?));
        let start = c_path(&self.start)?;
        // SAFETY: these calls touch no memory and cannot fail.
        let (user, group) = unsafe { (libc::geteuid(), libc::getegid()) };
        let identity = [
            (c"/proc/self/setgroups", "deny".to_owned()),
            (c"/proc/self/uid_map", format!("{user} {user} 1")),
            (c"/proc/self/gid_map", format!("{group} {group} 1")),
        ];
        // SAFETY: each pointer is null, or to a C string or buffer that outlives its call.
        let enter = move || unsafe {
            let mount = |source: &CStr, target: &CStr, flags| {
                let (source, target, flags) =
                    (source.as_ptr(), target.as_ptr(), flags | libc::MS_REC);
                checked(libc::mount(source, target, ptr::null(), flags, ptr::null()))
            };
            // Root needs no user namespace, in which it could not read other users' files.
            if libc::unshare(libc::CLONE_NEWNS) != 0 {
                checked(libc::unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNS))?;
                for (path, text) in &identity {
                    let file = libc::open(path.as_ptr(), libc::O_WRONLY | libc::O_CLOEXEC);
                    checked(file)?;
                    checked(libc::write(file, text.as_ptr().cast(), text.len()) as i64)?;
                }
            }
            // Without this, the mounts below would show outside the namespace.
            mount(c"none", c"/", libc::MS_PRIVATE)?;
            for (source, target) in &mounts {
                mount(source, target, libc::MS_BIND)?;
            }
            checked(libc::chdir(start.as_ptr()))
        };
        // SAFETY: `enter` only makes system calls: it neither allocates nor locks.
        unsafe { command.pre_exec(enter) };
        Ok(())
    }
}
