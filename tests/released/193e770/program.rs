//! A program that was written against 193e770. `api.rs` holds the signatures, and this what the
//! calls return.

#![allow(deprecated)]

use fatconf::analyser::{Options, Source};
use fatconf::report::{Kind, Search};
use fatconf::suite::case::{Case, Made};
use fatconf::suite::corpus::Corpus;
use fatconf::suite::html::Page;
use fatconf::suite::oracle::Outcome;
use fatconf::suite::run::{KnownFailures, Run};
use fatconf::suite::subject::{Reference, Reply, Subject, Support, Verdict};
use fatconf::suite::{controls, field, judge, oracle, quote};
use fatconf::text::printable;
use fatconf::triage::loads;
use fatconf_oracles::Recording;
use fatconf_producers::{Settings, Tool, Toolbox, Trust};
use serde_json::json;

#[test]
fn reads_compares_and_scores() {
    let corpus = Corpus::open(&crate::stored().join("export")).unwrap();
    let fixture = corpus.find("report").unwrap().1[0];
    let stored = corpus.stored(fixture).unwrap();
    let facts = Recording::from_text(&stored.recording).unwrap().facts();
    assert_eq!(facts.unwrap(), stored.facts);

    let source = Source::from_bytes("report.cubin", stored.bytes.to_vec()).unwrap();
    let mut options = Options::default();
    options.digests = true;
    let report = source.inspect(&options);
    assert_eq!(report.objects[0].entry.kind, Kind::Cubin);
    let gpu = "8.6".parse().unwrap();
    let modules = loads::Modules::read(&source, Search::Whole, || {});
    let outcome = loads::predict(&report, gpu, None);
    assert_eq!(modules.predict(gpu, None).outcome, outcome);
    assert_eq!(outcome.verdict, loads::Verdict::Cubin);

    let (right, mut wrong) = (json!(report), json!(report));
    let path = "objects.0.kernels.0.registers";
    wrong["objects"][0]["kernels"][0]["registers"] = 99.into();
    assert_eq!(field::lookup(&wrong, path), Some(&json!(99)));
    assert_eq!(field::without_indices(path), "objects.kernels.registers");
    assert_eq!(field::differences(&right, &wrong)[0].path, path);
    let lists = field::differences(&json!({"a": [1, {"b": 2}]}), &json!({"a": [1, {"b": 3}]}));
    assert_eq!(lists[0].to_string(), "a.1.b: expected 2, found 3");

    let comparison = oracle::compare(&stored.facts, &wrong);
    let differing: Vec<_> = comparison.differences().collect();
    assert!(matches!(differing[..], [only] if only.path == path && only.report == Some(99.into())));
    assert_eq!(comparison.findings[0].outcome, Outcome::Agrees);
    assert_eq!(
        oracle::as_report(&stored.facts)["objects"][0]["kind"],
        "cubin"
    );
    assert_eq!(judge::report(fixture, &right, &stored.facts), []);
    let failures = judge::report(fixture, &wrong, &stored.facts);
    assert_eq!(failures[0].check, judge::Check::Oracle);
    let pair = [("a", right.clone()), ("b", wrong.clone())];
    assert_eq!(controls::check(&[field::without_indices(path)], &pair), []);

    for reference in [
        Reference::new(fixture, Some(&stored.facts)),
        Reference::of_report(&report),
    ] {
        let score = |report| reference.score(&Reply::Report(report), &Support::default());
        assert_eq!(score(right.clone()).verdict, Verdict::Pass);
        assert_eq!(score(wrong.clone()).verdict, Verdict::Concealed);
    }
    assert_eq!(
        (quote("a b"), printable("\n")),
        ("'a b'".into(), "\\n".into())
    );
}

#[test]
fn runs_a_corpus_with_known_failures() {
    let corpus = Corpus::open(&crate::stored().join("export")).unwrap();
    let mut results = Run::new(Subject::analyser()).on(&corpus).unwrap();
    assert!(results.passed);
    assert_eq!(results.summary.count(Verdict::Pass), 30);
    assert!(results.to_junit().contains("target/synonym/sm_80"));
    let page = Page::of_run(&results).render(&corpus).unwrap();
    assert!(page.contains("target/synonym/sm_80"));

    let known = KnownFailures::load(&crate::stored().join("known-failures.yaml")).unwrap();
    results.allow(&known, &corpus);
    assert_eq!(results.stale_known_failures.len(), 25);
}

#[test]
fn builds_a_case_with_its_own_pins() {
    let cache = tempfile::tempdir().unwrap();
    let mut settings = Settings::new(cache.path());
    settings.pins = crate::stored().join("pins.json");
    settings.offline = true;
    let toolbox = Toolbox::new(settings).unwrap();
    assert!(toolbox.pins().release(Tool::Ptxas, "12.9.41").is_ok());

    let case = Case::load(&crate::stored().join("export/cases/host/thin-archive.yaml")).unwrap();
    match case.fixtures[0].build(&toolbox, Trust::Untrusted).unwrap() {
        Made::Bytes(bytes) => assert!(bytes.starts_with(b"!<thin>")),
        Made::Refused(words) => panic!("{words}"),
    }
}
