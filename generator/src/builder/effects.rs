//! The choice of something to do for its effect.

use super::calls::outside;
use super::control::branches;
use super::core::Ty;
use super::memory::{atomics, cursors, fields, internals, lifetimes, scopes, stores, transfers};
use super::operands::comparisons;
use super::values::conditions;
use super::{Builder, blocks, operands, types};
use crate::features::{Effect, Trait};
use gepard_ir::Intrinsic;

/// Effects of about `size` instructions together.
pub fn effects(b: &mut Builder, size: u32) {
    let end = (b.instruction_count() + size).min(b.features.size * 2);
    while b.instruction_count() < end {
        let left = end - b.instruction_count();
        b.effect(b.dice.between(1, left.min(6)));
    }
}

/// One effect, of at least one instruction.
pub fn effect(b: &mut Builder, size: u32) {
    let fits = |effect| match effect {
        Effect::Branch | Effect::Lifetime => size >= 3,
        Effect::Atomic => b.features.has(Trait::Atomics),
        _ => true,
    };
    let room = b.instruction_count() < b.features.size * 2;
    let fitting = b.features.effects.iter().copied().filter(|&(_, effect)| room && fits(effect));
    let rest = size.saturating_sub(1);
    match b.dice.weighted_any(fitting).unwrap_or(Effect::Use) {
        Effect::Use => outside::observe(b, rest),
        Effect::Assume => assume(b, rest),
        Effect::Guard => {
            let condition = conditions::condition(b, Ty::BOOL, rest);
            blocks::return_if(b, condition);
        }
        Effect::Branch => branches::effect(b, rest),
        Effect::Store => stores::somewhere(b, rest),
        Effect::Overwrite => stores::overwrite(b),
        Effect::Adjacent => stores::adjacent(b),
        Effect::Fill => transfers::fill_somewhere(b),
        Effect::Transfer => transfers::transfer(b),
        Effect::Relay => transfers::relay(b, rest),
        Effect::Call => outside::pass_pointer(b),
        Effect::Lifetime => lifetimes::short_lived_object(b, rest),
        Effect::Region => scopes::restricted_region(b, size),
        Effect::Cursor => cursors::write_through(b, rest),
        Effect::Assign => fields::assign_struct(b),
        Effect::Atomic => atomics::effect(b),
        Effect::State => internals::store(b),
    }
}

/// Assumes something of a parameter. An assumption about a computed value is too often false on every input.
fn assume(b: &mut Builder, size: u32) {
    let ty = types::scalar_type(b);
    let subject = if size > 2 && b.dice.chance(30) { b.value(ty, 1) } else { operands::parameter(b, ty) };
    let other = operands::parameter(b, ty);
    let condition =
        if other != subject { comparisons::compare(b, subject, other) } else { comparisons::test_of(b, subject) };
    b.intrinsic(Intrinsic::Assume, Ty::VOID, &[condition]);
}
