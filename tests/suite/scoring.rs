//! What is fair to a reader.

use std::fs;
use std::sync::LazyLock;

use fatconf::report::Kind;
use fatconf::suite::case::Case;
use fatconf::suite::corpus::Corpus;
use fatconf::suite::subject::Verdict::{self, Concealed, Pass, Refused, Unsupported, Wrong};
use fatconf::suite::subject::{Reference, Reply, Support};
use serde_json::{Value, json};

use crate::gate::{fixture, true_report};
use crate::small_corpus::SmallCorpus;

/// Two kernels in a cubin, then hidden PTX.
static MIXED: LazyLock<Reference> = LazyLock::new(|| {
    reference(
        "expect: {objects: [\
        {kind: cubin, kernels: [{name: a, registers: 8}, {name: b, registers: 9}]},\
        {kind: ptx, location: {declared: false}}]}",
    )
});

fn reference(keys: &str) -> Reference {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("case.yaml");
    let recipe = "about: A test.\nsteps: [concat: {parts: [{zeros: 1}], output: x}]";
    fs::write(&path, format!("{recipe}\n{keys}")).unwrap();
    Reference::new(&Case::load(&path).unwrap().fixtures[0], None)
}

fn verdict(reference: &Reference, report: Value) -> Verdict {
    declaring(reference, report, |_| {})
}

fn declaring(reference: &Reference, report: Value, declare: impl FnOnce(&mut Support)) -> Verdict {
    let mut support = Support::default();
    declare(&mut support);
    reference.score(&Reply::Report(report), &support).verdict
}

fn with_kernels(kernels: Value) -> Value {
    json!({"objects": [{"kernels": kernels}, {}]})
}

fn saying(word: &str, mut report: Value) -> Value {
    report["coverage"] = json!({"payloads": word, "kernels": word});
    report
}

#[test]
fn a_subset_passes_and_nothing_is_unsupported() {
    assert_eq!(
        verdict(
            &MIXED,
            json!({"objects": [{"kind": "cubin"}, {"kind": "ptx"}]})
        ),
        Pass
    );
    assert_eq!(verdict(&MIXED, json!({})), Unsupported);
    assert_eq!(
        verdict(&MIXED, json!({"schema": 1, "objects": [{}, {}]})),
        Unsupported
    );
    assert_eq!(verdict(&MIXED, json!({"objects": []})), Wrong);
    assert_eq!(verdict(&MIXED, json!({"objects": 7})), Wrong);
}

#[test]
fn kernels_may_come_in_any_order_but_none_may_be_lost_or_added() {
    let [a, b, c] = [("a", 8), ("b", 9), ("c", 1)].map(|(n, r)| json!({"name": n, "registers": r}));
    assert_eq!(verdict(&MIXED, with_kernels(json!([b, a]))), Pass);
    assert_eq!(verdict(&MIXED, with_kernels(json!([a]))), Wrong);
    assert_eq!(verdict(&MIXED, with_kernels(json!([a, b, c]))), Wrong);
    assert_eq!(verdict(&MIXED, with_kernels(json!([a, b, b]))), Wrong);
}

#[test]
fn parameters_may_come_in_any_order_even_if_the_case_gives_no_ordinals() {
    let sizes = reference("expect: {objects: [{kernels: [{parameters: [{size: 4}, {size: 8}]}]}]}");
    let report = |first: u32, second: u32| {
        let parameters = json!([{"ordinal": first, "size": 8}, {"ordinal": second, "size": 4}]);
        json!({"objects": [{"kernels": [{"parameters": parameters}]}]})
    };
    assert_eq!(verdict(&sizes, report(1, 0)), Pass);
    assert_eq!(verdict(&sizes, report(0, 1)), Wrong);
}

#[test]
fn a_mistake_is_concealed_only_under_complete() {
    let lossy = || with_kernels(json!([{"name": "a"}]));
    assert_eq!(verdict(&MIXED, saying("partial", lossy())), Wrong);
    assert_eq!(verdict(&MIXED, saying("complete", lossy())), Concealed);
    let mut vouched = lossy();
    vouched["objects"][0]["inspection"] = "complete".into();
    assert_eq!(verdict(&MIXED, vouched), Concealed);
}

#[test]
fn null_is_honest_unless_the_report_is_complete() {
    let unknown = || with_kernels(json!([{"name": "a", "registers": null}, {"name": "b"}]));
    assert_eq!(verdict(&MIXED, unknown()), Pass);
    assert_eq!(verdict(&MIXED, saying("complete", unknown())), Concealed);
}

#[test]
fn declared_fields_must_be_there_and_others_are_not_scored() {
    let fields =
        |name: &'static str| move |support: &mut Support| support.fields = vec![name.into()];
    let report = || with_kernels(json!([{"name": "a", "registers": 1}, {"name": "b"}]));
    assert_eq!(
        declaring(&MIXED, report(), fields("objects.kernels.name")),
        Pass
    );
    assert_eq!(
        declaring(&MIXED, report(), fields("objects.kernels")),
        Wrong
    );
    assert_eq!(declaring(&MIXED, report(), fields("objects.kind")), Wrong);
    assert_eq!(
        declaring(&MIXED, json!({}), fields("objects.kernels.name")),
        Wrong
    );
}

#[test]
fn a_reader_need_not_list_objects_that_it_does_not_claim() {
    let cubin = || json!({"objects": [{"kind": "cubin"}]});
    assert_eq!(verdict(&MIXED, cubin()), Wrong);
    assert_eq!(
        declaring(&MIXED, cubin(), |support| support.declared_only = true),
        Pass
    );
    assert_eq!(
        declaring(&MIXED, cubin(), |support| support.kinds = vec![Kind::Cubin]),
        Pass
    );
    let mut says_so = cubin();
    says_so["coverage"] = json!({"search": "declared"});
    assert_eq!(verdict(&MIXED, says_so), Pass);
}

#[test]
fn damage_is_scored_on_the_admission_alone() {
    let damaged =
        reference("class: damaged\nexpect: {objects: [{limitations: [{code: truncated}]}]}");
    let own_code = json!({"objects": [], "limitations": [{"code": "E42"}]});
    assert_eq!(verdict(&damaged, saying("partial", own_code)), Pass);
    assert_eq!(verdict(&damaged, saying("complete", json!({}))), Concealed);
    assert_eq!(
        verdict(&damaged, json!({"objects": [{"inspection": "complete"}]})),
        Concealed
    );
    assert_eq!(
        verdict(&damaged, json!({"objects": [{"kind": "ptx"}]})),
        Unsupported
    );
    let refused =
        |reference: &Reference| reference.score(&Reply::Refused("no".into()), &Support::default());
    assert_eq!(
        (refused(&damaged).verdict, refused(&MIXED).verdict),
        (Pass, Refused)
    );
    let crashed = damaged.score(&Reply::Crashed("signal".into()), &Support::default());
    assert_eq!(crashed.verdict, Verdict::Crash);
}

#[test]
fn reading_more_than_the_analyser_is_no_fault_but_hiding_a_conflict_is() {
    let opaque =
        reference("expect: {objects: [{kernels: null, limitations: [{code: opaque_payload}]}]}");
    let report = || json!({"objects": [{"inspection": "complete", "kernels": [{"name": "k"}]}]});
    assert!(!verdict(&opaque, saying("complete", report())).is_failure());
    let conflict = reference("expect: {objects: [{target_consistency: conflict}]}");
    assert_eq!(verdict(&conflict, saying("complete", report())), Concealed);
}

#[test]
fn the_oracle_adds_facts_that_no_case_declares() {
    let (small, id) = (SmallCorpus::new(), "target/synonym/sm_80");
    let corpus = Corpus::open(&small.path).unwrap();
    let facts = corpus.stored(fixture(&corpus, id)).unwrap().facts;
    let reference = Reference::new(fixture(&corpus, id), Some(&facts));
    let mut report = true_report(&corpus, id);
    assert_eq!(verdict(&reference, report.clone()), Pass);
    report["objects"][0]["sha256"] = "0".repeat(64).into();
    assert_eq!(verdict(&reference, report), Concealed);
}
