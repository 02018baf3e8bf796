//! The intrinsics that take a float apart, or put one together.

use super::integer::{End, max, min, zeros_at};
use crate::Approximation;
use crate::semantics::calls::Invocation;
use crate::semantics::context::{Context, Exec};
use crate::semantics::operations::float::{Floats, LaneOp, Truncated, convertible_width, tag};
use crate::term::{Choice, FloatOp, Format, Input, Key, Kind, Rounding, Signedness, TRUE};
use crate::value::{Leaf, Scalar, Value};
use gepard_ir::{ApInt, CastOp, TypeId};
use std::cell::RefCell;

/// The fractions of all lanes, then their exponents. `None` unless the type of the exponent holds every exponent.
pub fn frexp(cx: &mut Context, floats: Floats, call: &Invocation) -> Exec<Option<Value>> {
    let (g, format) = (cx.g, floats.format);
    let (low, high) = (format.fraction(), format.bits() - 1 - format.fraction());
    let width = match cx.shape(call.ty())?.leaves.last() {
        Some(&Leaf::Int(width)) if width > high => width,
        _ => return Ok(None),
    };
    let exponent_of_half = (1 << (high - 1)) - 2;
    let exponents = RefCell::new(Value::new());
    let mut result = floats.each(cx, &call.args, |cx: &mut Context, floats: Floats, [input]: [Scalar; 1]| {
        let (fraction, exponent) = (g.extract(input.bits, 0, low), g.extract(input.bits, low, high));
        // A subnormal is shifted until its first one is the hidden bit.
        let (is_subnormal, zeros) = (g.is_zero(exponent), zeros_at(g, End::Top, fraction));
        let shifted = g.shift(Kind::Shl, fraction, g.add(g.zext(zeros, low), g.int(low, 1)));
        let bits =
            g.concat(&[g.sign(input.bits), g.int(high, exponent_of_half), g.ite(is_subnormal, shifted, fraction)]);
        let biased = g.ite(is_subnormal, g.neg(g.zext(zeros, width)), g.zext(exponent, width));

        let (is_zero, is_finite) = (g.is_float_zero(format, input.bits), g.ne(exponent, g.ones(high)));
        let finite = g.ite(is_zero, g.zero(width), g.sub(biased, g.int(width, exponent_of_half)));
        let unspecified = cx.choose(Choice::Float, tag::OPERAND, g.zero(width));
        exponents.borrow_mut().push(Scalar::number(g.ite(is_finite, finite, unspecified), input.poison));
        floats.computed(cx, &[input], g.ite(g.and(is_finite, g.not(is_zero)), bits, input.bits))
    });
    result.extend(exponents.into_inner());
    Ok(Some(result))
}

/// The product is exact in a wider format, so it is rounded once.
pub fn ldexp(cx: &mut Context, floats: Floats, [input, power]: [Scalar; 2]) -> Scalar {
    let (g, format) = (cx.g, floats.format);
    // Past the limit, every number but zero overflows or underflows.
    let (wide, limit) = if format.bits() <= 32 { (Format::Double, 300) } else { (Format::Quad, 2200) };
    let count = g.sext(power.bits, g.width(power.bits).max(16));
    let bits = if format.bits() > 64 {
        cx.doubt(TRUE, Approximation::Transcendental);
        cx.world.input(Input::Opaque(Key::of("ldexp").then(g.width(count).into())), format.bits(), &[input.bits, count])
    } else {
        let [least, most] = [-limit, limit].map(|it| g.constant(ApInt::from_i128(g.width(count), it)));
        let count = max(Signedness::Signed)(g, [min(Signedness::Signed)(g, [count, most]), least]);
        let width = wide.bits() - 1 - wide.fraction();
        let exponent = g.add(g.zext(count, width), g.constant(ApInt::signed_max(width)));
        let factor = g.concat(&[g.zero(1), exponent, g.zero(wide.fraction())]);
        let widened = g.float(FloatOp::Convert(format), wide, wide.bits(), &[input.bits]);
        let product = g.float(FloatOp::Mul(Rounding::NearestEven), wide, wide.bits(), &[widened, factor]);
        g.ite(g.is_zero(count), input.bits, floats.exact(g, FloatOp::Convert(wide), &[product]))
    };
    floats.computed(cx, &[input], bits).or_poison(g, power.poison)
}

/// The fractional parts of all lanes, then their integral parts.
pub fn modf(cx: &mut Context, floats: Floats, args: &[Value]) -> Value {
    let fraction = |cx: &mut Context, floats: Floats, [input]: [Scalar; 1]| {
        let (g, format) = (cx.g, floats.format);
        let whole = floats.exact(g, FloatOp::Round(Rounding::TowardZero), &[input.bits]);
        let rest = floats.exact(
            g,
            FloatOp::Add(Rounding::NearestEven),
            &[input.bits, g.with_sign(format, whole, |sign| g.not(sign))],
        );
        let rest = g.ite(g.is_infinite(format, input.bits), g.zero(format.bits()), rest);
        floats.computed(cx, &[input], g.with_sign(format, rest, |_| g.sign(input.bits)))
    };
    let mut result = floats.each(cx, args, fraction);
    cx.point.site = cx.point.site.named("whole");
    result.extend(floats.each(cx, args, super::float::round(Rounding::TowardZero)));
    result
}

/// `lround` or `lrint`, which give any value for one that does not fit.
pub fn nearest_integer(cx: &Context, mode: Rounding, to: TypeId) -> Exec<impl LaneOp<1> + use<>> {
    let width = convertible_width(cx, to)?;
    Ok(move |cx: &mut Context, floats: Floats, [input]: [Scalar; 1]| {
        let (g, rounded) = (cx.g, floats.exact(cx.g, FloatOp::Round(mode), &[input.bits]));
        let Truncated { bits, is_below, is_above, is_nan } =
            Truncated::new(g, floats.format, CastOp::FpToSi, width, rounded);
        let any = cx.choose(Choice::Freeze, 0, g.zero(width));
        Scalar::number(
            g.ite(g.any([is_below, is_above, is_nan]), any, bits),
            g.or(input.poison, floats.rules_out(g, input.bits)),
        )
    })
}
