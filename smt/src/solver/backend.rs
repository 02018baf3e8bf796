//! The solvers that an abstraction can be given to. Each is brought up to date only when it is asked.

use super::branch::Case;
use super::clauses::Clauses;
use super::engine::{Answer, Engine, Method, pay_for_gates};
use super::ffi::Handle;
use super::translate::Translator;
use crate::term::{Graph, Kind, Term};
use gepard_apint::ApInt;

/// Formulas, and the costly operations in them that are more than variables. Both lists only grow.
#[derive(Default)]
pub struct Abstraction {
    pub asserted: Vec<Term>,
    pub defined: Vec<Term>,
}

impl Abstraction {
    pub fn size(&self) -> usize {
        self.asserted.len() + self.defined.len()
    }

    pub fn defines_floats(&self, g: &Graph) -> bool {
        self.defined.iter().any(|&term| matches!(g.node(term).kind, Kind::Float(..)))
    }
}

/// The members of a list that have not been taken yet.
fn take<'t>(list: &'t [Term], taken: &mut usize) -> &'t [Term] {
    &list[std::mem::replace(taken, list.len())..]
}

pub struct Own<'o> {
    g: &'o Graph,
    pub clauses: Clauses<'o>,
    asserted: usize,
    built: usize,
    defined: usize,
}

impl<'o> Own<'o> {
    pub fn new(g: &'o Graph, abstraction: &Abstraction) -> Self {
        let clauses = Clauses::new(g, &abstraction.asserted);
        Self { g, clauses, asserted: abstraction.asserted.len(), built: 0, defined: 0 }
    }

    /// Asks with only the circuits that there already are.
    pub fn check_integers(&mut self, abstraction: &Abstraction, budget: &mut u64) -> Option<bool> {
        take(&abstraction.asserted, &mut self.asserted).iter().for_each(|&formula| self.clauses.assert(formula));
        self.clauses.check(true, budget)
    }

    /// Asks with the circuits of the goal and of what is only about its symbols.
    pub fn check_goal(&mut self, formula: Term, budget: &mut u64) -> Option<bool> {
        let Some(slice) = Case::new(self.g, formula).slice(self.g).filter(|_| self.built == 0) else {
            return Some(true);
        };
        self.clauses.build(slice, budget)?;
        self.clauses.check(false, budget)
    }

    pub fn check_circuits(&mut self, abstraction: &Abstraction, with_integers: bool, budget: &mut u64) -> Option<bool> {
        take(&abstraction.asserted, &mut self.asserted).iter().for_each(|&formula| self.clauses.assert(formula));
        for &formula in &abstraction.asserted[self.built..] {
            self.clauses.build(formula, budget)?;
            self.built += 1;
        }
        for &term in &abstraction.defined[self.defined..] {
            self.clauses.define(term, budget)?;
            self.defined += 1;
        }
        self.clauses.check(with_integers, budget)
    }
}

pub struct Z3<'z> {
    g: &'z Graph,
    engine: &'z Engine,
    translator: Translator<'z>,
    assertions: Vec<Handle>,
    asserted: usize,
    defined: usize,
    model: Option<Handle>,
}

impl<'z> Z3<'z> {
    pub fn new(g: &'z Graph, engine: &'z Engine) -> Self {
        let translator = Translator::new(&engine.z3, g, true);
        Self { g, engine, translator, assertions: Vec::new(), asserted: 0, defined: 0, model: None }
    }

    pub fn check(&mut self, abstraction: &Abstraction, method: Method, budget: &mut u64) -> Option<bool> {
        for &formula in take(&abstraction.asserted, &mut self.asserted) {
            self.assertions.push(self.translator.term(formula));
        }
        for &term in take(&abstraction.defined, &mut self.defined) {
            self.assertions.extend(self.translator.definition(term));
        }
        self.release_model();
        if method != Method::Integers && !pay_for_gates(self.translator.gates, budget) {
            return None;
        }
        let (answer, cost) = self.engine.check(method, &self.assertions, *budget);
        // Building and reading a query costs something that Z3 does not count.
        *budget = budget.saturating_sub(cost + 4 * self.translator.size() as u64);
        if let Answer::Sat(model) = answer {
            self.model = Some(model);
        }
        (!matches!(answer, Answer::Unknown)).then_some(self.model.is_some())
    }

    /// The value in the last solution, if Z3 has the term.
    pub fn value(&self, term: Term) -> Option<ApInt> {
        self.translator.value(self.model?, self.translator.translated(term)?, self.g.width(term))
    }

    fn release_model(&mut self) {
        self.model.take().inspect(|&model| self.engine.z3.model_dec_ref(model));
    }
}

impl Drop for Z3<'_> {
    fn drop(&mut self) {
        self.release_model();
    }
}
