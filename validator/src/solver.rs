//! Asking `gepard_smt` in the validator's vocabulary, from one budget for a check.

pub use gepard_smt::{PATIENT, UNITS_PER_MILLISECOND, simplify};

use crate::stats::{Clock, Stage};
use crate::term::{Graph, Mentions, Term};
use crate::world::{Model, Sampler};
use crate::{Decider, Options, Reason};
use gepard_ir::ApInt;
use gepard_smt as smt;

/// What Z3 gets for the proofs of one check, where it only rechecks a sample.
const SAMPLE_MS: u64 = 60;

pub type Solution = smt::Solution<Model>;

/// Conditions that are taken for granted, and that most formulas do not need.
pub struct Axioms<'a>(smt::Axioms<'a>);

impl<'a> Axioms<'a> {
    /// The simple ones are given to the solver at once if they concern the formula.
    pub fn new(simple: Vec<Term>, build_rest: impl Fn() -> Vec<Term> + 'a) -> Self {
        Self(smt::Axioms::new(simple, build_rest))
    }

    pub fn none() -> Self {
        Self(smt::Axioms::none())
    }

    pub fn contains(&self, g: &Graph, term: Term) -> bool {
        self.0.contains(g, term)
    }

    pub fn broken_by(&self, g: &Graph, model: &Model) -> Vec<Term> {
        self.0.broken_by(g, &|symbol, width, args| model.get(g.meaning(symbol), width, args))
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
    fn with_terms<T>(&self, work: impl FnOnce(smt::Query) -> T) -> T {
        let g = self.g;
        let defaults = |symbol, width, args: &[&ApInt]| self.sampler.sample(g.meaning(symbol), width, args);
        work(smt::Query { g, formula: self.formula, axioms: &self.axioms.0, defaults: &defaults })
    }

    /// Takes from `budget` what `solve` spends.
    fn ask(&self, budget: &mut u64, solve: impl FnOnce(smt::Query, &mut smt::Budget) -> smt::Solution) -> Solution {
        let (g, mut lent) = (self.g, smt::Budget::new(*budget));
        let solution = self.with_terms(|query| solve(query, &mut lent));
        *budget = lent.left();
        solution.map(|found| {
            let model = Model::new(self.sampler.clone());
            for (point, value) in found {
                model.set(g.meaning(point.symbol), &point.args.iter().collect::<Vec<_>>(), value);
            }
            model
        })
    }
}

#[derive(Default)]
pub struct Solver {
    /// What may still be spent, in the solver's units.
    pub budget: u64,
    pub clock: Clock,
    pub decider: Decider,
    recheck_period: u64,
    /// What Z3 may still spend on the proofs of this check. It is apart from `budget`, so that no verdict depends on it.
    recheck_budget: u64,
    proofs: u64,
    /// In SMT-LIB, if they are wanted.
    pub queries: Option<Vec<String>>,
}

impl Solver {
    /// Before each task.
    pub fn configure(&mut self, options: &Options) {
        self.decider = options.decider;
        self.recheck_period = if options.decider == Decider::Both { 1 } else { options.recheck_period.into() };
        let milliseconds =
            options.solver_budget_ms.min(if options.decider == Decider::Both { u64::MAX } else { SAMPLE_MS });
        self.recheck_budget = milliseconds.saturating_mul(UNITS_PER_MILLISECOND);
        self.queries = options.query_folder.as_ref().map(|_| self.queries.take().unwrap_or_default());
    }

    /// Begins a check with this many nominal milliseconds.
    pub fn start(&mut self, milliseconds: u64) {
        self.budget = milliseconds.saturating_mul(UNITS_PER_MILLISECOND);
    }

    /// Whether a formula may be simplified before it is a query, where Z3 does not see that.
    pub fn may_simplify(&self) -> bool {
        self.decider == Decider::Own
    }

    /// Why a query was not decided.
    pub fn excuse(&self) -> Reason {
        smt::Library::get().err().map_or(Reason::SolverBudget, |error| Reason::NoSolver(error.to_string()))
    }

    pub fn solve(&mut self, query: &Query) -> Solution {
        let (before, is_z3) = (self.budget, self.decider == Decider::Z3);
        let outer = self.clock.enter(if is_z3 { Stage::Z3 } else { Stage::Diagrams });
        let mut observer = |family: smt::Family| _ = self.clock.enter(family.into());
        let solution = query.ask(&mut self.budget, |query, budget| match is_z3 {
            true => smt::solve_with_z3(query, budget),
            false => smt::solve(query, budget, &mut observer),
        });
        self.clock.enter(outer);
        self.review(query, &solution, before - self.budget);
        solution
    }

    /// Keeps the query if that is wanted, and has Z3 recheck a proof if its turn has come.
    pub fn review(&mut self, query: &Query, solution: &Solution, spent: u64) {
        if let Some(queries) = &mut self.queries {
            let answer = match solution {
                Solution::Sat(_) => "sat",
                Solution::Unsat => "unsat",
                Solution::Unknown => "unknown",
            };
            let text = query.with_terms(smt::smt_lib);
            queries.extend(text.map(|text| format!("; {answer} after {} ms\n{text}", spent / UNITS_PER_MILLISECOND)));
        }
        if !solution.is_unsat() || self.decider == Decider::Z3 || self.recheck_period == 0 {
            return;
        }
        self.proofs += 1;
        if self.proofs.is_multiple_of(self.recheck_period) {
            // No query may take all that is left, or the later ones would go unchecked.
            let mut lent = self.recheck_budget / 2;
            self.recheck_budget -= lent;
            let second = self.clock.aside("rechecking", || query.ask(&mut lent, smt::solve_with_z3));
            self.recheck_budget += lent;
            assert!(!matches!(second, Solution::Sat(_)), "Z3 solves a query that gepard's own methods refuted");
            self.clock.count(if second.is_unsat() { "rechecking" } else { "not rechecked" });
        }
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
        query.ask(&mut self.budget, |query, budget| smt::solve_for_all(query, Mentions::SOURCE_CHOICE.into(), budget))
    }
}
