//! `cargo xtask plant`

mod causes;
mod reader;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use fatconf::suite::corpus::Corpus;
use fatconf::suite::run::FixtureResult;
use fatconf::suite::subject::Grade;
use serde::Serialize;
use serde_json::json;

use crate::workspace;
use reader::Reader;

/// Plant each fault in the second reader, and count those that `fatconf run` catches
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask plant Lz4")]
pub struct Args {
    /// Only faults whose names contain this
    filter: Option<String>,
    /// The corpus to measure [default: the checkout's]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Measure instead how well a run's causes name one fault, and tell three apart
    #[arg(long)]
    causes: bool,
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

    if args.causes {
        return causes::measure(&reader, &corpus, &faults, args.json);
    }

    let mut sound = reader.run(None)?.on(&corpus)?.fixtures;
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
    for result in sound.iter().filter(|r| r.score.verdict == Grade::Pass) {
        let fixture = corpus.fixtures().find(|fixture| fixture.id == result.id);
        let bytes = corpus.stored_bytes(fixture.context("a result has no fixture")?)?;
        inputs.push((&result.id, bytes));
    }
    inputs.sort_by_key(|(id, bytes)| (bytes.len(), *id));
    for (id, bytes) in inputs {
        let mut at_large: Vec<_> = (faults.iter_mut().filter(|f| f.caught_by.is_none())).collect();
        if at_large.is_empty() {
            break;
        }
        let names: Vec<_> = at_large.iter().map(|fault| fault.name.as_str()).collect();
        let changes = reader.changes(&names, &bytes)?;
        at_large.retain(|fault| changes.iter().any(|(names, _)| names.contains(&fault.name)));
        for fault in at_large {
            let mut run = reader.run(Some(&fault.name))?;
            run.filter.id.clone_from(id);
            let results = run.on(corpus)?.fixtures;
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
