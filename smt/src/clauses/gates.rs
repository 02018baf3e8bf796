//! Logic gates as clauses of a SAT solver. Equal gates are made once.

use crate::circuit::Logic;
use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::rc::Rc;

/// The steps that a search may still take. They are counted and not timed, so they are the same on every machine.
#[derive(Clone, Default)]
pub struct Fuel(Rc<Cell<u64>>);

impl Fuel {
    pub fn left(&self) -> u64 {
        self.0.get()
    }

    pub fn fill(&self, steps: u64) {
        self.0.set(steps);
    }

    pub fn burn(&self, steps: usize) {
        self.0.set(self.left().saturating_sub(steps as u64));
    }
}

impl Callbacks for Fuel {
    fn on_new_clause(&mut self, clause: &[Lit], kind: batsat::ClauseKind) {
        self.burn(if matches!(kind, batsat::ClauseKind::Learnt) { CONFLICT_STEPS + 8 * clause.len() } else { 0 });
    }

    fn stop(&self) -> bool {
        self.left() == 0
    }
}

const CONFLICT_STEPS: usize = 200;
const CLAUSE_STEPS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    And,
    Xor,
    Select,
    Majority,
}

pub struct Gates {
    pub sat: Solver<Fuel>,
    pub fuel: Fuel,
    pub one: Lit,
    made: FxHashMap<(Gate, [Lit; 3]), Lit>,
    scratch: Vec<Lit>,
}

impl Gates {
    pub fn new() -> Self {
        let fuel = Fuel::default();
        let mut sat = Solver::new(SolverOpts { min_learnts_lim: 2000, ..SolverOpts::default() }, fuel.clone());
        let one = Lit::new(sat.new_var_default(), true);
        sat.add_clause_reuse(&mut vec![one]);
        Self { sat, fuel, one, made: FxHashMap::default(), scratch: Vec::new() }
    }

    pub fn constant(&self, value: bool) -> Lit {
        self.one ^ !value
    }

    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.sat.new_var_default(), true)
    }

    pub fn clause(&mut self, literals: &[Lit]) {
        self.fuel.burn(CLAUSE_STEPS);
        self.scratch.clear();
        self.scratch.extend(literals);
        self.sat.add_clause_reuse(&mut self.scratch);
    }

    pub fn equate(&mut self, a: Lit, b: Lit) {
        self.clause(&[a, !b]);
        self.clause(&[!a, b]);
    }

    /// The literal, or a constant if the assertions have already decided it.
    fn settled(&self, literal: Lit) -> Lit {
        match self.sat.value_lvl_0(literal) {
            value if value == lbool::UNDEF => literal,
            value => self.constant(value == lbool::TRUE),
        }
    }

    fn gate(&mut self, gate: Gate, inputs: [Lit; 3]) -> Lit {
        if let Some(&out) = self.made.get(&(gate, inputs)) {
            return out;
        }
        let ([a, b, c], out) = (inputs, self.fresh());
        let clauses: &[&[Lit]] = match gate {
            Gate::And => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Gate::Xor => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            Gate::Select => {
                &[&[!a, !b, out], &[!a, b, !out], &[a, !c, out], &[a, c, !out], &[!b, !c, out], &[b, c, !out]]
            }
            Gate::Majority => {
                &[&[!a, !b, out], &[!a, !c, out], &[!b, !c, out], &[a, b, !out], &[a, c, !out], &[b, c, !out]]
            }
        };
        clauses.iter().for_each(|clause| self.clause(clause));
        self.made.insert((gate, inputs), out);
        out
    }

    fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }
}

impl Logic for Gates {
    type Bit = Lit;

    fn one(&self) -> Lit {
        self.one
    }

    fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (self.settled(a), self.settled(b));
        let (a, b) = (a.min(b), a.max(b));
        match a {
            _ if a == self.one || a == b => b,
            _ if a == !self.one || a == !b => !self.one,
            _ => self.gate(Gate::And, [a, b, b]),
        }
    }

    fn all(&mut self, members: impl IntoIterator<Item = Lit>) -> Lit {
        let mut members: Vec<Lit> =
            members.into_iter().map(|it| self.settled(it)).filter(|&it| it != self.one).collect();
        members.sort_unstable();
        members.dedup();
        if members.len() <= 2 || members[0] == !self.one {
            return members.into_iter().take(2).fold(self.one, |all, member| self.and(all, member));
        }
        let out = self.fresh();
        members.iter().for_each(|&member| self.clause(&[!out, member]));
        self.clause(&members.iter().map(|&member| !member).chain([out]).collect::<Vec<_>>());
        out
    }

    fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (self.settled(a), self.settled(b));
        let is_flipped = a.sign() != b.sign();
        let [a, b] = [a.min(b), a.max(b)].map(|it| Lit::new(it.var(), true));
        let plain = match a {
            _ if a == b => !self.one,
            _ if a == self.one => !b,
            _ => self.gate(Gate::Xor, [a, b, b]),
        };
        plain ^ is_flipped
    }

    fn select(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        let [condition, then, otherwise] = [condition, then, otherwise].map(|it| self.settled(it));
        let is_plain = |arm: Lit| arm.var() == self.one.var() || arm.var() == condition.var();
        match condition {
            _ if condition == self.one || then == otherwise => then,
            _ if !condition.sign() => self.select(!condition, otherwise, then),
            _ if then == !otherwise => self.xor(condition, otherwise),
            _ if is_plain(then) && (then == self.one || then == condition) => self.or(condition, otherwise),
            _ if is_plain(then) => self.and(!condition, otherwise),
            _ if is_plain(otherwise) && (otherwise == self.one || otherwise == !condition) => self.or(!condition, then),
            _ if is_plain(otherwise) => self.and(condition, then),
            _ => self.gate(Gate::Select, [condition, then, otherwise]),
        }
    }

    fn majority(&mut self, inputs: [Lit; 3]) -> Lit {
        let mut inputs = inputs.map(|it| self.settled(it));
        inputs.sort_unstable();
        let [a, b, c] = inputs;
        match a {
            _ if a == b || b == c => b,
            _ if a == !b => c,
            _ if b == !c => a,
            _ if a == self.one => self.or(b, c),
            _ if a == !self.one => self.and(b, c),
            _ if !a.sign() => !self.gate(Gate::Majority, [!a, !b, !c]),
            _ => self.gate(Gate::Majority, inputs),
        }
    }
}
