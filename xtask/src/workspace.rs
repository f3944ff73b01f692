//! The checkout that the tasks work on.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, ensure};

/// The root of the checkout.
pub fn root() -> PathBuf {
    // Cargo's value at run time stays right if the checkout was moved after the build.
    let mut folder = env::var_os("CARGO_MANIFEST_DIR")
        .map_or_else(|| PathBuf::from(env!("CARGO_MANIFEST_DIR")), PathBuf::from);
    folder.pop();
    folder
}

/// The cargo that started us, ready to run in the root.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root());
    command
}

/// Builds the optimised `fatconf` program, and returns its path.
pub fn release_fatconf() -> anyhow::Result<PathBuf> {
    build(&["--release", "--bin", "fatconf"])
}

/// Builds the `fatconf` program as the tests do, and returns its path.
pub fn debug_fatconf() -> anyhow::Result<PathBuf> {
    build(&["--bin", "fatconf"])
}

/// Builds an optimised example, and returns its path.
pub fn release_example(name: &str) -> anyhow::Result<PathBuf> {
    build(&["--release", "--example", name])
}

fn build(program: &[&str]) -> anyhow::Result<PathBuf> {
    let output = cargo()
        .args(["build", "--package", "fatconf"])
        .args(program)
        .arg("--message-format=json-render-diagnostics")
        .stderr(std::process::Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(output.status.success(), "the build failed");
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok())
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .context("cargo built no program")
}
