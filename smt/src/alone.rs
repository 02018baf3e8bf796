//! Z3 without any of our methods: for quantifiers, for a second opinion, and for writing a query out.

use crate::budget::Budget;
use crate::query::{Model, Query, Solution};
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

/// Gives Z3 the formula as it stands, and each axiom once a model has broken it.
pub fn solve_with_z3(query: Query, budget: &mut Budget) -> Solution {
    let (g, mut asserted) = (query.g, vec![query.formula]);
    loop {
        let tape = Tape::new(g, &asserted);
        let values = match Problem::literal(g, &asserted).solve(Strategy::BitBlast, budget) {
            Solution::Sat(values) => values,
            other => return other.map(|_| Model::default()),
        };
        let (model, real) = query.realize(&tape, |position| values.get(&tape.terms()[position]).cloned());
        // Z3 takes a remainder of floats for any number.
        if asserted.iter().any(|&term| real[tape.position(term)].is_zero()) {
            return Solution::Unknown;
        }
        match query.broken_axioms(&model) {
            broken if broken.is_empty() => return Solution::Sat(model),
            broken => asserted.extend(broken),
        }
    }
}

/// The query with all its axioms, in SMT-LIB 2. `None` without Z3.
pub fn smt_lib(query: Query) -> Option<String> {
    Problem::literal(query.g, &[&[query.formula], query.axioms.all(query.g)].concat()).text()
}
