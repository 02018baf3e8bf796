//! Objects whose life begins and ends.

use super::{allocation, bulk};
use crate::builder::core::{NO_FLAGS, Ty};
use crate::builder::objects::Place;
use crate::builder::{Builder, blocks, types};
use gepard_ir::{Attribute, AttributeKind, ConstKind, IntPredicate, Intrinsic, Op};

/// An object that lives only for a few effects, between lifetime markers or between `malloc` and `free`.
pub fn short_lived_object(b: &mut Builder, size: u32) {
    let ty = types::type_holding(b, 4);
    if b.address_type() == b.index_type() && b.dice.chance(35) {
        b.scoped(|b| {
            let place = malloc(b, ty);
            live(b, place, ty, size);
            if b.dice.chance(75) {
                free(b, place);
            }
        });
    } else {
        b.scoped(|b| {
            let place = allocation::alloca(b, ty);
            bulk::lifetime_marker(b, Intrinsic::LifetimeStart, place);
            live(b, place, ty, size);
            bulk::lifetime_marker(b, Intrinsic::LifetimeEnd, place);
        });
    }
}

fn live(b: &mut Builder, place: Place, ty: Ty, size: u32) {
    allocation::initialize(b, place, ty);
    b.effects(size.saturating_sub(3).max(1));
}

/// Allocates, and returns from the function if that fails.
fn malloc(b: &mut Builder, ty: Ty) -> Place {
    let bytes = b.stride(ty);
    let size = b.int(b.address_type(), bytes.into());
    let pointer = b.call("malloc", Ty::PTR, &[size], |_, function| {
        function.attributes.0 = allocator_attributes("alloc,uninitialized");
        function.attributes.0.push(Attribute::AllocSize(0, None));
        function.ret_attributes.0.push(Attribute::Flag(AttributeKind::NoAlias));
    });
    let null = b.of_kind(Ty::PTR, ConstKind::Zero);
    let failed = b.emit(Op::ICmp(IntPredicate::Eq, NO_FLAGS), Ty::BOOL, &[pointer, null]);
    blocks::return_if(b, failed);
    b.state.objects.create(pointer, bytes, 1)
}

fn free(b: &mut Builder, place: Place) {
    b.call("free", Ty::VOID, &[place.pointer], |_, function| {
        function.attributes.0 = allocator_attributes("free");
        function.params[0].attributes.0.push(Attribute::Flag(AttributeKind::AllocPtr));
    });
}

fn allocator_attributes(kind: &str) -> Vec<Attribute> {
    vec![
        Attribute::Flag(AttributeKind::NoUnwind),
        Attribute::Flag(AttributeKind::WillReturn),
        Attribute::Other(AttributeKind::AllocKind, format!("\"{kind}\"")),
        Attribute::Text("alloc-family".into(), Some("malloc".into())),
    ]
}
