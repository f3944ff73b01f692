//! Limits on what cases and subjects may ask for.

use std::time::Duration;

/// The size of a case file, or of a list of known failures.
pub const YAML_BYTES: u64 = 8 << 20;

/// The sources beside one case, and the headers that are taken along with a source.
pub const SOURCE_FILES: usize = 200;

/// The fixtures that one case's matrix may multiply out to.
pub const MATRIX_FIXTURES: usize = 512;

/// The memory that one case may take once `${...}` and `repeat` are expanded.
pub const EXPANDED_BYTES: usize = 256 << 20;

/// The same for all the cases of a corpus together.
pub(crate) const EXPANDED_CASES_BYTES: usize = 512 << 20;

/// The keys that are looked at to find the values of `${...}`, in all the cases of a corpus.
pub(crate) const EXPANSION_STEPS: usize = 10_000_000;

/// The memory that comparing one new fixture may take, by the two estimates below.
pub(crate) const COMPARISON_BYTES: u64 = 512 << 20;
/// For each object and kernel.
pub(crate) const BYTES_TO_COMPARE_ITEM: u64 = 8 << 10;
/// For each parameter and function.
pub(crate) const BYTES_TO_COMPARE_PARAMETER: u64 = 4 << 10;

/// The axes of one matrix. Only those with one value could be many.
pub(crate) const MATRIX_AXES: usize = 64;

/// The names among which the nearest to a mistyped one is sought.
pub(crate) const SUGGESTED_NAMES: usize = 200;

/// Any file of a corpus, or beside a case.
pub(crate) const STORED_FILE_BYTES: u64 = 1 << 30;

/// How deep maps, lists and matrix values that use each other may nest.
pub const EXPANSION_DEPTH: usize = 96;

/// One part of a fixture's id, which becomes a file name.
pub const ID_PART_BYTES: usize = 120;

/// The time that a subject gets for one input, unless the user gives another.
pub const SUBJECT_TIME: Duration = Duration::from_secs(10);

/// The time that a batch subject gets to end, once its input is closed.
pub(crate) const BATCH_EXIT_TIME: Duration = Duration::from_secs(1);

/// What is quoted of a batch subject's line that is no JSON.
pub(crate) const QUOTED_ANSWER_BYTES: usize = 200;

/// What a subject may print about the largest input.
pub const SUBJECT_OUTPUT_BYTES: u64 = 256 << 20;

/// The bytes and the JSON values of a subject's answer about any input.
pub(crate) const ANSWER_BYTES: u64 = 24 << 20;
pub(crate) const ANSWER_VALUES: u64 = 250_000;

/// What each object, function, kernel and parameter that the analyser finds adds to those.
pub(crate) const ANSWER_BYTES_PER_ITEM: u64 = 2 << 10;
pub(crate) const ANSWER_VALUES_PER_ITEM: u64 = 64;

/// The differences that are kept for one fixture or input. One lost entry can shift thousands of facts.
pub const DIFFERENCES_KEPT: usize = 50;

/// The messages of refusals and crashes that causes tell apart, and what a cause quotes of one.
pub(crate) const CAUSE_MESSAGES: usize = 24;
pub(crate) const CAUSE_WORDS_CHARACTERS: usize = 80;

/// A binary that is attached to a corpus. `fatconf reduce` makes a larger one small.
pub const ATTACHED_BYTES: u64 = 64 << 20;

/// `generate` stops once a subject has failed this many modules in a row, or has run out of time on
/// this many in all.
pub(crate) const FAILED_MODULES_IN_A_ROW: u32 = 20;
pub(crate) const TIMED_OUT_MODULES: u32 = 3;

/// The cases that it writes. A subject's messages can differ in endless ways.
pub(crate) const GENERATED_CASES: usize = 20;

/// The time for shrinking one case, and all of them.
pub(crate) const SHRINKING_TIME: Duration = Duration::from_secs(120);
pub(crate) const ALL_SHRINKING_TIME: Duration = Duration::from_secs(300);

/// The changes that one bisection reports. A watched field may change at every step.
pub const BISECT_CHANGES: usize = 8;

/// The points that a bisection tries before it says that nothing changes.
pub const BISECT_SAMPLES: usize = 33;

/// How often `check` lets cuobjdump walk a carved file, each time with one more entry blanked.
pub const WALKS_PER_FILE: usize = 32;

/// The PTX and Tile IR modules that `check` compiles by default, and their size together.
pub const QUICK_SAMPLE_MODULES: usize = 32;
/// See [`QUICK_SAMPLE_MODULES`].
pub const QUICK_SAMPLE_MODULE_BYTES: u64 = 4 << 20;

/// The distinct payloads of one fixture that are compiled, and their size together.
pub const COMPILED_PER_FIXTURE: usize = 64;
/// See [`COMPILED_PER_FIXTURE`].
pub const COMPILED_BYTES_PER_FIXTURE: usize = 64 << 20;

/// The kernels in one such payload. ptxas takes minutes for 65,000, however small they are.
pub const COMPILED_KERNELS: usize = 10_000;

/// The time that a compiler gets for one payload as an oracle. It needs about a second a megabyte.
pub const COMPILE_TIME: Duration = Duration::from_secs(120);
/// What it gets on top of [`COMPILE_TIME`].
pub const COMPILE_TIME_PER_MEGABYTE: Duration = Duration::from_secs(60);

/// What the HTML page shows of one text, such as a source file.
pub const PAGE_TEXT_CHARACTERS: usize = 16_000;

/// What the HTML page shows of one differing value, which may be a list of thousands of kernels.
pub const PAGE_VALUE_CHARACTERS: usize = 400;

/// The cubins whose parameters `check` compares by default, and their unpacked size together.
pub const QUICK_SAMPLE_CUBINS: usize = 32;
/// See [`QUICK_SAMPLE_CUBINS`].
pub const QUICK_SAMPLE_BYTES: u64 = 64 << 20;
