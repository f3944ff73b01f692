//! The route through the user's own `pip download`.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{fs, io, thread};

use indicatif::ProgressBar;

use super::error::{Context, ToolError};
use super::pin::{Wanted, WheelName};
use super::routes::{self, Arrival};
use super::{Progress, Settings};
use crate::limits;
use crate::process::{self, Finished, Limits};

/// The glibc versions that a wheel asked for by name may be built for: 2.5 up to this.
const NEWEST_GLIBC_MINOR: u32 = 39;

/// Turns off settings that are about what the user installs, and not about where packages come
/// from. A variable outranks pip's configuration files, unless it is empty.
const FOR_THE_USERS_PROJECTS: [(&str, &str); 5] = [
    ("PIP_REQUIRE_VIRTUALENV", "false"),
    ("PIP_REQUIRE_VENV", "false"),
    ("PIP_REQUIRE_HASHES", "false"),
    ("PIP_CONSTRAINT", EMPTY_FILE),
    ("PIP_REQUIREMENT", EMPTY_FILE),
];
const EMPTY_FILE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

pub fn download(
    wanted: &Wanted<'_>,
    staging: &Path,
    settings: &Settings,
    progress: &Progress,
) -> Result<Arrival, ToolError> {
    let requirements = staging.join("requirements.txt");
    fs::write(&requirements, requirement(wanted)).context("write", &requirements)?;
    let mut arguments: Vec<OsString> = options(wanted).into_iter().map(Into::into).collect();
    arguments.extend(["-r".into(), requirements.into()]);
    arguments.extend(["--dest".into(), staging.into()]);

    progress.note(&wanted.label(), "downloading with pip");
    let bar = progress.bar(&wanted.label(), None);
    let finished = showing_growth(staging, &bar, || run(&settings.pip, &arguments, staging))?;

    let wheel = wanted.file_or_label();
    let reason = match finished {
        None => return Err(ToolError::NoPip { wheel }),
        Some(pip) if !pip.succeeded() => format!("it {}\n{}", pip.ending, pip.message()),
        Some(_) => match routes::find_in(staging, wanted)? {
            None => "it succeeded, but saved no such file".to_owned(),
            Some(path) => {
                let origin = "pip".to_owned();
                return Ok(Arrival { path, origin });
            }
        },
    };
    Err(ToolError::Pip { wheel, reason })
}

/// Runs the first pip that exists.
fn run(
    candidates: &[Vec<OsString>],
    arguments: &[OsString],
    staging: &Path,
) -> Result<Option<Finished>, ToolError> {
    for (program, prefix) in candidates.iter().filter_map(|line| line.split_first()) {
        let mut command = Command::new(program);
        command.args(prefix).args(arguments).env("TMPDIR", staging);
        // Keeps `python3 -m pip` from importing a `pip` that lies in the current folder.
        command.env("PYTHONSAFEPATH", "1");
        command.envs(FOR_THE_USERS_PROJECTS);
        match process::run(&mut command, &Limits::new(limits::DOWNLOAD_TIME)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Ok(pip) if !pip.succeeded() && pip.message().contains("No module named") => {}
            other => return other.map(Some).context("run", Path::new(program)),
        }
    }
    Ok(None)
}

fn requirement(wanted: &Wanted<'_>) -> String {
    let hash = (wanted.pin).map(|(pin, _)| format!(" --hash=sha256:{}", pin.sha256));
    let hash = hash.unwrap_or_default();
    format!("{}=={}{hash}\n", wanted.package, wanted.version)
}

fn options(wanted: &Wanted<'_>) -> Vec<String> {
    // Nothing is installed, so the Python that the package asks for does not matter.
    let common = "download --no-deps --only-binary=:all: --no-input --ignore-requires-python";
    let mut options: Vec<String> = common.split(' ').map(String::from).collect();
    let tags = match wanted.pin {
        Some((_, name)) => {
            options.push("--require-hashes".to_owned());
            pinned_tags(name)
        }
        None => linux_tags(),
    };
    options.extend((tags.into_iter()).flat_map(|(option, value)| [option.to_owned(), value]));
    options
}

fn pinned_tags(name: WheelName<'_>) -> Vec<(&'static str, String)> {
    let python = name.python.rsplit('.').next().unwrap_or_default();
    let version = python.trim_start_matches(char::is_alphabetic);
    let implementation = &python[..python.len() - version.len()];
    let tags = (name.platform.split('.').map(|tag| ("--platform", tag)))
        .chain([("--python-version", version)])
        .chain([("--implementation", implementation)])
        .chain(name.abi.split('.').map(|tag| ("--abi", tag)));
    tags.map(|(option, tag)| (option, tag.to_owned())).collect()
}

fn linux_tags() -> Vec<(&'static str, String)> {
    let by_glibc = (5..=NEWEST_GLIBC_MINOR).map(|minor| format!("manylinux_2_{minor}_x86_64"));
    (by_glibc.chain(["manylinux2014_x86_64".to_owned()]))
        .map(|tag| ("--platform", tag))
        .collect()
}

/// pip reports no progress into a pipe, so the bar follows the largest file that it is writing.
fn showing_growth<T>(folder: &Path, bar: &ProgressBar, work: impl FnOnce() -> T) -> T {
    if bar.is_hidden() {
        return work();
    }
    thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            while done.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                bar.set_position(largest_file(folder));
            }
        });
        work()
    })
}

fn largest_file(folder: &Path) -> u64 {
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => largest_file(&entry.path()),
        metadata => metadata.map_or(0, |metadata| metadata.len()),
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(size).max().unwrap_or(0)
}
