//! Twins: entries that both inputs store byte for byte, in files of the same name. Their kernels'
//! digests, which take several times as long as reading them, are not needed.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use crate::analyser::{Detail, Packed};

#[derive(Default)]
pub(super) struct Twins {
    /// By the digest of a file's path and an entry's bytes.
    copies: HashMap<[u8; 32], Copies>,
    /// Whether the new input has an entry whose headers are damaged, which is never a twin.
    has_damaged: bool,
    /// The last file's path, and a hasher that has taken it.
    file: Option<(Vec<String>, Sha256)>,
}

/// How many copies of one entry in the new input have no twin yet, and how many have one.
#[derive(Default)]
struct Copies {
    single: usize,
    paired: usize,
}

impl Twins {
    /// The first pass, over the new input, opens nothing.
    pub fn offer(&mut self, packed: &Packed<'_>) -> Detail {
        match self.key(packed) {
            Some(key) => self.copies.entry(key).or_default().single += 1,
            None => self.has_damaged = true,
        }
        Detail::Skip
    }

    /// The second pass is over the old input.
    pub fn claim(&mut self, packed: &Packed<'_>) -> Detail {
        match self.find(packed) {
            Some(copies) if copies.single > 0 => {
                copies.single -= 1;
                copies.paired += 1;
                Detail::Facts
            }
            _ => Detail::Digests,
        }
    }

    /// Whether a third pass, over the new input again, has anything to open.
    pub fn has_single(&self) -> bool {
        self.has_damaged || self.copies.values().any(|copies| copies.single > 0)
    }

    pub fn settle(&mut self, packed: &Packed<'_>) -> Detail {
        match self.find(packed) {
            Some(copies) if copies.paired > 0 => {
                copies.paired -= 1;
                Detail::Skip
            }
            _ => Detail::Digests,
        }
    }

    fn find(&mut self, packed: &Packed<'_>) -> Option<&mut Copies> {
        let key = self.key(packed)?;
        self.copies.get_mut(&key)
    }

    fn key(&mut self, packed: &Packed<'_>) -> Option<[u8; 32]> {
        self.file.take_if(|(members, _)| members != packed.members);
        let (_, hasher) = self.file.get_or_insert_with(|| {
            let path = format!("{:?}", packed.members);
            (packed.members.to_vec(), Sha256::new_with_prefix(path))
        });
        (packed.is_sound).then(|| hasher.clone().chain_update(packed.bytes).finalize().into())
    }
}
