//! Checked reads.

use sha2::{Digest, Sha256};

/// A value, or the reason for refusing the file.
pub type Read<T> = Result<T, &'static str>;

pub fn require(holds: bool, otherwise: &'static str) -> Read<()> {
    holds.then_some(()).ok_or(otherwise)
}

pub fn rest(bytes: &[u8], at: u64) -> Read<&[u8]> {
    bytes.get(at as usize..).ok_or("an offset is past the end")
}

pub fn part(bytes: &[u8], at: u64, length: u64) -> Read<&[u8]> {
    (rest(bytes, at)?.get(..length as usize)).ok_or("a size reaches past the end")
}

/// A little-endian number of `width` bytes.
pub fn number(bytes: &[u8], at: u64, width: u64) -> Read<u64> {
    let digits = part(bytes, at, width)?.iter().rev();
    Ok(digits.fold(0, |value, &byte| value << 8 | u64::from(byte)))
}

pub fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn is_zeros(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
