//! The tools, and where each lies in its wheels.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A program or library that is pinned: one of NVIDIA's, or LLVM's compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tool {
    /// The PTX assembler.
    Ptxas,
    /// The library that packs fatbinaries.
    NvFatbin,
    /// The library that compiles CUDA C++.
    Nvrtc,
    /// The compiler driver, with all that it starts.
    Nvcc,
    /// The program that packs fatbinaries.
    Fatbinary,
    /// The device linker.
    Nvlink,
    /// The oracle.
    Cuobjdump,
    /// The Tile IR assembler, with the ptxas and libnvvm that it calls.
    Tileiras,
    /// The library that links device code at run time, LTO-IR included.
    NvJitLink,
    /// LLVM's compiler, as Zig's wheel holds it. Its version is Zig's.
    Clang,
    /// CUDA's headers, for the release of NVRTC that has the same version.
    Headers,
}

/// libnvvm as its wheel has it, and where nvlink looks for it.
const LIBNVVM: &str = "lib/libnvvm.so.4";
const LIBNVVM_FOR_NVLINK: &str = "nvvm/lib64/libnvvm.so";

impl Tool {
    /// Every tool.
    pub const ALL: &[Self] = &[
        Self::Ptxas,
        Self::NvFatbin,
        Self::Nvrtc,
        Self::Nvcc,
        Self::Fatbinary,
        Self::Nvlink,
        Self::Cuobjdump,
        Self::Tileiras,
        Self::NvJitLink,
        Self::Clang,
        Self::Headers,
    ];

    /// Its name in recipes and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ptxas => "ptxas",
            Self::NvFatbin => "nvfatbin",
            Self::Nvrtc => "nvrtc",
            Self::Nvcc => "nvcc",
            Self::Fatbinary => "fatbinary",
            Self::Nvlink => "nvlink",
            Self::Cuobjdump => "cuobjdump",
            Self::Tileiras => "tileiras",
            Self::NvJitLink => "nvjitlink",
            Self::Clang => "clang",
            Self::Headers => "headers",
        }
    }

    /// The package that holds the given version.
    pub fn package(self, version: &str) -> String {
        let family = self.package_family();
        match version.split('.').next() {
            Some(major @ ("11" | "12")) => format!("{family}-cu{major}"),
            _ => family.to_owned(),
        }
    }

    fn package_family(self) -> &'static str {
        match self {
            Self::Ptxas | Self::Nvcc | Self::Fatbinary | Self::Nvlink => "nvidia-cuda-nvcc",
            Self::NvFatbin => "nvidia-nvfatbin",
            Self::Nvrtc | Self::Headers => "nvidia-cuda-nvrtc",
            Self::Cuobjdump => "nvidia-cuda-cuobjdump",
            Self::Tileiras => "nvidia-cuda-tileiras",
            Self::NvJitLink => "nvidia-nvjitlink",
            Self::Clang => "ziglang",
        }
    }

    /// Whether it needs other wheels beside its own.
    pub(super) fn has_several_wheels(self) -> bool {
        matches!(self, Self::Nvcc | Self::Tileiras | Self::Headers)
    }

    pub(super) fn is_in(self, package: &str, version: &str) -> bool {
        // Before CUDA 13 the compiler's wheel held ptxas alone.
        let needs_whole_compiler = matches!(self, Self::Nvcc | Self::Fatbinary | Self::Nvlink);
        package == self.package(version)
            && (!needs_whole_compiler || package == self.package_family())
    }

    /// Whether a path below the wheel's root, such as `bin/ptxas`, is the program or library.
    pub(super) fn is_entry(self, path: &str) -> bool {
        match self {
            Self::NvFatbin | Self::Nvrtc => path.starts_with(&format!("lib/lib{self}.so")),
            Self::NvJitLink => path.starts_with("lib/libnvJitLink.so"),
            Self::Clang => path == "bin/zig",
            Self::Headers => path == "include/cuda_fp16.h",
            _ => path.strip_prefix("bin/") == Some(self.name()),
        }
    }

    /// Whether a path below the wheel's root has to be unpacked.
    pub(super) fn needs(self, path: &str) -> bool {
        match self {
            Self::Nvcc => true,
            Self::Headers => path.starts_with("include/"),
            Self::NvFatbin if path == "include/nvFatbin.h" => true,
            Self::Nvrtc if path.starts_with("lib/libnvrtc-builtins.so") => true,
            Self::Tileiras if ["bin/ptxas", "bin/tileirdisasm", LIBNVVM].contains(&path) => true,
            _ => self.is_entry(path),
        }
    }

    /// Unpacked files that need a second path, each with that path.
    pub(super) fn aliases(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Nvcc => &[(LIBNVVM, LIBNVVM_FOR_NVLINK)],
            _ => &[],
        }
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Tool {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut tools = Self::ALL.iter().copied();
        (tools.find(|tool| tool.name().eq_ignore_ascii_case(name))).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|tool| tool.name()).collect();
            format!("no tool is called `{name}` (tools: {})", names.join(", "))
        })
    }
}
