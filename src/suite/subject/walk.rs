//! Compares a subset of a report with a case's expectations, fact by fact.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

use super::claims;
use crate::suite::field::{self, Difference};

/// Our own codes and wording, and what says how a report was made.
const NOT_SCORED: [&str; 10] = [
    "schema",
    "input.path",
    "coverage",
    "limitations",
    "objects.inspection",
    "objects.limitations",
    "objects.cubin.unknown_records",
    "objects.kernels.code_sha256",
    "objects.kernels.demangled",
    "objects.functions.demangled",
];

/// One fact, as it should be and as a subject has it.
#[derive(Clone, Debug)]
pub(crate) struct Fact {
    pub values: Difference,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Standing {
    Agrees,
    Differs,
    LeftOut,
}

pub(super) struct Walk<'a> {
    report: &'a Value,
    /// Whether a null in the expectations may only mean that the analyser cannot tell.
    nulls_are_open: bool,
    facts: Vec<Fact>,
}

impl<'a> Walk<'a> {
    pub fn facts(expect: &Value, report: &'a Value, nulls_are_open: bool) -> Vec<Fact> {
        let mut walk = Self {
            report,
            nulls_are_open,
            facts: Vec::new(),
        };
        walk.visit("", "", expect, Some(report));
        walk.facts
    }

    /// `name` is `path` without its indices.
    fn visit(&mut self, path: &str, name: &str, expected: &Value, found: Option<&Value>) {
        if NOT_SCORED.contains(&name) || expected.is_null() && self.nulls_are_open {
            return;
        }
        match (expected, found) {
            (Value::Object(keys), None | Some(Value::Object(_))) => {
                for (key, expected) in keys {
                    let (path, name) = (field::join(path, key), field::join(name, key));
                    self.visit(&path, &name, expected, found.and_then(|map| map.get(key)));
                }
            }
            (Value::Array(items), Some(Value::Array(found))) if is_list_of_maps(items) => {
                self.list(path, name, items, found);
            }
            _ => self.leaf(path, expected, found),
        }
    }

    fn list(&mut self, path: &str, name: &str, expected: &[Value], found: &[Value]) {
        let Some(pairs) = pair(expected, found) else {
            return self.note(path, &expected.into(), &found.into(), Standing::Differs);
        };
        let mut extra: Vec<_> = found.iter().map(Some).collect();
        for (index, (item, pair)) in expected.iter().zip(pairs).enumerate() {
            match pair {
                Some(at) => self.visit(&field::join(path, at), name, item, extra[at].take()),
                None => self.note(
                    &field::join(path, index),
                    item,
                    &Value::Null,
                    Standing::Differs,
                ),
            }
        }
        for (at, item) in extra.into_iter().enumerate() {
            if let Some(item) = item {
                self.note(
                    &field::join(path, at),
                    &Value::Null,
                    item,
                    Standing::Differs,
                );
            }
        }
    }

    fn leaf(&mut self, path: &str, expected: &Value, found: Option<&Value>) {
        let standing = match found {
            Some(found) if found == expected => Standing::Agrees,
            None => Standing::LeftOut,
            // Null means "not known", which is honest unless the report says that it is complete.
            Some(Value::Null) if !claims::vouches_for(self.report, path) => Standing::LeftOut,
            Some(_) => Standing::Differs,
        };
        self.note(path, expected, found.unwrap_or(&Value::Null), standing);
    }

    fn note(&mut self, path: &str, expected: &Value, found: &Value, standing: Standing) {
        let values = Difference::new(path, expected, found);
        self.facts.push(Fact { values, standing });
    }
}

fn is_list_of_maps(items: &[Value]) -> bool {
    items.first().is_some_and(Value::is_object)
}

/// For each expected item, the position of the one that stands for it. Items pair by their name
/// or number, so their order is free. Where a side does not give it, they pair by position, with
/// numbered items in ascending order, if the lengths allow.
fn pair(expected: &[Value], found: &[Value]) -> Option<Vec<Option<usize>>> {
    let all_have = |key: &&str| {
        expected
            .iter()
            .chain(found)
            .all(|item| item.get(key).is_some())
    };
    let Some(key) = ["name", "ordinal", "bank"].into_iter().find(all_have) else {
        let mut positions: Vec<_> = (0..found.len()).collect();
        positions.sort_by_key(|&at| found[at]["ordinal"].as_u64().or(found[at]["bank"].as_u64()));
        return (expected.len() == found.len()).then(|| positions.into_iter().map(Some).collect());
    };
    let mut positions = HashMap::<&Value, VecDeque<usize>>::new();
    for (position, item) in found.iter().enumerate() {
        positions.entry(&item[key]).or_default().push_back(position);
    }
    let pairs = expected
        .iter()
        .map(|item| positions.get_mut(&item[key])?.pop_front());
    Some(pairs.collect())
}
