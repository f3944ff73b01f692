//! Calls into NVIDIA's libraries, made in a child process because they crash on some inputs.
//!
//! The child is this same program, started again with [`ARGUMENT`] in a scratch folder.

mod nvfatbin;
mod nvjitlink;
mod nvrtc;
mod standard_headers;

use std::ffi::CString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, fs, io, iter, process};

use fatconf_process::ToolCommand;
use serde::{Deserialize, Serialize};

use crate::recipe::FileName;
use crate::steps::nvfatbin::NvFatbin;
use crate::steps::nvjitlink::NvJitLink;
use crate::steps::nvrtc::Nvrtc;

const ARGUMENT: &str = "--serve-as-fatconf-worker";
/// A recipe's file names cannot begin with a dot, so none collides with this.
const JOB_FILE: &str = ".job.json";
const EXIT_REFUSED: i32 = 1;
/// Outside the statuses that count as a refusal.
const EXIT_BROKEN: i32 = 126;
/// The job needs trust. No tool of NVIDIA's uses this status.
pub const EXIT_FORBIDDEN: i32 = 125;

/// Where a worker has the recipe's files.
static FOLDER: OnceLock<PathBuf> = OnceLock::new();
static THIS_PROGRAM_SERVES: AtomicBool = AtomicBool::new(false);

/// Makes a library call and exits, if this process was started to do that.
///
/// A program that builds `nvfatbin`, `nvrtc` or `nvjitlink` steps calls this first in `main`.
pub fn serve_if_worker() {
    THIS_PROGRAM_SERVES.store(true, Ordering::Relaxed);
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [argument, library] = &arguments[..] else {
        return;
    };
    if argument != ARGUMENT {
        return;
    }
    let (status, message) = match serve(Path::new(library)) {
        Ok(()) => process::exit(0),
        Err(Error::Refused(message)) => (EXIT_REFUSED, message),
        Err(Error::Forbidden(message)) => (EXIT_FORBIDDEN, message),
        Err(Error::Broken(message)) => (EXIT_BROKEN, message),
    };
    eprintln!("{message}");
    process::exit(status);
}

#[derive(Serialize, Deserialize)]
pub enum Job {
    NvFatbin(NvFatbin),
    /// With whether the recipe is trusted, and the folder of CUDA's headers.
    Nvrtc(Nvrtc, bool, Option<PathBuf>),
    NvJitLink(NvJitLink),
}

/// The program that can do a job.
pub fn program(chosen: Option<&Path>) -> io::Result<PathBuf> {
    match chosen {
        Some(program) => std::path::absolute(program),
        // This path still works after a rebuild has replaced the program's file.
        None if THIS_PROGRAM_SERVES.load(Ordering::Relaxed) => Ok("/proc/self/exe".into()),
        None => Err(io::Error::other(
            "this program must call serve_if_worker() first, or use Toolbox::with_worker()",
        )),
    }
}

/// Makes `command`, once it is run in `folder`, do the job.
pub fn direct(
    command: &mut ToolCommand,
    job: &Job,
    library: &Path,
    folder: &Path,
) -> io::Result<()> {
    fs::write(folder.join(JOB_FILE), serde_json::to_vec(job)?)?;
    command.args([ARGUMENT.as_ref(), library]);
    // NVRTC opens its built-ins by name, and must find its own before any installed ones.
    command.search_path("LD_LIBRARY_PATH", library.parent().map(Path::to_owned));
    Ok(())
}

fn serve(library: &Path) -> Result<(), Error> {
    let job = serde_json::from_slice(&fs::read(JOB_FILE)?)?;
    let folder = env::current_dir()?;
    let folder = FOLDER.get_or_init(|| folder);
    // NVRTC 12 searches the working directory for the libraries that it needs, so that must not
    // hold the recipe's files. LTO-IR and line information record it, so it is always the same.
    env::set_current_dir("/")?;
    let (bytes, output) = match &job {
        Job::NvFatbin(step) => (nvfatbin::pack(library, step)?, &step.output),
        Job::Nvrtc(step, trusted, headers) => (
            nvrtc::compile(library, step, *trusted, headers.as_deref())?,
            &step.output,
        ),
        Job::NvJitLink(step) => (nvjitlink::link(library, step)?, &step.output),
    };
    Ok(fs::write(folder.join(output.as_str()), bytes)?)
}

enum Error {
    /// The library said no.
    Refused(String),
    /// The result would tell a stranger about this machine.
    Forbidden(String),
    /// It could not be asked.
    Broken(String),
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        let causes = iter::successors(Some(&error as &dyn std::error::Error), |&e| e.source());
        Self::Broken(causes.map(|e| e.to_string()).collect::<Vec<_>>().join(": "))
    }
}

fn read(file: &FileName) -> io::Result<Vec<u8>> {
    fs::read(FOLDER.wait().join(file.as_str()))
}

/// Strings, as the array of pointers that C takes.
struct CStrings {
    pointers: Vec<*const std::ffi::c_char>,
    _owners: Vec<CString>,
}

impl CStrings {
    fn new(texts: impl IntoIterator<Item = impl Into<Vec<u8>>>) -> Result<Self, Error> {
        let owners = texts.into_iter().map(CString::new);
        let owners: Vec<_> = owners.collect::<Result<_, _>>()?;
        Ok(Self {
            pointers: owners.iter().map(|text| text.as_ptr()).collect(),
            _owners: owners,
        })
    }
}
