//! How a subject did on one input.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::walk::{Fact, Standing};
use super::{Support, claims};
use crate::report::named_enum;
use crate::suite::field::Difference;
use crate::suite::limits;

named_enum! {
    /// How a subject did on one input.
    Verdict {
        /// Something was compared, and all of it is right.
        Pass = "pass",
        /// A fact is wrong, a declared field is left out, or a valid input is called partial.
        Wrong = "wrong",
        /// It says `complete` of a damaged input, or with a fact wrong or missing from a list.
        Concealed = "concealed",
        /// It refuses a valid input.
        Refused = "refused",
        /// It broke the protocol.
        Crash = "crash",
        /// It did not answer in time.
        Timeout = "timeout",
        /// Nothing could be compared.
        Unsupported = "unsupported",
    }
}

impl Verdict {
    /// Whether the subject is at fault. Unsupported is neither a pass nor a failure.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Pass | Self::Unsupported)
    }
}

/// A verdict and its grounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// How the subject did.
    #[serde(rename = "result")]
    pub verdict: Verdict,
    /// The number of facts that were compared.
    pub compared: usize,
    /// The first facts that are wrong.
    pub differences: Vec<Difference>,
    /// The fields that the subject left out, or did not declare.
    pub unsupported_fields: BTreeSet<String>,
    /// The words of a refusal, the manner of a crash, or why nothing was compared.
    pub note: Option<String>,
}

impl Score {
    pub(crate) fn plain(verdict: Verdict, note: impl ToString) -> Self {
        Self {
            verdict,
            compared: 0,
            differences: Vec::new(),
            unsupported_fields: BTreeSet::new(),
            note: Some(note.to_string()).filter(|note| !note.is_empty()),
        }
    }

    /// Adds up the facts of a report. What it says of its own completeness always counts.
    pub(super) fn tally(report: &Value, facts: Vec<Fact>, support: &Support) -> Self {
        let mut score = Self::plain(Verdict::Pass, "");
        let mut concealed = false;
        for fact in facts {
            let name = fact.values.field();
            let counts = match fact.standing {
                Standing::LeftOut => support.promises(&name),
                _ => claims::is_claim(&name) || support.allows_scoring(&name),
            };
            if !counts {
                score.unsupported_fields.insert(name);
                continue;
            }
            score.compared += 1;
            concealed |= claims::conceals(report, &fact);
            let has_room = score.differences.len() < limits::DIFFERENCES_KEPT;
            if fact.standing != Standing::Agrees && has_room {
                score.differences.push(fact.values);
            }
        }
        if concealed {
            score.verdict = Verdict::Concealed;
        } else if !score.differences.is_empty() {
            score.verdict = Verdict::Wrong;
        } else if score.compared == 0 {
            score.verdict = Verdict::Unsupported;
            score.note = Some("the report has nothing that could be compared".to_owned());
        }
        score
    }

    /// The first difference, or else the first line of the note.
    pub fn reason(&self) -> String {
        let note = self.note.as_deref().and_then(|note| note.lines().next());
        (self.differences.first())
            .map_or_else(|| note.unwrap_or_default().into(), ToString::to_string)
    }
}
