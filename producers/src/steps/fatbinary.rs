//! The `fatbinary` step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::nvfatbin::{Entry, EntryKind, files_of};
use super::{Action, options, strings};
use crate::recipe::{Bench, Fault, FileName, Text};
use crate::{Tool, Trust};

/// Packs code into a fatbinary with the program that nvcc uses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fatbinary {
    /// A pinned version.
    pub version: String,
    /// Options, from the allow-list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    options: Vec<Text>,
    /// The entries, in order. The program takes one `id` and one `options` for all of them.
    add: Vec<Entry>,
    output: FileName,
}

impl Fatbinary {
    /// What the program takes once for all entries, with the option that gives it.
    fn shared(entry: &Entry) -> [(&'static str, &Text); 2] {
        [("--ident", &entry.id), ("--cmdline", &entry.options)]
    }
}

impl Action for Fatbinary {
    fn inputs(&self) -> Vec<&FileName> {
        files_of(&self.add)
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn tool(&self) -> Option<(Tool, &str)> {
        Some((Tool::Fatbinary, &self.version))
    }

    fn check(&self, _: Trust) -> Result<(), Fault> {
        options::FATBINARY.check(&self.options)?;
        for entry in &self.add {
            let (kind, file) = entry.only_file()?;
            let fault = match (&entry.arch, kind == EntryKind::RelocatablePtx) {
                (None, false) => "needs `arch`",
                (Some(_), true) => "takes no `arch`",
                _ if Self::shared(entry) != Self::shared(&self.add[0]) => {
                    "must have the same `id` and `options` as the first"
                }
                (Some(arch), _) if !arch.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => {
                    "has an `arch` that is not a plain word"
                }
                _ => continue,
            };
            return Err(Fault::Invalid(format!("the entry for `{file}` {fault}")));
        }
        Ok(())
    }

    fn command(&self) -> Option<Vec<String>> {
        let mut line = vec!["fatbinary".to_owned(), format!("--create={}", self.output)];
        line.extend(strings(&self.options));
        let shared = self.add.first().into_iter().flat_map(Self::shared);
        let given = shared.filter(|(_, value)| !value.is_empty());
        line.extend(given.map(|(option, value)| format!("{option}={value}")));
        line.extend(self.add.iter().filter_map(image));
        Some(line)
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        bench.run_program(self)
    }
}

fn image(entry: &Entry) -> Option<String> {
    let (kind, file) = entry.files().next()?;
    let kind = match kind {
        EntryKind::RelocatablePtx => return Some(format!("--image2=kind=reloc,file={file}")),
        EntryKind::Ptx => "ptx",
        EntryKind::Cubin => "elf",
        EntryKind::LtoIr => "nvvm",
        EntryKind::TileIr => "tileir",
    };
    let arch = entry.arch.as_ref()?;
    Some(format!("--image3=kind={kind},sm={arch},file={file}"))
}
