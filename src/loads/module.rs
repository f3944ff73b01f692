//! Modules: the containers and bare payloads that a driver is handed, one at a time.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::{Driver, Gpu, Outcome, Prediction, rules};
use crate::report::{
    Code, CodeVersion, Compression, ElfType, Kind, Limitation, Location, Object, Report,
    SharedLocation, Target, TargetConsistency,
};

const RELOCATABLE_SECTION: &str = "__nv_relfatbin";
const CONTAINER_HEADER_BYTES: u64 = 16;

/// What the loading rules need to know about an input.
#[derive(Clone, Debug)]
pub struct Modules {
    loaded: Vec<Module>,
    /// Damage that lies in no module, and may hide one.
    unread: Vec<Limitation>,
    skipped: usize,
}

impl Modules {
    /// The modules among the objects that `read` hands over one by one, so that no caller has to
    /// keep them all. It returns the limitations that belong to no object.
    pub(crate) fn gathered(read: impl FnOnce(&mut dyn FnMut(&Object)) -> Vec<Limitation>) -> Self {
        let mut modules = Vec::new();
        let limitations = read(&mut |object| gather(&mut modules, object));
        Self::new(modules, &limitations)
    }

    /// The declared modules of a report.
    pub fn of(report: &Report) -> Self {
        let declared = (report.objects.iter()).filter(|object| object.entry.location.declared);
        Self::of_objects(declared, &report.limitations)
    }

    pub(super) fn of_objects<'a>(
        objects: impl IntoIterator<Item = &'a Object>,
        limitations: &[Limitation],
    ) -> Self {
        Self::gathered(|add| {
            objects.into_iter().for_each(add);
            limitations.to_vec()
        })
    }

    fn new(mut modules: Vec<Module>, limitations: &[Limitation]) -> Self {
        let found = modules.len();
        let mut unread = limitations.to_vec();
        unread.retain(|damage| !mark_damaged(&mut modules, damage));

        (modules.chunk_by_mut(Module::shares_file_with)).for_each(note_linker_inputs);
        modules.retain(|module| !module.linked_into_another);
        if !modules.iter().all(Module::is_empty) {
            modules.retain(|module| !module.is_empty());
        }
        Self {
            skipped: found - modules.len(),
            loaded: modules,
            unread,
        }
    }

    /// Whether there is neither GPU code nor damage that could hide some.
    pub fn is_empty(&self) -> bool {
        self.loaded.is_empty() && self.unread.is_empty()
    }

    /// What happens on this GPU. With no driver given, one that is new enough is assumed.
    pub fn predict(&self, gpu: Gpu, driver: Option<Driver>) -> Prediction<'_> {
        let mut prediction = self.predict_shared(gpu, driver);
        for (judged, module) in prediction.modules.iter_mut().zip(&self.loaded) {
            judged.location = Some(
                module
                    .location
                    .get_or_init(|| module.place.to_location().into()),
            );
        }
        prediction
    }

    /// Like [`predict`](Self::predict), but gives each module's `place` and no `location`, so that
    /// memory does not grow with the length of the members' names.
    pub fn predict_shared(&self, gpu: Gpu, driver: Option<Driver>) -> Prediction<'_> {
        let judged = (self.loaded.iter()).map(|module| rules::judge(module, gpu, driver));
        let unread = self.unread.iter().map(|damage| rules::unread(damage, gpu));
        let modules: Vec<_> = judged.chain(unread).collect();
        Prediction {
            gpu,
            outcome: Outcome::worst(modules.iter().map(|module| module.outcome)),
            modules,
        }
    }

    /// How many containers are not judged, because no launch depends on them: the device
    /// linker's inputs beside its output, and cubins with no kernel or variable beside others.
    pub fn skipped(&self) -> usize {
        self.skipped
    }
}

/// Adds an object to its container's module, or starts a new one.
fn gather(modules: &mut Vec<Module>, object: &Object) {
    let container = object.entry.location.container;
    match modules.last_mut() {
        Some(last) if container.is_some() && last.place.container() == container => {
            last.add(object);
        }
        last => {
            let previous = last.map(|last| &last.place);
            let place = SharedLocation::after(previous, &object.entry.location);
            modules.push(Module::starting_with(object, place));
        }
    }
}

/// Marks the container that the damage is in or follows, and says whether there is one.
fn mark_damaged(modules: &mut [Module], damage: &Limitation) -> bool {
    if matches!(damage.code, Code::MalformedHost | Code::UnreadableMember) {
        return false;
    }
    let mut marked = false;
    // An archive can hold several members of one name.
    let files = modules.chunk_by_mut(Module::shares_file_with);
    for file in files.filter(|file| file[0].place.is_in(&damage.members)) {
        let starts_before = |m: &&mut Module| {
            m.place.offset() <= damage.offset.saturating_add(CONTAINER_HEADER_BYTES)
        };
        if let Some(module) = file.iter_mut().rfind(starts_before) {
            module.damage.get_or_insert_with(|| damage.message.clone());
            marked = true;
        }
    }
    marked
}

/// A linked file keeps the relocatable containers that went into it. Only their PTX still
/// matters, as a driver may link it again for another GPU.
fn note_linker_inputs(file: &mut [Module]) {
    let (inputs, mut outputs): (Vec<_>, Vec<_>) = file.iter_mut().partition(|m| m.relocatable);
    for input in inputs {
        input.linked_into_another = !outputs.is_empty();
        for output in &mut outputs {
            if !output.kernels.is_disjoint(&input.kernels) {
                let portable = input.entries.iter().filter(|e| e.kind != Kind::Cubin);
                output.linker_inputs.extend(portable.cloned());
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Module {
    pub place: SharedLocation,
    /// A copy of `place`, for callers that ask for one.
    location: OnceLock<Box<Location>>,
    pub entries: Vec<Candidate>,
    pub kernels: BTreeSet<String>,
    /// What is wrong with the container itself.
    pub damage: Option<String>,
    /// The entries, other than cubins, of the relocatable containers that it was linked from.
    pub linker_inputs: Vec<Candidate>,
    relocatable: bool,
    linked_into_another: bool,
}

impl Module {
    fn starting_with(object: &Object, place: SharedLocation) -> Self {
        let location = &object.entry.location;
        let mut module = Self {
            place,
            location: OnceLock::new(),
            entries: Vec::with_capacity(1),
            kernels: BTreeSet::new(),
            damage: None,
            linker_inputs: Vec::new(),
            relocatable: is_in_relocatable_section(location),
            linked_into_another: false,
        };
        module.add(object);
        module
    }

    fn add(&mut self, object: &Object) {
        self.entries.push(Candidate::of(object));
        let names = object.kernels.iter().flatten().map(|kernel| &kernel.name);
        self.kernels.extend(names.cloned());
    }

    fn shares_file_with(&self, other: &Self) -> bool {
        self.place.members() == other.place.members()
    }

    /// nvcc adds such a container to every program, with no PTX whatever the other ones have.
    fn is_empty(&self) -> bool {
        self.damage.is_none() && self.entries.iter().all(|entry| entry.empty)
    }
}

fn is_in_relocatable_section(location: &Location) -> bool {
    location.section.as_deref() == Some(RELOCATABLE_SECTION)
}

/// One entry that the driver may choose.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub kind: Kind,
    pub target: Option<Target>,
    /// The payload's architecture, where it is not the entry's.
    pub conflicting_target: Option<Target>,
    pub ptx_version: Option<CodeVersion>,
    pub toolkit: Option<CodeVersion>,
    /// Whether the driver has to unpack zstd. A bare frame is the program's to unpack.
    pub zstd: bool,
    pub grouped: bool,
    pub mercury: bool,
    /// Why nothing can be promised of it on any GPU.
    pub doubt: Option<String>,
    /// A sound cubin that defines no kernel and no variable.
    empty: bool,
}

impl Candidate {
    fn of(object: &Object) -> Self {
        let (entry, cubin) = (&object.entry, object.cubin.as_ref());
        let in_conflict = object.target_consistency == TargetConsistency::Conflict;
        Self {
            kind: entry.kind,
            target: entry.target,
            conflicting_target: object.payload_target.filter(|_| in_conflict),
            ptx_version: object.ptx.as_ref().and_then(|ptx| ptx.version),
            toolkit: cubin.and_then(|cubin| cubin.toolkit),
            zstd: entry.compression == Compression::Zstd && entry.header.is_some(),
            grouped: entry.location.group_member.is_some(),
            mercury: entry.header.as_ref().is_some_and(|header| header.mercury),
            doubt: doubt(object),
            empty: object.limitations.is_empty()
                && object.kernels.as_ref().is_some_and(Vec::is_empty)
                && cubin.is_some_and(|c| c.global_bytes == 0 && c.constant_banks.is_empty()),
        }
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

fn doubt(object: &Object) -> Option<String> {
    // The driver's own compiler determines the offset that the analyser cannot.
    let is_fault = |limitation: &&Limitation| limitation.code != Code::UndeterminedOffset;
    if let Some(fault) = object.limitations.iter().find(is_fault) {
        return Some(fault.message.clone());
    }
    let (cubin, ptx) = (object.cubin.as_ref(), object.ptx.as_ref());
    let unlinked = object.entry.kind == Kind::RelocatablePtx
        || is_in_relocatable_section(&object.entry.location)
        || cubin.is_some_and(|cubin| cubin.elf_type != Some(ElfType::Executable));
    let narrow = cubin.is_some_and(|cubin| cubin.elf_bits == 32)
        || ptx.is_some_and(|ptx| ptx.address_size == Some(32));
    if unlinked {
        Some("it has yet to be linked, so ask about the linker's output".to_owned())
    } else if narrow {
        Some("it is 32-bit code, and the tables are for 64-bit drivers".to_owned())
    } else {
        None
    }
}
