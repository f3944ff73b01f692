//! The conditions that fixtures can be told apart by.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::marks::{self, Mark, Rank};
use super::search::{Clause, Set};
use super::symptom::Symptom;
use crate::analyser::Source;
use crate::report::field::Field;
use crate::suite::Error;
use crate::suite::case::Fixture;
use crate::suite::corpus::Corpus;
use crate::suite::corpus::values::{self, Extremes, ROWS, Seen};
use crate::suite::manual::Page;
use crate::suite::subject::Support;

const FEATURE_BITS: f64 = 8.0;
const DETAIL_BITS: f64 = 10.0;
const THRESHOLD_BITS: f64 = 13.0;
const LABEL_BITS: f64 = 20.0;
const NEGATION_BITS: f64 = 4.0;

pub(super) enum Condition {
    With(Mark),
    Without(Mark),
    /// The largest value in this row of [`ROWS`] reaches some threshold.
    AtLeast(usize),
}

/// What the fixtures of a run have. Sets and lists are in the run's order.
pub(crate) struct Profiles {
    pub(super) conditions: Vec<Condition>,
    /// One for each condition.
    pub(super) clauses: Vec<Clause>,
    pub(super) bytes: Vec<usize>,
    extremes: Vec<Extremes>,
}

impl Profiles {
    /// Reads each fixture that is given. The analyser says what it has, of the objects that the
    /// subject answers for.
    pub fn of(
        corpus: &Corpus,
        fixtures: &[Option<&Fixture>],
        support: &Support,
    ) -> Result<Self, Error> {
        let profile = |fixture: &Option<&Fixture>| {
            let Some(fixture) = fixture else {
                return Ok(Default::default());
            };
            let bytes = corpus.stored_bytes(fixture)?;
            let (length, source) = (
                bytes.len(),
                Source::from_bytes(&fixture.id, bytes.into()).ok(),
            );
            let mut objects = source.as_ref().map(Seen::all_in).unwrap_or_default();
            objects.retain(|Seen { object, .. }| {
                support.lists(Some(object.entry.kind.name()))
                    && (object.entry.location.declared || !support.declared_only)
            });
            let format = source.map(|it| it.input(false).format);
            Ok((
                marks::of(fixture, format, &objects),
                (length, values::extremes(&objects)),
            ))
        };
        let (marks, (bytes, extremes)): (Vec<_>, _) = fixtures
            .par_iter()
            .map(profile)
            .collect::<Result<_, Error>>()?;
        let mut profiles = Self {
            conditions: Vec::new(),
            clauses: Vec::new(),
            bytes,
            extremes,
        };
        let mut holders = BTreeMap::<Mark, Set>::new();
        for (at, marks) in marks.into_iter().enumerate() {
            for mark in marks {
                let empty = || Set::with_capacity(fixtures.len());
                holders.entry(mark).or_insert_with(empty).insert(at);
            }
        }
        holders
            .into_iter()
            .for_each(|(mark, holds)| profiles.add_mark(mark, holds));
        (0..ROWS.len()).for_each(|row| profiles.add_thresholds(row));
        Ok(profiles)
    }

    fn add_mark(&mut self, mark: Mark, holds: Set) {
        let bits = match mark.rank {
            Rank::Feature => FEATURE_BITS,
            Rank::Detail => DETAIL_BITS,
            Rank::Label => LABEL_BITS,
        };
        if mark.rank != Rank::Label {
            let mut lacks = holds.clone();
            lacks.toggle_range(..);
            self.add(
                Condition::Without(mark.clone()),
                lacks,
                bits + NEGATION_BITS,
            );
        }
        self.add(Condition::With(mark), holds, bits);
    }

    fn add_thresholds(&mut self, row: usize) {
        let all = 0..self.bytes.len();
        let values = BTreeSet::from_iter(all.clone().filter_map(|at| self.largest(row, at)));
        // The lowest would only say that there is such a number, which a mark says better.
        for least in values.into_iter().skip(1) {
            let mut holds = Set::with_capacity(all.len());
            holds.extend(
                all.clone()
                    .filter(|&at| self.largest(row, at) >= Some(least)),
            );
            self.add(Condition::AtLeast(row), holds, THRESHOLD_BITS);
        }
    }

    fn add(&mut self, condition: Condition, holds: Set, bits: f64) {
        self.conditions.push(condition);
        self.clauses.push(Clause { holds, bits });
    }

    pub(super) fn largest(&self, row: usize, fixture: usize) -> Option<u64> {
        Some((*self.extremes[fixture].get(row)?)?.1)
    }

    /// How unlike two fixtures are: the number of marks that only one of them has.
    pub(super) fn distance(&self, one: usize, other: usize) -> usize {
        let all = self.conditions.iter().zip(&self.clauses);
        let marks = all.filter(|(condition, _)| matches!(condition, Condition::With(_)));
        marks
            .filter(|(_, it)| it.holds[one] != it.holds[other])
            .count()
    }
}

impl Condition {
    pub fn rank(&self) -> Option<Rank> {
        match self {
            Self::With(mark) => Some(mark.rank),
            _ => None,
        }
    }

    pub fn page(&self) -> Page {
        match self {
            Self::With(mark) | Self::Without(mark) => mark.page,
            Self::AtLeast(row) => ROWS[*row].1,
        }
    }

    /// The bits that it saves as the cause of a symptom, by being about the same thing.
    pub fn affinity(&self, symptom: &Symptom) -> f64 {
        let (own, words) = match self {
            Self::With(mark) => (mark.field, mark.phrase.as_str()),
            Self::AtLeast(row) => (ROWS[*row].2, ROWS[*row].0),
            Self::Without(_) => return 0.0,
        };
        let to = match symptom {
            Symptom::NoReport(_, message) if share_a_term(words, message) => return 2.5,
            Symptom::FalseComplete => Field::Coverage,
            _ => symptom.field().unwrap_or(Field::Report),
        };
        match own {
            _ if to == Field::Report || own == Field::Report => 0.0,
            _ if own == to => 4.0,
            Field::Objects => 0.0,
            _ if to.is_within(own) && own != Field::Kernels => 3.0,
            _ if own.is_within(to) && to != Field::Objects => 2.0,
            _ if own.row().topic == to.row().topic => 1.5,
            _ if own.is_within(Field::Kernels) && to.is_within(Field::Kernels) => 1.0,
            _ => 0.0,
        }
    }
}

/// Whether a reader's message names a part of the format that a condition names too.
fn share_a_term(condition: &str, message: &str) -> bool {
    const TERMS: [&str; 14] = [
        "abi",
        "attribute",
        "bank",
        "compress",
        "container",
        "group",
        "lz4",
        "member",
        "note",
        "parameter",
        "section",
        "symbol",
        "target",
        "zstd",
    ];
    let [condition, message] = [condition, message].map(str::to_lowercase);
    (TERMS.iter()).any(|term| condition.contains(term) && message.contains(term))
}
