//! Memory: blocks with provenance, whose bytes can be poison or parts of pointers (LangRef, "Allocated Objects"
//! and "Pointer Aliasing Rules").
//!
//! A pointer is a block and an offset; its address is the block's base plus the offset, and enters a formula only
//! if the program looks at it. One log holds the writes of all paths, each under its path condition, so paths
//! join without merging states. A read walks the log backwards.

mod apart;
mod current;
mod escape;
mod footprint;
mod objects;
mod read;
mod scalars;
mod space;
mod strata;
mod write;

pub use apart::{Apart, Other};
pub use escape::{Known, Lender, Outer, Reach, Span, View};
pub use footprint::{Order, Visit};
pub use objects::{Local, Name, Request, Storage};
pub use read::Reader;
pub use write::{Content, Entry, Havoc, Left, Write};

use crate::Side;
use crate::term::{Facts, Graph, Input, Kind, Site, Term};
use crate::value::Scalar;
use crate::world::{World, block};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The width of the number that stands for a call.
pub const TOKEN_BITS: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub block: Term,
    pub offset: Term,
}

impl From<Scalar> for Location {
    fn from(pointer: Scalar) -> Self {
        Self { block: pointer.block, offset: pointer.bits }
    }
}

/// What other code may do with one local.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exposure {
    pub local: usize,
    pub readable: Term,
    pub writable: Term,
    /// Whether it may hand back a pointer to the local.
    pub nameable: Term,
    /// Whether such a pointer could only be read through.
    pub is_read_only: Term,
}

/// The bytes that a global starts with.
#[derive(Clone)]
pub enum Initializer {
    Bytes(Rc<[Scalar]>),
    Repeated(Scalar),
}

#[derive(Clone)]
pub struct Memory<'w> {
    pub world: &'w World<'w>,
    pub side: Side,
    pub log: Vec<Entry>,
    pub locals: Vec<Local>,
    /// By block, for the globals whose contents are known.
    pub initializers: FxHashMap<u64, Initializer>,
    /// What may have freed a block of the caller's.
    frees: Vec<objects::Free>,
    /// How many of them came before the segment.
    earlier_frees: usize,
    pub lifetime_changes: u64,
    /// Where the caller's objects have their full size.
    pub has_grown: Term,
    /// Blocks that `dereferenceable` keeps alive through unknown calls.
    pub pinned: Vec<Term>,
    /// Likewise the blocks of results, each with where the source has claimed that.
    pub lasting: Vec<(Term, Term)>,
    /// Blocks from which `dereferenceable` lets a pass speculate a load.
    pub speculable: Vec<Term>,
    /// The caller's blocks whose address became a number. They are tried first for an address that is made of theirs.
    numbered: Vec<Term>,
    /// Where a pointer to a local may have been stored.
    pointer_places: Vec<Location>,
    /// Likewise, one that is based on a parameter with promises.
    marked_places: Vec<Location>,
    /// The other bytes of those pointers.
    marked_tails: Vec<Location>,
    /// The accesses to what other code can reach.
    pub footprint: Vec<Visit>,
    /// Those to locals that it could not reach yet, if the target has `!tbaa`.
    pub early_visits: Vec<Visit>,
    /// Changes with each call at which other threads may take over or hand over memory.
    pub epoch: Term,
    /// Whether the caller's memory and all that callees give may be undef.
    pub has_undef_inputs: bool,
    /// By place and size.
    apart: FxHashMap<(Location, Term), Vec<Apart>>,
    /// Whether this is the memory of one segment of an induction. Both sides then number their locals alike.
    pub is_segment: bool,
    /// Whether the function may access address 0.
    pub null_is_valid: bool,
}

impl<'w> Memory<'w> {
    pub fn new(world: &'w World<'w>, side: Side) -> Self {
        Self {
            world,
            side,
            log: Vec::new(),
            locals: Vec::new(),
            initializers: FxHashMap::default(),
            frees: Vec::new(),
            earlier_frees: 0,
            lifetime_changes: 0,
            has_grown: match world.pair.may_grow_objects {
                true => world.g.not(world.input(Input::ObjectsGrow, 1, &[])),
                false => crate::term::TRUE,
            },
            pinned: Vec::new(),
            lasting: Vec::new(),
            speculable: Vec::new(),
            numbered: Vec::new(),
            pointer_places: Vec::new(),
            marked_places: Vec::new(),
            marked_tails: Vec::new(),
            footprint: Vec::new(),
            early_visits: Vec::new(),
            epoch: world.g.zero(TOKEN_BITS),
            has_undef_inputs: false,
            apart: FxHashMap::default(),
            is_segment: false,
            null_is_valid: false,
        }
    }

    pub fn g(&self) -> &'w Graph {
        &self.world.g
    }

    /// A reader of all that has been written so far.
    pub fn reader<'r>(&'r self, facts: &'r Facts, site: Site) -> Reader<'r> {
        Reader { memory: self, facts, end: self.log.len(), site, apart: &[] }
    }

    /// Applies `leaf` to each block that `block` may select: a constant, or an input.
    pub fn map_block<T: Copy>(&self, block: Term, leaf: impl Fn(Term) -> T, select: impl Fn(Term, T, T) -> T) -> T {
        self.world.pay();
        let g = self.g();
        if g.args_if(block, &Kind::Ite).is_none() {
            return leaf(block);
        }
        let (mut done, mut pending) = (FxHashMap::<Term, T>::default(), vec![block]);
        while let Some(&term) = pending.last() {
            let value = match g.args_if(term, &Kind::Ite) {
                _ if done.contains_key(&term) => done[&term],
                None => leaf(term),
                Some(args) => match (done.get(&args[1]), done.get(&args[2])) {
                    (Some(&then), Some(&otherwise)) => select(args[0], then, otherwise),
                    _ => {
                        pending.extend(&args[1..]);
                        continue;
                    }
                },
            };
            done.insert(term, value);
            pending.pop();
        }
        done[&block]
    }

    pub fn by_block(&self, block: Term, leaf: impl Fn(Term) -> Term) -> Term {
        self.map_block(block, leaf, |condition, then, otherwise| self.g().ite(condition, then, otherwise))
    }

    /// The blocks that `block` may be and that no input can name, in order.
    pub fn special_blocks(&self, block: Term) -> Vec<u64> {
        let found = std::cell::RefCell::new(Vec::new());
        let note =
            |leaf: Term| found.borrow_mut().extend(self.g().value_u64(leaf).filter(|&it| it >= block::FIRST_HIDDEN));
        self.map_block(block, note, |_, (), ()| ());
        let mut found = found.into_inner();
        found.sort_unstable();
        found
    }

    pub fn is_block(&self, block: Term, number: u64) -> Term {
        self.by_block(block, |leaf| self.g().eq_int(leaf, number))
    }

    pub fn same_block(&self, a: Term, b: Term) -> Term {
        if a == b {
            return crate::term::TRUE;
        }
        let g = self.g();
        let apart = |a: Term, b: Term| self.outer(a) == crate::term::FALSE && self.outer(b) == crate::term::TRUE;
        match (g.value_u64(a), g.value_u64(b)) {
            (Some(a), Some(b)) => g.bool(a == b),
            (Some(number), _) => self.is_block(b, number),
            (_, Some(number)) => self.is_block(a, number),
            _ if apart(a, b) || apart(b, a) => crate::term::FALSE,
            _ => g.eq(a, b),
        }
    }

    /// Whether a block existed before the run.
    pub fn outer(&self, block: Term) -> Term {
        self.by_block(block, |leaf| self.g().ult(leaf, self.world.block(block::FIRST_LOCAL)))
    }

    /// Adds or subtracts addresses. Nothing carries out of the index bits.
    fn combine(&self, a: Term, b: Term, op: fn(&Graph, Term, Term) -> Term) -> Term {
        let (g, pair) = (self.g(), self.world.pair);
        let part = |low: u32, width: u32| op(g, g.extract(a, low, width), g.extract(b, low, width));
        match pair.pointer_bits - pair.index_bits {
            0 => op(g, a, b),
            high => g.concat(&[part(pair.index_bits, high), part(0, pair.index_bits)]),
        }
    }

    /// `offset` moved by `distance`, which is no wider than a pointer.
    pub fn advance(&self, offset: Term, distance: Term) -> Term {
        self.combine(offset, self.g().zext(distance, self.world.pair.pointer_bits), |g, a, b| g.add(a, b))
    }

    pub fn distance(&self, from: Term, to: Term) -> Term {
        self.combine(to, from, |g, a, b| g.sub(a, b))
    }

    pub fn address(&self, pointer: Scalar) -> Term {
        let g = self.g();
        let plain = |block: Term, offset: Term| self.combine(self.base(block), offset, |g, a, b| g.add(a, b));
        match [pointer.block, pointer.bits].map(|part| g.args_if(part, &Kind::Ite)) {
            [Some(block), Some(offset)] if block[0] == offset[0] => {
                g.ite(block[0], plain(block[1], offset[1]), plain(block[2], offset[2]))
            }
            _ => plain(pointer.block, pointer.bits),
        }
    }
}
