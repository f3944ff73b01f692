//! Every cap on size, count and time in this crate.

use std::time::Duration;

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

pub const WHEEL_BYTES: u64 = 4 * GIB;
pub const UNPACKED_TOOL_BYTES: u64 = 4 * GIB;
pub const INDEX_PAGE_BYTES: u64 = 64 * MIB;
pub const DOWNLOAD_ATTEMPTS: u32 = 3;
/// The attempts, and the longest pause, where the server says with `Retry-After` when to return.
pub const ATTEMPTS_WHEN_ASKED: u32 = 6;
pub const ASKED_PAUSE: Duration = Duration::from_secs(5 * 60);
pub const REDIRECTS: u32 = 30;
/// The pause before the second attempt. Each later pause is twice the last.
pub const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// How long a server may stay silent.
pub const NETWORK_SILENCE: Duration = Duration::from_secs(30);
pub const DOWNLOAD_TIME: Duration = Duration::from_secs(60 * 60);

pub const STEPS: usize = 256;
pub const SOURCE_FILES: usize = 256;
pub const FILE_NAME_BYTES: usize = 200;
/// The entries, sections, members or options of one step.
pub const ITEMS_IN_STEP: usize = 10_000;
pub const REPEAT_COUNT: u64 = 10_000_000;
pub const FILE_BYTES: u64 = 256 * MIB;
/// All the files of one recipe together.
pub const RECIPE_BYTES: u64 = 512 * MIB;
/// All the files of all the recipes of one command together.
pub const UNTRUSTED_COMMAND_BYTES: u64 = RECIPE_BYTES;
pub const TRUSTED_COMMAND_BYTES: u64 = 4 * GIB;
/// For all the steps of one recipe together.
pub const UNTRUSTED_BUILD_TIME: Duration = Duration::from_secs(120);
pub const TRUSTED_BUILD_TIME: Duration = Duration::from_secs(15 * 60);
/// How long an `nvcc` step without a `/tmp` of its own waits for the shared folder.
pub const NVCC_TURN_TIME: Duration = Duration::from_secs(60);
