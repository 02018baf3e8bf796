//! Stores through a pointer field, which is then advanced.

use super::{access, fields, offsets, shapes};
use crate::builder::core::Ty;
use crate::builder::objects::{Place, ShapeId};
use crate::builder::operands::arguments;
use crate::builder::{Builder, types};

/// A function's struct with a pointer field.
#[derive(Clone, Copy)]
pub struct Cursor {
    object: Place,
    shape: ShapeId,
}

fn cursor(b: &mut Builder) -> Cursor {
    if let Some(cursor) = b.state.cursor {
        return cursor;
    }
    let shape = shapes::with_field(b, Ty::PTR);
    let object = arguments::object(b, 32);
    // No other access may read its pointer as a number.
    b.state.objects.withhold_last_outer();
    *b.state.cursor.insert(Cursor { object, shape })
}

/// `*s->next++ = value`. Only the tags say that the store does not hit the field that points to it.
pub fn write_through(b: &mut Builder, size: u32) {
    let Cursor { object, shape } = cursor(b);
    let field = fields::field_of(b, object, shape, Ty::PTR);
    let ty = types::stored_type(b).element();
    let pointer = access::load(b, Ty::PTR, Place { external: false, ..field });
    let target = Place { pointer, before: 0, after: b.stride(ty), align: 1, ..object };
    let element = shapes::array_shape(b, ty);
    let tagged = fields::field_of(b, target, element, ty);
    let advances_first = b.dice.chance(50);
    for advances in [advances_first, !advances_first] {
        if advances {
            let next = offsets::at(b, target, target.after as i64);
            access::store(b, next.pointer, field);
        } else {
            access::store_new(b, ty, tagged, size.min(1));
        }
    }
}
