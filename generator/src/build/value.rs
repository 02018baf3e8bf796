//! The choice of a form for a value, and the forms that suit every type.

use super::{Builder, Kind, Ty, Val};
use crate::features::{Form, Trait};
use gepard_ir::Op;

impl Builder<'_> {
    /// A value made of about `size` instructions.
    pub(super) fn value(&mut self, ty: Ty, size: u32) -> Val {
        // Forms overspend a little each; this keeps that from adding up.
        if size == 0 || self.instruction_count() > self.features.size * 2 + 4 {
            return self.leaf(ty);
        }
        if let Some(form) = self.features.owed.filter(|&form| self.fits(form, ty, size) && self.dice.chance(60)) {
            self.features.owed = None;
            return self.value_of_form(form, ty, size - 1);
        }
        if ty.kind == Kind::Int(1) && self.dice.chance(70) {
            return self.condition(ty, size);
        }
        let fitting = self.features.forms.iter().copied().filter(|&(_, form)| self.fits(form, ty, size));
        let form = self.dice.weighted_any(fitting).unwrap_or(Form::Binary);
        self.value_of_form(form, ty, size - 1)
    }

    fn fits(&self, form: Form, ty: Ty, size: u32) -> bool {
        let has_lanes = self.features.lanes.is_some();
        match form {
            Form::WithConstant | Form::Binary | Form::Select | Form::Freeze | Form::Call => true,
            Form::Variant => self.copyable(ty).next().is_some(),
            Form::Cast | Form::Intrinsic => ty.is_number(),
            Form::Siblings | Form::Chain => ty.is_number() && size >= 2,
            Form::Idiom | Form::Widened => ty.is_int() && ty.bits() > 1 && size >= 2,
            Form::Pieces => ty.is_int() && ty.bits() >= 4 && size >= 3,
            Form::Floats => ty.is_int() && self.features.float.is_some(),
            Form::Pointers => !ty.is_vector() && (ty.is_int() || ty == Ty::PTR),
            Form::Lanes => has_lanes && ty.is_number(),
            Form::Lanewise => has_lanes && ty.is_number() && size >= 2,
            Form::Member => ty.is_number() && size >= 2,
            Form::Load => ty.fills_bytes() || ty.is_int() && ty.bits() < 64,
            Form::State => ty.is_number() && ty.fills_bytes(),
            Form::Variable | Form::Branch => size >= 3,
            Form::Guarded | Form::Threaded | Form::Switch => size >= 4,
            Form::Loop => ty.is_number() && size >= 3 && self.scope.counters.len() < 2,
        }
    }

    /// `rest` is the size left for the operands.
    fn value_of_form(&mut self, form: Form, ty: Ty, rest: u32) -> Val {
        match (form, ty.kind) {
            (Form::Select, _) => self.selection(ty, rest),
            (Form::Freeze, _) => {
                let operand = self.value(ty, rest);
                self.emit(Op::Freeze, ty, &[operand])
            }
            (Form::Variant, _) => self.variant_of_earlier(ty, rest),
            (Form::Call, _) => match self.helper_returning(ty) {
                Some(callee) => self.call_helper(&callee, rest),
                None => self.unknown_result(ty, rest),
            },
            (Form::State, _) => {
                let place = self.state_place(ty);
                self.load(ty, place)
            }
            (Form::Load, _) => self.loaded(ty, rest),
            (Form::Variable, _) => self.through_variable(ty, rest),
            (Form::Branch, _) => self.branch_value(ty, rest),
            (Form::Guarded, _) => self.guarded_value(ty, rest),
            (Form::Threaded, _) => self.threaded_value(ty, rest),
            (Form::Switch, _) => self.switch_value(ty, rest),
            (Form::Loop, _) => self.counted_loop(ty, rest),
            (Form::Lanes, _) => self.lanes(ty, rest),
            (Form::Lanewise, _) => self.lanewise(ty, rest),
            (Form::Member, _) => self.member(ty, rest),
            (Form::Siblings, _) => self.siblings(ty, rest),
            (Form::Chain, _) => self.chain(ty, rest),
            (_, Kind::Ptr) => self.address(rest),
            (_, Kind::Far(_)) => self.leaf(ty),
            (_, Kind::Aggregate(_) | Kind::Void) => self.record(ty, rest),
            (Form::Cast, Kind::Float(_)) => self.float_conversion(ty, rest),
            (Form::Intrinsic, Kind::Float(_)) => self.float_intrinsic(ty, rest),
            (_, Kind::Float(_)) => self.float_arithmetic(ty, rest, form == Form::WithConstant),
            (Form::WithConstant, _) => self.with_constant(ty, rest),
            (Form::Binary, _) => self.arithmetic(ty, rest),
            (Form::Cast, _) => self.int_cast(ty, rest),
            (Form::Widened, _) => self.widened(ty, rest),
            (Form::Pieces, _) => self.pieces(ty, rest),
            (Form::Idiom, _) => self.idiom(ty, rest),
            (Form::Intrinsic, _) => self.int_intrinsic(ty, rest),
            (Form::Floats, _) => self.int_from_float(ty, rest),
            (Form::Pointers, _) => self.int_from_pointer(ty, rest),
        }
    }

    /// A value that needs no new instruction.
    pub(super) fn leaf(&mut self, ty: Ty) -> Val {
        if self.dice.chance(if self.features.has(Trait::Constants) { 25 } else { 2 }) {
            return self.constant(ty);
        }
        self.variable(ty)
    }

    /// An earlier instruction or a parameter.
    pub(super) fn variable(&mut self, ty: Ty) -> Val {
        // In a loop, what does not depend on its phis is invariant and soon hoisted.
        let reuse = self.features.rates.reuse + if self.scope.counters.is_empty() { 0 } else { 30 };
        if self.dice.chance(reuse)
            && let Some(&earlier) = self.dice.recent(self.scope.values.iter().filter(|value| value.ty == ty))
        {
            return earlier;
        }
        self.parameter(ty)
    }

    pub(super) fn parameter(&mut self, ty: Ty) -> Val {
        let existing = self.params.iter().copied().filter(|param| param.ty == ty);
        let chances: &[u32] = if self.features.has(Trait::FewInputs) { &[100, 25] } else { &[100, 60, 25, 5] };
        let another = self.dice.chance(chances.get(existing.clone().count()).copied().unwrap_or(0));
        match self.dice.any(existing) {
            Some(param) if !another || self.signature_is_fixed => param,
            _ if ty == Ty::PTR => self.argument_object(1).pointer,
            _ if self.signature_is_fixed => {
                let alike = self.params.iter().filter(|param| param.ty.is_int() && param.ty.lanes == ty.lanes);
                match self.dice.any(alike).filter(|_| ty.is_int()) {
                    Some(&param) => self.resize(param, ty, self.extension()),
                    None => self.constant(ty),
                }
            }
            _ => {
                let attributes = self.value_attributes(ty, self.features.rates.noundef);
                self.add_param(ty, attributes)
            }
        }
    }

    /// Two values of about `size` instructions together.
    pub(super) fn pair(&mut self, ty: Ty, size: u32) -> (Val, Val) {
        let (first, second) = self.dice.split(size);
        let first = self.value(ty, first);
        let mut second = self.value(ty, second);
        // An operation on a value and itself is folded at once, so one more try is worth it.
        if first == second {
            second = self.leaf(ty);
        }
        (first, second)
    }

    /// Like `value`, but often a constant if it is small.
    pub(super) fn value_or_constant(&mut self, ty: Ty, size: u32) -> Val {
        if size == 0 && self.dice.chance(50) { self.constant(ty) } else { self.value(ty, size) }
    }

    fn selection(&mut self, ty: Ty, size: u32) -> Val {
        if ty.is_number() && self.dice.chance(45) {
            return self.select_of_compare(ty, size);
        }
        let (for_condition, for_arms) = self.dice.split(size);
        let shape = if self.dice.chance(70) { ty.with_bits(1) } else { Ty::BOOL };
        let condition = self.value(shape, for_condition);
        let (first, second) = self.dice.split(for_arms);
        let then = self.value_or_constant(ty, first);
        let otherwise =
            if self.dice.chance(30) { self.sibling(then, second) } else { self.value_or_constant(ty, second) };
        self.select(condition, then, otherwise)
    }
}
