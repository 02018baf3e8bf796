//! Shapes that programmers write and that folds therefore look for. Each is built with random flags, operators and
//! constants, so that near misses, on which a fold must not fire, are as common as exact matches.

use crate::builder::constants::numbers;
use crate::builder::core::{Ty, Val};
use crate::builder::memory::{access, places};
use crate::builder::objects::Intent;
use crate::builder::operands::{comparisons, operators};
use crate::builder::{Builder, constants, operands, types};
use crate::features::Form;
use gepard_ir::BinaryOp::{self, *};
use gepard_ir::{CastOp, IntPredicate, Intrinsic};

pub fn idiom(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let x = b.value(ty, size.saturating_sub(2));
    idiom_on(b, x)
}

pub fn idiom_on(b: &mut Builder, x: Val) -> Val {
    let ty = x.ty;
    match b.dice.below(12) {
        0 | 1 => undone(b, x),
        2 => rotation(b, x),
        3 => masked_merge(b, x),
        4 => with_own_neighbour(b, x),
        5 => with_sign(b, x),
        6 => with_variable_mask(b, x),
        7 => with_extended_condition(b, x),
        8 => absorbed(b, x),
        9 => clamped(b, x),
        _ => {
            let negated = operators::some_negation(b, x, 60);
            let mut other = operands::value_or_constant(b, ty, 0);
            if b.dice.chance(30) {
                other = operators::some_negation(b, other, 60);
            }
            operators::combine(b, negated, other)
        }
    }
}

/// An operation followed by its inverse, by the same or a related operand.
fn undone(b: &mut Builder, x: Val) -> Val {
    const INVERSES: &[(BinaryOp, BinaryOp)] =
        &[(Shl, LShr), (Shl, AShr), (Shl, LShr), (Add, Sub), (Xor, Xor), (Or, And), (Mul, UDiv), (Mul, SDiv)];
    let (first, second) = b.dice.pick(if x.ty.bits() <= 16 { INVERSES } else { &INVERSES[..6] });
    let by = if b.dice.chance(40) && (first != Mul || operators::afford_product(b, x.ty)) {
        operands::parameter(b, x.ty)
    } else {
        operators::right_constant(b, second, x.ty)
    };
    let again = if b.dice.chance(65) { by } else { operators::right_constant(b, second, x.ty) };
    let (first, second) = b.dice.swap(50, first, second);
    let done = b.binary(first, x, by);
    let undone = b.binary(second, done, again);
    if b.dice.chance(25) { operators::combine(b, x, undone) } else { undone }
}

fn rotation(b: &mut Builder, x: Val) -> Val {
    let width = i128::from(x.ty.bits());
    let other = if b.dice.chance(60) { x } else { operands::leaf(b, x.ty) };
    let (up, down) = if b.dice.chance(50) {
        let amount = numbers::amount(b, x.ty.bits());
        (b.int(x.ty, amount), b.int(x.ty, (width - amount - b.dice.pick(&[0, 0, 0, 1])) % width))
    } else {
        let amount = operands::variable(b, x.ty);
        let total = b.int(x.ty, b.dice.pick(&[width, width, width - 1, 0]));
        let rest = b.binary(Sub, total, amount);
        (operators::as_amount(b, amount), operators::as_amount(b, rest))
    };
    let (up, down) = b.dice.swap(50, up, down);
    let high = b.binary(Shl, x, up);
    let low = b.binary(LShr, other, down);
    b.binary(b.dice.pick(&[Or, Or, Add, Xor]), high, low)
}

fn masked_merge(b: &mut Builder, x: Val) -> Val {
    let mask = operands::value_or_constant(b, x.ty, 0);
    let other = operands::leaf(b, x.ty);
    let inverse = operators::not(b, mask);
    let inner = b.dice.pick(&[And, And, Or]);
    let kept = b.binary(inner, x, mask);
    let rest = b.binary(inner, other, inverse);
    operators::combine(b, kept, rest)
}

/// The tricks that isolate or clear low bits, such as `x & (x - 1)`.
fn with_own_neighbour(b: &mut Builder, x: Val) -> Val {
    let neighbour = match b.dice.below(3) {
        0 => operators::negative(b, x),
        _ => b.binary_with(Add, x, b.dice.pick(&[-1, -1, 1])),
    };
    let x = if b.dice.chance(20) { operators::not(b, x) } else { x };
    b.binary(b.dice.pick(&[And, And, Or, Xor]), neighbour, x)
}

fn with_sign(b: &mut Builder, x: Val) -> Val {
    let sign = b.binary_with(b.dice.pick(&[AShr, AShr, LShr]), x, (x.ty.bits() - 1).into());
    let other = if b.dice.chance(60) { x } else { operands::value_or_constant(b, x.ty, 0) };
    let once = operators::combine(b, other, sign);
    if b.dice.chance(50) { operators::combine(b, once, sign) } else { once }
}

fn with_variable_mask(b: &mut Builder, x: Val) -> Val {
    let (op, start) = b.dice.pick(&[(Shl, 1), (Shl, 1), (Shl, -1), (LShr, -1)]);
    let start = b.int(x.ty, start);
    let amount = operands::variable(b, x.ty);
    let mut mask = b.binary(op, start, amount);
    if b.dice.chance(50) {
        mask = b.binary_with(b.dice.pick(&[Add, Xor]), mask, -1);
    }
    operators::apply(b, if b.dice.chance(50) { And } else { operators::int_operator(b) }, x, mask)
}

fn with_extended_condition(b: &mut Builder, x: Val) -> Val {
    let condition = if b.dice.chance(60) { comparisons::test_of(b, x) } else { b.value(x.ty.with_bits(1), 1) };
    let extended = b.cast(operators::extension(b), condition, x.ty);
    operators::combine(b, x, extended)
}

/// `(x op y) op x`.
fn absorbed(b: &mut Builder, x: Val) -> Val {
    let y = operands::value_or_constant(b, x.ty, 0);
    let inner = operators::combine(b, x, y);
    let other = if b.dice.chance(40) { operators::combine(b, x, y) } else { b.dice.pick(&[x, y]) };
    operators::combine(b, inner, other)
}

fn clamped(b: &mut Builder, x: Val) -> Val {
    use IntPredicate::*;
    let signed = b.dice.chance(60);
    let bounds = if signed {
        [(Intrinsic::SMin, Slt), (Intrinsic::SMax, Sgt)]
    } else {
        [(Intrinsic::UMin, Ult), (Intrinsic::UMax, Ugt)]
    };
    let (first, second) = b.dice.swap(50, bounds[0], bounds[1]);
    [first, second].into_iter().fold(x, |value, (intrinsic, predicate)| {
        let bound = constants::any(b, x.ty);
        if b.dice.chance(50) {
            return b.intrinsic(intrinsic, x.ty, &[value, bound]);
        }
        let inside = b.icmp(predicate, b.dice.pick(&[value, value, x]), bound);
        b.select(inside, value, bound)
    })
}

/// Operands cast to another width, a little arithmetic there, and a cast back.
pub fn widened(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let bits = ty.bits();
    let doubled = if bits <= 32 { bits * 2 } else { types::other_width(b, bits) };
    let work = ty.with_bits(if b.dice.chance(60) { doubled } else { types::other_width(b, bits) });
    let extension = operators::extension(b);
    let start = b.value(ty, size.saturating_sub(3));
    let mut result = b.resize(start, work, extension);
    for _ in 0..b.dice.between(1, 2) {
        result = if b.dice.chance(50) {
            operators::apply_constant(b, operators::int_operator(b), result)
        } else {
            let other = operands::leaf(b, ty);
            let other = b.resize(other, work, if b.dice.chance(85) { extension } else { operators::extension(b) });
            operators::apply(b, operators::int_operator(b), result, other)
        };
    }
    b.resize(result, ty, extension)
}

/// Two halves, extended, shifted and joined. From memory they are neighbours, in either order.
pub fn pieces(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let half = ty.with_bits(ty.bits() / 2);
    let has_memory = b.features.forms.iter().any(|&(_, form)| form == Form::Load);
    let (low, high) = if has_memory && half.fills_bytes() && !half.is_vector() {
        let places = places::neighbours(b, half, 2, Intent::Read);
        let first = access::load(b, half, places[0]);
        let second = access::load(b, half, places[1]);
        b.dice.swap(40, first, second)
    } else {
        operands::pair(b, half, size.saturating_sub(3))
    };
    let low = b.cast(CastOp::ZExt, low, ty);
    let high = b.cast(CastOp::ZExt, high, ty);
    let amount = if b.dice.chance(85) { half.bits().into() } else { numbers::amount(b, ty.bits()) };
    let high = b.binary_with(Shl, high, amount);
    b.binary(b.dice.pick(&[Or, Or, Or, Add]), high, low)
}
