//! The first records of LLVM bitcode: enough to learn its target and its section names.
//!
//! See "LLVM Bitcode File Format". LLVM writes these records unabbreviated, and before it defines
//! any abbreviation in the module, so the reading stops at the first one.

use crate::analyser::bytes::{Fields, span};

pub const MAGIC: &[u8] = b"BC\xc0\xde";
/// Apple's targets put a header of five words before the bitcode.
const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";

const ENTER_SUBBLOCK: u64 = 1;
const UNABBREVIATED_RECORD: u64 = 3;
const MODULE_BLOCK: u64 = 8;
const IDENTIFICATION_BLOCK: u64 = 13;
const TRIPLE_RECORD: u64 = 2;
const ASSEMBLY_RECORD: u64 = 4;
const SECTION_NAME_RECORD: u64 = 5;

#[derive(Default)]
pub struct Module {
    /// Empty if the module names none.
    pub triple: Vec<u8>,
    /// The module's inline assembly and section names.
    pub text: Vec<u8>,
}

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

/// The module that `bytes` start with, and how many bytes were decoded to find out.
pub fn read(bytes: &[u8]) -> (Option<Module>, usize) {
    let wrapper = Fields::at(bytes, 0, 20).filter(|_| bytes.starts_with(WRAPPER_MAGIC));
    let inner = wrapper.and_then(|it| span(it.u32(8).into(), it.u32(12).into(), bytes.len()));
    let bytes = inner.map_or(bytes, |inner| &bytes[inner]);
    let mut bits = Bits {
        bytes: bytes.strip_prefix(MAGIC).unwrap_or_default(),
        position: 0,
        decoded: 0,
    };
    (read_module(&mut bits), bits.decoded / 8)
}

fn read_module(bits: &mut Bits) -> Option<Module> {
    let width = loop {
        (bits.fixed(2)? == ENTER_SUBBLOCK).then_some(())?;
        match bits.block_header()? {
            (MODULE_BLOCK, width @ 2..=32, _) => break width as usize,
            (IDENTIFICATION_BLOCK, _, words) => bits.skip_words(words)?,
            _ => return None,
        }
    };
    let mut module = Module::default();
    loop {
        match bits.fixed(width)? {
            ENTER_SUBBLOCK => {
                let (_, _, words) = bits.block_header()?;
                bits.skip_words(words)?;
            }
            UNABBREVIATED_RECORD => {
                let (code, operands) = (bits.variable(6)?, bits.variable(6)?);
                for _ in 0..operands {
                    let character = bits.variable(6)? as u8;
                    match code {
                        TRIPLE_RECORD => module.triple.push(character),
                        ASSEMBLY_RECORD | SECTION_NAME_RECORD => module.text.push(character),
                        _ => {}
                    }
                }
            }
            _ => return Some(module),
        }
    }
}

/// Bits count from the lowest of each byte.
struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
    decoded: usize,
}

impl Bits<'_> {
    fn fixed(&mut self, width: usize) -> Option<u64> {
        let (start, end) = (self.position, self.position.checked_add(width)?);
        let bytes = self.bytes.get(start / 8..end.div_ceil(8))?.iter().rev();
        let word = bytes.fold(0, |word, &byte| word << 8 | u64::from(byte));
        self.position = end;
        self.decoded += width;
        Some((word >> (start % 8)) & ((1 << width) - 1))
    }

    /// A number in chunks whose top bit says that another follows.
    fn variable(&mut self, width: usize) -> Option<u64> {
        let (mut value, more) = (0, 1 << (width - 1));
        for shift in (0..64).step_by(width - 1) {
            let chunk = self.fixed(width)?;
            value |= (chunk & !more) << shift;
            if chunk & more == 0 {
                return Some(value);
            }
        }
        None
    }

    /// The block's id, the width of its abbreviation ids, and its length in words.
    fn block_header(&mut self) -> Option<(u64, u64, u64)> {
        let (id, width) = (self.variable(8)?, self.variable(4)?);
        self.position = self.position.next_multiple_of(32);
        Some((id, width, self.fixed(32)?))
    }

    fn skip_words(&mut self, words: u64) -> Option<()> {
        self.position = self
            .position
            .checked_add(usize::try_from(words * 32).ok()?)?;
        Some(())
    }
}
