//! The methods of the builder: emitting, interning and inspecting. They know no subject.

mod call;
mod constant;
mod emit;
mod inspect;
mod metadata;
mod pool;
mod pure;
mod ty;
mod types;

pub use emit::NO_FLAGS;
pub use inspect::instruction;
pub use pool::{Bounded, Pool, Val};
pub use pure::{MIN_MAX, PureIntrinsic, is_pure};
pub use ty::{Kind, Ty};
pub use types::Member;
