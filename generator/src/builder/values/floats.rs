//! Floating point. Multiplication, division and square roots are slow to solve, so a program has few of them.

use super::selects;
use crate::builder::core::{Kind, NO_FLAGS, Ty, Val};
use crate::builder::operands::{comparisons, operators};
use crate::builder::{Builder, constants, operands, types};
use crate::features::Form;
use gepard_ir::{CastOp, FloatKind, Intrinsic, Op};

pub fn arithmetic(b: &mut Builder, ty: Ty, size: u32, form: Form) -> Val {
    match b.dice.below(10) {
        0 | 1 => {
            let operand = b.value(ty, size);
            return b.flagged(Op::FNeg(NO_FLAGS), ty, &[operand]);
        }
        2 | 3 => return intrinsic(b, ty, size),
        4 => return selects::of_comparison(b, ty, size),
        _ => {}
    }
    let op = operators::float_operator(b);
    let (left, right) = if form == Form::WithConstant {
        (b.value(ty, size), constants::any(b, ty))
    } else {
        operands::pair(b, ty, size)
    };
    let (left, right) = b.dice.swap(25, left, right);
    b.binary(op, left, right)
}

pub fn intrinsic(b: &mut Builder, ty: Ty, size: u32) -> Val {
    use Intrinsic::*;
    let dice = b.dice;
    match dice.below(16) {
        0..=2 => {
            let (magnitude, sign) = operands::pair(b, ty, size);
            b.intrinsic(CopySign, ty, &[magnitude, sign])
        }
        3..=6 => {
            let intrinsic = dice.pick(&[MinNum, MaxNum, Minimum, Maximum]);
            let (left, right) = operands::pair_or_constant(b, ty, size);
            b.intrinsic(intrinsic, ty, &[left, right])
        }
        7 | 8 => unary(b, dice.pick(&[Floor, Ceil, Trunc, Rint, NearbyInt, Round, RoundEven]), ty, size),
        9 if ty.bits() <= 32 && b.state.hard_budget.spend() => unary(b, Sqrt, ty, size),
        10 if ty.bits() <= 16 && b.state.hard_budget.spend() => {
            let (left, right) = operands::pair_or_constant(b, ty, size);
            let addend = operands::value_or_constant(b, ty, 0);
            b.intrinsic(dice.pick(&[Fma, FMulAdd]), ty, &[left, right, addend])
        }
        _ => unary(b, FAbs, ty, size),
    }
}

fn unary(b: &mut Builder, intrinsic: Intrinsic, ty: Ty, size: u32) -> Val {
    let operand = b.value(ty, size);
    b.intrinsic(intrinsic, ty, &[operand])
}

pub fn conversion(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let other = if ty.bits() == 32 { b.dice.pick(&[FloatKind::Half, FloatKind::Double]) } else { FloatKind::Float };
    let (op, from) = match b.dice.below(7) {
        0 | 1 => (CastOp::SiToFp, Kind::Int(types::width(b))),
        2 => (CastOp::UiToFp, Kind::Int(types::width(b))),
        3 | 4 => (CastOp::BitCast, Kind::Int(ty.bits())),
        _ => (if other.bits() < ty.bits() { CastOp::FpExt } else { CastOp::FpTrunc }, Kind::Float(other)),
    };
    let operand = b.value(ty.with(from), size);
    b.cast(op, operand, ty)
}

pub fn int_from_float(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let float = ty.with(Kind::Float(b.features.float.unwrap_or(FloatKind::Half)));
    let operand = b.value(float, size);
    match b.dice.below(6) {
        0..=2 if ty.bits() == 1 => {
            let classes = b.int(Ty::int(32), b.dice.bits(10) as i128);
            b.intrinsic(Intrinsic::IsFpClass, ty, &[operand, classes])
        }
        _ if ty.bits() == 1 => comparisons::test_of(b, operand),
        0 | 1 => {
            let bits = b.cast(CastOp::BitCast, operand, ty.with_bits(float.bits()));
            b.resize(bits, ty, operators::extension(b))
        }
        2 => b.intrinsic(b.dice.pick(&[Intrinsic::FpToSiSat, Intrinsic::FpToUiSat]), ty, &[operand]),
        _ => b.cast(b.dice.pick(&[CastOp::FpToSi, CastOp::FpToUi]), operand, ty),
    }
}
