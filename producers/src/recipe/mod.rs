//! Recipes: source files and the steps that turn them into a fixture.

mod bench;
mod budget;
mod content;
mod error;
mod files;
mod scalar;

use std::collections::HashSet;

pub(crate) use bench::Bench;
pub use budget::Budget;
pub use content::Content;
pub(crate) use content::Parts;
pub(crate) use error::Fault;
pub use error::{BuildError, Failure};
pub(crate) use files::{FileName, Files, check_size};
use indexmap::IndexMap;
pub(crate) use scalar::Text;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Pin, Pins, Step, Tool, ToolError, Toolbox, limits, steps};

/// Whether a recipe's author may run code on this machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// A stranger's: its tools may read no other file, and a step that cannot be held to that is
    /// forbidden.
    Untrusted,
    /// The user's or the project's own.
    Trusted,
}

impl From<bool> for Trust {
    fn from(trusted: bool) -> Self {
        if trusted {
            Self::Trusted
        } else {
            Self::Untrusted
        }
    }
}

/// Source files, and steps. The last step's output is the fixture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// The files that exist before the first step, by name.
    #[serde(default)]
    pub files: IndexMap<String, Content>,
    /// The steps, in order.
    pub steps: Vec<Step>,
}

/// What a recipe made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The fixture's name among the files.
    pub output: String,
    /// The sources, and the output of each step. A name is a safe relative path.
    pub files: IndexMap<String, Vec<u8>>,
    /// What each step did.
    pub steps: Vec<StepRecord>,
}

impl Built {
    /// The fixture.
    pub fn bytes(&self) -> &[u8] {
        &self.files[&self.output]
    }

    /// The fixture, without the other files.
    pub fn into_bytes(mut self) -> Vec<u8> {
        self.files.swap_remove(&self.output).unwrap_or_default()
    }
}

/// What one step did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StepRecord {
    /// The step's key, such as `ptxas` or `patch`.
    pub step: &'static str,
    /// The tool and version that it used.
    pub tool: Option<(Tool, String)>,
    /// The program's name and arguments, to be run beside the files. A library call or a step of
    /// our own has none.
    pub command: Option<Vec<String>>,
    /// The file that it wrote.
    pub output: String,
}

impl StepRecord {
    /// The command, quoted for a POSIX shell.
    pub fn command_line(&self) -> Option<String> {
        steps::quoted(self.command.as_ref()?)
    }
}

impl Recipe {
    /// The name of the fixture's file. A recipe without steps has none.
    pub fn output(&self) -> Option<&str> {
        self.steps.last().map(Step::output)
    }

    /// Each tool and version that the steps use, once, in order of first use.
    pub fn tools(&self) -> Vec<(Tool, &str)> {
        let mut seen = HashSet::new();
        let tools = self.steps.iter().filter_map(Step::tool);
        tools.filter(|&tool| seen.insert(tool)).collect()
    }

    /// The wheels that the steps need, once each and sorted. This needs no network.
    pub fn pins(&self, known: &Pins) -> Result<Vec<Pin>, ToolError> {
        let mut pins = Vec::new();
        for (tool, version) in self.tools() {
            pins.extend(known.release(tool, version)?.pins);
        }
        pins.sort();
        pins.dedup();
        Ok(pins)
    }

    /// Checks names, options, counts and trust. It runs and fetches nothing.
    pub fn validate(&self, trust: Trust) -> Result<(), BuildError> {
        self.check_counts().map_err(|fault| fault.at("recipe"))?;
        let mut present = HashSet::new();
        for (name, content) in &self.files {
            let name = FileName::new(name);
            (files::declare(&mut present, &content.files(), &name))
                .map_err(|fault| fault.at("files"))?;
        }
        for (index, step) in self.steps.iter().enumerate() {
            let action = step.action();
            (files::declare(&mut present, &action.inputs(), action.output()))
                .and_then(|()| action.check(trust))
                .map_err(|fault| fault.at(&place(index, step)))?;
        }
        Ok(())
    }

    /// Validates the recipe, fetches its tools, and runs its steps.
    pub fn build(&self, toolbox: &Toolbox, trust: Trust) -> Result<Built, BuildError> {
        self.build_within(toolbox, &Budget::new(trust))
    }

    /// Like [`build`](Self::build), as one of several recipes that share a budget.
    pub fn build_within(&self, toolbox: &Toolbox, budget: &Budget) -> Result<Built, BuildError> {
        let trust = budget.trust();
        self.validate(trust)?;
        budget.spend(0)?;
        self.pins(toolbox.pins())?;
        let mut bench = Bench::new(self.source_files(budget)?, toolbox, trust);
        let mut records = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            (bench.perform(step.action()))
                .and_then(|()| bench.files.settle(budget))
                .map_err(|fault| fault.at(&place(index, step)))?;
            records.push(StepRecord {
                step: step.name(),
                tool: step.tool().map(|(tool, version)| (tool, version.into())),
                command: step.action().command(),
                output: step.output().to_owned(),
            });
        }
        Ok(Built {
            output: self.output().unwrap_or_default().to_owned(),
            files: bench.files.into_map(),
            steps: records,
        })
    }

    /// The bytes of `files`, by names that are safe relative paths. This runs nothing.
    pub fn sources(&self) -> Result<IndexMap<String, Vec<u8>>, BuildError> {
        self.validate(Trust::Trusted)?;
        self.source_files(&Budget::new(Trust::Trusted))
            .map(Files::into_map)
    }

    fn source_files(&self, budget: &Budget) -> Result<Files, BuildError> {
        let mut files = Files::default();
        for (name, content) in &self.files {
            (content.bytes(&files))
                .and_then(|bytes| files.insert(&FileName::new(name), bytes))
                .and_then(|()| files.settle(budget))
                .map_err(|fault| fault.at(&format!("file `{name}`")))?;
        }
        Ok(files)
    }

    fn check_counts(&self) -> Result<(), Fault> {
        if self.steps.is_empty() {
            return Err(Fault::Invalid("it has no steps".to_owned()));
        }
        Fault::at_most(self.steps.len(), limits::STEPS, "steps")?;
        Fault::at_most(self.files.len(), limits::SOURCE_FILES, "files")
    }
}

fn place(index: usize, step: &Step) -> String {
    format!("step {} ({})", index + 1, step.name())
}
