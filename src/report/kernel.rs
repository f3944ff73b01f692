//! Kernels, their parameters, and device functions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::named_enum;

/// An entry point. Resources are null for PTX and Tile IR, which do not determine them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Kernel {
    /// The symbol's name, still mangled.
    pub name: String,
    /// The C++ name. Present only when it was asked for and the name is mangled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub demangled: Option<String>,
    /// Who can see the symbol.
    pub linkage: Option<Linkage>,
    /// The end of the last parameter, hidden or not, with no tail padding.
    pub parameter_bytes: Option<u64>,
    /// The number of parameters. Null if some may not have been read.
    pub parameter_count: Option<u32>,
    /// The parameters that a launch passes, by ordinal, as far as they were read. Null if none
    /// could be and there may be some.
    pub parameters: Option<Vec<Parameter>>,
    /// Whether it also has `.hidden` parameters, which take bytes and have no ordinal. Null for
    /// Tile IR, whose compiler adds them, and where a cubin does not show it.
    pub has_hidden_parameters: Option<bool>,
    /// Registers per thread.
    pub registers: Option<u32>,
    /// Static shared memory, with the 1,024 bytes that sm_90 and later reserve.
    pub shared_bytes: Option<u64>,
    /// Stack per thread. Null in a cubin if it is unbounded, as with recursion.
    pub stack_bytes: Option<u64>,
    /// Statically allocated local memory.
    pub local_bytes: Option<u64>,
    /// The kernel's own constant banks, by bank number.
    pub constant_banks: Option<Vec<ConstantBank>>,
    /// The highest barrier number used, plus one.
    pub barriers: Option<u32>,
    /// `.maxntid`: x, y and z.
    pub max_threads: Option<[u32; 3]>,
    /// `.reqntid`: x, y and z.
    pub required_threads: Option<[u32; 3]>,
    /// `.minnctapersm`, which only PTX keeps.
    pub min_blocks: Option<u32>,
    /// The limit on registers: `.maxnreg` in PTX, the assembler's limit in a cubin.
    pub max_registers: Option<u32>,
    /// Cluster directives, if there are any.
    pub cluster: Option<Cluster>,
    /// The size of its machine code, with the device functions that lie inside it.
    pub code_bytes: Option<u64>,
    /// SHA-256 of the machine code, of the body's text in PTX, or of the body with the module's
    /// types, constants and globals in Tile IR. Present only when digests were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code_sha256: Option<String>,
}

/// A device function: code that cannot be launched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Function {
    /// The symbol's name, still mangled. One that lies inside a kernel's code is named
    /// `$kernel$function`.
    pub name: String,
    /// The C++ name. Present only when it was asked for and the name is mangled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub demangled: Option<String>,
    /// Who can see the symbol.
    pub linkage: Option<Linkage>,
}

named_enum! {
    /// Who can see a symbol.
    Linkage {
        /// This module alone.
        Local = "local",
        /// Every module: `.visible`.
        Global = "global",
        /// Every module, unless another defines it too: `.weak`.
        Weak = "weak",
    }
}

/// One parameter of a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Parameter {
    /// Its position in the signature, from 0.
    pub ordinal: u32,
    /// Its offset in the parameter block. Null for texture, surface and sampler references, which
    /// have none, and where PTX does not determine it.
    pub offset: Option<u64>,
    /// Its size: 0 for a reference, and null for a type that is not known.
    pub size: Option<u64>,
    /// What it was read from.
    pub record: ParameterRecord,
    /// What it points or refers to, if it is declared `.ptr` or is a reference.
    pub space: Option<Space>,
    /// The alignment of what it points to, if that is declared and above 1.
    pub pointee_alignment: Option<u64>,
}

named_enum! {
    /// The source of a parameter's facts.
    ParameterRecord {
        /// `EIATTR_KPARAM_INFO`.
        V1 = "v1",
        /// `EIATTR_KPARAM_INFO_V2`, used when the parameters exceed 4,352 bytes or one is hidden.
        V2 = "v2",
        /// A `.param` declaration.
        Ptx = "ptx",
        /// An input of a Tile IR kernel's type.
        TileIr = "tile_ir",
    }
}

named_enum! {
    /// What a parameter points or refers to.
    Space {
        /// Local memory.
        Local = "local",
        /// Shared memory.
        Shared = "shared",
        /// Constant memory. Cubins from sm_90 record it as global.
        Const = "const",
        /// Global memory.
        Global = "global",
        /// Any memory.
        Generic = "generic",
        /// `.texref`.
        Texture = "texture",
        /// `.surfref`.
        Surface = "surface",
        /// `.samplerref`.
        Sampler = "sampler",
    }
}

impl Space {
    /// Whether this is the space of an opaque reference. A reference takes an ordinal but no
    /// bytes. A pointer to one has the same space, and its bytes.
    pub fn is_reference(self) -> bool {
        matches!(self, Self::Texture | Self::Surface | Self::Sampler)
    }
}

/// How a kernel's blocks form clusters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Cluster {
    /// `.reqnctapercluster`: x, y and z.
    pub shape: Option<[u32; 3]>,
    /// `.explicitcluster`.
    pub explicit: bool,
    /// `.maxclusterrank`.
    pub max_rank: Option<u32>,
    /// `.blocksareclusters`.
    pub blocks_are_clusters: bool,
}

/// The size of one constant bank.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[non_exhaustive]
pub struct ConstantBank {
    /// The bank's number.
    pub bank: u32,
    /// Its size.
    pub bytes: u64,
}

/// An attribute record that was not understood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct UnknownRecord {
    /// The section that holds it.
    pub section: String,
    /// Its attribute id.
    pub id: u8,
    /// Where it starts in the cubin.
    pub offset: u64,
    /// The whole record, in hexadecimal.
    pub raw: String,
}
