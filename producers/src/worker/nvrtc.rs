//! A safe wrapper around the few functions of NVRTC that recipes need.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::fs::File;
use std::path::Path;
use std::ptr;

use indexmap::IndexMap;
use libloading::Library;

use super::{CStrings, Error, read, standard_headers};
use crate::steps::file_directives;
use crate::steps::nvrtc::{Emit, Nvrtc};

type Handle = *mut c_void;
type Strings = *const *const c_char;
type Create = unsafe extern "C" fn(
    *mut Handle,
    *const c_char,
    *const c_char,
    c_int,
    Strings,
    Strings,
) -> c_int;
type Compile = unsafe extern "C" fn(Handle, c_int, Strings) -> c_int;
type GetSize = unsafe extern "C" fn(Handle, *mut usize) -> c_int;
type Get = unsafe extern "C" fn(Handle, *mut u8) -> c_int;
type GetErrorString = unsafe extern "C" fn(c_int) -> *const c_char;

pub fn compile(
    library: &Path,
    step: &Nvrtc,
    trusted: bool,
    cuda_headers: Option<&Path>,
) -> Result<Vec<u8>, Error> {
    let own = step
        .headers
        .iter()
        .map(|name| Ok((name.as_str(), read(name)?)));
    let mut headers = own.collect::<Result<IndexMap<_, _>, Error>>()?;
    let mut options = step.all_options();
    if let Some(folder) = cuda_headers {
        let folders = [folder, &folder.join("cccl")];
        options.extend(folders.map(|folder| format!("--include-path={}", folder.display())));
        let sources = [read(&step.input)?]
            .into_iter()
            .chain(headers.values().cloned());
        for (name, text) in standard_headers::included_by(&Vec::from_iter(sources).concat()) {
            headers.entry(name).or_insert(text.into_bytes());
        }
    }
    let program = Program::create(library, step, headers)?;
    program
        .compile(options)
        .map_err(|error| match (error, cuda_headers) {
            // The corpus's lock stores a refusal's message, which must not hold the cache's path.
            (Error::Refused(words), Some(folder)) => {
                Error::Refused(words.replace(&*folder.to_string_lossy(), "include"))
            }
            (error, _) => error,
        })?;
    if !trusted && file_directives::looks_up(&step.version) {
        // `#line` can name any file, whose size and time would reach the output. That leaks only if
        // the file exists and confinement forbids opening it.
        let is_private = |path: &String| {
            !file_directives::is_exact(path)
                || Path::new(path).exists() && File::open(path).is_err()
        };
        if let Some(path) = file_directives::paths(&program.get("PTX")?).find(is_private) {
            return Err(Error::Forbidden(file_directives::refusal(&path)));
        }
    }
    let mut bytes = program.get(match step.emit() {
        Emit::Ptx => "PTX",
        Emit::Cubin => "CUBIN",
        Emit::LtoIr => "LTOIR",
    })?;
    if bytes.is_empty() {
        let reason = "it makes no such output for this target and these options";
        return Err(Error::Refused(reason.to_owned()));
    }
    if step.emit() == Emit::Ptx && !step.keep_nul {
        bytes.pop_if(|last| *last == 0);
    }
    Ok(bytes)
}

/// A program, which lives until the worker exits.
struct Program {
    library: Library,
    handle: Handle,
}

impl Program {
    fn create(
        library: &Path,
        step: &Nvrtc,
        headers: IndexMap<&str, Vec<u8>>,
    ) -> Result<Self, Error> {
        let source = CString::new(read(&step.input)?)?;
        let name = CString::new(step.input.as_str())?;
        let count = c_int::try_from(headers.len())?;
        let names = CStrings::new(headers.keys().copied())?;
        let headers = CStrings::new(headers.into_values())?;
        let (headers, names) = (headers.pointers.as_ptr(), names.pointers.as_ptr());
        // SAFETY: the file is a pinned NVRTC.
        let library = unsafe { Library::new(library) }?;
        let mut handle = ptr::null_mut();
        // SAFETY: the signature is nvrtc.h's, and both arrays hold `count` live strings.
        let result = unsafe {
            let create = library.get::<Create>("nvrtcCreateProgram")?;
            create(
                &mut handle,
                source.as_ptr(),
                name.as_ptr(),
                count,
                headers,
                names,
            )
        };
        let program = Self { library, handle };
        program.check(result).map(|()| program)
    }

    fn compile(&self, options: Vec<String>) -> Result<(), Error> {
        let count = c_int::try_from(options.len())?;
        let options = CStrings::new(options)?;
        // SAFETY: the signature is nvrtc.h's, the handle is live, and so are `count` strings.
        let result = unsafe {
            let compile = self.library.get::<Compile>("nvrtcCompileProgram")?;
            compile(self.handle, count, options.pointers.as_ptr())
        };
        match self.check(result) {
            Err(Error::Refused(words)) => {
                let log = self.get("ProgramLog")?;
                let log = String::from_utf8_lossy(&log);
                Err(Error::Refused(format!(
                    "{words}\n{}",
                    log.trim_end_matches('\0')
                )))
            }
            other => other,
        }
    }

    /// Calls the pair `nvrtcGet{what}Size` and `nvrtcGet{what}`.
    fn get(&self, what: &str) -> Result<Vec<u8>, Error> {
        let mut size = 0;
        // SAFETY: every such pair has these signatures, and the buffer has the size asked for.
        unsafe {
            let get_size = self.library.get::<GetSize>(format!("nvrtcGet{what}Size"))?;
            self.check(get_size(self.handle, &mut size))?;
            let mut bytes = vec![0; size];
            if size > 0 {
                let get = self.library.get::<Get>(format!("nvrtcGet{what}"))?;
                self.check(get(self.handle, bytes.as_mut_ptr()))?;
            }
            Ok(bytes)
        }
    }

    fn check(&self, result: c_int) -> Result<(), Error> {
        if result == 0 {
            return Ok(());
        }
        // SAFETY: the signature is nvrtc.h's, and the function returns a static string for any code.
        let words = unsafe {
            CStr::from_ptr(self.library.get::<GetErrorString>("nvrtcGetErrorString")?(
                result,
            ))
        };
        Err(Error::Refused(words.to_string_lossy().into_owned()))
    }
}
