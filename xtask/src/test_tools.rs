//! `cargo xtask test-tools`

use anyhow::Context;

use crate::workspace;

/// Run the second tier of tests: those that need NVIDIA's tools, Python or a browser
#[derive(clap::Args)]
pub struct Args {
    /// Run only the tests whose names contain this
    filter: Option<String>,
}

/// The second tier is the tests marked `#[ignore]`.
pub fn run(args: Args) -> anyhow::Result<bool> {
    let status = workspace::cargo()
        .args(["test", "--tests", "--no-fail-fast", "--", "--ignored"])
        .args(args.filter)
        .status()
        .context("cannot run cargo")?;
    Ok(status.success())
}
