//! Holds `loads` to the pinned releases of ptxas, each standing for the driver of its CUDA release.
#![cfg(feature = "suite")]

mod fixtures;
mod tables;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use fatconf::analyser::{Options, Source};
use fatconf::loads::{Driver, Gpu, LoadVerdict, Outcome, predict};
use fatconf::report::{Report, Suffix};
use fatconf_process::{Limits, ScratchDir, ToolCommand};
use fatconf_producers::{Tool, Toolbox};
use rayon::prelude::*;

struct Ptxas {
    version: String,
    program: PathBuf,
    driver: Driver,
    /// The GPUs that it builds for and that its driver has not dropped.
    gpus: Vec<Gpu>,
}

/// PTX text, as the analyser read it.
struct Module {
    name: String,
    text: Vec<u8>,
    report: Report,
}

/// One module, release and GPU.
type Question<'a> = (&'a Module, &'a Ptxas, Gpu);

fn releases() -> Vec<Ptxas> {
    let toolbox = Toolbox::from_env().unwrap();
    let release = |version: String| {
        let program = toolbox.fetch(Tool::Ptxas, &version).unwrap();
        let driver = Driver::for_cuda(&version).unwrap();
        let mut ptxas = Ptxas {
            version,
            program,
            driver,
            gpus: Vec::new(),
        };
        let help = ptxas.run(&["--help"], b"").1;
        // The compilers of CUDA 11.5 to 11.8 still build for Kepler, which their drivers lack.
        let is_kepler = |gpu: &Gpu| number(*gpu).starts_with('3');
        let builds_for = |gpu: &Gpu| help.contains(&format!("'sm_{}'", number(*gpu)));
        ptxas.gpus = Gpu::known()
            .filter(|gpu| builds_for(gpu) && !is_kepler(gpu))
            .collect();
        ptxas
    };
    toolbox
        .pins()
        .versions(Tool::Ptxas)
        .into_iter()
        .map(release)
        .collect()
}

fn number(gpu: Gpu) -> String {
    gpu.to_string().replace('.', "")
}

impl Ptxas {
    fn run(&self, arguments: &[&str], text: &[u8]) -> (bool, String) {
        let folder = ScratchDir::new().unwrap();
        fs::write(folder.path().join("k.ptx"), text).unwrap();
        let mut command = ToolCommand::new(&self.program, folder.path());
        command.args(arguments);
        let finished = command
            .run(&Limits::for_tool(Duration::from_secs(900)))
            .unwrap();
        let printed = [&finished.stdout[..], &finished.stderr].concat();
        (
            finished.succeeded(),
            String::from_utf8_lossy(&printed).into_owned(),
        )
    }

    /// Whether it compiles for the GPU, and ptxas's words. PTX with a suffix needs one on the GPU.
    fn compiles(&self, module: &Module, gpu: Gpu) -> (bool, String) {
        let suffix = match module.report.objects[0]
            .entry
            .target
            .and_then(|it| it.suffix)
        {
            Some(Suffix::Architecture) => "a",
            Some(_) => "f",
            None => "",
        };
        let target = format!("sm_{}{suffix}", number(gpu));
        self.run(&["-O0", "--gpu-name", &target, "k.ptx"], &module.text)
    }
}

impl Module {
    fn new(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Option<Self> {
        let (name, text) = (name.into(), text.into());
        let report = Source::from_bytes(&name, text.clone())
            .ok()?
            .inspect(&Options::default());
        Some(Self { name, text, report })
    }

    fn outcome(&self, ptxas: &Ptxas, gpu: Gpu) -> Outcome {
        predict(&self.report, gpu, Some(ptxas.driver))
    }
}

/// Asks ptxas each question that `loads` has an answer to, and returns how many those are.
#[track_caller]
fn assert_agreement(questions: &[Question<'_>]) -> usize {
    let is_answered = |(module, ptxas, gpu): &&Question<'_>| {
        module.outcome(ptxas, *gpu).verdict != LoadVerdict::Unknown
    };
    let answered = Vec::from_iter(questions.iter().filter(is_answered));
    let disagreements = answered.par_iter().filter_map(|&&(module, ptxas, gpu)| {
        let (outcome, (compiles, words)) =
            (module.outcome(ptxas, gpu), ptxas.compiles(module, gpu));
        let (name, version) = (&module.name, &ptxas.version);
        let words = words
            .lines()
            .find(|line| !line.contains("warning"))
            .unwrap_or("compiles");
        (compiles != (outcome.verdict == LoadVerdict::Jit)).then(|| {
            format!(
                "{name} on {gpu}: {}, but ptxas {version}: {words}",
                outcome.verdict
            )
        })
    });
    let disagreements: Vec<_> = disagreements.collect();
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
    answered.len()
}
