//! Where a report must say `complete` or `partial`. Where a function gives `None`, either will do.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Truth, objects};
use crate::compare::{Expected, FactSource};
use crate::report::Completeness::{self, Complete, Partial};
use crate::report::field::Field;
use crate::report::{Code, Limitation, Report};
use crate::suite::case::Class;

impl Truth {
    /// The right claims for a report, given what is `declared` of the objects that it must list.
    pub fn claims(&self, declared: &Value, report: &Value) -> Expected {
        let fact = |field, word: Option<Completeness>| {
            word.map(|word| (field, Expected::Fact(self.source, json!(word))))
        };
        // Only a reader that lists more than the analyser can have read what the analyser left.
        let leaves_unread = self.source == FactSource::Case
            && self.has_unread_part()
            && objects(report).len() <= objects(declared).len();
        let coverage = [Field::PayloadCoverage, Field::KernelCoverage];
        let admits = (coverage.iter().chain(&[Field::Inspection]))
            .any(|claim| claim.has(report, Partial.name()));
        // Readers salvage different objects from damage, so one admission anywhere will do.
        let owes_admission = !admits && !Field::ObjectCode.values(declared).is_empty();
        let inspections = objects(report).iter().enumerate().map(|(at, object)| {
            let said = &object["inspection"];
            let right = match self.class {
                Class::Valid => self.of_valid_object(&declared["objects"][at]),
                Class::Damaged => (said == Partial.name() || owes_admission).then_some(Partial),
                Class::Unspecified => None,
            };
            let right = right.filter(|_| Completeness::deserialize(said).is_ok());
            Expected::Map(Vec::from_iter(fact(Field::Inspection, right)))
        });
        let coverage = (coverage.into_iter())
            .filter_map(|field| fact(field, self.of_coverage(field, leaves_unread)));
        Expected::Map(vec![
            (Field::Coverage, Expected::Map(coverage.collect())),
            (Field::Objects, Expected::list(self.source, inspections)),
        ])
    }

    fn of_coverage(&self, field: Field, leaves_unread: bool) -> Option<Completeness> {
        let is_about_kernels = field == Field::KernelCoverage;
        let is_touched = !self.codes.is_empty() && (!is_about_kernels || self.is_limited());
        match self.class {
            _ if leaves_unread => Some(Partial),
            Class::Unspecified => None,
            Class::Damaged => (is_touched || self.codes.is_empty()).then_some(Partial),
            Class::Valid if !is_touched => Some(Complete),
            Class::Valid => {
                (!is_about_kernels && self.codes.contains(&Code::TargetConflict)).then_some(Partial)
            }
        }
    }

    fn of_valid_object(&self, declared: &Value) -> Option<Completeness> {
        let mut limitations = declared["limitations"].as_array().into_iter().flatten();
        let conflict = declared["target_consistency"] == "conflict"
            || limitations.any(|it| it["code"] == Code::TargetConflict.name());
        if self.codes.is_empty() || declared["inspection"] == Complete.name() {
            Some(Complete)
        } else {
            conflict.then_some(Partial)
        }
    }
}

/// Whether a report says that its input is broken, and not only that some of it is unknown.
pub(super) fn shows_damage(report: &Report) -> bool {
    let is_in = |limitations: &[Limitation]| {
        let has_unknown = limitations
            .iter()
            .any(|it| it.code == Code::UnknownAttribute);
        limitations.iter().any(|it| is_damage(it.code, has_unknown))
    };
    is_in(&report.limitations) || report.objects.iter().any(|it| is_in(&it.limitations))
}

fn is_damage(code: Code, beside_unknown_attribute: bool) -> bool {
    use Code::*;
    match code {
        UnaccountedBytes | Truncated | MalformedContainer | MalformedEntry => true,
        DecompressionFailed | MalformedHost | UnreadableMember => true,
        MalformedCubin | MalformedAttribute | MalformedPtx | MalformedTileIr => true,
        // Parameters in a new kind of record leave a gap among those that were read.
        InconsistentParameters => !beside_unknown_attribute,
        UnknownKind | UnknownFlag | UnknownAbi | UnknownAttribute | UnknownDirective => false,
        UnknownTileIr => false,
        TargetConflict | Obfuscated | OpaquePayload | LimitExceeded | UndeterminedOffset => false,
        UnopenedMember | SystemFailure => false,
    }
}
