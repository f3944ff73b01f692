//! The bytes of one file, which may be part of another, shared between threads.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use memmap2::Mmap;

use super::limits::{MAX_MEMBER_IN_MEMORY, RELEASE_INTERVAL};

/// Small enough to be written while it is still in the processor's cache.
const WRITTEN_BYTES: u64 = 512 * 1024;

#[derive(Clone, Debug)]
pub struct View {
    backing: Arc<Backing>,
    range: Range<usize>,
}

#[derive(Debug)]
enum Backing {
    Owned(Vec<u8>),
    Mapped { map: Mmap, read: AtomicUsize },
}

impl View {
    pub fn owned(bytes: Vec<u8>) -> Self {
        Self {
            range: 0..bytes.len(),
            backing: Arc::new(Backing::Owned(bytes)),
        }
    }

    pub fn map(file: &File) -> io::Result<Self> {
        // SAFETY: Sound unless another process changes the file meanwhile. That is a documented
        // limit, and the price of reading large libraries without copying them.
        let map = unsafe { Mmap::map(file) }?;
        Ok(Self {
            range: 0..map.len(),
            backing: Arc::new(Backing::Mapped {
                map,
                read: AtomicUsize::new(0),
            }),
        })
    }

    /// Reads a stream to its end: into memory if it is short, else into a temporary file.
    pub fn spool(mut stream: impl Read) -> io::Result<Self> {
        let mut start = Vec::new();
        let read = (&mut stream)
            .take(MAX_MEMBER_IN_MEMORY)
            .read_to_end(&mut start)?;
        if (read as u64) < MAX_MEMBER_IN_MEMORY {
            return Ok(Self::owned(start));
        }
        let mut file = tempfile::tempfile().map_err(in_temporary_folder)?;
        let mut buffer = start;
        while !buffer.is_empty() {
            file.write_all(&buffer).map_err(in_temporary_folder)?;
            buffer.clear();
            (&mut stream).take(WRITTEN_BYTES).read_to_end(&mut buffer)?;
        }
        Self::map(&file).map_err(in_temporary_folder)
    }

    pub fn bytes(&self) -> &[u8] {
        let all: &[u8] = match &*self.backing {
            Backing::Owned(bytes) => bytes,
            Backing::Mapped { map, .. } => map,
        };
        &all[self.range.clone()]
    }

    /// How much memory this view keeps alive.
    pub fn owned_bytes(&self) -> usize {
        match &*self.backing {
            Backing::Owned(bytes) => bytes.len(),
            Backing::Mapped { .. } => 0,
        }
    }

    /// A file inside this one.
    pub fn part(&self, range: Range<usize>) -> Self {
        Self {
            backing: Arc::clone(&self.backing),
            range: self.range.start + range.start..self.range.start + range.end,
        }
    }

    /// Counts bytes as read, and now and then gives all mapped pages back, so that resident memory
    /// does not follow the file's size. Pages that are still in use come back by themselves.
    pub fn note_read(&self, bytes: usize) {
        let Backing::Mapped { map, read } = &*self.backing else {
            return;
        };
        let before = read.fetch_add(bytes, Ordering::Relaxed);
        if before / RELEASE_INTERVAL != before.wrapping_add(bytes) / RELEASE_INTERVAL {
            release(map);
        }
    }
}

fn in_temporary_folder(cause: io::Error) -> io::Error {
    let folder = tempfile::env::temp_dir();
    let message = format!(
        "a temporary file cannot be written in {}: {cause}; TMPDIR names another folder",
        folder.display()
    );
    io::Error::other(message)
}

#[cfg(unix)]
fn release(map: &Mmap) {
    // SAFETY: The map is a shared, read-only view of a file, so a dropped page is read again with
    // the same content. A failure only costs memory.
    let _ = unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
}

#[cfg(not(unix))]
fn release(_: &Mmap) {}
