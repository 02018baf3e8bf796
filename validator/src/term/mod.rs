//! The terms of `gepard_smt`, with symbols that say what they mean. That crate knows a symbol only by its number.
//!
//! Source and target are encoded into one graph, so what a pass left alone is one term and never reaches the solver. With
//! constant leaves every term folds to a constant, which is how the same semantics serves as the interpreter.

mod symbol;

pub use gepard_smt::{Enumeration, FALSE, Facts, FloatOp, Format, Kind, Rounding, Signedness, TRUE, Term, fold};
pub use symbol::{Choice, Depth, Input, Key, Mentions, Part, Site, Symbol};

use gepard_ir::{ApInt, FloatKind};
use gepard_smt as smt;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

/// `None` for the types whose arithmetic is not modelled.
pub fn float_format(kind: FloatKind) -> Option<Format> {
    match kind {
        FloatKind::Half => Some(Format::Half),
        FloatKind::BFloat => Some(Format::BFloat),
        FloatKind::Float => Some(Format::Single),
        FloatKind::Double => Some(Format::Double),
        FloatKind::X86Fp80 => Some(Format::Extended),
        FloatKind::Fp128 => Some(Format::Quad),
        FloatKind::PpcFp128 => None,
    }
}

/// The symbols of a graph, by their numbers.
#[derive(Default)]
struct Vocabulary(RefCell<IndexSet<Symbol, FxBuildHasher>>);

impl Vocabulary {
    fn numbered(&self, symbol: Symbol) -> smt::Symbol {
        let (number, _) = self.0.borrow_mut().insert_full(symbol);
        smt::Symbol { number: number as u32, role: symbol.role(), marks: symbol.mentions().into() }
    }

    fn meaning(&self, symbol: smt::Symbol) -> Symbol {
        self.0.borrow()[symbol.number as usize]
    }
}

#[derive(Default)]
pub struct Graph {
    terms: smt::Graph,
    vocabulary: Rc<Vocabulary>,
}

impl Deref for Graph {
    type Target = smt::Graph;

    fn deref(&self) -> &smt::Graph {
        &self.terms
    }
}

impl Graph {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn apply(&self, symbol: Symbol, width: u32, args: &[Term]) -> Term {
        self.terms.apply(self.vocabulary.numbered(symbol), width, args)
    }

    pub fn meaning(&self, symbol: smt::Symbol) -> Symbol {
        self.vocabulary.meaning(symbol)
    }

    pub fn symbol(&self, term: Term) -> Option<Symbol> {
        self.terms.symbol(term).map(|symbol| self.meaning(symbol))
    }

    pub fn mentions(&self, term: Term, kinds: Mentions) -> bool {
        self.terms.mentions(term, kinds.into())
    }

    /// The terms below `roots` that mention one of `kinds`, in topological order.
    pub fn cone_mentioning(&self, roots: &[Term], kinds: Mentions) -> Vec<Term> {
        self.terms.cone_mentioning(roots, kinds.into())
    }

    /// Replaces variables of the given kinds. `replace` gets the variable, its symbol and its width.
    pub fn substitute(
        &self,
        roots: &mut [Term],
        kinds: Mentions,
        mut replace: impl FnMut(Term, Symbol, u32) -> Option<Term>,
    ) {
        let cone = self.cone_mentioning(roots, kinds);
        self.rewrite(roots, &cone, |term, node| match node.kind {
            Kind::Apply(symbol) if node.args.is_empty() => replace(term, self.meaning(symbol), node.width),
            _ => None,
        });
    }
}

/// A formula flattened for evaluating it many times.
pub struct Tape {
    steps: smt::Tape,
    vocabulary: Rc<Vocabulary>,
}

impl Tape {
    pub fn new(g: &Graph, roots: &[Term]) -> Self {
        Self { steps: smt::Tape::new(g, roots), vocabulary: g.vocabulary.clone() }
    }

    pub fn terms(&self) -> &[Term] {
        self.steps.terms()
    }

    /// Where `evaluate` puts the value of a term below the roots.
    pub fn position(&self, term: Term) -> usize {
        self.steps.position(term)
    }

    /// The value of every term. `lookup` gets a symbol's position, name, width and arguments.
    pub fn evaluate(&self, mut lookup: impl FnMut(usize, Symbol, u32, &[&ApInt]) -> ApInt) -> Vec<ApInt> {
        self.steps
            .evaluate(|position, symbol, width, args| lookup(position, self.vocabulary.meaning(symbol), width, args))
    }

    /// Evaluates the terms at `positions` again, in that order.
    pub fn update(
        &self,
        values: &mut [ApInt],
        positions: &[usize],
        mut lookup: impl FnMut(Symbol, u32, &[&ApInt]) -> ApInt,
    ) {
        self.steps
            .update(values, positions, |symbol, width, args| lookup(self.vocabulary.meaning(symbol), width, args));
    }
}
