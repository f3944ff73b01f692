//! A copy of a few of the corpus's cases, for tests to harm.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

const CASES: [&str; 4] = [
    "parameters/size",
    "parameters/unknown-record",
    "target/conflict",
    "target/synonym",
];

pub struct SmallCorpus {
    _folder: TempDir,
    pub path: PathBuf,
}

impl SmallCorpus {
    pub fn new() -> Self {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("small corpus");
        for part in ["cases", "fixtures", "recordings"] {
            for case in CASES {
                copy_named(&source.join(part).join(case), &path.join(part).join(case));
            }
        }
        let mut lock: Value =
            serde_json::from_slice(&fs::read(source.join("lock.json")).unwrap()).unwrap();
        let is_copied = |id: &str| CASES.iter().any(|case| Path::new(id).starts_with(case));
        (lock["fixtures"].as_object_mut().unwrap()).retain(|id, _| is_copied(id));
        fs::write(path.join("lock.json"), format!("{lock:#}\n")).unwrap();
        Self {
            _folder: folder,
            path,
        }
    }

    #[track_caller]
    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.path.join(file)).unwrap();
        assert!(text.contains(from), "{file} lacks {from:?}");
        fs::write(self.path.join(file), text.replace(from, to)).unwrap();
    }
}

/// Copies the folder of this name, and the files that have it as their stem.
fn copy_named(source: &Path, target: &Path) {
    for entry in fs::read_dir(source.parent().unwrap()).unwrap() {
        let path = entry.unwrap().path();
        if path.with_extension("") == source {
            copy(&path, &target.with_file_name(path.file_name().unwrap()));
        }
    }
}

fn copy(source: &Path, target: &Path) {
    fs::create_dir_all(target.parent().unwrap()).unwrap();
    if source.is_file() {
        fs::copy(source, target).unwrap();
        return;
    }
    for entry in fs::read_dir(source).unwrap() {
        let name = entry.unwrap().file_name();
        copy(&source.join(&name), &target.join(&name));
    }
}
