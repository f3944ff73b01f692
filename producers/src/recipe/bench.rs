//! Where steps run: the files so far, the tools, and the time that is left.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use fatconf_process::{Ending, Limits, ScratchDir, ToolCommand};
use object::elf::{ELFMAG, EM_X86_64, ET_DYN};

use super::{Failure, Fault, FileName, Files, Trust, check_size};
use crate::steps::Action;
use crate::worker::{self, Job};
use crate::{Tool, ToolError, Toolbox, limits};

pub struct Bench<'a> {
    pub files: Files,
    pub trust: Trust,
    toolbox: &'a Toolbox,
    time_allowed: Duration,
    time_used: Duration,
}

/// A tool that is ready to run.
pub struct Invocation<'a> {
    tool: Tool,
    version: &'a str,
    /// The program or library.
    pub path: PathBuf,
    inputs: Vec<&'a FileName>,
    output: &'a FileName,
}

impl Invocation<'_> {
    /// The folder that the tool's wheels were unpacked into, above its `bin` or `lib`.
    pub fn tree(&self) -> &Path {
        self.path.ancestors().nth(2).unwrap_or(&self.path)
    }
}

impl<'a> Bench<'a> {
    pub fn new(files: Files, toolbox: &'a Toolbox, trust: Trust) -> Self {
        let default = match trust {
            Trust::Trusted => limits::TRUSTED_BUILD_TIME,
            Trust::Untrusted => limits::UNTRUSTED_BUILD_TIME,
        };
        Self {
            files,
            trust,
            toolbox,
            time_allowed: toolbox.settings().build_time.unwrap_or(default),
            time_used: Duration::ZERO,
        }
    }

    pub fn perform(&mut self, action: &dyn Action) -> Result<(), Fault> {
        // A tool's time is counted where it runs, so that fetching it costs the recipe nothing.
        let start = action.tool().is_none().then(Instant::now);
        let bytes = action.run(self)?;
        self.time_used += start.map_or(Duration::ZERO, |start| start.elapsed());
        if start.is_some() && self.time_used > self.time_allowed {
            let seconds = self.time_allowed.as_secs_f64();
            let reason = format!("the recipe's steps are over the limit of {seconds} s");
            return Err(Fault::Forbidden(reason));
        }
        self.files.insert(action.output(), bytes)
    }

    /// Fetches the tool of a step that has one.
    pub fn prepare<'s>(&self, action: &'s dyn Action) -> Result<Invocation<'s>, Fault> {
        let (tool, version) = action.tool().expect("only steps with a tool prepare one");
        Ok(Invocation {
            tool,
            version,
            path: self.toolbox.fetch(tool, version)?,
            inputs: action.inputs(),
            output: action.output(),
        })
    }

    /// Runs a step's own command line in a new scratch folder.
    pub fn run_program(&mut self, action: &dyn Action) -> Result<Vec<u8>, Fault> {
        let invocation = self.prepare(action)?;
        let folder = ScratchDir::new()?;
        let mut command = ToolCommand::new(&invocation.path, folder.path());
        command.args(action.command().iter().flatten().skip(1));
        self.run_in(&folder, command, &invocation)
    }

    /// Has a child process call a step's library, so that a crash cannot take us with it.
    pub fn run_job(&mut self, action: &dyn Action, job: &Job) -> Result<Vec<u8>, Fault> {
        let invocation = self.prepare(action)?;
        let program = worker::program(self.toolbox.settings().worker.as_deref())?;
        let folder = ScratchDir::new()?;
        let mut command = ToolCommand::new(&program, folder.path());
        worker::direct(&mut command, job, &invocation.path, folder.path())?;
        if let Job::Nvrtc(_, _, Some(headers)) = job {
            command.may_read(headers);
        }
        self.run_in(&folder, command, &invocation)
    }

    /// The folder of CUDA's headers for a release of NVRTC, unless none are pinned.
    pub fn cuda_headers(&self, version: &str) -> Result<Option<PathBuf>, Fault> {
        match self.toolbox.fetch(Tool::Headers, version) {
            Err(ToolError::NotPinned { .. }) => Ok(None),
            header => Ok(header?.parent().map(Path::to_owned)),
        }
    }

    /// Runs a command beside the files, and returns the step's output. The command may read its
    /// tool's tree.
    pub fn run_in(
        &mut self,
        folder: &ScratchDir,
        mut command: ToolCommand,
        invocation: &Invocation<'_>,
    ) -> Result<Vec<u8>, Fault> {
        self.lay_out_files(folder, invocation)?;
        let output = folder.prepare(invocation.output.as_str())?;
        command.may_read(invocation.tree());
        if self.trust == Trust::Trusted && follows_paths(invocation.tool) {
            command.may_read("/");
        }

        let limits = Limits::for_tool(self.time_allowed.saturating_sub(self.time_used));
        let start = Instant::now();
        let finished = command.run(&limits).map_err(|error| {
            let program = invocation.path.display();
            io::Error::new(error.kind(), format!("cannot run {program}: {error}"))
        })?;
        self.time_used += start.elapsed();

        if finished.succeeded() && output.symlink_metadata().is_ok_and(|file| file.is_file()) {
            check_size(output.metadata()?.len())?;
            return Ok(fs::read(output)?);
        }
        if finished.ending == Ending::Exited(worker::EXIT_FORBIDDEN) {
            return Err(Fault::Forbidden(finished.message()));
        }
        Err(Fault::Failed(Box::new(Failure {
            place: String::new(),
            tool: invocation.tool,
            version: invocation.version.to_owned(),
            ending: match finished.ending {
                Ending::TimedOut(_) => Ending::TimedOut(self.time_allowed),
                ending => ending,
            },
            message: finished.message(),
        })))
    }

    /// Some of NVIDIA's programs have an empty entry in their run path, and so load libraries from
    /// the working directory. An untrusted recipe's shared library is therefore never written
    /// there.
    fn lay_out_files(&self, folder: &ScratchDir, invocation: &Invocation<'_>) -> Result<(), Fault> {
        for (name, bytes) in self.files.iter() {
            if self.trust == Trust::Trusted || !is_shared_library(bytes) {
                fs::write(folder.prepare(name)?, bytes)?;
            } else if invocation.inputs.iter().any(|input| input.as_str() == name) {
                let reason = format!("`{name}` is a native library, so it needs --trust");
                return Err(Fault::Forbidden(reason));
            }
        }
        Ok(())
    }
}

fn is_shared_library(bytes: &[u8]) -> bool {
    const TYPE_AND_MACHINE: std::ops::Range<usize> = 16..20;
    let native = [ET_DYN.0.to_le_bytes(), EM_X86_64.0.to_le_bytes()];
    bytes.starts_with(&ELFMAG) && bytes.get(TYPE_AND_MACHINE) == Some(native.as_flattened())
}

/// Whether a trusted recipe may have this tool read the user's files: by `#include`, or as the
/// members of a thin archive.
fn follows_paths(tool: Tool) -> bool {
    matches!(
        tool,
        Tool::Nvcc | Tool::Nvrtc | Tool::Nvlink | Tool::NvJitLink | Tool::Clang
    )
}
