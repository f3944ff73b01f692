//! Why there is no recording, or no facts.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use crate::Dump;

/// The result of running cuobjdump or of reading its words.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure to ask or to understand. That cuobjdump refuses an input is a fact, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input or a scratch file cannot be used.
    #[error("cannot use {path}")]
    File {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// The program cannot be started, or its output cannot be read.
    #[error("cannot run {program}")]
    Run {
        /// The program.
        program: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// The program is something else, such as the unrelated crate of the same name.
    #[error("{0} is not NVIDIA's cuobjdump: `--version` names no CUDA release")]
    NotCuobjdump(PathBuf),
    /// A run was stopped.
    #[error("`cuobjdump {arguments}` did not finish in {} s", limit.as_secs())]
    TimedOut {
        /// What it was asked.
        arguments: String,
        /// The time that it had.
        limit: Duration,
    },
    /// A run was stopped at a limit on size.
    #[error("`cuobjdump {arguments}` went over the limit of {bytes} bytes in {what}")]
    OverLimit {
        /// What it was asked.
        arguments: String,
        /// What grew too large.
        what: &'static str,
        /// The limit.
        bytes: u64,
    },
    /// A run printed more than is kept.
    #[error("`{0}` printed more than the limit of 256 MiB plus 8 times its input")]
    TooMuchOutput(Dump),
    /// A stored recording is not in this crate's format.
    #[error("line {line} of the recording: {cause}")]
    MalformedRecording {
        /// The line, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// A stored recording comes from a later release.
    #[error("the recording has format {0}, which needs a newer fatconf")]
    NewerFormat(u32),
    /// cuobjdump printed something that the parser does not know.
    #[error("`{dump}` printed {line:?}, where {expected} should be")]
    NotUnderstood {
        /// The run that printed it.
        dump: Dump,
        /// The line.
        line: String,
        /// What the parser knows at that place.
        expected: &'static str,
    },
}

impl Error {
    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::File {
            path: path.into(),
            source,
        }
    }
}
