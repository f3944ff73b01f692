//! The arguments that `inspect`, `list`, `extract` and `size` share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use fatconf::analyser::{Error, Options, Source};
use fatconf::report::{ParseTargetError, Search, Target};

#[derive(clap::Args)]
pub struct Reading {
    /// A fatbinary, cubin, PTX, library, package, archive or folder; `-` for standard input
    pub file: PathBuf,
    /// Keep to the fatbinary sections, as cuobjdump does, and do not search for hidden code
    #[arg(long)]
    declared: bool,
    /// Only objects for these targets; sm_90 also takes sm_90a
    #[arg(long = "target", value_name = "TARGET", value_delimiter = ',', value_parser = parse_target)]
    targets: Vec<Target>,
    /// Worker threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl Reading {
    pub fn open(&self) -> Result<(Source, Options), Error> {
        let mut options = Options::default();
        options.jobs = self.jobs;
        options.filter.targets.clone_from(&self.targets);
        if self.declared {
            options.search = Search::Declared;
        }
        Ok((Source::open(&self.file)?, options))
    }
}

/// Also takes `90a` and `9.0`, as people write them.
pub fn parse_target(text: &str) -> Result<Target, ParseTargetError> {
    let with_prefix = format!("sm_{}", text.replace('.', ""));
    with_prefix.parse().or_else(|_| text.parse())
}
