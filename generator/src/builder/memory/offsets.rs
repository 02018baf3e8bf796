//! From one place to another in the same object.

use crate::builder::Builder;
use crate::builder::core::{Bounded, NO_FLAGS, Ty};
use crate::builder::objects::{Marks, Place};
use crate::builder::operands::{geps, operators};
use crate::dialect::some_flags;
use gepard_ir::{Flags, Op};

pub fn at(b: &mut Builder, base: Place, offset: i64) -> Place {
    if offset == 0 {
        return base;
    }
    Place {
        pointer: geps::spell_offset(b, base.pointer, offset, Some(inside_flags(b, offset))),
        before: base.before.saturating_add_signed(offset),
        after: base.after.saturating_add_signed(-offset),
        align: aligned(base.align, offset.unsigned_abs()),
        marks: Marks::default(),
        ..base
    }
}

pub fn indexed(b: &mut Builder, base: Place, ty: Ty, index: Bounded) -> Place {
    let Bounded { value: index, greatest } = index;
    let widen = index.ty.bits() < b.index_type().bits() && b.dice.chance(40);
    let index = if widen { b.cast(operators::extension(b), index, b.index_type()) } else { index };
    let stride = b.stride(ty);
    Place {
        pointer: geps::emit(b, ty, &[base.pointer, index], Some(inside_flags(b, stride as i64))),
        // A parameter's object is as large as the program needs.
        after: base.after.saturating_sub(stride * greatest).max(stride.min(base.after)),
        align: aligned(base.align, stride),
        marks: Marks::default(),
        ..base
    }
}

/// Flags that hold for a step of `offset` bytes inside an object.
fn inside_flags(b: &Builder, offset: i64) -> Flags {
    let allowed = Op::Gep { source: b.function.ret, flags: NO_FLAGS, in_range: None }.allowed_flags(b.version);
    some_flags(b.dice, if offset < 0 { allowed - Flags::NUW } else { allowed }, 55)
}

/// The alignment that is left after adding a multiple of `step`.
pub fn aligned(align: u64, step: u64) -> u64 {
    1 << (align | step).trailing_zeros()
}
