//! The failures that a subject is known to have.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Cause, FixtureResult, Results};
use crate::suite::corpus::Corpus;
use crate::suite::shape::Shape;
use crate::suite::subject::Grade;
use crate::suite::yaml::{self, Document, Mistake, Node};
use crate::suite::{Error, write_whole};

const SCHEMA_VERSION: u32 = 1;

/// A list of known failures, kept as YAML:
///
/// ```yaml
/// schema: 1
/// failures:
///   target/synonym/compute_80:
///     result: wrong
///     reason: Targets are compared as strings.
/// ```
///
/// An entry excuses that result alone. It is stale once its fixture has another, or is gone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KnownFailures {
    failures: BTreeMap<String, Entry>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct File {
    schema: u32,
    failures: Option<BTreeMap<String, Entry>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
struct Entry {
    result: Grade,
    reason: String,
}

impl KnownFailures {
    /// Reads a list.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let document = Document::load(path)?;
        let read = || -> Result<File, Mistake> {
            document.check_version(SCHEMA_VERSION)?;
            let json = Shape::of::<File>().read(&document.root)?;
            let entries = document.root.near("failures").pairs();
            entries
                .iter()
                .try_for_each(|(id, entry)| check_entry(id, entry))?;
            serde_json::from_value(json).map_err(|error| document.root.mistake(error))
        };
        let file = read().map_err(|mistake| document.error(mistake))?;
        Ok(Self {
            failures: file.failures.unwrap_or_default(),
        })
    }

    /// Writes the list, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let file = File {
            schema: SCHEMA_VERSION,
            failures: Some(self.failures.clone()),
        };
        write_whole(path, yaml::to_text(&file)?.as_bytes())
    }

    /// Makes the list match some results. It keeps the reasons of entries that still hold, and
    /// the entries of fixtures that exist but were not run.
    pub fn update(&mut self, corpus: &Corpus, results: &[FixtureResult]) {
        self.update_with(corpus, results, &[]);
    }

    /// Like [`update`](Self::update), but a new entry's reason is its cause, unless that is weak.
    pub fn update_by_cause(&mut self, corpus: &Corpus, results: &Results) {
        self.update_with(corpus, &results.fixtures, &results.causes);
    }

    fn update_with(&mut self, corpus: &Corpus, results: &[FixtureResult], causes: &[Cause]) {
        for id in self.stale(corpus, results).keys() {
            self.failures.remove(id);
        }
        for result in results.iter().filter(|r| r.score.verdict.is_failure()) {
            let cause = (causes.iter()).find(|it| !it.weak && it.fixtures.contains(&result.id));
            let reason = cause.map_or_else(|| result.score.reason(), |it| it.summary.clone());
            let verdict = result.score.verdict;
            self.failures.entry(result.id.clone()).or_insert(Entry {
                result: verdict,
                reason: if reason.is_empty() {
                    verdict.to_string()
                } else {
                    reason
                },
            });
        }
    }

    pub(super) fn reason_for(&self, result: &FixtureResult) -> Option<&str> {
        let entry = self.failures.get(&result.id)?;
        (entry.result == result.score.verdict).then_some(&entry.reason)
    }

    pub(super) fn stale(
        &self,
        corpus: &Corpus,
        results: &[FixtureResult],
    ) -> BTreeMap<String, String> {
        let stored = corpus.fixtures().filter(|fixture| fixture.is_stored());
        let ids: HashSet<_> = stored.map(|fixture| &fixture.id).collect();
        let gone = (self.failures.keys().filter(|id| !ids.contains(id)))
            .map(|id| (id.clone(), "the corpus has no such fixture".to_owned()));
        let changed = results.iter().filter_map(|result| {
            let (listed, now) = (self.failures.get(&result.id)?.result, result.score.verdict);
            let why = format!("it is listed as {listed}, but its result is {now}");
            (listed != now).then(|| (result.id.clone(), why))
        });
        gone.chain(changed).collect()
    }
}

fn check_entry(id: &Node, entry: &Node) -> Result<(), Mistake> {
    let text = |key| {
        entry
            .get(key)
            .and_then(Node::text)
            .unwrap_or_default()
            .trim()
    };
    let mut failures = Grade::ALL.iter().filter(|verdict| verdict.is_failure());
    if !failures.any(|verdict| verdict.name() == text("result")) {
        Err(id.mistake("an entry needs a `result` that is a failure, such as `wrong`"))
    } else if text("reason").is_empty() {
        Err(id.mistake("an entry needs a `reason`"))
    } else {
        Ok(())
    }
}
