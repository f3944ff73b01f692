//! Objects that hold a compiler's IR instead of machine code, as `-flto` and `/GL` make them.
//!
//! A fatbinary in such an object is encoded in the IR, and exists as bytes only after the link.

use std::ops::Range;

use memchr::memmem;

use super::binary::Section;
use super::bitcode;
use crate::analyser::bytes::excerpt;
use crate::analyser::decompress::{Codec, Decompressor};
use crate::analyser::hidden::Guess;
use crate::analyser::limits::MAX_GCC_IR_BYTES;
use crate::analyser::walk::{Flow, Place, Walker};
use crate::report::Code;

/// Sections and symbols that host code has only if a fatbinary or an offload image goes with it.
const FATBINARY_NAMES: [&str; 8] = [
    ".nv_fatbin",
    "__nv_relfatbin",
    ".nvFatBinSegment",
    ".llvm.offloading",
    "__cudaRegisterFatBinary",
    "__cudaRegisterLinkedBinary",
    "__fatbinwrap",
    "fatbinData",
];

/// The class id in the header of an object from MSVC's `/GL`.
const MSVC_IR_CLASS: &[u8] = b"\x38\xfe\xb3\x0c\xa5\xd9\xab\x4d\xac\x9b\xd6\xb6\x22\x26\x53\xc2";

const HOLDS_FATBINARY: &str = "host IR from link-time optimisation mentions a fatbinary, which is \
                               not opened; give the linked file, or build without that option";

pub fn is_compiler_ir(bytes: &[u8]) -> bool {
    let is_msvc = bytes.starts_with(b"\0\0\xff\xff") && bytes.get(12..28) == Some(MSVC_IR_CLASS);
    is_msvc || bitcode::is_bitcode(bytes)
}

pub fn is_nvidia_triple(triple: &[u8]) -> bool {
    triple.starts_with(b"nvptx") || triple.starts_with(b"nvsass")
}

/// Walks a file that is LLVM bitcode or MSVC's IR.
pub fn walk_compiler_ir(walker: &mut Walker, place: Place) -> Flow {
    let bytes = place.bytes();
    let doubt = match bitcode::read(bytes).0 {
        Some(module) if is_nvidia_triple(&module.triple) => Some(device_bitcode(&module)),
        Some(module) if mentions_fatbinary(&module.text) => Some(HOLDS_FATBINARY.to_owned()),
        None if bitcode::is_bitcode(bytes) => {
            Some("LLVM bitcode whose target cannot be read is not opened".to_owned())
        }
        _ => mentions_fatbinary(bytes).then(|| HOLDS_FATBINARY.to_owned()),
    };
    if let Some(message) = doubt {
        walker.limit(place, Code::UnopenedMember, 0, message)?;
    }
    let after_magic = match bytes.starts_with(bitcode::MAGIC) {
        true => bitcode::MAGIC.len(),
        false => 0,
    };
    walker.search(place, after_magic..bytes.len())
}

/// Reports device bitcode that starts `range`, among other data.
pub fn guess_bitcode(walker: &mut Walker, place: Place, range: Range<usize>) -> Flow<Guess> {
    let (module, read) = bitcode::read(&place.bytes()[range.clone()]);
    if let Some(module) = module.filter(|module| is_nvidia_triple(&module.triple)) {
        let message = device_bitcode(&module);
        walker.limit(place, Code::UnopenedMember, range.start, message)?;
    }
    // The module's length is not known, so the search goes on inside it.
    Flow::Continue(Guess::Wrong { read })
}

/// Reports what a host object from GCC keeps in its `.gnu.lto_` sections alone.
pub fn check_gcc_ir(walker: &mut Walker, place: Place, sections: &[Section]) -> Flow {
    let named = |prefix| {
        sections
            .iter()
            .filter(move |it| it.name.starts_with(prefix))
    };
    if let Some(section) = named(".gnu.offload_lto_").next() {
        let message = "GCC's IR for an offload device is not opened";
        walker.limit(place, Code::UnopenedMember, section.range.start, message)?;
    }
    let Some(first) = named(".gnu.lto_").next() else {
        return Flow::Continue(());
    };
    // With -ffat-lto-objects, the fatbinary is in its section too.
    let is_slim = || memmem::find(place.bytes(), b"__gnu_lto_slim\0").is_some();
    if sections.iter().any(Section::holds_fatbins) && !is_slim() {
        return Flow::Continue(());
    }
    let mut compressed = named(".gnu.lto_.asm").chain(named(".gnu.lto_.decls"));
    let is_mentioned = mentions_fatbinary(place.bytes())
        || compressed.any(|section| {
            let range = section.range.clone();
            let codec = match Codec::Zstd.starts(&place.bytes()[range.clone()]) {
                true => Codec::Zstd,
                false => Codec::Zlib,
            };
            let mut stream = Decompressor::joined(codec, place.file, range, walker.allowance());
            mentions_fatbinary(&stream.read_up_to(MAX_GCC_IR_BYTES))
        });
    if is_mentioned {
        let offset = first.range.start;
        walker.limit(place, Code::UnopenedMember, offset, HOLDS_FATBINARY)?;
    }
    Flow::Continue(())
}

fn mentions_fatbinary(bytes: &[u8]) -> bool {
    (FATBINARY_NAMES.iter()).any(|name| memmem::find(bytes, name.as_bytes()).is_some())
}

fn device_bitcode(module: &bitcode::Module) -> String {
    let triple = excerpt(&module.triple);
    format!("LLVM bitcode for {triple} is not opened")
}
