//! Tests that need no NVIDIA tool: wheels, indexes, pip and tools are all made here.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod cache;
mod index;
mod own_steps;
mod pip;
mod process;
mod strangers;
mod support;
mod tool_steps;
