//! `fatconf extract`

use std::io::{self, Write};
use std::path::PathBuf;

use fatconf::extract::{Extraction, extract};

use super::Answer;
use super::output::{self, Table, or_dash};
use super::overview::{self, LimitationList, counted};
use super::progress::Progress;
use super::reading::Reading;

/// Above this many files, the folder speaks for itself.
const MAX_ROWS: usize = 200;

/// Write each payload to a file of its own, unpacked; exit 1 if one could not be
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fatconf extract libnvjpeg.so --target sm_80 -o payloads")]
pub struct Args {
    #[command(flatten)]
    reading: Reading,
    /// The folder to write into. It is made if need be, and no file in it is overwritten
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let (source, options) = args.reading.open()?;
    let progress = Progress::counting("payloads");
    let extraction = extract(&source, &options, &args.output, || progress.add_one())?;
    drop(progress);
    if args.reading.json {
        output::print_json(&extraction)?;
    } else {
        print_text(&extraction, &args)?;
    }
    Ok(extraction.is_whole().into())
}

fn print_text(extraction: &Extraction, args: &Args) -> io::Result<()> {
    let mut out = output::stdout();
    let mut table = Table::new(&["FILE", "BYTES", "PLACE"]);
    let mut limitations = LimitationList::default();
    for (index, object) in (0..).zip(&extraction.objects) {
        let place = overview::place(&object.entry.location);
        table.row([or_dash(object.file.as_ref()), or_dash(object.bytes), place]);
        limitations.add(Some(index), &object.limitations);
    }
    limitations.add(None, &extraction.limitations);
    if (1..=MAX_ROWS).contains(&extraction.objects.len()) {
        table.write(&mut out)?;
    }
    limitations.write(&mut out)?;
    let written = extraction
        .objects
        .iter()
        .filter(|object| object.file.is_some())
        .count();
    let total = counted(extraction.objects.len() as u64, "payload");
    let folder = args.output.display().to_string();
    writeln!(
        out,
        "\nWrote {written} of {total} to {}.",
        fatconf::text::printable(&folder)
    )?;
    out.flush()
}
