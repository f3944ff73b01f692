//! What the pinned producers accept.

use std::fmt;
use std::ops::RangeInclusive;

/// A PTX ISA version without its dot: 88 is 8.8.
pub type Isa = u32;

/// The last version that declares a kernel's parameters in its body.
pub const BODY_PARAMETERS: Isa = 13;

/// With `-c`, ptxas 13 records a single byte of shared memory as two.
pub const LEAST_SHARED_BYTES: u32 = 2;

/// Each major version from 4, with its last minor one.
const ISA_RELEASES: [(u32, u32); 6] = [(4, 3), (5, 0), (6, 5), (7, 8), (8, 8), (9, 5)];

pub fn isa_versions() -> impl Iterator<Item = Isa> {
    (ISA_RELEASES.into_iter()).flat_map(|(major, last)| major * 10..=major * 10 + last)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arch {
    pub number: u32,
    /// Empty, `a` or `f`.
    pub suffix: &'static str,
}

impl Arch {
    pub const fn plain(number: u32) -> Self {
        Self { number, suffix: "" }
    }

    /// The first version in which `.target` may name it.
    pub fn first_isa(self) -> Isa {
        let of_number = match self.number {
            ..=50 => 40,
            52 => 41,
            53 => 42,
            60..=62 => 50,
            70 => 60,
            72 => 61,
            75 => 63,
            80 => 70,
            86 => 71,
            87 => 74,
            89 | 90 => 78,
            100 | 101 => 86,
            120 => 87,
            103 | 121 => 88,
            88 | 110 => 90,
            _ => 94,
        };
        of_number.max(match self.suffix {
            "a" => 80,
            "f" => 88,
            _ => 0,
        })
    }
}

/// As a fatbinary's entry names it: `90a`.
impl fmt::Display for Arch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.number, self.suffix)
    }
}

#[derive(Debug, PartialEq)]
pub struct Ptxas {
    pub version: &'static str,
    /// The CUDA release, without its dot.
    pub toolkit: u32,
    pub last_isa: Isa,
}

const fn ptxas(version: &'static str, toolkit: u32, last_isa: Isa) -> Ptxas {
    Ptxas {
        version,
        toolkit,
        last_isa,
    }
}

/// The releases that every run uses. The first is the plainest, and the only one with its nvlink.
pub const PTXAS: [Ptxas; 4] = [
    ptxas("13.4.92", 134, 94),
    ptxas("11.8.89", 118, 78),
    ptxas("12.9.86", 129, 88),
    ptxas("13.5.37", 135, 95),
];

/// Each is a download of its own, so they take turns.
pub const ON_DEMAND_PTXAS: [Ptxas; 13] = [
    ptxas("11.7.99", 117, 77),
    ptxas("12.4.131", 124, 84),
    ptxas("13.0.88", 130, 90),
    ptxas("12.0.140", 120, 80),
    ptxas("12.8.93", 128, 87),
    ptxas("12.2.140", 122, 82),
    ptxas("13.2.86", 132, 92),
    ptxas("12.6.85", 126, 85),
    ptxas("12.1.105", 121, 81),
    ptxas("13.1.115", 131, 91),
    ptxas("12.3.107", 123, 83),
    ptxas("13.3.73", 133, 93),
    ptxas("12.5.82", 125, 85),
];

/// Each architecture, with the releases that compile for it. sm_35 and sm_37 are left out, since no
/// pinned cuobjdump reads them.
const ARCHITECTURES: [(&[u32], RangeInclusive<u32>); 8] = [
    (&[50, 52, 53, 60, 61, 62, 70, 72], 117..=129),
    (&[75, 80, 86, 87], 117..=135),
    (&[89, 90], 118..=135),
    (&[100, 120], 128..=135),
    (&[101], 128..=129),
    (&[103, 121], 129..=135),
    (&[88, 110], 130..=135),
    (&[107], 134..=135),
];

/// cuobjdump takes these releases' sm_90 cubins for files without device code.
const WITH_UNREADABLE_SM_90: RangeInclusive<u32> = 120..=122;

impl Ptxas {
    pub fn has_linker(&self) -> bool {
        *self == PTXAS[0]
    }

    pub fn architectures(&self) -> impl Iterator<Item = Arch> {
        let spellings = |&number| {
            let suffixes: &[&str] = match number {
                ..90 => &[""],
                90 => &["", "a"],
                _ => &["", "a", "f"],
            };
            suffixes.iter().map(move |&suffix| Arch { number, suffix })
        };
        let rows = (ARCHITECTURES.iter()).filter(|(_, releases)| releases.contains(&self.toolkit));
        rows.flat_map(|(numbers, _)| *numbers)
            .filter(|&&number| number != 90 || !WITH_UNREADABLE_SM_90.contains(&self.toolkit))
            .flat_map(spellings)
            .filter(|arch| arch.first_isa() <= self.last_isa)
    }
}

/// A program or library that makes fatbinaries.
#[derive(Debug, PartialEq)]
pub struct Packer {
    /// The name of its step.
    pub step: &'static str,
    pub version: &'static str,
    /// The CUDA release, without its dot.
    toolkit: u32,
}

impl Packer {
    /// CUDA 13 defaults to zstd. CUDA 12 loses the first line of PTX.
    pub fn is_cuda_13(&self) -> bool {
        self.toolkit >= 130
    }

    pub fn is_library(&self) -> bool {
        self.step == LIBRARY
    }

    /// `-compress-mode`
    pub fn has_modes(&self) -> bool {
        self.toolkit >= 128
    }

    /// `-concat`
    pub fn has_groups(&self) -> bool {
        self.toolkit >= 134
    }

    /// Whether it takes code for this architecture.
    pub fn knows(&self, arch: Arch) -> bool {
        arch.number < 100 || self.toolkit >= 129
    }
}

const LIBRARY: &str = "nvfatbin";

const fn library(version: &'static str, toolkit: u32) -> Packer {
    Packer {
        step: LIBRARY,
        version,
        toolkit,
    }
}

/// The packers that every run uses. The first is the plainest.
pub const PACKERS: [Packer; 4] = [
    library("13.4.92", 134),
    library("13.5.76", 135),
    library("12.9.82", 129),
    Packer {
        step: "fatbinary",
        version: "13.4.92",
        toolkit: 134,
    },
];

pub const ON_DEMAND_PACKERS: [Packer; 8] = [
    library("13.0.85", 130),
    library("12.4.127", 124),
    library("13.2.86", 132),
    library("12.8.90", 128),
    library("12.6.77", 126),
    library("13.1.115", 131),
    library("12.5.82", 125),
    library("13.3.29", 133),
];
