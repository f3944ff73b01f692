//! The parts of a kernel's name that change from one build to the next.

use std::borrow::Cow;

/// How the components begin that nvcc makes from the source's path and a random number, and the
/// inline namespaces in which Thrust and CUB spell out their version and the build's targets.
const MARKERS: [&str; 5] = ["_GLOBAL__N_", "_INTERNAL_", "THRUST_", "CUB_", "_V_"];

/// A kernel's name without those components.
pub(super) fn identity(name: &str) -> Cow<'_, str> {
    let mut name = Cow::Borrowed(without_static_prefix(name).unwrap_or(name));
    for marker in MARKERS {
        if name.contains(marker) {
            name = Cow::Owned(without_components(&name, marker));
        }
    }
    name
}

/// Under `-rdc`, a local kernel's name follows `__nv_static_<length>_<module id>_`.
pub(super) fn without_static_prefix(name: &str) -> Option<&str> {
    let (length, rest) = name.strip_prefix("__nv_static_")?.split_once('_')?;
    rest.get(length.parse().ok()?..)?.strip_prefix('_')
}

/// Puts `?` for each length-prefixed component that begins with the marker.
fn without_components(mut rest: &str, marker: &str) -> String {
    let mut kept = String::with_capacity(rest.len());
    while let Some(start) = rest.find(marker) {
        let (head, onwards) = rest.split_at(start);
        // The length prefix is taken to have 2 digits, or else 3. It cannot be found by scanning
        // back, since the identifier before it may end in digits too.
        let component = [2, 3].into_iter().find_map(|digits| {
            let length: usize = head.get(head.len().checked_sub(digits)?..)?.parse().ok()?;
            let is_generated =
                MARKERS[..2].contains(&marker) || is_versioned(onwards.get(..length)?, marker);
            let tail = onwards
                .get(length..)
                .filter(|_| length >= marker.len() && is_generated);
            Some((digits, tail?))
        });
        let (before, mark, tail) = match component {
            Some((digits, tail)) => (&head[..head.len() - digits], "?", tail),
            None => (head, marker, &onwards[marker.len()..]),
        };
        kept.extend([before, mark]);
        rest = tail;
    }
    kept + rest
}

/// Such as `THRUST_200700_800_900_NS`, `CUB_200802_SM_800` or `_V_300200_SM_800`.
fn is_versioned(component: &str, marker: &str) -> bool {
    let is_generated = |word: &str| matches!(word, "SM" | "NS") || word.parse::<u32>().is_ok();
    (component.strip_prefix(marker)).is_some_and(|rest| rest.split('_').all(is_generated))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_anonymous_namespace_is_the_same_in_each_build() {
        let first = identity("_ZN37_GLOBAL__N__8a1c2b3d_4_k_cu_5f0e9a1104scanEPi");
        let second = identity("_ZN37_GLOBAL__N__77b0c1d2_4_k_cu_0c3d2e9f14scanEPi");
        assert_eq!(first, "_ZN?4scanEPi");
        assert_eq!(first, second);
    }

    #[test]
    fn another_list_of_targets_renames_no_kernel_of_cub() {
        let first = identity("_ZN3cub17CUB_200700_800_NS11EmptyKernelIvEEvv");
        let second = identity("_ZN3cub21CUB_200802_SM_800_90011EmptyKernelIvEEvv");
        assert_eq!(first, "_ZN3cub?11EmptyKernelIvEEvv");
        assert_eq!(first, second);
    }

    #[test]
    fn a_relocatable_local_kernel_is_known_by_its_own_name() {
        assert_eq!(
            identity("__nv_static_22__608674cf_4_k_cu__Z1hf__Z4scanPi"),
            "_Z4scanPi"
        );
    }

    #[test]
    fn other_names_are_kept() {
        let names = [
            "scan",
            "_GLOBAL__N_",
            "_ZN99_GLOBAL__N_1E",
            "é_INTERNAL_",
            "_Z10CUB_reducev",
        ];
        for name in names {
            assert_eq!(identity(name), name);
        }
    }
}
