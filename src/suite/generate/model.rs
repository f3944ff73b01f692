//! A module and the way it is built, as values. Its text, its recipe and the right answer all
//! follow from these.

use std::fmt;

use serde::Serialize;

use super::random::Random;
use super::toolchains::{Arch, BODY_PARAMETERS, Isa, Packer, Ptxas};
use crate::report::{Format, Kind};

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
    pub fn format(&self, form: Form) -> Format {
        match form {
            Form::Ptx => Format::Ptx,
            Form::Cubin => Format::Cubin,
            Form::Packed => self.packing.format,
        }
    }

    /// What the objects of a form are, in file order.
    pub fn payloads(&self, form: Form) -> Vec<Payload> {
        let packing = &self.packing;
        if let Some(payload) = form.bare_payload() {
            return vec![payload];
        }
        let mut entries = packing.entries.clone();
        // Groups follow the plain entries: one of PTX, then one of cubins.
        let grouped = Payload::ALL.map(|payload| packing.is_in_group(payload).then_some(payload));
        entries.sort_by_key(|&payload| grouped[payload as usize]);
        entries.repeat(packing.containers as usize)
    }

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
    pub stem: Word,
    /// The end of its name. No two items have the same.
    pub number: u32,
    pub linkage: Linkage,
    pub kind: ItemKind,
    pub noise: Noise,
}

impl Item {
    pub fn name(&self) -> String {
        format!("{}{}", self.stem, self.number)
    }
}

/// Text of any length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word {
    pub start: &'static str,
    /// How many letters follow.
    pub letters: u32,
    /// After how many they repeat, which is how far back a compressor finds them.
    pub period: u32,
}

impl Word {
    pub const fn plain(start: &'static str) -> Self {
        Self {
            start,
            letters: 0,
            period: 1,
        }
    }
}

impl fmt::Display for Word {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut random = Random::new(self.period.into());
        let letter = |_| char::from(b'a' + (random.bits() % 26) as u8);
        let pattern = String::from_iter((0..self.period.min(self.letters)).map(letter));
        let letters = pattern.repeat(self.letters.div_ceil(self.period) as usize);
        write!(
            formatter,
            "{}{}",
            self.start,
            &letters[..self.letters as usize]
        )
    }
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
    /// An array of this many bytes, without initial values.
    Global(u32),
    /// The same in constant memory.
    Constant(u32),
    /// An array in global memory that holds this text.
    Table(Word),
    Comment(Word),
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
    /// Declares and uses this many 8-byte words of local memory.
    Stack(u32),
    /// Keeps this many values in registers at once.
    LiveValues(u32),
    /// Exits in this many places. A record lists them.
    Exits(u32),
    /// Jumps through a table of this many targets. A record lists them.
    BranchTable(u32),
    /// Empty blocks, this deep in one another.
    Blocks(u32),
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
    /// `-g`
    pub is_debug: bool,
    pub identifier: Option<Word>,
    /// The compiler options that PTX entries store.
    pub options: Option<Word>,
    /// How many copies of the fatbinary follow one another.
    pub containers: u32,
    /// One of [`Packing::FORMATS`]. The fatbinaries are in a host file, unless it is the first.
    pub format: Format,
    /// The bytes of other data that a host file has before them.
    pub padding: u32,
}

impl Packing {
    pub const FORMATS: [Format; 11] = {
        use Format::*;
        [
            Fatbin, Elf, Archive, Pe, Coff, Zip, Tar, Gzip, Xz, Bzip2, Zstd,
        ]
    };

    /// cuobjdump names the files that it extracts after the last part, so that part is short.
    pub fn identifier_text(&self) -> Option<String> {
        self.identifier.map(|word| match word.letters {
            0 => word.to_string(),
            _ => format!("{word}/k.cu"),
        })
    }

    /// The library makes a group of a lone entry too, and the program does not.
    pub fn is_in_group(&self, payload: Payload) -> bool {
        let is_lone = || self.entries.iter().filter(|&&it| it == payload).count() == 1;
        self.grouped && (self.packer.is_library() || !is_lone())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Payload {
    Ptx,
    Cubin,
}

impl Payload {
    pub const ALL: [Self; 2] = [Self::Ptx, Self::Cubin];

    pub fn kind(self) -> Kind {
        match self {
            Self::Ptx => Kind::Ptx,
            Self::Cubin => Kind::Cubin,
        }
    }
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

    pub fn bare_payload(self) -> Option<Payload> {
        match self {
            Self::Ptx => Some(Payload::Ptx),
            Self::Cubin => Some(Payload::Cubin),
            Self::Packed => None,
        }
    }
}
