//! The choice of a place in an object that has a shape, so that its accesses get `!tbaa`.

use super::{allocation, bulk, offsets, shapes};
use crate::builder::core::Ty;
use crate::builder::objects::{FieldId, Intent, Marks, Place, ShapeId};
use crate::builder::{Builder, types};
use gepard_ir::MetadataKind;

/// A field or an array element of type `ty`, in an object that has a shape.
pub fn place(b: &mut Builder, ty: Ty, intent: Intent) -> Place {
    let fields = b
        .state
        .objects
        .known()
        .filter(|place| place.allows(intent) && place.marks.field.is_some_and(|field| field.ty == ty));
    if let Some(place) = b.dice.any(fields).filter(|_| b.dice.chance(45)) {
        return place;
    }
    let counter = b.dice.recent(b.pool.counters.iter().copied()).filter(|_| b.dice.chance(30));
    let shape = if counter.is_some() { shapes::array_shape(b, ty) } else { shapes::with_field(b, ty) };
    let bytes = b.stride(b.state.shapes.ty(shape)) * counter.map_or(1, |counter| counter.greatest + 1);
    let suits = |place: &Place| place.allows(intent) && place.marks.shape == Some(shape) && place.after >= bytes;
    let known = b.dice.any(b.state.objects.known().filter(suits)).filter(|_| b.dice.chance(65));
    let object = known.unwrap_or_else(|| shaped_object(b, shape, bytes, intent));
    let object = counter.map_or(object, |counter| offsets::indexed(b, object, ty, counter));
    let place = field_of(b, object, shape, ty);
    b.state.objects.offer(place);
    place
}

pub fn field_of(b: &mut Builder, object: Place, shape: ShapeId, ty: Ty) -> Place {
    let fields = b.state.shapes.fields(shape);
    let index = b.dice.any((0..fields.len()).filter(|&index| fields[index].ty == ty)).unwrap_or(0);
    let place = offsets::at(b, object, fields[index].offset as i64);
    Place { marks: Marks { field: Some(FieldId { ty, shape, index }), ..Marks::default() }, ..place }
}

fn shaped_object(b: &mut Builder, shape: ShapeId, bytes: u64, intent: Intent) -> Place {
    let object = allocation::new_object(b, bytes, intent);
    b.state.objects.give_shape(object.pointer, shape);
    Place { marks: Marks { shape: Some(shape), ..object.marks }, ..object }
}

/// Assigns one struct to another, as C does: by a copy that lists the fields.
pub fn assign_struct(b: &mut Builder) {
    let shape = shapes::with_field(b, types::stored_type(b));
    let bytes = b.stride(b.state.shapes.ty(shape));
    let known = b.dice.any(b.state.objects.known().filter(|it| it.marks.shape == Some(shape) && it.writable));
    let first = known.unwrap_or_else(|| shaped_object(b, shape, bytes, Intent::Write));
    let second = shaped_object(b, shape, bytes, Intent::Write);
    let (to, from) = b.dice.swap(50, first, second);
    let copy = bulk::copy_bytes(b, to, from, bytes);
    let node = shapes::field_list(b, shape);
    b.attach(copy, MetadataKind::TbaaStruct, node);
}
