//! The files of a recipe, and the names that they may have.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Budget, Fault, Text};
use crate::limits;

/// A file of the recipe: a relative path inside the scratch folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct FileName(Text);

impl FileName {
    pub fn new(name: &str) -> Self {
        Self(Text(name.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        self.0.trim_start_matches("./")
    }

    /// A name goes on command lines, where tools give `-`, `@`, `,` and `=` a meaning.
    fn check(&self) -> Result<(), Fault> {
        let name = self.as_str();
        let is_plain = |c: char| c.is_alphanumeric() || "/._-+ ".contains(c);
        let parts = || name.split('/');
        let fault = if name.starts_with(['/', '~']) || parts().any(|part| part == "..") {
            "is outside the scratch folder"
        } else if name.starts_with(['-', '@', ' ']) {
            "would be read as an option"
        } else if parts().any(|part| part.is_empty() || part.starts_with('.')) {
            "has a part that is empty or begins with a dot"
        } else if !name.chars().all(is_plain) {
            "may hold only letters, digits, blanks and `/._-+`"
        } else {
            return Fault::at_most(
                name.len(),
                limits::FILE_NAME_BYTES,
                "bytes in a file's name",
            );
        };
        Err(Fault::Forbidden(format!("the path `{}` {fault}", self.0)))
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// Checks that the inputs are among the names present, and adds the output to those.
pub fn declare(
    present: &mut HashSet<String>,
    inputs: &[&FileName],
    output: &FileName,
) -> Result<(), Fault> {
    Fault::at_most(inputs.len(), limits::ITEMS_IN_STEP, "inputs")?;
    output.check()?;
    for input in inputs {
        input.check()?;
        if !present.contains(input.as_str()) {
            return Err(missing(input));
        }
    }
    let path = Path::new(output.as_str());
    let nests =
        |other: &Path| other != path && (other.starts_with(path) || path.starts_with(other));
    if let Some(other) = present.iter().find(|other| nests(Path::new(other))) {
        let reason = format!("`{output}` and `{other}` cannot both be files");
        return Err(Fault::Invalid(reason));
    }
    present.insert(output.to_string());
    Ok(())
}

fn missing(name: &FileName) -> Fault {
    Fault::Invalid(format!(
        "`{name}` is neither in `files` nor the output of an earlier step"
    ))
}

/// The files so far.
#[derive(Default)]
pub struct Files {
    map: IndexMap<String, Vec<u8>>,
    /// Replaced files count too, which bounds the work of steps that run in this process.
    bytes_made: u64,
    bytes_settled: u64,
}

impl Files {
    pub fn get(&self, name: &FileName) -> Result<&[u8], Fault> {
        let bytes = self.map.get(name.as_str()).map(Vec::as_slice);
        bytes.ok_or_else(|| missing(name))
    }

    pub fn insert(&mut self, name: &FileName, bytes: Vec<u8>) -> Result<(), Fault> {
        check_size(bytes.len() as u64)?;
        self.bytes_made += bytes.len() as u64;
        if self.bytes_made > limits::RECIPE_BYTES {
            let limit = limits::RECIPE_BYTES;
            let reason = format!("the recipe's files are over the limit of {limit} bytes");
            return Err(Fault::Forbidden(reason));
        }
        self.map.insert(name.to_string(), bytes);
        Ok(())
    }

    /// Charges what was made since the last call.
    pub fn settle(&mut self, budget: &Budget) -> Result<(), Fault> {
        let settled = std::mem::replace(&mut self.bytes_settled, self.bytes_made);
        budget.charge(self.bytes_made - settled)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        (self.map.iter()).map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    pub fn into_map(self) -> IndexMap<String, Vec<u8>> {
        self.map
    }
}

/// Checks the size of a file before it is made.
pub fn check_size(bytes: u64) -> Result<(), Fault> {
    if bytes <= limits::FILE_BYTES {
        return Ok(());
    }
    let limit = limits::FILE_BYTES;
    let reason = format!("the file would be over the limit of {limit} bytes");
    Err(Fault::Forbidden(reason))
}
