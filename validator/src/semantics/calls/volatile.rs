//! Volatile accesses, which are events.

use crate::Approximation;
use crate::Side;
use crate::semantics::access::Range;
use crate::semantics::attributes::contract::Contract;
use crate::semantics::calls::unknown::UnknownCall;
use crate::semantics::memory::{Location, Storage};
use crate::semantics::operations::Operation;
use crate::semantics::{Exec, Machine};
use crate::term::{FALSE, TRUE, Term};
use crate::value::{Piece, Scalar, Shape, Value};
use crate::world::{Revision, block};
use gepard_ir::{ModRef, Op};

impl Machine<'_> {
    /// An event with the operands of the instruction. A pass may move a stack slot, so its place is no part of what is
    /// observed. It may also split the slot and its accesses, but not drop them all.
    pub(in crate::semantics) fn volatile_event(
        &mut self,
        what: &str,
        key: &str,
        may_stop: bool,
        operation: &Operation,
    ) -> Exec<Value> {
        let g = self.g;
        let may_stop = may_stop || self.has(Revision::VolatileMayTrap);
        let contract = Contract { will_return: !may_stop, ..Contract::of_side_effect(operation.operands.len() + 1) };
        let mut call = UnknownCall::special(&format!("volatile {what}"), key, contract, operation.ty);
        let (mut any_on_stack, any_slot) = (FALSE, self.out.memory.pointer(block::NONE, self.world.word(1), FALSE));
        for (value, &ty) in operation.operands.iter().zip(operation.types).filter(|(value, _)| !value.is_empty()) {
            let hide = |scalar: &Scalar| {
                let on_stack =
                    if scalar.is_pointer() { self.out.memory.is_storage(scalar.block, Storage::Stack) } else { FALSE };
                any_on_stack = g.or(any_on_stack, on_stack);
                if on_stack == FALSE { *scalar } else { Scalar::select(g, on_stack, any_slot, *scalar) }
            };
            call.push(value.iter().map(hide).collect(), &*self.shape(ty)?);
        }
        // What the slot holds tells it from the others.
        if let (Op::Load(_), true) = (operation.op, any_on_stack != FALSE) {
            let (shape, at) = (self.shape(operation.ty)?, self.world.settle(&operation.operands[0])[0].into());
            let held = |piece: &Piece| {
                self.reader(piece.offset).scalar(self.out.memory.shifted(at, piece.offset), piece.leaf, 1).0
            };
            let held: Value = shape.pieces.iter().map(held).map(|it| it.or_poison(g, g.not(any_on_stack))).collect();
            call.push(
                held,
                &Shape { leaves: shape.pieces.iter().map(|piece| piece.leaf).collect(), ..Shape::default() },
            );
        }
        if self.side == Side::Target {
            self.doubt(any_on_stack, Approximation::VolatileStackSlot);
        }
        let (memory, pair) = (&self.out.memory, self.world.pair);
        let blocks = operation
            .operands
            .iter()
            .flatten()
            .filter(|it| it.is_pointer())
            .flat_map(|it| memory.special_blocks(it.block));
        let is_one_sided = blocks.filter_map(|block| pair.global_at(block)).any(|global| global.ids.contains(&None));
        self.doubt(g.bool(is_one_sided), Approximation::VolatileChangedGlobal);
        if self.has(Revision::VolatileOnlyShowsAddress) {
            let pointers = operation.operands.iter().flatten().filter(|scalar| scalar.is_pointer());
            pointers.for_each(|&pointer| self.inspect_address(pointer, false));
        } else {
            self.note_synchronization();
        }
        self.call_unknown(call)
    }

    pub(in crate::semantics) fn note_access_after_volatile(&mut self, at: Location, size: Term) {
        let (g, memory) = (self.g, &self.out.memory);
        let overlaps = |&(guard, place, length): &(Term, Scalar, Term)| {
            let near = g.or(
                g.ult(memory.distance(place.bits, at.offset), length),
                g.ult(memory.distance(at.offset, place.bits), size),
            );
            g.all([guard, memory.same_block(place.block, at.block), near])
        };
        self.doubt(g.any(self.volatile_reads.iter().map(overlaps)), Approximation::AccessAfterVolatile);
    }

    /// A volatile access may be to a device, so it needs no object, and a load may give anything.
    pub(in crate::semantics) fn volatile(
        &mut self,
        operation: &Operation,
        pointer: Scalar,
        range: Range,
        shape: &Shape,
    ) -> Exec<Value> {
        let (g, stores) = (self.g, range.access == ModRef::WRITE);
        let pointer = self.well_defined(&[pointer], "an access through a poison or undef pointer")[0];
        self.ub(g.not(self.out.memory.is_aligned(pointer, range.align)), "a misaligned access");
        let resolved = self.out.memory.resolve(&self.facts, pointer);
        let memory = &self.out.memory;
        let is_named = g.any([memory.is_storage(resolved.block, Storage::Stack), memory.is_global(resolved.block)]);
        let strays = g.and(is_named, g.not(memory.in_bounds(resolved, range.size)));
        self.doubt(strays, Approximation::VolatileOutOfBounds);
        if stores && self.side == Side::Source {
            let memory = &self.out.memory;
            let owner = memory.resolve(&self.facts, memory.pointer(block::WILD, memory.address(pointer), FALSE));
            let intrudes =
                g.and(g.not(memory.in_bounds(resolved, range.size)), memory.in_bounds(owner, self.world.word(1)));
            self.doubt(intrudes, Approximation::VolatileIntrusion);
        }
        self.keep_promises(TRUE, resolved, range.size, range.access);
        self.check_aliasing(TRUE, resolved, range.size, stores, range.tags);
        // LLVM takes what a volatile load gave to be what is in memory.
        self.volatile_reads.extend((!stores).then_some((self.guard, resolved, range.size)));
        let value = self.volatile_event(operation.op.keyword(), &format!("{:?}", shape.leaves), stores, operation)?;
        if stores {
            self.store(resolved.into(), range.align, shape, &operation.operands[0]);
        }
        Ok(value)
    }
}
