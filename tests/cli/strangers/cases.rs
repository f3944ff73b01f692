//! Case files and corpora that ask for too much, or reach outside their folder.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use tempfile::TempDir;

use super::{capped, names_in};
use crate::small_corpus::SmallCorpus;
use crate::support::{Run, write};

const EMPTY_SHA256: &str = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

/// With no tool at hand, so that only a refusal made before any is fetched can say the right words.
fn offline(folder: &Path, arguments: &[&str]) -> Run {
    let mut command = capped(1024, folder, arguments);
    command
        .env("FATCONF_CACHE", folder.join("cache"))
        .env("FATCONF_OFFLINE", "1");
    Run::of(command.env_remove("FATCONF_WHEELS"))
}

#[track_caller]
fn assert_refused(case: &str, words: &str) {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "case.yaml", case);
    write(folder.path(), "helper.yaml", "");
    for arguments in [
        &["repro", "case.yaml"][..],
        &["repro", "case.yaml", "--trust"],
        &["corpus", "add", "case.yaml", "--corpus", "new"],
    ] {
        let run = offline(folder.path(), arguments).exits(2);
        assert!(run.stderr.contains(words), "{arguments:?}: {}", run.stderr);
        assert!(!folder.path().join("new").exists());
    }
}

fn case_with(more: &str, parts: &str) -> String {
    format!("about: x\n{more}\nsteps: [concat: {{parts: {parts}, output: k.bin}}]\nexpect: {{}}\n")
}

fn list_of(count: usize, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(", ")
}

#[test]
fn a_matrix_of_large_fixtures_is_refused_before_any_is_built() {
    let matrix = format!("matrix: {{n: [{}]}}", list_of(512, |n| n.to_string()));
    for parts in [
        "{zeros: 250000000}",
        "{repeat: {count: 10000000, text: 'twenty bytes or more'}}",
    ] {
        assert_refused(&case_with(&matrix, parts), "MiB for one command");
    }
}

#[test]
fn work_that_builds_nothing_is_limited_too() {
    let row = list_of(5000, |n| format!("k{n}: x"));
    let tags = r#"tags: {repeat: 1000000, item: "${m.k4999}"}"#;
    let wide = format!("matrix: {{m: {{row: {{{row}}}}}}}\n{tags}");
    assert_refused(&case_with(&wide, "[]"), "limit of 10000000 steps");

    let axes = format!("matrix: {{{}}}", list_of(65, |n| format!("a{n}: [x]")));
    assert_refused(&case_with(&axes, "[]"), "limit of 64 axes");
}

#[test]
fn the_cases_of_a_corpus_share_one_budget() {
    let small = SmallCorpus::new();
    let tags = format!("tags: {{repeat: 2000, item: {}}}", "x".repeat(100_000));
    for name in ["a", "b", "c"] {
        write(
            &small.path,
            &format!("cases/{name}.yaml"),
            case_with(&tags, "[]"),
        );
    }
    let mut list = capped(2048, &small.path, &["corpus", "list", "--corpus", "."]);
    let run = Run::of(&mut list).exits(2);
    assert!(
        run.stderr.contains("the cases together expand beyond"),
        "{}",
        run.stderr
    );
}

#[test]
fn an_attachment_is_never_taken_for_a_case() {
    let case =
        format!("about: x\nattached: {{file: helper.yaml, sha256: {EMPTY_SHA256}}}\nexpect: {{}}");
    assert_refused(&case, "would be taken for a case");
}

#[test]
fn a_corpus_is_never_left_through_a_link() {
    for linked in [
        "fixtures",
        "recordings/target",
        "cases/target/synonym.yaml",
        "lock.json",
    ] {
        let (small, outside) = (SmallCorpus::new(), TempDir::new().unwrap());
        let link = small.path.join(linked);
        let canary = write(outside.path(), "canary", "tweet: [");
        if link.is_dir() {
            fs::remove_dir_all(&link).unwrap();
            symlink(outside.path(), &link).unwrap();
        } else {
            fs::remove_file(&link).unwrap();
            symlink(&canary, &link).unwrap();
        }
        for command in ["regen", "list"] {
            let run = offline(&small.path, &["corpus", command, "--corpus", "."]).exits(2);
            assert!(run.stderr.contains("is a symbolic link"), "{}", run.stderr);
            assert!(!run.stderr.contains("tweet"), "{}", run.stderr);
        }
        assert_eq!(names_in(outside.path()), ["canary"]);
    }
}

#[test]
fn an_export_is_never_written_through_a_link() {
    let (small, folder) = (SmallCorpus::new(), TempDir::new().unwrap());
    let (export, outside) = (folder.path().join("export"), folder.path().join("outside"));
    fs::create_dir(&export).unwrap();
    fs::create_dir(&outside).unwrap();
    symlink(&outside, export.join("fixtures")).unwrap();
    let arguments = [
        "corpus",
        "export",
        export.to_str().unwrap(),
        "--corpus",
        ".",
    ];
    let run = offline(&small.path, &arguments).exits(2);
    assert!(
        run.stderr.contains("fixtures is a symbolic link"),
        "{}",
        run.stderr
    );
    assert_eq!(names_in(&outside), [""; 0]);
}

#[test]
fn a_corpus_may_itself_be_reached_through_a_link() {
    let (small, folder) = (SmallCorpus::new(), TempDir::new().unwrap());
    symlink(&small.path, folder.path().join("link")).unwrap();
    offline(folder.path(), &["corpus", "list", "--corpus", "link"]).exits(0);
}
