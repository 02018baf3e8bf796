//! Comparing values at hand.

use super::operators;
use crate::builder::constants::numbers;
use crate::builder::core::{NO_FLAGS, Val};
use crate::builder::{Builder, constants};
use gepard_ir::IntPredicate::{self, *};
use gepard_ir::{BinaryOp, FloatPredicate, Op};

pub fn predicate(b: &Builder) -> IntPredicate {
    b.dice.pick(&[Eq, Eq, Eq, Ne, Ne, Ult, Ult, Ugt, Ugt, Slt, Slt, Sgt, Sgt, Ule, Uge, Sle, Sge])
}

pub fn compare(b: &mut Builder, left: Val, right: Val) -> Val {
    if left.ty.is_float() { fcmp(b, left, right) } else { b.icmp(predicate(b), left, right) }
}

fn fcmp(b: &mut Builder, left: Val, right: Val) -> Val {
    let predicate = b.dice.pick(&FloatPredicate::ALL[1..15]);
    b.flagged(Op::FCmp(predicate, NO_FLAGS), left.ty.with_bits(1), &[left, right])
}

/// A comparison of `operand` with a constant: often of its sign, of some bits, or of a range.
pub fn test_of(b: &mut Builder, operand: Val) -> Val {
    let ty = operand.ty;
    let (predicate, operand, number) = match b.dice.below(if ty.is_int() { 12 } else { 1 }) {
        7 => (Slt, operand, 0),
        8 => (Sgt, operand, -1),
        9 => (b.dice.pick(&[Eq, Ne]), operand, 0),
        10 => (b.dice.pick(&[Eq, Ne]), operators::apply_constant(b, BinaryOp::And, operand), 0),
        11 => {
            (b.dice.pick(&[Ult, Ugt]), operators::apply_constant(b, BinaryOp::Add, operand), numbers::any(b, ty.bits()))
        }
        _ => {
            let constant = constants::any(b, ty);
            let (left, right) = b.dice.swap(4, operand, constant);
            return compare(b, left, right);
        }
    };
    let constant = b.int(ty, number);
    b.icmp(predicate, operand, constant)
}
