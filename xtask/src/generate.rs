//! `cargo xtask generate`
//!
//! The generator shares no code with the analyser. It draws a model of a module, and both the
//! text and the right answer follow from that model.

mod answer;
mod case;
mod draw;
mod layout;
mod model;
mod random;
mod shrink;
#[cfg(test)]
mod tests;
mod text;
mod toolchains;
mod trial;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Context;
use fatconf::suite::{field, write_whole};
use fatconf::text::printable;
use model::{Form, Module};
use rayon::prelude::*;
use serde::Serialize;
use trial::{Disagreement, Trial};

use crate::workspace;

const PROGRESS_INTERVAL: u64 = 250;
/// Shrinking takes dozens of builds, and one fault often shows in several ways.
const MAX_SHRUNK: usize = 10;

/// Build random modules with NVIDIA's tools, and compare generator, analyser and cuobjdump
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask generate --seed 1 --count 100")]
pub struct Args {
    /// The same seed gives the same modules on any machine
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many modules. Each is read as PTX, as a cubin, and packed
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The number of the first module, to repeat one or to split a run
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    first: u32,
    /// Where shrunk disagreements go, as case files [default: target/generated]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Summary {
    seed: u64,
    modules: u32,
    kernels: usize,
    parameters: usize,
    /// The oracle's facts that the analyser agrees with.
    confirmed_facts: usize,
    /// The numbers of the modules with a disagreement.
    disagreeing: Vec<u64>,
    /// The first of each kind.
    shrunk: Vec<Shrunk>,
}

#[derive(Serialize)]
struct Shrunk {
    module: u64,
    #[serde(flatten)]
    disagreement: Disagreement,
    case: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<bool> {
    let trial = Trial::new(trial::analyse)?;
    let mut summary = Summary {
        seed: args.seed,
        modules: args.count,
        ..Summary::default()
    };
    let folder =
        (args.output.clone()).unwrap_or_else(|| workspace::root().join("target/generated"));
    for (index, (confirmed_facts, disagreement)) in try_all(&trial, &args)? {
        let module = draw::module(args.seed, index);
        for (_, kernel) in module.kernels() {
            summary.kernels += 1;
            summary.parameters += kernel.parameters.len();
        }
        summary.confirmed_facts += confirmed_facts;
        let Some(shown) = disagreement else { continue };
        summary.disagreeing.push(index);
        let is_new = !(summary.shrunk.iter()).any(|known| known.disagreement.is_like(&shown));
        if is_new && summary.shrunk.len() < MAX_SHRUNK {
            eprintln!("shrinking module {index}");
            (summary.shrunk).push(shrink_to_case(&trial, args.seed, index, shown, &folder)?);
        }
    }
    if args.json {
        println!("{}", serde_json::to_string_pretty(&summary)?);
    } else {
        print(&summary);
    }
    Ok(summary.disagreeing.is_empty())
}

/// How many facts were confirmed, and the first disagreement.
type Tried = (usize, Option<Disagreement>);

fn try_all(trial: &Trial, args: &Args) -> anyhow::Result<Vec<(u64, Tried)>> {
    let done = AtomicU64::new(0);
    let try_one = |index| {
        let verdict = trial.run(&draw::module(args.seed, index), &Form::ALL);
        let verdict = verdict.with_context(|| format!("module {index} of seed {}", args.seed))?;
        let first = verdict.disagreements.into_iter().next();
        if let Some(shown) = &first {
            eprintln!("module {index}: {shown}");
        }
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        if done.is_multiple_of(PROGRESS_INTERVAL) {
            eprintln!("{done} of {} modules", args.count);
        }
        Ok((index, (verdict.confirmed_facts, first)))
    };
    let first = u64::from(args.first);
    let numbers = first..first + u64::from(args.count);
    numbers.into_par_iter().map(try_one).collect()
}

fn shrink_to_case(
    trial: &Trial,
    seed: u64,
    index: u64,
    shown: Disagreement,
    folder: &Path,
) -> anyhow::Result<Shrunk> {
    let form = [shown.form];
    let disagreements = |module: &Module| Ok(trial.run(module, &form)?.disagreements);
    let (module, disagreement) = shrink::shrink(draw::module(seed, index), shown, disagreements)?;
    let origin = format!("cargo xtask generate --seed {seed} --first {index} --count 1");
    let case = folder.join(format!("seed-{seed}-module-{index}.yaml"));
    write_whole(
        &case,
        case_text(&module, &disagreement, &origin)?.as_bytes(),
    )?;
    Ok(Shrunk {
        module: index,
        disagreement,
        case,
    })
}

fn case_text(module: &Module, shown: &Disagreement, origin: &str) -> anyhow::Result<String> {
    let about = format!("Shrunk from `{origin}`. {shown}").replace("${", "$${");
    case::yaml(module, shown.form, &about, &shown.expect)
}

fn print(summary: &Summary) {
    for shrunk in &summary.shrunk {
        println!("module {}: {}", shrunk.module, shrunk.disagreement);
        println!("  fatconf repro {}", shrunk.case.display());
    }
    println!(
        "seed {}: {} modules, {} kernels, {} parameters; {} of cuobjdump's facts confirmed; \
         {} modules with a disagreement",
        summary.seed,
        summary.modules,
        summary.kernels,
        summary.parameters,
        summary.confirmed_facts,
        summary.disagreeing.len()
    );
}

impl fmt::Display for Disagreement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [one, other] = self.between.map(|side| format!("{side:?}").to_lowercase());
        let [first, second] = self.values.each_ref().map(|value| match value.as_str() {
            Some(words) => words.to_owned(),
            None => field::brief(value),
        });
        let place = format!("{:?} {}", self.form, self.path).to_lowercase();
        let line = format!(
            "{}: the {one} says {first}, the {other} {second}",
            place.trim_end()
        );
        formatter.write_str(&printable(&line))
    }
}
