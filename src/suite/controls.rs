//! Compares reports that should be alike: the fixtures of one case, or two builds of one fixture.

use std::collections::HashSet;

use fatconf_oracles::Facts;
use serde_json::{Value, json};

use super::judge::{self, Check, Failure};
use super::{analyse, oracle};
use crate::compare::{Expected, FactSource};
use crate::report::field::{Controls, Field};

/// Checks `differ_only_in` on the reports of a case's fixtures, given with their ids. A case
/// that names no field has no controls.
pub fn check(fields: &[String], reports: &[(&str, Value)]) -> Vec<Failure> {
    if fields.is_empty() {
        return Vec::new();
    }
    let constant = fields.iter().filter(|name| {
        let values =
            (reports.iter()).map(|(_, it)| Field::named(name).map(|field| field.values(it)));
        values.collect::<HashSet<_>>().len() < 2
    });
    let mut failures: Vec<_> = constant
        .map(|name| format!("{name} is under differ_only_in, but is the same in every fixture"))
        .map(|message| Failure::new(Check::Controls, message))
        .collect();
    let fields: Vec<_> = fields.iter().filter_map(|it| Field::named(it)).collect();
    let mut rests = (reports.iter()).map(|(id, report)| (*id, without(report, &fields)));
    let Some((first_id, first)) = rests.next() else {
        return failures;
    };
    for (id, rest) in rests {
        let message = format!("{id} differs from {first_id} outside differ_only_in");
        // Either may have a key that the other lacks.
        let between = |(one, other, names)| {
            Failure::over(Check::Controls, &message, judge::mismatches(one, other))
                .map(|failure| failure.with_diff(one, other, names))
        };
        let both_ways = [
            (&first, &rest, [first_id, id]),
            (&rest, &first, [id, first_id]),
        ];
        failures.extend(both_ways.into_iter().find_map(between));
    }
    failures
}

/// What two builds of a fixture on different hosts have in common, by analyser and by oracle.
pub(crate) fn lasting_facts(bytes: &[u8], facts: &Facts) -> [Value; 2] {
    // An identifier can be a path, or a hash of one.
    let lasting = |report| without(&report, &[Field::Identifier]);
    [
        json!(analyse("fixture", bytes).ok()),
        oracle::as_report(facts),
    ]
    .map(lasting)
}

fn without(report: &Value, fields: &[Field]) -> Value {
    let whole = Expected::from_json(FactSource::Analyser, Field::Report, report);
    let rest = whole.without(|it| fields.contains(&it) || it.row().controls == Controls::Varies);
    rest.to_json().unwrap_or_default()
}
