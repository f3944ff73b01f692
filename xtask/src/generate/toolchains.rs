//! What the pinned producers accept.

use std::fmt;

/// A PTX ISA version without its dot: 88 is 8.8.
pub type Isa = u32;

/// The last version that declares a kernel's parameters in its body.
pub const BODY_PARAMETERS: Isa = 13;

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
    /// Whether an nvlink of the same version is pinned.
    pub has_linker: bool,
    numbers: &'static [u32],
}

const CUDA_13_NUMBERS: &[u32] = &[75, 80, 86, 87, 88, 89, 90, 100, 103, 107, 110, 120, 121];

/// ptxas 11.8 also has sm_35 and sm_37, which no pinned cuobjdump reads.
pub const PTXAS: [Ptxas; 4] = [
    Ptxas {
        version: "11.8.89",
        toolkit: 118,
        last_isa: 78,
        has_linker: false,
        numbers: &[50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90],
    },
    Ptxas {
        version: "12.9.86",
        toolkit: 129,
        last_isa: 88,
        has_linker: false,
        numbers: &[
            50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 101, 103, 120, 121,
        ],
    },
    Ptxas {
        version: "13.4.92",
        toolkit: 134,
        last_isa: 94,
        has_linker: true,
        numbers: CUDA_13_NUMBERS,
    },
    Ptxas {
        version: "13.5.37",
        toolkit: 135,
        last_isa: 95,
        has_linker: false,
        numbers: CUDA_13_NUMBERS,
    },
];

impl Ptxas {
    pub fn architectures(&self) -> impl Iterator<Item = Arch> {
        let spellings = |&number| {
            let suffixes: &[&str] = match number {
                ..90 => &[""],
                90 => &["", "a"],
                _ => &["", "a", "f"],
            };
            suffixes.iter().map(move |&suffix| Arch { number, suffix })
        };
        let all = self.numbers.iter().flat_map(spellings);
        all.filter(|arch| arch.first_isa() <= self.last_isa)
    }
}

/// A program or library that makes fatbinaries.
#[derive(Debug, PartialEq)]
pub struct Packer {
    /// The name of its step.
    pub step: &'static str,
    pub version: &'static str,
    /// CUDA 13 has groups and defaults to zstd. CUDA 12 loses the first line of PTX.
    pub is_cuda_13: bool,
}

pub const PACKERS: [Packer; 4] = [
    Packer {
        step: "nvfatbin",
        version: "13.4.92",
        is_cuda_13: true,
    },
    Packer {
        step: "nvfatbin",
        version: "13.5.76",
        is_cuda_13: true,
    },
    Packer {
        step: "nvfatbin",
        version: "12.9.82",
        is_cuda_13: false,
    },
    Packer {
        step: "fatbinary",
        version: "13.4.92",
        is_cuda_13: true,
    },
];
