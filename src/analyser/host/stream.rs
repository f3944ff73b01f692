//! gzip, xz, bzip2 and zstd around anything.
//!
//! A compressed file and its content have one place: `libk.so.gz` adds no name to `members`.

use std::io::Read;
use std::ops::Range;

use super::tar;
use crate::analyser::bytes::first_nonzero;
use crate::analyser::decompress::{Codec, Decompressor, Fault};
use crate::analyser::hidden::Guess;
use crate::analyser::limits::MAX_SPOOLED_BYTES;
use crate::analyser::view::View;
use crate::analyser::walk::{Flow, Place, Walker};
use crate::analyser::{detect, payload};
use crate::report::{Code, Format, Kind};

/// Enough of the content to tell its format.
const START_BYTES: u64 = 4096;

/// Random bytes after a chance magic number fail to decode well before this many.
const PROOF_BYTES: usize = 4096;

/// Walks a file that is one or more compressed streams.
pub fn walk_stream(walker: &mut Walker, place: Place, codec: Codec) -> Flow {
    let whole = 0..place.bytes().len();
    walker.unwrap(place, 0, |walker, inside| {
        let mut stream = Decompressor::joined(codec, place.file, whole.clone(), walker.allowance());
        let start = stream.read_up_to(START_BYTES);
        if detect::format(&start) == Some(Format::Tar) {
            tar::walk_tar_stream(walker, inside, &mut start.chain(&mut stream))?;
        } else {
            let content = spool(walker, place, &start, &mut stream)?;
            walker.file(inside.in_file(&content))?;
        }
        account_for(walker, inside, &stream, whole)
    })
}

/// Reports a stream's fault, and searches the bytes of `range` that it has not read.
pub fn account_for(
    walker: &mut Walker,
    place: Place,
    stream: &Decompressor,
    range: Range<usize>,
) -> Flow {
    report(walker, place, stream)?;
    let end = stream.consumed().end;
    let Some(padding) = first_nonzero(&place.bytes()[end..range.end]) else {
        return Flow::Continue(());
    };
    let rest = end + padding..range.end;
    if stream.fault.is_none() {
        let message = format!("{} bytes follow the {} data", rest.len(), stream.codec());
        walker.limit(place, Code::UnaccountedBytes, rest.start, message)?;
    }
    walker.search_stray(place, rest.start, &place.file.part(rest))
}

/// Walks the stream that may start `range`, where nothing but a magic number announces it.
pub fn guess_stream(
    walker: &mut Walker,
    place: Place,
    codec: Codec,
    range: Range<usize>,
    name: impl FnOnce() -> String,
) -> Flow<Guess> {
    let mut stream = Decompressor::new(codec, place.file, range.clone(), walker.allowance());
    let start = stream.read_up_to(START_BYTES);
    // cuDNN has tables that begin with `.version`, so only a whole header makes this PTX.
    let is_ptx = || payload::peek_target(Kind::Ptx, &start).is_some();
    let detected = detect::format(&start);
    let format = detected.filter(|&format| format != Format::Ptx || is_ptx());
    if format == Some(Format::Tar) {
        // Any other files that lie side by side in a data section are files of their own.
        stream.joins_streams = true;
        walker.enter(place, name(), range.start, |walker, inside| {
            tar::walk_tar_stream(walker, inside, &mut start.chain(&mut stream))
        })?;
    } else {
        let content = spool(walker, place, &start, &mut stream)?;
        if format.is_none() && !is_proven(&stream) {
            let read = stream.consumed().len();
            return Flow::Continue(Guess::Wrong { read });
        }
        walker.enter(place, name(), range.start, |walker, inside| {
            let inside = inside.in_file(&content);
            match format == detected {
                true => walker.file(inside),
                false => walker.search(inside, 0..content.bytes().len()),
            }
        })?;
    }
    report(walker, place, &stream)?;
    Flow::Continue(Guess::Right {
        end: stream.consumed().end,
    })
}

/// Whether this is a real stream, and not a chance magic number. A stream that does not compress
/// can be passed over, since the search sees its content in place.
fn is_proven(stream: &Decompressor) -> bool {
    let read = stream.consumed().len();
    let compresses = stream.produced > read as u64;
    match (&stream.fault, stream.codec()) {
        (None, Codec::Zstd | Codec::Deflate) => compresses,
        (None | Some(Fault::AllowanceSpent | Fault::TooLarge), _) => true,
        (Some(Fault::Damaged(_)), _) => compresses && read >= PROOF_BYTES,
        // Only xz has a checksum on its header, so in other codecs this may be chance.
        (Some(Fault::WindowTooLarge), codec) => codec == Codec::Xz,
    }
}

/// The content as a file: `start`, which was read already, and the rest of `stream`.
pub fn spool(
    walker: &mut Walker,
    place: Place,
    start: &[u8],
    stream: &mut Decompressor,
) -> Flow<View> {
    let offset = stream.consumed().start;
    let content = start.chain(&mut *stream).take(MAX_SPOOLED_BYTES);
    let content = walker.spool(place, offset, content)?;
    if !stream.read_up_to(1).is_empty() {
        stream.fault = Some(Fault::TooLarge);
    }
    Flow::Continue(content)
}

fn report(walker: &mut Walker, place: Place, stream: &Decompressor) -> Flow {
    for range in &stream.skipped {
        walker.search_stray(place, range.start, &place.file.part(range.clone()))?;
    }
    let Some(fault) = &stream.fault else {
        return Flow::Continue(());
    };
    let (codec, produced) = (stream.codec(), stream.produced);
    let message = format!("{codec} data cannot be read past {produced} unpacked bytes: {fault}");
    let code = fault.code(Code::DecompressionFailed);
    walker.limit(place, code, stream.consumed().start, message)
}
