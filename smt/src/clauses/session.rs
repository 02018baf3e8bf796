//! Clauses that follow an abstraction as it grows. They are brought up to date only when they are asked.

use super::{Clauses, Integers};
use crate::abstraction::Abstraction;
use crate::budget::Budget;
use crate::goal::Goal;
use crate::query::Solution;
use crate::term::{Graph, Term};

pub struct Session<'s> {
    pub clauses: Clauses<'s>,
    /// How many of the abstraction's assertions the clauses have.
    asserted: usize,
    /// How many of those have their circuits.
    built: usize,
    defined: usize,
}

impl<'s> Session<'s> {
    pub fn new(g: &'s Graph, abstraction: &Abstraction) -> Self {
        let clauses = Clauses::new(g, &abstraction.asserted);
        Self { clauses, asserted: abstraction.asserted.len(), built: 0, defined: 0 }
    }

    fn assert_news(&mut self, abstraction: &Abstraction) {
        abstraction.asserted[self.asserted..].iter().for_each(|&formula| self.clauses.assert(formula));
        self.asserted = abstraction.asserted.len();
    }

    fn build_news(&mut self, abstraction: &Abstraction, budget: &mut Budget) -> Option<()> {
        for &formula in &abstraction.asserted[self.built..] {
            self.clauses.build(formula, budget)?;
            self.built += 1;
        }
        for &term in &abstraction.defined[self.defined..] {
            self.clauses.define(term, budget)?;
            self.defined += 1;
        }
        Some(())
    }

    /// Asks with only the circuits that there already are.
    pub fn check_integers(&mut self, abstraction: &Abstraction, budget: &mut Budget) -> Solution<()> {
        self.assert_news(abstraction);
        self.clauses.check(Integers::Heeded, budget)
    }

    /// Asks with the circuits of the goal and of what is only about its symbols, unless there are more already.
    pub fn refutes_goal(&mut self, formula: Term, budget: &mut Budget) -> bool {
        let g = self.clauses.g;
        self.built == 0
            && Goal::new(g, formula).slice(g).and_then(|slice| self.clauses.build(slice, budget)).is_some()
            && self.clauses.check(Integers::Ignored, budget).is_unsat()
    }

    pub fn check_circuits(
        &mut self,
        abstraction: &Abstraction,
        integers: Integers,
        budget: &mut Budget,
    ) -> Solution<()> {
        self.assert_news(abstraction);
        self.build_news(abstraction, budget).map_or(Solution::Unknown, |()| self.clauses.check(integers, budget))
    }
}
