//! Builds one case, and sets expectations, oracle and subject side by side.

mod dispute;
mod keep;
mod rows;

use std::collections::BTreeMap;

use fatconf_oracles::Facts;
use fatconf_producers::{Budget, Built, Toolbox, Trust};
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

pub use dispute::Record;
pub use rows::Row;

use super::case::{Case, Class, Expected, Fixture, Made, budget_for};
use super::compiler::{Compilations, Compilers};
use super::corpus::Corpus;
use super::judge::{self, Failure};
use super::recorder::{self, Recorder};
use super::subject::{Grade, Reference, Score, Subject, Support, plain_name};
use super::truth::Truth;
use super::{Error, analyse, controls, sha256};

/// The version of a reproduction's JSON. Fields are added without changing it.
pub const SCHEMA_VERSION: u32 = 1;

/// How to reproduce a case.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Repro<'a> {
    /// The tools.
    pub toolbox: &'a Toolbox,
    /// What the case may run.
    pub trust: Trust,
    /// The reader under test. The analyser is held to all of the gate's checks, and a command is
    /// scored as in a run.
    pub subject: Subject,
    /// What the subject declares.
    pub support: Support,
    /// The corpus that the case is in, whose digests the fresh fixtures must have.
    pub corpus: Option<&'a Corpus>,
}

/// A case, built and compared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reproduction {
    /// The version of this format.
    pub schema: u32,
    /// The case's id.
    pub case: String,
    /// The subject's command. Null for the built-in analyser.
    pub subject: Option<String>,
    /// Whether there is no difference at all.
    pub agrees: bool,
    /// The SHA-256 of each wheel that was used, by package and version.
    pub tools: BTreeMap<String, String>,
    /// The fixtures that were asked for.
    pub fixtures: Vec<Reproduced>,
    /// Breaches of `differ_only_in`. It is checked for the analyser, when all fixtures are built.
    pub controls: Vec<Failure>,
}

/// One fixture, built and compared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reproduced {
    /// Its id.
    pub id: String,
    /// Its class.
    pub class: Class,
    /// Its size, unless a producer refused.
    pub bytes: Option<u64>,
    /// Its SHA-256, unless a producer refused.
    pub sha256: Option<String>,
    /// Whether there is no difference.
    pub agrees: bool,
    /// How the subject did, unless a producer refused.
    pub result: Option<Grade>,
    /// What is wrong, beyond the rows that differ.
    pub problems: Vec<String>,
    /// Refusals, and other things worth knowing that are no fault.
    pub notes: Vec<String>,
    /// Every fact, those that differ first.
    pub rows: Vec<Row>,
    /// The bytes behind the rows that differ.
    pub records: Vec<Record>,
    #[serde(skip)]
    kept: keep::Kept,
    #[serde(skip)]
    compiled: Compilations,
}

impl<'a> Repro<'a> {
    /// Tests the analyser on a case that is in no corpus.
    pub fn new(toolbox: &'a Toolbox, trust: Trust) -> Self {
        Self {
            toolbox,
            trust,
            subject: Subject::analyser(),
            support: Support::default(),
            corpus: None,
        }
    }

    /// Builds some of a case's fixtures in parallel, and compares each.
    pub fn on(&self, case: &Case, fixtures: &[Fixture]) -> Result<Reproduction, Error> {
        fixtures
            .iter()
            .try_for_each(|fixture| fixture.check_trust(self.trust))?;
        let budget = budget_for(fixtures, self.trust)?;
        let recorder = Recorder::new(self.toolbox, fixtures)?;
        let compilers = Compilers::new(self.toolbox, self.trust);
        let each = fixtures
            .par_iter()
            .map(|fixture| self.one(&budget, fixture, &recorder, &compilers));
        let reproduced = each.collect::<Result<Vec<_>, _>>()?;
        let controls = self.controls(case, &reproduced);
        let tools = fixtures
            .iter()
            .flat_map(Fixture::tools)
            .chain([recorder::TOOL])
            .chain(reproduced.iter().flat_map(|it| it.compiled.tools()));
        Ok(Reproduction {
            schema: SCHEMA_VERSION,
            case: case.id.clone(),
            subject: self.subject.command_line().map(str::to_owned),
            agrees: controls.is_empty() && reproduced.iter().all(|fixture| fixture.agrees),
            tools: recorder::wheels(self.toolbox.pins(), tools),
            fixtures: reproduced,
            controls,
        })
    }

    /// The arguments of `fatconf repro` that name the subject and what it declares.
    pub fn subject_arguments(&self) -> Vec<String> {
        self.subject
            .arguments()
            .chain(self.support.arguments())
            .collect()
    }

    fn is_analyser(&self) -> bool {
        self.subject.command_line().is_none()
    }

    fn one(
        &self,
        budget: &Budget,
        fixture: &Fixture,
        recorder: &Recorder,
        compilers: &Compilers,
    ) -> Result<Reproduced, Error> {
        let (made, built) = fixture.build_keeping(self.toolbox, budget)?;
        let mut reproduced = Reproduced::blank(fixture, &made, built);
        match (&made, &fixture.expected) {
            (Made::Refused(words), Expected::ProducerRefusal(_)) => {
                match judge::refusal(fixture, words) {
                    Some(failure) => reproduced.problems.push(failure.message),
                    None => reproduced.notes.push(format!("as declared, {words}")),
                }
            }
            (Made::Refused(words), _) => return Err(Error::fixture(&fixture.id, words)),
            (Made::Bytes(_), Expected::ProducerRefusal(words)) => {
                let problem = format!("a producer should refuse with {words:?}, but it was built");
                reproduced.problems.push(problem);
            }
            (Made::Bytes(bytes), _) if !self.support.takes(bytes) => {
                reproduced.result = Some(Grade::Unsupported);
                reproduced
                    .problems
                    .push("nothing was compared: its format is not a declared input".into());
            }
            (Made::Bytes(bytes), _) => {
                let kept = fixture.comparison_bytes(bytes)?;
                budget
                    .spend(kept)
                    .map_err(|error| Error::fixture(&fixture.id, error))?;
                let facts = recorder.record(&fixture.id, bytes)?.facts;
                reproduced.compile(compilers, fixture, bytes);
                self.compare(fixture, bytes, &facts, &mut reproduced)?;
            }
        }
        reproduced.problems.extend(self.drift(fixture, &reproduced));
        reproduced.agrees =
            reproduced.problems.is_empty() && !reproduced.rows.iter().any(|r| r.differs);
        Ok(reproduced)
    }

    fn compare(
        &self,
        fixture: &Fixture,
        bytes: &[u8],
        facts: &Facts,
        into: &mut Reproduced,
    ) -> Result<(), Error> {
        let reply = self.subject.ask(bytes, &plain_name(fixture))?;
        let reference = Reference(Truth::with_compilers(
            fixture,
            Some(facts),
            into.compiled.clone(),
        ));
        let graded = reference.grade(&reply, &self.support);
        let score = graded.score;
        let mut table = rows::Table::new(&reference, &reply, &self.support);
        table.mark(&graded.mismatches);
        if self.is_analyser() && score.verdict != Grade::Crash {
            for failure in judge::against(fixture, bytes, &reference) {
                table.mark(&failure.mismatches);
                (into.problems).extend(failure.mismatches.is_empty().then(|| failure.summary()));
            }
        }
        into.rows = table.finish();
        into.records = dispute::records(bytes, &into.rows);
        into.note(fixture, facts, &score, self.is_analyser());
        Ok(())
    }

    fn drift(&self, fixture: &Fixture, fresh: &Reproduced) -> Option<String> {
        let locked = self.corpus?.locked(fixture).ok()?.sha256.as_ref()?;
        (fixture.bytes_vary.is_none() && fresh.sha256.as_ref() != Some(locked))
            .then(|| format!("the corpus has other bytes, with the SHA-256 {locked}"))
    }

    fn controls(&self, case: &Case, reproduced: &[Reproduced]) -> Vec<Failure> {
        if !self.is_analyser() || reproduced.len() < case.fixtures.len() {
            return Vec::new();
        }
        let reports = reproduced.iter().filter_map(|fixture| {
            let report = analyse(&fixture.id, fixture.kept.fixture()?);
            Some((fixture.id.as_str(), json!(report.ok())))
        });
        controls::check(case.differ_only_in(), &reports.collect::<Vec<_>>())
    }
}

impl Reproduced {
    fn blank(fixture: &Fixture, made: &Made, built: Option<Built>) -> Self {
        let kept = keep::Kept::new(fixture, made, built);
        Self {
            id: fixture.id.clone(),
            class: fixture.class,
            bytes: kept.fixture().map(|bytes| bytes.len() as u64),
            sha256: kept.fixture().map(sha256),
            agrees: false,
            result: None,
            problems: Vec::new(),
            notes: Vec::new(),
            rows: Vec::new(),
            records: Vec::new(),
            kept,
            compiled: Compilations::default(),
        }
    }

    /// A compiler that cannot be had takes its column away, and nothing else.
    fn compile(&mut self, compilers: &Compilers, fixture: &Fixture, bytes: &[u8]) {
        match compilers.record(&fixture.file_name(), bytes) {
            Ok(compiled) => self.compiled = compiled,
            Err(cause) => self
                .notes
                .push(format!("no compiler could be asked: {cause}")),
        }
        let refusals: IndexSet<_> = self
            .compiled
            .iter()
            .filter_map(|it| it.why_silent())
            .collect();
        self.notes.extend(refusals);
        if let count @ 1.. = self.compiled.passed_over {
            let note =
                "payloads too many or too large to compile here; `fatconf check --all` takes them";
            self.notes.push(format!("{note}: {count}"));
        }
    }

    fn note(&mut self, fixture: &Fixture, facts: &Facts, score: &Score, is_analyser: bool) {
        self.result = Some(score.verdict);
        let words = score.note.as_deref().unwrap_or_default();
        match score.verdict {
            Grade::Crash | Grade::Timeout => {
                self.problems.push(format!("the subject failed: {words}"))
            }
            Grade::Refused if !is_analyser => {
                self.problems.push(format!("the subject refuses: {words}"))
            }
            Grade::Unsupported if is_analyser => self.notes.push(words.to_owned()),
            Grade::Unsupported => self.problems.push(words.to_owned()),
            Grade::Pass if score.note.is_some() => {
                self.notes.push(format!("the subject refuses: {words}"))
            }
            _ => {}
        }
        let refusals = facts
            .refusals
            .first()
            .map(|r| format!("cuobjdump refuses: {}", r.message));
        let known = (fixture.oracle_differs.iter()).map(|entry| {
            format!(
                "cuobjdump is known to differ in {}: {}",
                entry.field, entry.reason
            )
        });
        let drafted = (fixture.drafted_from.as_ref())
            .map(|tool| format!("the expectations were drafted from {tool}"));
        self.notes
            .extend(refusals.into_iter().chain(known).chain(drafted));
    }
}
