//! A whole program: `@f`, and for some profiles the functions and classes that it uses.

mod classes;
mod helpers;
mod total;

use crate::Profile;
use crate::builder::control::loops;
use crate::builder::core::Ty;
use crate::builder::{Builder, finish, types};
use crate::dice::Dice;
use crate::features::{Features, Trait};
use gepard_ir::{Attribute, AttributeKind, DataLayout, Module, Version};

/// A module with `@f` and what that needs.
pub fn program(dice: &Dice, features: Features, version: Version) -> Module {
    let layout = DataLayout::parse(features.layout).expect("the generator's layouts are well formed");
    let module = Module { layout, triple: features.processor.map(|it| it.triple.into()), ..Module::default() };
    let mut builder = Builder::new(dice, features, version, module);
    body(&mut builder);
    finish(&mut builder);
    builder.module
}

fn body(b: &mut Builder) {
    let dice = b.dice;
    let profile = b.features.profile;
    let size = b.features.size;
    b.result = result_type(b);
    let is_looping = profile == Profile::Loop || b.features.has(Trait::Looping);
    let for_effects = match profile {
        Profile::Ipo | Profile::Devirt => 0,
        Profile::Alias if is_looping => dice.below(3),
        _ if b.features.has(Trait::Effects) => size * 4 / 5,
        Profile::Memory | Profile::Alias => size / 2,
        _ if dice.chance(45) => dice.between(2, size / 2),
        _ => 0,
    };
    b.effects(for_effects);
    let rest = size.saturating_sub(b.instruction_count()).max(2);
    let result = match profile {
        Profile::Ipo => helpers::with_helpers(b),
        Profile::Devirt => classes::with_classes(b),
        Profile::Alias if is_looping => loops::counted_loop(b, b.result, rest + 4),
        _ if is_looping && b.result.is_number() => loops::counted_loop(b, b.result, rest),
        _ => b.value(b.result, rest),
    };
    if matches!(profile, Profile::Memory | Profile::Alias) && dice.chance(25) {
        b.effect(2);
    }
    b.ret(result);
}

#[derive(Clone, Copy)]
enum ResultKind {
    Data,
    Pointer,
    Condition,
}

fn result_type(b: &mut Builder) -> Ty {
    let profile = b.features.profile;
    let (pointer_weight, condition_weight, aggregate_percent) = match profile {
        Profile::Gep => (45, 45, 3),
        Profile::Memory => (1, 3, 4),
        Profile::Loop | Profile::Scalable | Profile::Alias | Profile::Ipo => return types::number_type(b),
        Profile::Devirt => return Ty::int(types::width(b)),
        _ => (0, 25, 8),
    };
    match b.dice.weighted(&[
        (65, ResultKind::Data),
        (pointer_weight, ResultKind::Pointer),
        (condition_weight, ResultKind::Condition),
    ]) {
        ResultKind::Data if b.dice.chance(aggregate_percent) => types::record_type(b, None),
        ResultKind::Data => types::number_type(b),
        ResultKind::Pointer => Ty::PTR,
        ResultKind::Condition => types::number_type(b).with_bits(1),
    }
}

fn finish(b: &mut Builder) {
    if b.features.profile == Profile::Loop && b.dice.chance(40) {
        b.function.attributes.0.push(Attribute::Flag(AttributeKind::MustProgress));
    }
    if let Some(processor) = b.features.processor.filter(|it| it.vscale_range.is_some() || b.dice.chance(50)) {
        let attributes = &mut b.function.attributes.0;
        attributes.extend(processor.vscale_range.map(|it| Attribute::Other(AttributeKind::VscaleRange, it.into())));
        attributes.push(Attribute::Text("target-features".into(), Some(processor.features.into())));
    }
    finish::drop_unused_params(b);
    finish::add_to_module(b, "f");
}
