//! Runs the built program, and finds the corpus's fixtures.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// A finished run of `fatconf`.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Runs a prepared command.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the program starts");
        Self {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(
            self.status,
            Some(status),
            "{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// The program, for a test that sets its environment, folder or input.
pub fn command() -> Command {
    Command::new(env!("CARGO_BIN_EXE_fatconf"))
}

/// Runs the program with these arguments.
pub fn fatconf(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
    Run::of(command().args(arguments))
}

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The path of the corpus's fixture with this id.
#[track_caller]
pub fn fixture(id: &str) -> String {
    let stem = root().join("corpus/fixtures").join(id);
    let files = fs::read_dir(stem.parent().unwrap()).expect("the case has a folder");
    let mut paths = files.map(|file| file.unwrap().path());
    let found: Option<PathBuf> =
        paths.find(|path| path.is_file() && path.with_extension("") == stem);
    found
        .unwrap_or_else(|| panic!("no fixture {id}"))
        .display()
        .to_string()
}

/// Writes a file into `folder`, and returns its path.
pub fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> String {
    let path = folder.join(name);
    fs::write(&path, content).unwrap();
    path.display().to_string()
}
