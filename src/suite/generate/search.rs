//! Tries modules in parallel, and counts them in order, so that the number of threads changes no
//! result.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::disagreement::{Disagreement, Side, Symptom};
use super::model::{Form, Module};
use super::trial::{Reading, Trial};
use super::{Generated, Generation, Progress};
use crate::suite::subject::Grade;
use crate::suite::{Error, limits};

/// The modules that show one symptom.
pub struct Sighting {
    pub modules: u32,
    /// The one with the fewest facts, which is the quickest to shrink.
    pub module: u64,
    size: usize,
    pub disagreement: Disagreement,
}

pub struct Search {
    pub generated: Generated,
    pub sightings: IndexMap<Symptom, Sighting>,
    /// Why a module could not be tried. No later one is counted.
    pub error: Option<Error>,
    /// The modules that were done before an earlier one.
    waiting: BTreeMap<u64, Result<Tried, Error>>,
    failed_in_a_row: u32,
    timed_out: u32,
}

struct Tried {
    kernels: usize,
    parameters: usize,
    objects: usize,
    readings: Vec<Reading>,
}

impl Tried {
    fn of(trial: &Trial<'_>, module: &Module) -> Result<Self, Error> {
        let mut readings = trial.run(module, &Form::ALL)?;
        // The packed form has the faults of what is in it, and adds nothing by showing them again.
        let signs = (readings.iter().flat_map(|it| &it.disagreements))
            .filter(|it| it.form != Form::Packed)
            .map(|it| it.symptom.sign.clone());
        let signs = Vec::from_iter(signs);
        for reading in &mut readings {
            (reading.disagreements)
                .retain(|it| it.form != Form::Packed || !signs.contains(&it.symptom.sign));
        }
        Ok(Self {
            kernels: module.kernels().count(),
            parameters: module.kernels().map(|(_, it)| it.parameters.len()).sum(),
            objects: module.payloads(Form::Packed).len(),
            readings,
        })
    }
}

impl Search {
    pub fn run(
        generation: &Generation<'_>,
        trial: &Trial<'_>,
        tell: &(impl Fn(Progress) + Sync),
    ) -> Self {
        let search = Mutex::new(Self {
            generated: Generated::new(generation),
            sightings: IndexMap::new(),
            error: None,
            waiting: BTreeMap::new(),
            failed_in_a_row: 0,
            timed_out: 0,
        });
        let lock = || search.lock().unwrap_or_else(PoisonError::into_inner);
        let first = u64::from(generation.first);
        let numbers = first..first + u64::from(generation.count);
        (numbers.take_while(|_| !lock().has_stopped()).par_bridge()).for_each(|number| {
            let tried = Tried::of(trial, &generation.module(number));
            let mut search = lock();
            search.waiting.insert(number, tried);
            search.count_those_due(first);
            tell(Progress::Tried(search.generated.modules));
        });
        search.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn has_stopped(&self) -> bool {
        self.generated.stopped.is_some()
    }

    fn count_those_due(&mut self, first: u64) {
        while !self.has_stopped() {
            let number = first + u64::from(self.generated.modules);
            match self.waiting.remove(&number) {
                Some(Ok(tried)) => self.count(number, tried),
                Some(Err(error)) => {
                    self.generated.stopped =
                        Some(format!("module {number} could not be tried: {error}"));
                    self.error = Some(error);
                }
                None => return,
            }
        }
    }

    fn count(&mut self, number: u64, tried: Tried) {
        let generated = &mut self.generated;
        generated.modules += 1;
        generated.kernels += tried.kernels;
        generated.parameters += tried.parameters;
        let (mut has_failed, mut shown) = (false, IndexMap::new());
        for reading in tried.readings {
            generated.confirmed_facts += reading.confirmed_facts;
            if let Some(grade) = reading.grade {
                let grades = generated.inputs.entry(reading.format).or_default();
                *grades.entry(grade).or_default() += 1;
                has_failed |= grade.is_failure();
                self.timed_out += u32::from(grade == Grade::Timeout);
            }
            for disagreement in reading.disagreements {
                let is_ours = matches!(disagreement.symptom.side, Side::Oracle | Side::Producer);
                if !(is_ours && generated.subject.is_some()) {
                    has_failed = true;
                    shown
                        .entry(disagreement.symptom.clone())
                        .or_insert(disagreement);
                } else if generated.set_aside.last() != Some(&number) {
                    generated.set_aside.push(number);
                }
            }
        }
        generated.disagreeing.extend(has_failed.then_some(number));
        let size = (tried.kernels + tried.parameters) * tried.objects;
        for (symptom, disagreement) in shown {
            let known = self.sightings.get(&symptom);
            let modules = known.map_or(0, |it| it.modules) + 1;
            if known.is_none_or(|it| size < it.size) {
                let sighting = Sighting {
                    modules,
                    module: number,
                    size,
                    disagreement,
                };
                self.sightings.insert(symptom, sighting);
            } else {
                self.sightings[&symptom].modules = modules;
            }
        }
        self.failed_in_a_row = if has_failed {
            self.failed_in_a_row + 1
        } else {
            0
        };
        if self.failed_in_a_row >= limits::FAILED_MODULES_IN_A_ROW {
            generated.stopped = Some(format!("{} modules in a row failed", self.failed_in_a_row));
        } else if self.timed_out >= limits::TIMED_OUT_MODULES {
            generated.stopped = Some(format!(
                "the subject ran out of time on {} modules",
                self.timed_out
            ));
        }
    }
}
