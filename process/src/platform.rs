//! Process groups, resource limits and signals, where the system has them.

#[cfg(not(unix))]
pub use other::*;
#[cfg(unix)]
pub use unix::*;

#[cfg(unix)]
mod unix {
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Command, ExitStatus};
    use std::{mem, ptr, thread};

    use signal_hook::iterator::Signals;
    pub use signal_hook::low_level::signal_name;

    use crate::Limits;

    fn caps(limits: &Limits) -> impl Iterator<Item = (libc::c_int, libc::rlimit)> + Clone + use<> {
        let caps = [
            (libc::RLIMIT_CORE, Some(0)),
            (libc::RLIMIT_DATA, limits.memory_bytes),
            (libc::RLIMIT_FSIZE, limits.file_bytes),
        ];
        caps.into_iter().filter_map(|(resource, cap)| {
            let limit = libc::rlimit {
                rlim_cur: cap? as libc::rlim_t,
                rlim_max: cap? as libc::rlim_t,
            };
            Some((resource as libc::c_int, limit))
        })
    }

    #[cfg(target_os = "linux")]
    pub fn limit_running(process: u32, limits: &Limits) {
        for (resource, limit) in caps(limits) {
            // SAFETY: `limit` is valid. The call fails where a lower limit is already in force.
            unsafe {
                libc::prlimit(
                    process.cast_signed(),
                    resource as _,
                    &limit,
                    ptr::null_mut(),
                )
            };
        }
    }

    pub fn limit(command: &mut Command, limits: &Limits) {
        let caps = caps(limits);
        let apply = move || {
            for (resource, limit) in caps.clone() {
                // SAFETY: `limit` is valid. The call fails where a lower limit is already in force.
                unsafe { libc::setrlimit(resource as _, &limit) };
            }
            // No handler sees SIGKILL, so the kernel is asked to pass that one on.
            #[cfg(target_os = "linux")]
            // SAFETY: this request takes a signal number and touches no memory.
            unsafe {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL)
            };
            Ok(())
        };
        command.process_group(0);
        // SAFETY: `apply` only makes system calls: it neither allocates nor locks.
        unsafe { command.pre_exec(apply) };
    }

    /// The error of a system call that returned a negative number.
    #[cfg(target_os = "linux")]
    pub fn checked(result: impl Into<i64>) -> std::io::Result<()> {
        match result.into() {
            0.. => Ok(()),
            _ => Err(std::io::Error::last_os_error()),
        }
    }

    pub fn kill_group(leader: u32) {
        // SAFETY: the call touches no memory.
        unsafe { libc::killpg(leader.cast_signed(), libc::SIGKILL) };
    }

    pub fn signal(status: ExitStatus) -> i32 {
        status.signal().unwrap_or_default()
    }

    /// Calls `action` when a signal is about to end this process. Signals that the program
    /// ignores or handles itself are left alone.
    pub fn before_fatal_signal(action: fn()) {
        let fatal = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM];
        let Ok(mut signals) = Signals::new(fatal.into_iter().filter(|&s| has_default_action(s)))
        else {
            return;
        };
        thread::spawn(move || {
            if let Some(signal) = signals.forever().next() {
                action();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    }

    fn has_default_action(signal: i32) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only reads.
        unsafe {
            let mut current: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut current) == 0
                && current.sa_sigaction == libc::SIG_DFL
        }
    }
}

#[cfg(not(unix))]
mod other {
    use std::process::{Command, ExitStatus};

    use crate::Limits;

    pub fn limit(_: &mut Command, _: &Limits) {}

    pub fn kill_group(_: u32) {}

    pub fn signal(_: ExitStatus) -> i32 {
        0
    }

    pub fn signal_name(_: i32) -> Option<&'static str> {
        None
    }

    pub fn before_fatal_signal(_: fn()) {}
}
