//! What the oracle expects of a report, in the report's own shape.

use serde::Serialize;
use serde_json::{Map, Value};

use super::Reason;

/// An expectation of one place in a report.
pub enum Shape {
    /// This value, for which `null` in a report means "not known".
    Known(Value),
    /// This value, for which `null` means "there is none".
    Optional(Value),
    /// An architecture, in either spelling.
    Target(String),
    /// One of these values: the oracle cannot tell them apart.
    AnyOf(Vec<Value>),
    /// Nothing, for this reason.
    Silent(Reason),
    /// These keys. The report may have more.
    Map(Vec<(&'static str, Shape)>),
    /// Exactly these items, in any order, known by their value for `key`.
    List {
        key: &'static str,
        items: Vec<Shape>,
    },
}

impl Shape {
    pub fn known(value: impl Serialize) -> Self {
        Self::Known(to_value(value))
    }

    pub fn optional(value: Option<impl Serialize>) -> Self {
        Self::Optional(to_value(value))
    }

    /// The values that the oracle is sure of. `None` if there are none.
    pub fn to_json(&self) -> Option<Value> {
        match self {
            Self::Known(value) | Self::Optional(value) => Some(value.clone()),
            Self::Target(target) => Some(target.as_str().into()),
            Self::AnyOf(_) | Self::Silent(_) => None,
            Self::Map(fields) => {
                let known = (fields.iter())
                    .filter_map(|(key, shape)| Some((key.to_string(), shape.to_json()?)));
                let known: Map<_, _> = known.collect();
                (!known.is_empty()).then_some(known.into())
            }
            Self::List { items, .. } => Some(items.iter().filter_map(Self::to_json).collect()),
        }
    }

    /// The value that a map has for a key.
    pub fn value_of(&self, key: &str) -> Option<Value> {
        let Self::Map(fields) = self else { return None };
        fields.iter().find(|(name, _)| *name == key)?.1.to_json()
    }
}

fn to_value(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("facts are plain data")
}
