//! Things done for their effect.

use super::{Builder, Ty, Val};
use crate::Profile;
use crate::features::{Effect, Trait};
use gepard_ir::{BinaryOp, Op};

impl Builder<'_> {
    /// Effects of about `size` instructions together.
    pub(super) fn effects(&mut self, size: u32) {
        let end = (self.instruction_count() + size).min(self.features.size * 2);
        while self.instruction_count() < end {
            let left = end - self.instruction_count();
            self.effect(self.dice.between(1, left.min(6)));
        }
    }

    /// One effect, of at least one instruction.
    pub(super) fn effect(&mut self, size: u32) {
        let fits = |effect| match effect {
            Effect::Branch | Effect::Lifetime => size >= 3,
            Effect::Atomic => self.features.has(Trait::Atomics),
            _ => true,
        };
        let room = self.instruction_count() < self.features.size * 2;
        let fitting = self.features.effects.iter().copied().filter(|&(_, effect)| room && fits(effect));
        let rest = size.saturating_sub(1);
        match self.dice.weighted_any(fitting).unwrap_or(Effect::Use) {
            Effect::Use => self.observe(rest),
            Effect::Assume => self.assume(rest),
            Effect::Guard => {
                let condition = self.condition(Ty::BOOL, rest);
                self.return_if(condition);
            }
            Effect::Branch => self.branch_effect(rest),
            Effect::Store => self.store_somewhere(rest),
            Effect::Overwrite => self.overwrite(),
            Effect::Adjacent => self.adjacent_stores(),
            Effect::Fill => self.fill_somewhere(),
            Effect::Transfer => self.transfer(),
            Effect::Relay => self.relay(rest),
            Effect::Call => self.pass_pointer(),
            Effect::Lifetime => self.short_lived_object(rest),
            Effect::Region => self.restricted_region(size),
            Effect::Cursor => self.write_through_cursor(rest),
            Effect::Assign => self.assign_struct(),
            Effect::Atomic => self.atomic_effect(),
            Effect::State => {
                let known = self.dice.any(self.program.state.iter()).map(|state| state.0);
                let ty = known.unwrap_or_else(|| self.stored_type());
                let place = self.state_place(ty);
                self.store_new(ty, place, self.dice.below(2));
            }
        }
    }

    fn observe(&mut self, size: u32) {
        let ty = match self.dice.below(4) {
            0 => Ty::BOOL,
            1 | 2 if self.features.profile == Profile::Gep => Ty::PTR,
            _ => self.number_type(),
        };
        let value = self.value(ty, size.max(1));
        self.call_for_effect("use", &[value]);
    }

    /// Assumes something of a parameter. An assumption about a computed value is too often false on every input.
    fn assume(&mut self, size: u32) {
        let ty = self.scalar_type();
        let subject = if size > 2 && self.dice.chance(30) { self.value(ty, 1) } else { self.parameter(ty) };
        let other = self.parameter(ty);
        let condition = if other != subject { self.compare(subject, other) } else { self.test_of(subject) };
        self.intrinsic("assume", Ty::VOID, &[], &[condition]);
    }

    pub(super) fn store_somewhere(&mut self, size: u32) {
        let ty = match self.dice.below(12) {
            0 if self.features.has(Trait::Punning) => Ty::PTR,
            1 => self.type_holding(1),
            _ => self.stored_type(),
        };
        let place = self.place(ty, true);
        if ty.is_number() && self.dice.chance(20) {
            let old = self.load(ty, place);
            let new = if self.dice.chance(20) { old } else { self.value_from(old) };
            return self.store(new, place);
        }
        let size = if ty.is_number() { self.dice.between(0, size) } else { 0 };
        self.store_new(ty, place, size);
    }

    /// Two writes to the same few bytes, each to all of them or to a part, with perhaps something between.
    fn overwrite(&mut self) {
        let bytes = self.dice.pick(&[8, 4, 16, 8, 2, 32]);
        let whole = self.bytes_place(bytes, true, 0);
        for first in [true, false] {
            let part = bytes / self.dice.pick(&[1, 1, 2, 2, 4]).min(bytes);
            let offset = part * u64::from(self.dice.below((bytes / part) as u32));
            let place = self.offset_place(whole, offset as i64);
            if part > 8 || self.dice.chance(25) {
                self.fill_bytes(place, part);
            } else {
                self.store_new(Ty::int(part as u32 * 8), place, 0);
            }
            if first && self.dice.chance(35) {
                self.effect(2);
            }
        }
    }

    /// Computes the same thing for each of a few neighbouring elements, with an odd lane now and then.
    fn adjacent_stores(&mut self) {
        let ty = self.stored_type().element();
        let count = if ty.bits() == 64 || self.instruction_count() > 8 { 2 } else { self.dice.pick(&[4, 4, 2]) };
        let sources = self.neighbours(ty, count, false);
        let mut lanes: Vec<Val> = sources.iter().map(|&place| self.load(ty, place)).collect();
        if self.dice.chance(15) {
            lanes.reverse();
        }
        let op = if ty.is_int() { self.operator() } else { self.float_operator() };
        let shared = self.dice.chance(30).then(|| self.variable(ty));
        for lane in &mut lanes {
            let op =
                if ty.is_int() && self.dice.chance(8) { self.dice.pick(&[BinaryOp::Sub, BinaryOp::Shl]) } else { op };
            let operand = match shared {
                Some(shared) if matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::And | BinaryOp::Xor) => shared,
                _ => self.right_constant(op, ty),
            };
            *lane = self.flagged(Op::Binary(op, Default::default()), ty, &[*lane, operand]);
        }
        let in_place = sources[0].writable && self.dice.chance(60);
        let targets = if in_place { sources } else { self.neighbours(ty, count, true) };
        for (value, place) in lanes.into_iter().zip(targets) {
            self.store(value, place);
        }
    }

    /// Lets a pointer escape, or lends it to an unknown function.
    fn pass_pointer(&mut self) {
        let ty = self.type_holding(1);
        let bytes = self.stride(ty);
        if self.dice.chance(20) {
            let place = self.bytes_place(bytes, false, 0);
            return self.pass_by_value(place, ty);
        }
        let pointer = self.place(Ty::BYTE, false).pointer;
        match self.dice.below(8) {
            0 => self.call_for_effect("clobber", &[]),
            1 => {
                let slot = self.argument_object(8);
                // Only this pointer is ever stored there, so that no other access reads it as an integer.
                self.outer_places.pop();
                self.store(pointer, slot);
            }
            _ => self.call_for_effect("use", &[pointer]),
        }
    }

    fn call_for_effect(&mut self, stem: &str, arguments: &[Val]) {
        let call = self.call_unknown(stem, Ty::VOID, arguments);
        self.perhaps_invoked(call);
    }
}
