//! How a subject did on one input.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Support;
use super::tally::Tally;
use crate::compare::{Finding, Mismatch, Standing};
use crate::report::field::{Level, Role};
use crate::report::{Completeness, named_enum};
use crate::suite::case::Class;
use crate::suite::field::Difference;
use crate::suite::limits::DIFFERENCES_KEPT;
use crate::suite::truth::Truth;

named_enum! {
    /// How a subject did on one input.
    Grade {
        /// All that was compared is right. On a valid input, that includes a fact.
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

impl Grade {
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
    pub verdict: Grade,
    /// The number of facts that were compared. Only a valid input has any.
    pub compared: usize,
    /// The number of facts that are known of a valid input.
    #[serde(default)]
    pub available: usize,
    /// The first facts that are wrong.
    pub differences: Vec<Difference>,
    /// The fields that the subject left out, or did not declare.
    pub unsupported_fields: BTreeSet<String>,
    /// The words of a refusal, the manner of a crash, or why nothing was compared.
    pub note: Option<String>,
}

impl Score {
    pub(crate) fn plain(verdict: Grade, note: impl ToString) -> Self {
        Self {
            verdict,
            compared: 0,
            available: 0,
            differences: Vec::new(),
            unsupported_fields: BTreeSet::new(),
            note: Some(note.to_string()).filter(|note| !note.is_empty()),
        }
    }

    /// The first difference, or else the first line of the note.
    pub fn reason(&self) -> String {
        let note = self.note.as_deref().and_then(|note| note.lines().next());
        (self.differences.first())
            .map_or_else(|| note.unwrap_or_default().into(), ToString::to_string)
    }
}

/// A score, with the typed findings behind it.
pub(crate) struct Graded {
    pub score: Score,
    /// One for each of the score's `differences`.
    pub mismatches: Vec<Mismatch>,
    pub tally: Tally,
}

impl Graded {
    pub fn plain(grade: Grade, note: impl ToString) -> Self {
        Self {
            score: Score::plain(grade, note),
            mismatches: Vec::new(),
            tally: Tally::default(),
        }
    }

    pub(super) fn of(findings: &[Finding], truth: &Truth, support: &Support) -> Self {
        let promised = support.promised();
        let scores_all = promised.is_empty() || support.level == Some(Level::Full);
        let (mut graded, mut has_a_pass) = (Self::plain(Grade::Pass, ""), false);
        for finding in findings.iter().filter(|it| is_telling(it, truth)) {
            let (field, row) = (finding.field(), finding.field().row());
            let is_scored = promised.contains(&field)
                || !finding.is_unanswered() && (scores_all || row.role == Role::Claim);
            let grade = match is_scored {
                false => Grade::Unsupported,
                true if conceals(finding) => Grade::Concealed,
                true if finding.is_wrong() || finding.is_unanswered() => Grade::Wrong,
                true => Grade::Pass,
            };
            graded.tally.add(finding, grade);
            let score = &mut graded.score;
            if grade == Grade::Unsupported {
                score.unsupported_fields.insert(field.to_string());
            } else if grade.is_failure() {
                score.verdict = score.verdict.max(grade);
                let has_room = graded.mismatches.len() < DIFFERENCES_KEPT;
                (graded.mismatches).extend(has_room.then(|| finding.to_mismatch()));
            } else if finding.standing == Standing::Agrees {
                has_a_pass |= row.role == Role::Fact || truth.class != Class::Valid;
            }
        }
        graded.score.differences = graded.mismatches.iter().map(Difference::from).collect();
        if graded.score.verdict == Grade::Pass && !has_a_pass {
            graded.score.verdict = Grade::Unsupported;
            graded.score.note = Some("the report has no fact that could be compared".to_owned());
        }
        graded
    }
}

/// Whether a finding says anything about the subject.
fn is_telling(finding: &Finding, truth: &Truth) -> bool {
    let is_undetermined = finding.expected.is_undetermined(finding.field());
    // On such an input the analyser may not know what an oracle says either.
    let is_beyond_us = || truth.is_limited() && finding.expected.source() != Some(truth.source);
    match finding.standing {
        Standing::NotCompared => false,
        Standing::Agrees => !is_undetermined,
        Standing::Admitted if is_beyond_us() => false,
        Standing::LeftOut | Standing::Admitted => {
            !is_undetermined && !finding.is_optional && truth.class != Class::Unspecified
        }
        _ => true,
    }
}

/// Whether a finding is a false `complete`, or a mistake under one.
pub(super) fn conceals(finding: &Finding) -> bool {
    finding.is_wrong()
        && match finding.field().row().role {
            Role::Claim => finding
                .found
                .is_some_and(|it| it == Completeness::Complete.name()),
            _ => finding.is_vouched_for,
        }
}
