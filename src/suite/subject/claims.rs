//! Where a report says `complete` or `partial`.

use serde_json::Value;

use crate::report::Completeness;
use crate::suite::field::{self, is_within};

pub(super) const PAYLOADS: &str = "coverage.payloads";
pub(super) const KERNELS: &str = "coverage.kernels";
pub(super) const INSPECTION: &str = "objects.inspection";

/// Each `complete` or `partial` in a report, with its path.
pub(super) fn all(report: &Value) -> Vec<(String, Completeness)> {
    let objects = report["objects"].as_array().map_or(0, Vec::len);
    let of_objects = (0..objects).map(|index| format!("objects.{index}.inspection"));
    let paths = [PAYLOADS, KERNELS]
        .map(str::to_owned)
        .into_iter()
        .chain(of_objects);
    let claims = paths.filter_map(|path| {
        let said = field::lookup(report, &path)?;
        Some((
            path,
            *Completeness::ALL
                .iter()
                .find(|claim| said == claim.name())?,
        ))
    });
    claims.collect()
}

/// Whether a report says `complete` of the part that holds this path.
pub(super) fn vouches_for(report: &Value, path: &str) -> bool {
    let complete = |path: &str| field::lookup(report, path).is_some_and(|said| said == "complete");
    let name = field::without_indices(path);
    let object = path
        .strip_prefix("objects.")
        .and_then(|rest| rest.split_once('.'));
    complete(PAYLOADS)
        || complete(KERNELS) && (name == "objects" || is_within(&name, "objects.kernels"))
        || object.is_some_and(|(index, _)| complete(&format!("objects.{index}.inspection")))
}

pub(super) fn is_claim(name: &str) -> bool {
    [PAYLOADS, KERNELS, INSPECTION].contains(&name)
}
