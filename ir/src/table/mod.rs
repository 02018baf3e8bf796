//! What LLVM has, and since when: one table for each kind of thing, which all crates read.

mod attribute;
mod intrinsic;
pub(crate) mod keywords;
mod metadata;
mod predicated;
mod version;

pub use attribute::{AttributeForm, AttributeKind, AttributeSubject};
pub use intrinsic::{Intrinsic, Signature, Slot};
pub use metadata::MetadataKind;
pub use predicated::Predicated;
pub use version::{Feature, Version};
