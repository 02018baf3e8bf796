//! Using what a formula asserts outright to simplify the rest of it.

use super::cheaper::cheaper;
use super::polynomial::are_identical;
use crate::term::Signedness::{Signed, Unsigned};
use crate::term::{FALSE, Facts, Graph, Kind, Node, TRUE, Term};
use rustc_hash::FxHashMap;

/// An equivalent formula.
pub fn simplify(g: &Graph, mut formula: Term) -> Term {
    for _ in 0..4 {
        let simpler = propagate(g, formula);
        if simpler == formula || g.is_const(simpler) {
            return simpler;
        }
        formula = simpler;
    }
    formula
}

/// An extended sum or multiple, computed in the wider type because the facts say that it does not overflow. The
/// facts are kept as they are, since they do not extend what they bound.
fn widened(g: &Graph, facts: &Facts, node: &Node) -> Option<Term> {
    let (signedness, narrow) = match (&node.kind, &node.args[..]) {
        (Kind::SExt, &[narrow]) => (Signed, narrow),
        (Kind::Concat, &[high, narrow]) if g.is_zero(high) == TRUE => (Unsigned, narrow),
        _ => return None,
    };
    let inner = g.node(narrow);
    let overflows = match (&inner.kind, &inner.args[..]) {
        (Kind::Add, &[a, b]) => g.add_overflows(signedness, a, b),
        (Kind::Mul, &[a, b]) if g.is_const(a) => g.mul_overflows(signedness, a, b),
        _ => return None,
    };
    let wide: Vec<Term> = inner.args.iter().map(|&arg| g.extend(signedness, arg, node.width)).collect();
    (facts.reduce(g, overflows) == FALSE).then(|| g.build(&inner.kind, node.width, &wide))
}

pub fn propagate(g: &Graph, formula: Term) -> Term {
    let mut asserted = FxHashMap::default();
    let mut pending = vec![formula];
    while let Some(term) = pending.pop() {
        let node = g.node(term);
        let (atom, value) = match node.kind {
            Kind::And => {
                pending.extend(node.args);
                continue;
            }
            Kind::Not => (node.args[0], FALSE),
            _ => (term, TRUE),
        };
        if asserted.insert(atom, value).is_some_and(|other| other != value) {
            return FALSE;
        }
    }
    let mut conjuncts = Vec::new();
    let facts = Facts::new(g, formula);
    g.rewrite(&mut [], &g.cone(&[formula]), |term, node| {
        if node.kind == Kind::Eq && are_identical(g, node.args[0], node.args[1]) {
            conjuncts.extend(asserted.get(&term));
            return Some(TRUE);
        }
        let Some(&value) = asserted.get(&term) else { return widened(g, &facts, node).or_else(|| cheaper(g, node)) };
        let rebuilt = g.build(&node.kind, node.width, &node.args);
        conjuncts.push(if value == TRUE { rebuilt } else { g.not(rebuilt) });
        Some(value)
    });
    g.all(conjuncts)
}
