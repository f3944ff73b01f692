//! `fatconf run`

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use fatconf::report::{Format, Kind};
use fatconf::suite::case::Class;
use fatconf::suite::html::Page;
use fatconf::suite::run::{FixtureResult, KnownFailures, Results, Run, Summary};
use fatconf::suite::subject::{Grade, Level, Subject, Support};
use fatconf::suite::{limits, write_whole};
use fatconf::text::printable;

use super::Answer;
use super::corpus::{CorpusArg, FilterArgs, one_of};
use super::output::{Table, print_json, stdout};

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
    /// Write this run's failures as such a file, keeping the reasons that it already gives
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
        let subject =
            (self.subject.as_deref()).map_or(Ok(Subject::analyser()), Subject::command)?;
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
        run.known_failures.update(&corpus, &results.fixtures);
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
        print(&results, rewritten.is_some())?;
    }
    Ok(results.passed.into())
}

/// Known failures are shown only while their list is written.
fn print(results: &Results, shows_known: bool) -> io::Result<()> {
    let mut out = stdout();
    writeln!(out, "{}", results.headline())?;
    (results.next_level.iter()).try_for_each(|next| writeln!(out, "{next}"))?;
    let classes = results.classes.iter().map(|(class, it)| (class.name(), it));
    print_counts(&mut out, "fixtures", classes)?;
    let failures: Vec<_> = (results.fixtures.iter())
        .filter(|it| it.is_new_failure() || shows_known && it.known_failure.is_some())
        .collect();
    print_failures(&mut out, &failures)?;
    let valid = || {
        results
            .fixtures
            .iter()
            .filter(|it| it.class == Class::Valid)
    };
    let failing = failures.iter().filter(|it| it.class == Class::Valid);
    let tags: BTreeMap<_, _> = (failing
        .flat_map(|it| &it.tags)
        .collect::<BTreeSet<_>>()
        .into_iter())
    .map(|tag| (tag, Summary::of(valid().filter(|it| it.tags.contains(tag)))))
    .collect();
    if !tags.is_empty() {
        let rows = tags.iter().map(|(tag, it)| (tag.as_str(), it));
        print_counts(&mut out, "valid, by tag", rows)?;
    }
    for (id, why) in &results.stale_known_failures {
        writeln!(out, "\nstale known failure  {}: {why}", printable(id))?;
    }
    writeln!(out)?;
    // Failures can push the first line off the screen.
    if !failures.is_empty() {
        writeln!(out, "{}", results.headline())?;
    }
    writeln!(out, "{}", conclusion(results))?;
    out.flush()
}

fn print_counts<'a>(
    out: &mut impl Write,
    heading: &str,
    rows: impl Iterator<Item = (&'a str, &'a Summary)>,
) -> io::Result<()> {
    let names = Grade::ALL.iter().map(|grade| grade.name());
    let mut table = Table::new(&Vec::from_iter([heading].into_iter().chain(names)));
    for (name, summary) in rows {
        let counts = Grade::ALL.iter().map(|&it| summary.count(it).to_string());
        table.row([name.to_owned()].into_iter().chain(counts));
    }
    writeln!(out)?;
    table.write(out)
}

/// The worst first, and only so many of each result that the summary stays in view.
fn print_failures(out: &mut impl Write, all: &[&FixtureResult]) -> io::Result<()> {
    const SHOWN: usize = 5;
    use Grade::*;
    for verdict in [Concealed, Wrong, Crash, Timeout, Refused] {
        let failures: Vec<_> = all
            .iter()
            .filter(|it| it.score.verdict == verdict)
            .collect();
        (failures.iter().take(SHOWN)).try_for_each(|result| print_failure(out, result))?;
        if let more @ 1.. = failures.len().saturating_sub(SHOWN) {
            writeln!(out, "\n{verdict}  and {more} more; --json lists them all")?;
        }
    }
    Ok(())
}

fn print_failure(out: &mut impl Write, result: &FixtureResult) -> io::Result<()> {
    const SHOWN: usize = 3;
    let score = &result.score;
    writeln!(out, "\n{}  {}", score.verdict, result.id)?;
    let note = score.note.iter().flat_map(|note| note.lines());
    let differences = score.differences.iter().map(ToString::to_string);
    for line in differences.chain(note.map(str::to_owned)).take(SHOWN) {
        writeln!(out, "  {}", printable(&line))?;
    }
    writeln!(out, "  repeat: {}", printable(&result.repeat))
}

fn conclusion(results: &Results) -> String {
    let count =
        |wanted: fn(&&FixtureResult) -> bool| results.fixtures.iter().filter(wanted).count();
    if results.fixtures.is_empty() {
        return "FAILED: no fixture matches, so nothing was compared".to_owned();
    } else if !results.compared_anything() {
        return "FAILED: nothing was compared".to_owned();
    }
    let counts = [
        (results.summary.count(Grade::Pass), "passed"),
        (count(|result| result.is_new_failure()), "failed"),
        (
            count(|result| result.known_failure.is_some()),
            "failed as known",
        ),
        (results.summary.count(Grade::Unsupported), "unsupported"),
        (
            results.stale_known_failures.len(),
            "stale in the known failures",
        ),
    ];
    let parts = counts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = parts
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    let word = if results.passed { "ok" } else { "FAILED" };
    format!("{word}: {}", parts.join(", "))
}
