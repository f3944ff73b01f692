//! A recipe that is being put together, before it has expectations.

use fatconf_producers::{BuildError, Recipe, Toolbox, Trust};
use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::report::{Compression, Kind, Target};
use crate::suite::Error;
use crate::suite::case::Made;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sketch {
    pub files: IndexMap<String, String>,
    pub steps: Vec<Value>,
    /// What the recipe itself settles about each object, as subsets of a report's objects.
    pub known: Vec<Value>,
}

impl Sketch {
    /// Adds a step, and returns the name of its output.
    pub fn push(&mut self, name: &str, mut step: Value, output: &str) -> String {
        step["output"] = output.into();
        self.steps.push(json!({name: step}));
        output.to_owned()
    }

    /// Packs files with nvFatbin. The identifier is fixed, so that no file's name changes the bytes.
    pub fn pack(
        &mut self,
        version: &str,
        codec: Compression,
        more: &[&str],
        entries: &[(Kind, String, Target)],
    ) -> Result<String, Error> {
        let options: &[_] = match codec {
            Compression::None => &["-64", "-compress=false"],
            Compression::Lz4 => &["-64", "-compress-all", "-compress-mode=speed"],
            Compression::Zstd => &["-64", "-compress-all", "-compress-mode=size"],
            other => return Err(Error::Invalid(format!("nvFatbin does not write {other}"))),
        };
        let entry = |(kind, file, target): &(Kind, String, Target)| {
            let target = target.to_string();
            json!({kind.name(): file, "arch": target.rsplit('_').next(), "id": "kernel"})
        };
        let add: Vec<_> = entries.iter().map(entry).collect();
        Ok(self.push(
            "nvfatbin",
            json!({"version": version, "options": ([options, more].concat()), "add": add}),
            "k.fatbin",
        ))
    }

    pub fn recipe(&self) -> Result<Recipe, Error> {
        let recipe = serde_json::from_value(json!({"files": self.files, "steps": self.steps}));
        recipe.map_err(|cause| Error::Invalid(format!("cannot make a recipe: {cause}")))
    }

    pub fn build(&self, toolbox: &Toolbox, trust: Trust) -> Result<Made, Error> {
        match self.attempt(toolbox, trust)? {
            Ok(bytes) => Ok(Made::Bytes(bytes)),
            Err(refusal @ BuildError::Refused(_)) => Ok(Made::Refused(refusal.to_string())),
            Err(error) => Err(Error::tool(error)),
        }
    }

    /// The inner error is a producer that refused, crashed or ran out of time.
    pub fn attempt(
        &self,
        toolbox: &Toolbox,
        trust: Trust,
    ) -> Result<Result<Vec<u8>, BuildError>, Error> {
        match self.recipe()?.build(toolbox, trust) {
            Ok(built) => Ok(Ok(built.into_bytes())),
            Err(
                failure @ (BuildError::Refused(_)
                | BuildError::Crashed(_)
                | BuildError::TimedOut(_)),
            ) => Ok(Err(failure)),
            Err(error) => Err(Error::tool(error)),
        }
    }
}
