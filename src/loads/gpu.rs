//! A GPU, by its compute capability.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Driver;
use super::scalar::Scalar;
use super::tables::{self, INTEGRATED_GPUS, LAST_DRIVERS, LAST_TOOLKITS, RELEASES, Release};
use crate::report::{CodeVersion, Target};

/// A compute capability. It is read from `8.6`, `86` or `sm_86`, and written as `8.6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gpu {
    /// As in a target's name: 86 for 8.6.
    pub(super) number: u32,
}

impl Gpu {
    /// Every GPU in the tables, in ascending order.
    pub fn known() -> impl Iterator<Item = Self> {
        let mut numbers: Vec<_> = tables::known_gpus().collect();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| Self { number })
    }

    pub(super) fn is_known(self) -> bool {
        tables::known_gpus().any(|number| number == self.number)
    }

    pub(crate) fn target(self) -> Target {
        Target::sm(self.number, None)
    }

    pub(crate) fn is_integrated(self) -> bool {
        INTEGRATED_GPUS.contains(&self.number)
    }

    /// The release that first supported it, unless that came before the tables.
    pub(super) fn first_release(self) -> Option<&'static Release> {
        (RELEASES.iter()).find(|release| release.new_gpus.contains(&self.number))
    }

    pub(super) fn last_driver(self) -> Option<Driver> {
        self.look_up(LAST_DRIVERS)
    }

    pub(super) fn last_toolkit(self) -> Option<CodeVersion> {
        self.look_up(LAST_TOOLKITS)
    }

    /// Whether the driver has not dropped it.
    pub(super) fn is_kept_by(self, driver: Driver) -> bool {
        (self.last_driver()).is_none_or(|last| driver.branch() <= last)
    }

    /// The driver to judge by. One that is "new enough" is the last, for a GPU that has a last.
    pub(super) fn driver_or_last(self, driver: Option<Driver>) -> Option<Driver> {
        driver.or(self.last_driver())
    }

    /// The CUDA release whose ptxas stands for a driver's compiler on this GPU. `None` for a driver
    /// from before the tables.
    pub(crate) fn compiler(self, driver: Option<Driver>) -> Option<CodeVersion> {
        let release = match self.driver_or_last(driver) {
            Some(driver) => driver.release()?,
            None => RELEASES.last()?,
        };
        Some((self.last_toolkit()).map_or(release.cuda, |last| last.min(release.cuda)))
    }

    fn look_up<T: Copy>(self, table: &[(&[u32], T)]) -> Option<T> {
        let row = table.iter().find(|(gpus, _)| gpus.contains(&self.number));
        row.map(|&(_, value)| value)
    }
}

/// The text is not a compute capability.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a compute capability such as 8.6, 86 or sm_86")]
pub struct ParseGpuError(String);

impl FromStr for Gpu {
    type Err = ParseGpuError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.trim().to_ascii_lowercase();
        let name = match name.split_once('.') {
            Some((major, minor)) if minor.starts_with(|c: char| c.is_ascii_digit()) => {
                let one_digit = !minor[1..].starts_with(|c: char| c.is_ascii_digit());
                one_digit.then(|| format!("sm_{major}{minor}"))
            }
            Some(_) => None,
            None if name.contains('_') => Some(name),
            None => Some(format!("sm_{name}")),
        };
        // Build scripts list GPUs as 9.0a or sm_100f. The suffix is about code, not the GPU.
        let number = name.and_then(|name| Some(name.parse::<Target>().ok()?.number));
        // A bare 12 is far more likely a slip for 12.0 than a GPU of 2009.
        match number {
            Some(number @ 20..1000) => Ok(Self { number }),
            _ => Err(ParseGpuError(text.to_owned())),
        }
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{}.{}", self.number / 10, self.number % 10))
    }
}

impl Serialize for Gpu {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Gpu {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Scalar::deserialize(deserializer)?.parse::<_, D>()
    }
}

impl JsonSchema for Gpu {
    fn schema_name() -> Cow<'static, str> {
        "Gpu".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number"], "examples": ["8.6", "sm_86"]})
    }
}
