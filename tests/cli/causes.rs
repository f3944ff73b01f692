//! The causes of a run's failures.
#![cfg(unix)]

use std::fs;

use serde_json::{Value, json};

use crate::run::{Bug, own_program, run, script, wrapper};
use crate::small_corpus::SmallCorpus;
use crate::support::fatconf;

fn summaries(results: &Value) -> Vec<&str> {
    let causes = results["causes"].as_array().unwrap().iter();
    causes.map(|it| it["summary"].as_str().unwrap()).collect()
}

#[test]
fn a_reader_without_v2_records_is_told_so() {
    let small = SmallCorpus::new();
    let subject = wrapper(&small, Bug::DropsV2);
    let results = run(&small, &subject, &["--json"]).exits(1).json();
    let [cause] = results["causes"].as_array().unwrap().as_slice() else {
        panic!("{}", results["causes"]);
    };
    assert_eq!(
        cause["summary"],
        "parameters are missing in both fixtures with V2 parameter records, and in no other; \
         a weak correlation, as the fixtures are few"
    );
    assert_eq!(
        cause["fixtures"],
        json!([
            "parameters/size/12.9.86/20000",
            "parameters/size/13.4.92/20000"
        ])
    );
    assert_eq!(cause["example"], "parameters/size/12.9.86/20000");
    assert!(
        cause["control"]
            .as_str()
            .unwrap()
            .starts_with("parameters/size/12.9.86/")
    );
    assert_eq!(cause["page"], "docs/formats.md#parameters");

    let text = run(&small, &subject, &[]).exits(1).stdout;
    assert!(
        text.lines()
            .nth(2)
            .unwrap()
            .starts_with("cause 1: parameters are missing"),
        "{text}"
    );
    assert!(
        !text.contains("by tag") && !text.contains("13.4.92/20000"),
        "{text}"
    );
    let text = run(&small, &subject, &["--by-tag", "--all"])
        .exits(1)
        .stdout;
    assert!(
        text.contains("by tag") && text.contains("13.4.92/20000"),
        "{text}"
    );
}

#[test]
fn a_run_that_passes_has_no_causes() {
    let results = run(&SmallCorpus::new(), &own_program(), &["--json", "synonym"]);
    assert_eq!(results.exits(0).json()["causes"], json!([]));
}

#[test]
fn a_reader_that_always_fails_has_one_cause_and_no_control() {
    let small = SmallCorpus::new();
    let subject = script(
        &small,
        r#"printf 'no byte %s in %s\033' $$ "$1" >&2; exit 3"#,
    );
    let results = run(&small, &subject, &["--json"]).exits(1).json();
    let all = results["fixtures"].as_array().unwrap().len();
    let summary = format!(
        "it crashes (\"exited with status 3: no byte N in FILE\u{1b}\") in all {all} fixtures where that can show"
    );
    assert_eq!(summaries(&results), [summary]);
    assert_eq!(results["causes"][0]["control"], Value::Null);
    assert!(!run(&small, &subject, &[]).stdout.contains('\x1b'));
}

#[test]
fn three_faults_give_three_causes_which_become_the_known_reasons() {
    let small = SmallCorpus::new();
    let faults = [
        r#"s/"target":"\(sm_[0-9]*\)a"/"target":"\1"/g"#,
        r#"s/"abi":8/"abi":7/g"#,
        r#"s/"compression":"zstd"/"compression":"none"/g"#,
    ];
    let program = env!("CARGO_BIN_EXE_fatconf");
    let body = format!(
        "'{program}' inspect --json \"$1\" | tr -d ' \\n' | sed '{}'",
        faults.join(";")
    );
    let (subject, known) = (
        script(&small, &body),
        small.path.with_file_name("known.yaml"),
    );
    let arguments = [
        "run",
        "target/",
        "--json",
        "--fields",
        "objects.target,objects.cubin.abi,objects.compression",
    ];
    let more = [
        "--subject",
        &subject,
        "--write-known-failures",
        known.to_str().unwrap(),
    ];
    let results = fatconf(arguments.into_iter().chain(more)).exits(0).json();
    let found = summaries(&results);
    assert!(
        found
            .iter()
            .any(|it| it.starts_with("`target` is wrong in all") && it.contains("suffix `a`")),
        "{found:?}"
    );
    assert!(
        found
            .iter()
            .any(|it| it.starts_with("`cubin.abi` is wrong") && it.contains("ABI 8")),
        "{found:?}"
    );
    assert_eq!(found.len(), 3, "{found:?}");

    let ids = |list: &Value| Vec::from_iter(list.as_array().unwrap().iter().cloned());
    let mut listed: Vec<_> = ids(&results["causes"])
        .iter()
        .flat_map(|it| ids(&it["fixtures"]))
        .collect();
    let failures = ids(&results["fixtures"])
        .into_iter()
        .filter(|it| !it["known_failure"].is_null());
    let mut failures: Vec<_> = failures.map(|it| it["id"].clone()).collect();
    listed.sort_by_key(Value::to_string);
    failures.sort_by_key(Value::to_string);
    assert_eq!(listed, failures);
    assert!(
        fs::read_to_string(known)
            .unwrap()
            .contains("with a cubin of ABI 8")
    );
}
