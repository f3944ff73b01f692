//! `fatconf check`, with a script that replays an edited recording in place of cuobjdump.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod compiled;
mod live;

use std::fs::{self, File};
use std::io::Write;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{Run, command, fixture, root};

const FIXTURE: &str = "parameters/packed/zstd";
const WHEEL: &str = "nvidia_cuda_cuobjdump-99.0.1-py3-none-manylinux1_x86_64.whl";

/// Prints what the recording below it has for its arguments, with the blank lines that a recording drops.
const REPLAY: &str = r#"#!/bin/sh
[ "$1" = --version ] && exec echo 'Cuda compilation tools, release 99.0, V99.0.1'
exec awk -v asked="\$ cuobjdump $*" '
    $0 == asked { found = 1 }
    found && /^\| (Fatbin|symbols:|Resource usage:|64bit|\.)/ { print "" }
    found && /^\|/ { print substr($0, 3) }
    found && /^!/ { print substr($0, 3) > "/dev/stderr" }
    found && /^exit/ { exit $2 }
' <<'END'
"#;

/// A cache in which the script is pinned as a release of cuobjdump.
struct Replay(TempDir);

impl Replay {
    fn new(edit: impl FnOnce(String) -> String) -> Self {
        let replay = Self(TempDir::new().unwrap());
        let recording = root().join(format!("corpus/recordings/{FIXTURE}.txt"));
        let recording = edit(fs::read_to_string(recording).unwrap());

        let mut zip = zip::ZipWriter::new(File::create(replay.0.path().join(WHEEL)).unwrap());
        let options = zip::write::SimpleFileOptions::default().unix_permissions(0o755);
        (zip.start_file("nvidia/cu99/bin/cuobjdump", options)).unwrap();
        writeln!(zip, "{REPLAY}{}\nEND", recording.trim_end()).unwrap();
        zip.finish().unwrap();
        replay.run(&["tools", "pin", WHEEL]).exits(0);
        replay
    }

    fn run(&self, arguments: &[&str]) -> Run {
        let folder = self.0.path();
        let mut command = command();
        command.current_dir(folder).args(arguments);
        command.env("FATCONF_CACHE", folder.join("cache"));
        Run::of(command.env("FATCONF_PINS", folder.join("pins.json")))
    }

    fn check(&self, more: &[&str]) -> Run {
        let file = fixture(FIXTURE);
        self.run(&[&["check", "--cuobjdump", "99.0.1", &file], more].concat())
    }
}

#[test]
fn the_sample_decides_whether_parameters_are_compared() {
    let replay = Replay::new(|recording| recording);
    let parameters = |more| {
        let result = replay.check(more).exits(0).json();
        assert_eq!(result["verdict"], "agrees");
        result["inputs"][0]["topics"]["parameters"].clone()
    };
    // The total and the count, and six facts of the one parameter.
    let compared = json!({"agreed": 8, "differed": 0, "not_compared": 0});
    assert_eq!(parameters(&["--json"]), compared);
    let left = json!({"agreed": 0, "differed": 0, "not_compared": 3});
    assert_eq!(parameters(&["--json", "--sample", "0"]), left);
    let text = replay.check(&["--sample", "0"]).stdout;
    assert!(text.contains("0 of 1 cubins"), "{text}");
}

#[test]
fn a_difference_shows_the_field_the_kernel_and_both_values() {
    let replay = Replay::new(|it| it.replace("Size    : 0x4e20", "Size    : 0xe20"));
    let text = replay.check(&[]).exits(1).stdout;
    let expected = "objects.0.kernels.0.parameters.0.size (k)\n  \
                    cuobjdump  3616\n  analyser   20000\n";
    assert!(
        text.contains("DIFFERS") && text.ends_with(expected),
        "{text}"
    );
}

#[test]
fn an_entry_that_only_cuobjdump_walks_is_a_difference() {
    let ptx = "|\n| Fatbin ptx code:\n| ====\n| arch = sm_90\n| code version = [8,8]\n\
               | host = linux\n| compile_size = 64bit\nexit 0";
    // With no cubin in the list, no further dump is taken that would have to show the entry too.
    let replay = Replay::new(|it| {
        it.replacen("exit 0", ptx, 1)
            .replace("| ELF file", "! ELF file")
    });
    let result = replay.check(&["--json"]).exits(1).json();
    let expected = json!([{
        "path": "objects", "members": [], "kernel": null,
        "oracle": {"kind": "ptx", "target": "sm_90"}, "analyser": null,
    }]);
    assert_eq!(result["inputs"][0]["differences"], expected);
}

#[test]
fn an_entry_that_only_the_analyser_finds_is_a_difference() {
    let replay = Replay::new(|_| String::new());
    let result = replay.check(&["--json"]).exits(1).json();
    let difference = &result["inputs"][0]["differences"][0];
    assert_eq!(difference["path"], "objects.0");
    assert_eq!(difference["oracle"], json!(null));
}

#[test]
fn a_run_that_compared_nothing_is_no_agreement() {
    let refusal = "$ cuobjdump -all input.bin\n! cuobjdump fatal   : Uncompress failed\nexit 1\n";
    let run = Replay::new(|_| refusal.to_owned()).check(&[]).exits(2);
    assert!(!run.stdout.contains("agrees"), "{run:?}");
    assert!(run.stdout.contains("refuses: Uncompress failed"), "{run:?}");
    assert_eq!(run.stderr, "fatconf: nothing could be compared\n");
}

#[test]
fn words_that_are_not_understood_are_an_error() {
    let replay = Replay::new(|recording| recording.replace("REG:4", "REGS:4"));
    let error = replay.check(&[]).exits(2).stderr;
    assert!(
        error.contains("zstd.fatbin: `cuobjdump -all -res-usage` printed"),
        "{error}"
    );
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let replay = Replay::new(|recording| recording);
    let run = replay.check(&["missing", "recording", &fixture(FIXTURE), "--json"]);
    let result = run.exits(2).json();
    assert_eq!(result["inputs"].as_array().unwrap().len(), 2);
    assert_eq!(result["errors"].as_array().unwrap().len(), 2);
    assert_eq!(result["verdict"], json!(null));

    let error = replay.run(&["check", "--cuobjdump", "1.2", "x"]).exits(2);
    assert!(error.stderr.contains("13.4.92"), "{error:?}");
}
