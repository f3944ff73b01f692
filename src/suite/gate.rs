//! The checks that a corpus and the analyser must pass together.

use std::collections::HashSet;

use fatconf_producers::{Toolbox, Trust};
use serde_json::json;

use super::case::{Case, Class, Fixture, Made};
use super::compiler::{Compilers, Language};
use super::corpus::Corpus;
use super::judge::{self, Check, Failure};
use super::recorder::Recorder;
use super::subject::Reference;
use super::truth::Truth;
use super::{Error, analyse, controls, quote, sha256};
use crate::report::Code;

/// Checks one fixture's lock entry, expectations and recording. It needs none of NVIDIA's tools,
/// so of an on-demand fixture it checks the entry alone.
pub fn fixture(corpus: &Corpus, fixture: &Fixture) -> Vec<Failure> {
    let checked = if fixture.is_stored() {
        let stored = corpus.stored(fixture);
        stored.map(|stored| {
            let reference = Reference(Truth::of_stored(fixture, &stored));
            judge::against(fixture, &stored.bytes, &reference)
        })
    } else {
        corpus.locked(fixture).map(|locked| {
            let words = locked.refusal.iter();
            words
                .filter_map(|words| judge::refusal(fixture, words))
                .collect()
        })
    };
    checked.unwrap_or_else(out_of_step)
}

/// Builds an on-demand fixture, and checks its digest, its expectations and live oracles.
pub fn on_demand(
    corpus: &Corpus,
    fixture: &Fixture,
    toolbox: &Toolbox,
    trust: Trust,
) -> Result<Vec<Failure>, Error> {
    let locked = corpus.locked(fixture)?;
    let bytes = match fixture.build(toolbox, trust)? {
        Made::Bytes(bytes) => bytes,
        Made::Refused(words) => return Ok(Vec::from_iter(judge::refusal(fixture, &words))),
    };
    let digest = sha256(&bytes);
    if locked.sha256.as_ref() != Some(&digest) {
        let mend = corpus.mend_command(&format!("--on-demand {}", fixture.id));
        let message = format!("its SHA-256 is now {digest}, not the lock's\nmend: {mend}");
        return Ok(vec![Failure::new(Check::Lock, message)]);
    }
    let recorded = Recorder::new(toolbox, [])?.record(&fixture.id, &bytes)?;
    let compiled = Compilers::new(toolbox, trust).record(&fixture.file_name(), &bytes)?;
    let truth = Truth::with_compilers(fixture, Some(&recorded.facts), compiled);
    Ok(judge::against(fixture, &bytes, &Reference(truth)))
}

/// Checks a case's `differ_only_in`.
pub fn controls(corpus: &Corpus, case: &Case) -> Vec<Failure> {
    let stored = case.fixtures.iter().filter(|fixture| fixture.is_stored());
    let reports = stored.map(|fixture| {
        let report = analyse(&fixture.file_name(), &corpus.stored_bytes(fixture)?);
        Ok((fixture.id.as_str(), json!(report.ok())))
    });
    match reports.collect::<Result<Vec<_>, _>>() {
        Ok(reports) => controls::check(case.differ_only_in(), &reports),
        Err(error) => out_of_step(error),
    }
}

/// Checks that every file, and every entry of the lock, belongs to a case.
pub fn orphans(corpus: &Corpus) -> Vec<Failure> {
    let regenerate = corpus.mend_command("");
    let files = (corpus.orphan_files().into_iter())
        .map(|file| format!("{file} is an orphan: no case makes it\nmend: {regenerate}"));
    let entries = (corpus.orphan_entries().into_iter())
        .map(|id| format!("the entry {id} is an orphan: no case makes it\nmend: {regenerate}"));
    let strays = corpus.stray_files().into_iter().map(|file| {
        let path = corpus.locate(file);
        let remove = format!("rm {}", quote(&path.to_string_lossy()));
        format!("{file} is an orphan: it is not a case, and no case attaches it\nmend: {remove}")
    });
    let messages = files.chain(entries).chain(strays);
    messages
        .map(|message| Failure::new(Check::Lock, message))
        .collect()
}

/// Checks that each limitation code is declared by a stored fixture.
pub fn limitation_codes(corpus: &Corpus) -> Vec<Failure> {
    let stored = corpus.fixtures().filter(|fixture| fixture.is_stored());
    let declared: HashSet<_> = stored.flat_map(Fixture::codes).collect();
    // No file can make the machine fail, so tests of the commands cover that code.
    let of_files = Code::ALL
        .iter()
        .filter(|&&code| code != Code::SystemFailure);
    (of_files.filter(|code| !declared.contains(code)))
        .map(|code| format!("no fixture declares the limitation {code}: add a case for it"))
        .map(|message| Failure::new(Check::Coverage, message))
        .collect()
}

/// Checks that a compiler confirms each PTX and Tile IR payload of each valid fixture, or else that
/// its case says why none does.
pub fn compilers(corpus: &Corpus) -> Vec<Failure> {
    let valid = corpus
        .fixtures()
        .filter(|it| it.is_stored() && it.class == Class::Valid);
    let faults = valid.filter_map(|fixture| {
        let message = match (unconfirmed(corpus, fixture), &fixture.not_compiled) {
            (Some(why), None) => {
                format!("{why}\n  if that is as it should be, say why: `not_compiled: REASON`")
            }
            (None, Some(_)) => "it is compiled: remove `not_compiled`".to_owned(),
            _ => return None,
        };
        Some(Failure::new(
            Check::Oracle,
            format!("{}: {message}", fixture.id),
        ))
    });
    faults.collect()
}

/// Why some PTX or Tile IR of a fixture has no compiler's facts. A fixture that is out of step with
/// the lock fails its own check.
fn unconfirmed(corpus: &Corpus, fixture: &Fixture) -> Option<String> {
    let stored = corpus.stored(fixture).ok()?;
    let report = analyse(&fixture.file_name(), &stored.bytes).ok()?;
    let recorded = stored.compiled.by_object();
    let is_owed = |kind| matches!(Language::of(kind), Some(Language::Ptx | Language::TileIr));
    let mut owed = report
        .objects
        .iter()
        .enumerate()
        .filter(|(_, it)| is_owed(it.entry.kind));
    owed.find_map(|(at, _)| match recorded.get(at).copied().flatten() {
        Some(compilation) if recorded.len() == report.objects.len() => compilation.why_silent(),
        _ => {
            let mend = corpus.mend_command(&fixture.id);
            Some(format!(
                "no compiler was asked about object {at}\nmend: {mend}"
            ))
        }
    })
}

fn out_of_step(error: Error) -> Vec<Failure> {
    vec![Failure::new(Check::Lock, error)]
}
