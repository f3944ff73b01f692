//! `cargo xtask generate`

use std::ffi::OsString;

use anyhow::{Context, bail};

use crate::workspace;

/// Run this checkout's `fatconf generate`, with cases going to target/generated unless -o is given
#[derive(clap::Args)]
#[command(
    disable_help_flag = true,
    after_help = "Example:\n  cargo xtask generate --seed 1 --count 100"
)]
pub struct Args {
    /// The options of `fatconf generate`
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    options: Vec<OsString>,
}

pub fn run(args: Args) -> anyhow::Result<bool> {
    let is_output = |option: &OsString| {
        let option = option.to_string_lossy();
        option.starts_with("-o") || option.starts_with("--output")
    };
    let mut command = std::process::Command::new(workspace::debug_fatconf()?);
    command.arg("generate");
    if !args.options.iter().any(is_output) {
        command
            .arg("-o")
            .arg(workspace::root().join("target/generated"));
    }
    let status = command.args(args.options).status();
    match status.context("cannot run fatconf")?.code() {
        Some(0) => Ok(true),
        Some(1) => Ok(false),
        _ => bail!("`fatconf generate` could not do it"),
    }
}
