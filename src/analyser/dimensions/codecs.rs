//! How compressed data is encoded, read from its headers without decoding it.

use std::collections::BTreeSet;
use std::iter;

use crate::report::named_enum;

/// Literals, and then a match.
pub struct Lz4Sequence {
    pub literals: u64,
    pub length: u64,
    pub distance: u64,
}

/// The sequences of a block, but for the last, which has no match.
pub fn lz4_sequences(mut block: &[u8]) -> impl Iterator<Item = Lz4Sequence> {
    iter::from_fn(move || {
        let token = take(&mut block, 1)?;
        let literals = lz4_length(&mut block, token >> 4)?;
        block = block.get(literals as usize..)?;
        Some(Lz4Sequence {
            literals,
            distance: take(&mut block, 2)?,
            length: lz4_length(&mut block, token & 15)? + 4,
        })
    })
}

fn lz4_length(block: &mut &[u8], nibble: u64) -> Option<u64> {
    let (mut length, mut has_more) = (nibble, nibble == 15);
    while has_more {
        let byte = take(block, 1)?;
        (length, has_more) = (length + byte, byte == 255);
    }
    Some(length)
}

/// Takes a little-endian number off the front.
fn take(bytes: &mut &[u8], width: usize) -> Option<u64> {
    let digits = bytes.split_off(..width)?.iter().rev();
    Some(digits.fold(0, |number, &digit| number << 8 | u64::from(digit)))
}

named_enum! {
    /// A choice that the zstd format gives an encoder (RFC 8878, section 3.1.1).
    ZstdEncoding {
        /// The window is the whole content.
        SingleSegment = "single segment",
        /// The header gives the window's size.
        Window = "window descriptor",
        /// A content size below 256.
        SizeIn1 = "1-byte size",
        /// A content size that counts from 256.
        SizeIn2 = "2-byte size",
        /// A larger content size.
        SizeIn4 = "4-byte size",
        /// A block that is stored as it is.
        RawBlock = "raw block",
        /// A block of one repeated byte.
        RleBlock = "RLE block",
        /// Literals that are stored as they are.
        RawLiterals = "raw literals",
        /// Literals that are one repeated byte.
        RleLiterals = "RLE literals",
        /// Literals with a Huffman table.
        HuffmanLiterals = "Huffman literals",
        /// Literals that use the last Huffman table again.
        TreelessLiterals = "treeless literals",
        /// A compressed block of literals alone.
        NoSequences = "no sequences",
        /// Sequences with the format's own table.
        PredefinedTable = "predefined table",
        /// Sequences with one code.
        RleTable = "RLE table",
        /// Sequences with a table of their own.
        FseTable = "FSE table",
        /// Sequences that use the last table again.
        RepeatedTable = "repeated table",
    }
}

#[derive(Default)]
pub struct ZstdFrame {
    pub encodings: BTreeSet<ZstdEncoding>,
    pub window: u64,
    /// The stored size of each block.
    pub blocks: Vec<u64>,
    /// For each compressed block.
    pub literals: Vec<u64>,
    pub sequences: Vec<u64>,
}

impl ZstdFrame {
    pub fn read(frame: &[u8]) -> Option<Self> {
        use ZstdEncoding::*;
        let (mut found, mut rest) = (Self::default(), frame.get(4..)?);
        let descriptor = take(&mut rest, 1)? as usize;
        let is_single_segment = descriptor & 0x20 != 0;
        let exponent = (!is_single_segment).then(|| take(&mut rest, 1)).flatten();
        let width = [usize::from(is_single_segment), 2, 4, 8][descriptor >> 6];
        let size = take(&mut rest, width)? + if width == 2 { 256 } else { 0 };
        found.window = exponent.map_or(size, |exponent| 1024 << (exponent >> 3));
        found
            .encodings
            .insert(exponent.map_or(SingleSegment, |_| Window));
        let sizes = [(1, SizeIn1), (2, SizeIn2), (4, SizeIn4)].into_iter();
        (found.encodings).extend(sizes.filter(|it| it.0 == width).map(|it| it.1));
        loop {
            let header = take(&mut rest, 3)?;
            let kind = [Some(RawBlock), Some(RleBlock), None, None][header as usize >> 1 & 3];
            let stored = if kind == Some(RleBlock) {
                1
            } else {
                header >> 3
            };
            let block = rest.split_off(..stored as usize)?;
            found.blocks.push(stored);
            found.encodings.extend(kind);
            if kind.is_none() {
                found.read_compressed_block(block)?;
            }
            if header & 1 != 0 {
                return Some(found);
            }
        }
    }

    fn read_compressed_block(&mut self, mut block: &[u8]) -> Option<()> {
        use ZstdEncoding::*;
        let first = usize::from(*block.first()?);
        let kind = [RawLiterals, RleLiterals, HuffmanLiterals, TreelessLiterals][first & 3];
        let format = first >> 2 & 3;
        let (literals, stored) = if first & 2 == 0 {
            let literals = take(&mut block, [1, 2, 1, 3][format])? >> (3 + format % 2);
            (literals, if kind == RleLiterals { 1 } else { literals })
        } else {
            let bits = [10, 10, 14, 18][format];
            let sizes = take(&mut block, (4 + 2 * bits) / 8)? >> 4;
            (sizes % (1 << bits), sizes >> bits)
        };
        block = block.get(stored as usize..)?;
        let sequences = match take(&mut block, 1)? {
            255 => take(&mut block, 2)? + 0x7f00,
            high @ 128.. => (high - 128) << 8 | take(&mut block, 1)?,
            count => count,
        };
        self.literals.push(literals);
        self.sequences.push(sequences);
        self.encodings.insert(kind);
        if sequences == 0 {
            self.encodings.insert(NoSequences);
        } else {
            let modes = take(&mut block, 1)? as usize;
            let tables = [PredefinedTable, RleTable, FseTable, RepeatedTable];
            (self.encodings).extend([6, 4, 2].map(|shift| tables[modes >> shift & 3]));
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lz4_lengths_go_on_after_255() {
        let block = [
            &[0xff, 255, 0][..],
            &[7; 270],
            &[0x34, 0x12, 255, 1, 0x10, 7],
        ]
        .concat();
        let found = lz4_sequences(&block).map(|it| (it.literals, it.length, it.distance));
        assert_eq!(found.collect::<Vec<_>>(), [(270, 275, 0x1234)]);
    }

    #[test]
    fn a_zstd_frame_of_zeros_is_blocks_of_one_byte() {
        let frame = zstd::bulk::compress(&[0; 300_000], 3).unwrap();
        let found = ZstdFrame::read(&frame).unwrap();
        assert_eq!((found.window, found.blocks.len()), (300_000, 3));
        assert!(found.encodings.contains(&ZstdEncoding::RleBlock));
        assert!(ZstdFrame::read(&frame[..frame.len() - 1]).is_none());
    }
}
