//! Pinned wheels, the routes that they come by, and the cache.

mod cache;
mod companions;
mod error;
mod index;
mod links;
mod pin;
mod pins;
mod pip;
mod progress;
mod routes;
mod settings;
mod tool;
mod unpack;

use std::collections::HashMap;
use std::env::consts;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use cache::Cache;
use error::Context;
pub use error::ToolError;
pub use pin::Pin;
use pin::Wanted;
pub use pins::{Pins, Release};
use progress::Progress;
pub use settings::Settings;
pub use tool::Tool;

/// Hands out pinned tools and wheels, fetching each the first time that it is needed.
///
/// Threads may share one toolbox, and processes one cache.
#[derive(Debug)]
pub struct Toolbox {
    settings: Settings,
    pins: Pins,
    cache: Cache,
    progress: Progress,
    /// Tools that this process has already checked.
    ready: Mutex<HashMap<(Tool, String), PathBuf>>,
}

/// A wheel that has no pin yet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum WheelSource {
    /// A file at hand.
    File(PathBuf),
    /// The Linux x86-64 wheel of a release, from the usual routes.
    Named {
        /// The package's name.
        package: String,
        /// Its exact version, or a series such as `13.0.*` for the last of that.
        version: String,
    },
}

impl Toolbox {
    /// The toolbox that the `FATCONF_*` environment variables describe.
    pub fn from_env() -> Result<Self, ToolError> {
        Self::new(Settings::from_env()?)
    }

    /// A toolbox with the built-in pins and those of [`Settings::pins`]. Nothing is written yet.
    pub fn new(settings: Settings) -> Result<Self, ToolError> {
        let root = std::path::absolute(&settings.cache).context("find", &settings.cache)?;
        Ok(Self {
            pins: Pins::built_in().with(&settings.pins)?,
            cache: Cache::new(root),
            progress: Progress::new(settings.quiet),
            ready: Mutex::default(),
            settings,
        })
    }

    /// Runs library calls in `program`, which must begin with [`crate::serve_if_worker`].
    /// This is for test binaries, whose `main` cannot do that.
    #[must_use]
    pub fn with_worker(mut self, program: impl Into<PathBuf>) -> Self {
        self.settings.worker = Some(program.into());
        self
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What is pinned. This needs no network.
    pub fn pins(&self) -> &Pins {
        &self.pins
    }

    /// The path of a tool's program or library, fetched and unpacked if need be.
    pub fn fetch(&self, tool: Tool, version: &str) -> Result<PathBuf, ToolError> {
        let key = (tool, version.to_owned());
        if let Some(path) = self.ready().get(&key) {
            return Ok(path.clone());
        }
        let release = self.pins.release(tool, version)?;
        check_platform(tool, consts::OS, consts::ARCH)?;
        let path = match self.cached(&release) {
            Some(path) => path,
            None => self.install(&release)?,
        };
        self.ready().insert(key, path.clone());
        Ok(path)
    }

    /// The path of a tool, if it is in the cache and intact.
    pub fn cached(&self, release: &Release) -> Option<PathBuf> {
        unpack::intact_entry(self.cache.tool(release).path(), release.tool)
    }

    /// The path of a wheel of any platform, checked against its pin.
    pub fn wheel(&self, pin: &Pin) -> Result<PathBuf, ToolError> {
        let wanted = Wanted::pinned(pin)?;
        let slot = self.cache.wheel(pin);
        let path = slot.path().join(&pin.file);
        if pin.verify(&path).is_ok() {
            return Ok(path);
        }
        let claim = slot.claim(&self.progress)?;
        if pin.verify(&path).is_err() {
            let arrival = routes::obtain(&wanted, claim.folder(), &self.settings, &self.progress)?;
            arrival.verify(pin)?;
            claim.commit_file(&arrival.path)?;
        }
        Ok(path)
    }

    /// Makes the pin of a wheel, and puts the wheel in the cache. [`Pins::record`] records it.
    pub fn take_in(&self, source: &WheelSource) -> Result<Pin, ToolError> {
        let incoming = self.cache.incoming().claim(&self.progress)?;
        let folder = incoming.folder();
        let arrival = match source {
            WheelSource::File(path) => routes::copy(path, folder)?,
            WheelSource::Named { package, version } => {
                let wanted = Wanted::release(package, version)?;
                routes::obtain(&wanted, folder, &self.settings, &self.progress)?
            }
        };
        let pin = Pin::of_file(&arrival.path)?;
        unpack::check_wheel(&pin, &arrival.path)?;
        let claim = self.cache.wheel(&pin).claim(&self.progress)?;
        claim.commit_file(&arrival.path)?;
        Ok(pin)
    }

    fn install(&self, release: &Release) -> Result<PathBuf, ToolError> {
        let claim = self.cache.tool(release).claim(&self.progress)?;
        if let Some(path) = self.cached(release) {
            return Ok(path);
        }
        let wheels: Vec<PathBuf> =
            (release.pins.iter().map(|pin| self.wheel(pin))).collect::<Result<_, _>>()?;
        let wheels: Vec<&Path> = wheels.iter().map(PathBuf::as_path).collect();
        let entry = unpack::unpack(release.tool, &wheels, claim.folder())?;
        Ok(claim.commit()?.join(entry))
    }

    fn ready(&self) -> MutexGuard<'_, HashMap<(Tool, String), PathBuf>> {
        self.ready.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn check_platform(tool: Tool, os: &'static str, arch: &'static str) -> Result<(), ToolError> {
    match (os, arch) {
        ("linux", "x86_64") => Ok(()),
        _ => Err(ToolError::UnsupportedPlatform { tool, os, arch }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_platform_is_named_in_the_error() {
        assert!(check_platform(Tool::Ptxas, "linux", "x86_64").is_ok());
        let error = check_platform(Tool::Ptxas, "macos", "aarch64").unwrap_err();
        assert_eq!(
            error.to_string(),
            "the pinned ptxas runs on Linux x86-64 only, and this is macos aarch64"
        );
    }
}
