//! Finds each kernel's counterpart: in its object's counterpart, or else in any other object of
//! the same kind and target.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::Serialize;

use super::Status;
use super::change::{self, Change};
use super::pairing::Pair;
use super::side::Item;
use crate::report::Kernel;

/// A kernel that was added, removed or changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KernelDiff {
    /// What became of it.
    pub status: Status,
    /// Its name, still mangled.
    pub name: String,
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
        // A kernel that could not be read is not thereby gone.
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
            changes,
        });
    }
}

/// A kernel's name without the parts that nvcc makes from the source's path and a random number:
/// those for anonymous namespaces and internal linkage.
pub(super) fn identity(name: &str) -> Cow<'_, str> {
    let mut name = Cow::Borrowed(without_static_prefix(name).unwrap_or(name));
    for marker in ["_GLOBAL__N_", "_INTERNAL_"] {
        while let Some(shorter) = without_component(&name, marker) {
            name = Cow::Owned(shorter);
        }
    }
    name
}

/// Under `-rdc`, a local kernel's name follows `__nv_static_<length>_<module id>_`.
fn without_static_prefix(name: &str) -> Option<&str> {
    let (length, rest) = name.strip_prefix("__nv_static_")?.split_once('_')?;
    rest.get(length.parse().ok()?..)?.strip_prefix('_')
}

/// Drops the first length-prefixed component that begins with the marker.
fn without_component(name: &str, marker: &str) -> Option<String> {
    let (head, component) = name.split_at(name.find(marker)?);
    // An identifier before it may end in digits too, and nvcc's components are under 100 bytes
    // unless the file's name is very long.
    let length = [2, 3].into_iter().find_map(|digits| {
        let length: usize = head.get(head.len().checked_sub(digits)?..)?.parse().ok()?;
        (length >= marker.len()).then_some((digits, length))
    });
    let (digits, length) = length?;
    let (head, tail) = (&head[..head.len() - digits], component.get(length..)?);
    Some(format!("{head}?{tail}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_anonymous_namespace_is_the_same_in_each_build() {
        let first = identity("_ZN37_GLOBAL__N__8a1c2b3d_4_k_cu_5f0e9a1104scanEPi");
        let second = identity("_ZN37_GLOBAL__N__77b0c1d2_4_k_cu_0c3d2e9f14scanEPi");
        assert_eq!(first, "_ZN?4scanEPi");
        assert_eq!(first, second);
    }

    #[test]
    fn a_relocatable_local_kernel_is_known_by_its_own_name() {
        assert_eq!(
            identity("__nv_static_22__608674cf_4_k_cu__Z1hf__Z4scanPi"),
            "_Z4scanPi"
        );
    }

    #[test]
    fn other_names_are_kept() {
        for name in ["scan", "_GLOBAL__N_", "_ZN99_GLOBAL__N_1E", "é_INTERNAL_"] {
            assert_eq!(identity(name), name);
        }
    }
}
