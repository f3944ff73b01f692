//! What changed in the GPU code between two files.
//!
//! Code is compared, and how it is packed is not: codecs, order, container numbers and member
//! names make no difference, and neither does the object that an unchanged kernel lives in.

mod by_kernel;
mod change;
mod kernels;
mod pairing;
mod ptx;
mod side;
mod twins;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::analyser::{self, Options, Source};
use crate::report::{
    Code, Coverage, Input, Kind, Location, Search, SharedLocation, Target, named_enum,
};
use pairing::Pair;
use side::{Item, Side, Totals};

pub use by_kernel::KernelHistory;
pub use change::{Aspect, Change};
pub use kernels::{KernelCounts, KernelDiff};

/// The differences between two inputs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// Whether no difference was found, and none can hide in bytes that were not compared.
    pub same: bool,
    /// Whether both inputs were understood in full. If not, kernels may have changed unnamed.
    pub complete: bool,
    /// The first input.
    pub old: Version,
    /// The second input.
    pub new: Version,
    /// The objects that differ.
    pub objects: Vec<ObjectDiff>,
    /// How many objects do not.
    pub unchanged_objects: usize,
    /// How many kernels differ, and how many do not.
    pub kernels: KernelCounts,
    /// Whether the files differ and have damage outside their objects, which cannot be compared.
    pub uncompared_bytes: bool,
}

/// One of the two inputs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Version {
    /// The file.
    pub input: Input,
    /// How much of it was understood.
    pub coverage: Coverage,
    /// How many limitations it has of each kind.
    pub limitations: BTreeMap<Code, usize>,
    /// The size of its code for each target.
    pub targets: Vec<TargetTotal>,
}

/// The objects of one target and kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TargetTotal {
    /// Their architecture.
    pub target: Option<Target>,
    /// What they are.
    pub kind: Kind,
    /// Their payloads, decompressed.
    pub unpacked_bytes: u64,
}

/// An object that was added, removed or changed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ObjectDiff {
    /// What became of it.
    pub status: Status,
    /// What its payload is.
    pub kind: Kind,
    /// Its architecture: the new one, if that changed.
    pub target: Option<Target>,
    /// Its place in the first input.
    #[serde(skip)]
    pub old: Option<Location>,
    /// Its place in the second input.
    #[serde(skip)]
    pub new: Option<Location>,
    /// The same as `old`, and given by [`Diff::with_options`] too.
    #[serde(rename = "old")]
    pub old_place: Option<SharedLocation>,
    /// The same as `new`, and given by [`Diff::with_options`] too.
    #[serde(rename = "new")]
    pub new_place: Option<SharedLocation>,
    /// What changed in the object as a whole.
    pub changes: Vec<Change>,
    /// Its kernels that differ. Unchanged ones are left out, even if they moved.
    pub kernels: Vec<KernelDiff>,
}

named_enum! {
    /// What became of an object or a kernel.
    Status {
        /// Only the second input has it.
        Added = "added",
        /// Only the first input has it.
        Removed = "removed",
        /// Both have it, and they differ.
        Changed = "changed",
    }
}

impl Diff {
    /// Compares two inputs. Of their code, only digests are kept. `progress` hears of each object.
    pub fn between(old: &Source, new: &Source, search: Search, progress: impl FnMut()) -> Self {
        let options = Options {
            search,
            ..Options::default()
        };
        let (sides, twins) = side::read_both([old, new], &options, progress);
        let mut diff = Self::of([old, new], sides, &twins, &options);
        for object in &mut diff.objects {
            object.old = object.old_place.as_ref().map(SharedLocation::to_location);
            object.new = object.new_place.as_ref().map(SharedLocation::to_location);
        }
        diff
    }

    /// Like [`between`](Self::between), for the targets and kernels that `options` select. With a
    /// filter on kernels, an object differs only if such a kernel does, or may.
    ///
    /// It gives only `old_place` and `new_place` of an object's places, so that memory does not
    /// grow with the length of the members' names. A fault of this machine is an error.
    pub fn with_options(
        old: &Source,
        new: &Source,
        options: &Options,
        progress: impl FnMut(),
    ) -> Result<Self, analyser::Error> {
        let (sides, twins) = side::read_both([old, new], options, progress);
        old.check_finished(&sides[0].stray_damage)?;
        new.check_finished(&sides[1].stray_damage)?;
        Ok(Self::of([old, new], sides, &twins, options))
    }

    fn of(sources: [&Source; 2], sides: [Side; 2], twins: &Totals, options: &Options) -> Self {
        let [before, after] = sides;
        let mut objects = Vec::new();
        let mut kernels = KernelCounts {
            unchanged: twins.kernels,
            ..KernelCounts::default()
        };
        let mut unchanged_objects = twins.objects;
        for pairs in pairing::pair(&before.items, &after.items, twins.objects == 0) {
            let kernel_diffs = kernels::compare(&pairs, &mut kernels);
            for (pair, kernel_diffs) in pairs.into_iter().zip(kernel_diffs) {
                let mut items = pair.before().into_iter().chain(pair.after());
                let counts = options.filter.kernels.is_empty()
                    || !kernel_diffs.is_empty()
                    || items.any(Item::may_hide_kernels);
                match ObjectDiff::of(pair, kernel_diffs).filter(|_| counts) {
                    Some(object) => objects.push(object),
                    None => unchanged_objects += 1,
                }
            }
        }
        // A folder has no digest.
        let are_equal = || {
            let [old, new] = sources.map(|source| source.input(true).sha256);
            old.is_some() && old == new
        };
        let has_stray_damage = !(before.stray_damage.is_empty() && after.stray_damage.is_empty());
        let uncompared_bytes = has_stray_damage && !are_equal();
        Self {
            same: objects.is_empty() && !uncompared_bytes,
            complete: before.version.coverage.is_complete() && after.version.coverage.is_complete(),
            old: before.version,
            new: after.version,
            objects,
            unchanged_objects,
            kernels,
            uncompared_bytes,
        }
    }
}

impl ObjectDiff {
    fn of(pair: Pair<'_>, kernels: Vec<KernelDiff>) -> Option<Self> {
        let (status, item, changes) = match pair {
            Pair::Added(new) => (Status::Added, new, Vec::new()),
            Pair::Removed(old) => (Status::Removed, old, Vec::new()),
            Pair::Both(old, new) if old.facts == new.facts && kernels.is_empty() => return None,
            Pair::Both(old, new) => (Status::Changed, new, change::of_object(old, new)),
        };
        let location = |item: &Item| item.location.clone();
        Some(Self {
            status,
            kind: item.kind,
            target: item.facts.target,
            old: None,
            new: None,
            old_place: pair.before().map(location),
            new_place: pair.after().map(location),
            changes,
            kernels,
        })
    }
}
