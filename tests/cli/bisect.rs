use serde_json::{Value, json};

use crate::support::{Run, fatconf, write};

/// It needs no tool: the fixture is the text itself.
const TEXT_CASE: &str = r#"
about: A parameter after one byte.
matrix: {size: [4, 8], name: [k]}
files:
  k.ptx: |
    .version 8.0
    .target sm_80
    .address_size 64
    .entry ${name}(.param .u8 a, .param .align 4 .b8 b[${size}]) { ret; }
steps:
  - concat: {parts: [k.ptx], output: out.ptx}
expect: {coverage: {payloads: complete}}
"#;

fn bisect(options: &str, more: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let case = write(folder.path(), "case.yaml", TEXT_CASE);
    fatconf(
        ["bisect", &case]
            .into_iter()
            .chain(options.split(' '))
            .chain(more.iter().copied()),
    )
}

/// Each change as `[at, value, at, value]`.
fn changes(run: &Run) -> Value {
    let json = run.json();
    assert_eq!(json["fixtures"].as_array().unwrap().len(), 1);
    let changes = json["fixtures"][0]["changes"].as_array().unwrap().iter();
    let brief = |c: &Value| {
        json!([
            c["before"]["at"],
            c["before"]["value"],
            c["after"]["at"],
            c["after"]["value"]
        ])
    };
    changes.map(brief).collect()
}

#[test]
fn a_watched_field_gives_the_values_on_both_sides() {
    let run = bisect(
        "--var size --range 0..100 --watch coverage.kernels --json",
        &[],
    )
    .exits(0);
    assert_eq!(changes(&run), json!([[0, "partial", 1, "complete"]]));
}

#[cfg(unix)]
#[test]
fn a_subject_is_watched_for_being_right() {
    // It knows sizes of up to three digits.
    let edit = r"s/\(size.: *[0-9]\{3\}\)[0-9]*/\1/";
    let program = env!("CARGO_BIN_EXE_fatconf");
    let subject = format!(r#"sh -c '"$0" inspect --json "$1" | sed "{edit}"' '{program}' {{}}"#);
    let run = bisect(
        "--var size --range 900..1100 --json",
        &["--subject", &subject],
    )
    .exits(0);
    assert_eq!(changes(&run), json!([[999, "right", 1000, "wrong"]]));
}

#[test]
fn no_change_is_the_answer_no() {
    let run = bisect("--var size --range 1..4", &[]).exits(1);
    assert!(
        run.stdout.contains("No change in 4 builds"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_mistaken_request_is_named() {
    for (options, named) in [
        ("--var sise --range 1..9", "sise"),
        ("--var size --range 9..1", "9..1"),
        (
            "--var size --range 1..9 --watch objects.0.kernals",
            "kernals",
        ),
        ("--tool ptxas", "no step runs ptxas"),
    ] {
        let run = bisect(options, &[]).exits(2);
        assert!(run.stderr.contains(named), "{options}: {}", run.stderr);
    }
}

#[test]
fn a_path_without_indices_watches_every_item() {
    let run = bisect(
        "--json --var size --range 4..5 --watch objects.kernels.parameters.size",
        &[],
    );
    assert_eq!(changes(&run.exits(0)), json!([[4, [1, 4], 5, [1, 5]]]));
}
