//! Integer arithmetic, comparisons and casts, with their poison flags.

use crate::semantics::Machine;
use crate::term::{FALSE, Kind, Signedness, TRUE, Term};
use crate::value::Scalar;
use gepard_ir::{ApInt, BinaryOp, CastOp, Flags, IntPredicate};

impl Machine<'_> {
    /// `broken()` if the flag is set.
    pub(in crate::semantics) fn flagged(flags: Flags, flag: Flags, broken: impl FnOnce() -> Term) -> Term {
        if flags.intersects(flag) { broken() } else { FALSE }
    }

    pub(in crate::semantics) fn binary(&mut self, op: BinaryOp, flags: Flags, left: Scalar, right: Scalar) -> Scalar {
        let (g, a, b) = (self.g, left.bits, right.bits);
        let wraps = |overflows: &dyn Fn(bool) -> Term| {
            g.or(
                Self::flagged(flags, Flags::NUW, || overflows(false)),
                Self::flagged(flags, Flags::NSW, || overflows(true)),
            )
        };
        if matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor) && flags.is_empty() {
            // Any number plus undef is again any number, which is simpler to match than the sum.
            if let Some(undef) = [left, right]
                .into_iter()
                .find(|side| side.poison == FALSE && self.world.is_wholly_undef(side.bits) == TRUE)
                // A replay must give the target's choices the meaning that they had when the argument might not be undef.
                .filter(|undef| self.side == crate::Side::Source || !self.world.holds_undef_argument(undef.bits))
            {
                return Scalar::number(undef.bits, g.or(left.poison, right.poison));
            }
        }
        let (bits, broken) = match op {
            BinaryOp::Add => (g.add(a, b), wraps(&|signed| g.add_overflows(Signedness::signed_if(signed), a, b))),
            BinaryOp::Sub => (g.sub(a, b), wraps(&|signed| g.sub_overflows(Signedness::signed_if(signed), a, b))),
            BinaryOp::Mul => (g.mul(a, b), wraps(&|signed| g.mul_overflows(Signedness::signed_if(signed), a, b))),
            BinaryOp::And => (g.and(a, b), FALSE),
            BinaryOp::Xor => (g.xor(a, b), FALSE),
            BinaryOp::Or => (g.or(a, b), Self::flagged(flags, Flags::DISJOINT, || g.not(g.is_zero(g.and(a, b))))),
            BinaryOp::Shl => (
                g.shift(Kind::Shl, a, b),
                g.or(self.shifts_too_far(b), wraps(&|signed| self.shl_overflows(signed, a, b))),
            ),
            BinaryOp::LShr | BinaryOp::AShr => {
                let bits = g.shift(if op == BinaryOp::LShr { Kind::LShr } else { Kind::AShr }, a, b);
                let lost = || g.not(g.is_zero(g.and(a, g.not(g.shift(Kind::Shl, g.ones(g.width(a)), b)))));
                (bits, g.or(self.shifts_too_far(b), Self::flagged(flags, Flags::EXACT, lost)))
            }
            _ => self.divide(op, flags, left, right),
        };
        Scalar::number(bits, g.any([left.poison, right.poison, broken]))
    }

    pub(in crate::semantics) fn shifts_too_far(&self, amount: Term) -> Term {
        let width = self.g.width(amount);
        self.g.ult(self.g.int(width, u64::from(width) - 1), amount)
    }

    /// Meaningless if the amount is too large.
    pub(in crate::semantics) fn shl_overflows(&self, signed: bool, value: Term, amount: Term) -> Term {
        let (g, width) = (self.g, self.g.width(value));
        if let Some(value) = g.value(value).filter(|value| !value.is_zero() && width > 1) {
            let used = if signed && value.is_negative() { value.not().active_bits() } else { value.active_bits() };
            return g.ult(g.int(width, (width - used - u32::from(signed)).into()), amount);
        }
        match g.value(amount).map(|amount| amount.shift_amount()) {
            Some(amount) if amount + u32::from(signed) < width => {
                g.mul_overflows(Signedness::signed_if(signed), value, g.constant(ApInt::one_bit(width, amount)))
            }
            _ => g.ne(
                g.shift(if signed { Kind::AShr } else { Kind::LShr }, g.shift(Kind::Shl, value, amount), amount),
                value,
            ),
        }
    }

    fn divide(&mut self, op: BinaryOp, flags: Flags, left: Scalar, right: Scalar) -> (Term, Term) {
        let (g, a, b) = (self.g, left.bits, right.bits);
        let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        self.ub(g.any([right.poison, g.is_zero(b), self.world.is_wholly_undef(b)]), "a division by zero or poison");
        if signed {
            let least = g.or(left.poison, g.eq(a, g.constant(ApInt::signed_min(g.width(a)))));
            self.ub(g.and(least, g.eq(b, g.ones(g.width(b)))), "a signed division overflows");
        }
        let remainder = || g.divide(if signed { Kind::SRem } else { Kind::URem }, a, b);
        match op {
            BinaryOp::URem | BinaryOp::SRem => (remainder(), FALSE),
            _ => {
                let inexact = Self::flagged(flags, Flags::EXACT, || g.not(g.is_zero(remainder())));
                (g.divide(if signed { Kind::SDiv } else { Kind::UDiv }, a, b), inexact)
            }
        }
    }

    /// Pointers compare by address alone.
    pub(in crate::semantics) fn compare(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        left: Scalar,
        right: Scalar,
    ) -> Scalar {
        let g = self.g;
        let (mut a, mut b) = (left.bits, right.bits);
        let mut equal = None;
        if left.is_pointer() {
            let memory = &self.out.memory;
            (a, b) = (memory.address(left), memory.address(right));
            equal = Some(memory.same_address(left, right));
            let index_bits = self.world.pair.index_bits;
            // Since LLVM 22 the bits above the index are no part of the address.
            if self.since(22) && index_bits < g.width(a) {
                (a, b, equal) = (g.zext(a, index_bits), g.zext(b, index_bits), None);
            }
        }
        let equal = || equal.unwrap_or_else(|| g.eq(a, b));
        let bits = match predicate {
            IntPredicate::Eq => equal(),
            IntPredicate::Ne => g.not(equal()),
            IntPredicate::Ugt => g.ult(b, a),
            IntPredicate::Uge => g.ule(b, a),
            IntPredicate::Ult => g.ult(a, b),
            IntPredicate::Ule => g.ule(a, b),
            IntPredicate::Sgt => g.slt(b, a),
            IntPredicate::Sge => g.sle(b, a),
            IntPredicate::Slt => g.slt(a, b),
            IntPredicate::Sle => g.sle(a, b),
        };
        let broken = Self::flagged(flags, Flags::SAMESIGN, || g.xor(g.sign(a), g.sign(b)));
        Scalar::number(bits, g.any([left.poison, right.poison, broken]))
    }

    /// Whether truncating `value` to `width` bits changes it.
    pub(in crate::semantics) fn truncation_loses(&self, signed: bool, value: Term, width: u32) -> Term {
        let (g, from) = (self.g, self.g.width(value));
        match signed {
            _ if from <= width => FALSE,
            false => g.not(g.is_zero(g.extract(value, width, from - width))),
            true => {
                let top = g.extract(value, width - 1, from - width + 1);
                g.not(g.or(g.is_zero(top), g.eq(top, g.ones(from - width + 1))))
            }
        }
    }

    pub(in crate::semantics) fn resize(&self, op: CastOp, flags: Flags, value: Scalar, width: u32) -> Scalar {
        let g = self.g;
        let broken = [
            Self::flagged(flags, Flags::NNEG, || g.sign(value.bits)),
            Self::flagged(flags, Flags::NUW, || self.truncation_loses(false, value.bits, width)),
            Self::flagged(flags, Flags::NSW, || self.truncation_loses(true, value.bits, width)),
        ];
        Scalar::number(
            g.extend(Signedness::signed_if(op == CastOp::SExt), value.bits, width),
            g.or(value.poison, g.any(broken)),
        )
    }
}
