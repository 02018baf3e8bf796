//! Arithmetic, casts and comparisons.

use super::Machine;
use crate::value::{Kind, Origin, Scalar, Step, Stop, cannot_say_if, undefined_if};
use gepard_ir::{BinaryOp, CastOp, Flags, IntPredicate};

impl Machine<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, flags: Flags, left: Scalar, right: Scalar) -> Step<Scalar> {
        use BinaryOp::*;
        cannot_say_if(op.is_float(), "floating point")?;
        let (left, right, kind) = (self.settle(left), self.settle(right), left.kind);
        if matches!(op, UDiv | URem | SDiv | SRem) {
            undefined_if(right.demand("an undefined divisor")? == 0, "a division by zero")?;
            if matches!(op, SDiv | SRem) && right.signed() == -1 {
                self.doubtful_if(!left.is_well_defined(), "a division that may overflow")?;
                undefined_if(!kind.holds_signed(-left.signed()), "a division overflows")?;
            }
        }
        let is_shift = matches!(op, Shl | LShr | AShr);
        if left.poison || right.poison || is_shift && right.bits | right.undef >= kind.width().into() {
            return Ok(Scalar::poison(kind));
        }
        if left.undef | right.undef != 0 {
            return Ok(blurred_binary(op, left, right).poisoned_if(!flags.is_empty()));
        }
        Ok(Scalar { origin: inherited_origin(op, left, right), ..exact_binary(op, flags, left, right) })
    }

    pub(super) fn cast(&mut self, op: CastOp, flags: Flags, value: Scalar, to: Kind) -> Step<Scalar> {
        let value = match op {
            CastOp::PtrToInt => self.address_of(value)?,
            CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::IntToPtr => value,
            _ => return Err(Stop::CannotSay("a cast")),
        };
        let value = self.settle(value);
        let extend = |bits| if op == CastOp::SExt { Scalar { bits, ..value }.signed() as u64 } else { bits };
        let mut result = Scalar::new(to, extend(value.bits)).blurred(extend(value.undef));
        let is_inside = self.object_of(value).is_some_and(|object| object.contains(result.bits, 1));
        if to != Kind::Pointer || is_inside {
            result.origin = value.origin;
        }
        let breaks_flag = !flags.is_empty() && value.undef != 0
            || flags.contains(Flags::NUW) && result.bits != value.bits
            || flags.contains(Flags::NSW) && result.signed() != value.signed()
            || flags.contains(Flags::NNEG) && value.signed() < 0;
        Ok(result.poisoned_if(value.poison || breaks_flag))
    }

    pub(super) fn compare(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        left: Scalar,
        right: Scalar,
    ) -> Step<Scalar> {
        use IntPredicate::*;
        let (left, right) = (self.settle(left), self.settle(right));
        if left.poison || right.poison {
            return Ok(Scalar::poison(Kind::BIT));
        }
        let mut origin = Origin::default();
        let mut is_open = left.undef | right.undef != 0;
        if left.kind == Kind::Pointer {
            origin.loans = self.reveal_by_comparison(left, right)?;
            is_open |= self.is_source() && self.depends_on_placement(predicate, flags, left, right);
        }
        if is_open {
            return Ok(Scalar::undef(Kind::BIT).poisoned_if(!flags.is_empty()));
        }
        let is_signed = matches!(predicate, Sgt | Sge | Slt | Sle);
        let order = if is_signed { left.signed().cmp(&right.signed()) } else { left.bits.cmp(&right.bits) };
        let holds = match predicate {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Ugt | Sgt => order.is_gt(),
            Uge | Sge => order.is_ge(),
            Ult | Slt => order.is_lt(),
            Ule | Sle => order.is_le(),
        };
        let breaks_flag = flags.contains(Flags::SAMESIGN) && (left.signed() < 0) != (right.signed() < 0);
        Ok(Scalar { origin, ..Scalar::new(Kind::BIT, holds.into()) }.poisoned_if(breaks_flag))
    }
}

fn exact_binary(op: BinaryOp, flags: Flags, left: Scalar, right: Scalar) -> Scalar {
    use BinaryOp::*;
    let (a, b, x, y) = (i128::from(left.bits), i128::from(right.bits), left.signed(), right.signed());
    // The result for operands read as unsigned, the same for signed, and what `exact` or `disjoint` wants to be zero.
    let (unsigned, signed, rest) = match op {
        Add => (a + b, x + y, 0),
        Sub => (a - b, x - y, 0),
        Mul => (a.wrapping_mul(b), x * y, 0),
        Shl => (a << b, x << b, 0),
        UDiv => (a / b, 0, a % b),
        SDiv => (x / y, 0, x % y),
        URem => (a % b, 0, 0),
        SRem => (x % y, 0, 0),
        LShr => (a >> b, 0, a % (1 << b)),
        AShr => (x >> b, 0, a % (1 << b)),
        And => (a & b, 0, 0),
        Or => (a | b, 0, a & b),
        Xor => (a ^ b, 0, 0),
        FAdd | FSub | FMul | FDiv | FRem => unreachable!("the caller rules out floats"),
    };
    let result = Scalar::new(left.kind, unsigned as u64);
    result.poisoned_if(
        flags.contains(Flags::NUW) && i128::from(result.bits) != unsigned
            || flags.contains(Flags::NSW) && result.signed() != signed
            || flags.intersects(Flags::EXACT | Flags::DISJOINT) && rest != 0,
    )
}

/// A value that covers the result for each choice of the operands' undef bits.
fn blurred_binary(op: BinaryOp, left: Scalar, right: Scalar) -> Scalar {
    let (open, may_be_set) = (left.undef | right.undef, [left, right].map(|it| it.bits | it.undef));
    let from_bit = |bit: u32| u64::MAX.checked_shl(bit).unwrap_or(0);
    let (bits, undef) = match op {
        BinaryOp::And => (left.bits & right.bits, open & may_be_set[0] & may_be_set[1]),
        BinaryOp::Or => (left.bits | right.bits, open & !left.bits & !right.bits),
        BinaryOp::Xor => (left.bits ^ right.bits, open),
        BinaryOp::Mul => (0, from_bit(may_be_set[0].trailing_zeros() + may_be_set[1].trailing_zeros())),
        BinaryOp::Shl if right.undef == 0 => (left.bits << right.bits, left.undef << right.bits),
        _ => (0, u64::MAX),
    };
    Scalar::new(left.kind, bits).blurred(undef)
}

/// The origin of the one operand that has any, if the result plainly still depends on it.
fn inherited_origin(op: BinaryOp, left: Scalar, right: Scalar) -> Origin {
    let none = Origin::default();
    let (address, other) = if left.origin == none { (right, left) } else { (left, right) };
    let keeps_most = match op {
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor => true,
        BinaryOp::And => 2 * other.bits.count_ones() > other.kind.width(),
        _ => false,
    };
    if keeps_most && other.origin == none { address.origin } else { none }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blurred_result_covers_every_choice() {
        use BinaryOp::*;
        let number = |bits| Scalar::new(Kind::Int(3), bits);
        let blurred = || (0..64).map(|both| number(both % 8).blurred(both / 8));
        let choices = |of: Scalar| (0..8).map(number).filter(move |&it| of.covers(it));
        for op in [And, Or, Xor, Mul, Shl] {
            for (left, right) in blurred().flat_map(|left| blurred().map(move |right| (left, right))) {
                for (a, b) in choices(left).flat_map(|a| choices(right).map(move |b| (a, b))) {
                    let exact = exact_binary(op, Flags::empty(), a, b);
                    assert!(blurred_binary(op, left, right).covers(exact), "{op} {left:?} {right:?}");
                }
            }
        }
    }
}
