//! What attributes and metadata claim of values, and promise of functions and accesses.

pub mod abi;
pub mod aliasing;
pub mod claims;
pub mod conduct;
mod flow;
pub mod promises;
mod tbaa;
pub mod vetting;

pub use aliasing::Access;
pub use flow::Flow;
pub use tbaa::is_plain as is_plain_tag;
pub use tbaa::{TagKeys, TagPaths};
