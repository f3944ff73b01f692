use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{fatconf, fixture, write};

/// Three sound files of GPU code, one that is cut short, and one of text.
fn folder() -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let read = |id| fs::read(fixture(id)).unwrap();
    let path = folder.path();
    fs::create_dir(path.join("sub folder")).unwrap();
    write(path, "cut.fatbin", &read("parameters/packed/lz4")[..40]);
    write(path, "notes.txt", "no GPU code");
    write(path, "old.cubin", read("parameters/size/12.9.86/16"));
    write(
        path,
        "sub folder/new.cubin",
        read("parameters/size/13.4.92/20000"),
    );
    write(
        path,
        "sub folder/packed.fatbin",
        read("parameters/packed/zstd"),
    );
    let name = path.display().to_string();
    (folder, name)
}

#[test]
fn a_folder_is_counted_past_its_bad_files() {
    let (_folder, path) = folder();
    let json = fatconf(["survey", "missing.so", &path, "--json"])
        .exits(0)
        .json();
    let features = &json["features"];
    assert_eq!(features["target"]["sm_80"]["kernels"], 3);
    assert_eq!(features["record"]["v1"]["kernels"], 1);
    assert_eq!(features["record"]["v2"]["kernels"], 2);
    assert_eq!(features["attribute"]["0x45"]["objects"], 2);
    assert_eq!(features["abi"]["8"]["files"], 1);
    assert_eq!(features["toolkit"]["12.9"]["files"], 2);
    assert_eq!(features["codec"]["zstd"]["unpacked_bytes"], 28_968);
    assert_eq!(features["limitation"]["truncated"]["files"], 1);
    assert_eq!(json["passed_over"], 1);
    assert_eq!(json["unreadable"][0]["path"], "missing.so");
}

#[test]
fn files_are_listed_by_feature() {
    let (_folder, path) = folder();
    let listed = |features: &[&str]| {
        let with = features.iter().flat_map(|feature| ["--with", feature]);
        let run = fatconf(["survey", &path].into_iter().chain(with));
        let names = ["cut.fatbin", "old.cubin", "new.cubin", "packed.fatbin"];
        let names = Vec::from_iter(names.into_iter().filter(|name| run.stdout.contains(name)));
        run.exits(if names.is_empty() { 1 } else { 0 });
        names
    };
    assert_eq!(listed(&["record=v2"]), ["new.cubin", "packed.fatbin"]);
    assert_eq!(listed(&["record=v2", "abi=7"]), ["packed.fatbin"]);
    assert_eq!(listed(&["limitation=truncated"]), ["cut.fatbin"]);
    assert_eq!(listed(&["target=sm_90"]), [""; 0]);
}

#[cfg(unix)]
#[test]
fn links_count_a_file_once_and_loops_end() {
    let (folder, path) = folder();
    std::os::unix::fs::symlink("old.cubin", folder.path().join("alias.cubin")).unwrap();
    std::os::unix::fs::symlink("..", folder.path().join("sub folder/up")).unwrap();
    let json = fatconf(["survey", &path, &path, "--json"]).exits(0).json();
    assert_eq!(
        (&json["total"]["kernels"], &json["unreadable"]),
        (&json!(3), &json!([]))
    );
}

#[test]
fn nothing_to_read_is_an_error() {
    let run = fatconf(["survey", "missing.so"]).exits(2);
    assert!(run.stderr.contains("missing.so"), "{}", run.stderr);
}
