//! What a subject's reply is scored against.

use std::borrow::Cow;

use fatconf_oracles::Facts;
use serde_json::Value;

use super::score::Graded;
use super::{Grade, Reply, Score, Support};
use crate::compare::{Expected, Order, Reason, walk};
use crate::report::Report;
use crate::report::field::{Field, Role};
use crate::suite::case::{Class, Fixture};
use crate::suite::truth::Truth;

/// What is known of an input: a case's expectations together with the oracles' facts.
///
/// A **valid** fixture is scored on facts, and on `complete` or `partial`:
///
/// - A field that the subject leaves out is unsupported, unless it declared the field. So is a
///   null in place of a known fact, unless the subject says `complete`. A claim of coverage is no
///   fact, so a report with nothing else is unsupported too.
/// - A list that it reports must have every item. Kernels and functions pair by name and
///   parameters by ordinal, in any order. Objects are in file order.
/// - Limitation codes, messages, demangled names and load predictions are never scored.
/// - Where the analyser is partial only because of its own limits, as with LTO-IR, the subject may
///   say either word, and need not give what the case leaves null. A target conflict is a fact of
///   the input, so `complete` conceals it.
///
/// A **damaged** fixture passes with a refusal or with `partial`, and `complete` conceals. What a
/// reader salvages is not scored. An **unspecified** one passes with a refusal or any report that
/// has `objects` or `coverage`, unless it says `complete` and has nothing from a part that the case
/// declares unread.
#[derive(Clone, Debug)]
pub struct Reference(pub(crate) Truth);

/// A report and its sources of truth, without what its subject need not give.
pub(crate) struct Scope<'a> {
    pub report: Cow<'a, Value>,
    /// The declared facts, and then each oracle's.
    pub sources: Vec<Expected>,
    pub merged: Expected,
    pub claims: Expected,
}

impl Reference {
    /// The reference for a fixture, with the oracle's facts if there are any.
    pub fn new(fixture: &Fixture, facts: Option<&Facts>) -> Self {
        Self(Truth::new(fixture, facts))
    }

    /// A reference that takes the analyser's report for the truth, for an input with no case.
    pub fn of_report(report: &Report) -> Self {
        Self(Truth::of_report(report))
    }

    /// Scores one reply.
    pub fn score(&self, reply: &Reply, support: &Support) -> Score {
        self.grade(reply, support).score
    }

    pub(crate) fn grade(&self, reply: &Reply, support: &Support) -> Graded {
        let is_valid = self.0.class == Class::Valid;
        let (report, failure) = match reply {
            Reply::Report(report) => (report, None),
            Reply::Refused(words) if is_valid => {
                (&Value::Null, Some((Grade::Refused, words.clone())))
            }
            Reply::Refused(words) => (&Value::Null, Some((Grade::Pass, words.clone()))),
            Reply::Crashed(how) => (&Value::Null, Some((Grade::Crash, how.clone()))),
            Reply::TimedOut(time) => {
                let words = format!("no answer in {} s", time.as_secs_f64());
                (&Value::Null, Some((Grade::Timeout, words)))
            }
        };
        let mut scope = self.scope(report, support);
        let mut graded = Graded::new(is_valid.then_some(&mut scope.merged));
        if let Some((grade, words)) = failure {
            return graded.without_report(grade, words, self.0.class);
        }
        let facts = is_valid.then(|| walk(&scope.merged, &scope.report, Order::Free));
        let claims = walk(&scope.claims, &scope.report, Order::Fixed).into_iter();
        let claims = claims.filter(|it| it.field().row().role == Role::Claim);
        graded.add(facts.into_iter().flatten().chain(claims), &self.0, support);
        graded.finish(self.0.class, report)
    }

    pub(crate) fn scope<'a>(&self, report: &'a Value, support: &Support) -> Scope<'a> {
        let declared_only = support.declared_only || Field::Search.has(report, "declared");
        let is_owed = |object: &Value| {
            support.lists(object["kind"].as_str())
                && !(declared_only && object["location"]["declared"] == false)
        };
        let mut report = Cow::Borrowed(report);
        if report["objects"]
            .as_array()
            .is_some_and(|all| !all.iter().all(is_owed))
            && let Value::Array(objects) = &mut report.to_mut()["objects"]
        {
            objects.retain(is_owed);
        }
        let mut sources = self.0.for_readers(&report);
        let mut merged = sources[0].clone();
        (sources[1..].iter()).for_each(|oracle| merged.merge(Field::Report, oracle));
        if declared_only || !support.kinds.is_empty() {
            let known = merged.get(Field::Objects).and_then(Expected::to_json);
            let objects = known
                .as_ref()
                .and_then(Value::as_array)
                .into_iter()
                .flatten();
            let owed: Option<Vec<_>> = objects
                .map(|it| (support.kinds.is_empty() || it["kind"].is_string()).then(|| is_owed(it)))
                .collect();
            (sources.iter_mut().chain([&mut merged])).for_each(|it| narrow(it, owed.as_deref()));
        }
        let facts_only = |tree: Expected| tree.without(|field| field.row().role != Role::Fact);
        Scope {
            claims: (self.0).claims(&sources[0].to_json().unwrap_or_default(), &report),
            sources: sources.into_iter().map(facts_only).collect(),
            merged: facts_only(merged),
            report,
        }
    }
}

/// Keeps the objects that are owed. Without every kind it is not known which, so none is kept.
fn narrow(tree: &mut Expected, owed: Option<&[bool]>) {
    tree.edit(
        Field::Report,
        &mut |field, node| match (field, &mut *node, owed) {
            (Field::Objects, Expected::List { items, .. }, Some(owed)) => {
                let mut owed = owed.iter();
                items.retain(|_| owed.next() != Some(&false));
            }
            (Field::Objects, Expected::List { .. }, None) => {
                *node = Expected::Silent(Reason::NotPrinted)
            }
            _ => {}
        },
    );
}
