//! Pinned NVIDIA tools and the recipe steps that build fixtures.

/// Runs a library call and exits, if this process was started to do that.
pub fn serve_if_worker() {}
