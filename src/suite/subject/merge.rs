//! A case's expectations and the oracle's facts as one document, for harnesses other than ours.

use fatconf_oracles::Facts;
use serde_json::{Value, json};

use crate::suite::case::{Class, Fixture};
use crate::suite::field;
use crate::suite::oracle::{self, Finding, Outcome};

/// The subset of a report that is known for a fixture. The oracle adds to valid fixtures only.
pub(crate) fn expected_report(fixture: &Fixture, facts: &Facts) -> Value {
    let mut report = fixture.expect().cloned().unwrap_or_else(|| json!({}));
    if fixture.class == Class::Valid {
        for finding in oracle::compare(facts, &report).findings {
            if let Some(value) = undeclared(fixture, &finding) {
                field::insert(&mut report, &finding.path, value);
            }
        }
    }
    match fixture.class {
        Class::Unspecified => {}
        Class::Valid if !fixture.declares_partial() => {
            field::insert(&mut report, "coverage.payloads", "complete".into());
            field::insert(&mut report, "coverage.kernels", "complete".into());
        }
        _ => field::insert(&mut report, "coverage.payloads", "partial".into()),
    }
    report
}

/// The oracle's value, if the case leaves it out, less all that the oracle is unsure or wrong about.
fn undeclared(fixture: &Fixture, finding: &Finding) -> Option<Value> {
    let name = finding.field();
    let is_wanted = finding.outcome == Outcome::LeftOut && !fixture.excuses(&name);
    let mut value = (finding.oracle.clone()).filter(|v| is_wanted && v.get("any_of").is_none())?;
    for entry in &fixture.oracle_differs {
        if let Some(inside) = entry.field.strip_prefix(&format!("{name}.")) {
            field::remove(&mut value, inside);
        }
    }
    Some(value)
}
