//! Wall time and peak memory of whole processes.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};
use serde::Serialize;

/// A command line whose output is discarded.
pub struct Job(Vec<OsString>);

#[derive(Clone, Copy, Serialize)]
pub struct Cost {
    pub seconds: f64,
    pub mebibytes: f64,
}

/// The medians of two jobs, and of the ratios of second to first within each pair.
#[derive(Serialize)]
pub struct Pair {
    pub first: Cost,
    pub second: Cost,
    pub time_ratio: f64,
    pub memory_ratio: f64,
}

impl Job {
    pub fn new(program: &Path, arguments: &str, file: &Path) -> Self {
        let arguments = arguments.split_whitespace().map(OsStr::new);
        let words = [program.as_os_str()]
            .into_iter()
            .chain(arguments)
            .chain([file.as_os_str()]);
        Self(words.map(OsStr::to_owned).collect())
    }

    /// Adds a second file.
    pub fn and(mut self, file: &Path) -> Self {
        self.0.push(file.into());
        self
    }

    /// Runs the two in alternation, so that a busy moment hits both. An unmeasured first round
    /// fills the page cache.
    pub fn against(&self, second: &Self, pairs: usize) -> anyhow::Result<Pair> {
        let rounds = (0..=pairs).map(|_| Ok((self.run()?, second.run()?)));
        let rounds: Vec<_> = rounds.collect::<anyhow::Result<_>>()?;
        let median = |of: fn(&(Cost, Cost)) -> f64| median(rounds[1..].iter().map(of).collect());
        Ok(Pair {
            first: Cost {
                seconds: median(|(first, _)| first.seconds),
                mebibytes: median(|(first, _)| first.mebibytes),
            },
            second: Cost {
                seconds: median(|(_, second)| second.seconds),
                mebibytes: median(|(_, second)| second.mebibytes),
            },
            time_ratio: median(|(first, second)| second.seconds / first.seconds),
            memory_ratio: median(|(first, second)| second.mebibytes / first.mebibytes),
        })
    }

    fn run(&self) -> anyhow::Result<Cost> {
        // A child's peak starts at its parent's, so ours is reset to what we hold now.
        let _ = std::fs::write("/proc/self/clear_refs", "5");
        let mut command = Command::new(&self.0[0]);
        command
            .args(&self.0[1..])
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let started = Instant::now();
        let child = command
            .spawn()
            .with_context(|| format!("cannot start {command:?}"))?;
        let (status, kibibytes) = wait_for_peak(child.id())?;
        let seconds = started.elapsed().as_secs_f64();
        ensure!(status == 0, "{command:?} failed");
        Ok(Cost {
            seconds,
            mebibytes: kibibytes as f64 / 1024.0,
        })
    }
}

/// The raw wait status, and the peak resident memory in KiB.
#[cfg(target_os = "linux")]
fn wait_for_peak(child: u32) -> anyhow::Result<(i32, i64)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: Both pointers are to live values, and nothing else waits for this child.
    let waited = unsafe { libc::wait4(child as libc::pid_t, &mut status, 0, &mut usage) };
    ensure!(waited > 0, std::io::Error::last_os_error());
    Ok((status, usage.ru_maxrss))
}

#[cfg(not(target_os = "linux"))]
fn wait_for_peak(_: u32) -> anyhow::Result<(i32, i64)> {
    anyhow::bail!("the benchmark runs on Linux only")
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_median_of_an_even_count_lies_between() {
        assert_eq!(super::median(vec![9.0, 1.0, 2.0]), 2.0);
        assert_eq!(super::median(vec![9.0, 1.0, 2.0, 4.0]), 3.0);
    }
}
