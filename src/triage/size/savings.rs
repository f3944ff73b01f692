//! Estimates of what other compiler flags would save.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Serialize;

use super::Content;
use super::weight::{Weight, scale};
use crate::loads::{Gpu, cubin_runs_on};
use crate::report::{Kind, Target, named_enum};

static GPUS: LazyLock<Vec<Gpu>> = LazyLock::new(|| Gpu::known().collect());

/// One change to a build.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Saving {
    /// What to change.
    pub measure: Measure,
    /// The stored bytes that it would save. It is an estimate.
    pub estimated_bytes: u64,
    /// The compiler flag to add or to drop.
    pub flag: String,
    /// What to do and what it costs, for people. Its wording may change.
    pub advice: String,
}

named_enum! {
    /// A way to make GPU code smaller.
    Measure {
        /// Build without line tables and debug information.
        DropDebug = "drop_debug",
        /// Compress every entry with zstd.
        Compress = "compress",
        /// Keep one copy of each kernel in a library.
        MergeDuplicates = "merge_duplicates",
        /// Keep PTX only where no cubin of the module runs, and for the newest target.
        DropOlderPtx = "drop_older_ptx",
        /// Leave out cubins for GPUs that an earlier cubin of the module runs on.
        DropMinorTargets = "drop_minor_targets",
    }
}

#[derive(Default)]
pub(super) struct Estimates {
    debug: u64,
    has_debug_info: bool,
    repeated_code: u64,
    /// The stored and the unpacked bytes of loosely packed entries.
    loose: (u64, u64),
    /// The bytes of the samples of those, before and after zstd.
    trial: (u64, u64),
    container: Option<u64>,
    /// The stored bytes of that container's entries without a suffix.
    entries: BTreeMap<(Kind, Target), u64>,
    older_ptx: Surplus,
    minor_targets: Surplus,
}

/// For each target's number, the bytes of entries that could be left out. `None` once any container
/// needs that target, since a compiler flag drops it from all of them.
#[derive(Default)]
struct Surplus(BTreeMap<u32, Option<u64>>);

impl Estimates {
    /// `repeated_code` is the machine code in it that its library already has.
    pub fn add(&mut self, weight: &Weight, repeated_code: u64) {
        use Content::{DebugInfo, EmbeddedPtx, LineTables, MercuryDebug};
        let of = |content| weight.contents.get(&content).copied().unwrap_or(0);
        let debug = [LineTables, EmbeddedPtx, DebugInfo, MercuryDebug].map(of);
        self.debug += weight.as_stored(debug.iter().sum());
        self.has_debug_info |= of(DebugInfo) > 0;
        self.repeated_code += weight.as_stored(repeated_code);
        if weight.is_loosely_packed {
            self.loose.0 += weight.stored_bytes;
            self.loose.1 += weight.unpacked_bytes;
        }
        let (before, after) = weight.trial.unwrap_or_default();
        self.trial = (self.trial.0 + before, self.trial.1 + after);

        if self.container != weight.location.container {
            self.close_container();
            self.container = weight.location.container;
        }
        let plain = weight.target.filter(|target| target.suffix.is_none());
        if let Some(target) = plain.filter(|_| self.container.is_some()) {
            *self.entries.entry((weight.kind, target)).or_default() += weight.stored_bytes;
        }
    }

    /// Notes the entries without which the container would load on the same GPUs.
    fn close_container(&mut self) {
        let entries = std::mem::take(&mut self.entries);
        let gpus = || GPUS.iter().copied();
        // Only targets of known GPUs count, which also bounds the work on a crafted container.
        let of_kind = |kind| {
            let entry = |target| Some((target, *entries.get(&(kind, target))?));
            Vec::from_iter(gpus().map(Gpu::target).filter_map(entry))
        };
        let (cubins, ptx) = (of_kind(Kind::Cubin), of_kind(Kind::Ptx));
        let serve =
            |cubins: &[(Target, u64)], gpu| cubins.iter().any(|it| cubin_runs_on(it.0, gpu));
        for (index, &(target, bytes)) in cubins.iter().enumerate() {
            let mut own = gpus().filter(|&gpu| cubin_runs_on(target, gpu));
            let is_spare = own.all(|gpu| serve(&cubins[..index], gpu));
            self.minor_targets.add(target, is_spare.then_some(bytes));
        }
        // Each PTX entry serves the GPUs from its own to the next entry's.
        for (index, &(target, bytes)) in ptx.iter().enumerate() {
            let is_spare = ptx.get(index + 1).is_some_and(|&(next, _)| {
                let own = gpus().filter(|gpu| (target..next).contains(&gpu.target()));
                own.filter(|gpu| !gpu.is_integrated())
                    .all(|gpu| serve(&cubins, gpu))
            });
            self.older_ptx.add(target, is_spare.then_some(bytes));
        }
    }

    pub fn finish(mut self) -> Vec<Saving> {
        self.close_container();
        let packed = match self.trial {
            (0, _) => self.loose.0,
            (before, after) => scale(self.loose.1, after, before),
        };
        let debug_flag = if self.has_debug_info {
            "-G"
        } else {
            "-lineinfo"
        };
        let saving = |measure, estimated_bytes, flag: &str, advice: &str| Saving {
            measure,
            estimated_bytes,
            flag: flag.to_owned(),
            advice: advice.replace("{}", flag),
        };
        let mut savings = vec![
            saving(
                Measure::DropDebug,
                self.debug,
                debug_flag,
                "drop {}; profilers and debuggers then show no source lines",
            ),
            saving(
                Measure::Compress,
                self.loose.0.saturating_sub(packed),
                "--compress-mode=size",
                "add {} (nvcc 12.8 or later); the code then needs driver 550",
            ),
            saving(
                Measure::MergeDuplicates,
                self.repeated_code,
                "-static-global-template-stub=false",
                "instantiate each kernel in one source file; nvcc 13 then needs {}",
            ),
            saving(
                Measure::DropOlderPtx,
                self.older_ptx.bytes(),
                &self.older_ptx.flags("compute"),
                "drop {}; cubins serve those GPUs, Jetsons aside",
            ),
            saving(
                Measure::DropMinorTargets,
                self.minor_targets.bytes(),
                &self.minor_targets.flags("sm"),
                "drop {}; earlier cubins load there, but may be slower or lack features",
            ),
        ];
        savings.retain(|saving| saving.estimated_bytes > 0);
        savings.sort_by_key(|saving| Reverse(saving.estimated_bytes));
        savings
    }
}

impl Surplus {
    fn add(&mut self, target: Target, spare: Option<u64>) {
        let sum = self.0.entry(target.number).or_insert(Some(0));
        *sum = sum.zip(spare).map(|(sum, spare)| sum + spare);
    }

    fn bytes(&self) -> u64 {
        self.0.values().flatten().sum()
    }

    fn flags(&self, code: &str) -> String {
        let spare = self.0.iter().filter(|(_, bytes)| bytes.is_some());
        let flag = |(number, _)| format!("-gencode arch=compute_{number},code={code}_{number}");
        Vec::from_iter(spare.map(flag)).join(" ")
    }
}
