use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use fatconf_producers::{Content, Pins, Tool, Toolbox};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::disagreement::Disagreement;
use super::model::{Directive, Form, Module, Packing, Statement};
use super::toolchains::{ON_DEMAND_PACKERS, ON_DEMAND_PTXAS, PACKERS, PTXAS};
use super::trial::Trial;
use super::{answer, case, draw, shrink, text};
use crate::report::Format;
use crate::suite::case::Case;
use crate::suite::subject::{Grade, Reference, Reply, Subject, Support};
use crate::suite::truth::Truth;

/// Changes each kernel of a report.
type Fault = fn(&mut Value);

fn modules(count: u64) -> impl Iterator<Item = Module> {
    (0..count).map(|index| draw::module(1, index, &[]))
}

/// The analyser with a fault, on the PTX form, which needs no tool.
fn on_ptx(module: &Module, fault: Fault) -> Vec<Disagreement> {
    let (toolbox, subject) = (Toolbox::from_env().unwrap(), Subject::analyser());
    let mut reply = subject.ask(text::ptx(module).as_bytes(), "k.ptx").unwrap();
    if let Reply::Report(report) = &mut reply {
        let kernels = report["objects"][0]["kernels"].as_array_mut().unwrap();
        kernels.iter_mut().for_each(fault);
    }
    let truth = Truth::of_expectation(answer::report(module, Form::Ptx), None);
    let support = Support::default();
    let reading =
        Trial::new(&toolbox, &subject, &support).score(module, Form::Ptx, Reference(truth), &reply);
    assert_eq!(
        reading.grade == Some(Grade::Pass),
        reading.disagreements.is_empty()
    );
    reading.disagreements
}

/// The first module of seed 1 that shows the fault, shrunk: its last line, and what is wrong.
fn shrunk(fault: Fault) -> (String, String) {
    let first = |module: Module| Some((on_ptx(&module, fault).into_iter().next()?, module));
    let (mut shown, mut module) = modules(1000).find_map(first).expect("nothing was caught");
    let deadline = Instant::now() + Duration::from_secs(3600);
    let is_smallest = shrink::shrink(&mut module, Form::Ptx, deadline, |module| {
        let same = (on_ptx(module, fault).into_iter()).find(|it| it.symptom == shown.symptom);
        same.map(|same| shown = same).is_some()
    });
    assert!(is_smallest);
    assert_eq!(module.items.len(), 1);
    let text = text::ptx(&module).replace(&module.items[0].name(), "k");
    (text.lines().last().unwrap().to_owned(), shown.to_string())
}

#[test]
fn a_seed_gives_the_same_modules_everywhere() {
    let describe = |it| {
        json!([
            case::recipe(&it, Form::Packed),
            answer::report(&it, Form::Packed)
        ])
        .to_string()
    };
    let digest = Sha256::digest(modules(20).map(describe).collect::<String>());
    // A deliberate change to the generator changes this, and what old seeds stand for.
    assert_eq!(digest[..4], [200, 110, 121, 129]);
    assert_ne!(draw::module(1, 0, &[]), draw::module(2, 0, &[]));
}

#[test]
fn declared_inputs_change_only_the_wrapping() {
    for (index, free) in (0..).zip(modules(50)) {
        let mut bound = draw::module(1, index, &[Format::Cubin, Format::Pe]);
        assert_eq!(bound.packing.format, Format::Pe);
        bound.packing.format = free.packing.format;
        assert_eq!(bound, free);
    }
}

#[test]
fn values_and_lengths_pass_the_widths_that_readers_keep_them_in() {
    let all = Vec::from_iter(modules(5000));
    let of_modules = |size: fn(&Module) -> usize| all.iter().map(size).max().unwrap();
    assert!(of_modules(|it| it.kernels().count()) > 256);
    assert!(of_modules(|it| it.packing.entries.len()) > 256);
    assert!(of_modules(|it| it.packing.containers as usize) > 128);
    assert!(of_modules(|it| it.packing.identifier_text().map_or(0, |it| it.len())) > 4096);
    let kernels = || all.iter().flat_map(Module::kernels);
    assert!(kernels().any(|(item, _)| item.stem.letters > 1 << 16));
    assert!(kernels().any(|(_, kernel)| kernel.parameters.len() > 4096));
    let statements = || kernels().flat_map(|(_, kernel)| &kernel.statements);
    assert!(statements().any(|it| matches!(it, Statement::Shared(0x100_0000..))));
    assert!(statements().any(|it| matches!(it, Statement::Stack(0x20_0000..))));
    assert!(statements().any(|it| matches!(it, Statement::LiveValues(256..))));
    let mut directives = kernels().flat_map(|(_, kernel)| &kernel.directives);
    assert!(directives.any(|it| matches!(it, Directive::MaxThreads(shape) if shape[0] > 1 << 24)));

    let formats = BTreeSet::from_iter(all.iter().map(|it| it.packing.format));
    assert_eq!(formats, BTreeSet::from(Packing::FORMATS));
    let releases =
        |all: &[Module]| BTreeSet::from_iter(all.iter().map(|it| it.ptxas.version)).len();
    assert_eq!(releases(&all), PTXAS.len() + ON_DEMAND_PTXAS.len());
    assert_eq!(releases(&all[..250]), PTXAS.len() + 1);
}

#[test]
fn every_release_is_pinned() {
    let pins = Pins::built_in();
    for ptxas in PTXAS.iter().chain(&ON_DEMAND_PTXAS) {
        pins.release(Tool::Ptxas, ptxas.version).unwrap();
    }
    for packer in PACKERS.iter().chain(&ON_DEMAND_PACKERS) {
        let tool = if packer.is_library() {
            Tool::NvFatbin
        } else {
            Tool::Fatbinary
        };
        pins.release(tool, packer.version).unwrap();
    }
}

#[test]
fn the_analyser_reads_generated_ptx() {
    for module in modules(300) {
        assert_eq!(on_ptx(&module, |_| {}), [], "{}", text::ptx(&module));
    }
}

#[test]
fn a_case_file_keeps_the_recipe_and_the_answer() {
    for (module, form) in modules(45).zip(Form::ALL.into_iter().cycle()) {
        let expect = answer::report(&module, form);
        let yaml = case::yaml(&module, form, "A ${ is text.", &expect);
        let case = Case::in_folder("found", &yaml, Path::new("."));
        let fixture = &case
            .unwrap_or_else(|error| panic!("{error}\n{yaml}"))
            .fixtures[0];
        assert_eq!(fixture.expect(), Some(&expect));
        let recipe = fixture.recipe().unwrap();
        assert_eq!(recipe.files[0], Content::from(text::ptx(&module)));
        assert_eq!(recipe.steps, case::recipe(&module, form).steps);
    }
}

#[test]
fn an_answer_that_is_too_long_for_a_case_file_leaves_the_kernels_to_the_oracles() {
    let has_many = |it: &Module| {
        it.kernels()
            .any(|(_, kernel)| kernel.parameters.len() > 2000)
    };
    let mut module = modules(1000).find(has_many).unwrap();
    module.packing.containers = 8;
    let yaml = case::yaml(
        &module,
        Form::Packed,
        "Long.",
        &answer::report(&module, Form::Packed),
    );
    let case = Case::in_folder("found", &yaml, Path::new(".")).unwrap();
    let objects = case.fixtures[0].expect().unwrap()["objects"]
        .as_array()
        .unwrap();
    assert_eq!(objects.len(), module.payloads(Form::Packed).len());
    assert!(objects.iter().all(|it| it.get("kernels").is_none()));
}

#[test]
fn a_size_that_is_cut_to_a_byte_shrinks_to_256() {
    let (kernel, wrong) = shrunk(|kernel| {
        for parameter in kernel["parameters"].as_array_mut().unwrap() {
            parameter["size"] = json!(parameter["size"].as_u64().unwrap() % 256);
        }
    });
    assert_eq!(kernel, ".entry k(.param .b8 p0[256]) { ret; }");
    assert_eq!(
        wrong,
        "objects.0.kernels.0.parameters.0.size: expected 256, found 0"
    );
}

#[test]
fn a_list_that_is_cut_shrinks_to_one_item_too_many() {
    let (kernel, _) = shrunk(|kernel| kernel["parameters"].as_array_mut().unwrap().truncate(70));
    assert_eq!(kernel.matches(".param").count(), 71);
    assert_eq!(kernel.matches(".param .b8").count(), 71);
}

#[test]
fn shrinking_ends_at_its_deadline() {
    let mut module = draw::module(1, 0, &[]);
    let is_smallest = shrink::shrink(&mut module, Form::Packed, Instant::now(), |_| true);
    assert!(!is_smallest);
    assert_eq!(module, draw::module(1, 0, &[]));
}
