//! A safe wrapper around the few functions of nvJitLink that recipes need.

use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr;

use libloading::{Library, Symbol};

use super::{CStrings, Error, read};
use crate::steps::nvjitlink::{Linked, NvJitLink};

type Handle = *mut c_void;
type Create = unsafe extern "C" fn(*mut Handle, u32, *const *const c_char) -> c_int;
type AddData = unsafe extern "C" fn(Handle, c_int, *const u8, usize, *const c_char) -> c_int;
type Complete = unsafe extern "C" fn(Handle) -> c_int;
type GetSize = unsafe extern "C" fn(Handle, *mut usize) -> c_int;
type Get = unsafe extern "C" fn(Handle, *mut u8) -> c_int;

const INPUT_ANY: c_int = 10;

pub fn link(library: &Path, step: &NvJitLink) -> Result<Vec<u8>, Error> {
    let linker = Linker::create(library, step.all_options())?;
    // The library may read an input as late as the link itself.
    let mut inputs = Vec::new();
    for name in &step.inputs {
        // It takes PTX to end at a NUL, whatever size it is told.
        let bytes = inputs.push_mut([read(name)?, vec![0]].concat());
        linker.add(&bytes[..bytes.len() - 1], name.as_str())?;
    }
    linker.complete()?;
    match step.emit {
        Linked::Cubin => linker.get("LinkedCubin"),
        Linked::Ptx => linker.get_text("LinkedPtx"),
    }
}

/// A link, which lives until the worker exits.
struct Linker {
    library: Library,
    handle: Handle,
}

impl Linker {
    fn create(library: &Path, options: Vec<String>) -> Result<Self, Error> {
        let count = u32::try_from(options.len())?;
        let options = CStrings::new(options)?;
        let mut linker = Self {
            // SAFETY: the file is a pinned nvJitLink.
            library: unsafe { Library::new(library) }?,
            handle: ptr::null_mut(),
        };
        let mut handle = ptr::null_mut();
        // SAFETY: the signature is nvJitLink.h's, and the array holds `count` live strings.
        let result = unsafe {
            linker.function::<Create>("Create")?(&mut handle, count, options.pointers.as_ptr())
        };
        linker.handle = handle;
        linker.check("Create", result).map(|()| linker)
    }

    fn add(&self, bytes: &[u8], name: &str) -> Result<(), Error> {
        let name = CString::new(name)?;
        // SAFETY: the signature is nvJitLink.h's, and the handle, bytes and name are live.
        let result = unsafe {
            let add = self.function::<AddData>("AddData")?;
            add(
                self.handle,
                INPUT_ANY,
                bytes.as_ptr(),
                bytes.len(),
                name.as_ptr(),
            )
        };
        self.check("AddData", result)
    }

    fn complete(&self) -> Result<(), Error> {
        // SAFETY: the signature is nvJitLink.h's, and the handle is live.
        let result = unsafe { self.function::<Complete>("Complete")?(self.handle) };
        self.check("Complete", result)
    }

    /// Calls the pair `nvJitLinkGet{what}Size` and `nvJitLinkGet{what}`.
    fn get(&self, what: &str) -> Result<Vec<u8>, Error> {
        let (get_size, get) = (format!("Get{what}Size"), format!("Get{what}"));
        let mut size = 0;
        // SAFETY: every such pair has these signatures, and the buffer has the size asked for.
        unsafe {
            let result = self.function::<GetSize>(&get_size)?(self.handle, &mut size);
            refusal(&get_size, result)?;
            // Some releases leave the NUL after a log out of its size.
            let mut bytes = vec![0; size + 1];
            if size > 0 {
                refusal(
                    &get,
                    self.function::<Get>(&get)?(self.handle, bytes.as_mut_ptr()),
                )?;
            }
            bytes.truncate(size);
            Ok(bytes)
        }
    }

    fn get_text(&self, what: &str) -> Result<Vec<u8>, Error> {
        let mut text = self.get(what)?;
        while text.pop_if(|last| *last == 0).is_some() {}
        Ok(text)
    }

    /// The first releases export each function only under a name with their version in it.
    ///
    /// # Safety
    /// `F` must be the function's signature.
    unsafe fn function<F>(&self, name: &str) -> Result<Symbol<'_, F>, Error> {
        // SAFETY: the caller's promise.
        let get = |name: String| unsafe { self.library.get(name) };
        Ok(get(format!("nvJitLink{name}")).or_else(|_| get(format!("__nvJitLink{name}_12_0")))?)
    }

    fn check(&self, function: &str, result: c_int) -> Result<(), Error> {
        match refusal(function, result) {
            Err(Error::Refused(words)) if !self.handle.is_null() => {
                let log = self.get_text("ErrorLog")?;
                Err(Error::Refused(format!(
                    "{words}\n{}",
                    String::from_utf8_lossy(&log)
                )))
            }
            other => other,
        }
    }
}

/// The library has no function that names its results.
fn refusal(function: &str, result: c_int) -> Result<(), Error> {
    match result {
        0 => Ok(()),
        _ => Err(Error::Refused(format!(
            "nvJitLink{function} returned {result}"
        ))),
    }
}
