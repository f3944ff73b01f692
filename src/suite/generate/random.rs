//! Random numbers that depend on the seed alone, not on the machine or on a crate's release.

use std::ops::RangeInclusive;

/// SplitMix64 (Steele, Lea and Flood, 2014).
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// One of a seed's many sequences, so that a module can be drawn without those before it.
    pub fn numbered(seed: u64, index: u64) -> Self {
        Self(Self(Self(seed).bits() ^ index).bits())
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    pub fn within(&mut self, range: RangeInclusive<u32>) -> u32 {
        let count = u64::from(range.end() - range.start()) + 1;
        range.start() + (self.bits() % count) as u32
    }

    /// A number from 1, with every count of bits as likely as another. One in three is at a power
    /// of two or beside it, where readers' buffers and integers end.
    pub fn wide(&mut self, most: u32) -> u32 {
        let power = 1_u32 << self.within(0..=most.ilog2());
        let number = match self.within(1..=9) {
            1 => power - 1,
            2 => power,
            3 => power + 1,
            _ => self.within(power..=most.min(power + (power - 1))),
        };
        number.clamp(1, most)
    }

    pub fn one_in(&mut self, chances: u32) -> bool {
        self.within(1..=chances) == 1
    }

    /// A value one time in `chances`.
    pub fn maybe<T>(&mut self, chances: u32, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(chances).then(|| draw(self))
    }

    pub fn several<T>(
        &mut self,
        count: RangeInclusive<u32>,
        mut draw: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.within(count)).map(|_| draw(self)).collect()
    }

    /// One of the choices, of which there must be some.
    pub fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> T {
        let mut choices = Vec::from_iter(choices);
        choices.swap_remove((self.bits() % choices.len() as u64) as usize)
    }
}
