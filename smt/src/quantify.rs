//! Formulas that must hold for all values of some variables, which only Z3 decides.

use crate::budget::Budget;
use crate::query::{Query, Solution};
use crate::term::{Marks, Tape};
use crate::z3::{Problem, Strategy};

/// Solves the formula for all values of the variables with one of these marks. A model still has to be checked.
pub fn solve_for_all(query: Query, bound: Marks, budget: &mut Budget) -> Solution {
    let Query { g, formula, .. } = query;
    let axioms = query.axioms.all(g);
    let Some(problem) = Problem::quantified(g, formula, bound, axioms) else { return Solution::Unknown };
    problem.solve(Strategy::General, budget).map(|values| {
        let tape = Tape::new(g, &[axioms, &[formula]].concat());
        query.realize(&tape, |position| values.get(&tape.terms()[position]).cloned()).0
    })
}
