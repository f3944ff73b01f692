//! Runs cuobjdump and turns its text into facts.
//!
//! [`Cuobjdump::record`] keeps the tool's own words as a [`Recording`], which can be stored as text
//! and read without the tool. [`Recording::facts`] parses it strictly. This crate never reads an
//! input's bytes and shares no code with the analyser, so the two cannot share a mistake.
//!
//! ```no_run
//! let cuobjdump = fatconf_oracles::Cuobjdump::at("bin/cuobjdump");
//! let facts = cuobjdump.record("kernel.fatbin")?.facts()?;
//! println!("{} entries", facts.entries.len());
//! # Ok::<(), fatconf_oracles::Error>(())
//! ```

mod cuobjdump;
mod error;
mod extraction;
pub mod facts;
mod limits;
mod parse;
mod process;
mod recording;
mod trim;

pub use cuobjdump::Cuobjdump;
pub use error::{Error, Result};
pub use facts::Facts;
pub use recording::{Dump, Recording};
