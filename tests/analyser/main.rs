//! The analyser as a library, on inputs that no producer makes: odd text, nesting, and excess.

mod crafted;
mod hidden;
mod limits;
mod ptx;
mod schema;
mod support;
