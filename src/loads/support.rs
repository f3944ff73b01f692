//! How much of an input, or of one library, works on a GPU.

use std::collections::BTreeMap;

use serde::Serialize;

use super::candidate::Candidate;
use super::{Gpu, LoadVerdict, ModulePrediction, Outcome, Prediction};
use crate::report::named_enum;

named_enum! {
    /// How much of some code loads.
    Support {
        /// Every module.
        All = "all",
        /// Some modules do, and some do not.
        Some = "some",
        /// No module, or none that has a kernel.
        None = "none",
        /// Which of the three depends on modules whose verdict is unknown, or there is no code.
        Unknown = "unknown",
    }
}

/// A [`Prediction`] without its modules.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GpuSummary {
    /// The GPU that was asked about.
    pub gpu: Gpu,
    /// How much loads.
    pub support: Support,
    /// All modules together.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// How many modules have each verdict.
    pub module_counts: BTreeMap<LoadVerdict, usize>,
    /// How many of those that fail were built for other GPUs alone.
    pub modules_for_other_gpus: usize,
    /// The distinct kernels of all entries.
    pub kernels: usize,
    /// The distinct kernels of the entries that load.
    pub loading_kernels: usize,
}

impl GpuSummary {
    /// How many modules there are.
    pub fn modules(&self) -> usize {
        self.module_counts.values().sum()
    }

    /// How many of them load, as cubins or as PTX.
    pub fn loading_modules(&self) -> usize {
        let loading = self.module_counts.range(..LoadVerdict::Unknown);
        loading.map(|(_, count)| count).sum()
    }
}

impl Prediction<'_> {
    /// How much loads.
    pub fn support(&self) -> Support {
        let any = |verdict| self.count(verdict) > 0;
        let has_kernels = |module: &ModulePrediction<'_>| !module.kernels.is_empty();
        // Variables alone, which load while every kernel fails, are of no use to anyone.
        let has_none = !self.modules.iter().any(has_kernels);
        let is_useful = |module| loads(module) && (has_none || has_kernels(module));
        let some_load = self.modules.iter().any(is_useful);
        match (
            some_load,
            any(LoadVerdict::Fails),
            any(LoadVerdict::Unknown),
        ) {
            (true, true, _) => Support::Some,
            (true, false, false) => Support::All,
            (false, true, false) => Support::None,
            _ => Support::Unknown,
        }
    }

    /// The support, and the counts of modules and kernels.
    pub fn summary(&self) -> GpuSummary {
        let modules = || self.modules.iter();
        let counts = LoadVerdict::ALL.iter().map(|&it| (it, self.count(it)));
        let loaded = (modules().filter(|module| loads(module)))
            .filter_map(|module| module.entries.0.get(module.chosen?.index));
        GpuSummary {
            gpu: self.gpu,
            support: self.support(),
            outcome: self.outcome,
            module_counts: counts.collect(),
            modules_for_other_gpus: modules().filter(|it| it.for_other_gpus).count(),
            kernels: distinct_kernels(modules().flat_map(|module| module.entries.0)),
            loading_kernels: distinct_kernels(loaded),
        }
    }
}

fn loads(module: &ModulePrediction<'_>) -> bool {
    module.outcome.verdict < LoadVerdict::Unknown
}

fn distinct_kernels<'a>(entries: impl Iterator<Item = &'a Candidate>) -> usize {
    let ids = entries.flat_map(|entry| entry.kernel_ids.iter().flatten());
    let mut ids = Vec::from_iter(ids.copied());
    ids.sort_unstable();
    ids.dedup();
    ids.len()
}
