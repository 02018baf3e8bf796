//! Asking Z3. Only this module knows it.
//!
//! What a query costs Z3 depends on what its context has seen before, so each query gets a context of its own. The `z3`
//! crate lends one only to a closure that could run on another thread, so a query is first copied out of the graph.

mod library;
mod linear;
mod memory;
mod problem;
mod raw;
mod translate;

pub use library::{Library, LoadError};
pub use linear::refutes_linearly;
pub use problem::Problem;

use crate::budget::{Budget, UNITS_PER_MILLISECOND};
use crate::integers::Whole;
use crate::query::Solution;
use crate::term::Term;
use gepard_apint::ApInt;
use num_bigint::BigInt;
use rustc_hash::FxHashMap;
use translate::Translator;
use z3::ast::Bool;
use z3::{Config, Params, SatResult, Solver, StatisticsValue, Tactic};

/// What Z3 does not count: making a context, translating a term, and making a gate.
const CONTEXT_COST: u64 = 6000;
const TERM_COST: u64 = 8;
const GATE_COST: u64 = 8;
/// Z3 holds some 4 KiB for a gate, so memory runs short long before time does. Any budget may have this many gates, and
/// one more for each `UNITS_PER_HELD_GATE`.
const HELD_GATES: u64 = 64_000;
const UNITS_PER_HELD_GATE: u64 = 512;
/// A unit of work on integers takes about as long as this many on bits.
const LINEAR_COST: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Preprocessing, then a SAT solver.
    BitBlast,
    /// The SMT core on a formula over integers.
    Linear,
    /// Z3's own translation to integers, which suits products and quotients.
    Integers,
    /// Z3's own choice, which handles quantifiers.
    General,
}

struct Checked {
    answer: SatResult,
    solver: Solver,
}

impl Strategy {
    fn unit_cost(self) -> u64 {
        if self == Self::Linear { LINEAR_COST } else { 1 }
    }

    fn check(self, assertions: &[Bool], budget: &mut Budget) -> Checked {
        let solver = self.solver(budget.left());
        assertions.iter().for_each(|assertion| solver.assert(assertion));
        let answer = solver.check();
        let count = match solver.get_statistics().value("rlimit count") {
            Some(StatisticsValue::UInt(count)) => count.into(),
            Some(StatisticsValue::Double(count)) => count as u64,
            None => 0,
        };
        budget.spend(if answer == SatResult::Unknown { budget.left() } else { count * self.unit_cost() });
        Checked { answer, solver }
    }

    fn solver(self, limit: u64) -> Solver {
        let saturated = |value: u64| u32::try_from(value).unwrap_or(u32::MAX);
        let mut params = Params::new();
        params.set_u32("rlimit", saturated((limit / self.unit_cost()).max(1)));
        // Z3 would take SIGINT for itself during a query, and only give that query up.
        params.set_bool("ctrl_c", false);
        let solver = match self {
            Self::BitBlast => {
                let steps = ["fpa2bv", "solve-eqs", "simplify", "ackermannize_bv", "bit-blast", "sat"].map(Tactic::new);
                steps.iter().fold(Tactic::new("simplify"), |first, second| first.and_then(second)).solver()
            }
            Self::Integers => {
                params.set_u32("bv.solver", 2);
                Tactic::new("smt").solver()
            }
            Self::Linear => Tactic::new("smt").solver(),
            Self::General => Solver::new(),
        };
        if let Self::Integers | Self::General = self {
            // These count their work so loosely that only the clock can stop some of them.
            memory::make_room_for_timer();
            params.set_u32("timeout", saturated(2 * (limit / UNITS_PER_MILLISECOND) + 100));
        }
        solver.set_params(&params);
        solver
    }
}

/// Runs `work` in a new context, unless there is no Z3, or that and `building` would take half the budget.
fn in_context<T: Send + Sync>(
    building: u64,
    budget: &mut Budget,
    work: impl FnOnce(&mut Budget) -> T + Send + Sync,
) -> Option<T> {
    let cost = CONTEXT_COST.saturating_add(building);
    if cost > budget.left() / 2 || Library::get().is_err() {
        return None;
    }
    budget.spend(cost);
    Some(z3::with_z3_config(&Config::new(), || {
        memory::watch_context();
        work(budget)
    }))
}

/// The values of the terms that are free in a problem.
pub type Values = FxHashMap<Term, ApInt>;

impl Problem {
    pub fn text(&self) -> Option<String> {
        in_context(0, &mut Budget::new(u64::MAX), |_| {
            let solver = Solver::new();
            Translator::new(self).assertions().iter().for_each(|assertion| solver.assert(assertion));
            solver.to_smt2()
        })
    }

    pub fn solve(&self, strategy: Strategy, budget: &mut Budget) -> Solution<Values> {
        let gates = match strategy {
            Strategy::Integers if self.widest <= BigInt::MAX_BITS => 0,
            Strategy::BitBlast | Strategy::General
                if self.gates <= HELD_GATES + budget.left() / UNITS_PER_HELD_GATE =>
            {
                self.gates
            }
            _ => return Solution::Unknown,
        };
        let building = TERM_COST * self.terms.len() as u64 + GATE_COST * gates;
        let solution = in_context(building, budget, |budget| {
            let translator = Translator::new(self);
            let Checked { answer, solver } = strategy.check(&translator.assertions(), budget);
            match answer {
                SatResult::Sat => {
                    solver.get_model().map_or(Solution::Unknown, |model| Solution::Sat(translator.values(&model)))
                }
                SatResult::Unsat => Solution::Unsat,
                SatResult::Unknown => Solution::Unknown,
            }
        });
        solution.unwrap_or(Solution::Unknown)
    }
}
