//! Builds fatbinaries from parts of another, changing no header field but the sizes.

use std::io::Read;
use std::ops::Range;

use flate2::read::ZlibEncoder;

use super::carve::{Lone, Placed};
use crate::analyser::fatbin::layout::{
    ALIGNMENT, COMPRESSED_SIZE, CONTAINER_HEADER_BYTES, CONTAINER_SIZE, ENTRY_HEADER_SIZE,
    STORED_SIZE, UNCOMPRESSED_SIZE,
};
use crate::report::{Compression, Kind};
use crate::suite::Error;

pub(super) fn containers(file: &[u8], containers: &[Range<usize>]) -> Vec<u8> {
    let parts = Vec::from_iter(containers.iter().map(|range| &file[range.clone()]));
    parts.concat()
}

pub(super) fn entries(file: &[u8], entries: &[Placed]) -> Vec<u8> {
    let by_container = entries.chunk_by(|a, b| a.container == b.container);
    let containers = by_container.map(|entries| {
        let parts = Vec::from_iter(entries.iter().map(|placed| &file[placed.entry.clone()]));
        container(file, &entries[0], &parts)
    });
    Vec::from_iter(containers).concat()
}

/// The input with another payload in place of its only one, packed with the same codec.
pub(super) fn replacing(file: &[u8], lone: &Lone, payload: &[u8]) -> Result<Vec<u8>, Error> {
    let compression = lone.compression;
    let ends_in_nul = lone.kind != Kind::Cubin && lone.entry.is_some();
    let unpacked = [payload, &b"\0"[..ends_in_nul.into()]].concat();
    let unpacked_size = unpacked.len();
    let failed = |cause| Error::Invalid(format!("cannot compress a payload: {cause}"));
    let mut payload = match compression {
        Compression::None => unpacked,
        Compression::Lz4 => lz4_flex::block::compress(&unpacked),
        Compression::Zstd => {
            zstd::bulk::compress(&unpacked, zstd::DEFAULT_COMPRESSION_LEVEL).map_err(failed)?
        }
        Compression::Zlib => {
            let mut packed = Vec::new();
            let mut encoder = ZlibEncoder::new(&unpacked[..], flate2::Compression::default());
            encoder.read_to_end(&mut packed).map_err(failed)?;
            packed
        }
    };
    let Some(placed) = &lone.entry else {
        return Ok(payload);
    };
    let entry = &file[placed.entry.clone()];
    let mut header = entry[..get(entry, ENTRY_HEADER_SIZE)].to_vec();
    if compression != Compression::None {
        set(&mut header, COMPRESSED_SIZE, payload.len());
        set(&mut header, UNCOMPRESSED_SIZE, unpacked_size);
    }
    payload.resize(payload.len().next_multiple_of(ALIGNMENT), 0);
    set(&mut header, STORED_SIZE, payload.len());
    Ok(container(file, placed, &[&header, &payload]))
}

fn container(file: &[u8], like: &Placed, parts: &[&[u8]]) -> Vec<u8> {
    let mut container = file[like.container.start..][..CONTAINER_HEADER_BYTES].to_vec();
    let size = parts.iter().map(|part| part.len()).sum();
    set(&mut container, CONTAINER_SIZE, size);
    parts
        .iter()
        .for_each(|part| container.extend_from_slice(part));
    container
}

pub(super) fn get(header: &[u8], field: Range<usize>) -> usize {
    (header[field].iter().rev()).fold(0, |value, &byte| value << 8 | usize::from(byte))
}

pub(super) fn set(header: &mut [u8], field: Range<usize>, value: usize) {
    let width = field.len();
    header[field].copy_from_slice(&(value as u64).to_le_bytes()[..width]);
}
