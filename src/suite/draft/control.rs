//! The twin of a source, in which one piece of text is replaced.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::case_text::escaped;
use crate::report::named_enum;
use crate::suite::Error;

const AXIS: &str = "twin";
const TEXT: &str = "text";

/// A replacement, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Control {
    /// The text of the source.
    pub old: String,
    /// What the twin has in its place.
    pub new: String,
    /// Null until both have been compared.
    pub outcome: Option<ControlOutcome>,
}

named_enum! {
    /// What a control shows.
    ControlOutcome {
        /// The source fails and its twin does not.
        Cause = "cause",
        /// Both fail.
        NotCause = "not_cause",
        /// Neither fails.
        NoFailure = "no_failure",
        /// Only the twin fails.
        ControlFails = "control_fails",
        /// A producer refuses the source, and builds the twin.
        CauseOfRefusal = "cause_of_refusal",
        /// A producer refuses the twin.
        ControlRefused = "control_refused",
    }
}

impl Control {
    /// Reads `OLD=NEW`. Either may hold `=`, so OLD is the longest beginning that occurs.
    pub(super) fn parse(text: &str, occurs: impl Fn(&str) -> bool) -> Result<Self, Error> {
        let mut splits = text
            .rmatch_indices('=')
            .map(|(at, _)| (&text[..at], &text[at + 1..]));
        let fault = match (
            splits.find(|(old, _)| !old.is_empty() && occurs(old)),
            text.split_once('='),
        ) {
            (Some((old, new)), _) if old == new => "changes nothing".to_owned(),
            (Some((old, new)), _) => {
                let (old, new) = (old.to_owned(), new.to_owned());
                return Ok(Self {
                    old,
                    new,
                    outcome: None,
                });
            }
            (None, None | Some(("", _))) => "is not OLD=NEW".to_owned(),
            (None, Some((old, _))) => format!("replaces nothing: the source has no {old:?}"),
        };
        Err(Error::Invalid(format!("the control {text:?} {fault}")))
    }

    /// One case for two, and the matrix of all that differs between them.
    pub(super) fn merge(&self, reported: &Value, control: &Value) -> (Value, Value) {
        let typed = |text: &str| match text.parse::<u64>() {
            Ok(number) if number.to_string() == text => json!(number),
            _ => json!(text),
        };
        let mut merger = Merger {
            control: self,
            variables: [(TEXT.to_owned(), [typed(&self.old), typed(&self.new)])].into(),
        };
        let case = merger.merge("", reported, control);
        let row = |side: usize| -> Map<_, _> {
            let values = merger.variables.iter();
            values
                .map(|(name, pair)| (name.clone(), escaped(&pair[side])))
                .collect()
        };
        (case, json!({AXIS: {"reported": row(0), "control": row(1)}}))
    }
}

struct Merger<'a> {
    control: &'a Control,
    variables: IndexMap<String, [Value; 2]>,
}

impl Merger<'_> {
    fn merge(&mut self, key: &str, ours: &Value, theirs: &Value) -> Value {
        let Control { old, new, .. } = self.control;
        match (ours, theirs) {
            _ if ours == theirs => escaped(ours),
            (Value::Object(ours), Value::Object(theirs)) if ours.keys().eq(theirs.keys()) => {
                let pairs = ours.iter().zip(theirs.values());
                pairs
                    .map(|((key, ours), theirs)| (key, self.merge(key, ours, theirs)))
                    .collect()
            }
            (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
                let pairs = ours.iter().zip(theirs);
                pairs
                    .map(|(ours, theirs)| self.merge(key, ours, theirs))
                    .collect()
            }
            // After a `$`, a variable would read as the escape `$${`.
            (Value::String(ours), Value::String(theirs))
                if ours.replace(old, new) == *theirs && !ours.contains(&format!("${old}")) =>
            {
                let parts: Vec<_> = ours
                    .split(old)
                    .map(|part| part.replace("${", "$${"))
                    .collect();
                parts.join(&reference(TEXT)).into()
            }
            _ => self.variable(key, [ours.clone(), theirs.clone()]).into(),
        }
    }

    fn variable(&mut self, key: &str, pair: [Value; 2]) -> String {
        if let Some((name, _)) = self.variables.iter().find(|(_, known)| **known == pair) {
            return reference(name);
        }
        let mut name = key.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if self.variables.contains_key(&name) {
            name = format!("{name}_{}", self.variables.len());
        }
        self.variables.insert(name.clone(), pair);
        reference(&name)
    }
}

fn reference(name: &str) -> String {
    format!("${{{AXIS}.{name}}}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_text_may_hold_an_equals_sign() {
        let control = Control::parse("N = 1=N = 2", |old| "int N = 1;".contains(old)).unwrap();
        assert_eq!((&*control.old, &*control.new), ("N = 1", "N = 2"));
        for text in ["N", "=1", "N=N", "M=N"] {
            assert!(Control::parse(text, |old| old == "N").is_err(), "{text}");
        }
    }

    #[test]
    fn only_what_differs_goes_into_the_matrix() {
        let control = Control::parse("20000=16", |_| true).unwrap();
        let case = |size: u32, record| json!({"k": format!("${{a}}[{size}]"), "size": size, "record": record, "n": 1});
        let (case, matrix) = control.merge(&case(20000, "v2"), &case(16, "v1"));
        assert_eq!(
            case,
            json!({"k": "$${a}[${twin.text}]", "size": "${twin.text}", "record": "${twin.record}", "n": 1})
        );
        assert_eq!(
            matrix["twin"]["control"],
            json!({"text": 16, "record": "v1"})
        );
    }
}
