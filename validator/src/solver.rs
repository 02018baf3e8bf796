//! Asking `gepard_smt` in the validator's vocabulary, from one budget for a check.

pub use gepard_smt::{PATIENT, UNITS_PER_MILLISECOND, simplify};

use crate::Reason;
use crate::stats::{Clock, Stage};
use crate::term::{Graph, Mentions, Term};
use crate::world::{Model, Sampler};
use gepard_ir::ApInt;
use gepard_smt as smt;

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
    /// Takes from `budget` what `solve` spends.
    fn ask(&self, budget: &mut u64, solve: impl FnOnce(smt::Query, &mut smt::Budget) -> smt::Solution) -> Solution {
        let g = self.g;
        let defaults = |symbol, width, args: &[&ApInt]| self.sampler.sample(g.meaning(symbol), width, args);
        let mut lent = smt::Budget::new(*budget);
        let solution =
            solve(smt::Query { g, formula: self.formula, axioms: &self.axioms.0, defaults: &defaults }, &mut lent);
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
}

impl Solver {
    /// Begins a check with this many nominal milliseconds.
    pub fn start(&mut self, milliseconds: u64) {
        self.budget = milliseconds.saturating_mul(UNITS_PER_MILLISECOND);
    }

    /// Why a query was not decided.
    pub fn excuse(&self) -> Reason {
        smt::Library::get().err().map_or(Reason::SolverBudget, |error| Reason::NoSolver(error.to_string()))
    }

    pub fn solve(&mut self, query: &Query) -> Solution {
        let outer = self.clock.enter(Stage::Diagrams);
        let mut observer = |family: smt::Family| _ = self.clock.enter(family.into());
        let solution = query.ask(&mut self.budget, |query, budget| smt::solve(query, budget, &mut observer));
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
        query.ask(&mut self.budget, |query, budget| smt::solve_for_all(query, Mentions::SOURCE_CHOICE.into(), budget))
    }
}
