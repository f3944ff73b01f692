//! The `nvcc` step.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::{env, io};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, options, require_trust, strings};
use crate::process::ScratchDir;
use crate::recipe::{Bench, Fault, FileName, Text, clean_command};
use crate::{Tool, ToolError, Trust};

/// nvcc writes the source's real path, or a hash of it, into much of what it makes. So every run on
/// a machine takes its turn in this one folder.
const FOLDER: &str = "/tmp/fatconf-nvcc";
const LOCK: &str = "/tmp/fatconf-nvcc.lock";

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
        require_on_path("gcc")?;
        require_on_path("g++")?;
        let invocation = bench.prepare(self)?;
        let _turn = wait_for_turn().map_err(|error| naming(LOCK, error))?;
        let folder = ScratchDir::at(FOLDER.into()).map_err(|error| naming(FOLDER, error))?;
        let mut command = clean_command(&link_toolkit(&invocation.path, folder.path())?);
        command.args(self.command().iter().flatten().skip(1));
        bench.run_in(&folder, &mut command, &invocation)
    }
}

fn require_on_path(program: &'static str) -> Result<(), ToolError> {
    let path = env::var_os("PATH").unwrap_or_default();
    if env::split_paths(&path).any(|folder| folder.join(program).is_file()) {
        return Ok(());
    }
    let tool = Tool::Nvcc;
    Err(ToolError::NoHostProgram { tool, program })
}

fn wait_for_turn() -> io::Result<File> {
    // Reading is enough to lock a file that another user made.
    let lock = File::create_new(LOCK).or_else(|_| File::open(LOCK))?;
    lock.lock()?;
    Ok(lock)
}

/// Gives the toolkit a fixed path too, as line information names its headers. Returns nvcc there.
fn link_toolkit(nvcc: &Path, folder: &Path) -> io::Result<PathBuf> {
    let link = folder.join(".cuda");
    #[cfg(unix)]
    std::os::unix::fs::symlink(nvcc.ancestors().nth(2).unwrap_or(nvcc), &link)?;
    Ok(link.join("bin").join(nvcc.file_name().unwrap_or_default()))
}

fn naming(path: &str, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot use {path}: {error}"))
}
