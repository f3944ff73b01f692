//! One zstd frame. A library decodes it, so a decoder's faults are planted in a walk over the
//! frame's headers, which refuses what the faulty decoder would get wrong.

use crate::bytes::{Read, number, part, require, rest};
use crate::catalogue::{Mistake, Mistake::*, Quantity, Quantity::*};

const UNSUPPORTED: &str = "the zstd frame cannot be decoded";

pub fn decode(frame: &[u8], size: u64) -> Read<Vec<u8>> {
    let descriptor = number(frame, 4, 1)?;
    let is_single_segment = descriptor & 0x20 != 0;
    let size_width = [u64::from(is_single_segment), 2, 4, 8][descriptor as usize >> 6];
    trip(!is_single_segment, ZstdNoWindowByte)?;
    trip(size_width == 2, ZstdSizeBias)?;
    let window = match is_single_segment {
        true => size,
        false => 1024 << (number(frame, 5, 1)? >> 3),
    };
    fit(ZstdWindow, window)?;
    let mut at = 5 + u64::from(!is_single_segment) + size_width;
    for count in 1.. {
        let header = number(frame, at, 3)?;
        let (kind, length) = (header >> 1 & 3, header >> 3);
        let stored = if kind == 1 { 1 } else { length };
        fit(ZstdBlocks, count)?;
        fit(ZstdBlockSize, stored)?;
        trip(kind == 0, ZstdNoRawBlock)?;
        trip(kind == 1, ZstdNoRunBlock)?;
        if kind == 2 {
            compressed_block(part(frame, at + 3, length)?)?;
        }
        at += 3 + stored;
        if header & 1 != 0 {
            break;
        }
    }
    zstd::bulk::decompress(frame, size as usize).map_err(|_| UNSUPPORTED)
}

fn compressed_block(block: &[u8]) -> Read<()> {
    let first = number(block, 0, 1)?;
    let (kind, format) = (first & 3, (first >> 2 & 3) as usize);
    let (literals, end) = if kind < 2 {
        let (width, shift) = [(1, 3), (2, 4), (1, 3), (3, 4)][format];
        let literals = number(block, 0, width)? >> shift;
        (literals, width + if kind == 0 { literals } else { 1 })
    } else {
        let (width, bits) = [(3, 10), (3, 10), (4, 14), (5, 18)][format];
        let sizes = number(block, 0, width)? >> 4;
        (sizes & ((1 << bits) - 1), width + (sizes >> bits))
    };
    fit(ZstdLiterals, literals)?;
    trip(kind == 0, ZstdNoRawLiterals)?;
    trip(kind == 3, ZstdNoTreelessLiterals)?;
    let sequences = rest(block, end)?;
    let (count, width) = match number(sequences, 0, 1)? {
        0 => return trip(true, ZstdNoEmptySequences),
        count @ ..128 => (count, 1),
        255 => (number(sequences, 1, 2)? + 0x7f00, 3),
        high => ((high - 128) << 8 | number(sequences, 1, 1)?, 2),
    };
    fit(ZstdSequences, count)?;
    let modes = number(sequences, width, 1)?;
    let modes = [6, 4, 2].map(|shift| modes >> shift & 3);
    trip(modes.contains(&1), ZstdNoRunTable)?;
    trip(modes.contains(&3), ZstdNoRepeatedTable)
}

fn trip(is_used: bool, mistake: Mistake) -> Read<()> {
    require(!(is_used && mistake.made()), UNSUPPORTED)
}

fn fit(quantity: Quantity, value: u64) -> Read<()> {
    require(quantity.keep(value) == value, UNSUPPORTED)
}
