//! A score cannot be flattered: levels, facts and classes of `fatconf run`.
#![cfg(unix)]

use std::process::Command;

use serde_json::{Value, json};

use crate::run::{own_program, run, script, with_result};
use crate::small_corpus::SmallCorpus;
use crate::support::{Run, fatconf, write};

const COMPLETE: &str = r#""coverage": {"payloads": "complete", "kernels": "complete"}"#;

fn constant(small: &SmallCorpus, keys: &str) -> String {
    script(small, &format!("echo '{{{keys}}}'"))
}

/// The analyser, with its JSON edited by `sed`.
fn edited(small: &SmallCorpus, edit: &str) -> String {
    let program = env!("CARGO_BIN_EXE_fatconf");
    script(
        small,
        &format!("'{program}' inspect --json \"$1\" | tr -d ' \\n' | sed -E '{edit}'"),
    )
}

fn results(small: &SmallCorpus, subject: &str, more: &[&str]) -> Value {
    run(small, subject, &[more, &["--json"]].concat()).json()
}

#[test]
fn the_analyser_earns_full_on_the_whole_corpus() {
    let results = fatconf(["run", "--json"]).exits(0).json();
    assert_eq!(
        (&results["level"], &results["next_level"]),
        (&json!("full"), &Value::Null)
    );
    let sum = |items: Vec<&Value>, key| {
        items
            .iter()
            .map(|it| it[key].as_u64().unwrap())
            .sum::<u64>()
    };
    let fields = || results["fields"].as_object().unwrap().values().collect();
    let fixtures = results["fixtures"].as_array().unwrap();
    let valid = || Vec::from_iter(fixtures.iter().filter(|it| it["class"] == "valid"));
    for key in ["compared", "available"] {
        assert_eq!(results["facts"][key], sum(fields(), key));
        assert_eq!(results["facts"][key], sum(valid(), key));
    }
    assert_eq!(sum(fields(), "wrong"), 0);
    assert_eq!(results["classes"]["valid"]["pass"], valid().len());
}

#[test]
fn a_constant_subject_earns_no_level() {
    let small = SmallCorpus::new();
    let claims = results(&small, &constant(&small, COMPLETE), &[]);
    assert_eq!(claims["classes"]["valid"]["pass"], 0);
    assert_eq!(claims["classes"]["damaged"]["concealed"], 1);
    assert_eq!(
        (&claims["level"], &claims["facts"]["compared"]),
        (&Value::Null, &json!(0))
    );
    let own = results(&small, &own_program(), &[]);
    assert_eq!(claims["facts"]["available"], own["facts"]["available"]);

    let cubin = constant(&small, r#""objects": [{"kind": "cubin"}]"#);
    let text = run(&small, &cubin, &["--inputs", "cubin"]).exits(0).stdout;
    assert!(
        text.starts_with("level none: ") && text.contains("objects.target left out"),
        "{text}"
    );
    run(&small, &cubin, &["--inputs", "cubin", "--level", "entries"]).exits(1);

    let nothing = constant(&small, r#""objects": []"#);
    assert_eq!(
        results(&small, &nothing, &["--kinds", "tile_ir"])["level"],
        Value::Null
    );
    let refuses = results(&small, &script(&small, "exit 2"), &[]);
    assert_eq!(refuses["next_level"]["obstacles"][0]["result"], "refused");
    assert_eq!(refuses["facts"]["available"], own["facts"]["available"]);
}

#[test]
fn the_first_field_that_is_left_out_or_wrong_decides_the_level() {
    let small = SmallCorpus::new();
    for (edit, level, field, result) in [
        (
            r#"s/"name":/"x":/g"#,
            "entries",
            "objects.kernels.name",
            "unsupported",
        ),
        (
            r#"s/"size":/"size":1/g"#,
            "kernels",
            "objects.kernels.parameters.size",
            "wrong",
        ),
        (
            r#"s/"registers":/"x":/g"#,
            "parameters",
            "objects.kernels.registers",
            "unsupported",
        ),
        (
            r#"s/"payloads":/"x":/"#,
            "resources",
            "coverage.payloads",
            "unsupported",
        ),
        (
            r#"s/"linkage":"/&x/g"#,
            "resources",
            "objects.kernels.linkage",
            "concealed",
        ),
    ] {
        let results = results(&small, &edited(&small, edit), &[]);
        let first = &results["next_level"]["obstacles"][0];
        let found = json!([results["level"], first["field"], first["result"]]);
        assert_eq!(found, json!([level, field, result]), "{edit}");
        let wrong = results["fields"][field]["wrong"].as_u64();
        assert_eq!(wrong > Some(0), result != "unsupported", "{edit}");
    }
}

#[test]
fn a_demanded_level_fails_a_subject_without_its_fields() {
    let small = SmallCorpus::new();
    let subject = edited(&small, r#"s/"registers":/"x":/g"#);
    run(&small, &subject, &["--level", "parameters"]).exits(0);
    let text = run(&small, &subject, &["--level", "resources"])
        .exits(1)
        .stdout;
    assert!(
        text.contains("registers: expected ") && text.contains("--level resources"),
        "{text}"
    );
    let conceals = edited(&small, r#"s/"linkage":"/&x/g"#);
    run(&small, &conceals, &["--level", "resources"]).exits(0);
    run(&small, &conceals, &["--level", "full"]).exits(1);
    run(&small, &own_program(), &["--level", "full"]).exits(0);
}

#[test]
fn an_entrys_target_may_have_either_spelling_and_that_of_ptx_may_not() {
    let small = SmallCorpus::new();
    run(
        &small,
        &edited(&small, r#"s/"target":"sm_/"target":"compute_/g"#),
        &[],
    )
    .exits(0);
    let respelled = edited(
        &small,
        r#"s/"payload_target":"sm_/"payload_target":"compute_/g"#,
    );
    let failed = with_result(&results(&small, &respelled, &[]), "concealed");
    assert!(!failed.is_empty() && failed.iter().all(|id| id.starts_with("target/")));
}

#[test]
fn empty_and_complete_conceals_a_part_that_was_not_read() {
    let small = SmallCorpus::new();
    for id in ["host/thin-archive", "host/too-deep"] {
        let subject = constant(&small, &format!(r#""objects": [], {COMPLETE}"#));
        let results = fatconf(["run", id, "--json", "--subject", &subject])
            .exits(1)
            .json();
        assert_eq!(with_result(&results, "concealed"), [id]);
    }
    let deeper = constant(
        &small,
        &format!(r#""objects": [{{"kind": "ptx"}}], {COMPLETE}"#),
    );
    fatconf(["run", "host/too-deep", "--subject", &deeper]).exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn an_answer_that_is_too_large_fails_that_fixture_alone() {
    let small = SmallCorpus::new();
    let program = env!("CARGO_BIN_EXE_fatconf");
    // Too many bytes, and then few bytes that would parse to hundreds of megabytes.
    for (bytes, words) in [(200_000_000, " bytes"), (16_000_000, "JSON values")] {
        let flood = format!(
            r#"printf '{{"objects":['; yes '{{"a":0}},' | head -c {bytes} | tr -d '\n'; echo '0]}}'"#
        );
        let body = format!("case $1 in *.cubin) {flood};; *) '{program}' inspect --json $1;; esac");
        let mut command = Command::new("sh");
        command.args([
            "-c",
            r#"ulimit -d 1048576 && exec "$@""#,
            "sh",
            program,
            "run",
            "-j",
            "8",
        ]);
        command.args([
            "--json",
            "--timeout",
            "300",
            "--subject",
            &script(&small, &body),
        ]);
        let results = Run::of(command.arg("--corpus").arg(&small.path))
            .exits(1)
            .json();
        for fixture in results["fixtures"].as_array().unwrap() {
            let is_cubin = fixture["id"].as_str().unwrap().starts_with("parameters/");
            assert_eq!(fixture["result"], if is_cubin { "crash" } else { "pass" });
            assert_eq!(
                fixture["note"].to_string().contains(words),
                is_cubin,
                "{fixture}"
            );
        }
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_subjects_path_has_none_of_a_cases_text() {
    let small = SmallCorpus::new();
    let subject = script(&small, r#"basename "$1" >&2; exit 2"#);
    for (output, seen) in [("canary.ptx", "fixture.ptx"), ("k.canary", "fixture.bin")] {
        let case = format!(
            "about: A.\nsteps: [concat: {{parts: [{{zeros: 1}}], output: {output}}}]\nexpect: {{}}"
        );
        let case = write(small.path.parent().unwrap(), "canary.yaml", case);
        let text = fatconf(["repro", &case, "--subject", &subject])
            .exits(1)
            .stdout;
        assert!(text.contains(&format!("refuses: {seen}")), "{text}");
    }
}
