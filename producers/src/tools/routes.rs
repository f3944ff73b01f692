//! The routes that a wheel comes by when the cache lacks it.

use std::fs;
use std::path::{Path, PathBuf};

use indicatif::HumanBytes;

use super::error::{Context, ToolError};
use super::pin::{Wanted, file_name};
use super::{Pin, Progress, Settings, index, pip};

/// A wheel in a staging folder, not checked yet.
pub struct Arrival {
    pub path: PathBuf,
    pub origin: String,
}

impl Arrival {
    pub fn verify(&self, pin: &Pin) -> Result<(), ToolError> {
        pin.verify_from(&self.path, &self.origin)
    }
}

/// Brings the wheel into `staging`. A route that lacks it passes it on; one that fails is an error.
pub fn obtain(
    wanted: &Wanted<'_>,
    staging: &Path,
    settings: &Settings,
    progress: &Progress,
) -> Result<Arrival, ToolError> {
    if let Some(folder) = &settings.wheels
        && let Some(path) = find_in(folder, wanted)?
    {
        return copy(&path, staging);
    }
    if settings.offline {
        let wheel = wanted.file_or_label();
        return Err(ToolError::Offline { wheel });
    }
    let from_index = match &settings.index_url {
        Some(url) => index::download(url, wanted, staging, settings, progress)?,
        None => None,
    };
    let arrival = match from_index {
        Some(arrival) => arrival,
        None => pip::download(wanted, staging, settings, progress)?,
    };
    let size = fs::metadata(&arrival.path).context("read", &arrival.path)?;
    let done = format!("downloaded {}", HumanBytes(size.len()));
    progress.note(&wanted.label(), &done);
    Ok(arrival)
}

/// The copy is what gets checked, so that the original cannot change after the check.
pub fn copy(wheel: &Path, staging: &Path) -> Result<Arrival, ToolError> {
    let path = staging.join(file_name(wheel));
    fs::copy(wheel, &path).context("copy", wheel)?;
    let origin = wheel.parent().unwrap_or(wheel).display().to_string();
    Ok(Arrival { path, origin })
}

pub fn find_in(folder: &Path, wanted: &Wanted<'_>) -> Result<Option<PathBuf>, ToolError> {
    let entries = fs::read_dir(folder).context("read the folder of wheels", folder)?;
    let mut paths = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    paths.sort();
    Ok(wanted.best(paths, |path| file_name(path)))
}
