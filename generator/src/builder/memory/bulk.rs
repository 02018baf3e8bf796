//! Calls of `memcpy`, `memmove`, `memset` and the lifetime markers for given places.

use super::access;
use crate::builder::core::{Ty, Val};
use crate::builder::objects::Place;
use crate::builder::{Builder, operands};
use gepard_ir::{Attribute, AttributeKind, BinaryOp, Feature, Intrinsic};

pub fn some_length(b: &Builder) -> u64 {
    b.dice.pick(&[8, 4, 16, 8, 4, 12, 2, 1, 3, 6, 24])
}

/// Mostly `bytes` itself; sometimes a variable that is no greater.
pub fn length(b: &mut Builder, bytes: u64) -> Val {
    if !b.dice.chance(8) {
        return b.int(length_type(b), bytes.into());
    }
    let length = operands::variable(b, length_type(b));
    b.exact_with(BinaryOp::And, length, bytes.into())
}

fn length_type(b: &Builder) -> Ty {
    Ty::int(b.index_type().bits().max(32))
}

pub fn fill_bytes(b: &mut Builder, place: Place, bytes: u64) {
    let length = b.int(length_type(b), bytes.into());
    fill(b, place, length);
}

pub fn fill(b: &mut Builder, place: Place, length: Val) {
    let byte = if b.dice.chance(50) { b.int(Ty::BYTE, 0) } else { operands::value_or_constant(b, Ty::BYTE, 0) };
    memory_intrinsic(b, Intrinsic::MemSet, &[place], byte, length);
}

pub fn copy_bytes(b: &mut Builder, to: Place, from: Place, bytes: u64) -> Val {
    let length = b.int(length_type(b), bytes.into());
    copy(b, to, from, length)
}

pub fn copy(b: &mut Builder, to: Place, from: Place, length: Val) -> Val {
    let intrinsic =
        if to.objects & from.objects != 0 || b.dice.chance(20) { Intrinsic::MemMove } else { Intrinsic::MemCpy };
    memory_intrinsic(b, intrinsic, &[to, from], from.pointer, length)
}

fn memory_intrinsic(b: &mut Builder, intrinsic: Intrinsic, places: &[Place], middle: Val, length: Val) -> Val {
    let volatile = b.int(Ty::BOOL, access::is_volatile(b).into());

    let arguments = [places[0].pointer, middle, length, volatile];
    let call = b.intrinsic(intrinsic, Ty::VOID, &arguments);
    let stated = b.dice.chance(70);
    if let Some(call) = b.call_mut(call).filter(|_| stated) {
        for (attributes, place) in call.args.iter_mut().zip(places) {
            attributes.0.push(Attribute::Int(AttributeKind::Align, place.align));
        }
    }
    call
}

pub fn lifetime_marker(b: &mut Builder, marker: Intrinsic, place: Place) {
    let size = b.int(Ty::int(64), place.after.into());
    let is_unsized = b.version.has(Feature::UnsizedLifetime);
    let arguments: &[Val] = if is_unsized { &[place.pointer] } else { &[size, place.pointer] };
    b.intrinsic(marker, Ty::VOID, arguments);
}
