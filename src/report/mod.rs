//! The report: what an input holds, and how much of it was understood.
//!
//! These types are the published JSON. What is not known is `None` (`null`), never zero or an
//! empty list. A field that is added later is an `Option` or has `#[serde(default)]`, so that a
//! stored report still deserializes.

mod coverage;
#[cfg(feature = "suite")]
pub(crate) mod field;
mod filter;
mod kernel;
mod limitation;
mod object;
mod shared_location;
mod target;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use coverage::{Completeness, Coverage, Search};
pub use filter::Filter;
pub use kernel::{
    Cluster, ConstantBank, Function, Kernel, Linkage, Parameter, ParameterRecord, Space,
    UnknownRecord,
};
pub use limitation::{Code, Limitation};
pub use object::{
    CodeVersion, Compression, Cubin, ElfType, Entry, EntryHeader, Host, Kind, Location, NonAscii,
    Object, Ptx, TargetConsistency, TileIr,
};
pub use shared_location::SharedLocation;
pub use target::{ParseTargetError, Spelling, Suffix, Target};

/// The version of the report's JSON. Fields are added without changing it.
pub const SCHEMA_VERSION: u32 = 1;

/// Everything that the analyser found in one input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// The version of this format.
    pub schema: u32,
    /// The file that was read.
    pub input: Input,
    /// What the report was narrowed to. Present only if it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<Filter>,
    /// Fatbinary entries and bare payloads, in file order.
    pub objects: Vec<Object>,
    /// Whether anything went unread, derived from all limitations.
    pub coverage: Coverage,
    /// Limitations that belong to no single object.
    pub limitations: Vec<Limitation>,
}

impl Report {
    /// The report's own limitations, after those of each object.
    pub fn all_limitations(&self) -> impl Iterator<Item = &Limitation> {
        let of_objects = self.objects.iter().flat_map(|object| &object.limitations);
        of_objects.chain(&self.limitations)
    }
}

/// The file that a report describes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Input {
    /// The path as it was given, or `-` for standard input.
    pub path: String,
    /// The file's size. For a folder, that of all its files.
    pub bytes: u64,
    /// What the file's content says it is.
    pub format: Format,
    /// SHA-256 of the file. Present only when digests were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
}

named_enum! {
    /// The outermost format of an input.
    Format {
        /// One or more fatbinary containers with no host file around them.
        Fatbin = "fatbin",
        /// A CUDA ELF file.
        Cubin = "cubin",
        /// PTX text.
        Ptx = "ptx",
        /// NVVM intermediate code for link-time optimisation.
        LtoIr = "lto_ir",
        /// Tile IR bytecode.
        TileIr = "tile_ir",
        /// zstd frames.
        Zstd = "zstd",
        /// A host ELF object, executable or shared library.
        Elf = "elf",
        /// A Windows executable or DLL.
        Pe = "pe",
        /// A Windows object file.
        Coff = "coff",
        /// An `ar` archive or a Windows `.lib`.
        Archive = "archive",
        /// A wheel or another zip file.
        Zip = "zip",
        /// A tar archive.
        Tar = "tar",
        /// A gzip file.
        Gzip = "gzip",
        /// An xz file.
        Xz = "xz",
        /// A bzip2 file.
        Bzip2 = "bzip2",
        /// LLVM's offload binaries.
        Offload = "offload",
        /// LLVM bitcode, or an object from MSVC's `/GL`.
        CompilerIr = "compiler_ir",
        /// Another archive or compressed format, which is recognised and not opened.
        Unopened = "unopened",
        /// A folder. Its files are its members.
        Folder = "folder",
    }
}

/// The JSON Schema of [`Report`].
pub fn json_schema() -> serde_json::Value {
    schemars::generate::SchemaSettings::draft2020_12()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<Report>()
        .to_value()
}

/// Declares an enum whose JSON name is also what `Display` prints, so the two cannot drift.
macro_rules! named_enum {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)+
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $text)] $variant,)+
        }

        impl $name {
            /// Every value that this release knows.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that JSON uses.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }
    };
}
pub(crate) use named_enum;
