//! tar archives: V7, ustar, GNU and pax, from a file or straight from a decompressor.
//!
//! The `tar` crate decodes headers. Its own walk is not used, as it drops the bytes between
//! members, reads a long name of any size into memory, and cannot go on after damage.

use std::io::{self, Read};

use tar::{EntryType, Header, PaxExtensions};

use crate::analyser::bytes::{first_nonzero, until_nul};
use crate::analyser::limits::MAX_SPOOLED_BYTES;
use crate::analyser::view::View;
use crate::analyser::walk::{Flow, Place, Walker, place_name};
use crate::report::Code;

const BLOCK_BYTES: usize = 512;
/// In a block that continues a GNU sparse file's map, the byte that says whether another follows.
const MAP_CONTINUES_AT: usize = 504;

/// Whether a file starts with a tar header, which may be damaged if it has the magic number.
pub fn is_tar(bytes: &[u8]) -> bool {
    bytes.get(..BLOCK_BYTES).is_some_and(|block| {
        let magic = &block[257..];
        magic.starts_with(b"ustar\x0000") || magic.starts_with(b"ustar  \0") || is_header(block)
    })
}

pub fn walk_tar(walker: &mut Walker, place: Place) -> Flow {
    Tape::new(&mut io::empty(), Some(place.file)).walk(walker, place)
}

/// Walks an archive as it is decompressed, so that only single members are ever on disk.
pub fn walk_tar_stream(walker: &mut Walker, place: Place, stream: &mut dyn Read) -> Flow {
    Tape::new(stream, None).walk(walker, place)
}

fn is_header(block: &[u8]) -> bool {
    if block.len() != BLOCK_BYTES {
        return false;
    }
    let header = Header::from_byte_slice(block);
    // The checksum counts its own field as blanks. Some old tars summed signed bytes.
    let sum = |value: fn(u8) -> i64| {
        let bytes = block[..148].iter().chain(&[b' '; 8]).chain(&block[156..]);
        bytes.map(|&byte| value(byte)).sum::<i64>()
    };
    let has_sum =
        |stored: u32| [sum(i64::from), sum(|b| (b as i8).into())].contains(&stored.into());
    header.cksum().is_ok_and(has_sum) && header.entry_size().is_ok()
}

/// What pax and GNU extension entries say about the member after them.
#[derive(Default)]
struct Overrides {
    name: Option<String>,
    size: Option<u64>,
    is_sparse: bool,
}

impl Overrides {
    fn add_pax(&mut self, records: &[u8]) {
        for record in PaxExtensions::new(records).flatten() {
            match record.key_bytes() {
                b"path" if !self.is_sparse => self.name = Some(place_name(record.value_bytes())),
                b"size" => self.size = record.value().ok().and_then(|size| size.parse().ok()),
                b"GNU.sparse.name" => self.name = Some(place_name(record.value_bytes())),
                _ => {}
            }
            self.is_sparse |= record.key_bytes().starts_with(b"GNU.sparse.");
        }
    }
}

/// The archive's bytes, front to back.
struct Tape<'a> {
    stream: &'a mut dyn Read,
    /// All of the archive, if it is at hand. Members are then not copied, and `stream` is unused.
    file: Option<&'a View>,
    position: usize,
}

impl<'a> Tape<'a> {
    fn new(stream: &'a mut dyn Read, file: Option<&'a View>) -> Self {
        Self {
            stream,
            file,
            position: 0,
        }
    }

    fn walk(&mut self, walker: &mut Walker, place: Place) -> Flow {
        let mut overrides = Overrides::default();
        // Zeros end an archive. Another may follow, as `cat a.tar b.tar` makes.
        let mut has_ended = false;
        let mut block = self.next_block();
        while !block.is_empty() {
            let offset = self.position - block.len();
            if first_nonzero(&block).is_none() {
                has_ended = true;
            } else if is_header(&block) {
                let header = Header::from_byte_slice(&block);
                // A truncated member already has a limitation, so none is added for the missing
                // end.
                has_ended = !self.walk_entry(walker, place, header, &mut overrides)?;
            } else {
                block = self.skip_to_header(walker, place, block, offset, has_ended)?;
                has_ended = true;
                continue;
            }
            block = self.next_block();
        }
        if !has_ended {
            let message = "the tar archive has no end marker, so members may have been cut off";
            walker.limit(place, Code::UnreadableMember, self.position, message)?;
        }
        Flow::Continue(())
    }

    /// Walks the entry whose header was just read, and says whether all its bytes were there.
    fn walk_entry(
        &mut self,
        walker: &mut Walker,
        place: Place,
        header: &Header,
        overrides: &mut Overrides,
    ) -> Flow<bool> {
        let (kind, offset) = (header.entry_type(), self.position - BLOCK_BYTES);
        let is_extension = kind.is_gnu_longname()
            || kind.is_gnu_longlink()
            || kind.is_pax_local_extensions()
            || kind.is_pax_global_extensions();
        let own = match is_extension {
            true => Overrides::default(),
            false => std::mem::take(overrides),
        };
        let name = own.name.unwrap_or_else(|| place_name(&header.path_bytes()));
        let size = match kind {
            EntryType::Link | EntryType::Symlink | EntryType::Directory => 0,
            EntryType::Char | EntryType::Block | EntryType::Fifo => 0,
            _ => own.size.or(header.entry_size().ok()).unwrap_or(0),
        };
        walker.count_members(place, offset, usize::from(!is_extension))?;
        let mut map_continues =
            kind.is_gnu_sparse() && header.as_gnu().is_some_and(|gnu| gnu.is_extended());
        while map_continues {
            map_continues = self.next_block().get(MAP_CONTINUES_AT) == Some(&1);
        }

        let start = self.position;
        let data = self.next_file(walker, place, size.min(MAX_SPOOLED_BYTES))?;
        self.skip(size.saturating_sub(MAX_SPOOLED_BYTES));
        let is_whole = (self.position - start) as u64 == size;
        if !is_whole {
            let message = format!("{name} declares {size} bytes, past the archive's end");
            walker.limit(place, Code::UnreadableMember, offset, message)?;
        } else if size > MAX_SPOOLED_BYTES {
            let message = format!("{name} is larger than the limit of {MAX_SPOOLED_BYTES} bytes");
            walker.limit(place, Code::LimitExceeded, offset, message)?;
        }

        if kind.is_gnu_longname() {
            overrides.name = Some(place_name(until_nul(data.bytes())));
        } else if kind.is_pax_local_extensions() {
            overrides.add_pax(data.bytes());
        }
        if is_extension {
            walker.search_stray(place, start, &data)?;
        } else if own.is_sparse || kind.is_gnu_sparse() || kind.as_byte() == b'M' {
            let message = format!("{name} is sparse or spans volumes; unpack it with tar");
            walker.limit(place, Code::UnopenedMember, offset, message)?;
            walker.search_stray(place, start, &data)?;
        } else if size > 0 {
            walker.member(place, name, offset, &data)?;
        }

        let end = self.position;
        let padding = (end.next_multiple_of(BLOCK_BYTES) - end) as u64;
        let padding = self.next_file(walker, place, padding)?;
        walker.search_stray(place, end, &padding)?;
        Flow::Continue(is_whole)
    }

    /// Searches from `block`, which is no header, up to the next header, and returns that.
    fn skip_to_header(
        &mut self,
        walker: &mut Walker,
        place: Place,
        block: Vec<u8>,
        offset: usize,
        has_ended: bool,
    ) -> Flow<Vec<u8>> {
        let mut stray = UntilHeader {
            tape: self,
            block: io::Cursor::new(block),
        };
        let bytes = walker.spool(place, offset, (&mut stray).take(MAX_SPOOLED_BYTES))?;
        let count = bytes.bytes().len();
        let (code, what) = match has_ended {
            true => (Code::UnaccountedBytes, "follow the tar archive's end"),
            false => (Code::UnreadableMember, "have a damaged tar header"),
        };
        walker.limit(place, code, offset, format!("{count} bytes {what}"))?;
        walker.search_stray(place, offset, &bytes)?;
        Flow::Continue(match is_header(stray.block.get_ref()) {
            true => stray.block.into_inner(),
            false => self.next_block(),
        })
    }

    /// Short or empty at the archive's end.
    fn next_block(&mut self) -> Vec<u8> {
        if let Some(part) = self.next_part(BLOCK_BYTES as u64) {
            return part.bytes().to_vec();
        }
        let mut block = Vec::with_capacity(BLOCK_BYTES);
        // A decompressor never returns an error: it ends early, and records the fault.
        let _ = self.stream.take(BLOCK_BYTES as u64).read_to_end(&mut block);
        self.position += block.len();
        block
    }

    /// The next `size` bytes, or as many as there are.
    fn next_file(&mut self, walker: &mut Walker, place: Place, size: u64) -> Flow<View> {
        if let Some(part) = self.next_part(size) {
            return Flow::Continue(part);
        }
        let file = walker.spool(place, self.position, self.stream.take(size))?;
        self.position += file.bytes().len();
        Flow::Continue(file)
    }

    fn skip(&mut self, size: u64) {
        if self.next_part(size).is_none() {
            let skipped = io::copy(&mut self.stream.take(size), &mut io::sink());
            self.position += skipped.unwrap_or(0) as usize;
        }
    }

    fn next_part(&mut self, size: u64) -> Option<View> {
        let file = self.file?;
        let start = self.position;
        self.position += size.min((file.bytes().len() - start) as u64) as usize;
        file.note_read(self.position - start);
        Some(file.part(start..self.position))
    }
}

/// Reads `block` and the blocks after it, and ends with the next header in `block`.
struct UntilHeader<'a, 'b> {
    tape: &'a mut Tape<'b>,
    block: io::Cursor<Vec<u8>>,
}

impl Read for UntilHeader<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == BLOCK_BYTES as u64 {
            self.block = io::Cursor::new(self.tape.next_block());
        }
        if self.block.position() == 0 && is_header(self.block.get_ref()) {
            return Ok(0);
        }
        self.block.read(buffer)
    }
}
