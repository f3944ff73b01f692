//! A corpus as plain files that need no fatconf.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::update::{Claim, Update};
use super::{ChangeKind, Corpus, Store, fixture_file, recording_file};
use crate::suite::Error;
use crate::suite::case::Fixture;
use crate::suite::truth::Truth;

const MANIFEST: &str = "manifest.json";
const EXPECTED: &str = "expected/";

/// The version of the manifest. Fields are added without changing it.
const SCHEMA_VERSION: u32 = 1;

impl Corpus {
    /// Writes the corpus into a folder, with an expected report for each stored fixture and a
    /// manifest. It overwrites nothing. Returns the number of fixtures.
    pub fn export(&self, folder: &Path) -> Result<usize, Error> {
        let target = Store::Folder(folder.to_owned());
        let mut update = Update::default();
        for fixture in self.fixtures() {
            self.locked(fixture)?;
        }
        for file in self.own_files() {
            let bytes = self.store.read(&file)?.into_owned();
            update.write(&target, file, bytes)?;
        }
        let mut entries = Vec::new();
        for fixture in self.fixtures().filter(|fixture| fixture.is_stored()) {
            let expected = Truth::of_stored(fixture, &self.stored(fixture)?).to_json();
            update.write(&target, expected_file(fixture), pretty(&expected))?;
            entries.push(self.manifest_entry(fixture)?);
        }
        let manifest = json!({
            "schema": SCHEMA_VERSION,
            "fatconf": env!("CARGO_PKG_VERSION"),
            "report_schema": crate::report::SCHEMA_VERSION,
            "fixtures": entries,
        });
        update.write(&target, MANIFEST.to_owned(), pretty(&manifest))?;
        if let Some(change) = update
            .changes()
            .iter()
            .find(|c| c.kind != ChangeKind::Added)
        {
            let path = folder.join(&change.file);
            let message = format!(
                "{} exists with other content; export to a new folder",
                path.display()
            );
            return Err(Error::Invalid(message));
        }
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        update.apply(folder, &Claim::take(folder, || {})?)?;
        Ok(entries.len())
    }

    fn manifest_entry(&self, fixture: &Fixture) -> Result<Value, Error> {
        let locked = self.locked(fixture)?;
        Ok(json!({
            "id": fixture.id,
            "file": fixture_file(fixture),
            "bytes": locked.bytes,
            "sha256": locked.sha256,
            "class": fixture.class,
            "tags": fixture.tags,
            "about": fixture.about,
            "origin": fixture.origin,
            "case": fixture.case,
            "expected": expected_file(fixture),
            "recording": recording_file(fixture),
            "compiler_recording": self.compiled_file(fixture),
        }))
    }
}

fn expected_file(fixture: &Fixture) -> String {
    format!("{EXPECTED}{}.json", fixture.id)
}

fn pretty(value: &Value) -> Vec<u8> {
    format!("{value:#}\n").into()
}
