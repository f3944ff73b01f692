//! Keeps a tool to named files and off the network, with Linux's Landlock.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fmt, io};

/// For a system on which a confined tool cannot start.
const SWITCH: &str = "FATCONF_NO_LANDLOCK";

/// Why tools are not confined here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unconfined {
    /// The kernel lacks Landlock, or a container hides it.
    NoLandlock,
    /// The user turned it off.
    TurnedOff,
}

impl fmt::Display for Unconfined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoLandlock => f.write_str("this system does not enforce Landlock"),
            Self::TurnedOff => write!(f, "{SWITCH} turns Landlock off"),
        }
    }
}

impl std::error::Error for Unconfined {}

/// Whether a [`ToolCommand`](crate::ToolCommand) is kept from the user's files. Once this has said
/// so, a tool that cannot be confined is not started.
pub fn confinement() -> Result<(), Unconfined> {
    static ANSWER: OnceLock<Result<(), Unconfined>> = OnceLock::new();
    *ANSWER.get_or_init(|| {
        if env::var_os(SWITCH).is_some_and(|value| !value.is_empty() && value != "0") {
            return Err(Unconfined::TurnedOff);
        }
        #[cfg(target_os = "linux")]
        if linux::is_enforced() {
            return Ok(());
        }
        Err(Unconfined::NoLandlock)
    })
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn apply(command: &mut Command, readable: &[PathBuf], writable: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if confinement().is_ok() {
        linux::apply(command, readable, writable)?;
    }
    Ok(())
}

/// Does `work` on a thread that is confined, as is any program that it starts.
#[cfg(target_os = "linux")]
pub fn on_thread<T: Send>(
    readable: &[PathBuf],
    writable: &Path,
    work: impl FnOnce() -> io::Result<T> + Send,
) -> io::Result<T> {
    if confinement().is_err() {
        return work();
    }
    std::thread::scope(|scope| {
        let confined = || linux::restrict_thread(readable, writable).and_then(|()| work());
        let thread = std::thread::Builder::new().spawn_scoped(scope, confined)?;
        (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::fd::{AsRawFd, OwnedFd};
    use std::os::unix::process::CommandExt;
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::sync::LazyLock;
    use std::{fs, io, thread};

    use landlock::{
        ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
        RulesetError, RulesetStatus, Scope, path_beneath_rules,
    };

    use crate::platform::checked;

    /// An older kernel enforces what it knows of this: files from Linux 5.13, TCP from 6.7.
    const NEWEST: ABI = ABI::V6;

    /// What the dynamic loader reads, on the usual systems.
    const LOADER_PATHS: [&str; 6] = [
        "/etc/ld.so.cache",
        "/lib64",
        "/usr/lib64",
        "/lib/x86_64-linux-gnu",
        "/usr/lib/x86_64-linux-gnu",
        "/dev/urandom",
    ];

    /// Other systems keep their libraries elsewhere, and this process shows where.
    static SYSTEM: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
        let mapped = (maps.lines()).filter_map(|line| Some(Path::new(&line[line.find('/')?..])));
        let folders = mapped.filter(|it| is_runtime(it)).filter_map(Path::parent);
        let mut paths: Vec<_> = folders.map(Path::to_owned).collect();
        paths.dedup();
        paths.extend(LOADER_PATHS.map(PathBuf::from));
        paths
    });

    fn is_runtime(file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        // Before glibc 2.34, `libc.so.6` is a link to a file such as `libc-2.17.so`.
        (["libc.so", "libc-2.", "libgcc_s.so"].iter()).any(|start| name.starts_with(start))
    }

    #[test]
    fn the_c_library_is_known_by_its_old_name_too() {
        assert!(is_runtime("/opt/lib/libc.so.6".as_ref()));
        assert!(is_runtime("/opt/lib/libc-2.17.so".as_ref()));
        assert!(!is_runtime("/opt/lib/libc-client.so".as_ref()));
    }

    /// Tries it on a thread that then ends, since a restriction cannot be undone.
    pub fn is_enforced() -> bool {
        let restrict = || nothing_allowed()?.restrict_self();
        let tried = thread::Builder::new().spawn(restrict).map(|t| t.join());
        matches!(tried, Ok(Ok(Ok(status))) if status.ruleset != RulesetStatus::NotEnforced)
    }

    pub fn apply(command: &mut Command, readable: &[PathBuf], writable: &Path) -> io::Result<()> {
        let ruleset: Option<OwnedFd> = rules(readable, writable).map_err(io::Error::other)?.into();
        let ruleset = ruleset.ok_or_else(|| io::Error::other("Landlock made no ruleset"))?;
        let restrict = move || {
            // SAFETY: neither call touches memory, and the ruleset is open.
            unsafe {
                checked(libc::prctl(
                    libc::PR_SET_NO_NEW_PRIVS,
                    1_u64,
                    0_u64,
                    0_u64,
                    0_u64,
                ))?;
                let ruleset = ruleset.as_raw_fd();
                checked(libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0))
            }
        };
        // SAFETY: `restrict` only makes system calls: it neither allocates nor locks.
        unsafe { command.pre_exec(restrict) };
        Ok(())
    }

    pub fn restrict_thread(readable: &[PathBuf], writable: &Path) -> io::Result<()> {
        let status = rules(readable, writable).and_then(RulesetCreated::restrict_self);
        match status.map_err(io::Error::other)?.ruleset {
            RulesetStatus::NotEnforced => Err(io::Error::other("Landlock is not enforced")),
            _ => Ok(()),
        }
    }

    fn nothing_allowed() -> Result<RulesetCreated, RulesetError> {
        Ruleset::default()
            .handle_access(AccessFs::from_all(NEWEST))?
            .handle_access(AccessNet::from_all(NEWEST))?
            .scope(Scope::from_all(NEWEST))?
            .create()
    }

    /// A path that does not exist is passed over.
    fn rules(readable: &[PathBuf], writable: &Path) -> Result<RulesetCreated, RulesetError> {
        let readable = SYSTEM.iter().chain(readable);
        let read = AccessFs::from_read(NEWEST);
        let devices = AccessFs::MakeChar | AccessFs::MakeBlock;
        let write = AccessFs::from_all(NEWEST) & !AccessFs::Execute & !devices;
        nothing_allowed()?
            .add_rules(path_beneath_rules(readable, read))?
            .add_rules(path_beneath_rules([writable, "/dev/null".as_ref()], write))
    }
}
