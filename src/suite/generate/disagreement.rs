//! What two sides say differently of one file, and when two such disagreements are of one kind.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::model::{Form, Payload};
use crate::compare::{Mismatch, Standing};
use crate::report::field::Field;
use crate::suite::field::{self, Difference};
use crate::suite::subject::Grade;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Disagreement {
    pub form: Form,
    pub between: [Side; 2],
    /// The place in the report. Empty if a side gave no facts.
    pub path: String,
    /// What each side says.
    pub values: [Value; 2],
    /// The subject's grade for the file, unless the subject has no part in this.
    pub result: Option<Grade>,
    #[serde(skip)]
    pub symptom: Symptom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Generator,
    Analyser,
    /// A command.
    Subject,
    Oracle,
    Producer,
}

/// What stays the same when one fault is met in another module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symptom {
    /// Readers have other code for PTX than for cubins. `None` is for what holds them.
    pub payload: Option<Payload>,
    pub sign: Sign,
    pub side: Side,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Fact(Field, Standing),
    /// A refusal, a crash or a time-out: the words of its message that have no digit. Every name
    /// in a module has one.
    Failure(Option<Grade>, String),
}

impl Disagreement {
    /// `listed` has the objects that the mismatch's place counts.
    pub fn over(
        form: Form,
        between: [Side; 2],
        result: Option<Grade>,
        mismatch: Mismatch,
        listed: &[Payload],
    ) -> Self {
        let Mismatch {
            place, standing, ..
        } = mismatch;
        let is_inside = [Field::Kernels, Field::Functions, Field::Cubin, Field::Ptx]
            .map(|it| place.field.is_within(it));
        let object = (place.position_in(Field::Objects)).filter(|_| is_inside.contains(&true));
        let payload = form.bare_payload().or_else(|| listed.get(object?).copied());
        let sign = Sign::Fact(place.field, standing);
        Self {
            form,
            between,
            path: place.to_string(),
            values: [mismatch.expected, mismatch.found],
            result,
            symptom: Symptom {
                payload,
                sign,
                side: between[1],
            },
        }
    }

    /// A side gave no facts about a valid file.
    pub fn failure(form: Form, side: Side, result: Option<Grade>, message: &str) -> Self {
        let words = message.split_whitespace();
        let gist = words.filter(|word| !word.contains(|it: char| it.is_ascii_digit()));
        let sign = Sign::Failure(result, gist.collect());
        Self {
            form,
            between: [Side::Generator, side],
            path: String::new(),
            values: ["valid".into(), message.into()],
            result,
            symptom: Symptom {
                payload: form.bare_payload(),
                sign,
                side,
            },
        }
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [expected, found] = self.values.clone();
        let path = self.path.clone();
        let words = found.as_str().unwrap_or_default();
        match (&self.symptom.sign, self.between[1]) {
            (Sign::Failure(..), Side::Oracle) => write!(formatter, "cuobjdump refuses: {words}"),
            (Sign::Failure(..), _) if words.is_empty() => write!(formatter, "no message"),
            (Sign::Failure(..), _) => write!(formatter, "{words}"),
            (Sign::Fact(..), Side::Oracle) => {
                let [ours, theirs] = [&expected, &found].map(field::brief);
                write!(
                    formatter,
                    "{path}: the generator says {ours}, and cuobjdump {theirs}"
                )
            }
            (Sign::Fact(..), _) => Difference {
                path,
                expected,
                found,
            }
            .fmt(formatter),
        }
    }
}
