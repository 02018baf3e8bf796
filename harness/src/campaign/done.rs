use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// A set of turns that has few gaps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Done {
    all_below: u64,
    above: BTreeSet<u64>,
}

impl Done {
    pub fn contains(&self, turn: u64) -> bool {
        turn < self.all_below || self.above.contains(&turn)
    }

    pub fn insert(&mut self, turn: u64) {
        self.above.insert(turn);
        while self.above.remove(&self.all_below) {
            self.all_below += 1;
        }
    }
}
