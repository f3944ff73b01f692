//! What a subject's reply is scored against.

use std::borrow::Cow;

use fatconf_oracles::Facts;
use serde::Deserialize;
use serde_json::Value;

use super::score::Graded;
use super::{Grade, Reply, Score, Support};
use crate::compare::{Expected, Finding, Order, Reason, Standing, walk};
use crate::report::field::{Field, Role};
use crate::report::{Completeness, Report};
use crate::suite::case::{Class, Fixture};
use crate::suite::truth::{Truth, objects};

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
    claims: Expected,
}

impl Scope<'_> {
    /// How the report stands to some of the trees, and then to the right claims.
    pub fn findings<'a>(
        &'a self,
        trees: impl IntoIterator<Item = &'a Expected>,
    ) -> Vec<Finding<'a>> {
        let facts = trees
            .into_iter()
            .flat_map(|it| walk(it, &self.report, Order::Free));
        let claims = walk(&self.claims, &self.report, Order::Fixed).into_iter();
        let claims = claims.filter(|it| it.field().row().role == Role::Claim);
        // Any other word than the two is no claim.
        let as_said = claims.map(|mut claim| {
            let is_word = |it| Completeness::deserialize(it).is_ok();
            if claim.field() == Field::Coverage || !claim.found.is_some_and(is_word) {
                claim.standing = Standing::LeftOut;
            }
            claim
        });
        facts.chain(as_said).collect()
    }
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
        let class = self.0.class;
        let report = match reply {
            Reply::Report(report) => report,
            _ => &Value::Null,
        };
        let mut scope = self.scope(report, support);
        let mut graded = match reply {
            Reply::Report(_) => {
                let facts = (class == Class::Valid).then_some(&scope.merged);
                Graded::of(&scope.findings(facts), &self.0, support)
            }
            Reply::Refused(words) if class == Class::Valid => Graded::plain(Grade::Refused, words),
            Reply::Refused(words) => Graded::plain(Grade::Pass, words),
            Reply::Crashed(how) => Graded::plain(Grade::Crash, how),
            Reply::TimedOut(time) => Graded::plain(
                Grade::Timeout,
                format!("no answer in {} s", time.as_secs_f64()),
            ),
        };
        let Graded { score, tally, .. } = &mut graded;
        tally.was_asked = true;
        let says_something = report.get("objects").or(report.get("coverage")).is_some();
        match class {
            Class::Valid => tally.add_available(&mut scope.merged),
            Class::Unspecified if says_something && score.verdict == Grade::Unsupported => {
                (score.verdict, score.note) = (Grade::Pass, None);
            }
            _ => {}
        }
        (score.compared, score.available) =
            (tally.sum(|it| it.compared), tally.sum(|it| it.available));
        graded
    }

    pub(crate) fn scope<'a>(&self, report: &'a Value, support: &Support) -> Scope<'a> {
        let declared_only = support.declared_only || Field::Search.has(report, "declared");
        let is_owed = |object: &Value| {
            support.lists(object["kind"].as_str())
                && !(declared_only && object["location"]["declared"] == false)
        };
        let mut report = Cow::Borrowed(report);
        if !objects(&report).iter().all(is_owed)
            && let Value::Array(objects) = &mut report.to_mut()["objects"]
        {
            objects.retain(is_owed);
        }
        let mut sources = self.0.for_readers(&report);
        let mut merged = sources[0].clone();
        (sources[1..].iter()).for_each(|oracle| merged.merge(Field::Report, oracle));
        if declared_only || !support.kinds.is_empty() {
            let known = merged.to_json().unwrap_or_default();
            let owed: Option<Vec<_>> = (objects(&known).iter())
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
    tree.edit(Field::Report, &mut |field, node| {
        if let (Field::Objects, Expected::List { items, .. }) = (field, &mut *node) {
            match owed.map(<[_]>::iter) {
                Some(mut owed) => items.retain(|_| owed.next() != Some(&false)),
                None => *node = Expected::Silent(Reason::NotPrinted),
            }
        }
    });
}
