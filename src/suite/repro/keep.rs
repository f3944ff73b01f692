//! Keeps what a reproduction built.

use std::path::Path;

use fatconf_producers::{Built, StepRecord};

use super::Reproduction;
use crate::suite::case::{Fixture, Made};
use crate::suite::{Error, quote, write_whole};

/// The files of one fixture.
#[derive(Clone, Debug)]
pub(super) struct Kept {
    /// The sources and each step's output, by safe relative path.
    files: Vec<(String, Vec<u8>)>,
    /// The fixture's name among them, unless a producer refused.
    output: Option<String>,
    steps: Vec<StepRecord>,
}

impl Kept {
    pub fn new(fixture: &Fixture, made: &Made, built: Option<Built>) -> Self {
        match (built, made) {
            (Some(built), _) => Self {
                files: built.files.into_iter().collect(),
                output: Some(built.output),
                steps: built.steps,
            },
            (None, Made::Bytes(bytes)) => Self {
                files: vec![(fixture.file_name(), bytes.clone())],
                output: Some(fixture.file_name()),
                steps: Vec::new(),
            },
            (None, Made::Refused(_)) => Self {
                files: (fixture
                    .recipe()
                    .into_iter()
                    .flat_map(|recipe| &recipe.files))
                .filter_map(|(name, content)| Some((name.clone(), content.as_text()?.into())))
                .collect(),
                output: None,
                steps: Vec::new(),
            },
        }
    }

    pub fn fixture(&self) -> Option<&[u8]> {
        let output = self.output.as_ref()?;
        let file = self.files.iter().find(|(name, _)| name == output);
        file.map(|(_, bytes)| bytes.as_slice())
    }

    fn script(&self, id: &str) -> String {
        let folder = quote(id.rsplit('/').next().unwrap_or(id));
        let steps: String = self.steps.iter().map(script_step).collect();
        format!(
            "#!/bin/sh\n\
             # The commands that built {id}. They need these releases on PATH;\n\
             # `fatconf tools path TOOL VERSION` says where each is.\n\
             set -e\ncd \"$(dirname \"$0\")\"/{folder}\n{steps}"
        )
    }
}

fn script_step(step: &StepRecord) -> String {
    let tool = match &step.tool {
        Some((tool, version)) => format!("{tool} {version}"),
        None => format!("fatconf's {} step", step.step),
    };
    match step.command_line() {
        Some(line) => format!("\n# {tool}\n{line}\n"),
        None => format!(
            "\n# {tool} made {}, and has no command line.\n",
            step.output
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
            if !kept.steps.is_empty() {
                write_whole(&folder.join(format!("{id}.sh")), kept.script(id).as_bytes())?;
            }
        }
        Ok(())
    }
}
