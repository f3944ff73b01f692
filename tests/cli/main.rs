//! The program, as its users run it.

mod batch;
mod bisect;
mod causes;
mod check;
mod corpus;
mod diff;
mod example_pytest;
mod example_subject;
mod extract;
mod generate;
mod html;
mod inspect;
mod list;
mod loads;
mod reduce;
mod repro;
mod run;
mod scores;
mod size;
#[path = "../suite/small_corpus.rs"]
mod small_corpus;
mod strangers;
mod support;
mod survey;
mod tools;
mod walkthrough;
mod wrappings;
