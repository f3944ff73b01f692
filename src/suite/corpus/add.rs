//! Takes a case, a source, a report or a binary into a corpus.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::update::Update;
use super::{CASES, Change, ChangeKind, Corpus, Lock, Regeneration, Store, case_id, check_unique};
use crate::suite::case::{Case, Making, beside, id_part, is_case_file};
use crate::suite::draft::{Choices, Draft, Drafting};
use crate::suite::judge::Failure;
use crate::suite::{Error, gate};

/// What to add to a corpus.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Addition {
    /// A case file (`.yaml` or `.yml`), or else a source, the text of a report, or a binary.
    pub file: PathBuf,
    /// The case's id. The default is the file's stem.
    pub id: Option<String>,
    /// Where the file came from. A binary needs it.
    pub origin: Option<String>,
    /// Why it is kept.
    pub about: Option<String>,
    /// Its tags.
    pub tags: Vec<String>,
    /// Replace a case of the same id.
    pub replace: bool,
    /// How to build a source.
    pub choices: Choices,
    /// `OLD=NEW`: also add the source's twin with that text replaced.
    pub control: Option<String>,
}

/// What was added.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Added {
    /// The case's id.
    pub case: String,
    /// The ids of its fixtures.
    pub fixtures: Vec<String>,
    /// The tool that its expectations were copied from, if they were.
    pub drafted_from: Option<String>,
    /// The files that changed.
    pub changes: Vec<Change>,
    /// The gate's checks that the case does not pass yet, by fixture or case.
    pub failures: BTreeMap<String, Vec<Failure>>,
    /// What was decided for the user, in building a source.
    pub assumed: Vec<String>,
    /// Where the expectations are empty or thin.
    pub warnings: Vec<String>,
}

impl Addition {
    /// Builds and records the case, and only then writes it into the folder, which need not exist.
    /// A case that the analyser fails is added all the same: that is what a bug report gives.
    pub fn apply(&self, folder: &Path, regeneration: &Regeneration<'_>) -> Result<Added, Error> {
        let id = self.case_id(folder)?;
        let draft = self.draft(&id, regeneration)?;
        let case = match &draft {
            Some(draft) => draft.case.clone(),
            None => Case::load_as(id, &self.file)?,
        };
        let is_new = !folder.exists();
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let added = self.insert(case, folder, regeneration);
        if added.is_err() && is_new {
            // This fails, as it should, if another run has put something there.
            let _ = fs::remove_dir(folder);
        }
        let mut added = added?;
        if let Some(draft) = draft {
            added.assumed = draft.assumed;
            if !draft.warnings.is_empty() {
                added.warnings = draft.warnings;
            }
        }
        Ok(added)
    }

    /// None for a file that is a case already.
    fn draft(&self, id: &str, regeneration: &Regeneration<'_>) -> Result<Option<Draft>, Error> {
        let is_described = self.origin.is_some() || self.about.is_some() || !self.tags.is_empty();
        if is_case_file(&self.file) {
            if is_described || self.control.is_some() || self.choices != Choices::default() {
                let message = "--origin, --about, --tag, --control and a producer describe a source or a binary; a case file has its own";
                return Err(Error::Invalid(message.to_owned()));
            }
            return Ok(None);
        }
        let mut drafting = Drafting::new(regeneration.toolbox, regeneration.trust);
        drafting.choices = self.choices.clone();
        drafting.control = self.control.clone();
        drafting.id = Some(id.to_owned());
        drafting.about = self.about.clone();
        drafting.origin = self.origin.clone();
        drafting.tags = self.tags.clone();
        drafting.binary_needs_origin = true;
        drafting.on(&self.file).map(Some)
    }

    fn case_id(&self, folder: &Path) -> Result<String, Error> {
        let Some(id) = &self.id else {
            let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
            return Ok(id_in(folder, &self.file).unwrap_or_else(|| id_part(&stem)));
        };
        if id.split('/').all(|part| id_part(part) == part) {
            return Ok(id.clone());
        }
        Err(Error::Invalid(format!(
            "{id:?} cannot be an id: use letters, digits and `. _ - + =`, with `/` between the parts"
        )))
    }

    fn insert(
        &self,
        case: Case,
        folder: &Path,
        regeneration: &Regeneration<'_>,
    ) -> Result<Added, Error> {
        let claim = regeneration.claim(folder)?;
        let store = Store::Folder(folder.to_owned());
        let mut corpus = Corpus::with_lock(store.clone(), Lock::read(&store)?)?;
        let sources = self.sources(&corpus, &case)?;
        let ids = |case: &Case| {
            case.fixtures
                .iter()
                .map(|f| f.id.clone())
                .collect::<Vec<_>>()
        };
        let replaced = corpus.cases.extract_if(.., |old| old.id == case.id);
        let mut touched: Vec<_> = replaced.flat_map(|old| ids(&old)).collect();
        touched.extend(ids(&case));
        corpus.cases.push(case.clone());
        check_unique(&corpus.cases)?;
        let (mut update, _) = regeneration.plan(&corpus, &|id| touched.iter().any(|t| t == id))?;
        update.absorb(sources);
        update.apply(folder, &claim)?;
        Ok(Added {
            fixtures: ids(&case),
            drafted_from: case.fixtures.iter().find_map(|f| f.drafted_from.clone()),
            changes: update.changes(),
            failures: failures(&Corpus::open(folder)?, &case),
            assumed: Vec::new(),
            warnings: Vec::from_iter(empty_expectation(&case)),
            case: case.id,
        })
    }

    /// The case's own files, as they go into the corpus.
    fn sources(&self, corpus: &Corpus, case: &Case) -> Result<Update, Error> {
        let mut update = Update::default();
        let old = corpus.cases.iter().find(|old| old.id == case.id);
        let old_file = corpus
            .files
            .iter()
            .find(|file| case_id(file).as_ref() == Some(&case.id));
        let file = old_file
            .cloned()
            .unwrap_or_else(|| format!("{CASES}{}.yaml", case.id));
        let folder = file.rsplit_once('/').map_or("", |(folder, _)| folder);
        for (name, text) in case.sources() {
            let path = format!("{folder}/{name}");
            let old = corpus.store.read_if_present(&path)?;
            if old.is_none_or(|old| beside::text_of(&old) != text) {
                update.write(&corpus.store, path, text.into())?;
            }
        }
        for fixture in &case.fixtures {
            if let Making::Attached(attached, home) = &fixture.making {
                let beside = format!("{folder}/{}", attached.file);
                update.write(&corpus.store, beside, attached.read(home)?)?;
            }
        }
        if old.is_none_or(|old| old.text() != case.text()) {
            update.write(&corpus.store, file, case.text().into())?;
        }
        match update
            .changes()
            .iter()
            .find(|c| c.kind == ChangeKind::Changed)
        {
            Some(change) if !self.replace => Err(Error::Invalid(format!(
                "{} exists with other content; choose another --id, or pass --replace",
                corpus.locate(&change.file).display()
            ))),
            _ => Ok(update),
        }
    }
}

fn empty_expectation(case: &Case) -> Option<String> {
    let is_empty = |expect: &serde_json::Value| expect.as_object().is_some_and(|it| it.is_empty());
    let fixture = case
        .fixtures
        .iter()
        .find(|it| it.expect().is_some_and(is_empty))?;
    Some(format!(
        "`expect` is empty for {}: the case itself says nothing of what it holds",
        fixture.id
    ))
}

/// The id of a case file that already lies in the corpus.
fn id_in(folder: &Path, file: &Path) -> Option<String> {
    let (folder, file) = (folder.canonicalize().ok()?, file.canonicalize().ok()?);
    case_id(file.strip_prefix(folder).ok()?.to_str()?)
}

fn failures(corpus: &Corpus, case: &Case) -> BTreeMap<String, Vec<Failure>> {
    let of_fixtures = case
        .fixtures
        .iter()
        .map(|f| (&f.id, gate::fixture(corpus, f)));
    (of_fixtures.chain([(&case.id, gate::controls(corpus, case))]))
        .filter(|(_, failures)| !failures.is_empty())
        .map(|(id, failures)| (id.clone(), failures))
        .collect()
}
