//! Intrinsics that ask, or promise, something about objects.

use crate::Approximation;
use crate::semantics::access::Monitor;
use crate::semantics::calls::Invocation;
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::Memory;
use crate::semantics::operations::float::convertible_width;
use crate::term::{Choice, FALSE, TRUE};
use crate::value::{Scalar, Value};
use gepard_ir::{ConstId, ConstKind, InstId, Intrinsic, Module, Op};

/// The promise is not checked, and the result is the pointer, which comes last.
pub fn invariant(cx: &mut Context, memory: &Memory, intrinsic: Intrinsic, args: &[Value]) -> Value {
    let size = cx.g.value_u64(args[0][0].bits).unwrap_or(0);
    let key = cx.point.subject.named(intrinsic.keyword()).then(size).then(memory.history().0);
    cx.unchecked_here(key, Approximation::InvariantMemory);
    if intrinsic == Intrinsic::InvariantStart {
        cx.ledger.note_lasting_promise(Approximation::InvariantMemory);
    }
    args[args.len() - 1].clone()
}

/// `llvm.objectsize`: any bound on the bytes that remain, on the side that is asked for.
pub fn size(cx: &mut Context, memory: &Memory, call: &Invocation) -> Exec<Value> {
    let (g, width) = (cx.g, convertible_width(cx, call.ty())?);
    let (pointer, wants_lower) = (call.args[0][0], call.args[1][0].bits);
    let resolved = memory.resolve(cx.facts(), pointer);
    let size = memory.size(resolved.block);
    let wide = width.max(cx.world.pair.pointer_bits);
    let is_inside = g.and(g.ule(resolved.bits, size), g.not(memory.is_null(pointer)));
    let remaining = g.zext(g.ite(is_inside, g.sub(size, resolved.bits), cx.world.word(0)), wide);
    let unknown = g.ite(wants_lower, g.zero(width), g.ones(width));
    let wish = cx.choose(Choice::Freeze, 0, unknown);
    let is_bound = g.ite(wants_lower, g.ule(g.zext(wish, wide), remaining), g.ule(remaining, g.zext(wish, wide)));
    let null_is_unknown = g.or(call.args[2][0].bits, g.bool(cx.space_of(call.types[0])? != 0));
    if null_is_unknown == FALSE && constant(cx, call) == Some(&ConstKind::Zero) {
        return Ok([Scalar::number(g.zero(width), FALSE)].into());
    }
    // LLVM answers with the size that was asked for, whatever the allocator gave.
    let has_failed = g.and(null_is_unknown, g.and(g.bool(constant(cx, call).is_none()), memory.is_null(pointer)));
    cx.doubt(g.or(has_failed, g.bool(cx.world.pair.has_custom_sizes)), Approximation::LargerResult);
    let is_bound = g.and(is_bound, g.not(g.and(null_is_unknown, memory.is_null(pointer))));
    Ok([Scalar::number(g.ite(g.or(is_bound, pointer.poison), wish, unknown), FALSE)].into())
}

/// The first argument, if it is written as one.
fn constant<'w>(cx: &Context<'w>, call: &Invocation) -> Option<&'w ConstKind> {
    if let gepard_ir::Value::Const(id) = call.at.inst.operands[1] { Some(&cx.module.consts[id].kind) } else { None }
}

/// `llvm.is.constant` is true of a literal and false of a global's address and of a volatile load. Of anything else a pass may find that it is.
pub fn is_constant(cx: &mut Context, call: &Invocation) -> Value {
    fn is_literal(module: &Module, id: ConstId) -> bool {
        match &module.consts[id].kind {
            ConstKind::Int(_) | ConstKind::Float(_) | ConstKind::Zero | ConstKind::Bytes(_) => true,
            ConstKind::Aggregate(parts) => parts.iter().all(|&part| is_literal(module, part)),
            _ => false,
        }
    }
    let is_sure = matches!(call.at.inst.operands[1], gepard_ir::Value::Const(id) if is_literal(cx.module, id));
    let base = |kind: &&ConstKind| match kind {
        ConstKind::Expr { op: Op::Gep { .. } | Op::Cast(..), operands } => Some(&cx.module.consts[operands[0]].kind),
        _ => None,
    };
    let is_volatile = |id: InstId| matches!(&call.at.function.insts[id].op, Op::Load(access) if access.volatile);
    let is_open = !is_sure
        && !matches!(call.at.inst.operands[1], gepard_ir::Value::Inst(id) if is_volatile(id))
        && !matches!(std::iter::successors(constant(cx, call), base).last(), Some(ConstKind::Global(_)));
    [Scalar::number(if is_open { cx.choose(Choice::Other, 0, FALSE) } else { cx.g.bool(is_sure) }, FALSE)].into()
}

/// `None` if something looks at the saved state.
pub fn save_stack(cx: &mut Context, monitor: &Monitor, call: &Invocation) -> Option<Value> {
    for user in call.at.users() {
        match user.op {
            _ if cx.module.intrinsic(user) == Some(Intrinsic::StackRestore) => {}
            Op::Store(_) | Op::Phi { .. } => cx.doubt(TRUE, Approximation::SavedStackPointer),
            _ => return None,
        }
    }
    call.args.is_empty().then(|| [monitor.stack_state()].into())
}
