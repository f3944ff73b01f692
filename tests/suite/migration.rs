//! Cases that were written when Tile IR was not read.

use std::fs;

use fatconf::suite::case::Case;
use fatconf::suite::judge;
use fatconf_oracles::Recording;
use serde_json::{Value, json};

const TILE_IR: &[u8] = include_bytes!("../../corpus/fixtures/kinds/tile-ir/bare.tilebc");
const RECORDING: &str = include_str!("../../corpus/recordings/kinds/tile-ir/bare.txt");

const OPAQUE: &str =
    "{kind: tile_ir, inspection: partial, limitations: [{code: opaque_payload}], kernels: null}";
const PARTIAL: &str = "coverage: {payloads: partial, kernels: partial}";

fn load(keys: &str) -> Case {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.yaml");
    let steps = "files: {a: b}\nsteps: [concat: {parts: a, output: k.tilebc}]";
    fs::write(&path, format!("about: A test.\n{steps}\n{keys}")).unwrap();
    Case::load(&path).unwrap()
}

fn passes(keys: &str, bytes: &[u8]) -> bool {
    let facts = Recording::from_text(RECORDING).unwrap().facts().unwrap();
    judge::bytes(&load(keys).fixtures[0], bytes, &facts).is_empty()
}

fn migrated(expect: &str) -> Value {
    let case = load(&format!("expect: {expect}"));
    case.fixtures[0].expect().unwrap().clone()
}

#[test]
fn each_way_to_say_opaque_now_demands_a_complete_report() {
    for expect in [
        format!("{{objects: [{OPAQUE}], {PARTIAL}}}"),
        "{objects: [{limitations: [{code: opaque_payload}], functions: null}]}".to_owned(),
        // As `corpus add` drafted it.
        "{objects: [{kind: tile_ir}], coverage: {payloads: partial}}".to_owned(),
    ] {
        let keys = format!("expect: {expect}");
        assert!(passes(&keys, TILE_IR), "{expect}");
        assert!(!passes(&keys, &TILE_IR[..100]), "{expect}");
    }
}

#[test]
fn its_other_claims_still_hold() {
    let wrong = OPAQUE.replace("kernels", "target: sm_80, kernels");
    assert!(!passes(&format!("expect: {{objects: [{wrong}]}}"), TILE_IR));
}

#[test]
fn a_damaged_fixture_must_still_be_partial() {
    let keys = format!("class: damaged\nexpect: {{objects: [{OPAQUE}], {PARTIAL}}}");
    assert!(passes(&keys, &TILE_IR[..100]));
    assert!(!passes(&keys, TILE_IR));
}

#[test]
fn another_cause_keeps_the_report_partial() {
    for other in [
        json!({"kind": "lto_ir", "limitations": [{"code": "opaque_payload"}], "kernels": null}),
        json!({"kind": "lto_ir"}),
        json!({"kind": "ptx", "target_consistency": "conflict"}),
        json!({"kind": "tile_ir", "limitations": [{"code": "obfuscated"}], "kernels": null}),
    ] {
        let expect = migrated(&format!("{{objects: [{OPAQUE}, {other}], {PARTIAL}}}"));
        let read = json!({"kind": "tile_ir", "inspection": "complete", "limitations": []});
        assert_eq!(expect["objects"], json!([read, other]));
        assert_eq!(expect["coverage"]["payloads"], "partial");
    }
}

#[test]
fn a_case_that_knows_tile_irs_own_codes_is_left_alone() {
    let expect = json!({
        "objects": [{"kind": "tile_ir", "limitations": [{"code": "unknown_tile_ir"}], "kernels": null}],
        "coverage": {"payloads": "partial"},
    });
    assert_eq!(migrated(&expect.to_string()), expect);
}
