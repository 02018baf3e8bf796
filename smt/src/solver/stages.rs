//! The order in which methods are tried on a formula, and what each may spend.

use super::Family;
use super::branch::{Brancher, conditioned};
use super::circuit::MAX_DIAGRAM;
use super::clauses::MAX_GATES;
use super::engine::{Engine, Method};
use super::lazy::Refinement;
use super::split::{Fallback, Splitter};
use super::{GLANCE, PATIENT, Query, Solution, diagram, within};
use crate::term::{FALSE, Graph, Term};

#[derive(Clone, Copy, Debug)]
enum Step {
    Integers,
    Circuits {
        with_integers: bool,
    },
    /// A larger diagram, or a split on operands whose cases go to the SAT solver.
    Cases,
    Z3(Method),
}

/// Removes the formulas that a split into cases refutes, and tells whether that is all of them.
pub(super) fn by_cases<'c>(
    g: &'c Graph,
    formulas: &mut Vec<Term>,
    budget: &mut u64,
    fallback: Option<Fallback<'c>>,
) -> bool {
    let mut splitter = Splitter { g, budget: *budget, fallback };
    formulas.retain(|&formula| !splitter.refutes(formula));
    *budget = splitter.budget;
    formulas.is_empty()
}

fn by_few_values(g: &Graph, formula: Term, budget: &mut u64) -> bool {
    let mut splitter = Splitter { g, budget: *budget, fallback: None };
    let is_refuted = splitter.refutes_by_factor(formula);
    *budget = splitter.budget;
    is_refuted
}

/// A short try with the cheapest methods.
fn glance(query: &Query, budget: &mut u64) -> Solution {
    if *budget == 0 {
        return Solution::Unknown;
    }
    let mut refinement = Refinement::new(query);
    match within(budget, GLANCE / 4, |part| refinement.by_integers(part)) {
        Solution::Unknown => within(budget, GLANCE / 2, |part| refinement.by_circuits(false, part)),
        found => found,
    }
}

fn with_patience(query: &Query, budget: &mut u64) -> bool {
    let mut by_clauses = |formula: Term, budget: &mut u64| {
        let case = query.about(formula);
        let mut refinement = Refinement::new(&case);
        matches!(within(budget, GLANCE / 4, |part| refinement.by_integers(part)), Solution::Unsat)
            || matches!(within(budget, 3 * GLANCE, |part| refinement.by_circuits(false, part)), Solution::Unsat)
    };
    by_cases(query.g, &mut vec![query.formula], budget, Some(&mut by_clauses)) || {
        let allowance = diagram::allowance(query.g, query.formula, (*budget / 4).min(MAX_DIAGRAM));
        within(budget, allowance, |part| diagram::refutes(query.g, query.formula, part))
    }
}

pub struct Stages<'s> {
    pub budget: &'s mut u64,
    pub observer: &'s mut dyn FnMut(Family),
    /// Z3 is started only if it is needed.
    pub engine: &'s dyn Fn() -> Option<&'s Engine>,
}

impl<'s> Stages<'s> {
    pub fn solve(&mut self, query: &Query) -> Solution {
        let g = query.g;
        (self.observer)(Family::Clauses);
        let formula = conditioned(g, query.formula, true, self.budget);
        let mut decide = |case: Term, budget: &mut u64| glance(&query.about(case), budget);
        match if formula == FALSE { Solution::Unsat } else { decide(formula, self.budget) } {
            Solution::Unknown => {}
            found => return found,
        }
        // Splitting on words does nothing for a product or a quotient, and would take long to find that out.
        (self.observer)(Family::Diagrams);
        let allowance = (*self.budget / 8).min(4 * GLANCE);
        if within(self.budget, allowance, |budget| by_few_values(g, formula, budget)) {
            return Solution::Unsat;
        }
        (self.observer)(Family::Clauses);
        let allowance = *self.budget / 2;
        let open = within(self.budget, allowance, |budget| Brancher::new(g, budget, &mut decide).open_cases(formula));
        let mut cases = match open {
            Ok(cases) => cases,
            Err(model) => return Solution::Sat(model),
        };
        (self.observer)(Family::Diagrams);
        for case in std::mem::take(&mut cases) {
            match within(self.budget, diagram::allowance(g, case, GLANCE), |budget| diagram::solve(query, case, budget))
            {
                Solution::Unsat => {}
                Solution::Unknown => cases.push(case),
                found => return found,
            }
        }
        let allowance = *self.budget / 4;
        if cases.is_empty() || within(self.budget, allowance, |budget| by_cases(g, &mut cases, budget, None)) {
            return Solution::Unsat;
        }
        let whole = *self.budget;
        let mut steps = vec![
            (Step::Integers, GLANCE),
            (Step::Circuits { with_integers: true }, GLANCE),
            (Step::Cases, whole / 4),
            (Step::Circuits { with_integers: false }, (2 * GLANCE).max(whole / 16)),
            (Step::Z3(Method::Linear), GLANCE.max(whole / 16)),
        ];
        if whole > PATIENT {
            steps.extend([(Step::Z3(Method::BitBlast), whole / 16), (Step::Z3(Method::Integers), whole / 16)]);
        }
        steps.push((Step::Z3(Method::BitBlast), whole));
        self.climb(query, &cases, &steps)
    }

    /// Every case gets the cheap steps before any gets the dear ones.
    fn climb(&mut self, query: &Query, cases: &[Term], steps: &[(Step, u64)]) -> Solution {
        let queries: Vec<Query> = cases.iter().map(|&case| query.about(case)).collect();
        let mut open: Vec<Refinement> = queries.iter().map(Refinement::new).collect();
        for &(step, allowance) in steps {
            for mut refinement in std::mem::take(&mut open) {
                if *self.budget == 0 {
                    return Solution::Unknown;
                }
                (self.observer)(if matches!(step, Step::Z3(_)) { Family::Z3 } else { Family::Clauses });
                let solution = within(self.budget, allowance, |part| match step {
                    Step::Integers => refinement.by_integers(part),
                    Step::Circuits { with_integers } => refinement.by_circuits(with_integers, part),
                    Step::Cases if with_patience(refinement.query, part) => Solution::Unsat,
                    Step::Cases => Solution::Unknown,
                    Step::Z3(method) => {
                        (self.engine)().map_or(Solution::Unknown, |z3| refinement.by_z3(z3, method, part))
                    }
                });
                match solution {
                    Solution::Unsat => {}
                    Solution::Unknown => {
                        refinement.shrink_to(MAX_GATES / cases.len() as u64);
                        open.push(refinement);
                    }
                    found => return found,
                }
            }
        }
        if open.is_empty() { Solution::Unsat } else { Solution::Unknown }
    }
}
