//! The checkout that the tasks work on.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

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

/// Builds an optimised example of the analyser alone, and returns its path.
pub fn release_example(name: &str) -> anyhow::Result<PathBuf> {
    build(&["--release", "--no-default-features", "--example", name])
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

/// Installs the pinned packages into a virtual environment, and returns its folder of programs.
/// Both paths are relative to the root.
pub fn python_environment(folder: &str, requirements: &str) -> anyhow::Result<PathBuf> {
    let folder = root().join(folder);
    let programs = folder.join("bin");
    // Two tasks at once would clear the environment under each other, and pip would then install
    // into the system's Python.
    fs::create_dir_all(folder.parent().context("the folder has no parent")?)?;
    let lock = File::create(folder.with_extension("lock"))?;
    lock.lock()?;
    let pip = || {
        let mut command = Command::new(programs.join("python"));
        command.args([
            "-m",
            "pip",
            "--disable-pip-version-check",
            "--require-virtualenv",
        ]);
        command
    };
    // An environment stops working when its Python is upgraded, or if making it was interrupted.
    if !(pip().arg("--version").output()).is_ok_and(|output| output.status.success()) {
        run(Command::new("python3")
            .args(["-m", "venv", "--clear"])
            .arg(&folder))?;
    }
    run(pip()
        .args(["install", "--quiet", "--no-input", "--only-binary=:all:"])
        .args(["--no-deps", "--requirement"])
        .arg(root().join(requirements)))?;
    Ok(programs)
}

/// Runs a command that must succeed, with all of its output on standard error.
pub fn run(command: &mut Command) -> anyhow::Result<()> {
    let status = command.stdout(io::stderr()).status();
    let status = status.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed with {status}");
    Ok(())
}
