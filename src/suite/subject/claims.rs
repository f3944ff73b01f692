//! Where a report says `complete` or `partial`, and whether it is right to.

use serde_json::{Value, json};

use super::walk::{Fact, Standing};
use crate::report::Code;
use crate::report::Completeness::{self, Complete, Partial};
use crate::suite::field::{self, Difference};

const PAYLOADS: &str = "coverage.payloads";
const KERNELS: &str = "coverage.kernels";
const INSPECTION: &str = "objects.inspection";

/// What decides the right word. Where a method gives `None`, either word will do.
pub(super) struct Truth<'a> {
    pub damaged: bool,
    /// Empty for a valid input that is read in full, and for a damaged one that cannot be read.
    pub codes: &'a [Code],
    pub expect: &'a Value,
}

impl Truth<'_> {
    /// The report's claims, and its missing coverage, wherever there is a right answer.
    pub fn check(&self, report: &Value) -> Vec<Fact> {
        let coverage = [PAYLOADS, KERNELS].into_iter().filter_map(|path| {
            Some(fact(
                path,
                self.of_coverage(path)?,
                word(field::lookup(report, path)),
            ))
        });
        let admits =
            [PAYLOADS, KERNELS, INSPECTION].map(|name| field::has(report, name, "partial"));
        let objects = report["objects"]
            .as_array()
            .into_iter()
            .flatten()
            .enumerate();
        let inspections = objects.filter_map(|(index, object)| {
            let said = word(object.get("inspection"))?;
            let right = if self.damaged {
                self.of_damaged_object(said, admits.contains(&true))
            } else {
                self.of_valid_object(&self.expect["objects"][index])
            };
            Some(fact(
                &format!("objects.{index}.inspection"),
                right?,
                Some(said),
            ))
        });
        coverage.chain(inspections).collect()
    }

    fn of_coverage(&self, path: &str) -> Option<Completeness> {
        let concerns = |code: &&Code| path == PAYLOADS || code.can_touch_kernels();
        let codes: Vec<_> = self.codes.iter().filter(concerns).collect();
        if self.damaged {
            (self.codes.is_empty() || !codes.is_empty()).then_some(Partial)
        } else if codes.is_empty() {
            Some(Complete)
        } else {
            codes.contains(&&Code::TargetConflict).then_some(Partial)
        }
    }

    fn of_valid_object(&self, expected: &Value) -> Option<Completeness> {
        let conflict = expected["target_consistency"] == "conflict"
            || field::has(expected, "limitations.code", Code::TargetConflict.name());
        if self.codes.is_empty() || expected["inspection"] == "complete" {
            Some(Complete)
        } else {
            conflict.then_some(Partial)
        }
    }

    /// Readers salvage different objects from damage, so one admission anywhere will do.
    fn of_damaged_object(&self, said: Completeness, admitted: bool) -> Option<Completeness> {
        let in_an_object = !field::values(self.expect, "objects.limitations.code").is_empty();
        (said == Partial || in_an_object && !admitted).then_some(Partial)
    }
}

fn word(value: Option<&Value>) -> Option<Completeness> {
    let text = value?.as_str()?;
    Completeness::ALL
        .iter()
        .copied()
        .find(|word| word.name() == text)
}

fn fact(path: &str, right: Completeness, said: Option<Completeness>) -> Fact {
    Fact {
        values: Difference::new(path, &json!(right), &json!(said)),
        standing: match said {
            Some(said) if said == right => Standing::Agrees,
            Some(_) => Standing::Differs,
            None => Standing::LeftOut,
        },
    }
}

/// Whether the fact is a false `complete`, or a mistake under one.
pub(super) fn conceals(report: &Value, fact: &Fact) -> bool {
    match fact.standing {
        Standing::Differs if is_claim(&fact.values.field()) => fact.values.found == "complete",
        Standing::Differs => vouches_for(report, &fact.values.path),
        Standing::Agrees | Standing::LeftOut => false,
    }
}

/// Whether a report says `complete` of the part that holds this path.
pub(super) fn vouches_for(report: &Value, path: &str) -> bool {
    let complete = |path: &str| word(field::lookup(report, path)) == Some(Complete);
    let name = field::without_indices(path);
    let object = path
        .strip_prefix("objects.")
        .and_then(|rest| rest.split_once('.'));
    complete(PAYLOADS)
        || complete(KERNELS) && (name == "objects" || field::is_within(&name, "objects.kernels"))
        || object.is_some_and(|(index, _)| complete(&format!("objects.{index}.inspection")))
}

pub(super) fn is_claim(name: &str) -> bool {
    [PAYLOADS, KERNELS, INSPECTION].contains(&name)
}
