//! Ctrl-C leaves no temporary files.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use super::{names_in, small_container};
use crate::small_corpus::SmallCorpus;
use crate::support::{command, write};

/// Sends SIGTERM once `is_busy` holds. It is handled like SIGINT, which a background job ignores.
fn interrupt(command: &mut Command, is_busy: impl Fn() -> bool) {
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while !is_busy() {
        assert_eq!(child.try_wait().unwrap(), None, "it ended too soon");
        thread::sleep(Duration::from_millis(1));
    }
    let signal = format!("kill {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &signal])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}

#[test]
fn extract_leaves_only_whole_payloads() {
    let folder = TempDir::new().unwrap();
    let input = write(folder.path(), "k.fatbin", small_container().repeat(100_000));
    let out = folder.path().join("out");
    let mut extract = command();
    extract.args(["extract", &input, "-o"]).arg(&out);
    interrupt(&mut extract, || names_in(&out).len() > 100);
    let mut left = names_in(&out);
    left.retain(|name| !name.ends_with(".ptx"));
    assert_eq!(left, [""; 0]);
}

#[test]
fn an_export_leaves_no_staged_files() {
    let folder = TempDir::new().unwrap();
    let mut export = command();
    export.args(["corpus", "export"]).arg(folder.path());
    interrupt(&mut export, || {
        folder.path().join(".staging/cases").exists()
    });
    assert!(
        !names_in(folder.path())
            .iter()
            .any(|name| name.starts_with('.'))
    );
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn regen_leaves_no_scratch_folders() {
    let (small, tmp) = (SmallCorpus::new(), TempDir::new().unwrap());
    let mut regen = command();
    regen.args(["corpus", "regen", "--corpus"]).arg(&small.path);
    // A second folder beside the fixture's own is cuobjdump's.
    interrupt(regen.env("TMPDIR", tmp.path()), || {
        names_in(tmp.path()).len() > 1
    });
    assert_eq!(names_in(tmp.path()), [""; 0]);
}
