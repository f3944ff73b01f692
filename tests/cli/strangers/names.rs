//! The names of members: long, hostile to a shell, or hostile to a terminal.

use std::process::Stdio;

use tempfile::TempDir;

use super::{capped, small_container, zip_of};
use crate::support::{Run, command, fatconf, write};

/// Each object's place has 28 KB of names, so a copy for each would pass the cap.
const OBJECTS: usize = 2000;
const CAP_MEGABYTES: u32 = 50;

fn long_name() -> String {
    "n".repeat(4000)
}

fn under_long_names(levels: usize, innermost: Vec<u8>) -> TempDir {
    let nest = |inner: Vec<u8>, _| zip_of([(long_name(), &*inner)]);
    let folder = TempDir::new().unwrap();
    write(folder.path(), "deep.zip", (0..levels).fold(innermost, nest));
    write(folder.path(), "one.fatbin", small_container());
    folder
}

fn many_containers() -> TempDir {
    under_long_names(7, small_container().repeat(OBJECTS))
}

fn many_members(content: &[u8]) -> TempDir {
    under_long_names(7, zip_of((0..OBJECTS).map(|n| (n.to_string(), content))))
}

fn run(folder: &TempDir, arguments: &[&str]) -> Run {
    Run::of(&mut capped(CAP_MEGABYTES, folder.path(), arguments))
}

#[test]
fn long_names_are_shared_and_every_object_is_judged() {
    for folder in [many_containers(), many_members(&small_container())] {
        let loads = run(&folder, &["loads", "deep.zip", "--gpu", "7.5", "--native"]).exits(1);
        assert!(loads.stdout.contains("0 of 2000 modules"));
        assert!(loads.stdout.contains(&(long_name() + ": ").repeat(7)));
    }
    let diff = run(
        &many_containers(),
        &["diff", "deep.zip", "deep.zip", "--json"],
    );
    assert_eq!(diff.exits(0).json()["unchanged_objects"], OBJECTS);
}

#[test]
fn long_names_are_printed_without_being_kept() {
    let folder = many_containers();
    for (arguments, status) in [
        (&["diff", "deep.zip", "one.fatbin"][..], 1),
        (&["list", "--all", "deep.zip"], 0),
    ] {
        let mut command = capped(CAP_MEGABYTES, folder.path(), arguments);
        Run::of(command.stdout(Stdio::null())).exits(status);
    }
}

#[test]
fn what_keeps_each_place_stops_at_a_limit_and_says_so() {
    let roomy =
        |folder: &TempDir, arguments: &[&str]| Run::of(&mut capped(1024, folder.path(), arguments));
    let folder = many_containers();
    let extracted = roomy(&folder, &["extract", "deep.zip", "-o", "out"]).exits(1);
    assert!(
        extracted
            .stdout
            .contains("pass the limit of 33554432 bytes")
    );

    let folder = many_members(&small_container());
    let surveyed = roomy(&folder, &["survey", "deep.zip"]);
    assert!(
        surveyed.stdout.contains("limit_exceeded"),
        "{}",
        surveyed.stderr
    );

    let folder = many_members(&small_container()[..20]);
    let damaged = roomy(&folder, &["inspect", "--strict", "deep.zip"]).exits(1);
    assert!(damaged.stdout.contains("pass the limit of 33554432 bytes"));
}

#[test]
fn a_name_never_reaches_a_commands_shell() {
    let folder = TempDir::new().unwrap();
    let name = "k;touch CANARY;.cubin";
    write(
        folder.path(),
        "w.whl",
        zip_of([(name.to_owned(), &*small_container())]),
    );
    write(folder.path(), name, small_container());
    for input in ["w.whl", name] {
        let arguments = [
            "reduce",
            input,
            "--command",
            "sh -c 'echo {} >>seen; test {}'",
        ];
        Run::of(command().current_dir(folder.path()).args(arguments)).exits(0);
    }
    assert!(!folder.path().join("CANARY").exists());
    let seen = std::fs::read_to_string(folder.path().join("seen")).unwrap();
    assert!(
        seen.contains("/input.") && !seen.contains("cubin"),
        "{seen}"
    );
}

#[test]
fn json_escapes_what_a_terminal_would_obey() {
    let folder = TempDir::new().unwrap();
    let name = "é\u{9b}31m\u{202e}\u{7f}.fatbin";
    let file = write(
        folder.path(),
        "a.zip",
        zip_of([(name.to_owned(), &*small_container())]),
    );
    for arguments in [
        &["inspect"][..],
        &["list"],
        &["loads", "--gpu", "8.0"],
        &["survey"],
    ] {
        let run = fatconf([arguments, &[&file, "--json"]].concat()).exits(0);
        assert!(
            run.stdout.contains(r"é\u009b31m\u202e\u007f.fatbin"),
            "{run:?}"
        );
        assert!(run.json().to_string().contains(name));
    }
}
