//! A machine with one made-up release of ptxas.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use fatconf_producers::{
    BuildError, Built, Pin, Pins, Recipe, Settings, Tool, ToolError, Toolbox, Trust,
};
use serde_json::Value;
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

pub const VERSION: &str = "99.0.1";
pub const FILE: &str =
    "nvidia_cuda_nvcc-99.0.1-py3-none-manylinux1_x86_64.manylinux_2_5_x86_64.whl";
pub const PTXAS: &str = "nvidia/cu99/bin/ptxas";

pub struct Machine {
    pub home: TempDir,
    pub settings: Settings,
    pub wheel: Vec<u8>,
    pub pin: Pin,
}

impl Machine {
    pub fn new() -> Self {
        Self::with_wheel(&[(PTXAS, "the tool"), ("nvidia/cu99/bin/other", "")])
    }

    /// The wheel is pinned, but no route has it yet.
    pub fn with_wheel(members: &[(&str, &str)]) -> Self {
        let home = TempDir::with_prefix("a home ").unwrap();
        let wheel = zip_of(members);
        let pin = Pin {
            package: "nvidia-cuda-nvcc".into(),
            version: VERSION.into(),
            file: FILE.into(),
            sha256: hex::encode(Sha256::digest(&wheel)),
        };
        let mut settings = Settings::new(home.path().join("cache"));
        settings.pins = home.path().join("pins.json");
        settings.pip = Vec::new();
        settings.quiet = true;
        settings.retry_pause = Duration::ZERO;
        Pins::record(&settings.pins, &pin, &[]).unwrap();
        Self {
            home,
            settings,
            wheel,
            pin,
        }
    }

    /// Puts bytes under the wheel's name in the folder of wheels, and returns their path.
    pub fn stock(&mut self, bytes: &[u8]) -> PathBuf {
        let folder = self.home.path().join("wheels");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(FILE), bytes).unwrap();
        self.settings.wheels.insert(folder).join(FILE)
    }

    pub fn stocked(mut self) -> Self {
        self.stock(&self.wheel.clone());
        self
    }

    pub fn toolbox(&self) -> Toolbox {
        Toolbox::new(self.settings.clone()).unwrap()
    }

    /// Fetches as a new run would.
    pub fn fetch(&self) -> Result<PathBuf, ToolError> {
        self.toolbox().fetch(Tool::Ptxas, VERSION)
    }

    #[track_caller]
    pub fn assert_fetches(&self) {
        assert_eq!(fs::read(self.fetch().unwrap()).unwrap(), b"the tool");
    }

    #[track_caller]
    pub fn assert_fails_cleanly(&self, words: &str) {
        assert_says(self.fetch(), words);
        assert_eq!(self.cached_files(), [""; 0]);
    }

    /// The names of the cache's files, locks aside.
    pub fn cached_files(&self) -> Vec<String> {
        let mut names = Vec::new();
        for folder in ["staging", "tools", "wheels"] {
            collect_names(&self.settings.cache.join(folder), &mut names);
        }
        names.sort();
        names
    }

    pub fn build(&self, recipe: Value) -> Result<Built, BuildError> {
        parse(recipe).build(&self.toolbox(), Trust::Untrusted)
    }
}

pub fn parse(recipe: Value) -> Recipe {
    serde_json::from_value(recipe).unwrap()
}

#[track_caller]
pub fn assert_says<T>(result: Result<T, impl ToString>, words: &str) {
    let message = result.err().expect("it should fail").to_string();
    assert!(message.contains(words), "`{words}` is not in: {message}");
}

fn zip_of(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn collect_names(folder: &Path, names: &mut Vec<String>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.path().is_dir() {
            collect_names(&entry.path(), names);
        } else {
            names.push(entry.file_name().into_string().unwrap());
        }
    }
}
