//! The `nvjitlink` step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, file_directives, is_default, options, require_trust_or_confinement, strings};
use crate::recipe::{Bench, Fault, FileName, Text};
use crate::worker::Job;
use crate::{Tool, Trust};

/// Links PTX, LTO-IR, cubins, fatbinaries and host objects with the nvJitLink library.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NvJitLink {
    /// A pinned version.
    pub version: String,
    /// What to link. The library tells the kinds apart. LTO-IR needs the option `-lto`.
    pub inputs: Vec<FileName>,
    /// The real target, such as `sm_80`.
    arch: Text,
    /// What to make. The default is a cubin, and PTX needs the option `-lto`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub emit: Linked,
    /// More options, from the allow-list. A value follows `=`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    options: Vec<Text>,
    pub output: FileName,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Linked {
    #[default]
    Cubin,
    Ptx,
}

impl NvJitLink {
    pub fn all_options(&self) -> Vec<String> {
        let arch = options::real_arch(&self.arch);
        // The library would keep its results in the cache of an installed driver.
        let mut all = vec![format!("-arch={arch}"), "-no-cache".to_owned()];
        all.extend((self.emit == Linked::Ptx).then(|| "-ptx".to_owned()));
        all.extend(strings(&self.options));
        all
    }
}

impl Action for NvJitLink {
    fn inputs(&self) -> Vec<&FileName> {
        self.inputs.iter().collect()
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn tool(&self) -> Option<(Tool, &str)> {
        Some((Tool::NvJitLink, &self.version))
    }

    fn check(&self, trust: Trust) -> Result<(), Fault> {
        // A fatbinary carries compiler options, and a thin archive names files anywhere.
        require_trust_or_confinement(trust)?;
        file_directives::check_release(&self.version, trust)?;
        options::check_value("arch", &self.arch)?;
        options::NVJITLINK.check(&self.options)
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        bench.run_job(self, &Job::NvJitLink(self.clone()))
    }
}
