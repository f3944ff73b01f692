//! The numbers that a survey keeps for each file and feature.

use std::ops::AddAssign;

use serde::Serialize;

use super::feature::uses;
use crate::report::{Entry, Kernel, ParameterRecord};

/// How much code there is of some sort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Innermost files: each member of a wheel or an archive is one.
    pub files: u64,
    /// Entries and bare payloads.
    pub objects: u64,
    /// Kernels, once for each object that defines them.
    pub kernels: u64,
    /// Those of the kernels that lie outside the fatbinary sections.
    pub hidden_kernels: u64,
    /// Those of the kernels that have V2 parameter records.
    pub v2_kernels: u64,
    /// The payloads' size in the files.
    pub stored_bytes: u64,
    /// Their size once unpacked.
    pub unpacked_bytes: u64,
}

impl Tally {
    pub(super) fn of<'a>(entry: &Entry, kernels: impl Iterator<Item = &'a Kernel>) -> Self {
        let mut tally = Self {
            objects: 1,
            stored_bytes: entry.stored_bytes,
            unpacked_bytes: entry.unpacked_bytes.unwrap_or(entry.stored_bytes),
            ..Self::default()
        };
        for kernel in kernels {
            tally.kernels += 1;
            tally.hidden_kernels += u64::from(!entry.location.declared);
            tally.v2_kernels += u64::from(uses(kernel, ParameterRecord::V2));
        }
        tally
    }

    pub(super) fn in_one_file(self) -> Self {
        Self { files: 1, ..self }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.files += other.files;
        self.objects += other.objects;
        self.kernels += other.kernels;
        self.hidden_kernels += other.hidden_kernels;
        self.v2_kernels += other.v2_kernels;
        // A damaged header can declare any size.
        self.stored_bytes = self.stored_bytes.saturating_add(other.stored_bytes);
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(other.unpacked_bytes);
    }
}
