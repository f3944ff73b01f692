//! Reads NVIDIA GPU code objects, and tests other readers of them.

pub mod analyser;
pub mod extract;
pub mod report;
#[cfg(feature = "suite")]
pub mod suite;
pub mod text;
#[cfg(feature = "suite")]
pub mod triage;
