//! Which entry of a module the driver takes, and what becomes of it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::fit::Fit;
use super::module::{Candidate, Module};
use super::needs::{Needs, Obstacle};
use super::tables::ZSTD_FLOOR;
use super::{Choice, Driver, Gpu, LoadError, LoadVerdict, ModulePrediction, Outcome};
use crate::report::{Kind, Limitation, Suffix};

pub(super) fn judge(module: &Module, gpu: Gpu, driver: Option<Driver>) -> ModulePrediction<'_> {
    let load = Load {
        module,
        gpu,
        driver,
    };
    let chosen = load.choose();
    let ruling = match (&module.damage, chosen) {
        (Some(damage), _) => Ruling::unknown(format!("the container is damaged: {damage}")),
        (None, Some((_, entry))) => load.with(entry),
        (None, None) => load.without_an_entry(),
    };
    ModulePrediction {
        gpu,
        location: None,
        place: Some(&module.place),
        outcome: Outcome {
            verdict: ruling.verdict,
            error: ruling.error,
            oldest_driver: (chosen.filter(|(_, entry)| entry.doubt.is_none()))
                .and_then(|(_, entry)| Needs::of(entry, gpu).oldest_driver()),
        },
        chosen: chosen.map(|(index, entry)| Choice {
            index,
            kind: entry.kind,
            target: entry.target,
        }),
        reason: ruling.reason,
        remedy: ruling.remedy,
        kernels: &module.kernels,
    }
}

/// Stands for whatever modules the damage hides.
pub(super) fn unread(damage: &Limitation, gpu: Gpu) -> ModulePrediction<'static> {
    static NO_KERNELS: BTreeSet<String> = BTreeSet::new();
    ModulePrediction {
        gpu,
        location: None,
        place: None,
        outcome: Outcome::UNKNOWN,
        chosen: None,
        reason: format!("part of the input could not be read: {}", damage.message),
        remedy: None,
        kernels: &NO_KERNELS,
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
}

/// One module, handed to one driver for one GPU.
struct Load<'a> {
    module: &'a Module,
    gpu: Gpu,
    driver: Option<Driver>,
}

impl<'a> Load<'a> {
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
        let name = chosen.describe();
        let Some(obstacle) = self.obstacle(chosen) else {
            return self.accepted(chosen);
        };
        let ruling = match (obstacle, self.fallback(chosen)) {
            (Obstacle::Doubt(why), _) => {
                Ruling::unknown(format!("the {name} is chosen, but {why}"))
            }
            (Obstacle::Refusal(error, why), None) => {
                Ruling::fails(error, format!("the {name} is chosen, but {why}"))
            }
            (Obstacle::Refusal(_, why), Some(other)) => Ruling::unknown(format!(
                "the {name} is chosen, but {why}; whether the {} is tried next is not confirmed",
                other.describe()
            )),
        };
        Ruling {
            remedy: self.remedy(chosen),
            ..ruling
        }
    }

    fn accepted(&self, chosen: &Candidate) -> Ruling {
        let name = chosen.describe();
        let lacks_zstd = (self.driver).is_some_and(|driver| !driver.reaches(ZSTD_FLOOR));
        if lacks_zstd && self.module.entries.iter().any(|entry| entry.zstd) {
            return Ruling {
                remedy: Some(format!("update the driver to {ZSTD_FLOOR} or later")),
                ..Ruling::unknown(format!(
                    "the {name} is chosen, but other entries use zstd, for which a driver before \
                     {ZSTD_FLOOR} may refuse the whole container"
                ))
            };
        }
        if let Some((rival, doubt)) = self.unsound_rival() {
            let rival = rival.describe();
            return Ruling::unknown(format!(
                "the {rival} may be chosen before the {name}: {doubt}"
            ));
        }
        match chosen.kind {
            Kind::Cubin => Ruling::new(LoadVerdict::Cubin, format!("the {name} is loaded")),
            _ => Ruling::new(LoadVerdict::Jit, format!("the driver compiles the {name}")),
        }
    }

    /// An entry whose own fault leaves open whether it suits. The driver may take it and fail.
    fn unsound_rival(&self) -> Option<(&'a Candidate, &'a str)> {
        self.module.entries.iter().find_map(|entry| {
            let competes = matches!(entry.kind, Kind::Cubin | Kind::Ptx | Kind::Unknown)
                && matches!(Fit::of(entry, self.gpu), Fit::Unconfirmed(_));
            Some((entry, entry.doubt.as_deref().filter(|_| competes)?))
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
        Ruling {
            remedy: Some(format!("rebuild with {}", gencode(gpu))),
            ..ruling
        }
    }

    /// Such as "cubin for sm_80, sm_90 and PTX for sm_90".
    fn inventory(&self) -> String {
        let mut kinds: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for entry in &self.module.entries {
            (kinds.entry(entry.kind_name()).or_default()).extend(entry.target);
        }
        let lists = kinds.into_iter().rev().map(|(kind, targets)| {
            let targets = Vec::from_iter(targets.iter().map(ToString::to_string));
            format!("{kind} for {}", targets.join(", "))
        });
        Vec::from_iter(lists).join(" and ")
    }

    fn obstacle(&self, entry: &Candidate) -> Option<Obstacle> {
        let doubt = entry.doubt.clone().map(Obstacle::Doubt);
        doubt.or_else(|| Needs::of(entry, self.gpu).obstacle(self.driver))
    }

    /// Another entry that might load, if the driver went on after refusing the chosen one.
    fn fallback(&self, chosen: &Candidate) -> Option<&'a Candidate> {
        self.module.entries.iter().find(|&entry| {
            !std::ptr::eq(entry, chosen)
                && Fit::of(entry, self.gpu) != Fit::No
                && !matches!(self.obstacle(entry), Some(Obstacle::Refusal(..)))
        })
    }

    fn remedy(&self, chosen: &Candidate) -> Option<String> {
        if chosen.doubt.is_some() {
            return None;
        }
        let needs = Needs::of(chosen, self.gpu);
        let update = match needs.oldest_driver() {
            Some(driver) => format!("update the driver to {driver} or later"),
            None => "update the driver".to_owned(),
        };
        let rebuild = match needs.obstacle(self.driver)? {
            Obstacle::Doubt(_) => return needs.oldest_driver().map(|_| update),
            Obstacle::Refusal(Some(LoadError::InvalidImage), _) => {
                "pack with --compress-mode=speed or none".to_owned()
            }
            Obstacle::Refusal(Some(_), _) => format!("add a cubin with {}", gencode(self.gpu)),
            Obstacle::Refusal(None, _) => "rebuild with an older CUDA major release".to_owned(),
        };
        Some(format!("{update}, or {rebuild}"))
    }
}

fn gencode(gpu: Gpu) -> String {
    format!("-gencode arch=compute_{},code={}", gpu.number, gpu.target())
}
