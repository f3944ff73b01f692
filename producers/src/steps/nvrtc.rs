//! The `nvrtc` step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, is_default, options, require_trust_or_confinement, strings};
use crate::recipe::{Bench, Fault, FileName, Text};
use crate::worker::Job;
use crate::{Tool, Trust};

/// Compiles CUDA C++ with the NVRTC library. It needs trust where it cannot be confined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nvrtc {
    /// A pinned version.
    pub version: String,
    /// The source. Its name is the program's name.
    pub input: FileName,
    /// Files that the source may include. CUDA's own headers need no mention.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub headers: Vec<FileName>,
    /// The target, such as `compute_80`. A cubin needs a real one, such as `sm_80`.
    arch: Text,
    /// What to make. The default is a cubin for a real target, and otherwise PTX.
    #[serde(skip_serializing_if = "Option::is_none")]
    emit: Option<Emit>,
    /// Keep the NUL that NVRTC puts after PTX, and that ptxas 13 refuses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep_nul: bool,
    /// More options, from the allow-list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    options: Vec<Text>,
    pub output: FileName,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Emit {
    Ptx,
    Cubin,
    LtoIr,
}

impl Nvrtc {
    pub fn emit(&self) -> Emit {
        let is_virtual = self.arch.starts_with("compute_");
        (self.emit).unwrap_or(if is_virtual { Emit::Ptx } else { Emit::Cubin })
    }

    pub fn all_options(&self) -> Vec<String> {
        let arch = options::real_arch(&self.arch);
        let mut all = vec![format!("--gpu-architecture={arch}")];
        all.extend((self.emit() == Emit::LtoIr).then(|| "-dlto".to_owned()));
        all.extend(strings(&self.options));
        all
    }
}

impl Action for Nvrtc {
    fn inputs(&self) -> Vec<&FileName> {
        self.headers.iter().chain([&self.input]).collect()
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn tool(&self) -> Option<(Tool, &str)> {
        Some((Tool::Nvrtc, &self.version))
    }

    fn check(&self, trust: Trust) -> Result<(), Fault> {
        require_trust_or_confinement(trust)?;
        options::check_value("arch", &self.arch)?;
        options::NVRTC.check(&self.options)
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let trusted = bench.trust == Trust::Trusted;
        // The headers are fetched only for a source that does not compile without them.
        match bench.run_job(self, &Job::Nvrtc(self.clone(), trusted, None)) {
            Err(Fault::Failed(failure)) if failure.message.contains("open source file") => {
                match bench.cuda_headers(&self.version)? {
                    None => Err(Fault::Failed(failure)),
                    headers => bench.run_job(self, &Job::Nvrtc(self.clone(), trusted, headers)),
                }
            }
            other => other,
        }
    }
}
