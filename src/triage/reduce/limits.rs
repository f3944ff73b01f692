//! Limits on what one trial is given, and on what is rebuilt.

/// A larger input is offered to a subject in batches first.
pub const WHOLE_INPUT_BYTES: usize = 16 << 20;
/// A batch is full at this many kernels and objects, or at this many unpacked bytes.
pub const BATCH_KERNELS: usize = 1000;
pub const BATCH_BYTES: usize = 32 << 20;

/// More members than this are halved before any is tried alone.
pub const MEMBERS_TRIED_IN_TURN: usize = 8;

/// Deeper brackets in a source are kept or dropped whole.
pub const BRACKET_DEPTH: usize = 8;

/// Up to this many objects are rebuilt together.
pub const OBJECTS_REBUILT_TOGETHER: usize = 4;
/// The objects that are rebuilt one by one, and the kernels of each.
pub const OBJECTS_REBUILT_ALONE: usize = 16;
pub const KERNELS_REBUILT: usize = 256;
