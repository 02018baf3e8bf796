//! Refinement: for every input on which the source cannot reach UB, the target cannot, and each behaviour of the
//! target is one that the source may have.
//!
//! Inputs and the target's choices are universal, the source's choices existential. `correct` needs an unsatisfiable
//! query; `incorrect` needs a counterexample that the interpreter replayed against all the source's choices.

mod classes;
mod explain;
mod function;
mod globals;
mod guess;
mod induction;
mod metered;
mod modules;
mod obligation;
mod replay;
mod review;
mod search;
mod validator;

pub use modules::{Modules, Roots};
pub use review::{Decide, Review, Task};
pub use validator::Validator;
