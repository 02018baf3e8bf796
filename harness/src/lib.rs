//! Joins LLVM, the generator and the validator: oracles, blame, campaigns and stored findings. This crate does not
//! know the terminal; it returns results that can describe themselves as text and as JSON.
//!
//! [`Oracle::judge`] is the centre: it runs a pipeline on a module and says what came of it.

mod blame;
pub mod campaign;
pub mod check;
mod error;
mod explain;
pub mod extra;
mod guard;
mod input;
mod iterate;
mod oracle;
pub mod publish;
pub mod reduce;
pub mod replay;
mod report;
pub mod settings;
mod stats;
pub mod store;
mod verdict;

pub use blame::{Blame, Fold};
pub use error::Error;
pub use explain::{Explanation, Shape};
pub use input::{Input, header};
pub use iterate::{Iteration, Settling};
pub use oracle::{Case, Oracle, VALIDATOR_STACK_BYTES, semantics_for};
pub use stats::Stats;
pub use verdict::{Crash, Hang, Judged, Kind, Verdict};
