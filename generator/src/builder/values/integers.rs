//! Integer arithmetic and intrinsics.

use crate::builder::constants::numbers;
use crate::builder::core::{MIN_MAX, Ty, Val};
use crate::builder::operands::operators;
use crate::builder::{Builder, constants, operands, types};
use gepard_ir::BinaryOp::*;
use gepard_ir::{Intrinsic, Op};

pub fn with_constant(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let operand = b.value(ty, size);
    let op = match b.definition(operand).map(|inst| &inst.op) {
        Some(&Op::Binary(inner, _)) if b.dice.chance(25) => inner,
        _ => operators::int_operator(b),
    };
    operators::apply_constant(b, op, operand)
}

pub fn arithmetic(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let (left, right) = operands::pair(b, ty, size);
    operators::apply(b, operators::int_operator(b), left, right)
}

/// `size + 1` applications of one associative operator, or of it and its inverse.
pub fn chain(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let op = operators::safe_operator(b, ty);
    let links = b.dice.between(2, 4).min(size + 1);
    let mut result = b.value(ty, size + 1 - links);
    for _ in 0..links {
        let op = if op == Add && b.dice.chance(25) { Sub } else { op };
        let costly = matches!(op, Mul | FMul | FDiv) && !operators::afford_product(b, ty);
        let operand = if costly { constants::any(b, ty) } else { operands::value_or_constant(b, ty, 0) };
        let (left, right) = b.dice.swap(30, result, operand);
        result = b.binary(op, left, right);
    }
    result
}

#[derive(Clone, Copy)]
enum IntrinsicKind {
    MinMax,
    Saturating,
    WithPoisonFlag,
    OfBits,
    FunnelShift,
    WithOverflow,
    SaturatingShift,
    ThreeWay,
}

pub fn intrinsic(b: &mut Builder, ty: Ty, size: u32) -> Val {
    use {Intrinsic::*, IntrinsicKind::*};
    let dice = b.dice;
    let kind = dice.weighted(&[
        (8, MinMax),
        (4, Saturating),
        (4, WithPoisonFlag),
        (3, OfBits),
        (3, FunnelShift),
        (3, WithOverflow),
        (1, SaturatingShift),
        (1, ThreeWay),
    ]);
    let (intrinsic, arguments) = match kind {
        ThreeWay if SCmp.exists_in(b.version) && ty.bits() > 1 => {
            let (left, right) = operands::pair_or_constant(b, ty.with_bits(types::width(b)), size);
            (dice.pick(&[SCmp, UCmp]), vec![left, right])
        }
        MinMax | ThreeWay => {
            let (left, right) = operands::pair_or_constant(b, ty, size);
            (dice.pick(MIN_MAX), vec![left, right])
        }
        Saturating => {
            let (left, right) = operands::pair_or_constant(b, ty, size);
            (dice.pick(&[UAddSat, USubSat, SAddSat, SSubSat]), vec![left, right])
        }
        WithPoisonFlag => {
            let flag = b.int(Ty::BOOL, dice.below(2).into());
            (dice.pick(&[Abs, Abs, Ctlz, Cttz]), vec![b.value(ty, size), flag])
        }
        OfBits => {
            let has_byte_pairs = ty.bits().is_multiple_of(16);
            let choices: &[_] = if has_byte_pairs { &[Ctpop, BitReverse, BSwap] } else { &[Ctpop, BitReverse] };
            (dice.pick(choices), vec![b.value(ty, size)])
        }
        FunnelShift => {
            let (high, low) = operands::pair_or_constant(b, ty, size);
            let amount =
                if dice.chance(60) { constants::any_from(b, ty, numbers::amount) } else { operands::leaf(b, ty) };
            (dice.pick(&[FShl, FShr]), vec![high, if dice.chance(40) { high } else { low }, amount])
        }
        WithOverflow => return checked_arithmetic(b, ty, size),
        SaturatingShift => {
            let operand = b.value(ty, size);
            (dice.pick(&[UShlSat, SShlSat]), vec![operand, constants::any_from(b, ty, numbers::amount)])
        }
    };
    b.intrinsic(intrinsic, ty, &arguments)
}

/// The result or the overflow bit of a `with.overflow` intrinsic, or a choice by the one of the other.
fn checked_arithmetic(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let wants_bit = ty.bits() == 1;
    let number = if wants_bit { ty.with_bits(types::width(b)) } else { ty };
    let (left, right) = operands::pair_or_constant(b, number, size.saturating_sub(1));
    let all = {
        use Intrinsic::*;
        [UAddWithOverflow, SAddWithOverflow, USubWithOverflow, SSubWithOverflow, UMulWithOverflow, SMulWithOverflow]
    };
    let may_multiply = number.bits() <= 16 && operators::afford_product(b, number);
    let intrinsic = b.dice.pick(if may_multiply { &all } else { &all[..4] });
    let bit = ty.with_bits(1);
    let record = b.struct_of(&[number, bit]);
    let both = b.intrinsic(intrinsic, record, &[left, right]);
    let result = b.emit(Op::ExtractValue(vec![wants_bit.into()]), ty, &[both]);
    if wants_bit || b.dice.chance(40) {
        return result;
    }
    let overflow = b.emit(Op::ExtractValue(vec![1]), bit, &[both]);
    let fallback = operands::value_or_constant(b, ty, 0);
    b.select(overflow, fallback, result)
}
