//! A cause in words.

use super::conditions::{Condition, Profiles};
use super::marks::Rank;
use super::search::{Fit, Group, Search, Set, size};
use super::symptom::{Symptom, in_words};
use crate::suite::corpus::values::ROWS;

/// Fewer fixtures than this, or a smaller share of those it should hold for, make a condition weak.
const FEWEST_FIXTURES: usize = 3;
const SMALLEST_PERCENT: usize = 80;
const RIVALS_NAMED: usize = 3;

/// A group, with the condition that describes it.
pub(super) struct Description<'a> {
    profiles: &'a Profiles,
    search: &'a Search<'a>,
    group: &'a Group,
    /// Best first. Empty if nothing sets the group apart.
    fits: Vec<Fit>,
    /// The conditions that hold for the same fixtures as the best, which is first, in words.
    equals: Vec<String>,
    /// The fixtures that could have shown the group's symptoms, and pass.
    pub passing: Set,
}

impl<'a> Description<'a> {
    pub fn new(
        profiles: &'a Profiles,
        search: &'a Search<'a>,
        group: &'a Group,
        passing: &Set,
    ) -> Self {
        let mut new = Self {
            profiles,
            search,
            group,
            fits: Vec::new(),
            equals: Vec::new(),
            passing: passing & &group.clear,
        };
        if !new.is_general() {
            new.fits = search.descriptions(group);
            new.equals = new.find_equals();
        }
        // One or two fixtures have much that no other has, and any of it would be a guess.
        let is_guess = |best: &Fit| {
            let is_ambiguous = new.equals.len() > RIVALS_NAMED || best.clauses.len() > 1;
            best.hits < FEWEST_FIXTURES
                && !search.is_to_the_point(group, best)
                && is_ambiguous
                && new.conditions().any(|it| it.rank() != Some(Rank::Feature))
        };
        if new.fits.first().is_some_and(is_guess) {
            new.fits.clear();
        }
        new
    }

    /// Where nearly all fail, a condition would describe the few that pass.
    fn is_general(&self) -> bool {
        size(&self.group.clear) * 20 <= size(&self.group.shown)
    }

    pub fn conditions(&self) -> impl Iterator<Item = &'a Condition> {
        let clauses = self.fits.iter().take(1).flat_map(|fit| &fit.clauses);
        clauses.map(|&at| &self.profiles.conditions[at])
    }

    /// Those of the fixtures for which the condition holds.
    pub fn holding(&self, among: &Set) -> Option<Set> {
        Some(self.search.holding(self.fits.first()?, among))
    }

    /// Why the condition may be a coincidence, if it may.
    pub fn weakness(&self) -> Option<&'static str> {
        let (fit, failing) = (self.fits.first()?, size(&self.group.shown));
        let listed = self
            .search
            .bits_to_list(&self.group.shown, &self.group.clear);
        if fit.hits * 100 < SMALLEST_PERCENT * failing.max(fit.hits + fit.misses) {
            Some("a weak correlation")
        } else if self.conditions().filter(|it| it.rank().is_none()).count() > 1
            && !self.search.is_to_the_point(self.group, fit)
        {
            // Two thresholds or negations can be made to fit almost any fixtures.
            Some("a weak correlation")
        } else if self.conditions().any(|it| it.rank() == Some(Rank::Label)) {
            Some("no single fact sets them apart")
        } else if fit.hits < FEWEST_FIXTURES || listed < 2.0 * fit.bits {
            Some("a weak correlation, as the fixtures are few")
        } else {
            None
        }
    }

    /// Whether it names something that the failures surely go with, or they are nearly all.
    pub fn is_strong(&self) -> bool {
        self.weakness().is_none() && (self.is_general() || !self.fits.is_empty())
    }

    /// The conditions that fit as well as the one in the sentence, or the best if it has none.
    pub fn rivals(&self) -> Vec<String> {
        let others = self.equals.iter().skip(usize::from(!self.fits.is_empty()));
        others.take(RIVALS_NAMED).cloned().collect()
    }

    fn find_equals(&self) -> Vec<String> {
        let Some((best, others)) = self.fits.split_first() else {
            return Vec::new();
        };
        let is_rival = |fit: &&Fit| {
            let holding =
                |fit| [&self.group.shown, &self.group.clear].map(|it| self.search.holding(fit, it));
            fit.clauses.len() == 1
                && (fit.hits, fit.misses) == (best.hits, best.misses)
                && holding(fit) == holding(best)
        };
        let mut named = vec![self.phrase(best)];
        for phrase in others.iter().filter(is_rival).map(|fit| self.phrase(fit)) {
            if named.len() <= RIVALS_NAMED && !named.iter().any(|it| it.starts_with(&phrase)) {
                named.push(phrase);
            }
        }
        named
    }

    /// `symptoms` are those of the group, each with the fixtures that show it in the whole run.
    pub fn sentence(&self, symptoms: &[(&Symptom, &Set)]) -> String {
        let Group { shown, clear, .. } = self.group;
        let (failing, what) = (size(shown), what_happens(symptoms, shown));
        let Some(fit) = self.fits.first() else {
            return match size(clear) {
                0 => format!("{what} in {} where that can show", all(failing)),
                passing if self.is_strong() => format!(
                    "{what} in {failing} of the {} fixtures where that can show",
                    failing + passing
                ),
                passing if failing < FEWEST_FIXTURES => format!(
                    "{what} in {failing} of {} fixtures; too few to tell why",
                    failing + passing
                ),
                passing => format!(
                    "{what} in {failing} of {} fixtures; no fact sets the failures apart",
                    failing + passing
                ),
            };
        };
        let share = match fit.misses {
            0 => all(fit.hits),
            misses => format!("{} of the {} fixtures", fit.hits, fit.hits + misses),
        };
        let is_only = symptoms[0].1.is_subset(shown);
        let others = match failing - fit.hits {
            0 if is_only => ", and in no other".to_owned(),
            0 => String::new(),
            1 => ", and in 1 other".to_owned(),
            others => format!(", and in {others} others"),
        };
        let doubt = self
            .weakness()
            .map(|it| format!("; {it}"))
            .unwrap_or_default();
        format!("{what} in {share} {}{others}{doubt}", self.phrase(fit))
    }

    fn phrase(&self, fit: &Fit) -> String {
        let mut conditions =
            Vec::from_iter(fit.clauses.iter().map(|&at| &self.profiles.conditions[at]));
        conditions.sort_by_key(|it| matches!(it, Condition::Without(_)));
        let phrases = conditions.into_iter().map(|condition| match condition {
            Condition::With(mark) => format!("with {}", mark.phrase),
            Condition::Without(mark) => format!("without {}", mark.phrase),
            Condition::AtLeast(row) => self.threshold(*row, fit),
        });
        Vec::from_iter(phrases)
            .join(" and ")
            .replace(" and with ", " and ")
    }

    /// The limit lies somewhere between the values of two fixtures, so both are given.
    fn threshold(&self, row: usize, fit: &Fit) -> String {
        let values =
            |set: &Set| Vec::from_iter(set.ones().filter_map(|at| self.profiles.largest(row, at)));
        let failing = values(&self.search.holding(fit, &self.group.shown));
        let least = failing.into_iter().min().unwrap_or_default();
        let is_other = |at: &usize| !matches!(self.profiles.conditions[*at], Condition::AtLeast(own) if own == row);
        let mut rest = fit.clone();
        rest.clauses.retain(is_other);
        let passing = values(&self.search.holding(&rest, &self.passing));
        let passes = passing.into_iter().filter(|&it| it < least).max();
        let passes = passes
            .map(|it| format!(" (a fixture with {} passes)", grouped(it)))
            .unwrap_or_default();
        let name = ROWS[row].0;
        let (first, others) = name.split_at(1);
        let is_acronym = !others.starts_with(char::is_lowercase);
        let first = if is_acronym {
            first.to_owned()
        } else {
            first.to_lowercase()
        };
        format!("with {first}{others} ≥ {}{passes}", grouped(least))
    }
}

/// The commonest symptom, and as many more as it takes for the sentence to be true of all.
fn what_happens(symptoms: &[(&Symptom, &Set)], shown: &Set) -> String {
    let (mut rest, mut named) = (shown.clone(), Vec::new());
    while size(&rest) > 0 && named.len() < 2 {
        let commonest = symptoms
            .iter()
            .rev()
            .max_by_key(|it| it.1.intersection_count(&rest));
        let Some((symptom, set)) = commonest else {
            break;
        };
        rest.difference_with(set);
        named.push(*symptom);
    }
    match size(&rest) {
        0 => in_words(&named),
        _ => format!("{}, or it fails in other ways,", in_words(&named[..1])),
    }
}

fn all(fixtures: usize) -> String {
    match fixtures {
        1 => "the one fixture".to_owned(),
        2 => "both fixtures".to_owned(),
        _ => format!("all {fixtures} fixtures"),
    }
}

fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
