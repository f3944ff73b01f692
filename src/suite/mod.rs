//! Cases, the corpus, comparison and subjects.

pub mod oracle;
