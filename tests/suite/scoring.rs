//! What is fair to a reader.

use std::fs;
use std::sync::LazyLock;

use fatconf::report::Kind;
use fatconf::suite::case::{Case, Expected};
use fatconf::suite::corpus::Corpus;
use fatconf::suite::judge;
use fatconf::suite::subject::Verdict::{self, Concealed, Pass, Refused, Unsupported, Wrong};
use fatconf::suite::subject::{Reference, Reply, Support};
use serde_json::{Value, json};

use crate::gate::{fixture, true_report};
use crate::small_corpus::SmallCorpus;

static CORPUS: LazyLock<Corpus> = LazyLock::new(|| {
    Corpus::open(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus").as_ref()).unwrap()
});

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

/// The reference for a fixture of the project's corpus, and the analyser's report on it.
fn stored(id: &str) -> (Reference, Value) {
    let facts = CORPUS.stored(fixture(&CORPUS, id)).unwrap().facts;
    let reference = Reference::new(fixture(&CORPUS, id), Some(&facts));
    (reference, true_report(&CORPUS, id))
}

/// The report without any claim of coverage.
fn unclaimed(mut report: Value) -> Value {
    report["coverage"] = json!({});
    let objects = report["objects"].as_array_mut().unwrap();
    objects
        .iter_mut()
        .for_each(|it| it["inspection"] = Value::Null);
    report
}

#[test]
fn a_claim_of_coverage_is_no_fact() {
    assert_eq!(verdict(&MIXED, saying("complete", json!({}))), Unsupported);
    assert_eq!(verdict(&MIXED, saying("partial", json!({}))), Wrong);
    assert_eq!(verdict(&MIXED, saying("mostly", json!({}))), Unsupported);
    assert_eq!(verdict(&MIXED, json!({"coverage": 1})), Unsupported);
}

#[test]
fn null_has_one_rule_whichever_source_has_the_fact() {
    let (reference, report) = stored("resources/register-limit/64");
    // The case declares the first, and only cuobjdump has the others.
    for pointer in [
        "kernels/0/max_registers",
        "kernels/0/registers",
        "cubin/elf_type",
        "sha256",
    ] {
        let mut report = report.clone();
        *report["objects"][0]
            .pointer_mut(&format!("/{pointer}"))
            .unwrap() = Value::Null;
        let mut report = unclaimed(report);
        assert_eq!(verdict(&reference, report.clone()), Pass, "{pointer}");
        report["coverage"]["payloads"] = "complete".into();
        assert_eq!(verdict(&reference, report), Concealed, "{pointer}");
    }
}

#[test]
fn a_null_launch_bound_without_a_claim_is_not_scored() {
    let is_bounded = |id: &&str| id.starts_with("resources/") && id.contains("maxntid");
    let ids: Vec<_> = CORPUS
        .fixtures()
        .map(|it| it.id.as_str())
        .filter(is_bounded)
        .collect();
    assert!(!ids.is_empty());
    for id in ids {
        let (reference, mut report) = stored(id);
        assert!(
            report["objects"][0]["kernels"][0]["max_threads"]
                .take()
                .is_array()
        );
        assert_eq!(verdict(&reference, report.clone()), Concealed);
        assert_eq!(verdict(&reference, unclaimed(report)), Pass);
    }
}

#[test]
fn an_excused_list_keeps_the_facts_that_the_oracle_did_give() {
    for id in ["host/text-member", "container/several/after"] {
        let (reference, mut report) = stored(id);
        assert_eq!(verdict(&reference, report.clone()), Pass);
        report["objects"][0]["header"]["address_bits"] = 16.into();
        assert_eq!(verdict(&reference, report.clone()), Concealed, "{id}");
        let facts = CORPUS.stored(fixture(&CORPUS, id)).unwrap().facts;
        assert_eq!(
            judge::report(fixture(&CORPUS, id), &report, &facts).len(),
            1
        );
    }
}

#[test]
fn a_cubin_with_an_unknown_record_is_scored_on_what_was_read() {
    // The second has a parameter in the unknown record.
    for id in ["damaged/attribute/unknown-id", "parameters/unknown-record"] {
        let mut report = true_report(&CORPUS, id);
        let reference = Reference::of_report(&serde_json::from_value(report.clone()).unwrap());
        let kernel = &mut report["objects"][0]["kernels"][0];
        if kernel["parameter_count"].is_null() {
            let mut parameters = kernel["parameters"].as_array().cloned().unwrap_or_default();
            parameters.push(json!({"ordinal": 9}));
            (kernel["parameters"], kernel["parameter_count"]) = (parameters.into(), 9.into());
        }
        assert_eq!(
            verdict(&reference, saying("complete", report.clone())),
            Pass,
            "{id}"
        );
        report["objects"][0]["kernels"][0]["registers"] = 99.into();
        assert_eq!(verdict(&reference, report), Wrong, "{id}");
    }
}

#[test]
fn kernels_that_a_case_does_not_name_keep_their_own_facts_from_the_oracle() {
    let (_, report) = stored("cubin/similar-names/sm_90");
    let kernels = report["objects"][0]["kernels"].as_array().unwrap().iter();
    let mut sizes: Vec<_> = kernels
        .map(|it| json!({"parameter_bytes": it["parameter_bytes"]}))
        .collect();
    sizes.reverse();
    let mut report = report;
    report["objects"][0]["kernels"]
        .as_array_mut()
        .unwrap()
        .reverse();
    let mut nameless = fixture(&CORPUS, "cubin/similar-names/sm_90").clone();
    let facts = CORPUS.stored(&nameless).unwrap().facts;
    nameless.expected = Expected::Report(json!({"objects": [{"kernels": sizes}]}));
    let reference = Reference::new(&nameless, Some(&facts));
    assert_eq!(verdict(&reference, report.clone()), Pass);
    report["objects"][0]["kernels"][0]["registers"] = 99.into();
    assert_eq!(verdict(&reference, report), Concealed);
}
