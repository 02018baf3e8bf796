//! Fills and copies as effects.

use super::{access, allocation, bulk, offsets, places};
use crate::builder::core::Ty;
use crate::builder::objects::Intent;
use crate::builder::{Builder, types, unknown};
use gepard_ir::Intrinsic;

/// A `memset`, or the stores that could become one.
pub fn fill_somewhere(b: &mut Builder) {
    if b.dice.chance(25) {
        let ty = Ty::int(b.dice.pick(&[32, 8, 16]));
        let value = b.int(ty, b.dice.pick(&[0, 0, -1]));
        for place in places::neighbours(b, ty, b.dice.between(2, 4).into(), Intent::Write) {
            access::store(b, value, place);
        }
        return;
    }
    let bytes = bulk::some_length(b);
    let place = places::for_bytes(b, bytes, Intent::Write, 0);
    let length = bulk::length(b, bytes);
    bulk::fill(b, place, length);
}

pub fn transfer(b: &mut Builder) {
    let bytes = bulk::some_length(b);
    let from = places::for_bytes(b, bytes, Intent::Read, 0);
    let to = places::for_bytes(b, bytes, Intent::Write, if b.dice.chance(80) { from.objects } else { 0 });
    if b.dice.chance(20) {
        let ty = types::type_holding(b, 1);
        if b.extent(ty) <= bytes {
            let value = access::load(b, ty, from);
            return access::store(b, value, to);
        }
    }
    let length = bulk::length(b, bytes);
    bulk::copy(b, to, from, length);
}

/// Fills a temporary, perhaps does something else, and passes some of the temporary on.
pub fn relay(b: &mut Builder, size: u32) {
    let ty = types::type_holding(b, bulk::some_length(b));
    let temporary = allocation::alloca(b, ty);
    let marked = b.dice.chance(25);
    if marked {
        bulk::lifetime_marker(b, Intrinsic::LifetimeStart, temporary);
    }
    b.scoped(|b| {
        if b.dice.chance(55) {
            let from = places::for_bytes(b, temporary.after, Intent::Read, 0);
            bulk::copy_bytes(b, temporary, from, temporary.after);
            b.state.objects.offer(temporary);
        } else {
            allocation::initialize(b, temporary, ty);
        }
        if b.dice.chance(45) {
            b.effect(size.saturating_sub(3).min(2));
        }
        if b.dice.chance(20) {
            return unknown::pass_by_value(b, temporary, ty);
        }
        let skipped = if b.dice.chance(25) { b.dice.below(temporary.after as u32).into() } else { 0 };
        let bytes = (temporary.after - skipped).min(if b.dice.chance(30) { bulk::some_length(b) } else { u64::MAX });
        let from = offsets::at(b, temporary, skipped as i64);
        let to = places::for_bytes(b, bytes, Intent::Write, temporary.objects);
        bulk::copy_bytes(b, to, from, bytes);
    });
    if marked {
        bulk::lifetime_marker(b, Intrinsic::LifetimeEnd, temporary);
    }
}
