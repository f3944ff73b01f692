//! Bindings to nvFatbin.
