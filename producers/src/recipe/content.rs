//! Bytes, as a recipe writes them down.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Fault, FileName, Files, Text, check_size};
use crate::limits;

/// Stands for the number of the round in repeated text.
const INDEX: &str = "{i}";

/// Bytes: text, one piece, or a list of text and pieces.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Content(Vec<Piece>);

/// Bytes: a file's name, one piece, or a list of names and pieces.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Parts(pub Content);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Piece {
    /// Text, in UTF-8.
    Text(Text),
    /// Pairs of hexadecimal digits. Blanks between them are ignored.
    Hex(String),
    /// An earlier file.
    File(FileName),
    /// This many zero bytes.
    Zeros(u64),
    /// Zero bytes up to the next multiple of this.
    Align(u64),
    /// Text, many times over.
    Repeat(Repeat),
    /// Bytes without a pattern, the same on every run.
    Noise(Noise),
    /// One byte.
    U8(u8),
    /// A little-endian integer.
    U16(u16),
    /// A little-endian integer.
    U32(u32),
    /// A little-endian integer.
    U64(u64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Repeat {
    /// How many times.
    count: u64,
    /// The text. `{i}` in it counts from 0.
    text: Text,
    /// What goes between the rounds.
    #[serde(default, skip_serializing_if = "Text::is_empty")]
    separator: Text,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Noise {
    /// How many bytes.
    bytes: u64,
    /// Equal seeds give equal bytes.
    #[serde(default)]
    seed: u64,
    /// The largest value of a byte, 255 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<u8>,
}

impl Content {
    /// The text, if it is nothing but plain text.
    pub fn as_text(&self) -> Option<&str> {
        match &self.0[..] {
            [Piece::Text(text)] => Some(text),
            _ => None,
        }
    }

    pub(crate) fn files(&self) -> Vec<&FileName> {
        let files = self.0.iter().filter_map(|piece| match piece {
            Piece::File(name) => Some(name),
            _ => None,
        });
        files.collect()
    }

    pub(crate) fn bytes(&self, files: &Files) -> Result<Vec<u8>, Fault> {
        let mut out = Vec::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => append(&mut out, text.as_bytes()),
                Piece::Hex(digits) => append(&mut out, &decode(digits)?),
                Piece::File(name) => append(&mut out, files.get(name)?),
                Piece::Zeros(count) => grow(&mut out, |size| size.checked_add(*count)),
                Piece::Align(to) => {
                    grow(&mut out, |size| size.checked_next_multiple_of(1.max(*to)))
                }
                Piece::Repeat(repeat) => repeat.append_to(&mut out),
                Piece::Noise(noise) => noise.append_to(&mut out),
                Piece::U8(number) => append(&mut out, &number.to_le_bytes()),
                Piece::U16(number) => append(&mut out, &number.to_le_bytes()),
                Piece::U32(number) => append(&mut out, &number.to_le_bytes()),
                Piece::U64(number) => append(&mut out, &number.to_le_bytes()),
            }?;
        }
        Ok(out)
    }

    /// `bare` says what a string means where no key does.
    fn parse(value: Value, bare: fn(Text) -> Piece) -> serde_json::Result<Self> {
        let piece = |item: Value| match item {
            Value::Object(keys) if keys.len() != 1 => Err(Error::custom(
                "a piece has one key, such as `hex` or `repeat`; several pieces go in a list",
            )),
            Value::Object(_) => Piece::deserialize(item),
            _ => Text::deserialize(item).map(bare),
        };
        match value {
            Value::Array(items) => items.into_iter().map(piece).collect(),
            item => piece(item).map(|piece| vec![piece]),
        }
        .map(Self)
    }
}

impl Repeat {
    fn append_to(&self, out: &mut Vec<u8>) -> Result<(), Fault> {
        let limit = limits::REPEAT_COUNT as usize;
        Fault::at_most(self.count.try_into().unwrap_or(usize::MAX), limit, "rounds")?;
        if self.text.is_empty() && self.separator.is_empty() {
            return Ok(());
        }
        for round in 0..self.count {
            if round > 0 {
                append(out, self.separator.as_bytes())?;
            }
            append(out, self.text.replace(INDEX, &round.to_string()).as_bytes())?;
        }
        Ok(())
    }
}

impl Noise {
    /// The bytes come from SHA-256, since a library's random numbers may change with its version.
    fn append_to(&self, out: &mut Vec<u8>) -> Result<(), Fault> {
        let start = out.len();
        grow(out, |size| size.checked_add(self.bytes))?;
        let values = self.max.map_or(256, |max| u16::from(max) + 1);
        for (round, chunk) in (0_u64..).zip(out[start..].chunks_mut(32)) {
            let digest = Sha256::digest([self.seed, round].map(u64::to_le_bytes).as_flattened());
            for (byte, random) in chunk.iter_mut().zip(digest) {
                *byte = (u16::from(random) % values) as u8;
            }
        }
        Ok(())
    }
}

fn append(out: &mut Vec<u8>, bytes: &[u8]) -> Result<(), Fault> {
    check_size((out.len() + bytes.len()) as u64)?;
    out.extend_from_slice(bytes);
    Ok(())
}

fn grow(out: &mut Vec<u8>, new_size: impl Fn(u64) -> Option<u64>) -> Result<(), Fault> {
    let size = new_size(out.len() as u64).unwrap_or(u64::MAX);
    check_size(size)?;
    out.resize(size as usize, 0);
    Ok(())
}

fn decode(digits: &str) -> Result<Vec<u8>, Fault> {
    hex::decode(digits.split_whitespace().collect::<String>())
        .map_err(|error| Fault::Invalid(format!("`{digits}` is not hexadecimal bytes: {error}")))
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self(vec![Piece::Text(Text(text))])
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&[u8]> for Content {
    fn from(bytes: &[u8]) -> Self {
        Self(vec![Piece::Hex(hex::encode(bytes))])
    }
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(Value::deserialize(deserializer)?, Piece::Text).map_err(Error::custom)
    }
}

impl<'de> Deserialize<'de> for Parts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let file = |name: Text| Piece::File(FileName::new(&name));
        let content = Content::parse(Value::deserialize(deserializer)?, file);
        content.map(Self).map_err(Error::custom)
    }
}

impl JsonSchema for Content {
    fn schema_name() -> Cow<'static, str> {
        "Content".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let item = json_schema!({
            "anyOf": [generator.subschema_for::<Text>(), generator.subschema_for::<Piece>()],
        });
        json_schema!({"anyOf": [item, {"type": "array", "items": item}]})
    }
}

impl JsonSchema for Parts {
    fn schema_name() -> Cow<'static, str> {
        "Parts".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<Content>()
    }
}
