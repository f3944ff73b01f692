use fatconf_oracles::{Facts, Recording};
use serde_json::{Value, json};

use crate::suite::oracle::{Outcome, Reason, as_report, compare};

macro_rules! facts {
    ($name:literal) => {{
        let text = include_str!(concat!("../../../oracles/tests/recordings/", $name, ".txt"));
        Recording::from_text(text).unwrap().facts().unwrap()
    }};
}

/// The paths that differ once `edit` has been made to a report that repeats the oracle.
fn differences(facts: &Facts, edit: impl FnOnce(&mut Value)) -> Vec<String> {
    let mut report = as_report(facts);
    edit(&mut report);
    let comparison = compare(facts, &report);
    comparison.differences().map(|it| it.path.clone()).collect()
}

fn outcome(facts: &Facts, report: &Value, path: &str) -> Outcome {
    let mut findings = compare(facts, report).findings.into_iter();
    findings.find(|it| it.path == path).expect(path).outcome
}

fn list<'a>(report: &'a mut Value, pointer: &str) -> &'a mut Vec<Value> {
    report.pointer_mut(pointer).unwrap().as_array_mut().unwrap()
}

#[test]
fn parameters_take_the_reports_conventions() {
    let report = as_report(&facts!("texture"));
    let pointer = json!({
        "ordinal": 0, "offset": 0, "size": 8, "record": "v1",
        "space": "global", "pointee_alignment": 16,
    });
    assert_eq!(report["objects"][0]["kernels"][1]["parameters"][0], pointer);
    let texture = json!({
        "ordinal": 0, "offset": null, "size": 0, "record": "v1",
        "space": "texture", "pointee_alignment": null,
    });
    assert_eq!(report["objects"][1]["kernels"][0]["parameters"][0], texture);
}

#[test]
fn order_and_spelling_are_no_difference() {
    let found = differences(&facts!("group"), |report| {
        list(report, "/objects/0/kernels").reverse();
        list(report, "/objects/0/kernels/0/parameters").reverse();
        report["objects"][1]["target"] = "compute_90".into();
        report["objects"][1]["compression"] = "zstd".into();
    });
    assert_eq!(found, [""; 0]);
}

#[test]
fn a_wrong_value_differs_at_its_path() {
    for (path, value) in [
        ("objects.0.kernels.0.parameters.1.size", json!(3616)),
        ("objects.0.kernels.1.max_threads", json!([128, 1, 1])),
        ("objects.0.kernels", json!("none")),
        ("objects.1.sha256", json!("00")),
        ("objects.2.target", json!("sm_100")),
    ] {
        let pointer = format!("/{}", path.replace('.', "/"));
        let edit = |report: &mut Value| *report.pointer_mut(&pointer).unwrap() = value;
        assert_eq!(differences(&facts!("group"), edit), [path]);
    }
    let raw = |report: &mut Value| report["objects"][1]["compression"] = "none".into();
    assert_eq!(
        differences(&facts!("group"), raw),
        ["objects.1.compression"]
    );
}

#[test]
fn a_lost_or_extra_item_is_one_difference() {
    let facts = facts!("group");
    for (pointer, index, path) in [
        ("/objects", 0, "objects.0"),
        ("/objects", 1, "objects.1"),
        ("/objects/0/kernels", 0, "objects.0.kernels.0"),
        ("/objects/0/functions", 0, "objects.0.functions.0"),
        (
            "/objects/0/kernels/0/parameters",
            1,
            "objects.0.kernels.0.parameters.1",
        ),
    ] {
        let lose = |report: &mut Value| drop(list(report, pointer).remove(index));
        assert_eq!(differences(&facts, lose), [path]);
    }
    let add =
        |report: &mut Value| list(report, "/objects/0/kernels").push(json!({"name": "helper"}));
    assert_eq!(differences(&facts, add), ["objects.0.kernels.2"]);
}

#[test]
fn null_counts_by_what_the_object_claims() {
    let facts = facts!("bare");
    let path = "objects.0.kernels";
    let with = |inspection: Value, code: &str| {
        let limitations = json!([{"code": code}]);
        let object = json!({"kernels": null, "inspection": inspection, "limitations": limitations});
        outcome(&facts, &json!({"objects": [object]}), path)
    };
    assert_eq!(
        outcome(&facts, &json!({"objects": [{}]}), path),
        Outcome::LeftOut
    );
    assert_eq!(with(Value::Null, ""), Outcome::LeftOut);
    assert_eq!(with("complete".into(), ""), Outcome::Differs);
    assert_eq!(with("partial".into(), "target_conflict"), Outcome::LeftOut);
    let admitted = Outcome::NotCompared(Reason::Admitted);
    assert_eq!(with("partial".into(), "malformed_cubin"), admitted);
}

#[test]
fn silence_is_never_agreement() {
    let refused = |words: &str| Reason::Refused(words.to_owned());
    let no_section = refused("Internal error: elf section not found");
    let junk = refused("Invalid fatbin header in the file");
    let kernels = json!({"kernels": [{"name": "t", "registers": 8}]});
    let report = json!({"objects": [{}, kernels]});
    for (facts, path, reason) in [
        (facts!("archive"), "objects.1.kernels", Reason::NotACubin),
        (facts!("archive"), "objects.0.sha256", Reason::Overwritten),
        (
            facts!("texture"),
            "objects.1.kernels.0.registers",
            no_section,
        ),
        (facts!("junk"), "objects.1", junk),
    ] {
        assert_eq!(outcome(&facts, &report, path), Outcome::NotCompared(reason));
    }
    let findings = compare(&facts!("sm_35"), &report).findings;
    assert!(matches!(&findings[..], [only] if matches!(only.outcome, Outcome::NotCompared(_))));
    assert_eq!(as_report(&facts!("sm_35")), json!({}));
}

#[test]
fn hidden_objects_keep_their_index_and_are_not_compared() {
    let facts = facts!("bare");
    let report = json!({"objects": [{"location": {"declared": false}}, {"kind": "cubin"}]});
    let hidden = Outcome::NotCompared(Reason::Hidden);
    assert_eq!(outcome(&facts, &report, "objects.0"), hidden);
    assert_eq!(outcome(&facts, &report, "objects.1.kind"), Outcome::Agrees);
}

#[test]
fn the_relocatable_section_comes_last_for_the_oracle() {
    let found = differences(&facts!("texture"), |report| {
        list(report, "/objects").reverse();
        report["objects"][0]["location"]["section"] = "__nv_relfatbin".into();
    });
    assert_eq!(found, [""; 0]);
}
