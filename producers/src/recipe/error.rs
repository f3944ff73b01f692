//! Why a recipe made no fixture.

use std::{fmt, io};

use crate::process::Ending;
use crate::{Tool, ToolError};

/// Why a recipe made no fixture. A `place` is a step or a file, such as `step 2 (patch)`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The recipe makes no sense: a missing input, a pattern that is not found.
    #[error("{place}: {reason}")]
    Invalid {
        /// Where.
        place: String,
        /// What is wrong.
        reason: String,
    },
    /// An option, a path, a step or a size is not allowed.
    #[error("{place}: {reason}")]
    Forbidden {
        /// Where.
        place: String,
        /// What is not allowed.
        reason: String,
    },
    /// A producer looked at its input and said no.
    #[error("{0}")]
    Refused(Box<Failure>),
    /// A producer died, or ended without its output. This is never a refusal.
    #[error("{0}")]
    Crashed(Box<Failure>),
    /// A producer was stopped at the time limit.
    #[error("{0}")]
    TimedOut(Box<Failure>),
    /// A tool is not pinned, or could not be fetched.
    #[error(transparent)]
    Tool(#[from] ToolError),
    /// The scratch folder failed, or a program could not be started.
    #[error("{place}: {error}")]
    Io {
        /// Where.
        place: String,
        /// The system's error.
        error: io::Error,
    },
}

/// A producer's run that gave no output.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The step, such as `step 1 (ptxas)`.
    pub place: String,
    /// The producer.
    pub tool: Tool,
    /// Its version.
    pub version: String,
    /// How it ended.
    pub ending: Ending,
    /// Its own words.
    pub message: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} {} ", self.place, self.tool, self.version)?;
        match self.ending {
            Ending::Exited(0) => write!(f, "wrote no output")?,
            ending if is_refusal(ending, &self.message) => write!(f, "refused")?,
            ending => write!(f, "{ending}")?,
        }
        if !self.message.is_empty() {
            write!(f, ": {}", self.message)?;
        }
        Ok(())
    }
}

/// NVIDIA's tools refuse with 1, 2 or 255, and say why. nvcc passes on the death of a program that
/// it started as 128 plus the signal, and a panic of our worker is 101.
fn is_refusal(ending: Ending, message: &str) -> bool {
    matches!(ending, Ending::Exited(1..=100 | 255)) && !message.is_empty()
}

/// A [`BuildError`] that does not know its place yet.
#[derive(Debug)]
pub(crate) enum Fault {
    Invalid(String),
    Forbidden(String),
    Failed(Box<Failure>),
    Tool(ToolError),
    Io(io::Error),
}

impl Fault {
    pub fn at_most(count: usize, limit: usize, things: &str) -> Result<(), Self> {
        if count <= limit {
            return Ok(());
        }
        let reason = format!("{count} {things} are over the limit of {limit}");
        Err(Self::Forbidden(reason))
    }

    pub fn at(self, place: &str) -> BuildError {
        let place = place.to_owned();
        match self {
            Self::Invalid(reason) => BuildError::Invalid { place, reason },
            Self::Forbidden(reason) => BuildError::Forbidden { place, reason },
            Self::Tool(error) => BuildError::Tool(error),
            Self::Io(error) => BuildError::Io { place, error },
            Self::Failed(mut failure) => {
                failure.place = place;
                match failure.ending {
                    Ending::TimedOut(_) => BuildError::TimedOut(failure),
                    ending if is_refusal(ending, &failure.message) => BuildError::Refused(failure),
                    _ => BuildError::Crashed(failure),
                }
            }
        }
    }
}

impl From<ToolError> for Fault {
    fn from(error: ToolError) -> Self {
        Self::Tool(error)
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
