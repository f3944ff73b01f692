//! `fatconf run`

mod text;

use std::path::PathBuf;
use std::time::Duration;

use fatconf::report::{Format, Kind};
use fatconf::suite::html::Page;
use fatconf::suite::run::{KnownFailures, Run};
use fatconf::suite::subject::{Level, Subject, Support};
use fatconf::suite::{limits, write_whole};

use super::Answer;
use super::corpus::{CorpusArg, FilterArgs, one_of};
use super::output::print_json;

/// Score the analyser, or any other reader, on the corpus
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  fatconf run --subject 'my-reader --json {}' --junit results.xml"
)]
pub struct Args {
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    corpus: CorpusArg,
    #[command(flatten)]
    subject: SubjectArgs,
    /// Expect the failures that this file lists. An entry that no longer holds fails the run
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// Write this run's failures as such a file, with their causes for reasons. Reasons in it are kept
    #[arg(long, value_name = "FILE", conflicts_with = "known_failures")]
    write_known_failures: Option<PathBuf>,
    /// Run this many subjects at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Also write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a page that needs no other file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Show every cause, and every failure under its cause
    #[arg(long, conflicts_with = "json")]
    all: bool,
    /// Also show the results of valid fixtures for each tag that has a failure
    #[arg(long, conflicts_with = "json")]
    by_tag: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

// The reader under test, and what it declares.
#[derive(clap::Args)]
pub struct SubjectArgs {
    /// A reader that prints a report for the file `{}` [default: fatconf's own analyser]
    #[arg(long, value_name = "COMMAND")]
    subject: Option<String>,
    /// The subject has no `{}` and stays running: it reads a path a line, and prints a line of JSON
    #[arg(long, requires = "subject")]
    batch: bool,
    /// The time that the subject gets for each file [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The only input formats that the subject takes
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(value_parser = one_of(Format::ALL, Format::name))]
    inputs: Vec<Format>,
    /// The only kinds of object that it lists
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(value_parser = one_of(Kind::ALL, Kind::name))]
    kinds: Vec<Kind>,
    /// The fields that it reports, such as objects.kernels.name. Leaving one out is then wrong
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    fields: Vec<String>,
    /// Demand the fields of this level and those below it, as --fields would
    #[arg(long, value_name = "NAME", value_parser = one_of(Level::ALL, Level::name))]
    level: Option<Level>,
    /// It looks in fatbinary sections only
    #[arg(long)]
    declared: bool,
}

impl SubjectArgs {
    pub fn time_limit(&self) -> Duration {
        self.timeout.unwrap_or(limits::SUBJECT_TIME)
    }

    pub fn load(self) -> anyhow::Result<(Subject, Support)> {
        let subject = match &self.subject {
            Some(command) if self.batch => Subject::batch(command)?,
            Some(command) => Subject::command(command)?,
            None => Subject::analyser(),
        };
        let time = self.time_limit();
        let mut support = Support::default();
        support.inputs = self.inputs;
        support.kinds = self.kinds;
        support.fields = self.fields;
        support.level = self.level;
        support.declared_only = self.declared;
        support.validate()?;
        Ok((subject.with_time_limit(time), support))
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    (text.parse().ok())
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .filter(|time| !time.is_zero())
        .ok_or("expected a number of seconds above 0")
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let (subject, support) = args.subject.load()?;
    let mut run = Run::new(subject);
    run.support = support;
    run.filter = args.filter.into();
    run.jobs = args.jobs.map_or(0, usize::from);
    let rewritten = args.write_known_failures.as_ref();
    if let Some(path) = (args.known_failures.as_ref()).or(rewritten.filter(|path| path.exists())) {
        run.known_failures = KnownFailures::load(path)?;
    }
    let corpus = args.corpus.open()?;
    let mut results = run.on(&corpus)?;
    if let Some(path) = rewritten {
        run.known_failures.update_by_cause(&corpus, &results);
        run.known_failures.save(path)?;
        results.allow(&run.known_failures, &corpus);
    }
    if let Some(path) = &args.junit {
        write_whole(path, results.to_junit().as_bytes())?;
    }
    if let Some(path) = &args.html {
        write_whole(path, Page::of_run(&results).render(&corpus)?.as_bytes())?;
    }
    if args.json {
        print_json(&results)?;
    } else {
        let shows = text::Shows {
            known: rewritten.is_some(),
            all: args.all,
            tags: args.by_tag,
        };
        text::print(&results, shows)?;
    }
    Ok(results.passed.into())
}
