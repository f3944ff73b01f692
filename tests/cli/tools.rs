//! `fatconf tools`, with a made-up release of ptxas and a script in place of pip.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use tempfile::TempDir;

use crate::support::{Run, command, write};

const WHEEL: &str = "nvidia_cuda_nvcc-99.0.1-py3-none-manylinux1_x86_64.whl";

/// A folder outside the checkout, with the wheel in it and an empty cache.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        let home = Self(TempDir::new().unwrap());
        let mut zip = zip::ZipWriter::new(fs::File::create(home.join(WHEEL)).unwrap());
        let options = zip::write::SimpleFileOptions::default();
        zip.start_file("nvidia/cu99/bin/ptxas", options).unwrap();
        zip.write_all(b"the tool").unwrap();
        zip.finish().unwrap();
        home.set_pip("exit 1");
        home
    }

    fn join(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn set_pip(&self, script: &str) {
        let pip = write(self.0.path(), "pip", format!("#!/bin/sh\n{script}"));
        fs::set_permissions(pip, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let path = format!("{}:{}", self.0.path().display(), env::var("PATH").unwrap());
        let mut command = command();
        command.env_clear().env("PATH", path);
        command.env("FATCONF_CACHE", "cache").current_dir(&self.0);
        command.arg("tools").args(line.split(' '));
        command
    }

    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// Starts a fetch, and waits until its pip has written half a wheel and hangs.
    fn hanging_fetch(&self) -> (Child, PathBuf) {
        self.run(&format!("pin {WHEEL}")).exits(0);
        fs::remove_dir_all(self.join("cache/wheels")).unwrap();
        self.set_pip(&format!(
            "for dest; do :; done; echo half >$dest/{WHEEL}; echo $$ >new; mv new pid; exec sleep 600"
        ));
        let mut fetch = self.command("fetch ptxas 99.0.1");
        let fetch = fetch.stderr(Stdio::null()).spawn().unwrap();
        eventually(|| self.join("pid").exists());
        let pid = fs::read_to_string(self.join("pid")).unwrap();
        (fetch, Path::new("/proc").join(pid.trim()).join("stat"))
    }
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let mut polls = (0..6000).inspect(|_| thread::sleep(Duration::from_millis(5)));
    assert!(polls.any(|_| holds()));
}

fn is_dead(stat: &Path) -> bool {
    fs::read_to_string(stat).map_or(true, |stat| stat.contains(") Z "))
}

#[test]
fn list_needs_no_cache_and_writes_none() {
    let home = Home::new();
    let table = home.run("list nvfatbin").exits(0).stdout;
    assert!(table.contains("7fb72f39eaca2097  not fetched"), "{table}");
    let json = home.run("list cuobjdump --json").exits(0).json();
    assert_eq!(json[0]["pins"][0]["package"], "nvidia-cuda-cuobjdump");
    assert!(json[0]["path"].is_null());
    assert!(!home.join("cache").exists());
}

#[test]
fn a_release_pinned_outside_a_checkout_can_be_used_at_once() {
    let home = Home::new();
    home.set_pip(&format!("for dest; do :; done; cp {WHEEL} $dest"));
    let pinned = home.run("pin ptxas 99.0.1").exits(0);
    assert!(pinned.stderr.contains("99.0.1: downloading with pip"));
    home.set_pip("exit 1");
    let path = home.run("path ptxas").exits(0).stdout;
    assert_eq!(fs::read(path.trim_end()).unwrap(), b"the tool");
    assert!(home.run("list").stdout.contains("cached"));
}

#[test]
fn nvcc_is_not_pinned_without_the_rest_of_its_tree() {
    let home = Home::new();
    let run = Run::of(home.command("pin nvcc 99.0.1").env("FATCONF_WHEELS", ".")).exits(2);
    assert!(run.stderr.contains("nvidia-cuda-cccl 99.0.*"), "{run:?}");
    assert!(!home.run("list").exits(0).stdout.contains("99.0.1"));
}

#[test]
fn in_a_checkout_the_pin_goes_to_the_producers_file() {
    let home = Home::new();
    fs::create_dir_all(home.join("producers/nvfatbin-sys")).unwrap();
    let json = home.run(&format!("pin {WHEEL} --json")).exits(0).json();
    assert_eq!(json["releases"][0]["tool"], "ptxas");
    let pins = fs::read_to_string(home.join("producers/pins.json")).unwrap();
    assert!(pins.contains(WHEEL), "{pins}");
}

#[test]
fn what_cannot_be_done_exits_2_with_the_cause() {
    let home = Home::new();
    write(home.0.path(), "a-1-py3-none-any.whl", "not a zip file");
    for (line, words) in [
        ("fetch ptxas 1.0", "ptxas 1.0 is not pinned"),
        ("fetch ptxas 12.9.86", "FATCONF_OFFLINE"),
        ("path nvdisasm", "no tool is called `nvdisasm`"),
        ("pin ptxas", "and its version"),
        (
            "pin a-1-py3-none-any.whl",
            "a-1-py3-none-any.whl cannot be used",
        ),
    ] {
        let run = Run::of(home.command(line).env("FATCONF_OFFLINE", "1")).exits(2);
        assert!(
            run.stderr.contains(words) && run.stdout.is_empty(),
            "{run:?}"
        );
    }
}

#[test]
fn a_terminated_fetch_takes_pip_and_its_files_along() {
    let home = Home::new();
    let (mut fetch, pip) = home.hanging_fetch();
    // SAFETY: the call touches no memory.
    unsafe { libc::kill(fetch.id().cast_signed(), libc::SIGTERM) };
    assert_eq!(fetch.wait().unwrap().signal(), Some(libc::SIGTERM));
    eventually(|| is_dead(&pip));
    assert_eq!(fs::read_dir(home.join("cache/staging")).unwrap().count(), 0);
}

#[test]
fn the_run_after_a_killed_fetch_starts_afresh() {
    let home = Home::new();
    let (mut fetch, pip) = home.hanging_fetch();
    fetch.kill().unwrap();
    fetch.wait().unwrap();
    eventually(|| is_dead(&pip));
    assert!(!home.run("list").stdout.contains("cached"));
    Run::of(
        home.command("fetch ptxas 99.0.1")
            .env("FATCONF_WHEELS", "."),
    )
    .exits(0);
    assert_eq!(fs::read_dir(home.join("cache/staging")).unwrap().count(), 0);
}
