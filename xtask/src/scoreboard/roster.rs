//! The readers on the scoreboard.

use std::fs;
use std::time::Duration;

use anyhow::{Context, bail};
use fatconf::suite::oracle;
use fatconf::suite::subject::{Subject, Support};
use serde::Deserialize;

use super::fault::Fault;
use super::{cuobjdump, install};
use crate::workspace;

const FILE: &str = "subjects/scoreboard.yaml";
/// Long enough that neither a busy machine nor an unoptimised adapter decides a result.
const TIME: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reader {
    /// For a package, its name in the registry, and that of its adapter.
    pub name: String,
    pub source: Source,
    /// Whether its adapter reads paths from the standard input.
    #[serde(default)]
    pub batch: bool,
    #[serde(default)]
    pub supports: Support,
    #[serde(default)]
    pub faults: Vec<Fault>,
}

/// Where a reader comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Analyser,
    Oracle,
    Pip,
    Cargo,
    /// A program of this major release of LLVM, as Debian installs it.
    Llvm(u32),
}

/// The readers with these names, or all if there are no names.
pub fn load(names: &[String]) -> anyhow::Result<Vec<Reader>> {
    let mut readers: Vec<Reader> = serde_saphyr::from_str(&read(FILE)?).context(FILE)?;
    let known: Vec<_> = readers.iter().map(|reader| reader.name.as_str()).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        bail!("{FILE} has no reader {name}, only {}", known.join(", "));
    }
    readers.retain(|reader| names.is_empty() || names.contains(&reader.name));
    Ok(readers)
}

impl Reader {
    /// A package's version comes from the file that its installer obeys.
    pub fn version(&self) -> anyhow::Result<String> {
        let name = &self.name;
        let (file, prefix) = match self.source {
            Source::Analyser => return Ok(env!("CARGO_PKG_VERSION").to_owned()),
            Source::Oracle => return Ok(oracle::RELEASE.to_owned()),
            Source::Llvm(release) => return Ok(release.to_string()),
            Source::Pip => (install::REQUIREMENTS, format!("{name}==")),
            Source::Cargo => (install::MANIFEST, format!("{name} = \"=")),
        };
        let pins = read(file)?;
        let pin = pins.lines().find_map(|line| line.strip_prefix(&prefix));
        let pin = pin.with_context(|| format!("{file} has no line that starts with {prefix}"))?;
        Ok(pin.trim_end_matches('"').to_owned())
    }

    pub fn subject(&self) -> anyhow::Result<Subject> {
        let name = &self.name;
        let command = match self.source {
            Source::Analyser => return Ok(Subject::analyser()),
            Source::Oracle => cuobjdump::command()?,
            Source::Pip => format!("{} subjects/python/{name}_adapter.py", install::python()),
            Source::Cargo => install::program(name),
            Source::Llvm(release) => {
                let adapter = name.replace('-', "_");
                format!("python3 subjects/python/{adapter}_adapter.py {name}-{release}")
            }
        };
        let subject = match self.batch {
            true => Subject::batch(&command)?,
            false => Subject::command(&format!("{command} {{}}"))?,
        };
        Ok(subject.with_time_limit(TIME))
    }
}

fn read(file: &str) -> anyhow::Result<String> {
    fs::read_to_string(workspace::root().join(file)).with_context(|| format!("cannot read {file}"))
}

#[cfg(test)]
mod tests {
    use fatconf::suite::corpus::Corpus;

    use super::*;

    #[test]
    fn every_reader_is_pinned_and_its_faults_have_fixtures() {
        let corpus = Corpus::open(&workspace::root().join("corpus")).unwrap();
        for reader in load(&[]).unwrap() {
            assert!(reader.version().unwrap().starts_with(char::is_numeric));
            reader.supports.validate().unwrap();
            for fault in &reader.faults {
                let exists = (corpus.fixtures()).any(|f| f.id == fault.fixture && f.is_stored());
                assert!(exists, "{FILE} names {}, which is gone", fault.fixture);
            }
        }
    }

    #[test]
    fn readers_are_chosen_by_name() {
        assert_eq!(load(&["cubloaty".to_owned()]).unwrap().len(), 1);
        let error = load(&["cubloat".to_owned()]).err().unwrap().to_string();
        assert!(error.contains("no reader cubloat, only fatconf"), "{error}");
    }
}
