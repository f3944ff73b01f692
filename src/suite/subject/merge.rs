//! A case's expectations and the oracle's facts as one document, for harnesses other than ours.

use fatconf_oracles::Facts;
use serde_json::{Value, json};

use super::reference::is_hidden;
use super::walk::pair;
use crate::suite::case::{Class, Fixture};
use crate::suite::{field, oracle};

/// The subset of a report that is known for a fixture. The oracle adds to valid fixtures only.
pub(crate) fn expected_report(fixture: &Fixture, facts: &Facts) -> Value {
    let mut report = fixture.expect().cloned().unwrap_or_else(|| json!({}));
    let partial = json!({"coverage": {"payloads": "partial"}});
    match fixture.class {
        Class::Valid if fixture.declares_partial() => fill(&mut report, &partial),
        Class::Valid => {
            let complete = json!({"coverage": {"payloads": "complete", "kernels": "complete"}});
            fill(&mut report, &complete);
        }
        Class::Damaged => fill(&mut report, &partial),
        Class::Unspecified => {}
    }
    if fixture.class == Class::Valid {
        let mut from_oracle = oracle::as_report(facts);
        for entry in &fixture.oracle_differs {
            field::remove(&mut from_oracle, &entry.field);
        }
        fill(&mut report, &from_oracle);
    }
    report
}

/// Adds to `known` the keys that it lacks.
fn fill(known: &mut Value, more: &Value) {
    match (known, more) {
        (Value::Object(known), Value::Object(more)) => {
            for (key, more) in more {
                match known.get_mut(key) {
                    Some(known) => fill(known, more),
                    None => drop(known.insert(key.clone(), more.clone())),
                }
            }
        }
        (Value::Array(known), Value::Array(more)) => {
            let visible: Vec<_> = known
                .iter()
                .filter(|item| !is_hidden(item))
                .cloned()
                .collect();
            let pairs = pair(&visible, more).unwrap_or_default();
            for (known, at) in known.iter_mut().filter(|item| !is_hidden(item)).zip(pairs) {
                at.into_iter().for_each(|at| fill(known, &more[at]));
            }
        }
        _ => {}
    }
}
