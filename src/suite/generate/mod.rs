//! Random valid modules from the real tools, against any reader.
//!
//! A module is drawn as a `model`. Its `text` and the right `answer` both follow from that, with no
//! code of the analyser's. A `trial` builds it and scores the subject, the `search` does so for
//! many, and `shrink` makes a small `case` of each kind of `disagreement`.

mod answer;
mod case;
mod disagreement;
mod draw;
mod extremes;
mod layout;
mod model;
mod random;
mod search;
mod shrink;
#[cfg(test)]
mod tests;
mod text;
mod toolchains;
mod trial;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use fatconf_producers::Toolbox;
use serde::Serialize;

use super::subject::{Grade, Subject, Support};
use super::{Error, limits, quote, write_whole};
use crate::report::Format;
use disagreement::{Disagreement, Symptom};
use model::{Module, Packing, Payload};
use search::{Search, Sighting};
use trial::Trial;

/// The version of the JSON of [`Generated`]. Fields are added without changing it.
const SCHEMA_VERSION: u32 = 1;

/// Which modules to generate, and for whom.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generation<'a> {
    /// The tools. Each is fetched when a module first needs it.
    pub toolbox: &'a Toolbox,
    /// The reader under test.
    pub subject: Subject,
    /// What it declares that it reads.
    pub support: Support,
    /// With one release of fatconf, the same seed gives the same modules on any machine.
    pub seed: u64,
    /// The number of the first module.
    pub first: u32,
    /// How many modules.
    pub count: u32,
    /// How many are tried at once. 0 is one for each processor.
    pub jobs: usize,
    /// Where the cases go. It is made only if there are some.
    pub folder: PathBuf,
}

/// What a generation is doing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress {
    /// It has tried this many modules.
    Tried(u32),
    /// It begins to shrink the module of this number.
    Shrinking(u64),
}

/// How a subject did on generated modules.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Generated {
    /// The version of this format.
    pub schema: u32,
    /// The subject's command. Null for the built-in analyser.
    pub subject: Option<String>,
    /// Whether something was compared, and nothing disagrees.
    pub passed: bool,
    /// The seed.
    pub seed: u64,
    /// How many modules were tried.
    pub modules: u32,
    /// Why those are fewer than were asked for, if they are.
    pub stopped: Option<String>,
    /// The kernels in them.
    pub kernels: usize,
    /// The parameters of those.
    pub parameters: usize,
    /// The facts that the subject gave, and that are right.
    pub confirmed_facts: usize,
    /// For each format, how many files got each result.
    pub inputs: BTreeMap<Format, BTreeMap<Grade, usize>>,
    /// The numbers of the modules with a disagreement.
    pub disagreeing: Vec<u64>,
    /// The modules on which the generator and NVIDIA's tools disagree, which is not a command's
    /// fault. When the analyser is the subject, they count as disagreeing.
    pub set_aside: Vec<u64>,
    /// A case for each kind of disagreement, the commonest first.
    pub shrunk: Vec<Shrunk>,
    /// The kinds that were over the limit on cases, and have none.
    pub kinds_without_case: usize,
}

/// One kind of disagreement, and its case.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Shrunk {
    /// How many modules show it.
    pub modules: u32,
    /// The number of the module that the case comes from.
    pub module: u64,
    /// The format of the case's fixture.
    pub input: Format,
    /// What is wrong there.
    pub summary: String,
    #[serde(flatten)]
    disagreement: Disagreement,
    /// Why the case may not be the smallest, if it may not be.
    pub not_shrunk: Option<&'static str>,
    /// The case file.
    pub case: PathBuf,
    /// The command that shows the disagreement.
    pub repeat: String,
}

impl Shrunk {
    /// The subject's result on the case. It has none where the generator and NVIDIA's tools disagree.
    pub fn result(&self) -> Option<Grade> {
        self.disagreement.result
    }
}

impl Generated {
    fn new(generation: &Generation<'_>) -> Self {
        Self {
            schema: SCHEMA_VERSION,
            subject: generation.subject.command_line().map(str::to_owned),
            seed: generation.seed,
            ..Self::default()
        }
    }
}

impl<'a> Generation<'a> {
    /// The first 100 modules of seed 1.
    pub fn new(toolbox: &'a Toolbox, subject: Subject, folder: impl Into<PathBuf>) -> Self {
        Self {
            toolbox,
            subject,
            support: Support::default(),
            seed: 1,
            first: 0,
            count: 100,
            jobs: 0,
            folder: folder.into(),
        }
    }

    /// Tries the modules, and writes the cases. It stops early for a subject that fails module
    /// after module, or keeps running out of time.
    pub fn run(&self, tell: impl Fn(Progress) + Sync) -> Result<Generated, Error> {
        self.support.validate()?;
        self.check_support()?;
        self.check_folder()?;
        let trial = Trial::new(self.toolbox, &self.subject, &self.support);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs)
            .build();
        let pool =
            pool.map_err(|cause| Error::Invalid(format!("cannot start threads: {cause}")))?;
        let Search {
            mut generated,
            sightings,
            error,
            ..
        } = pool.install(|| Search::run(self, &trial, &tell));
        // What was found before an error is still worth its cases.
        match error.filter(|_| sightings.is_empty()) {
            Some(error) if generated.modules == 0 => return Err(error),
            Some(_) => return Err(Error::Tool(generated.stopped.unwrap_or_default())),
            None => generated
                .stopped
                .take_if(|_| generated.modules == self.count),
        };
        let has_a_pass = (generated.inputs.values()).any(|it| it.contains_key(&Grade::Pass));
        generated.passed = has_a_pass && generated.disagreeing.is_empty();
        self.write_cases(
            &trial,
            sightings.into_values().collect(),
            &mut generated,
            &tell,
        )?;
        Ok(generated)
    }

    fn module(&self, number: u64) -> Module {
        draw::module(self.seed, number, &self.support.inputs)
    }

    fn check_support(&self) -> Result<(), Error> {
        let Support { inputs, kinds, .. } = &self.support;
        let takes = |format: Format| inputs.is_empty() || inputs.contains(&format);
        let lists = |payload: Payload| kinds.is_empty() || kinds.contains(&payload.kind());
        let takes_packed = Packing::FORMATS.into_iter().any(takes);
        let reads = |payload, bare| lists(payload) && (takes_packed || takes(bare));
        if reads(Payload::Ptx, Format::Ptx) || reads(Payload::Cubin, Format::Cubin) {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "no module has the declared inputs and kinds: they are ptx and cubin, bare or in {}",
            Packing::FORMATS.map(Format::name).join(", ")
        )))
    }

    /// A folder that cannot be had should not come to light after an hour's work.
    fn check_folder(&self) -> Result<(), Error> {
        let folder = std::path::absolute(&self.folder).map_err(Error::writing(&self.folder))?;
        let existing = folder
            .ancestors()
            .find(|it| fs::exists(it).unwrap_or(false));
        let probe = tempfile::tempfile_in(existing.unwrap_or(&folder));
        probe.map(drop).map_err(Error::writing(&self.folder))
    }

    fn write_cases(
        &self,
        trial: &Trial<'_>,
        mut sightings: Vec<Sighting>,
        generated: &mut Generated,
        tell: &impl Fn(Progress),
    ) -> Result<(), Error> {
        // One fault has several symptoms, so a case stands for all that it shows. With the commonest
        // first, a rare fault's case does not stand for a common fault too.
        sightings.sort_by_key(|sighting| Reverse(sighting.modules));
        let mut covered = HashSet::new();
        let last_deadline = Instant::now() + limits::ALL_SHRINKING_TIME;
        for sighting in sightings {
            if covered.contains(&sighting.disagreement.symptom) {
                continue;
            } else if generated.shrunk.len() == limits::GENERATED_CASES {
                generated.kinds_without_case += 1;
                continue;
            }
            tell(Progress::Shrinking(sighting.module));
            let deadline = last_deadline.min(Instant::now() + limits::SHRINKING_TIME);
            let namesakes = generated
                .shrunk
                .iter()
                .filter(|it| it.module == sighting.module);
            let case = self.case_path(sighting.module, namesakes.count());
            let (shrunk, shown) = self.write_case(trial, sighting, deadline, case)?;
            covered.extend(shown);
            generated.shrunk.push(shrunk);
        }
        Ok(())
    }

    fn case_path(&self, module: u64, earlier_cases: usize) -> PathBuf {
        let suffix = match earlier_cases {
            0 => String::new(),
            count => format!("-{}", count + 1),
        };
        (self.folder).join(format!("seed-{}-module-{module}{suffix}.yaml", self.seed))
    }

    /// Also returns every symptom that the case shows.
    fn write_case(
        &self,
        trial: &Trial<'_>,
        sighting: Sighting,
        deadline: Instant,
        case: PathBuf,
    ) -> Result<(Shrunk, Vec<Symptom>), Error> {
        let (mut module, mut disagreement) = (self.module(sighting.module), sighting.disagreement);
        let (form, mut shown) = (disagreement.form, Vec::new());
        let mut still_fails = |module: &Module| {
            // A step to a release that cannot be fetched is no reason to lose the case.
            let readings = trial.run(module, &[form]).into_iter().flatten();
            let all = Vec::from_iter(readings.flat_map(|it| it.disagreements));
            let Some(same) = all.iter().find(|it| it.symptom == disagreement.symptom) else {
                return false;
            };
            disagreement = same.clone();
            shown = all.into_iter().map(|it| it.symptom).collect();
            true
        };
        const OUT_OF_TIME: &str = "shrinking ran out of time";
        let not_shrunk = if Instant::now() >= deadline {
            Some(OUT_OF_TIME)
        } else if !still_fails(&module) {
            Some("it did not fail in this way a second time")
        } else {
            (!shrink::shrink(&mut module, form, deadline, still_fails)).then_some(OUT_OF_TIME)
        };
        let summary = disagreement.to_string();
        let about = format!(
            "From module {} of `fatconf generate --seed {}`, which showed this. {}",
            sighting.module,
            self.seed,
            summary.lines().next().unwrap_or_default()
        );
        let text = case::yaml(&module, form, &about, &trial.expectation(&module, form));
        write_whole(&case, text.as_bytes())?;
        let command = ["fatconf repro".to_owned(), quote(&case.to_string_lossy())].into_iter();
        let command = command
            .chain(self.subject.arguments())
            .chain(self.support.arguments());
        let shrunk = Shrunk {
            modules: sighting.modules,
            module: sighting.module,
            input: module.format(form),
            summary,
            disagreement,
            not_shrunk,
            case,
            repeat: Vec::from_iter(command).join(" "),
        };
        Ok((shrunk, shown))
    }
}
