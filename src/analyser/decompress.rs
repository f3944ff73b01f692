//! Reads compressed streams of every codec alike, and knows where they end.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, Read};
use std::ops::Range;
use std::rc::Rc;

use super::allowance::Allowance;
use super::bytes::{Fields, first_nonzero, span};
use super::limits::{
    MAX_SPOOLED_BYTES, MAX_UNPACKED_BASE_BYTES, MAX_UNPACKED_RATIO, MAX_WINDOW_BYTES,
};
use super::unpack::ZSTD_MAGIC;
use super::view::View;
use crate::report::Code;

pub const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";
pub const XZ_MAGIC: &[u8] = b"\xfd7zXZ\0";
pub const BZIP2_MAGIC: &[u8] = b"BZh";

/// A decoder drops the output of the call that fails, so each call is kept short.
const READ_BYTES: usize = 128 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Gzip,
    Xz,
    Bzip2,
    Zstd,
    Zlib,
    /// Without a header, as in a zip file.
    Deflate,
}

impl Codec {
    /// Whether `bytes` start with this codec's header.
    pub fn starts(self, bytes: &[u8]) -> bool {
        match (self, bytes) {
            (Self::Gzip, [_, _, _, flags, ..]) => bytes.starts_with(GZIP_MAGIC) && flags >> 5 == 0,
            (Self::Xz, _) => bytes.starts_with(XZ_MAGIC),
            (Self::Bzip2, [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..]) => {
                let (block, end) = (b"1AY&SY", b"\x17\x72\x45\x38\x50\x90");
                rest.starts_with(block) || rest.starts_with(end)
            }
            (Self::Zstd, _) => bytes.starts_with(&ZSTD_MAGIC) || skippable_frame(bytes).is_some(),
            (Self::Zlib, [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..]) => true,
            _ => false,
        }
    }

    fn decoder<'a>(self, input: Input<'a>) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Gzip => Box::new(flate2::bufread::GzDecoder::new(input)),
            Self::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(input)),
            Self::Deflate => Box::new(flate2::bufread::DeflateDecoder::new(input)),
            Self::Bzip2 => Box::new(bzip2::bufread::BzDecoder::new(input)),
            Self::Xz => {
                // The decoder counts its own tables on top of the dictionary.
                let kibibytes = (MAX_WINDOW_BYTES >> 10) as u32 + 1024;
                Box::new(lzma_rust2::XzReader::new_mem_limit(input, false, kibibytes))
            }
            Self::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(input)?.single_frame();
                decoder.window_log_max(MAX_WINDOW_BYTES.ilog2())?;
                Box::new(decoder)
            }
        })
    }
}

impl fmt::Display for Codec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Gzip => "gzip",
            Self::Xz => "xz",
            Self::Bzip2 => "bzip2",
            Self::Zstd => "zstd",
            Self::Zlib => "zlib",
            Self::Deflate => "deflate",
        })
    }
}

/// The data of the skippable zstd frame that `bytes` start with (RFC 8878, section 3.1.2).
pub fn skippable_frame(bytes: &[u8]) -> Option<Range<usize>> {
    let header = Fields::at(bytes, 0, 8).filter(|header| header.u32(0) & !0xf == 0x184d_2a50)?;
    span(8, header.u32(4).into(), bytes.len())
}

/// Why a stream ended early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Damaged(String),
    WindowTooLarge,
    TooLarge,
    AllowanceSpent,
}

impl Fault {
    fn of(cause: &io::Error) -> Self {
        let message = cause.to_string();
        if cause.kind() == io::ErrorKind::OutOfMemory || message.contains("too much memory") {
            Self::WindowTooLarge
        } else if cause.kind() == io::ErrorKind::UnexpectedEof {
            Self::Damaged("it is cut short".into())
        } else {
            Self::Damaged(message)
        }
    }

    /// The limitation's code, where damage has the code `if_damaged`.
    pub fn code(&self, if_damaged: Code) -> Code {
        match self {
            Self::Damaged(_) => if_damaged,
            Self::WindowTooLarge | Self::TooLarge | Self::AllowanceSpent => Code::LimitExceeded,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged(cause) => formatter.write_str(cause),
            Self::WindowTooLarge => write!(
                formatter,
                "it needs a window above the limit of {MAX_WINDOW_BYTES} bytes"
            ),
            Self::TooLarge => write!(formatter, "the limit is {MAX_SPOOLED_BYTES} bytes"),
            Self::AllowanceSpent => write!(
                formatter,
                "it passes the limit on what is unpacked from one input: \
                 {MAX_UNPACKED_BASE_BYTES} bytes plus {MAX_UNPACKED_RATIO} times the input's size"
            ),
        }
    }
}

/// A reader that never fails: it ends where a fault begins, so that what lies before can be read.
pub struct Decompressor<'a> {
    codec: Codec,
    file: &'a View,
    input: Input<'a>,
    start: usize,
    /// `None` between streams.
    decoder: Option<Box<dyn Read + 'a>>,
    allowance: Allowance,
    /// Whether a stream that follows this one continues its content, as with `cat a.gz b.gz`.
    pub joins_streams: bool,
    pub produced: u64,
    pub fault: Option<Fault>,
    /// The data of skippable zstd frames, which is no part of the content.
    pub skipped: Vec<Range<usize>>,
}

impl<'a> Decompressor<'a> {
    /// Reads the one stream that starts `range` of `file`.
    pub fn new(codec: Codec, file: &'a View, range: Range<usize>, allowance: Allowance) -> Self {
        let input = Input {
            bytes: &file.bytes()[..range.end],
            position: Rc::new(Cell::new(range.start)),
        };
        let mut this = Self {
            codec,
            file,
            input,
            start: range.start,
            decoder: None,
            allowance,
            joins_streams: false,
            produced: 0,
            fault: None,
            skipped: Vec::new(),
        };
        this.begin_stream();
        this
    }

    /// Reads all the streams in a row that start `range`.
    pub fn joined(codec: Codec, file: &'a View, range: Range<usize>, allowance: Allowance) -> Self {
        Self {
            joins_streams: true,
            ..Self::new(codec, file, range, allowance)
        }
    }

    pub fn codec(&self) -> Codec {
        self.codec
    }

    /// The compressed bytes that were read so far.
    pub fn consumed(&self) -> Range<usize> {
        self.start..self.input.position.get()
    }

    /// The next `length` bytes, or as many as there are.
    pub fn read_up_to(&mut self, length: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        // Only a lack of memory could fail, and that aborts.
        let _ = self.take(length).read_to_end(&mut bytes);
        bytes
    }

    fn begin_stream(&mut self) {
        let at = self.input.position.get();
        let skippable = skippable_frame(self.input.rest()).filter(|_| self.codec == Codec::Zstd);
        // pzstd puts a skippable frame of 4 bytes before each frame. One so small holds no code.
        if let Some(data) = skippable.filter(|data| data.len() > 16) {
            self.skipped.push(at + data.start..at + data.end);
        }
        match self.codec.decoder(self.input.clone()) {
            Ok(decoder) => self.decoder = Some(decoder),
            Err(cause) => self.fault = Some(Fault::of(&cause)),
        }
    }

    /// Goes on to the next stream, past zero padding, and says whether there is one.
    fn next_stream(&mut self) -> bool {
        let rest = self.input.rest();
        let padding = first_nonzero(rest).filter(|&padding| self.codec.starts(&rest[padding..]));
        if let Some(padding) = padding {
            self.input.consume(padding);
            self.begin_stream();
        }
        padding.is_some()
    }
}

impl Read for Decompressor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(READ_BYTES);
        while length > 0 && self.fault.is_none() {
            let Some(decoder) = &mut self.decoder else {
                if self.joins_streams && self.next_stream() {
                    continue;
                }
                break;
            };
            let before = self.input.position.get();
            let read = decoder.read(&mut buffer[..length]);
            self.file.note_read(self.input.position.get() - before);
            match read {
                Ok(0) => self.decoder = None,
                Ok(read) if self.allowance.take(read as u64).is_ok() => {
                    self.produced += read as u64;
                    return Ok(read);
                }
                Ok(_) => self.fault = Some(Fault::AllowanceSpent),
                Err(cause) => self.fault = Some(Fault::of(&cause)),
            }
        }
        Ok(0)
    }
}

/// The compressed bytes, with a position that can be seen while a decoder owns the reader.
#[derive(Clone)]
struct Input<'a> {
    bytes: &'a [u8],
    position: Rc<Cell<usize>>,
}

impl<'a> Input<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position.get()..]
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.rest().read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

impl BufRead for Input<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(self.rest())
    }

    fn consume(&mut self, bytes: usize) {
        self.position.set(self.position.get() + bytes);
    }
}
