//! `fatconf generate`, with subjects written in `sh`.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Run, command, write};

/// A kernel that has a thread bound loses ten of its barriers. No fixture has both.
const LOSES_BARRIERS: &str = r#"report=$(fatconf inspect --json "$1") || exit
printf '%s\n' "$report" | sed 's/"barriers":1\([0-6],"max_threads":\[\)/"barriers":\1/g'"#;

/// Modules of which some have such a kernel.
const SHOWING_IT: &str = "--first 120 --count 60";

/// A folder outside the checkout, with a subject in it.
struct Desk(TempDir);

impl Desk {
    fn with_subject(script: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        let program = format!("'{}'", env!("CARGO_BIN_EXE_fatconf"));
        write(
            desk.0.path(),
            "subject.sh",
            script.replace("fatconf", &program),
        );
        desk
    }

    /// `line` is split as a shell would.
    fn run(&self, line: &str) -> Run {
        Run::of(
            command()
                .current_dir(&self.0)
                .args(shlex::split(line).unwrap()),
        )
    }

    fn generate(&self, options: &str) -> Run {
        self.run(&format!(
            "generate --subject 'sh subject.sh {{}}' {options}"
        ))
    }

    fn without_tools(&self, line: &str) -> Run {
        let mut command = command();
        command.current_dir(&self.0).args(line.split(' '));
        command
            .env("FATCONF_OFFLINE", "1")
            .env_remove("FATCONF_WHEELS");
        Run::of(command.env("FATCONF_CACHE", self.0.path().join("cache")))
    }

    fn read(&self, name: &Value) -> String {
        fs::read_to_string(self.0.path().join(name.as_str().unwrap())).unwrap()
    }

    /// Runs the command that is said to show a disagreement.
    fn repeat(&self, shrunk: &Value) -> Run {
        self.run(
            shrunk["repeat"]
                .as_str()
                .unwrap()
                .strip_prefix("fatconf ")
                .unwrap(),
        )
    }
}

fn keys(map: &Value) -> BTreeSet<&str> {
    map.as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect()
}

#[test]
fn what_cannot_work_is_refused_before_any_tool_is_needed() {
    let desk = Desk::with_subject("");
    for (options, cause) in [
        (
            "--inputs tile_ir",
            "no module has the declared inputs and kinds",
        ),
        (
            "--inputs cubin --kinds ptx",
            "no module has the declared inputs and kinds",
        ),
        ("--fields objects.colour", "objects.colour is not a field"),
        ("-o subject.sh/cases", "cannot write subject.sh/cases"),
        ("--count 0", "--count"),
    ] {
        let stderr = desk
            .without_tools(&format!("generate {options}"))
            .exits(2)
            .stderr;
        assert!(stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn a_tool_that_cannot_be_had_is_an_error() {
    let desk = Desk::with_subject("");
    let run = desk.without_tools("generate").exits(2);
    assert!(
        run.stderr.contains("nvcc") && run.stdout.is_empty(),
        "{run:?}"
    );
    assert!(!desk.0.path().join("generated").exists());
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_fault_that_no_fixture_shows_is_found_and_shrunk_to_one_kernel() {
    let desk = Desk::with_subject(LOSES_BARRIERS);
    let results = desk
        .run("run --subject 'sh subject.sh {}' --timeout 300 --json")
        .exits(0)
        .json();
    assert_eq!(
        results["summary"]["pass"],
        results["fixtures"].as_array().unwrap().len()
    );

    let found = desk
        .generate(&format!("{SHOWING_IT} -o found --json"))
        .exits(1)
        .json();
    let [shrunk] = &found["shrunk"].as_array().unwrap()[..] else {
        panic!("one fault is one kind: {found:#}");
    };
    assert_eq!(shrunk["path"], "objects.0.kernels.0.barriers");
    assert_eq!(shrunk["values"], json!([10, 0]));
    let case = desk.read(&shrunk["case"]);
    assert_eq!(case.matches(".entry").count(), 1, "{case}");
    assert!(
        case.contains("() .maxntid 1") && case.contains("{ bar.sync 9; ret; }"),
        "{case}"
    );

    let shown = desk.repeat(shrunk).exits(1).stdout;
    assert!(shown.contains("!  objects.0.kernels.0.barriers"), "{shown}");
    let file = shrunk["case"].as_str().unwrap();
    desk.run(&format!("repro {file}")).exits(0);
    desk.run(&format!("corpus add {file} --corpus mine"))
        .exits(0);
    desk.run("run --corpus mine").exits(0);
    desk.run("run --corpus mine --subject 'sh subject.sh {}'")
        .exits(1);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_subject_gets_only_what_it_declares() {
    let desk = Desk::with_subject(LOSES_BARRIERS);
    for (declared, inputs) in [
        ("--inputs cubin", vec!["cubin"]),
        ("--inputs fatbin,cubin --kinds ptx", vec!["fatbin"]),
        ("--inputs pe,ptx", vec!["pe", "ptx"]),
    ] {
        let options = format!("{declared} --level resources --count 8 --json");
        let found = desk.generate(&options).exits(0).json();
        assert_eq!(keys(&found["inputs"]), BTreeSet::from_iter(inputs));
    }
    // The fault is in none of these fields.
    desk.generate(&format!("{SHOWING_IT} --inputs cubin --level resources"))
        .exits(0);
    assert!(!desk.0.path().join("generated").exists());
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_subject_that_gives_no_fact_does_not_pass() {
    let run = Desk::with_subject("echo {}").generate("--count 2").exits(1);
    assert!(
        run.stdout.starts_with("FAILED: nothing was compared"),
        "{run:?}"
    );
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_subject_that_fails_every_module_is_stopped_alike_by_any_number_of_jobs() {
    let desk = Desk::with_subject("echo \"bad magic in $(wc -c < \"$1\") bytes\" >&2; exit 7");
    let [found, again] = [1, 5].map(|jobs| {
        let options = format!("--inputs cubin,fatbin --count 100000 --jobs {jobs} --json");
        desk.generate(&options).exits(1).json()
    });
    assert_eq!(found, again);
    assert_eq!(found["modules"], 20);
    assert_eq!(found["stopped"], "20 modules in a row failed");
    assert_eq!(found["shrunk"].as_array().unwrap().len(), 1);
    let shrunk = &found["shrunk"][0];
    assert_eq!(
        (&shrunk["result"], &shrunk["modules"]),
        (&json!("crash"), &json!(20))
    );
    assert!(!desk.read(&shrunk["case"]).contains(".entry"));
    assert!(desk.repeat(shrunk).exits(1).stdout.contains("bad magic"));
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_subject_that_hangs_is_stopped() {
    let options = "--inputs cubin --timeout 0.05 --count 1000 --json";
    let found = Desk::with_subject("sleep 600")
        .generate(options)
        .exits(1)
        .json();
    assert_eq!(found["modules"], 3);
    assert_eq!(found["shrunk"][0]["result"], "timeout");
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_subject_that_refuses_whole_formats_is_told_of_inputs() {
    let desk = Desk::with_subject(
        r#"case "$1" in *.cubin) fatconf inspect --json "$1";; *) exit 2;; esac"#,
    );
    let stdout = desk.generate("--count 3").exits(1).stdout;
    assert!(
        stdout.starts_with("FAILED: ") && stdout.contains("`--inputs cubin`"),
        "{stdout}"
    );
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_failure_that_does_not_repeat_keeps_its_whole_module() {
    let desk = Desk::with_subject(r#"mkdir once && exit 9; fatconf inspect --json "$1""#);
    let found = desk
        .generate("--inputs cubin --count 1 --json")
        .exits(1)
        .json();
    let shrunk = &found["shrunk"][0];
    assert_eq!(
        shrunk["not_shrunk"],
        "it did not fail in this way a second time"
    );
    desk.repeat(shrunk).exits(0);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_batch_subject_gets_the_same_results() {
    let desk = Desk::with_subject(LOSES_BARRIERS);
    let each = r#"while read -r path; do sh subject.sh "$path" | tr -d '\n'; echo; done"#;
    write(desk.0.path(), "batch.sh", each);
    let options = "--first 137 --count 3 --inputs cubin --json";
    let alone = desk.generate(options).exits(1).json();
    let batch = desk.run(&format!(
        "generate --batch --subject 'sh batch.sh' {options}"
    ));
    let batch = batch.exits(1).json();
    for key in ["inputs", "confirmed_facts", "disagreeing"] {
        assert_eq!(batch[key], alone[key]);
    }
    let shown = desk.repeat(&batch["shrunk"][0]).exits(1).stdout;
    assert!(shown.contains("!  objects.0.kernels.0.barriers"), "{shown}");
}
