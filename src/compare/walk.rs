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
pub(crate) fn walk<'a>(
    expected: &'a Expected,
    report: &'a Value,
    order: Order,
) -> Vec<Finding<'a>> {
    let mut walker = Walker {
        order,
        findings: Vec::new(),
    };
    let context = Context {
        payloads_complete: Field::PayloadCoverage.has(report, "complete"),
        kernels_complete: Field::KernelCoverage.has(report, "complete"),
        ..Context::default()
    };
    walker.visit(Place::REPORT, expected, Some(report), context);
    walker.findings
}

struct Walker<'a> {
    order: Order,
    findings: Vec<Finding<'a>>,
}

/// What holds for a place because of where it lies.
#[derive(Clone, Copy, Default)]
struct Context {
    /// Said of the report, or of the object around the place.
    payloads_complete: bool,
    kernels_complete: bool,
    object_is_partial: bool,
    object_is_cubin: bool,
    is_optional: bool,
}

impl Context {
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

    fn vouches_for(self, field: Field) -> bool {
        self.payloads_complete
            || self.kernels_complete && (field == Field::Objects || field.is_within(Field::Kernels))
    }

    fn standing(self, field: Field, expected: &Expected, found: Option<&Value>) -> Standing {
        let Some(found) = found else {
            return Standing::LeftOut;
        };
        let is_equal = match expected {
            Expected::Fact(_, value) => value == found || self.is_synonym(field, value, found),
            Expected::AnyOf(_, values) => values.contains(found),
            Expected::List { items, .. } => {
                items.is_empty() && found.as_array().is_some_and(Vec::is_empty)
            }
            _ => false,
        };
        match found {
            _ if is_equal => Standing::Agrees,
            Value::Null if self.vouches_for(field) => Standing::Differs,
            Value::Null if self.object_is_partial => Standing::Admitted,
            Value::Null => Standing::LeftOut,
            _ => Standing::Differs,
        }
    }

    fn is_synonym(self, field: Field, one: &Value, other: &Value) -> bool {
        let form = field.row().form;
        (form == Form::Architecture || form == Form::AsInPtx && self.object_is_cubin)
            && (target(one).zip(target(other))).is_some_and(|(a, b)| a.same_architecture(b))
    }
}

impl<'a> Walker<'a> {
    fn visit(
        &mut self,
        at: Place,
        expected: &'a Expected,
        found: Option<&'a Value>,
        mut on: Context,
    ) {
        match (expected, found) {
            (Expected::Silent(_), _) => self.note(at, Standing::NotCompared, expected, None, on),
            (Expected::Optional(_), None | Some(Value::Null)) => {}
            (Expected::Optional(inner), _) => {
                on.is_optional = true;
                self.visit(at, inner, found, on);
            }
            (Expected::Map(fields), None | Some(Value::Object(_))) => {
                for (field, expected) in fields {
                    let found = found.and_then(|map| map.get(field.key()));
                    self.visit(at.at(*field), expected, found, on);
                }
            }
            (Expected::List { items, .. }, Some(Value::Array(values)))
                if !(items.is_empty() && values.is_empty())
                    && (self.order == Order::Free || items.len() == values.len()) =>
            {
                self.visit_items(at, expected, values, on);
            }
            _ => self.note(
                at,
                on.standing(at.field, expected, found),
                expected,
                found,
                on,
            ),
        }
    }

    fn visit_items(&mut self, at: Place, list: &'a Expected, values: &'a [Value], on: Context) {
        let Expected::List { items, rest, .. } = list else {
            return;
        };
        let pairs = match self.order {
            Order::Free => pair(at.field, items, values),
            Order::Fixed => (0..items.len()).map(Some).collect(),
        };
        let item_at = |position| at.in_item(at.field, position);
        let mut is_whole = true;
        let mut unpaired: Vec<_> = values.iter().map(Some).collect();
        for (own, (item, pair)) in items.iter().zip(pairs).enumerate() {
            match pair.and_then(|position| Some((position, unpaired[position].take()?))) {
                Some((position, value)) if at.field == Field::Objects => {
                    let on = on.in_object(item, value);
                    self.visit(item_at(position), item, Some(value), on);
                }
                Some((position, value)) => self.visit(item_at(position), item, Some(value), on),
                None if matches!(item, Expected::Silent(_)) => {}
                None => {
                    is_whole = false;
                    self.note(item_at(own), Standing::Missing, item, None, on);
                }
            }
        }
        if rest.is_some() {
            self.note(at, Standing::NotCompared, list, None, on);
        } else {
            for (position, value) in unpaired.into_iter().enumerate().filter(|it| it.1.is_some()) {
                is_whole = false;
                self.note(item_at(position), Standing::Extra, list, value, on);
            }
        }
        self.note(at, Standing::Listed { is_whole }, list, None, on);
    }

    fn note(
        &mut self,
        place: Place,
        standing: Standing,
        expected: &'a Expected,
        found: Option<&'a Value>,
        on: Context,
    ) {
        self.findings.push(Finding {
            place,
            standing,
            expected,
            found,
            is_vouched_for: on.vouches_for(place.field),
            is_optional: on.is_optional,
        });
    }
}
