//! Values that are read from memory.

use super::{access, allocation, places};
use crate::builder::core::{Kind, Ty, Val};
use crate::builder::objects::Intent;
use crate::builder::operands::{operators, variants};
use crate::builder::{Builder, blocks};
use crate::features::Trait;

/// A value read from memory, perhaps after effects that use up `size`.
pub fn loaded(b: &mut Builder, ty: Ty, size: u32) -> Val {
    if size >= 2 && ty.is_number() && b.dice.chance(60) {
        let first = loaded(b, ty, 0);
        let second = b.value(ty, size - 1);
        return operators::combine(b, first, second);
    }
    b.effects(size.saturating_sub(1));
    if ty.is_int() && (!ty.fills_bytes() || b.dice.chance(20)) {
        let stored = ty.with_bits(b.dice.pick(&[8, 16, 32, 64]));
        let place = places::for_type(b, stored, Intent::Read);
        let whole = access::load(b, stored, place);
        return b.resize(whole, ty, operators::extension(b));
    }
    if !is_storable(b, ty) {
        return through_variable(b, ty, size);
    }
    let place = places::for_type(b, ty, Intent::Read);
    access::load(b, ty, place)
}

/// Whether `ty` may share its bytes with other types.
fn is_storable(b: &mut Builder, ty: Ty) -> bool {
    match ty.kind {
        Kind::Aggregate(_) => b.members(ty).into_iter().all(|member| is_storable(b, member.ty)),
        Kind::Ptr => b.features.has(Trait::Punning),
        _ => ty.fills_bytes(),
    }
}

/// A local variable that is set, perhaps set again on some paths, and read.
pub fn through_variable(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let variable = allocation::alloca(b, ty);
    let (first, second) = b.dice.split(size.saturating_sub(3));
    if !(b.features.has(Trait::Uninitialized) && b.dice.chance(50)) {
        access::store_new(b, ty, variable, first);
    }
    let update = |b: &mut Builder| {
        if b.dice.chance(50) {
            return access::store_new(b, ty, variable, second);
        }
        let old = access::load(b, ty, variable);
        let new = variants::value_from(b, old);
        access::store(b, new, variable);
    };
    if b.dice.chance(75) {
        let condition = b.value(Ty::BOOL, 1);
        blocks::when(b, condition, update);
    }
    access::load(b, ty, variable)
}
