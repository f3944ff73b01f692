//! Where tools come from and where they are kept.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::ToolError;
use crate::limits;

/// How a [`super::Toolbox`] behaves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The cache's folder: `FATCONF_CACHE`, else `fatconf` in the user's cache folder.
    pub cache: PathBuf,
    /// The user's own pins: `FATCONF_PINS`, else `pins.json` in the cache. It need not exist.
    pub pins: PathBuf,
    /// A folder of wheels: `FATCONF_WHEELS`.
    pub wheels: Option<PathBuf>,
    /// A package index with the Simple API: `FATCONF_INDEX_URL`.
    pub index_url: Option<String>,
    /// Never download: `FATCONF_OFFLINE`.
    pub offline: bool,
    /// The time that one recipe may take, if not the default: `FATCONF_BUILD_SECONDS`.
    pub build_time: Option<Duration>,
    /// The commands that may start pip. The first that exists is used.
    pub pip: Vec<Vec<OsString>>,
    /// How long the index may stay silent.
    pub network_silence: Duration,
    /// The pause before a download is tried again.
    pub retry_pause: Duration,
    /// Print no progress on standard error.
    pub quiet: bool,
    /// The program that makes library calls, if not this one.
    pub worker: Option<PathBuf>,
}

impl Settings {
    /// The defaults, with the cache in the given folder.
    pub fn new(cache: impl Into<PathBuf>) -> Self {
        let cache = cache.into();
        Self {
            pins: cache.join("pins.json"),
            cache,
            wheels: None,
            index_url: None,
            offline: false,
            build_time: None,
            pip: pip_commands(env::current_exe().ok().as_deref()),
            network_silence: limits::NETWORK_SILENCE,
            retry_pause: limits::RETRY_PAUSE,
            quiet: false,
            worker: None,
        }
    }

    /// The defaults, changed by the `FATCONF_*` environment variables. An empty one is not set.
    pub fn from_env() -> Result<Self, ToolError> {
        let cache = (path("FATCONF_CACHE").or_else(|| Some(user_cache()?.join("fatconf"))))
            .ok_or_else(|| bad("FATCONF_CACHE", "set it, as there is no home folder"))?;
        let defaults = Self::new(cache);
        Ok(Self {
            pins: path("FATCONF_PINS").unwrap_or(defaults.pins),
            wheels: path("FATCONF_WHEELS"),
            index_url: text("FATCONF_INDEX_URL"),
            offline: switch("FATCONF_OFFLINE")?,
            build_time: seconds("FATCONF_BUILD_SECONDS")?,
            ..defaults
        })
    }
}

/// pipx and uv install a program into a Python environment that is not on `PATH`, so the pip of the
/// program's own environment comes first.
fn pip_commands(program: Option<&Path>) -> Vec<Vec<OsString>> {
    let own =
        (program.and_then(python_beside)).map(|it| vec![it.into(), "-m".into(), "pip".into()]);
    let command = |line: &str| line.split(' ').map(OsString::from).collect();
    let on_path = ["pip", "pip3", "python3 -m pip"].map(command);
    own.into_iter().chain(on_path).collect()
}

/// A `python` in any other folder, such as one of downloads, is not the user's choice.
fn python_beside(program: &Path) -> Option<PathBuf> {
    let environment = program.parent()?.parent()?;
    let has = |marker| environment.join(marker).exists();
    (has("pyvenv.cfg") || has("conda-meta")).then(|| program.with_file_name("python"))
}

fn user_cache() -> Option<PathBuf> {
    if cfg!(windows) {
        path("LOCALAPPDATA")
    } else if cfg!(target_os = "macos") {
        Some(env::home_dir()?.join("Library/Caches"))
    } else {
        (path("XDG_CACHE_HOME").filter(|folder| folder.is_absolute()))
            .or_else(|| Some(env::home_dir()?.join(".cache")))
    }
}

fn path(name: &str) -> Option<PathBuf> {
    let value = env::var_os(name).filter(|value| !value.is_empty());
    value.map(PathBuf::from)
}

fn text(name: &str) -> Option<String> {
    path(name).map(|value| value.to_string_lossy().trim().to_owned())
}

fn switch(name: &'static str) -> Result<bool, ToolError> {
    match text(name).map(|value| value.to_lowercase()).as_deref() {
        Some("1" | "true" | "yes" | "on") => Ok(true),
        Some("0" | "false" | "no" | "off") | None => Ok(false),
        Some(other) => Err(bad(name, format!("`{other}` is neither 1 nor 0"))),
    }
}

fn seconds(name: &'static str) -> Result<Option<Duration>, ToolError> {
    let parse = |value: String| {
        let time = value.parse().ok().map(Duration::try_from_secs_f64);
        (time.and_then(Result::ok))
            .ok_or_else(|| bad(name, format!("`{value}` is not a number of seconds")))
    };
    text(name).map(parse).transpose()
}

fn bad(name: &'static str, reason: impl Into<String>) -> ToolError {
    let reason = reason.into();
    ToolError::BadSetting { name, reason }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pip_of_the_programs_own_environment_comes_first() {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("bin/fatconf");
        let on_path = pip_commands(None);
        assert_eq!(pip_commands(Some(&program)), on_path);

        std::fs::write(folder.path().join("pyvenv.cfg"), "").unwrap();
        let commands = pip_commands(Some(&program));
        let python = folder.path().join("bin").join("python");
        assert_eq!(
            commands[0],
            [python.as_os_str(), "-m".as_ref(), "pip".as_ref()]
        );
        assert_eq!(commands[1..], on_path);
    }
}
