//! What expanding case files may cost.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::suite::limits::{EXPANDED_BYTES, EXPANDED_CASES_BYTES, EXPANSION_STEPS};

/// What all the cases that one command reads have cost so far.
#[derive(Debug, Default)]
pub(crate) struct ExpansionBudget {
    bytes: AtomicUsize,
    steps: AtomicUsize,
}

/// One case's part of a budget.
pub(super) struct Account<'a> {
    budget: &'a ExpansionBudget,
    bytes: usize,
}

impl<'a> Account<'a> {
    pub fn new(budget: &'a ExpansionBudget) -> Self {
        Self { budget, bytes: 0 }
    }

    pub fn spend_bytes(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes += bytes;
        let (what, limit) = if self.bytes > EXPANDED_BYTES {
            ("the case expands", EXPANDED_BYTES)
        } else if add(&self.budget.bytes, bytes) > EXPANDED_CASES_BYTES {
            ("the cases together expand", EXPANDED_CASES_BYTES)
        } else {
            return Ok(());
        };
        Err(format!("{what} beyond the limit of {} MiB", limit >> 20))
    }

    /// For work that builds nothing, such as the search for a key.
    pub fn spend_steps(&self, steps: usize) -> Result<(), String> {
        if add(&self.budget.steps, steps) <= EXPANSION_STEPS {
            return Ok(());
        }
        Err(format!(
            "looking up `${{...}}` passes the limit of {EXPANSION_STEPS} steps; use smaller rows"
        ))
    }
}

fn add(counter: &AtomicUsize, amount: usize) -> usize {
    counter
        .fetch_add(amount, Ordering::Relaxed)
        .saturating_add(amount)
}
