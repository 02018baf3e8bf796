//! Short names for large terms, so that a proof that does not need to look inside one does not pay for it.

use super::World;
use crate::term::{Depth, Input, Mentions, Symbol, Term};

impl World<'_> {
    /// A variable that stands for the term. Only a term from position `since` of the graph on gets a new one.
    pub fn name(&self, term: Term, since: Term, depth: Depth) -> Term {
        let (g, mut named) = (&self.g, self.named.borrow_mut());
        let is_small = g.node(term).args.is_empty() || g.selects_constants(term);
        if is_small || g.mentions(term, Mentions::all()) || (term < since && !named.contains_key(&term)) {
            return term;
        }
        let name = Input::Name(term, *named.entry(term).or_insert(depth));
        g.zext(g.apply(Symbol::Input(name), g.active_bits(term).max(1), &[]), g.width(term))
    }

    /// What a name stands for, at the name's width, unless it lies deeper than this.
    pub fn definition(&self, name: Term, deepest: Depth) -> Option<Term> {
        let Symbol::Input(Input::Name(term, depth)) = self.g.symbol(name)? else { return None };
        (depth <= deepest).then(|| self.g.zext(term, self.g.width(name)))
    }
}
