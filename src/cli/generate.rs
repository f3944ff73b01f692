//! `fatconf generate`

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use fatconf::suite::generate::{Generated, Generation, Progress, Shrunk};
use fatconf::suite::subject::Grade;
use fatconf::text::printable;
use fatconf_producers::Toolbox;

use super::Answer;
use super::output::{print_json, stdout};
use super::run::SubjectArgs;

/// Progress is in plain lines, which suit a log and do not garble a download's bar.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);
const KINDS_SHOWN: usize = 4;
const SUMMARY_LINES: usize = 2;

/// Build random valid modules with NVIDIA's tools, and shrink those that a reader gets wrong
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  fatconf generate --subject 'my-reader --json {}' --inputs cubin --count 1000 -o found"
)]
pub struct Args {
    #[command(flatten)]
    subject: SubjectArgs,
    /// The same seed gives the same modules on any machine
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many modules. Each is read as PTX, as a cubin, and packed
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The number of the first module, to repeat one or to split a run
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    first: u32,
    /// Where the case file of each kind of disagreement goes
    #[arg(short, long, value_name = "DIR", default_value = "generated")]
    output: PathBuf,
    /// Try this many modules at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let (subject, support) = args.subject.load()?;
    let toolbox = Toolbox::from_env()?;
    let mut generation = Generation::new(&toolbox, subject, args.output);
    generation.support = support;
    (generation.seed, generation.first, generation.count) = (args.seed, args.first, args.count);
    generation.jobs = args.jobs.map_or(0, usize::from);
    let last_told = Mutex::new(Instant::now());
    let generated = generation.run(|progress| {
        let mut last_told = last_told.lock().unwrap_or_else(PoisonError::into_inner);
        if last_told.elapsed() >= PROGRESS_INTERVAL {
            *last_told = Instant::now();
            // Nobody may be reading.
            let _ = match progress {
                Progress::Tried(done) => writeln!(io::stderr(), "{done} of {} modules", args.count),
                Progress::Shrinking(module) => writeln!(io::stderr(), "shrinking module {module}"),
                _ => Ok(()),
            };
        }
    })?;
    if args.json {
        print_json(&generated)?;
    } else {
        print(&generated)?;
    }
    Ok(generated.passed.into())
}

fn print(generated: &Generated) -> io::Result<()> {
    let mut out = stdout();
    writeln!(out, "{}", headline(generated))?;
    if let Some(why) = &generated.stopped {
        writeln!(out, "stopped early: {}", printable(why))?;
    }
    for shrunk in generated.shrunk.iter().take(KINDS_SHOWN) {
        print_kind(&mut out, shrunk)?;
    }
    if let more @ 1.. = generated.shrunk.len().saturating_sub(KINDS_SHOWN) {
        writeln!(
            out,
            "\nand {more} more, with their cases in the same folder; --json lists them all"
        )?;
    }
    if let count @ 1.. = generated.kinds_without_case {
        writeln!(
            out,
            "no case was written for {}",
            counted(count, "rarer kind")
        )?;
    }
    if !generated.shrunk.is_empty() {
        writeln!(out)?;
    }
    print_inputs(&mut out, generated)?;
    let Generated {
        seed,
        kernels,
        parameters,
        confirmed_facts,
        ..
    } = generated;
    writeln!(
        out,
        "seed {seed}: {kernels} kernels, {parameters} parameters, {confirmed_facts} facts confirmed"
    )?;
    if let [first, ..] = generated.set_aside[..] {
        writeln!(
            out,
            "set aside: {}, on which the generator and NVIDIA's tools disagree; \
             see `fatconf generate --seed {seed} --first {first} --count 1`",
            counted(generated.set_aside.len(), "module")
        )?;
    }
    out.flush()
}

fn headline(generated: &Generated) -> String {
    let modules = counted(generated.modules as usize, "module");
    match generated.disagreeing.len() {
        0 if generated.passed => format!("ok: no disagreement in {modules}"),
        0 => format!("FAILED: nothing was compared in {modules}"),
        count => {
            let kinds = generated.shrunk.len() + generated.kinds_without_case;
            format!(
                "FAILED: {} of disagreement, in {count} of {modules}",
                counted(kinds, "kind")
            )
        }
    }
}

fn print_kind(out: &mut impl Write, shrunk: &Shrunk) -> io::Result<()> {
    let result = shrunk.result().map_or("generator", Grade::name);
    let modules = counted(shrunk.modules as usize, "module");
    writeln!(out, "\n{result}  {}, in {modules}", shrunk.input)?;
    for line in shrunk.summary.lines().take(SUMMARY_LINES) {
        writeln!(out, "  {}", printable(line))?;
    }
    (shrunk.not_shrunk.iter())
        .try_for_each(|why| writeln!(out, "  not the smallest case: {why}"))?;
    writeln!(out, "  repeat: {}", printable(&shrunk.repeat))
}

/// A reader that passes some formats and answers no file of the others has not declared its inputs.
fn print_inputs(out: &mut impl Write, generated: &Generated) -> io::Result<()> {
    let mut totals = BTreeMap::<_, usize>::new();
    for (grade, count) in generated.inputs.values().flatten() {
        *totals.entry(grade).or_default() += count;
    }
    let totals = Vec::from_iter(
        totals
            .iter()
            .map(|(grade, count)| format!("{count} {grade}")),
    );
    if !totals.is_empty() {
        writeln!(out, "files: {}", totals.join(", "))?;
    }
    let is_answer = |grade: &Grade| !matches!(grade, Grade::Refused | Grade::Crash);
    let (answered, others): (Vec<_>, Vec<_>) =
        (generated.inputs.iter()).partition(|(_, grades)| grades.keys().any(is_answer));
    let is_clear = others
        .iter()
        .flat_map(|(_, grades)| grades.values())
        .sum::<usize>()
        > 1;
    if is_clear && !answered.is_empty() {
        let answered = Vec::from_iter(answered.iter().map(|(format, _)| format.name())).join(",");
        writeln!(
            out,
            "it answered for no other format, so it may need `--inputs {answered}`"
        )?;
    }
    Ok(())
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
