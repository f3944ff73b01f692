//! The one comparison of a report with what is expected of it.
//!
//! Each source of truth yields an [`Expected`], and [`walk`] turns that and a report into
//! [`Finding`]s. What a finding costs is the caller's policy. Reports are taken as JSON, so that
//! the analyser and any other reader are treated alike.

mod expected;
mod finding;
mod pair;
mod reason;
mod walk;

pub(crate) use expected::{Expected, FactSource};
pub(crate) use finding::{Finding, Mismatch, Place, Standing};
pub(crate) use pair::align;
pub use reason::Reason;
pub(crate) use walk::{Order, walk};
