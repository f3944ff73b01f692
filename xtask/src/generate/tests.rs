use fatconf::suite::case::Case;
use fatconf_producers::Content;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::model::{Form, Module};
use super::trial::{Analyser, Disagreement, Side, Trial, Tried, analyse};
use super::{answer, case, draw, shrink, text};

fn modules(count: u64) -> impl Iterator<Item = Module> {
    (0..count).map(|index| draw::module(1, index))
}

/// The PTX form needs no tool.
fn on_ptx(module: &Module, analyser: Analyser) -> Vec<Disagreement> {
    let mut tried = Tried::default();
    tried.compare(
        module,
        Form::Ptx,
        &analyser(text::ptx(module).as_bytes()),
        None,
    );
    tried.disagreements
}

fn load(yaml: &str) -> Case {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("found.yaml");
    std::fs::write(&path, yaml).unwrap();
    Case::load(&path).unwrap_or_else(|error| panic!("{error}\n{yaml}"))
}

fn with_parameters(mut report: Value, change: impl Fn(&mut Vec<Value>)) -> Value {
    for object in report["objects"].as_array_mut().unwrap() {
        for kernel in object["kernels"].as_array_mut().unwrap() {
            change(kernel["parameters"].as_array_mut().unwrap());
        }
    }
    report
}

/// The first disagreement among the modules of seed 1, shrunk.
fn first_shrunk(
    disagreements: impl Fn(&Module) -> anyhow::Result<Vec<Disagreement>>,
) -> (Module, Disagreement) {
    let first = |module: Module| Some((disagreements(&module).unwrap().pop()?, module));
    let (shown, module) = modules(100).find_map(first).expect("nothing was caught");
    shrink::shrink(module, shown, disagreements).unwrap()
}

#[test]
fn a_seed_gives_the_same_modules_everywhere() {
    let describe = |it| text::ptx(&it) + &answer::report(&it, Form::Packed).to_string();
    let digest = Sha256::digest(modules(20).map(describe).collect::<String>());
    // A deliberate change to the generator changes this, and what old seeds stand for.
    assert_eq!(digest[..4], [10, 245, 15, 51]);
    assert_ne!(draw::module(1, 0), draw::module(2, 0));
}

#[test]
fn the_analyser_reads_generated_ptx() {
    for module in modules(300) {
        assert_eq!(on_ptx(&module, analyse), [], "{}", text::ptx(&module));
    }
}

#[test]
fn a_case_file_keeps_the_text_and_the_answer() {
    for (module, form) in modules(12).zip(Form::ALL.into_iter().cycle()) {
        let expect = answer::report(&module, form);
        let case = load(&case::yaml(&module, form, "Generated.", &expect).unwrap());
        let fixture = &case.fixtures[0];
        assert_eq!(fixture.expect(), Some(&expect));
        assert_eq!(
            fixture.recipe().unwrap().files[0],
            Content::from(text::ptx(&module))
        );
    }
}

#[test]
fn an_analyser_that_cuts_sizes_to_a_byte_is_caught_and_shrunk() {
    let wrong: Analyser = |bytes| {
        with_parameters(analyse(bytes), |parameters| {
            for parameter in parameters {
                parameter["size"] = json!(parameter["size"].as_u64().unwrap() % 256);
            }
        })
    };
    let (module, shown) = first_shrunk(|module| Ok(on_ptx(module, wrong)));
    assert_eq!(shown.between, [Side::Generator, Side::Analyser]);
    assert_eq!(shown.path, "objects.0.kernels.0.parameters.0.size");
    assert_eq!(shown.values, [256, 0]);
    let text = text::ptx(&module);
    assert!(text.ends_with("(.param .b8 p0[256]) { ret; }\n"), "{text}");
    assert_eq!(module.items.len(), 1);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn an_analyser_that_loses_v2_records_is_caught_and_shrunk_to_a_case() {
    let wrong: Analyser =
        |bytes| with_parameters(analyse(bytes), |p| p.retain(|p| p["record"] != "v2"));
    let trial = Trial::new(wrong).unwrap();
    // Hidden parameters bring V2 records too, and would shrink to a small kernel.
    let (module, shown) = first_shrunk(|module| {
        if module.kernels().any(|(_, kernel)| kernel.has_hidden()) {
            return Ok(Vec::new());
        }
        Ok(trial.run(module, &[Form::Cubin])?.disagreements)
    });
    assert_eq!(shown.between, [Side::Analyser, Side::Oracle]);
    let case = load(&super::case_text(&module, &shown, "a test").unwrap());
    let kernels = &case.fixtures[0].expect().unwrap()["objects"][0]["kernels"];
    assert_eq!(kernels.as_array().unwrap().len(), 1);
    assert_eq!(kernels[0]["parameter_count"], 1);
    assert_eq!(kernels[0]["parameters"][0]["size"], 4353);
}
