//! Compares the target that an entry declares with the one that its payload names.

use crate::report::{Kind, Suffix, Target, TargetConsistency};

pub fn compare(kind: Kind, declared: Target, payload: Target) -> TargetConsistency {
    // A cubin cannot record the `f` suffix, so an `sm_100f` entry holds an `sm_100` cubin.
    let declared = match (kind, declared.suffix) {
        (Kind::Cubin, Some(Suffix::Family)) => Target::sm(declared.number, None),
        _ => declared,
    };
    if declared.same_architecture(payload) {
        TargetConsistency::Consistent
    } else {
        TargetConsistency::Conflict
    }
}

#[cfg(test)]
mod tests {
    use super::TargetConsistency::{Conflict, Consistent};
    use super::*;

    #[test]
    fn targets_are_compared_as_values() {
        for (kind, declared, payload, expected) in [
            (Kind::Ptx, "sm_80", "compute_80", Consistent),
            (Kind::Ptx, "sm_90", "sm_80", Conflict),
            (Kind::Ptx, "sm_90a", "compute_90a", Consistent),
            (Kind::Ptx, "sm_100f", "sm_100", Conflict),
            (Kind::Cubin, "sm_100f", "sm_100", Consistent),
            (Kind::Cubin, "sm_100f", "sm_100a", Conflict),
            (Kind::Cubin, "sm_103f", "sm_100", Conflict),
            (Kind::Cubin, "sm_90a", "sm_90", Conflict),
            (Kind::Cubin, "sm_90", "sm_90a", Conflict),
        ] {
            let actual = compare(kind, declared.parse().unwrap(), payload.parse().unwrap());
            assert_eq!(actual, expected, "{kind} {declared} {payload}");
        }
    }
}
