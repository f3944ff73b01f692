//! The pytest example in docs/install.md.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Run, command, root};

const PYTEST: &str = "pytest==9.2.0";
const VALID: &str = "parameters/packed/zstd";
const DAMAGED: &str = "damaged/compression/zstd/packed-size-short";

#[test]
#[ignore = "needs Python"]
fn the_example_passes_a_right_reader_and_fails_wrong_ones() {
    let folder = TempDir::new().unwrap();
    let inside = |name: &str| folder.path().join(name);
    Run::of(
        Command::new("python3")
            .args(["-m", "venv"])
            .arg(inside("venv")),
    )
    .exits(0);
    Run::of(Command::new(inside("venv/bin/pip")).args(["install", PYTEST])).exits(0);
    Run::of(
        command()
            .args(["corpus", "export"])
            .arg(inside("the corpus")),
    )
    .exits(0);
    fs::copy(
        root().join("examples/test_fixtures.py"),
        inside("test_fixtures.py"),
    )
    .unwrap();
    let pytest = |reader: &str, test: &str| {
        Run::of(
            Command::new(inside("venv/bin/pytest"))
                .current_dir(&folder)
                .env("FATCONF_EXPORT", "the corpus")
                .env("READER", reader)
                .args(["--quiet", &format!("test_fixtures.py::{test}")]),
        )
    };

    let manifest = fs::read(inside("the corpus/manifest.json")).unwrap();
    let manifest: Value = serde_json::from_slice(&manifest).unwrap();
    let count = manifest["fixtures"].as_array().unwrap().len();
    let program = shlex::try_quote(env!("CARGO_BIN_EXE_fatconf")).unwrap();
    let right = format!("{program} inspect --json --digests {{}}");
    let output = pytest(&right, "test_fixture").exits(0).stdout;
    assert!(output.contains(&format!("\n{count} passed in")), "{output}");

    let says = |report: Value| format!("echo '{report}'");
    let short = json!({"objects": [{"kernels": [{"name": "k", "parameter_bytes": 4096}]}]});
    for (reader, id, complaint) in [
        (
            says(short),
            VALID,
            "parameter_bytes: expected 20000, found 4096",
        ),
        (
            says(json!({"objects": []})),
            VALID,
            "length: expected 1, found 0",
        ),
        (says(json!({"other": 1})), VALID, "no fact to compare"),
        (
            says(json!({"objects": []})),
            DAMAGED,
            "the damage went unnoticed",
        ),
        (
            "sh -c 'exit 2'".to_owned(),
            VALID,
            "a valid file was refused",
        ),
        ("false".to_owned(), DAMAGED, "non-zero exit status 1"),
    ] {
        let output = pytest(&reader, &format!("test_fixture[{id}]"))
            .exits(1)
            .stdout;
        // pytest also prints the test's source, which has every complaint.
        let mut errors = output.lines().filter(|line| line.starts_with("E "));
        assert!(errors.any(|line| line.contains(complaint)), "{output}");
    }
}
