//! Reads an unpacked payload of any kind.

use super::bytes::first_nonzero;
use super::faults::Faults;
use super::{cubin, ptx, tile_ir};
use crate::report::{Code, Cubin, Function, Kernel, Kind, NonAscii, Ptx, Target, TileIr};

/// What a payload says about itself.
#[derive(Default)]
pub struct Payload {
    /// Its length without padding.
    pub length: usize,
    pub target: Option<Target>,
    pub cubin: Option<Cubin>,
    pub ptx: Option<Ptx>,
    pub tile_ir: Option<TileIr>,
    pub kernels: Option<Vec<Kernel>>,
    pub functions: Option<Vec<Function>>,
    pub undefined: Option<Vec<String>>,
    pub non_ascii: Option<NonAscii>,
}

impl Payload {
    /// A payload of which nothing is known.
    pub fn unread(bytes: &[u8]) -> Self {
        Self {
            length: bytes.len(),
            ..Self::default()
        }
    }
}

pub fn read(kind: Kind, bytes: &[u8], digests: bool, faults: &mut Faults) -> Payload {
    let payload = match kind {
        Kind::Cubin => cubin::read(bytes, digests, faults),
        Kind::Ptx | Kind::RelocatablePtx => ptx::read(bytes, digests, faults),
        Kind::TileIr => tile_ir::read(bytes, digests, faults),
        Kind::LtoIr => {
            faults.add(
                Code::OpaquePayload,
                0,
                format!("kernels in {kind} are not read"),
            );
            Payload::unread(bytes)
        }
        // Its entry already has the limitation.
        Kind::Unknown => Payload::unread(bytes),
    };
    if let Some(padding) = first_nonzero(&bytes[payload.length..]) {
        let start = payload.length + padding;
        let message = format!("{} bytes follow the end of the {kind}", bytes.len() - start);
        faults.add(Code::UnaccountedBytes, start, message);
    }
    payload
}

/// The target that a bare payload names, if `start`, which may be all of it, determines that.
pub fn peek_target(kind: Kind, start: &[u8]) -> Option<Target> {
    match kind {
        Kind::Cubin => cubin::peek_target(start),
        Kind::Ptx => ptx::peek_target(start),
        _ => None,
    }
}
