//! Keeps what a reproduction built.

use std::path::Path;

use fatconf_producers::{Built, Step};
use indexmap::IndexMap;

use super::Reproduction;
use crate::suite::case::{Fixture, Made};
use crate::suite::{Error, quote, write_whole};

/// The files of one fixture.
#[derive(Clone, Debug)]
pub(super) struct Kept {
    /// The sources and each step's output, by safe relative path.
    files: IndexMap<String, Vec<u8>>,
    /// The fixture's name among them, unless a producer refused.
    output: Option<String>,
    /// An attached binary has none.
    script: Option<String>,
}

impl Kept {
    pub fn new(fixture: &Fixture, made: &Made, built: Option<Built>) -> Self {
        let (files, output) = match (built, made) {
            (Some(built), _) => (built.files, Some(built.output)),
            (None, Made::Bytes(bytes)) => (
                [(fixture.file_name(), bytes.clone())].into(),
                Some(fixture.file_name()),
            ),
            (None, Made::Refused(_)) => {
                let sources = fixture.recipe().and_then(|recipe| recipe.sources().ok());
                (sources.unwrap_or_default(), None)
            }
        };
        let script = fixture
            .recipe()
            .map(|recipe| script(&fixture.id, &recipe.steps));
        Self {
            files,
            output,
            script,
        }
    }

    pub fn fixture(&self) -> Option<&[u8]> {
        self.files.get(self.output.as_ref()?).map(Vec::as_slice)
    }
}

fn script(id: &str, steps: &[Step]) -> String {
    let folder = quote(id.rsplit('/').next().unwrap_or(id));
    let steps: String = steps.iter().map(script_step).collect();
    format!(
        "#!/bin/sh\n\
         # The commands for {id}. They need these releases on PATH;\n\
         # `fatconf tools path TOOL VERSION` says where each is.\n\
         set -e\n\
         # An empty entry in it would load libraries from among the case's files.\n\
         unset LD_LIBRARY_PATH\ncd \"$(dirname \"$0\")\"/{folder}\n{steps}"
    )
}

fn script_step(step: &Step) -> String {
    let tool = match step.tool() {
        Some((tool, version)) => format!("{tool} {version}"),
        None => format!("fatconf's {} step", step.name()),
    };
    match step.command_line() {
        Some(line) => format!("\n# {tool}\n{line}\n"),
        None => format!(
            "\n# {tool} makes {}, and has no command line.\n",
            step.output()
        ),
    }
}

impl Reproduction {
    /// Writes each fixture with its sources into `folder/ID/`, and the tools' command lines into
    /// `folder/ID.sh`.
    pub fn keep(&self, folder: &Path) -> Result<(), Error> {
        for fixture in &self.fixtures {
            let (id, kept) = (&fixture.id, &fixture.kept);
            for (name, bytes) in &kept.files {
                write_whole(&folder.join(id).join(name), bytes)?;
            }
            if let Some(script) = &kept.script {
                write_whole(&folder.join(format!("{id}.sh")), script.as_bytes())?;
            }
        }
        Ok(())
    }
}
