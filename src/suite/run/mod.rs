//! A subject against a corpus.

mod junit;
mod known;
mod totals;
mod variants;

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use super::causes::Cause;
pub use known::KnownFailures;
pub use totals::{FactCounts, NextLevel, Obstacle};
#[doc(hidden)]
pub use variants::Baseline;

use super::Error;
use super::case::{Class, Fixture};
use super::causes::{self, Outcome, Profiles};
use super::corpus::{Corpus, Filter};
use super::subject::{
    FieldCounts, Grade, Graded, Level, Reference, Score, Subject, Support, Tally, plain_name,
};
use super::truth::Truth;

/// The version of the results' JSON. Fields are added without changing it.
pub const SCHEMA_VERSION: u32 = 1;

/// What to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The reader under test.
    pub subject: Subject,
    /// What it declares that it reads.
    pub support: Support,
    /// Which of the stored fixtures it gets.
    pub filter: Filter,
    /// The failures that are expected of it.
    pub known_failures: KnownFailures,
    /// How many copies of it run at once. 0 is one for each processor.
    pub jobs: usize,
}

/// How a subject did on a corpus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    /// The version of this format.
    pub schema: u32,
    /// The release of fatconf that made them.
    pub fatconf: String,
    /// The subject's command. Null for the built-in analyser.
    pub subject: Option<String>,
    /// The highest level that it earned on the fixtures that were run.
    #[serde(default)]
    pub level: Option<Level>,
    /// How much of what is known it was compared on.
    #[serde(default)]
    pub facts: FactCounts,
    /// What keeps it from a higher level, unless it has the highest.
    #[serde(default)]
    pub next_level: Option<NextLevel>,
    /// The failures, known ones included, grouped by their likely cause. The largest is first.
    #[serde(default)]
    pub causes: Vec<Cause>,
    /// What the subject declared.
    pub support: Support,
    /// Whether something was compared, every failure is known, and no known failure is stale.
    pub passed: bool,
    /// The number of fixtures with each result, known failures included.
    pub summary: Summary,
    /// The same for each class of fixture.
    #[serde(default)]
    pub classes: BTreeMap<Class, Summary>,
    /// `facts` for each field, by its dotted path.
    #[serde(default)]
    pub fields: BTreeMap<String, FieldCounts>,
    /// Entries of the list of known failures that no longer hold, with the reason, by id.
    pub stale_known_failures: BTreeMap<String, String>,
    /// Each fixture, in the corpus's order.
    pub fixtures: Vec<FixtureResult>,
}

/// How a subject did on one fixture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FixtureResult {
    /// The fixture.
    pub id: String,
    /// Its case.
    pub case: String,
    /// Its class.
    pub class: Class,
    /// Its tags.
    pub tags: Vec<String>,
    /// The result and its grounds.
    #[serde(flatten)]
    pub score: Score,
    /// The reason that the list of known failures gives for this result.
    pub known_failure: Option<String>,
    /// The command that runs this fixture alone.
    pub repeat: String,
}

impl FixtureResult {
    /// Whether the subject failed, and was not known to.
    pub fn is_new_failure(&self) -> bool {
        self.score.verdict.is_failure() && self.known_failure.is_none()
    }
}

/// The number of fixtures with each result. In JSON, a map with all of [`Grade::ALL`] as keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary(BTreeMap<Grade, usize>);

impl Summary {
    /// Counts some results.
    pub fn of<'a>(results: impl IntoIterator<Item = &'a FixtureResult>) -> Self {
        let mut counts: BTreeMap<_, _> = Grade::ALL.iter().map(|&v| (v, 0)).collect();
        for result in results {
            *counts.entry(result.score.verdict).or_default() += 1;
        }
        Self(counts)
    }

    /// The number of fixtures with this result.
    pub fn count(&self, verdict: Grade) -> usize {
        self.0.get(&verdict).copied().unwrap_or(0)
    }
}

impl Run {
    /// The whole corpus, with nothing declared and no known failures.
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            support: Support::default(),
            filter: Filter::default(),
            known_failures: KnownFailures::default(),
            jobs: 0,
        }
    }

    /// Scores the subject on each selected fixture, in parallel.
    pub fn on(&self, corpus: &Corpus) -> Result<Results, Error> {
        let selected = self.select(corpus)?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs)
            .build();
        let pool =
            pool.map_err(|cause| Error::Invalid(format!("cannot start threads: {cause}")))?;
        let (fixtures, tallies) = pool.install(|| self.each(corpus, &selected))?;
        let mut causes = Vec::new();
        if fixtures.iter().any(|it| it.score.verdict.is_failure()) {
            let asked =
                (selected.iter().zip(&tallies)).map(|(it, own)| own.was_asked.then_some(*it));
            let profiles = Profiles::of(corpus, &Vec::from_iter(asked), &self.support)?;
            let scores = fixtures.iter().map(|it| &it.score);
            let outcomes =
                (selected.iter().zip(scores).zip(&tallies)).map(|((fixture, score), tally)| {
                    Outcome {
                        fixture,
                        score,
                        tally,
                    }
                });
            causes = causes::find(&Vec::from_iter(outcomes), &profiles);
        }
        let of_class = |&class| {
            (
                class,
                Summary::of(fixtures.iter().filter(|it| it.class == class)),
            )
        };
        let mut results = Results {
            schema: SCHEMA_VERSION,
            fatconf: env!("CARGO_PKG_VERSION").to_owned(),
            subject: self.subject.command_line().map(str::to_owned),
            support: self.support.clone(),
            level: None,
            facts: FactCounts::default(),
            next_level: None,
            causes,
            passed: false,
            summary: Summary::of(&fixtures),
            classes: Class::ALL.iter().map(of_class).collect(),
            fields: BTreeMap::new(),
            stale_known_failures: BTreeMap::new(),
            fixtures,
        };
        results.add_up(&tallies);
        results.allow(&self.known_failures, corpus);
        Ok(results)
    }

    fn select<'a>(&self, corpus: &'a Corpus) -> Result<Vec<&'a Fixture>, Error> {
        self.support.validate()?;
        let mut fixtures = corpus.select(&self.filter);
        fixtures.retain(|fixture| fixture.is_stored());
        Ok(fixtures)
    }

    fn each(
        &self,
        corpus: &Corpus,
        fixtures: &[&Fixture],
    ) -> Result<(Vec<FixtureResult>, Vec<Tally>), Error> {
        let each = fixtures.par_iter().with_max_len(1);
        each.map(|fixture| self.one(corpus, fixture)).collect()
    }

    fn one(&self, corpus: &Corpus, fixture: &Fixture) -> Result<(FixtureResult, Tally), Error> {
        let stored = corpus.stored(fixture)?;
        let graded = if self.support.takes(&stored.bytes) {
            let reference = Reference(Truth::of_stored(fixture, &stored));
            let reply = self.subject.ask(&stored.bytes, &plain_name(fixture))?;
            reference.grade(&reply, &self.support)
        } else {
            Graded::plain(Grade::Unsupported, "its format is not a declared input")
        };
        let result = FixtureResult {
            id: fixture.id.clone(),
            case: fixture.case.clone(),
            class: fixture.class,
            tags: fixture.tags.clone(),
            score: graded.score,
            known_failure: None,
            repeat: self.repeat(corpus, fixture),
        };
        Ok((result, graded.tally))
    }

    fn repeat(&self, corpus: &Corpus, fixture: &Fixture) -> String {
        let mut words = vec![format!("fatconf run {}", fixture.id)];
        words.extend(corpus.argument());
        words.extend(self.subject.arguments());
        words.extend(self.support.arguments());
        words.join(" ")
    }
}

impl Results {
    /// Marks the failures that a list knows, finds its stale entries, and decides `passed` anew.
    pub fn allow(&mut self, known: &KnownFailures, corpus: &Corpus) {
        for result in &mut self.fixtures {
            result.known_failure = known.reason_for(result).map(str::to_owned);
        }
        self.stale_known_failures = known.stale(corpus, &self.fixtures);
        self.passed = self.compared_anything()
            && self.stale_known_failures.is_empty()
            && !self.fixtures.iter().any(FixtureResult::is_new_failure);
    }

    /// False if every fixture was unsupported, or none was selected.
    pub fn compared_anything(&self) -> bool {
        self.summary.count(Grade::Unsupported) < self.fixtures.len()
    }

    /// The counts for each tag. A fixture counts under each of its tags.
    pub fn by_tag(&self) -> BTreeMap<&str, Summary> {
        let mut tagged = BTreeMap::<_, Vec<_>>::new();
        for result in &self.fixtures {
            let untagged = result.tags.is_empty().then_some("untagged");
            for tag in result.tags.iter().map(String::as_str).chain(untagged) {
                tagged.entry(tag).or_default().push(result);
            }
        }
        let summaries = tagged.into_iter().map(|(tag, all)| (tag, Summary::of(all)));
        summaries.collect()
    }

    /// The results as JUnit XML. It has a failure or an error exactly if the run did not pass.
    pub fn to_junit(&self) -> String {
        junit::document(self)
    }
}
