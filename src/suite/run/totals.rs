//! What a subject's scores add up to: facts compared, and the level earned.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Results;
use crate::suite::case::Class;
use crate::suite::subject::{FieldCounts, Grade, Level, Shortfall, Tally};

/// The facts of the valid fixtures that a subject was run on. A claim of coverage is no fact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FactCounts {
    /// Those that the subject gave, right or wrong.
    pub compared: usize,
    /// Those that are known.
    pub available: usize,
}

/// The first level that a subject did not earn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NextLevel {
    /// Which one.
    pub level: Level,
    /// What stands in the way, on the most fixtures first. Empty if no fixture that was run has
    /// the level's fields.
    pub obstacles: Vec<Obstacle>,
}

/// One reason why a level was not earned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Obstacle {
    /// The field, unless the subject gave no report.
    pub field: Option<String>,
    /// What it amounts to. A field that is left out, or not declared, is `unsupported`.
    pub result: Grade,
    /// The number of fixtures on which it happens.
    pub fixtures: usize,
    /// The first of them.
    pub example: String,
}

impl Results {
    /// Fills in the totals from each fixture's tally, given in the order of `fixtures`.
    pub(super) fn add_up(&mut self, tallies: &[Tally]) {
        let mut obstacles = BTreeMap::<Shortfall, Obstacle>::new();
        for (result, tally) in self.fixtures.iter().zip(tallies) {
            for (field, own) in &tally.fields {
                let sum: &mut FieldCounts = self.fields.entry(field.to_string()).or_default();
                sum.compared += own.compared;
                sum.available += own.available;
                sum.wrong += own.wrong;
                self.facts.compared += own.compared;
                self.facts.available += own.available;
            }
            let grade = result.score.verdict;
            let level = if result.class == Class::Valid {
                Level::Entries
            } else {
                Level::Full
            };
            let has_no_report = matches!(grade, Grade::Refused | Grade::Crash | Grade::Timeout);
            let of_reply = has_no_report.then_some((level, grade, None));
            for &shortfall @ (_, grade, field) in tally.shortfalls.iter().chain(&of_reply) {
                let first = || Obstacle {
                    field: field.map(|field| field.to_string()),
                    result: grade,
                    fixtures: 0,
                    example: result.id.clone(),
                };
                obstacles.entry(shortfall).or_insert_with(first).fixtures += 1;
            }
        }
        let blocked = obstacles.keys().next().map(|(level, ..)| *level);
        // Leaving nothing to get wrong, by a filter or with `--kinds`, earns nothing.
        let is_shown = |level: &Level| tallies.iter().any(|it| it.shown.contains(level));
        let levels = || Level::ALL.iter().copied();
        let clear = levels().take_while(|level| Some(*level) != blocked);
        self.level = (clear.filter(is_shown).last()).filter(|_| is_shown(&Level::Entries));
        let next = blocked.or_else(|| levels().find(|level| Some(*level) > self.level));
        self.next_level = next.map(|level| {
            obstacles.retain(|(own, ..), _| *own == level);
            let mut obstacles: Vec<_> = obstacles.into_values().collect();
            obstacles.sort_by_key(|it| std::cmp::Reverse(it.fixtures));
            NextLevel { level, obstacles }
        });
    }

    /// The level and the facts compared in one line, with which every output starts.
    pub fn headline(&self) -> String {
        let level = self.level.map_or("none", Level::name);
        let wrong: usize = self.fields.values().map(|counts| counts.wrong).sum();
        format!("level {level}: {}, {wrong} wrong", self.facts)
    }
}

impl FactCounts {
    /// The share that was compared, rounded down so that 100 means all.
    pub fn percent(self) -> usize {
        (self.compared * 100)
            .checked_div(self.available)
            .unwrap_or(0)
    }
}

impl fmt::Display for FactCounts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (compared, available, percent) = (self.compared, self.available, self.percent());
        write!(
            formatter,
            "{compared} of {available} facts compared ({percent}%)"
        )
    }
}

impl fmt::Display for NextLevel {
    /// A heading, and a line for each of the first obstacles.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 6;
        write!(formatter, "in the way of level {}:", self.level)?;
        for obstacle in self.obstacles.iter().take(SHOWN) {
            let plural = if obstacle.fixtures == 1 { "" } else { "s" };
            let (fixtures, example) = (obstacle.fixtures, &obstacle.example);
            write!(
                formatter,
                "\n  {obstacle} on {fixtures} fixture{plural}, such as {example}"
            )?;
        }
        match self.obstacles.len() {
            0 => write!(formatter, " no fixture that was run has its fields"),
            1..=SHOWN => Ok(()),
            all => write!(formatter, "\n  and {} more", all - SHOWN),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.field, self.result) {
            (Some(field), Grade::Unsupported) => write!(formatter, "{field} left out"),
            (Some(field), result) => write!(formatter, "{field} {result}"),
            (None, result) => write!(formatter, "{result}"),
        }
    }
}
