//! Short names for large terms, so that a proof that does not need to look inside one does not pay for it.

use super::World;
use crate::term::{Input, Mentions, Symbol, Term};

impl World<'_> {
    /// A variable that stands for the term. Only a term from position `since` of the graph on gets a new one.
    pub fn name(&self, term: Term, since: Term) -> Term {
        let g = &self.g;
        let is_small = g.node(term).args.is_empty() || g.selects_constants(term);
        if is_small || g.mentions(term, Mentions::all()) || (term < since && !self.named.borrow().contains(&term)) {
            return term;
        }
        self.named.borrow_mut().insert(term);
        g.zext(g.apply(Symbol::Input(Input::Name(term)), g.active_bits(term).max(1), &[]), g.width(term))
    }

    /// What a name stands for, at the name's width.
    pub fn definition(&self, name: Term) -> Option<Term> {
        let Symbol::Input(Input::Name(term)) = self.g.symbol(name)? else { return None };
        Some(self.g.zext(term, self.g.width(name)))
    }
}
