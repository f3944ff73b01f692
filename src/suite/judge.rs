//! Holds the analyser's report on one fixture to the case and to the oracle.
//!
//! This is stricter than the scoring of other readers: every declared field counts, limitation
//! codes too, and lists must be in order.

use std::fmt;

use fatconf_oracles::Facts;
use serde::Serialize;
use serde_json::{Value, json};

use super::case::{Class, Expected, Fixture};
use super::field::{self, Difference};
use super::oracle::{self, Finding, Outcome, Reason};
use super::subject::{Reference, Reply, Support, Verdict};
use super::{analyse, limits};
use crate::loads;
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
    diff: Option<String>,
}

impl Failure {
    pub(crate) fn new(check: Check, message: impl ToString) -> Self {
        Self {
            check,
            message: message.to_string(),
            differences: Vec::new(),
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

    pub(crate) fn between(
        check: Check,
        message: impl ToString,
        expected: &Value,
        found: &Value,
        names: [&str; 2],
    ) -> Self {
        Self {
            differences: field::differences(expected, found),
            diff: Some(field::diff(expected, found, names)),
            ..Self::new(check, message)
        }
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
    match (analyse(&fixture.file_name(), bytes), &fixture.expected) {
        (Ok(read), _) => {
            let json = json!(read);
            let mut failures = report(fixture, &json, facts);
            if failures.is_empty() {
                failures.extend(as_subject(fixture, json, facts));
            }
            [failures, predictions(fixture, &read)].concat()
        }
        (Err(_), Expected::AnalyserRefusal) => Vec::new(),
        (Err(_), Expected::Report(expect))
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
    let Some(expect) = fixture.expect() else {
        let message = "the case expects a refusal, but the fixture was read";
        return vec![Failure::new(Check::Expectation, message)];
    };
    let mut failures = Vec::new();
    if !field::differences(expect, report).is_empty() {
        let message = "the report is not what the case declares";
        let names = ["declared", "reported"];
        failures.push(Failure::between(
            Check::Expectation,
            message,
            expect,
            report,
            names,
        ));
    }
    failures.extend(completeness(fixture, report));
    failures.extend(against_oracle(fixture, report, facts));
    failures
}

/// Checks the words of a producer that refused.
pub fn refusal(fixture: &Fixture, words: &str) -> Option<Failure> {
    let message = match &fixture.expected {
        Expected::ProducerRefusal(wanted) if words.contains(wanted.trim()) => return None,
        Expected::ProducerRefusal(wanted) => {
            format!("a producer should refuse with {wanted:?}, but {words}")
        }
        _ => format!("the fixture should build, but {words}"),
    };
    Some(Failure::new(Check::Expectation, message))
}

/// A report that is right must also pass as any reader's would, or the case is unfair to readers.
/// Few readers give locations, so it must pass without them.
fn as_subject(fixture: &Fixture, mut report: Value, facts: &Facts) -> Option<Failure> {
    field::remove(&mut report, "objects.location");
    let reference = Reference::new(fixture, Some(facts));
    let score = reference.score(&Reply::Report(report), &Support::default());
    (score.verdict != Verdict::Pass).then(|| Failure {
        differences: score.differences,
        ..Failure::new(
            Check::Expectation,
            format!(
                "without its locations, `fatconf run` scores it as {}",
                score.verdict
            ),
        )
    })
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
    let found = &report["coverage"]["payloads"];
    (*found != wanted).then(|| {
        let mut message = format!("the report must be {wanted}, because {why}");
        for field in ["objects.limitations.message", "limitations.message"] {
            let causes = field::values(report, field)
                .into_iter()
                .filter_map(Value::as_str);
            message.extend(causes.flat_map(|cause| ["\n  limitation: ", cause]));
        }
        Failure {
            differences: vec![Difference::new("coverage.payloads", &wanted.into(), found)],
            ..Failure::new(Check::Expectation, message)
        }
    })
}

fn against_oracle(fixture: &Fixture, report: &Value, facts: &Facts) -> Vec<Failure> {
    let findings = oracle::compare(facts, report).findings;
    let contradicts = |f: &&Finding| matches!(f.outcome, Outcome::Differs | Outcome::LeftOut);
    let (excused, differing): (Vec<&Finding>, Vec<&Finding>) =
        (findings.iter().filter(contradicts)).partition(|f| fixture.excuses(&f.field()));
    let refused: Vec<_> = findings
        .iter()
        .filter(|f| refusal_in(f).is_some())
        .collect();
    let mut failures = Vec::new();
    if !differing.is_empty() && fixture.class != Class::Unspecified {
        failures.push(disagreement(&differing));
    }
    // Refusing a damaged file is no mistake.
    if fixture.class == Class::Valid && is_for_cuobjdump(report) {
        failures.extend(unrecorded_refusal(fixture, &refused));
    }
    for entry in &fixture.oracle_differs {
        let lies_in = |finding: &&Finding| field::is_within(&finding.field(), &entry.field);
        if !excused.iter().chain(&refused).any(lies_in) {
            let field = &entry.field;
            let message = format!("{field} no longer differs: remove it from oracle_differs");
            failures.push(Failure::new(Check::Oracle, message));
        }
    }
    failures
}

fn disagreement(findings: &[&Finding]) -> Failure {
    let differences: Vec<Difference> = findings.iter().map(|&finding| finding.into()).collect();
    let side = |value: fn(&Difference) -> &Value| -> Value {
        (differences
            .iter()
            .map(|d| (d.path.clone(), value(d).clone())))
        .collect()
    };
    let names = ["cuobjdump", "reported"];
    Failure {
        diff: Some(field::diff(
            &side(|d| &d.expected),
            &side(|d| &d.found),
            names,
        )),
        differences,
        ..Failure::new(Check::Oracle, "the report contradicts cuobjdump")
    }
}

fn refusal_in(finding: &Finding) -> Option<&str> {
    match &finding.outcome {
        Outcome::NotCompared(Reason::Refused(words)) => Some(words),
        _ => None,
    }
}

/// A failed dump silences many fields. An entry for any one of them records it.
fn unrecorded_refusal(fixture: &Fixture, refused: &[&Finding]) -> Option<Failure> {
    let is_recorded =
        |words| (refused.iter()).any(|f| refusal_in(f) == words && fixture.excuses(&f.field()));
    let finding = refused.iter().find(|f| !is_recorded(refusal_in(f)))?;
    let message = format!(
        "cuobjdump refuses a valid fixture: {}\n  if it is wrong to, say why: \
         `oracle_differs: [{{field: {}, reason: ...}}]`",
        refusal_in(finding)?,
        finding.field()
    );
    Some(Failure::new(Check::Oracle, message))
}

/// cuobjdump takes cubins, fatbinaries and host files, and looks in fatbinary sections only.
fn is_for_cuobjdump(report: &Value) -> bool {
    let other_formats = [
        Format::Ptx,
        Format::LtoIr,
        Format::TileIr,
        Format::Zstd,
        Format::Zip,
    ];
    let declared = field::values(report, "objects.location.declared");
    !other_formats
        .iter()
        .any(|format| report["input"]["format"] == format.name())
        && declared.iter().any(|declared| **declared == true)
}

fn predictions(fixture: &Fixture, report: &Report) -> Vec<Failure> {
    let failures = fixture.loads.iter().filter_map(|load| {
        let outcome = loads::predict(report, load.gpu, load.driver);
        let expected = json!({"verdict": load.verdict, "error": load.error});
        let found = json!({"verdict": outcome.verdict, "error": outcome.error});
        (expected != found).then(|| {
            let driver = load.driver.map(|driver| format!(" with driver {driver}"));
            let message = format!("on {}{}", load.gpu, driver.unwrap_or_default());
            Failure::between(
                Check::Loads,
                message,
                &expected,
                &found,
                ["declared", "predicted"],
            )
        })
    });
    failures.collect()
}

impl From<&Finding> for Difference {
    fn from(finding: &Finding) -> Self {
        let [oracle, report] =
            [&finding.oracle, &finding.report].map(|v| v.as_ref().unwrap_or(&Value::Null));
        Self::new(&finding.path, oracle, report)
    }
}
