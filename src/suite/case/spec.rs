//! The keys of a case file. Their comments become the descriptions in its JSON Schema.

use std::collections::BTreeMap;

use fatconf_producers::{Content, Step};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::loads::{Driver, Gpu, LoadError, LoadVerdict, Support};
use crate::report::{Report, named_enum};

/// A fatconf case: how to build some fixtures, and what a reader must say about them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "fatconf case")]
pub(super) struct Spec {
    /// The version of this format: 1, if it is given.
    #[serde(rename = "schema")]
    pub _schema: Option<u32>,
    /// Why the case exists.
    pub about: String,
    /// The report that led to it, such as `owner/repository#123`.
    pub origin: Option<String>,
    /// Features to group and select by.
    #[serde(default)]
    pub tags: Vec<String>,
    /// What a reader owes the fixtures. The default is `valid`.
    pub class: Option<Class>,
    /// Axes, each a list of values or a map of named rows. Each combination is a fixture.
    #[serde(rename = "matrix")]
    pub _matrix: Option<BTreeMap<String, Value>>,
    /// Source files, by name.
    #[serde(default)]
    #[schemars(with = "IndexMap<String, Content>")]
    pub files: IndexMap<String, Value>,
    /// More source files, which lie beside the case file. `${...}` is not replaced in them.
    #[serde(default)]
    pub sources: Vec<String>,
    /// The tools to run. The last step's `output` is the fixture.
    #[schemars(with = "Option<Vec<Step>>")]
    pub steps: Option<Vec<Value>>,
    /// A binary beside the case file, in place of `steps`.
    pub attached: Option<Attached>,
    /// A subset of the report.
    #[schemars(with = "Option<Report>")]
    pub expect: Option<Value>,
    /// The tool that `expect` was copied from, until someone has checked it.
    pub drafted_from: Option<String>,
    /// In place of `expect`: a step must fail, with a message that holds this text.
    pub producer_refuses: Option<String>,
    /// In place of `expect`: the fixture is so damaged that its format cannot be told.
    #[serde(default)]
    pub analyser_refuses: bool,
    /// The only fields in which the fixtures' reports differ, as dotted paths without indices.
    #[serde(default)]
    pub differ_only_in: Vec<String>,
    /// Where cuobjdump is wrong or refuses, or a compiler's cubin does not follow the source.
    #[serde(default)]
    pub oracle_differs: Vec<OracleDiffers>,
    /// Why no compiler confirms the PTX or Tile IR of a valid fixture.
    pub not_compiled: Option<String>,
    /// What `fatconf loads` must predict.
    #[serde(default)]
    #[schemars(with = "Vec<ExpectedLoad>")]
    pub loads: Vec<Value>,
    /// Why the bytes depend on the host. Regeneration then compares facts and keeps the file.
    pub bytes_vary: Option<String>,
    /// The fixture is too large to commit: it is built when asked for, and pinned by digest.
    #[serde(default)]
    pub on_demand: bool,
}

named_enum! {
    /// What a reader owes a fixture.
    Class {
        /// It must be read.
        Valid = "valid",
        /// It has one fault, and must be reported as partial or refused.
        Damaged = "damaged",
        /// It must not crash the reader.
        Unspecified = "unspecified",
    }
}

/// A binary that came with a report.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Attached {
    /// Its name, in the case file's folder.
    pub file: String,
    /// Its SHA-256.
    pub sha256: String,
}

/// A field on which cuobjdump is known to be wrong.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct OracleDiffers {
    /// A dotted path without indices. `objects` also stands for a refusal of the whole file.
    pub field: String,
    /// What cuobjdump does, and why that is not the truth.
    pub reason: String,
    /// The matrix values for which this holds. Without it, all of them.
    #[serde(default, skip_serializing)]
    pub(super) when: BTreeMap<String, Labels>,
}

/// One or more values or row names of an axis.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Labels {
    One(String),
    Many(Vec<String>),
}

impl Labels {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(label) => std::slice::from_ref(label),
            Self::Many(labels) => labels,
        }
    }
}

/// Whether the fixture loads on one GPU and driver.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExpectedLoad {
    /// The compute capability, such as `8.6`.
    pub gpu: Gpu,
    /// The driver's version, such as `550`. Without it, one that is new enough.
    pub driver: Option<Driver>,
    /// The worst outcome among the modules.
    pub verdict: LoadVerdict,
    /// The driver's error code, which goes with `fails`.
    pub error: Option<LoadError>,
    /// How much of the fixture loads. Without it, that is not checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub support: Option<Support>,
    /// Texts that the reasons or remedies must contain.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub says: Vec<String>,
}
