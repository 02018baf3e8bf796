//! The extent, lifetime and permissions of blocks.

use super::{Memory, Outer};
use crate::Side;
use crate::term::{Choice, FALSE, Facts, Input, Site, TRUE, Term};
use crate::value::Scalar;
use crate::world::{Extent, SharedGlobal, block};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Stack,
    /// The copy behind a `byval` parameter.
    ByValue,
    Heap,
}

/// What an allocation is called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Name {
    /// After the value of the IR that points to it. Without the `%`.
    Value(String),
    /// For want of one. It may hold the allocation's number, which is not the same on both sides.
    Described(String),
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Value(name) => write!(f, "%{name}"),
            Self::Described(text) => f.write_str(text),
        }
    }
}

/// What is to be allocated.
#[derive(Clone, Copy)]
pub struct Request<'r> {
    pub name: &'r Name,
    pub storage: Storage,
    pub size: Term,
    pub align: u64,
    pub space: u32,
}

/// An allocation made during the run.
#[derive(Clone, Debug)]
pub struct Local {
    pub site: Site,
    pub name: Name,
    pub storage: Storage,
    pub align: u64,
    pub extent: Extent,
    /// The choice behind its base.
    pub address_choice: Term,
    /// The block number under which code outside the function knows it. The source chooses its own.
    pub identity: Term,
    /// Whether the run made it.
    pub made: Term,
    pub alive: Term,
    /// For each earlier local, whether the two were ever alive together.
    pub coexists: Vec<Term>,
    /// How many frees came before it was placed. A heap object may take the room of what they freed.
    pub frees: usize,
    /// A callee may have left its address in it, and nowhere else.
    pub may_hold_itself: bool,
    pub escaped: Term,
    pub escaped_to_write: Term,
    /// What `escaped` was at the first release fence, which also publishes what escapes after it.
    pub escaped_at_fence: Option<Term>,
    /// The allocators that made it, of which only one may free it. Zero for any other object.
    pub family: Term,
    /// If whoever frees it must know its size and its alignment: the bits which that clears.
    pub asked_alignment: Option<Term>,
    /// Whether other code had the chance to free it.
    pub is_handed_over: Term,
    /// It is a slot of the source in whose place the target lends another object, or the stand-in for one.
    pub is_lent: bool,
    /// It is a slot that escapes in this segment or another.
    pub escapes_somewhere: bool,
    /// Whether its address was turned into a number.
    pub exposed: Term,
    /// Whether that number may have reached other code.
    pub leaked: Term,
}

#[derive(Clone)]
pub(super) enum Free {
    Block { guard: Term, block: Term },
    Call { guard: Term, token: Term, outer: Outer },
}

impl Memory<'_> {
    /// A new block, not yet alive. It exists where `present` holds.
    pub fn allocate(&mut self, site: Site, request: Request, present: Term) -> Scalar {
        let (world, side, Request { name, storage, size, align, space }) = (self.world, self.side, request);
        let mut address_choice = FALSE;
        let base = world.aligned(align, |width| {
            address_choice = world.choice(side, Choice::Address, site, width);
            address_choice
        });
        let identity = match side {
            Side::Source => world.choice(side, Choice::Identity, site, block::BITS),
            Side::Target => world.block(block::FIRST_LOCAL + world.pair.allocation_number(site)),
        };
        // Room for a block of fixed size is taken on every path, which keeps the path out of the layout.
        let extent = Extent {
            base,
            size,
            present: if self.g().is_const(size) && storage != Storage::Heap { TRUE } else { present },
            space: world.pair.spaces.get(space),
        };
        self.locals.push(Local {
            site,
            name: name.clone(),
            storage,
            align,
            extent,
            address_choice,
            identity,
            made: present,
            alive: FALSE,
            coexists: vec![FALSE; self.locals.len()],
            frees: self.frees.len(),
            may_hold_itself: false,
            escaped_at_fence: None,
            escaped: FALSE,
            escaped_to_write: FALSE,
            family: world.block(0),
            asked_alignment: None,
            is_handed_over: FALSE,
            is_lent: false,
            escapes_somewhere: false,
            exposed: FALSE,
            leaked: FALSE,
        });
        self.world.pointer(block::FIRST_LOCAL + self.locals.len() as u64 - 1, world.word(0), FALSE)
    }

    /// The callee that made this block decided its alignment, so neither side chooses the low bits of its address.
    pub fn place_by_callee(&mut self, block: Term, token: Term) {
        const LOW_BITS: u32 = 7;
        let (world, g) = (self.world, self.g());
        let index = self.locals_in(block)[0].0;
        let local = &mut self.locals[index];
        local.address_choice = world.choice(self.side, Choice::Address, local.site, world.pair.pointer_bits - LOW_BITS);
        local.extent.base = g.concat(&[local.address_choice, world.input(Input::CallAligns, LOW_BITS, &[token])]);
    }

    /// Clears more bits of the address that was chosen for a new block.
    pub fn align_further(&mut self, block: Term, low_bits: Term) {
        let (g, index) = (self.g(), self.locals_in(block)[0].0);
        let base = &mut self.locals[index].extent.base;
        *base = g.and(*base, g.not(g.zext(low_bits, g.width(*base))));
    }

    /// The new block may lie where the old one did, which has just been freed.
    pub fn let_replace(&mut self, new: Term, old: Term) {
        let (g, index) = (self.g(), self.locals_in(new)[0].0);
        self.locals[index].frees = self.frees.len();
        for (other, is_it) in self.locals_in(old).into_iter().filter(|&(other, _)| other < index) {
            let together = &mut self.locals[index].coexists[other];
            *together = g.and(*together, g.not(is_it));
        }
    }

    /// Whether the run had freed a block of the caller's by the time that it placed the local.
    pub fn has_made_room(&self, local: &Local, block: Term) -> Term {
        if local.storage != Storage::Heap || local.frees == 0 {
            return FALSE;
        }
        let (g, facts) = (self.g(), Facts::default());
        g.and(self.was_alive(&facts, block, 0), g.not(self.was_alive(&facts, block, local.frees)))
    }

    pub fn mark_as_lent(&mut self, block: Term) {
        let index = self.locals_in(block)[0].0;
        self.locals[index].is_lent = true;
    }

    pub fn set_family(&mut self, block: Term, family: Term, asked_alignment: Option<Term>) {
        let index = self.locals_in(block)[0].0;
        self.locals[index].family = family;
        self.locals[index].asked_alignment = asked_alignment;
    }

    pub fn family(&self, block: Term) -> Term {
        let of_outer = |leaf: Term| self.world.input(Input::Family, block::BITS, &[leaf]);
        self.by_block(block, |leaf| self.local(leaf).map_or_else(|| of_outer(leaf), |local| local.family))
    }

    pub fn local(&self, block: Term) -> Option<&Local> {
        self.locals.get(self.g().value_u64(block)?.checked_sub(block::FIRST_LOCAL)? as usize)
    }

    /// The locals that `block` may be, each with the condition under which it is.
    pub fn locals_in(&self, block: Term) -> Vec<(usize, Term)> {
        let is_local =
            |number: &u64| (block::FIRST_LOCAL..block::FIRST_LOCAL + self.locals.len() as u64).contains(number);
        let numbers = self.special_blocks(block).into_iter().filter(is_local);
        numbers.map(|number| ((number - block::FIRST_LOCAL) as usize, self.is_block(block, number))).collect()
    }

    /// Where `condition` holds, makes the local that `block` is alive.
    pub fn start_life(&mut self, block: Term, condition: Term) {
        let g = self.g();
        self.lifetime_changes += 1;
        for (index, selected) in self.locals_in(block) {
            let condition = g.and(condition, selected);
            self.locals[index].alive = g.ite(condition, TRUE, self.locals[index].alive);
            let facts = Facts::new(g, condition);
            for other in (0..self.locals.len()).filter(|&other| other != index) {
                let together = match facts.select(g, self.locals[other].alive) {
                    TRUE => TRUE,
                    other_alive => g.and(condition, other_alive),
                };
                let coexist = &mut self.locals[index.max(other)].coexists[index.min(other)];
                *coexist = g.or(*coexist, together);
            }
        }
    }

    pub fn end_life(&mut self, block: Term, condition: Term) {
        let g = self.g();
        self.lifetime_changes += 1;
        for (index, selected) in self.locals_in(block) {
            self.locals[index].alive = g.ite(g.and(condition, selected), FALSE, self.locals[index].alive);
        }
    }

    fn extent_part(&self, block: Term, part: fn(Extent) -> Term) -> Term {
        self.by_block(block, |leaf| match self.local(leaf) {
            Some(local) => part(local.extent),
            None if self.outer(leaf) == FALSE => self.world.word(0),
            None => self.world.outer_extent(leaf, part),
        })
    }

    pub fn base(&self, block: Term) -> Term {
        self.extent_part(block, |extent| extent.base)
    }

    pub fn size(&self, block: Term) -> Term {
        self.extent_part(block, |extent| extent.size)
    }

    /// A flag of a block. A global's is `of_global`, and that of any other object of the caller's is an input.
    fn flag(
        &self,
        name: &'static str,
        block: Term,
        of_local: impl Fn(&Local) -> Term,
        of_global: impl Fn(&SharedGlobal) -> bool,
        of_anonymous: impl Fn(Term) -> Term,
    ) -> Term {
        let g = self.g();
        self.by_block(block, |leaf| match self.local(leaf) {
            Some(local) => of_local(local),
            None if self.outer(leaf) == FALSE => FALSE,
            None => {
                let of_global = |global: &SharedGlobal| Some(g.bool(of_global(global)));
                let flag = |otherwise: &dyn Fn() -> Term| {
                    self.world.by_outer_block(leaf, FALSE, of_global, otherwise, |c, a, b| g.ite(c, a, b))
                };
                if g.is_const(leaf) {
                    return flag(&|| of_anonymous(leaf));
                }
                let otherwise = of_anonymous(leaf);
                *self
                    .world
                    .flags
                    .borrow_mut()
                    .entry((name, self.side, [leaf, otherwise]))
                    .or_insert_with(|| flag(&|| otherwise))
            }
        })
    }

    pub fn is_heap(&self, block: Term) -> Term {
        let of_local = |local: &Local| self.g().bool(local.storage == Storage::Heap);
        self.flag("heap", block, of_local, |_| false, |leaf| self.world.input(Input::IsHeap, 1, &[leaf]))
    }

    pub fn is_storage(&self, block: Term, storage: Storage) -> Term {
        self.by_block(block, |leaf| self.g().bool(self.local(leaf).is_some_and(|local| local.storage == storage)))
    }

    fn is_unchanging(&self, global: &SharedGlobal) -> bool {
        let pair = self.world.pair;
        let (side, id) = pair.defined_in(self.side, global);
        pair.usage[side].is_unchanging(pair.modules[side], id)
    }

    /// Whether the block is a global whose contents are each side's own business.
    pub fn is_private(&self, block: Term) -> Term {
        let (g, pair) = (self.g(), self.world.pair);
        let global = |leaf: Term| pair.global_at(g.value_u64(leaf)?);
        self.by_block(block, |leaf| g.bool(global(leaf).is_some_and(|global| global.is_private)))
    }

    pub fn is_global(&self, block: Term) -> Term {
        self.flag("global", block, |_| FALSE, |_| true, |_| FALSE)
    }

    pub fn is_constant_global(&self, block: Term) -> Term {
        self.flag("constant", block, |_| FALSE, |global| self.is_unchanging(global), |_| FALSE)
    }

    /// Only these may be read whatever a function promises.
    pub fn is_declared_constant(&self, block: Term) -> Term {
        let is_constant = |global: &SharedGlobal| {
            let (side, id) = self.world.pair.defined_in(self.side, global);
            self.world.pair.modules[side].globals[id].variable().is_none_or(|variable| variable.constant)
        };
        self.flag("declared constant", block, |_| FALSE, is_constant, |_| FALSE)
    }

    pub fn is_read_only(&self, block: Term) -> Term {
        let of_anonymous = |leaf: Term| self.world.input(Input::IsReadOnly, 1, &[leaf]);
        self.flag("read-only", block, |_| FALSE, |global| self.is_unchanging(global), of_anonymous)
    }

    pub fn is_alive(&self, facts: &Facts, block: Term) -> Term {
        self.was_alive(facts, block, self.frees.len())
    }

    /// Whether it is a stack slot outside its lifetime.
    pub fn is_dead_slot(&self, facts: &Facts, block: Term) -> Term {
        self.g().and(self.is_storage(block, Storage::Stack), self.g().not(self.is_alive(facts, block)))
    }

    /// Whether a block of the caller's was alive after this many frees.
    pub fn was_alive(&self, facts: &Facts, block: Term, frees: usize) -> Term {
        let g = self.g();
        let of_anonymous = |leaf: Term| {
            let freeable = if frees == 0 { FALSE } else { self.is_freeable(leaf) };
            let freed = self.frees[..frees].iter().map(|free| match *free {
                Free::Block { guard, block } => g.and(facts.reduce(g, guard), self.same_block(block, leaf)),
                Free::Call { guard, token, ref outer } => {
                    let frees = self.world.input(Input::CallFrees, 1, &[token, leaf]);
                    g.all([facts.reduce(g, guard), freeable, self.includes(outer, leaf), frees])
                }
            });
            g.not(g.any(freed.chain([self.world.input(Input::IsDead, 1, &[leaf])])))
        };
        self.flag("alive", block, |local| facts.select(g, local.alive), |_| true, of_anonymous)
    }

    /// Whether an unknown callee that reaches the block may free it.
    fn is_freeable(&self, block: Term) -> Term {
        let g = self.g();
        g.and(self.is_heap(block), g.not(g.any(self.pinned.iter().map(|&pinned| self.same_block(pinned, block)))))
    }

    pub fn free(&mut self, guard: Term, block: Term) {
        self.end_life(block, guard);
        if self.outer(block) != FALSE {
            self.frees.push(Free::Block { guard, block });
        }
    }

    /// A callee may free any heap object among these blocks, and among the locals where `may_free` holds of their number.
    pub fn let_call_free(&mut self, guard: Term, token: Term, outer: Outer, may_free: &[(usize, Term)]) {
        let g = self.g();
        if !outer.is_empty() {
            self.frees.push(Free::Call { guard, token, outer });
        }
        for &(local, may) in may_free {
            let (block, may) = (self.world.block(block::FIRST_LOCAL + local as u64), g.and(guard, may));
            let frees = self.world.input(Input::CallFrees, 1, &[token, self.locals[local].identity]);
            self.locals[local].is_handed_over = g.or(self.locals[local].is_handed_over, may);
            self.end_life(block, g.all([may, self.is_freeable(block), frees]));
        }
    }

    /// A segment starts here.
    pub fn begin_frees(&mut self) {
        self.earlier_frees = self.frees.len();
    }

    pub fn has_freed_in_segment(&self) -> bool {
        self.has_freed_since(self.earlier_frees)
    }

    /// Whether anything may have been freed after this many frees.
    pub fn has_freed_since(&self, frees: usize) -> bool {
        self.frees.len() > frees
    }

    /// The blocks of the caller's that the run frees itself, after this many frees.
    pub fn freed_blocks(&self, since: usize) -> impl Iterator<Item = Term> {
        self.frees[since..]
            .iter()
            .filter_map(|free| if let Free::Block { block, .. } = free { Some(*block) } else { None })
    }

    /// A pointer into the block was turned into a number.
    pub fn note_numbered(&mut self, block: Term) {
        if self.outer(block) == TRUE && !self.numbered.contains(&block) {
            self.numbered.push(block);
        }
    }

    /// Gives a pointer from `inttoptr` the provenance of the exposed object that holds its address.
    pub fn resolve(&self, facts: &Facts, pointer: Scalar) -> Scalar {
        self.resolve_range(facts, pointer, self.world.word(1))
    }

    /// Like `resolve`, for an access of `size` bytes.
    pub fn resolve_range(&self, facts: &Facts, pointer: Scalar, size: Term) -> Scalar {
        let g = self.g();
        let wild = facts.reduce(g, self.is_block(pointer.block, block::WILD));
        if wild == FALSE {
            return pointer;
        }
        let address = pointer.bits;
        let mut owner = self.world.owner(address);
        for global in self.world.pair.hidden_globals() {
            owner = g.ite(self.world.global_extent(global).holds(g, address), self.world.block(global.block), owner);
        }
        for (number, local) in (block::FIRST_LOCAL..).zip(&self.locals) {
            let reachable = facts.reduce(g, g.and(g.or(local.exposed, local.escaped), local.alive));
            owner = g.ite(g.and(reachable, local.extent.holds(g, address)), self.world.block(number), owner);
        }
        let within = |block: Term| Scalar { bits: self.distance(self.base(block), address), block, ..pointer };
        // The block whose base cancels out of the address is tried first.
        let is_in_address = |&&block: &&Term| g.summands(address).any(|it| it == self.base(block));
        let numbered = self.numbered.iter().filter(is_in_address);
        let mut likely: Vec<Scalar> = numbered.map(|&block| within(block)).collect();
        likely.sort_by_cached_key(|likely| std::cmp::Reverse(g.cone(&[likely.bits]).len()));
        let resolved = likely.into_iter().fold(within(owner), |otherwise, likely| {
            Scalar::select(g, self.in_bounds(likely, size), likely, otherwise)
        });
        Scalar::select(g, wild, resolved, pointer)
    }

    /// Whether `size` bytes from a resolved pointer lie in its object.
    pub fn in_bounds(&self, pointer: Scalar, size: Term) -> Term {
        let g = self.g();
        let object = self.size(pointer.block);
        g.and(g.ule(size, object), g.ule(pointer.bits, g.sub(object, size)))
    }

    /// Whether they lie in what it has so far. Only an object that no known allocator made can grow.
    pub fn is_accessible(&self, pointer: Scalar, size: Term) -> Term {
        let (g, in_bounds) = (self.g(), self.in_bounds(pointer, size));
        if self.has_grown == TRUE {
            return in_bounds;
        }
        let is_past_end = |leaf: Term| {
            let first_size = self.world.input(Input::FirstSize, self.world.pair.pointer_bits, &[leaf]);
            g.and(g.not(self.world.input(Input::IsHeap, 1, &[leaf])), g.ult(first_size, g.add(pointer.bits, size)))
        };
        let is_missing = self.flag("missing", pointer.block, |_| FALSE, |_| false, is_past_end);
        g.and(in_bounds, g.or(self.has_grown, g.not(is_missing)))
    }

    pub fn is_aligned(&self, pointer: Scalar, align: u64) -> Term {
        let g = self.g();
        match align.trailing_zeros().min(self.world.pair.index_bits) {
            0 => TRUE,
            bits => {
                let base = self.by_block(pointer.block, |leaf| {
                    let base = self.base(leaf);
                    g.zext(g.extract(base, 0, bits), bits + 1)
                });
                g.is_zero(g.add(g.extract(base, 0, bits), g.extract(pointer.bits, 0, bits)))
            }
        }
    }

    /// Whether two pointers have one address. Pointers inside distinct objects that exist together do not.
    pub fn same_address(&self, a: Scalar, b: Scalar) -> Term {
        let g = self.g();
        let is_placed = |pointer: Scalar| {
            let inside = g.is_const(pointer.block) && g.ult(pointer.bits, self.size(pointer.block)) == TRUE;
            inside && self.local(pointer.block).is_none_or(|local| local.extent.present == TRUE)
        };
        let lasting = |pointer: Scalar| is_placed(pointer) && self.is_alive(&Facts::default(), pointer.block) == TRUE;
        let null = |pointer: Scalar| g.is_zero(pointer.block) == TRUE && g.is_zero(pointer.bits) == TRUE;
        if a.block != b.block && ((is_placed(a) && null(b)) || (null(a) && is_placed(b)) || (lasting(a) && lasting(b)))
        {
            return FALSE;
        }
        g.eq(self.address(a), self.address(b))
    }

    pub fn is_null(&self, pointer: Scalar) -> Term {
        self.same_address(pointer, self.world.pointer(block::NONE, self.world.word(0), FALSE))
    }
}
