//! The `concat`, `patch` and `truncate` steps.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Action;
use super::place::{Place, show};
use crate::recipe::{Bench, Content, Fault, FileName, Parts};

/// Joins files and other bytes. With one part, it makes a source file the fixture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Concat {
    /// Names of files, and pieces such as `{zeros: 8}`.
    parts: Parts,
    output: FileName,
}

impl Action for Concat {
    fn inputs(&self) -> Vec<&FileName> {
        self.parts.0.files()
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        self.parts.0.bytes(&bench.files)
    }
}

/// Overwrites, inserts or removes bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    input: FileName,
    /// Where.
    at: Place,
    /// What must be there now.
    #[serde(skip_serializing_if = "Option::is_none")]
    was: Option<Content>,
    /// The new bytes.
    write: Content,
    /// How many bytes they replace, if not as many as they are. 0 inserts.
    #[serde(skip_serializing_if = "Option::is_none")]
    replace: Option<usize>,
    output: FileName,
}

impl Action for Patch {
    fn inputs(&self) -> Vec<&FileName> {
        let contents = self.was.iter().chain([&self.write]);
        let named = contents.flat_map(Content::files).chain(self.at.files());
        named.chain([&self.input]).collect()
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let files = &bench.files;
        let old = files.get(&self.input)?;
        let at = self.at.locate(old, files)?;
        let (before, rest) = old.split_at(at);
        if let Some(was) = &self.was {
            let was = was.bytes(files)?;
            if !rest.starts_with(&was) {
                let (found, was) = (show(&rest[..rest.len().min(was.len())]), show(&was));
                return Err(Fault::Invalid(format!(
                    "offset {at} holds {found}, not {was}"
                )));
            }
        }
        let new = self.write.bytes(files)?;
        let (count, size) = (self.replace.unwrap_or(new.len()), old.len());
        let after = rest.get(count..).ok_or_else(|| {
            Fault::Invalid(format!(
                "{count} bytes at offset {at} run past the {size}-byte file"
            ))
        })?;
        Ok([before, &new, after].concat())
    }
}

/// Cuts a file short.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Truncate {
    input: FileName,
    /// Where it now ends.
    at: Place,
    output: FileName,
}

impl Action for Truncate {
    fn inputs(&self) -> Vec<&FileName> {
        self.at.files().into_iter().chain([&self.input]).collect()
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let old = bench.files.get(&self.input)?;
        let at = self.at.locate(old, &bench.files)?;
        if at == old.len() {
            return Err(Fault::Invalid(format!("a cut at {at} removes nothing")));
        }
        Ok(old[..at].to_vec())
    }
}
