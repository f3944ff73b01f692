//! The analyser against a live cuobjdump and live compilers, on any input.
//!
//! cuobjdump first walks each innermost file on its own (`walks`), so that an entry that the
//! analyser misses shows. Its entries are paired with the analyser's list (`plan`). Then the
//! analyser opens each object, which is compared at once and dropped (`judge`). PTX and Tile IR are
//! compiled at that point.

mod carve;
mod judge;
mod ledger;
mod plan;
mod result;
mod sample;
mod walks;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::Path;

use super::compiler::Compilers;
pub(super) use carve::container_header;
use fatconf_oracles::{Cuobjdump, Dump, Facts};
use fatconf_producers::process::ScratchDir;
use fatconf_producers::{Toolbox, Trust};
pub use result::{
    Agreement, Agreement as Verdict, Census, Checked, Compiler, Counts, Difference, FileCensus,
    Method, Sample, Tally, Workaround,
};
use tempfile::NamedTempFile;

use crate::analyser::{self, Listed, Source};
use crate::report::Code;
pub use crate::report::field::Topic;
use ledger::Ledger;
use plan::Plan;

/// How thorough a check is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which cubins have their parameters and launch bounds compared, and which modules are compiled.
    pub sampling: Sampling,
    /// Chooses the sample.
    pub seed: u64,
    /// The number of workers. The default is one for each core. Results never depend on it.
    pub jobs: Option<NonZeroUsize>,
}

/// Which cubins get the slow `-elf` dump, and which PTX and Tile IR modules are compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sampling {
    /// As many as take seconds: up to 32 cubins of 64 MiB together, and 32 modules of 4 MiB.
    #[default]
    Quick,
    /// This many of each, whatever their size.
    Count(usize),
    /// Every one.
    All,
}

/// Why an input could not be checked. A refusal by cuobjdump is no such reason.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The analyser does not read the input.
    #[error(transparent)]
    Input(#[from] analyser::Error),
    /// The input is past one of the analyser's limits, so it is not unpacked for cuobjdump.
    #[error("too large to check: {0}")]
    TooLarge(String),
    /// cuobjdump could not be run or understood.
    #[error(transparent)]
    Oracle(#[from] fatconf_oracles::Error),
    /// A temporary file could not be written, or a thread started.
    #[error("cannot prepare the input for cuobjdump")]
    Scratch(#[from] io::Error),
}

/// Compares what the analyser and cuobjdump say about a file, or about standard input for `-`.
/// `on_object` is called as each object has been compared.
pub fn check(
    path: &Path,
    cuobjdump: &Cuobjdump,
    options: &Options,
    on_object: impl FnMut(),
) -> Result<Checked, Error> {
    compare(path, Oracle::new(cuobjdump, None)?, options, on_object)
}

/// Like [`check`], and holds PTX and Tile IR to the toolbox's compilers. A compiler that cannot be
/// fetched leaves its facts uncompared, with that reason.
pub fn check_with_compilers(
    path: &Path,
    cuobjdump: &Cuobjdump,
    toolbox: &Toolbox,
    options: &Options,
    on_object: impl FnMut(),
) -> Result<Checked, Error> {
    let compilers = Compilers::new(toolbox, Trust::Untrusted);
    compare(
        path,
        Oracle::new(cuobjdump, Some(compilers))?,
        options,
        on_object,
    )
}

fn compare(
    path: &Path,
    oracle: Oracle,
    options: &Options,
    mut on_object: impl FnMut(),
) -> Result<Checked, Error> {
    let source = Source::open(path)?;
    let reading = analyser::Options {
        digests: true,
        jobs: options.jobs,
        ..analyser::Options::default()
    };
    let listed = list(&source, &reading)?;
    let on_disk = Some(path).filter(|path| *path != Path::new("-") && path.is_file());
    let walks = walks::walk(&oracle, &source, on_disk, &listed, options.jobs)?;
    let plan = Plan::new(&listed, &walks, options, oracle.compilers.is_some());

    let workarounds = walks.iter().filter_map(|walk| walk.workaround.clone());
    let mut ledger = Ledger::new(source.input(false), plan.sample, workarounds.collect());
    for (members, entry) in &plan.missed {
        ledger.add_missed(members, entry);
    }
    let mut failure = None;
    let summary = source.stream(
        &reading,
        |found| judge::judge(&oracle, &plan, &found),
        |judged| match judged {
            Ok(judged) => {
                ledger.add(judged);
                on_object();
                ControlFlow::Continue(())
            }
            Err(error) => {
                failure = Some(error);
                ControlFlow::Break(())
            }
        },
    );
    source.check_finished(&summary.limitations)?;
    failure.map_or_else(|| Ok(ledger.finish(&summary.limitations)), Err)
}

fn list(source: &Source, reading: &analyser::Options) -> Result<Vec<Listed>, Error> {
    let mut listed = Vec::new();
    let (_, limitations) = source.list(&reading.keeping(analyser::Keeps::EachObject), |object| {
        listed.push(object);
        ControlFlow::Continue(())
    });
    source.check_finished(&limitations)?;
    let mut limitations = limitations.into_iter();
    match limitations.find(|limitation| limitation.code == Code::LimitExceeded) {
        Some(limitation) => Err(Error::TooLarge(limitation.message)),
        None => Ok(listed),
    }
}

/// cuobjdump, with a folder for the pieces of input that it is handed.
struct Oracle {
    cuobjdump: Cuobjdump,
    compilers: Option<Compilers>,
    scratch: ScratchDir,
}

impl Oracle {
    fn new(cuobjdump: &Cuobjdump, compilers: Option<Compilers>) -> io::Result<Self> {
        let scratch = ScratchDir::new()?;
        let cuobjdump = cuobjdump.clone().with_scratch_in(scratch.path());
        Ok(Self {
            cuobjdump,
            compilers,
            scratch,
        })
    }

    /// Every dump, but the slow `-elf` only if asked.
    fn ask(&self, file: &Path, with_elf: bool) -> Result<Facts, Error> {
        let dumps = Dump::ALL.iter().copied();
        let dumps: Vec<_> = dumps
            .filter(|&dump| with_elf || dump != Dump::Elf)
            .collect();
        Ok(self.cuobjdump.record_only(file, &dumps)?.facts()?)
    }

    /// No more than it takes to learn how far the walk gets.
    fn ask_for_entries(&self, file: &Path) -> Result<Facts, Error> {
        Ok(self.cuobjdump.record_only(file, &[])?.facts()?)
    }

    fn new_file(&self) -> io::Result<NamedTempFile> {
        NamedTempFile::new_in(self.scratch.path())
    }

    fn file_of(&self, pieces: &[&[u8]]) -> io::Result<NamedTempFile> {
        let mut file = self.new_file()?;
        pieces.iter().try_for_each(|piece| file.write_all(piece))?;
        Ok(file)
    }
}
