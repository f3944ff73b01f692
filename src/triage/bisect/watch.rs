//! What a search looks at.

use serde_json::{Value, json};

use crate::report::field::Field;
use crate::suite::subject::{Grade, Subject, Support};
use crate::suite::{Error, analyse, field};

/// What to look at in each fixture, besides whether it can be built.
#[derive(Clone, Debug)]
pub struct Watch(Aim);

#[derive(Clone, Debug)]
enum Aim {
    Nothing,
    Field(String),
    Subject(Subject, Support),
}

impl Watch {
    /// Only whether the producer accepts.
    pub fn acceptance() -> Self {
        Self(Aim::Nothing)
    }

    /// A path in the analyser's report, such as `objects.0.kernels.0.parameters.0.record`.
    /// Without indices, it stands for that field of every item.
    pub fn field(path: String) -> Result<Self, Error> {
        let support = Support {
            fields: vec![field::without_indices(&path)],
            ..Support::default()
        };
        support.validate().map(|()| Self(Aim::Field(path)))
    }

    /// Whether a subject agrees with the analyser. A case's expectations hold for its own values
    /// only, so they cannot be the judge.
    pub fn subject(subject: Subject, support: Support) -> Self {
        Self(Aim::Subject(subject, support))
    }

    pub(super) fn reads_report(&self) -> bool {
        !matches!(self.0, Aim::Nothing)
    }

    /// The watched value, and any words that explain it.
    pub(super) fn observe(
        &self,
        bytes: &[u8],
        name: &str,
    ) -> Result<(Value, Option<String>), Error> {
        Ok(match &self.0 {
            Aim::Nothing => (Value::Null, None),
            Aim::Field(path) => match analyse(name, bytes) {
                Ok(report) => match watched(&json!(report), path) {
                    Some(Value::Null) => (Value::Null, Some(format!("{path} is null"))),
                    Some(value) => (value, None),
                    None => (Value::Null, Some(format!("the report has no {path}"))),
                },
                Err(error) => (Value::Null, Some(error.to_string())),
            },
            Aim::Subject(subject, support) => match subject.differences(bytes, name, support)? {
                score if score.verdict.is_failure() => {
                    let words = format!("{}: {}", score.verdict, score.reason());
                    (json!("wrong"), Some(words))
                }
                score if score.verdict == Grade::Unsupported => (Value::Null, score.note),
                _ => (json!("right"), None),
            },
        })
    }
}

fn watched(report: &Value, path: &str) -> Option<Value> {
    let all = Field::named(path).map_or(Vec::new(), |field| field.values(report));
    match (field::lookup(report, path), all.as_slice()) {
        (Some(value), _) | (None, &[value]) => Some(value.clone()),
        (None, []) => None,
        (None, all) => Some(json!(all)),
    }
}
