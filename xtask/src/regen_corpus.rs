//! `cargo xtask regen-corpus`

use std::fs;

use fatconf::suite::corpus::{Corpus, Regeneration};
use fatconf::suite::write_whole;
use fatconf::text::printable;
use fatconf_producers::{Toolbox, Trust};

use crate::workspace;

const COVERAGE_PAGE: &str = "docs/corpus-coverage.md";
const COVERAGE_INTRODUCTION: &str = "\
# What the corpus covers

`cargo xtask regen-corpus` writes this page, and `fatconf corpus coverage --json` gives the number of fixtures for each feature.
A limitation code counts if a stored fixture declares it. Anything else counts if the analyser finds it in a valid one.
The last table has the numbers that a reader takes from a file. A reader that keeps one in the bits under \"fits in\" is not caught.

";

/// Rebuild fixtures, recordings and the lock from the cases
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask regen-corpus target/synonym")]
pub struct Args {
    /// A fixture's id, or text that ids must contain. Nothing else is touched
    filter: Option<String>,
    /// Write nothing, and exit 1 if anything would change
    #[arg(long)]
    check: bool,
    /// Also build the large on-demand fixtures whose recipes have not changed
    #[arg(long)]
    on_demand: bool,
}

pub fn run(args: Args) -> anyhow::Result<bool> {
    let toolbox = Toolbox::from_env()?;
    let mut regeneration = Regeneration::new(&toolbox, Trust::Trusted);
    regeneration.filter = args.filter.as_deref().unwrap_or_default();
    regeneration.check = args.check;
    regeneration.on_demand = args.on_demand;
    regeneration.compilers = true;
    regeneration.progress = &|line| eprintln!("{line}");
    let corpus = workspace::root().join("corpus");
    let regenerated = regeneration.run(&corpus)?;
    for change in &regenerated.changes {
        println!("{:<8} corpus/{}", change.kind, printable(&change.file));
    }
    println!("{regenerated}");
    if regenerated.drifted() || args.filter.is_some() {
        return Ok(!regenerated.drifted());
    }
    refresh_coverage(&Corpus::open(&corpus)?, args.check)
}

/// Returns whether the page is now up to date.
fn refresh_coverage(corpus: &Corpus, check: bool) -> anyhow::Result<bool> {
    let page = format!(
        "{COVERAGE_INTRODUCTION}{}",
        corpus.features()?.to_markdown()
    );
    let path = workspace::root().join(COVERAGE_PAGE);
    if fs::read_to_string(&path).is_ok_and(|old| old.replace("\r\n", "\n") == page) {
        return Ok(true);
    }
    if check {
        println!("{COVERAGE_PAGE} would change");
    } else {
        write_whole(&path, page.as_bytes())?;
        println!("{COVERAGE_PAGE} changed");
    }
    Ok(!check)
}
