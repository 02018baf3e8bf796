//! What LLVM has, and since when: one table for each kind of thing, which all crates read.

mod version;

pub use version::{Feature, Version};
