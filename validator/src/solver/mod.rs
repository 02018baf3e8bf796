//! Deciding a formula. Only this module knows Z3.
//!
//! Budgets are Z3's count of its own work and not the clock, so that a verdict does not depend on the machine. That
//! count also depends on what a context has seen before. So each check has a context of its own, made when it first
//! needs one, and reuses that context and its solver for all its queries.

mod backend;
mod bdd;
mod branch;
mod circuit;
mod clauses;
mod diagram;
mod engine;
mod ffi;
mod lazy;
mod lemmas;
mod linear;
mod polynomial;
mod simplify;
mod size;
mod split;
mod stages;
mod sums;
#[cfg(test)]
mod tests;
mod translate;

pub use simplify::simplify;

use crate::stats::{Clock, Stage};
use crate::term::{Graph, Kind, Mentions, Tape, Term};
use crate::world::{Model, Sampler};
use engine::{Answer, Engine, Method};
use ffi::Api;
use stages::Stages;
use std::cell::OnceCell;
use std::rc::Rc;
use translate::Translator;

/// The rate at which a budget in milliseconds becomes one in Z3's units.
pub const UNITS_PER_MILLISECOND: u64 = 4000;
/// A first, short try.
const GLANCE: u64 = 60_000;
/// From this budget on, methods are used that only the clock can stop.
pub const PATIENT: u64 = 1000 * UNITS_PER_MILLISECOND;

pub enum Solution {
    Sat(Model),
    Unsat,
    Unknown,
}

/// Conditions that are taken for granted, and that most formulas do not need.
pub struct Axioms<'a> {
    simple: Vec<Term>,
    build_rest: Box<dyn Fn() -> Vec<Term> + 'a>,
    all: OnceCell<(Vec<Term>, Tape)>,
}

impl<'a> Axioms<'a> {
    /// The simple ones are given to the solver at once if they concern the formula.
    pub fn new(simple: Vec<Term>, build_rest: impl Fn() -> Vec<Term> + 'a) -> Self {
        Self { simple, build_rest: Box::new(build_rest), all: OnceCell::new() }
    }

    pub fn none() -> Self {
        Self::new(Vec::new(), Vec::new)
    }

    fn simple(&self) -> &[Term] {
        &self.simple
    }

    fn built(&self, g: &Graph) -> &(Vec<Term>, Tape) {
        self.all.get_or_init(|| {
            let mut all = [self.simple.clone(), (self.build_rest)()].concat();
            all.sort_unstable();
            all.dedup();
            let tape = Tape::new(g, &all);
            (all, tape)
        })
    }

    pub fn contains(&self, g: &Graph, term: Term) -> bool {
        self.built(g).0.binary_search(&term).is_ok()
    }

    pub fn broken_by(&self, g: &Graph, model: &Model) -> Vec<Term> {
        let (all, tape) = self.built(g);
        let values = model.evaluate(tape);
        all.iter().copied().filter(|&axiom| values[tape.position(axiom)].is_zero()).collect()
    }
}

pub struct Query<'q> {
    pub g: &'q Graph,
    pub formula: Term,
    pub axioms: &'q Axioms<'q>,
    /// Supplies what a model leaves open.
    pub sampler: Sampler,
}

impl Query<'_> {
    fn about(&self, formula: Term) -> Self {
        Self { formula, sampler: self.sampler.clone(), ..*self }
    }
}

/// Gives `work` at most `allowance` of the budget, and takes back what it leaves.
fn within<T>(budget: &mut u64, allowance: u64, work: impl FnOnce(&mut u64) -> T) -> T {
    let mut part = allowance.min(*budget);
    *budget -= part;
    let result = work(&mut part);
    *budget += part;
    result
}

#[derive(Default)]
pub struct Solver {
    api: OnceCell<Result<Rc<Api>, String>>,
    engine: OnceCell<Option<Engine>>,
    /// What may still be spent, in Z3's units.
    pub budget: u64,
    pub clock: Clock,
}

impl Solver {
    fn api(&self) -> Result<Rc<Api>, String> {
        self.api.get_or_init(|| Api::load().map(Rc::new)).clone()
    }

    /// Begins a check with this many nominal milliseconds.
    pub fn start(&mut self, milliseconds: u64) {
        (self.engine, self.budget) = (OnceCell::new(), milliseconds.saturating_mul(UNITS_PER_MILLISECOND));
    }

    pub fn version(&self) -> Result<String, String> {
        self.api().map(|api| format!("{} ({})", api.version(), api.path.display()))
    }

    /// Why a query was not decided.
    pub fn excuse(&self) -> String {
        self.api().err().unwrap_or_else(|| "the solver's budget ran out".into())
    }

    pub fn solve(&mut self, query: &Query) -> Solution {
        let outer = self.clock.enter(Stage::Diagrams);
        let engine = || {
            let api = || self.api.get_or_init(|| Api::load().map(Rc::new)).clone();
            self.engine.get_or_init(|| api().ok().map(Engine::new)).as_ref()
        };
        let solution = Stages { budget: &mut self.budget, clock: &mut self.clock, engine: &engine }.solve(query);
        self.clock.enter(outer);
        solution
    }

    /// Like `solve`, with at most this many nominal milliseconds of the budget.
    pub fn solve_within(&mut self, query: &Query, milliseconds: u64) -> Solution {
        let kept = self.budget.saturating_sub(milliseconds * UNITS_PER_MILLISECOND);
        self.budget -= kept;
        let solution = self.solve(query);
        self.budget += kept;
        solution
    }

    /// Solves the formula for all the source's choices at once, with a quantifier. A model still has to be checked.
    pub fn solve_for_all_choices(&mut self, query: &Query) -> Solution {
        let (Ok(api), g) = (self.api(), query.g) else { return Solution::Unknown };
        let engine = Engine::new(api);
        let mut translator = Translator::new(&engine.z3, g, false);
        let cone = g.cone(&[query.formula]);
        let chosen = |term: &&Term| g.mentions(**term, Mentions::SOURCE_CHOICE);
        // A hidden remainder would not vary with the choices.
        if cone
            .iter()
            .filter(chosen)
            .any(|&term| matches!(g.node(term).kind, Kind::Float(crate::term::FloatOp::Rem, _)))
        {
            return Solution::Unknown;
        }
        let body = translator.term(query.formula);
        let is_variable = |term: &&Term| g.symbol(**term).is_some() && g.node(**term).args.is_empty();
        let bound: Vec<_> = cone.iter().filter(chosen).filter(is_variable).map(|&term| translator.term(term)).collect();
        let mut assertions = vec![if bound.is_empty() { body } else { engine.z3.for_all(&bound, body) }];
        let axioms = &query.axioms.built(g).0;
        assertions.extend(axioms.iter().map(|&axiom| translator.term(axiom)));
        if !engine::pay_for_gates(translator.gates, &mut self.budget) {
            return Solution::Unknown;
        }
        let (answer, cost) = engine.check(Method::General, &assertions, self.budget);
        self.budget = self.budget.saturating_sub(cost);
        let found = match answer {
            Answer::Sat(found) => found,
            Answer::Unsat => return Solution::Unsat,
            Answer::Unknown => return Solution::Unknown,
        };
        let model = Model::new(query.sampler.clone());
        let tape = Tape::new(g, &[&axioms[..], &[query.formula]].concat());
        tape.evaluate(|position, symbol, width, args| {
            let term = tape.terms()[position];
            let handle = translator.translated(term).filter(|_| !chosen(&&term));
            if let Some(value) = handle.and_then(|handle| translator.value(found, handle, width)) {
                model.set(symbol, args, value);
            }
            model.get(symbol, width, args)
        });
        Solution::Sat(model)
    }
}
