//! New objects, and their first contents.

use super::{access, bulk, offsets};
use crate::builder::constants::globals;
use crate::builder::core::{Kind, Ty, Val};
use crate::builder::objects::{Intent, Place};
use crate::builder::operands::arguments;
use crate::builder::{Builder, types};
use crate::features::Trait;
use gepard_ir::{Inst, Op, Value};

#[derive(Clone, Copy)]
enum Storage {
    Argument,
    Global,
    Stack,
}

/// A new, initialized object of at least `bytes` bytes.
pub fn new_object(b: &mut Builder, bytes: u64, intent: Intent) -> Place {
    let locals = if b.features.has(Trait::Locals) { 30 } else { 3 };
    let small = u32::from(bytes <= 32);
    match b.dice.weighted(&[(5, Storage::Argument), (2 * small, Storage::Global), (locals * small, Storage::Stack)]) {
        Storage::Argument if b.features.has(Trait::Spaces) && b.dice.chance(60) => {
            arguments::pointer_parameter(b, Ty::of(Kind::Far(1)), bytes, 8)
        }
        Storage::Argument => arguments::object(b, bytes),
        Storage::Global => {
            let ty = types::type_holding(b, bytes);
            globals::define(b, ty, intent).place
        }
        Storage::Stack => {
            let ty = types::type_holding(b, bytes);
            let place = stack_object(b, ty);
            initialize(b, place, ty);
            place
        }
    }
}

/// An initialized object that a helper may read and write.
pub fn object_to_lend(b: &mut Builder, bytes: u64, align: u64, avoided_objects: u64) -> Place {
    let fits = |place: &Place| {
        let is_large = place.after >= bytes && place.align >= align;
        is_large && place.writable && place.pointer.ty == Ty::PTR && place.objects & avoided_objects == 0
    };
    if let Some(place) = b.dice.recent(b.state.objects.known().filter(fits)).filter(|_| b.dice.chance(75)) {
        return place;
    }
    if !b.signature_is_fixed && b.dice.chance(if b.features.has(Trait::Locals) { 20 } else { 70 }) {
        return arguments::pointer_parameter(b, Ty::PTR, bytes, align);
    }
    let ty = b.array_of(Ty::int(32), bytes.div_ceil(4));
    let place = aligned_alloca(b, ty, align);
    initialize(b, place, ty);
    place
}

/// A place to read `bytes` from that needs no instructions.
pub fn outer_place(b: &mut Builder, bytes: u64) -> Place {
    let existing = b.dice.any(b.state.objects.outer().filter(|place| place.after >= bytes));
    existing.unwrap_or_else(|| arguments::object(b, bytes))
}

/// An uninitialized alloca that nothing else knows of.
pub fn alloca(b: &mut Builder, ty: Ty) -> Place {
    aligned_alloca(b, ty, b.dice.pick(&[8, 8, 4, 16, 1]))
}

pub fn aligned_alloca(b: &mut Builder, ty: Ty, align: u64) -> Place {
    let op = Op::Alloca { ty: b.intern(ty), align: Some(align), inalloca: false, swifterror: false };
    let inst = Inst::new(op, b.intern(Ty::PTR), []);
    let id = b.function.insts.push(inst);
    let entry = b.function.order[0];
    b.function.blocks[entry].insts.insert(0, id);
    let bytes = b.stride(ty);
    b.state.objects.create(Val { value: Value::Inst(id), ty: Ty::PTR }, bytes, align)
}

fn stack_object(b: &mut Builder, ty: Ty) -> Place {
    if !b.signature_is_fixed && b.dice.chance(8) {
        return arguments::by_value_object(b, ty);
    }
    alloca(b, ty)
}

/// Writes all of a new object, and offers it to later accesses.
pub fn initialize(b: &mut Builder, place: Place, ty: Ty) {
    let members = b.members(ty);
    let bytes = place.after;
    let tiled = members.iter().map(|member| b.extent(member.ty)).sum::<u64>() == bytes;
    match b.dice.below(8) {
        _ if b.pool.params.contains(&place.pointer) => return,
        _ if b.features.has(Trait::Uninitialized) && b.dice.chance(60) => {}
        0..=4 if members.is_empty() && b.extent(ty) == bytes => access::store_new(b, ty, place, 0),
        0..=2 if tiled && members.len() <= 3 && members.iter().all(|member| member.ty.is_number()) => {
            for member in members {
                let field = offsets::at(b, place, member.offset as i64);
                access::store_new(b, member.ty, field, 0);
            }
        }
        0..=4 if bytes <= 8 => access::store_new(b, Ty::int(bytes as u32 * 8), place, 0),
        0 | 5 | 6 => {
            let source = outer_place(b, bytes);
            bulk::copy_bytes(b, place, source, bytes);
        }
        _ => bulk::fill_bytes(b, place, bytes),
    }
    b.state.objects.offer(place);
}
