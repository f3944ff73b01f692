//! `fatconf reduce`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::ArgGroup;
use fatconf::analyser::{Options, Source};
use fatconf::report::{Input, Limitation};
use fatconf::suite::write_whole;
use fatconf::text::{printable, printable_lines};
use fatconf::triage::reduce::{Criterion, Outcome, Reduction, Step, reduce};
use serde::Serialize;

use super::Answer;
use super::output::{Table, print_json, stdout};
use super::overview::{LimitationList, counted};
use super::progress::Progress;
use super::run::SubjectArgs;

/// Shrink a file while a subject keeps misreading it, or while a command keeps succeeding.
#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("failure").args(["subject", "command"]).required(true),
    mut_arg("subject", |arg| arg.help("A reader that prints a wrong report for the file `{}`")),
    after_help = "Example:\n  fatconf reduce big.whl --subject 'my-reader --json {}' -o small.fatbin",
)]
pub struct Args {
    /// A folder, package, archive, library, fatbinary or PTX file, which is never changed
    file: PathBuf,
    /// A command that exits with 0 while the file `{}` still shows the failure
    #[arg(long, conflicts_with_all = ["inputs", "kinds", "fields", "declared"])]
    command: Option<String>,
    #[command(flatten)]
    subject: SubjectArgs,
    /// The file to write, or a folder for it [default: a new file named like FILE, here]
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    input: &'a Input,
    confirmed: bool,
    /// The failure, or why there is none.
    message: &'a str,
    output: Option<Input>,
    steps: &'a [Step],
    trials: Option<usize>,
    /// The parts of the input that were not read, and so were never tried alone.
    limitations: &'a [Limitation],
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let source = Source::open(&args.file)?;
    let input = source.input(false);
    if let Some(output) = &args.output {
        let is_input = same_file::is_same_file(output, &args.file).unwrap_or(false);
        ensure!(
            !is_input,
            "{} is the input, which is never changed",
            output.display()
        );
    }
    let criterion = match &args.command {
        Some(command) => Criterion::command_succeeds(command, args.subject.time_limit())?,
        None => {
            let (subject, support) = args.subject.load()?;
            Criterion::subject_differs(subject, support)
        }
    };
    let (_, limitations) = source.list(&Options::default(), |_| ControlFlow::Continue(()));
    source.check_finished(&limitations)?;
    let progress = Progress::counting("trials");
    let outcome = reduce(source, criterion, || progress.add_one())?;
    drop(progress);

    let json = match &outcome {
        Outcome::Reduced(reduction) => Json {
            input: &input,
            confirmed: true,
            message: &reduction.failure,
            output: Some(save(reduction, &args.file, args.output)?),
            steps: &reduction.steps,
            trials: Some(reduction.trials),
            limitations: &limitations,
        },
        Outcome::NoFailure(why) => Json {
            input: &input,
            confirmed: false,
            message: why,
            output: None,
            steps: &[],
            trials: None,
            limitations: &limitations,
        },
    };
    match args.json {
        true => print_json(&json)?,
        false => write_result(&json)?,
    }
    Ok(json.confirmed.into())
}

fn save(reduction: &Reduction, input: &Path, output: Option<PathBuf>) -> anyhow::Result<Input> {
    let path = match output {
        Some(file) if !file.is_dir() => file,
        folder => unused_path(&folder.unwrap_or_default(), input, reduction.extension()),
    };
    write_whole(&path, reduction.source.bytes())?;
    let mut written = reduction.source.input(true);
    written.path = path.display().to_string();
    Ok(written)
}

fn unused_path(folder: &Path, input: &Path, extension: &str) -> PathBuf {
    let stem = input.file_stem().filter(|stem| *stem != "-");
    let stem = stem.map_or("input".into(), |stem| stem.to_string_lossy());
    let mut path = folder.join(format!("{stem}.reduced.{extension}"));
    let mut number = 1;
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = folder.join(format!("{stem}.reduced-{number}.{extension}"));
    }
    path
}

fn write_result(result: &Json<'_>) -> io::Result<()> {
    let mut out = stdout();
    let message = printable_lines(result.message);
    let (Some(output), Some(trials)) = (&result.output, result.trials) else {
        writeln!(out, "Nothing to reduce: {message}")?;
        write_unread(&mut out, result.limitations)?;
        return out.flush();
    };
    let mut table = Table::new(&["BYTES", "KEPT"]);
    table.row([&result.input.bytes.to_string(), &result.input.path]);
    for step in result.steps {
        table.row([&step.bytes.to_string(), &step.kept]);
    }
    table.write(&mut out)?;
    if result.steps.is_empty() {
        writeln!(out, "No smaller input shows the failure.")?;
    }
    let (path, trials) = (printable(&output.path), counted(trials as u64, "trial"));
    writeln!(
        out,
        "\nWrote {path} after {trials}.\nIt still shows: {message}"
    )?;
    write_unread(&mut out, result.limitations)?;
    out.flush()
}

fn write_unread(out: &mut impl Write, limitations: &[Limitation]) -> io::Result<()> {
    if limitations.is_empty() {
        return Ok(());
    }
    let mut list = LimitationList::default();
    list.add(None, limitations);
    list.write(out)?;
    writeln!(
        out,
        "\nThe input is partial: what was not read was not tried by itself."
    )
}
