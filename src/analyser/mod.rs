//! Bytes in, report out. Runs no process, uses no network and holds no NVIDIA code.
//!
//! A walk finds stored objects without unpacking them. Workers open them in parallel, and the
//! results are handed on in file order.

mod allowance;
mod bytes;
#[cfg_attr(not(feature = "suite"), expect(dead_code))]
mod chosen;
mod consistency;
mod cubin;
mod decompress;
mod demangle;
mod detect;
#[cfg(feature = "suite")]
pub(crate) mod dimensions;
pub(crate) mod fatbin;
mod faults;
pub(crate) mod folder;
mod hidden;
mod host;
mod kept_names;
pub mod limits;
mod open;
mod payload;
mod pipeline;
mod ptx;
mod source;
mod stored;
mod tile_ir;
mod unpack;
mod view;
mod walk;

use std::io;
use std::num::NonZeroUsize;
use std::ops::Range;

#[cfg(feature = "suite")]
pub(crate) use bytes::sha256;
pub use cubin::attributes::{attribute_name, is_known_attribute};
#[cfg(feature = "suite")]
pub(crate) use cubin::{
    attributes::{KPARAM_INFO, KPARAM_INFO_V2},
    records::records,
};
pub use demangle::demangle;
pub(crate) use kept_names::Keeps;
pub use ptx::{FunctionOutline, ptx_outline};
pub use source::Source;
#[cfg(feature = "suite")]
pub(crate) use {
    chosen::{Detail, Packed},
    cubin::anatomy::{Anatomy, Holding, Share},
    ptx::ptx_tokens,
};

use crate::report::{Coverage, Entry, Filter, Limitation, Object, Search};

/// What to look for, and what to work out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where to look. The default is the whole input.
    pub search: Search,
    /// Add SHA-256 of the input, of payloads and of kernel code.
    pub digests: bool,
    /// Add the C++ names of kernels and functions.
    pub demangle: bool,
    /// The number of worker threads. The default is one for each core. Results never depend on it.
    pub jobs: Option<NonZeroUsize>,
    /// Which objects and kernels to keep.
    pub filter: Filter,
    pub(crate) keeps: Keeps,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            search: Search::Whole,
            digests: false,
            demangle: false,
            jobs: None,
            filter: Filter::default(),
            keeps: Keeps::Nothing,
        }
    }
}

impl Options {
    /// For a caller that holds on to locations, so that the walk stops before they fill the memory.
    pub(crate) fn keeping(&self, keeps: Keeps) -> Self {
        Self {
            keeps,
            ..self.clone()
        }
    }
}

/// Why an input gives no report at all. Damage inside a known format is a limitation instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file cannot be read.
    #[error("cannot read {path}: {cause}")]
    #[non_exhaustive]
    Unreadable {
        /// The path as it was given.
        path: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The content is none of the formats that can hold GPU code.
    #[error(
        "{path}: not a fatbinary, cubin, PTX, LTO-IR, host binary, archive or compressed file: {why}"
    )]
    #[non_exhaustive]
    UnknownFormat {
        /// The path as it was given.
        path: String,
        /// What the file starts with instead.
        why: String,
    },
    /// This machine could not go on, as when its disk is full. The input may well be sound.
    #[error("cannot finish reading {path}: {cause}")]
    #[non_exhaustive]
    System {
        /// The path as it was given.
        path: String,
        /// What failed, and in which member.
        cause: String,
    },
}

/// One object, with the bytes that it was read from.
#[derive(Debug)]
#[non_exhaustive]
pub struct Found<'a> {
    /// The facts.
    pub object: Object,
    /// The payload, unpacked and without padding. `None` if it could not be unpacked.
    pub payload: Option<&'a [u8]>,
    /// The innermost file, which `object.entry.location.offset` counts in.
    pub file: &'a [u8],
    /// The object's fatbinary container in `file`.
    pub container: Option<Range<usize>>,
    /// The entry with its header, or the bare payload, in `file`. The members of a group all
    /// have the group's range.
    pub entry: Range<usize>,
}

/// One object whose payload was not opened.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Listed {
    /// What the headers say.
    #[serde(flatten)]
    pub entry: Entry,
    /// Faults in the headers. The payload may have others.
    pub limitations: Vec<Limitation>,
}

/// What is known only once every object has been seen.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The coverage of everything that was handed on. Partial if the caller stopped early.
    pub coverage: Coverage,
    /// Limitations that belong to no single object.
    pub limitations: Vec<Limitation>,
}
