//! Finds where a function of an index changes, asking about as few indices as it can.

use std::collections::{BTreeMap, VecDeque};

use crate::suite::limits::{BISECT_CHANGES, BISECT_SAMPLES};

pub(super) struct Search<T> {
    /// Every answer that was given.
    pub seen: BTreeMap<u64, T>,
    /// Each index whose answer differs from that of the one before it, ascending.
    pub changes: Vec<u64>,
    /// Whether there are more changes, past the limit.
    pub cut_short: bool,
}

/// Searches `0..=last`. A change that is undone between two equal answers is not seen.
pub(super) fn search<T, E>(
    last: u64,
    mut ask: impl FnMut(u64) -> Result<T, E>,
    same: impl Fn(&T, &T) -> bool,
) -> Result<Search<T>, E> {
    let mut seen = BTreeMap::from([(0, ask(0)?), (last, ask(last)?)]);

    // Equal answers at both ends can hide a change between them, as with a target that was added
    // and later dropped. So some midpoints are sampled first.
    let mut gaps = VecDeque::from([(0, last)]);
    while seen.len() < BISECT_SAMPLES
        && seen.values().all(|answer| same(answer, &seen[&0]))
        && let Some((low, high)) = gaps.pop_front()
    {
        if high - low > 1 {
            let middle = low.midpoint(high);
            seen.insert(middle, ask(middle)?);
            gaps.extend([(low, middle), (middle, high)]);
        }
    }

    let mut changes = Vec::new();
    let mut low = 0;
    while let Some((&high, answer)) = seen.range(low..).nth(1) {
        if same(&seen[&low], answer) {
            low = high;
        } else if changes.len() == BISECT_CHANGES {
            break;
        } else if high - low == 1 {
            changes.push(high);
            low = high;
        } else {
            let middle = low.midpoint(high);
            seen.insert(middle, ask(middle)?);
        }
    }
    Ok(Search {
        seen,
        changes,
        cut_short: low != last,
    })
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;

    fn searched<T: PartialEq>(last: u64, function: impl Fn(u64) -> T) -> Search<T> {
        let Ok(found) = search(last, |index| Ok::<_, Infallible>(function(index)), T::eq);
        found
    }

    #[test]
    fn each_change_between_different_answers_is_found() {
        let found = searched(40_000, |size| (size > 4352, size > 32_764));
        assert_eq!(found.changes, [4353, 32_765]);
        assert!(found.seen.len() <= 34 && !found.cut_short);
    }

    #[test]
    fn equal_ends_are_looked_between() {
        let found = searched(16, |release| (2..4).contains(&release));
        assert_eq!(found.changes, [2, 4]);
    }

    #[test]
    fn a_constant_is_given_up_on() {
        let found = searched(u64::MAX, |_| ());
        assert_eq!((found.changes.len(), found.seen.len()), (0, BISECT_SAMPLES));
    }

    #[test]
    fn endless_changes_are_cut_short() {
        let found = searched(1000, |index| index);
        assert_eq!(found.changes, Vec::from_iter(1..=BISECT_CHANGES as u64));
        assert!(found.cut_short);
    }
}
