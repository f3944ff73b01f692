//! Unpacks every declared payload of a library on all cores, and parses none of them.
//!
//! This is the floor that `cargo xtask bench` measures `fatconf inspect` against.

use std::error::Error;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

use fatconf::analyser::{Options, Source};
use fatconf::report::{Compression, Entry, Search};

fn main() -> Result<(), Box<dyn Error>> {
    let source = Source::open(env::args_os().nth(1).ok_or("usage: bare_unpack LIBRARY")?)?;
    let mut options = Options::default();
    options.search = Search::Declared;
    let mut entries = Vec::new();
    source.list(&options, |listed| {
        entries.push(listed.entry);
        ControlFlow::Continue(())
    });

    let (next, total) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        let mut zstd = zstd::bulk::Decompressor::default();
        let mut buffer = Vec::new();
        while let Some(entry) = entries.get(next.fetch_add(1, Ordering::Relaxed)) {
            let Some(size) = entry.unpacked_bytes else {
                continue;
            };
            buffer.resize(buffer.len().max(size as usize), 0);
            let packed = packed_bytes(source.bytes(), entry);
            let length = match entry.compression {
                Compression::Lz4 => lz4_flex::block::decompress_into(packed, &mut buffer).ok(),
                _ => zstd
                    .decompress_to_buffer(packed, buffer.as_mut_slice())
                    .ok(),
            };
            total.fetch_add(length.expect("the library is sound"), Ordering::Relaxed);
        }
    };
    let cores = thread::available_parallelism()?.get();
    thread::scope(|scope| (0..cores).for_each(|_| drop(scope.spawn(work))));
    println!("{} bytes unpacked", total.into_inner());
    Ok(())
}

/// An entry's header has its own size at offset 4, and the compressed size at 16.
fn packed_bytes<'a>(library: &'a [u8], entry: &Entry) -> &'a [u8] {
    let header = &library[entry.location.offset as usize..];
    let field = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| header[at + byte])) as usize;
    &header[field(4)..][..field(16)]
}
