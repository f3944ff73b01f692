//! The `clang` step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, is_default, options, require_trust_or_confinement, strings};
use crate::recipe::{Bench, Fault, FileName, Text};
use crate::{Tool, Trust};

/// Stands in for NVIDIA's headers. It joins the recipe's files, so that the command can be repeated.
const PRELUDE_NAME: &str = "clang-cuda.h";
const PRELUDE: &str = include_str!("clang-cuda.h");

/// Compiles LLVM IR or CUDA C++ into PTX, with LLVM's own back end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Clang {
    /// A pinned version of the `ziglang` wheel.
    pub version: String,
    /// LLVM IR if it is named `*.ll` or `*.bc`, and otherwise CUDA C++.
    input: FileName,
    /// The real target, such as `sm_80`.
    arch: Text,
    /// The PTX ISA version, such as `"8.1"`. The default is 8.0, or what a later target needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    ptx: Option<Text>,
    #[serde(default, skip_serializing_if = "is_default")]
    emit: Emit,
    /// More options, from the allow-list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    options: Vec<Text>,
    output: FileName,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Emit {
    #[default]
    Ptx,
    /// LLVM bitcode for the GPU, as `-foffload-lto` embeds it.
    Bitcode,
    /// LLVM bitcode for x86-64, as an object from `-flto` is. The input must be LLVM IR.
    HostBitcode,
}

impl Clang {
    fn is_cuda(&self) -> bool {
        let name = self.input.as_str();
        !name.ends_with(".ll") && !name.ends_with(".bc")
    }

    fn arch(&self) -> String {
        options::real_arch(&self.arch).replace("compute_", "sm_")
    }

    /// Left to itself, clang takes the version of an installed CUDA, or else one from 2015.
    fn ptx_version(&self) -> &str {
        let number = self.arch.trim_matches(|c: char| !c.is_ascii_digit());
        self.ptx.as_deref().unwrap_or(match number.parse() {
            Ok(88 | 110) => "9.0",
            Ok(100_u32..) => "8.8",
            _ => "8.0",
        })
    }
}

impl Action for Clang {
    fn inputs(&self) -> Vec<&FileName> {
        vec![&self.input]
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn tool(&self) -> Option<(Tool, &str)> {
        Some((Tool::Clang, &self.version))
    }

    fn check(&self, trust: Trust) -> Result<(), Fault> {
        if self.is_cuda() && self.emit == Emit::HostBitcode {
            return Err(Fault::Invalid(
                "`host_bitcode` needs LLVM IR as its input".into(),
            ));
        }
        if self.is_cuda() {
            require_trust_or_confinement(trust)?;
        }
        options::check_value("arch", &self.arch)?;
        options::check_value("ptx", self.ptx_version())?;
        options::CLANG.check(&self.options)
    }

    fn command(&self) -> Option<Vec<String>> {
        let arch = self.arch();
        let language = if self.is_cuda() {
            format!(
                "-x cuda --cuda-device-only --cuda-gpu-arch={arch} \
                 -nocudainc -nocudalib -nostdinc -include {PRELUDE_NAME}"
            )
        } else if self.emit == Emit::HostBitcode {
            "--target=x86_64-unknown-linux-gnu".to_owned()
        } else {
            format!("--target=nvptx64-nvidia-cuda -march={arch}")
        };
        let mut line: Vec<_> = strings(&["zig", "clang"]).collect();
        line.extend(language.split(' ').map(str::to_owned));
        line.push(format!(
            "--cuda-feature=+ptx{}",
            self.ptx_version().replace('.', "")
        ));
        // Neither an installed CUDA nor the scratch folder's path may reach the output.
        line.extend(strings(&["--cuda-path=none", "-fdebug-compilation-dir=."]));
        line.extend(strings(match self.emit {
            Emit::Ptx => &["-S"],
            Emit::Bitcode | Emit::HostBitcode => &["-c", "-emit-llvm"],
        }));
        line.extend(strings(&self.options));
        line.extend(strings(&[self.input.as_str(), "-o", self.output.as_str()]));
        Some(line)
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let prelude = FileName::new(PRELUDE_NAME);
        if self.is_cuda() && bench.files.get(&prelude).is_err() {
            bench.files.insert(&prelude, PRELUDE.into())?;
        }
        bench.run_program(self)
    }
}
