//! The pinned cuobjdump releases, asked about a fixture.

use std::collections::BTreeMap;

use fatconf_oracles::{Cuobjdump, Facts};
use fatconf_producers::{Pins, Tool, Toolbox};
use indexmap::IndexSet;

use super::case::Fixture;
use super::error::with_causes;
use super::files::ScratchFile;
use super::{Error, field};

/// The release whose words a corpus keeps.
pub(crate) const RECORDED: &str = super::oracle::RELEASE;
pub(crate) const TOOL: (Tool, &str) = (Tool::Cuobjdump, RECORDED);
/// The release that must give the same facts.
const CONFIRMING: &str = "13.5.76";

pub(crate) struct Recorder {
    recorded: Cuobjdump,
    confirming: Option<Cuobjdump>,
}

pub(crate) struct Recorded {
    pub text: String,
    pub facts: Facts,
}

impl Recorder {
    /// Fetches cuobjdump and the tools of some fixtures, so that a tool that cannot be had is one
    /// error, and not one for each fixture.
    pub fn new<'a>(
        toolbox: &Toolbox,
        fixtures: impl IntoIterator<Item = &'a Fixture>,
    ) -> Result<Self, Error> {
        let tools: IndexSet<_> = fixtures.into_iter().flat_map(Fixture::tools).collect();
        for &(tool, version) in &tools {
            toolbox.pins().release(tool, version).map_err(Error::tool)?;
        }
        for (tool, version) in tools {
            toolbox.fetch(tool, version).map_err(Error::tool)?;
        }
        Ok(Self {
            recorded: fetch(toolbox, RECORDED)?,
            confirming: None,
        })
    }

    /// A recorder that fails unless a second release agrees.
    pub fn confirmed(&self, toolbox: &Toolbox) -> Result<Self, Error> {
        Ok(Self {
            recorded: self.recorded.clone(),
            confirming: Some(fetch(toolbox, CONFIRMING)?),
        })
    }

    pub fn record(&self, id: &str, bytes: &[u8]) -> Result<Recorded, Error> {
        let file = ScratchFile::new("fixture", bytes)?;
        let ask = |cuobjdump: &Cuobjdump| -> fatconf_oracles::Result<Recorded> {
            let recording = cuobjdump.record(file.path())?;
            Ok(Recorded {
                text: recording.to_text(),
                facts: recording.facts()?,
            })
        };
        let ask = |cuobjdump| ask(cuobjdump).map_err(|e| Error::fixture(id, with_causes(&e)));
        let recorded = ask(&self.recorded)?;
        match self.confirming.as_ref().map(ask).transpose()? {
            Some(second) if second.facts != recorded.facts => {
                let [first, second] = [recorded.facts, second.facts].map(|f| serde_json::json!(f));
                let diff = field::diff(&first, &second, [RECORDED, CONFIRMING]);
                Err(Error::fixture(
                    id,
                    format!("two releases of cuobjdump disagree\n{diff}"),
                ))
            }
            _ => Ok(recorded),
        }
    }
}

fn fetch(toolbox: &Toolbox, version: &str) -> Result<Cuobjdump, Error> {
    let program = toolbox.fetch(Tool::Cuobjdump, version);
    program.map(Cuobjdump::at).map_err(Error::tool)
}

/// The SHA-256 of each wheel behind some tools, by package and version. A tool that `pins` lacks
/// has none.
pub(crate) fn wheels<'a>(
    pins: &Pins,
    tools: impl IntoIterator<Item = (Tool, &'a str)>,
) -> BTreeMap<String, String> {
    (tools.into_iter())
        .filter_map(|(tool, version)| pins.release(tool, version).ok())
        .flat_map(|release| release.pins)
        .map(|pin| (format!("{} {}", pin.package, pin.version), pin.sha256))
        .collect()
}
