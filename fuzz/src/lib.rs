//! What every fuzz target does with an input.

#[path = "../../tests/robustness/invariants.rs"]
mod invariants;

use fatconf::analyser::Source;
use fatconf::report::Format;
use libfuzzer_sys::Corpus;

/// Panics if the analyser does, or if its report breaks an invariant. An input of another format
/// is left to that format's target, so all targets can start from the same seeds.
pub fn check(bytes: &[u8], formats: &[Format]) -> Corpus {
    let source = Source::from_bytes("input", bytes.to_vec()).ok();
    let Some(source) = source.filter(|source| formats.contains(&source.input(false).format)) else {
        return Corpus::Reject;
    };
    let mut options = invariants::options();
    options.demangle = true;
    if let Err(broken) = invariants::inspect(&source, &options) {
        panic!("{broken}");
    }
    Corpus::Keep
}
