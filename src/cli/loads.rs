//! `fatconf loads`

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use fatconf::analyser::Source;
use fatconf::loads::{
    Driver, Gpu, LoadVerdict, ModulePrediction, Modules, Outcome, Prediction, TABLES_DATE,
};
use fatconf::report::{Input, Search};
use fatconf::text::printable;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::Answer;
use super::output::{Table, or_dash, print_json, stdout};
use super::overview::place;
use super::progress::Progress;

/// Predict whether a file's GPU code loads on a GPU and driver, and if not, why.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fatconf loads libfoo.so --gpu 8.6 --driver 550")]
pub struct Args {
    /// A fatbinary, cubin, PTX file, library or wheel, or - for standard input
    file: PathBuf,
    /// Compute capabilities, as 8.6, 86 or sm_86. Without it, a table of all GPUs
    #[arg(long, value_delimiter = ',')]
    gpu: Vec<Gpu>,
    /// The driver, as 550 or 550.54.14. Without it, one that is new enough
    #[arg(long)]
    driver: Option<Driver>,
    /// The driver, by the CUDA version that nvidia-smi shows, as 12.4
    #[arg(long, value_parser = Driver::for_cuda, conflicts_with = "driver")]
    cuda: Option<Driver>,
    /// Also judge code outside the fatbinary sections, which programs load on their own terms
    #[arg(long)]
    hidden: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// How many are named for one reason.
const MODULES_NAMED: usize = 3;
const KERNELS_NAMED: usize = 12;

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let source = Source::open(&args.file)?;
    let search = match args.hidden {
        true => Search::Whole,
        false => Search::Declared,
    };
    let progress = Progress::counting("objects");
    let modules = Modules::read(&source, search, || progress.add_one());
    drop(progress);
    let driver = args.driver.or(args.cuda);
    let asked = !args.gpu.is_empty();
    let gpus: IndexSet<_> = match asked {
        true => args.gpu.into_iter().collect(),
        false => Gpu::known().collect(),
    };
    // Of a GPU that was not asked about, only the counts are kept.
    let (mut summaries, mut predictions) = (Vec::new(), Vec::new());
    for gpu in gpus {
        let prediction = modules.predict_shared(gpu, driver);
        summaries.push(GpuSummary::from(&prediction));
        predictions.extend(asked.then_some(prediction));
    }
    let outcome = asked.then(|| Outcome::worst(predictions.iter().map(|p| p.outcome)));

    if args.json {
        print_json(&Json {
            input: source.input(false),
            driver,
            outcome,
            gpus: summaries,
            modules: asked.then(|| predictions.iter().flat_map(|p| &p.modules).collect()),
            skipped_modules: modules.skipped(),
            tables_date: TABLES_DATE,
            note: caveat(),
        })?;
    } else {
        let mut out = stdout();
        match asked {
            true => (predictions.iter()).try_for_each(|p| explain(&mut out, p, driver))?,
            false => tabulate(&mut out, &summaries)?,
        }
        write_notes(&mut out, &modules, search)?;
        out.flush()?;
    }
    Ok(outcome
        .is_none_or(|o| o.verdict != LoadVerdict::Fails)
        .into())
}

#[derive(Serialize)]
struct Json<'a> {
    input: Input,
    driver: Option<Driver>,
    #[serde(flatten)]
    outcome: Option<Outcome>,
    gpus: Vec<GpuSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    modules: Option<Vec<&'a ModulePrediction<'a>>>,
    skipped_modules: usize,
    tables_date: &'static str,
    note: String,
}

#[derive(Serialize)]
struct GpuSummary {
    gpu: Gpu,
    #[serde(flatten)]
    outcome: Outcome,
    module_counts: IndexMap<LoadVerdict, usize>,
}

impl From<&Prediction<'_>> for GpuSummary {
    fn from(prediction: &Prediction<'_>) -> Self {
        let counts = LoadVerdict::ALL.iter().map(|&v| (v, prediction.count(v)));
        Self {
            gpu: prediction.gpu,
            outcome: prediction.outcome,
            module_counts: counts.collect(),
        }
    }
}

fn tabulate(out: &mut impl Write, summaries: &[GpuSummary]) -> io::Result<()> {
    let mut table = Table::new(&["GPU", "VERDICT", "ERROR", "OLDEST DRIVER", "MODULES"]);
    for summary in summaries {
        let outcome = summary.outcome;
        let counts = summary
            .module_counts
            .iter()
            .filter(|&(_, &count)| count > 0);
        table.row([
            summary.gpu.to_string(),
            outcome.verdict.to_string(),
            or_dash(outcome.error.map(u16::from)),
            or_dash(outcome.oldest_driver),
            Vec::from_iter(counts.map(|(verdict, count)| format!("{count} {verdict}"))).join(", "),
        ]);
    }
    table.write(out)?;
    writeln!(out)
}

fn explain(
    out: &mut impl Write,
    prediction: &Prediction<'_>,
    driver: Option<Driver>,
) -> io::Result<()> {
    let outcome = prediction.outcome;
    write!(out, "GPU {}", prediction.gpu)?;
    match (driver, outcome.oldest_driver) {
        (Some(driver), _) => write!(out, ", driver {driver}")?,
        (None, Some(oldest)) if outcome.verdict < LoadVerdict::Unknown => {
            write!(out, ", driver {oldest} or later")?
        }
        (None, _) => {}
    }
    match outcome.error {
        Some(error) => writeln!(out, ": {} with {error}", outcome.verdict)?,
        None => writeln!(out, ": {}", outcome.verdict)?,
    }

    let mut by_reason: IndexMap<_, Vec<_>> = IndexMap::new();
    for module in &prediction.modules {
        by_reason.entry(&module.reason).or_default().push(module);
    }
    by_reason.sort_by_key(|_, alike| std::cmp::Reverse(alike[0].outcome.verdict));
    for alike in by_reason.values() {
        explain_alike(out, alike, prediction.modules.len())?;
    }
    writeln!(out)
}

fn explain_alike(
    out: &mut impl Write,
    alike: &[&ModulePrediction<'_>],
    total: usize,
) -> io::Result<()> {
    let first = alike[0];
    let reason = printable(&first.reason);
    match total {
        1 => writeln!(out, "  {reason}")?,
        _ => {
            let (count, verdict) = (alike.len(), first.outcome.verdict);
            writeln!(out, "  {verdict}, {count} of {total} modules: {reason}")?;
        }
    }
    if first.outcome.verdict < LoadVerdict::Unknown {
        return Ok(());
    }
    if let Some(remedy) = &first.remedy {
        writeln!(out, "    remedy: {remedy}")?;
    }
    if total > 1 {
        let places = Vec::from_iter(alike.iter().filter_map(|module| module.place));
        let names = places.iter().map(|shared| place(&shared.to_location()));
        write_some(out, "module", MODULES_NAMED, names)?;
    }
    let kernels: BTreeSet<_> = alike.iter().flat_map(|module| module.kernels).collect();
    write_some(out, "kernel", KERNELS_NAMED, kernels.into_iter())
}

fn write_some(
    out: &mut impl Write,
    noun: &str,
    limit: usize,
    names: impl ExactSizeIterator<Item = impl AsRef<str>>,
) -> io::Result<()> {
    let count = names.len();
    for name in names.take(limit) {
        writeln!(out, "    {noun}: {}", printable(name.as_ref()))?;
    }
    match count.saturating_sub(limit) {
        0 => Ok(()),
        more => writeln!(out, "    and {more} more, which --json names"),
    }
}

fn write_notes(out: &mut impl Write, modules: &Modules, search: Search) -> io::Result<()> {
    match (modules.is_empty(), search) {
        (true, Search::Declared) => writeln!(
            out,
            "The file declares no GPU code. --hidden searches the rest of it."
        )?,
        (true, _) => writeln!(out, "The file holds no GPU code.")?,
        (false, _) => {}
    }
    if modules.skipped() > 0 {
        let count = modules.skipped();
        writeln!(out, "Empty or already linked modules, not judged: {count}.")?;
    }
    writeln!(out, "{}", caveat())
}

fn caveat() -> String {
    format!("This is a prediction, from tables of {TABLES_DATE}. No GPU was asked.")
}
