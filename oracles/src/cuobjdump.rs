//! Asking cuobjdump about a file.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use fatconf_process::{Limits, ScratchDir};

use crate::extraction::Extraction;
use crate::limits::{self, MAX_FUNCTIONS_FOR_ELF_DUMP};
use crate::process::Invocation;
use crate::recording::{Exit, INPUT_NAME, Run};
use crate::trim::Trimmer;
use crate::{Dump, Error, Recording, Result, parse};

/// One cuobjdump program.
#[derive(Clone, Debug)]
pub struct Cuobjdump {
    program: PathBuf,
    scratch: PathBuf,
    version: OnceLock<String>,
}

impl Cuobjdump {
    /// The program at this path. `PATH` is never searched.
    pub fn at(program: impl AsRef<Path>) -> Self {
        let program = program.as_ref();
        Self {
            program: std::path::absolute(program).unwrap_or_else(|_| program.to_owned()),
            scratch: std::env::temp_dir(),
            version: OnceLock::new(),
        }
    }

    /// Keeps temporary files under `folder`, and not among the system's.
    #[must_use]
    pub fn with_scratch_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.scratch = folder.into();
        self
    }

    /// The release that the program says it is, such as `13.4.92`.
    pub fn version(&self) -> Result<&str> {
        if let Some(version) = self.version.get() {
            return Ok(version);
        }
        let folder = self.new_folder()?;
        let invocation = Invocation {
            program: &self.program,
            folder: folder.path(),
            input: None,
            limits: limits::for_input(0),
        };
        let mut version = None;
        invocation.run(&["--version"], |line| {
            if let Some(release) = line.strip_prefix("Cuda compilation tools, release ") {
                version = release.split_once(", V").map(|(_, full)| full.to_owned());
            }
            Ok(())
        })?;
        let version = version.ok_or_else(|| Error::NotCuobjdump(self.program.clone()))?;
        Ok(self.version.get_or_init(|| version))
    }

    /// Everything that cuobjdump says about a file. The recording depends on the file's bytes
    /// alone, not on its name or folder.
    pub fn record(&self, file: impl AsRef<Path>) -> Result<Recording> {
        self.record_only(file, Dump::ALL)
    }

    /// Like [`record`](Self::record), with only some dumps. [`Dump::Entries`] and [`Dump::List`]
    /// are always taken, and a dump that would have nothing to show never is.
    pub fn record_only(&self, file: impl AsRef<Path>, dumps: &[Dump]) -> Result<Recording> {
        let session = Session::new(self, file.as_ref())?;
        let mut recording = Recording::new(self.version()?);
        recording.runs.push(session.dump(Dump::Entries)?);
        if recording.runs[0].is_outright_refusal() {
            return Ok(recording);
        }
        let list = session.dump(Dump::List)?;
        let payloads = parse::list::payloads(&list.stdout)?;
        recording.runs.push(list);

        let has_cubin = payloads.iter().any(|payload| payload.cubin.is_some());
        for dump in [Dump::Symbols, Dump::Resources, Dump::Elf] {
            let too_slow = dump == Dump::Elf && has_too_many_functions(&recording);
            if dumps.contains(&dump) && has_cubin && !too_slow {
                recording.runs.push(session.dump(dump)?);
            }
        }
        if dumps.contains(&Dump::Payloads) && !payloads.is_empty() {
            let names = payloads.into_iter().map(|payload| payload.name).collect();
            recording.runs.push(session.extract(names)?);
        }
        Ok(recording)
    }

    fn new_folder(&self) -> Result<ScratchDir> {
        ScratchDir::new_in(&self.scratch).map_err(Error::file(&self.scratch))
    }
}

fn has_too_many_functions(recording: &Recording) -> bool {
    recording.run(Dump::Symbols).is_some_and(|symbols| {
        let mut cubins = symbols.stdout.split(|line| parse::title(line).is_some());
        cubins.any(|lines| lines.len() > MAX_FUNCTIONS_FOR_ELF_DUMP)
    })
}

/// A scratch folder in which the input has a fixed name, since cuobjdump prints that name.
struct Session<'a> {
    program: &'a Path,
    _scratch: ScratchDir,
    folder: PathBuf,
    /// The paths by which cuobjdump may name the input.
    input_paths: [String; 2],
    target: PathBuf,
    limits: Limits,
    max_kept_bytes: u64,
}

impl<'a> Session<'a> {
    fn new(cuobjdump: &'a Cuobjdump, file: &Path) -> Result<Self> {
        let bytes = size_of_readable(file).map_err(Error::file(file))?;
        let target = file.canonicalize().map_err(Error::file(file))?;
        let scratch = cuobjdump.new_folder()?;
        let folder = (scratch.path().canonicalize()).map_err(Error::file(scratch.path()))?;
        let input = folder.join(INPUT_NAME);
        link(&target, &input).map_err(Error::file(&input))?;
        Ok(Self {
            program: &cuobjdump.program,
            _scratch: scratch,
            folder,
            input_paths: [&input, &target].map(|path| path.to_string_lossy().into_owned()),
            target,
            limits: limits::for_input(bytes),
            max_kept_bytes: limits::kept_bytes(bytes),
        })
    }

    fn dump(&self, dump: Dump) -> Result<Run> {
        let mut trimmer = Trimmer::new(dump);
        self.run(dump, |line| Ok(trimmer.keeps(line)))
    }

    fn extract(&self, names: Vec<String>) -> Result<Run> {
        let mut extraction = Extraction::new(&self.folder, names);
        let mut run = self.run(Dump::Payloads, |line| {
            extraction.saw(line)?;
            Ok(false)
        })?;
        run.digests = extraction.finish(run.exit == Exit::SUCCESS)?;
        Ok(run)
    }

    fn run(&self, dump: Dump, mut keeps: impl FnMut(&str) -> Result<bool>) -> Result<Run> {
        let invocation = Invocation {
            program: self.program,
            folder: &self.folder,
            input: Some(&self.target),
            limits: self.limits,
        };
        let arguments = [dump.arguments(), &[INPUT_NAME]].concat();
        let mut stdout = Vec::new();
        let mut kept_bytes = 0;
        let finished = invocation.run(&arguments, |line| {
            if keeps(line)? {
                kept_bytes += (size_of::<String>() + line.len()) as u64;
                stdout.push(self.scrub_member(line));
            }
            if kept_bytes > self.max_kept_bytes {
                return Err(Error::TooMuchOutput(dump));
            }
            Ok(())
        })?;
        let stderr = self.scrub(&finished.stderr);
        let mut stderr: Vec<_> = stderr.lines().map(str::to_owned).collect();
        // A warning comes once per cubin.
        stderr.dedup();
        Ok(Run {
            dump,
            stdout,
            stderr,
            digests: Vec::new(),
            exit: finished.exit,
        })
    }

    /// An identifier may hold the input's path too, and must stay as it is.
    fn scrub_member(&self, line: &str) -> String {
        if line.starts_with("member ") {
            self.scrub(line)
        } else {
            line.to_owned()
        }
    }

    fn scrub(&self, text: &str) -> String {
        let [link, target] = &self.input_paths;
        text.replace(link, INPUT_NAME).replace(target, INPUT_NAME)
    }
}

/// Left to cuobjdump, an unreadable file would be recorded as a refusal.
fn size_of_readable(file: &Path) -> io::Result<u64> {
    let metadata = fs::metadata(file)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(file).map(|_| metadata.len())
}

#[cfg(unix)]
fn link(target: &Path, name: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, name)
}

#[cfg(not(unix))]
fn link(target: &Path, name: &Path) -> io::Result<()> {
    fs::copy(target, name).map(drop)
}
