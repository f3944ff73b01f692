//! Why a tool or a wheel could not be had.

use std::io;
use std::path::{Path, PathBuf};

use super::Tool;

/// Why a tool or a wheel could not be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum ToolError {
    #[error(
        "{tool} {version} is not pinned (pinned: {}); `fatconf tools pin` takes in a new release",
        pinned.join(", ")
    )]
    NotPinned {
        tool: Tool,
        version: String,
        pinned: Vec<String>,
    },
    #[error("the pinned {tool} runs on Linux x86-64 only, and this is {os} {arch}")]
    UnsupportedPlatform {
        tool: Tool,
        os: &'static str,
        arch: &'static str,
    },
    #[error(
        "{wheel} is not in the cache or in FATCONF_WHEELS, and FATCONF_OFFLINE forbids a download"
    )]
    Offline { wheel: String },
    #[error("{wheel} from {origin} does not match its pin: its SHA-256 is {found}, not {pinned}")]
    WrongDigest {
        wheel: String,
        origin: String,
        found: String,
        pinned: String,
    },
    #[error("cannot download {url}: {reason}")]
    Download { url: String, reason: String },
    #[error(
        "cannot fetch {wheel}: found no pip (tried pip, pip3 and python3 -m pip); \
         install it, or set FATCONF_WHEELS or FATCONF_INDEX_URL"
    )]
    NoPip { wheel: String },
    #[error("pip could not download {wheel}: {reason}")]
    Pip { wheel: String, reason: String },
    #[error("{wheel} cannot be used: {reason}")]
    BadWheel { wheel: String, reason: String },
    #[error("{}: {reason}", path.display())]
    BadPinFile { path: PathBuf, reason: String },
    #[error("{name}: {reason}")]
    BadSetting { name: &'static str, reason: String },
    #[error("{tool} needs {program}, which is not on PATH")]
    NoHostProgram { tool: Tool, program: &'static str },
    #[error("cannot {action} {}: {error}", path.display())]
    Io {
        action: &'static str,
        path: PathBuf,
        error: io::Error,
    },
}

impl ToolError {
    pub(super) fn bad_wheel(wheel: &str, reason: impl ToString) -> Self {
        Self::BadWheel {
            wheel: wheel.to_owned(),
            reason: reason.to_string(),
        }
    }
}

/// Adds the action and the path to an I/O error.
pub(super) trait Context<T> {
    fn context(self, action: &'static str, path: &Path) -> Result<T, ToolError>;
}

impl<T> Context<T> for io::Result<T> {
    fn context(self, action: &'static str, path: &Path) -> Result<T, ToolError> {
        self.map_err(|error| ToolError::Io {
            action,
            path: path.to_owned(),
            error,
        })
    }
}
