//! Conditions: comparisons, comparisons related to earlier ones, and logic over them.

use crate::Profile;
use crate::builder::core::{Kind, NO_FLAGS, Ty, Val};
use crate::builder::operands::{comparisons, geps, operators, variants};
use crate::builder::{Builder, constants, operands, types};
use crate::features::Trait;
use gepard_ir::IntPredicate::*;
use gepard_ir::{BinaryOp, ConstKind, Op, Value};

/// An `i1`, or a vector of them, of about `size` instructions, at least one.
pub fn condition(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let rest = size.saturating_sub(1);
    if rest >= 2 && b.dice.chance(30) {
        return logic(b, ty, rest);
    }
    if b.dice.chance(if b.features.has(Trait::Related) { 60 } else { 15 })
        && let Some(&earlier) = b.dice.recent(b.pool.values.iter().filter(|value| compares(b, **value, ty)))
    {
        return related_comparison(b, earlier);
    }
    comparison(b, ty, rest)
}

fn compares(b: &Builder, value: Val, ty: Ty) -> bool {
    value.ty == ty && b.definition(value).is_some_and(|inst| matches!(inst.op, Op::ICmp(..) | Op::FCmp(..)))
}

/// A comparison of operands that have about `size` instructions.
pub fn comparison(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let pointers = match b.features.profile {
        Profile::Gep => 75,
        Profile::Memory | Profile::Constexpr => 8,
        _ => 0,
    };
    let compared =
        if !ty.is_vector() && b.dice.chance(pointers) { Ty::PTR } else { ty.with(types::scalar_type(b).kind) };
    let (left, right) = match b.dice.below(10) {
        0..=4 if compared.is_number() => {
            let operand = b.value(compared, size);
            return comparisons::test_of(b, operand);
        }
        5 | 6 if size >= 2 => {
            let left = b.value(compared, size - 1);
            (left, variants::sibling(b, left, 0))
        }
        7 if size >= 1 => {
            let left = b.value(compared, size);
            let right = variants::operand_of(b, left);
            b.dice.swap(30, left, right)
        }
        _ => operands::pair(b, compared, size),
    };
    comparisons::compare(b, left, right)
}

pub fn compared_values(b: &Builder, comparison: Val) -> Option<(Val, Val)> {
    let inst = b.definition(comparison).filter(|inst| matches!(inst.op, Op::ICmp(..) | Op::FCmp(..)))?;
    Some((b.typed(inst.operands[0]), b.typed(inst.operands[1])))
}

/// A comparison that `earlier` may decide: of the same operands, of nearby ones, or of one of them and a third.
pub fn related_comparison(b: &mut Builder, earlier: Val) -> Val {
    let Some((left, right)) = compared_values(b, earlier) else { return comparison(b, earlier.ty, 0) };
    let (left, right) = match b.dice.below(8) {
        0 | 1 => b.dice.swap(30, left, right),
        2 | 3 => (left, nearby(b, right)),
        4 => (nearby(b, left), right),
        5 => (variants::operand_of(b, left), nearby(b, right)),
        6 => (operands::leaf(b, left.ty), right),
        _ => (left, operands::value_or_constant(b, left.ty, 0)),
    };
    match b.definition(earlier).map(|inst| &inst.op) {
        Some(&Op::ICmp(predicate, _)) if b.dice.chance(60) => {
            let family = match predicate {
                Eq | Ne => [Eq, Ne, Ule, Sge],
                Ult | Ule | Ugt | Uge => [Ult, Ule, Ugt, Uge],
                Slt | Sle | Sgt | Sge => [Slt, Sle, Sgt, Sge],
            };
            b.icmp(b.dice.pick(&family), left, right)
        }
        _ => comparisons::compare(b, left, right),
    }
}

/// `value` plus or minus a little.
pub fn nearby(b: &mut Builder, value: Val) -> Val {
    let step = b.dice.pick(&[1, -1, 1, -1, 2, -2]);
    match (value.value, value.ty.kind) {
        (_, Kind::Ptr) => geps::step(b, value, 0),
        (Value::Const(id), _) => match &b.module.consts[id].kind {
            ConstKind::Int(number) => b.int(value.ty, number.to_i128().unwrap_or(0).wrapping_add(step)),
            _ => constants::any(b, value.ty),
        },
        (_, Kind::Int(_)) => b.binary_with(b.dice.pick(&[BinaryOp::Add, BinaryOp::Add, BinaryOp::Sub]), value, step),
        _ => b.emit(Op::FNeg(NO_FLAGS), value.ty, &[value]),
    }
}

/// Two conditions, joined bitwise or by a select, which does not pass on the second one's poison.
fn logic(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let (first, second) = b.dice.split(size - 2);
    let left = b.value(ty, first + 1);
    let mut right = match b.dice.below(10) {
        0..=4 if second < 3 => related_comparison(b, left),
        5 => variants::sibling(b, left, second),
        _ => b.value(ty, second + 1),
    };
    if b.dice.chance(10) {
        right = operators::not(b, right);
    }
    match b.dice.below(9) {
        0 | 1 => {
            let no = b.int(ty, 0);
            b.select(left, right, no)
        }
        2 | 3 => {
            let yes = b.int(ty, 1);
            b.select(left, yes, right)
        }
        4 | 5 => b.binary(BinaryOp::And, left, right),
        6 | 7 => b.binary(BinaryOp::Or, left, right),
        _ => b.binary(BinaryOp::Xor, left, right),
    }
}

/// A value of `ty` that depends on an operand of `comparison`, so that knowing the outcome helps.
pub fn value_from_compared(b: &mut Builder, comparison: Val, ty: Ty) -> Option<Val> {
    let (left, _) = compared_values(b, comparison)?;
    let convertible = left.ty.is_int() && ty.is_int() && left.ty.lanes == ty.lanes;
    if left.ty != ty && !convertible {
        return None;
    }
    let derived = if b.dice.chance(25) { left } else { variants::value_from(b, left) };
    Some(if convertible { b.resize(derived, ty, operators::extension(b)) } else { derived })
}
