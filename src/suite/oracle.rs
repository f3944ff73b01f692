//! cuobjdump's facts against a report.

use fatconf_oracles::{Dump, Facts};
use serde_json::{Value, json};

pub use super::released::{Comparison, Finding, Outcome, compare};
use super::truth::cuobjdump;
pub use crate::compare::Reason;

/// The release of cuobjdump that is the oracle unless another is asked for.
pub const RELEASE: &str = "13.4.92";

/// The oracle's facts as a subset of a report. Its `objects` are those that cuobjdump sees, so
/// hidden ones are missing, and there is no such key if cuobjdump could not list them all.
pub fn as_report(facts: &Facts) -> Value {
    let is_whole = facts.refusal(Dump::Entries).is_none();
    let known = is_whole.then(|| cuobjdump::report(facts, &Value::Null).to_json());
    known.flatten().unwrap_or_else(|| json!({}))
}
