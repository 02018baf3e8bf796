//! Allocas and their lifetimes.

use super::Monitor;
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::{Content, Location, Name, Request, Storage};
use crate::semantics::operations::integer::exceeds_unsigned;
use crate::semantics::plan::Instruction;
use crate::term::{FALSE, Signedness, TRUE, Term};
use crate::value::{Scalar, Value};
use crate::world::block;
use gepard_ir::{Feature, Op};

/// What a lifetime marker points to.
struct Marker {
    object: Location,
    size: Term,
    is_on_slot: Term,
}

impl Monitor<'_> {
    pub fn alloca(&mut self, cx: &mut Context, alloca: Instruction, count: Option<&Value>) -> Exec<Scalar> {
        let (g, inst) = (cx.g, alloca.inst);
        let space = cx.space_of(inst.ty)?;
        let Op::Alloca { ty, align, inalloca: false, swifterror: false } = inst.op else {
            return cx.unsupported("inalloca or swifterror");
        };
        let mut size = g.int(64, cx.alloc_size(ty)?);
        let mut too_large = FALSE;
        if let Some(count) = count {
            let count = cx.well_defined(count, "an alloca of poison or undef size")[0].bits;
            too_large =
                g.or(exceeds_unsigned(g, count, 64), g.mul_overflows(Signedness::Unsigned, size, g.zext(count, 64)));
            size = g.mul(size, g.zext(count, 64));
        }
        let width = self.memory.space(space).index_bits;
        cx.ub(g.or(too_large, exceeds_unsigned(g, size, width - 1)), "an alloca is too large");
        let size = g.zext(size, cx.world.pair.pointer_bits);
        let align = align.unwrap_or_else(|| cx.module.layout.preferred_align(&cx.module.types, ty));
        let described = || Name::Described(format!("alloca{}", self.memory.locals.len()));
        let name = inst.name.as_deref().map_or_else(described, |name| Name::Value(name.into()));
        let request = Request { name: &name, storage: Storage::Stack, size, align, space };
        if !alloca.plan.marked.contains(&alloca.id) {
            return Ok(self.memory.create(cx, request, TRUE));
        }
        Ok(self.memory.allocate(cx.point.site, request, cx.guard()))
    }

    /// What a callee leaves unwritten of a slot that it fills is poison, so that the object which the target lends in
    /// its place may hold anything.
    pub fn lend_slot(&mut self, cx: &Context, slot: Scalar, is_filled: bool) {
        self.memory.mark_as_lent(slot.block);
        if is_filled {
            self.filled_slots.push(slot.block);
            self.memory.put(cx, slot.into(), self.memory.size(slot.block), self.memory.poison_fill());
        }
    }

    /// Ends the stack slots from local number `first` on.
    pub fn end_stack_slots(&mut self, first: usize) {
        for index in first..self.memory.locals.len() {
            if self.memory.locals[index].storage != Storage::Heap {
                self.memory.end_life(self.memory.world.block(block::FIRST_LOCAL + index as u64), TRUE);
            }
        }
    }

    fn marker(&mut self, cx: &Context, pointer: Scalar) -> Marker {
        let (g, pointer) = (cx.g, cx.world.settle(&[pointer])[0]);
        let (acts, size) = (g.not(pointer.poison), self.memory.size(pointer.block));
        let is_slot = g.and(self.memory.is_storage(pointer.block, Storage::Stack), g.is_zero(pointer.bits));
        let object = Location { block: pointer.block, offset: cx.world.word(0) };
        if cx.has(Feature::LifetimeMarkerPoisons) {
            self.memory.put_where(cx, g.and(acts, g.not(is_slot)), object, size, self.memory.poison_fill());
        }
        Marker { object, size, is_on_slot: g.and(acts, is_slot) }
    }

    pub fn start_lifetime(&mut self, cx: &Context, pointer: Scalar) {
        let Marker { object, size, is_on_slot } = self.marker(cx, pointer);
        let content =
            if self.filled_slots.contains(&object.block) { self.memory.poison_fill() } else { Content::Uninitialized };
        self.memory.put_where(cx, is_on_slot, object, size, content);
        let locals = self.memory.locals_in(object.block).into_iter();
        let is_popped = cx.g.any(locals.filter_map(|(local, is_it)| Some(cx.g.and(is_it, *self.popped.get(local)?))));
        self.memory.start_life(object.block, cx.here(cx.g.and(is_on_slot, cx.g.not(is_popped))));
    }

    pub fn end_lifetime(&mut self, cx: &Context, pointer: Scalar) {
        let Marker { object, is_on_slot, .. } = self.marker(cx, pointer);
        self.memory.end_life(object.block, cx.here(is_on_slot));
    }

    /// One more than the number of allocations so far. That is no address, so nothing may look at it.
    pub fn stack_state(&self) -> Scalar {
        let world = self.memory.world;
        world.pointer(block::NONE, world.word(self.memory.locals.len() as u64 + 1), FALSE)
    }

    /// Ends the allocas that were made since the state was saved. `None` if the operand may be no saved state.
    pub fn restore_stack(&mut self, cx: &mut Context, state: &Value) -> Option<()> {
        let (g, state) = (cx.g, cx.well_defined(state, "a poison or undef stack pointer")[0]);
        self.popped.resize(self.memory.locals.len(), FALSE);
        for (index, popped) in (0..).zip(&mut self.popped) {
            let slot = cx.world.block(block::FIRST_LOCAL + index);
            let is_later = g.ule(state.bits, cx.world.word(index + 1));
            let pops = cx.here(g.and(is_later, self.memory.is_storage(slot, Storage::Stack)));
            *popped = g.or(*popped, pops);
            self.memory.end_life(slot, pops);
        }
        (cx.here(g.not(self.memory.is_block(state.block, block::NONE))) == FALSE).then_some(())
    }
}
