//! Why a source of truth is silent.

use std::fmt;

use serde::Serialize;

/// Why something was not compared.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The dump that would show it failed, with these words.
    Refused(String),
    /// cuobjdump does not look inside PTX, LTO-IR or Tile IR.
    NotACubin,
    /// The object is outside the fatbinary sections.
    Hidden,
    /// The object is a bare payload beside or inside something else.
    Bare,
    /// Extraction wrote another payload over it.
    Overwritten,
    /// `-elf` was not run on this cubin.
    NotDumped,
    /// The virtual architecture is printed from a note that ABI 7 lacks.
    NoNote,
    /// No dump shows it.
    NotPrinted,
    /// cuobjdump prints it, and reports have no such field.
    NotReported,
    /// The report calls the object partial, and has `null` for the fact.
    Admitted,
    /// The analyser could not read it, so another reader may know better.
    Unread,
    /// A compiler gave no cubin, or could not be asked, as this sentence says.
    NotCompiled(String),
    /// The module is outside the sample that was compiled.
    NotSampled,
    /// A compiler's cubin has too many functions for `-elf`.
    TooManyFunctions,
    /// A compiler drops or adjusts it.
    NotKept,
    /// The compiler inlines or drops device functions.
    Inlined,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Refused(words) => return write!(formatter, "cuobjdump refuses: {words}"),
            Self::NotCompiled(sentence) => sentence,
            Self::NotSampled => "the module was not in the sample that was compiled",
            Self::TooManyFunctions => "the compiled module has too many functions for `-elf`",
            Self::Inlined => "the compiler inlines or drops device functions",
            Self::NotKept => "ptxas drops `.minnctapersm`, and has its own limit on registers",
            Self::NotACubin => "cuobjdump reads kernels from cubins only",
            Self::Hidden => "cuobjdump does not look outside fatbinary sections",
            Self::Bare => "cuobjdump reads a bare payload only if it is a cubin and the whole file",
            Self::Overwritten => "cuobjdump extracts another payload under the same name",
            Self::NotDumped => "the slow `-elf` dump was not taken of this cubin",
            Self::NoNote => "cuobjdump prints the virtual architecture for ABI 8 only",
            Self::NotPrinted => "cuobjdump does not print it",
            Self::NotReported => "a report has no such field",
            Self::Admitted => "the report says that it could not read this",
            Self::Unread => "the analyser could not read this",
        })
    }
}
