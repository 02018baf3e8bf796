//! Calls of unknown functions, for their results or for their effects.

use super::unwind;
use crate::Profile;
use crate::builder::core::{Ty, Val};
use crate::builder::memory::{access, places};
use crate::builder::objects::Intent;
use crate::builder::operands::arguments;
use crate::builder::{Builder, promises, types, unknown};

pub fn result(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let argument = match b.dice.below(3) {
        _ if b.state.objects.count() > 0 && b.dice.chance(60) => {
            Some(places::for_type(b, Ty::BYTE, Intent::Read).pointer)
        }
        0 if size == 0 => None,
        _ => Some(b.value(types::scalar_type(b), size)),
    };
    let result = unknown::call(b, "get", ty, argument.as_slice());
    let attributes = promises::value_attributes(b, ty, b.features.rates.noundef);
    if let Some(call) = b.call_mut(result) {
        call.ret = attributes;
    }
    unwind::perhaps_invoked(b, result)
}

pub fn observe(b: &mut Builder, size: u32) {
    let ty = match b.dice.below(4) {
        0 => Ty::BOOL,
        1 | 2 if b.features.profile == Profile::Gep => Ty::PTR,
        _ => types::number_type(b),
    };
    let value = b.value(ty, size.max(1));
    call_for_effect(b, "use", &[value]);
}

/// Lets a pointer escape, or lends it to an unknown function.
pub fn pass_pointer(b: &mut Builder) {
    let ty = types::type_holding(b, 1);
    let bytes = b.stride(ty);
    if b.dice.chance(20) {
        let place = places::for_bytes(b, bytes, Intent::Read, 0);
        return unknown::pass_by_value(b, place, ty);
    }
    let pointer = places::for_type(b, Ty::BYTE, Intent::Read).pointer;
    match b.dice.below(8) {
        0 => call_for_effect(b, "clobber", &[]),
        1 => {
            let slot = arguments::object(b, 8);
            // Only this pointer is ever stored there, so that no other access reads it as an integer.
            b.state.objects.withhold_last_outer();
            access::store(b, pointer, slot);
        }
        _ => call_for_effect(b, "use", &[pointer]),
    }
}

fn call_for_effect(b: &mut Builder, stem: &str, arguments: &[Val]) {
    let call = unknown::call(b, stem, Ty::VOID, arguments);
    unwind::perhaps_invoked(b, call);
}
