use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, fatconf, fixture, write};

fn diff_of(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>, options: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let (old, new) = (
        write(folder.path(), "old", old),
        write(folder.path(), "new", new),
    );
    fatconf([&["diff", &old, &new], options].concat())
}

fn read(id: &str) -> Vec<u8> {
    fs::read(fixture(id)).unwrap()
}

/// A PTX module whose kernels are given as `name(parameters) { body }`.
fn module(kernels: &[&str]) -> String {
    let kernels = String::from_iter(kernels.iter().map(|kernel| format!(".entry {kernel}\n")));
    format!(".version 8.0\n.target sm_80\n.address_size 64\n{kernels}")
}

/// An `ar` archive of PTX modules.
fn archive(modules: &[&[&str]]) -> String {
    let members = modules.iter().enumerate().map(|(index, kernels)| {
        let text = module(kernels);
        let (size, padding) = (text.len(), "\n".repeat(text.len() % 2));
        format!(
            "{:<16}{:<12}{:<6}{:<6}{:<8}{size:<10}`\n{text}{padding}",
            format!("{index}.ptx/"),
            0,
            0,
            0,
            644
        )
    });
    format!("!<arch>\n{}", String::from_iter(members))
}

/// Each kernel that is named, as `status name`.
fn named(diff: &Value) -> Vec<String> {
    let objects = diff["objects"].as_array().unwrap().iter();
    let kernels = objects.flat_map(|object| object["kernels"].as_array().unwrap());
    let describe = |k: &Value| {
        format!(
            "{} {}",
            k["status"].as_str().unwrap(),
            k["name"].as_str().unwrap()
        )
    };
    kernels.map(describe).collect()
}

#[test]
fn packing_makes_no_difference() {
    let zstd = read("parameters/packed/zstd");
    for other in ["parameters/packed/lz4", "parameters/size/12.9.86/20000"] {
        let run = diff_of(read(other), &zstd, &[]).exits(0);
        assert!(run.stdout.contains("is the same"), "{}", run.stdout);
    }
}

#[test]
fn patched_code_names_just_its_kernel() {
    let twin = |name| read(&format!("cubin/patched-code/{name}"));
    let json = diff_of(twin("original"), twin("patched"), &["--json"])
        .exits(1)
        .json();
    assert_eq!(named(&json), ["changed checksum"]);
    let changes = json["objects"][0]["kernels"][0]["changes"]
        .as_array()
        .unwrap();
    assert_eq!(
        Vec::from_iter(changes.iter().map(|c| &c["aspect"])),
        ["code"]
    );
}

#[test]
fn a_changed_signature_shows_both_values() {
    let sized = |size| read(&format!("parameters/size/12.9.86/{size}"));
    let json = diff_of(sized(16), sized(20000), &["--json"])
        .exits(1)
        .json();
    let changes = json["objects"][0]["kernels"][0]["changes"]
        .as_array()
        .unwrap();
    let size =
        json!({"aspect": "signature", "field": "parameters.0.size", "old": 16, "new": 20000});
    assert!(changes.contains(&size), "{changes:?}");
}

#[test]
fn only_kernels_that_differ_are_named() {
    let old = module(&["steady() { ret; }", "edited() { ret; }", "gone() { ret; }"]);
    let new = module(&[
        "fresh() { ret; }",
        "edited() { exit; }",
        "steady() { ret; }",
    ]);
    let json = diff_of(&old, &new, &["--json"]).exits(1).json();
    assert_eq!(
        named(&json),
        ["changed edited", "removed gone", "added fresh"]
    );
    assert!(!diff_of(&old, &new, &[]).stdout.contains("steady"));
}

#[test]
fn objects_pair_by_content_where_names_repeat_and_places_change() {
    let (first, second) = ("k() { ret; }", "k() { exit; }");
    let old = archive(&[&[first, "a() { ret; }"], &[second, "b() { ret; }"]]);
    let new = archive(&[
        &["c() { ret; }"],
        &[second, "b() { trap; }", "d() { ret; }"],
        &[first, "a() { ret; }"],
    ]);
    let json = diff_of(old, new, &["--json"]).exits(1).json();
    assert_eq!(named(&json), ["added c", "changed b", "added d"]);
    assert_eq!(json["objects"][1]["old"]["members"], json!(["1.ptx"]));
    assert_eq!(json["unchanged_objects"], 1);
}

#[test]
fn a_kernel_that_moves_to_another_object_is_unchanged() {
    let (a, b) = ("a() { ret; }", "b() { exit; }");
    let json = diff_of(archive(&[&[a, b]]), archive(&[&[a], &[b]]), &["--json"])
        .exits(1)
        .json();
    assert_eq!(named(&json), [""; 0]);
    assert_eq!(json["kernels"]["unchanged"], 2);
}

#[test]
fn a_partial_input_is_never_just_the_same() {
    let partial = read("parameters/unknown-record");
    let run = diff_of(&partial, &partial, &[]).exits(0);
    assert!(
        run.stdout.contains("is partial") && !run.stdout.contains("same"),
        "{}",
        run.stdout
    );

    let with_tail = |tail: &[u8]| [&read("parameters/packed/lz4"), tail].concat();
    let json = diff_of(with_tail(b"one tail"), with_tail(b"another!"), &["--json"])
        .exits(1)
        .json();
    assert_eq!(
        (&json["same"], &json["complete"]),
        (&json!(false), &json!(false))
    );
    assert_eq!(json["uncompared_bytes"], true);
}

#[test]
fn a_kernel_that_cannot_be_read_is_not_called_removed() {
    let whole = read("parameters/packed/zstd");
    let json = diff_of(&whole, &whole[..whole.len() - 64], &["--json"])
        .exits(1)
        .json();
    assert_eq!(named(&json), [""; 0]);
}

#[test]
fn of_equal_copies_as_many_pair_as_both_files_have() {
    let one = read("parameters/packed/zstd");
    let counts = |old: usize, new: usize, status| {
        let json = diff_of(one.repeat(old), one.repeat(new), &["--json"])
            .exits(status)
            .json();
        assert_eq!(json["unchanged_objects"], old.min(new));
        ["added", "removed", "unchanged"].map(|key| json["kernels"][key].as_u64().unwrap())
    };
    assert_eq!(counts(3, 3, 0), [0, 0, 3]);
    assert_eq!(counts(3, 1, 1), [0, 2, 1]);
    assert_eq!(counts(1, 3, 1), [2, 0, 1]);
}

#[test]
fn a_kernel_is_named_once_with_its_targets_and_in_cpp() {
    let run = diff_of(read("parameters/packed/zstd"), read("size/copies"), &[]).exits(1);
    assert!(
        run.stdout
            .starts_with("Kernels: 1 added, 1 removed, 0 changed"),
        "{}",
        run.stdout
    );
    assert_eq!(run.stdout.matches("fill").count(), 1, "{}", run.stdout);
    assert!(
        run.stdout.contains("added fill<float>(float*)\n  sm_80,86"),
        "{}",
        run.stdout
    );
}

#[test]
fn many_differences_fit_a_screen_unless_all_are_asked_for() {
    let many = |body: &str| {
        let kernels = Vec::from_iter((0..200).map(|n| format!("k{n}() {{ {body}; }}")));
        module(&Vec::from_iter(kernels.iter().map(String::as_str)))
    };
    let lines = |options| {
        diff_of(many("ret"), many("exit"), options)
            .exits(1)
            .stdout
            .lines()
            .count()
    };
    assert!(lines(&[]) < 30 && lines(&["--all"]) > 400);
}

#[test]
fn a_filter_decides_what_counts_and_must_match_something() {
    let old = module(&["steady() { ret; }", "edited() { ret; }"]);
    let new = module(&[
        "steady() { ret; }",
        "edited() { exit; }",
        "fresh() { ret; }",
    ]);
    diff_of(&old, &new, &["--kernel", "steady"]).exits(0);
    let json = diff_of(&old, &new, &["--kernel", "fresh", "--json"])
        .exits(1)
        .json();
    assert_eq!(named(&json), ["added fresh"]);
    assert_eq!(json["objects"][0]["status"], "changed");
    diff_of(&old, &new, &["--target", "sm_80"]).exits(1);
    for filter in [["--kernel", "absent"], ["--target", "sm_90"]] {
        diff_of(&old, &new, &filter).exits(2);
    }
}

#[test]
fn files_that_were_not_opened_are_never_the_same_code() {
    let unopened = |byte| [&b"7z\xbc\xaf\x27\x1c\0\x04"[..], &[byte; 64]].concat();
    let run = diff_of(unopened(1), unopened(2), &[]).exits(1);
    assert!(
        run.stdout.contains("is partial") && !run.stdout.contains("same"),
        "{}",
        run.stdout
    );
}
