//! Says where and why LLVM does not end. It needs no validator, and works on any module that LLVM prints.

mod explanation;
mod hang;
mod settling;
mod step;

pub use explanation::{Explanation, Shape};
pub use hang::Hang;
pub(crate) use hang::{Overrun, examine_overrun, explain_hang};
pub(crate) use settling::iterate;
pub use settling::{Iteration, Settling};
pub(crate) use step::{failing_step, is_large, stuck_step};
