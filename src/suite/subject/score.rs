//! Scores a subject's reply against what is known of an input.

use std::collections::{BTreeSet, HashSet};

use fatconf_oracles::Facts;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::walk::{Fact, Standing, Walk};
use super::{Reply, Support, claims};
use crate::report::{Code, Completeness, Report, named_enum};
use crate::suite::case::{Class, Fixture};
use crate::suite::field::{self, Difference};
use crate::suite::limits;
use crate::suite::oracle::{self, Outcome};

named_enum! {
    /// How a subject did on one input.
    Verdict {
        /// Something was compared, and all of it is right.
        Pass = "pass",
        /// A fact is wrong, a declared field is left out, or a valid input is called partial.
        Wrong = "wrong",
        /// It says `complete` of a damaged input, or with a fact wrong or missing from a list.
        Concealed = "concealed",
        /// It refuses a valid input.
        Refused = "refused",
        /// It broke the protocol.
        Crash = "crash",
        /// It did not answer in time.
        Timeout = "timeout",
        /// Nothing could be compared.
        Unsupported = "unsupported",
    }
}

impl Verdict {
    /// Whether the subject is at fault. Unsupported is neither a pass nor a failure.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Pass | Self::Unsupported)
    }
}

/// A verdict and its grounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// How the subject did.
    #[serde(rename = "result")]
    pub verdict: Verdict,
    /// The number of facts that were compared.
    pub compared: usize,
    /// The first facts that are wrong.
    pub differences: Vec<Difference>,
    /// The fields that the subject left out, or did not declare.
    pub unsupported_fields: BTreeSet<String>,
    /// The words of a refusal, the manner of a crash, or why nothing was compared.
    pub note: Option<String>,
}

impl Score {
    pub(crate) fn plain(verdict: Verdict, note: impl ToString) -> Self {
        Self {
            verdict,
            compared: 0,
            differences: Vec::new(),
            unsupported_fields: BTreeSet::new(),
            note: Some(note.to_string()).filter(|note| !note.is_empty()),
        }
    }

    /// The first difference, or else the first line of the note.
    pub fn reason(&self) -> String {
        let note = self.note.as_deref().and_then(|note| note.lines().next());
        (self.differences.first())
            .map_or_else(|| note.unwrap_or_default().into(), ToString::to_string)
    }
}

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

impl Reference {
    /// The reference for a fixture, with the oracle's facts if there are any.
    pub fn new(fixture: &Fixture, facts: Option<&Facts>) -> Self {
        let expect = fixture.expect().cloned().unwrap_or_else(|| json!({}));
        let mut codes = fixture.codes();
        if codes.is_empty() && fixture.declares_partial() {
            let consistency = field::values(&expect, "objects.target_consistency");
            let conflict = consistency.iter().any(|said| **said == "conflict");
            codes.push(if conflict {
                Code::TargetConflict
            } else {
                Code::OpaquePayload
            });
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
        let sound = |&code: &Code| code == Code::TargetConflict || is_our_limit(code);
        Self {
            class: if codes.iter().all(sound) {
                Class::Valid
            } else {
                Class::Damaged
            },
            expect: json!(report),
            facts: None,
            excused: Vec::new(),
            codes,
        }
    }

    /// Scores one reply.
    pub fn score(&self, reply: &Reply, support: &Support) -> Score {
        match (reply, self.class) {
            (Reply::Crashed(how), _) => Score::plain(Verdict::Crash, how),
            (Reply::TimedOut(time), _) => Score::plain(
                Verdict::Timeout,
                format!("no answer in {} s", time.as_secs_f64()),
            ),
            (Reply::Refused(words), Class::Valid) => Score::plain(Verdict::Refused, words),
            (Reply::Refused(words), _) => Score {
                compared: 1,
                ..Score::plain(Verdict::Pass, words)
            },
            (Reply::Report(report), Class::Unspecified) => {
                if ["objects", "coverage"]
                    .iter()
                    .any(|key| report.get(key).is_some())
                {
                    Score::plain(Verdict::Pass, "")
                } else {
                    Score::plain(Verdict::Unsupported, "the report is empty")
                }
            }
            (Reply::Report(report), _) => {
                self.tally(report, self.facts_in(report, support), support)
            }
        }
    }

    /// Every fact that a report is scored on.
    pub(crate) fn facts_in(&self, report: &Value, support: &Support) -> Vec<Fact> {
        if self.class != Class::Valid {
            return self.claims(report, &self.expect);
        }
        let (expect, report) = self.in_scope(report, support);
        let nulls_are_open = self.codes.iter().copied().any(is_our_limit);
        let mut facts = Walk::facts(&expect, &report, nulls_are_open);
        let declared = facts
            .iter()
            .filter(|fact| fact.standing != Standing::Agrees);
        let settled: HashSet<_> = declared.map(|fact| fact.values.path.clone()).collect();
        let mut from_oracle = self.oracle_facts(&expect, &report, support);
        from_oracle.retain(|fact| !ancestors(&fact.values.path).any(|path| settled.contains(path)));
        facts.extend(from_oracle);
        facts.extend(self.claims(&report, &expect));
        facts
    }

    /// The expectations and the report, less the objects that the subject need not list.
    fn in_scope(&self, report: &Value, support: &Support) -> (Value, Value) {
        let declared_only = support.declared_only || report["coverage"]["search"] == "declared";
        let owed = |object: &Value| {
            support.lists(object["kind"].as_str()) && !(declared_only && is_hidden(object))
        };
        let mut both = (self.expect.clone(), report.clone());
        for side in [&mut both.0, &mut both.1] {
            if let Some(Value::Array(objects)) = side.get_mut("objects") {
                objects.retain(owed);
            }
        }
        if !support.kinds.is_empty() && !self.names_every_kind() {
            field::remove(&mut both.0, "objects");
        }
        both
    }

    /// Without that, the case's list of objects cannot be narrowed to some kinds.
    fn names_every_kind(&self) -> bool {
        let objects = self.expect["objects"].as_array();
        objects.is_none_or(|objects| objects.iter().all(|object| object.get("kind").is_some()))
    }

    fn oracle_facts(&self, expect: &Value, report: &Value, support: &Support) -> Vec<Fact> {
        let Some(mut facts) = self.facts.clone() else {
            return Vec::new();
        };
        facts
            .entries
            .retain(|entry| support.lists(json!(entry.kind).as_str()));
        let findings = oracle::compare(&facts, &with_hidden_marked(report, expect)).findings;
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

    /// Each `complete` or `partial` of the report that has a right answer, and those that it lacks.
    fn claims(&self, report: &Value, expect: &Value) -> Vec<Fact> {
        let made = claims::all(report);
        let admits = made.iter().any(|(_, said)| *said == Completeness::Partial);
        let mut facts = Vec::new();
        for (path, said) in &made {
            let object = path.strip_suffix(".inspection");
            let right = match (object, self.class) {
                (Some(object), Class::Valid) => {
                    self.right_for_object(field::lookup(expect, object))
                }
                // Damage may shift the objects, so one admission anywhere will do.
                (Some(_), _) if admits => Some(*said).filter(|s| *s == Completeness::Partial),
                (Some(_), _) => self.faults_an_object().then_some(Completeness::Partial),
                (None, _) => self.right_for(path),
            };
            facts.extend(right.map(|right| claim(path, right, Some(*said))));
        }
        for path in [claims::PAYLOADS, claims::KERNELS] {
            if !made.iter().any(|(made, _)| made == path) {
                facts.extend(self.right_for(path).map(|right| claim(path, right, None)));
            }
        }
        facts
    }

    /// What `coverage.payloads` or `coverage.kernels` must be, unless either word will do.
    fn right_for(&self, path: &str) -> Option<Completeness> {
        let concerns = |code: &&Code| path == claims::PAYLOADS || code.can_touch_kernels();
        let codes: Vec<_> = self.codes.iter().filter(concerns).collect();
        match self.class {
            Class::Valid if codes.is_empty() => Some(Completeness::Complete),
            Class::Valid => codes
                .contains(&&Code::TargetConflict)
                .then_some(Completeness::Partial),
            _ => (self.codes.is_empty() || !codes.is_empty()).then_some(Completeness::Partial),
        }
    }

    fn right_for_object(&self, expected: Option<&Value>) -> Option<Completeness> {
        let says = |name, word| {
            expected.is_some_and(|o| field::values(o, name).iter().any(|v| **v == word))
        };
        if self.codes.is_empty() || says("inspection", "complete") {
            Some(Completeness::Complete)
        } else {
            let conflict = says("target_consistency", "conflict")
                || says("limitations.code", Code::TargetConflict.name());
            conflict.then_some(Completeness::Partial)
        }
    }

    fn faults_an_object(&self) -> bool {
        self.codes.is_empty() || !field::values(&self.expect, "objects.limitations.code").is_empty()
    }

    fn tally(&self, report: &Value, facts: Vec<Fact>, support: &Support) -> Score {
        let report = &self.in_scope(report, support).1;
        let mut score = Score::plain(Verdict::Pass, "");
        let mut concealed = false;
        for Fact { values, standing } in facts {
            let name = values.field();
            let is_claim = claims::is_claim(&name);
            let counts = match standing {
                Standing::LeftOut => support.promises(&name),
                _ => is_claim || support.allows_scoring(&name),
            };
            if !counts {
                score.unsupported_fields.insert(name);
                continue;
            }
            score.compared += 1;
            concealed |= standing == Standing::Differs
                && if is_claim {
                    values.found == "complete"
                } else {
                    claims::vouches_for(report, &values.path)
                };
            if standing != Standing::Agrees && score.differences.len() < limits::DIFFERENCES_KEPT {
                score.differences.push(values);
            }
        }
        if concealed {
            score.verdict = Verdict::Concealed;
        } else if !score.differences.is_empty() {
            score.verdict = Verdict::Wrong;
        } else if score.compared == 0 {
            score.verdict = Verdict::Unsupported;
            score.note = Some("the report has nothing that could be compared".to_owned());
        }
        score
    }
}

fn claim(path: &str, right: Completeness, said: Option<Completeness>) -> Fact {
    Fact {
        values: Difference::new(path, &json!(right), &json!(said)),
        standing: match said {
            Some(said) if said == right => Standing::Agrees,
            Some(_) => Standing::Differs,
            None => Standing::LeftOut,
        },
    }
}

/// Whether the code says what the analyser cannot read, rather than what is wrong with the input.
fn is_our_limit(code: Code) -> bool {
    use Code::*;
    matches!(
        code,
        OpaquePayload | Obfuscated | UndeterminedOffset | LimitExceeded | UnknownDirective
    )
}

fn is_hidden(object: &Value) -> bool {
    object["location"]["declared"] == false
}

/// The report with the hidden objects marked as such, so that the oracle is not asked for them.
fn with_hidden_marked(report: &Value, expect: &Value) -> Value {
    let mut report = report.clone();
    if let (Some(Value::Array(objects)), Some(expected)) =
        (report.get_mut("objects"), expect["objects"].as_array())
    {
        for (object, expected) in objects.iter_mut().zip(expected) {
            if is_hidden(expected) {
                *object = json!({"location": {"declared": false}});
            }
        }
    }
    report
}

/// The path itself, and those of all that hold it.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once('.')?.0))
}
