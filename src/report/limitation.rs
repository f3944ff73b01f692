//! Reasons why a report is partial.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::named_enum;

/// Something that the analyser could not read, or that does not add up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Limitation {
    /// A stable name for the kind of limitation.
    pub code: Code,
    /// The cause, for people. Its wording may change.
    pub message: String,
    /// Where, in the innermost file. For a fault inside compressed data this is where the object
    /// starts, and the message gives the offset in the unpacked payload.
    pub offset: u64,
    /// The path to that file through wheels and archives. Present only on a limitation that lies
    /// in a member and belongs to no object.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<String>,
}

impl Limitation {
    pub(crate) fn new(code: Code, offset: usize, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            offset: offset as u64,
            members: Vec::new(),
        }
    }
}

named_enum! {
    /// The kind of a limitation.
    Code {
        /// The entry and its payload, or PTX's header and a body, name different architectures.
        TargetConflict = "target_conflict",
        /// Bytes other than zero padding that no entry or payload accounts for.
        UnaccountedBytes = "unaccounted_bytes",
        /// A container or an entry claims more bytes than there are.
        Truncated = "truncated",
        /// A container header has an unknown version or size.
        MalformedContainer = "malformed_container",
        /// An entry header, or a group's member table, contradicts itself.
        MalformedEntry = "malformed_entry",
        /// An entry of a kind that no pinned producer writes.
        UnknownKind = "unknown_kind",
        /// An entry flag, perhaps a codec, that no pinned producer sets.
        UnknownFlag = "unknown_flag",
        /// The payload is scrambled by its producer.
        Obfuscated = "obfuscated",
        /// LTO-IR, whose kernels the analyser does not read.
        OpaquePayload = "opaque_payload",
        /// Compressed data is damaged, or unpacks to another size than declared.
        DecompressionFailed = "decompression_failed",
        /// A size, count or depth is above the analyser's stated limits.
        LimitExceeded = "limit_exceeded",
        /// A host file's headers or section table are damaged.
        MalformedHost = "malformed_host",
        /// A member of an archive or a zip file cannot be read.
        UnreadableMember = "unreadable_member",
        /// A cubin's ELF header, sections, symbols or notes are damaged.
        MalformedCubin = "malformed_cubin",
        /// A cubin of an ELF ABI other than 2, 7 and 8.
        UnknownAbi = "unknown_abi",
        /// An attribute record with an id outside the known table.
        UnknownAttribute = "unknown_attribute",
        /// An attribute record that is cut, or has an unexpected format or length.
        MalformedAttribute = "malformed_attribute",
        /// A kernel's parameters do not add up.
        InconsistentParameters = "inconsistent_parameters",
        /// PTX that breaks the grammar of headers and signatures.
        MalformedPtx = "malformed_ptx",
        /// A PTX directive, target option or parameter type that the analyser does not know.
        UnknownDirective = "unknown_directive",
        /// PTX alone does not determine a parameter's offset.
        UndeterminedOffset = "undetermined_offset",
        /// Tile IR whose sections, tables or signatures do not add up.
        MalformedTileIr = "malformed_tile_ir",
        /// A Tile IR version, section, type, flag or attribute that the analyser does not know.
        UnknownTileIr = "unknown_tile_ir",
        /// Something that may hold GPU code is recognised and not opened: another archive format,
        /// a compiler's IR, or a link out of a folder.
        UnopenedMember = "unopened_member",
        /// The reading machine failed, as when its disk is full. Commands then exit with 2.
        SystemFailure = "system_failure",
    }
}

impl Code {
    /// Whether a kernel could be missing, or a fact about one wrong or unknown, because of this.
    pub fn can_touch_kernels(self) -> bool {
        self != Self::TargetConflict
    }
}
