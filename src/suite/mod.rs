//! Cases, the corpus, comparison and subjects.
//!
//! A [`case::Case`] says how to build fixtures and what they hold. A [`corpus::Corpus`] keeps the
//! fixtures with cuobjdump's recordings. The [`gate`] holds the analyser to both, and a
//! [`run::Run`] scores any other reader on them.

pub mod case;
mod causes;
pub mod check;
mod compiler;
pub mod controls;
pub mod corpus;
pub mod draft;
mod error;
pub mod field;
mod files;
pub mod gate;
pub mod generate;
pub mod html;
pub mod judge;
pub mod limits;
mod manual;
pub mod oracle;
mod recorder;
mod released;
pub mod repro;
pub mod run;
mod shape;
mod store;
pub mod subject;
pub(crate) mod truth;
mod yaml;

use std::num::NonZeroUsize;
use std::sync::LazyLock;

pub use error::Error;
pub use files::write_whole;
pub use yaml::YamlError;

use crate::analyser::{self, Options, Source, sha256};
use crate::report::Report;
use shape::Shape;

static REPORT_SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<Report>);

/// The analyser's full report on some bytes. It takes one thread, as fixtures run in parallel.
pub(crate) fn analyse(name: &str, bytes: &[u8]) -> Result<Report, analyser::Error> {
    let options = Options {
        digests: true,
        jobs: Some(NonZeroUsize::MIN),
        ..Options::default()
    };
    Ok(Source::from_bytes(name, bytes.to_vec())?.inspect(&options))
}

/// The text as one word of a shell command.
pub fn quote(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/._-+=:,".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
