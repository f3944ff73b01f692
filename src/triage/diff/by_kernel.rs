//! The differences by kernel, where [`Diff::objects`] has them by object.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::{Aspect, Diff, KernelDiff, ObjectDiff, Status};
use crate::triage::symbols::identity;

/// What became of one kernel in all objects.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KernelHistory<'a> {
    /// Added or removed if it was so wherever it differs, and else changed.
    pub status: Status,
    /// Each object in which it differs, and how. There is at least one.
    pub places: Vec<(&'a ObjectDiff, &'a KernelDiff)>,
}

impl Diff {
    /// Each kernel that differs, once. Changed signatures come first, then the largest changes of
    /// size.
    pub fn by_kernel(&self) -> Vec<KernelHistory<'_>> {
        let mut histories = IndexMap::new();
        for object in &self.objects {
            for kernel in &object.kernels {
                let history = (histories.entry(identity(&kernel.name))).or_insert(KernelHistory {
                    status: kernel.status,
                    places: Vec::new(),
                });
                if history.status != kernel.status {
                    history.status = Status::Changed;
                }
                history.places.push((object, kernel));
            }
        }
        let mut histories = Vec::from_iter(histories.into_values());
        histories.sort_by_cached_key(|history| Reverse(history.weightiest().1.weight()));
        histories
    }
}

impl<'a> KernelHistory<'a> {
    /// Its name, still mangled.
    pub fn name(&self) -> &'a str {
        &self.places[0].1.name
    }

    /// Whether it changed in that aspect anywhere.
    pub fn has_change_of(&self, aspect: Aspect) -> bool {
        (self.places.iter()).any(|(_, kernel)| kernel.has_change_of(aspect))
    }

    /// The object in which it differs most.
    pub fn weightiest(&self) -> (&'a ObjectDiff, &'a KernelDiff) {
        let places = self.places.iter().copied();
        (places.max_by_key(|(_, kernel)| kernel.weight())).unwrap_or(self.places[0])
    }
}

impl KernelDiff {
    fn has_change_of(&self, aspect: Aspect) -> bool {
        self.changes.iter().any(|change| change.aspect == aspect)
    }

    fn weight(&self) -> (bool, u64, usize) {
        let resized = (self.changes.iter().find(|it| it.field == "code_bytes"))
            .and_then(|it| Some(it.old.as_u64()?.abs_diff(it.new.as_u64()?)));
        let bytes = match self.status {
            Status::Changed => resized,
            _ => self.code_bytes,
        };
        let is_launched_anew = self.has_change_of(Aspect::Signature);
        (is_launched_anew, bytes.unwrap_or(0), self.changes.len())
    }
}
