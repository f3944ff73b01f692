//! `fatconf extract`

use std::fs;
use std::path::Path;

use crate::support::{fatconf, fixture, write};

fn names(folder: &Path) -> Vec<String> {
    let files = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = files
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

fn packed(codec: &str) -> Vec<u8> {
    fs::read(fixture(&format!("parameters/packed/{codec}"))).unwrap()
}

#[test]
fn equal_entries_get_files_of_their_own_with_the_original_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let input = write(
        folder.path(),
        "my lib.fatbin",
        ["none", "lz4", "zstd"].map(packed).concat(),
    );
    let out = folder.path().join("new folder");
    fatconf(["extract", &input, "-o", out.to_str().unwrap()]).exits(0);
    assert_eq!(
        names(&out),
        [0, 1, 2].map(|index| format!("my_lib.{index}.sm_80.cubin"))
    );
    let cubin = fs::read(fixture("parameters/size/12.9.86/20000")).unwrap();
    for name in names(&out) {
        assert!(fs::read(out.join(&name)).unwrap() == cubin, "{name}");
    }
}

#[test]
fn no_file_is_overwritten_and_a_second_run_adds_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mine = write(folder.path(), "zstd.0.sm_80.cubin", "mine");
    let input = fixture("parameters/packed/zstd");
    for _ in 0..2 {
        let run = fatconf([
            "extract",
            "--json",
            &input,
            "-o",
            folder.path().to_str().unwrap(),
        ]);
        assert_eq!(
            run.exits(0).json()["objects"][0]["file"],
            "zstd.0-2.sm_80.cubin"
        );
    }
    assert_eq!(names(folder.path()).len(), 2);
    assert_eq!(fs::read_to_string(mine).unwrap(), "mine");
}

#[test]
fn a_payload_that_cannot_be_unpacked_exits_1_and_spares_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let mut damaged = packed("zstd");
    damaged[16 + 56] ^= 1;
    let input = write(folder.path(), "k.fatbin", [damaged, packed("lz4")].concat());
    let out = folder.path().join("out");
    let run = fatconf(["extract", &input, "-o", out.to_str().unwrap()]).exits(1);
    assert!(run.stdout.contains("decompression_failed"), "{run:?}");
    assert_eq!(names(&out), ["k.1.sm_80.cubin"]);
}
