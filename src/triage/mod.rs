//! From a bug report to its cause.

pub mod loads;
