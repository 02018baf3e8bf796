//! What an access is promised not to overlap. A read skips such writes, since a run in which they do has UB.

use super::{Entry, Location, Memory};
use crate::term::{FALSE, Facts, Input, TRUE, Term};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Other {
    /// With its size.
    Write(Location, Term),
    /// What the callee with this token writes.
    Callee(Term),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Apart {
    pub other: Other,
    pub condition: Term,
}

impl Memory<'_> {
    pub fn note_apart(&mut self, at: Location, size: Term, apart: Apart) {
        if apart.condition != FALSE {
            self.apart.entry((at, size)).or_default().push(apart);
        }
    }

    pub fn apart_from(&self, at: Location, size: Term) -> &[Apart] {
        self.apart.get(&(at, size)).map_or(&[], Vec::as_slice)
    }

    /// Whether the entry, if it happened, is one of those listed.
    pub fn is_listed(&self, entry: &Entry, listed: &[Apart], facts: &Facts) -> bool {
        let g = self.g();
        let own = match entry {
            Entry::Write(write) => Other::Write(write.at, write.size),
            Entry::Havoc(havoc) => Other::Callee(havoc.token),
        };
        listed.iter().filter(|apart| apart.other == own).any(|apart| {
            let open = facts.reduce(g, apart.condition);
            open == TRUE || Facts::new(g, entry.guard()).reduce(g, open) == TRUE
        })
    }

    /// Whether the callee with this token reads, or writes, the byte.
    pub fn callee_does(&self, access: Input, token: Term, at: Location) -> Term {
        self.world.input(access, 1, &[token, self.identity(at.block), at.offset])
    }
}
