//! What is kept of one object. Workers make it while the payload is at hand.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::Content;
use crate::analyser::{Anatomy, Found, Holding, Share};
use crate::report::{Code, Compression, ElfType, Kind, Location, Target};

pub(super) struct Weight {
    pub location: Location,
    pub kind: Kind,
    pub target: Option<Target>,
    /// Whether it lies in a fatbinary with no codec or with LZ4, where zstd would do better.
    pub is_loosely_packed: bool,
    /// Whether it is a relocatable cubin, which a device linker has yet to link.
    pub is_relocatable: bool,
    pub stored_bytes: u64,
    pub unpacked_bytes: u64,
    /// They add up to `unpacked_bytes`.
    pub contents: BTreeMap<Content, u64>,
    pub kernels: Vec<KernelCode>,
    pub limitations: Vec<Code>,
    /// The bytes of a sample, before and after zstd.
    pub trial: Option<(u64, u64)>,
    /// Where its entry starts, and how long that is. A group's members have the group's.
    entry: (usize, u64),
}

pub(super) struct KernelCode {
    pub name: String,
    pub bytes: u64,
    pub digest: u128,
}

impl Weight {
    pub fn of(found: Found<'_>, sampler: Sampler) -> Self {
        let target = (found.object.built_for()).map(|it| Target::sm(it.number, it.suffix));
        let entry = found.object.entry;
        let anatomy = match (entry.kind, found.payload) {
            (Kind::Cubin, Some(cubin)) => Anatomy::of(cubin),
            _ => Anatomy::default(),
        };
        // A damaged header may claim any size.
        let stored_bytes = match entry.location.group_member {
            Some(_) => 0,
            None => entry.stored_bytes.min(found.entry.len() as u64),
        };
        let unpacked_bytes = (found.payload).map_or(stored_bytes, |payload| payload.len() as u64);
        let mut contents = BTreeMap::new();
        for share in &anatomy.shares {
            *contents.entry(content_of(share)).or_default() += share.bytes;
        }
        let rest = match entry.kind {
            Kind::LtoIr | Kind::TileIr => Content::Ir,
            _ if found.object.kernels.is_none() => Content::Unread,
            Kind::Ptx | Kind::RelocatablePtx => Content::PtxText,
            _ => Content::Metadata,
        };
        let in_sections: u64 = contents.values().sum();
        *contents.entry(rest).or_default() += unpacked_bytes - in_sections;

        let is_loosely_packed = entry.header.is_some() && entry.compression != Compression::Zstd;
        let sample =
            (found.payload).filter(|_| is_loosely_packed && sampler.takes(&entry.location));
        let kernel = |&(name, code): &(&[u8], &[u8])| KernelCode {
            name: String::from_utf8_lossy(name).into_owned(),
            bytes: code.len() as u64,
            digest: xxh3_128(code),
        };
        Self {
            kind: entry.kind,
            target,
            is_loosely_packed,
            is_relocatable: (found.object.cubin)
                .is_some_and(|it| it.elf_type == Some(ElfType::Relocatable)),
            stored_bytes,
            unpacked_bytes,
            contents,
            kernels: anatomy.kernels.iter().map(kernel).collect(),
            limitations: found.object.limitations.iter().map(|it| it.code).collect(),
            trial: sample.and_then(compress_sample),
            entry: (found.entry.start, found.entry.len() as u64),
            location: entry.location,
        }
    }

    pub fn shares_group_with(&self, other: &Self) -> bool {
        (self.location.container, self.entry) == (other.location.container, other.entry)
    }

    /// The stored bytes that some of its unpacked bytes take, if all compress alike.
    pub fn as_stored(&self, unpacked: u64) -> u64 {
        scale(unpacked, self.stored_bytes, self.unpacked_bytes)
    }
}

/// `bytes * numerator / denominator`, and 0 if that is not defined.
pub(super) fn scale(bytes: u64, numerator: u64, denominator: u64) -> u64 {
    let product = u128::from(bytes) * u128::from(numerator);
    let scaled = product.checked_div(denominator.into()).unwrap_or(0);
    scaled.try_into().unwrap_or(u64::MAX)
}

/// A group is compressed as a whole, so each member gets a share by its unpacked size.
pub(super) fn divide_stored_bytes(group: &mut [Weight]) {
    let mut unpacked: u64 = group.iter().map(|member| member.unpacked_bytes).sum();
    let mut stored = group.first().map_or(0, |member| member.entry.1);
    for member in group {
        member.stored_bytes = match unpacked {
            0 => stored,
            _ => scale(stored, member.unpacked_bytes, unpacked),
        };
        stored -= member.stored_bytes;
        unpacked -= member.unpacked_bytes;
    }
}

fn content_of(share: &Share) -> Content {
    match (share.holding, share.is_mercury) {
        (Holding::LineTables | Holding::SourceText | Holding::DebugInfo, true) => {
            Content::MercuryDebug
        }
        (_, true) => Content::MercuryCode,
        (Holding::Code, _) => Content::MachineCode,
        (Holding::LineTables, _) => Content::LineTables,
        (Holding::SourceText, _) => Content::EmbeddedPtx,
        (Holding::DebugInfo, _) => Content::DebugInfo,
        (Holding::CallFrames, _) => Content::CallFrames,
        (Holding::ConstantBanks, _) => Content::ConstantBanks,
        (Holding::InitialisedGlobals, _) => Content::InitialisedGlobals,
        (Holding::Symbols, _) => Content::Symbols,
        (Holding::Other, _) => Content::Metadata,
    }
}

/// Picks the objects that are compressed on trial: the same ones on every run.
#[derive(Clone, Copy)]
pub(super) struct Sampler {
    one_in: u64,
}

impl Sampler {
    const STORED_BYTES: u64 = 8 << 20;

    pub fn for_input(bytes: u64) -> Self {
        Self {
            one_in: bytes / Self::STORED_BYTES + 1,
        }
    }

    /// The first container is always taken, so that a file of a few large
    /// entries has a sample too.
    fn takes(self, location: &Location) -> bool {
        let draw = xxh3_64(&location.offset.to_le_bytes());
        location.container == Some(0) || draw.is_multiple_of(self.one_in)
    }
}

/// Compresses pieces from all over the payload, as its sections compress unlike each other.
fn compress_sample(payload: &[u8]) -> Option<(u64, u64)> {
    const PIECES: usize = 4;
    const PIECE_BYTES: usize = 512 << 10;
    let stride = (payload.len().div_ceil(PIECES)).max(PIECE_BYTES);
    let (mut before, mut after) = (0, 0);
    for part in payload.chunks(stride) {
        let piece = &part[..part.len().min(PIECE_BYTES)];
        before += part.len() as u64;
        let packed = zstd::bulk::compress(piece, 0).ok()?;
        after += scale(part.len() as u64, packed.len() as u64, piece.len() as u64);
    }
    Some((before, after))
}
