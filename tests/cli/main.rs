//! The program, as its users run it.

mod bisect;
mod check;
mod diff;
mod extract;
mod html;
mod inspect;
mod list;
mod loads;
mod reduce;
mod support;
mod survey;
mod tools;
