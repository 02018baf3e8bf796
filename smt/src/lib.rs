//! Bit-vector terms, their evaluation, and deciding a formula within a budget. This crate knows no IR.
//!
//! ```
//! use gepard_apint::ApInt;
//! use gepard_smt::{Axioms, Budget, Graph, Query, Solution, Symbol, solve};
//!
//! let g = Graph::new();
//! let x = g.apply(Symbol::plain(0), 32, &[]);
//! let formula = g.ult(x, g.and(x, g.int(32, 42)));
//! let query = Query { g: &g, formula, axioms: &Axioms::none(), defaults: &|_, width, _| ApInt::zero(width) };
//! assert!(matches!(solve(query, &mut Budget::new(100_000), &mut drop), Solution::Unsat));
//! ```

mod abstraction;
mod alone;
mod branch;
mod budget;
mod circuit;
mod clauses;
mod cost;
mod diagram;
pub mod fuzzing;
mod goal;
mod integers;
mod lemmas;
mod method;
mod query;
mod ranges;
mod refinement;
mod schedule;
mod simplify;
mod split;
mod sweep;
mod term;
#[cfg(test)]
mod tests;
mod z3;

pub use self::z3::{Library, LoadError};
pub use alone::{smt_lib, solve_for_all, solve_with_z3};
pub use budget::{Budget, PATIENT, UNITS_PER_MILLISECOND};
pub use method::Family;
pub use query::{Axioms, Lookup, Model, Point, Query, Solution};
pub use schedule::solve;
pub use simplify::simplify;
pub use term::{
    Args, Enumeration, FALSE, Facts, FloatOp, Format, Graph, Kind, Linear, Marks, Node, Role, Rounding, Signedness,
    Summand, Symbol, TRUE, Tape, Term, fold,
};
