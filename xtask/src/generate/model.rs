//! A module and the way it is built, as values. Its text, its recipe and the right answer all
//! follow from these.

use serde::Serialize;

use super::toolchains::{Arch, BODY_PARAMETERS, Isa, Packer, Ptxas};

/// The seed of the comments, blanks and number bases in a piece of text. `None` writes it plainly.
pub type Noise = Option<u64>;

#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    pub header: Header,
    pub items: Vec<Item>,
    pub ptxas: &'static Ptxas,
    /// What ptxas compiles for.
    pub real: Arch,
    pub linking: Linking,
    pub packing: Packing,
}

impl Module {
    pub fn kernels(&self) -> impl Iterator<Item = (&Item, &Kernel)> {
        self.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Kernel(kernel) => Some((item, kernel)),
            _ => None,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub isa: Isa,
    pub target: Arch,
    /// `compute_80` for `sm_80`.
    pub says_compute: bool,
    /// A target that is named first, and so does not count.
    pub overridden: Option<Arch>,
    /// `texmode_independent`, which sampler references need.
    pub independent_textures: bool,
    pub has_address_size: bool,
    pub noise: Noise,
}

impl Header {
    pub fn has_body_parameters(&self) -> bool {
        self.isa == BODY_PARAMETERS
    }

    /// Whether a feature of this version and architecture may be used.
    pub fn allows(&self, isa: Isa, number: u32) -> bool {
        self.isa >= isa && self.target.number >= number
    }
}

/// A statement at module level.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub name: String,
    pub linkage: Linkage,
    pub kind: ItemKind,
    pub noise: Noise,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Linkage {
    Local,
    Global,
    Weak,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ItemKind {
    Kernel(Kernel),
    /// A device function that nothing calls, with this signature.
    Function {
        results: &'static str,
        parameters: &'static str,
        directives: &'static str,
        prototype: Option<Prototype>,
    },
    /// Text that makes `NAME` undefined, which only relocatable code may have.
    External(&'static str),
    /// `.nv_intermediate_source_section`, with this text of another language.
    Source(&'static str),
    /// Text that defines no code, though it may look as if it did. `NAME` stands for the name.
    Decoy(&'static str),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kernel {
    pub parameters: Vec<Parameter>,
    pub directives: Vec<Directive>,
    pub statements: Vec<Statement>,
    pub prototype: Option<Prototype>,
}

/// A declaration before the definition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prototype {
    /// Only a device function's may lack it.
    pub has_semicolon: bool,
    /// The definition then leaves the linkage out.
    pub alone_has_linkage: bool,
}

impl Kernel {
    /// Whether its cubin has a gap that cannot be told from a lost parameter, so that the report
    /// is rightly partial.
    pub fn looks_damaged(&self) -> bool {
        self.ends_in_aligned_reference() || self.has_hidden() && self.passed().next().is_none()
    }

    pub fn has_hidden(&self) -> bool {
        self.parameters.iter().any(|parameter| parameter.is_hidden)
    }

    /// The parameters that a launch passes.
    pub fn passed(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|it| !it.is_hidden)
    }

    fn ends_in_aligned_reference(&self) -> bool {
        let mut last = self
            .parameters
            .iter()
            .rev()
            .take_while(|p| p.is_reference());
        last.any(|parameter| !parameter.alignments.is_empty())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub kind: ParameterKind,
    /// Each `.align` before the type.
    pub alignments: Vec<u32>,
    /// `.hidden`
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParameterKind {
    Scalar(Element),
    Array {
        element: Element,
        lanes: u32,
        count: u32,
    },
    Pointer {
        /// Empty for a generic pointer.
        directive: &'static str,
        /// As the report names it.
        space: &'static str,
        pointee_alignment: Option<u32>,
    },
    Reference {
        directive: &'static str,
        space: &'static str,
    },
}

/// A fundamental type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Element {
    pub name: &'static str,
    pub bytes: u32,
}

impl Element {
    pub const BYTE: Self = Self::new(".b8", 1);

    pub const fn new(name: &'static str, bytes: u32) -> Self {
        Self { name, bytes }
    }
}

impl Parameter {
    pub fn plain(kind: ParameterKind) -> Self {
        Self::aligned(kind, Vec::new())
    }

    pub fn aligned(kind: ParameterKind, alignments: Vec<u32>) -> Self {
        Self {
            kind,
            alignments,
            is_hidden: false,
        }
    }

    pub fn is_reference(&self) -> bool {
        matches!(self.kind, ParameterKind::Reference { .. })
    }

    pub fn size(&self) -> u32 {
        match self.kind {
            ParameterKind::Array { count, .. } => self.natural_alignment() * count,
            ParameterKind::Reference { .. } => 0,
            _ => self.natural_alignment(),
        }
    }

    pub fn alignment(&self) -> u32 {
        (self.alignments.iter().copied()).fold(self.natural_alignment(), u32::max)
    }

    fn natural_alignment(&self) -> u32 {
        match self.kind {
            ParameterKind::Scalar(element) => element.bytes,
            ParameterKind::Array { element, lanes, .. } => element.bytes * lanes,
            ParameterKind::Pointer { .. } => 8,
            ParameterKind::Reference { .. } => 4,
        }
    }
}

/// Between a kernel's parameters and its body.
#[derive(Clone, Debug, PartialEq)]
pub enum Directive {
    MaxThreads(Vec<u32>),
    RequiredThreads(Vec<u32>),
    MinBlocks(u32),
    MaxRegisters(u32),
    ClusterShape(Vec<u32>),
    ExplicitCluster,
    MaxClusterRank(u32),
    BlocksAreClusters,
    /// Text that changes no fact.
    Decoy(&'static str),
}

/// In a kernel's body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statement {
    /// Declares and uses this many bytes of shared memory.
    Shared(u32),
    /// Waits at the barrier of this number.
    Barrier(u32),
    /// Text that changes no fact, though it may look as if it did.
    Decoy(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Linking {
    WholeProgram,
    /// `ptxas -c`
    Relocatable,
    /// `ptxas -c`, then nvlink.
    Linked,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Packing {
    pub packer: &'static Packer,
    pub entries: Vec<Payload>,
    pub mode: Mode,
    pub compress_all: bool,
    /// `-concat`
    pub grouped: bool,
    pub identifier: Option<&'static str>,
    pub wrapper: Wrapper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Payload {
    Ptx,
    Cubin,
}

/// `-compress-mode`
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    None,
    Default,
    Speed,
    Balance,
    Size,
}

/// What the fatbinary is put into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrapper {
    None,
    Object,
    Archive,
}

/// A file that is made of each module, in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Ptx,
    Cubin,
    Packed,
}

impl Form {
    pub const ALL: [Self; 3] = [Self::Ptx, Self::Cubin, Self::Packed];
}
