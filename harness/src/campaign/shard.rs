//! One of several disjoint parts of a campaign.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shard {
    pub(crate) index: u64,
    pub count: u64,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl Shard {
    /// The `nth` of the numbers from 0 that belong to this shard.
    pub(super) fn number(self, nth: u64) -> Option<u64> {
        nth.checked_mul(self.count)?.checked_add(self.index)
    }

    /// How many of the numbers below `end` belong to this shard.
    pub(super) fn share_of(self, end: u64) -> u64 {
        end.saturating_sub(self.index).div_ceil(self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    /// `N/N` is `0/N`, so shards may be numbered from 0 or from 1.
    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/').map(|(index, count)| (index.parse::<u64>(), count.parse::<u64>())) {
            Some((Ok(index), Ok(count))) if count > 0 && index <= count => Ok(Self { index: index % count, count }),
            _ => Err("expected I/N, such as 1/4, with I at most N".to_owned()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", if self.index == 0 { self.count } else { self.index }, self.count)
    }
}

/// A shard, and what it must have in common with the others of its campaign.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub llvm: String,
    pub seed: Option<u64>,
    pub shard: Shard,
}

impl Piece {
    /// A shard that died before it saved anything must not go unnoticed.
    pub fn missing(pieces: &BTreeSet<Self>) -> Vec<String> {
        let mut found = BTreeMap::<_, u64>::new();
        pieces.iter().for_each(|piece| *found.entry((&piece.llvm, piece.seed, piece.shard.count)).or_default() += 1);
        let lacking = found.into_iter().filter(|((.., count), found)| found < count);
        let describe = |((llvm, seed, count), found): ((&String, Option<u64>, u64), u64)| {
            let seed = seed.map(|seed| format!(" and seed {seed}")).unwrap_or_default();
            format!("only {found} of the {count} shards for LLVM {llvm}{seed} are here")
        };
        lacking.map(describe).collect()
    }
}
