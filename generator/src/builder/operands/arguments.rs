//! Pointer parameters, and the objects behind them.

use crate::builder::constants::globals;
use crate::builder::core::Ty;
use crate::builder::objects::{Intent, Place};
use crate::builder::{Builder, Role, promises};
use crate::features::Trait;
use gepard_ir::{Attribute, AttributeKind, Attributes};

/// How many bytes an access may assume behind a parameter. Smaller objects make it UB on those inputs only.
const ARGUMENT_BYTES: u64 = 1024;

/// The least that a helper may assume behind a pointer parameter.
const HELPER_BYTES: u64 = 16;

/// An object of the caller's that has at least `bytes` bytes; a global if no parameter can be added.
pub fn object(b: &mut Builder, bytes: u64) -> Place {
    let align = b.dice.pick(if b.role == Role::Helper { &[8, 4] } else { &[8, 4, 16] });
    pointer_parameter(b, Ty::PTR, bytes, align)
}

pub fn pointer_parameter(b: &mut Builder, ty: Ty, bytes: u64, align: u64) -> Place {
    if b.signature_is_fixed {
        let ty = b.array_of(Ty::BYTE, bytes.max(8));
        return globals::define(b, ty, Intent::Write).place;
    }
    let rate = b.features.rates.attribute;
    let bytes = if b.role == Role::Helper { bytes.max(HELPER_BYTES) } else { bytes.max(ARGUMENT_BYTES) };
    let mut attributes = promises::value_attributes(b, ty, b.features.rates.noundef);
    if b.dice.chance(rate) {
        attributes.0.push(Attribute::Int(AttributeKind::Align, align));
    }
    if b.dice.chance(rate * 2) {
        let kind = b.dice.pick(&[
            AttributeKind::Dereferenceable,
            AttributeKind::Dereferenceable,
            AttributeKind::DereferenceableOrNull,
        ]);
        attributes.0.push(Attribute::Int(kind, b.dice.pick(&[16, 8, 4, 32]).min(bytes)));
    }
    if b.features.has(Trait::Restrict) && b.dice.chance(60) {
        attributes.0.push(Attribute::Flag(AttributeKind::NoAlias));
    }
    let pointer = b.add_param(ty, attributes);
    let before = if b.role != Role::Helper && b.dice.chance(10) { 8 } else { 0 };
    let place = Place { before, external: true, ..b.state.objects.create(pointer, bytes, align) };
    b.state.objects.add_outer(place);
    place
}

/// The function's own copy of a caller's object.
pub fn by_value_object(b: &mut Builder, ty: Ty) -> Place {
    let align = b.dice.pick(&[8, 4]);
    let attributes =
        vec![Attribute::Type(AttributeKind::ByVal, b.intern(ty)), Attribute::Int(AttributeKind::Align, align)];
    let pointer = b.add_param(Ty::PTR, Attributes(attributes));
    let bytes = b.stride(ty);
    let place = b.state.objects.create(pointer, bytes, align);
    b.state.objects.add_outer(place);
    place
}
