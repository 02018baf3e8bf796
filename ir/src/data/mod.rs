//! The IR's tables. Everything is addressed by a typed index, so modules clone cheaply and compare simply.

mod attribute;
mod constant;
mod function;
mod layout;
mod metadata;
mod module;
mod op;
mod op_queries;
mod types;

pub use attribute::*;
pub use constant::*;
pub use function::*;
pub use layout::DataLayout;
pub use metadata::*;
pub use module::*;
pub use op::*;
pub use types::*;

use serde::{Deserialize, Serialize};

macro_rules! entity {
    ($(#[$doc:meta] $name:ident),* $(,)?) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name);
    )*};
}

entity! {
    /// An interned type of one module.
    TypeId,
    /// An interned constant of one module.
    ConstId,
    /// A variable, function, alias or ifunc of one module.
    GlobalId,
    /// A metadata node of one module.
    MdId,
    /// A basic block of one function.
    BlockId,
    /// An instruction of one function.
    InstId,
}
