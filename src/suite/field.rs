//! Fields of a report, named by dotted paths, and differences between them.
//!
//! A *path* has list indices (`objects.0.kind`); a *field* has none (`objects.kind`).

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[allow(deprecated)]
pub use super::released::differences;
use crate::compare::Mismatch;

/// One fact on which two sources differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// Where, such as `objects.0.kernels.0.parameters`.
    pub path: String,
    /// The right value.
    pub expected: Value,
    /// The value that was reported: null if it was left out.
    pub found: Value,
}

impl From<&Mismatch> for Difference {
    fn from(mismatch: &Mismatch) -> Self {
        Self {
            path: mismatch.place.to_string(),
            expected: mismatch.expected.clone(),
            found: mismatch.found.clone(),
        }
    }
}

impl Difference {
    /// The path without its list indices.
    pub fn field(&self) -> String {
        without_indices(&self.path)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, expected, found) = (&self.path, brief(&self.expected), brief(&self.found));
        let is_item = path.rsplit('.').next().is_some_and(is_index);
        match (&self.expected, &self.found) {
            (_, Value::Null) if is_item => {
                write!(formatter, "{path}: missing, expected {expected}")
            }
            (Value::Null, _) if is_item => write!(formatter, "{path}: one too many, {found}"),
            _ => write!(formatter, "{path}: expected {expected}, found {found}"),
        }
    }
}

fn is_index(part: &str) -> bool {
    part.parse::<usize>().is_ok()
}

/// The value at a path such as `objects.0.kernels.0.name`.
pub fn lookup<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(value, |value, part| match value {
        Value::Array(items) => items.get(part.parse::<usize>().ok()?),
        _ => value.get(part),
    })
}

/// The field that a path lies in.
pub fn without_indices(path: &str) -> String {
    let keys = path.split('.').filter(|part| !is_index(part));
    keys.collect::<Vec<_>>().join(".")
}

/// A value in a few words, for a message or a table's cell.
pub fn brief(value: &Value) -> String {
    const CHARACTERS: usize = 68;
    let text = value.to_string();
    if text.chars().count() <= CHARACTERS {
        return text;
    }
    let start = |count| text.chars().take(count).collect::<String>();
    match value.as_array().map(Vec::len) {
        Some(1) => format!("{}... (1 item)", start(CHARACTERS - 12)),
        Some(count) => format!("{}... ({count} items)", start(CHARACTERS - 14)),
        None => format!("{}...", start(CHARACTERS - 3)),
    }
}

/// A unified diff of what `expected` says against the same fields of `found`.
pub(crate) fn diff(expected: &Value, found: &Value, names: [&str; 2]) -> String {
    const LINES: usize = 60;
    let found = format!("{:#}\n", narrowed(found, expected));
    let expected = format!("{expected:#}\n");
    let diff = similar::TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_lines(&expected, &found);
    let text = diff.unified_diff().header(names[0], names[1]).to_string();
    let mut lines: Vec<_> = text.lines().take(LINES + 1).collect();
    if let Some(last) = lines.get_mut(LINES) {
        *last = "...";
    }
    lines.join("\n")
}

/// The value with only the keys that `like` has.
fn narrowed(value: &Value, like: &Value) -> Value {
    match (value, like) {
        (Value::Object(_), Value::Object(like)) => (like.iter())
            .map(|(key, like)| (key.clone(), narrowed(&value[key], like)))
            .collect(),
        (Value::Array(items), Value::Array(like)) if !like.is_empty() => (items.iter().enumerate())
            .map(|(index, item)| narrowed(item, &like[index.min(like.len() - 1)]))
            .collect(),
        _ => value.clone(),
    }
}
