//! How a subject did on one input.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Support;
use crate::compare::{Expected, Finding, Mismatch, Standing};
use crate::report::field::{Field, Level, Role};
use crate::report::{Completeness, named_enum};
use crate::suite::case::Class;
use crate::suite::field::Difference;
use crate::suite::limits::DIFFERENCES_KEPT;
use crate::suite::truth::Truth;

named_enum! {
    /// How a subject did on one input.
    Grade {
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
    /// The number of facts that were compared.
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

/// The facts of one field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FieldCounts {
    /// Those that the subject gave.
    pub compared: usize,
    /// Those that are known.
    pub available: usize,
    /// Those of `compared` that differ.
    pub wrong: usize,
}

/// What keeps a subject from a level: the grade that it amounts to, and the field if there is one.
/// A field that is left out is [`Grade::Unsupported`].
pub(crate) type Shortfall = (Level, Grade, Option<Field>);

/// A score, with the typed findings that a run adds up.
pub(crate) struct Graded {
    pub score: Score,
    /// The findings behind the score's `differences`.
    pub mismatches: Vec<Mismatch>,
    pub fields: BTreeMap<Field, FieldCounts>,
    pub shortfalls: BTreeSet<Shortfall>,
    /// The levels of which some value was given and right.
    pub shown: BTreeSet<Level>,
    /// False while only claims and the lengths of lists have been compared.
    has_compared_a_value: bool,
}

impl From<Score> for Graded {
    fn from(score: Score) -> Self {
        Self {
            score,
            mismatches: Vec::new(),
            fields: BTreeMap::new(),
            shortfalls: BTreeSet::new(),
            shown: BTreeSet::new(),
            has_compared_a_value: false,
        }
    }
}

impl Graded {
    pub(super) fn new(available: Option<&mut Expected>) -> Self {
        let mut graded = Self::from(Score::plain(Grade::Pass, ""));
        let mut count = |field, node: &mut Expected| {
            if node.is_fact(field) {
                graded.fields.entry(field).or_default().available += 1;
                graded.score.available += 1;
            }
        };
        (available.into_iter()).for_each(|tree| tree.edit(Field::Report, &mut count));
        graded
    }

    pub(super) fn without_report(mut self, grade: Grade, words: String, class: Class) -> Self {
        let level = if class == Class::Valid {
            Level::Entries
        } else {
            Level::Full
        };
        (self.shortfalls).extend(grade.is_failure().then_some((level, grade, None)));
        (self.score.verdict, self.score.note) = (grade, Some(words).filter(|it| !it.is_empty()));
        self
    }

    pub(super) fn add<'a>(
        &mut self,
        findings: impl Iterator<Item = Finding<'a>>,
        truth: &Truth,
        support: &Support,
    ) {
        let promised = support.promised();
        let scores_all = promised.is_empty() || support.level == Some(Level::Full);
        for finding in findings.filter(|finding| counts(finding, truth)) {
            let (field, row) = (finding.field(), finding.field().row());
            let conceals = match row.role {
                Role::Claim => finding
                    .found
                    .is_some_and(|it| it == Completeness::Complete.name()),
                _ => finding.is_vouched_for,
            } && finding.is_wrong();
            let concealment = conceals.then_some((Level::Full, Grade::Concealed, Some(field)));
            self.shortfalls.extend(concealment);
            let is_scored = promised.contains(&field)
                || !finding.is_unanswered() && (scores_all || row.role == Role::Claim);
            if !is_scored || finding.is_unanswered() {
                self.falls_short(Grade::Unsupported, field);
            } else if finding.is_wrong() && !(conceals && row.role == Role::Claim) {
                self.falls_short(Grade::Wrong, field);
            }
            if !is_scored {
                self.score.unsupported_fields.insert(row.path.to_owned());
                continue;
            }
            if finding.is_wrong() || finding.is_unanswered() {
                let grade = if conceals {
                    Grade::Concealed
                } else {
                    Grade::Wrong
                };
                self.score.verdict = self.score.verdict.max(grade);
                let has_room = self.mismatches.len() < DIFFERENCES_KEPT;
                self.mismatches
                    .extend(has_room.then(|| finding.to_mismatch()));
            }
            self.count(&finding, truth.class);
        }
    }

    fn falls_short(&mut self, grade: Grade, field: Field) {
        let level = field.row().level;
        let level = level.or((field.row().role == Role::Claim).then_some(Level::Full));
        (self.shortfalls).extend(level.map(|level| (level, grade, Some(field))));
    }

    fn count(&mut self, finding: &Finding, class: Class) {
        let (field, row) = (finding.field(), finding.field().row());
        let is_right = match finding.standing {
            Standing::Agrees | Standing::Differs => finding.standing == Standing::Agrees,
            Standing::Listed { is_whole } => is_whole,
            _ => return,
        };
        self.shown
            .extend(row.level.filter(|_| is_right && !field.is_list()));
        if row.role == Role::Claim && class == Class::Valid {
            return;
        }
        self.has_compared_a_value |= finding.found.is_some();
        self.score.compared += 1;
        if class == Class::Valid {
            let is_new = finding.is_optional || !finding.expected.is_fact(field);
            let counts = self.fields.entry(field).or_default();
            counts.compared += 1;
            counts.wrong += usize::from(!is_right);
            counts.available += usize::from(is_new);
            self.score.available += usize::from(is_new);
        }
    }

    pub(super) fn finish(mut self, class: Class, report: &Value) -> Self {
        let says_something = match class {
            Class::Unspecified => report.get("objects").or(report.get("coverage")).is_some(),
            _ => self.has_compared_a_value,
        };
        self.score.differences = self.mismatches.iter().map(Difference::from).collect();
        if self.score.verdict == Grade::Pass && !says_something {
            self.score.verdict = Grade::Unsupported;
            self.score.note = Some("the report has no fact that could be compared".to_owned());
        }
        self
    }
}

/// Whether a finding says anything about the subject.
fn counts(finding: &Finding, truth: &Truth) -> bool {
    let is_fact = finding.expected.is_fact(finding.field())
        || !matches!(finding.expected, Expected::Fact(..));
    match finding.standing {
        Standing::NotCompared => false,
        Standing::Agrees => is_fact,
        // The analyser may not know what an oracle says of such an input either.
        Standing::Admitted
            if truth.is_limited() && finding.expected.source() != Some(truth.source) =>
        {
            false
        }
        Standing::LeftOut | Standing::Admitted => {
            is_fact && !finding.is_optional && truth.class != Class::Unspecified
        }
        _ => true,
    }
}
