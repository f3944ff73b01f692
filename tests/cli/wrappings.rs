//! Folders and packages as inputs, and what commands say when they could not read all of one.

#![cfg(unix)]

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Run, command, fatconf, fixture, write};

fn folder_with(files: &[(&str, &str)]) -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, id) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::copy(fixture(id), path).unwrap();
    }
    let path = folder.path().display().to_string();
    (folder, path)
}

fn members(report: &Value) -> Vec<&Value> {
    let objects = report["objects"].as_array().unwrap().iter();
    objects.map(|it| &it["location"]["members"]).collect()
}

/// A gzip file whose content is too large to be kept in memory.
fn large_gzip(folder: &Path) -> String {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let fatbinary = fs::read(fixture("parameters/packed/zstd")).unwrap();
    encoder.write_all(&fatbinary).unwrap();
    encoder.write_all(&vec![0; 5 << 20]).unwrap();
    write(folder, "large.gz", encoder.finish().unwrap())
}

#[test]
fn a_folders_files_are_members_in_the_order_of_their_names() {
    let (folder, path) = folder_with(&[("b c/k.deb", "host/deb"), ("a.conda", "host/conda")]);
    write(folder.path(), "notes.txt", "No GPU code here.");
    symlink("a.conda", folder.path().join("alias")).unwrap();
    symlink("..", folder.path().join("b c/up")).unwrap();
    symlink("loop", folder.path().join("loop")).unwrap();
    symlink("nowhere", folder.path().join("dangling")).unwrap();
    let run = fatconf(["inspect", "--strict", "--json", "--digests", &path]);
    let report = run.exits(0).json();
    assert_eq!(report["input"]["format"], "folder");
    assert_eq!(
        members(&report),
        [
            &json!(["a.conda", "pkg-k.tar.zst", "lib/libk.so"]),
            &json!(["b c/k.deb", "data.tar.xz", "usr/lib/libk.so"])
        ]
    );
}

#[test]
fn a_link_out_of_a_folder_is_not_followed_and_not_concealed() {
    let (folder, path) = folder_with(&[]);
    symlink(fixture("host/conda"), folder.path().join("out")).unwrap();
    let run = fatconf(["inspect", "--strict", "--json", &path]);
    let report = run.exits(1).json();
    assert_eq!(report["objects"], json!([]));
    assert_eq!(report["limitations"][0]["code"], "unopened_member");
    assert_eq!(report["limitations"][0]["members"], json!(["out"]));

    write(folder.path(), "notes.txt", "No GPU code here.");
    let survey = fatconf(["survey", "--json", &path]).exits(0).json();
    assert_eq!(survey["total"]["objects"], 0);
    assert_eq!(survey["unreadable"][0]["path"], format!("{path}/out"));
}

#[test]
fn extraction_into_the_folder_does_not_read_what_it_writes() {
    let (_folder, path) = folder_with(&[("k.conda", "host/conda")]);
    let run = fatconf(["extract", &path, "-o", &format!("{path}/out")]).exits(0);
    assert!(run.stdout.contains("Wrote 1 of 1 payload"), "{run:?}");
}

#[test]
fn a_temporary_folder_that_fails_is_no_damage_in_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = large_gzip(folder.path());
    fatconf(["inspect", "--strict", &file]).exits(0);
    let output = folder.path().join("out").display().to_string();
    let commands: [&[&str]; 7] = [
        &["inspect"],
        &["inspect", "--json"],
        &["list"],
        &["list", "--json"],
        &["survey"],
        &["extract", "-o", &output],
        &["reduce", "--command", "true {}"],
    ];
    for arguments in commands {
        let mut command = command();
        command.env("TMPDIR", folder.path().join("missing"));
        let run = Run::of(command.args(arguments).arg(&file)).exits(2);
        assert!(run.stderr.contains("missing"), "{run:?}");
    }
}

#[test]
fn a_survey_does_not_pass_over_what_it_could_not_read() {
    let damaged = fixture("host/unopened/7z/in-a-wheel");
    let run = fatconf(["survey", &damaged, "--with", "target=sm_80"]).exits(1);
    let summary = "0 counted, 0 passed over, 1 partial, 0 unreadable";
    assert!(run.stdout.contains(summary), "{run:?}");
    let survey = fatconf(["survey", &damaged, "--json"]).exits(0).json();
    assert_eq!(
        survey["partial"][0]["limitations"],
        json!(["unopened_member"])
    );
}

#[test]
fn a_survey_searches_a_folders_files_of_no_known_format() {
    let (folder, path) = folder_with(&[]);
    let archive = fs::read(fixture("host/compressed/gzip/archive")).unwrap();
    write(
        folder.path(),
        "k.run",
        [b"#!/bin/sh\n", &archive[..]].concat(),
    );
    let survey = fatconf(["survey", &path, "--json"]).exits(0).json();
    assert_eq!(survey["total"]["kernels"], 1);
}

#[test]
fn reduce_goes_into_compressed_files_and_folders() {
    let (folder, path) = folder_with(&[("in/libk.so.gz", "host/compressed/gzip/library")]);
    let output = format!("{path}/small");
    let program = env!("CARGO_BIN_EXE_fatconf");
    let has_kernel = format!(r#"sh -c '"$0" inspect "$1" | grep -q "1 kernel"' '{program}' {{}}"#);
    for input in ["in/libk.so.gz", "in"] {
        let input = format!("{path}/{input}");
        let arguments = ["reduce", &input, "--command", &has_kernel, "-o", &output];
        fatconf(arguments).exits(0);
        let reduced = fs::read_to_string(folder.path().join("small")).unwrap();
        assert!(reduced.contains(".entry k"), "{reduced}");
    }
}

#[test]
fn reduce_says_when_it_could_not_look_inside() {
    let input = fixture("host/unopened/7z/in-a-wheel");
    let run = fatconf(["reduce", &input, "--command", "false {}"]).exits(1);
    assert!(run.stdout.contains("The input is partial"), "{run:?}");
}
