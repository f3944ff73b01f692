//! `fatconf check`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::ensure;
use fatconf::suite::check::{
    self, Agreement, Census, Checked, Counts, Difference, Method, Sampling,
};
use fatconf::text::{printable, printable_lines};
use fatconf_oracles::Cuobjdump;
use fatconf_producers::{Tool, Toolbox};
use serde_json::{Value, json};

use super::Answer;
use super::output::{Table, print_json, stdout};
use super::overview::counted;
use super::progress::Progress;

/// Compare the analyser with a live, pinned cuobjdump and compilers on any file.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  fatconf check libnvjpeg.so.13 kernels.whl\n\n\
    Exit status: 0 agreement, 1 a difference, 2 a file could not be checked, or nothing was compared."
)]
pub struct Args {
    /// Anything that `inspect` reads, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// In each FILE, compare the parameters and launch bounds of this many cubins, and compile as
    /// many PTX and Tile IR modules [default: up to 32 cubins of 64 MiB, and 32 modules of 4 MiB]
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Take all cubins and modules, which takes minutes on a large library
    #[arg(long, conflicts_with = "sample")]
    all: bool,
    /// Choose another sample
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The pinned release to ask (see `fatconf tools list`)
    #[arg(long, value_name = "VERSION", default_value = fatconf::suite::oracle::RELEASE)]
    cuobjdump: String,
    /// The number of workers [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let toolbox = Toolbox::from_env()?;
    let cuobjdump = Cuobjdump::at(toolbox.fetch(Tool::Cuobjdump, &args.cuobjdump)?);
    let mut options = check::Options::default();
    options.sampling = match args.sample {
        Some(count) => Sampling::Count(count),
        None if args.all => Sampling::All,
        None => Sampling::Quick,
    };
    options.seed = args.seed;
    options.jobs = args.jobs;

    let mut results = Vec::new();
    let mut errors = Vec::new();
    for file in &args.files {
        let name = file.display();
        let progress = Progress::counting("objects compared");
        let result = check::check_with_compilers(file, &cuobjdump, &toolbox, &options, || {
            progress.add_one()
        });
        drop(progress);
        match result {
            Ok(checked) => {
                if !args.json {
                    print(&checked, &args.cuobjdump, results.is_empty())?;
                }
                results.push(checked);
            }
            Err(check::Error::Input(error)) => errors.push(error.to_string()),
            Err(error) => errors.push(format!("{name}: {:#}", anyhow::Error::from(error))),
        }
    }
    let verdict = Agreement::of_all(&results);
    if args.json {
        let (release, verdict) = (&args.cuobjdump, errors.is_empty().then_some(verdict));
        print_json(&json!({
            "schema": 1, "cuobjdump": release, "verdict": verdict, "inputs": results, "errors": errors,
        }))?;
    }
    ensure!(errors.is_empty(), "{}", errors.join("\nfatconf: "));
    ensure!(
        verdict != Agreement::NothingCompared,
        "nothing could be compared"
    );
    Ok((verdict == Agreement::Agrees).into())
}

fn print(checked: &Checked, release: &str, first: bool) -> io::Result<()> {
    let mut out = stdout();
    let verdict = match checked.verdict {
        Agreement::Agrees => "agrees with",
        Agreement::Differs => "DIFFERS from",
        _ => "nothing was compared with",
    };
    let (gap, name) = (
        if first { "" } else { "\n" },
        printable(&checked.input.path),
    );
    let compilers = checked.compilers.iter().filter(|it| it.compiled > 0);
    let compilers: String = compilers
        .map(|it| format!(" and {} {}", it.tool, it.version))
        .collect();
    let is_partial = checked
        .limitations
        .keys()
        .any(|code| code.can_touch_kernels());
    let extent = if is_partial {
        ", as far as it was read"
    } else {
        ""
    };
    writeln!(
        out,
        "{gap}{name}: {verdict} cuobjdump {release}{compilers}{extent}"
    )?;
    for note in notes(checked) {
        writeln!(out, "  {}", printable(&note))?;
    }
    if !checked.tally.topics.is_empty() {
        writeln!(out)?;
        counts_table(checked).write(&mut out)?;
    }
    if !checked.tally.reasons.is_empty() {
        let mut table = Table::new(&["not compared", "because"]);
        for (reason, count) in &checked.tally.reasons {
            table.row([&count.to_string(), reason]);
        }
        writeln!(out)?;
        table.write(&mut out)?;
    }
    for difference in &checked.differences {
        writeln!(out, "\n{}", printable_lines(&describe(difference)))?;
    }
    match checked.tally.total.differed - checked.differences.len() as u64 {
        0 => {}
        more => writeln!(out, "\nand {more} more differences")?,
    }
    out.flush()
}

fn counts_table(checked: &Checked) -> Table {
    let mut table = Table::new(&["facts", "agreed", "differed", "not compared"]);
    let mut row = |name: &str, counts: &Counts| {
        let figures = [counts.agreed, counts.differed, counts.not_compared];
        let figures = figures.map(|figure| figure.to_string());
        table.row([name.replace('_', " ")].into_iter().chain(figures));
    };
    for (topic, counts) in &checked.tally.topics {
        row(topic.name(), counts);
    }
    row("total", &checked.tally.total);
    table
}

/// What was found, and every way in which the comparison is less than direct and whole.
fn notes(checked: &Checked) -> Vec<String> {
    let files = || checked.files.iter();
    let declared = census("declared", files().map(|file| file.declared).sum());
    let hidden = census("hidden", files().map(|file| file.hidden).sum());
    let mut notes: Vec<_> = declared.into_iter().chain(hidden).collect();
    if notes.is_empty() {
        notes.push("the analyser found no GPU code".to_owned());
    }
    let limitations = checked.limitations.iter();
    notes.extend(limitations.map(|(code, count)| format!("partial: {code} ({count})")));
    let sample = checked.sample;
    if sample.chosen < sample.cubins {
        notes.push(format!(
            "parameters and launch bounds: {} of {} cubins, seed {} (--all takes all)",
            sample.chosen, sample.cubins, sample.seed
        ));
    }
    if sample.modules_chosen < sample.modules {
        notes.push(format!(
            "compiled: {} of {} PTX and Tile IR modules, seed {} (--all takes all)",
            sample.modules_chosen, sample.modules, sample.seed
        ));
    }
    for compiler in checked.compilers.iter().filter(|it| it.refused > 0) {
        let modules = counted(compiler.refused, "module");
        notes.push(format!("no release of {} accepts {modules}", compiler.tool));
    }
    for workaround in &checked.workarounds {
        notes.push(format!(
            "{}{}",
            place(&workaround.members),
            workaround.cause
        ));
        let given = match workaround.method {
            Method::CarvedSections => "the containers, carved out",
            Method::CarvedContainers => "the hidden containers, carved out",
            _ => "single entries, so one that the analyser missed would not show",
        };
        notes.push(match workaround.blanked_entries {
            0 => format!("  it was given {given}"),
            count => format!("  it was given {given}, with {count} of their entries blanked"),
        });
    }
    if checked.handed_alone > 0 {
        let objects = counted(checked.handed_alone, "object");
        notes.push(format!(
            "cuobjdump was given {objects} alone, as the analyser found them"
        ));
    }
    notes
}

fn census(label: &str, census: Census) -> Option<String> {
    let counts = [
        (census.cubins, "cubin"),
        (census.cubin_kernels, "cubin kernel"),
        (census.ptx, "PTX module"),
        (census.others, "other object"),
    ];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    let counts: Vec<_> = counts.map(|(count, noun)| counted(count, noun)).collect();
    (!counts.is_empty()).then(|| format!("{label}: {}", counts.join(", ")))
}

fn describe(difference: &Difference) -> String {
    const MAX_CHARACTERS: usize = 200;
    let show = |value: &Option<Value>| {
        let text = value.as_ref().map_or("(absent)".into(), Value::to_string);
        match text.char_indices().nth(MAX_CHARACTERS) {
            Some((end, _)) => format!("{}...", &text[..end]),
            None => text,
        }
    };
    let kernel = difference.kernel.as_ref();
    let heading = format!(
        "{}{}{}",
        place(&difference.members),
        difference.path,
        kernel.map_or_else(String::new, |name| format!(" ({name})")),
    );
    let source = difference
        .compiler
        .as_ref()
        .and_then(|it| it.split(' ').next());
    let source = source.unwrap_or("cuobjdump");
    let (oracle, analyser) = (show(&difference.oracle), show(&difference.analyser));
    format!(
        "{}\n  {source:<9}  {oracle}\n  analyser   {analyser}",
        printable(&heading)
    )
}

fn place(members: &[String]) -> String {
    members.iter().flat_map(|name| [name, ": "]).collect()
}
