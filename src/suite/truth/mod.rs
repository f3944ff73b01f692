//! All that is known of one input, source by source.
//!
//! An oracle is one file here that yields an [`Expected`], and one line in [`Truth::oracles`]. The
//! gate, scores, `repro` and exports then take its facts.

mod claims;
pub(crate) mod compiler;
pub(crate) mod cuobjdump;
#[cfg(test)]
mod tests;

use fatconf_oracles::Facts;
use serde::Deserialize;
use serde_json::{Value, json};

use super::case::{Class, Fixture};
use super::compiler::Compilations;
use super::corpus::Stored;
use crate::compare::{Expected, FactSource, Finding, Order, Reason, walk};
use crate::report::field::Field;
use crate::report::{Code, Report};

#[derive(Clone, Debug)]
pub(crate) struct Truth {
    pub class: Class,
    /// Whose word `declared` is.
    pub source: FactSource,
    /// A subset of the report.
    pub declared: Value,
    facts: Option<Facts>,
    pub compiled: Compilations,
    /// Fields in all of which an oracle may be wrong.
    distrusted: Vec<Field>,
    /// Lists of which an oracle has too few or too many items, and is right about the others.
    miscounted: Vec<Field>,
    /// Why the analyser's report is partial, if it is.
    codes: Vec<Code>,
}

impl Truth {
    pub fn new(fixture: &Fixture, facts: Option<&Facts>) -> Self {
        Self::with_compilers(fixture, facts, Compilations::default())
    }

    pub fn of_stored(fixture: &Fixture, stored: &Stored) -> Self {
        Self::with_compilers(fixture, Some(&stored.facts), stored.compiled.clone())
    }

    pub fn with_compilers(
        fixture: &Fixture,
        facts: Option<&Facts>,
        compiled: Compilations,
    ) -> Self {
        let declared = fixture.expect().cloned().unwrap_or_else(|| json!({}));
        let mut codes = fixture.codes();
        if Field::TargetConsistency.has(&declared, "conflict") {
            codes.push(Code::TargetConflict);
        }
        if codes.is_empty() && fixture.declares_partial() {
            // The case does not say why, so a reader gets the benefit of the doubt.
            codes.push(Code::OpaquePayload);
        }
        let mut truth = Self {
            class: fixture.class,
            facts: facts.cloned(),
            compiled,
            codes,
            ..Self::plain(FactSource::Case, declared)
        };
        (truth.miscounted, truth.distrusted) =
            (fixture.excused()).partition(|field| truth.is_only_miscounted(*field));
        truth
    }

    /// Takes the analyser's report for the truth.
    pub fn of_report(report: &Report) -> Self {
        let is_damaged = claims::shows_damage(report);
        Self {
            class: if is_damaged {
                Class::Damaged
            } else {
                Class::Valid
            },
            codes: report.all_limitations().map(|it| it.code).collect(),
            ..Self::plain(FactSource::Analyser, json!(report))
        }
    }

    /// For a valid input that has a case's `expect`, and no case.
    pub fn of_expectation(expect: Value, facts: Option<Facts>) -> Self {
        let codes = Field::ObjectCode.values(&expect).into_iter();
        Self {
            codes: codes.filter_map(|it| Code::deserialize(it).ok()).collect(),
            facts,
            ..Self::plain(FactSource::Case, expect)
        }
    }

    fn plain(source: FactSource, declared: Value) -> Self {
        Self {
            class: Class::Valid,
            source,
            declared,
            facts: None,
            compiled: Compilations::default(),
            distrusted: Vec::new(),
            miscounted: Vec::new(),
            codes: Vec::new(),
        }
    }

    /// What each oracle expects of a report whose objects lie where those of `guide` do.
    pub fn oracles(&self, guide: &Value) -> Vec<Expected> {
        let dumped = (self.facts.iter()).map(|facts| cuobjdump::report(facts, guide));
        dumped
            .chain(compiler::report(&self.compiled, guide))
            .collect()
    }

    /// Whether the case says that an oracle is wrong about this.
    pub fn excuses(&self, finding: &Finding) -> bool {
        let field = finding.field();
        self.miscounted.contains(&field) || self.distrusted.iter().any(|it| field.is_within(*it))
    }

    /// Whether the oracles' whole quarrel with the case in a list is over which items it has.
    fn is_only_miscounted(&self, list: Field) -> bool {
        let oracles = self.oracles(&self.declared);
        let findings = (oracles.iter()).flat_map(|it| walk(it, &self.declared, Order::Free));
        let disputed: Vec<_> = findings
            .filter(|it| it.is_wrong() || matches!(it.reason(), Some(Reason::Refused(_))))
            .filter(|it| it.field() == list || it.is_wrong() && it.field().is_within(list))
            .collect();
        let is_in_doubt = self.class != Class::Valid || disputed.is_empty();
        list.is_list() && !is_in_doubt && disputed.iter().all(|it| it.field() == list)
    }

    /// Whether the analyser is known to leave some fact about a kernel unread.
    pub fn is_limited(&self) -> bool {
        self.codes.iter().any(|code| code.can_touch_kernels())
    }

    /// What any reader is held to: the declared facts first, and then each oracle's.
    pub fn for_readers(&self, report: &Value) -> Vec<Expected> {
        let mut declared = Expected::from_json(self.source, Field::Report, &self.declared);
        if self.is_limited() {
            declared.edit(Field::Report, &mut |field, node| {
                self.leave_open(field, node)
            });
        }
        let has_objects = self.declared.get("objects").is_some();
        let guide = if has_objects { &self.declared } else { report };
        [declared]
            .into_iter()
            .chain(self.trusted_oracles(guide))
            .collect()
    }

    /// A reader may know better wherever the analyser stopped short.
    fn leave_open(&self, field: Field, node: &mut Expected) {
        let count = node.get(Field::ParameterCount);
        let may_lack_parameters = matches!(count, Some(Expected::Fact(_, Value::Null)));
        match node {
            Expected::Fact(_, Value::Null) => {
                *node = Expected::Optional(Expected::Silent(Reason::Unread).into());
            }
            Expected::List { rest, .. } if field == Field::Objects && self.has_unread_part() => {
                *rest = Some(Reason::Unread);
            }
            _ if may_lack_parameters => node.edit(field, &mut |field, node| {
                if let (Field::Parameters, Expected::List { rest, .. }) = (field, node) {
                    *rest = Some(Reason::Unread);
                }
            }),
            _ => {}
        }
    }

    /// Whether a limitation lies outside all objects, and so may hide some.
    fn has_unread_part(&self) -> bool {
        !Field::LimitationCode.values(&self.declared).is_empty()
    }

    fn trusted_oracles(&self, guide: &Value) -> impl Iterator<Item = Expected> {
        self.oracles(guide).into_iter().map(|oracle| {
            let mut oracle = oracle.without(|field| self.distrusted.contains(&field));
            if oracle.source() == Some(FactSource::Compiler) && self.is_limited() {
                oracle = compiler::if_given(Field::Report, oracle);
            }
            // An oracle may give a small list as one fact. A reader's order in it is still free.
            oracle.edit(Field::Report, &mut |field, node| {
                if let (Expected::Fact(source, value), true) = (&node, field.is_list()) {
                    *node = Expected::from_json(*source, field, value);
                }
            });
            oracle
        })
    }

    /// The subset of a report that is known, for harnesses other than ours. Oracles add to valid
    /// fixtures only.
    pub fn to_json(&self) -> Value {
        let mut known = Expected::from_json(self.source, Field::Report, &self.declared);
        let coverage = match self.class {
            Class::Unspecified => return self.declared.clone(),
            Class::Valid if self.codes.is_empty() => {
                json!({"coverage": {"payloads": "complete", "kernels": "complete"}})
            }
            _ => json!({"coverage": {"payloads": "partial"}}),
        };
        let oracles = self.trusted_oracles(&self.declared);
        (oracles.filter(|_| self.class == Class::Valid))
            .chain([Expected::from_json(self.source, Field::Report, &coverage)])
            .for_each(|other| known.merge(Field::Report, &other));
        known.to_json().unwrap_or_default()
    }
}

/// The objects of a report, or of any subset of one.
pub(crate) fn objects(report: &Value) -> &[Value] {
    report["objects"].as_array().map_or(&[], Vec::as_slice)
}
