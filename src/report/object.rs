//! Objects: fatbinary entries and bare payloads.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Completeness, ConstantBank, Function, Kernel, Limitation, Target, UnknownRecord, named_enum,
};

/// One entry or bare payload, opened and read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Object {
    /// What is known without opening the payload.
    #[serde(flatten)]
    pub entry: Entry,
    /// The architecture that the payload itself names, in its own spelling.
    pub payload_target: Option<Target>,
    /// Whether `target` and `payload_target` agree.
    pub target_consistency: TargetConsistency,
    /// Partial if the object has any limitation.
    pub inspection: Completeness,
    /// What could not be read, or does not add up.
    pub limitations: Vec<Limitation>,
    /// SHA-256 of the unpacked payload, without padding or PTX's closing NUL. Present only when
    /// digests were asked for and the payload could be unpacked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// Facts about a cubin as a whole.
    pub cubin: Option<Cubin>,
    /// Facts about a PTX module as a whole.
    pub ptx: Option<Ptx>,
    /// Facts about a Tile IR module as a whole.
    pub tile_ir: Option<TileIr>,
    /// Entry points: in section order for a cubin, in source order otherwise. Null if the payload
    /// could not be opened.
    pub kernels: Option<Vec<Kernel>>,
    /// Device functions that are defined here. Null if the payload could not be opened.
    pub functions: Option<Vec<Function>>,
    /// The functions and variables that it needs from a linker or the driver, still mangled and
    /// sorted. Null if they could not all be read.
    pub undefined: Option<Vec<String>>,
    /// Where PTX text has a character outside ASCII. Of several places, the one that most
    /// compilers mind. Null if it has none, and for other kinds.
    pub non_ascii: Option<NonAscii>,
}

impl Object {
    /// Its target, with the `f` that a bare cubin has only in its tool's options.
    #[cfg(feature = "suite")]
    pub(crate) fn built_for(&self) -> Option<Target> {
        let target = self.entry.target?;
        let family = Target::sm(target.number, Some(super::Suffix::Family));
        let cubin = (self.cubin.iter()).filter(|_| self.entry.header.is_none());
        let options = cubin.filter_map(|cubin| cubin.tool_options.as_deref());
        let mut words = options.flat_map(|options| options.split([' ', '=']));
        let is_for_family = words.any(|word| word.parse() == Ok(family));
        Some(if is_for_family { family } else { target })
    }
}

/// Where an object is and how it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Entry {
    /// What the payload is.
    pub kind: Kind,
    /// Where the object is.
    pub location: Location,
    /// The payload's codec. A group's members have the group's.
    pub compression: Compression,
    /// The architecture that the entry declares. For a bare payload, the payload's own.
    pub target: Option<Target>,
    /// The payload's size in the file, with padding. For a group's member, its size in the
    /// unpacked group.
    pub stored_bytes: u64,
    /// The size that a compressed payload declares it unpacks to.
    pub unpacked_bytes: Option<u64>,
    /// The rest of the fatbinary's entry header. Null for a bare payload.
    pub header: Option<EntryHeader>,
}

named_enum! {
    /// What an object's payload is.
    Kind {
        /// PTX text.
        Ptx = "ptx",
        /// A CUDA ELF file.
        Cubin = "cubin",
        /// NVVM intermediate code for link-time optimisation.
        LtoIr = "lto_ir",
        /// PTX text copied from a relocatable host object.
        RelocatablePtx = "relocatable_ptx",
        /// Tile IR bytecode.
        TileIr = "tile_ir",
        /// An entry kind that no pinned producer writes.
        Unknown = "unknown",
    }
}

named_enum! {
    /// How a payload is compressed.
    Compression {
        /// Stored as it is.
        None = "none",
        /// One raw LZ4 block.
        Lz4 = "lz4",
        /// One zstd frame.
        Zstd = "zstd",
        /// One zlib stream, as CUDA 4 wrote them.
        Zlib = "zlib",
    }
}

named_enum! {
    /// Whether an entry and its payload name the same architecture.
    TargetConsistency {
        /// They do.
        Consistent = "consistent",
        /// They differ in number or suffix.
        Conflict = "conflict",
        /// There is only one declaration.
        Unchecked = "unchecked",
    }
}

/// The place of an object in the input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Location {
    /// The path through wheels and archives, outermost first.
    pub members: Vec<String>,
    /// The host file's section.
    pub section: Option<String>,
    /// False for code found by searching bytes outside the fatbinary sections.
    pub declared: bool,
    /// The fatbinary's index, unique in the input. Null for a bare payload.
    pub container: Option<u64>,
    /// The index of the object in its `-concat` group, if it is in one.
    pub group_member: Option<u32>,
    /// Where the entry header or the bare payload starts, in the innermost file.
    pub offset: u64,
}

/// What a fatbinary's entry header says besides kind, codec, target and sizes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct EntryHeader {
    /// The PTX ISA version for PTX, and 1.ABI for a cubin.
    pub code_version: CodeVersion,
    /// The name that the producer was given, often the source file's.
    pub identifier: Option<String>,
    /// Options for the compiler that will finish PTX, LTO-IR or Tile IR, as stored.
    pub options: Option<String>,
    /// The host system.
    pub host: Option<Host>,
    /// 32 or 64.
    pub address_bits: u8,
    /// Built with debug information.
    pub debug: bool,
    /// Packed with `-cuda`.
    pub cuda: bool,
    /// Packed with `-opencl`.
    pub opencl: bool,
    /// The payload is scrambled.
    pub obfuscated: bool,
    /// Flag bit 24, which producers set on cubins that have Mercury sections.
    pub mercury: bool,
}

named_enum! {
    /// The host system of an entry.
    Host {
        /// Linux.
        Linux = "linux",
        /// macOS.
        Mac = "mac",
        /// Windows.
        Windows = "windows",
    }
}

/// A version of two numbers.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct CodeVersion {
    /// The number before the dot.
    pub major: u16,
    /// The number after the dot.
    pub minor: u16,
}

impl CodeVersion {
    /// The version `major.minor`.
    pub const fn new(major: u16, minor: u16) -> Self {
        Self { major, minor }
    }
}

impl fmt::Display for CodeVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{}.{}", self.major, self.minor))
    }
}

/// Facts about a cubin as a whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Cubin {
    /// The ELF ABI version: 7 or 8, or 2 for code without the calling convention.
    pub abi: u8,
    /// The ELF class: 32 or 64.
    pub elf_bits: u8,
    /// Whether the file is linked. Null for an `e_type` that no pinned producer writes.
    pub elf_type: Option<ElfType>,
    /// The architecture number of the PTX that it was assembled from.
    pub virtual_architecture: Option<u32>,
    /// The CUDA release that made it.
    pub toolkit: Option<CodeVersion>,
    /// The options of the tool that wrote it, as its note has them. Only ABI 8 has that note.
    pub tool_options: Option<String>,
    /// Whether it has Mercury sections, which describe each function a second time.
    pub mercury: bool,
    /// Global variables, initialised or not.
    pub global_bytes: u64,
    /// Constant banks that all functions share, by bank number.
    pub constant_banks: Vec<ConstantBank>,
    /// The ids of the attribute records that occur in it, ascending.
    pub attribute_ids: Vec<u8>,
    /// Attribute records that were not understood, as they are.
    pub unknown_records: Vec<UnknownRecord>,
}

named_enum! {
    /// A cubin's `e_type`.
    ElfType {
        /// Ready to load: ptxas's default, and nvlink's output.
        Executable = "executable",
        /// Still to be linked: `ptxas -c`.
        Relocatable = "relocatable",
        /// Extensible whole program: `ptxas -ewp`.
        ExtensibleWholeProgram = "extensible_whole_program",
    }
}

/// Facts about a PTX module as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Ptx {
    /// `.version`.
    pub version: Option<CodeVersion>,
    /// `.address_size`, if it is given.
    pub address_size: Option<u8>,
    /// What `.target` lists besides architectures, such as `debug`.
    pub target_options: Vec<String>,
    /// The functions among the object's `undefined`. Null where that is.
    pub undefined_functions: Option<Vec<String>>,
    /// Whether it has `.unified` symbols, which ptxas compiles only for a linker.
    #[serde(default)]
    pub has_unified: bool,
}

named_enum! {
    /// Where PTX has a character outside ASCII.
    NonAscii {
        /// In a comment.
        Comment = "comment",
        /// In a string, such as the path of a `.file`.
        String = "string",
        /// Anywhere else, or as a byte order mark.
        Code = "code",
    }
}

/// Facts about a Tile IR module as a whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TileIr {
    /// The bytecode's version.
    pub version: CodeVersion,
    /// What wrote it, if it says.
    pub producer: Option<String>,
}
