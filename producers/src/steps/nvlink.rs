//! The `nvlink` step.

use fatconf_process::{ScratchDir, ToolCommand};
use object::elf::{ELFMAG, EM_CUDA};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, options, strings};
use crate::recipe::{Bench, Fault, FileName, Text};
use crate::{Tool, Trust};

/// Links relocatable cubins into one, or LTO-IR with the option `-dlto`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nvlink {
    /// A pinned version.
    pub version: String,
    /// Cubins from `ptxas -c`. Anything else needs trust.
    inputs: Vec<FileName>,
    /// The real target, such as `sm_80`.
    arch: Text,
    /// More options, from the allow-list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    options: Vec<Text>,
    output: FileName,
}

impl Nvlink {
    /// Whether it compiles LTO-IR, which takes the libnvvm of nvcc's tree.
    fn optimises(&self) -> bool {
        let names = ["-dlto", "--dlto", "-lto", "--link-time-opt"];
        self.options.iter().any(|option| names.contains(&&**option))
    }

    /// Adds the paths that nvcc would pass.
    fn run_in_nvccs_tree(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let invocation = bench.prepare(self)?;
        let (folder, tree) = (ScratchDir::new()?, invocation.tree());
        let mut command = ToolCommand::new(&tree.join("bin/nvlink"), folder.path());
        command.args(self.command().iter().flatten().skip(1));
        command.args([
            "-nvvmpath".into(),
            tree.join("nvvm"),
            "-L".into(),
            tree.join("lib"),
        ]);
        command.args(["-lcudadevrt"]);
        bench.run_in(&folder, command, &invocation)
    }
}

impl Action for Nvlink {
    fn inputs(&self) -> Vec<&FileName> {
        self.inputs.iter().collect()
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn tool(&self) -> Option<(Tool, &str)> {
        let tool = if self.optimises() {
            Tool::Nvcc
        } else {
            Tool::Nvlink
        };
        Some((tool, &self.version))
    }

    fn check(&self, _: Trust) -> Result<(), Fault> {
        options::check_value("arch", &self.arch)?;
        options::NVLINK.check(&self.options)
    }

    fn command(&self) -> Option<Vec<String>> {
        let arch = options::real_arch(&self.arch);
        let mut line: Vec<_> = strings(&["nvlink", "--arch", &arch]).collect();
        line.extend(strings(&self.options).chain(strings(&self.inputs)));
        line.extend(strings(&["--output-file", self.output.as_str()]));
        Some(line)
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        // A fatbinary carries compiler options, and a thin archive names files anywhere.
        for input in &self.inputs {
            let is_cubin = input.as_str().ends_with(".cubin") && is_cubin(bench.files.get(input)?);
            if !is_cubin && bench.trust == Trust::Untrusted {
                let reason = format!("`{input}` is not a cubin named *.cubin, so it needs --trust");
                return Err(Fault::Forbidden(reason));
            }
        }
        if self.optimises() {
            return self.run_in_nvccs_tree(bench);
        }
        bench.run_program(self)
    }
}

fn is_cubin(bytes: &[u8]) -> bool {
    const E_MACHINE: std::ops::Range<usize> = 18..20;
    bytes.starts_with(&ELFMAG) && bytes.get(E_MACHINE) == Some(&EM_CUDA.0.to_le_bytes())
}
