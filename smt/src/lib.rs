//! Bit-vector terms, their evaluation, and deciding a formula within a budget. This crate knows no IR.

mod solver;
mod term;

pub use solver::{
    Axioms, Family, Lookup, Model, PATIENT, Point, Query, Solution, Solver, UNITS_PER_MILLISECOND, simplify,
};
pub use term::{
    Args, Enumeration, FALSE, Facts, FloatOp, Format, Graph, Kind, Marks, Node, Role, Rounding, Symbol, TRUE, Tape,
    Term, fold,
};
