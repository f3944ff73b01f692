//! GPU architectures, as parsed values.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An architecture such as `sm_90a` or `compute_80`.
///
/// `==` also compares the spelling. Use [`Target::same_architecture`] to ignore it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Target {
    /// The compute capability without its dot: 86 for 8.6.
    pub number: u32,
    /// `a` or `f`, if there is one.
    pub suffix: Option<Suffix>,
    /// How the name was written.
    pub spelling: Spelling,
}

/// The letter after an architecture's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Suffix {
    /// `a`: for this compute capability alone.
    Architecture,
    /// `f`: for this compute capability and later ones of its family.
    Family,
}

/// The two prefixes that name the same architecture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Spelling {
    /// `sm_80`
    Sm,
    /// `compute_80`
    Compute,
}

impl Target {
    /// The target `sm_<number><suffix>`.
    pub const fn sm(number: u32, suffix: Option<Suffix>) -> Self {
        Self {
            number,
            suffix,
            spelling: Spelling::Sm,
        }
    }

    /// Whether number and suffix are equal, however they are spelled.
    pub fn same_architecture(self, other: Self) -> bool {
        (self.number, self.suffix) == (other.number, other.suffix)
    }
}

/// The text is not the name of an architecture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a target such as sm_80, sm_90a or compute_100f")]
pub struct ParseTargetError(String);

impl FromStr for Target {
    type Err = ParseTargetError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let error = || ParseTargetError(text.to_owned());
        let (spelling, rest) = match text.split_once('_') {
            Some(("sm", rest)) => (Spelling::Sm, rest),
            Some(("compute", rest)) => (Spelling::Compute, rest),
            _ => return Err(error()),
        };
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let suffix = match &rest[digits..] {
            "" => None,
            "a" => Some(Suffix::Architecture),
            "f" => Some(Suffix::Family),
            _ => return Err(error()),
        };
        Ok(Self {
            number: rest[..digits].parse().map_err(|_| error())?,
            suffix,
            spelling,
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.spelling {
            Spelling::Sm => "sm",
            Spelling::Compute => "compute",
        };
        let suffix = match self.suffix {
            None => "",
            Some(Suffix::Architecture) => "a",
            Some(Suffix::Family) => "f",
        };
        formatter.pad(&format!("{prefix}_{}{suffix}", self.number))
    }
}

impl Serialize for Target {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse().map_err(serde::de::Error::custom)
    }
}

impl JsonSchema for Target {
    fn schema_name() -> Cow<'static, str> {
        "Target".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "pattern": "^(sm|compute)_[0-9]+[af]?$"})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(text: &str) -> Target {
        text.parse().unwrap()
    }

    #[test]
    fn names_keep_their_spelling() {
        for text in ["sm_80", "compute_80", "sm_90a", "compute_100f"] {
            assert_eq!(target(text).to_string(), text);
        }
    }

    #[test]
    fn spelling_is_no_part_of_the_architecture() {
        assert!(target("compute_90a").same_architecture(target("sm_90a")));
        assert!(!target("sm_90").same_architecture(target("sm_90a")));
        assert!(!target("sm_80").same_architecture(target("sm_86")));
    }

    #[test]
    fn other_text_is_refused() {
        for text in [
            "",
            "80",
            "sm_",
            "sm_a",
            "sm_80x",
            "sm_+8",
            "lto_75",
            "sm_99999999999",
        ] {
            assert!(text.parse::<Target>().is_err(), "{text}");
        }
    }
}
