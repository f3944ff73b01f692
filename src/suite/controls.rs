//! Compares reports that should be alike: the fixtures of one case, or two builds of one fixture.

use std::collections::HashSet;

use fatconf_oracles::Facts;
use serde_json::{Value, json};

use super::judge::{Check, Failure};
use super::{analyse, field, oracle};

/// Places, stored sizes and digests, which change with any byte. A message holds offsets.
const INCIDENTAL: [&str; 11] = [
    "input",
    "limitations.message",
    "limitations.offset",
    "objects.location",
    "objects.stored_bytes",
    "objects.unpacked_bytes",
    "objects.sha256",
    "objects.limitations.message",
    "objects.limitations.offset",
    "objects.cubin.unknown_records.offset",
    "objects.kernels.code_sha256",
];

/// Checks `differ_only_in` on the reports of a case's fixtures, given with their ids. A case
/// that names no field has no controls.
pub fn check(fields: &[String], reports: &[(&str, Value)]) -> Vec<Failure> {
    if fields.is_empty() {
        return Vec::new();
    }
    let constant = fields.iter().filter(|name| {
        let values = reports
            .iter()
            .map(|(_, report)| field::values(report, name));
        values.collect::<HashSet<_>>().len() < 2
    });
    let mut failures: Vec<_> = constant
        .map(|name| format!("{name} is under differ_only_in, but is the same in every fixture"))
        .map(|message| Failure::new(Check::Controls, message))
        .collect();
    let fields: Vec<_> = fields.iter().map(String::as_str).collect();
    let mut rests = (reports.iter()).map(|(id, report)| (*id, without(report.clone(), &fields)));
    let Some((first_id, first)) = rests.next() else {
        return failures;
    };
    for (id, rest) in rests.filter(|(_, rest)| *rest != first) {
        let message = format!("{id} differs from {first_id} outside differ_only_in");
        failures.push(Failure::between(
            Check::Controls,
            message,
            &first,
            &rest,
            [first_id, id],
        ));
    }
    failures
}

/// What two builds of a fixture on different hosts have in common, by analyser and by oracle.
pub(crate) fn lasting_facts(bytes: &[u8], facts: &Facts) -> [Value; 2] {
    // An identifier can be a path, or a hash of one.
    let lasting = |report| without(report, &["objects.header.identifier"]);
    [
        json!(analyse("fixture", bytes).ok()),
        oracle::as_report(facts),
    ]
    .map(lasting)
}

fn without(mut report: Value, fields: &[&str]) -> Value {
    for name in fields.iter().chain(&INCIDENTAL) {
        field::remove(&mut report, name);
    }
    report
}
