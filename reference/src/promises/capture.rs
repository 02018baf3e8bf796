//! `captures`. The source stops as soon as it looks at an address that it may not capture. The target has undefined
//! behaviour only once something that it computed from that address is printed.

use super::{Touch, members};
use crate::machine::Machine;
use crate::value::{Kind, Scalar, Step, undefined_if};
use gepard_ir::Captured;

impl Machine<'_> {
    fn may_capture(&self, value: Scalar, part: Captured) -> bool {
        members(value.origin.loans).all(|index| self.loans[index].may_capture.contains(part))
    }

    /// An argument without the loan of the innermost call.
    pub(crate) fn as_the_caller_has_it(&self, mut argument: Scalar) -> Scalar {
        argument.origin.loans &= !self.frames.last().map_or(0, |frame| frame.loans);
        argument
    }

    pub(crate) fn inspect(&self, pointer: Scalar, part: Captured) -> Step {
        self.doubtful_if(!self.may_capture(pointer, part), "a look at an address that is not captured")
    }

    /// A poison pointer may be replaced by any other, also by one that the callee must not capture.
    pub(crate) fn hand_out(&self, argument: Scalar) -> Step {
        let is_lent = self.loans.iter().any(|it| it.is_active && it.may_capture != Captured::all());
        self.doubtful_if(argument.poison && argument.kind == Kind::Pointer && is_lent, "poison beside a promise")
    }

    pub(crate) fn publish(&self, value: Scalar) -> Step {
        undefined_if(!self.may_capture(value, Captured::ADDRESS), "an address is captured")
    }

    /// The loans whose addresses the result of a comparison tells of.
    pub(crate) fn reveal_by_comparison(&self, left: Scalar, right: Scalar) -> Step<u128> {
        self.inspect(left, if right.is_null() { Captured::ADDRESS_IS_NULL } else { Captured::ADDRESS })?;
        self.inspect(right, if left.is_null() { Captured::ADDRESS_IS_NULL } else { Captured::ADDRESS })?;
        let is_placed = |pointer| self.object_of(pointer).is_some_and(|object| object.floats_at.is_none());
        Ok(if is_placed(left) && is_placed(right) { left.origin.loans ^ right.origin.loans } else { 0 })
    }

    /// Notes that a value is stored into this object, or else into inaccessible memory.
    pub(crate) fn let_escape(&mut self, value: Scalar, into: Option<usize>) -> Step {
        if let Some(object) = value.origin.object {
            self.objects[object].has_escaped = true;
        }
        members(value.origin.loans).map(|index| &self.loans[index]).try_for_each(|loan| {
            let dies_with_call = into.is_some_and(|it| it >= loan.first_object && self.objects[it].is_on_stack());
            self.doubtful_if(!dies_with_call && !loan.may_capture.contains(Captured::ADDRESS), "a store that captures")
        })
    }

    pub(crate) fn check_captured_provenance(&self, pointer: Scalar, touch: Touch) -> Step {
        let needed = if touch == Touch::Read { Captured::READ_PROVENANCE } else { Captured::PROVENANCE };
        let mut loans = members(pointer.origin.loans).map(|index| &self.loans[index]);
        undefined_if(loans.any(|it| !it.is_active && !it.may_capture.contains(needed)), "a provenance is captured")
    }
}
