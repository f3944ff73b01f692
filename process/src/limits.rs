//! What a program may use.

use std::time::Duration;

const MIB: u64 = 1 << 20;

/// What a program may print on each stream, unless its caller says otherwise.
const PRINTED_BYTES: u64 = 64 * MIB;
const TOOL_MEMORY_BYTES: u64 = 8 << 30;
const TOOL_FILE_BYTES: u64 = 256 * MIB;

/// What is kept of standard error when the output is read line by line: its end, where a refusal
/// stands.
pub const STDERR_TAIL_BYTES: usize = 1 << 16;
/// How much of what a program printed is quoted in an error.
pub const QUOTED_LINES: usize = 20;
pub const QUOTED_LINE_CHARS: usize = 500;

/// What a program may use.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Wall-clock time.
    pub time: Duration,
    /// Bytes on each of standard output and standard error, or in one line where lines are read.
    pub output_bytes: u64,
    /// Bytes of heap in each process. Enforced on Linux.
    pub memory_bytes: Option<u64>,
    /// The size of any file that it writes. Enforced on Unix.
    pub file_bytes: Option<u64>,
}

impl Limits {
    /// The given time, 64 MiB of output, and no other limit.
    pub fn new(time: Duration) -> Self {
        Self {
            time,
            output_bytes: PRINTED_BYTES,
            memory_bytes: None,
            file_bytes: None,
        }
    }

    /// The given time, 64 MiB of output, 8 GiB of memory, and files of 256 MiB.
    pub fn for_tool(time: Duration) -> Self {
        Self {
            memory_bytes: Some(TOOL_MEMORY_BYTES),
            file_bytes: Some(TOOL_FILE_BYTES),
            ..Self::new(time)
        }
    }
}
