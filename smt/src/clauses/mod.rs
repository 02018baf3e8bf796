//! A SAT solver that sees each comparison in two ways: as a constraint on whole numbers, and on request as a circuit.
//! It keeps what it has learned as assertions are added, and starts in microseconds, which suits many small queries.
//!
//! Each application of a function and each costly operation is a mere variable until it is defined.

mod gates;
mod session;
mod simplex;
mod theory;

pub use session::Session;
pub use theory::Integers;

use crate::abstraction::{is_hidden, sharing_work};
use crate::budget::Budget;
use crate::circuit::{Word, circuit};
use crate::cost;
use crate::goal::assertions;
use crate::integers::{Encoder, is_connective};
use crate::query::Solution;
use crate::term::{Graph, Node, Term};
use batsat::{Lit, SolverInterface, lbool};
use gates::Gates;
use gepard_apint::ApInt;
use rustc_hash::FxHashMap;
use theory::{Constraints, Search};

/// How many steps of the search take as long as a unit of a budget.
const STEPS_PER_UNIT: u64 = 8;
const TERM_STEPS: usize = 40;
/// What building takes for each gate of an estimate.
const GATE_STEPS: u64 = 6;
/// The most gates that are held at once, which take some 300 bytes each.
pub const MAX_GATES: u64 = 500_000;
/// This many bits of words take as much memory as a gate.
const BITS_PER_GATE: u64 = 64;

pub struct Clauses<'c> {
    g: &'c Graph,
    encoder: Encoder<'c, i128, Search>,
    words: FxHashMap<Term, Word<Gates>>,
    /// The length of all the words.
    bits: u64,
    /// The steps that were taken to build all this, and are not paid for yet.
    debt: u64,
}

impl<'c> Clauses<'c> {
    pub fn new(g: &'c Graph, formulas: &[Term]) -> Self {
        let (gates, cone) = (Gates::new(), g.cone(formulas));
        gates.fuel.fill(u64::MAX);
        let encoder = Encoder::new(g, formulas, &cone, Search { constraints: Constraints::new(&gates), gates });
        let mut clauses =
            Self { g, encoder, words: FxHashMap::default(), bits: 0, debt: (TERM_STEPS * cone.len()) as u64 };
        if clauses.encoder.knowledge.is_contradictory {
            clauses.gates_mut().clause(&[]);
        }
        formulas.iter().for_each(|&formula| clauses.assert(formula));
        clauses
    }

    fn gates(&self) -> &Gates {
        &self.encoder.target.gates
    }

    fn gates_mut(&mut self) -> &mut Gates {
        &mut self.encoder.target.gates
    }

    pub fn assert(&mut self, formula: Term) {
        for member in assertions(self.g, formula) {
            if self.gates().sat.is_ok() {
                let literal = self.encoder.truth(member);
                self.gates_mut().clause(&[literal]);
            }
        }
    }

    /// The memory that is held, in gates.
    pub fn size(&self) -> u64 {
        u64::from(self.gates().sat.num_vars()) + self.bits / BITS_PER_GATE
    }

    fn unpaid_steps(&self) -> u64 {
        self.debt + (u64::MAX - self.gates().fuel.left())
    }

    /// `None` if there is no room for so many more gates. What was built until then is paid for, and stays.
    fn afford(&mut self, gates: u64, budget: &mut Budget) -> Option<()> {
        let cost = (self.unpaid_steps() + gates * GATE_STEPS) / STEPS_PER_UNIT;
        if cost <= budget.left() && self.size() + gates / 2 <= MAX_GATES {
            return Some(());
        }
        self.pay(budget);
        None
    }

    fn pay(&mut self, budget: &mut Budget) {
        budget.spend(self.unpaid_steps() / STEPS_PER_UNIT);
        self.debt = 0;
        self.gates().fuel.fill(u64::MAX);
    }

    /// Makes the circuits of a term and of all below it, as far as the budget goes.
    pub fn build(&mut self, root: Term, budget: &mut Budget) -> Option<()> {
        let (g, mut pending) = (self.g, vec![root]);
        while let Some(&term) = pending.last().filter(|_| self.gates().sat.is_ok()) {
            if self.words.contains_key(&term) {
                pending.pop();
                continue;
            }
            let node = g.node(term);
            let is_hidden = is_hidden(g, &node);
            let cheaper = sharing_work(g, &node);
            let needed = cheaper.as_slice().iter().chain(node.args.iter().filter(|_| !is_hidden && cheaper.is_none()));
            let before = pending.len();
            pending.extend(needed.filter(|it| !self.words.contains_key(it)));
            if pending.len() > before {
                continue;
            }
            self.afford(if is_hidden { node.width.into() } else { cost::gates(g, &node) }, budget)?;
            self.bits += u64::from(node.width);
            let known = self.encoder.truths.get(&term).copied();
            let word = match (cheaper, known) {
                (Some(cheaper), _) => self.words[&cheaper].clone(),
                (None, Some(literal)) if is_hidden || is_connective(&node) => vec![literal],
                _ if is_hidden => (0..node.width).map(|_| self.gates_mut().fresh()).collect(),
                _ => self.circuit(&node).expect("only hidden terms lack a circuit"),
            };
            if node.width == 1 {
                let literal = *self.encoder.truths.entry(term).or_insert(word[0]);
                self.gates_mut().equate(literal, word[0]);
            }
            self.words.insert(term, word);
        }
        Some(())
    }

    fn circuit(&mut self, node: &Node) -> Option<Word<Gates>> {
        let args: Vec<&[Lit]> = node.args.iter().map(|arg| &self.words[arg][..]).collect();
        circuit(&mut self.encoder.target.gates, self.g, node, &args)
    }

    /// Gives a hidden operation its meaning, unless it is on floating-point numbers.
    pub fn define(&mut self, term: Term, budget: &mut Budget) -> Option<()> {
        let node = self.g.node(term);
        node.args.iter().chain([&term]).try_for_each(|&part| self.build(part, budget))?;
        if self.gates().sat.is_ok() {
            self.afford(cost::gates(self.g, &node), budget)?;
            let exact = self.circuit(&node).unwrap_or_default();
            exact
                .into_iter()
                .zip(&self.words[&term])
                .for_each(|(exact, &bit)| self.encoder.target.gates.equate(exact, bit));
        }
        Some(())
    }

    pub fn check(&mut self, integers: Integers, budget: &mut Budget) -> Solution<()> {
        self.pay(budget);
        let fuel = self.gates().fuel.clone();
        let steps = budget.left().saturating_mul(STEPS_PER_UNIT);
        fuel.fill(steps);
        let Search { gates, constraints } = &mut self.encoder.target;
        constraints.activate(integers);
        let answer = gates.sat.solve_limited_th(constraints, &[]);
        budget.spend((steps - fuel.left()).div_ceil(STEPS_PER_UNIT));
        fuel.fill(u64::MAX);
        match answer {
            _ if constraints.is_refuted || answer == lbool::FALSE => Solution::Unsat,
            _ if answer == lbool::TRUE => Solution::Sat(()),
            _ => Solution::Unknown,
        }
    }

    /// The value in the last solution, if the term has a circuit.
    pub fn value(&self, term: Term) -> Option<ApInt> {
        let word = self.words.get(&term)?;
        let width = self.g.width(term);
        let set = (0..).zip(word).filter(|(_, bit)| self.gates().sat.value_lit(**bit) == lbool::TRUE);
        Some(set.fold(ApInt::zero(width), |value, (at, _)| value.or(&ApInt::one_bit(width, at))))
    }
}
