//! What every fuzz target does with an input.

#[path = "../../tests/robustness/invariants.rs"]
mod invariants;

use fatconf::analyser::Source;
use fatconf::report::{Format, Object};
use libfuzzer_sys::Corpus;

/// Larger inputs are checked, but not built upon: they would soon take all the time.
const MAX_KEPT_OBJECTS: usize = 8;
const MAX_KEPT_PAYLOAD_BYTES: u64 = 8192;

/// Panics if the analyser does, or if its report breaks an invariant. An input of another format
/// is left to that format's target, so all targets can start from the same seeds.
pub fn check(bytes: &[u8], formats: &[Format]) -> Corpus {
    let source = Source::from_bytes("input", bytes.to_vec()).ok();
    let Some(source) = source.filter(|source| formats.contains(&source.input(false).format)) else {
        return Corpus::Reject;
    };
    let mut options = invariants::options();
    options.demangle = true;
    let report = invariants::inspect(&source, &options).unwrap_or_else(|broken| panic!("{broken}"));
    let is_large = |object: &Object| {
        object.kernels.is_some() && object.entry.unpacked_bytes > Some(MAX_KEPT_PAYLOAD_BYTES)
    };
    if report.objects.len() > MAX_KEPT_OBJECTS || report.objects.iter().any(is_large) {
        return Corpus::Reject;
    }
    Corpus::Keep
}
