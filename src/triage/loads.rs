//! [`crate::loads`] for a file, which takes the analyser to read.

use std::ops::ControlFlow;

use crate::analyser::{Options, Source};
pub use crate::loads::{LoadVerdict as Verdict, *};
use crate::report::Search;

impl Modules {
    /// Reads an input's modules, keeping little of each. `progress` hears of each object.
    pub fn read(source: &Source, search: Search, mut progress: impl FnMut()) -> Self {
        let options = Options {
            search,
            ..Options::default()
        };
        Self::gathered(|add| {
            let each = |object| {
                progress();
                add(&object);
                ControlFlow::Continue(())
            };
            source
                .stream(&options, |found| found.object, each)
                .limitations
        })
    }
}
