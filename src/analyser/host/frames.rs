//! zstd frames that each hold one payload or fatbinary, as libraries keep them.
//!
//! The walk only peeks into a payload's frame, and a worker decompresses it.

use std::ops::Range;

use super::stream::{self, guess_stream, walk_stream};
use crate::analyser::bytes::first_nonzero;
use crate::analyser::decompress::{Codec, Decompressor};
use crate::analyser::hidden::Guess;
use crate::analyser::stored::Stored;
use crate::analyser::unpack::{self, Unpacker, ZSTD_MAGIC};
use crate::analyser::walk::{Flow, Place, Walker};
use crate::analyser::{detect, payload};
use crate::report::{Code, Format};

/// Enough for an ELF header, or for the usual comments before a PTX header.
const PEEKED_BYTES: usize = 8 * 1024;

/// For text that begins with a longer comment. PTX after an even longer one is read as a stream.
const PEEKED_TEXT_BYTES: usize = 1024 * 1024;

/// Walks a file that starts with a zstd frame.
pub fn walk_zstd(walker: &mut Walker, place: Place) -> Flow {
    let (bytes, mut position) = (place.bytes(), 0);
    if !all_frames_are_gpu_code(&mut walker.unpacker, bytes) {
        return walk_stream(walker, place, Codec::Zstd);
    }
    while let Some(padding) = first_nonzero(&bytes[position..]) {
        let rest = position + padding..bytes.len();
        let (start, Some(format)) = peek(&mut walker.unpacker, &bytes[rest.clone()]) else {
            let message = format!("{} bytes follow the last frame", rest.len());
            walker.limit(place, Code::UnaccountedBytes, rest.start, message)?;
            return walker.search(place, rest);
        };
        position = walk_gpu_frame(walker, place, rest, format, &start)?;
    }
    Flow::Continue(())
}

/// Walks the frame that may start `range`, among other data.
pub fn guess_frame(walker: &mut Walker, place: Place, range: Range<usize>) -> Flow<Guess> {
    let at = range.start;
    let frame = &place.bytes()[range.clone()];
    match peek(&mut walker.unpacker, frame) {
        (start, Some(format)) => walk_gpu_frame(walker, place, range, format, &start)
            .map_continue(|end| Guess::Right { end }),
        (start, None) if start.is_empty() || unpack::leads_into_zeros(frame) => {
            Flow::Continue(Guess::WRONG)
        }
        _ => guess_stream(walker, place, Codec::Zstd, range, || frame_name(at)),
    }
}

/// Whether each frame starts a payload or a fatbinary. If not, the frames are pieces of one file,
/// as pzstd and `cat` make them.
fn all_frames_are_gpu_code(unpacker: &mut Unpacker, bytes: &[u8]) -> bool {
    let mut position = 0;
    while let Some(padding) = first_nonzero(&bytes[position..]) {
        let rest = &bytes[position + padding..];
        if !Codec::Zstd.starts(rest) {
            break;
        }
        if peek(unpacker, rest).1.is_none() {
            return false;
        }
        match unpack::zstd_frame(bytes, position + padding, bytes.len()) {
            Ok(frame) => position = frame.range.end,
            Err(_) => break,
        }
    }
    true
}

/// The start of a frame's content, and its format if that is GPU code.
fn peek(unpacker: &mut Unpacker, frame: &[u8]) -> (Vec<u8>, Option<Format>) {
    if !frame.starts_with(&ZSTD_MAGIC) {
        return (Vec::new(), None);
    }
    let mut start = unpacker.peek(frame, PEEKED_BYTES);
    let may_be_comment = matches!(start.trim_ascii_start(), [] | [b'/' | b'#' | 0xef, ..]);
    if start.len() >= PEEKED_BYTES && may_be_comment && detect::gpu_format(&start).is_none() {
        start = unpacker.peek(frame, PEEKED_TEXT_BYTES);
    }
    let format = detect::gpu_format(&start);
    (start, format)
}

/// Emits the frame that starts `range`, whose content begins with `start`, and returns its end.
fn walk_gpu_frame(
    walker: &mut Walker,
    place: Place,
    range: Range<usize>,
    format: Format,
    start: &[u8],
) -> Flow<usize> {
    let data = match unpack::zstd_frame(place.bytes(), range.start, range.end) {
        Ok(data) => data,
        Err(cause) => {
            let message = format!("a frame of GPU code is damaged: {cause}");
            walker.limit(place, Code::DecompressionFailed, range.start, message)?;
            // Each damaged frame may be scanned to the end of the file, so many of them would take
            // quadratic time. The scan is charged to the limit on unpacked bytes.
            if let Err(message) = walker.allow(range.len() as u64, u64::MAX) {
                walker.limit(place, Code::LimitExceeded, range.start, message)?;
                return Flow::Break(());
            }
            return Flow::Continue(range.start + ZSTD_MAGIC.len());
        }
    };
    let frame = data.range.clone();
    match detect::bare_kind(format) {
        Some(kind) => {
            let target = payload::peek_target(kind, start);
            let location = place.location(None, range.start);
            walker.emit(Stored::bare(place.file, location, kind, target, data))?;
        }
        None => walk_framed_fatbin(walker, place, frame.clone())?,
    }
    Flow::Continue(frame.end)
}

/// A fatbinary inside a frame is a file of its own, like an archive's member.
fn walk_framed_fatbin(walker: &mut Walker, place: Place, frame: Range<usize>) -> Flow {
    let mut stream = Decompressor::new(Codec::Zstd, place.file, frame.clone(), walker.allowance());
    let content = stream::spool(walker, place, &[], &mut stream)?;
    walker.member(place, frame_name(frame.start), frame.start, &content)?;
    stream::account_for(walker, place, &stream, frame)
}

fn frame_name(offset: usize) -> String {
    format!("zstd frame at {offset}")
}
