//! The facts of one fixture, as each source has them.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::Value;

use crate::compare::{FactSource, Finding, Mismatch, Order, Place, Standing, walk};
use crate::report::field::Field;
use crate::suite::case::Class;
use crate::suite::subject::{Reference, Reply, Support};
use crate::suite::truth::{Truth, compiler};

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
    /// What cuobjdump says of the cubin that a compiler made of the payload.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiler: Option<Value>,
    /// What the subject says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<Value>,
    #[serde(skip)]
    pub(crate) place: Place,
}

#[derive(Default)]
pub(super) struct Table(IndexMap<Place, Row>);

impl Table {
    pub fn new(reference: &Reference, reply: &Reply, support: &Support) -> Self {
        let (mut table, truth) = (Self::default(), &reference.0);
        // The case is a subset of a report too, so it can stand in for one, and be held to oracles.
        let of_case = reference.scope(&truth.declared, &Support::default());
        let (scope, has_answered) = match reply {
            Reply::Report(report) => (&reference.scope(report, support), true),
            _ => (&of_case, false),
        };
        for finding in scope.findings(&scope.sources) {
            if !matches!(
                finding.standing,
                Standing::NotCompared | Standing::Listed { .. }
            ) {
                let is_given = has_answered && !finding.is_unanswered();
                let mismatch = finding.to_mismatch();
                table.enter(&mismatch).subject = is_given.then(|| mismatch.found.clone());
            }
        }
        table.add_unread_kernels(truth, &scope.report);
        let oracles = of_case.sources[1..]
            .iter()
            .filter(|_| truth.class == Class::Valid);
        let findings = oracles.flat_map(|oracle| walk(oracle, &of_case.report, Order::Free));
        for finding in findings.filter(|it| it.is_wrong() && !truth.excuses(it)) {
            let mismatch = Finding::to_mismatch(finding);
            let row = table.enter(&mismatch);
            (row.differs, row.declared) = (true, Some(mismatch.found));
        }
        table
    }

    /// Shows what a compiler finds in payloads whose kernels the subject does not list, as in LTO-IR.
    fn add_unread_kernels(&mut self, truth: &Truth, report: &Value) {
        let Some(compiled) = compiler::report(&truth.compiled, report) else {
            return;
        };
        let known = compiled.to_json().unwrap_or_default();
        for finding in walk(&compiled, &known, Order::Fixed) {
            let object = finding.place.position_in(Field::Objects);
            let is_unread = object.is_some_and(|at| report["objects"][at]["kernels"].is_null());
            if is_unread
                && finding.standing == Standing::Agrees
                && finding.found != Some(&Value::Null)
            {
                self.enter(&finding.to_mismatch());
            }
        }
    }

    /// The row of a place, with the expected value in its source's column.
    fn enter(&mut self, mismatch: &Mismatch) -> &mut Row {
        let row = (self.0.entry(mismatch.place)).or_insert_with(|| Row::at(mismatch.place));
        let column = match mismatch.source {
            Some(FactSource::Cuobjdump) => &mut row.cuobjdump,
            Some(FactSource::Compiler) => &mut row.compiler,
            Some(FactSource::Case | FactSource::Analyser) | None => &mut row.declared,
        };
        column.get_or_insert_with(|| mismatch.expected.clone());
        row
    }

    /// Marks the subject's mistakes, and adds rows for those in fields that others are not scored on.
    pub fn mark(&mut self, mismatches: &[Mismatch]) {
        for mismatch in mismatches {
            let is_new = !self.0.contains_key(&mismatch.place);
            let row = self.enter(mismatch);
            row.differs = true;
            if is_new {
                row.subject = Some(mismatch.found.clone());
            }
        }
    }

    pub fn finish(self) -> Vec<Row> {
        let mut rows: Vec<_> = self.0.into_values().flat_map(Row::split).collect();
        rows.sort_by_key(|row| !row.differs);
        rows
    }
}

impl Row {
    fn at(place: Place) -> Self {
        Self {
            path: place.to_string(),
            place,
            ..Self::default()
        }
    }

    /// A missing or extra item as one row for each of its values, since a whole map fits no cell.
    fn split(self) -> Vec<Self> {
        let sides = [
            &self.declared,
            &self.cuobjdump,
            &self.compiler,
            &self.subject,
        ];
        let maps = sides.into_iter().flatten().filter_map(Value::as_object);
        let known = maps.flatten().filter(|(_, value)| !value.is_null());
        let keys: IndexSet<_> = known
            .filter_map(|(key, _)| self.place.field.child(key))
            .collect();
        if keys.is_empty() || !self.differs {
            return vec![self];
        }
        let rows = keys.into_iter().map(|field| {
            let [declared, cuobjdump, compiler, subject] =
                sides.map(|side| side.as_ref()?.get(field.key()).cloned());
            Self {
                differs: true,
                declared,
                cuobjdump,
                compiler,
                subject,
                ..Self::at(self.place.at(field))
            }
        });
        rows.flat_map(Self::split).collect()
    }
}
