//! How many more bytes may be decompressed.

use std::cell::Cell;
use std::rc::Rc;

use super::limits::{MAX_UNPACKED_BASE_BYTES, MAX_UNPACKED_RATIO};

/// Clones draw on the same bytes, so a stream can be charged while its members are walked.
#[derive(Clone)]
pub struct Allowance(Rc<Cell<u64>>);

impl Allowance {
    pub fn of(bytes: u64) -> Self {
        Self(Rc::new(Cell::new(bytes)))
    }

    pub fn for_input(input_bytes: usize) -> Self {
        let by_ratio = MAX_UNPACKED_RATIO.saturating_mul(input_bytes as u64);
        Self::of(MAX_UNPACKED_BASE_BYTES.saturating_add(by_ratio))
    }

    pub fn left(&self) -> u64 {
        self.0.get()
    }

    /// Takes `bytes`, or says that the limit forbids it.
    pub fn take(&self, bytes: u64) -> Result<(), String> {
        let left = self.left().checked_sub(bytes).ok_or_else(|| {
            format!(
                "its {bytes} unpacked bytes would pass the limit for one input: \
                 {MAX_UNPACKED_BASE_BYTES} plus {MAX_UNPACKED_RATIO} times the input's size"
            )
        })?;
        self.0.set(left);
        Ok(())
    }
}
