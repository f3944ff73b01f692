//! Which item of one list stands for which item of another.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

use super::Expected;
use crate::report::Target;
use crate::report::field::{Field, Form};

/// Objects have no names, so they are told apart by those of these that both sides give.
const OBJECT_IDENTITY: [Field; 3] = [Field::Kind, Field::Target, Field::Sha256];

/// Aligning takes time in the square of this, and a subject can list any number of items.
const ALIGNED_SURPLUS: usize = 1000;

/// For each of our items, the position of theirs that stands for it.
type Pairs = Vec<Option<usize>>;

pub(super) trait Item {
    fn value(&self, field: Field) -> Option<&Value>;
}

impl Item for Value {
    fn value(&self, field: Field) -> Option<&Value> {
        self.get(field.key())
    }
}

impl Item for Expected {
    fn value(&self, field: Field) -> Option<&Value> {
        match self.get(field)? {
            Self::Fact(_, value) => Some(value),
            _ => None,
        }
    }
}

pub(super) fn pair(list: Field, ours: &[Expected], theirs: &[impl Item]) -> Pairs {
    let Form::By(key) = list.row().form else {
        let mut keys = OBJECT_IDENTITY.to_vec();
        keys.retain(|&key| {
            let is_known = |it: &Expected| it.value(key).is_some() || it.source().is_none();
            ours.iter().all(is_known) && theirs.iter().all(|it| it.value(key).is_some())
        });
        return align(&identities(ours, &keys), &identities(theirs, &keys));
    };
    if ours.iter().any(|it| it.value(key).is_none())
        || theirs.iter().all(|it| it.value(key).is_none())
    {
        let mut ascending: Vec<_> = (0..theirs.len()).collect();
        ascending.sort_by_key(|&at| theirs[at].value(key).and_then(Value::as_u64));
        return (0..ours.len())
            .map(|at| ascending.get(at).copied())
            .collect();
    }
    let mut positions = HashMap::<_, VecDeque<usize>>::new();
    for (at, item) in theirs.iter().enumerate() {
        positions.entry(item.value(key)).or_default().push_back(at);
    }
    (ours.iter())
        .map(|item| positions.get_mut(&item.value(key))?.pop_front())
        .collect()
}

fn identities(items: &[impl Item], keys: &[Field]) -> Vec<String> {
    let text = |value: &Value| match target(value) {
        Some(target) => Target::sm(target.number, target.suffix).to_string(),
        None => value.to_string(),
    };
    (items.iter())
        .map(|item| {
            keys.iter()
                .filter_map(|key| item.value(*key).map(text))
                .collect()
        })
        .collect()
}

pub(super) fn target(value: &Value) -> Option<Target> {
    value.as_str()?.parse().ok()
}

/// Pairs two sequences by position. If their lengths differ, it goes along their longest common
/// subsequence, so that one lost entry is one difference.
pub(crate) fn align(ours: &[String], theirs: &[String]) -> Pairs {
    if !(1..=ALIGNED_SURPLUS).contains(&ours.len().abs_diff(theirs.len())) {
        let same_position = |at| (at < theirs.len()).then_some(at);
        return (0..ours.len()).map(same_position).collect();
    }
    let mut pairs = vec![None; ours.len()];
    for step in similar::capture_diff_slices(similar::Algorithm::Myers, ours, theirs) {
        for (ours, theirs) in step.old_range().zip(step.new_range()) {
            pairs[ours] = Some(theirs);
        }
    }
    pairs
}
