//! A question for Z3 as plain data, whose size is known before Z3 is started.

use crate::abstraction::{Abstraction, is_hidden, sharing_work};
use crate::cost::gates;
use crate::term::{FloatOp, Graph, Kind, Marks, Node, Term};
use rustc_hash::FxHashMap;

pub enum Meaning {
    /// Of this width.
    Variable(u32),
    SameAs(Term),
    Exact(Node),
}

#[derive(Default)]
pub struct Problem {
    /// Each after those that it is made of.
    pub(super) terms: Vec<Term>,
    pub(super) meanings: FxHashMap<Term, Meaning>,
    pub(super) asserted: Vec<Term>,
    /// The variables that equal an operation.
    pub(super) defined: Vec<(Term, Node)>,
    /// The first assertion holds for all values of these.
    pub(super) bound: Vec<Term>,
    /// The terms whose values a solution gives.
    pub(super) free: Vec<Term>,
    /// The size of the circuits.
    pub(super) gates: u64,
    pub(super) widest: u32,
    /// Whether each term goes to Z3 as it is, and not in a cheaper form.
    is_literal: bool,
}

/// Z3's remainder is not `fmod`.
fn is_unknown_to_z3(node: &Node) -> bool {
    matches!(node.kind, Kind::Float(FloatOp::Rem, _))
}

impl Problem {
    pub fn abstracted(g: &Graph, abstraction: &Abstraction) -> Self {
        let mut problem = Self { asserted: abstraction.asserted.clone(), ..Self::default() };
        let hides = |node: &Node| is_hidden(g, node);
        problem.add(g, &abstraction.asserted, hides);
        for &term in &abstraction.defined {
            let node = g.node(term);
            if !is_unknown_to_z3(&node) {
                problem.add(g, &[&node.args[..], &[term]].concat(), hides);
                problem.gates += gates(g, &node);
                problem.defined.push((term, node));
            }
        }
        let is_variable = |term: &Term| matches!(problem.meanings[term], Meaning::Variable(_));
        problem.free = problem.terms.iter().copied().filter(is_variable).collect();
        problem
    }

    pub fn literal(g: &Graph, formulas: &[Term]) -> Self {
        let mut problem = Self { asserted: formulas.to_vec(), is_literal: true, ..Self::default() };
        problem.add(g, formulas, is_unknown_to_z3);
        problem.free = problem.terms.iter().copied().filter(|&term| g.symbol(term).is_some()).collect();
        problem
    }

    /// `None` if an operation that has to be hidden would vary with the bound variables.
    pub fn quantified(g: &Graph, formula: Term, marks: Marks, axioms: &[Term]) -> Option<Self> {
        let varying = g.cone_mentioning(&[formula], marks);
        if varying.iter().any(|&term| is_unknown_to_z3(&g.node(term))) {
            return None;
        }
        let asserted = [&[formula], axioms].concat();
        let mut problem = Self::default();
        problem.add(g, &asserted, is_unknown_to_z3);
        let is_variable = |term: &Term| g.symbol(*term).is_some() && g.node(*term).args.is_empty();
        let is_free = |&term: &Term| g.symbol(term).is_some() && !g.mentions(term, marks);
        let bound =
            varying.into_iter().filter(|term| is_variable(term) && problem.meanings.contains_key(term)).collect();
        let free = problem.terms.iter().copied().filter(is_free).collect();
        Some(Self { asserted, bound, free, ..problem })
    }

    /// Adds terms and all below them.
    fn add(&mut self, g: &Graph, roots: &[Term], hides: impl Fn(&Node) -> bool) {
        let mut pending: Vec<Term> = roots.iter().rev().copied().collect();
        while let Some(&term) = pending.last() {
            if self.meanings.contains_key(&term) {
                pending.pop();
                continue;
            }
            let node = g.node(term);
            self.widest = self.widest.max(node.width);
            let meaning = match sharing_work(g, &node).filter(|_| !self.is_literal) {
                Some(cheaper) => Meaning::SameAs(cheaper),
                None if hides(&node) => Meaning::Variable(node.width),
                None => Meaning::Exact(node),
            };
            let (parts, size) = match &meaning {
                Meaning::Variable(width) => (&[][..], u64::from(*width)),
                Meaning::SameAs(other) => (std::slice::from_ref(other), 0),
                Meaning::Exact(node) => (&node.args[..], gates(g, node)),
            };
            let before = pending.len();
            pending.extend(parts.iter().filter(|part| !self.meanings.contains_key(part)));
            if pending.len() == before {
                self.gates += size;
                self.terms.push(term);
                self.meanings.insert(term, meaning);
            }
        }
    }
}
