//! Cheap reasoning under a path condition.

use super::{FALSE, Graph, Kind, TRUE, Term};
use rustc_hash::FxHashSet;

/// The conjuncts of a condition that is taken to hold.
#[derive(Clone, Default)]
pub struct Facts(FxHashSet<Term>);

impl Facts {
    pub fn new(g: &Graph, condition: Term) -> Self {
        let mut facts = FxHashSet::default();
        let mut pending = vec![condition];
        while let Some(term) = pending.pop() {
            if term != TRUE && facts.insert(term) {
                pending.extend(g.args_if(term, &Kind::And).unwrap_or_default());
            }
        }
        Self(facts)
    }

    /// A condition that equals `condition` wherever the facts hold.
    pub fn reduce(&self, g: &Graph, condition: Term) -> Term {
        self.reduce_to_depth(g, condition, 3)
    }

    fn reduce_to_depth(&self, g: &Graph, condition: Term, depth: u32) -> Term {
        if self.0.is_empty() || condition == TRUE || condition == FALSE {
            return condition;
        }
        if self.0.contains(&condition) {
            return TRUE;
        }
        if self.0.contains(&g.not(condition)) {
            return FALSE;
        }
        let node = g.node(condition);
        match node.kind {
            Kind::Not => g.not(self.reduce_to_depth(g, node.args[0], depth)),
            Kind::And if depth > 0 => g.all(node.args.iter().map(|&part| self.reduce_to_depth(g, part, depth - 1))),
            _ => condition,
        }
    }

    /// Resolves the outer selections of `term` that the facts decide.
    pub fn select(&self, g: &Graph, mut term: Term) -> Term {
        while let Some(args) = g.args_if(term, &Kind::Ite) {
            match self.reduce(g, args[0]) {
                TRUE => term = args[1],
                FALSE => term = args[2],
                _ => break,
            }
        }
        if g.width(term) == 1 { self.reduce(g, term) } else { term }
    }
}
