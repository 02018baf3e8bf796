//! A formula, as what is taken for granted and the denial of what is to be shown.

use crate::term::{Graph, Kind, TRUE, Term};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub struct Goal {
    pub assumed: Term,
    pub denial: Term,
}

/// The members of a conjunction, however it is nested.
pub fn assertions(g: &Graph, formula: Term) -> Vec<Term> {
    let (mut found, mut pending) = (Vec::new(), vec![formula]);
    while let Some(term) = pending.pop() {
        match g.args_if(term, &Kind::And) {
            Some(members) => pending.extend(members),
            None => found.push(term),
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

impl Goal {
    /// The goal speaks of both source and target, so it is taken to be the assertion with the most terms below it.
    pub fn new(g: &Graph, formula: Term) -> Self {
        let mut members = assertions(g, formula);
        let newest = members.len().saturating_sub(u64::BITS as usize);
        let mut above: FxHashMap<Term, u64> =
            members[newest..].iter().zip(0..).map(|(&it, at)| (it, 1 << at)).collect();
        let mut sizes = vec![0; members.len() - newest];
        for term in g.cone(&members[newest..]).into_iter().rev() {
            let mut own = above[&term];
            g.node(term).args.into_iter().for_each(|arg| *above.entry(arg).or_default() |= own);
            while own != 0 {
                sizes[own.trailing_zeros() as usize] += 1;
                own &= own - 1;
            }
        }
        let denial = members.remove(newest + (0..sizes.len()).max_by_key(|&at| sizes[at]).unwrap_or(0));
        Self { assumed: g.all(members), denial }
    }

    pub fn claims(self, g: &Graph) -> Option<Vec<Term>> {
        Some(assertions(g, g.args_if(self.denial, &Kind::Not)?[0])).filter(|claims| claims.len() > 1)
    }

    /// A formula for the parts of the goal that are not picked, and one for those that are, which may rely on the others.
    pub fn divided(self, g: &Graph, is_picked: impl Fn(Term) -> bool) -> [Term; 2] {
        let claims = self.claims(g).unwrap_or_else(|| vec![g.not(self.denial)]);
        let (picked, others): (Vec<Term>, Vec<Term>) = claims.into_iter().partition(|&claim| is_picked(claim));
        let [picked, others] = [picked, others].map(|claims| g.all(claims));
        [g.and(self.assumed, g.not(others)), g.all([self.assumed, others, g.not(picked)])]
    }

    /// One formula for each part of the goal. Each may rely on the parts before it, so their total size is quadratic:
    /// many parts are taken in groups.
    pub fn ways(self, g: &Graph) -> Option<Vec<Term>> {
        const MAX_GROUPS: usize = 64;
        let claims = self.claims(g)?;
        let size = claims.len().div_ceil(MAX_GROUPS);
        let way = |(index, group): (usize, &[Term])| {
            let denial = g.not(g.all(group.iter().copied()));
            g.all(claims[..index * size].iter().copied().chain([self.assumed, denial]))
        };
        Some(claims.chunks(size).enumerate().map(way).collect())
    }

    /// The part that is only about the symbols of the goal, if that is much smaller. If it is unsatisfiable, so is the case.
    pub fn slice(self, g: &Graph) -> Option<Term> {
        let claimed = g.cone(&[self.denial]);
        let whole = g.cone(&[self.assumed, self.denial]);
        let mut foreign = FxHashSet::default();
        for &term in whole.iter().filter(|term| claimed.binary_search(term).is_err()) {
            if g.symbol(term).is_some() || g.node(term).args.iter().any(|arg| foreign.contains(arg)) {
                foreign.insert(term);
            }
        }
        let is_about_goal = |assertion: &Term| !foreign.contains(assertion);
        let part = g.all(assertions(g, self.assumed).into_iter().filter(is_about_goal).chain([self.denial]));
        (part != TRUE && 3 * g.cone(&[part]).len() < 2 * whole.len()).then_some(part)
    }
}
