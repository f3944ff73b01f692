//! `fatconf list`

use std::io::Write;
use std::ops::ControlFlow;

use fatconf::analyser::{Options, Source};
use fatconf::report::{Completeness, Entry, Search, SharedLocation};
use serde::Serialize;

use super::Answer;
use super::json_stream::JsonStream;
use super::output::{self, FirstError, Table, or_dash};
use super::overview::{self, LimitationList, PerTarget, counted};
use super::progress::Progress;
use super::reading::Reading;

/// Above this many objects, the default view is the summary.
const MAX_ROWS: u64 = 200;

/// List the objects in a file from their headers, without unpacking them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fatconf list --declared libcublas.so.12")]
pub struct Args {
    #[command(flatten)]
    reading: Reading,
    /// Show every object, however many there are
    #[arg(long)]
    all: bool,
}

/// A listing opens no payload, so it makes no claim about payloads or kernels.
#[derive(Serialize)]
struct ListCoverage {
    entries: Completeness,
    search: Search,
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let (source, options) = args.reading.open()?;
    if args.reading.json {
        print_json(&source, &options)?;
    } else {
        print_text(&source, &options, args.all)?;
    }
    Ok(Answer::Yes)
}

fn print_json(source: &Source, options: &Options) -> anyhow::Result<()> {
    let progress = Progress::beside_output("objects");
    let mut stream = JsonStream::begin(output::stdout(), source, options)?;
    let mut error = FirstError::default();
    let (entries, limitations) = source.list(options, |listed| {
        progress.add_one();
        error.or_continue(stream.object(serde_json::to_vec(&listed)))
    });
    error.check()?;
    source.check_finished(&limitations)?;
    Ok(stream.end(
        &ListCoverage {
            entries,
            search: options.search,
        },
        &limitations,
    )?)
}

fn print_text(source: &Source, options: &Options, all: bool) -> anyhow::Result<()> {
    let progress = Progress::counting("objects");
    let mut table = Table::new(&[
        "OBJECT", "KIND", "TARGET", "CODEC", "STORED", "UNPACKED", "PLACE",
    ]);
    let (mut per_target, mut limitations) = (PerTarget::default(), LimitationList::default());
    let mut count = 0;
    let mut places = Vec::new();
    let (entries, of_input) = source.list(options, |listed| {
        per_target.add(&listed.entry, &listed.limitations, None);
        limitations.add(Some(count), &listed.limitations);
        if all || count < MAX_ROWS {
            table.row(row(count, &listed.entry));
            places.push(SharedLocation::after(places.last(), &listed.entry.location));
        }
        count += 1;
        progress.add_one();
        ControlFlow::Continue(())
    });
    drop(progress);
    source.check_finished(&of_input)?;
    let mut out = output::stdout();
    overview::write_heading(&mut out, source)?;
    if !all && count > MAX_ROWS {
        writeln!(out)?;
        per_target.write(&mut out)?;
        writeln!(out, "\nFor every object, use --all.")?;
    } else if count > 0 {
        writeln!(out)?;
        let place = |row: usize| overview::place(&places[row].to_location());
        table.write_ending_in(&mut out, place)?;
    }
    limitations.add(None, &of_input);
    limitations.write(&mut out)?;
    writeln!(
        out,
        "\n{}. Entries {entries}, payloads not opened.",
        counted(count, "object")
    )?;
    Ok(out.flush()?)
}

fn row(index: u64, entry: &Entry) -> [String; 6] {
    [
        index.to_string(),
        entry.kind.to_string(),
        or_dash(entry.target),
        entry.compression.to_string(),
        entry.stored_bytes.to_string(),
        or_dash(entry.unpacked_bytes),
    ]
}
