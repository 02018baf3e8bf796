//! The choice of a place. Objects are few and accesses stay near their start, so accesses of different types keep
//! overlapping.

use super::offsets::aligned;
use super::{access, allocation, fields, offsets};
use crate::builder::core::{Bounded, Kind, Ty};
use crate::builder::objects::{Intent, Marks, Place};
use crate::builder::{Builder, blocks, operands, types};
use crate::features::Trait;
use gepard_ir::{BinaryOp, CastOp};

/// Constant offsets stay within this many bytes of a known pointer.
const NEAR: u64 = 12;

/// Where to access a `ty`.
pub fn for_type(b: &mut Builder, ty: Ty, intent: Intent) -> Place {
    if b.features.has(Trait::Typed) && ty.is_number() && ty.fills_bytes() && b.dice.chance(85) {
        return fields::place(b, ty, intent);
    }
    if let Some(&counter) = b.dice.recent(b.pool.counters.iter())
        && b.dice.chance(55)
    {
        return element(b, ty, counter, intent);
    }
    let bytes = b.extent(ty);
    for_bytes(b, bytes, intent, 0)
}

pub fn for_bytes(b: &mut Builder, bytes: u64, intent: Intent, avoided_objects: u64) -> Place {
    let base = base_place(b, bytes, intent, avoided_objects);
    let room = base.after - bytes;
    let place = match b.dice.below(20) {
        0..=9 => return base,
        10..=15 => {
            let step = if b.dice.chance(75) { aligned(8, bytes) } else { 1 };
            let back = base.before.min(NEAR) / step;
            let forth = room.min(NEAR) / step;
            let steps = i64::from(b.dice.between(0, (back + forth) as u32)) - back as i64;
            offsets::at(b, base, steps * step as i64)
        }
        16 | 17 if room > 0 => {
            let ty = if room >= bytes && bytes.is_power_of_two() && bytes <= 8 {
                Ty::int(bytes as u32 * 8)
            } else {
                Ty::BYTE
            };
            let greatest = if room >= 3 * b.stride(ty) { 3 } else { 1 };
            let index = operands::variable(b, Ty::int(types::width(b).max(8)));
            let index = b.exact_with(BinaryOp::And, index, greatest.into());
            offsets::indexed(b, base, ty, Bounded { value: index, greatest })
        }
        18 => {
            let other = base_place(b, bytes, intent, avoided_objects | base.objects);
            if other.pointer.ty == base.pointer.ty { either(b, base, other) } else { other }
        }
        19 if b.features.has(Trait::Spaces) => {
            let other = if base.pointer.ty == Ty::PTR { Ty::of(Kind::Far(1)) } else { Ty::PTR };
            Place { pointer: b.cast(CastOp::AddrSpaceCast, base.pointer, other), ..base }
        }
        19 if b.features.has(Trait::Punning) => {
            let address = b.cast(CastOp::PtrToInt, base.pointer, b.address_type());
            Place { pointer: b.cast(CastOp::IntToPtr, address, Ty::PTR), ..base }
        }
        19 if b.dice.chance(50) => {
            let slot = allocation::alloca(b, Ty::PTR);
            access::store(b, base.pointer, slot);
            Place { pointer: access::load(b, Ty::PTR, slot), ..base }
        }
        _ => return base,
    };
    if place.pointer != base.pointer {
        b.state.objects.offer(place);
    }
    place
}

/// A place that exists already or a new object, with at least `bytes` bytes from its pointer on.
pub fn base_place(b: &mut Builder, bytes: u64, intent: Intent, avoided_objects: u64) -> Place {
    let fits = |place: &Place| place.after >= bytes && place.allows(intent) && place.objects & avoided_objects == 0;
    let another = b.dice.chance([100, 30, 12, 4].get(b.state.objects.count() as usize).copied().unwrap_or(0));
    match b.dice.recent(b.state.objects.known().filter(fits)) {
        Some(place) if !another => place,
        _ => allocation::new_object(b, bytes, intent),
    }
}

/// Element `index` of an array of `ty`.
fn element(b: &mut Builder, ty: Ty, index: Bounded, intent: Intent) -> Place {
    let bytes = b.stride(ty) * (index.greatest + 1);
    let base = base_place(b, bytes, intent, 0);
    offsets::indexed(b, base, ty, index)
}

/// One of two places, chosen by a select or a phi.
fn either(b: &mut Builder, first: Place, second: Place) -> Place {
    let condition = operands::variable(b, Ty::BOOL);
    let pointer = if b.dice.chance(60) {
        b.select(condition, first.pointer, second.pointer)
    } else {
        blocks::choose(b, condition, |_| first.pointer, |_| second.pointer)
    };
    Place {
        pointer,
        objects: first.objects | second.objects,
        before: first.before.min(second.before),
        after: first.after.min(second.after),
        align: first.align.min(second.align),
        writable: first.writable && second.writable,
        external: first.external && second.external,
        marks: Marks::default(),
    }
}

/// `count` consecutive elements.
pub fn neighbours(b: &mut Builder, ty: Ty, count: u64, intent: Intent) -> Vec<Place> {
    let stride = b.stride(ty);
    let base = base_place(b, stride * count, intent, 0);
    (0..count).map(|index| offsets::at(b, base, (index * stride) as i64)).collect()
}
