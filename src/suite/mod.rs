//! Cases, the corpus, comparison and subjects.

pub mod check;
pub mod oracle;
