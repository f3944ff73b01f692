//! Every limit on a run of cuobjdump.

use std::time::Duration;

/// The time that any run may take. The larger the input, the more it gets on top.
pub const BASE_TIME: Duration = Duration::from_secs(300);
pub const INPUT_BYTES_PER_EXTRA_SECOND: u64 = 250_000;

/// The text kept from one run. The largest shipped libraries need under a tenth of this.
pub const MAX_KEPT_BYTES: usize = 1 << 30;

/// What is kept of standard error: its end, where a refusal stands.
pub const MAX_STDERR_BYTES: u64 = 1 << 16;

/// `-elf` takes time quadratic in a cubin's sections: minutes for 22,000 kernels.
pub const MAX_FUNCTIONS_FOR_ELF_DUMP: usize = 10_000;
