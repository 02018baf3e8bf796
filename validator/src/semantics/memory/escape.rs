//! Which locals other code can reach, and the numbers under which it knows them.

use super::Memory;
use crate::term::{FALSE, Facts, Site, TRUE, Term};
use crate::world::block;

/// What other code may do with one local.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exposure {
    pub local: usize,
    pub readable: Term,
    pub writable: Term,
    /// Whether it may hand back a pointer to the local.
    pub nameable: Term,
}

/// The memory that a callee, or the caller, can read at one moment.
#[derive(Clone, Debug)]
pub struct View {
    /// How many entries of the log have happened.
    pub end: usize,
    /// How many of the events that may free memory have happened.
    pub frees: usize,
    /// The caller's blocks in view; `None` for all.
    pub outer: Option<Vec<Term>>,
    pub locals: Vec<Exposure>,
}

/// Pointers to locals are followed through this many other locals, and further only while that reaches new ones.
const MAX_INDIRECTIONS: usize = 6;

impl Memory<'_> {
    pub fn view(&self, outer: Option<Vec<Term>>, locals: Vec<Exposure>) -> View {
        View { end: self.log.len(), frees: self.frees.len(), outer, locals }
    }

    /// Whether a callee that gets at these blocks of the caller's (`None` for all) and at these locals gets at `block`.
    pub fn is_within(
        &self,
        block: Term,
        outer: &Option<Vec<Term>>,
        locals: &[Exposure],
        may: fn(&Exposure) -> Term,
    ) -> Term {
        let g = self.g();
        let listed =
            outer.as_ref().map_or(TRUE, |blocks| g.any(blocks.iter().map(|&other| self.same_block(other, block))));
        // From the program's start, callees are taken not to call back into the module.
        let unreached = if self.world.pair.scope.earlier.is_some() { self.is_private(block) } else { FALSE };
        let outer = g.all([self.outer(block), listed, g.not(self.is_constant_global(block)), g.not(unreached)]);
        let local = |exposure: &Exposure| {
            g.and(may(exposure), self.is_block(block, block::FIRST_LOCAL + exposure.local as u64))
        };
        g.any(locals.iter().map(local).chain([outer]))
    }

    /// The number under which code outside the function knows a block.
    pub fn identity(&self, block: Term) -> Term {
        self.by_block(block, |leaf| self.local(leaf).map_or(leaf, |local| local.identity))
    }

    /// The exposed local that has the given identity, or else `otherwise`.
    pub fn import(&self, exposed: &[Exposure], identity: impl Fn() -> Term, otherwise: Term) -> Term {
        let g = self.g();
        exposed.iter().filter(|exposure| exposure.nameable != FALSE).fold(otherwise, |otherwise, exposure| {
            let named = g.and(exposure.nameable, g.eq(identity(), self.locals[exposure.local].identity));
            g.ite(named, self.world.block(block::FIRST_LOCAL + exposure.local as u64), otherwise)
        })
    }

    /// Whether a pointer to a local may have been stored anywhere.
    pub fn holds_local_pointers(&self) -> bool {
        !self.pointer_sites.is_empty()
    }

    pub fn expose(&mut self, guard: Term, block: Term, leaks: bool) {
        let g = self.g();
        for (index, selected) in self.locals_in(block) {
            let (local, now) = (&mut self.locals[index], g.and(guard, selected));
            local.exposed = g.or(local.exposed, now);
            if leaks {
                (local.leaked, local.escaped) = (g.or(local.leaked, now), g.or(local.escaped, now));
            }
        }
    }

    pub fn escape(&mut self, guard: Term, block: Term) {
        let g = self.g();
        for (index, selected) in self.locals_in(block) {
            self.locals[index].escaped = g.or(self.locals[index].escaped, g.and(guard, selected));
        }
    }

    /// Marks each local as escaped to which a pointer now lies in the caller's memory, in an escaped local, or in
    /// one of the blocks `lent` to a callee.
    pub fn spread_escapes(&mut self, guard: Term, facts: &Facts, lent: &[Term]) {
        let g = self.g();
        let reader = self.reader(facts, Site::default());
        let held = |&site: &super::Location| {
            let byte = reader.bytes(site, 1)[0];
            (site.block, byte.block, g.is_zero(byte.poison))
        };
        let stored: Vec<(Term, Term, Term)> = self.pointer_sites.iter().map(held).collect();
        let nested = stored.iter().filter(|stored| self.outer(stored.0) != crate::term::TRUE).count();
        let reached = |memory: &Self| memory.locals.iter().filter(|local| local.escaped != FALSE).count();
        for round in 0..=nested {
            let before = reached(self);
            for &(holder, pointee, defined) in &stored {
                let escaped = self.by_block(holder, |leaf| self.local(leaf).map_or(FALSE, |local| local.escaped));
                let lent = lent.iter().map(|&block| self.same_block(block, holder));
                let outer = g.and(self.outer(holder), g.not(self.is_private(holder)));
                let reachable = facts.reduce(g, g.any(lent.chain([outer, escaped])));
                self.escape(g.all([guard, defined, reachable]), pointee);
            }
            if round >= MAX_INDIRECTIONS && reached(self) == before {
                break;
            }
        }
    }
}
