//! The two sides of a pair, and what is refused of one.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Side {
    Source,
    Target,
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Side::Source { "source" } else { "target" })
    }
}

/// A construct that has no semantics here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unsupported {
    pub construct: String,
    pub side: Side,
    /// 0 if the module was not parsed from text.
    pub line: u32,
}

impl Unsupported {
    pub(crate) fn new(construct: String, side: Side, line: u32) -> Self {
        Self { construct, side, line }
    }
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(f, "{} in the {}", self.construct, self.side),
            line => write!(f, "{} at line {line} of the {}", self.construct, self.side),
        }
    }
}
