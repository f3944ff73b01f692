//! `fatconf corpus`

mod args;
mod change;
mod list;
mod show;

use std::io::Write;
use std::path::PathBuf;

use fatconf::suite::case::{Class, Fixture};
use fatconf::suite::corpus::{Corpus, ValueRange};
use fatconf::text::printable;
use serde::Serialize;

pub(super) use args::{CaseArgs, Chosen, CorpusArg, FilterArgs, one_of};

use super::Answer;
use super::output::{Table, print_json, stdout};
use super::overview::counted;

/// List, explain, extend and export the corpus
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fatconf corpus list --tag parameters")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    corpus: CorpusArg,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    List(list::Args),
    /// Explain a fixture, or each fixture of a case
    #[command(after_help = "Example:\n  fatconf corpus show target/synonym/compute_80")]
    Show {
        /// The id of a fixture or a case
        id: String,
    },
    Add(Box<change::AddArgs>),
    Regen(change::RegenArgs),
    /// Write the fixtures, expected reports and a manifest as plain files
    #[command(after_help = "Example:\n  fatconf corpus export testdata/fatconf")]
    Export {
        /// Where. No file in it is overwritten
        dir: PathBuf,
    },
    /// Say which features have a fixture, and how large each value gets
    #[command(after_help = "Example:\n  fatconf corpus coverage")]
    Coverage,
}

/// A fixture in `--json`.
#[derive(Serialize)]
struct Listed<'a> {
    id: &'a str,
    sha256: Option<&'a str>,
    bytes: Option<u64>,
    class: Class,
    tags: &'a [String],
    origin: Option<&'a str>,
    about: &'a str,
    stored: bool,
}

impl<'a> Listed<'a> {
    fn new(corpus: &'a Corpus, fixture: &'a Fixture) -> anyhow::Result<Self> {
        let locked = corpus.locked(fixture)?;
        Ok(Self {
            id: &fixture.id,
            sha256: locked.sha256.as_deref(),
            bytes: locked.bytes,
            class: fixture.class,
            tags: &fixture.tags,
            origin: fixture.origin.as_deref(),
            about: &fixture.about,
            stored: fixture.is_stored(),
        })
    }
}

pub fn run(
    Args {
        action,
        corpus,
        json,
    }: Args,
) -> anyhow::Result<Answer> {
    match action {
        Action::Add(args) => return change::add(*args, &corpus, json),
        Action::Regen(args) => return change::regen(&args, &corpus, json),
        Action::List(args) => list::run(&corpus.open()?, args, json)?,
        Action::Show { id } => show::run(&corpus.open()?, &id, json)?,
        Action::Export { dir } => export(&corpus.open()?, dir, json)?,
        Action::Coverage => coverage(&corpus.open()?, json)?,
    }
    Ok(Answer::Yes)
}

fn export(corpus: &Corpus, folder: PathBuf, json: bool) -> anyhow::Result<()> {
    let fixtures = corpus.export(&folder)?;
    let folder = folder.to_string_lossy();
    if json {
        return Ok(print_json(
            &serde_json::json!({"folder": folder, "fixtures": fixtures}),
        )?);
    }
    let mut out = stdout();
    let (fixtures, folder) = (counted(fixtures as u64, "fixture"), printable(&folder));
    writeln!(
        out,
        "exported {fixtures} to {folder}; manifest.json lists them"
    )?;
    Ok(out.flush()?)
}

fn coverage(corpus: &Corpus, json: bool) -> anyhow::Result<()> {
    const NAMED: usize = 6;
    let features = corpus.features()?;
    if json {
        return Ok(print_json(&features)?);
    }
    let mut table = Table::new(&["features", "with a fixture", "without", ""]);
    for group in &features.groups {
        let (covered, mut missing) = (group.names(true).len(), group.names(false));
        let count = missing.len();
        if count > NAMED {
            missing.splice(NAMED.., ["..."]);
        }
        table.row([
            group.name,
            &covered.to_string(),
            &count.to_string(),
            &missing.join(", "),
        ]);
    }
    let mut values = Table::new(&ValueRange::HEADINGS);
    for value in &features.values {
        values.row(value.cells());
    }
    let mut out = stdout();
    table.write(&mut out)?;
    writeln!(out)?;
    values.write(&mut out)?;
    Ok(out.flush()?)
}
