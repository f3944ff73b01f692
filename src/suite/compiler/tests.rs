//! The corpus's recordings against reports that are wrong on purpose.

use std::fs;
use std::path::Path;

use fatconf_producers::{Settings, Toolbox, Trust};
use serde_json::{Value, json};

use super::{Compilations, Compilers};
use crate::compare::{Order, walk};
use crate::report::field::Field;
use crate::suite::truth::compiler;
use crate::suite::{analyse, limits};

fn read(file: String) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("corpus")
        .join(file);
    fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn recording(id: &str) -> String {
    String::from_utf8(read(format!("recordings/{id}.compiled"))).unwrap()
}

/// The places at which the analyser's report on a fixture, once changed, contradicts its compiler.
fn contradictions(fixture: &str, is_for_readers: bool, change: impl Fn(&mut Value)) -> Vec<String> {
    let id = fixture.rsplit_once('.').unwrap().0;
    let compiled = Compilations::from_text(&recording(id)).unwrap();
    let mut report = json!(analyse(id, &read(format!("fixtures/{fixture}"))).unwrap());
    change(&mut report["objects"][0]);
    let mut expected = compiler::report(&compiled, &report).unwrap();
    if is_for_readers {
        expected = compiler::if_given(Field::Report, expected);
    }
    let findings = walk(&expected, &report, Order::Free);
    let wrong = findings.iter().filter(|finding| finding.is_wrong());
    wrong
        .map(|it| it.place.to_string().replace("objects.0.", ""))
        .collect()
}

#[test]
fn each_kind_of_fact_about_ptx_is_held_to_ptxas() {
    let fixture = "producers/triton/cluster/ptx.ptx";
    assert_eq!(contradictions(fixture, false, |_| {}), [""; 0]);
    for (place, value) in [
        ("payload_target", json!("sm_80")),
        ("functions.0.linkage", json!("global")),
        ("kernels.0.linkage", json!("weak")),
        ("kernels.0.has_hidden_parameters", json!(true)),
        ("kernels.0.parameter_bytes", json!(40)),
        ("kernels.0.parameters.1.offset", json!(12)),
        ("kernels.0.parameters.1.size", json!(4)),
        ("kernels.0.parameters.0.space", json!("shared")),
        ("kernels.0.required_threads", json!([64, 1, 1])),
        ("kernels.0.max_threads", json!([128, 1, 1])),
        ("kernels.0.cluster.explicit", json!(false)),
    ] {
        let pointer = format!("/{}", place.replace('.', "/"));
        let change = |object: &mut Value| *object.pointer_mut(&pointer).unwrap() = value.clone();
        assert_eq!(contradictions(fixture, false, change), [place]);
    }
    let lose_kernel = |object: &mut Value| object["kernels"] = json!([]);
    assert_eq!(contradictions(fixture, false, lose_kernel), ["kernels.0"]);
}

#[test]
fn an_offset_that_moves_with_the_target_is_wrong_only_for_the_analyser() {
    let fixture = "parameters/over-aligned-ptx/64.ptx";
    let as_on_sm_80 =
        |object: &mut Value| object["kernels"][0]["parameters"][1]["offset"] = 32.into();
    assert_eq!(
        contradictions(fixture, false, as_on_sm_80),
        ["kernels.0.parameters.1.offset"]
    );
    assert_eq!(contradictions(fixture, true, as_on_sm_80), [""; 0]);
}

#[test]
fn a_reader_that_lists_the_kernels_of_scrambled_lto_ir_is_held_to_nvjitlink() {
    let fixture = "kinds/lto-ir/13.4.92/compressed.fatbin";
    let with_bytes = |bytes: u32| {
        let kernels = json!([{"name": "k", "parameter_bytes": bytes}]);
        contradictions(fixture, true, |object| object["kernels"] = kernels.clone())
    };
    assert_eq!(contradictions(fixture, true, |_| {}), [""; 0]);
    assert_eq!(with_bytes(8), [""; 0]);
    assert_eq!(with_bytes(4), ["kernels.0.parameter_bytes"]);
}

#[test]
fn a_payload_of_too_many_kernels_is_passed_over_before_any_tool_is_needed() {
    let kernels =
        (0..=limits::COMPILED_KERNELS).map(|index| format!(".entry k{index}() {{ ret; }}\n"));
    let ptx = format!(
        ".version 8.8\n.target sm_80\n{}",
        kernels.collect::<String>()
    );
    let cache = tempfile::tempdir().unwrap();
    let mut settings = Settings::new(cache.path());
    settings.offline = true;
    let compilers = Compilers::new(&Toolbox::new(settings).unwrap(), Trust::Untrusted);
    let compiled = compilers.record("k.ptx", ptx.as_bytes()).unwrap();
    assert_eq!((compiled.passed_over, compiled.to_text()), (1, None));
}

const REFUSAL: &str = "fatconf compiler recording 1\nobjects 2\n\npayload of 1\n\
    ptxas 13.5.37 sm_80 -c -O0\n! ptxas warning : first\n! ptxas fatal : no\n! ptxas fatal : aborted\n";

#[test]
fn a_recording_reads_back_as_it_was_written() {
    for text in [
        recording("parameters/over-aligned-ptx/64"),
        REFUSAL.to_owned(),
    ] {
        let read = Compilations::from_text(&text).unwrap();
        assert_eq!(read.to_text().unwrap(), text);
        assert_eq!(
            Compilations::from_text(&text.replace('\n', "\r\n")),
            Ok(read)
        );
    }
}

#[test]
fn a_refusal_is_given_by_its_first_error() {
    let read = Compilations::from_text(REFUSAL).unwrap();
    let [None, Some(compilation)] = read.by_object()[..] else {
        panic!("{read:?}");
    };
    assert_eq!(
        compilation.why_silent().unwrap(),
        "ptxas 13.5.37 refuses: ptxas fatal : no"
    );
}

#[test]
fn a_damaged_recording_says_what_is_wrong() {
    for (from, to, words) in [
        ("recording 1", "recording 2", "needs a newer fatconf"),
        (
            "objects 2",
            "objects 99999999999",
            "not a number of objects",
        ),
        ("of 1", "of 2", "does not name objects"),
        ("ptxas 13.5.37", "gcc 13.5.37", "not a compiler's run"),
        ("! ptxas warning", "  ptxas warning", "not a compiler's run"),
    ] {
        let error = Compilations::from_text(&REFUSAL.replace(from, to)).unwrap_err();
        assert!(error.contains(words), "{to}: {error}");
    }
}
