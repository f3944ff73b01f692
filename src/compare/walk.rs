//! The walk of a report against expected facts.

use serde::Deserialize;
use serde_json::Value;

use super::pair::{Item, pair, target};
use super::{Expected, Finding, Place, Standing};
use crate::report::field::{Field, Form};
use crate::report::{Code, Kind};

/// How the items of lists pair.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// As the table of fields says, so kernels and parameters may come in any order.
    Free,
    /// By position. A list of another length differs as a whole.
    Fixed,
}

/// Compares a report, or any subset of one, with each expected fact.
pub(crate) fn walk<'a>(tree: &'a Expected, report: &'a Value, order: Order) -> Vec<Finding<'a>> {
    let start = Cursor {
        payloads_complete: Field::PayloadCoverage.has(report, "complete"),
        kernels_complete: Field::KernelCoverage.has(report, "complete"),
        ..Cursor::default()
    };
    let findings = Vec::new();
    let mut walker = Walker { order, findings };
    walker.visit(start, tree, Some(report));
    walker.findings
}

/// A place, and what holds there because of all that lies around it.
#[derive(Clone, Copy, Default)]
struct Cursor {
    place: Place,
    /// Said of the report, or of the object around the place.
    payloads_complete: bool,
    kernels_complete: bool,
    object_is_partial: bool,
    object_is_cubin: bool,
    is_optional: bool,
}

impl Cursor {
    fn in_item(self, position: usize) -> Self {
        let place = self.place.in_item(self.place.field, position);
        Self { place, ..self }
    }

    fn in_object(self, expected: &Expected, object: &Value) -> Self {
        // A target conflict makes an object partial, and explains no null.
        let is_harmless =
            |it: &Value| Code::deserialize(&it["code"]).is_ok_and(|it| !it.can_touch_kernels());
        let limitations = object["limitations"].as_array();
        let kind = expected.value(Field::Kind).or(object.value(Field::Kind));
        Self {
            payloads_complete: self.payloads_complete || object["inspection"] == "complete",
            object_is_partial: object["inspection"] == "partial"
                && !limitations.is_some_and(|all| all.iter().all(is_harmless)),
            object_is_cubin: kind.is_some_and(|kind| kind == Kind::Cubin.name()),
            ..self
        }
    }

    fn is_vouched_for(self) -> bool {
        let field = self.place.field;
        self.payloads_complete
            || self.kernels_complete && (field == Field::Objects || field.is_within(Field::Kernels))
    }

    fn standing(self, expected: &Expected, found: Option<&Value>) -> Standing {
        let Some(found) = found else {
            return Standing::LeftOut;
        };
        let is_equal = match expected {
            Expected::Fact(_, value) => value == found || self.is_synonym(value, found),
            Expected::AnyOf(_, values) => values.contains(found),
            Expected::List { items, .. } => {
                items.is_empty() && found.as_array().is_some_and(Vec::is_empty)
            }
            _ => false,
        };
        match found {
            _ if is_equal => Standing::Agrees,
            Value::Null if self.is_vouched_for() => Standing::Differs,
            Value::Null if self.object_is_partial => Standing::Admitted,
            Value::Null => Standing::LeftOut,
            _ => Standing::Differs,
        }
    }

    fn is_synonym(self, one: &Value, other: &Value) -> bool {
        let form = self.place.field.row().form;
        (form == Form::Architecture || form == Form::AsInPtx && self.object_is_cubin)
            && (target(one).zip(target(other))).is_some_and(|(a, b)| a.same_architecture(b))
    }
}

struct Walker<'a> {
    order: Order,
    findings: Vec<Finding<'a>>,
}

impl<'a> Walker<'a> {
    fn visit(&mut self, mut at: Cursor, expected: &'a Expected, found: Option<&'a Value>) {
        match (expected, found) {
            (Expected::Silent(_), _) => self.note(at, Standing::NotCompared, expected, None),
            (Expected::Optional(_), None | Some(Value::Null)) => {}
            (Expected::Optional(inner), _) => {
                at.is_optional = true;
                self.visit(at, inner, found);
            }
            (Expected::Map(fields), None | Some(Value::Object(_))) => {
                for (field, expected) in fields {
                    at.place.field = *field;
                    self.visit(at, expected, found.and_then(|map| map.get(field.key())));
                }
            }
            (Expected::List { items, .. }, Some(Value::Array(values)))
                if !(items.is_empty() && values.is_empty())
                    && (self.order == Order::Free || items.len() == values.len()) =>
            {
                self.visit_items(at, expected, items, values);
            }
            _ => self.note(at, at.standing(expected, found), expected, found),
        }
    }

    fn visit_items(
        &mut self,
        at: Cursor,
        list: &'a Expected,
        items: &'a [Expected],
        values: &'a [Value],
    ) {
        let pairs = match self.order {
            Order::Free => pair(at.place.field, items, values),
            Order::Fixed => (0..items.len()).map(Some).collect(),
        };
        let mut is_whole = true;
        let mut unpaired: Vec<_> = values.iter().map(Some).collect();
        for (own, (item, pair)) in items.iter().zip(pairs).enumerate() {
            let inside = at.in_item(pair.unwrap_or(own));
            match pair.and_then(|position| unpaired[position].take()) {
                Some(value) if at.place.field == Field::Objects => {
                    self.visit(inside.in_object(item, value), item, Some(value));
                }
                Some(value) => self.visit(inside, item, Some(value)),
                None if matches!(item, Expected::Silent(_)) => {}
                None => {
                    is_whole = false;
                    self.note(inside, Standing::Missing, item, None);
                }
            }
        }
        if let Expected::List { rest: Some(_), .. } = list {
            self.note(at, Standing::NotCompared, list, None);
            unpaired.clear();
        }
        for (position, value) in unpaired.into_iter().enumerate().filter(|it| it.1.is_some()) {
            is_whole = false;
            self.note(at.in_item(position), Standing::Extra, list, value);
        }
        self.note(at, Standing::Listed { is_whole }, list, None);
    }

    fn note(&mut self, at: Cursor, is: Standing, expected: &'a Expected, found: Option<&'a Value>) {
        self.findings.push(Finding {
            place: at.place,
            standing: is,
            expected,
            found,
            is_vouched_for: at.is_vouched_for(),
            is_optional: at.is_optional,
        });
    }
}
