//! Every limit on a run of cuobjdump.

use std::time::Duration;

use fatconf_process::Limits;

/// The time that any run may take. The larger the input, the more it gets on top.
const BASE_TIME: Duration = Duration::from_secs(300);
const INPUT_BYTES_PER_EXTRA_SECOND: u64 = 250_000;

/// A run has the memory and the file size of any tool, and this many times its input on top.
const GROWTH_OF_INPUT: u64 = 8;

/// The memory for the lines kept from one run. It grows with the input, like the limits above.
const KEPT_BYTES: u64 = 256 << 20;

/// `-elf` takes time quadratic in a cubin's sections: minutes for 22,000 kernels.
pub const MAX_FUNCTIONS_FOR_ELF_DUMP: usize = 10_000;

pub fn for_input(bytes: u64) -> Limits {
    let time = BASE_TIME + Duration::from_secs(bytes / INPUT_BYTES_PER_EXTRA_SECOND);
    let mut limits = Limits::for_tool(time);
    for limit in [&mut limits.memory_bytes, &mut limits.file_bytes] {
        *limit = limit.map(|limit| limit + bytes * GROWTH_OF_INPUT);
    }
    limits
}

pub fn kept_bytes(input_bytes: u64) -> u64 {
    KEPT_BYTES + input_bytes * GROWTH_OF_INPUT
}
