//! Mutations inside one instruction: its flags, its operator and the order of its operands.

use super::{edit, find};
use crate::builder::Builder;
use crate::builder::core::PureIntrinsic;
use crate::builder::operands::operators;
use crate::dialect::{exact_flags, normalized};
use gepard_ir::{BinaryOp, CastOp, Flags, FloatPredicate, Inst, IntPredicate, Op};

/// Toggles one flag, sets all of them, or does the like all over the function.
pub fn change_flags(b: &mut Builder) -> Option<()> {
    for _ in 0..b.dice.pick(&[1, 1, 1, 2, 4]) {
        let id = find::some_inst(b, |inst| !exact_flags(&b.module, inst, b.version).is_empty())?;
        let possible = exact_flags(&b.module, &b.function.insts[id], b.version);
        let one = b.dice.pick(&possible.iter().collect::<Vec<_>>());
        let flags = b.function.insts[id].op.flags_mut()?;
        *flags = normalized(if b.dice.chance(15) { *flags | possible } else { *flags ^ one });
    }
    Some(())
}

pub fn change_predicate(b: &mut Builder) -> Option<()> {
    let id = find::some_inst(b, |inst| matches!(inst.op, Op::ICmp(..) | Op::FCmp(..)))?;
    match &mut b.function.insts[id].op {
        Op::ICmp(predicate, _) => {
            let any = b.dice.pick(IntPredicate::ALL);
            let old = *predicate;
            *predicate = b.dice.pick(&[any, any, old.inverse(), old.swapped(), old.inverse().swapped()]);
        }
        Op::FCmp(predicate, _) => *predicate = b.dice.pick(&FloatPredicate::ALL[1..15]),
        _ => {}
    }
    Some(())
}

/// Changes an operator, mostly to a relative, and now and then wherever it occurs.
pub fn change_operator(b: &mut Builder) -> Option<()> {
    let id = find::some_inst(b, |inst| {
        !relatives(&inst.op).is_empty() || PureIntrinsic::called_by(&b.module, inst).is_some()
    })?;
    let inst = b.function.insts[id].clone();
    if let Some(old) = PureIntrinsic::called_by(&b.module, &inst) {
        let new = b.dice.pick(old.family);
        let ty = b.describe(inst.ty);

        return edit::rebuild(b, id, |b, operands| Some(b.intrinsic(new, ty, &operands[1..])));
    }
    let is_integer = b.module.types.int_bits(inst.ty).is_some();
    let new = match inst.op {
        Op::Binary(..) if is_integer && b.dice.chance(30) => Op::Binary(operators::int_operator(b), Flags::empty()),
        _ => b.dice.any(relatives(&inst.op).into_iter())?,
    };
    let allowed = new.allowed_flags(b.version);
    let everywhere = b.dice.chance(25);
    for (other, Inst { op, .. }) in &mut b.function.insts {
        if other == id || everywhere && op.keyword() == inst.op.keyword() {
            let kept = op.flags() & allowed;
            *op = new.clone();
            *op.flags_mut()? = kept;
        }
    }
    Some(())
}

/// The other operations that a fold for `op` is likely to be written for as well.
fn relatives(op: &Op) -> Vec<Op> {
    use {BinaryOp::*, CastOp::*};
    const OPERATORS: &[&[BinaryOp]] =
        &[&[Add, Sub, Mul], &[And, Or, Xor], &[Shl, LShr, AShr], &[UDiv, SDiv, URem, SRem], &[FAdd, FSub, FMul, FDiv]];
    const CASTS: &[&[CastOp]] = &[&[ZExt, SExt], &[UiToFp, SiToFp], &[FpToUi, FpToSi]];
    fn others<T: Copy + PartialEq>(groups: &[&[T]], one: T) -> impl Iterator<Item = T> {
        let group = groups.iter().filter(move |group| group.contains(&one));
        group.flat_map(|group| group.iter().copied()).filter(move |other| *other != one)
    }
    match *op {
        Op::Binary(op, _) => others(OPERATORS, op).map(|op| Op::Binary(op, Flags::empty())).collect(),
        Op::Cast(op, _) => others(CASTS, op).map(|op| Op::Cast(op, Flags::empty())).collect(),
        _ => Vec::new(),
    }
}

pub fn change_mask(b: &mut Builder) -> Option<()> {
    let id = find::some_inst(b, |inst| matches!(inst.op, Op::ShuffleVector(_)))?;
    let choices = 2 * b.plain(b.function.insts[id].operands[0])?.ty.lanes?;
    let Op::ShuffleVector(mask) = &mut b.function.insts[id].op else { return None };
    let lane = b.dice.below(mask.len() as u32) as usize;
    mask[lane] = b.dice.chance(65).then(|| b.dice.below(choices));
    Some(())
}

pub fn commute(b: &mut Builder) -> Option<()> {
    let positions = |inst: &Inst| match inst.op {
        Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) | Op::ShuffleVector(_) => Some((0, 1)),
        Op::Select(_) => Some((1, 2)),
        _ => PureIntrinsic::called_by(&b.module, inst).filter(|intrinsic| intrinsic.variables() >= 2).map(|_| (1, 2)),
    };
    let id = find::some_inst(b, |inst| positions(inst).is_some() || matches!(inst.op, Op::CondBr { .. }))?;
    let swapped = positions(&b.function.insts[id]);
    match (&mut b.function.insts[id], swapped) {
        (Inst { op: Op::CondBr { then, otherwise }, .. }, _) => std::mem::swap(then, otherwise),
        (inst, Some((first, second))) => inst.operands.swap(first, second),
        (_, None) => return None,
    }
    Some(())
}
