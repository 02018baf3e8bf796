//! The ways to decide a formula, behind one interface.

use crate::branch::Brancher;
use crate::budget::{Budget, GLANCE};
use crate::clauses::Integers;
use crate::diagram;
use crate::query::{Model, Query, Solution};
use crate::refinement::Refinement;
use crate::simplify::{Using, conditioned};
use crate::split::Splitter;
use crate::sweep::merged;
use crate::term::{Kind, Role, Term};
use crate::z3::Strategy;

/// The kinds of methods, for telling where time goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Diagrams,
    Clauses,
    Z3,
}

/// A formula that is still open, with what the methods so far have learned of it.
pub struct Case<'c> {
    query: Query<'c>,
    refinement: Option<Refinement<'c>>,
}

impl<'c> Case<'c> {
    pub fn new(query: Query<'c>) -> Self {
        Self { query, refinement: None }
    }

    fn refinement(&mut self) -> &mut Refinement<'c> {
        self.refinement.get_or_insert_with(|| Refinement::new(self.query))
    }

    /// Gives back memory, so that this many open cases together hold no more than one may.
    pub fn share_memory(&mut self, cases: usize) {
        if let Some(refinement) = &mut self.refinement {
            refinement.share_memory(cases);
        }
    }
}

pub enum Outcome {
    Sat(Model),
    /// The case is satisfiable exactly if one of these formulas is. With none, it is refuted.
    Cases(Vec<Term>),
    Open,
}

impl Outcome {
    fn refuted_if(is_refuted: bool) -> Self {
        if is_refuted { Self::Cases(Vec::new()) } else { Self::Open }
    }
}

impl From<Solution> for Outcome {
    fn from(solution: Solution) -> Self {
        match solution {
            Solution::Sat(model) => Self::Sat(model),
            Solution::Unsat => Self::Cases(Vec::new()),
            Solution::Unknown => Self::Open,
        }
    }
}

pub trait Method {
    fn family(&self) -> Family;

    /// Pays for all its work, building included, and leaves the case open rather than start what the budget cannot hold.
    fn attempt(&self, case: &mut Case, budget: &mut Budget) -> Outcome;
}

/// Simplifies the formula by what it asserts.
pub struct Simplify;

impl Method for Simplify {
    fn family(&self) -> Family {
        Family::Clauses
    }

    fn attempt(&self, case: &mut Case, budget: &mut Budget) -> Outcome {
        Outcome::Cases(vec![conditioned(case.query.g, case.query.formula, Using::Ranges, budget)])
    }
}

/// A short try with clauses, which are not kept.
pub struct Glance;

impl Method for Glance {
    fn family(&self) -> Family {
        Family::Clauses
    }

    fn attempt(&self, case: &mut Case, budget: &mut Budget) -> Outcome {
        try_clauses(case.query, GLANCE / 2, budget).into()
    }
}

fn try_clauses(query: Query, for_circuits: u64, budget: &mut Budget) -> Solution {
    if budget.is_used_up() {
        return Solution::Unknown;
    }
    let mut refinement = Refinement::new(query);
    if budget.within(GLANCE / 4, |part| refinement.refute_by_integers(part)) {
        return Solution::Unsat;
    }
    budget.within(for_circuits, |part| refinement.by_circuits(Integers::Ignored, part))
}

/// Merges the terms that are equal, and has another short try if there were any.
pub struct Sweep;

const MIN_SWEPT_MEMORY: usize = 1500;

impl Method for Sweep {
    fn family(&self) -> Family {
        Family::Clauses
    }

    fn attempt(&self, case: &mut Case, budget: &mut Budget) -> Outcome {
        let Query { g, formula, .. } = case.query;
        // The sides of a small formula about memory differ in what no window shows: how far apart two pointers are.
        let cone = g.cone(&[formula]);
        if cone.len() < MIN_SWEPT_MEMORY && cone.iter().any(|&term| g.role(term) == Role::Offset) {
            return Outcome::Open;
        }
        let simpler = budget.within(budget.left() / 2, |part| merged(g, formula, part));
        if simpler == formula {
            return Outcome::Open;
        }
        let simpler = conditioned(g, simpler, Using::Ranges, budget);
        match try_clauses(case.query.about(simpler), GLANCE / 2, budget) {
            Solution::Unknown => Outcome::Cases(vec![simpler]),
            decided => decided.into(),
        }
    }
}

/// Splits on a factor or a divisor with few possible values.
pub struct FactorCases;

impl Method for FactorCases {
    fn family(&self) -> Family {
        Family::Diagrams
    }

    fn attempt(&self, case: &mut Case, budget: &mut Budget) -> Outcome {
        Outcome::refuted_if(Splitter { g: case.query.g, budget, fallback: None }.refutes_by_factor(case.query.formula))
    }
}

/// Splits on distances, selections and the parts of the goal.
pub struct WordCases;

impl Method for WordCases {
    fn family(&self) -> Family {
        Family::Clauses
    }

    fn attempt(&self, case: &mut Case, budget: &mut Budget) -> Outcome {
        let query = case.query;
        let mut decide = |formula: Term, budget: &mut Budget| try_clauses(query.about(formula), GLANCE / 2, budget);
        Brancher::new(query.g, budget, &mut decide).open_cases(query.formula).map_or_else(Outcome::Sat, Outcome::Cases)
    }
}

/// A binary decision diagram.
pub struct Diagram;

impl Method for Diagram {
    fn family(&self) -> Family {
        Family::Diagrams
    }

    fn attempt(&self, case: &mut Case, budget: &mut Budget) -> Outcome {
        let allowance = diagram::allowance(case.query.g, case.query.formula, budget.left());
        budget.within(allowance, |part| diagram::solve(case.query, part)).into()
    }
}

/// Splits on a factor, a divisor or the amount of a shift.
pub enum OperandCases {
    ByDiagrams,
    /// What no diagram settles goes to clauses, and a narrow operand is split on all its values.
    ByClauses,
}

impl Method for OperandCases {
    fn family(&self) -> Family {
        match self {
            Self::ByDiagrams => Family::Diagrams,
            Self::ByClauses => Family::Clauses,
        }
    }

    fn attempt(&self, case: &mut Case, budget: &mut Budget) -> Outcome {
        let query = case.query;
        let by_clauses =
            |formula: Term, budget: &mut Budget| try_clauses(query.about(formula), 3 * GLANCE, budget).is_unsat();
        let mut splitter = Splitter { g: query.g, budget, fallback: None };
        if let Self::ByClauses = self {
            splitter.fallback = Some(&by_clauses);
        }
        Outcome::refuted_if(splitter.refutes(query.formula))
    }
}

/// Clauses in which comparisons are constraints on whole numbers.
pub struct Simplex;

impl Method for Simplex {
    fn family(&self) -> Family {
        Family::Clauses
    }

    fn attempt(&self, case: &mut Case, budget: &mut Budget) -> Outcome {
        Outcome::refuted_if(case.refinement().refute_by_integers(budget))
    }
}

/// Clauses with a circuit for each operation.
pub struct Circuits(pub Integers);

impl Method for Circuits {
    fn family(&self) -> Family {
        Family::Clauses
    }

    fn attempt(&self, case: &mut Case, budget: &mut Budget) -> Outcome {
        case.refinement().by_circuits(self.0, budget).into()
    }
}

/// Z3, if the formula has floating-point operations, for which no other method has circuits.
pub struct Floats;

impl Method for Floats {
    fn family(&self) -> Family {
        Family::Z3
    }

    fn attempt(&self, case: &mut Case, budget: &mut Budget) -> Outcome {
        let Query { g, formula, .. } = case.query;
        let has_floats = g.cone(&[formula]).into_iter().any(|term| matches!(g.node(term).kind, Kind::Float(..)));
        if has_floats { Z3(Strategy::BitBlast).attempt(case, budget) } else { Outcome::Open }
    }
}

pub struct Z3(pub Strategy);

impl Method for Z3 {
    fn family(&self) -> Family {
        Family::Z3
    }

    fn attempt(&self, case: &mut Case, budget: &mut Budget) -> Outcome {
        case.refinement().by_z3(self.0, budget).into()
    }
}
