//! Which locals other code can reach, and the numbers under which it knows them.

use super::{Exposure, Local, Location, Memory};
use crate::term::{FALSE, Facts, Input, Key, Part, Site, Symbol, TRUE, Term};
use crate::value::{Scalar, origin};
use crate::world::block;

/// Some of the blocks that existed before the run.
#[derive(Clone, Debug, PartialEq)]
pub struct Outer {
    /// Where this holds, all that other modules can point to.
    pub all: Term,
    /// Where this holds too, also the globals whose address stays in the module.
    pub hidden: Term,
    pub listed: Vec<Term>,
}

impl Outer {
    pub const ALL: Self = Self { all: TRUE, hidden: TRUE, listed: Vec::new() };

    pub fn only(listed: Vec<Term>) -> Self {
        Self { all: FALSE, hidden: FALSE, listed }
    }

    pub fn is_empty(&self) -> bool {
        self.all == FALSE && self.listed.is_empty()
    }
}

/// What a callee can get at.
#[derive(Clone)]
pub struct Reach {
    pub read: Outer,
    pub written: Outer,
    pub locals: Vec<Exposure>,
}

impl Reach {
    /// Whether the callee can make this kind of access, `CallReads` or `CallWrites`, to the block.
    pub fn allows(&self, memory: &Memory, access: Input, block: Term) -> Term {
        match access {
            Input::CallWrites => memory.is_within(block, &self.written, &self.locals, |local| local.writable),
            _ => memory.is_within(block, &self.read, &self.locals, |local| local.readable),
        }
    }
}

/// The pointers of the run that a callee can hand over.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Known {
    pub locals: Vec<Exposure>,
    pub lenders: Vec<Lender>,
    /// Whether there are also those made from numbers, which may reach several objects.
    pub has_addresses: bool,
}

/// A parameter with promises, of which a callee has a copy where `is_known` holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lender {
    pub is_known: Term,
    pub block: Term,
    pub origin: Term,
}

/// A pointer that may lie in memory.
struct Stored {
    holder: Term,
    pointee: Term,
    is_defined: Term,
    is_read_only: Term,
}

/// The memory that a callee, or the caller, can read at one moment.
#[derive(Clone, Debug)]
pub struct View {
    /// How many entries of the log have happened.
    pub end: usize,
    /// How many of the events that may free memory have happened.
    pub frees: usize,
    pub outer: Outer,
    pub locals: Vec<Exposure>,
    /// Bytes that are written before they are read.
    pub unread: Vec<Span>,
    /// Bytes that it is UB to read. A callee behaves alike up to that read, whatever they hold.
    pub closed: Vec<Span>,
}

/// A range of bytes, where `applies` holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub applies: Term,
    pub at: Location,
    pub size: Term,
}

/// Pointers to locals are followed through this many other locals, and further only while that reaches new ones.
const MAX_INDIRECTIONS: usize = 6;

impl Memory<'_> {
    pub fn view(&self, outer: Outer, locals: Vec<Exposure>) -> View {
        View { end: self.log.len(), frees: self.frees.len(), outer, locals, unread: Vec::new(), closed: Vec::new() }
    }

    pub fn spans(&self, span: Span, byte: Location) -> Term {
        let g = self.g();
        match g.and(span.applies, self.same_block(span.at.block, byte.block)) {
            FALSE => FALSE,
            same => g.and(same, g.ult(self.distance(span.at.offset, byte.offset), span.size)),
        }
    }

    /// Whether all of `inner` lies in `span`.
    pub fn covers(&self, span: Span, inner: Span) -> Term {
        let (g, distance) = (self.g(), self.distance(span.at.offset, inner.at.offset));
        let fits = g.and(g.ule(inner.size, span.size), g.ule(distance, g.sub(span.size, inner.size)));
        g.all([span.applies, self.same_block(span.at.block, inner.at.block), fits])
    }

    /// Whether the block is a global whose address stays in the module.
    pub fn is_hidden(&self, block: Term) -> Term {
        let hidden = |leaf: u64| (block::FIRST_HIDDEN..block::FIRST_LOCAL).contains(&leaf);
        self.by_block(block, |leaf| self.g().bool(self.g().value_u64(leaf).is_some_and(hidden)))
    }

    /// Meaningful if the block existed before the run.
    pub fn includes(&self, outer: &Outer, block: Term) -> Term {
        let g = self.g();
        match g.and(outer.all, g.or(outer.hidden, g.not(self.is_hidden(block)))) {
            TRUE => TRUE,
            unlisted => g.any(outer.listed.iter().map(|&other| self.same_block(other, block)).chain([unlisted])),
        }
    }

    /// The object that is `errno`: one of an `int` that no module here defines, if there is any.
    pub fn errno(&self) -> Term {
        let (world, g) = (self.world, self.g());
        let block = world.input_block(Input::Errno, &[]);
        let declared = world.pair.visible_globals().iter().filter(|global| global.name == "errno");
        let is_foreign = g.ule(world.block(world.pair.first_anonymous), block);
        let is_foreign = g.any(declared.map(|global| g.eq_int(block, global.block)).chain([is_foreign]));
        g.ite(
            g.and(is_foreign, g.ule(self.size(block), world.word(world.pair.int_size()))),
            block,
            world.block(block::NONE),
        )
    }

    pub fn is_errno(&self, block: Term) -> Term {
        let g = self.g();
        if !self.world.pair.stakes.singles_out_errno || self.outer(block) == FALSE {
            return FALSE;
        }
        g.and(self.same_block(self.errno(), block), g.not(self.is_block(block, block::NONE)))
    }

    /// Whether a callee that gets at these blocks of the caller's and at these locals gets at `block`.
    pub fn is_within(&self, block: Term, outer: &Outer, locals: &[Exposure], may: fn(&Exposure) -> Term) -> Term {
        let (g, listed) = (self.g(), self.includes(outer, block));
        // From the program's start, callees are taken not to call back into the module.
        let is_given = || g.any(outer.listed.iter().map(|&other| self.same_block(other, block)));
        let unreached = if self.world.pair.scope.earlier.is_some() {
            g.and(self.is_private(block), g.not(is_given()))
        } else {
            FALSE
        };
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

    /// A pointer or a byte that a callee hands over, with the provenance of any pointer that it has. `local` names the
    /// input that picks an allocation, and `args` say where it is handed over.
    pub fn received(&self, plain: Scalar, known: &Known, local: Input, args: &[Term]) -> Scalar {
        let (world, g) = (self.world, self.g());
        let picked = || world.input(local, block::BITS, args);
        let mut block = self.import(&known.locals, picked, plain.block);
        if known.has_addresses {
            block = g.ite(g.eq_int(picked(), block::WILD), world.block(block::WILD), block);
        }
        let mut origin = g.int(origin::BITS, if self.is_segment { origin::UNKNOWN } else { origin::NONE });
        if world.parameters_escape {
            origin = world.unknown_origin(world.input(Input::CallDerives(Key(args.len() as u64)), 1, args));
        }
        for lender in known.lenders.iter().filter(|_| !self.is_segment) {
            let derives = world.input(Input::CallDerives(Key(args.len() as u64)), 1, args);
            origin =
                g.ite(g.all([lender.is_known, self.same_block(lender.block, block), derives]), lender.origin, origin);
        }
        let is_it = |exposure: &Exposure| self.is_block(block, block::FIRST_LOCAL + exposure.local as u64);
        let is_read_only = g.any(known.locals.iter().map(|it| g.and(it.is_read_only, is_it(it))));
        self.marked_where(is_read_only, Scalar { block, origin, ..plain }, origin::READ_ONLY)
    }

    /// Whether a pointer to a local may have been stored anywhere.
    pub fn holds_local_pointers(&self) -> bool {
        !self.pointer_places.is_empty()
    }

    /// Whether a callee may have named the block, which then need not be as old as the run.
    pub fn may_be_from_callee(&self, block: Term) -> bool {
        let g = self.g();
        let is_named = |term: Term| {
            use Input::{CallByte, CallResult};
            matches!(g.symbol(term), Some(Symbol::Input(CallResult { part: Part::Block, .. } | CallByte(Part::Block))))
        };
        self.map_block(block, |leaf| !g.is_const(leaf) && g.cone(&[leaf]).into_iter().any(is_named), |_, a, b| a || b)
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
        self.escape_to_read(guard, block);
        self.raise(guard, block, |local| &mut local.escaped_to_write);
    }

    pub fn escape_to_read(&mut self, guard: Term, block: Term) {
        self.raise(guard, block, |local| &mut local.escaped);
    }

    /// Whether a pointer with this mark now lies in a block that `is_open`.
    pub fn holds_copy(&self, facts: &Facts, mark: u64, is_open: impl Fn(Term) -> Term) -> Term {
        self.holds_mark(&self.marked_places, facts, mark, FALSE, is_open)
    }

    /// Likewise, one that is poison.
    pub fn holds_poisoned_copy(&self, facts: &Facts, mark: u64, is_open: impl Fn(Term) -> Term) -> Term {
        self.holds_mark(&self.marked_places, facts, mark, TRUE, is_open)
    }

    /// Likewise, any byte of it but the first.
    pub fn holds_fragment(&self, facts: &Facts, mark: u64, is_open: impl Fn(Term) -> Term) -> Term {
        self.holds_mark(&self.marked_tails, facts, mark, FALSE, is_open)
    }

    fn holds_mark(
        &self,
        places: &[Location],
        facts: &Facts,
        mark: u64,
        is_poison: Term,
        is_open: impl Fn(Term) -> Term,
    ) -> Term {
        let (g, reader) = (self.g(), self.reader(facts, Site::default()));
        let holds = |&place: &Location| match facts.reduce(g, is_open(place.block)) {
            FALSE => FALSE,
            open => {
                let byte = self.world.settle(&reader.bytes(place, 1))[0];
                g.all([open, g.ne(g.is_zero(byte.poison), is_poison), self.carries(byte, mark)])
            }
        };
        g.any(places.iter().map(holds))
    }

    /// Whether a pointer that is based on a parameter with promises may have been stored anywhere.
    pub fn holds_marked_pointers(&self) -> bool {
        !self.marked_places.is_empty()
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
            let is_read_only = self.carries(byte, origin::READ_ONLY);
            Stored { holder: place.block, pointee: byte.block, is_defined: g.is_zero(byte.poison), is_read_only }
        };
        let stored: Vec<Stored> = self.pointer_places.iter().map(held).collect();
        let nested = stored.iter().filter(|stored| self.outer(stored.holder) != TRUE).count();
        let reached = |memory: &Self| memory.locals.iter().filter(|local| local.escaped != FALSE).count();
        for round in 0..=nested {
            let before = reached(self);
            for &Stored { holder, pointee, is_defined, is_read_only } in &stored {
                let escaped = self.by_block(holder, |leaf| self.local(leaf).map_or(FALSE, |local| local.escaped));
                let lent = lent.iter().map(|&block| self.same_block(block, holder));
                let outer = g.and(self.outer(holder), g.not(self.is_private(holder)));
                let reachable = facts.reduce(g, g.any(lent.chain([outer, escaped])));
                let found = g.all([guard, is_defined, reachable]);
                self.escape_to_read(found, pointee);
                self.escape(g.and(found, g.not(is_read_only)), pointee);
            }
            if round >= MAX_INDIRECTIONS && reached(self) == before {
                break;
            }
        }
    }
}
