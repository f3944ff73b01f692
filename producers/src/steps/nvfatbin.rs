//! The `nvfatbin` step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, options};
use crate::recipe::{Bench, Fault, FileName, Text};
use crate::worker::Job;
use crate::{Tool, Trust};

/// Packs code into a fatbinary with the nvFatbin library.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NvFatbin {
    /// A pinned version.
    pub version: String,
    /// Options for `nvFatbinCreate`, from the allow-list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<Text>,
    /// One `Add` call each, in order.
    pub add: Vec<Entry>,
    pub output: FileName,
}

/// One entry of a fatbinary. Exactly one key names its file, and so its kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// PTX text.
    #[serde(skip_serializing_if = "Option::is_none")]
    ptx: Option<FileName>,
    /// A cubin.
    #[serde(skip_serializing_if = "Option::is_none")]
    cubin: Option<FileName>,
    /// LTO-IR.
    #[serde(skip_serializing_if = "Option::is_none")]
    lto_ir: Option<FileName>,
    /// A host object from `nvcc -dc`, whose PTX is taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    relocatable_ptx: Option<FileName>,
    /// Tile IR.
    #[serde(skip_serializing_if = "Option::is_none")]
    tile_ir: Option<FileName>,
    /// The target that the entry declares, such as `80` or `90a`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arch: Option<Text>,
    /// The identifier that the entry stores.
    #[serde(default, skip_serializing_if = "Text::is_empty")]
    pub id: Text,
    /// The compiler options that the entry stores. They are data: nothing runs them.
    #[serde(default, skip_serializing_if = "Text::is_empty")]
    pub options: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    Ptx,
    Cubin,
    LtoIr,
    RelocatablePtx,
    TileIr,
}

impl Entry {
    pub fn files(&self) -> impl Iterator<Item = (EntryKind, &FileName)> {
        [
            (EntryKind::Ptx, &self.ptx),
            (EntryKind::Cubin, &self.cubin),
            (EntryKind::LtoIr, &self.lto_ir),
            (EntryKind::RelocatablePtx, &self.relocatable_ptx),
            (EntryKind::TileIr, &self.tile_ir),
        ]
        .into_iter()
        .filter_map(|(kind, file)| Some((kind, file.as_ref()?)))
    }

    pub fn only_file(&self) -> Result<(EntryKind, &FileName), Fault> {
        match self.files().collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            _ => Err(Fault::Invalid(
                "an entry needs exactly one of `ptx`, `cubin`, `lto_ir`, `relocatable_ptx` and `tile_ir`".into(),
            )),
        }
    }

    /// Checks that each key given means something to this kind of entry.
    fn check(&self) -> Result<(), Fault> {
        let (kind, file) = self.only_file()?;
        let takes_arch = !matches!(kind, EntryKind::RelocatablePtx | EntryKind::TileIr);
        let takes_options = !matches!(kind, EntryKind::RelocatablePtx | EntryKind::Cubin);
        let fault = if self.arch.is_some() != takes_arch {
            if takes_arch {
                "needs `arch`"
            } else {
                "takes no `arch`"
            }
        } else if !self.options.is_empty() && !takes_options {
            "takes no `options`"
        } else if !self.id.is_empty() && kind == EntryKind::RelocatablePtx {
            "takes no `id`"
        } else if (self.arch.iter().chain([&self.id, &self.options])).any(|s| s.contains('\0')) {
            "has a NUL in its text"
        } else {
            return Ok(());
        };
        Err(Fault::Invalid(format!("the entry for `{file}` {fault}")))
    }
}

pub fn files_of(entries: &[Entry]) -> Vec<&FileName> {
    let files = entries.iter().flat_map(Entry::files);
    files.map(|(_, file)| file).collect()
}

impl Action for NvFatbin {
    fn inputs(&self) -> Vec<&FileName> {
        files_of(&self.add)
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn tool(&self) -> Option<(Tool, &str)> {
        Some((Tool::NvFatbin, &self.version))
    }

    fn check(&self, _: Trust) -> Result<(), Fault> {
        options::NVFATBIN.check(&self.options)?;
        self.add.iter().try_for_each(Entry::check)
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        bench.run_job(self, &Job::NvFatbin(self.clone()))
    }
}
