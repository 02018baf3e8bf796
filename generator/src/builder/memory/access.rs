//! Loads and stores at a given place.

use super::shapes;
use crate::builder::core::{Ty, Val};
use crate::builder::objects::Place;
use crate::builder::{Builder, Role, operands, promises};
use crate::features::Trait;
use gepard_ir::AtomicOrdering::{self, *};
use gepard_ir::{Access, Atomic, Op};

pub fn load(b: &mut Builder, ty: Ty, place: Place) -> Val {
    let access = kind(b, ty, place, AtomicOrdering::Acquire);
    let load = b.emit(Op::Load(access), ty, &[place.pointer]);
    shapes::mark(b, load, ty, place);
    if place.external && b.role != Role::Helper || b.dice.chance(15) && ty != Ty::PTR {
        promises::annotate_load(b, load);
    }
    load
}

pub fn store(b: &mut Builder, value: Val, place: Place) {
    let access = kind(b, value.ty, place, AtomicOrdering::Release);
    let store = b.emit(Op::Store(access), Ty::VOID, &[value, place.pointer]);
    shapes::mark(b, store, value.ty, place);
}

/// Stores a new value of about `size` instructions.
pub fn store_new(b: &mut Builder, ty: Ty, place: Place, size: u32) {
    let value = operands::value_or_constant(b, ty, size);
    store(b, value, place);
}

/// How to load or store a `ty`. `strong` is the ordering that only this one of the two may have.
fn kind(b: &mut Builder, ty: Ty, place: Place, strong: AtomicOrdering) -> Access {
    let natural = b.extent(ty).next_power_of_two();
    let align = b.dice.pick(&[natural, natural, natural, natural, 1, 16]).min(place.align);
    let may_be_atomic = ty.is_number() && !ty.is_vector() && u64::from(ty.bits()) == natural * 8 && align >= natural;
    let is_atomic = may_be_atomic && b.features.has(Trait::Atomics) && b.dice.chance(35);
    let atomic =
        if is_atomic { ordered(b.dice.pick(&[Unordered, Unordered, Monotonic, strong, SeqCst])) } else { None };
    Access { align: Some(align), volatile: is_volatile(b), atomic }
}

pub fn is_volatile(b: &Builder) -> bool {
    b.features.has(Trait::Volatile) && b.dice.chance(25)
}

pub fn ordered(ordering: AtomicOrdering) -> Option<Box<Atomic>> {
    Some(Box::new(Atomic { ordering, sync_scope: None }))
}
