//! The first release's ways to compare, which other programs may still call.

use fatconf_oracles::Facts;
use serde::Serialize;
use serde_json::Value;

use super::field::{Difference, without_indices};
use super::truth::cuobjdump;
use crate::compare::{Order, Reason, Standing, walk};

/// Compares every fact of the oracle's with a report, or with any subset of one.
pub fn compare(facts: &Facts, report: &Value) -> Comparison {
    let expected = cuobjdump::report(facts, report);
    let findings = walk(&expected, report, Order::Free).into_iter();
    let findings = findings.filter_map(|finding| {
        let outcome = match finding.standing {
            Standing::Agrees => Outcome::Agrees,
            Standing::Differs | Standing::Missing | Standing::Extra => Outcome::Differs,
            Standing::LeftOut => Outcome::LeftOut,
            Standing::Admitted => Outcome::NotCompared(Reason::Admitted),
            Standing::NotCompared => Outcome::NotCompared(finding.reason()?.clone()),
            Standing::Listed { .. } => return None,
        };
        Some(Finding {
            path: finding.place.to_string(),
            oracle: finding.expected_value(),
            report: finding.found.cloned(),
            outcome,
        })
    });
    Comparison {
        findings: findings.collect(),
    }
}

/// How a report stands to the oracle, fact by fact.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// One for each fact, and for each part about which the oracle is silent.
    pub findings: Vec<Finding>,
}

impl Comparison {
    /// The findings in which report and oracle contradict each other.
    pub fn differences(&self) -> impl Iterator<Item = &Finding> {
        (self.findings.iter()).filter(|finding| finding.outcome == Outcome::Differs)
    }
}

/// One fact, as the oracle and the report have it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The place in the report, such as `objects.0.kernels.0.parameters.0.size`. An item that is
    /// missing from a list has the oracle's index.
    pub path: String,
    /// The oracle's value. `None` if it is silent, or if the report has an item too many.
    pub oracle: Option<Value>,
    /// The report's value. `None` if the key or the item is absent, or was not compared.
    pub report: Option<Value>,
    /// How the two stand.
    pub outcome: Outcome,
}

impl Finding {
    /// The path without list indices: `objects.kernels.parameters.size`.
    pub fn field(&self) -> String {
        without_indices(&self.path)
    }
}

impl From<&Finding> for Difference {
    fn from(finding: &Finding) -> Self {
        Self {
            path: finding.path.clone(),
            expected: finding.oracle.clone().unwrap_or_default(),
            found: finding.report.clone().unwrap_or_default(),
        }
    }
}

/// How a report stands to one fact.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Both say the same.
    Agrees,
    /// The values differ, or a list has an item too few or too many.
    Differs,
    /// The report lacks the key, or has `null` there without claiming to be complete.
    LeftOut,
    /// Nothing can be said.
    NotCompared(Reason),
}

/// Where `found` does not hold `expected`. Maps match on the keys that `expected` gives, and lists
/// in length and order. It takes any JSON, and so knows none of a report's conventions.
#[deprecated = "for reports, use `judge::differences`"]
pub fn differences(expected: &Value, found: &Value) -> Vec<Difference> {
    differences_at("", expected, found)
}

fn differences_at(path: &str, expected: &Value, found: &Value) -> Vec<Difference> {
    let inner = |part: &dyn std::fmt::Display, expected, found| {
        differences_at(&format!("{path}.{part}"), expected, found)
    };
    match (expected, found) {
        _ if expected == found => Vec::new(),
        (Value::Object(keys), Value::Object(_)) => (keys.iter())
            .flat_map(|(key, expected)| inner(key, expected, &found[key]))
            .collect(),
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => (0..items
            .len())
            .flat_map(|at| inner(&at, &items[at], &others[at]))
            .collect(),
        _ => vec![Difference {
            path: path.strip_prefix('.').unwrap_or(path).to_owned(),
            expected: expected.clone(),
            found: found.clone(),
        }],
    }
}
