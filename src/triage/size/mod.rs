//! Why the GPU code in a file is as large as it is, and what would make it smaller.

mod kernels;
mod savings;
mod template;
mod weight;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde::Serialize;

use crate::analyser::{self, Keeps, Options, Source};
use crate::report::{Code, Coverage, Input, Kind, Target, named_enum};
use kernels::KernelLedger;
use savings::Estimates;
use weight::{Sampler, Weight};

pub use kernels::{Duplicate, KernelSize, TemplateSize};
pub use savings::{Measure, Saving};

/// Where the bytes of an input's GPU code go. Every list has its largest item first.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Size {
    /// The file.
    pub input: Input,
    /// How much of it was understood. What was not read is not counted.
    pub coverage: Coverage,
    /// How many limitations it has of each kind.
    pub limitations: BTreeMap<Code, usize>,
    /// All objects together.
    #[serde(flatten)]
    pub total: Bytes,
    /// Each innermost file that has code.
    pub libraries: Vec<LibrarySize>,
    /// Each target's cubins, and its PTX.
    pub targets: Vec<TargetSize>,
    /// Unpacked bytes by class. They add up to the total.
    pub classes: BTreeMap<Class, u64>,
    /// The same bytes, divided more finely.
    pub contents: BTreeMap<Content, u64>,
    /// The kernels of all cubins, each name once.
    pub kernels: Vec<KernelSize>,
    /// Those kernels by the C++ template that they are instances of.
    pub templates: Vec<TemplateSize>,
    /// Kernels that occur more than once with the same name, target and machine code.
    pub duplicates: Vec<Duplicate>,
    /// What other compiler flags would save. The savings overlap, so they do not add up.
    pub savings: Vec<Saving>,
}

/// The size of some objects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Bytes {
    /// How many there are.
    pub objects: u64,
    /// Their payloads as the innermost file has them.
    pub stored_bytes: u64,
    /// Their payloads decompressed, without padding.
    pub unpacked_bytes: u64,
}

/// The objects of one innermost file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LibrarySize {
    /// The path through wheels and archives. Empty for the input itself.
    pub members: Vec<String>,
    /// Their size.
    #[serde(flatten)]
    pub bytes: Bytes,
}

/// The objects of one target and kind.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TargetSize {
    /// Their architecture.
    pub target: Option<Target>,
    /// What they are.
    pub kind: Kind,
    /// Their size.
    #[serde(flatten)]
    pub bytes: Bytes,
}

named_enum! {
    /// What unpacked bytes are for.
    Class {
        /// Machine code: the `.text` sections.
        Code = "code",
        /// Line tables, the PTX text that they refer to, and other debug sections.
        Debug = "debug",
        /// Constant banks, which hold parameters too.
        Constants = "constants",
        /// PTX entries.
        Ptx = "ptx",
        /// The sections in which a cubin from sm_100 describes each function a second time.
        Mercury = "mercury",
        /// Everything else.
        Other = "other",
    }
}

named_enum! {
    /// A part of a [`Class`].
    Content {
        /// All of [`Class::Code`].
        MachineCode = "machine_code",
        /// `.debug_line`, `.debug_str` and `.nv_debug_line_sass`.
        LineTables = "line_tables",
        /// `.nv_debug_ptx_txt`.
        EmbeddedPtx = "embedded_ptx",
        /// The debug sections that only `-G` adds.
        DebugInfo = "debug_info",
        /// `.debug_frame`, which every cubin has.
        CallFrames = "call_frames",
        /// All of [`Class::Constants`].
        ConstantBanks = "constant_banks",
        /// All of [`Class::Ptx`].
        PtxText = "ptx_text",
        /// Mercury's code and records.
        MercuryCode = "mercury_code",
        /// Mercury's own line tables and debug information.
        MercuryDebug = "mercury_debug",
        /// `.nv.global.init`.
        InitialisedGlobals = "initialised_globals",
        /// Symbols, and the names of symbols and sections.
        Symbols = "symbols",
        /// LTO-IR and Tile IR.
        Ir = "ir",
        /// Payloads that could not be opened.
        Unread = "unread",
        /// Headers, attribute records, relocations and padding.
        Metadata = "metadata",
    }
}

impl Content {
    /// The class that it is a part of.
    pub fn class(self) -> Class {
        use Content::*;
        match self {
            MachineCode => Class::Code,
            LineTables | EmbeddedPtx | DebugInfo | CallFrames => Class::Debug,
            ConstantBanks => Class::Constants,
            PtxText => Class::Ptx,
            MercuryCode | MercuryDebug => Class::Mercury,
            InitialisedGlobals | Symbols | Ir | Unread | Metadata => Class::Other,
        }
    }
}

impl Size {
    /// Weighs the objects that `options` select. `progress` hears of each.
    pub fn of(
        source: &Source,
        options: &Options,
        mut progress: impl FnMut(),
    ) -> Result<Self, analyser::Error> {
        let input = source.input(false);
        let sampler = Sampler::for_input(input.bytes);
        let mut scales = Scales::default();
        let summary = source.stream(
            &options.keeping(Keeps::EachFile),
            |found| Weight::of(found, sampler),
            |weight| {
                progress();
                scales.add(weight);
                ControlFlow::Continue(())
            },
        );
        source.check_finished(&summary.limitations)?;
        scales.count_limitations(summary.limitations.iter().map(|it| it.code));
        Ok(scales.finish(input, summary.coverage))
    }
}

impl Bytes {
    fn add(&mut self, weight: &Weight) {
        self.objects += 1;
        self.stored_bytes += weight.stored_bytes;
        self.unpacked_bytes += weight.unpacked_bytes;
    }
}

/// The sums so far.
#[derive(Default)]
struct Scales {
    /// The members of a `-concat` group, which share its stored bytes once all are known.
    group: Vec<Weight>,
    limitations: BTreeMap<Code, usize>,
    total: Bytes,
    libraries: Vec<LibrarySize>,
    targets: BTreeMap<(Option<Target>, Kind), Bytes>,
    contents: BTreeMap<Content, u64>,
    kernels: KernelLedger,
    estimates: Estimates,
}

impl Scales {
    fn add(&mut self, weight: Weight) {
        if !(self.group.last()).is_none_or(|last| last.shares_group_with(&weight)) {
            self.close_group();
        }
        match weight.location.group_member {
            Some(_) => self.group.push(weight),
            None => self.count(weight),
        }
    }

    fn close_group(&mut self) {
        let mut group = std::mem::take(&mut self.group);
        weight::divide_stored_bytes(&mut group);
        group.into_iter().for_each(|member| self.count(member));
    }

    fn count(&mut self, mut weight: Weight) {
        let members = std::mem::take(&mut weight.location.members);
        if (self.libraries.last()).is_none_or(|last| last.members != members) {
            self.kernels.enter_file(&members);
            let bytes = Bytes::default();
            self.libraries.push(LibrarySize { members, bytes });
        }
        let of_library = self.libraries.last_mut().map(|library| &mut library.bytes);
        let of_target = self.targets.entry((weight.target, weight.kind));
        let sums = [&mut self.total, of_target.or_default()].into_iter();
        sums.chain(of_library).for_each(|sum| sum.add(&weight));
        for (&content, &bytes) in &weight.contents {
            *self.contents.entry(content).or_default() += bytes;
        }
        self.count_limitations(weight.limitations.drain(..));
        let kernels = std::mem::take(&mut weight.kernels);
        let repeated_code = self.kernels.add(&weight, kernels);
        self.estimates.add(&weight, repeated_code);
    }

    fn count_limitations(&mut self, codes: impl Iterator<Item = Code>) {
        codes.for_each(|code| *self.limitations.entry(code).or_default() += 1);
    }

    fn finish(mut self, input: Input, coverage: Coverage) -> Size {
        self.close_group();
        let mut classes = BTreeMap::from_iter(Class::ALL.iter().map(|&class| (class, 0)));
        for (content, bytes) in &self.contents {
            *classes.entry(content.class()).or_default() += bytes;
        }
        let by_target = |((target, kind), bytes)| TargetSize {
            target,
            kind,
            bytes,
        };
        let mut targets = Vec::from_iter(self.targets.into_iter().map(by_target));
        targets.sort_by_key(|target| Reverse(target.bytes.stored_bytes));
        (self.libraries).sort_by_key(|library| Reverse(library.bytes.stored_bytes));
        let (kernels, templates, duplicates) = self.kernels.finish();
        Size {
            input,
            coverage,
            limitations: self.limitations,
            total: self.total,
            libraries: self.libraries,
            targets,
            classes,
            contents: self.contents,
            kernels,
            templates,
            duplicates,
            savings: self.estimates.finish(),
        }
    }
}
