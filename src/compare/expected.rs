//! A tree of facts in the shape of a report.

use serde_json::{Map, Value, json};

use super::Reason;
use super::pair::pair;
use crate::report::field::{Field, Form};

/// Where a fact comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FactSource {
    /// A case's `expect` and class.
    Case,
    /// cuobjdump, on the input itself.
    Cuobjdump,
    /// cuobjdump, on what a compiler made of a payload.
    Compiler,
    /// The analyser's report, where there is no better truth.
    Analyser,
}

impl FactSource {
    pub fn name(self) -> &'static str {
        match self {
            Self::Case => "the case",
            Self::Cuobjdump => "cuobjdump",
            Self::Compiler => "its compiler",
            Self::Analyser => "the analyser",
        }
    }
}

/// What is expected at one place in a report.
#[derive(Clone, Debug)]
pub(crate) enum Expected {
    Fact(FactSource, Value),
    /// One of these values: the source cannot tell them apart.
    AnyOf(FactSource, Vec<Value>),
    Silent(Reason),
    /// These fields. The report may have more. A field that stands twice is held to both.
    Map(Vec<(Field, Expected)>),
    List {
        source: FactSource,
        items: Vec<Expected>,
        /// Why there may be more items. Without it, the list is whole.
        rest: Option<Reason>,
    },
    /// Facts that only a reader who gives a value here is held to.
    Optional(Box<Expected>),
}

impl Expected {
    pub fn list(source: FactSource, items: impl IntoIterator<Item = Self>) -> Self {
        Self::List {
            source,
            items: items.into_iter().collect(),
            rest: None,
        }
    }

    /// A report with these objects.
    pub fn report(objects: Self) -> Self {
        Self::Map(vec![(Field::Objects, objects)])
    }

    /// All that a subset of a report says at a field.
    pub fn from_json(source: FactSource, field: Field, value: &Value) -> Self {
        let map = |value: &Value| {
            let inner = |(key, value): (&String, _)| {
                let field = field.child(key)?;
                Some((field, Self::from_json(source, field, value)))
            };
            // A map with a key that reports lack is compared whole, so that it differs.
            let fields = (value.as_object()).and_then(|map| map.iter().map(inner).collect());
            fields.map_or_else(|| Self::Fact(source, value.clone()), Self::Map)
        };
        match value {
            Value::Array(items) if field.is_list() => Self::list(source, items.iter().map(map)),
            _ => map(value),
        }
    }

    /// The values that are certain, if there are any.
    pub fn to_json(&self) -> Option<Value> {
        match self {
            Self::Fact(_, value) => Some(value.clone()),
            Self::AnyOf(..) | Self::Silent(_) | Self::Optional(_) => None,
            Self::Map(fields) => {
                let mut known = Map::new();
                for (field, value) in fields.iter().filter_map(|(f, e)| Some((f, e.to_json()?))) {
                    known.entry(field.key()).or_insert(value);
                }
                (!known.is_empty()).then_some(known.into())
            }
            Self::List { items, .. } => {
                let item = |item: &Self| item.to_json().unwrap_or_else(|| json!({}));
                Some(items.iter().map(item).collect())
            }
        }
    }

    /// The source of its first fact.
    pub fn source(&self) -> Option<FactSource> {
        match self {
            Self::Fact(source, _) | Self::AnyOf(source, _) | Self::List { source, .. } => {
                Some(*source)
            }
            Self::Silent(_) => None,
            Self::Map(fields) => fields.iter().find_map(|(_, inner)| inner.source()),
            Self::Optional(inner) => inner.source(),
        }
    }

    /// What a map expects of one of its fields.
    pub fn get(&self, field: Field) -> Option<&Self> {
        let Self::Map(fields) = self else { return None };
        fields.iter().find(|it| it.0 == field).map(|it| &it.1)
    }

    /// Lets `change` see each node from this one down, a list's items with the list's field.
    pub fn edit(&mut self, field: Field, change: &mut impl FnMut(Field, &mut Self)) {
        change(field, self);
        match self {
            Self::Map(fields) => fields.iter_mut().for_each(|(f, e)| e.edit(*f, change)),
            Self::List { items, .. } => items.iter_mut().for_each(|e| e.edit(field, change)),
            // Left alone, so that `change` can wrap a node without meeting it again.
            _ => {}
        }
    }

    /// The tree without some fields, and all that is inside them.
    pub fn without(mut self, is_dropped: impl Fn(Field) -> bool) -> Self {
        self.edit(Field::Report, &mut |_, node| {
            if let Self::Map(fields) = node {
                fields.retain(|(field, _)| !is_dropped(*field));
            }
        });
        self
    }

    /// Adds the facts of another source. Where both speak, this one stands, and it alone says
    /// which items a list has.
    pub fn merge(&mut self, field: Field, other: &Self) {
        match (self, other) {
            (Self::Optional(own), Self::Optional(other)) => own.merge(field, other),
            (Self::Optional(own), _) => own.merge(field, other),
            (own @ Self::Silent(_), _) => *own = other.clone(),
            (Self::Map(fields), Self::Map(others)) => {
                for (field, other) in others {
                    let same = |it: &&mut (Field, Self)| it.0 == *field;
                    match fields
                        .iter_mut()
                        .filter(same)
                        .find(|it| it.1.pairs(*field, other))
                    {
                        Some((_, own)) => own.merge(*field, other),
                        None => fields.push((*field, other.clone())),
                    }
                }
            }
            (Self::List { items, .. }, Self::List { items: others, .. }) => {
                let pairs = pair(field, items, others);
                for (item, at) in items.iter_mut().zip(pairs) {
                    at.inspect(|at| item.merge(field, &others[*at]));
                }
            }
            _ => {}
        }
    }

    /// False for several kernels without names, since cuobjdump has an order of its own.
    fn pairs(&self, field: Field, other: &Self) -> bool {
        match (self, other, field.row().form) {
            (Self::List { items, .. }, Self::List { .. }, Form::By(key)) if items.len() > 1 => {
                ![Field::Name, Field::FunctionName].contains(&key)
                    || items.iter().all(|item| item.get(key).is_some())
            }
            _ => true,
        }
    }
}
