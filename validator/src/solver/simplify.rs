//! Using what a formula asserts outright to simplify the rest of it.

use crate::term::{FALSE, Graph, Kind, TRUE, Term};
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
    let mut conjuncts = Vec::new();
    g.rewrite(&mut [], &g.cone(&[formula]), |term, node| {
        let value = *asserted.get(&term)?;
        let rebuilt = g.build(&node.kind, node.width, &node.args);
        conjuncts.push(if value == TRUE { rebuilt } else { g.not(rebuilt) });
        Some(value)
    });
    g.all(conjuncts)
}
