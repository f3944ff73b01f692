//! `cargo xtask shipped`

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use fatconf::report::Code;
use fatconf::suite::check::{Agreement, Census, Counts, FileCensus};
use fatconf::suite::oracle::RELEASE;
use fatconf_producers::{Pin, Toolbox};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{manual, workspace};

const LIST: &str = "corpus/shipped.yaml";
const SCHEMA: u32 = 1;
const HEADINGS: [&str; 7] = [
    "cubins",
    "PTX",
    "agreed",
    "differed",
    "not compared",
    "compared",
    "seconds",
];

/// Check the analyser against cuobjdump and compilers on real wheels, which are fetched on demand.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask shipped nvjpeg")]
pub struct Args {
    /// Only wheels whose name in corpus/shipped.yaml contains this
    filter: Option<String>,
    /// Only wheels of a few megabytes
    #[arg(long)]
    small: bool,
    /// Compare the parameters of all cubins and compile all PTX, and not a sample
    #[arg(long)]
    all: bool,
    /// The pinned release to ask
    #[arg(long, value_name = "VERSION", default_value = RELEASE)]
    cuobjdump: String,
    /// Check this build of fatconf [default: a release build of the checkout]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// Also rewrite the table in docs/oracle.md. With --all, its table of the wheels marked `whole`
    #[arg(long, conflicts_with_all = ["filter", "small", "cuobjdump"])]
    write_docs: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    schema: u32,
    wheels: Vec<Wheel>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wheel {
    name: String,
    about: String,
    #[serde(default)]
    small: bool,
    /// The manual has its figures with `--all` too.
    #[serde(default)]
    whole: bool,
    pin: Pin,
    #[serde(default)]
    expect: Vec<Expected>,
    #[serde(default)]
    allow: Vec<Allowed>,
}

/// Counts by the names that `check --json` gives them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expected {
    #[serde(default)]
    file: String,
    #[serde(default)]
    declared: BTreeMap<String, u64>,
    #[serde(default)]
    hidden: BTreeMap<String, u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Allowed {
    code: Code,
    count: u64,
    reason: String,
}

/// The part of `check --json` that is judged here.
#[derive(Deserialize, Serialize)]
struct Checked {
    verdict: Agreement,
    #[serde(flatten)]
    counts: Counts,
    differences: Vec<Value>,
    sample: Value,
    compilers: Vec<Value>,
    reasons: BTreeMap<String, u64>,
    files: Vec<FileCensus>,
    limitations: BTreeMap<Code, u64>,
}

pub fn run(args: Args) -> anyhow::Result<bool> {
    let mut wheels = load(&workspace::root().join(LIST))?;
    let filter = args.filter.as_deref().unwrap_or_default();
    wheels.retain(|wheel| wheel.name.contains(filter) && (wheel.small || !args.small));
    wheels.retain(|wheel| wheel.whole || !(args.all && args.write_docs));
    ensure!(!wheels.is_empty(), "no wheel in {LIST} matches");
    let toolbox = Toolbox::from_env()?;
    let fatconf = (args.program.clone()).map_or_else(workspace::release_fatconf, Ok)?;

    if !args.json {
        print_row("wheel", HEADINGS.map(str::to_owned), "result");
    }
    let mut passed = true;
    let (mut results, mut rows) = (Vec::new(), Vec::new());
    for wheel in &wheels {
        let path = toolbox.wheel(&wheel.pin)?;
        let started = Instant::now();
        let checked = check(&fatconf, &path, &args).with_context(|| wheel.name.clone())?;
        let faults = wheel.faults(&checked);
        passed &= faults.is_empty();
        let figures = checked.figures(started.elapsed().as_secs());
        let name = format!("{} {}", wheel.name, wheel.pin.version);
        let reasons = Vec::from_iter(wheel.allow.iter().map(|it| it.reason.as_str())).join(" ");
        rows.push([&[name][..], &figures, &[reasons]].concat());
        if args.json {
            results.push(json!({"name": wheel.name, "faults": faults, "check": checked}));
        } else {
            print(wheel, figures, &faults, &path);
        }
    }
    if args.json {
        println!("{:#}", json!({"passed": passed, "wheels": results}));
    }
    if args.write_docs && passed {
        let headings = ["wheel"]
            .into_iter()
            .chain(HEADINGS)
            .chain(["why it is partial"]);
        let task = if args.all { "shipped --all" } else { "shipped" };
        manual::write("docs/oracle.md", task, &manual::markdown(headings, rows))?;
    }
    Ok(passed)
}

/// The pin of the wheel with this name in the list.
pub fn pin(name: &str) -> anyhow::Result<Pin> {
    let mut wheels = load(&workspace::root().join(LIST))?.into_iter();
    let wheel = wheels.find(|wheel| wheel.name == name);
    Ok(wheel
        .with_context(|| format!("{LIST} has no wheel {name}"))?
        .pin)
}

fn load(path: &Path) -> anyhow::Result<Vec<Wheel>> {
    let read = || -> anyhow::Result<_> {
        let list: List = serde_saphyr::from_str(&fs::read_to_string(path)?)?;
        ensure!(list.schema == SCHEMA, "only `schema: {SCHEMA}` is known");
        for allowed in list.wheels.iter().flat_map(|wheel| &wheel.allow) {
            let code = allowed.code;
            ensure!(!allowed.reason.trim().is_empty(), "{code} needs a reason");
        }
        Ok(list.wheels)
    };
    read().with_context(|| path.display().to_string())
}

fn check(fatconf: &Path, wheel: &Path, args: &Args) -> anyhow::Result<Checked> {
    let mut command = Command::new(fatconf);
    command.args(["check", "--json", "--cuobjdump", &args.cuobjdump]);
    command.args(args.all.then_some("--all")).arg(wheel);
    let output = (command.stderr(Stdio::inherit()).output()).context("cannot run fatconf")?;
    if !matches!(output.status.code(), Some(0 | 1)) {
        bail!("`fatconf check` ended with {}", output.status);
    }
    let result: Value = serde_json::from_slice(&output.stdout)?;
    Ok(Checked::deserialize(&result["inputs"][0])?)
}

impl Wheel {
    fn faults(&self, checked: &Checked) -> Vec<String> {
        let mut faults: Vec<_> = checked.differences.iter().map(Value::to_string).collect();
        if checked.verdict != Agreement::Agrees {
            faults.push(format!("the verdict is {}", checked.verdict));
        }
        faults.extend(checked.uncompiled());
        faults.extend(self.expect.iter().flat_map(|it| it.faults(&checked.files)));
        let allowed: BTreeMap<_, _> = self.allow.iter().map(|it| (it.code, it.count)).collect();
        let codes: BTreeSet<_> = allowed.keys().chain(checked.limitations.keys()).collect();
        for code in codes {
            let count = |counts: &BTreeMap<Code, u64>| counts.get(code).copied().unwrap_or(0);
            let (found, allowed) = (count(&checked.limitations), count(&allowed));
            if found != allowed {
                faults.push(format!("{code}: {found} found, {allowed} explained"));
            }
        }
        faults
    }
}

impl Checked {
    /// One for each of [`HEADINGS`].
    fn figures(&self, seconds: u64) -> [String; 7] {
        let files = self.files.iter();
        let all: Census = files.flat_map(|file| [file.declared, file.hidden]).sum();
        let Counts {
            agreed,
            differed,
            not_compared,
            ..
        } = self.counts;
        let [cubins, ptx, agreed_cell, differed_cell, silent, seconds] =
            [all.cubins, all.ptx, agreed, differed, not_compared, seconds].map(|it| it.to_string());
        let share = 100.0 * (agreed + differed) as f64 / (agreed + differed + not_compared) as f64;
        [
            cubins,
            ptx,
            agreed_cell,
            differed_cell,
            silent,
            format!("{share:.1}%"),
            seconds,
        ]
    }

    /// What ships is valid, so a module of the sample that gave no facts is a hole in the check.
    fn uncompiled(&self) -> Option<String> {
        let compiled: u64 = self
            .compilers
            .iter()
            .filter_map(|it| it["compiled"].as_u64())
            .sum();
        let (chosen, reasons) = (&self.sample["modules_chosen"], json!(self.reasons));
        (*chosen != compiled)
            .then(|| format!("{compiled} of {chosen} modules were compiled: {reasons}"))
    }
}

impl Expected {
    fn faults(&self, files: &[FileCensus]) -> Vec<String> {
        let files = (files.iter()).filter(|file| file.members.join("/").ends_with(&self.file));
        let declared: Census = files.clone().map(|file| file.declared).sum();
        let hidden: Census = files.map(|file| file.hidden).sum();
        let mut faults = Vec::new();
        for (side, expected, census) in [
            ("declared", &self.declared, json!(declared)),
            ("hidden", &self.hidden, json!(hidden)),
        ] {
            let wrong = expected
                .iter()
                .filter(|&(key, &count)| census[key] != count);
            faults.extend(wrong.map(|(key, count)| {
                format!("{side} {key}: {} found, {count} expected", census[key])
            }));
        }
        faults
    }
}

fn print(wheel: &Wheel, figures: [String; 7], faults: &[String], path: &Path) {
    let result = if faults.is_empty() { "ok" } else { "FAILED" };
    print_row(&wheel.name, figures, result);
    if !faults.is_empty() {
        println!("  {}", wheel.about);
        faults.iter().for_each(|fault| println!("  {fault}"));
        println!("  repeat with: fatconf check '{}'", path.display());
    }
}

/// Rows appear minutes apart, so their widths cannot wait for the last.
fn print_row(name: &str, figures: [String; 7], result: &str) {
    let cells = figures.iter().zip([8, 7, 10, 10, 14, 10, 9]);
    let cells: String = cells
        .map(|(cell, width)| format!("{cell:>width$}"))
        .collect();
    println!("{name:<16}{cells}  {result}");
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wheel(name: &str) -> Wheel {
        let wheels = load(&workspace::root().join(LIST)).unwrap();
        wheels.into_iter().find(|it| it.name == name).unwrap()
    }

    fn nvjpeg_with(cubins: u64, verdict: &str, limitations: Value) -> Checked {
        let mut declared = json!(Census::default());
        declared["cubins"] = cubins.into();
        declared["ptx"] = 10.into();
        declared["cubin_kernels"] = 2750.into();
        let checked = json!({
            "verdict": verdict, "agreed": 1, "differed": 0, "not_compared": 0, "differences": [],
            "files": [{"members": ["lib.so"], "declared": declared, "hidden": Census::default()}],
            "limitations": limitations, "reasons": {},
            "sample": {"modules_chosen": 10}, "compilers": [{"compiled": 10}],
        });
        serde_json::from_value(checked).unwrap()
    }

    #[test]
    fn a_wrong_count_a_bad_verdict_and_an_unexplained_limitation_each_fail() {
        let faults = |checked| wheel("nvjpeg").faults(&checked).join("; ");
        assert_eq!(faults(nvjpeg_with(121, "agrees", json!({}))), "");
        assert_eq!(
            faults(nvjpeg_with(
                120,
                "nothing_compared",
                json!({"target_conflict": 2})
            )),
            "the verdict is nothing_compared; declared cubins: 120 found, 121 expected; \
             target_conflict: 2 found, 0 explained"
        );
    }

    #[test]
    fn a_sampled_module_that_was_not_compiled_fails() {
        let mut checked = nvjpeg_with(121, "agrees", json!({}));
        checked.compilers[0]["compiled"] = 9.into();
        assert_eq!(
            wheel("nvjpeg").faults(&checked),
            ["9 of 10 modules were compiled: {}"]
        );
    }

    #[test]
    fn an_allowance_that_is_no_longer_needed_fails() {
        let mut wheel = wheel("nvjpeg");
        wheel.allow.push(Allowed {
            code: Code::OpaquePayload,
            count: 1,
            reason: "LTO-IR".into(),
        });
        let faults = wheel.faults(&nvjpeg_with(121, "agrees", json!({})));
        assert_eq!(faults, ["opaque_payload: 0 found, 1 explained"]);
    }
}
