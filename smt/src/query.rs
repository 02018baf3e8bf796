//! A question to the solver, and its answer.

use crate::term::{Graph, Symbol, Tape, Term};
use gepard_apint::ApInt;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::OnceCell;

/// Gives the value of a symbol of some width at some arguments.
pub type Lookup<'l> = &'l dyn Fn(Symbol, u32, &[&ApInt]) -> ApInt;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub symbol: Symbol,
    pub width: u32,
    pub args: SmallVec<[ApInt; 2]>,
}

impl Point {
    pub fn new(symbol: Symbol, width: u32, args: &[&ApInt]) -> Self {
        Self { symbol, width, args: args.iter().map(|&arg| arg.clone()).collect() }
    }
}

/// Everywhere else, symbols have the query's defaults.
pub type Model = FxHashMap<Point, ApInt>;

pub enum Solution<M = Model> {
    Sat(M),
    Unsat,
    Unknown,
}

impl<M> Solution<M> {
    pub fn is_unsat(&self) -> bool {
        matches!(self, Self::Unsat)
    }

    pub fn map<N>(self, convert: impl FnOnce(M) -> N) -> Solution<N> {
        match self {
            Self::Sat(model) => Solution::Sat(convert(model)),
            Self::Unsat => Solution::Unsat,
            Self::Unknown => Solution::Unknown,
        }
    }
}

/// Conditions that are taken for granted, and that most formulas do not need.
pub struct Axioms<'a> {
    pub(crate) simple: Vec<Term>,
    build_rest: Box<dyn Fn() -> Vec<Term> + 'a>,
    built: OnceCell<Built>,
}

struct Built {
    sorted: Vec<Term>,
    tape: Tape,
}

impl<'a> Axioms<'a> {
    /// The simple ones are given to the solver at once if they concern the formula.
    pub fn new(simple: Vec<Term>, build_rest: impl Fn() -> Vec<Term> + 'a) -> Self {
        Self { simple, build_rest: Box::new(build_rest), built: OnceCell::new() }
    }

    pub fn none() -> Self {
        Self::new(Vec::new(), Vec::new)
    }

    fn built(&self, g: &Graph) -> &Built {
        self.built.get_or_init(|| {
            let mut sorted = [self.simple.clone(), (self.build_rest)()].concat();
            sorted.sort_unstable();
            sorted.dedup();
            Built { tape: Tape::new(g, &sorted), sorted }
        })
    }

    pub(crate) fn all(&self, g: &Graph) -> &[Term] {
        &self.built(g).sorted
    }

    pub fn contains(&self, g: &Graph, term: Term) -> bool {
        self.all(g).binary_search(&term).is_ok()
    }

    pub fn broken_by(&self, g: &Graph, value: Lookup) -> Vec<Term> {
        let Built { sorted, tape } = self.built(g);
        let values = tape.evaluate(|_, symbol, width, args| value(symbol, width, args));
        sorted.iter().copied().filter(|&axiom| values[tape.position(axiom)].is_zero()).collect()
    }
}

/// Whether the formula and the axioms can be true together.
#[derive(Clone, Copy)]
pub struct Query<'q> {
    pub g: &'q Graph,
    pub formula: Term,
    pub axioms: &'q Axioms<'q>,
    /// Supplies what a model leaves open.
    pub defaults: Lookup<'q>,
}

impl Query<'_> {
    pub(crate) fn about(self, formula: Term) -> Self {
        Self { formula, ..self }
    }

    pub(crate) fn value(&self, model: &Model, symbol: Symbol, width: u32, args: &[&ApInt]) -> ApInt {
        model.get(&Point::new(symbol, width, args)).cloned().unwrap_or_else(|| (self.defaults)(symbol, width, args))
    }

    /// The real value of each term of a tape, and the model that gives it. A symbol takes the first value that is claimed
    /// for it at a point; `claimed` gets a position on the tape.
    pub(crate) fn realize(&self, tape: &Tape, claimed: impl Fn(usize) -> Option<ApInt>) -> (Model, Vec<ApInt>) {
        let mut model = Model::default();
        let values = tape.evaluate(|position, symbol, width, args| {
            let value = || claimed(position).unwrap_or_else(|| (self.defaults)(symbol, width, args));
            model.entry(Point::new(symbol, width, args)).or_insert_with(value).clone()
        });
        (model, values)
    }

    pub(crate) fn broken_axioms(&self, model: &Model) -> Vec<Term> {
        self.axioms.broken_by(self.g, &|symbol, width, args| self.value(model, symbol, width, args))
    }
}
