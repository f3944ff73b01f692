//! Hands the PTX that a driver would compile to the ptxas of that driver's CUDA release.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use fatconf_process::{Ending, Limits, ScratchDir, ToolCommand};
use fatconf_producers::{Tool, ToolError, Toolbox};
use rayon::prelude::*;

use crate::analyser::{self, Found, Source};
use crate::loads::{Driver, Gpu, Modules, Trial, TrialAnswer};
use crate::report::{Kind, Search, Target};

/// For one module, unless `FATCONF_BUILD_SECONDS` sets another time.
const COMPILE_TIME: Duration = Duration::from_secs(15 * 60);

/// Why ptxas could not be asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CompileError {
    /// No release stands for the driver. It says what is missing.
    #[error("no ptxas of {0} is pinned; `fatconf tools list` shows those that are")]
    NotPinned(String),
    /// The release could not be fetched.
    #[error(transparent)]
    Tool(#[from] ToolError),
    /// The input could not be read again.
    #[error(transparent)]
    Input(#[from] analyser::Error),
    /// It could not be started.
    #[error("cannot run ptxas: {0}")]
    Start(io::Error),
}

#[derive(Clone)]
struct Ptxas {
    version: String,
    program: PathBuf,
}

/// One module's PTX, for one GPU.
struct Job {
    object: usize,
    text: Vec<u8>,
    target: Target,
    gpu: Gpu,
}

impl Modules {
    /// Compiles the PTX that would be chosen on each GPU. Later predictions for these GPUs and this
    /// driver follow ptxas. `source` and `search` are those that the modules were read with.
    pub fn compile(
        &mut self,
        (source, search): (&Source, Search),
        (gpus, driver): (&[Gpu], Option<Driver>),
        toolbox: &Toolbox,
        progress: impl Fn() + Sync,
    ) -> Result<(), CompileError> {
        let (mut wanted, mut compilers) = (BTreeMap::<_, Vec<_>>::new(), HashMap::new());
        for &gpu in gpus {
            let objects = self.to_compile(gpu, driver);
            if !objects.is_empty() {
                compilers.insert(gpu, Ptxas::standing_for(gpu, driver, toolbox)?);
            }
            (objects.into_iter()).for_each(|object| wanted.entry(object).or_default().push(gpu));
        }
        let limits = Limits::for_tool(toolbox.settings().build_time.unwrap_or(COMPILE_TIME));
        let attempt = |job: Job| {
            let ptxas = &compilers[&job.gpu];
            let trial = Trial {
                gpu: job.gpu,
                driver,
                compiler: ptxas.version.clone(),
                answer: ptxas.ask(&job, &limits).map_err(CompileError::Start)?,
            };
            progress();
            Ok((job.object, trial))
        };
        let mut trials = HashMap::<_, Vec<_>>::new();
        in_batches(source, search, wanted, |jobs| {
            let answers: Result<Vec<_>, CompileError> = jobs.into_par_iter().map(attempt).collect();
            for (object, trial) in answers? {
                trials.entry(object).or_default().push(trial);
            }
            Ok(())
        })?;
        self.note_trials(|object| trials.remove(&object).unwrap_or_default());
        Ok(())
    }
}

/// Reads the input again, and hands on a few jobs for each core at a time, so that not all PTX is
/// in memory at once. `wanted` has the GPUs for each object's position.
fn in_batches(
    source: &Source,
    search: Search,
    mut wanted: BTreeMap<usize, Vec<Gpu>>,
    mut run: impl FnMut(Vec<Job>) -> Result<(), CompileError>,
) -> Result<(), CompileError> {
    if wanted.is_empty() {
        return Ok(());
    }
    let text = |found: Found<'_>| {
        let text = found
            .payload
            .filter(|_| found.object.entry.kind == Kind::Ptx)?;
        Some((text.to_vec(), found.object.payload_target))
    };
    let (mut positions, mut jobs, mut result) = (0.., Vec::new(), Ok(()));
    let summary = source.stream(&super::options(search), text, |ptx| {
        let chosen = positions.next().and_then(|it| wanted.remove_entry(&it));
        if let Some(((object, gpus), (text, own))) = chosen.zip(ptx) {
            jobs.extend(gpus.into_iter().map(|gpu| Job {
                object,
                text: text.clone(),
                target: Target::sm(gpu.target().number, own.and_then(|own| own.suffix)),
                gpu,
            }));
        }
        if wanted.is_empty() || jobs.len() >= 4 * rayon::current_num_threads() {
            result = run(std::mem::take(&mut jobs));
        }
        match wanted.is_empty() || result.is_err() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    source.check_finished(&summary.limitations)?;
    result
}

impl Ptxas {
    fn standing_for(
        gpu: Gpu,
        driver: Option<Driver>,
        toolbox: &Toolbox,
    ) -> Result<Self, CompileError> {
        let too_old = || CompileError::NotPinned("so old a driver".to_owned());
        let release = gpu.compiler(driver).ok_or_else(too_old)?;
        let mut versions = toolbox.pins().versions(Tool::Ptxas).into_iter();
        let version = versions.rfind(|version| version.starts_with(&format!("{release}.")));
        let version = version.ok_or_else(|| CompileError::NotPinned(format!("CUDA {release}")))?;
        let program = toolbox.fetch(Tool::Ptxas, &version)?;
        Ok(Self { version, program })
    }

    fn ask(&self, job: &Job, limits: &Limits) -> io::Result<TrialAnswer> {
        let folder = ScratchDir::new()?;
        fs::write(folder.path().join("module.ptx"), &job.text)?;
        let mut command = ToolCommand::new(&self.program, folder.path());
        let target = job.target.to_string();
        command.args([
            "--gpu-name",
            &target,
            "module.ptx",
            "--output-file",
            "module.cubin",
        ]);
        let finished = command.run(limits)?;
        let message = finished.message();
        // ptxas 12.0 can die of a signal after it has refused.
        let is_refusal = |line: &&str| line.contains("error   :") || line.contains("fatal   :");
        let refusal = message.lines().find(is_refusal);
        // A full disk or a limit of ours is no fault of the PTX.
        let is_of_machine =
            |line: &&str| line.contains("emory allocation") || line.contains("module.cubin");
        Ok(
            match (finished.ending, refusal.filter(|line| !is_of_machine(line))) {
                (Ending::Exited(0), _) => TrialAnswer::Compiled,
                (_, Some(line)) => TrialAnswer::Refused(tidy(line)),
                (ending, None) => TrialAnswer::Unfinished(ending.to_string()),
            },
        )
    }
}

/// `ptxas module.ptx, line 4; error   : Why` becomes `line 4: Why`.
fn tidy(line: &str) -> String {
    let (head, why) = line.split_once("   : ").unwrap_or(("", line));
    let place = head
        .find("line ")
        .and_then(|at| head[at..].split(';').next());
    match place {
        Some(place) => format!("{place}: {why}"),
        None => why.to_owned(),
    }
}
