//! Ways to say where in a file.

use std::borrow::Cow;
use std::ops::Range;

use object::LittleEndian;
use object::elf::{FileHeader32, FileHeader64};
use object::read::elf::{FileHeader, SectionHeader};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::is_default;
use crate::recipe::{Content, Fault, FileName, Files};

/// A place in a file. A number alone is an `offset`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Place(Search);

/// A region (the file, unless a section is named), a pattern in it, and an offset from there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an offset, or a map that says where")]
struct Search {
    /// Keep to the data of this ELF section.
    #[serde(skip_serializing_if = "Option::is_none")]
    section: Option<String>,
    /// Keep to the header of this ELF section.
    #[serde(skip_serializing_if = "Option::is_none")]
    section_header: Option<String>,
    /// Start where these bytes occur.
    #[serde(skip_serializing_if = "Option::is_none")]
    find: Option<Content>,
    /// Which occurrence: 1 is the first and -1 the last. Without it there must be just one.
    #[serde(skip_serializing_if = "Option::is_none")]
    nth: Option<i64>,
    /// Bytes from the occurrence. Without `find`, from the region's start, or if negative its end.
    #[serde(default, skip_serializing_if = "is_default")]
    offset: i64,
}

impl Place {
    pub fn files(&self) -> Vec<&FileName> {
        self.0.find.iter().flat_map(Content::files).collect()
    }

    /// The offset in `bytes`, which may be their end.
    pub fn locate(&self, bytes: &[u8], files: &Files) -> Result<usize, Fault> {
        let search = &self.0;
        let region = search.region(bytes).map_err(Fault::Invalid)?;
        let anchor = match &search.find {
            Some(pattern) => {
                let found = occurrence(&bytes[region.clone()], &pattern.bytes(files)?, search.nth);
                region.start + found.map_err(Fault::Invalid)?
            }
            None if search.nth.is_some() => {
                return Err(Fault::Invalid("`nth` needs `find`".into()));
            }
            None if search.offset < 0 => region.end,
            None => region.start,
        };
        let at = anchor as i128 + i128::from(search.offset);
        let size = bytes.len();
        (usize::try_from(at).ok().filter(|&at| at <= size))
            .ok_or_else(|| Fault::Invalid(format!("offset {at} is outside the {size}-byte file")))
    }
}

impl Search {
    fn region(&self, bytes: &[u8]) -> Result<Range<usize>, String> {
        let (name, of_header) = match (&self.section, &self.section_header) {
            (None, None) => return Ok(0..bytes.len()),
            (Some(name), None) => (name, false),
            (None, Some(name)) => (name, true),
            (Some(_), Some(_)) => return Err("give `section` or `section_header`, not both".into()),
        };
        let found = match bytes.get(4) {
            Some(1) => section::<FileHeader32<LittleEndian>>(bytes, name, of_header),
            _ => section::<FileHeader64<LittleEndian>>(bytes, name, of_header),
        };
        let (start, size) = found
            .map_err(|error| format!("the file is not sound ELF: {error}"))?
            .ok_or_else(|| format!("the file has no section `{name}` with bytes"))?;
        (start.checked_add(size))
            .filter(|&end| end <= bytes.len() as u64)
            .map(|end| start as usize..end as usize)
            .ok_or_else(|| format!("the section `{name}` runs past the end of the file"))
    }
}

/// The offset and size of a section's header or data.
fn section<Elf: FileHeader<Endian = LittleEndian>>(
    bytes: &[u8],
    name: &str,
    of_header: bool,
) -> object::Result<Option<(u64, u64)>> {
    let file = Elf::parse(bytes)?;
    let table = file.sections(LittleEndian, bytes)?;
    let Some((index, header)) = table.section_by_name(LittleEndian, name.as_bytes()) else {
        return Ok(None);
    };
    let size = size_of::<Elf::SectionHeader>() as u64;
    Ok(if of_header {
        Some((
            file.e_shoff(LittleEndian).into() + index.0 as u64 * size,
            size,
        ))
    } else {
        header.file_range(LittleEndian)
    })
}

fn occurrence(bytes: &[u8], pattern: &[u8], nth: Option<i64>) -> Result<usize, String> {
    if pattern.is_empty() {
        return Err("the pattern of `find` is empty".into());
    }
    let all = || memchr::memmem::find_iter(bytes, pattern);
    let count = all().count();
    let index = match nth {
        None if count > 1 => return Err(format!("the pattern occurs {count} times: give `nth`")),
        None => 0,
        Some(0) => return Err("`nth` counts from 1, or back from -1".into()),
        Some(nth @ 1..) => nth - 1,
        Some(from_end) => count as i64 + from_end,
    };
    (usize::try_from(index)
        .ok()
        .and_then(|index| all().nth(index)))
    .ok_or_else(|| format!("the pattern {} occurs {count} times", show(pattern)))
}

/// Bytes for a message.
pub fn show(bytes: &[u8]) -> String {
    const SHOWN: usize = 32;
    let pairs: Vec<_> = bytes
        .iter()
        .take(SHOWN)
        .map(|b| format!("{b:02x}"))
        .collect();
    let more = if bytes.len() > SHOWN { " ..." } else { "" };
    format!("`{}{more}`", pairs.join(" "))
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let search = match value.as_i64() {
            Some(offset) => Search {
                offset,
                ..Search::default()
            },
            None => Search::deserialize(value).map_err(Error::custom)?,
        };
        Ok(Self(search))
    }
}

impl JsonSchema for Place {
    fn schema_name() -> Cow<'static, str> {
        "Place".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "integer"}, generator.subschema_for::<Search>()]})
    }
}
