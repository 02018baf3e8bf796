//! Internal variables that are accessed only as one type, so that a pass can follow their values.

use super::access;
use crate::builder::constants::globals::NewGlobal;
use crate::builder::constants::{globals, numbers};
use crate::builder::core::Ty;
use crate::builder::objects::{Intent, Place};
use crate::builder::{Builder, constants, types};
use gepard_ir::{GlobalKind, Linkage};

/// The program's internal variables.
#[derive(Default)]
pub struct Internals(Vec<Internal>);

struct Internal {
    ty: Ty,
    place: Place,
}

/// A variable, perhaps a new one, that is accessed only as a `ty`.
pub fn place(b: &mut Builder, ty: Ty) -> Place {
    if let Some(known) = b.dice.any(b.state.internals.0.iter().filter(|internal| internal.ty == ty)) {
        return known.place;
    }
    let NewGlobal { id, place, .. } = globals::define(b, ty, Intent::Write);
    b.state.objects.withhold_last_outer();
    let initializer = constants::any_id(b, ty, numbers::any);
    let global = &mut b.module.globals[id];
    global.linkage = Linkage::Internal;
    if let GlobalKind::Variable(variable) = &mut global.kind {
        variable.initializer = Some(initializer);
    }
    let place = Place { external: false, ..place };
    b.state.internals.0.push(Internal { ty, place });
    place
}

pub fn store(b: &mut Builder) {
    let known = b.dice.any(b.state.internals.0.iter()).map(|internal| internal.ty);
    let ty = known.unwrap_or_else(|| types::stored_type(b));
    let place = place(b, ty);
    access::store_new(b, ty, place, b.dice.below(2));
}
