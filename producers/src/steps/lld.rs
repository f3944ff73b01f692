//! The `lld` step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, require_trust, strings};
use crate::recipe::{Bench, Fault, FileName};
use crate::{Tool, Trust};

/// Links host objects with LLVM's linker. It needs trust, as an input may be a script that names
/// other files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lld {
    /// A pinned version of the `ziglang` wheel.
    pub version: String,
    /// ELF objects, or COFF objects for a DLL.
    inputs: Vec<FileName>,
    #[serde(rename = "type")]
    file_type: FileType,
    output: FileName,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum FileType {
    /// A shared library.
    Shared,
    /// A program at a fixed address.
    Executable,
    /// A Windows library.
    Dll,
}

impl Action for Lld {
    fn inputs(&self) -> Vec<&FileName> {
        self.inputs.iter().collect()
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn tool(&self) -> Option<(Tool, &str)> {
        Some((Tool::Clang, &self.version))
    }

    fn check(&self, trust: Trust) -> Result<(), Fault> {
        require_trust(trust)
    }

    fn command(&self) -> Option<Vec<String>> {
        let (linker, output) = match self.file_type {
            FileType::Shared => ("ld.lld -shared", "--output="),
            FileType::Executable => ("ld.lld --entry=0", "--output="),
            FileType::Dll => ("lld-link -dll -noentry -timestamp:0", "-out:"),
        };
        let mut line: Vec<_> = ["zig"]
            .into_iter()
            .chain(linker.split(' '))
            .map(str::to_owned)
            .collect();
        line.extend(strings(&self.inputs));
        line.push(format!("{output}{}", self.output));
        Some(line)
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        bench.run_program(self)
    }
}
