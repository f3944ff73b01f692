//! Sorts a cubin's sections by the function that they belong to.

use super::agreement::has_known_name;
use super::elf::{Elf, SHF_MERCURY, SHT_CUDA_INFO, Section};
use crate::report::ConstantBank;

/// The sections that point at one function's code with their `sh_info`.
#[derive(Clone, Default)]
pub struct Attached {
    pub info_sections: Vec<usize>,
    pub shared_bytes: u64,
    pub local_bytes: u64,
    pub constant_banks: Vec<ConstantBank>,
}

#[derive(Default)]
pub struct Memory {
    /// By the index of the code's section.
    pub attached: Vec<Attached>,
    /// `.nv.info` sections of the file as a whole.
    pub info_sections: Vec<usize>,
    pub global_bytes: u64,
    pub constant_banks: Vec<ConstantBank>,
    pub has_mercury: bool,
}

impl Memory {
    pub fn of(elf: &Elf) -> Self {
        let mut memory = Self {
            attached: vec![Attached::default(); elf.sections.len()],
            ..Self::default()
        };
        for (index, section) in elf.sections.iter().enumerate() {
            memory.add(index, section);
        }
        memory.constant_banks.sort_unstable();
        memory
    }

    fn add(&mut self, index: usize, section: &Section) {
        // Mercury sections repeat the others, and would count everything twice.
        if section.flags & SHF_MERCURY != 0 && !has_known_name(section) {
            self.has_mercury = true;
            return;
        }
        let owner = self
            .attached
            .get_mut(section.info as usize)
            .filter(|_| section.info != 0);
        let name = section.name_onwards;
        let is_info = section.is_named(".nv.info") || name.starts_with(b".nv.info.");
        if section.kind == SHT_CUDA_INFO || is_info {
            return owner
                .map_or(&mut self.info_sections, |owner| &mut owner.info_sections)
                .push(index);
        }
        if let Some((bank, rest)) = constant_bank(name) {
            let bank = ConstantBank {
                bank,
                bytes: section.size,
            };
            match (rest.first(), owner) {
                (Some(0), _) => self.constant_banks.push(bank),
                (Some(b'.'), Some(owner)) => owner.constant_banks.push(bank),
                _ => {}
            }
        } else if section.is_named(".nv.global") || section.is_named(".nv.global.init") {
            self.global_bytes = self.global_bytes.saturating_add(section.size);
        } else if let Some(owner) = owner {
            if name.starts_with(b".nv.shared.") {
                owner.shared_bytes = section.size;
            } else if name.starts_with(b".nv.local.") {
                owner.local_bytes = section.size;
            }
        }
    }
}

/// The number in `.nv.constantN`, and what follows it.
pub fn constant_bank(name: &[u8]) -> Option<(u32, &[u8])> {
    let rest = name.strip_prefix(b".nv.constant")?;
    let (digits, rest) = rest.split_at(
        rest.iter()
            .take(9)
            .take_while(|b| b.is_ascii_digit())
            .count(),
    );
    Some((str::from_utf8(digits).ok()?.parse().ok()?, rest))
}
