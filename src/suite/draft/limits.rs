//! Limits on what is drafted. A source or a report is as large as a case may be.

/// A longer source is saved beside its case, and not in it.
pub const INLINE_SOURCE_LINES: usize = 200;

/// The options that are taken from the command lines in a report.
pub const MENTIONED_OPTIONS: usize = 32;

/// The objects that are shown to cuobjdump one by one, where it does not read the file whole.
pub const CARVED_OBJECTS: usize = 256;
