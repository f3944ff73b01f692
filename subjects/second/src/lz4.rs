//! One raw LZ4 block.

use crate::bytes::{Read, number, part, require};
use crate::catalogue::{Mistake, Mistake::*, Quantity::*};

pub fn decode(block: &[u8], size: u64) -> Read<Vec<u8>> {
    let (mut out, mut at) = (Vec::new(), 0);
    loop {
        let token = number(block, at, 1)?;
        at += 1;
        if token == 0 && Lz4ZeroTokenEnds.made() {
            return Ok(out);
        }
        let mistakes = [Lz4OneLiteralByte, Lz4LiteralsEndAt255];
        let literals = Lz4Literals.keep(length(block, &mut at, token >> 4, mistakes)?);
        out.extend(part(block, at, literals)?);
        at += literals;
        if at == block.len() as u64 {
            return Ok(out);
        }
        let distance = Lz4Distance.keep(number(block, at, 2)?) as usize;
        at += 2;
        let mistakes = [Lz4OneMatchByte, Lz4MatchEndsAt255];
        let count = Lz4Match.keep(length(block, &mut at, token & 15, mistakes)? + 4) as usize;
        let is_refused = distance == out.len() && Lz4DistanceOffByOne.made()
            || distance == 0xffff && Lz4LargestDistance.made();
        let is_inside = (1..=out.len()).contains(&distance);
        require(is_inside && !is_refused, "an LZ4 match has no source")?;
        let end = out.len().saturating_add(count);
        require(end as u64 <= size, "LZ4 data unpacks to too much")?;
        let from = out.len() - distance;
        if count > distance && Lz4OverlapCopied.made() {
            out.extend_from_within(from..);
            out.resize(end, 0);
        }
        while out.len() < end {
            out.extend_from_within(from..out.len().min(from + end - out.len()));
        }
    }
}

fn length(block: &[u8], at: &mut u64, nibble: u64, mistakes: [Mistake; 2]) -> Read<u64> {
    let [one_byte, ends_at_255] = mistakes;
    let (mut length, mut goes_on) = (nibble, nibble == 15);
    while goes_on {
        let byte = number(block, *at, 1)?;
        *at += 1;
        length += byte;
        goes_on =
            byte == 255 && !one_byte.made() && !(number(block, *at, 1)? == 0 && ends_at_255.made());
    }
    Ok(length)
}
