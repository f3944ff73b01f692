//! The version of NVIDIA's driver.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::scalar::Scalar;
use super::tables::{RELEASES, Release};
use crate::report::CodeVersion;

/// A driver such as `550.54.14`, or a whole branch such as `550`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Driver {
    branch: u16,
    build: Option<u16>,
    patch: Option<u16>,
}

impl Driver {
    pub(super) const fn new(parts: &[u16]) -> Self {
        Self {
            branch: parts[0],
            build: if parts.len() > 1 {
                Some(parts[1])
            } else {
                None
            },
            patch: if parts.len() > 2 {
                Some(parts[2])
            } else {
                None
            },
        }
    }

    /// The branch that goes with a CUDA release such as `12.4`, which is what `nvidia-smi` shows
    /// as "CUDA Version". A third number is ignored.
    pub fn for_cuda(text: &str) -> Result<Self, ParseDriverError> {
        let release = match numbers(text.trim()).as_deref() {
            Some(&[major, minor] | &[major, minor, _]) => {
                (RELEASES.iter()).find(|release| release.cuda == CodeVersion::new(major, minor))
            }
            _ => None,
        };
        let release = release.ok_or_else(|| ParseDriverError::Cuda(text.to_owned()))?;
        Ok(release.driver.branch())
    }

    pub(super) fn branch(self) -> Self {
        Self::new(&[self.branch])
    }

    /// The newest release whose branch is not after this one. Windows numbers a branch's later
    /// builds upwards, so 552 is of CUDA 12.4 as 550 is.
    pub(super) fn release(self) -> Option<&'static Release> {
        (RELEASES.iter()).rfind(|release| release.driver.branch() <= self.branch())
    }

    /// Whether this is `floor` or later. Numbers that were left out are taken to be high enough.
    pub(super) fn reaches(self, floor: Self) -> bool {
        let filled = Self {
            branch: self.branch,
            build: self.build.or(floor.build),
            patch: self.patch.or(floor.patch),
        };
        filled >= floor
    }
}

/// The text does not name a driver.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseDriverError {
    /// It is not a driver's version.
    #[error("{0:?} is not a driver version such as 550 or 550.54.14")]
    Version(String),
    /// It is not a CUDA release that the tables have.
    #[error(
        "{0:?} is not a CUDA release from {first} to {last}; give the driver's version instead",
        first = RELEASES[0].cuda,
        last = RELEASES[RELEASES.len() - 1].cuda,
    )]
    Cuda(String),
}

impl FromStr for Driver {
    type Err = ParseDriverError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let version = text.trim();
        let version = version.strip_prefix(['R', 'r']).unwrap_or(version);
        match numbers(version) {
            // Branches have three digits, so that 12.4 is not taken for a very old driver.
            Some(parts) if parts.len() <= 3 && parts[0] >= 100 => Ok(Self::new(&parts)),
            _ => Err(ParseDriverError::Version(text.to_owned())),
        }
    }
}

fn numbers(text: &str) -> Option<Vec<u16>> {
    let number = |part: &str| part.parse().ok().filter(|_| !part.starts_with('+'));
    text.split('.').map(number).collect()
}

impl fmt::Display for Driver {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.branch)?;
        let mut rest = self.build.into_iter().chain(self.patch);
        rest.try_for_each(|part| write!(formatter, ".{part:02}"))
    }
}

impl Serialize for Driver {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Driver {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Scalar::deserialize(deserializer)? {
            Scalar::Fraction(_) => Err(D::Error::custom(
                "put the driver's version in quotes: as a number, 550.40 would be 550.4",
            )),
            scalar => scalar.parse::<_, D>(),
        }
    }
}

impl JsonSchema for Driver {
    fn schema_name() -> Cow<'static, str> {
        "Driver".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "integer"], "examples": [550, "550.54.14"]})
    }
}
