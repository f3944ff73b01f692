//! Collects the limitations of one payload, without letting a damaged one produce millions.

use std::collections::BTreeMap;

use super::limits::{MAX_ITEMS, MAX_LIMITATIONS_PER_CODE};
use crate::report::{Code, Limitation};

/// Limitations whose offsets count from the payload's start.
#[derive(Default)]
pub struct Faults {
    kept: Vec<Limitation>,
    counts: BTreeMap<Code, usize>,
}

impl Faults {
    pub fn add(&mut self, code: Code, offset: usize, message: impl Into<String>) {
        self.push(Limitation::new(code, offset, message));
    }

    pub fn push(&mut self, limitation: Limitation) {
        let count = self.counts.entry(limitation.code).or_default();
        *count += 1;
        if *count <= MAX_LIMITATIONS_PER_CODE {
            self.kept.push(limitation);
        }
    }

    pub fn finish(mut self) -> Vec<Limitation> {
        for (code, count) in self.counts {
            let last = self.kept.iter_mut().rfind(|kept| kept.code == code);
            if let (Some(last), more @ 1..) = (last, count.saturating_sub(MAX_LIMITATIONS_PER_CODE))
            {
                last.message += &format!(" (and {more} more of this code)");
            }
        }
        self.kept
    }

    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }
}

pub fn too_many_items(offset: usize) -> Limitation {
    let message = format!("reading stopped after {MAX_ITEMS} functions, parameters and records");
    Limitation::new(Code::LimitExceeded, offset, message)
}
