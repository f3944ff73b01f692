//! One input's share of a run's facts and levels.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Grade;
use crate::compare::{Expected, Finding, Standing};
use crate::report::field::{Field, Level, Role};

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

#[derive(Clone, Default)]
pub(crate) struct Tally {
    /// Whether the subject was given the input.
    pub was_asked: bool,
    /// Each way in which a field fails the subject.
    pub failed: BTreeSet<(Field, Standing)>,
    pub fields: BTreeMap<Field, FieldCounts>,
    pub shortfalls: BTreeSet<Shortfall>,
    /// The levels of which some value was given and right.
    pub shown: BTreeSet<Level>,
}

impl Tally {
    pub(super) fn add_available(&mut self, known: &mut Expected) {
        known.edit(Field::Report, &mut |field, node| {
            if is_fact(field, node) {
                self.fields.entry(field).or_default().available += 1;
            }
        });
    }

    pub(super) fn add(&mut self, finding: &Finding, grade: Grade) {
        let (field, row) = (finding.field(), finding.field().row());
        let level = row
            .level
            .or((row.role == Role::Claim).then_some(Level::Full));
        (self.failed).extend(grade.is_failure().then_some((field, finding.standing)));
        let shortfall = match grade {
            Grade::Pass => None,
            _ if finding.is_unanswered() => Some(Grade::Unsupported),
            Grade::Concealed if level != Some(Level::Full) => Some(Grade::Wrong),
            grade => Some(grade),
        };
        (self.shortfalls).extend(level.zip(shortfall).map(|it| (it.0, it.1, Some(field))));
        // Declaring few fields does not make `complete` true of the others.
        if super::score::conceals(finding) {
            (self.shortfalls).insert((Level::Full, Grade::Concealed, Some(field)));
        }
        let is_right = match finding.standing {
            _ if grade == Grade::Unsupported => return,
            Standing::Agrees | Standing::Differs => grade == Grade::Pass,
            Standing::Listed { is_whole } => is_whole,
            _ => return,
        };
        (self.shown).extend(level.filter(|_| is_right && !field.is_list()));
        if row.role == Role::Fact {
            let counts = self.fields.entry(field).or_default();
            counts.compared += 1;
            counts.wrong += usize::from(!is_right);
            let was_counted = is_fact(field, finding.expected) && !finding.is_optional;
            counts.available += usize::from(!was_counted);
        }
    }

    pub fn sum(&self, count: impl Fn(&FieldCounts) -> usize) -> usize {
        self.fields.values().map(count).sum()
    }
}

/// Whether a node is one fact that every reader could give. Which items a list has is one.
fn is_fact(field: Field, node: &Expected) -> bool {
    matches!(
        node,
        Expected::Fact(..) | Expected::AnyOf(..) | Expected::List { .. }
    ) && !node.is_undetermined(field)
}
