//! The PTX of the corpus, on every GPU and release.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::path::Path;

use fatconf::analyser::{Found, Options, Source};
use fatconf::loads::{Gpu, LoadError};
use fatconf::report::Kind;
use fatconf::suite::case::Fixture;
use fatconf::suite::corpus::Corpus;

use super::{Module, Question, assert_agreement, releases};

/// ptxas takes about a second for each megabyte, and far more for thousands of kernels.
const LARGE_BYTES: usize = 64 << 10;

/// Each distinct text in the stored fixtures, but for those whose case says that no ptxas takes it.
fn distinct_modules() -> Vec<Module> {
    let corpus = Corpus::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus")).unwrap();
    let mut texts = BTreeMap::new();
    let is_valid = |fixture: &&Fixture| {
        let is_refused = fixture.tags.iter().any(|tag| tag == "refusal");
        fixture.is_stored() && fixture.not_compiled.is_none() && !is_refused
    };
    for fixture in corpus.fixtures().filter(is_valid) {
        let bytes = corpus.stored_bytes(fixture).unwrap().into_owned();
        let Ok(source) = Source::from_bytes(&fixture.id, bytes) else {
            continue;
        };
        let text = |found: Found<'_>| {
            let text = found
                .payload
                .filter(|_| found.object.entry.kind == Kind::Ptx);
            text.map(<[u8]>::to_vec)
        };
        source.stream(&Options::default(), text, |text| {
            texts.extend(text.map(|text| (text, fixture.id.clone())));
            ControlFlow::Continue(())
        });
    }
    let modules = texts
        .into_iter()
        .filter_map(|(text, id)| Module::new(id, text));
    modules.collect()
}

/// Leaves one of the questions whose answer follows from the header alone.
fn without_repeats<'a>(questions: impl Iterator<Item = Question<'a>>) -> Vec<Question<'a>> {
    let mut seen = HashSet::new();
    let is_new = |&(module, ptxas, gpu): &Question<'a>| {
        let object = &module.report.objects[0];
        let isa = object.ptx.as_ref().and_then(|ptx| ptx.version);
        match module.outcome(ptxas, gpu).error {
            Some(LoadError::UnsupportedPtxVersion) => seen.insert((&ptxas.version, isa, None)),
            Some(LoadError::NoBinaryForGpu) => {
                seen.insert((&ptxas.version, None, Some((object.entry.target, gpu))))
            }
            _ => true,
        }
    };
    questions.filter(is_new).collect()
}

/// With `FATCONF_EXHAUSTIVE` set, every small module meets every pair of release and GPU. Otherwise
/// it meets each release and each GPU once, in pairs that differ from module to module.
#[test]
#[ignore = "needs NVIDIA's tools"]
fn loads_and_ptxas_agree_on_the_ptx_of_the_corpus() {
    let (releases, is_exhaustive) = (releases(), std::env::var_os("FATCONF_EXHAUSTIVE").is_some());
    let modules = distinct_modules();
    let mut questions = Vec::new();
    for (turn, module) in modules.iter().enumerate() {
        let pairs = releases
            .iter()
            .flat_map(|it| it.gpus.iter().map(move |&gpu| (module, it, gpu)));
        let reaches_compiler = |&(module, ptxas, gpu): &Question<'_>| {
            matches!(
                module.outcome(ptxas, gpu).error,
                None | Some(LoadError::InvalidPtx)
            )
        };
        let (mut compiled, refused): (Vec<_>, Vec<_>) = pairs.partition(reaches_compiler);
        if module.text.len() > LARGE_BYTES {
            compiled.drain(..compiled.len().saturating_sub(1));
        } else if !is_exhaustive {
            compiled = covering(compiled, turn);
        }
        questions.extend(compiled.into_iter().chain(refused));
    }
    let pairs = questions.len();
    let asked = assert_agreement(&without_repeats(questions.into_iter()));
    println!(
        "{} modules, {pairs} questions, {asked} runs of ptxas",
        modules.len()
    );
    assert!(asked > modules.len());
}

/// A few of the questions that have each release and each GPU among them.
fn covering(mut questions: Vec<Question<'_>>, seed: usize) -> Vec<Question<'_>> {
    fastrand::Rng::with_seed(seed as u64).shuffle(&mut questions);
    let (mut versions, mut gpus) = (HashSet::new(), HashSet::<Gpu>::new());
    let mut kept = Vec::new();
    for least_new in [2, 1] {
        for &(module, ptxas, gpu) in &questions {
            let is_new = [!versions.contains(&ptxas.version), !gpus.contains(&gpu)];
            if is_new.into_iter().filter(|&is_new| is_new).count() >= least_new {
                versions.insert(&ptxas.version);
                gpus.insert(gpu);
                kept.push((module, ptxas, gpu));
            }
        }
    }
    kept
}
