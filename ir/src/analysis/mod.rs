//! Control-flow analyses. None of them recurses, since a function may have any number of blocks.

mod cfg;
mod loops;

pub use cfg::Cfg;
pub use loops::{Loops, Region};
