//! Holds the analyser's report on one fixture to the case and to the oracle.
//!
//! This is stricter than the scoring of other readers: every declared field counts, limitation
//! codes too, and lists must be in order.

use std::cell::LazyCell;
use std::fmt;

use fatconf_oracles::Facts;
use serde::Serialize;
use serde_json::{Value, json};

use super::case::{self, Class, Fixture};
use super::field::{self, Difference};
use super::subject::{Reference, Reply, Support};
use super::truth::Truth;
use super::{analyse, limits};
use crate::compare::{Expected, FactSource, Finding, Mismatch, Order, Reason, Standing, walk};
use crate::loads;
use crate::report::field::Field;
use crate::report::{Format, Report, named_enum};

named_enum! {
    /// What a fixture is held to.
    Check {
        /// Its files are those that the lock describes.
        Lock = "lock",
        /// The report holds what the case declares.
        Expectation = "expectation",
        /// The report agrees with cuobjdump, but for `oracle_differs`.
        Oracle = "oracle",
        /// The fixtures of a case differ only where it says.
        Controls = "controls",
        /// Load predictions are as declared.
        Loads = "loads",
        /// Every limitation code has a fixture.
        Coverage = "coverage",
    }
}

/// A check that did not hold.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// Which one.
    pub check: Check,
    /// What is wrong.
    pub message: String,
    /// The fields at fault, with both values.
    pub differences: Vec<Difference>,
    #[serde(skip)]
    pub(crate) mismatches: Vec<Mismatch>,
    #[serde(skip)]
    diff: Option<String>,
}

impl Failure {
    pub(crate) fn new(check: Check, message: impl ToString) -> Self {
        Self {
            check,
            message: message.to_string(),
            differences: Vec::new(),
            mismatches: Vec::new(),
            diff: None,
        }
    }

    /// Everything but the diff.
    pub(crate) fn summary(&self) -> String {
        let differences = self.differences.iter().take(limits::DIFFERENCES_KEPT);
        let lines: String = differences
            .map(|difference| format!("\n  {difference}"))
            .collect();
        format!("{}: {}{lines}", self.check, self.message)
    }

    /// A failure over some mismatches, unless there are none.
    pub(crate) fn over(
        check: Check,
        message: impl ToString,
        mismatches: Vec<Mismatch>,
    ) -> Option<Self> {
        (!mismatches.is_empty()).then(|| Self {
            differences: mismatches.iter().map(Difference::from).collect(),
            mismatches,
            ..Self::new(check, message)
        })
    }

    pub(crate) fn with_diff(self, expected: &Value, found: &Value, names: [&str; 2]) -> Self {
        let diff = Some(field::diff(expected, found, names));
        Self { diff, ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.summary())?;
        self.diff
            .iter()
            .try_for_each(|diff| write!(formatter, "\n{diff}"))
    }
}

/// Runs the analyser on a fixture's bytes, and makes every check that needs no other fixture.
pub fn bytes(fixture: &Fixture, bytes: &[u8], facts: &Facts) -> Vec<Failure> {
    against(fixture, bytes, &Reference::new(fixture, Some(facts)))
}

pub(crate) fn against(fixture: &Fixture, bytes: &[u8], reference: &Reference) -> Vec<Failure> {
    match (analyse(&fixture.file_name(), bytes), &fixture.expected) {
        (Ok(read), _) => {
            let json = json!(read);
            let mut failures = report_against(fixture, &json, &reference.0);
            if failures.is_empty() {
                failures.extend(as_subject(json, reference));
            }
            [failures, predictions(fixture, &read)].concat()
        }
        (Err(_), case::Expected::AnalyserRefusal) => Vec::new(),
        (Err(_), case::Expected::Report(expect))
            if fixture.class == Class::Unspecified && *expect == json!({}) =>
        {
            Vec::new()
        }
        (Err(error), _) => {
            let message = format!("the analyser refuses the fixture: {error}");
            vec![Failure::new(Check::Expectation, message)]
        }
    }
}

/// Checks a full report against the case's expectations and the oracle's facts.
pub fn report(fixture: &Fixture, report: &Value, facts: &Facts) -> Vec<Failure> {
    report_against(fixture, report, &Truth::new(fixture, Some(facts)))
}

fn report_against(fixture: &Fixture, report: &Value, truth: &Truth) -> Vec<Failure> {
    let Some(expect) = fixture.expect() else {
        let message = "the case expects a refusal, but the fixture was read";
        return vec![Failure::new(Check::Expectation, message)];
    };
    let message = "the report is not what the case declares";
    (Failure::over(Check::Expectation, message, mismatches(expect, report)).into_iter())
        .map(|failure| failure.with_diff(expect, report, ["declared", "reported"]))
        .chain(completeness(fixture, report))
        .chain(against_oracles(fixture, report, truth))
        .collect()
}

/// Where a report is not what a case's `expect` declares. Lists must be in order.
pub fn differences(expect: &Value, report: &Value) -> Vec<Difference> {
    mismatches(expect, report)
        .iter()
        .map(Difference::from)
        .collect()
}

pub(crate) fn mismatches(expect: &Value, report: &Value) -> Vec<Mismatch> {
    let expected = Expected::from_json(FactSource::Case, Field::Report, expect);
    (walk(&expected, report, Order::Fixed).into_iter())
        .filter(|finding| finding.is_wrong() || finding.is_unanswered())
        .map(Finding::to_mismatch)
        // A report has no key for some of what is null.
        .filter(|mismatch| mismatch.expected != mismatch.found)
        .collect()
}

/// Checks the words of a producer that refused.
pub fn refusal(fixture: &Fixture, words: &str) -> Option<Failure> {
    let message = match &fixture.expected {
        case::Expected::ProducerRefusal(wanted) if words.contains(wanted.trim()) => return None,
        case::Expected::ProducerRefusal(wanted) => {
            format!("a producer should refuse with {wanted:?}, but {words}")
        }
        _ => format!("the fixture should build, but {words}"),
    };
    Some(Failure::new(Check::Expectation, message))
}

/// A report that is right must also pass as any reader's would, or the case is unfair to readers.
/// Few readers give locations, so it must pass without them.
fn as_subject(mut report: Value, reference: &Reference) -> Option<Failure> {
    let objects = report["objects"].as_array_mut().into_iter().flatten();
    (objects.filter_map(Value::as_object_mut)).for_each(|it| drop(it.shift_remove("location")));
    let graded = reference.grade(&Reply::Report(report), &Support::default());
    let grade = graded.score.verdict;
    let message = format!("without its locations, `fatconf run` scores it as {grade}");
    Failure::over(Check::Expectation, message, graded.mismatches)
}

fn completeness(fixture: &Fixture, report: &Value) -> Option<Failure> {
    let (wanted, why) = match fixture.class {
        Class::Damaged => ("partial", "the fixture is damaged"),
        Class::Valid if fixture.declares_partial() => ("partial", "the case says so"),
        Class::Valid => (
            "complete",
            "the fixture is valid, and `expect` does not say otherwise",
        ),
        Class::Unspecified => return None,
    };
    let mut message = format!("the report must be {wanted}, because {why}");
    let causes = [Field::ObjectMessage, Field::LimitationMessage].map(|it| it.values(report));
    let causes = causes.into_iter().flatten().filter_map(Value::as_str);
    message.extend(causes.flat_map(|cause| ["\n  limitation: ", cause]));
    let wanted = json!({"coverage": {"payloads": wanted}});
    Failure::over(Check::Expectation, message, mismatches(&wanted, report))
}

fn against_oracles(fixture: &Fixture, report: &Value, truth: &Truth) -> Vec<Failure> {
    let oracles = truth.oracles(report);
    let (mut failures, mut disputed) = (Vec::new(), Vec::new());
    for oracle in &oracles {
        let (refused, mut differing): (Vec<_>, Vec<_>) = (walk(oracle, report, Order::Free)
            .into_iter())
        .filter(|it| it.is_wrong() || it.standing == Standing::LeftOut || refusal_in(it).is_some())
        .partition(|finding| refusal_in(finding).is_some());
        disputed.extend(refused.iter().chain(&differing).map(Finding::field));
        differing.retain(|it| !truth.excuses(it) && fixture.class != Class::Unspecified);
        failures.extend(oracle.source().and_then(|source| {
            let mismatches = differing.into_iter().map(Finding::to_mismatch).collect();
            Failure::over(
                Check::Oracle,
                format!("the report contradicts {}", source.name()),
                mismatches,
            )
        }));
        // Refusing a damaged file is no mistake.
        if fixture.class == Class::Valid && is_for_cuobjdump(report) {
            failures.extend(unrecorded_refusal(fixture, &refused));
        }
    }
    for field in fixture.excused() {
        if !disputed.iter().any(|it| it.is_within(field)) {
            let message = format!("{field} no longer differs: remove it from oracle_differs");
            failures.push(Failure::new(Check::Oracle, message));
        }
    }
    failures
}

fn refusal_in<'a>(finding: &Finding<'a>) -> Option<&'a str> {
    match finding.reason()? {
        Reason::Refused(words) => Some(words),
        _ => None,
    }
}

/// A failed dump silences many fields. An entry for any one of them records it.
fn unrecorded_refusal(fixture: &Fixture, refused: &[Finding]) -> Option<Failure> {
    let is_excused = |it: &&Finding| fixture.excused().any(|field| it.field().is_within(field));
    let recorded: Vec<_> = refused.iter().filter(is_excused).map(refusal_in).collect();
    let finding = refused
        .iter()
        .find(|it| !recorded.contains(&refusal_in(it)))?;
    let message = format!(
        "cuobjdump refuses a valid fixture: {}\n  if it is wrong to, say why: \
         `oracle_differs: [{{field: {}, reason: ...}}]`",
        refusal_in(finding)?,
        finding.field()
    );
    Some(Failure::new(Check::Oracle, message))
}

/// cuobjdump takes cubins, fatbinaries and host files, and looks in fatbinary sections only.
pub(super) fn is_for_cuobjdump(report: &Value) -> bool {
    use Format::*;
    let is_read = |format: &Format| Field::InputFormat.has(report, format.name());
    [Fatbin, Cubin, Elf, Pe, Coff, Archive].iter().any(is_read)
        && Field::Declared.values(report).contains(&&Value::Bool(true))
}

fn predictions(fixture: &Fixture, report: &Report) -> Vec<Failure> {
    let modules = LazyCell::new(|| loads::Modules::of(report));
    let failures = fixture.loads.iter().filter_map(|load| {
        let prediction = modules.predict_shared(load.gpu, load.driver);
        let (outcome, support) = (prediction.outcome, prediction.support());
        let said = prediction.modules.iter();
        let said = Vec::from_iter(said.flat_map(|it| it.remedy.iter().chain([&it.reason])));
        let is_said = |text: &String| said.iter().any(|words| words.contains(text));
        let says = match load.says.iter().all(is_said) {
            true => json!(load.says),
            false => json!(said),
        };
        let driver = load.driver.map(|driver| format!(" with driver {driver}"));
        let message = format!("on {}{}", load.gpu, driver.unwrap_or_default());
        let differences = [
            (
                "verdict".into(),
                json!(load.verdict),
                json!(outcome.verdict),
            ),
            ("error".into(), json!(load.error), json!(outcome.error)),
            (
                "support".into(),
                json!(load.support.unwrap_or(support)),
                json!(support),
            ),
            ("says".into(), json!(load.says), says),
        ];
        let differences: Vec<_> = (differences.into_iter())
            .map(|(path, expected, found)| Difference {
                path,
                expected,
                found,
            })
            .filter(|it| it.expected != it.found)
            .collect();
        (!differences.is_empty()).then(|| Failure {
            differences,
            ..Failure::new(Check::Loads, message)
        })
    });
    failures.collect()
}
