//! What a search runs over.

use std::fmt;

use fatconf_producers::{Pins, Tool};
use serde::Serialize;

use crate::suite::Error;
use crate::suite::case::Overrides;

/// The whole numbers that a variable takes, or the pinned releases of a tool: at least two.
#[derive(Clone, Debug)]
pub struct Axis(Values);

#[derive(Clone, Debug)]
enum Values {
    Numbers { name: String, low: u64, high: u64 },
    Releases { tool: Tool, versions: Vec<String> },
}

/// One value of an axis.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Point {
    /// A variable's value.
    Number(u64),
    /// A tool's version.
    Release(String),
}

impl Axis {
    /// A variable of the matrix over a range such as `16..20000`, with both ends.
    pub fn variable(name: &str, range: &str) -> Result<Self, Error> {
        let numbers = ends(range).and_then(|(low, high)| low.parse().ok().zip(high.parse().ok()));
        match numbers {
            Some((low, high)) if low < high => Ok(Self(Values::Numbers {
                name: name.to_owned(),
                low,
                high,
            })),
            _ => Err(Error::Invalid(format!(
                "{range:?} is not a range of whole numbers from low to high, such as 16..20000"
            ))),
        }
    }

    /// A tool's pinned releases: all, or those in a range such as `12.0..12.9`, with both ends.
    pub fn tool(tool: Tool, pins: &Pins, range: Option<&str>) -> Result<Self, Error> {
        let pinned = pins.versions(tool);
        let mut versions = pinned.clone();
        if let Some(range) = range {
            let (low, high) = ends(range)
                .and_then(|(low, high)| numbers(low).zip(numbers(high)))
                .ok_or_else(|| {
                    Error::Invalid(format!("{range:?} is not a range such as 12.0..12.9"))
                })?;
            versions.retain(|version| {
                numbers(version).is_some_and(|v| low <= v && (v <= high || v.starts_with(&high)))
            });
        }
        if versions.len() < 2 {
            let pinned = pinned.join(", ");
            let message = format!("a search needs two releases of {tool}; the pins are {pinned}");
            return Err(Error::Invalid(message));
        }
        Ok(Self(Values::Releases { tool, versions }))
    }

    /// The variable's name, or the tool's.
    pub fn name(&self) -> &str {
        match &self.0 {
            Values::Numbers { name, .. } => name,
            Values::Releases { tool, .. } => tool.name(),
        }
    }

    pub(super) fn last_index(&self) -> u64 {
        match &self.0 {
            Values::Numbers { low, high, .. } => high - low,
            Values::Releases { versions, .. } => versions.len() as u64 - 1,
        }
    }

    pub(super) fn point(&self, index: u64) -> Point {
        match &self.0 {
            Values::Numbers { low, .. } => Point::Number(low + index),
            Values::Releases { versions, .. } => Point::Release(versions[index as usize].clone()),
        }
    }

    pub(super) fn overrides(&self, index: u64) -> Overrides {
        match self.point(index) {
            Point::Number(number) => Overrides::default().variable(self.name(), number),
            Point::Release(version) => Overrides::default().tool(self.name(), &version),
        }
    }
}

fn ends(range: &str) -> Option<(&str, &str)> {
    let (low, high) = range.split_once("..")?;
    Some((low.trim(), high.trim_start_matches('=').trim()))
}

fn numbers(version: &str) -> Option<Vec<u32>> {
    version.split('.').map(|part| part.parse().ok()).collect()
}

impl fmt::Display for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Release(version) => version.fmt(formatter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_of_releases_takes_every_patch_of_its_ends() {
        let axis = Axis::tool(Tool::Ptxas, &Pins::built_in(), Some("12.0..12.1")).unwrap();
        let points = Vec::from_iter((0..=axis.last_index()).map(|i| axis.point(i).to_string()));
        assert_eq!(points, ["12.0.140", "12.1.105"]);
    }

    #[test]
    fn a_range_needs_two_values() {
        for range in ["5", "5..5", "9..1", "1..x", "-1..1", ".."] {
            assert!(Axis::variable("size", range).is_err(), "{range}");
        }
        assert!(Axis::tool(Tool::Ptxas, &Pins::built_in(), Some("12.0..12.0")).is_err());
    }
}
