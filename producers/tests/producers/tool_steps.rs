//! Steps that run a tool, against shell scripts that stand in for ptxas.

use std::time::Duration;

use fatconf_producers::{BuildError, Built};
use serde_json::json;

use crate::support::{Machine, PTXAS, VERSION, assert_says};

fn assemble(script: &str, time: Option<Duration>) -> Result<Built, BuildError> {
    let mut machine = Machine::with_wheel(&[(PTXAS, &format!("#!/bin/sh\n{script}"))]).stocked();
    machine.settings.build_time = time;
    machine.build(json!({
        "files": {"a b.ptx": "source\n"},
        "steps": [{"ptxas": {
            "version": VERSION, "input": "a b.ptx", "arch": 80, "options": ["-O0"], "output": "out/k",
        }}],
    }))
}

#[test]
fn a_tool_runs_beside_the_files_without_the_users_environment() {
    let built = assemble(r#"{ cat "$4"; echo "$@$CARGO$HOME"; } >"$6""#, None).unwrap();
    assert_eq!(
        built.bytes(),
        b"source\n--gpu-name sm_80 -O0 a b.ptx --output-file out/k\n"
    );
    let line = built.steps[0].command_line().unwrap();
    assert_eq!(
        line,
        "ptxas --gpu-name sm_80 -O0 'a b.ptx' --output-file out/k"
    );
}

#[test]
fn a_refusal_keeps_the_tools_words() {
    let error = assemble("echo 'too big' >&2; exit 255", None).unwrap_err();
    assert_eq!(
        error.to_string(),
        "step 1 (ptxas): ptxas 99.0.1 refused: too big"
    );
    assert!(matches!(error, BuildError::Refused(failure) if failure.message == "too big"));
}

#[test]
fn a_crash_is_never_a_refusal() {
    for (script, words) in [
        ("echo oops >&2; kill -SEGV $$", "SIGSEGV"),
        ("echo oops >&2; exit 139", "status 139"),
        ("exit 1", "status 1"),
        ("exit 0", "wrote no output"),
    ] {
        let result = assemble(script, None);
        assert!(matches!(result, Err(BuildError::Crashed(_))), "{result:?}");
        assert_says(result, words);
    }
}

#[test]
fn a_hang_times_out() {
    let result = assemble("sleep 600", Some(Duration::from_millis(50)));
    assert!(matches!(result, Err(BuildError::TimedOut(_))), "{result:?}");
    assert_says(result, "timed out after 0.05 s");
}
