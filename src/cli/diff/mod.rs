//! `fatconf diff`

mod details;
mod summary;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use fatconf::analyser::{Options, Source};
use fatconf::report::{Search, Target};
use fatconf::triage::diff::{Diff, KernelCounts};

use super::Answer;
use super::output::{print_json, stdout};
use super::progress::Progress;
use super::reading::parse_target;

/// Show the kernels and objects that were added, removed or changed between two files.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  fatconf diff libfoo.so.1 libfoo.so.2 --target sm_90 --kernel gemm"
)]
pub struct Args {
    /// The old file
    a: PathBuf,
    /// The new file
    b: PathBuf,
    /// Keep to the fatbinary sections
    #[arg(long)]
    declared: bool,
    /// Only objects for these targets; sm_90 also takes sm_90a
    #[arg(long = "target", value_name = "TARGET", value_delimiter = ',', value_parser = parse_target)]
    targets: Vec<Target>,
    /// Only kernels whose mangled or C++ name contains this; may be repeated
    #[arg(long = "kernel", value_name = "TEXT")]
    kernels: Vec<String>,
    /// Show every kernel, target and object that differs, with whole names
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let stdin = Path::new("-");
    ensure!(
        args.a != stdin || args.b != stdin,
        "only one of the two files can be standard input"
    );
    let mut options = Options::default();
    (options.filter.targets, options.filter.kernels) = (args.targets, args.kernels);
    if args.declared {
        options.search = Search::Declared;
    }
    let (old, new) = (Source::open(&args.a)?, Source::open(&args.b)?);
    let progress = Progress::counting("objects");
    let diff = Diff::with_options(&old, &new, &options, || progress.add_one())?;
    drop(progress);
    // A mistyped filter must not pass for "the same".
    let matches = match options.filter.kernels.is_empty() {
        true => options.filter.is_empty() || diff.unchanged_objects > 0,
        false => diff.kernels != KernelCounts::default(),
    };
    ensure!(
        matches || !diff.same,
        "nothing in either file matches --target and --kernel"
    );
    if args.json {
        print_json(&diff)?;
    } else {
        let (mut out, kernels) = (stdout(), diff.by_kernel());
        summary::write(&mut out, &diff, &kernels, !options.filter.is_empty())?;
        details::write(&mut out, &diff, &kernels, args.all)?;
        out.flush()?;
    }
    Ok(diff.same.into())
}
