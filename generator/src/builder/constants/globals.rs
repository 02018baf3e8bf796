//! Global variables. Their addresses are constants, and so are their initializers.

use super::numbers;
use crate::Profile;
use crate::builder::core::{Kind, Ty, Val};
use crate::builder::objects::{Intent, Place};
use crate::builder::{Builder, constants, types};
use gepard_ir::{ConstId, ConstKind, Global, GlobalId, GlobalKind, Linkage, Value, Variable};

/// A new global variable.
pub struct NewGlobal {
    pub id: GlobalId,
    pub address: ConstId,
    pub place: Place,
}

pub fn define(b: &mut Builder, ty: Ty, intent: Intent) -> NewGlobal {
    let constant = intent == Intent::Read && b.dice.chance(50);
    let initializer = (constant || b.dice.chance(40)).then(|| initializer(b, ty));
    let variable = Variable { ty: b.intern(ty), constant, initializer, externally_initialized: false };
    let mut global =
        Global::new(b.module.fresh_name(&format!("g{}", b.state.objects.count())), GlobalKind::Variable(variable));
    // LLVM knows the low bits of an aligned address, and folds what should stay opaque.
    let align = if b.dice.chance(b.features.rates.opaque) { 1 } else { b.dice.pick(&[8, 4, 16, 1]) };
    global.align = Some(align);
    if (constant || initializer.is_some() && b.features.profile == Profile::Ipo) && b.dice.chance(50) {
        global.linkage = Linkage::Internal;
    }
    let global_is_input = !constant && global.linkage == Linkage::External;
    let id = b.module.add_global(global);
    let address = b.constant_id(Ty::PTR, ConstKind::Global(id));
    let bytes = b.stride(ty);
    let place = b.state.objects.create(Val { value: Value::Const(address), ty: Ty::PTR }, bytes, align);
    let place = Place { writable: !constant, external: global_is_input, ..place };
    b.state.objects.add_outer(place);
    NewGlobal { id, address, place }
}

fn initializer(b: &mut Builder, ty: Ty) -> ConstId {
    if matches!(ty.kind, Kind::Aggregate(_)) && b.dice.chance(15) {
        return b.constant_id(ty, ConstKind::Zero);
    }
    // An opaque member needs a global of its own, whose initializer could go on for ever.
    let opaque = b.features.rates.opaque;
    if b.state.objects.global_addresses().next().is_none() {
        b.features.rates.opaque = 0;
    }
    let initializer = constants::any_id(b, ty, numbers::any);
    b.features.rates.opaque = opaque;
    initializer
}

/// The address of one of a few globals.
pub fn address(b: &mut Builder) -> ConstId {
    match b.dice.any(b.state.objects.global_addresses()) {
        Some(address) if b.state.objects.global_addresses().count() >= 3 || !b.dice.chance(30) => address,
        _ => {
            let ty = types::object_type(b, b.dice.below(2));
            let opaque = std::mem::replace(&mut b.features.rates.opaque, 0);
            let address = define(b, ty, Intent::Write).address;
            b.features.rates.opaque = opaque;
            address
        }
    }
}
