//! SplitMix64, spelled out so that a seed means the same run whatever the libraries' versions.

use chrono::TimeDelta;

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())]
    }

    pub fn any<T>(&mut self, among: impl IntoIterator<Item = T>) -> Option<T> {
        let mut all: Vec<T> = among.into_iter().collect();
        (!all.is_empty()).then(|| all.swap_remove(self.below(all.len())))
    }

    pub fn seconds(&mut self, most: usize) -> TimeDelta {
        TimeDelta::seconds(1 + self.below(most) as i64)
    }
}
