//! Atomic and volatile accesses.

use super::{Builder, Place, Ty};
use crate::features::Trait;
use gepard_ir::AtomicOrdering::{self, *};
use gepard_ir::{Access, Atomic, AtomicOp, Op};

fn ordered(ordering: AtomicOrdering) -> Option<Box<Atomic>> {
    Some(Box::new(Atomic { ordering, sync_scope: None }))
}

impl Builder<'_> {
    pub(super) fn is_volatile(&self) -> bool {
        self.features.has(Trait::Volatile) && self.dice.chance(25)
    }

    /// How to load or store a `ty`. `strong` is the ordering that only this one of the two may have.
    pub(super) fn access(&mut self, ty: Ty, place: Place, strong: AtomicOrdering) -> Access {
        let natural = self.extent(ty).next_power_of_two();
        let align = self.dice.pick(&[natural, natural, natural, natural, 1, 16]).min(place.align);
        let may_be_atomic =
            ty.is_number() && !ty.is_vector() && u64::from(ty.bits()) == natural * 8 && align >= natural;
        let is_atomic = may_be_atomic && self.features.has(Trait::Atomics) && self.dice.chance(35);
        let atomic =
            if is_atomic { ordered(self.dice.pick(&[Unordered, Unordered, Monotonic, strong, SeqCst])) } else { None };
        Access { align: Some(align), volatile: self.is_volatile(), atomic }
    }

    /// A fence, or an update whose result later values may use.
    pub(super) fn atomic_effect(&mut self) {
        let ordering = self.dice.pick(&[Monotonic, Monotonic, Acquire, Release, AcqRel, SeqCst]);
        if ordering != Monotonic && self.dice.chance(20) {
            self.emit(Op::Fence(Atomic { ordering, sync_scope: None }), Ty::VOID, &[]);
            return;
        }
        let ty = Ty::int(self.width().next_power_of_two().clamp(8, 64));
        let place = self.place(ty, true);
        let align = place.align.min(self.extent(ty));
        let access = Access { align: Some(align), volatile: self.is_volatile(), atomic: ordered(ordering) };
        let operand = self.value_or_constant(ty, 0);
        if self.dice.chance(25) {
            let (expected, pair) = (self.value_or_constant(ty, 0), self.struct_of(&[ty, Ty::BOOL], false));
            let op = Op::CmpXchg { access, failure: Monotonic, weak: false };
            let both = self.emit(op, pair, &[place.pointer, expected, operand]);
            self.mark(both, ty, place);
            self.emit(Op::ExtractValue(vec![0]), ty, &[both]);
            return;
        }
        let operation = {
            use AtomicOp::*;
            self.dice.pick(&[Add, Xchg, Sub, And, Or, Xor, Nand, Max, Min, UMax, UMin])
        };
        let old = self.emit(Op::AtomicRmw { operation, access }, ty, &[place.pointer, operand]);
        self.mark(old, ty, place);
    }
}
