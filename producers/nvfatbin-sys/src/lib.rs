//! Bindings to NVIDIA's nvFatbin library, which [`NvFatbin::new`] loads at run time.
//!
//! `cargo xtask bindings` writes `bindings.rs` from the header of the pinned wheel. A function that
//! the loaded version lacks has an `Err` in its field, and its method panics.

#![allow(
    missing_docs,
    non_camel_case_types,
    non_snake_case,
    unsafe_op_in_unsafe_fn
)]
#![allow(clippy::all, clippy::undocumented_unsafe_blocks)]

include!("bindings.rs");
