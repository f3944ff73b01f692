//! A corpus's files as a program carries them: in zstd frames that are unpacked on first use.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

/// zstd frames, each with the path and size of the files that it holds back to back.
pub type CompressedFiles = &'static [(&'static [u8], &'static [(&'static str, usize)])];

#[derive(Debug)]
pub(crate) struct Compressed {
    frames: Vec<Frame>,
    /// Each file's frame, and its place in what that unpacks to.
    places: BTreeMap<&'static Path, (usize, Range<usize>)>,
}

#[derive(Debug)]
struct Frame {
    packed: &'static [u8],
    size: usize,
    unpacked: OnceLock<Option<Vec<u8>>>,
}

impl Compressed {
    pub fn new(frames: CompressedFiles) -> Self {
        let mut places = BTreeMap::new();
        let frames = frames.iter().enumerate().map(|(index, &(packed, files))| {
            let mut size = 0;
            for &(path, length) in files {
                places.insert(Path::new(path), (index, size..size + length));
                size += length;
            }
            let unpacked = OnceLock::new();
            Frame {
                packed,
                size,
                unpacked,
            }
        });
        let frames = frames.collect();
        Self { frames, places }
    }

    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.places
            .keys()
            .map(|path| path.to_string_lossy().into_owned())
    }

    pub fn read(&self, path: &Path) -> io::Result<Option<&[u8]>> {
        let Some((index, range)) = self.places.get(path) else {
            return Ok(None);
        };
        let frame = &self.frames[*index];
        let unpack = || zstd::bulk::decompress(frame.packed, frame.size).ok();
        let bytes = frame.unpacked.get_or_init(unpack).as_ref();
        (bytes.and_then(|bytes| bytes.get(range.clone())).map(Some))
            .ok_or_else(|| io::Error::other("its zstd frame is damaged"))
    }
}
