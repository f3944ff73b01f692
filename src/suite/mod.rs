//! Cases, the corpus, comparison and subjects.
