//! The program, as its users run it.

mod extract;
mod inspect;
mod list;
mod support;
mod tools;
