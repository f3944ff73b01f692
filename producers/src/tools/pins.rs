//! Files of pins, and the releases of tools that they hold.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, iter};

use serde::{Deserialize, Serialize};

use super::cache::create_parent;
use super::error::{Context, ToolError};
use super::{Pin, Tool};

const SCHEMA: u32 = 1;

/// One version of one tool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Release {
    /// The tool.
    pub tool: Tool,
    /// Its version, which is that of its wheel.
    pub version: String,
    /// Its own wheel, then any others that it needs. The headers have none of their own.
    pub pins: Vec<Pin>,
    /// Whether it is pinned for bisection, and fetched only when asked for by version.
    pub on_demand: bool,
}

/// Every pinned release.
#[derive(Clone, Debug)]
pub struct Pins(Vec<Entry>);

impl Pins {
    /// The pins that this build carries.
    pub fn built_in() -> Self {
        let entries = parse(include_str!("../../pins.json"));
        Self(entries.expect("producers/pins.json is sound"))
    }

    /// Adds a user's pins. They never replace the main wheel of a built-in release. They may add
    /// its companion wheels, and replace those of an on-demand release, which an earlier fatconf
    /// left for users to pin.
    pub(super) fn with(mut self, file: &Path) -> Result<Self, ToolError> {
        for entry in load(file)? {
            let is_open =
                |old: &&mut Entry| old.pin == entry.pin && (old.on_demand || old.with_on_demand);
            if let (Some(old), [_, ..]) = (self.0.iter_mut().find(is_open), &entry.with[..]) {
                old.with.clear();
            }
            let _ = merge(&mut self.0, entry);
        }
        Ok(self)
    }

    /// A tool's releases, oldest first.
    pub fn releases(&self, tool: Tool) -> Vec<Release> {
        let mut releases: Vec<_> = self.0.iter().filter_map(|e| e.release(tool)).collect();
        releases.sort_by_cached_key(|release| version_key(&release.version));
        releases
    }

    /// A tool's versions, oldest first.
    pub fn versions(&self, tool: Tool) -> Vec<String> {
        let releases = self.releases(tool).into_iter();
        releases.map(|release| release.version).collect()
    }

    /// One release, or an error that lists those there are.
    pub fn release(&self, tool: Tool, version: &str) -> Result<Release, ToolError> {
        (self.0.iter().filter(|entry| entry.pin.version == version))
            .find_map(|entry| entry.release(tool))
            .ok_or_else(|| ToolError::NotPinned {
                tool,
                version: version.to_owned(),
                pinned: self.versions(tool),
            })
    }

    /// The newest release whose version is this one or begins with it: `12.9` finds 12.9.86.
    pub fn newest(&self, tool: Tool, series: &str) -> Result<Release, ToolError> {
        let prefix = format!("{series}.");
        let mut releases = self.releases(tool).into_iter();
        (releases.rfind(|release| release.version.starts_with(&prefix)))
            .map_or_else(|| self.release(tool, series), Ok)
    }

    /// The `producers/pins.json` of the checkout that holds `folder`, if there is one.
    pub fn file_of_checkout(folder: &Path) -> Option<PathBuf> {
        (folder.ancestors().map(|root| root.join("producers")))
            .find(|producers| producers.join("nvfatbin-sys").is_dir())
            .map(|producers| producers.join("pins.json"))
    }

    /// Adds a tool's wheel to a file of pins, with the wheels that complete its tree, and returns
    /// the releases that they hold. A release that is already pinned to other bytes is an error.
    pub fn record(file: &Path, pin: &Pin, with: &[Pin]) -> Result<Vec<Release>, ToolError> {
        let entry = Entry {
            pin: pin.clone(),
            on_demand: false,
            with: with.to_vec(),
            with_on_demand: false,
        };
        let releases: Vec<_> = Tool::ALL.iter().filter_map(|&t| entry.release(t)).collect();
        let fault = |reason| Err(ToolError::bad_wheel(&pin.file, reason));
        if with.is_empty() && Tool::Tileiras.is_in(&pin.package, &pin.version) {
            return fault(
                "tileiras also needs the nvidia-cuda-nvcc and nvidia-nvvm of its release",
            );
        } else if releases.is_empty() {
            return fault("its package holds none of the tools");
        } else if !with.is_empty() && !releases.iter().any(|r| r.tool.has_several_wheels()) {
            return fault("only nvcc, tileiras and nvrtc are made of several wheels");
        }
        merge(&mut Self::built_in().0, entry.clone())?;

        let file = &std::path::absolute(file).context("find", file)?;
        create_parent(file)?;
        let _turn = lock_folder_of(file);
        let mut wheels = load(file)?;
        merge(&mut wheels, entry)?;
        wheels.sort_by_cached_key(|e| (e.pin.package.clone(), version_key(&e.pin.version)));
        let schema = SCHEMA;
        write_whole(file, &Stored { schema, wheels }).context("write", file)?;
        Ok(releases)
    }
}

#[derive(Serialize, Deserialize)]
struct Stored<W> {
    schema: u32,
    wheels: W,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    pin: Pin,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    on_demand: bool,
    /// The other wheels of the tree of nvcc or tileiras, or NVRTC's headers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    with: Vec<Pin>,
    /// The tool that needs the `with` wheels is on demand, though this wheel's other tools are not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    with_on_demand: bool,
}

impl Entry {
    fn release(&self, tool: Tool) -> Option<Release> {
        let others = match tool.has_several_wheels() {
            true if self.with.is_empty() => return None,
            true => &self.with[..],
            false => &[],
        };
        let Pin {
            package, version, ..
        } = &self.pin;
        let own = (tool != Tool::Headers).then_some(&self.pin);
        tool.is_in(package, version).then(|| Release {
            tool,
            version: version.clone(),
            pins: own.into_iter().chain(others).cloned().collect(),
            on_demand: self.on_demand || self.with_on_demand && !others.is_empty(),
        })
    }
}

/// A file that does not exist is empty.
fn load(file: &Path) -> Result<Vec<Entry>, ToolError> {
    match fs::read_to_string(file) {
        Err(error) if is_absence(&error) => Ok(Vec::new()),
        text => parse(&text.context("read", file)?).map_err(|reason| {
            let path = file.to_owned();
            ToolError::BadPinFile { path, reason }
        }),
    }
}

fn parse(text: &str) -> Result<Vec<Entry>, String> {
    let text = text.trim_start_matches('\u{feff}');
    let header: Stored<Option<serde::de::IgnoredAny>> =
        serde_json::from_str(text).map_err(|error| error.to_string())?;
    if header.schema != SCHEMA {
        let found = header.schema;
        return Err(format!(
            "its schema is {found}, and this fatconf reads {SCHEMA}"
        ));
    }
    let stored: Stored<Vec<Entry>> = serde_json::from_str(text).map_err(|e| e.to_string())?;
    for entry in &stored.wheels {
        for pin in iter::once(&entry.pin).chain(&entry.with) {
            pin.check().map_err(|error| error.to_string())?;
        }
    }
    Ok(stored.wheels)
}

fn merge(entries: &mut Vec<Entry>, new: Entry) -> Result<(), ToolError> {
    let same_release =
        |old: &&mut Entry| old.pin.package == new.pin.package && old.pin.version == new.pin.version;
    let Some(old) = entries.iter_mut().find(same_release) else {
        entries.push(new);
        return Ok(());
    };
    if old.pin.sha256 != new.pin.sha256 {
        let digest = &old.pin.sha256;
        let reason = format!("this release is already pinned to other bytes, SHA-256 {digest}");
        return Err(ToolError::bad_wheel(&new.pin.file, reason));
    }
    if old.with.is_empty() {
        old.with = new.with;
    } else if !new.with.iter().all(|pin| old.with.contains(pin)) {
        let reason = "this release is already pinned with other wheels";
        return Err(ToolError::bad_wheel(&new.pin.file, reason));
    }
    Ok(())
}

pub(super) fn version_key(version: &str) -> Vec<u64> {
    let numbers = version.split('.').map(|part| part.parse().unwrap_or(0));
    numbers.collect()
}

fn is_absence(error: &io::Error) -> bool {
    use io::ErrorKind::{NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory)
}

/// Keeps two runs from losing each other's pin, where the system can lock a folder.
fn lock_folder_of(file: &Path) -> Option<fs::File> {
    let folder = fs::File::open(file.parent()?).ok()?;
    folder.lock().ok().map(|()| folder)
}

fn write_whole(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fatconf_process::uninterrupted(|| {
        let mut file = tempfile::Builder::new().make_in(folder, |new| fs::File::create_new(new))?;
        writeln!(file, "{}", serde_json::to_string_pretty(value)?)?;
        file.persist(path)?;
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ptxas_is_pinned_once_for_each_minor_release_in_order() {
        let versions = Pins::built_in().versions(Tool::Ptxas);
        let minors: Vec<_> = (versions.iter().filter_map(|v| v.rsplit_once('.')))
            .map(|(minor, _)| minor)
            .collect();
        let expected =
            "11.7 11.8 12.0 12.1 12.2 12.3 12.4 12.5 12.6 12.8 12.9 13.0 13.1 13.2 13.3 13.4 13.5";
        assert!(minors.join(" ").starts_with(expected), "{minors:?}");
    }

    #[test]
    fn only_nvcc_takes_the_other_wheels_of_its_tree() {
        let wheels = |tool| Pins::built_in().release(tool, "13.4.92").unwrap().pins;
        assert_eq!(wheels(Tool::Nvcc).len(), 5);
        assert_eq!(wheels(Tool::Nvlink), wheels(Tool::Nvcc)[..1]);
        assert!(Pins::built_in().release(Tool::Nvlink, "12.9.86").is_err());
    }

    /// The corpus's lock names a release's wheels, so one more would make every NVRTC fixture
    /// stale.
    #[test]
    fn the_headers_are_no_part_of_an_nvrtc_release() {
        let pins = Pins::built_in();
        assert_eq!(pins.versions(Tool::Headers), pins.versions(Tool::Nvrtc));
        assert_eq!(pins.newest(Tool::Nvrtc, "12.9").unwrap().pins.len(), 1);
    }

    #[test]
    fn a_newer_schema_is_refused_by_name() {
        let error = parse(r#"{"schema": 2, "pins": {}}"#).unwrap_err();
        assert_eq!(error, "its schema is 2, and this fatconf reads 1");
    }
}
