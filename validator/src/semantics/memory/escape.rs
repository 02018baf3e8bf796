//! Which locals other code can reach, and the numbers under which it knows them.

use super::{Exposure, Local, Location, Memory};
use crate::term::{FALSE, Facts, Site, TRUE, Term};
use crate::world::block;

/// What a callee can get at.
#[derive(Clone)]
pub struct Reach {
    /// The caller's blocks that it may read, and write; `None` for all.
    pub read: Option<Vec<Term>>,
    pub written: Option<Vec<Term>>,
    pub locals: Vec<Exposure>,
}

/// A pointer that may lie in memory.
struct Stored {
    holder: Term,
    pointee: Term,
    is_defined: Term,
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
        !self.pointer_places.is_empty()
    }

    /// Whether other code can reach the block.
    pub fn has_escaped(&self, block: Term) -> Term {
        self.by_block(block, |leaf| self.local(leaf).map_or(TRUE, |local| local.escaped))
    }

    /// Where `guard` holds, the block's address becomes a number.
    pub fn expose(&mut self, guard: Term, block: Term) {
        self.raise(guard, block, |local| &mut local.exposed);
    }

    /// Where `guard` holds, that number may reach other code.
    pub fn leak(&mut self, guard: Term, block: Term) {
        self.raise(guard, block, |local| &mut local.leaked);
        self.escape(guard, block);
    }

    pub fn escape(&mut self, guard: Term, block: Term) {
        self.raise(guard, block, |local| &mut local.escaped);
    }

    fn raise(&mut self, guard: Term, block: Term, flag: fn(&mut Local) -> &mut Term) {
        let g = self.g();
        for (index, selected) in self.locals_in(block) {
            let flag = flag(&mut self.locals[index]);
            *flag = g.or(*flag, g.and(guard, selected));
        }
    }

    /// Marks each local as escaped to which a pointer now lies in the caller's memory, in an escaped local, or in
    /// one of the blocks `lent` to a callee.
    pub fn spread_escapes(&mut self, guard: Term, facts: &Facts, lent: &[Term]) {
        let g = self.g();
        let reader = self.reader(facts, Site::default());
        let held = |&place: &Location| {
            let byte = reader.bytes(place, 1)[0];
            Stored { holder: place.block, pointee: byte.block, is_defined: g.is_zero(byte.poison) }
        };
        let stored: Vec<Stored> = self.pointer_places.iter().map(held).collect();
        let nested = stored.iter().filter(|stored| self.outer(stored.holder) != TRUE).count();
        let reached = |memory: &Self| memory.locals.iter().filter(|local| local.escaped != FALSE).count();
        for round in 0..=nested {
            let before = reached(self);
            for &Stored { holder, pointee, is_defined } in &stored {
                let escaped = self.by_block(holder, |leaf| self.local(leaf).map_or(FALSE, |local| local.escaped));
                let lent = lent.iter().map(|&block| self.same_block(block, holder));
                let outer = g.and(self.outer(holder), g.not(self.is_private(holder)));
                let reachable = facts.reduce(g, g.any(lent.chain([outer, escaped])));
                self.escape(g.all([guard, is_defined, reachable]), pointee);
            }
            if round >= MAX_INDIRECTIONS && reached(self) == before {
                break;
            }
        }
    }
}
