//! Archives and compressed formats that are recognised and not opened.

use memchr::memmem;

use crate::analyser::bytes::Fields;
use crate::analyser::walk::{Flow, Place, Walker};
use crate::report::Code;

/// Where the magic number lies, the magic number, and what the file is.
const SIGNATURES: &[(usize, &[u8], &str)] = &[
    (0, b"7z\xbc\xaf\x27\x1c", "a 7z archive"),
    (0, b"Rar!\x1a\x07", "a RAR archive"),
    (0, b"\xed\xab\xee\xdb", "an RPM package"),
    (0, b"MSCF\0\0\0\0", "a Windows cabinet"),
    (0, b"MSWIM\0\0\0", "a Windows image"),
    (0, b"xar!\0\x1c", "a xar archive"),
    (0, b"hsqs", "a SquashFS image"),
    (0, b"QFI\xfb", "a QEMU disk image"),
    (0, b"PACK\0\0\0\x02", "a Git pack"),
    (1024, b"\xe2\xe1\xf5\xe0", "an EROFS image"),
    (32769, b"CD001\x01", "an ISO 9660 image"),
    (0, b"\x04\x22\x4d\x18", "LZ4 data"),
    (0, b"\x02\x21\x4c\x18", "LZ4 data"),
    (0, b"LZIP\x01", "lzip data"),
    (0, b"\x89LZO\0\r\n\x1a\n", "lzop data"),
    (0, b"LRZI\0", "lrzip data"),
    (0, b"\xff\x06\0\0sNaPpY", "Snappy data"),
    (0, b"\x27\xb5\x2f\xfd", "zstd data of release 0.7"),
];

/// What a file is, if it is one of these.
pub fn describe(bytes: &[u8]) -> Option<&'static str> {
    let is_at = |at: usize, magic: &[u8]| bytes.get(at..).is_some_and(|b| b.starts_with(magic));
    let signature = SIGNATURES.iter().find(|(at, magic, _)| is_at(*at, magic));
    signature.map(|(_, _, what)| *what).or_else(|| match bytes {
        // 9 to 16 bits a code, in block mode.
        [0x1f, 0x9d, 0x89..=0x90, ..] => Some("data from `compress`"),
        _ if is_lzma(bytes) => Some("LZMA data"),
        _ if is_cpio(bytes) => Some("a cpio archive"),
        _ => None,
    })
}

/// What a host program carries in a wrapping of its own, if it is one of the usual packers' work.
pub fn describe_packed_program(bytes: &[u8]) -> Option<&'static str> {
    const HEAD_BYTES: usize = 1024;
    // A section table or a signature may follow PyInstaller's closing record.
    const TAIL_BYTES: usize = 32 * 1024;
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let tail = &bytes[bytes.len().saturating_sub(TAIL_BYTES)..];
    // After its magic number, the record has two big-endian offsets and the length of its table.
    let has_pyinstaller_record = memmem::find_iter(tail, b"MEI\x0c\x0b\x0a\x0b\x0e").any(|at| {
        let numbers = Fields::at(tail, at + 8, 12);
        numbers.is_some_and(|numbers| {
            let [size, table, table_size] =
                [0, 4, 8].map(|at| numbers.u32(at).swap_bytes() as usize);
            table_size > 0 && table + table_size <= size && size <= bytes.len()
        })
    });
    if head.get(8..11) == Some(b"AI\x02") {
        Some("an AppImage's file system")
    } else if memmem::find(head, b"UPX!").is_some() {
        Some("a program packed by UPX")
    } else {
        has_pyinstaller_record.then_some("a PyInstaller bundle")
    }
}

pub fn walk_unopened(walker: &mut Walker, place: Place) -> Flow {
    let what = describe(place.bytes()).unwrap_or("a wrapping");
    let message = format!("{what} is not opened; unpack it first");
    walker.limit(place, Code::UnopenedMember, 0, message)?;
    walker.search(place, 0..place.bytes().len())
}

/// The format has no magic number. Writers use these properties, a round dictionary size, and a
/// content size that is unknown or below a terabyte. The data then starts with a zero.
fn is_lzma(bytes: &[u8]) -> bool {
    let [0x5d, 0, 0, low, high, s0, s1, s2, s3, s4, s5, s6, s7, 0, ..] = *bytes else {
        return false;
    };
    let size = u64::from_le_bytes([s0, s1, s2, s3, s4, s5, s6, s7]);
    matches!(u16::from_le_bytes([low, high]).count_ones(), 1 | 2)
        && (size == u64::MAX || (1..1 << 40).contains(&size))
}

fn is_cpio(bytes: &[u8]) -> bool {
    let has_digits =
        |count| (bytes.get(..count)).is_some_and(|b| b.iter().all(u8::is_ascii_hexdigit));
    match bytes {
        [b'0', b'7', b'0', b'7', b'0', b'1' | b'2', ..] => has_digits(110),
        [b'0', b'7', b'0', b'7', b'0', b'7', ..] => has_digits(76),
        // The binary format's magic number is too short to go by, but its last member has a name.
        [0xc7, 0x71, ..] => {
            let tail = &bytes[bytes.len().saturating_sub(64 * 1024)..];
            memmem::find(tail, b"TRAILER!!!\0").is_some()
        }
        _ => false,
    }
}
