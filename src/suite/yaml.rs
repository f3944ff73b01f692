//! YAML as a tree that remembers where each value was written. Only this module calls the parser.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};
use serde_json::Value;
use serde_saphyr::{Spanned, UserMessageFormatter};

use super::{Error, limits};

/// A value, and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub at: Position,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// `text` is the value as it was written, so that `8.10` can stay `8.10`.
    Scalar {
        value: Value,
        text: String,
    },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

/// A line and a column, from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    line: u64,
    column: u64,
}

/// A mistake in a document whose name is not known yet.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub at: Position,
    pub message: String,
}

/// A mistake in a YAML file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}:{line}:{column}: {message}\n  line {line}, column {column}: {excerpt}")]
#[non_exhaustive]
pub struct YamlError {
    /// The file's name.
    pub file: String,
    /// The line, from 1.
    pub line: u64,
    /// The column, from 1.
    pub column: u64,
    /// What is wrong.
    pub message: String,
    excerpt: String,
}

/// A parsed file.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    file: String,
    pub text: String,
    pub root: Node,
}

impl Document {
    pub fn load(path: &Path) -> Result<Self, Error> {
        let read = || -> io::Result<Vec<u8>> {
            let mut bytes = Vec::new();
            let mut file = File::open(path)?.take(limits::YAML_BYTES + 1);
            file.read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        let bytes = read().map_err(Error::reading(path))?;
        Self::parse(&path.display().to_string(), &bytes)
    }

    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let text = decode(bytes).map_err(|cause| Error::Invalid(format!("{file}: {cause}")))?;
        let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
        match serde_saphyr::from_str_with_options::<Spanned<Raw>>(&text, options) {
            Ok(raw) => Ok(Self {
                file: file.to_owned(),
                root: Node::new(raw, &text),
                text,
            }),
            Err(error) => Err(syntax_mistake(&error, &text).in_file(file, &text)),
        }
    }

    pub fn error(&self, mistake: Mistake) -> Error {
        mistake.in_file(&self.file, &self.text)
    }

    /// Refuses a file from a later release before its new keys are taken for typing mistakes.
    pub fn check_version(&self, known: u32) -> Result<(), Mistake> {
        match self.root.get("schema") {
            Some(node) if node.text() != Some(&known.to_string()) => Err(node.mistake(format!(
                "this release reads `schema: {known}` only; a newer fatconf may read this file"
            ))),
            _ => Ok(()),
        }
    }
}

/// The text of a file as any editor may have saved it, with plain line ends.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() as u64 > limits::YAML_BYTES {
        return Err(format!("above the limit of {} bytes", limits::YAML_BYTES));
    }
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        let text: Result<String, _> = char::decode_utf16(units).collect();
        text.map_err(|_| "not valid UTF-16 text".to_owned())
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let valid = &bytes[..error.utf8_error().valid_up_to()];
            let line = memchr::memchr_iter(b'\n', valid).count() + 1;
            format!("line {line} is not UTF-8 text")
        })?,
    };
    let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    text = text.replace('\r', "\n");
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}

fn syntax_mistake(error: &serde_saphyr::Error, text: &str) -> Mistake {
    let at = Position::from(error.location().unwrap_or(serde_saphyr::Location::UNKNOWN));
    let rendered = error.render_with_formatter(&UserMessageFormatter);
    let cause = rendered.rsplit_once(" at line ");
    let cause = cause.map_or(rendered.as_str(), |(cause, _)| cause);
    let hint = match at.line_of(text) {
        line if line.starts_with("```") => " (remove the Markdown fence)",
        line if line.contains('\u{a0}') => " (this line has a no-break space; use a plain one)",
        line if line.contains("${") => " (inside `[...]` or `{...}`, put quotes round \"${name}\")",
        _ => "",
    };
    let message = format!("{cause}{hint}");
    Mistake { at, message }
}

impl Position {
    fn line_of(self, text: &str) -> &str {
        text.lines().nth(self.line as usize - 1).unwrap_or_default()
    }
}

impl From<serde_saphyr::Location> for Position {
    fn from(location: serde_saphyr::Location) -> Self {
        Self {
            line: location.line().max(1),
            column: location.column().max(1),
        }
    }
}

impl Mistake {
    fn in_file(self, file: &str, text: &str) -> Error {
        const EXCERPT_CHARACTERS: usize = 100;
        let line = self.at.line_of(text).trim();
        Error::Yaml(YamlError {
            file: file.to_owned(),
            line: self.at.line,
            column: self.at.column,
            message: self.message,
            excerpt: line.chars().take(EXCERPT_CHARACTERS).collect(),
        })
    }
}

impl Node {
    fn new(raw: Spanned<Raw>, source: &str) -> Self {
        let child = |raw| Self::new(raw, source);
        let content = match raw.value {
            Raw::Scalar(value) => {
                let text = match &value {
                    Value::String(text) => text.clone(),
                    Value::Null => String::new(),
                    other => written(raw.defined, source).unwrap_or_else(|| other.to_string()),
                };
                Content::Scalar { value, text }
            }
            Raw::List(items) => Content::List(items.into_iter().map(child).collect()),
            Raw::Map(pairs) => {
                let pairs = pairs.into_iter();
                Content::Map(pairs.map(|(k, v)| (child(k), child(v))).collect())
            }
        };
        Self {
            at: raw.defined.into(),
            content,
        }
    }

    pub fn scalar(at: Position, value: impl Into<Value>) -> Self {
        let value = value.into();
        let text = (value.as_str()).map_or_else(|| value.to_string(), str::to_owned);
        Self {
            at,
            content: Content::Scalar { value, text },
        }
    }

    /// A scalar as it was written.
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn value(&self) -> Option<&Value> {
        match &self.content {
            Content::Scalar { value, .. } => Some(value),
            _ => None,
        }
    }

    /// A list's items; none for anything else.
    pub fn items(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
    }

    /// A map's keys and values; none for anything else.
    pub fn pairs(&self) -> &[(Self, Self)] {
        match &self.content {
            Content::Map(pairs) => pairs,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let pair = self.pairs().iter().find(|(k, _)| k.text() == Some(key));
        pair.map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Content::Map(pairs) = &mut self.content else {
            return None;
        };
        let pair = pairs.iter_mut().find(|(k, _)| k.text() == Some(key));
        pair.map(|(_, value)| value)
    }

    /// The value of a key if there is one, or else this node: the nearest place for a message.
    pub fn near(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(self)
    }

    pub fn mistake(&self, message: impl ToString) -> Mistake {
        Mistake {
            at: self.at,
            message: message.to_string(),
        }
    }
}

fn written(location: serde_saphyr::Location, source: &str) -> Option<String> {
    let start = usize::try_from(location.span().byte_offset()?).ok()?;
    let length = usize::try_from(location.span().byte_len()?).ok()?;
    Some(source.get(start..)?.get(..length)?.to_owned())
}

/// What the parser hands over.
enum Raw {
    Scalar(Value),
    List(Vec<Spanned<Raw>>),
    Map(Vec<(Spanned<Raw>, Spanned<Raw>)>),
}

impl<'de> Deserialize<'de> for Raw {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RawVisitor)
    }
}

struct RawVisitor;

impl<'de> de::Visitor<'de> for RawVisitor {
    type Value = Raw;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a YAML value")
    }

    fn visit_unit<E>(self) -> Result<Raw, E> {
        Ok(Raw::Scalar(Value::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Raw, E> {
        Ok(Raw::Scalar(value.into()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Raw, E> {
        Ok(Raw::Scalar(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Raw, E> {
        Ok(Raw::Scalar(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Raw, E> {
        Ok(Raw::Scalar(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Raw, E> {
        Ok(Raw::Scalar(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Raw, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Raw::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Raw, A::Error> {
        let pairs = std::iter::from_fn(|| map.next_entry().transpose());
        pairs.collect::<Result<_, _>>().map(Raw::Map)
    }
}

/// A value as YAML text.
pub(crate) fn to_text(value: &impl serde::Serialize) -> Result<String, Error> {
    serde_saphyr::to_string(value)
        .map_err(|error| Error::Invalid(format!("cannot write YAML: {error}")))
}
