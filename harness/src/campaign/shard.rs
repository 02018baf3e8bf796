//! One of several disjoint parts of a campaign.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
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
