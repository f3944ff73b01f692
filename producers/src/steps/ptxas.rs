//! The `ptxas` step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, file_directives, options, strings};
use crate::recipe::{Bench, Fault, FileName, Text};
use crate::{Tool, Trust};

/// Assembles PTX into a cubin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ptxas {
    /// A pinned version.
    pub version: String,
    /// The PTX.
    input: FileName,
    /// The real target, such as `sm_80`.
    arch: Text,
    /// More options, from the allow-list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    options: Vec<Text>,
    output: FileName,
}

impl Action for Ptxas {
    fn inputs(&self) -> Vec<&FileName> {
        vec![&self.input]
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn tool(&self) -> Option<(Tool, &str)> {
        Some((Tool::Ptxas, &self.version))
    }

    fn check(&self, _: Trust) -> Result<(), Fault> {
        options::check_value("arch", &self.arch)?;
        options::PTXAS.check(&self.options)
    }

    fn command(&self) -> Option<Vec<String>> {
        let arch = options::real_arch(&self.arch);
        let (input, output) = (self.input.as_str(), self.output.as_str());
        let mut line: Vec<_> = strings(&["ptxas", "--gpu-name", &arch]).collect();
        line.extend(strings(&self.options));
        line.extend(strings(&[input, "--output-file", output]));
        Some(line)
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        file_directives::check(bench, &self.version, &self.input, &self.options)?;
        bench.run_program(self)
    }
}
