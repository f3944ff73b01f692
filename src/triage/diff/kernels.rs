//! Finds each kernel's counterpart: in its object's counterpart, or else in any other object of
//! the same kind and target.

use std::collections::HashMap;

use serde::Serialize;

use super::Status;
use super::change::{self, Change};
use super::pairing::Pair;
use super::side::Item;
use crate::report::Kernel;
use crate::triage::symbols::identity;

/// A kernel that was added, removed or changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KernelDiff {
    /// What became of it.
    pub status: Status,
    /// Its name, still mangled.
    pub name: String,
    /// The size of its machine code: the old one if it was removed, and else the new one.
    pub code_bytes: Option<u64>,
    /// What changed in it.
    pub changes: Vec<Change>,
}

/// How many kernels had each fate. A kernel counts once for each object that defines it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct KernelCounts {
    /// Only in the second input.
    pub added: usize,
    /// Only in the first input.
    pub removed: usize,
    /// In both, and different.
    pub changed: usize,
    /// In both, and equal.
    pub unchanged: usize,
}

/// A kernel, with the index of its object's pair.
type Placed<'a> = (usize, &'a Kernel);

/// The kernels that differ, in one list for each pair.
pub(super) fn compare(pairs: &[Pair<'_>], counts: &mut KernelCounts) -> Vec<Vec<KernelDiff>> {
    let mut ledger = Ledger {
        diffs: vec![Vec::new(); pairs.len()],
        counts,
    };
    let (mut all_old, mut all_new) = (Vec::new(), Vec::new());
    for (index, &pair) in pairs.iter().enumerate() {
        // If either payload could not be read, its kernels must not count as added or removed.
        if matches!(pair, Pair::Both(old, new) if old.kernels.is_none() || new.kernels.is_none()) {
            continue;
        }
        let (mut old, mut new) = (placed(index, pair.before()), placed(index, pair.after()));
        ledger.match_up(&mut old, &mut new);
        all_old.append(&mut old);
        all_new.append(&mut new);
    }
    ledger.match_up(&mut all_old, &mut all_new);

    ledger.counts.removed += all_old.len();
    ledger.counts.added += all_new.len();
    for (status, kernels) in [(Status::Removed, all_old), (Status::Added, all_new)] {
        for kernel in kernels {
            ledger.note(status, kernel, Vec::new());
        }
    }
    ledger.diffs
}

fn placed(index: usize, item: Option<&Item>) -> Vec<Placed<'_>> {
    let kernels = item.into_iter().flat_map(Item::kernels);
    kernels.map(|kernel| (index, kernel)).collect()
}

struct Ledger<'a> {
    diffs: Vec<Vec<KernelDiff>>,
    counts: &'a mut KernelCounts,
}

impl Ledger<'_> {
    /// Compares namesakes and takes them off the lists. Where a name repeats, equal code pairs
    /// first.
    fn match_up<'k>(&mut self, old: &mut Vec<Placed<'k>>, new: &mut Vec<Placed<'k>>) {
        for by_code in [true, false] {
            let key = |kernel: &'k Kernel| {
                let code = kernel.code_sha256.as_deref().filter(|_| by_code);
                (identity(&kernel.name), code)
            };
            let mut waiting: HashMap<_, Vec<usize>> = HashMap::new();
            for (position, &(_, kernel)) in old.iter().enumerate().rev() {
                waiting.entry(key(kernel)).or_default().push(position);
            }
            let mut left: Vec<_> = old.drain(..).map(Some).collect();
            new.retain(|&after| {
                let before = (waiting.get_mut(&key(after.1))).and_then(|w| left[w.pop()?].take());
                before
                    .inspect(|before| self.compare(before.1, after))
                    .is_none()
            });
            old.extend(left.into_iter().flatten());
        }
    }

    fn compare(&mut self, old: &Kernel, new: Placed<'_>) {
        let changes = change::of_kernel(old, new.1);
        if changes.is_empty() {
            self.counts.unchanged += 1;
        } else {
            self.counts.changed += 1;
            self.note(Status::Changed, new, changes);
        }
    }

    fn note(&mut self, status: Status, (index, kernel): Placed<'_>, changes: Vec<Change>) {
        self.diffs[index].push(KernelDiff {
            status,
            name: kernel.name.clone(),
            code_bytes: kernel.code_bytes,
            changes,
        });
    }
}
