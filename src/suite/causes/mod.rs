//! Groups a run's failures by what the failing fixtures have and the passing ones lack.

mod conditions;
mod marks;
mod search;
mod sentence;
mod symptom;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub(crate) use conditions::Profiles;

use super::case::Fixture;
use super::limits::CAUSE_MESSAGES;
use super::manual::Page;
use super::subject::{Grade, Score, Tally};
use search::{Search, Set, Sign, size};
use sentence::Description;
use symptom::Symptom;

/// Failures that seem to come from one fault. It is a correlation: the subject's code is not seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// One sentence on what goes wrong, and in which fixtures.
    pub summary: String,
    /// Its failures, by id. One that has several causes is listed under the narrowest alone.
    pub fixtures: Vec<String>,
    /// The smallest of them.
    pub example: String,
    /// The passing fixture that is most like the example.
    pub control: Option<String>,
    /// Whether the fixtures are too few, or the exceptions too many, to trust what it names.
    pub weak: bool,
    /// Other things that the same fixtures have, and no others.
    pub alternatives: Vec<String>,
    /// The section of the manual on that part of the format, such as `docs/formats.md#ptx`.
    pub page: String,
}

/// How a subject did on one fixture.
pub(crate) struct Outcome<'a> {
    pub fixture: &'a Fixture,
    pub score: &'a Score,
    pub tally: &'a Tally,
}

impl Outcome<'_> {
    fn has_no_report(&self) -> bool {
        matches!(
            self.score.verdict,
            Grade::Refused | Grade::Crash | Grade::Timeout
        )
    }
}

/// The causes of the failures, largest first. The profiles are those of the outcomes' fixtures.
pub(crate) fn find(outcomes: &[Outcome], profiles: &Profiles) -> Vec<Cause> {
    let (symptoms, signs): (Vec<_>, Vec<_>) = signs(outcomes, profiles).into_iter().unzip();
    let search = Search::new(&profiles.clauses, &signs, outcomes.len());
    let groups = search.groups();
    let mut taken = Set::with_capacity(outcomes.len());
    let mut passing = taken.clone();
    passing.extend((0..outcomes.len()).filter(|&at| outcomes[at].score.verdict == Grade::Pass));
    let mut causes = Vec::new();
    for (at, group) in groups.iter().enumerate().rev() {
        let own = Vec::from_iter(group.shown.difference(&taken));
        taken.union_with(&group.shown);
        let description = Description::new(profiles, &search, group, &passing);
        // The best example shows this cause as the sentence has it, and no other.
        let typical = description.holding(&group.shown);
        let example = own.iter().copied().min_by_key(|&it| {
            let is_exception = typical.as_ref().is_some_and(|set| !set[it]);
            let has_other_cause = groups[..at].iter().any(|other| other.shown[it]);
            let lacks_symptom = !signs[group.signs[0]].shown[it];
            (
                is_exception,
                lacks_symptom,
                has_other_cause,
                profiles.bytes[it],
            )
        });
        let Some(example) = example else { continue };
        let shown = Vec::from_iter(
            group
                .signs
                .iter()
                .map(|&it| (&symptoms[it], &signs[it].shown)),
        );
        let mut summary = description.sentence(&shown);
        if let elsewhere @ 1.. = size(&group.shown) - own.len() {
            summary += &format!(" ({elsewhere} of them listed under another cause)");
        }
        let id = |at: usize| outcomes[at].fixture.id.clone();
        causes.push(Cause {
            summary,
            fixtures: own.into_iter().map(id).collect(),
            example: id(example),
            control: control(example, &description, outcomes, profiles).map(id),
            weak: !description.is_strong(),
            alternatives: description.rivals(),
            page: page(shown[0].0, &description).link(),
        });
    }
    causes.reverse();
    causes.sort_by_key(|cause| Reverse(cause.fixtures.len()));
    causes
}

fn signs(outcomes: &[Outcome], profiles: &Profiles) -> Vec<(Symptom, Sign)> {
    let each = Vec::from_iter(outcomes.iter().map(Symptom::all_of));
    let empty = || Set::with_capacity(outcomes.len());
    let mut shown = BTreeMap::<_, Set>::new();
    for (at, symptoms) in each.iter().enumerate() {
        for symptom in symptoms {
            shown
                .entry(symptom.clone())
                .or_insert_with(empty)
                .insert(at);
        }
    }
    merge_rare_messages(&mut shown);
    let sign = |(symptom, shown): (Symptom, Set)| {
        let is_masked = |others: &BTreeSet<Symptom>| {
            symptom.field().is_some() && others.iter().any(Symptom::shifts_objects)
        };
        let mut clear = empty();
        clear.extend(
            shown
                .zeroes()
                .filter(|&at| symptom.could_show_in(&outcomes[at]) && !is_masked(&each[at])),
        );
        let affinity = profiles.conditions.iter().map(|it| it.affinity(&symptom));
        let sign = Sign {
            shown,
            clear,
            affinity: affinity.collect(),
            family: symptom.field().map(|field| field.row().topic as usize),
        };
        (symptom, sign)
    };
    shown.into_iter().map(sign).collect()
}

/// Messages that quote the input differ from fixture to fixture, and the search takes time in the
/// square of their number.
fn merge_rare_messages(shown: &mut BTreeMap<Symptom, Set>) {
    let mut messages = Vec::from_iter(shown.iter().filter_map(|(symptom, set)| match symptom {
        Symptom::NoReport(grade, _) => Some((Reverse(size(set)), *grade, symptom.clone())),
        _ => None,
    }));
    messages.sort();
    for (_, grade, rare) in messages.into_iter().skip(CAUSE_MESSAGES) {
        let set = shown.remove(&rare).unwrap_or_default();
        (shown
            .entry(Symptom::NoReport(grade, String::new()))
            .or_default())
        .union_with(&set);
    }
}

/// A fixture of the example's own case differs in the least, so it comes first.
fn control(
    example: usize,
    description: &Description,
    outcomes: &[Outcome],
    profiles: &Profiles,
) -> Option<usize> {
    let exceptions = description.holding(&description.passing);
    description.passing.ones().min_by_key(|&at| {
        (
            exceptions.as_ref().is_some_and(|set| set[at]),
            outcomes[at].fixture.case != outcomes[example].fixture.case,
            profiles.distance(example, at),
            profiles.bytes[at].abs_diff(profiles.bytes[example]),
            at.abs_diff(example),
        )
    })
}

fn page(symptom: &Symptom, description: &Description) -> Page {
    let mut pages = description.conditions().map(|it| it.page());
    (pages.find(|page| *page != Page::Fields)).unwrap_or(match symptom {
        Symptom::FalseComplete | Symptom::FalsePartial => Page::Coverage,
        Symptom::NoReport(..) => Page::Inputs,
        _ => Page::Fields,
    })
}
