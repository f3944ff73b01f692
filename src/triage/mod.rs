//! From a bug report to an answer.
