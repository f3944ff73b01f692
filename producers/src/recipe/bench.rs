//! Where steps run: the files so far, the tools, and the time that is left.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use super::{Failure, Fault, FileName, Files, Trust, check_size};
use crate::process::{self, Ending, Limits, ScratchDir};
use crate::steps::Action;
use crate::worker::{self, Job};
use crate::{Tool, Toolbox, limits};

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
    output: &'a FileName,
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
            output: action.output(),
        })
    }

    /// Runs a step's own command line in a new scratch folder.
    pub fn run_program(&mut self, action: &dyn Action) -> Result<Vec<u8>, Fault> {
        let invocation = self.prepare(action)?;
        let mut command = clean_command(&invocation.path);
        command.args(action.command().iter().flatten().skip(1));
        self.run_in(&ScratchDir::new()?, &mut command, &invocation)
    }

    /// Has a child process call a step's library, so that a crash cannot take us with it.
    pub fn run_job(&mut self, action: &dyn Action, job: &Job) -> Result<Vec<u8>, Fault> {
        let invocation = self.prepare(action)?;
        let program = worker::program(self.toolbox.settings().worker.as_deref())?;
        let folder = ScratchDir::new()?;
        let mut command = clean_command(&program);
        worker::direct(&mut command, job, &invocation.path, folder.path())?;
        self.run_in(&folder, &mut command, &invocation)
    }

    /// Runs a command beside the files, and returns the step's output.
    pub fn run_in(
        &mut self,
        folder: &ScratchDir,
        command: &mut Command,
        invocation: &Invocation<'_>,
    ) -> Result<Vec<u8>, Fault> {
        let folder = folder.path();
        let output = folder.join(invocation.output.as_str());
        self.files.write_to(folder)?;
        fs::create_dir_all(output.parent().unwrap_or(folder))?;
        command.current_dir(folder).env("TMPDIR", folder);

        let mut limits = Limits::new(self.time_allowed.saturating_sub(self.time_used));
        limits.memory_bytes = Some(limits::TOOL_MEMORY_BYTES);
        limits.file_bytes = Some(limits::FILE_BYTES);
        let start = Instant::now();
        let finished = process::run(command, &limits).map_err(|error| {
            let program = Path::new(command.get_program()).display();
            io::Error::new(error.kind(), format!("cannot run {program}: {error}"))
        })?;
        self.time_used += start.elapsed();

        if finished.succeeded() && output.is_file() {
            check_size(output.metadata()?.len())?;
            return Ok(fs::read(output)?);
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
}

/// NVIDIA's tools take options from the environment, so they get next to none of it.
pub fn clean_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("LC_ALL", "C");
    for name in ["PATH", "LD_LIBRARY_PATH"] {
        command.envs(env::var_os(name).map(|value| (name, value)));
    }
    command
}
