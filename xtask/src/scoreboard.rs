//! `cargo xtask scoreboard`

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<bool> {
    anyhow::bail!("not built yet")
}
