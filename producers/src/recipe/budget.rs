//! One budget for all the recipes of a command.

use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::Value;

use super::{BuildError, Fault, Recipe, Trust};
use crate::limits;

/// The bytes that some recipes may build together, on any number of threads.
///
/// Each recipe has limits of its own, but a short case can multiply out to hundreds of recipes,
/// and what they build is kept until the command ends.
#[derive(Debug)]
pub struct Budget {
    trust: Trust,
    spent: AtomicU64,
}

impl Budget {
    /// A budget for recipes that will be built under this trust.
    ///
    /// It is an error if the sizes that they spell out, as in `zeros`, already pass it.
    pub fn for_recipes<'a>(
        recipes: impl IntoIterator<Item = &'a Recipe>,
        trust: Trust,
    ) -> Result<Self, BuildError> {
        let declared = (recipes.into_iter())
            .map(|recipe| serde_json::to_value(recipe).map_or(0, |value| declared_bytes(&value)))
            .fold(0, u64::saturating_add);
        Self::new(trust).spend(declared)?;
        Ok(Self::new(trust))
    }

    pub(super) fn new(trust: Trust) -> Self {
        let spent = AtomicU64::new(0);
        Self { trust, spent }
    }

    /// The trust that its recipes are built under.
    pub fn trust(&self) -> Trust {
        self.trust
    }

    /// Counts bytes that the caller keeps beside those built. Once this fails, it always does.
    pub fn spend(&self, bytes: u64) -> Result<(), BuildError> {
        self.charge(bytes).map_err(|fault| fault.at("budget"))
    }

    pub(super) fn charge(&self, bytes: u64) -> Result<(), Fault> {
        let (limit, remedy) = match self.trust {
            Trust::Trusted => (limits::TRUSTED_COMMAND_BYTES, "build fewer at a time"),
            Trust::Untrusted => (
                limits::UNTRUSTED_COMMAND_BYTES,
                "build fewer at a time, or pass --trust",
            ),
        };
        let bytes = bytes.min(limit + 1);
        if self.spent.fetch_add(bytes, Ordering::Relaxed) + bytes <= limit {
            return Ok(());
        }
        Err(Fault::Forbidden(format!(
            "the fixtures are over the limit of {} MiB for one command; {remedy}",
            limit >> 20
        )))
    }
}

/// The least that the pieces of content in a serialised recipe come to, in whichever step they are.
fn declared_bytes(value: &Value) -> u64 {
    let number = |value: &Value| value.as_u64().unwrap_or_default();
    let length = |value: &Value| {
        value
            .as_str()
            .map_or(0, |text| text.replace("{i}", "0").len())
    };
    let of_key = |(key, value): (&String, &Value)| match key.as_str() {
        "zeros" if value.is_u64() => number(value),
        "noise" if value.is_object() => number(&value["bytes"]),
        "repeat" if value.is_object() => {
            let round = length(&value["text"]) + length(&value["separator"]);
            number(&value["count"])
                .saturating_sub(1)
                .saturating_mul(round as u64)
        }
        _ => declared_bytes(value),
    };
    match value {
        Value::Array(items) => items
            .iter()
            .map(declared_bytes)
            .fold(0, u64::saturating_add),
        Value::Object(keys) => keys.iter().map(of_key).fold(0, u64::saturating_add),
        _ => 0,
    }
}
