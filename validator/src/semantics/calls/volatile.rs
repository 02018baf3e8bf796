//! Volatile accesses, which are events.

use super::{Calls, UnknownCall};
use crate::semantics::access::{Monitor, Range};
use crate::semantics::attributes::contract::Contract;
use crate::semantics::attributes::promises::Touch;
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::{Memory, Storage};
use crate::semantics::operations::Operation;
use crate::term::{FALSE, TRUE, Term};
use crate::value::{Leaf, Piece, Scalar, Shape, Value};
use crate::world::block;
use crate::{Approximation, Side};
use gepard_ir::{Captured, Feature, ModRef, Op};

/// What is observed of a volatile instruction beside its operands.
pub struct VolatileEvent<'v> {
    pub name: &'v str,
    /// The scalars that it moves, unless it is a transfer.
    pub leaves: &'v [Leaf],
}

/// An event with the operands of the instruction. A pass may move a stack slot, so its place is no part of what is
/// observed. It may also split the slot and its accesses, but not drop them all.
pub fn signal(
    cx: &mut Context,
    monitor: &mut Monitor,
    calls: &mut Calls,
    event: VolatileEvent,
    operation: &Operation,
) -> Exec<Value> {
    let (g, memory) = (cx.g, &monitor.memory);
    let may_trap = matches!(operation.op, Op::Store(_)) || cx.has(Feature::VolatileMayTrap);
    let contract = Contract { will_return: !may_trap, ..Contract::of_side_effect(operation.operands.len() + 1) };
    let (name, details) = (format!("volatile {}", event.name), format!("{:?}", event.leaves));
    let mut call = UnknownCall::special(&name, &details, contract).returning(operation.ty);
    let (mut any_on_stack, any_slot) = (FALSE, cx.world.pointer(block::NONE, cx.world.word(1), FALSE));
    for (value, &ty) in operation.operands.iter().zip(operation.types).filter(|(value, _)| !value.is_empty()) {
        let hide = |&scalar: &Scalar| {
            let on_stack = if scalar.is_pointer() { memory.is_storage(scalar.block, Storage::Stack) } else { FALSE };
            any_on_stack = g.or(any_on_stack, on_stack);
            if on_stack == FALSE { scalar } else { Scalar::select(g, on_stack, any_slot, scalar) }
        };
        call.push(value.iter().map(hide).collect(), &cx.shape(ty)?.leaves);
    }
    if matches!(operation.op, Op::Load(_)) && any_on_stack != FALSE {
        push_contents(cx, memory, &mut call, operation, any_on_stack)?;
    }
    if cx.side == Side::Target {
        cx.doubt(any_on_stack, Approximation::VolatileStackSlot);
    }
    let pointers = || operation.operands.iter().flatten().filter(|scalar| scalar.is_pointer());
    let mut globals =
        pointers().flat_map(|it| memory.special_blocks(it.block)).filter_map(|it| cx.world.pair.global_at(it));
    let is_one_sided = globals.any(|global| global.ids.contains(&None));
    cx.doubt(g.bool(is_one_sided), Approximation::VolatileChangedGlobal);
    if cx.has(Feature::VolatileOnlyShowsAddress) {
        pointers().for_each(|&pointer| monitor.promises.note_inspection(cx, memory, pointer, Captured::ADDRESS));
    } else {
        monitor.promises.note_synchronization(cx);
    }
    calls.call(cx, monitor, call)
}

/// What a slot holds tells it from the others.
fn push_contents(cx: &Context, memory: &Memory, call: &mut UnknownCall, load: &Operation, is_slot: Term) -> Exec<()> {
    let (shape, at) = (cx.shape(load.ty)?, cx.world.settle(&load.operands[0])[0].into());
    let held = |piece: &Piece| {
        let (scalar, _) = memory.reader_for(cx, piece.offset).scalar(memory.shifted(at, piece.offset), piece.leaf, 1);
        scalar.or_poison(cx.g, cx.g.not(is_slot))
    };
    let leaves: Vec<Leaf> = shape.pieces.iter().map(|piece| piece.leaf).collect();
    call.push(shape.pieces.iter().map(held).collect(), &leaves);
    Ok(())
}

/// A volatile load or store may be to a device, so it needs no object, and a load may give anything.
pub fn access(
    cx: &mut Context,
    monitor: &mut Monitor,
    calls: &mut Calls,
    operation: &Operation,
    range: Range,
    shape: &Shape,
) -> Exec<Value> {
    let (g, memory) = (cx.g, &monitor.memory);
    let stores = range.access == ModRef::WRITE;
    let pointer =
        cx.well_defined(&operation.operands[usize::from(stores)], "an access through a poison or undef pointer")[0];
    cx.ub(g.not(memory.is_aligned(pointer, range.align)), "a misaligned access");
    let resolved = memory.resolve(cx.facts(), pointer);
    let is_named = g.or(memory.is_storage(resolved.block, Storage::Stack), memory.is_global(resolved.block));
    let strays = g.not(memory.in_bounds(resolved, range.size));
    cx.doubt(g.and(is_named, strays), Approximation::VolatileOutOfBounds);
    if stores && cx.side == Side::Source {
        let owner = memory.resolve(cx.facts(), cx.world.pointer(block::WILD, memory.address(pointer), FALSE));
        cx.doubt(g.and(strays, memory.in_bounds(owner, cx.world.word(1))), Approximation::VolatileIntrusion);
    }
    let touch = Touch { happens: TRUE, pointer: resolved, size: range.size, access: range.access };
    monitor.keep_promises(cx, touch, range.tags);
    if !stores {
        monitor.note_volatile_read(cx, touch);
    }
    let event = VolatileEvent { name: operation.op.keyword(), leaves: &shape.leaves };
    let value = signal(cx, monitor, calls, event, operation)?;
    if stores {
        monitor.write_value(cx, resolved.into(), range.align, shape, &operation.operands[0]);
    }
    Ok(value)
}
