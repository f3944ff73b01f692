//! `fatconf corpus`

mod args;

pub(super) use args::{CorpusArg, FilterArgs, one_of};

use super::Answer;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<Answer> {
    anyhow::bail!("not built yet")
}
