//! Just enough of the formats to aim damage and to judge a cut, without asking the analyser.

use memchr::memmem;

/// `EIATTR_KPARAM_INFO` and `EIATTR_KPARAM_INFO_V2`.
pub const PARAMETER_IDS: [u8; 2] = [0x17, 0x45];

const EM_CUDA: usize = 190;
const SHT_CUDA_INFO: usize = 0x7000_0000;
const SIZED_RECORD: usize = 4;
const CONTAINER_MAGIC: &[u8] = b"\x50\xed\x55\xba";
const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";

/// Where the id of each attribute record is, in every cubin that is stored uncompressed.
pub fn record_ids(file: &[u8]) -> Vec<usize> {
    let in_cubin = |start: usize| {
        let ids = record_ids_of_cubin(&file[start..]).unwrap_or_default();
        ids.into_iter().map(move |at| start + at)
    };
    memmem::find_iter(file, b"\x7fELF")
        .flat_map(in_cubin)
        .collect()
}

fn record_ids_of_cubin(cubin: &[u8]) -> Option<Vec<usize>> {
    let number = |at: usize, width: usize| {
        let bytes = cubin.get(at..)?.get(..width)?.iter().rev();
        Some(bytes.fold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    number(18, 2).filter(|&machine| machine == EM_CUDA)?;
    // Every field's place follows from the size of an address.
    let word = if number(4, 1)? == 2 { 8 } else { 4 };
    let table = number(24 + 2 * word, word).filter(|&table| table < cubin.len())?;
    let mut ids = Vec::new();
    for index in 0..number(36 + 3 * word, 2)? {
        let header = table + index * (16 + 6 * word);
        if number(header + 4, 4)? != SHT_CUDA_INFO {
            continue;
        }
        let mut at = number(header + 8 + 2 * word, word)?;
        let end = at.checked_add(number(header + 8 + 3 * word, word)?)?;
        while at < end {
            let (format, length) = (number(at, 1)?, number(at + 2, 2)?);
            ids.push(at + 1);
            at += 4 + if format == SIZED_RECORD { length } else { 0 };
        }
    }
    Some(ids)
}

/// Whether the bytes begin, after padding, with a container, a frame or an archive's member.
pub fn starts_with_container_or_member(bytes: &[u8]) -> bool {
    let padding = bytes.iter().take_while(|byte| matches!(byte, 0 | b'\n'));
    let rest = &bytes[padding.count()..];
    rest.starts_with(CONTAINER_MAGIC)
        || rest.starts_with(ZSTD_MAGIC)
        || rest.get(58..60) == Some(b"`\n")
}

/// Whether PTX text ends outside every kernel.
pub fn ends_between_functions(mut text: &[u8]) -> bool {
    let (mut depth, mut in_kernel) = (0, false);
    while let [first, rest @ ..] = text {
        let after = |from: usize, end: &[u8]| {
            let length = memmem::find(&text[from..], end);
            length.map_or(&[][..], |length| &text[from + length + end.len()..])
        };
        text = match (first, rest.first()) {
            (b'/', Some(b'/')) => after(2, b"\n"),
            (b'/', Some(b'*')) => after(2, b"*/"),
            (b'"', _) => after(1, b"\""),
            _ => {
                depth += i32::from(*first == b'{') - i32::from(*first == b'}');
                in_kernel |= text.starts_with(b".entry");
                in_kernel &= depth > 0 || !b"};".contains(first);
                rest
            }
        };
    }
    !in_kernel
}
