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

#[test]
fn a_strangers_native_library_never_lies_where_a_tool_runs() {
    let machine = Machine::with_wheel(&[(PTXAS, "#!/bin/sh\necho * >\"$5\"")]).stocked();
    let library = json!({"hex": "7f454c46 020101000000000000000000 0300 3e00"});
    let build = |input| {
        machine.build(json!({
            "files": {"k.ptx": "", "libpthread.so.0": library},
            "steps": [{"ptxas": {"version": VERSION, "input": input, "arch": 80, "output": "o"}}],
        }))
    };
    assert_eq!(build("k.ptx").unwrap().bytes(), b"k.ptx\n");
    assert_says(build("libpthread.so.0"), "is a native library");
}

#[test]
fn line_information_may_describe_only_the_recipes_files() {
    let mut machine = Machine::new();
    machine.settings.offline = true;
    let canary = machine.settings.pins.display().to_string();
    // A step that is allowed goes on to fetch its tool, which fails here.
    let is_allowed = |version: &str, ptx: &str, options: &[&str]| {
        let step = json!({
            "version": version, "input": "k.ptx", "arch": 80, "options": options, "output": "o",
        });
        let recipe = json!({"files": {"k.ptx": ptx, "k.cu": ""}, "steps": [{"ptxas": step}]});
        match machine.build(recipe).unwrap_err() {
            BuildError::Forbidden { reason, .. } => !reason.contains("--trust"),
            other => matches!(other, BuildError::Tool(_)),
        }
    };
    for ptx in [
        &format!(r#".file 1 "{canary}""#),
        &format!(".file/* \"a\"; */0x1 // \"b\"\n\"{canary}\""),
        &format!(r#"/* .file " */ .file 1 "{canary}""#),
        &format!(".file 1 \"{canary}\0x\""),
        r#".file 1 "a/../../x""#,
        &".file /* ".repeat(100_000),
    ] {
        assert!(!is_allowed("12.9.86", ptx, &[]), "{ptx:.100}");
        assert!(!is_allowed("13.3.73", ptx, &["-g"]), "{ptx:.100}");
        assert!(is_allowed("13.4.92", ptx, &["-g"]), "{ptx:.100}");
    }
    let absent = r#".file 1 "/any/path""#;
    assert!(!is_allowed("11.8.89", absent, &["-lineinfo"]));
    assert!(is_allowed("11.8.89", absent, &[]));
    let own = r#".file 1 "./a/k.cu" .file 2 "/k.cu""#;
    assert!(is_allowed("11.8.89", own, &["-lineinfo"]));
}
