//! `fatconf run`, with subjects written in `sh`.
#![cfg(unix)]

use std::fs;

use serde_json::{Value, json};

use crate::small_corpus::SmallCorpus;
use crate::support::{Run, fatconf, write};

const SYNONYM: &str = "target/synonym/compute_80";

/// Bugs as edits of the program's own pretty JSON, joined into one line.
const DROP_V2: &str = r#"s/"parameters":\[{[^]]*"record":"v2"[^]]*\]/"parameters":[]/"#;
const COMPARE_STRINGS: &str = r#"/"payload_target":"compute/{s/"consistent"/"conflict"/;s/"inspection":"complete"/"inspection":"partial"/;s/"payloads":"complete"/"payloads":"partial"/;}"#;

pub fn script(small: &SmallCorpus, body: &str) -> String {
    let path = write(small.path.parent().unwrap(), "subject.sh", body);
    format!("sh '{path}' {{}}")
}

/// A subject that is the analyser with a bug.
pub fn wrapper(small: &SmallCorpus, bug: Bug) -> String {
    let edit = match bug {
        Bug::DropsV2 => DROP_V2,
        Bug::ComparesStrings => COMPARE_STRINGS,
    };
    let program = env!("CARGO_BIN_EXE_fatconf");
    script(
        small,
        &format!("'{program}' inspect --json \"$1\" | tr -d ' \\n' | sed '{edit}'"),
    )
}

#[derive(Clone, Copy)]
pub enum Bug {
    DropsV2,
    ComparesStrings,
}

pub fn run(small: &SmallCorpus, subject: &str, more: &[&str]) -> Run {
    let corpus = small.path.to_str().unwrap();
    fatconf([&["run", "--corpus", corpus, "--subject", subject], more].concat())
}

pub fn with_result(results: &Value, result: &str) -> Vec<String> {
    let fixtures = results["fixtures"].as_array().unwrap().iter();
    let ids: Vec<_> = (fixtures.filter(|fixture| fixture["result"] == result))
        .map(|fixture| fixture["id"].as_str().unwrap().to_owned())
        .collect();
    assert_eq!(results["summary"][result], ids.len());
    ids
}

pub fn own_program() -> String {
    format!("'{}' inspect --json {{}}", env!("CARGO_BIN_EXE_fatconf"))
}

#[test]
fn the_program_passes_as_an_outside_subject() {
    let results = run(&SmallCorpus::new(), &own_program(), &["--json"])
        .exits(0)
        .json();
    let all = results["fixtures"].as_array().unwrap().len();
    let summary = json!({"pass": all, "wrong": 0, "concealed": 0, "refused": 0, "crash": 0, "timeout": 0, "unsupported": 0});
    assert_eq!(results["summary"], summary);
}

#[test]
#[ignore = "starts the program once for every fixture"]
fn the_program_passes_the_whole_built_in_corpus_as_an_outside_subject() {
    let results = fatconf(["run", "--json", "--subject", &own_program()])
        .exits(0)
        .json();
    let listed = fatconf(["corpus", "list", "--json"]).exits(0).json();
    assert_eq!(results["summary"]["pass"], listed.as_array().unwrap().len());
}

#[test]
fn the_analyser_and_the_built_in_corpus_are_the_default() {
    let output = fatconf(["run", "target/synonym/"]).exits(0).stdout;
    assert!(output.ends_with("ok: 2 passed\n"), "{output}");
}

#[test]
fn dropping_v2_parameters_is_concealed() {
    let small = SmallCorpus::new();
    let results = run(&small, &wrapper(&small, Bug::DropsV2), &["--json"])
        .exits(1)
        .json();
    assert_eq!(
        with_result(&results, "concealed"),
        [
            "parameters/size/12.9.86/20000",
            "parameters/size/13.4.92/20000"
        ]
    );
    assert!(with_result(&results, "wrong").is_empty());
}

#[test]
fn comparing_targets_as_strings_is_wrong() {
    let small = SmallCorpus::new();
    let results = run(&small, &wrapper(&small, Bug::ComparesStrings), &["--json"])
        .exits(1)
        .json();
    assert_eq!(with_result(&results, "wrong"), [SYNONYM]);
    assert!(with_result(&results, "concealed").is_empty());
}

#[test]
fn each_way_of_failing_has_its_own_heading() {
    let small = SmallCorpus::new();
    for (body, result) in [
        ("exit 2", "refused"),
        ("exit 1", "crash"),
        ("kill -ABRT $$", "crash"),
        ("echo no report", "crash"),
        ("echo '[]'", "crash"),
        ("echo '{}'", "unsupported"),
    ] {
        let results = run(&small, &script(&small, body), &["--json", SYNONYM])
            .exits(1)
            .json();
        assert_eq!(with_result(&results, result), [SYNONYM], "{body}");
    }
}

#[test]
fn an_empty_report_compares_nothing_in_any_class() {
    let small = SmallCorpus::new();
    let output = run(&small, &script(&small, "echo '{}'"), &[])
        .exits(1)
        .stdout;
    assert!(
        output.ends_with("FAILED: nothing was compared\n"),
        "{output}"
    );
    run(&small, &own_program(), &["no such fixture"]).exits(1);
}

#[test]
fn a_hang_is_a_timeout() {
    let small = SmallCorpus::new();
    let subject = script(&small, "sleep 600 & sleep 600");
    let results = run(&small, &subject, &["--json", "--timeout", "0.1", SYNONYM])
        .exits(1)
        .json();
    assert_eq!(with_result(&results, "timeout"), [SYNONYM]);
}

#[test]
fn a_subject_cannot_harm_the_corpus() {
    let small = SmallCorpus::new();
    run(&small, &script(&small, "echo > \"$1\""), &[SYNONYM]).exits(1);
    run(&small, &own_program(), &[SYNONYM]).exits(0);
}

#[test]
fn a_subject_that_cannot_run_is_a_usage_error() {
    let small = SmallCorpus::new();
    for (subject, words) in [
        ("no-such-reader {}", "cannot run no-such-reader"),
        ("cat", "needs `{}`"),
        ("cat '{}", "quote"),
    ] {
        assert!(run(&small, subject, &[]).exits(2).stderr.contains(words));
    }
    let typo = run(&small, "cat {}", &["--fields", "objects.kernel"]).exits(2);
    assert!(typo.stderr.contains("did you mean `kernels`"));
}

#[test]
fn an_undeclared_input_is_not_run() {
    let small = SmallCorpus::new();
    let results = run(
        &small,
        &script(&small, "exit 1"),
        &["--json", "--inputs", "cubin"],
    )
    .exits(1)
    .json();
    assert!(
        with_result(&results, "unsupported")
            .iter()
            .all(|id| id.starts_with("target/"))
    );
    assert!(
        with_result(&results, "crash")
            .iter()
            .all(|id| id.starts_with("parameters/"))
    );
}

#[test]
fn known_failures_pass_until_they_are_stale() {
    let small = SmallCorpus::new();
    let buggy = wrapper(&small, Bug::ComparesStrings);
    let list = small.path.join(".known.yaml");
    let [write, read] = ["--write-known-failures", "--known-failures"]
        .map(|flag| [flag, list.to_str().unwrap(), "synonym"]);
    let written = run(&small, &buggy, &write).exits(0).stdout;
    assert!(written.contains(&format!("wrong  {SYNONYM}")), "{written}");
    small.edit(
        ".known.yaml",
        "objects.0.target_consistency",
        "My own words",
    );
    run(&small, &buggy, &write).exits(0);
    assert!(fs::read_to_string(&list).unwrap().contains("My own words"));
    assert!(
        run(&small, &buggy, &read)
            .exits(0)
            .stdout
            .contains("1 failed as known")
    );
    assert!(
        run(&small, &own_program(), &read)
            .exits(1)
            .stdout
            .contains("its result is pass")
    );
    small.edit(".known.yaml", SYNONYM, "gone");
    assert!(
        run(&small, &own_program(), &read)
            .exits(1)
            .stdout
            .contains("no such fixture")
    );
}

#[test]
fn junit_holds_a_subjects_words_as_text() {
    let small = SmallCorpus::new();
    let subject = script(&small, "printf '<b>&\\033' >&2; exit 3");
    let path = small.path.join(".results.xml");
    let output = run(
        &small,
        &subject,
        &[SYNONYM, "--junit", path.to_str().unwrap()],
    )
    .exits(1);
    let xml = fs::read_to_string(path).unwrap();
    let root = xml.lines().nth(1).unwrap();
    assert!(
        root.starts_with(r#"<testsuites name="fatconf: level none: 0 of "#),
        "{xml}"
    );
    // Jenkins's schema allows no `skipped` here.
    assert!(
        root.ends_with(r#"wrong" tests="1" failures="0" errors="1">"#),
        "{xml}"
    );
    assert!(
        xml.contains(r#": valid fixtures" tests="1" skipped="0""#),
        "{xml}"
    );
    assert!(xml.contains(r"&lt;b&gt;&amp;\u{1b}"), "{xml}");
    assert!(!output.stdout.contains('\x1b'));
}
