//! Every cap on what the analyser takes on. Passing one gives the limitation `limit_exceeded`.

use std::num::NonZeroUsize;

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// One unpacked payload or group. Shipped entries reach 128 MB.
pub const MAX_PAYLOAD_BYTES: u64 = GIB;

/// One member of a zip or tar file, one compressed file other than a tar file, or standard input.
/// Shipped libraries reach 750 MB.
pub const MAX_SPOOLED_BYTES: u64 = 8 * GIB;

/// All that is unpacked from one input may total this, plus [`MAX_UNPACKED_RATIO`] times the
/// input's size.
pub const MAX_UNPACKED_BASE_BYTES: u64 = 2 * GIB;

/// See [`MAX_UNPACKED_BASE_BYTES`].
pub const MAX_UNPACKED_RATIO: u64 = 500;

/// The window or dictionary of a compressed stream. `xz -9` needs 64 MiB, and the `zstd` program
/// refuses more than 128 MiB unless it is told otherwise.
pub const MAX_WINDOW_BYTES: u64 = 256 * MIB;

/// Archives inside one another, and counted apart, compressed streams inside one another.
pub const MAX_NESTING: usize = 8;

/// Members of all archives in one input. Each file in a folder counts as an input.
pub const MAX_MEMBERS: usize = 500_000;

/// A member's or a host section's name. Every object inside repeats it.
pub const MAX_PLACE_NAME_BYTES: usize = 4096;

/// The names in the places of all objects, for a caller that keeps each object. The same again for
/// the limitations that belong to no object. The walk stops here.
pub const MAX_KEPT_NAME_BYTES: usize = 32 * MIB as usize;

/// This much of the names in each place does not count towards [`MAX_KEPT_NAME_BYTES`].
pub const ORDINARY_PLACE_BYTES: usize = 512;

/// Limitations that belong to no object. The walk stops here.
pub const MAX_INPUT_LIMITATIONS: usize = 10_000;

/// Limitations of one code on one object. Further ones are counted in the last message.
pub const MAX_LIMITATIONS_PER_CODE: usize = 32;

/// Names and records read from a cubin, as a multiple of its size. Only a file whose tables point
/// at the same bytes many times reaches it.
pub const MAX_CUBIN_REREADS: usize = 8;

/// Members of one group. Producers put one in for each target.
pub const MAX_GROUP_MEMBERS: u32 = 4096;

/// Kernels, functions, parameters and unknown records of one payload or group. Each takes far more
/// room in a report than in a file.
pub const MAX_ITEMS: usize = 1_000_000;

/// Syntax errors in one PTX module before the rest is given up.
pub const MAX_PTX_ERRORS: usize = 100;

/// Tile IR's attributes inside one another. A kernel's hints are 3 deep.
pub const MAX_ATTRIBUTE_DEPTH: usize = 32;

/// A demangled name, which can grow exponentially. A longer one stays mangled, with no limitation.
pub const MAX_DEMANGLED_BYTES: usize = 64 * 1024;

/// The total length of the names of a host file's sections, or of an archive's members. Only a file
/// in which many names overlap reaches it.
pub(super) fn max_name_bytes(file_bytes: usize) -> usize {
    file_bytes.saturating_mul(8).saturating_add(MIB as usize)
}

/// How much the search may decode after false magic numbers, in a range of this size. Without it,
/// many magic numbers that each lead into the same long data would take quadratic time.
pub(super) fn max_misread_bytes(range_bytes: usize) -> usize {
    range_bytes.saturating_mul(8).saturating_add(MIB as usize)
}

/// How much of a section of GCC's IR is read for the name of a fatbinary section.
pub(super) const MAX_GCC_IR_BYTES: u64 = 64 * MIB;

/// A larger file in a folder is mapped. A process can have only so many maps.
pub(super) const MAX_FILE_READ_AT_ONCE: u64 = MIB / 4;

/// How many batches of objects each worker may open ahead of a slow one.
pub(super) const OPENED_AHEAD: usize = 16;

/// The same for the members of a zip file, which wait in memory or in temporary files.
pub(super) const UNZIPPED_AHEAD: usize = 4;

/// Threads that decompress one zip file's members.
pub(super) const MAX_UNZIP_JOBS: NonZeroUsize = NonZeroUsize::new(8).unwrap();

/// A member above this goes to a temporary file and not to memory.
pub(super) const MAX_MEMBER_IN_MEMORY: u64 = 4 * MIB;

/// A worker keeps an unpacking buffer up to this size for its next payload.
pub(super) const MAX_KEPT_BUFFER: usize = 32 * MIB as usize;

/// Larger payloads than that share this much memory. One that is larger still runs alone.
pub(super) const MAX_LARGE_BUFFERS: usize = 128 * MIB as usize;

/// Mapped pages are given back each time this much of a file has been read.
pub(super) const RELEASE_INTERVAL: usize = 16 * MIB as usize;
