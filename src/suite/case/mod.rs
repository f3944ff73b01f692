//! Cases: YAML files that say how to build fixtures and what they hold.

pub(crate) mod beside;
mod comparable;
mod expansion;
mod fixture;
mod matrix;
mod migrate;
mod read;
mod schema;
mod spec;
mod template;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

pub(crate) use expansion::ExpansionBudget;
pub use fixture::{Expected, Fixture, Made};
pub(crate) use fixture::{Making, budget_for};
pub(crate) use matrix::id_part;
pub use schema::json_schema;
pub(crate) use spec::{Attached, ExpectedLoad};
pub use spec::{Class, OracleDiffers};

use super::Error;
use super::store::Store;
use super::yaml::{Content, Document, Mistake, Node};
use expansion::Account;
use matrix::Choice;
use template::Expander;

/// The version of the case format.
const SCHEMA_VERSION: u32 = 1;

/// One case file, with its matrix multiplied out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// Its path under `cases/` without the extension, or a lone file's stem.
    pub id: String,
    /// One for each combination of the matrix. Never empty.
    pub fixtures: Vec<Fixture>,
    document: Document,
    home: Home,
}

/// Where the files beside a case are.
#[derive(Clone, Debug)]
pub(crate) struct Home {
    pub store: Store,
    pub folder: PathBuf,
}

impl Case {
    /// Reads a case file that is in no corpus.
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::load_as(id_of_file(path), path)
    }

    /// Reads a case that is in no file yet. What it names lies in `folder`.
    pub(crate) fn in_folder(id: &str, text: &str, folder: &Path) -> Result<Self, Error> {
        let home = Home {
            store: Store::Folder(folder.to_owned()),
            folder: PathBuf::new(),
        };
        Self::new(
            id.to_owned(),
            Document::parse(&format!("{id}.yaml"), text.as_bytes())?,
            home,
            &ExpansionBudget::default(),
        )
    }

    pub(crate) fn load_as(id: String, path: &Path) -> Result<Self, Error> {
        let home = Home {
            store: Store::Folder(path.with_file_name("")),
            folder: PathBuf::new(),
        };
        Self::new(id, Document::load(path)?, home, &ExpansionBudget::default())
    }

    pub(crate) fn new(
        id: String,
        document: Document,
        home: Home,
        budget: &ExpansionBudget,
    ) -> Result<Self, Error> {
        let mut case = Self {
            id,
            fixtures: Vec::new(),
            document,
            home,
        };
        case.fixtures = (case.multiply(budget)).map_err(|mistake| case.document.error(mistake))?;
        Ok(case)
    }

    /// The file's text.
    pub fn text(&self) -> &str {
        &self.document.text
    }

    /// The only fields in which the fixtures' reports differ. Empty if they are not controls.
    pub fn differ_only_in(&self) -> &[String] {
        self.fixtures.first().map_or(&[], |f| &f.differ_only_in)
    }

    /// One of the case's fixtures with other values or tool versions than the file gives.
    pub fn vary(&self, fixture: &Fixture, overrides: &Overrides) -> Result<Fixture, Error> {
        let combinations = matrix::combinations(&self.document.root);
        let combinations = combinations.map_err(|mistake| self.document.error(mistake))?;
        let choices = (combinations.iter())
            .find(|choices| matrix::id(&self.id, choices) == fixture.id)
            .ok_or_else(|| Error::fixture(&fixture.id, format!("not a fixture of {}", self.id)))?;
        let budget = ExpansionBudget::default();
        (self.fixture(choices, overrides, &mut Account::new(&budget)))
            .map_err(|m| self.document.error(m))
    }

    fn multiply(&self, budget: &ExpansionBudget) -> Result<Vec<Fixture>, Mistake> {
        let root = &self.document.root;
        if !matches!(root.content, Content::Map(_)) {
            return Err(root.mistake("a case is a map with the keys `about`, `steps` and `expect`"));
        }
        self.document.check_version(SCHEMA_VERSION)?;
        let mut account = Account::new(budget);
        let mut ids = HashSet::new();
        let mut fixtures = Vec::new();
        for choices in matrix::combinations(root)? {
            let fixture = self.fixture(&choices, &Overrides::default(), &mut account)?;
            // Some file systems ignore case.
            if !ids.insert(fixture.id.to_ascii_lowercase()) {
                let message = format!("two fixtures would be named {}", fixture.id);
                return Err(root.near("matrix").mistake(message));
            }
            fixtures.push(fixture);
        }
        Ok(fixtures)
    }

    fn fixture(
        &self,
        choices: &[Choice<'_>],
        overrides: &Overrides,
        account: &mut Account<'_>,
    ) -> Result<Fixture, Mistake> {
        let root = &self.document.root;
        for (name, _) in &overrides.variables {
            if template::find(choices, name).is_none() {
                let message = template::unknown_variable(choices, name);
                return Err(root.near("matrix").mistake(message));
            }
        }
        let expander = Expander::new(choices, overrides.variables.clone(), account);
        let mut expanded = expander.expand_case(root)?;
        beside::read_into(&mut expanded, &self.home, account)?;
        for (tool, version) in &overrides.tools {
            if set_version(&mut expanded, tool, version) == 0 {
                return Err(root.near("steps").mistake(format!("no step runs {tool}")));
            }
        }
        read::fixture(self, choices, &expanded)
    }
}

/// The id of the case in a file that is in no corpus.
pub fn id_of_file(path: &Path) -> String {
    id_part(&path.file_stem().unwrap_or_default().to_string_lossy())
}

/// Whether a path has the extension of a case file.
pub fn is_case_file(path: &Path) -> bool {
    let is = |wanted| {
        path.extension()
            .is_some_and(|e| e.eq_ignore_ascii_case(wanted))
    };
    is("yaml") || is("yml")
}

/// Values to use in place of a case's own.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    variables: Vec<(String, Value)>,
    tools: Vec<(String, String)>,
}

impl Overrides {
    /// Sets what `${name}` stands for. The name is an axis, or `axis.field` for named rows.
    #[must_use]
    pub fn variable(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.variables.push((name.to_owned(), value.into()));
        self
    }

    /// Sets the version in every step of one kind, such as `ptxas`.
    #[must_use]
    pub fn tool(mut self, step: &str, version: &str) -> Self {
        self.tools.push((step.to_owned(), version.to_owned()));
        self
    }
}

/// Returns the number of steps that were changed.
fn set_version(case: &mut Node, tool: &str, version: &str) -> usize {
    let Some(Content::List(steps)) = case.get_mut("steps").map(|steps| &mut steps.content) else {
        return 0;
    };
    (steps.iter_mut())
        .filter_map(|step| step.get_mut(tool)?.get_mut("version"))
        .map(|node| *node = Node::scalar(node.at, version))
        .count()
}
