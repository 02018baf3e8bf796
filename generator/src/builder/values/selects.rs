//! Selects.

use super::conditions;
use crate::builder::core::{Ty, Val};
use crate::builder::operands::{comparisons, operators, variants};
use crate::builder::{Builder, constants, operands};

pub fn select(b: &mut Builder, ty: Ty, size: u32) -> Val {
    if ty.is_number() && b.dice.chance(45) {
        return of_comparison(b, ty, size);
    }
    let (for_condition, for_arms) = b.dice.split(size);
    let shape = if b.dice.chance(70) { ty.with_bits(1) } else { Ty::BOOL };
    let condition = b.value(shape, for_condition);
    let (first, second) = b.dice.split(for_arms);
    let then = operands::value_or_constant(b, ty, first);
    let otherwise =
        if b.dice.chance(30) { variants::sibling(b, then, second) } else { operands::value_or_constant(b, ty, second) };
    b.select(condition, then, otherwise)
}

/// A select whose arms are made from what its condition compares: minima, absolute values, saturation and the
/// special cases that an arm may not need.
pub fn of_comparison(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let (left, right) = operands::pair_or_constant(b, ty, size.saturating_sub(2));
    let condition =
        if b.dice.chance(30) { comparisons::test_of(b, left) } else { comparisons::compare(b, left, right) };
    let right = conditions::compared_values(b, condition).map_or(right, |(_, right)| right);
    let mut arm = |own: Val| match b.dice.below(10) {
        0..=3 => own,
        4 => conditions::nearby(b, own),
        5 => constants::any(b, ty),
        6 if ty.is_int() => operators::some_negation(b, left, 30),
        7 => operators::combine(b, left, right),
        8 => variants::operand_of(b, left),
        _ => variants::value_from(b, left),
    };
    let then = arm(left);
    let otherwise = arm(right);
    let (then, otherwise) = b.dice.swap(50, then, otherwise);
    b.select(condition, then, otherwise)
}
