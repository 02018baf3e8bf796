//! From two modules to verdicts: what the target owes, and the order in which proofs and refutations are tried.

mod classes;
mod function;
mod globals;
mod modules;
mod review;
mod validator;

pub use modules::{Modules, Roots};
pub use review::{Decide, Review, Task};
pub use validator::Validator;
