//! Predicts whether GPU code loads on a given GPU and driver, with neither at hand.
//!
//! The prediction is a pure function of a report and of dated tables. What the tables and
//! NVIDIA's documents leave open is [`LoadVerdict::Unknown`].

mod candidate;
mod driver;
mod fit;
mod gate;
mod gpu;
mod library;
mod module;
mod needs;
mod ptx;
mod ptx_tables;
mod remedy;
mod rules;
mod scalar;
mod support;
mod tables;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::report::{Kind, Limitation, Location, Report, SharedLocation, Target, named_enum};

pub(crate) use candidate::{Trial, TrialAnswer};
pub use driver::{Driver, ParseDriverError};
pub(crate) use fit::cubin_runs_on;
pub use gate::{Breach, BreachingModule, Demand, Gate, ParseRequirementError, Requirement};
pub use gpu::{Gpu, ParseGpuError};
pub(crate) use library::Gathered;
pub use library::{Library, Modules};
pub use support::{GpuSummary, Support};
pub use tables::TABLES_DATE;

/// The outcome for the declared code in a report. With no driver given, one that is new enough is
/// assumed.
pub fn predict(report: &Report, gpu: Gpu, driver: Option<Driver>) -> Outcome {
    Modules::of(report).predict_shared(gpu, driver).outcome
}

named_enum! {
    /// What happens when code is loaded, from best to worst.
    LoadVerdict {
        /// A cubin is loaded as it is.
        Cubin = "cubin",
        /// The driver compiles PTX.
        Jit = "jit",
        /// The rules do not say, or the input could not be read.
        Unknown = "unknown",
        /// The load fails.
        Fails = "fails",
    }
}

/// A CUDA error that a load can be predicted to give. In JSON it is its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(into = "u16", try_from = "u16")]
#[non_exhaustive]
pub enum LoadError {
    /// `CUDA_ERROR_INVALID_IMAGE`
    InvalidImage = 200,
    /// `CUDA_ERROR_NO_BINARY_FOR_GPU`: "no kernel image is available".
    NoBinaryForGpu = 209,
    /// `CUDA_ERROR_UNSUPPORTED_PTX_VERSION`
    UnsupportedPtxVersion = 222,
    /// `CUDA_ERROR_INVALID_PTX`: the driver's compiler refuses the text.
    InvalidPtx = 218,
}

impl From<LoadError> for u16 {
    fn from(error: LoadError) -> Self {
        error as Self
    }
}

impl TryFrom<u16> for LoadError {
    type Error = String;

    fn try_from(number: u16) -> Result<Self, String> {
        use LoadError::*;
        [
            InvalidImage,
            NoBinaryForGpu,
            InvalidPtx,
            UnsupportedPtxVersion,
        ]
        .into_iter()
        .find(|&error| u16::from(error) == number)
        .ok_or_else(|| format!("a predicted error is 200, 209, 218 or 222, not {number}"))
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let meaning = match self {
            Self::InvalidImage => "invalid image",
            Self::NoBinaryForGpu => "no kernel image",
            Self::InvalidPtx => "invalid PTX",
            Self::UnsupportedPtxVersion => "unsupported PTX version",
        };
        write!(formatter, "error {} ({meaning})", u16::from(*self))
    }
}

/// What happens to one module, or to several together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The worst verdict.
    pub verdict: LoadVerdict,
    /// The first error. A load can also fail with a code that is not documented.
    pub error: Option<LoadError>,
    /// The oldest driver known to load all the entries that would be chosen. Null if none is
    /// chosen, or the tables do not say.
    pub oldest_driver: Option<Driver>,
}

impl Outcome {
    const UNKNOWN: Self = Self {
        verdict: LoadVerdict::Unknown,
        error: None,
        oldest_driver: None,
    };

    /// Several outcomes as one. Nothing can be said of none.
    pub fn worst(outcomes: impl IntoIterator<Item = Self>) -> Self {
        let together = outcomes.into_iter().reduce(|first, second| Self {
            verdict: first.verdict.max(second.verdict),
            error: first.error.or(second.error),
            oldest_driver: first.oldest_driver.max(second.oldest_driver),
        });
        together.unwrap_or(Self::UNKNOWN)
    }
}

/// What happens to an input on one GPU.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction<'a> {
    /// The GPU that was asked about.
    pub gpu: Gpu,
    /// All modules together.
    pub outcome: Outcome,
    /// Each module, in file order.
    pub modules: Vec<ModulePrediction<'a>>,
}

impl<'a> Prediction<'a> {
    fn of(gpu: Gpu, modules: Vec<ModulePrediction<'a>>) -> Self {
        Self {
            gpu,
            outcome: Outcome::worst(modules.iter().map(|module| module.outcome)),
            modules,
        }
    }

    /// How many modules have this verdict.
    pub fn count(&self, verdict: LoadVerdict) -> usize {
        let modules = self.modules.iter();
        modules.filter(|m| m.outcome.verdict == verdict).count()
    }
}

/// What happens to one container or bare payload on one GPU.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModulePrediction<'a> {
    /// The GPU that was asked about.
    pub gpu: Gpu,
    /// The place of the module's first entry. Null for code that could not be read.
    #[serde(skip)]
    pub location: Option<&'a Location>,
    /// The same, and given by [`Modules::predict_shared`] too.
    #[serde(rename = "location")]
    pub place: Option<&'a SharedLocation>,
    /// What happens.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The entry that the driver would take, even if it then refuses it.
    pub chosen: Option<Choice>,
    /// Why, for people. Its wording may change.
    pub reason: String,
    /// What would make the module load, where that is known.
    pub remedy: Option<String>,
    /// The kernels of all its entries that could be read.
    pub kernels: &'a BTreeSet<String>,
    /// The targets of its entries. Those of PTX are spelled `compute_80`.
    pub targets: &'a BTreeSet<Target>,
    /// Whether it fails only because it was built for other GPUs alone.
    pub for_other_gpus: bool,
    #[serde(skip)]
    entries: rules::Entries<'a>,
}

impl ModulePrediction<'_> {
    /// Stands for whatever modules the damage hides.
    fn unread(damage: &Limitation, gpu: Gpu) -> Self {
        static NO_KERNELS: BTreeSet<String> = BTreeSet::new();
        static NO_TARGETS: BTreeSet<Target> = BTreeSet::new();
        Self {
            gpu,
            location: None,
            place: None,
            outcome: Outcome::UNKNOWN,
            chosen: None,
            reason: library::unread_message(damage),
            remedy: None,
            kernels: &NO_KERNELS,
            targets: &NO_TARGETS,
            for_other_gpus: false,
            entries: rules::Entries(&[]),
        }
    }
}

/// One entry of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// Its position in the module, from 0.
    pub index: usize,
    /// What its payload is.
    pub kind: Kind,
    /// The architecture that it declares.
    pub target: Option<Target>,
}
