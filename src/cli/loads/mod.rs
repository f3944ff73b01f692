//! `fatconf loads`

mod json;
mod text;

use std::path::PathBuf;
use std::str::FromStr;

use fatconf::analyser::Source;
use fatconf::loads::{
    Breach, Driver, Gate, Gpu, GpuSummary, LoadVerdict, Modules, Outcome, ParseGpuError,
    Prediction, Requirement, TABLES_DATE,
};
use fatconf::report::{Input, Search};
use fatconf_producers::Toolbox;
use indexmap::IndexSet;

use super::Answer;
use super::progress::Progress;

/// Predict whether a file's GPU code loads on a GPU and driver, and if not, why.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fatconf loads libfoo.so --gpu 8.6 --driver 550
  fatconf loads foo.whl --require sm_80,sm_90a,ptx --gpu 8.0,9.0 --native --strict")]
pub struct Args {
    /// A fatbinary, cubin, PTX file, library, package or folder, or - for standard input
    file: PathBuf,
    /// Compute capabilities, as 8.6, 86 or sm_86. Without it, a table of all GPUs
    #[arg(long, value_delimiter = ',')]
    gpu: Vec<NamedGpu>,
    /// The driver, as 550 or 550.54.14. Without it, one that is new enough
    #[arg(long)]
    driver: Option<Driver>,
    /// The driver, by the CUDA version that nvidia-smi shows, as 12.4
    #[arg(long, value_parser = Driver::for_cuda, conflicts_with = "driver")]
    cuda: Option<Driver>,
    /// Also judge code outside the fatbinary sections, which programs load on their own terms
    #[arg(long)]
    hidden: bool,
    /// Keep to the files whose path has this text; may be repeated
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    member: Vec<String>,
    /// Leave out the modules whose path or kernels have this text; may be repeated
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    except: Vec<String>,
    /// Try the chosen PTX with the pinned ptxas of the driver's CUDA release
    #[arg(long, requires = "gpu")]
    compile: bool,
    /// Exit 1 also on an unknown verdict, on a part that was not read, and on no code at all
    #[arg(long)]
    strict: bool,
    /// Exit 1 unless a cubin loads: compiling PTX does not count
    #[arg(long, requires = "gpu")]
    native: bool,
    /// Exit 1 unless every module with kernels has each: sm_80 is a cubin, compute_80 that PTX, ptx any
    #[arg(long, value_name = "ENTRIES", value_delimiter = ',')]
    require: Vec<Requirement>,
    /// Exit 1 also if such a module has an entry that --require does not name
    #[arg(long, requires = "require")]
    exactly: bool,
    /// Show every library, reason, module and kernel, with whole names
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// A GPU, and its name if that has the suffix of a target.
#[derive(Clone)]
struct NamedGpu {
    gpu: Gpu,
    suffixed: Option<String>,
}

impl FromStr for NamedGpu {
    type Err = ParseGpuError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let has_suffix = text.trim().ends_with(char::is_alphabetic);
        Ok(Self {
            gpu: text.parse()?,
            suffixed: has_suffix.then(|| text.trim().to_owned()),
        })
    }
}

/// All that is printed, in either form.
struct Findings<'a> {
    input: Input,
    driver: Option<Driver>,
    modules: &'a Modules,
    /// For the GPUs that were asked about, or else for all.
    summaries: Vec<GpuSummary>,
    /// For the GPUs that were asked about.
    predictions: Vec<Prediction<'a>>,
    /// `None` without a gate.
    breaches: Option<Vec<Breach<'a>>>,
    notes: Vec<String>,
}

impl Findings<'_> {
    fn outcome(&self) -> Option<Outcome> {
        let outcomes = self.predictions.iter().map(|it| it.outcome);
        (!self.predictions.is_empty()).then(|| Outcome::worst(outcomes))
    }

    fn passes(&self) -> bool {
        (self.outcome()).is_none_or(|outcome| outcome.verdict != LoadVerdict::Fails)
            && self.breaches.as_ref().is_none_or(Vec::is_empty)
    }
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let source = Source::open(&args.file)?;
    let driver = args.driver.or(args.cuda);
    let asked = Vec::from_iter(IndexSet::<_>::from_iter(args.gpu.iter().map(|it| it.gpu)));
    let progress = Progress::counting("objects");
    let mut modules = Modules::try_read(&source, args.search(), || progress.add_one())?;
    drop(progress);
    let had_code = !modules.libraries().is_empty();
    modules.select(&source, &args.member, &args.except);
    if args.compile {
        let (progress, toolbox) = (Progress::counting("modules compiled"), Toolbox::from_env()?);
        let input = (&source, args.search());
        modules.compile(input, (&asked, driver), &toolbox, || progress.add_one())?;
    }

    let predict = |gpu| modules.predict_shared(gpu, driver);
    let predictions = Vec::from_iter(asked.iter().copied().map(predict));
    let summaries: Vec<_> = match predictions.is_empty() {
        true => Gpu::known().map(|gpu| predict(gpu).summary()).collect(),
        false => predictions.iter().map(Prediction::summary).collect(),
    };
    let findings = Findings {
        input: source.input(false),
        driver,
        modules: &modules,
        breaches: (args.gate()).map(|gate| gate.breaches(&modules, &predictions)),
        notes: notes(&args, &modules, &summaries, had_code),
        summaries,
        predictions,
    };
    match args.json {
        true => json::print(&findings)?,
        false => text::print(&findings, args.all)?,
    }
    Ok(findings.passes().into())
}

impl Args {
    fn search(&self) -> Search {
        match self.hidden {
            true => Search::Whole,
            false => Search::Declared,
        }
    }

    fn gate(&self) -> Option<Gate> {
        let mut gate = Gate::default();
        (gate.strict, gate.native, gate.exactly) = (self.strict, self.native, self.exactly);
        gate.required.clone_from(&self.require);
        (self.strict || self.native || !self.require.is_empty()).then_some(gate)
    }
}

fn notes(args: &Args, modules: &Modules, summaries: &[GpuSummary], had_code: bool) -> Vec<String> {
    let suffixes = args.gpu.iter().filter_map(|named| {
        let (name, gpu) = (named.suffixed.as_ref()?, named.gpu);
        Some(format!(
            "The suffix of {name} belongs to code, not to a GPU: this is GPU {gpu}. \
             --require demands a target."
        ))
    });
    let nothing = match (had_code, modules.is_read_in_full(), args.hidden) {
        _ if !modules.libraries().is_empty() => None,
        (true, ..) => Some("--member and --except leave no GPU code."),
        (false, false, _) => Some("There is no GPU code in the part that was read."),
        (false, true, false) => {
            Some("The file declares no GPU code. --hidden searches the rest of it.")
        }
        (false, true, true) => Some("The file holds no GPU code."),
    };
    let compiles = |summary: &GpuSummary| summary.module_counts[&LoadVerdict::Jit] > 0;
    let others = [
        nothing,
        (!modules.is_read_in_full())
            .then_some("The input is partial: what could not be read is not judged."),
        (!args.compile && summaries.iter().any(compiles))
            .then_some("The bodies of PTX were not checked. --compile tries them with ptxas."),
    ];
    let others = others.into_iter().flatten().map(str::to_owned);
    suffixes.chain(others).collect()
}

fn caveat() -> String {
    format!("This is a prediction, from tables of {TABLES_DATE}. No GPU was asked.")
}
