//! The order in which methods are tried on a formula, and what each may spend.

use crate::budget::{Budget, GLANCE, PATIENT};
use crate::clauses::Integers;
use crate::diagram::MAX_DIAGRAM;
use crate::method::{
    Case, Circuits, Diagram, FactorCases, Family, Floats, Glance, Method, OperandCases, Outcome, Simplex, Simplify,
    Sweep, WordCases, Z3,
};
use crate::query::{Query, Solution};
use crate::term::{FALSE, Term};
use crate::z3::Strategy;

/// What a method may spend, given what is left when its turn comes.
#[derive(Clone, Copy)]
pub enum Share {
    /// On each open case.
    Each(fn(u64) -> u64),
    /// On all of them.
    Together(fn(u64) -> u64),
}

use Share::{Each, Together};

/// Every open case gets the cheap methods before any gets the dear ones.
pub const SCHEDULE: &[(&dyn Method, Share)] = &[
    (&Simplify, Each(|left| left)),
    (&Glance, Each(|left| left)),
    (&Sweep, Each(|left| left / 4)),
    // Splitting on words does nothing for a product or a quotient, and would take long to find that out.
    (&FactorCases, Each(|left| (left / 8).min(4 * GLANCE))),
    (&WordCases, Each(|left| left / 2)),
    (&Diagram, Each(|_| GLANCE)),
    (&OperandCases::ByDiagrams, Together(|left| left / 4)),
    (&Simplex, Each(|_| GLANCE)),
    (&Circuits(Integers::Heeded), Each(|_| GLANCE)),
    (&OperandCases::ByClauses, Each(|left| left / 4)),
    (&Diagram, Each(|left| (left / 16).min(MAX_DIAGRAM))),
    (&Circuits(Integers::Ignored), Each(|left| (left / 16).max(2 * GLANCE))),
    (&Z3(Strategy::Linear), Each(|left| (left / 16).max(GLANCE))),
    (&Z3(Strategy::BitBlast), Each(if_patient)),
    (&Z3(Strategy::Integers), Each(if_patient)),
    (&Z3(Strategy::BitBlast), Each(|left| left)),
];

/// For the small formulas of a sweep.
const WINDOW_SCHEDULE: &[(&dyn Method, Share)] = &[
    (&Simplify, Each(|left| left)),
    (&Glance, Each(|left| left)),
    (&Diagram, Each(|left| left / 2)),
    (&OperandCases::ByDiagrams, Each(|left| left / 2)),
    (&Floats, Each(|left| left)),
];

fn if_patient(left: u64) -> u64 {
    if left > PATIENT { left / 16 } else { 0 }
}

/// Decides a query. `observer` is told the family of each method as its turn comes.
pub fn solve(query: Query, budget: &mut Budget, observer: &mut dyn FnMut(Family)) -> Solution {
    follow(SCHEDULE, query, budget, observer)
}

pub fn solve_window(query: Query, budget: &mut Budget) -> Solution {
    follow(WINDOW_SCHEDULE, query, budget, &mut drop)
}

fn follow(
    schedule: &[(&dyn Method, Share)],
    query: Query,
    budget: &mut Budget,
    observer: &mut dyn FnMut(Family),
) -> Solution {
    let cases =
        |formulas: Vec<Term>| formulas.into_iter().filter(|&it| it != FALSE).map(|it| Case::new(query.about(it)));
    let mut open: Vec<Case> = cases(vec![query.formula]).collect();
    for &(method, share) in schedule {
        if open.is_empty() || budget.is_used_up() {
            break;
        }
        observer(method.family());
        let (Each(part) | Together(part)) = share;
        let allowance = part(budget.left());
        let (start, count) = (budget.spent(), open.len());
        for mut case in std::mem::take(&mut open) {
            let allowance = match share {
                Each(_) => allowance,
                Together(_) => allowance.saturating_sub(budget.spent() - start),
            };
            let outcome = budget.within(allowance, |part| match part.is_used_up() {
                true => Outcome::Open,
                false => part.with_graph(query.g, |part| method.attempt(&mut case, part)),
            });
            match outcome {
                Outcome::Sat(model) => return Solution::Sat(model),
                Outcome::Cases(formulas) => open.extend(cases(formulas)),
                Outcome::Open => {
                    case.share_memory(count);
                    open.push(case);
                }
            }
        }
    }
    if open.is_empty() { Solution::Unsat } else { Solution::Unknown }
}
