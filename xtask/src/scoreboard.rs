//! `cargo xtask scoreboard`

mod cuobjdump;
mod fault;
mod install;
mod roster;
mod table;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context;
use fatconf::suite::corpus::Corpus;
use fatconf::suite::html::Page;
use fatconf::suite::run::{Results, Run};
use fatconf::suite::write_whole;
use serde::Serialize;
use serde_json::json;

use crate::{manual, workspace};
use fault::Checked;
use roster::{Reader, Source};

/// Where the readers are installed.
pub use install::python_program;

const FOLDER: &str = "target/scoreboard";
const MANUAL: &str = "docs/scoreboard.md";
const SCHEMA_VERSION: u32 = 1;
const REMARK: &str = "The corpus and fatconf's analyser were developed together, and cuobjdump is \
    one of the sources that results are scored against, so neither column is an independent \
    measure. The corpus seeks out hard cases, and the other readers were written for narrower jobs.";

/// Install other projects' readers, and score them on the corpus beside cuobjdump and the analyser
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask scoreboard --reader cubloaty target/")]
pub struct Args {
    /// A fixture's id, or text that ids must contain
    filter: Option<String>,
    /// Only these readers of subjects/scoreboard.yaml
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    reader: Vec<String>,
    /// Where to write scoreboard.json and scoreboard.html [default: target/scoreboard]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Also rewrite the tables in docs/scoreboard.md
    #[arg(long, conflicts_with_all = ["filter", "reader"])]
    write_docs: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Be cuobjdump's adapter: print what it says of this file as a report
    #[arg(long, value_name = "FILE", exclusive = true)]
    ask_cuobjdump: Option<PathBuf>,
}

/// How one reader did.
#[derive(Serialize)]
struct Column {
    name: String,
    version: String,
    faults: Vec<Checked>,
    results: Results,
    #[serde(skip)]
    source: Source,
}

/// The answer is yes if every listed fault shows, and the analyser passes.
pub fn run(args: Args) -> anyhow::Result<bool> {
    if let Some(file) = &args.ask_cuobjdump {
        return cuobjdump::answer(file);
    }
    let output = args.output.as_ref().map(std::path::absolute).transpose()?;
    let output = output.unwrap_or_else(|| FOLDER.into());
    // With relative paths, the commands in the results can be repeated in any checkout.
    env::set_current_dir(workspace::root()).context("cannot enter the checkout")?;
    let readers = roster::load(&args.reader)?;
    let corpus = Corpus::open(Path::new("corpus"))?;
    install::all(&readers)?;
    let filter = args.filter.as_deref().unwrap_or_default();
    let columns = readers.iter().map(|reader| score(reader, &corpus, filter));
    let columns = columns.collect::<anyhow::Result<Vec<_>>>()?;

    let passed = columns.iter().all(Column::is_as_expected);
    let board = json!({"schema": SCHEMA_VERSION, "passed": passed, "readers": columns});
    let board = format!("{board:#}\n");
    let tables = table::all(&columns);
    write(output.join("scoreboard.json"), &board)?;
    let page = page(&columns).render(&corpus)?;
    write(output.join("scoreboard.html"), &page)?;
    if args.write_docs {
        manual::write(MANUAL, "scoreboard", &tables)?;
    }
    print!("{}", if args.json { board } else { tables });
    Ok(passed)
}

fn score(reader: &Reader, corpus: &Corpus, filter: &str) -> anyhow::Result<Column> {
    let version = reader.version()?;
    eprintln!("running {} {version}", reader.name);
    let mut run = Run::new(reader.subject()?);
    run.support = reader.supports.clone();
    run.filter.id = filter.to_owned();
    let results = run.on(corpus)?;
    let matched = !results.fixtures.is_empty();
    anyhow::ensure!(matched, "no stored fixture matches {filter:?}");
    let faults = reader.faults.iter().map(|fault| fault.check(&results));
    Ok(Column {
        name: reader.name.clone(),
        version,
        // A narrowed run cannot show them all. In a full one, a fixture that is gone is a failure.
        faults: (faults.filter(|fault| filter.is_empty() || fault.was_run())).collect(),
        results,
        source: reader.source,
    })
}

impl Column {
    fn is_as_expected(&self) -> bool {
        self.faults.iter().all(|fault| fault.shown)
            && (self.source != Source::Analyser || self.results.passed)
    }
}

fn page(columns: &[Column]) -> Page<'_> {
    let empty = Page::new("Scoreboard").with_remark(REMARK);
    columns.iter().fold(empty, |page, column| {
        let name = format!("{} {}", column.name, column.version);
        page.with_subject(name, &column.results)
    })
}

fn write(path: impl AsRef<Path>, text: &str) -> anyhow::Result<()> {
    write_whole(path.as_ref(), text.as_bytes())?;
    eprintln!("wrote {}", path.as_ref().display());
    Ok(())
}
