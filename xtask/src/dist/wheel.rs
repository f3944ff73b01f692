//! The wheel, which maturin builds from `pyproject.toml`.

use std::fs;
use std::io::{self, Cursor};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;

use super::{FOLDER, File, GLIBC_FLOOR, TARGET};
use crate::workspace;

const REQUIREMENTS: &str = "xtask/src/dist/requirements.txt";

pub fn build(scratch: &Path) -> anyhow::Result<File> {
    let tools = workspace::python_environment(&format!("{FOLDER}/venv"), REQUIREMENTS)?;
    let out = scratch.join("wheel");
    let tag = format!("manylinux_{}_{}", GLIBC_FLOOR.0, GLIBC_FLOOR.1);
    workspace::run(
        Command::new(tools.join("maturin"))
            .current_dir(workspace::root())
            // Zig links against the symbols of the tag's glibc, whichever one is installed.
            .env("CARGO_ZIGBUILD_PYTHON_PATH", tools.join("python"))
            .args(["build", "--release", "--zig", "--target", TARGET])
            .args(["--compatibility", &tag, "--auditwheel", "check", "--out"])
            .arg(&out),
    )?;
    let built = (fs::read_dir(&out)?.next()).context("maturin built no wheel")??;
    Ok(File {
        name: built.file_name().to_string_lossy().into_owned(),
        bytes: fs::read(built.path())?,
    })
}

/// Writes the wheel's program into the folder, ready to run.
pub fn unpack_program(wheel: &File, folder: &Path) -> anyhow::Result<PathBuf> {
    let mut members = zip::ZipArchive::new(Cursor::new(&wheel.bytes))?;
    let name = members
        .file_names()
        .flatten()
        .find(|name| name.ends_with(".data/scripts/fatconf"))
        .context("the wheel holds no program")?
        .into_owned();
    let path = folder.join("fatconf");
    let mut file = (fs::File::options().write(true).create_new(true).mode(0o755)).open(&path)?;
    io::copy(&mut members.by_name(&name)?, &mut file)?;
    Ok(path)
}
