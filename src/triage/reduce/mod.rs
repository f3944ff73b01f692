//! Shrinks an input while it keeps showing a failure: from a wheel to a library, a container, an
//! entry, a payload and one kernel. From there it can write a case that holds nothing of the input.

mod archive;
mod blueprint;
mod carve;
mod criterion;
mod cubin;
mod limits;
mod pack;
mod ptx;
mod rebuild;
mod sample;
mod shrink;
mod signature;
mod source;
mod text;

use std::collections::HashSet;

use fatconf_producers::process::ScratchDir;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::analyser::Source;
use crate::report::{Format, Kind, named_enum};
use crate::suite::Error;
use archive::Member;
use carve::Members;
use criterion::Trial;
use cubin::Cubin;
use shrink::shrink;

pub use criterion::Criterion;
pub use rebuild::Rebuilt;
pub use source::{ReducedSource, reduce_source};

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
    criterion: Criterion,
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
        /// A cubin, to some of its kernels and device functions.
        Functions = "functions",
        /// Source code that is compiled for each trial, to some of its statements.
        Source = "source",
    }
}

/// What came of trying to reduce an input.
#[derive(Debug)]
#[expect(
    clippy::large_enum_variant,
    reason = "a box would change the released API"
)]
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
    criterion: Criterion,
    mut progress: impl FnMut(),
) -> Result<Outcome, Error> {
    let mut reducer = Reducer {
        file_name: plain_name(&source.input(false).path, &source),
        best: source,
        criterion,
        rejected: HashSet::new(),
        failure: None,
        progress: &mut progress,
        trials: 0,
    };
    let mut steps = Vec::from_iter(reducer.sample()?);
    if steps.is_empty() && reducer.criterion.takes(&reducer.best) {
        reducer.trials += 1;
        match (reducer.criterion).try_on(reducer.best.bytes(), &reducer.file_name)? {
            Trial::Shows(failure) => reducer.failure = Some(failure),
            Trial::Lacks(why) => return Ok(Outcome::NoFailure(why)),
        }
    }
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
        criterion: reducer.criterion,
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
            Stage::Functions => self.functions(&whole),
            Stage::Source => Ok(None),
        }?;
        let bytes = self.best.bytes().len();
        let kept = kept.filter(|_| self.best.bytes() != file);
        Ok(kept.map(|kept| Step { stage, kept, bytes }))
    }

    /// Tries a large input in parts, since a report on all of it would take gigabytes.
    fn sample(&mut self) -> Result<Option<Step>, Error> {
        let whole = self.best.clone();
        if self.criterion.is_command() || whole.bytes().len() <= limits::WHOLE_INPUT_BYTES {
            return Ok(None);
        }
        let kept = sample::find(&whole, |batch| self.try_bytes(batch))?;
        let (stage, bytes) = (Stage::Entries, self.best.bytes().len());
        Ok(kept.map(|kept| Step { stage, kept, bytes }))
    }

    /// A long list is halved first. A short one is halved only if no member shows the failure alone.
    fn member(&mut self, whole: &Source) -> Result<Option<String>, Error> {
        let copies = Members::of(whole)?;
        let mut members = Vec::from_iter(copies.smallest_first());
        let (count, format) = (members.len(), whole.input(false).format);
        if count > limits::MEMBERS_TRIED_IN_TURN {
            members = self.halve(members, format)?;
        }
        for &(names, path) in &members {
            let Ok(member) = Source::open(path) else {
                continue;
            };
            let shows = if self.criterion.takes(&member) {
                let name = plain_name(names.last().map_or("", String::as_str), &member);
                self.adopt(member, name)?
            } else {
                self.try_bytes(containers_of(&member))?
            };
            if shows {
                return Ok(Some(match names {
                    [] => "its content, decompressed".to_owned(),
                    _ => names.join(": "),
                }));
            }
        }
        if (2..=limits::MEMBERS_TRIED_IN_TURN).contains(&count) {
            members = self.halve(members, format)?;
        }
        Ok(Some(format!("{} of {count} members", members.len())))
    }

    fn halve<'m>(
        &mut self,
        members: Vec<Member<'m>>,
        format: Format,
    ) -> Result<Vec<Member<'m>>, Error> {
        if !self.try_members(&members, format)? {
            return Ok(members);
        }
        shrink(members, 1, |kept| self.try_members(kept, format))
    }

    /// Tries them in a new archive, or else their containers joined.
    fn try_members(&mut self, members: &[Member<'_>], format: Format) -> Result<bool, Error> {
        let folder = ScratchDir::new().map_err(Error::writing(&std::env::temp_dir()))?;
        let path = folder.path().join("members");
        let write = if format == Format::Archive {
            archive::write_ar
        } else {
            archive::write_zip
        };
        write(&path, members).map_err(Error::writing(&path))?;
        match Source::open(&path) {
            Ok(archive) if self.criterion.takes(&archive) => self.try_source(archive),
            _ => {
                let members = members
                    .iter()
                    .filter_map(|(_, path)| Source::open(path).ok());
                self.try_bytes(members.flat_map(|member| containers_of(&member)).collect())
            }
        }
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
            // A bare payload can be larger than its compressed entry. That is worth it only for
            // PTX, which a later stage shrinks, or while the subject has not accepted any input.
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
        let Some(lone) = carve::lone(whole).filter(|lone| lone.kind != Kind::Cubin) else {
            return Ok(None);
        };
        let holds = |text: &[u8]| self.try_bytes(pack::replacing(whole.bytes(), &lone, text)?);
        Ok(Some(ptx::reduce(lone.payload.clone(), holds)?.1))
    }

    fn functions(&mut self, whole: &Source) -> Result<Option<String>, Error> {
        let lone = carve::lone(whole);
        let Some((lone, cubin)) = lone
            .as_ref()
            .and_then(|it| Some((it, Cubin::read(&it.payload)?)))
        else {
            return Ok(None);
        };
        let (all, faults) = (
            cubin.functions(),
            ptx::faults(&lone.payload).unwrap_or_default(),
        );
        let kept = shrink(all.clone(), 1, |kept| {
            let cut = cubin.with_only(kept);
            let is_sound = ptx::faults(&cut).is_some_and(|now| now.is_subset(&faults));
            Ok::<_, Error>(is_sound && self.try_bytes(pack::replacing(whole.bytes(), lone, &cut)?)?)
        })?;
        Ok(Some(format!("{} of {} functions", kept.len(), all.len())))
    }

    fn try_bytes(&mut self, bytes: Vec<u8>) -> Result<bool, Error> {
        Source::from_bytes("candidate", bytes).map_or(Ok(false), |it| self.try_source(it))
    }

    fn try_source(&mut self, candidate: Source) -> Result<bool, Error> {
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
        if candidate.bytes() == self.best.bytes() && self.failure.is_some() {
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

fn containers_of(source: &Source) -> Vec<u8> {
    pack::containers(source.bytes(), &carve::containers(source))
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
