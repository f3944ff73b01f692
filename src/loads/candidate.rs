//! What the loading rules keep of one entry.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::ptx::{self, Flaw};
use super::tables::{Release, ZSTD_LINKER};
use super::{Driver, Gpu};
use crate::report::{
    Code, CodeVersion, Compression, ElfType, Kind, Location, Object, Spelling, Target,
    TargetConsistency,
};

/// A PE image keeps 8 bytes of a section's name.
const RELOCATABLE_SECTIONS: [&str; 2] = ["__nv_relfatbin", "__nv_rel"];

/// One entry that the driver may choose.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    /// Its position among the objects of the input.
    pub object: usize,
    pub kind: Kind,
    pub target: Option<Target>,
    /// The payload's architecture, where it is not the entry's.
    pub conflicting_target: Option<Target>,
    pub ptx: Option<Box<PtxText>>,
    pub toolkit: Option<CodeVersion>,
    /// Whether the driver has to unpack zstd. A bare frame is the program's to unpack.
    pub zstd: bool,
    pub grouped: bool,
    pub mercury: bool,
    /// Why nothing can be promised of it on any GPU.
    pub doubt: Option<Doubt>,
    /// A hash of each kernel's name, for counting. `None` if its kernels could not be read.
    pub kernel_ids: Option<Box<[u64]>>,
    /// Whether it is sound, and has no kernel and no variable that the report shows.
    pub is_empty: bool,
}

#[derive(Clone, Debug)]
pub(super) struct PtxText {
    version: Option<CodeVersion>,
    pub flaws: Vec<Flaw>,
    pub trials: Vec<Trial>,
}

/// What ptxas said of some PTX, in the place of one driver for one GPU.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub gpu: Gpu,
    pub driver: Option<Driver>,
    /// The version of ptxas.
    pub compiler: String,
    pub answer: TrialAnswer,
}

#[derive(Clone, Debug)]
pub(crate) enum TrialAnswer {
    Compiled,
    /// With its words.
    Refused(String),
    /// It crashed or met a limit, as this says.
    Unfinished(String),
}

#[derive(Clone, Debug)]
pub(super) struct Doubt {
    pub source: DoubtSource,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DoubtSource {
    /// The analyser did not follow the PTX. ptxas can overrule that.
    Grammar,
    /// Any other limitation.
    Unread,
    Unlinked,
    Narrow,
}

impl Candidate {
    pub(super) fn of(object: &Object, position: usize) -> Self {
        let (entry, cubin) = (&object.entry, object.cubin.as_ref());
        let in_conflict = object.target_consistency == TargetConsistency::Conflict;
        let zstd = entry.compression == Compression::Zstd && entry.header.is_some();
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let kernel_ids = (object.kernels.as_ref())
            .map(|kernels| kernels.iter().map(|it| hasher.hash_one(&it.name)).collect());
        let text = object.ptx.as_ref().map(|text| PtxText {
            version: text.version,
            flaws: ptx::flaws(object),
            trials: Vec::new(),
        });
        Self {
            object: position,
            kind: entry.kind,
            target: object.built_for(),
            conflicting_target: object.payload_target.filter(|_| in_conflict),
            ptx: text.map(Box::new),
            toolkit: cubin.and_then(|cubin| cubin.toolkit),
            zstd,
            grouped: entry.location.group_member.is_some(),
            mercury: entry.header.as_ref().is_some_and(|header| header.mercury),
            doubt: doubt(object, zstd),
            kernel_ids,
            is_empty: object.limitations.is_empty()
                && object.kernels.as_ref().is_some_and(Vec::is_empty)
                && cubin.is_none_or(|c| c.global_bytes == 0 && c.constant_banks.is_empty()),
        }
    }

    pub(super) fn ptx_version(&self) -> Option<CodeVersion> {
        self.ptx.as_ref()?.version
    }

    pub(super) fn flaws(&self) -> &[Flaw] {
        self.ptx.as_ref().map_or(&[], |ptx| &ptx.flaws)
    }

    pub(super) fn trial(&self, gpu: Gpu, driver: Option<Driver>) -> Option<&Trial> {
        let mut trials = self.ptx.as_ref()?.trials.iter();
        trials.find(|trial| trial.gpu == gpu && gpu.driver_or_last(trial.driver) == driver)
    }

    /// The CUDA release that made it, or for PTX the first that could have.
    pub(super) fn made_with(&self) -> Option<CodeVersion> {
        let of_ptx = || Some(Release::first_with_ptx(self.ptx_version()?)?.cuda);
        self.toolkit.or_else(of_ptx)
    }

    /// The target as `-gencode` has it after `code=`: `compute_80` for PTX, `sm_80` for the rest.
    pub(super) fn code(&self) -> Option<Target> {
        let spelling = match self.kind {
            Kind::Ptx | Kind::RelocatablePtx => Spelling::Compute,
            _ => Spelling::Sm,
        };
        (self.target).map(|target| Target { spelling, ..target })
    }

    pub(super) fn describe(&self) -> String {
        match self.target {
            Some(target) => format!("{target} {}", self.kind_name()),
            None => self.kind_name().to_owned(),
        }
    }

    pub(super) fn kind_name(&self) -> &'static str {
        match self.kind {
            Kind::Cubin => "cubin",
            Kind::Ptx => "PTX",
            Kind::RelocatablePtx => "relocatable PTX",
            Kind::LtoIr => "LTO-IR",
            Kind::TileIr => "Tile IR",
            Kind::Unknown => "entry of unknown kind",
        }
    }
}

pub(super) fn is_in_relocatable_section(location: &Location) -> bool {
    (location.section.as_deref()).is_some_and(|name| RELOCATABLE_SECTIONS.contains(&name))
}

fn doubt(object: &Object, zstd: bool) -> Option<Doubt> {
    let (cubin, ptx) = (object.cubin.as_ref(), object.ptx.as_ref());
    let unlinked = object.entry.kind == Kind::RelocatablePtx
        || is_in_relocatable_section(&object.entry.location)
        || cubin.is_some_and(|cubin| cubin.elf_type != Some(ElfType::Executable));
    let narrow = cubin.is_some_and(|cubin| cubin.elf_bits == 32)
        || ptx.is_some_and(|ptx| ptx.address_size == Some(32));
    let (source, reason) = match fault(object) {
        Some((DoubtSource::Grammar, reason)) if unlinked => (DoubtSource::Unread, reason),
        Some(fault) => fault,
        None if unlinked && zstd => (
            DoubtSource::Unlinked,
            format!(
                "it has yet to be linked, and a linker older than nvlink {ZSTD_LINKER} cannot read \
                 its zstd compression (\"Uncompress failed\")"
            ),
        ),
        None if unlinked => (
            DoubtSource::Unlinked,
            "it has yet to be linked, so ask about the linker's output".to_owned(),
        ),
        None if narrow => (
            DoubtSource::Narrow,
            "it is 32-bit code, and the tables are for 64-bit drivers".to_owned(),
        ),
        None => return None,
    };
    Some(Doubt { source, reason })
}

/// The first limitation that a driver could mind.
fn fault(object: &Object) -> Option<(DoubtSource, String)> {
    // The driver's own compiler determines the offset that the analyser cannot.
    let mut faults = Vec::from_iter(object.limitations.iter());
    faults.retain(|fault| fault.code != Code::UndeterminedOffset);
    let conflicts = faults.iter().filter(|it| it.code == Code::TargetConflict);
    if conflicts.count() == 1 && is_lower_ptx(object) {
        faults.retain(|fault| fault.code != Code::TargetConflict);
    }
    let is_of_grammar = |code| matches!(code, Code::MalformedPtx | Code::UnknownDirective);
    let source = match faults.iter().all(|fault| is_of_grammar(fault.code)) {
        true => DoubtSource::Grammar,
        false => DoubtSource::Unread,
    };
    Some((source, faults.first()?.message.clone()))
}

/// `nvcc -fatbin old.ptx` puts PTX into the entry of a later target, for which it compiles.
fn is_lower_ptx(object: &Object) -> bool {
    let targets = object.payload_target.zip(object.entry.target);
    object.entry.kind == Kind::Ptx
        && object.target_consistency == TargetConsistency::Conflict
        && targets.is_some_and(|(own, entry)| own.suffix.is_none() && own.number <= entry.number)
}
