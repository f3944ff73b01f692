//! The `nvcc` step.

mod folder;

use std::env;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, options, require_trust, strings};
use crate::recipe::{Bench, Fault, FileName, Text};
use crate::{Tool, ToolError, Trust};
use folder::Folder;

/// Compiles or links CUDA C++ with nvcc and the host's g++. It needs trust.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nvcc {
    /// A pinned version.
    pub version: String,
    /// A source or an object.
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<FileName>,
    /// Several sources and objects.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    inputs: Vec<FileName>,
    /// The value of `-arch`, such as `sm_80`.
    #[serde(skip_serializing_if = "Option::is_none")]
    arch: Option<Text>,
    /// More options, from the allow-list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    options: Vec<Text>,
    output: FileName,
}

impl Action for Nvcc {
    fn inputs(&self) -> Vec<&FileName> {
        self.input.iter().chain(&self.inputs).collect()
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn tool(&self) -> Option<(Tool, &str)> {
        Some((Tool::Nvcc, &self.version))
    }

    fn check(&self, trust: Trust) -> Result<(), Fault> {
        require_trust(trust)?;
        if self.inputs().is_empty() {
            return Err(Fault::Invalid("it needs `input` or `inputs`".to_owned()));
        }
        options::check_value("arch", self.arch.as_deref().unwrap_or_default())?;
        options::NVCC.check(&self.options)
    }

    fn command(&self) -> Option<Vec<String>> {
        // Without `--keep`, names of temporary files that hold the process id reach the output.
        let mut line: Vec<_> = strings(&["nvcc", "--keep"]).collect();
        let arch = self.arch.as_deref().map(options::real_arch);
        line.extend(arch.map(|arch| format!("-arch={arch}")));
        line.extend(strings(&self.options).chain(strings(&self.inputs())));
        line.extend(strings(&["-o", self.output.as_str()]));
        Some(line)
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let compilers = [host_program("gcc")?, host_program("g++")?];
        let invocation = bench.prepare(self)?;
        let (folder, mut command) = Folder::with_nvcc(invocation.tree(), &compilers)?;
        command.args(self.command().iter().flatten().skip(1));
        for name in ["PATH", "LD_LIBRARY_PATH"] {
            command.search_path(name, users_folders(name));
        }
        // Where `gcc` is ccache, it would fail to write its cache.
        command.env("CCACHE_DISABLE", "1");
        bench.run_in(folder.scratch(), command, &invocation)
    }
}

fn users_folders(variable: &str) -> Vec<PathBuf> {
    let folders = env::var_os(variable).unwrap_or_default();
    (env::split_paths(&folders).filter(|folder| folder.is_absolute())).collect()
}

fn host_program(program: &'static str) -> Result<PathBuf, ToolError> {
    let mut candidates = users_folders("PATH").into_iter().map(|f| f.join(program));
    let tool = Tool::Nvcc;
    (candidates.find(|path| path.is_file())).ok_or(ToolError::NoHostProgram { tool, program })
}
