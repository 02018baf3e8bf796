//! Constant expressions whose value LLVM cannot know, in the forms that each version allows.
//!
//! A fold that takes any constant assumes that work on it is free. On the address of a global it is not: the work
//! becomes an instruction or a larger expression, which another fold may move back.

use super::numbers::DrawNumber;
use super::{globals, numbers};
use crate::builder::core::{Kind, NO_FLAGS, Ty};
use crate::builder::{Builder, types};
use gepard_ir::{BinaryOp, CastOp, ConstId, ConstKind, Feature, Flags, IntPredicate, Op};

/// An opaque integer, float or pointer.
pub fn scalar(b: &mut Builder, ty: Ty) -> ConstId {
    nested(b, ty, b.dice.weighted(&[(13, 0), (5, 1), (2, 2)]))
}

/// A vector that is opaque as a whole, so that not even its lanes can be told apart.
pub fn vector(b: &mut Builder, ty: Ty) -> ConstId {
    let bits = ty.bits() * ty.lanes.unwrap_or(1);
    cast(b, CastOp::BitCast, Ty::int(bits), ty, 0)
}

fn nested(b: &mut Builder, ty: Ty, depth: u32) -> ConstId {
    match ty.kind {
        Kind::Float(_) if has_all_expressions(b) && b.dice.chance(50) => {
            let op = b.dice.pick(&[CastOp::SiToFp, CastOp::UiToFp]);
            cast(b, op, Ty::int(types::width(b)), ty, depth)
        }
        Kind::Float(kind) => cast(b, CastOp::BitCast, Ty::int(kind.bits()), ty, depth),
        Kind::Int(_) if depth == 0 => cast(b, CastOp::PtrToInt, Ty::PTR, ty, b.dice.below(8) / 7),
        Kind::Int(_) => integer(b, ty, depth - 1),
        _ if depth == 0 => globals::address(b),
        _ if depth >= 2 && b.dice.chance(30) => cast(b, CastOp::IntToPtr, b.address_type(), ty, depth - 1),
        _ => gep(b, depth - 1),
    }
}

/// Whether nearly every instruction is also a constant expression.
fn has_all_expressions(b: &Builder) -> bool {
    b.version.has(Feature::SelectExpression)
}

fn expression(b: &mut Builder, op: Op, ty: Ty, operands: Vec<ConstId>) -> ConstId {
    b.constant_id(ty, ConstKind::Expr { op, operands })
}

fn cast(b: &mut Builder, op: CastOp, from: Ty, to: Ty, depth: u32) -> ConstId {
    let operand = nested(b, from, depth);
    expression(b, Op::Cast(op, NO_FLAGS), to, vec![operand])
}

fn integer(b: &mut Builder, ty: Ty, depth: u32) -> ConstId {
    let all = has_all_expressions(b);
    let other = Ty::int(types::other_width(b, ty.bits()));
    match b.dice.below(8) {
        0 | 1 if other.bits() > ty.bits() => cast(b, CastOp::Trunc, other, ty, depth),
        0 | 1 if all => cast(b, b.dice.pick(&[CastOp::ZExt, CastOp::SExt]), other, ty, depth),
        2..=5 if all && ty == Ty::BOOL => {
            let compared = if b.dice.chance(50) { Ty::PTR } else { other };
            let operands = vec![nested(b, compared, depth), nested(b, compared, depth)];
            expression(b, Op::ICmp(b.dice.pick(IntPredicate::ALL), NO_FLAGS), ty, operands)
        }
        2 if all => {
            let condition = nested(b, Ty::BOOL, depth);
            let operands = vec![condition, plain_or_opaque(b, ty, numbers::any), b.int_id(ty, 0)];
            expression(b, Op::Select(NO_FLAGS), ty, operands)
        }
        3 => cast(b, CastOp::PtrToInt, Ty::PTR, ty, depth + 1),
        _ => arithmetic(b, ty, depth),
    }
}

fn arithmetic(b: &mut Builder, ty: Ty, depth: u32) -> ConstId {
    use BinaryOp::*;
    // Those that LLVM dropped first come last.
    let operators = [Add, Sub, Xor, Mul, Shl, And, Or, LShr, AShr];
    let count = match () {
        () if has_all_expressions(b) => operators.len(),
        () if b.version.has(Feature::ShlAndCompareExpressions) => 5,
        () if b.version.has(Feature::MulExpression) => 4,
        () => 3,
    };
    let op = b.dice.pick(&operators[..count]);
    let number = if matches!(op, Shl | LShr | AShr) { numbers::amount } else { numbers::any };
    let inner = nested(b, ty, depth);
    let other = plain_or_opaque(b, ty, number);
    let (left, right) = b.dice.swap(if op == Sub { 50 } else { 10 }, inner, other);
    let mut op = Op::Binary(op, NO_FLAGS);
    if matches!(op, Op::Binary(Add | Sub | Mul, _)) {
        b.redraw_flags(&mut op, ty);
    }
    expression(b, op, ty, vec![left, right])
}

fn plain_or_opaque(b: &mut Builder, ty: Ty, number: DrawNumber) -> ConstId {
    if b.dice.chance(30) {
        return nested(b, ty, 0);
    }
    let number = number(b, ty.bits());
    b.int_id(ty, number)
}

/// An offset from a global, or from null, which is how a size is spelled without a data layout.
fn gep(b: &mut Builder, depth: u32) -> ConstId {
    let from_null = b.dice.chance(20);
    let base = if from_null { b.constant_id(Ty::PTR, ConstKind::Zero) } else { nested(b, Ty::PTR, depth) };
    let source = types::object_type(b, 1);
    let index_type = types::some_index_type(b);
    let index = if b.dice.chance(25) { numbers::any(b, index_type.bits()) } else { b.dice.pick(&[1, 0, -1, 2]) };
    let mut operands = vec![base, b.int_id(index_type, index)];
    let members = b.members(source).len() as u32;
    if members > 0 && b.dice.chance(60) {
        operands.push(b.int_id(Ty::int(32), b.dice.below(members).into()));
    }
    let flags = if !from_null && index == 0 && b.dice.chance(50) { Flags::INBOUNDS } else { NO_FLAGS };
    let source = b.intern(source);
    expression(b, Op::Gep { source, flags, in_range: None }, Ty::PTR, operands)
}
