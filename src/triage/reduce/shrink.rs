//! Drops as many parts of a whole as can be spared.

/// The parts that are left once no single one can go, and at least `at_least` of them. `holds` is
/// asked about lists with parts dropped, in large runs first, so one culprit among n parts is
/// found in about 2 log n questions.
pub(super) fn shrink<T: Clone, E>(
    mut parts: Vec<T>,
    at_least: usize,
    mut holds: impl FnMut(&[T]) -> Result<bool, E>,
) -> Result<Vec<T>, E> {
    let mut run = parts.len();
    while parts.len() > at_least {
        let before = parts.len();
        let mut start = 0;
        while start < parts.len() {
            let end = parts.len().min(start + run);
            let rest = [&parts[..start], &parts[end..]].concat();
            if rest.len() >= at_least && holds(&rest)? {
                parts = rest;
            } else {
                start = end;
            }
        }
        if run == 1 && parts.len() == before {
            break;
        }
        run = run.min(parts.len()).div_ceil(2);
    }
    Ok(parts)
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;

    /// What is left of 0 to 999, and how many questions that took.
    fn shrunk(at_least: usize, holds: impl Fn(&[u32]) -> bool) -> (Vec<u32>, usize) {
        let mut questions = 0;
        let Ok(left) = shrink((0..1000).collect(), at_least, |parts| {
            questions += 1;
            Ok::<_, Infallible>(holds(parts))
        });
        (left, questions)
    }

    #[test]
    fn one_culprit_is_found_by_halving() {
        for culprit in [0, 499, 777, 999] {
            let (left, questions) = shrunk(1, |parts| parts.contains(&culprit));
            assert_eq!(left, [culprit]);
            assert!(questions <= 22, "{questions} questions");
        }
    }

    #[test]
    fn culprits_far_apart_are_both_kept() {
        let (left, _) = shrunk(1, |parts| parts.contains(&3) && parts.contains(&900));
        assert_eq!(left, [3, 900]);
    }

    #[test]
    fn the_minimum_is_kept_even_if_nothing_matters() {
        assert_eq!(shrunk(1, |_| true).0.len(), 1);
        assert_eq!(shrunk(0, |_| true).0.len(), 0);
    }
}
