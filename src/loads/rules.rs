//! Which entry of a module the driver takes, and what becomes of it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::candidate::{Candidate, DoubtSource, TrialAnswer};
use super::fit::Fit;
use super::module::Module;
use super::needs::{Needs, Obstacle};
use super::ptx::Flaw;
use super::{Choice, Driver, Gpu, LoadError, LoadVerdict, ModulePrediction, Outcome};
use crate::report::{Kind, Suffix, Target};

pub(super) fn judge(module: &Module, gpu: Gpu, driver: Option<Driver>) -> ModulePrediction<'_> {
    if let Some((driver, last)) = driver.zip(gpu.last_driver())
        && !gpu.is_kept_by(driver)
    {
        return dropped(judge(module, gpu, Some(last)), driver, last);
    }
    let load = Load::new(module, gpu, driver);
    let chosen = load.choose();
    let ruling = match (&module.damage, &module.missed_by_link, chosen) {
        (Some(damage), ..) => Ruling::unknown(format!("the container is damaged: {damage}")),
        (_, Some(link), _) => load.missed_by(link),
        (.., Some((_, entry))) => load.with(entry),
        (.., None) => load.without_an_entry(),
    };
    ModulePrediction {
        gpu,
        location: None,
        place: Some(&module.place),
        outcome: Outcome {
            verdict: ruling.verdict,
            error: ruling.error,
            oldest_driver: chosen.and_then(|(_, entry)| load.oldest_driver(entry)),
        },
        chosen: chosen.map(|(index, entry)| Choice {
            index,
            kind: entry.kind,
            target: entry.target,
        }),
        reason: ruling.reason,
        remedy: ruling.remedy,
        for_other_gpus: module.missed_by_link.is_none()
            && ruling.error == Some(LoadError::NoBinaryForGpu),
        targets: &module.targets,
        kernels: &module.kernels,
        entries: Entries(&module.entries),
    }
}

/// The module's PTX that the driver would hand to its compiler, if it gets that far.
pub(super) fn to_compile(module: &Module, gpu: Gpu, driver: Option<Driver>) -> Option<&Candidate> {
    let load = Load::new(module, gpu, driver);
    let (_, entry) = load.choose()?;
    let gets_there = entry.kind == Kind::Ptx
        && module.damage.is_none()
        && driver.is_none_or(|driver| gpu.is_kept_by(driver))
        && (entry.doubt.as_ref()).is_none_or(|doubt| doubt.source == DoubtSource::Grammar)
        && load.needs(entry).obstacle(load.driver).is_none();
    gets_there.then_some(entry)
}

/// `at_last` is what happens with the last driver that has the GPU.
fn dropped(at_last: ModulePrediction<'_>, driver: Driver, last: Driver) -> ModulePrediction<'_> {
    let mut remedy = format!("use a driver of branch {last}");
    remedy.extend(at_last.remedy.iter().map(|more| format!(", and {more}")));
    let is_explained = at_last.outcome.verdict != LoadVerdict::Fails || at_last.remedy.is_some();
    ModulePrediction {
        outcome: Outcome {
            verdict: LoadVerdict::Fails,
            error: at_last.outcome.error.filter(|_| at_last.for_other_gpus),
            ..at_last.outcome
        },
        reason: format!(
            "driver {driver} has dropped GPU {}, whose last branch is {last}",
            at_last.gpu
        ),
        remedy: is_explained.then_some(remedy),
        for_other_gpus: false,
        ..at_last
    }
}

/// A module's entries. Two predictions that differ in nothing else are equal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entries<'a>(pub &'a [Candidate]);

impl PartialEq for Entries<'_> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

struct Ruling {
    verdict: LoadVerdict,
    error: Option<LoadError>,
    reason: String,
    remedy: Option<String>,
}

impl Ruling {
    fn new(verdict: LoadVerdict, reason: String) -> Self {
        Self {
            verdict,
            error: None,
            reason,
            remedy: None,
        }
    }

    fn unknown(reason: String) -> Self {
        Self::new(LoadVerdict::Unknown, reason)
    }

    fn fails(error: Option<LoadError>, reason: String) -> Self {
        Self {
            error,
            ..Self::new(LoadVerdict::Fails, reason)
        }
    }

    fn with_remedy(self, remedy: Option<String>) -> Self {
        Self { remedy, ..self }
    }
}

/// One module, handed to one driver for one GPU.
pub(super) struct Load<'a> {
    pub module: &'a Module,
    pub gpu: Gpu,
    pub driver: Option<Driver>,
}

impl<'a> Load<'a> {
    fn new(module: &'a Module, gpu: Gpu, driver: Option<Driver>) -> Self {
        Self {
            module,
            gpu,
            driver: gpu.driver_or_last(driver),
        }
    }

    /// A cubin before PTX, then the nearest architecture. Of equals, a cubin without Mercury
    /// sections, and then the first cubin but the last PTX.
    fn choose(&self) -> Option<(usize, &'a Candidate)> {
        let entries = self.module.entries.iter().enumerate();
        let fitting = entries.filter(|(_, entry)| Fit::of(entry, self.gpu) == Fit::Yes);
        fitting.max_by_key(|&(index, entry)| {
            let is_cubin = entry.kind == Kind::Cubin;
            let nearness = entry.target.map(|target| {
                let exact = target.suffix == Some(Suffix::Architecture);
                (target.number, exact, target.suffix.is_some())
            });
            let first_cubin = is_cubin.then_some(Reverse(index));
            let linked = entry.kind != Kind::RelocatablePtx;
            (is_cubin, linked, nearness, !entry.mercury, first_cubin)
        })
    }

    fn with(&self, chosen: &Candidate) -> Ruling {
        let Some(obstacle) = self.obstacle(chosen) else {
            return self.accepted(chosen);
        };
        let name = chosen.describe();
        let ruling = match obstacle {
            Obstacle::Doubt(why) => Ruling::unknown(format!("the {name} is chosen, but {why}")),
            Obstacle::Refusal(error, why) => match self.fallback(chosen) {
                None => Ruling::fails(error, format!("the {name} is chosen, but {why}")),
                Some(other) => Ruling::unknown(format!(
                    "the {name} is chosen, but {why}; whether the {} is tried next is not confirmed",
                    other.describe()
                )),
            },
        };
        ruling.with_remedy(self.remedy(chosen))
    }

    fn accepted(&self, chosen: &Candidate) -> Ruling {
        let name = chosen.describe();
        if let Some((rival, doubt)) = self.unsound_rival() {
            let rival = rival.describe();
            return Ruling::unknown(format!(
                "the {rival} may be chosen before the {name}: {doubt}"
            ));
        }
        if chosen.kind == Kind::Cubin {
            return Ruling::new(LoadVerdict::Cubin, format!("the {name} is loaded"));
        }
        let reason = match chosen.trial(self.gpu, self.driver) {
            Some(trial) => format!(
                "the driver compiles the {name}, as ptxas {} did",
                trial.compiler
            ),
            None => format!("the driver compiles the {name}, whose bodies were not checked"),
        };
        Ruling::new(LoadVerdict::Jit, reason)
    }

    /// An entry whose own fault leaves open whether it suits. The driver may take it and fail.
    fn unsound_rival(&self) -> Option<(&'a Candidate, &'a str)> {
        self.module.entries.iter().find_map(|entry| {
            let doubt = entry.doubt.as_ref()?;
            let competes = matches!(entry.kind, Kind::Cubin | Kind::Ptx | Kind::Unknown)
                && matches!(Fit::of(entry, self.gpu), Fit::Unconfirmed(_));
            competes.then_some((entry, doubt.reason.as_str()))
        })
    }

    fn without_an_entry(&self) -> Ruling {
        let gpu = self.gpu;
        let unconfirmed = self.module.entries.iter().find_map(|entry| {
            let Fit::Unconfirmed(why) = Fit::of(entry, gpu) else {
                return None;
            };
            Some(format!("the {} may suit {gpu}: {why}", entry.describe()))
        });
        let relinked = || {
            let mut inputs = self.module.linker_inputs.iter();
            let name = inputs.find(|e| Fit::of(e, gpu) != Fit::No)?.describe();
            Some(format!(
                "no entry suits {gpu}, but the driver may link again from the relocatable {name}"
            ))
        };
        let ruling = match unconfirmed.or_else(relinked) {
            Some(reason) => Ruling::unknown(reason),
            None => {
                let reason = format!(
                    "nothing suits {gpu}: the module has only {}",
                    self.inventory()
                );
                Ruling::fails(Some(LoadError::NoBinaryForGpu), reason)
            }
        };
        ruling.with_remedy(Some(self.add_a_cubin()))
    }

    /// Where the link's empty cubin loads, a launch does not find its kernel. That error is not
    /// one of loading.
    fn missed_by(&self, link: &BTreeSet<Target>) -> Ruling {
        let link_loads = link
            .iter()
            .any(|&target| super::cubin_runs_on(target, self.gpu));
        let reason = format!(
            "its kernels are on no GPU: they were compiled to {}, but the device link was for {}",
            self.inventory(),
            listed(link),
        );
        Ruling::fails((!link_loads).then_some(LoadError::NoBinaryForGpu), reason)
            .with_remedy(Some(self.link_as_compiled()))
    }

    /// Such as "cubin for sm_80, sm_90 and PTX for sm_90".
    fn inventory(&self) -> String {
        let mut kinds: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for entry in &self.module.entries {
            (kinds.entry(entry.kind_name()).or_default()).extend(entry.target);
        }
        let lists = kinds.iter().rev();
        let lists = lists.map(|(kind, targets)| format!("{kind} for {}", listed(targets)));
        Vec::from_iter(lists).join(" and ")
    }

    pub(super) fn needs(&self, entry: &Candidate) -> Needs {
        Needs::of(entry, self.module, self.gpu)
    }

    /// The flaws of PTX that this driver's compiler minds.
    pub(super) fn flaws<'e>(&self, entry: &'e Candidate) -> impl Iterator<Item = &'e Flaw> {
        entry
            .flaws()
            .iter()
            .filter(|flaw| flaw.holds_for(self.driver))
    }

    /// What ptxas said, where it was asked, overrules what the tables say of PTX.
    fn obstacle(&self, entry: &Candidate) -> Option<Obstacle> {
        if let Some(trial) = entry.trial(self.gpu, self.driver) {
            let ptxas = format!("ptxas {}", trial.compiler);
            return match &trial.answer {
                TrialAnswer::Compiled => None,
                TrialAnswer::Refused(words) => Some(Obstacle::Refusal(
                    Some(LoadError::InvalidPtx),
                    format!("{ptxas} refuses it: {words}"),
                )),
                TrialAnswer::Unfinished(why) => Some(Obstacle::Doubt(format!("{ptxas} {why}"))),
            };
        }
        if let Some(doubt) = &entry.doubt {
            return Some(Obstacle::Doubt(doubt.reason.clone()));
        }
        let flaws = self.flaws(entry).map(|flaw| Some(flaw.obstacle.clone()));
        Obstacle::gravest(
            [self.needs(entry).obstacle(self.driver)]
                .into_iter()
                .chain(flaws),
        )
    }

    /// Another entry that might load, if the driver went on after refusing the chosen one.
    fn fallback(&self, chosen: &Candidate) -> Option<&'a Candidate> {
        self.module.entries.iter().find(|&entry| {
            !std::ptr::eq(entry, chosen)
                && Fit::of(entry, self.gpu) != Fit::No
                && !matches!(self.obstacle(entry), Some(Obstacle::Refusal(..)))
        })
    }

    /// The oldest driver from which every one that has the GPU is known to load the entry.
    pub(super) fn oldest_driver(&self, entry: &Candidate) -> Option<Driver> {
        let trial = entry.trial(self.gpu, self.driver);
        let is_refused = trial.is_some_and(|trial| !matches!(trial.answer, TrialAnswer::Compiled));
        if entry.doubt.is_some() || is_refused && self.flaws(entry).next().is_none() {
            return None;
        }
        let needs = self.needs(entry);
        let mut oldest = needs.oldest_driver()?;
        for flaw in entry.flaws() {
            oldest = oldest.max(flaw.gone_from()?);
        }
        Some(oldest).filter(|&it| self.gpu.is_kept_by(it) && needs.obstacle(Some(it)).is_none())
    }
}

fn listed(targets: &BTreeSet<Target>) -> String {
    Vec::from_iter(targets.iter().map(ToString::to_string)).join(", ")
}
