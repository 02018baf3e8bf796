//! Volatile accesses, which are events.

use super::{Calls, UnknownCall};
use crate::contract::{Contract, Powers};
use crate::semantics::access::{Monitor, Range};
use crate::semantics::attributes::promises::Touch;
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::{Content, Location, Memory, Storage};
use crate::semantics::operations::Operation;
use crate::term::{FALSE, Input, Key, Site, TRUE, Term};
use crate::value::{Leaf, Piece, Scalar, Shape, Value, origin};
use crate::world::{block, signature};
use crate::{Approximation, Side};
use gepard_ir::{Feature, ModRef, Op};

/// What is observed of a volatile instruction beside its operands.
pub struct VolatileEvent<'v> {
    pub name: &'v str,
    /// The scalars that it moves, unless it is a transfer.
    pub leaves: &'v [Leaf],
    /// The bytes that a transfer reads.
    pub source: Option<(Scalar, Term)>,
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
    let types = operation.types.iter().copied().chain([operation.ty]);
    call.abi.signature = signature(cx.module, types.filter(|_| !event.leaves.is_empty()), false);
    let (mut any_on_stack, any_slot) = (FALSE, cx.world.pointer(block::NONE, cx.world.word(1), FALSE));
    let is_place = |position: usize| match operation.op {
        Op::Store(_) => position == 1,
        Op::Call(_) | Op::Invoke { .. } => true,
        _ => position == 0,
    };
    let operands = operation.operands.iter().zip(operation.types).enumerate();
    for (position, (value, &ty)) in operands.filter(|(_, (value, _))| !value.is_empty()) {
        let hide = |&scalar: &Scalar| {
            if !scalar.is_pointer() || !is_place(position) {
                return scalar;
            }
            let on_stack = memory.is_storage(scalar.block, Storage::Stack);
            any_on_stack = g.or(any_on_stack, on_stack);
            Scalar::select(g, on_stack, any_slot, scalar)
        };
        call.push(value.iter().map(hide).collect(), &cx.shape(ty)?.leaves);
    }
    let held =
        matches!(operation.op, Op::Load(_)).then(|| push_contents(cx, memory, &mut call, operation)).transpose()?;
    if let Some((pointer, size)) = event.source {
        push_bytes(cx, memory, &mut call, pointer, size);
    }
    let may_be_split = || {
        let mut insts = cx.world.pair.function(Side::Target).into_iter().flat_map(|it| it.instructions());
        event.leaves.is_empty()
            && insts.any(|(_, inst)| matches!(&inst.op, Op::Load(it) | Op::Store(it) if it.volatile))
    };
    if cx.side == Side::Target || may_be_split() {
        cx.doubt(any_on_stack, Approximation::VolatileStackSlot);
    }
    let pointers = || operation.operands.iter().flatten().filter(|scalar| scalar.is_pointer());
    let mut globals =
        pointers().flat_map(|it| memory.special_blocks(it.block)).filter_map(|it| cx.world.pair.global_at(it));
    let is_one_sided = globals.any(|global| global.ids.contains(&None));
    cx.doubt(g.bool(is_one_sided), Approximation::VolatileChangedGlobal);
    for &pointer in pointers() {
        for power in (Powers::SEE_ADDRESS | Powers::CAPTURE.when(!cx.has(Feature::VolatileOnlyShowsAddress))).iter() {
            let is_secret = monitor.promises.note_inspection(cx, memory, pointer, power);
            cx.ub(is_secret, "a volatile access captures what an attribute says is not captured");
        }
    }
    if !cx.has(Feature::VolatileOnlyShowsAddress) {
        let places = operation.operands.iter().enumerate().filter(|&(position, _)| is_place(position));
        for pointer in places.flat_map(|(_, value)| cx.world.settle(value)).filter(|it| it.is_pointer()) {
            monitor.memory.escape(cx.guard(), pointer.block);
        }
    }
    monitor.promises.note_synchronization(cx, g.bool(!cx.has(Feature::VolatileOnlyShowsAddress)));
    let value = calls.call(cx, monitor, call)?;
    calls.is_after_volatile = g.or(calls.is_after_volatile, cx.guard());
    Ok(match held {
        Some(held) => as_held(cx, &monitor.memory, calls.last_token(), value, &held),
        None => value,
    })
}

/// An input names only the objects and the parameters that other code knows, but a load may also give back what is there.
fn as_held(cx: &Context, memory: &Memory, token: Term, value: Value, held: &[Scalar]) -> Value {
    let is_own = |it: &Scalar| {
        it.is_pointer() && (!memory.special_blocks(it.block).is_empty() || memory.carries(*it, origin::MARKS) != FALSE)
    };
    if held.len() != value.len() || !held.iter().any(is_own) {
        return value;
    }
    let is_truthful = cx.world.input(Input::CallDerives(Key::of("held")), 1, &[token]);
    let either = |(&held, seen): (&Scalar, Scalar)| {
        Scalar::select(cx.g, cx.g.and(is_truthful, cx.g.not(held.poison)), held, seen)
    };
    cx.world.settle(held).iter().zip(value).map(either).collect()
}

/// A volatile load of memory shows what is there.
fn push_contents(cx: &Context, memory: &Memory, call: &mut UnknownCall, load: &Operation) -> Exec<Value> {
    let (shape, pointer) = (cx.shape(load.ty)?, cx.world.settle(&load.operands[0])[0]);
    let is_device = cx.g.not(memory.is_dereferenceable(cx, pointer, cx.world.word(shape.size)));
    let at = memory.resolve(cx.facts(), pointer).into();
    let held = |piece: &Piece| {
        let (reader, at) = (memory.reader_for(cx, piece.offset), memory.shifted(at, piece.offset));
        match piece.lanes {
            1 => [reader.scalar(at, piece.leaf, 1).0].into(),
            lanes => reader.assemble(&reader.bytes(at, memory.store_size(piece.leaf, lanes)), piece.leaf, lanes),
        }
    };
    let held: Value = shape.pieces.iter().flat_map(held).map(|scalar| scalar.or_poison(cx.g, is_device)).collect();
    call.push(held.clone(), &shape.leaves);
    Ok(held)
}

/// So does a transfer, of which one byte stands for all.
fn push_bytes(cx: &Context, memory: &Memory, call: &mut UnknownCall, pointer: Scalar, size: Term) {
    let (g, pointer) = (cx.g, cx.world.settle(&[pointer])[0]);
    let offset = cx.world.input(Input::SharedByte(Site::default()), cx.world.pair.pointer_bits, &[]);
    let is_void = g.or(g.not(memory.is_dereferenceable(cx, pointer, size)), g.ule(size, offset));
    let start = memory.resolve(cx.facts(), pointer);
    let at = Location { block: start.block, offset: memory.advance(start.bits, offset) };
    let poison = g.sext(is_void, cx.world.pair.poison_bits);
    call.push_bytes(memory.reader_for(cx, 0).bytes(at, 1).into_iter().map(|byte| byte.or_poison(g, poison)).collect());
}

/// Returns whether the range is outside the object of a resolved pointer.
fn doubt_straying(cx: &mut Context, memory: &Memory, pointer: Scalar, size: Term) -> Term {
    let (g, strays) = (cx.g, cx.g.not(memory.in_bounds(pointer, size)));
    let is_named = g.or(memory.is_storage(pointer.block, Storage::Stack), memory.is_global(pointer.block));
    cx.doubt(g.and(is_named, strays), Approximation::VolatileOutOfBounds);
    // No device lies in an object that the run made, and a pointer to one reaches nothing else.
    let is_own = g.any(memory.locals_in(pointer.block).into_iter().map(|it| it.1));
    let is_freed =
        g.and(memory.is_storage(pointer.block, Storage::Heap), g.not(memory.is_alive(cx.facts(), pointer.block)));
    cx.ub(g.all([is_own, g.not(g.is_zero(size)), g.or(strays, is_freed)]), "an access outside the pointer's object");
    strays
}

/// Whether a volatile transfer or atomic is to memory, where it also acts as a plain one, and not to a device.
pub fn is_to_memory(cx: &mut Context, memory: &Memory, pointer: Scalar, size: Term) -> Term {
    let (g, (settled, undefined)) = (cx.g, cx.definedness(&[pointer]));
    cx.ub(g.and(undefined, g.not(g.is_zero(size))), "an access through a poison or undef pointer");
    let resolved = memory.resolve_range(cx.facts(), settled[0], size);
    let is_alive = g.or(memory.is_alive(cx.facts(), resolved.block), memory.is_storage(resolved.block, Storage::Stack));
    let strays = doubt_straying(cx, memory, resolved, size);
    // Part of it may be memory all the same.
    let enters = g.ult(memory.distance(resolved.bits, cx.world.word(0)), size);
    let is_partial = g.or(memory.in_bounds(resolved, cx.world.word(1)), enters);
    cx.doubt(g.all([is_alive, strays, is_partial]), Approximation::VolatileOutOfBounds);
    g.and(is_alive, g.not(strays))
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
    let strays = doubt_straying(cx, memory, resolved, range.size);
    let is_dead = memory.is_dead_slot(cx.facts(), resolved.block);
    let is_constant = memory.is_constant_global(resolved.block);
    if stores {
        cx.ub(is_dead, "an access to an object that is not alive");
        cx.doubt(is_constant, Approximation::VolatileIntrusion);
        // The target looks the owner up too, since only then is its allocation known to lie apart from that.
        let owner = memory.resolve(cx.facts(), cx.world.pointer(block::WILD, memory.address(pointer), FALSE));
        let intrudes = g.all([g.bool(cx.side == Side::Source), strays, memory.in_bounds(owner, cx.world.word(1))]);
        cx.doubt(intrudes, Approximation::VolatileIntrusion);
    }
    let touch = Touch { happens: TRUE, pointer: resolved, size: range.size, access: range.access };
    if stores {
        monitor.promises.check_ordered_write(cx, &monitor.memory, touch);
    }
    let is_unreadable = g.or(is_dead, monitor.keep_promises(cx, touch, range.tags));
    monitor.note_visit(cx, touch, range);
    // A pass takes a slot of a vtable to hold what the table does, however it is loaded.
    let tests_types = ["llvm.type.test", "llvm.public.type.test"]
        .iter()
        .any(|it| !cx.world.pair.calls_of(Side::Source, it).is_empty());
    cx.doubt(g.bool(tests_types && !stores), Approximation::VtableProvenance);
    let event = VolatileEvent { name: operation.op.keyword(), leaves: &shape.leaves, source: None };
    let value = signal(cx, monitor, calls, event, operation)?;
    if stores {
        let returned = cx.guard();
        cx.narrow(g.not(is_constant));
        monitor.write_value(cx, resolved.into(), range.align, shape, &operation.operands[0]);
        cx.set_guard(returned);
    } else if let Some(held) = calls.records.last().and_then(|record| record.args.last()) {
        let [held, seen] = [&held.value, &value].map(|value| cx.world.settle(value));
        let agree = |(a, b): (&Scalar, &Scalar)| {
            g.and(g.not(g.or(a.poison, b.poison)), g.and(g.eq(a.bits, b.bits), g.eq(a.block, b.block)))
        };
        let is_truthful = if held.len() == seen.len() { g.all(held.iter().zip(&seen).map(agree)) } else { FALSE };
        // LLVM takes what a volatile load gave to be what is in memory.
        monitor.doubt_later_accesses(
            cx,
            Touch { happens: g.not(is_truthful), ..touch },
            Approximation::AccessAfterVolatile,
        );
        let_load_write(cx, &mut monitor.memory, touch, strays, calls.last_token());
    }
    Ok(value.into_iter().map(|scalar| scalar.or_poison(g, is_unreadable)).collect())
}

/// A volatile load may change what it reads. A plain access through another pointer may still move across it.
fn let_load_write(
    cx: &mut Context,
    memory: &mut Memory,
    Touch { pointer, size, .. }: Touch,
    strays: Term,
    token: Term,
) {
    if cx.world.pair.rereads_volatile {
        let is_writable = cx.g.not(cx.g.or(strays, memory.is_read_only(pointer.block)));
        let writes = cx.g.and(is_writable, cx.world.input(Input::CallBreaks(Key::of("writes")), 1, &[token]));
        cx.doubt(writes, Approximation::AccessAfterVolatile);
        memory.put_where(cx, writes, pointer.into(), size, Content::Foreign(token, Default::default()));
    }
}
