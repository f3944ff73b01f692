//! The fields in which two objects or two kernels differ.

use serde::Serialize;
use serde_json::{Value, json};

use super::side::Item;
use crate::report::{Kernel, named_enum};

/// One field that differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What the field is about.
    pub aspect: Aspect,
    /// Its dotted path in the kernel or object.
    pub field: String,
    /// Its value in the first input.
    pub old: Value,
    /// Its value in the second input.
    pub new: Value,
}

named_enum! {
    /// What a change is about.
    Aspect {
        /// How a kernel is launched: its parameters, bounds and linkage.
        Signature = "signature",
        /// What a kernel uses: registers, memory and barriers.
        Resources = "resources",
        /// The bytes of a kernel's code, or of an object's payload.
        Code = "code",
        /// Any other fact about an object as a whole.
        Object = "object",
    }
}

pub(super) fn of_object(old: &Item, new: &Item) -> Vec<Change> {
    between(json!(old.facts), json!(new.facts), |field| match field {
        "sha256" => Aspect::Code,
        _ => Aspect::Object,
    })
}

pub(super) fn of_kernel(old: &Kernel, new: &Kernel) -> Vec<Change> {
    if old == new {
        return Vec::new();
    }
    let mut changes = between(json!(old), json!(new), |field| match field {
        "code_sha256" | "code_bytes" => Aspect::Code,
        "linkage"
        | "parameters"
        | "parameter_bytes"
        | "parameter_count"
        | "max_threads"
        | "has_hidden_parameters"
        | "required_threads"
        | "cluster" => Aspect::Signature,
        _ => Aspect::Resources,
    });
    // Paired kernels' names differ at most in a hash that changes with each build.
    changes.retain(|change| change.field != "name");
    changes
}

fn between(old: Value, new: Value, aspect_of: fn(&str) -> Aspect) -> Vec<Change> {
    let mut changes = Vec::new();
    descend("", &old, &new, &mut |field, old, new| {
        changes.push(Change {
            aspect: aspect_of(field.split('.').next().unwrap_or(field)),
            field: field.to_owned(),
            old: old.clone(),
            new: new.clone(),
        });
    });
    changes
}

/// Goes down as far as both values have the same shape.
fn descend(path: &str, old: &Value, new: &Value, found: &mut impl FnMut(&str, &Value, &Value)) {
    let child = |key: &str| match path {
        "" => key.to_owned(),
        _ => format!("{path}.{key}"),
    };
    match (old, new) {
        _ if old == new => {}
        (Value::Object(before), Value::Object(after)) => {
            let added = after.keys().filter(|key| !before.contains_key(*key));
            for key in before.keys().chain(added) {
                descend(&child(key), &old[key], &new[key], found);
            }
        }
        (Value::Array(before), Value::Array(after))
            if before.len() == after.len() && before.iter().all(Value::is_object) =>
        {
            for (index, (old, new)) in before.iter().zip(after).enumerate() {
                descend(&child(&index.to_string()), old, new, found);
            }
        }
        _ => found(path, old, new),
    }
}
