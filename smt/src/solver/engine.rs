//! One Z3 context, and the ways to ask it a question within a resource limit.

use super::ffi::{Api, Context, Handle};
use std::cell::Cell;
use std::ffi::CStr;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Preprocessing, then a SAT solver.
    BitBlast,
    /// The SMT core on a formula over integers.
    Linear,
    /// Bit vectors as integers, which suits products and quotients.
    Integers,
    /// Z3's own choice, which handles quantifiers.
    General,
}

pub enum Answer {
    /// The model must be released.
    Sat(Handle),
    Unsat,
    Unknown,
}

pub struct Engine {
    pub z3: Context,
    /// Z3 counts resources for a whole context.
    spent: Cell<u64>,

    linear: Handle,
    bit_blast: Handle,
}

const BIT_BLAST: [&CStr; 6] = [c"simplify", c"fpa2bv", c"solve-eqs", c"simplify", c"bit-blast", c"sat"];

/// What making a gate costs beyond what Z3 counts for it.
const GATE_COST: u64 = 8;
/// Z3 holds some 4 KiB for a gate, so memory runs short long before time does. Any budget may have this many gates, and
/// one more for each `UNITS_PER_HELD_GATE`.
const HELD_GATES: u64 = 64_000;
const UNITS_PER_HELD_GATE: u64 = 512;

/// Takes the cost of bit-blasting from the budget, unless that is too much.
pub fn pay_for_gates(gates: u64, budget: &mut u64) -> bool {
    let is_affordable = gates <= (*budget / (2 * GATE_COST)).min(HELD_GATES + *budget / UNITS_PER_HELD_GATE);
    *budget -= if is_affordable { gates * GATE_COST } else { 0 };
    is_affordable
}

impl Engine {
    pub fn new(api: Rc<Api>) -> Self {
        let z3 = Context::new(api);
        let keep = |tactic: Handle| {
            z3.tactic_inc_ref(tactic);
            tactic
        };
        let steps: Vec<Handle> = BIT_BLAST.iter().map(|name| keep(z3.tactic(name))).collect();
        let bit_blast = steps[1..].iter().fold(steps[0], |first, &second| keep(z3.tactic_and_then(first, second)));

        let linear = z3.mk_simple_solver();
        z3.solver_inc_ref(linear);
        Self { z3, spent: Cell::new(0), linear, bit_blast }
    }

    /// Returns the answer and what it cost.
    pub fn check(&self, method: Method, assertions: &[Handle], limit: u64) -> (Answer, u64) {
        let (z3, reused) = (&self.z3, method == Method::Linear);
        let solver = match method {
            Method::Linear => self.linear,
            Method::BitBlast => z3.mk_solver_from_tactic(self.bit_blast),
            Method::Integers => z3.mk_simple_solver(),
            Method::General => z3.mk_solver(),
        };
        z3.solver_inc_ref(solver);
        self.configure(solver, method, limit);
        if reused {
            z3.solver_push(solver);
        }
        assertions.iter().for_each(|&assertion| z3.solver_assert(solver, assertion));
        let answer = match z3.is_satisfiable(solver) {
            Some(true) => {
                let model = z3.solver_get_model(solver);
                z3.model_inc_ref(model);
                Answer::Sat(model)
            }
            Some(false) => Answer::Unsat,
            None => Answer::Unknown,
        };
        let total = self.resources(solver);
        let cost = if matches!(answer, Answer::Unknown) { limit } else { total.saturating_sub(self.spent.get()) };
        self.spent.set(total);
        if reused {
            z3.solver_pop(solver, 1);
        }
        z3.solver_dec_ref(solver);
        (answer, cost)
    }

    fn configure(&self, solver: Handle, method: Method, limit: u64) {
        let z3 = &self.z3;
        let params = z3.mk_params();
        z3.params_inc_ref(params);
        z3.params_set_uint(params, z3.symbol(c"rlimit"), limit.clamp(1, u32::MAX.into()) as u32);
        if method == Method::Integers {
            z3.params_set_uint(params, z3.symbol(c"bv.solver"), 2);
        }
        if matches!(method, Method::Integers | Method::General) {
            // These count their work so loosely that only the clock can stop some of them.
            super::ffi::make_room_for_timer();
            let milliseconds = 2 * limit / super::UNITS_PER_MILLISECOND + 100;
            z3.params_set_uint(params, z3.symbol(c"timeout"), milliseconds.min(u32::MAX.into()) as u32);
        }
        z3.solver_set_params(solver, params);
        z3.params_dec_ref(params);
    }

    fn resources(&self, solver: Handle) -> u64 {
        let z3 = &self.z3;
        let stats = z3.solver_get_statistics(solver);
        z3.stats_inc_ref(stats);
        let index = (0..z3.stats_size(stats)).rev().find(|&index| z3.statistic_name(stats, index) == "rlimit count");
        let count = index.map_or(self.spent.get(), |index| match z3.stats_is_uint(stats, index) {
            true => z3.stats_get_uint_value(stats, index).into(),
            false => z3.stats_get_double_value(stats, index) as u64,
        });
        z3.stats_dec_ref(stats);
        count
    }
}
