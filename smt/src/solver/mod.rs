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
mod model;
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

use crate::term::{Graph, Kind, Marks, Symbol, Tape, Term};
use engine::{Answer, Engine, Method};
use ffi::Api;
use gepard_apint::ApInt;
pub use model::{Lookup, Model, Point};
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

/// The kinds of methods, for telling where time goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Diagrams,
    Clauses,
    Z3,
}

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

    pub fn broken_by(&self, g: &Graph, value: Lookup) -> Vec<Term> {
        let (all, tape) = self.built(g);
        let values = tape.evaluate(|_, symbol, width, args| value(symbol, width, args));
        all.iter().copied().filter(|&axiom| values[tape.position(axiom)].is_zero()).collect()
    }
}

pub struct Query<'q> {
    pub g: &'q Graph,
    pub formula: Term,
    pub axioms: &'q Axioms<'q>,
    /// Supplies what a model leaves open.
    pub defaults: Lookup<'q>,
}

impl Query<'_> {
    fn about(&self, formula: Term) -> Self {
        Self { formula, ..*self }
    }

    fn value(&self, model: &Model, symbol: Symbol, width: u32, args: &[&ApInt]) -> ApInt {
        model.get(&Point::new(symbol, width, args)).cloned().unwrap_or_else(|| (self.defaults)(symbol, width, args))
    }

    /// The real value of each term of a tape, and the model that gives it. A symbol takes the first value that is claimed
    /// for it at a point; `claimed` gets a position on the tape.
    fn realize(&self, tape: &Tape, claimed: impl Fn(usize) -> Option<ApInt>) -> (Model, Vec<ApInt>) {
        let mut model = Model::default();
        let values = tape.evaluate(|position, symbol, width, args| {
            let value = || claimed(position).unwrap_or_else(|| (self.defaults)(symbol, width, args));
            model.entry(Point::new(symbol, width, args)).or_insert_with(value).clone()
        });
        (model, values)
    }

    fn broken_axioms(&self, model: &Model) -> Vec<Term> {
        self.axioms.broken_by(self.g, &|symbol, width, args| self.value(model, symbol, width, args))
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
}

impl Solver {
    fn api(&self) -> Result<Rc<Api>, String> {
        self.api.get_or_init(|| Api::load().map(Rc::new)).clone()
    }

    /// Makes the answers from here on independent of the queries before.
    pub fn forget(&mut self) {
        self.engine = OnceCell::new();
    }

    pub fn version(&self) -> Result<String, String> {
        self.api().map(|api| format!("{} ({})", api.version(), api.path.display()))
    }

    /// Spends at most `budget`, and takes from it what it spent. `observer` is told whenever another family takes over.
    pub fn solve(&self, query: &Query, budget: &mut u64, observer: &mut dyn FnMut(Family)) -> Solution {
        let engine = || self.engine.get_or_init(|| self.api().ok().map(Engine::new)).as_ref();
        Stages { budget, observer, engine: &engine }.solve(query)
    }

    /// Solves the formula for all values of the variables with these marks. A model still has to be checked.
    pub fn solve_for_all(&self, query: &Query, bound: Marks, budget: &mut u64) -> Solution {
        let (Ok(api), g) = (self.api(), query.g) else { return Solution::Unknown };
        let engine = Engine::new(api);
        let mut translator = Translator::new(&engine.z3, g, false);
        let cone = g.cone(&[query.formula]);
        let chosen = |term: &&Term| g.mentions(**term, bound);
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
        if !engine::pay_for_gates(translator.gates, budget) {
            return Solution::Unknown;
        }
        let (answer, cost) = engine.check(Method::General, &assertions, *budget);
        *budget = budget.saturating_sub(cost);
        let found = match answer {
            Answer::Sat(found) => found,
            Answer::Unsat => return Solution::Unsat,
            Answer::Unknown => return Solution::Unknown,
        };
        let tape = Tape::new(g, &[&axioms[..], &[query.formula]].concat());
        let (model, _) = query.realize(&tape, |position| {
            let term = tape.terms()[position];
            translator.value(found, translator.translated(term).filter(|_| !chosen(&&term))?, g.width(term))
        });
        Solution::Sat(model)
    }
}
