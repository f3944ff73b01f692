//! The program, as its users run it.

mod support;
mod tools;
