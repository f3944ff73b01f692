//! Finds the value of a variable, or the release of a tool, at which a case's behaviour changes.

mod axis;
mod search;
mod watch;

use std::collections::HashSet;
use std::fmt;

use fatconf_producers::{BuildError, Toolbox, Trust};
use serde::Serialize;
use serde_json::Value;

use crate::suite::case::{Case, Fixture};
use crate::suite::subject::plain_name;
use crate::suite::{Error, field};

pub use axis::{Axis, Point};
pub use watch::Watch;

/// One search, ready to run on fixtures of a case.
pub struct Bisector<'a> {
    case: &'a Case,
    axis: &'a Axis,
    watch: &'a Watch,
    toolbox: &'a Toolbox,
    trust: Trust,
}

/// What was found for one fixture.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bisection {
    /// The fixture whose other values were kept.
    pub fixture: String,
    /// Each change, in ascending order.
    pub changes: Vec<Change>,
    /// Whether the search stopped at its limit of changes.
    pub cut_short: bool,
    /// Everything that was tried, in ascending order.
    pub probes: Vec<Probe>,
}

/// Two neighbours that behave differently.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The last with the old behaviour.
    pub before: Probe,
    /// The first with the new.
    pub after: Probe,
}

/// The behaviour at one point.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Probe {
    /// The number or the release.
    pub at: Point,
    /// Whether the producer accepted.
    pub built: bool,
    /// Which producer did not, and whether it refused or crashed.
    pub failure: Option<String>,
    /// The watched field, or `right` or `wrong` for a subject. Null if there is neither.
    pub value: Value,
    /// The producer's own words if it failed, or what the subject got wrong. A change in these or
    /// in `failure` alone is no change.
    pub message: Option<String>,
}

impl<'a> Bisector<'a> {
    /// A search along the axis, for changes in what is watched.
    pub fn new(
        case: &'a Case,
        axis: &'a Axis,
        watch: &'a Watch,
        toolbox: &'a Toolbox,
        trust: Trust,
    ) -> Self {
        Self {
            case,
            axis,
            watch,
            toolbox,
            trust,
        }
    }

    /// Searches once for each of the fixtures that still differ when the axis is set. `progress`
    /// hears of each build.
    pub fn run(
        &self,
        fixtures: &[Fixture],
        mut progress: impl FnMut(),
    ) -> Result<Vec<Bisection>, Error> {
        let mut recipes = HashSet::new();
        let mut bisections = Vec::new();
        for fixture in fixtures {
            if recipes.insert(self.vary(fixture, 0)?.recipe_digest) {
                bisections.push(self.bisect(fixture, &mut progress)?);
            }
        }
        Ok(bisections)
    }

    fn bisect(&self, fixture: &Fixture, progress: &mut impl FnMut()) -> Result<Bisection, Error> {
        let ask = |index| {
            progress();
            self.probe(fixture, index)
        };
        let same = |a: &Probe, b: &Probe| (a.built, &a.value) == (b.built, &b.value);
        let found = search::search(self.axis.last_index(), ask, same)?;
        let changes = found.changes.iter().map(|&index| Change {
            before: found.seen[&(index - 1)].clone(),
            after: found.seen[&index].clone(),
        });
        Ok(Bisection {
            fixture: fixture.id.clone(),
            changes: changes.collect(),
            cut_short: found.cut_short,
            probes: found.seen.into_values().collect(),
        })
    }

    fn vary(&self, fixture: &Fixture, index: u64) -> Result<Fixture, Error> {
        self.case.vary(fixture, &self.axis.overrides(index))
    }

    fn probe(&self, fixture: &Fixture, index: u64) -> Result<Probe, Error> {
        let fixture = self.vary(fixture, index)?;
        let no_steps = || Error::fixture(&fixture.id, "an attached binary has no steps to vary");
        let recipe = fixture.recipe().ok_or_else(no_steps)?;
        let at = self.axis.point(index);
        let (failure, how) = match recipe.build(self.toolbox, self.trust) {
            Ok(built) => {
                if self.watch.reads_report() {
                    fixture.comparison_bytes(built.bytes())?;
                }
                let (value, message) = self.watch.observe(built.bytes(), &plain_name(&fixture))?;
                return Ok(Probe {
                    at,
                    built: true,
                    failure: None,
                    value,
                    message,
                });
            }
            Err(BuildError::Refused(failure)) => (failure, "refused".to_owned()),
            // ptxas 12.0.140 says why it refuses a PTX version, and then crashes.
            Err(BuildError::Crashed(failure)) => {
                let how = failure.ending.to_string();
                (failure, how)
            }
            Err(error) => return Err(Error::fixture(&fixture.id, format!("at {at}: {error}"))),
        };
        Ok(Probe {
            at,
            built: false,
            failure: Some(format!("{} {how}", failure.tool)),
            value: Value::Null,
            message: Some(failure.message),
        })
    }
}

impl fmt::Display for Probe {
    /// The behaviour in a word or two.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.failure, &self.value) {
            (Some(failure), _) => write!(formatter, "does not build: {failure}"),
            (None, Value::Null) => formatter.write_str("builds"),
            (None, Value::String(text)) => formatter.write_str(text),
            (None, value) => formatter.write_str(&field::brief(value)),
        }
    }
}
