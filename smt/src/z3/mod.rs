//! Asking Z3. Only this module knows it.
//!
//! What a query costs Z3 depends on what its context has seen before, so each query gets a context of its own. The `z3`
//! crate lends one only to a closure that could run on another thread, so a query is first copied out of the graph.

mod library;
mod memory;
mod problem;
mod raw;
mod translate;

pub use library::{Library, LoadError};
pub use problem::Problem;

use crate::budget::{Budget, UNITS_PER_MILLISECOND};
use crate::query::Solution;
use crate::term::Term;
use gepard_apint::ApInt;
use rustc_hash::FxHashMap;
use translate::Translator;
use z3::{Config, Params, SatResult, Solver, StatisticsValue, Tactic};

/// What Z3 does not count: making a context, translating a term, and making a gate.
const CONTEXT_COST: u64 = 6000;
const TERM_COST: u64 = 8;
const GATE_COST: u64 = 8;
/// Z3 holds some 4 KiB for a gate, so memory runs short long before time does. Any budget may have this many gates, and
/// one more for each `UNITS_PER_HELD_GATE`.
const HELD_GATES: u64 = 64_000;
const UNITS_PER_HELD_GATE: u64 = 512;
/// Z3 does not count the length of its numbers.
const MAX_INTEGER_BITS: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Preprocessing, then a SAT solver.
    BitBlast,
    /// Bit vectors as integers, which suits products, quotients and wide words.
    Integers,
    /// Z3's own choice, which handles quantifiers.
    General,
}

impl Strategy {
    fn solver(self, limit: u64) -> Solver {
        let saturated = |value: u64| u32::try_from(value).unwrap_or(u32::MAX);
        let mut params = Params::new();
        params.set_u32("rlimit", saturated(limit));
        // Z3 would take SIGINT for itself during a query, and only give that query up.
        params.set_bool("ctrl_c", false);
        let solver = match self {
            Self::BitBlast => {
                let steps = ["fpa2bv", "solve-eqs", "simplify", "bit-blast", "sat"].map(Tactic::new);
                steps.iter().fold(Tactic::new("simplify"), |first, second| first.and_then(second)).solver()
            }
            Self::Integers => {
                params.set_u32("bv.solver", 2);
                Tactic::new("smt").solver()
            }
            Self::General => Solver::new(),
        };
        if self != Self::BitBlast {
            // These count their work so loosely that only the clock can stop some of them.
            memory::make_room_for_timer();
            params.set_u32("timeout", saturated(2 * (limit / UNITS_PER_MILLISECOND) + 100));
        }
        solver.set_params(&params);
        solver
    }
}

/// The values of the terms that are free in a problem.
pub type Values = FxHashMap<Term, ApInt>;

impl Problem {
    /// What it costs before Z3 starts to count, unless that is too much for such a budget.
    fn building_cost(&self, strategy: Strategy, left: u64) -> Option<u64> {
        let (fits, gates) = match strategy {
            Strategy::Integers => (self.widest <= MAX_INTEGER_BITS, 0),
            Strategy::BitBlast | Strategy::General => {
                (self.gates <= HELD_GATES + left / UNITS_PER_HELD_GATE, self.gates)
            }
        };
        let cost = CONTEXT_COST + TERM_COST * self.terms.len() as u64 + GATE_COST.saturating_mul(gates);
        (fits && cost <= left / 2).then_some(cost)
    }

    pub fn solve(&self, strategy: Strategy, budget: &mut Budget) -> Solution<Values> {
        let Some(cost) = self.building_cost(strategy, budget.left()).filter(|_| Library::get().is_ok()) else {
            return Solution::Unknown;
        };
        budget.spend(cost);
        z3::with_z3_config(&Config::new(), || self.solve_in_context(strategy, budget))
    }

    fn solve_in_context(&self, strategy: Strategy, budget: &mut Budget) -> Solution<Values> {
        memory::watch_context();
        let translator = Translator::new(self);
        let assertions = translator.assertions();
        let solver = strategy.solver(budget.left());
        assertions.iter().for_each(|assertion| solver.assert(assertion));
        let answer = solver.check();
        let cost = match solver.get_statistics().value("rlimit count") {
            _ if answer == SatResult::Unknown => budget.left(),
            Some(StatisticsValue::UInt(count)) => count.into(),
            Some(StatisticsValue::Double(count)) => count as u64,
            None => 0,
        };
        budget.spend(cost);
        match answer {
            SatResult::Sat => {
                solver.get_model().map_or(Solution::Unknown, |model| Solution::Sat(translator.values(&model)))
            }
            SatResult::Unsat => Solution::Unsat,
            SatResult::Unknown => Solution::Unknown,
        }
    }
}
