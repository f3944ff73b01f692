//! Why something could not be done.

use std::io;
use std::path::{Path, PathBuf};

use super::YamlError;

/// The suite could not do what was asked. A failed check is an answer, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A mistake in a case file or a list of known failures.
    #[error(transparent)]
    Yaml(YamlError),
    /// A file or a program could not be used.
    #[error("cannot {action} {}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// What was tried, such as `read`.
        action: &'static str,
        /// The file or program.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// A fixture could not be built or recorded.
    #[error("{id}: {cause}")]
    #[non_exhaustive]
    Fixture {
        /// The fixture.
        id: String,
        /// What went wrong.
        cause: String,
    },
    /// A pinned tool could not be had, or failed.
    #[error("{0}")]
    Tool(String),
    /// The request or the corpus is at fault.
    #[error("{0}")]
    Invalid(String),
    /// More than one of the others.
    #[error("{}", list(.0))]
    Several(Vec<Error>),
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self + use<> {
        let path = path.to_owned();
        move |cause| Self::Io {
            action,
            path: path.clone(),
            cause,
        }
    }

    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self + use<> {
        Self::io("read", path)
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self + use<> {
        Self::io("write", path)
    }

    pub(crate) fn tool(cause: impl std::error::Error) -> Self {
        Self::Tool(with_causes(&cause))
    }

    pub(crate) fn fixture(id: &str, cause: impl ToString) -> Self {
        Self::Fixture {
            id: id.to_owned(),
            cause: cause.to_string(),
        }
    }

    /// All the values, or all the errors: one run should show every mistake.
    pub(crate) fn gather<T>(results: Vec<Result<T, Self>>) -> Result<Vec<T>, Self> {
        let (mut values, mut errors) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok(value) => values.push(value),
                Err(error) => errors.push(error),
            }
        }
        match errors.len() {
            0 => Ok(values),
            1 => Err(errors.remove(0)),
            _ => Err(Self::Several(errors)),
        }
    }
}

/// An error's message, followed by those of its sources.
pub(crate) fn with_causes(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    let messages: Vec<_> = chain.map(ToString::to_string).collect();
    messages.join(": ")
}

fn list(errors: &[Error]) -> String {
    const SHOWN: usize = 20;
    let mut lines = vec![format!("{} errors", errors.len())];
    lines.extend(errors.iter().take(SHOWN).map(ToString::to_string));
    if errors.len() > SHOWN {
        lines.push(format!("and {} more", errors.len() - SHOWN));
    }
    lines.join("\n")
}
