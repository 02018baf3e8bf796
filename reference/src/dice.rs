/// Random choices that repeat: first a fuzzer's bytes, if there are any, and then SplitMix64.
pub struct Dice {
    given: std::vec::IntoIter<u8>,
    state: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { given: Vec::new().into_iter(), state: scramble(seed) }
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self { given: Vec::from(bytes).into_iter(), state: 0 }
    }

    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        scramble(self.state)
    }

    /// The bound must be positive.
    pub fn below(&mut self, bound: usize) -> usize {
        self.given.next().map_or_else(|| self.bits() as usize, usize::from) % bound
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    /// There must be an item.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn any<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }
}

pub(crate) fn scramble(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
