//! Refinement: for every input on which the source cannot reach UB, the target cannot, and each behaviour of the
//! target is one that the source may have.
//!
//! Inputs and the target's choices are universal, the source's choices existential. `correct` needs an unsatisfiable
//! query; `incorrect` needs a counterexample that the interpreter replayed against all the source's choices.

mod doubts;
pub mod footprint;
pub mod guess;
pub mod metered;
pub mod obligation;
pub mod replay;
pub mod search;
pub mod shrink;
