//! Pinned NVIDIA tools, and the recipe steps that build fixtures with them.
//!
//! A [`Toolbox`] fetches tools by their [`Pin`]. A [`Recipe`] is source files and [`Step`]s, and
//! may come from a stranger: see [`Trust`].
//!
//! ```no_run
//! use fatconf_producers::{Recipe, Toolbox, Trust};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! fatconf_producers::serve_if_worker();
//! let recipe: Recipe = serde_json::from_value(serde_json::json!({
//!     "files": {"k.ptx": ".version 8.8\n.target sm_80\n.entry k() { ret; }\n"},
//!     "steps": [{"ptxas": {"version": "12.9.86", "input": "k.ptx", "arch": 80, "output": "k.cubin"}}],
//! }))?;
//! let built = recipe.build(&Toolbox::from_env()?, Trust::Untrusted)?;
//! assert!(built.bytes().starts_with(b"\x7fELF"));
//! # Ok(())
//! # }
//! ```

mod limits;
pub mod process;
mod recipe;
mod steps;
mod tools;
mod worker;

pub use recipe::{Budget, BuildError, Built, Content, Failure, Recipe, StepRecord, Trust};
pub use steps::Step;
pub use tools::{Pin, Pins, Release, Settings, Tool, ToolError, Toolbox, WheelSource};
pub use worker::serve_if_worker;
