//! Reads a version that YAML or JSON may have taken for a number.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

#[derive(Deserialize)]
#[serde(untagged, expecting = "a version, as a number or as text")]
pub(super) enum Scalar {
    Whole(u64),
    Fraction(f64),
    Text(String),
}

impl Scalar {
    pub(super) fn parse<'de, T, D>(self) -> Result<T, D::Error>
    where
        T: FromStr<Err: Display>,
        D: Deserializer<'de>,
    {
        let text = match self {
            Self::Whole(number) => number.to_string(),
            // Unlike `Display`, this keeps the zero of 9.0.
            Self::Fraction(number) => format!("{number:?}"),
            Self::Text(text) => text,
        };
        text.parse().map_err(D::Error::custom)
    }
}
