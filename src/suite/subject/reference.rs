//! What a subject's reply is scored against.

use std::collections::HashSet;

use fatconf_oracles::Facts;
use serde_json::{Value, json};

use super::claims::Truth;
use super::walk::{Fact, Standing, Walk};
use super::{Reply, Score, Support, Verdict};
use crate::report::{Code, Report};
use crate::suite::case::{Class, Fixture};
use crate::suite::field;
use crate::suite::oracle::{self, Outcome};

/// What is known of an input: a case's expectations together with the oracle's facts.
///
/// A **valid** fixture is scored on facts, and on `complete` or `partial`:
///
/// - A field that the subject leaves out is unsupported, unless it declared the field. So is a
///   null in place of a known fact, unless the subject says `complete`. If it reports nothing that
///   can be compared, as with `{}`, the fixture is unsupported.
/// - A list that it reports must have every item. Kernels and functions pair by name and
///   parameters by ordinal, in any order. Objects are in file order.
/// - Limitation codes, messages, demangled names and load predictions are never scored.
/// - Where the analyser is partial only because of its own limits, as with LTO-IR, the subject may
///   say either word, and what the case leaves null is not scored. A target conflict is a fact of
///   the input, so `complete` conceals it.
///
/// A **damaged** fixture passes with a refusal or with `partial`, and `complete` conceals. What a
/// reader salvages is not scored. An **unspecified** one passes with a refusal or any report that
/// has `objects` or `coverage`.
#[derive(Clone, Debug)]
pub struct Reference {
    class: Class,
    expect: Value,
    facts: Option<Facts>,
    /// Fields on which the oracle is known to be wrong.
    excused: Vec<String>,
    /// Why the analyser's report is partial, if it is.
    codes: Vec<Code>,
}

/// A report, narrowed to what its subject answers for, against each source of truth.
pub(crate) struct Sides {
    pub report: Value,
    pub declared: Vec<Fact>,
    pub oracle: Vec<Fact>,
    pub claims: Vec<Fact>,
}

impl Reference {
    /// The reference for a fixture, with the oracle's facts if there are any.
    pub fn new(fixture: &Fixture, facts: Option<&Facts>) -> Self {
        let expect = fixture.expect().cloned().unwrap_or_else(|| json!({}));
        let mut codes = fixture.codes();
        if field::has(&expect, "objects.target_consistency", "conflict") {
            codes.push(Code::TargetConflict);
        }
        if codes.is_empty() && fixture.declares_partial() {
            // The case does not say why, so the subject gets the benefit of the doubt.
            codes.push(Code::OpaquePayload);
        }
        Self {
            class: fixture.class,
            expect,
            facts: facts.cloned(),
            excused: fixture
                .oracle_differs
                .iter()
                .map(|e| e.field.clone())
                .collect(),
            codes,
        }
    }

    /// A reference that takes the analyser's report for the truth, for an input with no case.
    pub fn of_report(report: &Report) -> Self {
        let codes: Vec<_> = report.all_limitations().map(|l| l.code).collect();
        let damaged = codes.iter().copied().any(is_damage);
        Self {
            class: if damaged {
                Class::Damaged
            } else {
                Class::Valid
            },
            expect: json!(report),
            facts: None,
            excused: Vec::new(),
            codes,
        }
    }

    /// Scores one reply.
    pub fn score(&self, reply: &Reply, support: &Support) -> Score {
        match reply {
            Reply::Report(report) => self.score_report(report, support),
            Reply::Refused(words) if self.class == Class::Valid => {
                Score::plain(Verdict::Refused, words)
            }
            Reply::Refused(words) => Score::plain(Verdict::Pass, words),
            Reply::Crashed(how) => Score::plain(Verdict::Crash, how),
            Reply::TimedOut(time) => Score::plain(
                Verdict::Timeout,
                format!("no answer in {} s", time.as_secs_f64()),
            ),
        }
    }

    fn score_report(&self, report: &Value, support: &Support) -> Score {
        let says_something = ["objects", "coverage"]
            .iter()
            .any(|key| report.get(key).is_some());
        match self.class {
            Class::Valid => {
                let sides = self.sides(report, support);
                let facts = [distinct(sides.declared, sides.oracle), sides.claims].concat();
                Score::tally(&sides.report, facts, support)
            }
            Class::Damaged => Score::tally(report, self.truth(&self.expect).check(report), support),
            Class::Unspecified if says_something => Score::plain(Verdict::Pass, ""),
            Class::Unspecified => Score::plain(Verdict::Unsupported, "the report is empty"),
        }
    }

    pub(crate) fn sides(&self, report: &Value, support: &Support) -> Sides {
        let (expect, report) = self.in_scope(report, support);
        let nulls_are_open = self.codes.iter().any(|code| code.can_touch_kernels());
        Sides {
            declared: Walk::facts(&expect, &report, nulls_are_open),
            oracle: self.oracle_facts(&expect, &report, support),
            claims: match self.class {
                Class::Unspecified => Vec::new(),
                _ => self.truth(&expect).check(&report),
            },
            report,
        }
    }

    fn truth<'a>(&'a self, expect: &'a Value) -> Truth<'a> {
        Truth {
            damaged: self.class == Class::Damaged,
            codes: &self.codes,
            expect,
        }
    }

    /// The expectations and the report, less the objects that the subject need not list.
    fn in_scope(&self, report: &Value, support: &Support) -> (Value, Value) {
        let declared_only = support.declared_only || report["coverage"]["search"] == "declared";
        let owed = |object: &Value| {
            support.lists(object["kind"].as_str()) && !(declared_only && is_hidden(object))
        };
        let (mut expect, mut report) = (self.expect.clone(), report.clone());
        for side in [&mut expect, &mut report] {
            if let Some(Value::Array(objects)) = side.get_mut("objects") {
                objects.retain(owed);
            }
        }
        // A list that does not give every kind cannot be narrowed. The oracle's still can.
        let mut objects = self.expect["objects"].as_array().into_iter().flatten();
        if !support.kinds.is_empty() && objects.any(|object| object.get("kind").is_none()) {
            field::remove(&mut expect, "objects");
        }
        (expect, report)
    }

    fn oracle_facts(&self, expect: &Value, report: &Value, support: &Support) -> Vec<Fact> {
        let Some(mut facts) = self.facts.clone() else {
            return Vec::new();
        };
        (facts.entries).retain(|entry| support.lists(json!(entry.kind).as_str()));
        let findings = oracle::compare(&facts, &located(report, expect)).findings;
        let is_excused = |name: String| self.excused.iter().any(|e| field::is_within(&name, e));
        let facts = findings
            .iter()
            .filter(|f| !is_excused(f.field()))
            .filter_map(|finding| {
                let standing = match finding.outcome {
                    Outcome::Agrees => Standing::Agrees,
                    Outcome::Differs => Standing::Differs,
                    Outcome::LeftOut => Standing::LeftOut,
                    Outcome::NotCompared(_) => return None,
                };
                let values = finding.into();
                Some(Fact { values, standing })
            });
        facts.collect()
    }
}

/// The facts of both sources, without those of the oracle's that only repeat a declared one.
fn distinct(declared: Vec<Fact>, mut oracle: Vec<Fact>) -> Vec<Fact> {
    let known: HashSet<_> = declared
        .iter()
        .map(|f| (f.values.path.as_str(), f.standing))
        .collect();
    oracle.retain(|fact| {
        let path = fact.values.path.as_str();
        let mut outwards = std::iter::successors(Some(path), |path| Some(path.rsplit_once('.')?.0));
        !outwards.any(|path| known.contains(&(path, fact.standing)))
    });
    [declared, oracle].concat()
}

/// Whether the code says that something is broken, and not only that the analyser cannot read it.
fn is_damage(code: Code) -> bool {
    use Code::*;
    !matches!(
        code,
        TargetConflict
            | OpaquePayload
            | Obfuscated
            | UndeterminedOffset
            | LimitExceeded
            | UnknownDirective
    )
}

fn is_hidden(object: &Value) -> bool {
    object["location"]["declared"] == false
}

/// The report with the case's word on where its objects lie, which decides whether cuobjdump sees
/// each, and in what order. A subject need not report locations.
fn located(report: &Value, expect: &Value) -> Value {
    let mut report = report.clone();
    let objects = report.get_mut("objects").and_then(Value::as_array_mut);
    let expected = expect["objects"].as_array().into_iter().flatten();
    for (object, expected) in objects.into_iter().flatten().zip(expected) {
        if is_hidden(expected) {
            *object = json!({"location": {"declared": false}});
        } else if let Some(section) = field::lookup(expected, "location.section") {
            field::insert(object, "location.section", section.clone());
        }
    }
    report
}
