//! The ways in which a subject fails a fixture.

use std::collections::BTreeSet;

use super::Outcome;
use crate::compare::Standing;
use crate::report::field::{Field, Form, Role};
use crate::suite::case::Class;
use crate::suite::limits::CAUSE_WORDS_CHARACTERS;
use crate::suite::subject::Grade;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Symptom {
    Wrong(Field),
    /// Items of this list.
    Missing(Field),
    Extra(Field),
    LeftOut(Field),
    FalseComplete,
    FalsePartial,
    /// A refusal, a crash or a time-out, with the gist of the subject's words.
    NoReport(Grade, String),
}

impl Symptom {
    pub fn all_of(outcome: &Outcome) -> BTreeSet<Self> {
        let (grade, failed) = (outcome.score.verdict, &outcome.tally.failed);
        if outcome.has_no_report() {
            let words = outcome
                .score
                .note
                .as_deref()
                .filter(|_| grade != Grade::Timeout);
            return [Self::NoReport(grade, words.map(gist).unwrap_or_default())].into();
        }
        let is_renamed = |list| {
            [Standing::Missing, Standing::Extra]
                .iter()
                .all(|&it| failed.contains(&(list, it)))
        };
        let of_fact = |&(field, standing): &(Field, Standing)| match (standing, field.row().form) {
            (Standing::LeftOut | Standing::Admitted, _) => Some(Self::LeftOut(field)),
            _ if field.row().role == Role::Claim => None,
            // An item that pairs with none, on both sides, has the wrong name or number.
            (_, Form::By(key)) if is_renamed(field) => Some(Self::Wrong(key)),
            (Standing::Missing, _) => Some(Self::Missing(field)),
            (Standing::Extra, _) => Some(Self::Extra(field)),
            // One source gives a version whole, and another in parts.
            _ if matches!(field.key(), "major" | "minor") => {
                field.outwards().nth(1).map(Self::Wrong)
            }
            _ => Some(Self::Wrong(field)),
        };
        let mut symptoms = BTreeSet::from_iter(failed.iter().filter_map(of_fact));
        if symptoms.is_empty() && grade.is_failure() {
            symptoms.insert(match grade {
                Grade::Concealed => Self::FalseComplete,
                _ => Self::FalsePartial,
            });
        }
        // Once an object is lost or added, those after it may be held to the wrong facts.
        if symptoms.iter().any(Self::shifts_objects) {
            symptoms.retain(Self::shifts_objects);
        }
        symptoms
    }

    pub fn shifts_objects(&self) -> bool {
        matches!(
            self,
            Self::Missing(Field::Objects) | Self::Extra(Field::Objects)
        )
    }

    pub fn field(&self) -> Option<Field> {
        match *self {
            Self::Wrong(field)
            | Self::Missing(field)
            | Self::Extra(field)
            | Self::LeftOut(field) => Some(field),
            _ => None,
        }
    }

    /// Whether a fixture that lacks this symptom had the chance to show it.
    pub fn could_show_in(&self, outcome: &Outcome) -> bool {
        let is_valid = outcome.fixture.class == Class::Valid;
        let is_whole = is_valid && outcome.fixture.codes().is_empty();
        let was_compared = |field: &Field| {
            let mut fields = outcome
                .tally
                .fields
                .range(field..)
                .take_while(|it| it.0.is_within(*field));
            fields.any(|(_, counts)| counts.compared > 0)
        };
        let is_scored = outcome.score.verdict != Grade::Unsupported;
        outcome.tally.was_asked
            && !outcome.has_no_report()
            && match self {
                Self::Wrong(field)
                | Self::Missing(field)
                | Self::Extra(field)
                | Self::LeftOut(field) => was_compared(field),
                Self::FalseComplete => is_scored && !is_whole,
                Self::FalsePartial => is_scored && is_valid,
                Self::NoReport(Grade::Refused, _) => is_valid,
                Self::NoReport(..) => true,
            }
    }
}

/// What a message has in common with its like. A traceback ends with its error, and a Rust panic
/// has it on the line after the place.
fn gist(words: &str) -> String {
    let mut lines = words.lines().map(str::trim).filter(|it| !it.is_empty());
    let first = lines.next().unwrap_or_default();
    let line = if first.ends_with("Traceback (most recent call last):") {
        lines.next_back()
    } else if first.contains("panicked at") {
        lines.next()
    } else {
        words.lines().find(|line| {
            line.split_once(": ")
                .is_some_and(|it| it.0.ends_with("Error") && !it.0.contains(' '))
        })
    };
    let mut gist = String::new();
    let line = line.unwrap_or(first);
    let (ending, line) = line.split_at(ending_length(line));
    for word in line.split_inclusive(|it: char| !it.is_alphanumeric() && it != '.') {
        let end = word
            .trim_end_matches(|it: char| !it.is_alphanumeric())
            .len();
        if word.starts_with(|it: char| it.is_ascii_digit()) {
            gist.extend(["N", &word[end..]]);
        } else if word.starts_with("fixture.") {
            gist.extend(["FILE", &word[end..]]);
        } else {
            gist.push_str(word);
        }
    }
    let mut characters = gist.chars();
    let start = String::from_iter(characters.by_ref().take(CAUSE_WORDS_CHARACTERS));
    format!("{ending}{start}{}", characters.next().map_or("", |_| "…"))
}

/// The length of our own words on how a program ended, whose numbers matter.
fn ending_length(line: &str) -> usize {
    let is_ours = ["exited with", "was killed by", "printed more than"]
        .iter()
        .any(|it| line.starts_with(it));
    match is_ours {
        true => line.find(": ").unwrap_or(line.len()),
        false => 0,
    }
}

/// One symptom or two as a clause, with the words that they share said once.
pub(super) fn in_words(symptoms: &[&Symptom]) -> String {
    let parts = Vec::from_iter(symptoms.iter().map(|it| it.words()));
    let alike = parts.chunk_by(|a, b| (a.0, a.2) == (b.0, b.2));
    let clauses = alike.map(|parts| {
        let own = Vec::from_iter(parts.iter().map(|part| part.1.as_str()));
        [parts[0].0, &own.join(" or "), parts[0].2].concat()
    });
    Vec::from_iter(clauses).join(" or ")
}

impl Symptom {
    /// What is its own, between the words of its kind.
    fn words(&self) -> (&'static str, String, &'static str) {
        let items = |list: &Field| list.key().replace('_', " ");
        let name = |field: &Field| format!("`{}`", field.row().path.trim_start_matches("objects."));
        match self {
            Self::Wrong(field) => ("", name(field), " is wrong"),
            Self::LeftOut(field) => ("", name(field), " is left out"),
            Self::Missing(list) => ("", items(list), " are missing"),
            Self::Extra(list) => ("there are too many ", items(list), ""),
            Self::FalseComplete => ("it wrongly says ", "`complete`".into(), ""),
            Self::FalsePartial => ("it wrongly says ", "`partial`".into(), ""),
            Self::NoReport(Grade::Timeout, _) => ("it ", "times out".into(), ""),
            Self::NoReport(Grade::Refused, words) if words.is_empty() => {
                ("it ", "refuses the file".into(), "")
            }
            Self::NoReport(_, words) if words.is_empty() => ("it ", "crashes".into(), ""),
            Self::NoReport(Grade::Refused, words) => {
                ("it refuses the file (", format!("\"{words}\""), ")")
            }
            Self::NoReport(_, words) => ("it crashes (", format!("\"{words}\""), ")"),
        }
    }
}

#[test]
fn a_gist_is_the_error_without_its_numbers() {
    for (words, expected) in [
        (
            "fixture.cubin: bad V2 record at 0x1f.",
            "FILE: bad V2 record at N.",
        ),
        (
            "exited with status 1: Traceback (most recent call last):\n  File \"r.py\"\nKeyError: 69",
            "KeyError: N",
        ),
        (
            "exited with status 101: thread 'main' panicked at a.rs:1:2:\nno codec\nnote: run with",
            "no codec",
        ),
        (
            "exited with status 1: r.js:4\n  ^\nRangeError: offset 12\n    at read",
            "RangeError: offset N",
        ),
        (
            "was killed by signal 11 (SIGSEGV)",
            "was killed by signal 11 (SIGSEGV)",
        ),
    ] {
        assert_eq!(gist(words), expected);
    }
}
