//! The codecs of payloads, with a decoder and a buffer that are reused.

use memmap2::MmapMut;
use zstd::zstd_safe::{self, DCtx, InBuffer, OutBuffer, ResetDirective};

use super::bytes::{Fields, first_nonzero};
use super::limits::MAX_KEPT_BUFFER;
use super::stored::{Data, Size};
use crate::report::{Code, Compression};

pub const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// Each byte of an LZ4 block adds at most this many to its output.
const LZ4_MAX_RATIO: u64 = 255;

/// A run of zeros decodes as empty blocks. Without this cap, many zstd magic numbers before a long
/// run would take quadratic time.
const PEEKED_BLOCKS: usize = 256;

/// Why a payload cannot be unpacked.
pub struct Failure {
    pub code: Code,
    pub cause: String,
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        let code = Code::DecompressionFailed;
        Self { code, cause }
    }
}

#[derive(Default)]
pub struct Unpacker {
    zstd: Option<DCtx<'static>>,
    buffer: Option<MmapMut>,
}

impl Unpacker {
    /// The payload that `data` describes in `file`.
    pub fn unpack<'a>(&'a mut self, file: &'a [u8], data: &Data) -> Result<&'a [u8], Failure> {
        let packed = &file[data.range.clone()];
        let bound = data.unpacked.bound();
        let (buffer, length) = match data.compression {
            Compression::None => return Ok(packed),
            Compression::Lz4 => {
                if bound > packed.len() as u64 * LZ4_MAX_RATIO {
                    return Err(format!("{} bytes of LZ4 cannot hold {bound}", packed.len()).into());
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
            Compression::Zlib => {
                let buffer = reserve(&mut self.buffer, bound as usize)?;
                let length = inflate(packed, buffer);
                (&*buffer, length.map_err(|cause| format!("zlib: {cause}"))?)
            }
        };
        match data.unpacked {
            Size::Exactly(declared) if declared != length as u64 => {
                Err(format!("it unpacks to {length} bytes, but {declared} are declared").into())
            }
            _ => Ok(&buffer[..length]),
        }
    }

    /// Frees a buffer that one large payload needed.
    pub fn trim(&mut self) {
        self.buffer.take_if(|buffer| buffer.len() > MAX_KEPT_BUFFER);
    }

    /// The first `length` bytes that a zstd frame holds. Empty if `frame` is no frame.
    pub fn peek(&mut self, frame: &[u8], length: usize) -> Vec<u8> {
        let end = block_ends(frame).nth(PEEKED_BLOCKS);
        let frame = end.and_then(|end| frame.get(..end)).unwrap_or(frame);
        let decoder = self.zstd.get_or_insert_with(DCtx::create);
        let mut start = Vec::with_capacity(length);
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
        _ => Size::AtMost(block_ends(frame).count() as u64 * u64::from(zstd_safe::BLOCKSIZE_MAX)),
    };
    Ok(Data {
        range: start..start + length,
        compression: Compression::Zstd,
        unpacked,
    })
}

/// Whether a frame's first blocks include a run of empty ones, which no compressor writes.
pub fn leads_into_zeros(frame: &[u8]) -> bool {
    const EMPTY_BLOCK_BYTES: usize = 3;
    let ends: Vec<_> = block_ends(frame).take(PEEKED_BLOCKS).collect();
    (ends.windows(9)).any(|ends| ends[8] - ends[0] == 8 * EMPTY_BLOCK_BYTES)
}

/// Where each block of a frame ends, by the blocks' headers (RFC 8878, section 3.1.1).
fn block_ends(frame: &[u8]) -> impl Iterator<Item = usize> {
    const RUN_LENGTH_BLOCK: usize = 1;
    let mut next = frame
        .get(ZSTD_MAGIC.len())
        .map(|&flags| header_bytes(flags));
    std::iter::from_fn(move || {
        let start = next?;
        let fields = Fields::at(frame, start, 3)?;
        let header = usize::from(fields.u8(0)) | usize::from(fields.u16(1)) << 8;
        let is_run = (header >> 1) & 3 == RUN_LENGTH_BLOCK;
        let end = start + 3 + if is_run { 1 } else { header >> 3 };
        next = (header & 1 == 0).then_some(end);
        Some(end)
    })
}

/// The size of a frame's header, from its first byte after the magic number.
fn header_bytes(flags: u8) -> usize {
    let has_window = usize::from(flags & 0x20 == 0);
    let dictionary = [0, 1, 2, 4][usize::from(flags & 3)];
    let content_size = [1 - has_window, 2, 4, 8][usize::from(flags >> 6)];
    ZSTD_MAGIC.len() + 1 + has_window + dictionary + content_size
}

/// Decompresses a zlib stream that only zero padding follows, and returns its length.
fn inflate(packed: &[u8], buffer: &mut [u8]) -> Result<usize, String> {
    let mut decoder = flate2::Decompress::new(true);
    let status = decoder.decompress(packed, buffer, flate2::FlushDecompress::Finish);
    if status.map_err(|cause| cause.to_string())? != flate2::Status::StreamEnd {
        return Err("the stream is cut short, or longer than declared".into());
    }
    match first_nonzero(&packed[decoder.total_in() as usize..]) {
        Some(_) => Err("other bytes follow the stream".into()),
        None => Ok(decoder.total_out() as usize),
    }
}

fn zstd_error(code: usize) -> String {
    format!("zstd: {}", zstd_safe::get_error_name(code))
}

/// An anonymous map costs memory only where it is written, so a false size costs nothing.
fn reserve(slot: &mut Option<MmapMut>, length: usize) -> Result<&mut [u8], Failure> {
    let buffer = match slot.take().filter(|buffer| buffer.len() >= length) {
        Some(buffer) => buffer,
        None => {
            let buffer =
                MmapMut::map_anon(length.max(MAX_KEPT_BUFFER)).map_err(|cause| Failure {
                    code: Code::SystemFailure,
                    cause: format!("no memory for {length} bytes: {cause}"),
                })?;
            // Page faults are otherwise a large share of unpacking. Failure only costs time.
            #[cfg(target_os = "linux")]
            let _ = buffer.advise(memmap2::Advice::HugePage);
            buffer
        }
    };
    Ok(&mut slot.insert(buffer)[..length])
}
