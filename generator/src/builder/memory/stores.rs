//! Stores as effects: alone, overlapping, and side by side.

use super::{access, bulk, offsets, places};
use crate::builder::core::{Ty, Val};
use crate::builder::objects::Intent;
use crate::builder::operands::{operators, variants};
use crate::builder::{Builder, operands, types};
use crate::features::Trait;
use gepard_ir::BinaryOp;

pub fn somewhere(b: &mut Builder, size: u32) {
    let ty = match b.dice.below(12) {
        0 if b.features.has(Trait::Punning) => Ty::PTR,
        1 => types::type_holding(b, 1),
        _ => types::stored_type(b),
    };
    let place = places::for_type(b, ty, Intent::Write);
    if ty.is_number() && b.dice.chance(20) {
        let old = access::load(b, ty, place);
        let new = if b.dice.chance(20) { old } else { variants::value_from(b, old) };
        return access::store(b, new, place);
    }
    let size = if ty.is_number() { b.dice.between(0, size) } else { 0 };
    access::store_new(b, ty, place, size);
}

/// Two writes to the same few bytes, each to all of them or to a part, with perhaps something between.
pub fn overwrite(b: &mut Builder) {
    let bytes = b.dice.pick(&[8, 4, 16, 8, 2, 32]);
    let whole = places::for_bytes(b, bytes, Intent::Write, 0);
    for first in [true, false] {
        let part = bytes / b.dice.pick(&[1, 1, 2, 2, 4]).min(bytes);
        let offset = part * u64::from(b.dice.below((bytes / part) as u32));
        let place = offsets::at(b, whole, offset as i64);
        if part > 8 || b.dice.chance(25) {
            bulk::fill_bytes(b, place, part);
        } else {
            access::store_new(b, Ty::int(part as u32 * 8), place, 0);
        }
        if first && b.dice.chance(35) {
            b.effect(2);
        }
    }
}

/// Computes the same thing for each of a few neighbouring elements, with an odd one now and then.
pub fn adjacent(b: &mut Builder) {
    let ty = types::stored_type(b).element();
    let count = if ty.bits() == 64 || b.instruction_count() > 8 { 2 } else { b.dice.pick(&[4, 4, 2]) };
    let sources = places::neighbours(b, ty, count, Intent::Read);
    let mut elements: Vec<Val> = sources.iter().map(|&place| access::load(b, ty, place)).collect();
    if b.dice.chance(15) {
        elements.reverse();
    }
    let op = if ty.is_int() { operators::int_operator(b) } else { operators::float_operator(b) };
    let shared = b.dice.chance(30).then(|| operands::variable(b, ty));
    for element in &mut elements {
        let op = if ty.is_int() && b.dice.chance(8) { b.dice.pick(&[BinaryOp::Sub, BinaryOp::Shl]) } else { op };
        let operand = match shared {
            Some(shared) if matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::And | BinaryOp::Xor) => shared,
            _ => operators::right_constant(b, op, ty),
        };
        *element = b.binary(op, *element, operand);
    }
    let in_place = sources[0].writable && b.dice.chance(60);
    let targets = if in_place { sources } else { places::neighbours(b, ty, count, Intent::Write) };
    for (value, place) in elements.into_iter().zip(targets) {
        access::store(b, value, place);
    }
}
