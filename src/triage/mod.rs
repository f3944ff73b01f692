//! From a bug report to its cause.

pub mod bisect;
pub mod diff;
pub mod find;
pub mod loads;
pub mod reduce;
pub mod size;
pub mod survey;
mod symbols;
