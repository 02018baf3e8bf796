//! Mutations of what is done with a function's result. A user that demands only some of its bits, lanes or classes
//! lets a pass rewrite all that computes it.

use super::{edit, find};
use crate::builder::core::{Kind, NO_FLAGS, Ty, Val};
use crate::builder::operands::{comparisons, operators};
use crate::builder::values::vectors;
use crate::builder::{Builder, constants, operands, types};
use gepard_ir::{Attributes, BinaryOp, CastOp, ConstKind, IntPredicate, Intrinsic, Op};

/// Puts a new operation after the only result, whose type may change with it.
pub fn consume_result(b: &mut Builder) -> Option<()> {
    let returns = b.function.instructions().filter(|(_, inst)| inst.op == Op::Ret).count();
    let at = find::some_use(b, |at| b.function.insts[at.user].op == Op::Ret && at.old.ty.is_number())?;
    edit::rebuild_use(b, at, |b| {
        let new = consumer_of(b, at.old);
        if new.ty != at.old.ty {
            b.function.ret = b.intern(new.ty);
            b.function.ret_attributes = Attributes::default();
        }
        (new.ty == at.old.ty || returns == 1 && !b.signature_is_fixed).then_some(new)
    })
}

fn consumer_of(b: &mut Builder, old: Val) -> Val {
    let ty = old.ty;
    match (b.dice.below(10), ty.lanes) {
        (0, Some(_)) => vectors::extract(b, old),
        (1 | 2, Some(lanes)) => {
            let mask = (0..lanes).map(|_| b.dice.chance(80).then(|| b.dice.below(lanes))).collect();
            let nothing = b.of_kind(ty, ConstKind::Poison);
            b.emit(Op::ShuffleVector(mask), ty, &[old, nothing])
        }
        (0..=3, _) if ty.bits() > 1 => comparisons::test_of(b, old),
        (0..=3, _) => {
            let (then, otherwise) = operands::pair_or_constant(b, ty.with_bits(types::width(b)), 0);
            b.select(old, then, otherwise)
        }
        (4, _) if ty.bits() > 1 => {
            let input = operands::variable(b, ty);
            comparisons::compare(b, old, input)
        }
        (5 | 6, _) if ty.is_int() => {
            b.resize(old, ty.with_bits(types::other_width(b, ty.bits())), operators::extension(b))
        }
        (7, _) if ty.is_int() => operators::apply_constant(b, b.dice.pick(&[BinaryOp::And, BinaryOp::LShr]), old),
        (5, _) => b.cast(CastOp::BitCast, old, ty.with(Kind::Int(ty.bits()))),
        (6, _) => b.flagged(Op::FNeg(NO_FLAGS), ty, &[old]),
        (7, _) => b.intrinsic(Intrinsic::FAbs, ty, &[old]),
        _ => with_special_case(b, old),
    }
}

/// A select that treats one value of an input apart. A pass drops it if the other arm gives the same there, and must
/// then also drop the flags that are poison there.
fn with_special_case(b: &mut Builder, usual: Val) -> Val {
    let ty = usual.ty;
    let inputs = b.pool.params.iter().filter(|param| param.ty.is_number() && param.ty.lanes == ty.lanes);
    let input = b.dice.any(inputs).and_then(|input| b.plain(input.value)).unwrap_or(usual);
    let condition = match input.ty {
        Ty { kind: Kind::Int(bits), .. } => {
            let special = b.int(input.ty, b.dice.pick(&[0, 0, -1, 1, 1 << (bits - 1), !(-1 << (bits - 1))]));
            b.icmp(IntPredicate::Eq, input, special)
        }
        _ => comparisons::test_of(b, input),
    };
    let then = match b.dice.below(4) {
        0 => operands::variable(b, ty),
        1 | 2 if ty.is_int() => b.int(ty, b.dice.pick(&[0, 0, -1, 1, 1 << (ty.bits() - 1)])),
        _ => constants::any(b, ty),
    };
    b.select(condition, then, usual)
}
