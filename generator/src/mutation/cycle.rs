//! Mutations that make a value depend on itself. An analysis that follows operands has to notice, or it reasons from
//! the first round alone, or never ends.

use super::find::Use;
use super::{edit, find};
use crate::builder::core::{NO_FLAGS, Ty};
use crate::builder::{Builder, constants, operands};
use gepard_ir::{BinaryOp, Inst, IntPredicate, Op, Value};

/// An instruction, and the position of one of its variable operands that has the type of its result.
fn repeatable(b: &Builder) -> Option<(Inst, Use)> {
    let at = find::some_use(b, |at| {
        let user = &b.function.insts[at.user];
        let is_alike = b.plain_type(user.ty) == Some(at.old.ty) && !matches!(at.old.value, Value::Const(_));
        is_alike && (b.is_ordinary(user) || matches!(user.op, Op::Gep { .. }))
    })?;
    let Inst { op, ty, operands, .. } = b.function.insts[at.user].clone();
    Some((Inst::new(op, ty, operands), at))
}

/// Applies an instruction to its own result, in a loop of one to four rounds.
pub fn repeat(b: &mut Builder) -> Option<()> {
    let (mut inst, at) = repeatable(b)?;
    edit::rebuild(b, at.user, |b, _| {
        let any = operands::parameter(b, Ty::BYTE);
        let zero = b.int(Ty::BYTE, 0);
        let rounds = b.exact_with(BinaryOp::And, any, 3);
        let entry = b.block;
        let body = b.new_block();
        let exit = b.new_block();
        b.jump(body);
        b.enter(body);
        let start = if b.dice.chance(35) { constants::any(b, at.old.ty) } else { at.old };
        let left = b.phi(&[(entry, rounds)]);
        let carried = b.phi(&[(entry, start)]);
        inst.operands[at.position] = carried.value;
        let next = b.append(inst, at.old.ty);
        let fewer = b.exact_with(BinaryOp::Add, left, -1);
        let goes_on = b.emit(Op::ICmp(IntPredicate::Ne, NO_FLAGS), Ty::BOOL, &[left, zero]);
        b.add_incoming(left, body, fewer);
        b.add_incoming(carried, body, next);
        b.fork(goes_on, body, exit);
        b.enter(exit);
        Some(if b.dice.chance(30) { carried } else { next })
    })
}

/// Lets an operand also come from a block that nothing reaches, where an instruction may be its own operand.
pub fn add_dead_code(b: &mut Builder) -> Option<()> {
    let (mut inst, at) = repeatable(b)?;
    edit::rebuild_use(b, at, |b| {
        let live = b.block;
        let dead = b.new_block();
        let join = b.new_block();
        b.jump(join);
        b.enter(dead);
        inst.operands[at.position] = Value::Inst(b.function.insts.next_key());
        let circular = b.append(inst, at.old.ty);
        b.jump(join);
        b.enter(join);
        Some(b.phi(&[(live, at.old), (dead, circular)]))
    })
}
