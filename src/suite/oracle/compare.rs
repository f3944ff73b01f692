//! Walking the oracle's expectations and a report together.

use std::collections::{HashMap, VecDeque};

use fatconf_oracles::facts::{Entry, Refusal};
use fatconf_oracles::{Dump, Facts};
use serde_json::{Value, json};

use super::shape::Shape;
use super::{Finding, Outcome, Reason, translate};
use crate::report::{Code, Target};

pub type Sink<'a> = &'a mut dyn FnMut(Finding);

pub fn report(facts: &Facts, report: &Value, sink: Sink<'_>) {
    let refusal = facts.refusal(Dump::Entries);
    let refused = refusal.map(|refusal| Reason::Refused(refusal.to_string()));
    let shapes = facts
        .entries
        .iter()
        .map(|e| translate::object(e, &facts.refusals));
    let shapes: Vec<_> = shapes.collect();
    let complete = report["coverage"]["kernels"] == "complete";
    let mut walk = Walk::new("objects", Claim::from(complete), sink);
    if let Some(reason) = &refused {
        walk.not_compared(reason);
        if shapes.is_empty() {
            return;
        }
    }
    let objects = match report.get("objects") {
        Some(Value::Array(objects)) => objects,
        other => {
            let items = shapes;
            return walk.visit(&Shape::List { key: "", items }, other);
        }
    };
    if objects.is_empty() && shapes.is_empty() {
        return walk.emit(Some(json!([])), Some(&json!([])), Outcome::Agrees);
    }

    let mut visible = Vec::new();
    for (index, object) in objects.iter().enumerate() {
        match out_of_sight(facts, object) {
            Some(reason) => walk.at(index, |walk| walk.not_compared(&reason)),
            None => visible.push((index, object)),
        }
    }
    let same_member =
        |a: &(_, &Value), b: &(_, &Value)| a.1["location"]["members"] == b.1["location"]["members"];
    for member in visible.chunk_by_mut(same_member) {
        member.sort_by_key(|(_, object)| {
            object["location"]["section"]
                .as_str()
                .is_some_and(is_walked_last)
        });
    }
    if let Some(reason) = &refused {
        for (index, _) in visible.drain(shapes.len().min(visible.len())..) {
            walk.at(index, |walk| walk.not_compared(reason));
        }
    }
    let pairs = pair_objects(&shapes, &visible);
    walk.items(&shapes, &visible, &pairs, |walk, shape, object| {
        walk.claim = Claim::of(object, complete);
        walk.visit(shape, Some(object));
    });
}

/// Compares one object with the entry that it stands for. Paths start at the dot after its index.
pub fn object(entry: &Entry, refusals: &[Refusal], object: &Value, sink: Sink<'_>) {
    let mut walk = Walk::new("", Claim::of(object, false), sink);
    walk.visit(&translate::object(entry, refusals), Some(object));
}

/// cuobjdump walks the relocatable section after `.nv_fatbin`, wherever the two lie in the file.
pub fn is_walked_last(section: &str) -> bool {
    // A PE image cuts names to eight characters.
    ["__nv_relfatbin", "__nv_rel"].contains(&section)
}

fn out_of_sight(facts: &Facts, object: &Value) -> Option<Reason> {
    let location = &object["location"];
    let input_is_bare = facts.entries.iter().any(|entry| entry.header.is_none());
    if location["declared"] == false {
        Some(Reason::Hidden)
    } else if location.get("container") == Some(&Value::Null) && !input_is_bare {
        Some(Reason::Bare)
    } else {
        None
    }
}

/// For each of the oracle's items, the position of the report's item that stands for it.
type Pairs = Vec<Option<usize>>;

/// Objects have no names, so they are told apart by what both sides give for all of them.
fn pair_objects(shapes: &[Shape], objects: &[(usize, &Value)]) -> Pairs {
    let keys = ["kind", "target", "sha256"].into_iter().filter(|key| {
        objects.iter().all(|(_, object)| object.get(key).is_some())
            && shapes.iter().all(|shape| shape.value_of(key).is_some())
    });
    let keys: Vec<_> = keys.collect();
    let of_shape = |shape: &Shape| keys.iter().map(|key| shape.value_of(key)).collect();
    let of_object = |object: &Value| keys.iter().map(|key| object.get(key).cloned()).collect();
    let ours: Vec<Value> = shapes.iter().map(of_shape).collect();
    let theirs: Vec<Value> = objects.iter().map(|(_, it)| of_object(it)).collect();
    align(&ours, &theirs)
}

/// Pairs two sequences by position. If their lengths differ, it goes along their longest common
/// subsequence, so that one lost entry is one difference.
pub fn align(oracle: &[Value], report: &[Value]) -> Pairs {
    if oracle.len() == report.len() {
        return (0..oracle.len()).map(Some).collect();
    }
    let text = |values: &[Value]| values.iter().map(Value::to_string).collect::<Vec<_>>();
    let steps =
        similar::capture_diff_slices(similar::Algorithm::Myers, &text(oracle), &text(report));
    let mut pairs = vec![None; oracle.len()];
    for step in steps {
        for (ours, theirs) in step.old_range().zip(step.new_range()) {
            pairs[ours] = Some(theirs);
        }
    }
    pairs
}

/// Items that all lack the key, as in a subset of a report, pair by position.
fn pair_by_key(key: &str, shapes: &[Shape], items: &[(usize, &Value)]) -> Pairs {
    if items.iter().all(|(_, item)| item.get(key).is_none()) {
        let positions = 0..shapes.len();
        return positions
            .map(|at| (at < items.len()).then_some(at))
            .collect();
    }
    let mut positions = HashMap::<&Value, VecDeque<usize>>::new();
    for (position, item) in items {
        (positions.entry(&item[key]).or_default()).push_back(*position);
    }
    let pair = |shape: &Shape| positions.get_mut(&shape.value_of(key)?)?.pop_front();
    shapes.iter().map(pair).collect()
}

/// What a report says of its own reading, which decides what its `null` amounts to.
#[derive(Clone, Copy)]
enum Claim {
    Complete,
    Partial,
    Nothing,
}

impl From<bool> for Claim {
    fn from(complete: bool) -> Self {
        if complete {
            Self::Complete
        } else {
            Self::Nothing
        }
    }
}

impl Claim {
    fn of(object: &Value, report_is_complete: bool) -> Self {
        // A target conflict excuses nothing.
        let is_harmless = |limitation: &Value| {
            let code = Code::ALL.iter().find(|it| limitation["code"] == it.name());
            code.is_some_and(|code| !code.can_touch_kernels())
        };
        let limitations = object["limitations"].as_array();
        let harmless = limitations.is_some_and(|all| all.iter().all(is_harmless));
        match object["inspection"].as_str() {
            Some("partial") if !harmless && !report_is_complete => Self::Partial,
            Some(_) => Self::Complete,
            None => Self::from(report_is_complete),
        }
    }
}

struct Walk<'a> {
    path: String,
    claim: Claim,
    sink: Sink<'a>,
}

impl<'a> Walk<'a> {
    fn new(path: &str, claim: Claim, sink: Sink<'a>) -> Self {
        let path = path.to_owned();
        Self { path, claim, sink }
    }

    fn visit(&mut self, shape: &Shape, value: Option<&Value>) {
        match (shape, value) {
            (Shape::Silent(reason), _) => self.not_compared(reason),
            (Shape::Map(fields), None | Some(Value::Object(_))) => {
                for (key, shape) in fields {
                    let value = value.and_then(|map| map.get(key));
                    self.at(key, |walk| walk.visit(shape, value));
                }
            }
            (Shape::List { key, items }, Some(Value::Array(values)))
                if !(items.is_empty() && values.is_empty()) =>
            {
                let values: Vec<_> = values.iter().enumerate().collect();
                let pairs = pair_by_key(key, items, &values);
                self.items(items, &values, &pairs, |walk, shape, value| {
                    walk.visit(shape, Some(value));
                });
            }
            _ => self.leaf(shape, value),
        }
    }

    fn leaf(&mut self, shape: &Shape, value: Option<&Value>) {
        let oracle = match shape {
            Shape::AnyOf(values) => {
                let agreed = value.filter(|value| values.contains(value));
                Some(agreed.cloned().unwrap_or_else(|| json!({"any_of": values})))
            }
            _ => shape.to_json(),
        };
        let outcome = match (shape, value) {
            (_, None) => Outcome::LeftOut,
            _ if oracle.as_ref() == value => Outcome::Agrees,
            (Shape::Target(ours), Some(Value::String(theirs))) if same_target(ours, theirs) => {
                Outcome::Agrees
            }
            (Shape::Optional(_), Some(Value::Null)) if matches!(self.claim, Claim::Nothing) => {
                Outcome::Differs
            }
            (_, Some(Value::Null)) => match self.claim {
                Claim::Complete => Outcome::Differs,
                Claim::Partial => Outcome::NotCompared(Reason::Admitted),
                Claim::Nothing => Outcome::LeftOut,
            },
            _ => Outcome::Differs,
        };
        self.emit(oracle, value, outcome);
    }

    /// Visits the pairs, and reports what is left over on either side.
    fn items(
        &mut self,
        shapes: &[Shape],
        values: &[(usize, &Value)],
        pairs: &Pairs,
        mut visit: impl FnMut(&mut Self, &Shape, &Value),
    ) {
        let mut unpaired: Vec<_> = values.iter().map(Some).collect();
        for (position, (shape, pair)) in shapes.iter().zip(pairs).enumerate() {
            match pair.and_then(|at| unpaired[at].take()) {
                Some((index, value)) => self.at(index, |walk| visit(walk, shape, value)),
                None => self.at(position, |walk| {
                    walk.emit(shape.to_json(), None, Outcome::Differs);
                }),
            }
        }
        for (index, value) in unpaired.into_iter().flatten() {
            self.at(index, |walk| walk.emit(None, Some(value), Outcome::Differs));
        }
    }

    fn at(&mut self, key: impl ToString, visit: impl FnOnce(&mut Self)) {
        let length = self.path.len();
        self.path.extend([".", &key.to_string()]);
        visit(self);
        self.path.truncate(length);
    }

    fn not_compared(&mut self, reason: &Reason) {
        self.emit(None, None, Outcome::NotCompared(reason.clone()));
    }

    fn emit(&mut self, oracle: Option<Value>, report: Option<&Value>, outcome: Outcome) {
        (self.sink)(Finding {
            path: self.path.clone(),
            oracle,
            report: report.cloned(),
            outcome,
        });
    }
}

fn same_target(one: &str, other: &str) -> bool {
    let parse = |text: &str| text.parse::<Target>().ok();
    (parse(one).zip(parse(other))).is_some_and(|(one, other)| one.same_architecture(other))
}
