//! What NVIDIA has published about releases and GPUs. `docs/loading.md` credits the sources.
//!
//! GPUs are written as in a target's name: 86 for 8.6.

use super::Driver;
use crate::report::CodeVersion;

/// When the tables were last brought up to date.
pub const TABLES_DATE: &str = "2026-12-25";

/// One CUDA minor release.
pub(super) struct Release {
    pub cuda: CodeVersion,
    /// The newest PTX ISA that it knows. It cannot be computed from `cuda`.
    pub ptx: CodeVersion,
    /// The x86-64 Linux driver that it first came with, or the branch where no build is published.
    pub driver: Driver,
    /// The GPUs that it was the first to support.
    pub new_gpus: &'static [u32],
}

pub(super) const RELEASES: &[Release] = &[
    release((11, 0), (7, 0), &[450, 51, 5], &[80]),
    release((11, 1), (7, 1), &[455, 23], &[86]),
    release((11, 2), (7, 2), &[460, 27, 3], &[]),
    release((11, 3), (7, 3), &[465, 19, 1], &[]),
    release((11, 4), (7, 4), &[470, 42, 1], &[87]),
    release((11, 5), (7, 5), &[495, 29, 5], &[]),
    release((11, 6), (7, 6), &[510, 39, 1], &[]),
    release((11, 7), (7, 7), &[515, 43, 4], &[]),
    release((11, 8), (7, 8), &[520, 61, 5], &[89, 90]),
    release((12, 0), (8, 0), &[525, 60, 13], &[]),
    release((12, 1), (8, 1), &[530, 30, 2], &[]),
    release((12, 2), (8, 2), &[535, 54, 3], &[]),
    release((12, 3), (8, 3), &[545, 23, 6], &[]),
    release((12, 4), (8, 4), &[550, 54, 14], &[]),
    release((12, 5), (8, 5), &[555, 42, 2], &[]),
    release((12, 6), (8, 5), &[560, 28, 3], &[]),
    release((12, 7), (8, 6), &[565], &[100, 101]),
    release((12, 8), (8, 7), &[570, 26], &[120]),
    release((12, 9), (8, 8), &[575, 51, 3], &[103, 121]),
    release((13, 0), (9, 0), &[580, 65, 6], &[88, 110]),
    release((13, 1), (9, 1), &[590, 44, 1], &[]),
    release((13, 2), (9, 2), &[595, 45, 4], &[]),
    release((13, 3), (9, 3), &[610, 43, 2], &[]),
    release((13, 4), (9, 4), &[615], &[107]),
    release((13, 5), (9, 5), &[620], &[]),
];

/// GPUs from before the first release above.
const EARLIER_GPUS: &[u32] = &[35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75];

/// GPUs that NVIDIA has dropped, and the last driver branch that supports them.
pub(super) const LAST_DRIVERS: &[(&[u32], Driver)] = &[
    (&[35, 37], Driver::new(&[470])),
    (&[50, 52, 53, 60, 61, 70], Driver::new(&[580])),
];

/// GPUs that the compilers have dropped, and the last CUDA release that builds for them.
pub(super) const LAST_TOOLKITS: &[(&[u32], CodeVersion)] = &[
    (&[35, 37], CodeVersion::new(11, 8)),
    (
        &[50, 52, 53, 60, 61, 62, 70, 72, 101],
        CodeVersion::new(12, 9),
    ),
];

/// The oldest driver for the cubins of each CUDA major release.
pub(super) const CUBIN_FLOORS: &[(u16, Driver)] = &[
    (11, Driver::new(&[450, 80, 2])),
    (12, Driver::new(&[525])),
    (13, Driver::new(&[580])),
];

/// The oldest driver that unpacks zstd entries.
pub(super) const ZSTD_FLOOR: Driver = Driver::new(&[550]);

/// The oldest nvlink that does. Those of 12.4 and 12.6 say "Uncompress failed".
pub(super) const ZSTD_LINKER: CodeVersion = CodeVersion::new(12, 8);

/// The driver of the first release seen to write `-concat` groups. Older ones may read them too.
pub(super) const GROUP_DRIVER: Driver = Driver::new(&[615]);

/// Each `f` target, and the GPUs that it runs on.
pub(super) const FAMILIES: &[(u32, &[u32])] = &[
    (100, &[100, 103, 107]),
    (101, &[101]),
    (103, &[103, 107]),
    (107, &[107]),
    (110, &[110]),
    (120, &[120, 121]),
    (121, &[121]),
];

/// Tegra GPUs, and those that may count as such. They are not promised to share cubins with others.
pub(super) const INTEGRATED_GPUS: &[u32] = &[53, 62, 72, 87, 88, 101, 110];

/// A cubin's architecture, and a GPU of the same major version that was seen to refuse it.
pub(super) const REFUSED_CUBINS: &[(u32, u32)] = &[(80, 87)];

/// One GPU's number before CUDA 13.0, and since.
pub(super) const RENAMED: (u32, u32) = (101, 110);

pub(super) fn known_gpus() -> impl Iterator<Item = u32> {
    let later = RELEASES.iter().flat_map(|release| release.new_gpus);
    EARLIER_GPUS.iter().chain(later).copied()
}

const fn release(
    cuda: (u16, u16),
    ptx: (u16, u16),
    driver: &[u16],
    new_gpus: &'static [u32],
) -> Release {
    Release {
        cuda: CodeVersion::new(cuda.0, cuda.1),
        ptx: CodeVersion::new(ptx.0, ptx.1),
        driver: Driver::new(driver),
        new_gpus,
    }
}
