//! The facts of one fixture, as each of the three sources has them.

use fatconf_oracles::Facts;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::{Value, json};

use crate::suite::case::{Class, Fixture};
use crate::suite::field::{self, Difference};
use crate::suite::subject::{Fact, Reference, Reply, Standing, Support};

/// One fact. A source that says nothing about it has no key in the JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// Its place in the report.
    pub path: String,
    /// Whether it counts as a difference.
    pub differs: bool,
    /// What the case declares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declared: Option<Value>,
    /// What cuobjdump says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cuobjdump: Option<Value>,
    /// What the subject says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<Value>,
}

pub(super) struct Table {
    rows: IndexMap<String, Row>,
    expect: Value,
    from_oracle: Value,
}

impl Table {
    pub fn new(
        fixture: &Fixture,
        facts: &Facts,
        reference: &Reference,
        reply: &Reply,
        support: &Support,
    ) -> Self {
        let mut table = Self {
            rows: IndexMap::new(),
            expect: fixture.expect().cloned().unwrap_or_else(|| json!({})),
            from_oracle: crate::suite::oracle::as_report(facts),
        };
        // The case is a subset of a report too, so it can stand in for one, and be held to the oracle.
        let of_case = reference.sides(&table.expect, &Support::default());
        let (sides, answered) = match reply {
            Reply::Report(report) => (&reference.sides(report, support), true),
            _ => (&of_case, false),
        };
        for fact in sides.declared.iter().chain(&sides.claims) {
            table.enter(fact, answered).declared = Some(fact.values.expected.clone());
        }
        for fact in &sides.oracle {
            table.enter(fact, answered).cuobjdump = Some(fact.values.expected.clone());
        }
        if fixture.class == Class::Valid {
            (of_case
                .oracle
                .iter()
                .filter(|fact| fact.standing == Standing::Differs))
            .for_each(|fact| table.mark_case_against_oracle(&fact.values));
        }
        table
    }

    fn row(&mut self, path: &str) -> &mut Row {
        self.rows.entry(path.to_owned()).or_insert_with(|| Row {
            path: path.to_owned(),
            ..Row::default()
        })
    }

    fn enter(&mut self, fact: &Fact, answered: bool) -> &mut Row {
        let row = self.row(&fact.values.path);
        if answered && fact.standing != Standing::LeftOut {
            row.subject = Some(fact.values.found.clone());
        }
        row
    }

    fn mark_case_against_oracle(&mut self, difference: &Difference) {
        let row = self.row(&difference.path);
        row.differs = true;
        row.declared = Some(difference.found.clone());
        row.cuobjdump = Some(difference.expected.clone());
    }

    /// Marks the subject's mistakes, and adds rows for those in fields that others are not scored on.
    pub fn mark(&mut self, differences: &[Difference]) {
        for Difference { path, found, .. } in differences {
            let row = self.rows.entry(path.clone()).or_insert_with(|| Row {
                path: path.clone(),
                subject: Some(found.clone()),
                ..Row::default()
            });
            row.differs = true;
            let at = |source| field::lookup(source, path).cloned();
            if row.declared.is_none() && row.cuobjdump.is_none() {
                row.declared = at(&self.expect);
            }
            if row.cuobjdump.is_none() && found.is_array() {
                row.cuobjdump = at(&self.from_oracle);
            }
        }
    }

    pub fn finish(self) -> Vec<Row> {
        let mut rows: Vec<_> = self.rows.into_values().flat_map(Row::split).collect();
        rows.sort_by_key(|row| !row.differs);
        rows
    }
}

impl Row {
    /// A missing or extra item as one row for each of its values, since a whole map fits no cell.
    fn split(self) -> Vec<Self> {
        let sides = [&self.declared, &self.cuobjdump, &self.subject];
        let maps = sides.into_iter().flatten().filter_map(Value::as_object);
        let known = maps.flatten().filter(|(_, value)| !value.is_null());
        let keys: IndexSet<_> = known.map(|(key, _)| key).collect();
        if keys.is_empty() || !self.differs {
            return vec![self];
        }
        let rows = keys.into_iter().map(|key| {
            let [declared, cuobjdump, subject] = sides.map(|side| side.as_ref()?.get(key).cloned());
            Self {
                path: field::join(&self.path, key),
                differs: true,
                declared,
                cuobjdump,
                subject,
            }
        });
        rows.flat_map(Self::split).collect()
    }
}
