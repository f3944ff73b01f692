//! Shrinks an input while it keeps showing a failure: from a wheel to a library, a container, an
//! entry and a payload, and from PTX to one kernel and the fewest parameters.

mod carve;
mod criterion;
mod pack;
mod ptx;
mod shrink;

use std::collections::HashSet;

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::analyser::Source;
use crate::report::{Format, Kind, named_enum};
use crate::suite::Error;
use carve::Members;
use criterion::Trial;
use shrink::shrink;

pub use criterion::Criterion;

/// A smaller input with the same failure.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reduction {
    /// The smallest input that was found, which may be the original.
    pub source: Source,
    /// The failure, in words.
    pub failure: String,
    /// Each stage that made progress.
    pub steps: Vec<Step>,
    /// How many times the command was run.
    pub trials: usize,
}

impl Reduction {
    /// The usual extension for the result's format.
    pub fn extension(&self) -> &'static str {
        extension(&self.source)
    }
}

/// One stage's result.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// What was cut down.
    pub stage: Stage,
    /// What was kept, in words.
    pub kept: String,
    /// The size after it.
    pub bytes: usize,
}

named_enum! {
    /// What a reduction cuts down, in order.
    Stage {
        /// A wheel or an archive, to one file in it.
        Member = "member",
        /// A file, to some of its fatbinary containers.
        Containers = "containers",
        /// Containers, to some of their entries.
        Entries = "entries",
        /// Anything, to one bare payload.
        Payload = "payload",
        /// PTX, to some of its functions and parameters.
        Ptx = "ptx",
    }
}

/// What came of trying to reduce an input.
#[derive(Debug)]
pub enum Outcome {
    /// The failure was confirmed.
    Reduced(Reduction),
    /// The input does not show the failure, for this reason.
    NoFailure(String),
}

/// Confirms the failure, then shrinks the input. If the subject does not take the input's format,
/// the failure is confirmed on a part that it does take. Commands only ever see copies. `progress`
/// hears of each trial.
pub fn reduce(
    source: Source,
    mut criterion: Criterion,
    mut progress: impl FnMut(),
) -> Result<Outcome, Error> {
    let file_name = plain_name(&source.input(false).path, &source);
    let is_taken = criterion.takes(&source);
    let failure = match is_taken.then(|| criterion.try_on(source.bytes(), &file_name)) {
        None => None,
        Some(trial) => match trial? {
            Trial::Shows(failure) => Some(failure),
            Trial::Lacks(why) => return Ok(Outcome::NoFailure(why)),
        },
    };
    let mut reducer = Reducer {
        best: source,
        file_name,
        criterion,
        rejected: HashSet::new(),
        failure,
        progress: &mut progress,
        trials: is_taken.into(),
    };
    let mut steps = Vec::new();
    for &stage in Stage::ALL {
        steps.extend(reducer.run(stage)?);
    }
    let Some(failure) = reducer.failure else {
        let why = match reducer.best.input(false).format {
            Format::Folder => "no file with GPU code in the folder shows the failure",
            _ => "the subject differs from the analyser in no part that it takes",
        };
        return Ok(Outcome::NoFailure(why.to_owned()));
    };
    Ok(Outcome::Reduced(Reduction {
        source: reducer.best,
        failure,
        steps,
        trials: reducer.trials,
    }))
}

struct Reducer<'a> {
    best: Source,
    file_name: String,
    criterion: Criterion,
    /// Digests of the candidates that lost the failure.
    rejected: HashSet<[u8; 32]>,
    /// None while `best` is an input of a format that the subject does not take.
    failure: Option<String>,
    progress: &'a mut dyn FnMut(),
    trials: usize,
}

impl Reducer<'_> {
    /// None if the stage made no progress.
    fn run(&mut self, stage: Stage) -> Result<Option<Step>, Error> {
        let whole = self.best.clone();
        let file = whole.bytes();
        let kept = match stage {
            Stage::Member => self.member(&whole),
            Stage::Containers => self.fewest(stage, carve::containers(&whole), |kept| {
                pack::containers(file, kept)
            }),
            Stage::Entries => self.fewest(stage, carve::entries(&whole), |kept| {
                pack::entries(file, kept)
            }),
            Stage::Payload => self.payload(&whole),
            Stage::Ptx => self.ptx(&whole),
        }?;
        let bytes = self.best.bytes().len();
        let kept = kept.filter(|_| self.best.bytes() != file);
        Ok(kept.map(|kept| Step { stage, kept, bytes }))
    }

    fn member(&mut self, whole: &Source) -> Result<Option<String>, Error> {
        let members = Members::of(whole)?;
        for (names, path) in members.smallest_first() {
            let Ok(member) = Source::open(path) else {
                continue;
            };
            let shows = if self.criterion.takes(&member) {
                let name = plain_name(names.last().map_or("", String::as_str), &member);
                self.adopt(member, name)?
            } else {
                self.try_bytes(pack::containers(
                    member.bytes(),
                    &carve::containers(&member),
                ))?
            };
            if shows {
                return Ok(Some(match names {
                    [] => "its content, decompressed".to_owned(),
                    _ => names.join(": "),
                }));
            }
        }
        Ok(None)
    }

    fn fewest<T: Clone>(
        &mut self,
        stage: Stage,
        parts: Vec<T>,
        join: impl Fn(&[T]) -> Vec<u8>,
    ) -> Result<Option<String>, Error> {
        let count = parts.len();
        // If all the parts together lose the failure, it lies in what was around them.
        if count == 0 || !self.try_bytes(join(&parts))? {
            return Ok(None);
        }
        let kept = shrink(parts, 1, |kept| self.try_bytes(join(kept)))?;
        Ok(Some(format!("{} of {count} {stage}", kept.len())))
    }

    fn payload(&mut self, whole: &Source) -> Result<Option<String>, Error> {
        let mut outcome = Ok(None);
        carve::payloads(whole, |kind, payload| {
            // Unpacking can make a payload larger, but only PTX can be cut down after that.
            let is_gain = kind == Kind::Ptx
                || payload.len() < self.best.bytes().len()
                || self.failure.is_none();
            if is_gain {
                let found = self.try_bytes(payload);
                outcome = found.map(|found| found.then(|| format!("the bare {kind}")));
            }
            !matches!(outcome, Ok(None))
        });
        outcome
    }

    fn ptx(&mut self, whole: &Source) -> Result<Option<String>, Error> {
        let Some(lone) = carve::lone_ptx(whole) else {
            return Ok(None);
        };
        let kept = ptx::reduce(lone.text, |text| match &lone.entry {
            Some(entry) => self.try_bytes(pack::ptx(whole.bytes(), entry, lone.compression, text)?),
            None => self.try_bytes(text.to_vec()),
        })?;
        Ok(Some(kept))
    }

    fn try_bytes(&mut self, bytes: Vec<u8>) -> Result<bool, Error> {
        let Ok(candidate) = Source::from_bytes("candidate", bytes) else {
            return Ok(false);
        };
        // Some readers go by the extension.
        let name = match extension(&candidate) {
            same if same == extension(&self.best) => self.file_name.clone(),
            other => format!("input.{other}"),
        };
        self.adopt(candidate, name)
    }

    /// Makes the candidate the best so far, if it shows the failure.
    fn adopt(&mut self, candidate: Source, file_name: String) -> Result<bool, Error> {
        if !self.criterion.takes(&candidate) {
            return Ok(false);
        }
        if candidate.bytes() == self.best.bytes() {
            return Ok(true);
        }
        let digest = Sha256::digest(candidate.bytes()).into();
        if self.rejected.contains(&digest) {
            return Ok(false);
        }
        self.trials += 1;
        (self.progress)();
        let Trial::Shows(failure) = self.criterion.try_on(candidate.bytes(), &file_name)? else {
            self.rejected.insert(digest);
            return Ok(false);
        };
        (self.best, self.file_name, self.failure) = (candidate, file_name, Some(failure));
        Ok(true)
    }
}

/// The name that a command sees. It may reach a shell, so none of `path` is copied into it. Some
/// readers go by the extension, so a well-known one is kept where the format alone would not tell.
fn plain_name(path: &str, source: &Source) -> String {
    const WELL_KNOWN: [&str; 7] = ["so", "o", "whl", "exe", "pyd", "lib", "bin"];
    let last = (path.rsplit('.')).find(|part| part.parse::<u32>().is_err());
    let known = WELL_KNOWN.into_iter().find(|known| Some(*known) == last);
    format!("input.{}", known.unwrap_or_else(|| extension(source)))
}

fn extension(source: &Source) -> &'static str {
    let format = source.input(false).format;
    match format {
        Format::Fatbin | Format::Cubin | Format::Ptx | Format::Elf | Format::Zip => format.name(),
        Format::LtoIr => "ltoir",
        Format::TileIr => "tilebc",
        Format::Zstd => "zst",
        Format::Pe => "dll",
        Format::Coff => "obj",
        Format::Archive => "a",
        Format::Tar | Format::Xz | Format::Offload => format.name(),
        Format::Gzip => "gz",
        Format::Bzip2 => "bz2",
        Format::CompilerIr => "bc",
        Format::Unopened | Format::Folder => "bin",
    }
}
