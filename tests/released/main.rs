//! Programs and files from a release keep working.
//!
//! Everything in `193e770/` was written with that commit, and is never regenerated. `export/` is
//! both an export and the corpus that it was made from. In `commands.jsonl`, `"..."` replaces a
//! path that depends on the machine.
#![cfg(feature = "cli")]

#[rustfmt::skip]
#[path = "193e770/api.rs"]
mod api;
#[path = "193e770/program.rs"]
mod program;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fatconf::report::Report;
use fatconf::suite::corpus::Corpus;
use fatconf::suite::run::Results;
use fatconf::suite::{gate, write_whole};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Wording, and counts that grow when reports gain a field. Only their JSON type is promised.
const MAY_CHANGE: [&str; 9] = [
    "fatconf",
    "message",
    "reason",
    "remedy",
    "kept",
    "trials",
    "compared",
    "agreed",
    "not_compared",
];

#[derive(Deserialize)]
struct Recorded {
    command: String,
    needs_tools: bool,
    status: i32,
    output: Value,
}

fn stored() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/193e770")
}

fn recorded() -> Vec<Recorded> {
    let text = fs::read_to_string(stored().join("commands.jsonl")).unwrap();
    let lines = text.lines().map(|line| serde_json::from_str(line).unwrap());
    lines.collect()
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    (entries.filter(|entry| entry.file_type().is_file()))
        .map(move |entry| entry.path().strip_prefix(folder).unwrap().to_owned())
}

fn copy_of_stored() -> TempDir {
    let (source, copy) = (stored(), TempDir::new().unwrap());
    for file in files_in(&source) {
        let bytes = fs::read(source.join(&file)).unwrap();
        write_whole(&copy.path().join(file), &bytes).unwrap();
    }
    copy
}

/// The first place at which `new` lacks what `old` has. Maps may gain keys, and lists items.
fn lost(old: &Value, new: &Value, key: &str) -> Option<String> {
    let is_kept = match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            return old.iter().find_map(|(key, old)| match new.get(key) {
                Some(new) => lost(old, new, key),
                None => Some(format!("the key {key}")),
            });
        }
        (Value::Array(old), Value::Array(new)) => {
            let is_gone = |old: &Value| new.iter().all(|new| lost(old, new, key).is_some());
            let (index, old) = old.iter().enumerate().find(|(_, old)| is_gone(old))?;
            return lost(old, new.get(index).unwrap_or(&Value::Null), key);
        }
        _ if MAY_CHANGE.contains(&key) || old == "..." => {
            old.is_null() || std::mem::discriminant(old) == std::mem::discriminant(new)
        }
        _ => old == new,
    };
    (!is_kept).then(|| format!("{key}, which was {old} and is {new}"))
}

fn replay(needs_tools: bool) {
    let mut faults = Vec::new();
    for then in (recorded().iter()).filter(|it| it.needs_tools == needs_tools) {
        let folder = copy_of_stored();
        let mut command = Command::new(env!("CARGO_BIN_EXE_fatconf"));
        command.args(shlex::split(&then.command).unwrap());
        command
            .current_dir(&folder)
            .env("FATCONF_PINS", "pins.json");
        if !needs_tools {
            command.env("FATCONF_CACHE", "cache");
        }
        let now = command.output().unwrap();
        let fault = match serde_json::from_slice(&now.stdout) {
            Ok(output) if now.status.code() == Some(then.status) => lost(&then.output, &output, ""),
            _ => Some(format!("its exit status or its JSON: {now:?}")),
        };
        faults.extend(fault.map(|fault| format!("fatconf {} lost {fault}", then.command)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[cfg(unix)]
fn commands_keep_their_flags_statuses_and_json() {
    replay(false);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn commands_that_run_tools_keep_theirs_too() {
    replay(true);
}

#[test]
fn a_lost_key_item_or_value_is_noticed() {
    let old = json!({"a": [{"b": 1}], "message": "x"});
    let keeps = |new| lost(&old, &new, "").is_none();
    assert!(keeps(json!({"a": [0, {"b": 1, "c": 2}], "message": "y"})));
    assert!(!keeps(json!({"a": [{"b": 2}], "message": "x"})));
    assert!(!keeps(json!({"a": [], "message": "x"})));
    assert!(!keeps(json!({"a": [{"b": 1}]})));
}

#[test]
fn the_stored_corpus_passes_its_gate() {
    let corpus = Corpus::open(&stored().join("export")).unwrap();
    assert_eq!(corpus.fixtures().count(), 39);
    for fixture in corpus.fixtures() {
        assert_eq!(gate::fixture(&corpus, fixture), [], "{}", fixture.id);
    }
    for case in corpus.cases() {
        assert_eq!(gate::controls(&corpus, case), [], "{}", case.id);
    }
}

#[test]
fn a_new_export_has_all_that_the_stored_one_has() {
    let (old, new) = (stored().join("export"), TempDir::new().unwrap());
    Corpus::open(&old).unwrap().export(new.path()).unwrap();
    for file in files_in(&old) {
        let [old, new] = [&old, new.path()].map(|folder| fs::read(folder.join(&file)).unwrap());
        match [&old, &new].map(|bytes| serde_json::from_slice::<Value>(bytes)) {
            [Ok(old), Ok(new)] => assert_eq!(lost(&old, &new, ""), None, "{file:?}"),
            _ => assert!(old == new, "{file:?}"),
        }
    }
}

#[test]
fn stored_reports_and_results_deserialize_whole() {
    for Recorded {
        command, output, ..
    } in recorded()
    {
        let again = match command.split(' ').next() {
            Some("inspect") => json!(Report::deserialize(&output).unwrap()),
            Some("run") => json!(Results::deserialize(&output).unwrap()),
            _ => continue,
        };
        assert_eq!(lost(&output, &again, ""), None, "{command}");
    }
}
