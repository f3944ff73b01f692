//! `cargo xtask release`

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, bail, ensure};
use fatconf::analyser::{Options, Source, attribute_name};
use fatconf::report::Object;
use fatconf::suite::corpus::{Corpus, Regeneration};
use fatconf::suite::{gate, write_whole};
use fatconf::text::printable_lines;
use fatconf_producers::{Pins, Tool, Toolbox, Trust, WheelSource};

use crate::{sweep, workspace};

const PINS: &str = "producers/pins.json";
const CASES: &str = "corpus/cases/release";
/// The tools that are an axis of the cases, under their names.
const PRODUCERS: [Tool; 2] = [Tool::Ptxas, Tool::NvFatbin];

/// Take in a CUDA release: pin it, add it to the release cases, and report what changed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask release 13.6")]
pub struct Args {
    /// MAJOR.MINOR. The newest patch of each tool is taken, unless one is pinned
    release: String,
}

pub fn run(args: Args) -> anyhow::Result<bool> {
    let release = numbers(&args.release).filter(|_| args.release.matches('.').count() == 1);
    let release = release.context("a release is MAJOR.MINOR, such as 13.6")?;
    let (root, toolbox) = (workspace::root(), Toolbox::from_env()?);
    if pin_missing(&toolbox, &root.join(PINS), release)? {
        // The lock takes its digests from the pins that were compiled in.
        let again = workspace::cargo()
            .args(["xtask", "release", &args.release])
            .status();
        return match again.context("cannot run cargo")?.code() {
            Some(code @ (0 | 1)) => Ok(code == 0),
            _ => bail!("the release is pinned, but was not taken in"),
        };
    }
    let mut passed = true;
    for tool in PRODUCERS {
        if let Some(version) = pinned(tool, release) {
            passed &= take_in(&toolbox, &root, tool, &version)?;
        }
    }
    if let Some(version) = pinned(Tool::Cuobjdump, release) {
        passed &= sweep::run(sweep::Args::of(version))?;
    }
    println!("`cargo xtask regen-corpus` now refreshes the coverage page.");
    Ok(passed)
}

/// The major and the minor number of a version.
fn numbers(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.split('.').map(|part| part.parse().ok());
    parts.next()?.zip(parts.next()?)
}

fn pinned(tool: Tool, release: (u32, u32)) -> Option<String> {
    let versions = Pins::built_in().versions(tool).into_iter();
    versions
        .rev()
        .find(|version| numbers(version) == Some(release))
}

/// Returns whether anything was pinned. A tool is not looked for in releases older than its pins.
fn pin_missing(toolbox: &Toolbox, file: &Path, release: (u32, u32)) -> anyhow::Result<bool> {
    let mut wheels = Vec::new();
    for tool in PRODUCERS.into_iter().chain([Tool::Cuobjdump]) {
        let oldest = Pins::built_in()
            .versions(tool)
            .first()
            .and_then(|v| numbers(v));
        if pinned(tool, release).is_none() && oldest < Some(release) {
            let version = format!("{}.{}.*", release.0, release.1);
            let package = tool.package(&version);
            wheels.push(toolbox.take_in(&WheelSource::Named { package, version })?);
        }
    }
    for wheel in &wheels {
        Pins::record(file, wheel, &[])?;
        println!("pinned {} {}", wheel.package, wheel.version);
    }
    Ok(!wheels.is_empty())
}

/// Returns whether the gate passes the version's fixtures.
fn take_in(toolbox: &Toolbox, root: &Path, tool: Tool, version: &str) -> anyhow::Result<bool> {
    let folder = root.join("corpus");
    for case in fs::read_dir(root.join(CASES))? {
        let case = case?.path();
        if let Some(text) = with_row(&fs::read_to_string(&case)?, tool, version) {
            write_whole(&case, text.as_bytes())?;
        }
    }
    let corpus = Corpus::open(&folder)?;
    for case in corpus
        .cases()
        .iter()
        .filter(|case| case.id.starts_with("release/"))
    {
        let id = format!("{}/{version}", case.id);
        if case.fixtures.iter().any(|f| f.id.starts_with(&id)) {
            let mut regeneration = Regeneration::new(toolbox, Trust::Trusted);
            regeneration.filter = &id;
            regeneration.compilers = true;
            let hint = || format!("mend the row for {version} in {CASES}, and run this again");
            regeneration.run(&folder).with_context(hint)?;
        }
    }
    let corpus = Corpus::open(&folder)?;
    let versions = Pins::built_in().versions(tool);
    let previous = versions
        .iter()
        .rev()
        .find(|v| numbers(v) < numbers(version));
    let new = Survey::of(&corpus, toolbox, tool, version)?;
    let (fixtures, failures) = (new.fixtures, new.failures.len());
    println!("{tool} {version}: {fixtures} fixtures, with {failures} failures");
    for failure in &new.failures {
        println!("{}", printable_lines(failure));
    }
    if let Some(previous) = previous {
        let old = Survey::of(&corpus, toolbox, tool, previous)?;
        for (word, more, less) in [("new since", &new, &old), ("gone since", &old, &new)] {
            let traits: Vec<_> = more.traits.difference(&less.traits).cloned().collect();
            let traits = if traits.is_empty() {
                "nothing".into()
            } else {
                traits.join(", ")
            };
            println!("  {word} {previous}: {traits}");
        }
    }
    Ok(failures == 0)
}

/// The case with a row for the version, copied from the release before it. `None` if it has one,
/// or no earlier one.
fn with_row(case: &str, tool: Tool, version: &str) -> Option<String> {
    let (release, mut lines) = (numbers(version)?, Vec::from_iter(case.lines()));
    let axis = lines
        .iter()
        .position(|line| *line == format!("  {tool}:"))?;
    let rows = lines[axis + 1..].iter().map_while(|line| {
        let (name, fields) = line.strip_prefix("    \"")?.split_once("\": ")?;
        Some((numbers(name)?, fields))
    });
    let (index, (previous, fields)) = rows.take_while(|row| row.0 <= release).enumerate().last()?;
    let toolkit = |(major, minor)| format!("{{major: {major}, minor: {minor}");
    let fields = fields.replacen(&toolkit(previous), &toolkit(release), 1);
    let row = format!("    \"{version}\": {fields}");
    lines.insert(axis + index + 2, &row);
    (previous != release).then(|| lines.join("\n") + "\n")
}

/// What one version's fixtures are like.
#[derive(Default)]
struct Survey {
    fixtures: usize,
    failures: Vec<String>,
    traits: BTreeSet<String>,
}

impl Survey {
    fn of(corpus: &Corpus, toolbox: &Toolbox, tool: Tool, version: &str) -> anyhow::Result<Self> {
        let mut survey = Self::default();
        for fixture in corpus.fixtures().filter(|f| f.case.starts_with("release/")) {
            let row = fixture.id.split('/').nth(2);
            let last_tool = fixture
                .recipe()
                .and_then(|recipe| recipe.steps.last()?.tool());
            if row != Some(version) || last_tool != Some((tool, version)) {
                continue;
            }
            survey.fixtures += 1;
            let failures = gate::fixture(corpus, fixture);
            (survey.failures).extend(failures.iter().map(|it| format!("{}: {it}", fixture.id)));
            let source = Source::from_bytes(&fixture.id, corpus.stored_bytes(fixture)?.into())?;
            let name = fixture.id.replace(&format!("/{version}"), "");
            for object in source.inspect(&Options::default()).objects {
                survey.add(&name, &object);
            }
        }
        if tool == Tool::Ptxas {
            survey
                .traits
                .extend(targets(&toolbox.fetch(tool, version)?)?);
        }
        Ok(survey)
    }

    fn add(&mut self, fixture: &str, object: &Object) {
        let (kind, codec) = (object.entry.kind, object.entry.compression);
        self.traits
            .insert(format!("{kind} with codec {codec} in {fixture}"));
        let codes = object.limitations.iter().map(|it| it.code.to_string());
        self.traits.extend(codes);
        if let Some(cubin) = &object.cubin {
            self.traits.insert(format!("ABI {}", cubin.abi));
            (self.traits).extend(cubin.mercury.then(|| "Mercury sections".to_owned()));
            let name = |&id| format!("{id:#04x} {}", attribute_name(id).unwrap_or("unnamed"));
            self.traits.extend(cubin.attribute_ids.iter().map(name));
        }
    }
}

/// The real targets that ptxas lists in its help.
fn targets(ptxas: &Path) -> anyhow::Result<Vec<String>> {
    let help = Command::new(ptxas).arg("--help").env_clear().output()?;
    ensure!(help.status.success(), "ptxas --help failed");
    let help = String::from_utf8_lossy(&help.stdout);
    let is_target = |word: &&str| word.starts_with("sm_") && !word.contains(' ');
    Ok(help
        .split('\'')
        .filter(is_target)
        .map(str::to_owned)
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_copied_from_the_release_before_it_once() {
        let row =
            |version, minor| format!("    \"{version}\": {{major: 13, minor: {minor}, abi: 8}}\n");
        let case = |rows: &[String]| format!("matrix:\n  ptxas:\n{}  build: [a]\n", rows.concat());
        let [nine, ten, eleven] = [row("13.9.1", 9), row("13.10.7", 10), row("13.11.2", 11)];
        let old = case(&[nine.clone(), eleven.clone()]);
        let new = case(&[nine, ten, eleven]);
        assert_eq!(with_row(&old, Tool::Ptxas, "13.10.7").as_ref(), Some(&new));
        assert_eq!(with_row(&new, Tool::Ptxas, "13.10.7"), None);
        assert_eq!(with_row(&old, Tool::Ptxas, "12.0.1"), None);
        assert_eq!(with_row(&old, Tool::NvFatbin, "13.10.7"), None);
    }
}
