//! Narrowing a report to some targets and kernels.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Kernel, Target};

/// Which objects and kernels a report holds. Whatever cannot be ruled out stays in, so that a
/// filter hides no doubt.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Filter {
    /// Objects for one of these. A target without a suffix also takes its `a` and `f` forms.
    /// Empty means all.
    pub targets: Vec<Target>,
    /// Kernels whose mangled or demangled name contains one of these. Empty means all.
    pub kernels: Vec<String>,
}

impl Filter {
    /// Whether everything passes.
    pub fn is_empty(&self) -> bool {
        self.targets.is_empty() && self.kernels.is_empty()
    }

    pub(crate) fn takes_target(&self, target: Option<Target>) -> bool {
        let Some(target) = target else { return true };
        let matches = |wanted: &Target| {
            wanted.number == target.number
                && (wanted.suffix.is_none() || wanted.suffix == target.suffix)
        };
        self.targets.is_empty() || self.targets.iter().any(matches)
    }

    pub(crate) fn takes_kernel(&self, kernel: &Kernel, demangled: Option<&str>) -> bool {
        let matches = |part: &String| {
            kernel.name.contains(part) || demangled.is_some_and(|name| name.contains(part))
        };
        self.kernels.is_empty() || self.kernels.iter().any(matches)
    }
}
