//! Runs outside programs under limits, and leaves nothing behind.
//!
//! A [`ToolCommand`] is for a pinned tool that reads a stranger's files: it has an environment of
//! its own and is confined. [`run`] and [`Dialogue`] are for a program that the user named, and
//! only limit it.
//!
//! On Unix each program gets a process group of its own. The group is killed when the program
//! ends, when it passes a limit, and when this process is interrupted or terminated.

mod cleanup;
mod confinement;
mod dialogue;
mod limits;
mod own_tmp;
mod platform;
mod run;
mod tool;

pub use cleanup::{Group, ScratchDir, uninterrupted};
pub use confinement::{Unconfined, confinement};
pub use dialogue::Dialogue;
pub use limits::Limits;
pub use own_tmp::OwnTmp;
pub use run::{Ending, Finished, run};
pub use tool::ToolCommand;
