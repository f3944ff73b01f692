//! `--batch`, with subjects written in `sh`.
#![cfg(unix)]

use std::fs;

use serde_json::Value;

use crate::run::{own_program, run, with_result};
use crate::small_corpus::SmallCorpus;
use crate::support::{Run, command, fatconf, fixture, root, write};

/// The analyser as a batch subject. `before` runs for each path, with `n` counting them over all
/// starts.
fn subject(small: &SmallCorpus, before: &str) -> String {
    let folder = small.path.parent().unwrap();
    let program = env!("CARGO_BIN_EXE_fatconf");
    let body = format!(
        r#"cd "$(dirname "$0")"; echo >> starts
        while IFS= read -r path; do
            echo >> paths; n=$(wc -l < paths)
            {before}
            '{program}' inspect --json "$path" | tr -d '\n'; echo
        done
        echo >> ends"#
    );
    format!("sh '{}'", write(folder, "batch.sh", body))
}

fn lines(small: &SmallCorpus, name: &str) -> usize {
    fs::read(small.path.with_file_name(name))
        .unwrap_or_default()
        .len()
}

fn batch(small: &SmallCorpus, before: &str, more: &[&str]) -> Run {
    run(
        small,
        &subject(small, before),
        &[&["--batch", "--json", "-j1"], more].concat(),
    )
}

fn without_commands(mut results: Value) -> Value {
    results["subject"].take();
    for fixture in results["fixtures"].as_array_mut().unwrap() {
        fixture["repeat"].take();
    }
    results
}

#[test]
fn it_starts_once_ends_by_itself_and_scores_the_same() {
    let small = SmallCorpus::new();
    let batched = batch(&small, "", &[]).exits(0).json();
    assert_eq!((lines(&small, "starts"), lines(&small, "ends")), (1, 1));
    assert!(
        batched["fixtures"][0]["repeat"]
            .as_str()
            .unwrap()
            .ends_with(" --batch")
    );
    let alone = run(&small, &own_program(), &["--json"]).exits(0).json();
    assert_eq!(without_commands(batched), without_commands(alone));
}

#[test]
fn a_broken_answer_costs_one_fixture() {
    for (fault, result, words) in [
        ("echo oh no >&2; exit 3", "crash", "status 3: oh no"),
        ("exit 2", "crash", "status 2"),
        ("kill -SEGV $$", "crash", "SIGSEGV"),
        ("echo loading", "crash", "no JSON"),
        ("echo '[]'", "crash", "not an object"),
        ("printf '{'; exit", "crash", "whole line"),
        ("yes | tr -d '\\n'", "crash", "printed more than"),
        ("sleep 600", "timeout", "no answer"),
    ] {
        let small = SmallCorpus::new();
        let time = if result == "timeout" { "3" } else { "60" };
        let before = format!("if [ $n = 2 ]; then {fault}; fi");
        let results = batch(&small, &before, &["parameters/size/12", "--timeout", time])
            .exits(1)
            .json();
        assert_eq!(with_result(&results, result).len(), 1, "{fault}");
        let fixtures = results["fixtures"].as_array().unwrap();
        assert_eq!(
            with_result(&results, "pass").len(),
            fixtures.len() - 1,
            "{fault}"
        );
        assert!(
            fixtures[1]["note"].as_str().unwrap().contains(words),
            "{}",
            fixtures[1]
        );
        assert_eq!(lines(&small, "starts"), 2, "{fault}");
    }
}

#[test]
fn a_refusal_is_an_answer() {
    let small = SmallCorpus::new();
    let refuse = r#"printf '\n{"refused": "cannot read %s"}\r\n' "$path"; continue"#;
    let results = batch(&small, refuse, &["synonym"]).exits(1).json();
    assert_eq!(with_result(&results, "refused").len(), 2);
    assert_eq!(results["fixtures"][0]["note"], "cannot read fixture.fatbin");
    assert_eq!(lines(&small, "starts"), 1);
}

#[test]
fn a_second_answer_is_not_taken_for_the_next_fixtures() {
    let small = SmallCorpus::new();
    let twice =
        r#"if [ $n = 1 ]; then printf '{"refused": "a"}\n{"refused": "b"}\n'; continue; fi"#;
    let results = batch(&small, twice, &["synonym"]).exits(1).json();
    assert_eq!(results["fixtures"][0]["note"], "a");
    assert_eq!(results["fixtures"][1]["result"], "pass");
}

#[test]
fn a_subject_may_retire_between_fixtures() {
    let small = SmallCorpus::new();
    batch(
        &small,
        r#"if [ -n "$used" ]; then exit; fi; used=1"#,
        &["synonym"],
    )
    .exits(0);
    assert_eq!(lines(&small, "starts"), 2);
}

#[test]
fn a_slow_first_answer_is_a_timeout_and_no_usage_error() {
    let small = SmallCorpus::new();
    let results = batch(&small, "sleep 0.5", &["synonym/sm_80", "--timeout", "0.2"]);
    assert_eq!(with_result(&results.exits(1).json(), "timeout").len(), 1);
}

#[test]
fn mistakes_in_the_command_are_usage_errors() {
    let small = SmallCorpus::new();
    for (subject, words) in [
        ("cat {}", "reads paths from its standard input"),
        ("", "names no program"),
        ("no-such-reader", "cannot run no-such-reader"),
        ("sh -c 'cat > /dev/null; echo {}'", "flush its output"),
    ] {
        let stderr = run(&small, subject, &["--batch", "--timeout", "2", "-j1"])
            .exits(2)
            .stderr;
        assert!(stderr.contains(words), "{stderr}");
    }
    fatconf(["run", "--batch"]).exits(2);
}

#[test]
fn reduce_takes_a_batch_subject() {
    let small = SmallCorpus::new();
    let output = small.path.with_file_name("reduced.fatbin");
    let input = write(
        small.path.parent().unwrap(),
        "many.fatbin",
        fs::read(fixture("target/synonym/sm_80")).unwrap().repeat(8),
    );
    let subject = subject(&small, r#"echo '{"objects": []}'; continue"#);
    let mut reduce = command();
    reduce
        .args(["reduce", &input, "--batch", "--subject", &subject, "-o"])
        .arg(&output);
    Run::of(reduce.env("FATCONF_OFFLINE", "1")).exits(0);
    assert!(fs::metadata(output).unwrap().len() < fs::metadata(input).unwrap().len() / 4);
    assert!(lines(&small, "starts") < lines(&small, "paths"));
}

#[test]
fn the_manual_shows_the_examples_as_they_are() {
    let read = |file| fs::read_to_string(root().join(file)).unwrap();
    for (language, file) in [
        ("python", "examples/batch.py"),
        ("js", "examples/batch.mjs"),
    ] {
        assert!(read("docs/subjects.md").contains(&format!("```{language}\n{}```", read(file))));
    }
}

#[test]
#[ignore = "needs Python and Node.js"]
fn the_examples_read_bare_cubins() {
    for subject in ["python3 examples/batch.py", "node examples/batch.mjs"] {
        let mut run = command();
        run.args(["run", "target/", "--json", "--batch", "--subject", subject]);
        let results = Run::of(run.current_dir(root())).exits(1).json();
        assert!(with_result(&results, "pass").len() > 20);
        assert!(with_result(&results, "refused").contains(&"target/synonym/sm_80".to_owned()));
        assert_eq!(results["fields"]["objects.cubin.abi"]["wrong"], 0);
        assert_eq!(results["summary"]["crash"], 0);
    }
}
