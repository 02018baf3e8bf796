//! Deciding a formula. Only this module knows Z3.
//!
//! Budgets are Z3's count of its own work and not the clock, so that a verdict does not depend on the machine. That
//! count also depends on what a context has seen before. So each check has a context of its own, made when it first
//! needs one, and reuses that context and its solver for all its queries.

mod bdd;
mod circuit;
mod diagram;
mod engine;
mod ffi;
mod lazy;
mod lemmas;
mod linear;
mod polynomial;
mod simplify;
mod split;
mod sums;
#[cfg(test)]
mod tests;
mod translate;

pub use simplify::simplify;

use crate::stats::{Clock, Stage};
use crate::term::{FALSE, Graph, Kind, Mentions, Tape, Term};
use crate::world::{Model, Sampler};
use engine::{Answer, Engine, Method};
use ffi::Api;
use lazy::Refinement;
use split::Splitter;
use std::cell::OnceCell;
use std::rc::Rc;
use translate::Translator;

/// The rate at which a budget in milliseconds becomes one in Z3's units.
pub const UNITS_PER_MILLISECOND: u64 = 4000;
/// A first, short try.
const GLANCE: u64 = 60_000;
/// Larger diagrams would take hundreds of megabytes.
const MAX_DIAGRAM: u64 = 500_000;
/// What Z3 takes for a query and does not count.
const Z3_CALL_COST: u64 = 2000;
/// How many of the stages in `solve` are such tries.
const CHEAP_STAGES: usize = 2;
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

/// Gives `work` at most `allowance` of the budget, and takes back what it leaves.
fn within<T>(budget: &mut u64, allowance: u64, work: impl FnOnce(&mut u64) -> T) -> T {
    let mut part = allowance.min(*budget);
    *budget -= part;
    let result = work(&mut part);
    *budget += part;
    result
}

/// Removes the formulas that a split into cases refutes, and tells whether that is all of them.
fn by_cases<'c>(
    g: &'c Graph,
    formulas: &mut Vec<Term>,
    budget: &mut u64,
    fallback: Option<split::Fallback<'c>>,
) -> bool {
    let mut splitter = Splitter { g, budget: *budget, fallback };
    formulas.retain(|&formula| !splitter.refutes(formula));
    *budget = splitter.budget;
    formulas.is_empty()
}

/// Whether a larger diagram refutes the query, or cases that Z3 helps with do.
fn with_patience(engine: &Engine, query: &Query, budget: &mut u64) -> bool {
    let mut by_z3 = |formula: Term, budget: &mut u64| {
        let case = Query { formula, sampler: query.sampler.clone(), ..*query };
        let mut refinement = Refinement::new(engine, &case);
        [(Method::Linear, GLANCE / 4), (Method::BitBlast, 3 * GLANCE)].into_iter().any(|(method, allowance)| {
            *budget = budget.saturating_sub(Z3_CALL_COST);
            matches!(within(budget, allowance, |part| refinement.solve(method, part)), Solution::Unsat)
        })
    };
    by_cases(query.g, &mut vec![query.formula], budget, Some(&mut by_z3)) || {
        let allowance = diagram::allowance(query.g, query.formula, (*budget / 4).min(MAX_DIAGRAM));
        within(budget, allowance, |part| diagram::refutes(query.g, query.formula, part))
    }
}

#[derive(Default)]
pub struct Solver {
    api: OnceCell<Result<Rc<Api>, String>>,
    engine: Option<Engine>,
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
        (self.engine, self.budget) = (None, milliseconds.saturating_mul(UNITS_PER_MILLISECOND));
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
        let solution = self.solve_in_stages(query);
        self.clock.enter(outer);
        solution
    }

    fn solve_in_stages(&mut self, query: &Query) -> Solution {
        let formula = simplify(query.g, query.formula);
        if formula == FALSE {
            return Solution::Unsat;
        }
        let mut cases = Vec::new();
        for case in simplify::cases(query.g, formula) {
            match within(&mut self.budget, diagram::allowance(query.g, case, GLANCE), |budget| {
                diagram::solve(query, case, budget)
            }) {
                Solution::Unsat => {}
                Solution::Unknown => cases.push(case),
                found => return found,
            }
        }
        let allowance = self.budget / 4;
        if cases.is_empty() || within(&mut self.budget, allowance, |budget| by_cases(query.g, &mut cases, budget, None))
        {
            return Solution::Unsat;
        }
        let (Ok(api), true) = (self.api(), self.budget > 0) else { return Solution::Unknown };
        self.clock.enter(Stage::Z3);
        let engine = &*self.engine.get_or_insert_with(|| Engine::new(api));
        let queries: Vec<Query> = [formula]
            .iter()
            .chain(&cases)
            .map(|&formula| Query { formula, sampler: query.sampler.clone(), ..*query })
            .collect();
        let (whole, budget) = (self.budget, &mut self.budget);
        let attempt = |budget: &mut u64, refinement: &mut Refinement, method: Method, allowance: u64| {
            within(budget, allowance, |part| refinement.solve(method, part))
        };
        if cases.len() > 1
            && matches!(
                attempt(budget, &mut Refinement::new(engine, &queries[0]), Method::Linear, GLANCE / 2),
                Solution::Unsat
            )
        {
            return Solution::Unsat;
        }
        // Every case gets the cheap methods before any gets the dear ones.
        let mut stages = vec![
            (Method::Linear, GLANCE),
            (Method::BitBlast, 2 * GLANCE),
            (Method::Linear, (4 * GLANCE).max(whole / 16)),
        ];
        if whole > PATIENT {
            stages.extend([(Method::BitBlast, whole / 16), (Method::Integers, whole / 16)]);
        }
        stages.push((Method::BitBlast, whole));
        let mut open = Vec::new();
        for case in &queries[1..] {
            let slice = simplify::slice(query.g, formula, case.formula).map(|formula| Query {
                formula,
                sampler: query.sampler.clone(),
                ..*query
            });
            let settled = slice.is_some_and(|slice| {
                let mut refinement = Refinement::new(engine, &slice);
                [Method::Linear, Method::BitBlast]
                    .into_iter()
                    .any(|method| matches!(attempt(budget, &mut refinement, method, GLANCE), Solution::Unsat))
            });
            open.extend((!settled).then(|| Refinement::new(engine, case)));
        }
        for (stage, (method, allowance)) in stages.into_iter().enumerate() {
            if stage == CHEAP_STAGES {
                open.retain(|refinement| {
                    !within(budget, whole / 2, |part| with_patience(engine, refinement.query, part))
                });
            }
            for mut refinement in std::mem::take(&mut open) {
                match attempt(budget, &mut refinement, method, allowance) {
                    Solution::Unsat => {}
                    Solution::Unknown => open.push(refinement),
                    found => return found,
                }
            }
        }
        if open.is_empty() { Solution::Unsat } else { Solution::Unknown }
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
