//! One combination of a case's matrix.

use std::path::Path;

use fatconf_producers::{Budget, BuildError, Built, Recipe, Tool, Toolbox, Trust};
use serde::Deserialize;
use serde_json::Value;

use super::{Attached, Class, ExpectedLoad, Home, OracleDiffers};
use crate::report::Code;
use crate::report::field::Field;
use crate::suite::error::with_causes;
use crate::suite::{Error, sha256};

/// How to make one input, and what is true of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fixture {
    /// The case's id, then the matrix values: `target/synonym/compute_80`. Safe as a relative path.
    pub id: String,
    /// The case's id.
    pub case: String,
    /// Why the case exists.
    pub about: String,
    /// The report that led to the case.
    pub origin: Option<String>,
    /// Features to group and select by.
    pub tags: Vec<String>,
    /// What a reader owes the fixture.
    pub class: Class,
    /// What the case declares.
    pub expected: Expected,
    /// The tool that the expectations were copied from, if nobody has checked them.
    pub drafted_from: Option<String>,
    /// Where cuobjdump is known to be wrong about this fixture.
    pub oracle_differs: Vec<OracleDiffers>,
    /// Why no compiler confirms its PTX or Tile IR, if none does.
    pub not_compiled: Option<String>,
    /// Why the bytes depend on the host, if they do.
    pub bytes_vary: Option<String>,
    /// Too large to keep in a corpus.
    pub on_demand: bool,
    pub(super) differ_only_in: Vec<String>,
    pub(crate) loads: Vec<ExpectedLoad>,
    /// The names of the recipe's files that lie beside the case.
    pub(super) sources: Vec<String>,
    pub(crate) making: Making,
    pub(crate) recipe_digest: String,
}

/// What a case declares about a fixture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Expected {
    /// A subset of its report.
    Report(Value),
    /// Its format cannot be told.
    AnalyserRefusal,
    /// It cannot be built: a tool fails with a message that holds this text.
    ProducerRefusal(String),
}

#[derive(Clone, Debug)]
pub(crate) enum Making {
    Recipe(Recipe),
    Attached(Attached, Home),
}

/// What came of building a fixture.
#[derive(Clone, Debug)]
pub enum Made {
    /// The fixture.
    Bytes(Vec<u8>),
    /// A tool refused its input, in these words.
    Refused(String),
}

impl Attached {
    pub(crate) fn read(&self, home: &Home) -> Result<Vec<u8>, Error> {
        let bytes = home.store.read(home.folder.join(&self.file))?;
        if sha256(&bytes) != self.sha256 {
            let message = format!("{} does not have the declared SHA-256", self.file);
            return Err(Error::Invalid(message));
        }
        Ok(bytes.into_owned())
    }
}

/// The budget of a command that builds these fixtures. It refuses what it can before any is built.
pub(crate) fn budget_for<'a>(
    fixtures: impl IntoIterator<Item = &'a Fixture>,
    trust: Trust,
) -> Result<Budget, Error> {
    Budget::for_recipes(fixtures.into_iter().filter_map(Fixture::recipe), trust)
        .map_err(|error| Error::Invalid(error.to_string()))
}

impl Fixture {
    /// Runs the steps, fetching the tools that they need.
    pub fn build(&self, toolbox: &Toolbox, trust: Trust) -> Result<Made, Error> {
        self.build_within(toolbox, &budget_for([self], trust)?)
    }

    pub(crate) fn build_within(&self, toolbox: &Toolbox, budget: &Budget) -> Result<Made, Error> {
        self.build_keeping(toolbox, budget).map(|(made, _)| made)
    }

    /// Like [`Self::build`], and gives the sources and every step's output too.
    pub(crate) fn build_keeping(
        &self,
        toolbox: &Toolbox,
        budget: &Budget,
    ) -> Result<(Made, Option<Built>), Error> {
        let recipe = match &self.making {
            Making::Recipe(recipe) => recipe,
            Making::Attached(attached, home) => {
                let bytes = attached
                    .read(home)
                    .map_err(|e| Error::fixture(&self.id, e))?;
                (budget.spend(bytes.len() as u64)).map_err(|e| Error::fixture(&self.id, e))?;
                return Ok((Made::Bytes(bytes), None));
            }
        };
        match recipe.build_within(toolbox, budget) {
            Ok(built) => Ok((Made::Bytes(built.bytes().to_vec()), Some(built))),
            Err(refusal @ BuildError::Refused(_)) => Ok((Made::Refused(refusal.to_string()), None)),
            Err(error) => Err(Error::fixture(&self.id, with_causes(&error))),
        }
    }

    /// Refuses steps that may not run under this trust, before any tool is fetched.
    pub fn check_trust(&self, trust: Trust) -> Result<(), Error> {
        let checked = self
            .recipe()
            .map_or(Ok(()), |recipe| recipe.validate(trust));
        checked.map_err(|error| Error::fixture(&self.id, with_causes(&error)))
    }

    /// The files and steps. An attached binary has none.
    pub fn recipe(&self) -> Option<&Recipe> {
        match &self.making {
            Making::Recipe(recipe) => Some(recipe),
            Making::Attached(..) => None,
        }
    }

    /// Each tool and version that the steps run.
    pub fn tools(&self) -> Vec<(Tool, &str)> {
        self.recipe().map(Recipe::tools).unwrap_or_default()
    }

    /// Whether a corpus keeps its bytes.
    pub fn is_stored(&self) -> bool {
        !self.on_demand && !matches!(self.expected, Expected::ProducerRefusal(_))
    }

    /// The id, with the extension of the last step's output: a relative path.
    pub fn path(&self) -> String {
        format!("{}.{}", self.id, self.extension())
    }

    /// The name to give a copy of it, which tells a reader nothing but the extension.
    pub fn file_name(&self) -> String {
        format!("fixture.{}", self.extension())
    }

    fn extension(&self) -> &str {
        let name = match &self.making {
            Making::Recipe(recipe) => recipe.output().unwrap_or_default(),
            Making::Attached(attached, _) => &attached.file,
        };
        (Path::new(name).extension().and_then(|e| e.to_str()))
            .filter(|e| (1..=12).contains(&e.len()) && e.bytes().all(|b| b.is_ascii_alphanumeric()))
            .unwrap_or("bin")
    }

    /// The `expect` of the case, unless it expects a refusal.
    pub fn expect(&self) -> Option<&Value> {
        match &self.expected {
            Expected::Report(expect) => Some(expect),
            _ => None,
        }
    }

    /// The limitation codes that the case declares.
    pub fn codes(&self) -> Vec<Code> {
        let expect = self.expect().unwrap_or(&Value::Null);
        ([Field::ObjectCode, Field::LimitationCode].into_iter())
            .flat_map(|field| field.values(expect))
            .filter_map(|code| Code::deserialize(code).ok())
            .collect()
    }

    /// The fields in which the case says that an oracle is wrong.
    pub(crate) fn excused(&self) -> impl Iterator<Item = Field> {
        (self.oracle_differs.iter()).filter_map(|entry| Field::named(&entry.field))
    }

    /// Whether the case says that the report is partial, in any of the ways that imply it.
    pub(crate) fn declares_partial(&self) -> bool {
        let expect = self.expect().unwrap_or(&Value::Null);
        let signs = [
            (Field::PayloadCoverage, "partial"),
            (Field::KernelCoverage, "partial"),
            (Field::Inspection, "partial"),
            (Field::TargetConsistency, "conflict"),
        ];
        let says = |(field, word): (Field, _)| field.has(expect, word);
        !self.codes().is_empty() || signs.into_iter().any(says)
    }
}
