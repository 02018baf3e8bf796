//! Using what a formula asserts outright to simplify the rest of it.

use super::lemmas::cheaper;
use super::polynomial::are_identical;
use crate::term::{FALSE, Facts, Graph, Kind, Node, TRUE, Term};
use rustc_hash::FxHashMap;

const MAX_CASES: usize = 32;
const MAX_SPLIT_DEPTH: u32 = 3;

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

/// Formulas whose disjunction is this one. Each asserts more outright, and so may be simpler or suit another method.
pub fn cases(g: &Graph, formula: Term) -> Vec<Term> {
    let (mut done, mut pending) = (Vec::new(), vec![(formula, 0)]);
    while let Some((case, depth)) = pending.pop() {
        // What is to be shown is built last, from the terms that the assumptions are about.
        let conjuncts = g.conjuncts(case);
        let goal = *conjuncts.iter().max().expect("a term is its own conjunct");
        let denied = g.args_if(goal, &Kind::Not).map(|args| g.conjuncts(args[0])).unwrap_or_default();
        if denied.len() < 2 || depth == MAX_SPLIT_DEPTH || done.len() + pending.len() + denied.len() > MAX_CASES {
            done.push(case);
            continue;
        }
        let assumed = g.all(conjuncts.into_iter().filter(|&conjunct| conjunct != goal));
        let parts = denied.into_iter().map(|part| simplify(g, g.and(assumed, g.not(part))));
        pending.extend(parts.filter(|&part| part != FALSE).map(|part| (part, depth + 1)));
    }
    done
}

/// The part of a case of `formula` that says nothing about any other symbols than those of the case's own claims, if
/// that is much smaller. If it is unsatisfiable, so is the case.
pub fn slice(g: &Graph, formula: Term, case: Term) -> Option<Term> {
    let (assumed, conjuncts) = (g.conjuncts(formula), g.conjuncts(case));
    let claims: Vec<Term> = conjuncts.iter().copied().filter(|conjunct| !assumed.contains(conjunct)).collect();
    let claimed = g.cone(&claims);
    let is_about_claims = |conjunct: &Term| {
        g.cone(&[*conjunct]).iter().all(|term| g.symbol(*term).is_none() || claimed.binary_search(term).is_ok())
    };
    let nested = conjuncts.iter().flat_map(|&conjunct| g.conjuncts(conjunct));
    let part = g.all(nested.filter(is_about_claims));
    (!claims.is_empty() && 3 * g.cone(&[part]).len() < 2 * g.cone(&[case]).len()).then_some(part)
}

/// An extended sum or multiple, computed in the wider type because the facts say that it does not overflow. The
/// facts are kept as they are, since they do not extend what they bound.
fn widened(g: &Graph, facts: &Facts, node: &Node) -> Option<Term> {
    let (signed, narrow) = match (&node.kind, &node.args[..]) {
        (Kind::SExt, &[narrow]) => (true, narrow),
        (Kind::Concat, &[high, narrow]) if g.is_zero(high) == TRUE => (false, narrow),
        _ => return None,
    };
    let inner = g.node(narrow);
    let overflows = match (&inner.kind, &inner.args[..]) {
        (Kind::Add, &[a, b]) => g.add_overflows(signed, a, b),
        (Kind::Mul, &[a, b]) if g.is_const(a) => g.mul_overflows(signed, a, b),
        _ => return None,
    };
    let wide: Vec<Term> = inner.args.iter().map(|&arg| g.extend(signed, arg, node.width)).collect();
    (facts.reduce(g, overflows) == FALSE).then(|| g.build(&inner.kind, node.width, &wide))
}

fn propagate(g: &Graph, formula: Term) -> Term {
    let (mut asserted, mut pending) = (FxHashMap::default(), vec![formula]);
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
    let (mut conjuncts, facts) = (Vec::new(), Facts::new(g, formula));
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
