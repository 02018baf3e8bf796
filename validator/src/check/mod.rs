//! From two modules to verdicts: what the target owes, and the order in which proofs and refutations are tried.

mod classes;
mod context;
mod editor;
mod function;
mod globals;
mod lists;
mod merges;
mod modules;
mod named;
mod rehearsal;
mod review;
mod scalable;
mod state;
mod symbols;
mod validator;

pub use modules::{MODULE, Modules, Roots};
pub use review::{Decide, Review, Task};
pub use validator::Validator;
