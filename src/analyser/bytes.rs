//! Checked little-endian reads.

use std::ops::Range;

/// A structure of fixed size. Its length is checked once, so its fields need no check each.
#[derive(Clone, Copy)]
pub struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    /// The `length` bytes at `offset`, if they are all there. Fields must lie within `length`.
    pub fn at(bytes: &'a [u8], offset: usize, length: usize) -> Option<Self> {
        bytes.get(offset..offset.checked_add(length)?).map(Self)
    }

    pub fn u8(self, offset: usize) -> u8 {
        self.0[offset]
    }

    pub fn u16(self, offset: usize) -> u16 {
        u16::from_le_bytes(self.array(offset))
    }

    pub fn u32(self, offset: usize) -> u32 {
        u32::from_le_bytes(self.array(offset))
    }

    pub fn u64(self, offset: usize) -> u64 {
        u64::from_le_bytes(self.array(offset))
    }

    fn array<const N: usize>(self, offset: usize) -> [u8; N] {
        let mut field = [0; N];
        field.copy_from_slice(&self.0[offset..offset + N]);
        field
    }
}

/// The range that an offset and a size from a file describe, if it ends by `limit`.
pub fn span(offset: u64, size: u64, limit: usize) -> Option<Range<usize>> {
    let end = usize::try_from(offset.checked_add(size)?).ok()?;
    (end <= limit).then_some(offset as usize..end)
}

/// The position of the first byte that is not zero padding.
pub fn first_nonzero(bytes: &[u8]) -> Option<usize> {
    bytes.iter().position(|&byte| byte != 0)
}

/// The bytes before the first NUL, or all of them.
pub fn until_nul(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}

/// Bytes from a file as text, with anything that is not UTF-8 replaced.
pub fn text(bytes: &[u8]) -> String {
    // Validation alone is much faster than the lossy conversion's scan.
    match str::from_utf8(bytes) {
        Ok(valid) => valid.to_owned(),
        Err(_) => String::from_utf8_lossy(bytes).into_owned(),
    }
}

/// The start of some text from a file, short enough for a message.
pub fn excerpt(bytes: &[u8]) -> String {
    const LENGTH: usize = 80;
    match bytes.get(..LENGTH) {
        Some(start) if bytes.len() > LENGTH => text(start) + "...",
        _ => text(bytes),
    }
}

/// SHA-256 in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    use sha2::Digest;
    hex::encode(sha2::Sha256::digest(bytes))
}
