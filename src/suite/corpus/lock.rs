//! The lock, which ties each fixture to what made it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fatconf_producers::Pins;
use serde::{Deserialize, Serialize};

use super::Store;
use crate::suite::case::{Expected, Fixture};
use crate::suite::{Error, recorder, sha256};

pub(super) const FILE: &str = "lock.json";

const SCHEMA_VERSION: u32 = 1;

/// Sorted, with a block for each fixture, so that git can merge additions.
#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct Lock {
    pub fixtures: BTreeMap<String, Locked>,
}

/// What a fixture was made from, and what came of it. All digests are SHA-256.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Locked {
    /// The digest of its files and steps.
    pub recipe: String,
    /// The digest of each wheel that built or recorded it, by package and version.
    pub tools: BTreeMap<String, String>,
    /// Its size, unless a producer refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    /// Its digest, unless a producer refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// The digest of cuobjdump's recording, if the fixture is stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<String>,
    /// The digest of the compilers' recording, if it has one. A fixture without PTX, Tile IR or
    /// LTO-IR has none, and nor has one that an earlier release built.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiled: Option<String>,
    /// The words of the producer that refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

/// Why a lock cannot be used.
pub(super) enum Unusable {
    /// As after a merge conflict. Regenerating everything mends it.
    Damaged(Error),
    Other(Error),
}

impl From<Unusable> for Error {
    fn from((Unusable::Damaged(error) | Unusable::Other(error)): Unusable) -> Self {
        error
    }
}

impl Lock {
    /// A corpus that was never built has an empty lock.
    pub fn read(store: &Store) -> Result<Self, Unusable> {
        #[derive(Deserialize)]
        struct Version {
            schema: u32,
        }
        let Some(bytes) = store.read_if_present(FILE).map_err(Unusable::Other)? else {
            return Ok(Self::default());
        };
        let file = store.locate(FILE);
        let damaged = |cause| {
            let (file, mend) = (file.display(), super::mend_command(store, ""));
            Unusable::Damaged(Error::Invalid(format!("{file}: {cause}\nmend: {mend}")))
        };
        let Version { schema } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if schema != SCHEMA_VERSION {
            return Err(Unusable::Other(Error::Invalid(format!(
                "{} has schema {schema}, and this release reads {SCHEMA_VERSION}; \
                 a newer fatconf may read it",
                file.display()
            ))));
        }
        serde_json::from_slice(&bytes).map_err(damaged)
    }

    pub fn to_text(&self) -> String {
        let lock = serde_json::json!({"schema": SCHEMA_VERSION, "fixtures": self.fixtures});
        format!("{lock:#}\n")
    }
}

impl Locked {
    /// An entry with what goes into a fixture, and nothing yet of what comes out.
    pub(super) fn inputs_of(fixture: &Fixture, pins: &Pins) -> Self {
        let oracle = fixture.is_stored().then_some(recorder::TOOL);
        Self {
            recipe: fixture.recipe_digest.clone(),
            tools: recorder::wheels(pins, fixture.tools().into_iter().chain(oracle)),
            ..Self::default()
        }
    }

    pub(super) fn describe(&mut self, bytes: &[u8]) {
        self.bytes = Some(bytes.len() as u64);
        self.sha256 = Some(sha256(bytes));
    }

    /// Why the entry does not describe the fixture as its case now stands.
    pub(super) fn outdated(&self, fixture: &Fixture) -> Option<&'static str> {
        // A user's own pins may be missing here, and are then taken on the lock's word.
        static PINS: LazyLock<Pins> = LazyLock::new(Pins::built_in);
        let mut inputs = Self::inputs_of(fixture, &PINS);
        let refuses = matches!(fixture.expected, Expected::ProducerRefusal(_));
        // Before a release's other wheels were built in, a user could choose their own.
        let releases = fixture
            .tools()
            .into_iter()
            .filter_map(|(tool, version)| PINS.release(tool, version).ok());
        let chosen = releases
            .filter(|release| release.on_demand)
            .flat_map(|release| release.pins.into_iter().skip(1));
        for pin in chosen {
            inputs
                .tools
                .remove(&format!("{} {}", pin.package, pin.version));
        }
        let built_as = (self.refusal.is_some(), self.recording.is_some());
        if self.recipe != inputs.recipe {
            Some("its recipe was edited after it was built")
        } else if built_as != (refuses, fixture.is_stored()) {
            Some("`producer_refuses` or `on_demand` was changed after it was built")
        } else if (inputs.tools.iter()).any(|(name, wheel)| self.tools.get(name) != Some(wheel)) {
            Some("it was built with other tools than are pinned now")
        } else {
            None
        }
    }
}
