//! Address arithmetic that is never dereferenced, so any index and any flag will do.

use crate::builder::core::{Ty, Val};
use crate::builder::operands::{comparisons, geps, operators, variants};
use crate::builder::{Builder, operands};
use crate::features::Trait;
use gepard_ir::{BinaryOp, CastOp, Feature, Intrinsic};

/// A pointer whose operands have about `size` instructions.
pub fn address(b: &mut Builder, size: u32) -> Val {
    if b.features.has(Trait::Punning) && b.dice.chance(25) {
        let number = int_from_pointer(b, b.address_type(), size.saturating_sub(1));
        let number = if b.dice.chance(60) { variants::value_from(b, number) } else { number };
        return b.cast(CastOp::IntToPtr, number, Ty::PTR);
    }
    let for_index = if b.dice.chance(50) { b.dice.between(0, size.min(3)) } else { 0 };
    let base = b.value(Ty::PTR, size - for_index);
    if b.dice.chance(3) {
        let mask = b.int(b.index_type(), -1 << b.dice.between(1, 4));
        return b.intrinsic(Intrinsic::PtrMask, Ty::PTR, &[base, mask]);
    }
    geps::step(b, base, for_index)
}

/// An address, the distance between two, or how they compare.
pub fn int_from_pointer(b: &mut Builder, ty: Ty, size: u32) -> Val {
    if ty.bits() == 1 || size >= 2 && b.dice.chance(35) {
        let (left, right) = operands::pair(b, Ty::PTR, size);
        let outcome = comparisons::compare(b, left, right);
        return b.resize(outcome, ty, operators::extension(b));
    }
    let exact = if b.dice.chance(60) { b.address_type() } else { ty };
    let number = if size >= 2 && b.dice.chance(70) {
        let (left, right) = operands::pair(b, Ty::PTR, size - 1);
        let left = b.cast(CastOp::PtrToInt, left, exact);
        let right = b.cast(CastOp::PtrToInt, right, exact);
        b.binary(BinaryOp::Sub, left, right)
    } else {
        let pointer = b.value(Ty::PTR, size);
        if b.version.has(Feature::PtrToAddr) && b.dice.chance(10) {
            b.cast(CastOp::PtrToAddr, pointer, b.index_type())
        } else {
            b.cast(CastOp::PtrToInt, pointer, exact)
        }
    };
    b.resize(number, ty, operators::extension(b))
}
