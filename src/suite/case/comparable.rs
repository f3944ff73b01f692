//! Whether a fixture is small enough to compare fact by fact.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use super::Fixture;
use crate::analyser::{Found, Options, Source};
use crate::suite::Error;
use crate::suite::limits::{BYTES_TO_COMPARE_ITEM, BYTES_TO_COMPARE_PARAMETER, COMPARISON_BYTES};

impl Fixture {
    /// Estimates the memory that it takes to compare these bytes of it, and refuses too much.
    ///
    /// One line of a case can ask for a million kernels. Each takes 30 bytes of the fixture, but
    /// kilobytes once every source has stated its facts.
    pub(crate) fn comparison_bytes(&self, bytes: &[u8]) -> Result<u64, Error> {
        let Ok(source) = Source::from_bytes(&self.id, bytes.to_vec()) else {
            return Ok(0);
        };
        let options = Options {
            jobs: Some(NonZeroUsize::MIN),
            ..Options::default()
        };
        let mut total = 0;
        source.stream(&options, cost_of, |cost| {
            total += cost;
            match total {
                ..=COMPARISON_BYTES => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            }
        });
        if total <= COMPARISON_BYTES {
            return Ok(total);
        }
        let cause = format!(
            "comparing it would pass the limit of {} MiB, which is {} objects and kernels, or {} \
             parameters; `fatconf check` takes a file of any size",
            COMPARISON_BYTES >> 20,
            COMPARISON_BYTES / BYTES_TO_COMPARE_ITEM,
            COMPARISON_BYTES / BYTES_TO_COMPARE_PARAMETER,
        );
        Err(Error::fixture(&self.id, cause))
    }
}

fn cost_of(found: Found<'_>) -> u64 {
    let kernels = found.object.kernels.unwrap_or_default();
    let parameters = kernels
        .iter()
        .filter_map(|kernel| kernel.parameters.as_ref());
    let parameters = parameters.map(Vec::len).sum::<usize>();
    // A function has as few facts as a parameter.
    let small = parameters
        + found
            .object
            .functions
            .map_or(0, |functions| functions.len());
    (1 + kernels.len() as u64) * BYTES_TO_COMPARE_ITEM + small as u64 * BYTES_TO_COMPARE_PARAMETER
}
