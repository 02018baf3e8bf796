//! Integer arithmetic, comparisons and casts, with their poison flags.

use super::flagged;
use crate::Side;
use crate::semantics::context::Context;
use crate::term::{FALSE, Graph, Kind, Signedness, TRUE, Term};
use crate::value::Scalar;
use gepard_ir::{ApInt, BinaryOp, CastOp, Flags, IntPredicate};

pub fn binary(cx: &mut Context, op: BinaryOp, flags: Flags, [left, right]: [Scalar; 2]) -> Scalar {
    let (g, a, b) = (cx.g, left.bits, right.bits);
    // Any number plus undef is again any number, which is simpler to match than the sum.
    if matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor)
        && flags.is_empty()
        && let Some(undef) = absorbing_undef(cx, [left, right])
    {
        return Scalar::number(undef, g.or(left.poison, right.poison));
    }
    let wraps = |overflows: &dyn Fn(Signedness) -> Term| {
        g.or(
            flagged(flags, Flags::NUW, || overflows(Signedness::Unsigned)),
            flagged(flags, Flags::NSW, || overflows(Signedness::Signed)),
        )
    };
    let (bits, broken) = match op {
        BinaryOp::Add => (g.add(a, b), wraps(&|signedness| g.add_overflows(signedness, a, b))),
        BinaryOp::Sub => (g.sub(a, b), wraps(&|signedness| g.sub_overflows(signedness, a, b))),
        BinaryOp::Mul => (g.mul(a, b), wraps(&|signedness| g.mul_overflows(signedness, a, b))),
        BinaryOp::And => (g.and(a, b), FALSE),
        BinaryOp::Xor => (g.xor(a, b), FALSE),
        BinaryOp::Or if fills_low_zeros(g, a, b) => (g.add(a, b), FALSE),
        BinaryOp::Or => (g.or(a, b), flagged(flags, Flags::DISJOINT, || g.not(g.is_zero(g.and(a, b))))),
        BinaryOp::Shl => (
            g.shift(Kind::Shl, a, b),
            g.or(shifts_too_far(g, b), wraps(&|signedness| shl_overflows(g, signedness, a, b))),
        ),
        BinaryOp::LShr | BinaryOp::AShr => {
            let bits = g.shift(if op == BinaryOp::LShr { Kind::LShr } else { Kind::AShr }, a, b);
            let lost = || g.not(g.is_zero(g.and(a, g.not(g.shift(Kind::Shl, g.ones(g.width(a)), b)))));
            (bits, g.or(shifts_too_far(g, b), flagged(flags, Flags::EXACT, lost)))
        }
        BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem => divide(cx, op, flags, [left, right]),
        BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem => {
            unreachable!("{op:?} is no operation on integers")
        }
    };
    Scalar::number(bits, g.any([left.poison, right.poison, broken]))
}

/// An operand that is undef and nothing else.
fn absorbing_undef(cx: &Context, both: [Scalar; 2]) -> Option<Term> {
    let undef = both.into_iter().find(|it| it.poison == FALSE && cx.world.is_wholly_undef(it.bits) == TRUE)?;
    // A replay must give the target's choices the meaning that they had when the input might not be undef.
    (cx.side == Side::Source || !cx.world.holds_undef_input(undef.bits)).then_some(undef.bits)
}

pub fn shifts_too_far(g: &Graph, amount: Term) -> Term {
    let width = g.width(amount);
    g.ult(g.int(width, u64::from(width) - 1), amount)
}

/// Meaningless if the amount is too large.
pub fn shl_overflows(g: &Graph, signedness: Signedness, value: Term, amount: Term) -> Term {
    let width = g.width(value);
    if let Some(value) = g.value(value).filter(|value| !value.is_zero() && width > 1) {
        let used =
            if signedness.is_signed() && value.is_negative() { value.not().active_bits() } else { value.active_bits() };
        return g.ult(g.int(width, (width - used - signedness.sign_bits()).into()), amount);
    }
    match g.value(amount).map(|amount| amount.shift_amount()) {
        Some(amount) if amount + signedness.sign_bits() < width => {
            g.mul_overflows(signedness, value, g.constant(ApInt::one_bit(width, amount)))
        }
        _ => {
            let back = if signedness.is_signed() { Kind::AShr } else { Kind::LShr };
            g.ne(g.shift(back, g.shift(Kind::Shl, value, amount), amount), value)
        }
    }
}

/// The result, and whether it breaks `exact`.
fn divide(cx: &mut Context, op: BinaryOp, flags: Flags, [left, right]: [Scalar; 2]) -> (Term, Term) {
    let (g, a, b) = (cx.g, left.bits, right.bits);
    let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
    cx.ub(g.any([right.poison, g.is_zero(b), cx.world.is_wholly_undef(b)]), "a division by zero or poison");
    if signed {
        let least = g.or(left.poison, g.eq(a, g.constant(ApInt::signed_min(g.width(a)))));
        cx.ub(g.and(least, g.eq(b, g.ones(g.width(b)))), "a signed division overflows");
    }
    let remainder = || g.divide(if signed { Kind::SRem } else { Kind::URem }, a, b);
    if matches!(op, BinaryOp::URem | BinaryOp::SRem) {
        return (remainder(), FALSE);
    }
    let inexact = flagged(flags, Flags::EXACT, || g.not(g.is_zero(remainder())));
    (g.divide(if signed { Kind::SDiv } else { Kind::UDiv }, a, b), inexact)
}

/// Whether the constant has only bits that are plainly zero in the sum.
fn fills_low_zeros(g: &Graph, sum: Term, constant: Term) -> bool {
    g.value(constant).filter(|_| g.width(sum) > 1 && g.is_sum(sum)).is_some_and(|constant| {
        let linear = g.linear(sum);
        let is_above = |it: &gepard_ir::ApInt| it.trailing_zeros() >= constant.active_bits();
        linear.terms.iter().all(|it| is_above(&it.coefficient)) && linear.constant.and(&constant).is_zero()
    })
}

pub fn less(g: &Graph, signedness: Signedness, a: Term, b: Term) -> Term {
    match signedness {
        Signedness::Signed => g.slt(a, b),
        Signedness::Unsigned => g.ult(a, b),
    }
}

pub fn compare(g: &Graph, predicate: IntPredicate, flags: Flags, both: [Scalar; 2]) -> Scalar {
    compare_by(g, predicate, flags, both, || g.eq(both[0].bits, both[1].bits))
}

/// Like [`compare`], for a caller that has a simpler spelling of equality.
pub fn compare_by(
    g: &Graph,
    predicate: IntPredicate,
    flags: Flags,
    [left, right]: [Scalar; 2],
    equal: impl FnOnce() -> Term,
) -> Scalar {
    let (a, b) = (left.bits, right.bits);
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
    let broken = flagged(flags, Flags::SAMESIGN, || g.xor(g.sign(a), g.sign(b)));
    Scalar::number(bits, g.any([left.poison, right.poison, broken]))
}

/// Whether an unsigned value does not fit in `width` bits.
pub fn exceeds_unsigned(g: &Graph, value: Term, width: u32) -> Term {
    let from = g.width(value);
    if from <= width { FALSE } else { g.not(g.is_zero(g.extract(value, width, from - width))) }
}

pub fn exceeds_signed(g: &Graph, value: Term, width: u32) -> Term {
    let from = g.width(value);
    if from <= width {
        return FALSE;
    }
    let top = g.extract(value, width - 1, from - width + 1);
    g.not(g.or(g.is_zero(top), g.eq(top, g.ones(from - width + 1))))
}

pub fn resize(g: &Graph, op: CastOp, flags: Flags, value: Scalar, width: u32) -> Scalar {
    let broken = [
        flagged(flags, Flags::NNEG, || g.sign(value.bits)),
        flagged(flags, Flags::NUW, || exceeds_unsigned(g, value.bits, width)),
        flagged(flags, Flags::NSW, || exceeds_signed(g, value.bits, width)),
    ];
    Scalar::number(
        g.extend(Signedness::signed_if(op == CastOp::SExt), value.bits, width),
        g.or(value.poison, g.any(broken)),
    )
}
