//! `fatconf reduce`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use clap::ArgGroup;
use fatconf::analyser::{self, Options, Source};
use fatconf::report::{Input, Limitation};
use fatconf::suite::case::id_of_file;
use fatconf::suite::draft::{Choices, Draft, Drafting};
use fatconf::suite::write_whole;
use fatconf::text::{printable, printable_lines};
use fatconf::triage::reduce::{Criterion, Outcome, Rebuilt, Step, reduce, reduce_source};
use fatconf_producers::Toolbox;
use serde::Serialize;

use super::Answer;
use super::drafting::{BuildArgs, case_path, write_heading, write_notes, write_saved};
use super::output::{Table, print_json, stdout};
use super::overview::{LimitationList, counted};
use super::progress::Progress;
use super::run::SubjectArgs;

/// Shrink a file while a subject keeps misreading it, or while a command keeps succeeding.
#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("failure").args(["subject", "command"]).required(true),
    mut_arg("subject", |arg| arg.help("A reader that prints a wrong report for the file `{}`")),
    after_help = "Example:\n  fatconf reduce big.whl --subject 'my-reader --json {}' --save small.yaml",
)]
pub struct Args {
    /// A command that exits with 0 while the file `{}` still shows the failure
    #[arg(long, conflicts_with_all = ["batch", "inputs", "kinds", "fields", "declared"])]
    command: Option<String>,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    files: FileArgs,
}

#[derive(clap::Args)]
struct FileArgs {
    /// A folder, package, archive, library, fatbinary, cubin or source, which is never changed
    file: PathBuf,
    /// The file to write, or a folder for it [default: a new file named like FILE, here]
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Write a case of new PTX that shows the failure, with none of the input's bytes or names.
    /// Exits 1, and keeps the smallest binary, if the failure does not survive
    #[arg(long, value_name = "CASE.yaml", value_parser = case_path)]
    save: Option<PathBuf>,
    /// Let a source be compiled by nvcc, which can read any file
    #[arg(long)]
    trust: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    build: BuildArgs,
}

#[derive(Default, Serialize)]
struct Json {
    input: Option<File>,
    confirmed: bool,
    /// The failure, or why there is none.
    message: String,
    /// The smallest binary or source. With `--save`, only if it was asked for or no case came of it.
    output: Option<File>,
    steps: Vec<Step>,
    trials: Option<usize>,
    /// The parts of the input that were not read, and so were never tried alone.
    limitations: Vec<Limitation>,
    /// What was decided for the user, in building a source.
    assumed: Vec<String>,
    /// The case that `--save` wrote.
    case: Option<Box<Draft>>,
    /// Why it wrote none.
    no_case: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum File {
    Code(Input),
    Source { path: String, bytes: u64 },
}

impl File {
    fn source(path: &Path, bytes: u64) -> Self {
        let path = path.display().to_string();
        Self::Source { path, bytes }
    }

    fn path_and_size(&self) -> (&str, u64) {
        match self {
            Self::Code(Input { path, bytes, .. }) | Self::Source { path, bytes } => (path, *bytes),
        }
    }
}

pub fn run(
    Args {
        command,
        subject,
        files: args,
    }: Args,
) -> anyhow::Result<Answer> {
    for output in args.output.iter().chain(&args.save) {
        let is_input = same_file::is_same_file(output, &args.file).unwrap_or(false);
        ensure!(
            !is_input,
            "{} is the input, which is never changed",
            output.display()
        );
    }
    let criterion = match &command {
        Some(command) => Criterion::command_succeeds(command, subject.time_limit())?,
        None => {
            let (subject, support) = subject.load()?;
            Criterion::subject_differs(subject, support)
        }
    };
    let json = match Source::open(&args.file) {
        Ok(source) if args.build.choices() == Choices::default() => {
            of_code(source, criterion, &args)?
        }
        Ok(_) | Err(analyser::Error::UnknownFormat { .. }) if args.file.is_file() => {
            of_source(criterion, &args)?
        }
        Ok(_) => bail!("a producer needs a source in a plain file"),
        Err(error) => return Err(error.into()),
    };
    if let (Some(case), Some(path)) = (&json.case, &args.save) {
        case.save(path)?;
    }
    match args.json {
        true => print_json(&json)?,
        false => write_result(&json, args.save.as_deref())?,
    }
    Ok((json.confirmed && json.no_case.is_none()).into())
}

fn drafting<'a>(toolbox: &'a Toolbox, args: &FileArgs) -> Drafting<'a> {
    let mut drafting = Drafting::new(toolbox, args.trust.into());
    drafting.choices = args.build.choices();
    drafting.id = args.save.as_deref().map(id_of_file);
    drafting
}

fn of_code(source: Source, criterion: Criterion, args: &FileArgs) -> anyhow::Result<Json> {
    let (_, limitations) = source.list(&Options::default(), |_| ControlFlow::Continue(()));
    source.check_finished(&limitations)?;
    let mut json = Json {
        input: Some(File::Code(source.input(false))),
        limitations,
        ..Json::default()
    };
    let progress = Progress::counting("trials");
    let mut reduction = match reduce(source, criterion, || progress.add_one())? {
        Outcome::Reduced(reduction) => reduction,
        Outcome::NoFailure(message) => return Ok(Json { message, ..json }),
    };
    if args.save.is_some() {
        // A tool that cannot be had must not cost the user the reduction.
        let toolbox = Toolbox::from_env()?;
        match reduction.rebuild(&drafting(&toolbox, args), || progress.add_one()) {
            Ok(Rebuilt::Case(case)) => json.case = Some(case),
            Ok(Rebuilt::Lost(why)) => {
                json.no_case = Some(format!("the failure does not survive: {why}"))
            }
            Err(error) => json.no_case = Some(error.to_string()),
        }
    }
    if json.case.is_none() || args.output.is_some() {
        let mut written = reduction.source.input(true);
        written.path = write(reduction.source.bytes(), reduction.extension(), args)?
            .display()
            .to_string();
        json.output = Some(File::Code(written));
    }
    Ok(Json {
        confirmed: true,
        message: reduction.failure,
        steps: reduction.steps,
        trials: Some(reduction.trials),
        ..json
    })
}

fn of_source(criterion: Criterion, args: &FileArgs) -> anyhow::Result<Json> {
    let toolbox = Toolbox::from_env()?;
    let (drafting, progress) = (drafting(&toolbox, args), Progress::counting("trials"));
    let mut json = Json {
        input: Some(File::source(&args.file, args.file.metadata()?.len())),
        ..Json::default()
    };
    let reduced = match reduce_source(&args.file, criterion, &drafting, || progress.add_one())? {
        Ok(reduced) => reduced,
        Err(message) => return Ok(Json { message, ..json }),
    };
    match args.save.as_ref().map(|_| reduced.to_case(&drafting)) {
        Some(Ok(case)) => json.case = Some(case.into()),
        Some(Err(error)) => json.no_case = Some(error.to_string()),
        None => {}
    }
    if json.case.is_none() || args.output.is_some() {
        let path = write(reduced.text.as_bytes(), reduced.extension, args)?;
        json.output = Some(File::source(&path, reduced.text.len() as u64));
    }
    Ok(Json {
        confirmed: true,
        message: reduced.failure,
        steps: vec![reduced.step],
        trials: Some(reduced.trials),
        assumed: reduced.assumed,
        ..json
    })
}

fn write(bytes: &[u8], extension: &str, args: &FileArgs) -> anyhow::Result<PathBuf> {
    let path = match args.output.clone() {
        Some(file) if !file.is_dir() => file,
        folder => unused_path(&folder.unwrap_or_default(), &args.file, extension),
    };
    write_whole(&path, bytes)?;
    Ok(path)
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

fn write_result(result: &Json, case_path: Option<&Path>) -> io::Result<()> {
    let mut out = stdout();
    let message = printable_lines(&result.message);
    let (Some(input), Some(trials)) = (&result.input, result.trials) else {
        writeln!(out, "Nothing to reduce: {message}")?;
        write_unread(&mut out, &result.limitations)?;
        return out.flush();
    };
    write_notes(&mut out, &result.assumed, &[])?;
    let mut table = Table::new(&["BYTES", "KEPT"]);
    let (path, bytes) = input.path_and_size();
    table.row([&bytes.to_string(), path]);
    for step in &result.steps {
        table.row([&step.bytes.to_string(), &step.kept]);
    }
    table.write(&mut out)?;
    if result.steps.is_empty() {
        writeln!(out, "No smaller input shows the failure.")?;
    }
    let trials = counted(trials as u64, "trial");
    match &result.output {
        Some(output) => writeln!(
            out,
            "\nWrote {} after {trials}.",
            printable(output.path_and_size().0)
        )?,
        None => writeln!(out, "\nThat took {trials}.")?,
    }
    writeln!(out, "It still shows: {message}")?;
    if let (Some(draft), Some(path)) = (&result.case, case_path) {
        match input {
            File::Code(_) => write!(out, "\nSo does new PTX with none of its bytes or names, ")?,
            File::Source { .. } => write!(out, "\nThe case holds what is left of the source, ")?,
        }
        write_heading(&mut out, draft)?;
        write_saved(&mut out, path, &draft.case)?;
    }
    if let Some(why) = &result.no_case {
        writeln!(out, "\nNo case was saved: {}", printable_lines(why))?;
    }
    write_unread(&mut out, &result.limitations)?;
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
