//! `cargo xtask plant`

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, ensure};
use fatconf::report::Format;
use fatconf::suite::corpus::Corpus;
use fatconf::suite::quote;
use fatconf::suite::run::{FixtureResult, Run};
use fatconf::suite::subject::{Subject, Verdict};
use serde::Serialize;
use serde_json::json;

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

/// Plant each fault in the second reader, and count those that `fatconf run` catches
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask plant Lz4")]
pub struct Args {
    /// Only faults whose names contain this
    filter: Option<String>,
    /// The corpus to measure [default: the checkout's]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Print JSON, with the smallest fixture that catches each fault
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Fault {
    name: String,
    description: String,
    /// The smallest fixture that the sound reader passes and the faulty one fails.
    caught_by: Option<String>,
    /// Smaller fixtures on which the fault changes the report without failing it.
    unscored_on: Vec<String>,
    /// Why no valid file can show it.
    invisible: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<bool> {
    let root = workspace::root();
    let corpus = Corpus::open(&args.corpus.unwrap_or_else(|| root.join("corpus")))?;
    let reader = Reader::build(&root)?;
    let mut faults = reader.faults(&root)?;
    faults.retain(|fault| {
        fault
            .name
            .contains(args.filter.as_deref().unwrap_or_default())
    });
    ensure!(!faults.is_empty(), "no fault's name matches");

    let mut sound = reader.score(&corpus, None, "")?;
    plant_all(&reader, &corpus, &sound, &mut faults)?;
    sound.retain(|result| result.score.verdict.is_failure());

    let passed = faults.iter().all(Fault::is_accounted_for);
    if args.json {
        let left_out: Vec<_> = sound.iter().map(|result| &result.id).collect();
        let results = json!({"passed": passed, "faults": faults, "left_out": left_out});
        println!("{results:#}");
    } else {
        print(&faults, &sound);
    }
    Ok(passed)
}

/// Goes from the smallest fixture up, and scores only the faults that change its report and are
/// still at large. A whole run for each fault would give the same answer in hours.
fn plant_all(
    reader: &Reader,
    corpus: &Corpus,
    sound: &[FixtureResult],
    faults: &mut [Fault],
) -> anyhow::Result<()> {
    let mut inputs = Vec::new();
    for result in sound.iter().filter(|r| r.score.verdict == Verdict::Pass) {
        let fixture = corpus.fixtures().find(|fixture| fixture.id == result.id);
        let bytes = corpus.stored_bytes(fixture.context("a result has no fixture")?)?;
        inputs.push((&result.id, bytes));
    }
    inputs.sort_by_key(|(id, bytes)| (bytes.len(), *id));
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("input");
    for (id, bytes) in inputs {
        let mut at_large: Vec<_> = (faults.iter_mut().filter(|f| f.caught_by.is_none())).collect();
        if at_large.is_empty() {
            break;
        }
        fs::write(&file, bytes)?;
        let names: Vec<_> = at_large.iter().map(|fault| fault.name.as_str()).collect();
        let changing = reader.ask(&["--changes", &names.join(","), &file.to_string_lossy()])?;
        at_large.retain(|fault| changing.lines().any(|name| name == fault.name));
        for fault in at_large {
            let results = reader.score(corpus, Some(&fault.name), id)?;
            if results.iter().any(FixtureResult::is_new_failure) {
                fault.caught_by = Some(id.clone());
            } else {
                fault.unscored_on.push(id.clone());
            }
        }
    }
    Ok(())
}

impl Fault {
    fn is_accounted_for(&self) -> bool {
        self.caught_by.is_some() != self.invisible.is_some()
    }
}

fn print(faults: &[Fault], sound_failures: &[FixtureResult]) {
    let caught = faults.iter().filter(|f| f.caught_by.is_some()).count();
    let share = 100.0 * caught as f64 / faults.len() as f64;
    println!("{caught} of {} faults caught ({share:.1}%)", faults.len());
    for fault in faults {
        let standing = match (
            &fault.caught_by,
            &fault.invisible,
            fault.unscored_on.first(),
        ) {
            (Some(_), None, _) => continue,
            (Some(id), Some(_), _) => format!("listed as invisible, but {id} catches it"),
            (None, Some(why), _) => format!("invisible: {why}"),
            (None, None, Some(id)) => format!("SURVIVES: it shows in {id}, which lets it pass"),
            (None, None, None) => "SURVIVES: no fixture shows it".to_owned(),
        };
        println!("{}: {}\n  {standing}", fault.name, fault.description);
    }
    if !sound_failures.is_empty() {
        let count = sound_failures.len();
        println!("The reader fails {count} fixtures with no fault planted; --json lists them");
    }
}

struct Reader(PathBuf);

impl Reader {
    fn build(root: &Path) -> anyhow::Result<Self> {
        let status = workspace::cargo()
            .args(["build", "--quiet", "--locked", "--target-dir", BUILD_FOLDER])
            .args(["--manifest-path", &format!("{READER}/Cargo.toml")])
            .status()
            .context("cannot run cargo")?;
        ensure!(status.success(), "{READER} cannot be built");
        Ok(Self(root.join(BUILD_FOLDER).join("debug/second-reader")))
    }

    fn faults(&self, root: &Path) -> anyhow::Result<Vec<Fault>> {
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

    /// What `fatconf run` makes of the reader, on the fixtures that the filter selects.
    fn score(
        &self,
        corpus: &Corpus,
        fault: Option<&str>,
        filter: &str,
    ) -> anyhow::Result<Vec<FixtureResult>> {
        let switch = fault.map_or_else(String::new, |name| format!("--fault {name}"));
        let command = format!("{} {switch} {{}}", quote(&self.0.to_string_lossy()));
        let mut run = Run::new(Subject::command(&command)?.with_time_limit(TIME));
        run.support.inputs = INPUTS.to_vec();
        run.support.declared_only = true;
        run.filter.id = filter.to_owned();
        Ok(run.on(corpus)?.fixtures)
    }
}
