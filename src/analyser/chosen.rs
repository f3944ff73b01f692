//! For a caller that decides from an entry's stored bytes how closely it is read.

use super::stored::Stored;

/// An entry, a group or a bare payload, as it is stored.
pub(crate) struct Packed<'a> {
    pub members: &'a [String],
    /// With its header.
    pub bytes: &'a [u8],
    /// Whether the walk found no fault in its headers. If so, equal bytes mean equal objects.
    pub is_sound: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// It is not unpacked, and no object of it is handed on.
    Skip,
    /// What the options ask for.
    Facts,
    /// Digests too.
    Digests,
}

impl Stored {
    pub fn packed(&self) -> Packed<'_> {
        let first = self.parts.first().map(|part| &part.listed.entry.location);
        Packed {
            members: first.map_or(&[], |location| &location.members),
            bytes: &self.file.bytes()[self.extent.clone()],
            is_sound: (self.parts.iter()).all(|part| part.listed.limitations.is_empty()),
        }
    }
}
