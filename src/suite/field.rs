//! Fields of a report, named by dotted paths, and differences between them.
//!
//! A *path* has list indices (`objects.0.kind`); a *field* has none (`objects.kind`).

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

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

impl Difference {
    pub(crate) fn new(path: &str, expected: &Value, found: &Value) -> Self {
        Self {
            path: path.to_owned(),
            expected: expected.clone(),
            found: found.clone(),
        }
    }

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

/// The values of a field in every item of the lists on the way to it.
pub(crate) fn values<'a>(value: &'a Value, field: &str) -> Vec<&'a Value> {
    field.split('.').fold(vec![value], |parents, key| {
        let maps = parents.into_iter().flat_map(|parent| match parent {
            Value::Array(items) => items.as_slice(),
            map => std::slice::from_ref(map),
        });
        maps.filter_map(|map| map.get(key)).collect()
    })
}

/// Whether a field has this text in any item.
pub(crate) fn has(value: &Value, field: &str, text: &str) -> bool {
    values(value, field).iter().any(|value| **value == text)
}

/// Puts a value at a path, and makes the maps on the way. What is already there stays.
pub(crate) fn insert(value: &mut Value, path: &str, new: Value) {
    let child = match (value, path.split_once('.')) {
        (Value::Object(map), None) => {
            map.entry(path).or_insert(new);
            return;
        }
        (Value::Object(map), Some((key, rest))) => Some((
            map.entry(key).or_insert_with(|| serde_json::json!({})),
            rest,
        )),
        (Value::Array(items), Some((index, rest))) => (index
            .parse()
            .ok()
            .and_then(|index: usize| items.get_mut(index)))
        .zip(Some(rest)),
        _ => None,
    };
    if let Some((child, rest)) = child {
        insert(child, rest, new);
    }
}

/// Removes a field from every item of the lists on the way to it.
pub(crate) fn remove(value: &mut Value, field: &str) {
    match (value, field.split_once('.')) {
        (Value::Array(items), _) => items.iter_mut().for_each(|item| remove(item, field)),
        (Value::Object(map), Some((key, rest))) => {
            if let Some(child) = map.get_mut(key) {
                remove(child, rest);
            }
        }
        (Value::Object(map), None) => drop(map.shift_remove(field)),
        _ => {}
    }
}

/// The field that a path lies in.
pub fn without_indices(path: &str) -> String {
    let keys = path.split('.').filter(|part| !is_index(part));
    keys.collect::<Vec<_>>().join(".")
}

/// Whether `inner` is `outer` or lies inside it.
pub(crate) fn is_within(inner: &str, outer: &str) -> bool {
    (inner.strip_prefix(outer)).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub(crate) fn join(path: &str, part: impl fmt::Display) -> String {
    if path.is_empty() {
        part.to_string()
    } else {
        format!("{path}.{part}")
    }
}

/// Where `found` does not hold `expected`. Maps match on the keys that `expected` gives, and lists
/// in length and order.
pub fn differences(expected: &Value, found: &Value) -> Vec<Difference> {
    let mut differences = Vec::new();
    compare("", expected, found, &mut differences);
    differences
}

fn compare(path: &str, expected: &Value, found: &Value, differences: &mut Vec<Difference>) {
    match (expected, found) {
        _ if expected == found => {}
        (Value::Object(expected), Value::Object(_)) => {
            for (key, expected) in expected {
                compare(&join(path, key), expected, &found[key], differences);
            }
        }
        (Value::Array(expected), Value::Array(found)) if expected.len() == found.len() => {
            for (index, (expected, found)) in expected.iter().zip(found).enumerate() {
                compare(&join(path, index), expected, found, differences);
            }
        }
        _ => differences.push(Difference::new(path, expected, found)),
    }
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn maps_match_on_given_keys_and_lists_in_length_and_order() {
        let found = json!({"a": [{"x": 1, "y": 2}, {"x": 3}], "b": null});
        let paths = |expected| -> Vec<_> {
            (differences(&expected, &found).into_iter().map(|d| d.path)).collect()
        };
        assert!(paths(json!({"a": [{"x": 1}, {}], "b": null})).is_empty());
        assert_eq!(paths(json!({"a": [{"x": 1}]})), ["a"]);
        assert_eq!(
            paths(json!({"a": [{"x": 3}, {"x": 1}]})),
            ["a.0.x", "a.1.x"]
        );
        assert_eq!(paths(json!({"b": []})), ["b"]);
    }

    #[test]
    fn fields_reach_through_lists() {
        let mut value = json!({"a": [{"x": 1, "y": 2}, {"x": 3}]});
        assert_eq!(values(&value, "a.x"), [&json!(1), &json!(3)]);
        assert_eq!(lookup(&value, "a.1.x"), Some(&json!(3)));
        remove(&mut value, "a.x");
        assert_eq!(value, json!({"a": [{"y": 2}, {}]}));
        assert!(is_within("a.x", "a") && !is_within("a.xy", "a.x"));
    }
}
