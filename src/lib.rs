//! Reads NVIDIA GPU code objects (fatbinary, CUBIN and PTX), and tests other readers of them.
//!
//! The [`analyser`] turns bytes into a [`report`]. A report that says "complete" conceals
//! nothing: whatever was not read, or does not add up, is a [`report::Limitation`].
//!
//! ```
//! use fatconf::analyser::{Options, Source};
//!
//! let ptx = ".version 8.8
//!            .target compute_80
//!            .visible .entry scale(.param .u8 flag, .param .u64 data) { ret; }";
//! // `Source::open` does the same for a file: a library, an archive or a wheel.
//! let report = Source::from_bytes("scale.ptx", ptx.into())?.inspect(&Options::default());
//!
//! assert!(report.coverage.is_complete());
//! let kernels = report.objects[0].kernels.as_deref().unwrap_or_default();
//! assert_eq!(kernels[0].name, "scale");
//! assert_eq!(kernels[0].parameter_bytes, Some(16));
//! # Ok::<(), fatconf::analyser::Error>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | none | The analyser alone: no HTTP, YAML, dynamic loading or command line |
//! | `suite` | `suite` (cases, the corpus, subjects), `loads` and `triage` |
//! | `cli` (default) | The `fatconf` program |

pub mod analyser;
#[cfg(feature = "suite")]
mod compare;
pub mod extract;
#[cfg(feature = "suite")]
pub mod loads;
pub mod report;
#[cfg(feature = "suite")]
pub mod suite;
pub mod text;
#[cfg(feature = "suite")]
pub mod triage;
