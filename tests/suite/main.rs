//! Cases, the gate and the scoring of subjects, through the library.

mod cases;
mod code_bytes;
mod figures;
mod gate;
mod layers;
mod links;
mod migration;
mod scoring;
mod small_corpus;
