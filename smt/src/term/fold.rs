//! The value of each kind of node on constants.

use super::Kind;
use super::Signedness::{Signed, Unsigned};
use gepard_apint::ApInt;

/// Evaluates any node but an `Apply`.
pub fn fold(kind: &Kind, width: u32, args: &[&ApInt]) -> ApInt {
    let reduce = |op: fn(&ApInt, &ApInt) -> ApInt| args[1..].iter().fold(args[0].clone(), |all, arg| op(&all, arg));
    let bit = |value: bool| ApInt::new(1, value.into());
    match kind {
        Kind::Const(value) => value.clone(),
        Kind::Apply(_) => unreachable!("symbols get their values from a model"),
        Kind::Not => args[0].not(),
        Kind::And => reduce(ApInt::and),
        Kind::Xor => reduce(ApInt::xor),
        Kind::Add => reduce(ApInt::add),
        Kind::Mul => reduce(ApInt::mul),
        Kind::UDiv => args[0].udiv(args[1]),
        Kind::URem => args[0].urem(args[1]),
        Kind::SDiv => args[0].sdiv(args[1]),
        Kind::SRem => args[0].srem(args[1]),
        Kind::Shl => args[0].shl_by(args[1].shift_amount()),
        Kind::LShr => args[0].lshr_by(args[1].shift_amount()),
        Kind::AShr => args[0].ashr_by(args[1].shift_amount()),
        Kind::Concat => reduce(ApInt::concat),
        Kind::Extract(low) => args[0].extract(*low, width),
        Kind::SExt => args[0].sext(width),
        Kind::Eq => bit(args[0] == args[1]),
        Kind::Ult => bit(args[0].unsigned_cmp(args[1]).is_lt()),
        Kind::Slt => bit(args[0].signed_cmp(args[1]).is_lt()),
        Kind::Ite => args[if args[0].is_zero() { 2 } else { 1 }].clone(),
        Kind::MulOverflows(signedness) => {
            let extend = |value: &ApInt| match signedness {
                Signed => value.sext(2 * args[0].width()),
                Unsigned => value.zext(2 * args[0].width()),
            };
            bit(extend(args[0]).mul(&extend(args[1])) != extend(&args[0].mul(args[1])))
        }
        Kind::Float(op, format) => op.evaluate(*format, width, args),
        Kind::NanOr(format) => args[usize::from(format.is_nan(args[0]))].clone(),
    }
}
