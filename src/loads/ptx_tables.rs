//! What the pinned ptxas releases accept. `tests/loading` holds these tables to them.

use crate::report::{CodeVersion, NonAscii, Suffix, Target};

const fn version(major: u16, minor: u16) -> CodeVersion {
    CodeVersion::new(major, minor)
}

/// The last minor version of each major version of the ISA that is closed, from 1.
pub(super) const LAST_MINORS: &[u16] = &[5, 3, 2, 3, 1, 5, 8, 8];

/// The oldest ISA for `.address_size`.
pub(super) const ADDRESS_SIZE_ISA: CodeVersion = version(2, 3);

/// The oldest `.version` that supports each `.target`.
const OLDEST_ISAS: &[(CodeVersion, &[u32])] = &[
    (version(1, 0), &[10, 11]),
    (version(1, 2), &[12, 13]),
    (version(2, 0), &[20, 21]),
    (version(3, 0), &[30]),
    (version(3, 1), &[35]),
    (version(4, 0), &[32, 50]),
    (version(4, 1), &[37, 52]),
    (version(4, 2), &[53]),
    (version(5, 0), &[60, 61, 62]),
    (version(5, 1), &[70]),
    (version(6, 1), &[72]),
    (version(6, 2), &[82]),
    (version(6, 3), &[75]),
    (version(7, 0), &[80]),
    (version(7, 1), &[86]),
    (version(7, 4), &[87]),
    (version(7, 8), &[89, 90]),
    (version(8, 6), &[100, 101]),
    (version(8, 7), &[120]),
    (version(8, 8), &[103, 121]),
    (version(9, 0), &[88, 110]),
    (version(9, 4), &[107]),
];

/// A target, and the one release that takes it with an older ISA than the others do.
pub(super) const LENIENT: (u32, CodeVersion) = (88, version(13, 0));

/// `None` for a target that no release knows.
pub(super) fn oldest_isa(target: Target) -> Option<CodeVersion> {
    let row = (OLDEST_ISAS.iter()).find(|(_, numbers)| numbers.contains(&target.number));
    let (first_number, of_suffix) = match target.suffix {
        None => (0, version(1, 0)),
        Some(Suffix::Architecture) => (90, version(8, 0)),
        Some(Suffix::Family) => (100, version(8, 8)),
    };
    (target.number >= first_number).then_some(row?.0.max(of_suffix))
}

/// The oldest ISA and target for the largest parameter space.
pub(super) const LARGE_PARAMETERS: (CodeVersion, u32) = (version(8, 1), 70);
pub(super) const MOST_PARAMETER_BYTES: u64 = 32_764;

pub(super) fn parameter_limit(isa: CodeVersion, target: Target) -> u64 {
    if isa >= LARGE_PARAMETERS.0 && target.number >= LARGE_PARAMETERS.1 {
        MOST_PARAMETER_BYTES
    } else if isa >= version(1, 5) {
        4352
    } else {
        256
    }
}

/// The first release that refuses a character outside ASCII there, and the first that takes it
/// again.
pub(super) fn refusing_releases(place: NonAscii) -> (CodeVersion, Option<CodeVersion>) {
    match place {
        NonAscii::Comment => (version(12, 8), Some(version(13, 1))),
        NonAscii::String => (version(12, 3), None),
        NonAscii::Code => (version(0, 0), None),
    }
}

/// Who defines a function that a module calls and does not define.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Supplier {
    /// The driver, from this CUDA release on.
    Driver(CodeVersion),
    /// The driver has some functions of that family, which are not listed here.
    Perhaps,
    Nobody,
}

pub(super) fn supplier(function: &str) -> Supplier {
    const ALWAYS: CodeVersion = version(0, 0);
    Supplier::Driver(match function {
        "vprintf" | "vfprintf" | "malloc" | "free" | "__assertfail" | "__profile" => ALWAYS,
        _ if function.starts_with("__cuda_syscall") => ALWAYS,
        "cudaGraphLaunch" => version(12, 0),
        "cudaGraphSetConditional" => version(12, 3),
        "cudaGraphKernelNodeSetParam"
        | "cudaGraphKernelNodeSetEnabled"
        | "cudaGraphKernelNodeSetGridDim"
        | "cudaGraphKernelNodeUpdatesApply" => version(12, 4),
        "cudaFabricOpErrorStatusCount" | "cudaFabricOpErrorStatusGet" => version(13, 3),
        "cudaDeviceMemcpyAsync" | "cudaDeviceMemcpyBatchAsync" | "cudaResizeSharedMemory" => {
            version(13, 5)
        }
        _ if function.starts_with("cnp") || function.starts_with("cudaSubgrid") => {
            return Supplier::Perhaps;
        }
        _ => return Supplier::Nobody,
    })
}
