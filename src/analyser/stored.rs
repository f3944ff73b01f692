//! What the walk hands to the workers: an object's place, and what its headers say.

use std::ops::Range;

use super::Listed;
use super::view::View;
use crate::report::{Compression, Entry, Kind, Limitation, Location, Target};

/// One entry, group or bare payload, not yet unpacked.
pub struct Stored {
    pub file: View,
    pub container: Option<Range<usize>>,
    /// Header and payload.
    pub extent: Range<usize>,
    /// `None` if a limitation already says why it cannot be opened.
    pub data: Option<Data>,
    /// One, or one for each member of a group.
    pub parts: Vec<Part>,
}

/// The bytes to unpack.
pub struct Data {
    /// Without padding if they are compressed.
    pub range: Range<usize>,
    pub compression: Compression,
    pub unpacked: Size,
}

/// How large a payload is once unpacked.
#[derive(Clone, Copy)]
pub enum Size {
    Exactly(u64),
    /// For a bare zstd frame that does not say.
    AtMost(u64),
}

impl Size {
    pub fn bound(self) -> u64 {
        match self {
            Self::Exactly(bytes) | Self::AtMost(bytes) => bytes,
        }
    }
}

/// One object.
pub struct Part {
    pub listed: Listed,
    /// A group member's place in the unpacked data.
    pub slice: Option<Range<usize>>,
}

impl Data {
    pub fn raw(range: Range<usize>) -> Self {
        Self {
            unpacked: Size::Exactly(range.len() as u64),
            range,
            compression: Compression::None,
        }
    }
}

impl Stored {
    /// A payload with no entry header around it.
    pub fn bare(
        file: &View,
        location: Location,
        kind: Kind,
        target: Option<Target>,
        data: Data,
    ) -> Self {
        let entry = Entry {
            kind,
            location,
            compression: data.compression,
            target,
            stored_bytes: data.range.len() as u64,
            unpacked_bytes: match (data.compression, data.unpacked) {
                (Compression::None, _) | (_, Size::AtMost(_)) => None,
                (_, Size::Exactly(bytes)) => Some(bytes),
            },
            header: None,
        };
        let limitations = Vec::new();
        Self {
            file: file.clone(),
            container: None,
            extent: data.range.clone(),
            data: Some(data),
            parts: vec![Part {
                listed: Listed { entry, limitations },
                slice: None,
            }],
        }
    }

    /// Adds a limitation to every object here.
    pub fn limit(&mut self, limitation: &Limitation) {
        for part in &mut self.parts {
            part.listed.limitations.push(limitation.clone());
        }
    }

    /// Roughly how much work it is to open, and how much memory it holds until then.
    pub fn weight(&self) -> usize {
        let unpacked = self.data.as_ref().map_or(0, |data| data.unpacked.bound());
        let members = (self.parts.iter()).flat_map(|part| &part.listed.entry.location.members);
        (unpacked as usize)
            .max(members.map(String::len).sum())
            .max(self.extent.len())
            .max(self.file.owned_bytes())
    }
}
