//! Runs other programs under limits, and leaves nothing behind.

pub use fatconf_process::{Ending, Finished, Limits, ScratchDir, run};
