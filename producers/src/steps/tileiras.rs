//! The `tileiras` step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, file_directives, options, strings};
use crate::recipe::{Bench, Fault, FileName, Text};
use crate::{Tool, Trust};

/// Compiles Tile IR bytecode into a cubin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tileiras {
    /// A pinned version.
    pub version: String,
    /// The bytecode.
    input: FileName,
    /// The real target, such as `sm_100`.
    arch: Text,
    /// More options, from the allow-list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    options: Vec<Text>,
    output: FileName,
}

impl Action for Tileiras {
    fn inputs(&self) -> Vec<&FileName> {
        vec![&self.input]
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn tool(&self) -> Option<(Tool, &str)> {
        Some((Tool::Tileiras, &self.version))
    }

    fn check(&self, trust: Trust) -> Result<(), Fault> {
        file_directives::check_release(&self.version, trust)?;
        options::check_value("arch", &self.arch)?;
        options::TILEIRAS.check(&self.options)
    }

    fn command(&self) -> Option<Vec<String>> {
        let arch = options::real_arch(&self.arch);
        let (input, output) = (self.input.as_str(), self.output.as_str());
        let mut line: Vec<_> = strings(&["tileiras", "--gpu-name", &arch]).collect();
        line.extend(strings(&self.options));
        line.extend(strings(&[input, "--output-file", output]));
        Some(line)
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        bench.run_program(self)
    }
}
