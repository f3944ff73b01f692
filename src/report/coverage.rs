//! The one place where `complete` is decided.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Limitation, named_enum};

named_enum! {
    /// Whether something was understood in full.
    Completeness {
        /// No limitation applies.
        Complete = "complete",
        /// At least one limitation applies.
        Partial = "partial",
    }
}

impl Completeness {
    /// Complete only if there is no limitation.
    pub fn of<'a>(limitations: impl IntoIterator<Item = &'a Limitation>) -> Self {
        match limitations.into_iter().next() {
            None => Self::Complete,
            Some(_) => Self::Partial,
        }
    }
}

named_enum! {
    /// Where the analyser looked for GPU code.
    Search {
        /// Fatbinary sections and all other bytes.
        Whole = "whole",
        /// Fatbinary sections and bare GPU files only.
        Declared = "declared",
    }
}

/// How much of an input a report accounts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Coverage {
    /// Partial if there is any limitation.
    pub payloads: Completeness,
    /// Partial if a limitation could touch a kernel's facts or hide a kernel.
    pub kernels: Completeness,
    /// Where the analyser looked.
    pub search: Search,
}

impl Coverage {
    /// The coverage before any limitation is known.
    pub(crate) fn new(search: Search) -> Self {
        Self {
            payloads: Completeness::Complete,
            kernels: Completeness::Complete,
            search,
        }
    }

    /// The coverage once these limitations apply as well.
    pub(crate) fn limited_by(self, limitations: &[Limitation]) -> Self {
        let on_kernels = limitations.iter().filter(|l| l.code.can_touch_kernels());
        self.and(Self {
            payloads: Completeness::of(limitations),
            kernels: Completeness::of(on_kernels),
            search: self.search,
        })
    }

    /// The coverage of two parts of one input together.
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            payloads: self.payloads.max(other.payloads),
            kernels: self.kernels.max(other.kernels),
            search: self.search,
        }
    }

    /// The coverage of a reading that was stopped before the end.
    pub(crate) fn abandoned(self) -> Self {
        Self {
            payloads: Completeness::Partial,
            kernels: Completeness::Partial,
            search: self.search,
        }
    }

    /// Whether payloads and kernels are both complete.
    pub fn is_complete(self) -> bool {
        self.payloads == Completeness::Complete && self.kernels == Completeness::Complete
    }
}
