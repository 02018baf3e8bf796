//! Memory as a program may use it: each access is checked against its object, and against all that is promised.

mod boundary;
mod segment;
mod stack;
mod varargs;

pub use boundary::{Entered, Entering};
pub use segment::{KeptStores, or_undef};

use super::attributes::aliasing::{Aliasing, Tags};
use super::attributes::claims::Claims;
use super::attributes::promises::{PastWrite, Promises, Touch, is_slot_among};
use super::context::{Context, Exec};
use super::memory::{Content, Local, Location, Memory, Order, Reader, Span, Storage, Visit, Write};
use super::plan::Instruction;
use crate::term::{Depth, FALSE, Key, TRUE, Term};
use crate::value::{Scalar, Shape, Value, origin};
use crate::world::{Pair, block};
use crate::{Approximation, Side};
use gepard_ir::{Feature, ModRef};
use varargs::ArgumentList;

/// One access to a range of bytes. It happens unless the size is zero.
#[derive(Clone, Copy)]
pub struct Range {
    pub size: Term,
    pub align: u64,
    pub access: ModRef,
    pub tags: Tags,
    pub manner: Manner,
}

/// By default, that of a plain load or store.
#[derive(Clone, Copy, Default)]
pub struct Manner {
    pub order: Option<Order>,
    pub is_volatile: bool,
    /// What the attributes of the call that makes the access rule out.
    pub denied: ModRef,
    /// `memory` allows reading a constant, and `writeonly` does not.
    pub denies_constants: bool,
    pub is_tail: bool,
}

impl Range {
    pub fn unaligned(size: Term, access: ModRef, tags: Tags) -> Self {
        Self { size, align: 1, access, tags, manner: Manner::default() }
    }
}

/// The place of an access that was checked.
#[derive(Clone, Copy)]
pub struct Granted {
    pub at: Location,
    /// Where a read from it gives poison.
    pub is_unreadable: Term,
}

/// The alignment at `offset` from a place that has `align`.
pub fn align_at(align: u64, offset: u64) -> u64 {
    1 << (align | offset).trailing_zeros()
}

pub struct Monitor<'w> {
    pub memory: Memory<'w>,
    pub promises: Promises<'w>,
    pub aliasing: Aliasing,
    /// How many accesses were made.
    pub accesses: u64,
    /// Ranges of which LLVM may know more than the model. Each happens under its whole path condition.
    doubtful: Vec<(Touch, Approximation)>,
    argument_lists: Vec<ArgumentList>,
    /// Whether memory may point to the variadic arguments.
    pub has_started_list: bool,
    filled_slots: Vec<Term>,
    /// For each local so far, where `llvm.stackrestore` has ended it for good.
    popped: Vec<Term>,
    /// In a segment of the target, the places that do not hold what the source's do.
    stale: Vec<Span>,
    /// In a segment, whether a load may have been from a stack slot.
    pub has_read_slot: bool,
    /// In a segment, whether any other may give undef too.
    pub has_leaked_undef: bool,
    /// Whether the stores of `writable` count against the promises about aliasing. The target needs that only for a new promise.
    pub checks_writable: bool,
    /// In a segment of the source, the stores that the target makes.
    kept_stores: Option<KeptStores>,
}

impl<'w> Monitor<'w> {
    pub fn new(memory: Memory<'w>, promises: Promises<'w>) -> Self {
        Self {
            memory,
            promises,
            aliasing: Aliasing::default(),
            accesses: 0,
            doubtful: Vec::new(),
            argument_lists: Vec::new(),
            has_started_list: false,
            filled_slots: Vec::new(),
            popped: Vec::new(),
            stale: Vec::new(),
            has_read_slot: false,
            has_leaked_undef: false,
            checks_writable: false,
            kept_stores: None,
        }
    }

    pub fn access(&mut self, cx: &mut Context, pointer: Scalar, range: Range) -> Granted {
        let (g, memory) = (cx.g, &self.memory);
        let happens = g.not(g.is_zero(range.size));
        let (settled, undefined) = cx.definedness(&[pointer]);
        cx.ub(g.and(happens, undefined), "an access through a poison or undef pointer");
        let pointer = Scalar::from_terms(&settled[0].terms().map(|term| cx.facts().select(g, term)));
        let writes = range.access == ModRef::WRITE;
        let resolved = memory.resolve_range(cx.facts(), pointer, range.size);
        let dead = g.not(memory.is_alive(cx.facts(), resolved.block));
        let dead_slot = if writes { FALSE } else { g.and(dead, memory.is_storage(resolved.block, Storage::Stack)) };
        let faults = [
            (g.not(memory.is_accessible(resolved, range.size)), "an access outside the pointer's object"),
            (g.and(dead, g.not(dead_slot)), "an access to an object that is not alive"),
            (if writes { memory.is_read_only(resolved.block) } else { FALSE }, "a write to constant memory"),
            (g.not(memory.is_aligned(pointer, range.align)), "a misaligned access"),
        ];
        faults.into_iter().for_each(|(fault, what)| cx.ub(g.and(happens, fault), what));
        if cx.world.splits_vectors && cx.side == Side::Source {
            // This follows from the first, and is spelled as the target's GEPs need it.
            let is_past_end = |offset: Term| g.ult(memory.size(resolved.block), offset);
            let ends = [resolved.bits, g.add(resolved.bits, range.size)];
            cx.ub(g.and(happens, g.any(ends.map(is_past_end))), faults[0].1);
        }
        let is_short = |local: &Local| local.storage != Storage::Heap && local.align < range.align;
        if cx.side == Side::Source && range.align > 1 {
            // The source may place the slot so that this is UB, which a callee that sees its address can hide.
            let slots =
                memory.locals_in(resolved.block).into_iter().filter(|&(local, _)| is_short(&memory.locals[local]));
            cx.doubt(g.any(slots.map(|(_, is_it)| is_it)), Approximation::UnderalignedByval);
        }
        self.doubt_access(cx, resolved.into(), range.size);
        self.vet_global(cx, resolved.block, range.align);
        let touch = Touch { happens, pointer: resolved, size: range.size, access: range.access };
        let is_denied = g.or(self.check_race(cx, touch, range.manner), self.check_manner(cx, touch, range.manner));
        let is_unreadable = self.keep_promises(cx, touch, range.tags);
        self.note_visit(cx, touch, range);
        self.keep_off_stale(cx, touch);
        Granted { at: resolved.into(), is_unreadable: g.any([dead_slot, is_denied, is_unreadable]) }
    }

    /// Notes what the model leaves out of an access to a global.
    fn vet_global(&self, cx: &mut Context, block: Term, align: u64) {
        let g = cx.g;
        // The source is then aligned only by luck, which a variable that takes the global's place need not have.
        let global = g.value_u64(block).and_then(|block| cx.world.pair.global_at(block));
        cx.doubt(
            g.bool(global.is_some_and(|it| it.ids[1].is_none() && it.align < align)),
            Approximation::ReplacedGlobal,
        );
        // Both sides place a global as the more aligned one does.
        let has_lost_alignment = |leaf: Term| {
            let (module, global) = (cx.module, g.value_u64(leaf).and_then(|block| cx.world.pair.global_at(block)));
            let own = global
                .and_then(|it| it.ids[1])
                .filter(|&id| module.globals[id].is_defined() && module.globals[id].variable().is_some());
            g.bool(own.zip(global).is_some_and(|(id, global)| Pair::alignment(module, id) < global.align.min(align)))
        };
        if cx.side == Side::Target && self.memory.by_block(block, has_lost_alignment) != FALSE {
            cx.gap(Approximation::ReplacedGlobal);
        }
        let has_prefix = |(side, id): (usize, _)| {
            cx.world.pair.modules[side].globals[id].function().is_some_and(|it| it.prefix.is_some())
        };
        if global.is_some_and(|it| has_prefix(cx.world.pair.defined_in(cx.side, it))) {
            cx.doubt(TRUE, Approximation::OpaqueInitializer);
            cx.gap(Approximation::OpaqueInitializer);
        }
    }

    /// Returns whether a read gives poison. That stands for the undef of one that races.
    fn check_race(&self, cx: &mut Context, touch: Touch, manner: Manner) -> Term {
        if !cx.world.pair.has_unordered_atomics || manner.order.is_some() {
            return FALSE;
        }
        let races = cx.g.all([
            touch.happens,
            self.memory.has_escaped(touch.pointer.block),
            self.memory.is_raced(touch.pointer),
        ]);
        match cx.side {
            Side::Source if touch.access.contains(ModRef::WRITE) => {
                cx.ub(races, "a plain store races with another thread")
            }
            Side::Source => {}
            Side::Target => cx.doubt(races, Approximation::ThreadOrdering),
        }
        races
    }

    /// Returns whether a read gives poison.
    fn check_manner(&self, cx: &mut Context, touch: Touch, manner: Manner) -> Term {
        let (g, memory, block) = (cx.g, &self.memory, touch.pointer.block);
        if touch.access == ModRef::WRITE && (manner.is_volatile || manner.order.is_some()) {
            self.promises.check_ordered_write(cx, memory, touch);
        }
        if manner.is_tail {
            let is_own = is_slot_among(memory, block, self.promises.own_locals(memory));
            cx.ub(g.and(touch.happens, is_own), "a tail call accesses its caller's stack");
        }
        if !manner.denied.contains(touch.access) {
            return FALSE;
        }
        let is_spared = g.and(g.bool(!manner.denies_constants), memory.is_declared_constant(block));
        let is_seen = g.and(touch.happens, g.not(is_spared));
        if manner.denied.contains(ModRef::WRITE) {
            cx.ub(is_seen, "an access that an attribute of the call rules out");
        }
        is_seen
    }

    pub fn note_visit(&mut self, cx: &mut Context, touch: Touch, range: Range) {
        let (g, writes) = (cx.g, touch.access == ModRef::WRITE);
        let may_move = writes && cx.world.pair.restricts_callees && range.tags != Tags::default();
        let visit = Visit {
            writes,
            order: range.manner.order,
            tbaa: range.tags.tbaa,
            tagged_epoch: may_move.then(|| self.aliasing.epoch_of(cx, &self.promises, range.tags)),
            is_exclusive: self.promises.is_only_copy(&self.memory, touch.pointer),
            ..self.memory.plain_visit(cx, touch.happens, touch.pointer.into(), touch.size)
        };
        if cx.world.pair.has_type_tags && !self.memory.is_segment {
            let applies = cx.here(g.and(touch.happens, g.not(self.memory.has_escaped(touch.pointer.block))));
            let early = (applies != FALSE).then(|| Visit { span: Span { applies, ..visit.span }, ..visit.clone() });
            self.memory.early_visits.extend(early);
        }
        self.memory.visit(visit);
    }

    /// The bytes that are claimed to be `writable` are stored back as the function is entered.
    pub fn note_writable(&mut self, cx: &mut Context, claims: &Claims, value: &[Scalar]) -> Option<PastWrite> {
        let (size @ 1.., &[pointer]) = (claims.writable_bytes(), value) else { return None };
        let (pointer, size) = (self.memory.resolve(cx.facts(), cx.world.settle(&[pointer])[0]), cx.world.word(size));
        let happens = cx.g.not(self.memory.is_block(pointer.block, block::NONE));
        let touch = Touch { happens, pointer, size, access: ModRef::WRITE };
        self.note_visit(cx, touch, Range::unaligned(size, ModRef::WRITE, Tags::default()));
        if self.checks_writable {
            self.check_aliasing(
                cx,
                touch,
                Tags { is_outside_life: cx.world.pair.has_invariant_loads, ..Tags::default() },
            );
        }
        Some(PastWrite { guard: cx.here(happens), pointer, size })
    }

    /// Checks an access only against what is promised. Returns whether a read gives poison.
    pub fn keep_promises(&mut self, cx: &mut Context, touch: Touch, tags: Tags) -> Term {
        self.accesses += 1;
        let is_unreadable = self.promises.check_access(cx, &self.memory, touch);
        self.check_aliasing(cx, touch, tags);
        is_unreadable
    }

    pub fn check_aliasing(&mut self, cx: &mut Context, touch: Touch, tags: Tags) {
        cx.ledger.note_activity([
            cx.here(touch.happens),
            touch.pointer.block,
            touch.pointer.bits,
            touch.size,
            cx.g.bool(touch.access == ModRef::WRITE),
        ]);
        self.aliasing.check(cx, &mut self.memory, &self.promises, touch, tags);
    }

    pub fn doubt_later_accesses(&mut self, cx: &Context, touch: Touch, what: Approximation) {
        if cx.side == Side::Source {
            self.doubtful.push((Touch { happens: cx.here(touch.happens), ..touch }, what));
        }
    }

    fn doubt_access(&self, cx: &mut Context, at: Location, size: Term) {
        let (g, memory) = (cx.g, &self.memory);
        let overlaps = |read: &Touch| {
            let starts_inside = g.ult(memory.distance(read.pointer.bits, at.offset), read.size);
            let near = g.or(starts_inside, g.ult(memory.distance(at.offset, read.pointer.bits), size));
            g.all([read.happens, memory.same_block(read.pointer.block, at.block), near])
        };
        self.doubtful.iter().for_each(|(range, what)| cx.doubt(overlaps(range), *what));
    }

    /// Whether another thread may be able to change what the pointer points to.
    pub fn is_shared(&mut self, cx: &Context, pointer: Scalar) -> Term {
        let (g, block) = (cx.g, cx.world.settle(&[pointer])[0].block);
        self.memory.spread_escapes(cx.guard(), cx.facts(), &[]);
        g.and(self.memory.has_escaped(block), g.not(self.memory.is_constant_global(block)))
    }

    /// The instruction made a number of the block's address. If that may reach other code, so may the block.
    pub fn expose(&mut self, cx: &Context, by: Instruction, block: Term) {
        self.memory.note_numbered(block);
        if self.memory.locals_in(block).is_empty() {
            return;
        }
        self.memory.expose(cx.guard(), block);
        if by.may_leak(cx.module) {
            self.memory.leak(cx.guard(), block);
        }
    }

    pub fn load(&mut self, cx: &mut Context, by: Instruction, pointer: Scalar, range: Range, shape: &Shape) -> Value {
        let (g, Granted { at, is_unreadable }) = (cx.g, self.access(cx, pointer, range));
        let (mut value, mut provenances) = (Value::new(), Vec::new());
        let (memory, mut since) = (&self.memory, g.next());
        let apart = memory.apart_from(at, range.size);
        for piece in &shape.pieces {
            let reader = Reader { apart, ..memory.reader_for(cx, piece.offset) };
            let at = memory.shifted(at, piece.offset);
            if shape.leaves.len() == 1
                && let Some(either) = segment::load_either(reader, at, piece.leaf, range.align)
            {
                since = g.next();
                value.push(either);
            } else if piece.lanes == 1 {
                let (scalar, punned) = reader.scalar(at, piece.leaf, align_at(range.align, piece.offset));
                value.push(scalar);
                provenances.extend(punned);
            } else {
                let bytes = reader.bytes(at, memory.store_size(piece.leaf, piece.lanes));
                value.extend(reader.assemble(&bytes, piece.leaf, piece.lanes));
            }
        }
        if memory.is_segment {
            value.iter_mut().for_each(|scalar| *scalar = memory.named(*scalar, since, Depth::Load));
            let may_be_slot = !memory.locals_in(at.block).is_empty();
            self.has_read_slot |= may_be_slot;
            if may_be_slot || self.has_leaked_undef || cx.settings.undef_everywhere {
                value = segment::with_undef(cx, value, 0);
            }
        }
        self.doubt_made_pointers(cx, at, shape, &value);
        self.note_punned(cx, by, at, shape, &mut value);
        provenances.dedup();
        provenances.into_iter().for_each(|block| self.expose(cx, by, cx.world.settle_term(block)));
        let used = cx.world.use_value(&value, cx.point.site, &[cx.point.label, Key::of("load")]);
        used.into_iter().map(|scalar| scalar.or_poison(g, is_unreadable)).collect()
    }

    /// The pointer becomes a number. Returns what is added to it, so that an address that may not be captured is of no use.
    pub fn note_numbered(&mut self, cx: &mut Context, by: Instruction, pointer: Scalar, width: u32) -> Term {
        self.promises.note_numbered(cx, &self.memory, pointer);
        self.promises.hide_address(cx, &self.memory, by, pointer, width)
    }

    /// A pointer that is loaded from a number is taken to come of `inttoptr`. With the byte type it has no provenance, and on
    /// no version is it sure to have any if only some of its bytes were stored as a number.
    fn doubt_made_pointers(&self, cx: &mut Context, at: Location, shape: &Shape, value: &[Scalar]) {
        let (g, memory) = (cx.g, &self.memory);
        let pieces = shape.pieces.iter().flat_map(|piece| std::iter::repeat_n(piece, piece.lanes));
        for (piece, pointer) in pieces.zip(value).filter(|(piece, _)| piece.leaf.is_pointer() && !memory.is_segment) {
            if cx.side == Side::Source && memory.is_block(pointer.block, block::WILD) != FALSE {
                let (start, size) = (memory.shifted(at, piece.offset), memory.store_size(piece.leaf, 1));
                let bytes = memory.reader_for(cx, piece.offset).bytes(start, size);
                let numbers = || bytes.iter().map(|byte| memory.is_block(byte.block, block::NUMBER));
                let is_cast = g.and(g.bool(!cx.has(Feature::ByteType)), g.all(numbers()));
                cx.doubt(g.and(g.any(numbers()), g.not(is_cast)), Approximation::PointerFromNumber);
            }
        }
    }

    /// Loading the bytes of a pointer as a number is a cast.
    fn note_punned(&mut self, cx: &mut Context, by: Instruction, at: Location, shape: &Shape, value: &mut Value) {
        if !self.memory.holds_marked_pointers() || self.memory.is_segment {
            return;
        }
        let pieces = shape.pieces.iter().flat_map(|piece| std::iter::repeat_n(piece, piece.lanes));
        for (piece, scalar) in pieces.zip(value).filter(|(_, scalar)| !scalar.is_pointer()) {
            let byte = self.memory.reader_for(cx, piece.offset).bytes(self.memory.shifted(at, piece.offset), 1);
            let shift = self.note_numbered(cx, by, cx.world.settle(&byte)[0], cx.g.width(scalar.bits));
            scalar.bits = cx.g.add(scalar.bits, shift);
        }
    }

    pub fn store(&mut self, cx: &mut Context, pointer: Scalar, range: Range, shape: &Shape, value: &[Scalar]) {
        let at = self.access(cx, pointer, range).at;
        self.write_value(cx, at, range.align, shape, value);
    }

    /// A store to a place that was checked.
    pub fn write_value(&mut self, cx: &mut Context, at: Location, align: u64, shape: &Shape, mut value: &[Scalar]) {
        cx.ledger.note_activity(value.iter().flat_map(|it| it.terms()));
        let mut written = 0;
        for piece in &shape.pieces {
            cx.point.scalar = piece.offset;
            self.pad(cx, at, written..piece.offset);
            let (size, at) = (self.memory.store_size(piece.leaf, piece.lanes), self.memory.shifted(at, piece.offset));
            let lanes = &value[..piece.lanes];
            let content = match *lanes {
                [scalar] => Content::Scalar(scalar, piece.leaf),
                _ => Content::Bytes(self.memory.to_bytes(lanes, piece.leaf).into()),
            };
            if piece.leaf.is_pointer() {
                // The bytes of a pointer that was cast are taken from its old address.
                cx.doubt(self.memory.carries(lanes[0], origin::CAST), Approximation::CastAddress);
            }
            self.memory.put_aligned(cx, at, cx.world.word(size), align_at(align, piece.offset), content);
            value = &value[piece.lanes..];
            written = piece.offset + size;
        }
        self.pad(cx, at, written..shape.size);
    }

    /// A store of an aggregate fills its padding with undef.
    fn pad(&mut self, cx: &mut Context, at: Location, padding: std::ops::Range<u64>) {
        if padding.is_empty() {
            return;
        }
        let site = cx.point.site.named("padding").then(padding.start);
        let (at, size) = (self.memory.shifted(at, padding.start), cx.world.word(padding.end - padding.start));
        self.memory.write(Write { guard: cx.guard(), at, size, align: 1, content: Content::Uninitialized, site });
    }

    pub fn forbid_overlap(&self, cx: &mut Context, [from, to]: [Location; 2], size: Term) {
        let (g, memory) = (cx.g, &self.memory);
        let inside = |a: Location, b: Location| g.ult(memory.distance(a.offset, b.offset), size);
        let overlaps = g.all([
            memory.same_block(from.block, to.block),
            g.ne(from.offset, to.offset),
            g.or(inside(from, to), inside(to, from)),
        ]);
        cx.ub(overlaps, "a copy between overlapping ranges");
    }

    /// The bytes of an argument list are the target machine's business, so nothing else may look at them.
    pub fn refuse_argument_list(&self, cx: &Context, block: Term) -> Exec<()> {
        if self.argument_lists.iter().any(|list| self.memory.same_block(list.at.block, block) != FALSE) {
            return cx.unsupported("using the bytes of a va_list");
        }
        Ok(())
    }
}
