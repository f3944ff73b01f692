//! Shows that the gate bites.

use std::fs;

use fatconf::analyser::{Options, Source};
use fatconf::suite::case::Fixture;
use fatconf::suite::corpus::Corpus;
use fatconf::suite::judge::{self, Check, Failure};
use fatconf::suite::{controls, gate};
use serde_json::{Value, json};

use crate::small_corpus::SmallCorpus;

const SYNONYM: &str = "target/synonym/compute_80";
const SYNONYM_CASE: &str = "cases/target/synonym.yaml";
const LARGE: &str = "parameters/size/12.9.86/20000";

pub fn fixture<'a>(corpus: &'a Corpus, id: &str) -> &'a Fixture {
    corpus.find(id).unwrap().1[0]
}

pub fn true_report(corpus: &Corpus, id: &str) -> Value {
    let bytes = corpus.stored_bytes(fixture(corpus, id)).unwrap();
    let mut options = Options::default();
    options.digests = true;
    json!(
        Source::from_bytes(id, bytes.into_owned())
            .unwrap()
            .inspect(&options)
    )
}

/// What the gate makes of an analyser with a bug.
fn judged(small: &SmallCorpus, id: &str, bug: impl FnOnce(&mut Value)) -> Vec<Failure> {
    let corpus = Corpus::open(&small.path).unwrap();
    let facts = corpus.stored(fixture(&corpus, id)).unwrap().facts;
    let mut report = true_report(&corpus, id);
    assert_eq!(judge::report(fixture(&corpus, id), &report, &facts), []);
    bug(&mut report);
    judge::report(fixture(&corpus, id), &report, &facts)
}

fn faulted(failures: &[Failure], check: Check) -> Vec<&str> {
    let failures = failures.iter().filter(|failure| failure.check == check);
    failures
        .flat_map(|f| &f.differences)
        .map(|d| d.path.as_str())
        .collect()
}

fn gated(small: &SmallCorpus, id: &str) -> Vec<Failure> {
    let corpus = Corpus::open(&small.path).unwrap();
    gate::fixture(&corpus, fixture(&corpus, id))
}

#[track_caller]
fn assert_only(failures: &[Failure], check: Check, words: &[&str]) {
    let [failure] = failures else {
        panic!("expected one failure: {failures:#?}");
    };
    assert_eq!(failure.check, check);
    assert!(
        words.iter().all(|w| failure.to_string().contains(w)),
        "{failure}"
    );
}

#[test]
fn comparing_targets_as_strings_fails() {
    let failures = judged(&SmallCorpus::new(), SYNONYM, |report| {
        report["objects"][0]["target_consistency"] = "conflict".into();
        report["objects"][0]["inspection"] = "partial".into();
        report["coverage"]["payloads"] = "partial".into();
    });
    assert_eq!(
        faulted(&failures, Check::Expectation)[..2],
        ["objects.0.target_consistency", "coverage.payloads"]
    );
    let message = failures[0].to_string();
    assert!(
        message.contains(r#"expected "consistent", found "conflict""#),
        "{message}"
    );
    assert!(
        message.contains(r#"+      "target_consistency": "conflict""#),
        "{message}"
    );
}

#[test]
fn dropping_a_v2_parameter_fails_the_case_and_the_oracle_alike() {
    let failures = judged(&SmallCorpus::new(), LARGE, |report| {
        let kernel = &mut report["objects"][0]["kernels"][0];
        kernel["parameters"] = json!([]);
        kernel["parameter_count"] = 0.into();
    });
    assert!(faulted(&failures, Check::Expectation).contains(&"objects.0.kernels.0.parameters"));
    assert!(faulted(&failures, Check::Oracle).contains(&"objects.0.kernels.0.parameters.0"));
}

#[test]
fn a_fact_that_no_case_declares_is_held_to_the_oracle() {
    let failures = judged(&SmallCorpus::new(), LARGE, |report| {
        report["objects"][0]["kernels"][0]["registers"] = 99.into();
    });
    assert_only(
        &failures,
        Check::Oracle,
        &["objects.0.kernels.0.registers", "found 99"],
    );
}

#[test]
fn a_valid_fixture_must_be_complete_even_if_its_case_is_silent() {
    let small = SmallCorpus::new();
    small.edit(
        SYNONYM_CASE,
        "  coverage: {payloads: complete, kernels: complete}\n",
        "",
    );
    let failures = judged(&small, SYNONYM, |report| {
        report["coverage"]["payloads"] = "partial".into()
    });
    assert_only(&failures, Check::Expectation, &["must be complete"]);
}

#[test]
fn a_damaged_fixture_must_have_its_declared_code() {
    let failures = judged(&SmallCorpus::new(), "parameters/unknown-record", |report| {
        report["objects"][0]["limitations"][0]["code"] = "truncated".into();
    });
    assert_only(
        &failures,
        Check::Expectation,
        &["unknown_attribute", "truncated"],
    );
}

#[test]
fn an_edited_recipe_needs_regeneration_and_edited_words_do_not() {
    let small = SmallCorpus::new();
    small.edit(SYNONYM_CASE, "name the same", "are the same");
    small.edit(SYNONYM_CASE, "- target: sm_80", "- kind: ptx");
    small.edit(SYNONYM_CASE, "\n", "\r\n");
    assert_eq!(gated(&small, SYNONYM), []);
    small.edit(SYNONYM_CASE, ".version 8.8", ".version 8.7");
    assert_only(
        &gated(&small, SYNONYM),
        Check::Lock,
        &["recipe was edited", "corpus regen", SYNONYM],
    );
}

#[test]
fn a_changed_or_missing_file_fails() {
    for file in [
        format!("fixtures/{SYNONYM}.fatbin"),
        format!("recordings/{SYNONYM}.txt"),
    ] {
        let small = SmallCorpus::new();
        fs::write(small.path.join(&file), "other").unwrap();
        assert_only(
            &gated(&small, SYNONYM),
            Check::Lock,
            &[&file, "was changed", "mend: "],
        );
        fs::remove_file(small.path.join(&file)).unwrap();
        assert_only(
            &gated(&small, SYNONYM),
            Check::Lock,
            &[&file, "is missing", "mend: "],
        );
    }
}

#[test]
fn a_fixture_from_another_wheel_fails() {
    let small = SmallCorpus::new();
    small.edit("lock.json", "7fb72f39", "00000000");
    assert_only(&gated(&small, SYNONYM), Check::Lock, &["other tools"]);
}

#[test]
fn orphans_fail() {
    let orphans = |small: &SmallCorpus| gate::orphans(&Corpus::open(&small.path).unwrap());
    assert_eq!(orphans(&SmallCorpus::new()), []);
    for (file, mend) in [
        ("fixtures/old.cubin", "corpus regen"),
        ("cases/new.yamm", "rm "),
    ] {
        let small = SmallCorpus::new();
        fs::write(small.path.join(file), "").unwrap();
        assert_only(&orphans(&small), Check::Lock, &[file, mend]);
    }
    let small = SmallCorpus::new();
    fs::remove_file(small.path.join("cases/parameters/unknown-record.yaml")).unwrap();
    assert_eq!(
        orphans(&small).len(),
        3,
        "the fixture, the recording and the entry"
    );
}

#[test]
fn a_lock_from_a_later_release_is_refused() {
    let small = SmallCorpus::new();
    small.edit("lock.json", "\"schema\": 1", "\"schema\": 2");
    assert!(
        Corpus::open(&small.path)
            .unwrap_err()
            .to_string()
            .contains("a newer fatconf")
    );
}

#[test]
fn a_stale_oracle_differs_fails() {
    let small = SmallCorpus::new();
    small.edit(
        SYNONYM_CASE,
        "expect:",
        "oracle_differs: [{field: objects.target, reason: x}]\nexpect:",
    );
    assert_only(
        &gated(&small, SYNONYM),
        Check::Oracle,
        &["objects.target no longer differs"],
    );
}

#[test]
fn a_wrong_load_verdict_fails() {
    let small = SmallCorpus::new();
    let loads =
        "loads: [{gpu: 8.6, driver: 575, verdict: jit}, {gpu: 8.6, driver: 550, verdict: jit}]";
    small.edit(SYNONYM_CASE, "expect:", &format!("{loads}\nexpect:"));
    assert_only(
        &gated(&small, SYNONYM),
        Check::Loads,
        &["driver 550", "found 222"],
    );
}

#[test]
fn a_limitation_code_without_a_fixture_fails() {
    let failures = gate::limitation_codes(&Corpus::open(&SmallCorpus::new().path).unwrap());
    let names = |code| {
        failures
            .iter()
            .any(|failure| failure.message.contains(code))
    };
    assert!(names("truncated") && !names("target_conflict"));
}

#[test]
fn controls_must_differ_in_the_named_fields_and_no_others() {
    let small = SmallCorpus::new();
    let corpus = Corpus::open(&small.path).unwrap();
    let mut reports = ["target/synonym/sm_80", SYNONYM].map(|id| (id, true_report(&corpus, id)));
    let fields = ["objects.payload_target".to_owned()];
    assert_eq!(controls::check(&fields, &reports), []);
    assert_eq!(controls::check(&[], &reports), []);
    reports[1].1["objects"][0]["payload_target"] = "sm_80".into();
    assert_only(
        &controls::check(&fields, &reports),
        Check::Controls,
        &["the same in every fixture"],
    );
    reports[1].1 = true_report(&corpus, SYNONYM);
    reports[1].1["objects"][0]["kernels"][0]["linkage"] = "weak".into();
    assert_only(
        &controls::check(&fields, &reports),
        Check::Controls,
        &["objects.0.kernels.0.linkage"],
    );
}
