//! The properties of an object that a survey counts.

use std::fmt;
use std::str::FromStr;

use crate::analyser::attribute_name;
use crate::report::{
    Code, CodeVersion, Compression, Kernel, Kind, Object, ParameterRecord, Target, named_enum,
};

named_enum! {
    /// What a feature is about.
    Facet {
        /// The architecture that the entry declares.
        Target = "target",
        /// What the payload is.
        Kind = "kind",
        /// How the payload is compressed.
        Codec = "codec",
        /// A cubin's ELF ABI version.
        Abi = "abi",
        /// The CUDA release that made a cubin.
        Toolkit = "toolkit",
        /// The `.version` of PTX.
        Ptx = "ptx",
        /// The record that a kernel's parameters were read from.
        Record = "record",
        /// The id of an attribute record in a cubin.
        Attribute = "attribute",
        /// Whether the code is `declared` in a fatbinary section, or `hidden` outside them.
        Place = "place",
        /// The code of a limitation.
        Limitation = "limitation",
    }
}

/// A facet with its value, written as `record=v2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Feature(Value);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Value {
    Target(Option<Target>),
    Kind(Kind),
    Codec(Compression),
    Abi(u8),
    Toolkit(CodeVersion),
    Ptx(CodeVersion),
    Record(ParameterRecord),
    Attribute(u8),
    Place { hidden: bool },
    Limitation(Code),
}

impl Feature {
    /// Each feature of an object, once.
    pub(crate) fn all_of(object: &Object) -> Vec<Self> {
        let entry = &object.entry;
        let mut values = vec![
            Value::Target(entry.target.map(spelled_sm)),
            Value::Kind(entry.kind),
            Value::Codec(entry.compression),
            Value::Place {
                hidden: !entry.location.declared,
            },
        ];
        if let Some(cubin) = &object.cubin {
            values.push(Value::Abi(cubin.abi));
            values.extend(cubin.toolkit.map(Value::Toolkit));
            values.extend(cubin.attribute_ids.iter().copied().map(Value::Attribute));
        }
        values.extend((object.ptx.iter()).filter_map(|ptx| ptx.version.map(Value::Ptx)));
        let kernels = || object.kernels.iter().flatten();
        let records = ParameterRecord::ALL.iter().copied();
        values.extend((records.filter(|&r| kernels().any(|k| uses(k, r)))).map(Value::Record));
        values.extend(object.limitations.iter().map(|l| Value::Limitation(l.code)));
        values.sort_unstable();
        values.dedup();
        values.into_iter().map(Self).collect()
    }

    pub(crate) fn limitation(code: Code) -> Self {
        Self(Value::Limitation(code))
    }

    /// Whether a kernel counts, given that its object has this feature.
    pub(super) fn extends_to(self, kernel: &Kernel) -> bool {
        match self.0 {
            Value::Record(record) => uses(kernel, record),
            _ => true,
        }
    }

    /// The part before the `=`.
    pub fn facet(self) -> Facet {
        match self.0 {
            Value::Target(_) => Facet::Target,
            Value::Kind(_) => Facet::Kind,
            Value::Codec(_) => Facet::Codec,
            Value::Abi(_) => Facet::Abi,
            Value::Toolkit(_) => Facet::Toolkit,
            Value::Ptx(_) => Facet::Ptx,
            Value::Record(_) => Facet::Record,
            Value::Attribute(_) => Facet::Attribute,
            Value::Place { .. } => Facet::Place,
            Value::Limitation(_) => Facet::Limitation,
        }
    }

    /// The part after the `=`.
    pub fn value(self) -> String {
        match self.0 {
            Value::Target(Some(target)) => target.to_string(),
            Value::Target(None) => "none".to_owned(),
            Value::Kind(kind) => kind.to_string(),
            Value::Codec(codec) => codec.to_string(),
            Value::Abi(abi) => abi.to_string(),
            Value::Toolkit(version) | Value::Ptx(version) => version.to_string(),
            Value::Record(record) => record.to_string(),
            Value::Attribute(id) => format!("{id:#04x}"),
            Value::Place { hidden: true } => "hidden".to_owned(),
            Value::Place { hidden: false } => "declared".to_owned(),
            Value::Limitation(code) => code.to_string(),
        }
    }

    /// cuobjdump's name for an attribute id.
    pub fn attribute_name(self) -> Option<&'static str> {
        match self.0 {
            Value::Attribute(id) => attribute_name(id),
            _ => None,
        }
    }
}

pub(super) fn uses(kernel: &Kernel, record: ParameterRecord) -> bool {
    (kernel.parameters.iter().flatten()).any(|parameter| parameter.record == record)
}

fn spelled_sm(target: Target) -> Target {
    Target::sm(target.number, target.suffix)
}

impl fmt::Display for Feature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}={}", self.facet(), self.value())
    }
}

/// The text is not a feature.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{found:?} is not {expected}")]
pub struct ParseFeatureError {
    found: String,
    expected: String,
}

impl FromStr for Feature {
    type Err = ParseFeatureError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('=');
        let (facet, value) = expect(parts, text, "a feature such as record=v2")?;
        Ok(Self(match one_of(Facet::ALL, facet)? {
            Facet::Target if value == "none" => Value::Target(None),
            Facet::Target => {
                let target = expect(value.parse().ok(), value, "a target such as sm_80")?;
                Value::Target(Some(spelled_sm(target)))
            }
            Facet::Kind => Value::Kind(one_of(Kind::ALL, value)?),
            Facet::Codec => Value::Codec(one_of(Compression::ALL, value)?),
            Facet::Abi => Value::Abi(expect(value.parse().ok(), value, "an ABI such as 8")?),
            Facet::Toolkit => Value::Toolkit(version(value)?),
            Facet::Ptx => Value::Ptx(version(value)?),
            Facet::Record => Value::Record(one_of(ParameterRecord::ALL, value)?),
            Facet::Attribute => Value::Attribute(attribute_id(value)?),
            Facet::Place => Value::Place {
                hidden: one_of(&["declared", "hidden"], value)? == "hidden",
            },
            Facet::Limitation => Value::Limitation(one_of(Code::ALL, value)?),
        }))
    }
}

fn expect<T>(parsed: Option<T>, found: &str, expected: &str) -> Result<T, ParseFeatureError> {
    parsed.ok_or_else(|| ParseFeatureError {
        found: found.to_owned(),
        expected: expected.to_owned(),
    })
}

fn one_of<T: Copy + ToString>(values: &[T], text: &str) -> Result<T, ParseFeatureError> {
    let names: Vec<_> = values.iter().map(ToString::to_string).collect();
    let position = names.iter().position(|n| n.eq_ignore_ascii_case(text));
    let expected = format!("one of {}", names.join(", "));
    expect(position.map(|index| values[index]), text, &expected)
}

fn version(text: &str) -> Result<CodeVersion, ParseFeatureError> {
    let parsed = (text.split_once('.')).and_then(|(major, minor)| {
        Some(CodeVersion::new(major.parse().ok()?, minor.parse().ok()?))
    });
    expect(parsed, text, "a version such as 12.9")
}

fn attribute_id(text: &str) -> Result<u8, ParseFeatureError> {
    let short = |name: &str| name.trim_start_matches("EIATTR_").to_owned();
    let id = match text.strip_prefix("0x") {
        Some(digits) => u8::from_str_radix(digits, 16).ok(),
        None => (0..=u8::MAX).find(|&id| attribute_name(id).map(short) == Some(short(text))),
    };
    expect(id, text, "an attribute such as 0x45 or KPARAM_INFO_V2")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_are_read_back_as_they_are_written() {
        let texts = "target=sm_90a target=none kind=ptx codec=lz4 abi=7 toolkit=12.9 ptx=8.8 \
                     record=v2 attribute=0x04 place=hidden limitation=truncated";
        for text in texts.split(' ') {
            assert_eq!(text.parse::<Feature>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn synonyms_are_one_feature() {
        let feature = |text: &str| text.parse::<Feature>().unwrap();
        assert_eq!(feature("target=compute_80"), feature("target=sm_80"));
        let by_name = feature("attribute=EIATTR_KPARAM_INFO_V2");
        assert_eq!(by_name, feature("attribute=0x45"));
    }

    #[test]
    fn a_mistake_is_answered_with_the_choices() {
        let error = "codec=gzip".parse::<Feature>().unwrap_err();
        assert_eq!(
            error.to_string(),
            "\"gzip\" is not one of none, lz4, zstd, zlib"
        );
    }
}
