//! The analyser as a library, on inputs that no producer makes: odd text, nesting, and excess.

mod attributes;
mod crafted;
mod framing;
mod hidden;
mod limits;
mod messages;
mod ptx;
mod schema;
mod support;
mod tile_ir;
mod wrappings;
