//! Atomic operations. Alone in the program they are plain accesses, and only such a run can refute. Whether other
//! threads exist is an input; if they do, each ordered access to shared memory is also a pair of events, at which those
//! threads write and read what the ordering lets them. A proof covers both cases.

use super::access::{Monitor, Range};
use super::calls::volatile::{self, VolatileEvent};
use super::calls::{CallRecord, Callee, Calls, Cause, UnknownCall};
use super::context::{Context, Exec};
use super::intrinsics::float::{Extreme, Nans, extreme};
use super::intrinsics::integer::{self, Arithmetic};
use super::memory::{Location, Memory, Order, Span, Visit};
use super::operations::float::Floats;
use super::operations::{Operation, compare, operate};
use super::plan::Instruction;
use crate::contract::{Contract, Powers};
use crate::term::{Choice, FALSE, Input, Key, Signedness, TRUE, Term};
use crate::value::{Leaf, Scalar, Shape, Value, select};
use crate::{Approximation, Side};
use gepard_ir::{
    Atomic, AtomicOp, AtomicOrdering, BinaryOp, Captured, Flags, Function, IntPredicate, ModRef, Op, TypeId,
};

/// One atomic access.
#[derive(Clone, Copy)]
pub struct Atomically<'a> {
    pub at: Instruction<'a>,
    pub atomic: &'a Atomic,
    pub pointer: Scalar,
    pub range: Range,
    pub shape: &'a Shape,
}

/// What other threads may do to the rest of memory at an access with this ordering.
fn effect_on_rest(ordering: AtomicOrdering) -> ModRef {
    match ordering {
        AtomicOrdering::Unordered | AtomicOrdering::Monotonic => ModRef::empty(),
        AtomicOrdering::Acquire => ModRef::WRITE,
        AtomicOrdering::Release | AtomicOrdering::AcqRel | AtomicOrdering::SeqCst => ModRef::all(),
    }
}

/// An event for the other threads, where `is_shared` holds.
struct Synchronization<'s> {
    name: &'s str,
    details: &'s str,
    is_shared: Term,
    /// What they may do to all memory but the place of the access.
    rest: ModRef,
    /// They may write through one that stands alone.
    args: &'s [(Scalar, Leaf)],
}

impl Synchronization<'_> {
    fn happen(&self, cx: &mut Context, monitor: &mut Monitor, calls: &mut Calls) -> Exec<()> {
        let (entered, site) = (cx.guard(), cx.point.site);
        if cx.here(self.is_shared) == FALSE {
            return Ok(());
        }
        let happens = cx.g.and(self.is_shared, cx.world.input(Input::OtherThreads, 1, &[]));
        cx.doubt(happens, Approximation::ThreadOrdering);
        if cx.world.pair.adds_noalias {
            // That also promises what other threads do meanwhile.
            cx.gap(Approximation::ThreadOrdering);
        }
        let mut contract = Contract::of_side_effect(self.args.len());
        contract.control = Powers::SYNCHRONIZE;
        contract.effects.other = self.rest;
        // They get what is stored, and no more than the contents of the place.
        contract.params.iter_mut().skip(1).for_each(|param| param.captures = Captured::all());
        contract.effects.argument = if self.args.len() == 1 { ModRef::all() } else { ModRef::empty() };
        let mut call = UnknownCall::special(self.name, self.details, contract);
        call.cause = Cause::OtherThread;
        self.args.iter().for_each(|&(scalar, leaf)| call.push_scalar(scalar, leaf));
        cx.point.site = site.named(self.name);
        cx.narrow(happens);
        if cx.guard() != FALSE {
            calls.call(cx, monitor, call)?;
        }
        cx.point.site = site;
        cx.set_guard(entered);
        Ok(())
    }
}

fn note_synchronization(cx: &mut Context, monitor: &Monitor, order: Order, is_shared: Term) {
    if order.synchronizes() && order.scope != Some(Key::of("singlethread")) {
        monitor.promises.note_synchronization(cx, is_shared);
    }
}

/// Another thread may store to the place at any time, so each load may see another value.
fn with_races(cx: &mut Context, races: Term, loaded: Value) -> Value {
    let g = cx.g;
    let raced = |cx: &mut Context, [old]: [Scalar; 1]| {
        let is_new = g.and(races, cx.choose(Choice::Other, 0, FALSE));
        Scalar { bits: g.ite(is_new, cx.choose(Choice::Freeze, 1, old.bits), old.bits), ..old }
    };
    cx.lanewise([&loaded], raced)
}

pub fn fence(cx: &mut Context, monitor: &mut Monitor, calls: &mut Calls, fence: &Atomic) -> Exec<()> {
    let (details, rest, order) = (&format!("{fence:?}"), effect_on_rest(fence.ordering), Order::of(fence));
    note_synchronization(cx, monitor, order, TRUE);
    if rest.contains(ModRef::READ) {
        monitor
            .memory
            .locals
            .iter_mut()
            .for_each(|local| local.escaped_at_fence = local.escaped_at_fence.or(Some(local.escaped)));
    }
    let (at, size) = (Location::from(monitor.memory.zero(Leaf::Pointer)), cx.world.word(0));
    let nowhere = monitor.memory.plain_visit(cx, FALSE, at, size);
    monitor.memory.visit(Visit {
        span: Span { applies: cx.guard(), at, size },
        writes: false,
        order: Some(order),
        ..nowhere
    });
    Synchronization { name: "fence", details, is_shared: TRUE, rest, args: &[] }.happen(cx, monitor, calls)
}

/// Whether an access of the target may stand for a weaker one of the source, or have left its ordering to a fence.
fn may_be_strengthened(cx: &Context, own: &Op) -> bool {
    let ops =
        |side: Side| cx.world.pair.function(side).into_iter().flat_map(Function::instructions).map(|(_, it)| &it.op);
    let strength = |op: &Op| match op {
        Op::Load(access) | Op::Store(access) | Op::AtomicRmw { access, .. } => {
            access.atomic.as_ref().map(|it| (Order::of(it), true))
        }
        Op::CmpXchg { access, weak, .. } => access.atomic.as_ref().map(|it| (Order::of(it), !weak)),
        _ => None,
    };
    let is_weaker = |old: &Op| {
        let is_less =
            |(old, new): ((Order, bool), (Order, bool))| old != new && new.0.is_at_least(old.0) && new.1 >= old.1;
        old.keyword() == own.keyword() && strength(old).zip(strength(own)).is_some_and(is_less)
    };
    let fences = |side: Side| ops(side).filter(|it| matches!(it, Op::Fence(_))).count();
    fences(Side::Target) > fences(Side::Source) || ops(Side::Source).any(is_weaker)
}

/// An event, which acts as the atomic operation too unless it is to a device.
pub fn volatile_access(
    cx: &mut Context,
    monitor: &mut Monitor,
    calls: &mut Calls,
    atomically: Atomically,
    operation: &Operation,
) -> Exec<Value> {
    let (g, Atomically { atomic, pointer, range, shape, .. }) = (cx.g, atomically);
    let detail = match operation.op {
        Op::AtomicRmw { operation, .. } => format!(" {operation}"),
        Op::CmpXchg { failure, weak, .. } => format!("{} {failure}", if *weak { " weak" } else { "" }),
        _ => String::new(),
    };
    let scope = atomic.sync_scope.as_ref().map_or(String::new(), |scope| format!(" syncscope({scope:?})"));
    let name = &format!("{} {}{detail}{scope}", atomic.ordering, operation.op.keyword());
    cx.doubt(g.bool(cx.side == Side::Target && may_be_strengthened(cx, operation.op)), Approximation::ThreadOrdering);
    let mut answer =
        volatile::signal(cx, monitor, calls, VolatileEvent { name, leaves: &shape.leaves, source: None }, operation)?;
    // A device too succeeds only if it gives the expected value.
    if let (Op::CmpXchg { weak, .. }, [loaded, succeeds]) = (operation.op, &mut answer[..]) {
        let expected = operation.operands[1][0];
        let is_equal = if loaded.is_pointer() {
            monitor.memory.same_address(*loaded, expected)
        } else {
            g.eq(loaded.bits, expected.bits)
        };
        *succeeds = Scalar::number(
            g.and(is_equal, g.implies(g.bool(*weak), succeeds.bits)),
            g.or(loaded.poison, expected.poison),
        );
    }
    let (returned, is_to_memory) = (cx.guard(), volatile::is_to_memory(cx, &monitor.memory, pointer, range.size));
    cx.ub(g.not(monitor.memory.is_aligned(cx.world.settle(&[pointer])[0], range.align)), "a misaligned access");
    cx.narrow(is_to_memory);
    let result = if cx.guard() == FALSE { answer.clone() } else { access(cx, monitor, calls, atomically, operation)? };
    cx.set_guard(returned);
    Ok(select(g, is_to_memory, &result, &answer))
}

pub fn access(
    cx: &mut Context,
    monitor: &mut Monitor,
    calls: &mut Calls,
    access: Atomically,
    operation: &Operation,
) -> Exec<Value> {
    let Atomically { at, atomic, pointer, range, shape } = access;
    let (g, operands) = (cx.g, operation.operands);
    let failure = if let Op::CmpXchg { failure, .. } = operation.op { *failure } else { atomic.ordering };
    let is_indivisible = !matches!(operation.op, Op::Load(_) | Op::Store(_));
    let details = &format!("{:?}", (atomic, failure, shape.size, is_indivisible));
    let rest = effect_on_rest(atomic.ordering) | effect_on_rest(failure);
    let mut is_shared = monitor.is_shared(cx, pointer);
    note_synchronization(cx, monitor, Order::of(atomic), is_shared);
    note_synchronization(cx, monitor, Order { ordering: failure, ..Order::of(atomic) }, is_shared);
    if atomic.ordering == AtomicOrdering::Unordered && matches!(operation.op, Op::Load(_)) {
        let loaded = monitor.load(cx, at, pointer, range, shape);
        let place = monitor.memory.resolve(cx.facts(), cx.world.settle(&[pointer])[0]);
        let races = g.all([g.bool(cx.world.pair.has_unordered_atomics), is_shared, monitor.memory.is_raced(place)]);
        return Ok(if races == FALSE { loaded } else { with_races(cx, races, loaded) });
    }
    if atomic.ordering == AtomicOrdering::Unordered {
        is_shared = FALSE;
    }
    let place = (pointer, Leaf::Pointer);
    let mut result = Value::new();
    if !matches!(operation.op, Op::Store(_)) {
        Synchronization { name: "atomic read", details, is_shared, rest: rest & ModRef::WRITE, args: &[place] }
            .happen(cx, monitor, calls)?;
        result = monitor.load(cx, at, pointer, Range { access: ModRef::READ, ..range }, shape);
    }
    let (mut succeeds, mut writes) = (TRUE, TRUE);
    let new = match *operation.op {
        Op::Store(_) => operands[0].clone(),
        Op::AtomicRmw { operation: op, .. } => {
            modified(cx, &monitor.memory, op, operation.types[1], &[result.clone(), operands[1].clone()])?
        }
        Op::CmpXchg { weak, .. } => {
            let old = result[0];
            for pointer in [old, operands[1][0]].into_iter().filter(|it| it.is_pointer()) {
                monitor.promises.note_use_of_address(cx, &monitor.memory, pointer);
            }
            let equal = compare(cx, &monitor.memory, IntPredicate::Eq, Flags::empty(), [old, operands[1][0]]);
            let (equal, undefined) = cx.definedness(&[equal]);
            let spurious = if weak { cx.choose(Choice::Other, 0, FALSE) } else { FALSE };
            cx.doubt(undefined, Approximation::PoisonCmpxchg);
            succeeds = g.and(equal[0].bits, g.not(spurious));
            // LLVM takes one that fails for a write, as some processors do. The LangRef does not.
            writes = g.any([succeeds, undefined, cx.world.input(Input::Opaque(Key::of("cmpxchg")), 1, &[])]);
            cx.doubt(g.not(writes), Approximation::FailedCmpxchg);
            result.push(Scalar::number(succeeds, undefined));
            [Scalar::select(g, succeeds, operands[2][0], old).or_poison(g, undefined)].into()
        }
        _ => return Ok(result),
    };
    // A fence in an earlier callee may publish the object.
    let is_own = |it: &Scalar| {
        it.is_pointer()
            && monitor.memory.locals_in(it.block).iter().any(|&(local, _)| monitor.memory.locals[local].escaped != TRUE)
    };
    let is_call = |it: &CallRecord| it.is_event && matches!(it.callee, Callee::Pointer(_));
    if !rest.contains(ModRef::READ) && new.iter().any(is_own) && calls.records.iter().any(is_call) {
        cx.gap(Approximation::ThreadOrdering);
    }
    let (visits, entered) = (monitor.memory.footprint.len(), cx.guard());
    cx.narrow(writes);
    if cx.guard() != FALSE {
        monitor.store(cx, pointer, range, shape, &new);
    }
    cx.set_guard(entered);
    monitor.memory.footprint[visits..].iter_mut().for_each(|visit| visit.published = new.clone());
    let mut published = vec![place, (Scalar::number(succeeds, FALSE), Leaf::Int(1))];
    published.extend(new.iter().map(|&scalar| (scalar, shape.leaves[0])));
    let rest = if rest.contains(ModRef::READ) { rest } else { ModRef::empty() };
    Synchronization { name: "atomic write", details, is_shared, rest, args: &published }.happen(cx, monitor, calls)?;
    Ok(result)
}

/// What `atomicrmw` stores, given the old value and its operand.
fn modified(cx: &mut Context, memory: &Memory, op: AtomicOp, ty: TypeId, both: &[Value; 2]) -> Exec<Value> {
    use Signedness::{Signed, Unsigned};
    let g = cx.g;
    let (zero, one) = (g.zero(g.width(both[0][0].bits)), g.int(g.width(both[0][0].bits), 1));
    let binary = |cx: &mut Context, op: BinaryOp| {
        operate(cx, memory, &Operation { op: &Op::Binary(op, Flags::empty()), ty, types: &[ty, ty], operands: both })
    };
    let floats = |cx: &Context| Floats::of(cx, ty, Flags::empty());
    Ok(match op {
        AtomicOp::Xchg => both[1].clone(),
        AtomicOp::Add => binary(cx, BinaryOp::Add)?,
        AtomicOp::Sub => binary(cx, BinaryOp::Sub)?,
        AtomicOp::And => binary(cx, BinaryOp::And)?,
        AtomicOp::Or => binary(cx, BinaryOp::Or)?,
        AtomicOp::Xor => binary(cx, BinaryOp::Xor)?,
        AtomicOp::FAdd => binary(cx, BinaryOp::FAdd)?,
        AtomicOp::FSub => binary(cx, BinaryOp::FSub)?,
        AtomicOp::Nand => integer::each(cx, both, |g, [a, b]| g.not(g.and(a, b))),
        AtomicOp::UIncWrap => integer::each(cx, both, |g, [a, b]| g.ite(g.ule(b, a), zero, g.add(a, one))),
        AtomicOp::UDecWrap => {
            integer::each(cx, both, |g, [a, b]| g.ite(g.or(g.is_zero(a), g.ult(b, a)), b, g.sub(a, one)))
        }
        AtomicOp::USubCond => integer::each(cx, both, |g, [a, b]| g.ite(g.ule(b, a), g.sub(a, b), a)),
        AtomicOp::USubSat => integer::each(cx, both, integer::saturating(Unsigned, Arithmetic::Sub)),
        AtomicOp::Min => integer::each(cx, both, integer::min(Signed)),
        AtomicOp::Max => integer::each(cx, both, integer::max(Signed)),
        AtomicOp::UMin => integer::each(cx, both, integer::min(Unsigned)),
        AtomicOp::UMax => integer::each(cx, both, integer::max(Unsigned)),
        AtomicOp::FMin => floats(cx)?.each(cx, both, extreme(Extreme::Min, Nans::QuietAreIgnored)),
        AtomicOp::FMax => floats(cx)?.each(cx, both, extreme(Extreme::Max, Nans::QuietAreIgnored)),
        AtomicOp::FMinimum => floats(cx)?.each(cx, both, extreme(Extreme::Min, Nans::Propagate)),
        AtomicOp::FMaximum => floats(cx)?.each(cx, both, extreme(Extreme::Max, Nans::Propagate)),
        AtomicOp::FMinimumNum => floats(cx)?.each(cx, both, extreme(Extreme::Min, Nans::AllAreIgnored)),
        AtomicOp::FMaximumNum => floats(cx)?.each(cx, both, extreme(Extreme::Max, Nans::AllAreIgnored)),
    })
}
