//! A corpus: cases, the fixtures built from them, cuobjdump's recordings, and the lock.
//!
//! ```text
//! cases/CASE.yaml        written by hand
//! fixtures/ID.EXT        built by the producers
//! recordings/ID.txt      printed by cuobjdump
//! recordings/ID.compiled the same about what compilers make of its PTX, Tile IR and LTO-IR
//! lock.json              the digests that tie them together
//! ```

mod add;
mod export;
pub(crate) mod features;
mod lock;
mod regen;
mod update;
pub(crate) mod values;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use fatconf_oracles::{Facts, Recording};
use rayon::prelude::*;

pub use add::{Added, Addition};
pub use features::{Feature, FeatureGroup, Features};
pub use lock::Locked;
pub use regen::{Regenerated, Regeneration};
pub use update::{Change, ChangeKind};
pub use values::ValueRange;

use super::case::{Case, Class, ExpansionBudget, Fixture, Home, Making, id_part, is_case_file};
use super::compiler::Compilations;
use super::store::Store;
pub use super::store::{CompressedFiles, PackedFiles};
use super::yaml::Document;
use super::{Error, quote, sha256};
use lock::Lock;

const CASES: &str = "cases/";
const FIXTURES: &str = "fixtures/";
const RECORDINGS: &str = "recordings/";
/// The files of `cargo xtask shipped` and `cargo xtask sweep`, which belong to no case.
const OF_TASKS: [&str; 2] = ["shipped.yaml", "attributes.json"];
/// The endings of notes, and of the scripts that wrote a case's sources. fatconf runs none of them.
const NOTES: [&str; 2] = [".md", ".py"];

/// A corpus, with its cases read.
#[derive(Debug)]
pub struct Corpus {
    store: Store,
    files: Vec<String>,
    cases: Vec<Case>,
    lock: Lock,
}

/// A fixture as a corpus keeps it, checked against the lock.
#[derive(Debug)]
#[non_exhaustive]
pub struct Stored {
    /// The fixture.
    pub bytes: Cow<'static, [u8]>,
    /// What cuobjdump printed about it.
    pub recording: String,
    /// The facts in the recording.
    pub facts: Facts,
    /// What compilers, and cuobjdump after them, printed about its payloads.
    pub compiler_recording: Option<String>,
    pub(crate) compiled: Compilations,
}

impl Corpus {
    /// Reads the corpus in a folder.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Self::new(Store::Folder(folder.to_owned()))
    }

    /// Reads a corpus that was built into the program.
    pub fn packed(files: PackedFiles) -> Result<Self, Error> {
        Self::new(Store::Packed(files))
    }

    /// Reads a corpus that was built into the program in compressed form.
    pub fn compressed(frames: CompressedFiles) -> Result<Self, Error> {
        Self::new(Store::compressed(frames))
    }

    fn new(store: Store) -> Result<Self, Error> {
        let lock = Lock::read(&store)?;
        Self::with_lock(store, lock)?.unless_empty()
    }

    fn with_lock(store: Store, lock: Lock) -> Result<Self, Error> {
        let files = store.files()?;
        let budget = ExpansionBudget::default();
        let cases = (files.par_iter())
            .filter_map(|file| Some(read_case(&store, file, case_id(file)?, &budget)))
            .collect();
        let cases = Error::gather(cases)?;
        check_unique(&cases)?;
        Ok(Self {
            store,
            files,
            cases,
            lock,
        })
    }

    fn unless_empty(self) -> Result<Self, Error> {
        if self.cases.is_empty() {
            let folder = self.store.locate(CASES);
            let message = format!("not a corpus: {} holds no case files", folder.display());
            return Err(Error::Invalid(message));
        }
        Ok(self)
    }

    /// Its folder, unless it is built in.
    pub fn folder(&self) -> Option<&Path> {
        match &self.store {
            Store::Folder(folder) => Some(folder),
            Store::Packed(_) | Store::Compressed(_) => None,
        }
    }

    /// What a command line needs in order to name this corpus, unless it is the built-in one.
    pub fn argument(&self) -> Option<String> {
        let folder = self.folder()?.to_string_lossy();
        Some(format!("--corpus {}", quote(&folder)))
    }

    pub(crate) fn locate(&self, file: &str) -> PathBuf {
        self.store.locate(file)
    }

    /// The cases, sorted by file name.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The fixtures of all cases, stored or not.
    pub fn fixtures(&self) -> impl Iterator<Item = &Fixture> {
        self.cases.iter().flat_map(|case| &case.fixtures)
    }

    /// The fixtures that a filter selects.
    pub fn select(&self, filter: &Filter) -> Vec<&Fixture> {
        let exact = self.is_fixture(&filter.id);
        (self.fixtures())
            .filter(|fixture| id_matches(&fixture.id, &filter.id, exact))
            .filter(|fixture| filter.allows(fixture))
            .collect()
    }

    fn is_fixture(&self, id: &str) -> bool {
        self.fixtures().any(|fixture| fixture.id == id)
    }

    /// The case that an id lies in, and its fixtures under that id. The id is that of a case or a
    /// fixture, or in between.
    pub fn find(&self, id: &str) -> Result<(&Case, Vec<&Fixture>), Error> {
        let id = id.trim_end_matches('/');
        let around = self.cases.iter().filter(|case| is_under(id, &case.id));
        let found = around.map(|case| {
            let fixtures = case.fixtures.iter().filter(|f| is_under(&f.id, id));
            (case, fixtures.collect::<Vec<_>>())
        });
        (found.filter(|(_, fixtures)| !fixtures.is_empty()))
            .max_by_key(|(case, _)| case.id.len())
            .ok_or_else(|| self.unknown_id(id))
    }

    fn unknown_id(&self, id: &str) -> Error {
        let cases = self.cases.iter().map(|case| case.id.as_str());
        let ids: Vec<_> = cases
            .chain(self.fixtures().map(|f| f.id.as_str()))
            .collect();
        let hint = match similar::get_close_matches(id, &ids, 1, 0.6).first() {
            Some(nearest) => format!("did you mean {nearest}?"),
            None => "see `fatconf corpus list`".to_owned(),
        };
        Error::Invalid(format!("the corpus has no case or fixture {id}; {hint}"))
    }

    /// A fixture's entry in the lock. It is an error if the entry is missing or out of date.
    pub fn locked(&self, fixture: &Fixture) -> Result<&Locked, Error> {
        let locked = self.lock.fixtures.get(&fixture.id);
        let locked = locked.ok_or_else(|| self.stale(fixture, "it has not been built"))?;
        match locked.outdated(fixture) {
            Some(cause) => Err(self.stale(fixture, cause)),
            None => Ok(locked),
        }
    }

    /// A stored fixture's bytes and recording. It is an error if they are not those of the lock.
    pub fn stored(&self, fixture: &Fixture) -> Result<Stored, Error> {
        let bytes = self.stored_bytes(fixture)?;
        let locked = &self.locked(fixture)?.recording;
        let recording = self.checked_file(fixture, &recording_file(fixture), locked)?;
        let recording = String::from_utf8_lossy(&recording).into_owned();
        let unreadable = |cause: &dyn std::error::Error| {
            self.stale(fixture, &format!("its recording cannot be read: {cause}"))
        };
        let parsed = Recording::from_text(&recording).map_err(|e| unreadable(&e))?;
        let compiler_recording = self.compiler_recording(fixture)?;
        let compiled = compiler_recording.as_deref().map(Compilations::from_text);
        let compiled = compiled.transpose().map_err(|cause| {
            self.stale(
                fixture,
                &format!("its compilers' recording cannot be read: {cause}"),
            )
        })?;
        Ok(Stored {
            compiled: compiled.unwrap_or_default(),
            compiler_recording,
            facts: parsed.facts().map_err(|e| unreadable(&e))?,
            bytes,
            recording,
        })
    }

    fn compiler_recording(&self, fixture: &Fixture) -> Result<Option<String>, Error> {
        let Some(file) = self.compiled_file(fixture) else {
            return Ok(None);
        };
        let text = self.checked_file(fixture, &file, &self.locked(fixture)?.compiled)?;
        Ok(Some(String::from_utf8_lossy(&text).into_owned()))
    }

    /// The file of the compilers' recording, if the lock says that there is one.
    fn compiled_file(&self, fixture: &Fixture) -> Option<String> {
        let locked = self.lock.fixtures.get(&fixture.id)?;
        locked.compiled.as_ref().map(|_| compiled_file(fixture))
    }

    /// A stored fixture's bytes alone, checked against the lock.
    pub fn stored_bytes(&self, fixture: &Fixture) -> Result<Cow<'static, [u8]>, Error> {
        let locked = self.locked(fixture)?;
        if !fixture.is_stored() {
            return Err(Error::fixture(
                &fixture.id,
                "the corpus does not keep its bytes",
            ));
        }
        self.checked_file(fixture, &fixture_file(fixture), &locked.sha256)
    }

    fn checked_file(
        &self,
        fixture: &Fixture,
        file: &str,
        locked: &Option<String>,
    ) -> Result<Cow<'static, [u8]>, Error> {
        let fault = match self.store.read_if_present(file)? {
            Some(bytes) if Some(sha256(&bytes)) == *locked => return Ok(bytes),
            Some(_) => "was changed: its SHA-256 is not the lock's",
            None => "is missing",
        };
        let path = self.store.locate(file);
        Err(self.stale(fixture, &format!("{} {fault}", path.display())))
    }

    fn stale(&self, fixture: &Fixture, cause: &str) -> Error {
        let mend = self.mend_command(&fixture.id);
        Error::fixture(&fixture.id, format!("{cause}\nmend: {mend}"))
    }

    /// The command that regenerates what a filter selects.
    pub(crate) fn mend_command(&self, filter: &str) -> String {
        mend_command(&self.store, filter)
    }

    /// Generated files that belong to no fixture.
    pub(crate) fn orphan_files(&self) -> Vec<&str> {
        let owned = self.own_files();
        (self.files.iter().map(String::as_str))
            .filter(|file| generated_id(file).is_some() && !owned.contains(*file))
            .collect()
    }

    /// Entries of the lock that belong to no fixture.
    pub(crate) fn orphan_entries(&self) -> Vec<&str> {
        let ids: BTreeSet<_> = self.fixtures().map(|f| f.id.as_str()).collect();
        let locked = self.lock.fixtures.keys().map(String::as_str);
        locked.filter(|id| !ids.contains(id)).collect()
    }

    /// Files that are not generated, and that nothing reads. Regeneration leaves them alone.
    pub(crate) fn stray_files(&self) -> Vec<&str> {
        let own = self.own_files();
        (self.files.iter().map(String::as_str))
            .filter(|file| !own.contains(*file) && generated_id(file).is_none())
            .filter(|file| !OF_TASKS.contains(file) && !NOTES.iter().any(|end| file.ends_with(end)))
            .collect()
    }

    /// The cases, their attachments, what is generated from them, and the lock.
    fn own_files(&self) -> BTreeSet<String> {
        let cases = self.files.iter().filter(|file| case_id(file).is_some());
        let stored = self.fixtures().filter(|fixture| fixture.is_stored());
        (cases.cloned().chain([lock::FILE.to_owned()]))
            .chain(self.fixtures().filter_map(attached_file))
            .chain(self.cases.iter().flat_map(Case::source_files))
            .chain(stored.flat_map(|fixture| {
                let always = [fixture_file(fixture), recording_file(fixture)];
                always.into_iter().chain(self.compiled_file(fixture))
            }))
            .collect()
    }
}

/// Which fixtures to take. The default takes all.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// A fixture's id, or else text that ids must contain.
    pub id: String,
    /// Tags that a fixture must all have.
    pub tags: Vec<String>,
    /// Its class.
    pub class: Option<Class>,
    /// Text that its origin must contain.
    pub origin: Option<String>,
}

impl Filter {
    fn allows(&self, fixture: &Fixture) -> bool {
        let has_origin = |part: &String| fixture.origin.as_ref().is_some_and(|o| o.contains(part));
        self.tags.iter().all(|tag| fixture.tags.contains(tag))
            && self.class.is_none_or(|class| class == fixture.class)
            && self.origin.as_ref().is_none_or(has_origin)
    }
}

/// `exact` says that the filter is itself an id, so that `size/16` does not select `size/160`.
fn id_matches(id: &str, filter: &str, exact: bool) -> bool {
    if exact {
        id == filter
    } else {
        id.contains(filter)
    }
}

fn is_under(id: &str, parent: &str) -> bool {
    (id.strip_prefix(parent)).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn case_id(file: &str) -> Option<String> {
    let (name, _) = file.strip_prefix(CASES)?.rsplit_once('.')?;
    let parts: Vec<_> = name.split('/').map(id_part).collect();
    is_case_file(Path::new(file)).then(|| parts.join("/"))
}

/// The id that a file under `fixtures/` or `recordings/` is named for.
fn generated_id(file: &str) -> Option<&str> {
    let name = (file.strip_prefix(FIXTURES)).or_else(|| file.strip_prefix(RECORDINGS))?;
    Some(name.rsplit_once('.').map_or(name, |(id, _)| id))
}

fn fixture_file(fixture: &Fixture) -> String {
    format!("{FIXTURES}{}", fixture.path())
}

fn recording_file(fixture: &Fixture) -> String {
    format!("{RECORDINGS}{}.txt", fixture.id)
}

fn compiled_file(fixture: &Fixture) -> String {
    format!("{RECORDINGS}{}.compiled", fixture.id)
}

fn attached_file(fixture: &Fixture) -> Option<String> {
    let Making::Attached(attached, home) = &fixture.making else {
        return None;
    };
    Some(format!("{}/{}", home.folder.display(), attached.file))
}

fn read_case(
    store: &Store,
    file: &str,
    id: String,
    budget: &ExpansionBudget,
) -> Result<Case, Error> {
    let name = store.locate(file).display().to_string();
    let home = Home {
        store: store.clone(),
        folder: Path::new(file).parent().unwrap_or(Path::new("")).to_owned(),
    };
    Case::new(
        id,
        Document::parse(&name, &store.read(file)?)?,
        home,
        budget,
    )
}

fn check_unique(cases: &[Case]) -> Result<(), Error> {
    let mut owners = HashMap::new();
    for fixture in cases.iter().flat_map(|case| &case.fixtures) {
        if let Some(other) = owners.insert(fixture.id.to_ascii_lowercase(), &fixture.case) {
            let cause = format!("the cases {other} and {} both make it", fixture.case);
            return Err(Error::fixture(&fixture.id, cause));
        }
    }
    Ok(())
}

fn mend_command(store: &Store, filter: &str) -> String {
    let command = match store {
        Store::Folder(folder) if !folder.with_file_name("xtask").is_dir() => {
            let folder = folder.to_string_lossy();
            format!("fatconf corpus regen --corpus {} {filter}", quote(&folder))
        }
        _ => format!("cargo xtask regen-corpus {filter}"),
    };
    command.trim_end().to_owned()
}
