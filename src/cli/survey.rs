//! `fatconf survey`

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{bail, ensure};
use fatconf::analyser::Options;
use fatconf::report::Search;
use fatconf::text::printable;
use fatconf::triage::survey::{Feature, File, Partial, Survey, Tally};

use super::Answer;
use super::output::{Table, print_json, stdout};
use super::progress::Progress;

/// Count targets, codecs, toolkits, parameter records and more in folders, wheels and libraries.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fatconf survey site-packages --with record=v2")]
pub struct Args {
    /// Files, or folders to walk
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// List the files whose objects have this feature, as the survey writes it: target=sm_90a,
    /// codec=zstd, record=v2. Repeat it to ask for several at once. Exits 1 if there are none
    #[arg(long, value_name = "FEATURE")]
    with: Vec<Feature>,
    /// Keep to the fatbinary sections
    #[arg(long)]
    declared: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// How many files are shown, unless files were asked for.
const MAX_FILES_SHOWN: usize = 20;

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let mut options = Options::default();
    if args.declared {
        options.search = Search::Declared;
    }
    let listing = !args.with.is_empty();
    let mut survey = Survey::new(args.with, options);
    let progress = Progress::counting("objects");
    for path in &args.paths {
        survey.add(path, || progress.add_one());
    }
    drop(progress);
    if let Some(failure) = survey.system_failure() {
        bail!("{failure}");
    }

    for unreadable in &survey.unreadable {
        writeln!(io::stderr(), "skipped: {}", printable(&unreadable.error))?;
    }
    write_partial(&mut io::stderr(), &survey.partial)?;
    let read_any = survey.total.files + survey.passed_over > 0 || !survey.partial.is_empty();
    ensure!(
        read_any || survey.unreadable.is_empty(),
        "no file could be read"
    );
    if args.json {
        print_json(&survey)?;
    } else {
        write_survey(&survey, listing)?;
    }
    Ok((!listing || !survey.files.is_empty()).into())
}

fn write_survey(survey: &Survey, listing: bool) -> io::Result<()> {
    let mut out = stdout();
    if listing && !survey.files.is_empty() {
        write_files(&mut out, survey.files.iter().collect(), usize::MAX)?;
    } else if !survey.files.is_empty() {
        write_features(&mut out, survey)?;
        write_files(&mut out, survey.files.iter().collect(), MAX_FILES_SHOWN)?;
    }
    let total = survey.total;
    let partial = match survey.partial.len() {
        0 => String::new(),
        count => format!(" {count} partial,"),
    };
    writeln!(
        out,
        "Files: {} counted, {} passed over,{partial} {} unreadable. Objects: {}. Kernels: {}.",
        total.files,
        survey.passed_over,
        survey.unreadable.len(),
        total.objects,
        total.kernels,
    )?;
    out.flush()
}

fn write_partial(out: &mut impl Write, files: &[Partial]) -> io::Result<()> {
    const SHOWN: usize = 5;
    for file in files.iter().take(SHOWN) {
        let (path, message) = (printable(&file.path), printable(&file.message));
        writeln!(out, "partial: {path}: {message}")?;
    }
    if let more @ 1.. = files.len().saturating_sub(SHOWN) {
        writeln!(out, "partial: {more} more files, which --json names")?;
    }
    Ok(())
}

fn write_features(out: &mut impl Write, survey: &Survey) -> io::Result<()> {
    let mut table = Table::new(&["FEATURE", "FILES", "OBJECTS", "KERNELS", "HIDDEN", "BYTES"]);
    for (feature, tally) in &survey.features {
        let name = match feature.attribute_name() {
            Some(name) => format!("{feature} {}", name.trim_start_matches("EIATTR_")),
            None => feature.to_string(),
        };
        let Tally { files, objects, .. } = *tally;
        let counts = [files, objects, tally.kernels, tally.hidden_kernels];
        let counts = counts.into_iter().chain([tally.stored_bytes]);
        table.row([name].into_iter().chain(counts.map(|n| n.to_string())));
    }
    table.write(out)?;
    writeln!(out)
}

fn write_files(out: &mut impl Write, mut files: Vec<&File>, limit: usize) -> io::Result<()> {
    files.sort_by_key(|file| Reverse(file.tally.stored_bytes));
    let mut table = Table::new(&["OBJECTS", "KERNELS", "HIDDEN", "V2", "BYTES", "FILE"]);
    for file in files.iter().take(limit) {
        let tally = file.tally;
        let counts = [tally.objects, tally.kernels, tally.hidden_kernels];
        let counts = (counts.into_iter()).chain([tally.v2_kernels, tally.stored_bytes]);
        let mut name = [std::slice::from_ref(&file.path), &file.members]
            .concat()
            .join(": ");
        if !file.limitations.is_empty() {
            name += " (partial)";
        }
        table.row(counts.map(|n| n.to_string()).chain([name]));
    }
    table.write(out)?;
    if let more @ 1.. = files.len().saturating_sub(limit) {
        writeln!(out, "and {more} smaller files, which --json names")?;
    }
    writeln!(out)
}
