//! `fatconf corpus add` and `fatconf corpus regen`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fatconf::suite::corpus::{Addition, Change, Regeneration};
use fatconf::text::{printable, printable_lines};
use fatconf_producers::Toolbox;

use super::CorpusArg;
use crate::cli::Answer;
use crate::cli::drafting::{BuildArgs, write_notes};
use crate::cli::output::{print_json, stdout};
use crate::cli::overview::counted;

/// Take a case, a source, a report or a binary into a corpus, with its recording and lock
#[derive(clap::Args)]
#[command(
    after_help = "Exits 1 if the analyser does not pass the new case, which is added all the same.\n\n\
    Example:\n  fatconf corpus add crash.fatbin --origin owner/repo#12 --corpus my-corpus"
)]
pub struct AddArgs {
    /// A case (.yaml or .yml), or any file that `repro` takes, whose expectations are then drafted
    file: PathBuf,
    /// The case's id [default: the file's name]
    #[arg(long)]
    id: Option<String>,
    /// Where the file came from. A binary needs it
    #[arg(long, value_name = "TEXT")]
    origin: Option<String>,
    /// Why it is kept
    #[arg(long, value_name = "TEXT")]
    about: Option<String>,
    /// A tag for it. May be given again
    #[arg(long)]
    tag: Vec<String>,
    /// Replace a case of the same id
    #[arg(long)]
    replace: bool,
    /// Allow nvcc steps and larger builds, and let compilers read any file
    #[arg(long)]
    trust: bool,
    /// Also add the twin in which this text of the source is replaced
    #[arg(long, value_name = "OLD=NEW", allow_hyphen_values = true)]
    control: Option<String>,
    #[command(flatten)]
    build: BuildArgs,
}

/// Rebuild the fixtures, recordings and lock of a corpus of your own
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fatconf corpus regen --corpus my-corpus --check")]
pub struct RegenArgs {
    /// A fixture's id, or text that ids must contain. Nothing else is touched
    filter: Option<String>,
    /// Write nothing, and exit 1 if anything would change
    #[arg(long)]
    check: bool,
    /// Also build the large on-demand fixtures whose recipes have not changed
    #[arg(long)]
    on_demand: bool,
    /// Also add compilers' recordings to fixtures that an earlier release built without them
    #[arg(long)]
    compilers: bool,
    /// Allow nvcc steps and larger builds, and let compilers read any file
    #[arg(long)]
    trust: bool,
}

pub fn add(args: AddArgs, corpus: &CorpusArg, json: bool) -> anyhow::Result<Answer> {
    let folder = corpus.writable()?;
    let mut addition = Addition::default();
    addition.file = args.file;
    addition.id = args.id;
    addition.origin = args.origin;
    addition.about = args.about;
    addition.tags = args.tag;
    addition.replace = args.replace;
    addition.control = args.control;
    addition.choices = args.build.choices();
    let toolbox = Toolbox::from_env()?;
    let added = addition.apply(folder, &regeneration(&toolbox, args.trust))?;
    if json {
        print_json(&added)?;
        return Ok(added.failures.is_empty().into());
    }
    let mut out = stdout();
    write_changes(&mut out, folder, &added.changes)?;
    writeln!(
        out,
        "\nThe case {} has {}.",
        added.case,
        counted(added.fixtures.len() as u64, "fixture")
    )?;
    write_notes(&mut out, &added.assumed, &added.warnings)?;
    if let Some(tool) = &added.drafted_from {
        let tool = printable(tool);
        writeln!(
            out,
            "Its expectations are drafted from {tool}. Check them, then remove `drafted_from`."
        )?;
    }
    for (id, failures) in &added.failures {
        for failure in failures {
            writeln!(
                out,
                "\n{id} does not pass yet. {}",
                printable_lines(&failure.to_string())
            )?;
        }
    }
    out.flush()?;
    Ok(added.failures.is_empty().into())
}

pub fn regen(args: &RegenArgs, corpus: &CorpusArg, json: bool) -> anyhow::Result<Answer> {
    let folder = corpus.writable()?;
    let toolbox = Toolbox::from_env()?;
    let mut regeneration = regeneration(&toolbox, args.trust);
    regeneration.filter = args.filter.as_deref().unwrap_or_default();
    regeneration.check = args.check;
    regeneration.on_demand = args.on_demand;
    regeneration.compilers = args.compilers;
    let regenerated = regeneration.run(folder)?;
    if json {
        print_json(&regenerated)?;
    } else {
        let mut out = stdout();
        write_changes(&mut out, folder, &regenerated.changes)?;
        writeln!(out, "{regenerated}")?;
        out.flush()?;
    }
    Ok((!regenerated.drifted()).into())
}

fn regeneration(toolbox: &Toolbox, trust: bool) -> Regeneration<'_> {
    let mut regeneration = Regeneration::new(toolbox, trust.into());
    regeneration.progress = &|line| drop(writeln!(io::stderr(), "{line}"));
    regeneration
}

fn write_changes(out: &mut impl Write, folder: &Path, changes: &[Change]) -> io::Result<()> {
    changes.iter().try_for_each(|change| {
        let path = folder.join(&change.file);
        writeln!(
            out,
            "{:<8} {}",
            change.kind,
            printable(&path.to_string_lossy())
        )
    })
}
