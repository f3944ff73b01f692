//! The oracle's facts against a report.
//!
//! Reports are taken as JSON, so that the analyser and any other subject are treated alike.

mod compare;
mod shape;
#[cfg(test)]
mod tests;
mod translate;

use std::fmt;

pub(crate) use compare::{align, is_walked_last, object as compare_object};
use fatconf_oracles::Facts;
use serde::Serialize;
use serde_json::{Value, json};

/// The release of cuobjdump that is the oracle unless another is asked for.
pub const RELEASE: &str = "13.4.92";

/// Compares every fact of the oracle's with a report, or with any subset of one.
pub fn compare(facts: &Facts, report: &Value) -> Comparison {
    let mut findings = Vec::new();
    compare::report(facts, report, &mut |finding| findings.push(finding));
    Comparison { findings }
}

/// The oracle's facts as a subset of a report. Its `objects` are those that cuobjdump sees, so
/// hidden ones are missing, and there is no such key if cuobjdump could not list them all.
pub fn as_report(facts: &Facts) -> Value {
    if facts.refusal(fatconf_oracles::Dump::Entries).is_some() {
        return json!({});
    }
    let entries = facts.entries.iter();
    let objects = entries.filter_map(|entry| translate::object(entry, &facts.refusals).to_json());
    json!({"objects": objects.collect::<Vec<_>>()})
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
        let keys = self.path.split('.');
        let keys: Vec<_> = keys.filter(|key| key.parse::<usize>().is_err()).collect();
        keys.join(".")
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

/// Why something was not compared.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The dump that would show it failed, with these words.
    Refused(String),
    /// cuobjdump does not look inside PTX, LTO-IR or Tile IR.
    NotACubin,
    /// The object is outside the fatbinary sections.
    Hidden,
    /// The object is a bare payload beside or inside something else.
    Bare,
    /// Extraction wrote another payload over it.
    Overwritten,
    /// `-elf` was not run on this cubin.
    NotDumped,
    /// The virtual architecture is printed from a note that ABI 7 lacks.
    NoNote,
    /// No dump shows it.
    NotPrinted,
    /// cuobjdump prints it, and reports have no such field.
    NotReported,
    /// The report calls the object partial, and has `null` for the fact.
    Admitted,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Refused(words) => return write!(formatter, "cuobjdump refuses: {words}"),
            Self::NotACubin => "cuobjdump reads kernels from cubins only",
            Self::Hidden => "cuobjdump does not look outside fatbinary sections",
            Self::Bare => "cuobjdump reads a bare payload only if it is a cubin and the whole file",
            Self::Overwritten => "cuobjdump extracts another payload under the same name",
            Self::NotDumped => "the slow `-elf` dump was not taken of this cubin",
            Self::NoNote => "cuobjdump prints the virtual architecture for ABI 8 only",
            Self::NotPrinted => "cuobjdump does not print it",
            Self::NotReported => "a report has no such field",
            Self::Admitted => "the report says that it could not read this",
        })
    }
}
