//! Addresses. The source knows only the alignment of an object that it places itself.

use super::Machine;
use crate::value::{Kind, Scalar, Step, Stop, Value, size_of};
use gepard_ir::{Captured, Flags, IntPredicate, Type, TypeId};

impl Machine<'_> {
    /// The alignment that is all that this run knows of the address.
    fn floats_at(&self, pointer: Scalar) -> Option<u64> {
        self.object_of(pointer)?.floats_at.filter(|_| self.is_source())
    }

    fn is_in_bounds(&self, pointer: Scalar) -> bool {
        self.object_of(pointer).is_some_and(|object| object.contains(pointer.bits, 0))
    }

    pub(crate) fn is_aligned(&self, pointer: Scalar, align: u64) -> bool {
        pointer.bits.is_multiple_of(align.max(1)) && self.floats_at(pointer).is_none_or(|known| align <= known)
    }

    pub(crate) fn may_be_null(&self, pointer: Scalar) -> bool {
        pointer.bits == 0 || self.floats_at(pointer).is_some() && !self.is_in_bounds(pointer)
    }

    pub(crate) fn address_of(&self, pointer: Scalar) -> Step<Scalar> {
        self.inspect(pointer, Captured::ADDRESS)?;
        Ok(Scalar { kind: Kind::WORD, ..pointer }.blurred(self.floats_at(pointer).map_or(0, |align| !(align - 1))))
    }

    /// One byte of a pointer, as a number.
    pub(crate) fn address_byte(&self, byte: Scalar) -> Step<Scalar> {
        self.inspect(byte, Captured::ADDRESS)?;
        Ok(byte.blurred(self.floats_at(byte).map_or(0, |_| u64::MAX)))
    }

    /// Whether the source could get either answer by placing its objects.
    pub(super) fn depends_on_placement(&self, predicate: IntPredicate, flags: Flags, a: Scalar, b: Scalar) -> bool {
        if self.floats_at(a).is_none() && self.floats_at(b).is_none() {
            return false;
        }
        let is_same_object = a.origin.object == b.origin.object;
        let owns_address = |pointer: Scalar| {
            self.object_of(pointer).is_some_and(|it| it.is_alive && !it.may_merge && it.contains(pointer.bits, 1))
        };
        let is_settled = match predicate {
            IntPredicate::Eq | IntPredicate::Ne => {
                is_same_object
                    || [a, b].into_iter().all(|it| owns_address(it) || it.is_null() && it.origin.object.is_none())
            }
            IntPredicate::Ugt | IntPredicate::Uge | IntPredicate::Ult | IntPredicate::Ule => {
                is_same_object && self.is_in_bounds(a) && self.is_in_bounds(b)
            }
            IntPredicate::Sgt | IntPredicate::Sge | IntPredicate::Slt | IntPredicate::Sle => false,
        };
        !is_settled || !flags.is_empty()
    }

    pub(super) fn gep(&mut self, source: TypeId, flags: Flags, operands: &[Value]) -> Step<Scalar> {
        let operands: Vec<_> = operands.iter().map(|it| Ok(self.settle(it.scalar()?))).collect::<Step<_>>()?;
        let (base, indices) = (operands[0], &operands[1..]);
        if operands.iter().any(|it| !it.is_well_defined()) {
            let poison = !flags.is_empty() || operands.iter().any(|it| it.poison);
            return Ok(Scalar::undef(Kind::Pointer).poisoned_if(poison));
        }
        let (types, layout) = (&self.module.types, &self.module.layout);
        let (mut pointer, mut outer, mut total) = (base, None, 0i128);
        let (mut wraps_signed, mut wraps_unsigned, mut strays) = (false, false, !self.is_in_bounds(base));
        for index in indices {
            let inner = outer.map_or(Some(source), |outer| types.member(outer, index.bits));
            let inner = inner.ok_or(Stop::CannotSay("an index"))?;
            let (count, stride) = match outer.map(|outer| (outer, &types[outer])) {
                Some((outer, Type::Struct { .. })) => {
                    (1, layout.field_offset(types, outer, index.bits as usize).ok_or(Stop::CannotSay("a field"))?)
                }
                Some((_, Type::Vector { .. })) => return Err(Stop::CannotSay("an index into a vector")),
                _ => (index.signed(), size_of(self.module, inner)?),
            };
            let offset = count * i128::from(stride);
            total = total.saturating_add(offset);
            wraps_signed |= !Kind::WORD.holds_signed(offset) || !Kind::WORD.holds_signed(total);
            wraps_signed |= pointer.bits.checked_add_signed(offset as i64).is_none();
            wraps_unsigned |= (count as u64).checked_mul(stride).and_then(|it| it.checked_add(pointer.bits)).is_none();
            pointer = pointer.plus(offset as u64);
            strays |= !self.is_in_bounds(pointer);
            outer = Some(inner);
        }
        strays &= indices.iter().any(|index| index.bits != 0);
        // An address without a known object may lie in one.
        let is_judged = self.is_source() || base.origin.object.is_some() || base.bits == 0;
        Ok(pointer.poisoned_if(
            flags.intersects(Flags::INBOUNDS | Flags::NUSW) && wraps_signed
                || flags.contains(Flags::NUW) && wraps_unsigned
                || flags.contains(Flags::INBOUNDS) && strays && is_judged
                || !flags.is_empty() && strays && self.floats_at(base).is_some(),
        ))
    }
}
