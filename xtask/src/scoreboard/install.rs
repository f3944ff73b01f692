//! Installs the readers under `target/`, apart from the workspace's own dependencies.

use std::io;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, ensure};

use super::roster::{Reader, Source};
use super::{FOLDER, cuobjdump};
use crate::workspace;

pub const REQUIREMENTS: &str = "subjects/python/requirements.txt";
pub const MANIFEST: &str = "subjects/rust/Cargo.toml";

/// Does nothing for what is already there at its pinned version.
pub fn all(readers: &[Reader]) -> anyhow::Result<()> {
    let needs = |source| readers.iter().any(|reader| reader.source == source);
    if needs(Source::Oracle) {
        cuobjdump::fetch()?;
    }
    if needs(Source::Pip) {
        python_packages()?;
    }
    if needs(Source::Cargo) {
        crates()?;
    }
    Ok(())
}

/// The interpreter that has the Python readers.
pub fn python() -> String {
    format!("{FOLDER}/venv/bin/python")
}

/// The command of a Python reader, installed if need be.
pub fn python_program(name: &str) -> anyhow::Result<PathBuf> {
    std::env::set_current_dir(workspace::root())?;
    python_packages()?;
    Ok(workspace::root().join(FOLDER).join("venv/bin").join(name))
}

/// The adapter of a crate.
pub fn program(name: &str) -> String {
    format!("{FOLDER}/cargo/debug/{name}")
}

fn python_packages() -> anyhow::Result<()> {
    let pip = || {
        let mut command = Command::new(python());
        command.args(["-m", "pip", "--disable-pip-version-check"]);
        command
    };
    // An environment stops working when its Python is upgraded, or if making it was interrupted.
    if !(pip().arg("--version").output()).is_ok_and(|output| output.status.success()) {
        let folder = format!("{FOLDER}/venv");
        run(Command::new("python3").args(["-m", "venv", "--clear", &folder]))?;
    }
    run(pip()
        .args(["install", "--quiet", "--no-input", "--only-binary=:all:"])
        .args(["--no-deps", "--requirement", REQUIREMENTS]))
}

fn crates() -> anyhow::Result<()> {
    run(workspace::cargo()
        .args(["build", "--locked", "--manifest-path", MANIFEST])
        .args(["--target-dir", &format!("{FOLDER}/cargo")]))
}

fn run(command: &mut Command) -> anyhow::Result<()> {
    let status = command.stdout(io::stderr()).status();
    let status = status.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed with {status}");
    Ok(())
}
