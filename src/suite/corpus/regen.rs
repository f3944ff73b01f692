//! Builds fixtures and recordings again from their cases.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use fatconf_producers::{Budget, Toolbox, Trust};
use rayon::prelude::*;
use serde::Serialize;

use super::lock::{self, Lock, Unusable};
use super::update::{Claim, Update};
use super::{
    Change, Corpus, Locked, RECORDINGS, Store, compiled_file, fixture_file, generated_id,
    id_matches, recording_file,
};
use crate::suite::case::{Expected, Fixture, Made, budget_for};
use crate::suite::compiler::Compilers;
use crate::suite::controls::lasting_facts;
use crate::suite::recorder::{self, Recorded, Recorder};
use crate::suite::{Error, sha256};

/// How to regenerate a corpus.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Regeneration<'a> {
    /// The tools.
    pub toolbox: &'a Toolbox,
    /// What the cases may run.
    pub trust: Trust,
    /// A fixture's id, or else text that ids must contain. Nothing else is touched.
    pub filter: &'a str,
    /// Find the changes, and write nothing.
    pub check: bool,
    /// Also build the on-demand fixtures whose entries in the lock are up to date.
    pub on_demand: bool,
    /// Also ask the compilers about up-to-date fixtures that have no recording from them, as those
    /// of an earlier release do not.
    pub compilers: bool,
    /// Gets lines that say how far the work is.
    pub progress: &'a (dyn Fn(&str) + Sync),
}

/// What a regeneration did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Regenerated {
    /// The number of fixtures built.
    pub built: usize,
    /// The number of on-demand fixtures passed over.
    pub skipped: usize,
    /// The files that changed, or would change.
    pub changes: Vec<Change>,
    /// False if the changes were only looked for.
    pub written: bool,
}

impl Regenerated {
    /// Whether the corpus is still not what its cases give.
    pub fn drifted(&self) -> bool {
        !self.written && !self.changes.is_empty()
    }
}

impl fmt::Display for Regenerated {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "fixtures built: {}", self.built)?;
        if self.skipped > 0 {
            write!(formatter, "; on demand, and skipped: {}", self.skipped)?;
        }
        let what = if self.written {
            "changed"
        } else {
            "that would change"
        };
        write!(formatter, "; files {what}: {}", self.changes.len())
    }
}

/// A fixture's new entry in the lock, and its files.
struct Rebuilt<'a> {
    fixture: &'a Fixture,
    locked: Locked,
    files: Vec<(String, Vec<u8>)>,
}

impl<'a> Regeneration<'a> {
    /// Regenerates everything but on-demand fixtures, in silence.
    pub fn new(toolbox: &'a Toolbox, trust: Trust) -> Self {
        Self {
            toolbox,
            trust,
            filter: "",
            check: false,
            on_demand: false,
            compilers: false,
            progress: &|_| {},
        }
    }

    /// Builds in parallel, and changes the folder only once everything is built. A second run on
    /// the same folder waits for the first.
    pub fn run(&self, folder: &Path) -> Result<Regenerated, Error> {
        let claim = self.claim(folder)?;
        let store = Store::Folder(folder.to_owned());
        let lock = match Lock::read(&store) {
            Err(Unusable::Damaged(_)) if self.filter.is_empty() => Lock::default(),
            other => other?,
        };
        let corpus = Corpus::with_lock(store, lock)?.unless_empty()?;
        let exact = corpus.is_fixture(self.filter);
        let selects = |id: &str| id_matches(id, self.filter, exact);
        let (update, regenerated) = self.plan(&corpus, &selects)?;
        if regenerated.built + regenerated.skipped + regenerated.changes.len() == 0 {
            let message = format!("no fixture's id contains {:?}", self.filter);
            return Err(Error::Invalid(message));
        }
        if !self.check {
            update.apply(folder, &claim)?;
        }
        Ok(regenerated)
    }

    pub(super) fn claim(&self, folder: &Path) -> Result<Claim, Error> {
        Claim::take(folder, || {
            (self.progress)("waiting for another run on this corpus")
        })
    }

    pub(super) fn plan(
        &self,
        corpus: &Corpus,
        selects: &dyn Fn(&str) -> bool,
    ) -> Result<(Update, Regenerated), Error> {
        let (due, skipped): (Vec<_>, Vec<_>) = (corpus.fixtures())
            .filter(|fixture| selects(&fixture.id))
            .partition(|f| !f.on_demand || self.on_demand || corpus.locked(f).is_err());
        let mut update = Update::default();
        let mut lock = corpus.lock.clone();
        let mut orphans: BTreeSet<_> = corpus
            .orphan_files()
            .into_iter()
            .map(str::to_owned)
            .collect();
        for rebuilt in self.build_all(corpus, &due)? {
            let old = corpus.compiled_file(rebuilt.fixture);
            orphans.extend(old.filter(|file| corpus.files.contains(file)));
            lock.fixtures
                .insert(rebuilt.fixture.id.clone(), rebuilt.locked);
            for (file, bytes) in rebuilt.files {
                orphans.remove(&file);
                update.write(&corpus.store, file, bytes)?;
            }
        }
        for id in corpus.orphan_entries().into_iter().filter(|id| selects(id)) {
            lock.fixtures.remove(id);
        }
        (orphans.iter())
            .filter(|file| generated_id(file).is_some_and(selects))
            .for_each(|file| update.remove(file));
        update.write(&corpus.store, lock::FILE.to_owned(), lock.to_text().into())?;
        let regenerated = Regenerated {
            built: due.len(),
            skipped: skipped.len(),
            changes: update.changes(),
            written: !self.check,
        };
        Ok((update, regenerated))
    }

    fn build_all<'f>(
        &self,
        corpus: &Corpus,
        due: &[&'f Fixture],
    ) -> Result<Vec<Rebuilt<'f>>, Error> {
        const REPORT_EVERY: usize = 50;
        if due.is_empty() {
            return Ok(Vec::new());
        }
        Error::gather(due.iter().map(|f| f.check_trust(self.trust)).collect())?;
        let budget = budget_for(due.iter().copied(), self.trust)?;
        let recorder = Recorder::new(self.toolbox, due.iter().copied())?;
        let confirmed = recorder.confirmed(self.toolbox)?;
        let compilers = Compilers::new(self.toolbox, self.trust);
        let done = AtomicUsize::new(0);
        let rebuilt = due.par_iter().with_max_len(1).map(|fixture| {
            // A recipe can be changed until the releases agree. An attached binary cannot.
            let recorder = fixture.recipe().map_or(&recorder, |_| &confirmed);
            let rebuilt = self.rebuild(corpus, &budget, fixture, recorder, &compilers);
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            if done.is_multiple_of(REPORT_EVERY) {
                (self.progress)(&format!("built {done} of {}", due.len()));
            }
            rebuilt
        });
        Error::gather(rebuilt.collect())
    }

    fn rebuild<'f>(
        &self,
        corpus: &Corpus,
        budget: &Budget,
        fixture: &'f Fixture,
        recorder: &Recorder,
        compilers: &Compilers,
    ) -> Result<Rebuilt<'f>, Error> {
        let mut locked = Locked::inputs_of(fixture, self.toolbox.pins());
        let mut files = Vec::new();
        match (
            fixture.build_within(self.toolbox, budget)?,
            &fixture.expected,
        ) {
            (Made::Refused(words), Expected::ProducerRefusal(_)) => locked.refusal = Some(words),
            (Made::Refused(words), _) => return Err(Error::fixture(&fixture.id, words)),
            (Made::Bytes(_), Expected::ProducerRefusal(_)) => {
                let cause = "it was built, but its case expects a producer to refuse";
                return Err(Error::fixture(&fixture.id, cause));
            }
            (Made::Bytes(bytes), _) if fixture.on_demand => locked.describe(&bytes),
            (Made::Bytes(fresh), _) => {
                // What the corpus has already stays, however large it is.
                if corpus.locked(fixture).is_err() {
                    fixture.comparison_bytes(&fresh)?;
                }
                let (bytes, recorded) = record(corpus, fixture, fresh, recorder)?;
                locked.describe(&bytes);
                locked.recording = Some(sha256(recorded.text.as_bytes()));
                let goes_without = corpus
                    .locked(fixture)
                    .is_ok_and(|old| old.compiled.is_none());
                if self.compilers || !goes_without {
                    let compiled = compilers.record(&fixture.file_name(), &bytes);
                    let compiled = compiled.map_err(|cause| Error::fixture(&fixture.id, cause))?;
                    (locked.tools).extend(recorder::wheels(self.toolbox.pins(), compiled.tools()));
                    let text = compiled.to_text();
                    locked.compiled = text.as_ref().map(|text| sha256(text.as_bytes()));
                    files.extend(text.map(|text| (compiled_file(fixture), text.into())));
                }
                files.push((fixture_file(fixture), bytes));
                files.push((recording_file(fixture), recorded.text.into()));
            }
        }
        let recordings = files
            .iter()
            .filter(|(file, _)| file.starts_with(RECORDINGS));
        let kept = recordings.map(|(_, text)| text.len() as u64).sum();
        budget
            .spend(kept)
            .map_err(|error| Error::fixture(&fixture.id, error))?;
        Ok(Rebuilt {
            fixture,
            locked,
            files,
        })
    }
}

/// The bytes to keep, and their recording. Those are the fresh ones, unless bytes depend on the
/// host and the stored ones have the same facts.
fn record(
    corpus: &Corpus,
    fixture: &Fixture,
    fresh: Vec<u8>,
    recorder: &Recorder,
) -> Result<(Vec<u8>, Recorded), Error> {
    let of_fresh = recorder.record(&fixture.id, &fresh)?;
    if fixture.bytes_vary.is_some()
        && let Ok(stored) = corpus.stored_bytes(fixture)
    {
        let of_stored = recorder.record(&fixture.id, &stored)?;
        if lasting_facts(&stored, &of_stored.facts) == lasting_facts(&fresh, &of_fresh.facts) {
            return Ok((stored.into_owned(), of_stored));
        }
    }
    Ok((fresh, of_fresh))
}
