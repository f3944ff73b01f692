//! The two codecs, with a decoder and a buffer that are reused.

use memmap2::MmapMut;
use zstd::zstd_safe::{self, DCtx, InBuffer, OutBuffer, ResetDirective};

use super::limits::MAX_KEPT_BUFFER;
use super::stored::{Data, Size};
use crate::report::Compression;

pub const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// Each byte of an LZ4 block adds at most this many to its output.
const LZ4_MAX_RATIO: u64 = 255;

#[derive(Default)]
pub struct Unpacker {
    zstd: Option<DCtx<'static>>,
    buffer: Option<MmapMut>,
}

impl Unpacker {
    /// The payload that `data` describes in `file`, or the cause of the failure.
    pub fn unpack<'a>(&'a mut self, file: &'a [u8], data: &Data) -> Result<&'a [u8], String> {
        let packed = &file[data.range.clone()];
        let bound = data.unpacked.bound();
        let (buffer, length) = match data.compression {
            Compression::None => return Ok(packed),
            Compression::Lz4 => {
                if bound > packed.len() as u64 * LZ4_MAX_RATIO {
                    return Err(format!("{} bytes of LZ4 cannot hold {bound}", packed.len()));
                }
                let buffer = reserve(&mut self.buffer, bound as usize)?;
                let length = lz4_flex::block::decompress_into(packed, buffer);
                (&*buffer, length.map_err(|cause| format!("LZ4: {cause}"))?)
            }
            Compression::Zstd => {
                let buffer = reserve(&mut self.buffer, bound as usize)?;
                let length = self
                    .zstd
                    .get_or_insert_with(DCtx::create)
                    .decompress(buffer, packed);
                (&*buffer, length.map_err(zstd_error)?)
            }
        };
        match data.unpacked {
            Size::Exactly(declared) if declared != length as u64 => Err(format!(
                "it unpacks to {length} bytes, but {declared} are declared"
            )),
            _ => Ok(&buffer[..length]),
        }
    }

    /// Frees a buffer that one large payload needed.
    pub fn trim(&mut self) {
        self.buffer.take_if(|buffer| buffer.len() > MAX_KEPT_BUFFER);
    }

    /// The first bytes that a zstd frame holds: enough for an ELF header, or for the comments
    /// before a PTX header. Empty if `frame` is no frame.
    pub fn peek(&mut self, frame: &[u8]) -> Vec<u8> {
        let decoder = self.zstd.get_or_insert_with(DCtx::create);
        let mut start = Vec::with_capacity(8192);
        // After an error, what came before it is still the frame's start.
        let _ = decoder.decompress_stream(
            &mut OutBuffer::around(&mut start),
            &mut InBuffer::around(frame),
        );
        let _ = decoder.reset(ResetDirective::SessionOnly);
        start
    }
}

/// The zstd frame that starts at `start`, or the cause if its blocks do not add up by `limit`.
pub fn zstd_frame(file: &[u8], start: usize, limit: usize) -> Result<Data, String> {
    let length = zstd_safe::find_frame_compressed_size(&file[start..limit]).map_err(zstd_error)?;
    let frame = &file[start..start + length];
    let unpacked = match zstd_safe::get_frame_content_size(frame) {
        Ok(Some(bytes)) => Size::Exactly(bytes),
        _ => Size::AtMost(count_blocks(frame) * u64::from(zstd_safe::BLOCKSIZE_MAX)),
    };
    Ok(Data {
        range: start..start + length,
        compression: Compression::Zstd,
        unpacked,
    })
}

/// The blocks of a frame that does not declare its size (RFC 8878, section 3.1.1).
fn count_blocks(frame: &[u8]) -> u64 {
    const RUN_LENGTH_BLOCK: u32 = 1;
    // Only a frame without a dictionary can be unpacked, and then the header has this size.
    let (mut position, mut count) = (ZSTD_MAGIC.len() + 2, 0);
    while let Some(&[low, middle, high]) = frame.get(position..position + 3) {
        let header = u32::from_le_bytes([low, middle, high, 0]);
        count += 1;
        if header & 1 != 0 {
            break;
        }
        position += 3 + if (header >> 1) & 3 == RUN_LENGTH_BLOCK {
            1
        } else {
            header as usize >> 3
        };
    }
    count
}

fn zstd_error(code: usize) -> String {
    format!("zstd: {}", zstd_safe::get_error_name(code))
}

/// An anonymous map costs memory only where it is written, so a false size costs nothing.
fn reserve(slot: &mut Option<MmapMut>, length: usize) -> Result<&mut [u8], String> {
    let buffer = match slot.take().filter(|buffer| buffer.len() >= length) {
        Some(buffer) => buffer,
        None => {
            let buffer = MmapMut::map_anon(length.max(MAX_KEPT_BUFFER))
                .map_err(|cause| format!("no memory for {length} bytes: {cause}"))?;
            // Page faults are otherwise a large share of unpacking. Failure only costs time.
            #[cfg(target_os = "linux")]
            let _ = buffer.advise(memmap2::Advice::HugePage);
            buffer
        }
    };
    Ok(&mut slot.insert(buffer)[..length])
}
