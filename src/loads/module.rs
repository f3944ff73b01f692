//! Modules: the containers and bare payloads that a driver is handed, one at a time.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::Gpu;
use super::candidate::{Candidate, DoubtSource, is_in_relocatable_section};
use super::fit::Fit;
use crate::report::{Kind, Location, Object, SharedLocation, Target};

#[derive(Clone, Debug)]
pub(super) struct Module {
    pub place: SharedLocation,
    /// A copy of `place`, for callers that ask for one.
    location: OnceLock<Box<Location>>,
    pub entries: Vec<Candidate>,
    /// Those of its entries, PTX spelled `compute_80`.
    pub targets: BTreeSet<Target>,
    pub kernels: BTreeSet<String>,
    pub has_zstd: bool,
    /// What is wrong with the container itself.
    pub damage: Option<String>,
    /// The entries, other than cubins, of the relocatable containers that it was linked from.
    pub linker_inputs: Vec<Candidate>,
    /// For relocatable code that a device link left out: the targets of that link.
    pub missed_by_link: Option<BTreeSet<Target>>,
    relocatable: bool,
}

impl Module {
    pub(super) fn at(location: &Location, place: SharedLocation) -> Self {
        Self {
            place,
            location: OnceLock::new(),
            entries: Vec::with_capacity(1),
            targets: BTreeSet::new(),
            kernels: BTreeSet::new(),
            has_zstd: false,
            damage: None,
            linker_inputs: Vec::new(),
            missed_by_link: None,
            relocatable: is_in_relocatable_section(location),
        }
    }

    pub(super) fn add(&mut self, object: &Object, position: usize) {
        let entry = Candidate::of(object, position);
        self.targets.extend(entry.code());
        self.has_zstd |= entry.zstd;
        self.entries.push(entry);
        for kernel in object.kernels.iter().flatten() {
            if !self.kernels.contains(&kernel.name) {
                self.kernels.insert(kernel.name.clone());
            }
        }
    }

    pub(super) fn location(&self) -> &Location {
        (self.location).get_or_init(|| self.place.to_location().into())
    }

    /// nvcc makes such a container for each source file without kernels, and one for the program.
    /// It takes a cubin to tell, as the report does not list the variables of PTX.
    pub(super) fn is_empty(&self) -> bool {
        self.damage.is_none()
            && self.entries.iter().all(|entry| entry.is_empty)
            && self.entries.iter().any(|entry| entry.kind == Kind::Cubin)
    }

    /// True also where they could not be read.
    pub(super) fn may_have_kernels(&self) -> bool {
        !self.kernels.is_empty()
            || self.damage.is_some()
            || self.entries.iter().any(|entry| entry.kernel_ids.is_none())
    }

    /// What could not be read of it. LTO-IR never is, which changes no verdict of a linked module.
    pub(super) fn unread_part(&self) -> Option<&str> {
        let entries = self
            .entries
            .iter()
            .filter(|entry| entry.kind != Kind::LtoIr);
        let mut doubts = entries.filter_map(|entry| entry.doubt.as_ref());
        let doubt =
            doubts.find(|it| matches!(it.source, DoubtSource::Unread | DoubtSource::Grammar));
        (self.damage.as_deref()).or(doubt.map(|doubt| doubt.reason.as_str()))
    }

    /// Whether a device link for these targets could take any of its entries.
    fn can_be_linked_for(&self, targets: &BTreeSet<Target>) -> bool {
        let mut gpus = targets.iter().map(|target| Gpu {
            number: target.number,
        });
        gpus.any(|gpu| self.entries.iter().any(|it| Fit::of(it, gpu) != Fit::No))
    }
}

/// A linked file keeps the relocatable containers that went into it, which are dropped here. Only
/// their PTX still matters, as a driver may link it again for another GPU. One that the link had
/// the wrong target for stays: its kernels are lost.
pub(super) fn drop_linker_inputs(file: &mut Vec<Module>) {
    if file.iter().all(|module| module.relocatable) {
        return;
    }
    let (inputs, mut outputs): (Vec<_>, Vec<_>) = file.iter_mut().partition(|m| m.relocatable);
    let mut without_kernels = outputs.iter().filter(|output| !output.may_have_kernels());
    let is_link = |output: &&&mut Module| output.entries.iter().all(|it| it.kind == Kind::Cubin);
    let empty_link = (without_kernels.rfind(is_link)).map(|it| it.targets.clone());
    for input in inputs {
        let mut is_linked = false;
        for output in &mut outputs {
            if !output.kernels.is_disjoint(&input.kernels) {
                let portable = input.entries.iter().filter(|e| e.kind != Kind::Cubin);
                output.linker_inputs.extend(portable.cloned());
                is_linked = true;
            }
        }
        // The linker also drops kernels that the host code never names, which is no fault.
        let is_lost = !is_linked && !input.kernels.is_empty();
        let link = (empty_link.as_ref()).filter(|it| is_lost && !input.can_be_linked_for(it));
        input.missed_by_link = link.cloned();
    }
    file.retain(|module| !module.relocatable || module.missed_by_link.is_some());
}
