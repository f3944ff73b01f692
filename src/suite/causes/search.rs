//! Finds the shortest description of which fixtures fail, and how.
//!
//! A description names conditions, and then lists the exceptions to them. Both cost bits. So a
//! condition is named, and a cause is split or kept apart from another, only if that saves more
//! exceptions than chance would.

pub use fixedbitset::FixedBitSet as Set;

/// What each cause costs. It is high because fixtures come in families, which agree by descent.
const CAUSE_BITS: f64 = 14.0;
/// What splitting one symptom costs on top of that: two faults seldom look alike.
const SPLIT_BITS: f64 = 10.0;
/// What joining two clauses costs on top of both.
const PAIR_BITS: f64 = 5.0;
/// The best single clauses, for which a second is sought.
const PAIRED_CLAUSES: usize = 4;
/// The largest causes, which another is tried against.
const JOINED_CAUSES: usize = 16;
/// The causes into which one symptom may be split.
const SPLITS: usize = 8;

/// Something that a fixture may have.
pub struct Clause {
    pub holds: Set,
    /// How far-fetched it is as a cause.
    pub bits: f64,
}

/// One way of failing.
pub struct Sign {
    pub shown: Set,
    /// The fixtures that could have shown it, and do not.
    pub clear: Set,
    /// For each clause, the bits that it saves by being about the same thing.
    pub affinity: Vec<f64>,
    /// Signs of one family tend to follow from each other. One of none can follow from any.
    pub family: Option<usize>,
}

/// Failures that seem to have one cause.
#[derive(Clone)]
pub struct Group {
    /// The commonest first.
    pub signs: Vec<usize>,
    pub shown: Set,
    pub clear: Set,
    pub fit: Fit,
}

/// A condition: none, one or two clauses that must all hold.
#[derive(Clone)]
pub struct Fit {
    pub clauses: Vec<usize>,
    /// Its own bits and those of its exceptions.
    pub bits: f64,
    /// The fixtures that it holds for, of those that show the signs and of those that are clear.
    pub hits: usize,
    pub misses: usize,
}

pub struct Search<'a> {
    clauses: &'a [Clause],
    signs: &'a [Sign],
    /// The logarithm of each factorial.
    factorials: Vec<f64>,
}

impl<'a> Search<'a> {
    pub fn new(clauses: &'a [Clause], signs: &'a [Sign], fixtures: usize) -> Self {
        let factorials = (0..=fixtures).scan(0.0, |sum, factor| {
            *sum += (factor.max(1) as f64).log2();
            Some(*sum)
        });
        Self {
            clauses,
            signs,
            factorials: factorials.collect(),
        }
    }

    /// The causes, largest first. A fixture with several faults is in several.
    pub fn groups(&self) -> Vec<Group> {
        let mut signs = Vec::from_iter(0..self.signs.len());
        signs.sort_by_key(|&sign| std::cmp::Reverse(size(&self.signs[sign].shown)));
        let mut groups = Vec::new();
        for sign in signs {
            let Sign { shown, clear, .. } = &self.signs[sign];
            let whole = self.group(vec![sign], shown.clone(), clear.clone());
            for part in self.split(whole, SPLITS) {
                self.add(&mut groups, part);
            }
        }
        // A join can make a condition exact, which a group that was refused before then fits.
        for group in std::mem::take(&mut groups) {
            self.add(&mut groups, group);
        }
        groups
    }

    /// The conditions that describe a group, best first. Where too few fixtures fail to rule out
    /// chance, one is offered only if it has no exception or is about the field that is wrong.
    pub fn descriptions(&self, group: &Group) -> Vec<Fit> {
        let mut fits = self.fits(&group.signs, &group.shown, &group.clear, 0.75);
        let (failing, listed) = (
            size(&group.shown),
            self.bits_to_list(&group.shown, &group.clear),
        );
        fits.retain(|fit| {
            let is_exact = (fit.hits, fit.misses) == (failing, 0);
            let is_to_the_point = self.is_to_the_point(group, fit) && fit.misses <= fit.hits * 9;
            fit.hits * 2 >= failing && (is_exact || is_to_the_point || fit.bits * 1.5 < listed)
        });
        fits
    }

    /// Whether a condition is about the very thing that goes wrong.
    pub fn is_to_the_point(&self, group: &Group, fit: &Fit) -> bool {
        let affinity = &self.signs[group.signs[0]].affinity;
        fit.clauses.iter().all(|&it| affinity[it] > 2.0)
    }

    /// The bits that it takes to list a group's fixtures with no condition.
    pub fn bits_to_list(&self, shown: &Set, clear: &Set) -> f64 {
        self.choices(size(shown) + size(clear), size(shown))
    }

    pub fn holding(&self, fit: &Fit, among: &Set) -> Set {
        let mut set = among.clone();
        (fit.clauses.iter()).for_each(|&it| set.intersect_with(&self.clauses[it].holds));
        set
    }

    fn group(&self, signs: Vec<usize>, shown: Set, clear: Set) -> Group {
        let none = Fit {
            clauses: Vec::new(),
            bits: self.bits_to_list(&shown, &clear),
            hits: size(&shown),
            misses: size(&clear),
        };
        let best = self.fits(&signs, &shown, &clear, 1.0).into_iter().next();
        Group {
            fit: best.filter(|fit| fit.bits < none.bits).unwrap_or(none),
            signs,
            shown,
            clear,
        }
    }

    /// Takes off the fixtures of a condition that nearly always fails, for as long as that pays.
    fn split(&self, whole: Group, most: usize) -> Vec<Group> {
        let fits = self.fits(&whole.signs, &whole.shown, &whole.clear, 1.0);
        let is_sure = |fit: &&Fit| fit.hits >= 2 && fit.misses * 20 <= fit.hits;
        let Some(sure) = fits.iter().find(is_sure) else {
            return vec![whole];
        };
        if most == 1 || sure.hits == size(&whole.shown) {
            return vec![whole];
        }
        let taken = self.holding(sure, &whole.shown);
        let rest = whole.shown.difference(&taken).collect::<Set>();
        let [taken, rest] = [taken, rest].map(|mut shown| {
            shown.grow(whole.shown.len());
            self.group(whole.signs.clone(), shown, whole.clear.clone())
        });
        let mut parts = self.split(rest, most - 1);
        parts.insert(0, taken);
        let bits: f64 = parts.iter().map(|part| part.fit.bits).sum();
        let surcharge = (parts.len() - 1) as f64 * (CAUSE_BITS + SPLIT_BITS);
        match bits + surcharge < whole.fit.bits {
            true => parts,
            false => vec![whole],
        }
    }

    fn add(&self, groups: &mut Vec<Group>, new: Group) {
        let joins = groups.iter().take(JOINED_CAUSES).enumerate();
        let joins = joins.filter_map(|(at, old)| Some((at, self.join(old, &new)?)));
        match joins.max_by(|a, b| a.1.0.total_cmp(&b.1.0)) {
            Some((at, (_, joined))) => groups[at] = joined,
            None => groups.push(new),
        }
        groups.sort_by_key(|group| std::cmp::Reverse(size(&group.shown)));
    }

    /// Both as one cause, with the bits that this saves, unless it saves none.
    fn join(&self, one: &Group, other: &Group) -> Option<(f64, Group)> {
        let is_larger = size(&one.shown) >= size(&other.shown);
        let (large, small) = if is_larger {
            (one, other)
        } else {
            (other, one)
        };
        let mut signs = large.signs.clone();
        signs.extend(small.signs.iter().filter(|it| !large.signs.contains(it)));
        let joined = if small.shown.is_subset(&large.shown) {
            Group {
                signs,
                ..large.clone()
            }
        } else {
            let (mut shown, mut clear) = (large.shown.clone(), large.clear.clone());
            shown.union_with(&small.shown);
            clear.union_with(&small.clear);
            clear.difference_with(&shown);
            self.group(signs, shown, clear)
        };
        let is_same_symptom = small.signs.iter().all(|it| large.signs.contains(it));
        if !is_same_symptom && !self.accounts_for(&joined, large, small) {
            return None;
        }
        let is_same_condition =
            !large.fit.clauses.is_empty() && large.fit.clauses == small.fit.clauses;
        if is_same_condition && !small.shown.is_subset(&large.shown) {
            return Some((f64::MAX, joined));
        }
        let family = |group: &Group| self.signs[group.signs[0]].family;
        let labels = match (family(large), family(small)) {
            _ if is_same_symptom => -SPLIT_BITS,
            (Some(a), Some(b)) if a != b => self.labels(&joined, small),
            _ => self.labels(&joined, small) / 2.0,
        };
        let saved = large.fit.bits + small.fit.bits + CAUSE_BITS - joined.fit.bits - labels;
        (saved > 0.0).then_some((saved, joined))
    }

    /// Two symptoms are one cause only if they go together, or if one condition holds for both.
    /// Without this, a fault that few fixtures show would be listed as exceptions to a larger one.
    fn accounts_for(&self, joined: &Group, large: &Group, small: &Group) -> bool {
        let covers = |part: &Group| {
            size(&self.holding(&joined.fit, &part.shown)) * 4 >= size(&part.shown) * 3
        };
        let misses = |group: &Group| {
            if group.fit.clauses.is_empty() {
                0
            } else {
                group.fit.misses
            }
        };
        let is_as_sure = joined.fit.misses <= misses(large) + misses(small) + joined.fit.hits / 20;
        small.shown.intersection_count(&large.shown) * 2 >= size(&small.shown)
            || covers(small) && covers(large) && is_as_sure
    }

    /// The bits to say which fixtures of a group show the signs of a part of it.
    fn labels(&self, whole: &Group, part: &Group) -> f64 {
        let all = size(&part.shown) + whole.shown.intersection_count(&part.clear);
        self.choices(all, size(&part.shown))
    }

    /// Every condition that is likelier among the failures than among the rest, best first.
    fn fits(&self, signs: &[usize], shown: &Set, clear: &Set, weight: f64) -> Vec<Fit> {
        let (failing, passing) = (size(shown), size(clear));
        let affinity = &self.signs[signs[0]].affinity;
        let bits_of = |clause: &usize| weight * (self.clauses[*clause].bits - affinity[*clause]);
        let extend = |first: Option<&Fit>| {
            let [shown, clear] = [shown, clear].map(|set| match first {
                Some(fit) => self.holding(fit, set),
                None => set.clone(),
            });
            let (old_hits, old_misses) =
                first.map_or((failing, passing), |it| (it.hits, it.misses));
            let fits = self.clauses.iter().enumerate().filter_map(|(at, clause)| {
                let hits = clause.holds.intersection_count(&shown);
                let misses = (hits > 0).then(|| clause.holds.intersection_count(&clear))?;
                if hits * old_misses <= misses * old_hits {
                    return None;
                }
                let clauses = Vec::from_iter(first.map(|it| it.clauses[0]).into_iter().chain([at]));
                let exceptions = self.choices(hits + misses, misses)
                    + self.choices(failing + passing - hits - misses, failing - hits)
                    // Listing the few hits of a condition is as short as listing its few misses.
                    + ((1 + misses) as f64).log2();
                let own = clauses.iter().map(bits_of).sum::<f64>();
                Some(Fit {
                    bits: own + first.map_or(0.0, |_| PAIR_BITS) + exceptions,
                    clauses,
                    hits,
                    misses,
                })
            });
            fits.collect::<Vec<_>>()
        };
        let by_bits = |a: &Fit, b: &Fit| a.bits.total_cmp(&b.bits);
        let mut fits = extend(None);
        fits.sort_by(by_bits);
        if fits
            .first()
            .is_some_and(|best| best.misses > 0 || best.hits < failing)
        {
            let loose = || fits.iter().filter(|fit| fit.misses > 0);
            let whole = loose()
                .filter(|fit| fit.hits == failing)
                .take(PAIRED_CLAUSES);
            let best = loose()
                .take(PAIRED_CLAUSES)
                .filter(|fit| fit.hits < failing);
            let pairs = Vec::from_iter(whole.chain(best).flat_map(|fit| extend(Some(fit))));
            fits.extend(pairs);
            fits.sort_by(by_bits);
        }
        fits
    }

    /// The bits to pick so many out of all.
    fn choices(&self, all: usize, picked: usize) -> f64 {
        self.factorials[all] - self.factorials[picked] - self.factorials[all - picked]
    }
}

pub fn size(set: &Set) -> usize {
    set.count_ones(..)
}
