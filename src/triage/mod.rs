//! From a bug report to its cause.

pub mod diff;
pub mod loads;
pub mod survey;
