//! Installs the readers under `target/`, apart from the workspace's own dependencies.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Context;

use super::roster::{Reader, Source};
use super::{FOLDER, cuobjdump};
use crate::workspace::{self, run};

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
    for reader in readers {
        if let Source::Llvm(release) = reader.source {
            let program = format!("{}-{release}", reader.name);
            let found = Command::new(&program).arg("--version").output();
            found.with_context(|| {
                format!("cannot run {program}; install the package llvm-{release}")
            })?;
        }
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
    Ok(python_packages()?.join(name))
}

/// The adapter of a crate.
pub fn program(name: &str) -> String {
    format!("{FOLDER}/cargo/debug/{name}")
}

fn python_packages() -> anyhow::Result<PathBuf> {
    workspace::python_environment(&format!("{FOLDER}/venv"), REQUIREMENTS)
}

fn crates() -> anyhow::Result<()> {
    run(workspace::cargo()
        .args(["build", "--locked", "--manifest-path", MANIFEST])
        .args(["--target-dir", &format!("{FOLDER}/cargo")]))
}
