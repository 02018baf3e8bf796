//! Operands: values that exist already, and small ones that are made from them.

pub mod arguments;
pub mod comparisons;
pub mod geps;
pub mod operators;
pub mod variants;

use super::core::{Ty, Val};
use super::{Builder, constants, promises};
use crate::features::Trait;

/// A value that needs no new instruction.
pub fn leaf(b: &mut Builder, ty: Ty) -> Val {
    if b.dice.chance(if b.features.has(Trait::Constants) { 25 } else { 2 }) {
        return constants::any(b, ty);
    }
    variable(b, ty)
}

/// An earlier instruction or a parameter.
pub fn variable(b: &mut Builder, ty: Ty) -> Val {
    // In a loop, what does not depend on its phis is invariant and soon hoisted.
    let reuse = b.features.rates.reuse + if b.pool.counters.is_empty() { 0 } else { 30 };
    if b.dice.chance(reuse)
        && let Some(&earlier) = b.dice.recent(b.pool.values.iter().filter(|value| value.ty == ty))
    {
        return earlier;
    }
    parameter(b, ty)
}

pub fn parameter(b: &mut Builder, ty: Ty) -> Val {
    let existing = b.pool.params.iter().copied().filter(|param| param.ty == ty);
    let chances: &[u32] = if b.features.has(Trait::FewInputs) { &[100, 25] } else { &[100, 60, 25, 5] };
    let another = b.dice.chance(chances.get(existing.clone().count()).copied().unwrap_or(0));
    match b.dice.any(existing) {
        Some(param) if !another || b.signature_is_fixed => param,
        _ if ty == Ty::PTR => arguments::object(b, 1).pointer,
        _ if b.signature_is_fixed => {
            let alike = b.pool.params.iter().filter(|param| param.ty.is_int() && param.ty.lanes == ty.lanes);
            match b.dice.any(alike).filter(|_| ty.is_int()) {
                Some(&param) => b.resize(param, ty, operators::extension(b)),
                None => constants::any(b, ty),
            }
        }
        _ => {
            let attributes = promises::value_attributes(b, ty, b.features.rates.noundef);
            b.add_param(ty, attributes)
        }
    }
}

/// Two values of about `size` instructions together.
pub fn pair(b: &mut Builder, ty: Ty, size: u32) -> (Val, Val) {
    let (first, second) = b.dice.split(size);
    let first = b.value(ty, first);
    let mut second = b.value(ty, second);
    // An operation on a value and itself is folded at once, so one more try is worth it.
    if first == second {
        second = leaf(b, ty);
    }
    (first, second)
}

/// Like `value`, but often a constant if it is small.
pub fn value_or_constant(b: &mut Builder, ty: Ty, size: u32) -> Val {
    if size == 0 && b.dice.chance(50) { constants::any(b, ty) } else { b.value(ty, size) }
}

/// Two operands, the second often a constant.
pub fn pair_or_constant(b: &mut Builder, ty: Ty, size: u32) -> (Val, Val) {
    if b.dice.chance(50) { (b.value(ty, size), constants::any(b, ty)) } else { pair(b, ty, size) }
}
