//! What the walk finds.

use std::fmt;

use serde_json::{Value, json};

use super::{Expected, FactSource, Reason};
use crate::report::field::{Field, Null};

/// How a report stands to what is expected at one place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finding<'a> {
    /// A missing item has its position among the expected ones, and all else the report's.
    pub place: Place,
    pub standing: Standing,
    /// For an item that nothing is expected of, its list.
    pub expected: &'a Expected,
    pub found: Option<&'a Value>,
    /// Whether the report says `complete` of the part that holds this place.
    pub is_vouched_for: bool,
    /// Whether it lies in an [`Expected::Optional`].
    pub is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Standing {
    Agrees,
    /// Another value, or a null under `complete`.
    Differs,
    /// An item that the report's list lacks.
    Missing,
    /// An item too many.
    Extra,
    /// No key, or a null with no claim either way.
    LeftOut,
    /// A null in an object that the report calls partial.
    Admitted,
    /// The source is silent.
    NotCompared,
    /// A list that was gone through. Each missing or extra item has a finding besides.
    Listed {
        is_whole: bool,
    },
}

impl<'a> Finding<'a> {
    pub fn field(&self) -> Field {
        self.place.field
    }

    /// Whether report and source contradict each other.
    pub fn is_wrong(&self) -> bool {
        matches!(
            self.standing,
            Standing::Differs | Standing::Missing | Standing::Extra
        )
    }

    /// Whether the report has no value, and does not deny that there is one.
    pub fn is_unanswered(&self) -> bool {
        matches!(self.standing, Standing::LeftOut | Standing::Admitted)
    }

    /// Why the source is silent, if it is.
    pub fn reason(&self) -> Option<&'a Reason> {
        match (self.standing, self.expected) {
            (Standing::NotCompared, Expected::Silent(reason)) => Some(reason),
            (Standing::NotCompared, Expected::List { rest, .. }) => rest.as_ref(),
            _ => None,
        }
    }

    pub fn expected_value(&self) -> Option<Value> {
        match (self.standing, self.expected) {
            (Standing::NotCompared | Standing::Extra, _) => None,
            (Standing::Agrees, Expected::AnyOf(..)) => self.found.cloned(),
            (_, Expected::AnyOf(_, values)) => Some(json!({"any_of": values})),
            (Standing::Missing, item) => Some(item.to_json().unwrap_or_else(|| json!({}))),
            (_, expected) => expected.to_json(),
        }
    }

    pub fn to_mismatch(self) -> Mismatch {
        Mismatch {
            place: self.place,
            standing: self.standing,
            source: self.expected.source(),
            expected: self.expected_value().unwrap_or_default(),
            found: self.found.cloned().unwrap_or_default(),
        }
    }
}

impl Expected {
    /// Whether this is a null that says only that the input does not settle the field.
    pub fn is_undetermined(&self, field: Field) -> bool {
        matches!(self, Self::Fact(_, Value::Null)) && field.row().null == Null::Unknown
    }
}

/// A finding that a policy holds against a report, with copies of both values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mismatch {
    pub place: Place,
    pub standing: Standing,
    pub source: Option<FactSource>,
    pub expected: Value,
    pub found: Value,
}

/// A field, and the positions in the lists on the way to it. It prints as a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub field: Field,
    /// Outermost first: the object, the kernel, the parameter.
    positions: [Option<usize>; 3],
}

impl Place {
    pub const REPORT: Self = Self {
        field: Field::Report,
        positions: [None; 3],
    };

    /// A field of the map at this place.
    pub fn at(self, field: Field) -> Self {
        Self { field, ..self }
    }

    /// The same place in this item of a list that it is, or lies in.
    pub fn in_item(mut self, list: Field, position: usize) -> Self {
        self.positions[depth(list)] = Some(position);
        self
    }

    /// The item of a list that this place is, or lies in.
    pub fn position_in(self, list: Field) -> Option<usize> {
        let is_inside = list.is_list() && self.field.is_within(list);
        is_inside.then(|| self.positions[depth(list)])?
    }
}

impl Default for Place {
    fn default() -> Self {
        Self::REPORT
    }
}

fn depth(list: Field) -> usize {
    list.outwards().skip(1).filter(|it| it.is_list()).count()
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |field: Field| match self.position_in(field) {
            Some(position) => format!("{}.{position}", field.key()),
            None => field.key().to_owned(),
        };
        let mut parts: Vec<_> = self.field.outwards().map(part).collect();
        parts.reverse();
        formatter.pad(&parts.join("."))
    }
}
