//! The refusals by cuobjdump that are nothing against a complete report. `docs/testing.md` has each.

use fatconf::report::{Object, Report};

use super::Objection;
use super::fields::Field;

const UNREAD_PART: &str = "cuobjdump fails on a part of a cubin that no fact comes from, and \
                           every fact is that of the sound file";
const UNKNOWN_GPU: &str = "cuobjdump refuses an architecture that it does not support";

/// The reason, if there is one. A difference or a loss never has one.
pub fn find(
    field: &Field,
    objection: &Objection,
    before: &Report,
    after: &Report,
) -> Option<&'static str> {
    let Objection::Refused { words } = objection else {
        return None;
    };
    let is_about_gpu =
        ["Invalid gpu architecture", "Support for 'sm_"].map(|it| words.contains(it));
    if field.name == "e_flags" && is_about_gpu.contains(&true) {
        return Some(UNKNOWN_GPU);
    }
    let is_cubin = before.objects.iter().all(|it| it.entry.header.is_none());
    (is_cubin && facts(before).eq(facts(after))).then_some(UNREAD_PART)
}

/// The objects without their digests, which any change changes.
fn facts(report: &Report) -> impl Iterator<Item = Object> {
    report.objects.iter().cloned().map(|mut object| {
        object.sha256 = None;
        object
    })
}
