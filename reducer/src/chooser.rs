//! How a pass learns where to shrink.

use std::ops::Range;

/// Numbers the places that a pass offers, and chooses some.
pub struct Chooser {
    chosen: Range<usize>,
    offered: usize,
}

impl Chooser {
    pub fn new(chosen: Range<usize>) -> Self {
        Self { chosen, offered: 0 }
    }

    /// How many places have been offered.
    pub fn offered(&self) -> usize {
        self.offered
    }

    /// Whether to shrink at the next place.
    pub fn chooses(&mut self) -> bool {
        self.offered += 1;
        self.chosen.contains(&(self.offered - 1))
    }

    /// The first chosen one of several alternatives.
    pub fn among<T>(&mut self, alternatives: impl IntoIterator<Item = T>) -> Option<T> {
        alternatives.into_iter().find(|_| self.chooses())
    }
}
