//! An input's modules, by the file that they are in.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::candidate::Trial;
use super::module::{Module, drop_linker_inputs};
use super::{Driver, Gpu, ModulePrediction, Prediction, rules};
use crate::report::{Code, Limitation, Object, Report, SharedLocation};

/// A module's place is its first entry, which starts this far after damage to its container's header.
const HEADER_REACH: u64 = 16;

/// What the loading rules need to know about an input.
#[derive(Clone, Debug)]
pub struct Modules {
    libraries: Vec<Library>,
    /// Damage that lies in no library, and may hide one.
    unread: Vec<Limitation>,
    skipped: usize,
}

/// One innermost file that has code. A program may load it without the others.
#[derive(Clone, Debug)]
pub struct Library {
    members: Arc<[Arc<str>]>,
    modules: Vec<Module>,
    /// Damage that lies in no module, and may hide one.
    unread: Vec<Limitation>,
}

impl Modules {
    /// The declared modules of a report.
    pub fn of(report: &Report) -> Self {
        let declared = (report.objects.iter()).filter(|object| object.entry.location.declared);
        Self::of_objects(declared, &report.limitations)
    }

    pub(super) fn of_objects<'a>(
        objects: impl IntoIterator<Item = &'a Object>,
        limitations: &[Limitation],
    ) -> Self {
        let mut gathered = Gathered::default();
        objects.into_iter().for_each(|object| gathered.add(object));
        gathered.finish(limitations)
    }

    /// Whether there is neither GPU code nor damage that could hide some.
    pub fn is_empty(&self) -> bool {
        self.libraries.is_empty() && self.unread.is_empty()
    }

    /// Whether no damage lies in a module that is judged, or may hide one.
    pub fn is_read_in_full(&self) -> bool {
        self.unread().next().is_none() && self.modules().all(|it| it.unread_part().is_none())
    }

    /// The files that have code, in the input's order.
    pub fn libraries(&self) -> &[Library] {
        &self.libraries
    }

    /// What happens on this GPU. With no driver given, one that is new enough is assumed.
    pub fn predict(&self, gpu: Gpu, driver: Option<Driver>) -> Prediction<'_> {
        let mut prediction = self.predict_shared(gpu, driver);
        for (judged, module) in prediction.modules.iter_mut().zip(self.modules()) {
            judged.location = Some(module.location());
        }
        prediction
    }

    /// Like [`predict`](Self::predict), but gives each module's `place` and no `location`, so that
    /// memory does not grow with the length of the members' names.
    pub fn predict_shared(&self, gpu: Gpu, driver: Option<Driver>) -> Prediction<'_> {
        predict(self.modules(), self.unread(), gpu, driver)
    }

    /// How many containers are not judged, because no launch depends on them: the device
    /// linker's inputs beside its output, and cubins with no kernel or variable beside others.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// Keeps the files whose path passes the test. Damage elsewhere stays, as it may hide one.
    pub(crate) fn retain_libraries(&mut self, keeps: impl Fn(&[Arc<str>]) -> bool) {
        self.libraries.retain(|library| keeps(&library.members));
    }

    /// Leaves out the damage in files whose path passes the test.
    pub(crate) fn forget_damage_in(&mut self, is_left_out: impl Fn(&[String]) -> bool) {
        self.unread.retain(|damage| !is_left_out(&damage.members));
    }

    /// Keeps the modules whose kernels pass the test.
    pub(crate) fn retain_modules(&mut self, keeps: impl Fn(&BTreeSet<String>) -> bool) {
        for library in &mut self.libraries {
            library.modules.retain(|module| keeps(&module.kernels));
        }
        self.drop_libraries_without_code();
    }

    /// The positions of the objects whose PTX this driver would hand to its compiler.
    pub(crate) fn to_compile(&self, gpu: Gpu, driver: Option<Driver>) -> Vec<usize> {
        let chosen = self
            .modules()
            .filter_map(|it| rules::to_compile(it, gpu, driver));
        chosen.map(|entry| entry.object).collect()
    }

    /// Takes what ptxas said of each object, by its position.
    pub(crate) fn note_trials(&mut self, mut trials_of: impl FnMut(usize) -> Vec<Trial>) {
        let modules = self.libraries.iter_mut().flat_map(|it| &mut it.modules);
        for entry in modules.flat_map(|module| &mut module.entries) {
            if let Some(ptx) = &mut entry.ptx {
                ptx.trials.extend(trials_of(entry.object));
            }
        }
    }

    pub(super) fn modules(&self) -> impl Iterator<Item = &Module> {
        self.libraries.iter().flat_map(|library| &library.modules)
    }

    pub(super) fn unread(&self) -> impl Iterator<Item = &Limitation> {
        let in_libraries = self.libraries.iter().flat_map(|library| &library.unread);
        in_libraries.chain(&self.unread)
    }

    fn drop_libraries_without_code(&mut self) {
        let emptied = self.libraries.extract_if(.., |it| it.modules.is_empty());
        self.unread
            .extend(emptied.flat_map(|library| library.unread));
    }
}

impl Library {
    /// Its path through wheels and archives. Empty for the input itself.
    pub fn members(&self) -> &[Arc<str>] {
        &self.members
    }

    /// What happens to it alone, as [`Modules::predict_shared`] gives it.
    pub fn predict(&self, gpu: Gpu, driver: Option<Driver>) -> Prediction<'_> {
        predict(self.modules.iter(), self.unread.iter(), gpu, driver)
    }

    /// Marks the container that the damage is in or follows, or else the file.
    fn mark_damaged(&mut self, damage: &Limitation) {
        let is_of_container = !matches!(
            damage.code,
            Code::MalformedHost | Code::UnreadableMember | Code::UnopenedMember
        );
        let end = damage.offset.saturating_add(HEADER_REACH);
        let module = self.modules.iter_mut().rfind(|it| it.place.offset() <= end);
        match module.filter(|_| is_of_container) {
            Some(module) => _ = module.damage.get_or_insert_with(|| damage.message.clone()),
            None => self.unread.push(damage.clone()),
        }
    }
}

pub(super) fn unread_message(damage: &Limitation) -> String {
    let place = damage.members.last().map_or("the input", String::as_str);
    format!("part of {place} could not be read: {}", damage.message)
}

fn predict<'a>(
    modules: impl Iterator<Item = &'a Module>,
    unread: impl Iterator<Item = &'a Limitation>,
    gpu: Gpu,
    driver: Option<Driver>,
) -> Prediction<'a> {
    let judged = modules.map(|module| rules::judge(module, gpu, driver));
    let unread = unread.map(|damage| ModulePrediction::unread(damage, gpu));
    Prediction::of(gpu, judged.chain(unread).collect())
}

/// Takes an input's objects one by one, so that no caller has to keep them all.
#[derive(Default)]
pub(crate) struct Gathered {
    libraries: Vec<Library>,
    objects: usize,
}

impl Gathered {
    /// Adds an object to its container's module, or starts a new one.
    pub(crate) fn add(&mut self, object: &Object) {
        let (location, position) = (&object.entry.location, self.objects);
        self.objects += 1;
        let last = (self.libraries.last_mut()).and_then(|library| library.modules.last_mut());
        let previous = match last {
            Some(last)
                if location
                    .container
                    .is_some_and(|it| last.place.container() == Some(it)) =>
            {
                return last.add(object, position);
            }
            last => last.map(|last| &last.place),
        };
        let mut module = Module::at(location, SharedLocation::after(previous, location));
        module.add(object, position);
        let members = module.place.members();
        match self.libraries.last_mut() {
            Some(last) if Arc::ptr_eq(&last.members, members) => last.modules.push(module),
            _ => self.libraries.push(Library {
                members: Arc::clone(members),
                modules: vec![module],
                unread: Vec::new(),
            }),
        }
    }

    /// `limitations` are those that belong to no object.
    pub(crate) fn finish(self, limitations: &[Limitation]) -> Modules {
        let mut all = Modules {
            libraries: self.libraries,
            unread: Vec::new(),
            skipped: 0,
        };
        let found = all.modules().count();
        for damage in limitations {
            // An archive can hold several members of one name.
            let has_it = |it: &&mut Library| it.modules[0].place.is_in(&damage.members);
            let libraries = all.libraries.iter_mut().filter(has_it);
            if libraries.map(|it| it.mark_damaged(damage)).count() == 0 {
                all.unread.push(damage.clone());
            }
        }
        (all.libraries.iter_mut()).for_each(|library| drop_linker_inputs(&mut library.modules));
        if !all.modules().all(Module::is_empty) {
            for library in &mut all.libraries {
                library.modules.retain(|module| !module.is_empty());
            }
            all.drop_libraries_without_code();
        }
        all.skipped = found - all.modules().count();
        all
    }
}
