//! A safe wrapper around the nvFatbin library.

use std::ffi::{CStr, CString};
use std::path::Path;
use std::ptr;

use nvfatbin_sys::{NVFATBIN_SUCCESS, NvFatbin as Library, nvFatbinHandle, nvFatbinResult};

use super::{CStrings, Error, read};
use crate::steps::nvfatbin::{Entry, EntryKind, NvFatbin};

pub fn pack(library: &Path, step: &NvFatbin) -> Result<Vec<u8>, Error> {
    // SAFETY: the file is a pinned nvFatbin, which has the functions that the bindings declare.
    let library = unsafe { Library::new(library) }?;
    let mut fatbin = Fatbin::create(&library, step)?;
    for entry in &step.add {
        for (kind, file) in entry.files() {
            fatbin.add(kind, read(file)?, entry)?;
        }
    }
    fatbin.bytes()
}

/// Calls a function by name, and turns its result, or its absence, into an error.
macro_rules! call {
    ($library:expr, $function:ident($($argument:expr),*)) => {
        match $library.$function {
            Ok(function) => check($library, stringify!($function), function($($argument),*)),
            Err(_) => Err(Error::Refused(format!("this version has no {}", stringify!($function)))),
        }
    };
}

/// A fatbinary being put together.
struct Fatbin<'a> {
    library: &'a Library,
    handle: nvFatbinHandle,
    /// The library does not promise to copy what it is given.
    inputs: Vec<(Vec<u8>, [CString; 3])>,
}

impl<'a> Fatbin<'a> {
    fn create(library: &'a Library, step: &NvFatbin) -> Result<Self, Error> {
        let mut options = CStrings::new(step.options.iter().map(|option| &**option))?;
        let (count, options) = (options.pointers.len(), options.pointers.as_mut_ptr());
        let mut handle = ptr::null_mut();
        // SAFETY: `options` points at `count` strings that outlive the call.
        unsafe { call!(library, nvFatbinCreate(&mut handle, options, count)) }?;
        Ok(Self {
            library,
            handle,
            inputs: Vec::new(),
        })
    }

    fn add(&mut self, kind: EntryKind, mut bytes: Vec<u8>, entry: &Entry) -> Result<(), Error> {
        let size = bytes.len();
        // PTX is read as a C string, whatever size is given.
        bytes.push(0);
        let texts = [
            CString::new(entry.arch.as_deref().unwrap_or_default())?,
            CString::new(&*entry.id)?,
            CString::new(&*entry.options)?,
        ];
        let [arch, id, options] = texts.each_ref().map(|text| text.as_ptr());
        let (library, handle, code) = (self.library, self.handle, bytes.as_ptr().cast());
        self.inputs.push((bytes, texts));
        // SAFETY: the handle is live, and `inputs` keeps the code and the strings for as long.
        unsafe {
            match kind {
                EntryKind::Ptx => {
                    call!(
                        library,
                        nvFatbinAddPTX(handle, code, size, arch, id, options)
                    )
                }
                EntryKind::Cubin => {
                    call!(
                        library,
                        nvFatbinAddCubin(handle, code.cast(), size, arch, id)
                    )
                }
                EntryKind::LtoIr => {
                    call!(
                        library,
                        nvFatbinAddLTOIR(handle, code.cast(), size, arch, id, options)
                    )
                }
                EntryKind::RelocatablePtx => {
                    call!(library, nvFatbinAddReloc(handle, code.cast(), size))
                }
                EntryKind::TileIr => {
                    call!(
                        library,
                        nvFatbinAddTileIR(handle, code.cast(), size, id, options)
                    )
                }
            }
        }
    }

    fn bytes(&self) -> Result<Vec<u8>, Error> {
        let mut size = 0;
        // SAFETY: the handle is live.
        unsafe { call!(self.library, nvFatbinSize(self.handle, &mut size)) }?;
        let mut bytes = vec![0_u8; size];
        // SAFETY: the buffer has the size that the library asked for.
        unsafe {
            call!(
                self.library,
                nvFatbinGet(self.handle, bytes.as_mut_ptr().cast())
            )
        }?;
        Ok(bytes)
    }
}

impl Drop for Fatbin<'_> {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and is not used again.
        let _ = unsafe { call!(self.library, nvFatbinDestroy(&mut self.handle)) };
    }
}

fn check(library: &Library, function: &str, result: nvFatbinResult) -> Result<(), Error> {
    if result == NVFATBIN_SUCCESS {
        return Ok(());
    }
    // SAFETY: the function takes any code, and returns a static string or null.
    let words = unsafe {
        let text = library.nvFatbinGetErrorString(result);
        if text.is_null() {
            c"unknown error"
        } else {
            CStr::from_ptr(text)
        }
    };
    let words = words.to_string_lossy();
    Err(Error::Refused(format!(
        "{function} returned {result}: {}",
        words.trim()
    )))
}
