//! What a release may be held to, besides that no load fails.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use indexmap::IndexMap;
use serde::Serialize;

use super::candidate::{Candidate, DoubtSource};
use super::library::unread_message;
use super::module::Module;
use super::{LoadVerdict, Modules, Prediction};
use crate::report::{Kind, SharedLocation, Spelling, Target, named_enum};

/// Demands on an input. The default demands nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Gate {
    /// No verdict is unknown, and all of the input was read.
    pub strict: bool,
    /// Every module loads as a cubin.
    pub native: bool,
    /// Every module with kernels has an entry of each.
    pub required: Vec<Requirement>,
    /// Those modules have no other entries.
    pub exactly: bool,
}

/// An entry that a module must have. It is read from `sm_80`, `compute_80` or `ptx`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Requirement {
    /// A cubin if it is spelled `sm_`, and PTX if it is spelled `compute_`.
    Code(Target),
    /// PTX for any target.
    AnyPtx,
}

/// The text is not a [`Requirement`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a cubin's target such as sm_90a, PTX's such as compute_90, or the word ptx")]
pub struct ParseRequirementError(String);

named_enum! {
    /// One of a [`Gate`]'s demands.
    Demand {
        /// [`Gate::strict`]
        Strict = "strict",
        /// [`Gate::native`]
        Native = "native",
        /// [`Gate::required`]
        Require = "require",
        /// [`Gate::exactly`]
        Exactly = "exactly",
    }
}

/// One way in which an input fails a gate.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Breach<'a> {
    /// What it fails.
    pub demand: Demand,
    /// What is missing or wrong, for people. Its wording may change.
    pub message: String,
    /// The modules in which it is. None if it is in no module.
    pub modules: Vec<BreachingModule<'a>>,
}

/// A module that fails a gate.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BreachingModule<'a> {
    /// The place of its first entry.
    pub location: &'a SharedLocation,
    /// Its first kernel by name, to know it by.
    pub kernel: Option<&'a str>,
}

impl Gate {
    /// How the modules fail the gate. `predictions` are theirs, for the GPUs that count.
    pub fn breaches<'a>(
        &self,
        modules: &'a Modules,
        predictions: &[Prediction<'a>],
    ) -> Vec<Breach<'a>> {
        let mut breaches = Breaches::default();
        let demands = [
            (self.strict, Demand::Strict),
            (self.native, Demand::Native),
            (!self.required.is_empty(), Demand::Require),
        ];
        let Some((_, demand)) = demands.into_iter().find(|&(is_made, _)| is_made) else {
            return Vec::new();
        };
        // No demand can be shown to hold for what was not read.
        for damage in modules.unread() {
            breaches.add(demand, unread_message(damage), None);
        }
        if modules.libraries().is_empty() {
            breaches.add(demand, "there is no GPU code to judge".to_owned(), None);
        } else if !self.required.is_empty() {
            self.check_entries(modules, &mut breaches);
        }
        for module in modules.modules().filter(|_| self.strict) {
            if let Some(fault) = module.unread_part() {
                let message = format!("not read in full: {fault}");
                breaches.add(Demand::Strict, message, Some(breaching(module)));
            }
        }
        for prediction in predictions {
            self.check_verdicts(prediction, &mut breaches);
        }
        let breach = |((demand, message), modules)| Breach {
            demand,
            message,
            modules,
        };
        breaches.0.into_iter().map(breach).collect()
    }

    fn check_entries<'a>(&self, modules: &'a Modules, breaches: &mut Breaches<'a>) {
        let with_kernels = Vec::from_iter(modules.modules().filter(|it| it.may_have_kernels()));
        if with_kernels.is_empty() {
            breaches.add(Demand::Require, "no module has a kernel".to_owned(), None);
        }
        for required in &self.required {
            let has_it = |module: &Module| {
                let mut entries = module.entries.iter().filter(|entry| is_readable(entry));
                module.missed_by_link.is_none() && entries.any(|entry| required.is_met_by(entry))
            };
            for module in with_kernels.iter().filter(|module| !has_it(module)) {
                let message = format!("{required} is missing");
                breaches.add(Demand::Require, message, Some(breaching(module)));
            }
        }
        for module in with_kernels.iter().filter(|_| self.exactly) {
            let is_surplus =
                |entry: &&Candidate| !self.required.iter().any(|it| it.is_met_by(entry));
            let surplus = module.entries.iter().filter(is_surplus);
            for entry in BTreeSet::from_iter(surplus.map(Candidate::describe)) {
                let message = format!("the {entry} was not asked for");
                breaches.add(Demand::Exactly, message, Some(breaching(module)));
            }
        }
    }

    fn check_verdicts<'a>(&self, prediction: &Prediction<'a>, breaches: &mut Breaches<'a>) {
        let gpu = prediction.gpu;
        for module in &prediction.modules {
            let Some(location) = module.place else {
                continue;
            };
            let (demand, message) = match module.outcome.verdict {
                LoadVerdict::Unknown if self.strict => {
                    (Demand::Strict, format!("the verdict on {gpu} is unknown"))
                }
                verdict if self.native && verdict != LoadVerdict::Cubin => {
                    (Demand::Native, format!("no cubin loads on {gpu}"))
                }
                _ => continue,
            };
            let kernel = module.kernels.first().map(String::as_str);
            breaches.add(demand, message, Some(BreachingModule { location, kernel }));
        }
    }
}

#[derive(Default)]
struct Breaches<'a>(IndexMap<(Demand, String), Vec<BreachingModule<'a>>>);

impl<'a> Breaches<'a> {
    fn add(&mut self, demand: Demand, message: String, module: Option<BreachingModule<'a>>) {
        self.0.entry((demand, message)).or_default().extend(module);
    }
}

fn breaching(module: &Module) -> BreachingModule<'_> {
    BreachingModule {
        location: &module.place,
        kernel: module.kernels.first().map(String::as_str),
    }
}

fn is_readable(entry: &Candidate) -> bool {
    (entry.doubt.as_ref()).is_none_or(|doubt| doubt.source != DoubtSource::Unread)
}

impl Requirement {
    fn is_met_by(self, entry: &Candidate) -> bool {
        let kind = match self {
            Self::Code(target) if target.spelling == Spelling::Sm => Kind::Cubin,
            _ => Kind::Ptx,
        };
        entry.kind == kind && (self == Self::AnyPtx || entry.code().map(Self::Code) == Some(self))
    }
}

impl FromStr for Requirement {
    type Err = ParseRequirementError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_ascii_lowercase().as_str() {
            "ptx" => Ok(Self::AnyPtx),
            name => (name.parse().map(Self::Code)).map_err(|_| ParseRequirementError(text.into())),
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(target) => target.fmt(formatter),
            Self::AnyPtx => formatter.pad("ptx"),
        }
    }
}
