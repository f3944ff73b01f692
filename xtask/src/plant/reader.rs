//! Builds and runs the second reader.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, ensure};
use fatconf::report::Format;
use fatconf::suite::quote;
use fatconf::suite::run::Run;
use fatconf::suite::subject::{Reply, Subject};
use serde_json::Value;

use super::Fault;
use crate::workspace;

const READER: &str = "subjects/second";
const BUILD_FOLDER: &str = "target/second";
/// Far more than the reader needs, so that a busy machine cannot pass for a caught fault.
const TIME: Duration = Duration::from_secs(300);
const INPUTS: [Format; 8] = [
    Format::Fatbin,
    Format::Cubin,
    Format::Ptx,
    Format::Elf,
    Format::Pe,
    Format::Coff,
    Format::Archive,
    Format::Zip,
];

pub struct Reader(PathBuf);

impl Reader {
    pub fn build(root: &Path) -> anyhow::Result<Self> {
        let status = workspace::cargo()
            .args(["build", "--quiet", "--locked", "--target-dir", BUILD_FOLDER])
            .args(["--manifest-path", &format!("{READER}/Cargo.toml")])
            .status()
            .context("cannot run cargo")?;
        ensure!(status.success(), "{READER} cannot be built");
        Ok(Self(root.join(BUILD_FOLDER).join("debug/second-reader")))
    }

    pub fn faults(&self, root: &Path) -> anyhow::Result<Vec<Fault>> {
        let path = root.join(READER).join("invisible.yaml");
        let mut invisible: BTreeMap<String, String> =
            serde_saphyr::from_str(&fs::read_to_string(&path)?)
                .with_context(|| path.display().to_string())?;
        let list = self.ask(&["--list"])?;
        let faults = (list.lines().filter_map(|line| line.split_once('\t')))
            .map(|(name, description)| Fault {
                name: name.to_owned(),
                description: description.to_owned(),
                caught_by: None,
                unscored_on: Vec::new(),
                invisible: invisible.remove(name),
            })
            .collect();
        let unknown: Vec<_> = invisible.keys().collect();
        ensure!(
            unknown.is_empty(),
            "{}: no faults {unknown:?}",
            path.display()
        );
        Ok(faults)
    }

    fn ask(&self, arguments: &[&str]) -> anyhow::Result<String> {
        let output = Command::new(&self.0).args(arguments).output()?;
        let (status, words) = (output.status, String::from_utf8_lossy(&output.stderr));
        ensure!(status.success(), "the reader ended with {status}: {words}");
        Ok(String::from_utf8(output.stdout)?)
    }

    /// The variants that change the answer for these bytes, with the reply that they share. A
    /// variant is a fault, or several joined by `+`.
    pub fn changes(
        &self,
        variants: &[&str],
        bytes: &[u8],
    ) -> anyhow::Result<Vec<(Vec<String>, Reply)>> {
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, bytes)?;
        let lines = self.ask(&[
            "--changes",
            &variants.join(","),
            &file.path().to_string_lossy(),
        ])?;
        let change = |line: &str| {
            let (variants, answer) = line.split_once('\t').context("a line has no tab")?;
            let answer: Value = serde_json::from_str(answer)?;
            let reply = match answer["refused"].as_str() {
                Some(why) => Reply::Refused(why.to_owned()),
                None if answer.is_null() => Reply::Crashed("it panicked".to_owned()),
                None => Reply::Report(answer),
            };
            Ok((variants.split(',').map(str::to_owned).collect(), reply))
        };
        lines.lines().map(change).collect()
    }

    /// What `fatconf run` does with the reader.
    pub fn run(&self, fault: Option<&str>) -> anyhow::Result<Run> {
        let switch = fault.map_or_else(String::new, |name| format!("--fault {name}"));
        let command = format!("{} {switch} --batch", quote(&self.0.to_string_lossy()));
        let mut run = Run::new(Subject::batch(&command)?.with_time_limit(TIME));
        run.support.inputs = INPUTS.to_vec();
        run.support.declared_only = true;
        Ok(run)
    }
}
