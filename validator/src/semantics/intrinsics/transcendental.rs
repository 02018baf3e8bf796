//! The functions of libm whose last bits are not fixed. Of a number, each is known to within some units in the last
//! place. Otherwise it is only known to be a function.

use crate::semantics::context::Context;
use crate::semantics::operations::float::Floats;
use crate::term::{Choice, FALSE, FloatOp, Format, Graph, Input, Key, Rounding, TRUE, Term};
use crate::value::{Scalar, Value};
use crate::{Approximation, Side};

/// How far the source's library may be from ours.
const SLACK_ULPS: u64 = 4;

#[derive(Clone, Copy)]
enum Function {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}

#[rustfmt::skip]
fn function(name: &str) -> Option<Function> {
    use Function::{Binary, Unary};
    Some(match name {
        "sin" => Unary(libm::sin), "cos" => Unary(libm::cos), "tan" => Unary(libm::tan),
        "asin" => Unary(libm::asin), "acos" => Unary(libm::acos), "atan" => Unary(libm::atan),
        "sinh" => Unary(libm::sinh), "cosh" => Unary(libm::cosh), "tanh" => Unary(libm::tanh),
        "asinh" => Unary(libm::asinh), "acosh" => Unary(libm::acosh), "atanh" => Unary(libm::atanh),
        "exp" => Unary(libm::exp), "exp2" => Unary(libm::exp2), "exp10" => Unary(libm::exp10), "expm1" => Unary(libm::expm1),
        "log" => Unary(libm::log), "log2" => Unary(libm::log2), "log10" => Unary(libm::log10), "log1p" => Unary(libm::log1p),
        "cbrt" => Unary(libm::cbrt), "erf" => Unary(libm::erf),
        "pow" => Binary(libm::pow), "atan2" => Binary(libm::atan2), "hypot" => Binary(libm::hypot),
        _ => return None,
    })
}

/// `None` unless the function is one of these, with as many arguments.
pub fn apply(cx: &mut Context, floats: Floats, name: &str, args: &[Value]) -> Option<Value> {
    Some(match (function(name)?, args.len()) {
        (Function::Unary(function), 1) => {
            floats.each(cx, args, |cx: &mut Context, floats: Floats, inputs: [Scalar; 1]| {
                let bits = with_symmetry(cx, floats, name, inputs[0].bits, |cx, bits| {
                    evaluate(cx, floats, name, [bits], |[x]| function(x))
                });
                floats.computed(cx, &inputs, bits)
            })
        }
        (Function::Binary(function), 2) => {
            floats.each(cx, args, |cx: &mut Context, floats: Floats, inputs: [Scalar; 2]| {
                let (g, [a, b]) = (cx.g, inputs.map(|input| input.bits));
                // A signaling NaN may or may not be taken for a quiet one, which some results do not depend on.
                cx.doubt(g.any([a, b].map(|it| g.is_signaling(floats.format, it))), Approximation::Transcendental);
                doubt_loose_zeros(cx, floats, &[a, b]);
                let is_exactly = |number: i32| name == "pow" && g.value(b) == Some(floats.format.encode(number.into()));
                let power = (-1..=2).find(|&it| is_exactly(it)).and_then(|it| small_power(cx, floats, a, it.into()));
                let bits = power.unwrap_or_else(|| evaluate(cx, floats, name, [a, b], |[x, y]| function(x, y)));
                floats.computed(cx, &inputs, bits)
            })
        }
        _ => return None,
    })
}

/// The sines of all lanes times pi, then their cosines.
pub fn of_half_turns(cx: &mut Context, floats: Floats, args: &[Value]) -> Value {
    let part = |name: &str| {
        cx.point.site = cx.point.site.named(name);
        floats.each(cx, args, |cx: &mut Context, floats: Floats, inputs: [Scalar; 1]| {
            let bits = opaque(cx, floats, name, &[inputs[0].bits]);
            floats.computed(cx, &inputs, bits)
        })
    };
    ["sinpi", "cospi"].into_iter().flat_map(part).collect()
}

/// An even or an odd function is known by its values for positive arguments.
fn with_symmetry(
    cx: &mut Context,
    floats: Floats,
    name: &str,
    bits: Term,
    of: impl Fn(&mut Context, Term) -> Term,
) -> Term {
    let (g, format) = (cx.g, floats.format);
    let magnitude = g.with_sign(format, g.up_to_nan(format, bits), |_| g.bool(false));
    match name {
        "cos" | "cosh" => of(cx, magnitude),
        "sin" | "tan" | "asin" | "atan" | "sinh" | "tanh" | "asinh" | "atanh" | "cbrt" | "erf" => {
            g.with_sign(format, of(cx, magnitude), |sign| g.xor(sign, g.sign(g.up_to_nan(format, bits))))
        }
        _ => of(cx, bits),
    }
}

/// The sign of a zero operand, which `nsz` frees, may decide that of a result that is not zero.
fn doubt_loose_zeros(cx: &mut Context, floats: Floats, args: &[Term]) {
    if floats.flags.contains(gepard_ir::Flags::NSZ) {
        cx.doubt(cx.g.any(args.iter().map(|&it| cx.g.is_float_zero(floats.format, it))), Approximation::Transcendental);
        cx.unmodelled(Key::of("nsz"), Approximation::Transcendental);
    }
}

/// The powers that take one operation or none.
fn small_power(cx: &Context, floats: Floats, base: Term, power: i64) -> Option<Term> {
    let (g, one) = (cx.g, cx.g.constant(floats.format.encode(1.0)));
    Some(match power {
        -1 => floats.exact(g, FloatOp::Div(Rounding::NearestEven), &[one, base]),
        0 => one,
        1 => base,
        2 => floats.exact(g, FloatOp::Mul(Rounding::NearestEven), &[base, base]),
        _ => return None,
    })
}

/// The order of its products is not fixed, so its error has no small bound.
pub fn powi(cx: &mut Context, floats: Floats, [base, power]: [Scalar; 2]) -> Scalar {
    let g = cx.g;
    cx.doubt(g.is_signaling(floats.format, base.bits), Approximation::Transcendental);
    doubt_loose_zeros(cx, floats, &[base.bits]);
    let known = g.value(power.bits).and_then(|it| small_power(cx, floats, base.bits, it.to_i64()?));
    let bits =
        known.unwrap_or_else(|| opaque(cx, floats, &format!("powi{}", g.width(power.bits)), &[base.bits, power.bits]));
    floats.computed(cx, &[base], bits).or_poison(g, power.poison)
}

fn opaque(cx: &mut Context, floats: Floats, name: &str, args: &[Term]) -> Term {
    let format = floats.format;
    cx.doubt(TRUE, Approximation::Transcendental);
    let args: Vec<Term> = args.iter().map(|&arg| cx.g.up_to_nan(format, arg)).collect();
    cx.world.input(Input::Opaque(Key::of(name).then(format.fraction().into())), format.bits(), &args)
}

/// A function of one argument gives a NaN just where it has no value, and some keep to a range.
fn of_its_class(g: &Graph, format: Format, name: &str, arg: Term, value: Term) -> Term {
    let number = |it: f64| g.constant(format.encode(it));
    let is_below = |limit: f64| g.float_precedes(format, arg, number(limit));
    let is_outside = match name {
        "sin" | "cos" | "tan" => g.is_infinite(format, arg),
        "asin" | "acos" | "atanh" => g.or(is_below(-1.0), g.float_precedes(format, number(1.0), arg)),
        "log" | "log2" | "log10" => is_below(-0.0),
        "log1p" => is_below(-1.0),
        "acosh" => is_below(1.0),
        _ => FALSE,
    };
    let is_positive = matches!(name, "exp" | "exp2" | "exp10" | "cosh" | "acos" | "acosh");
    let value = g.with_sign(format, value, |sign| g.and(sign, g.bool(!is_positive)));
    let value = if matches!(name, "exp" | "exp2" | "exp10") {
        let is_too_large = g.and(g.sign(arg), g.float_precedes(format, number(1.0), value));
        let at_infinity = g.ite(g.sign(arg), number(0.0), arg);
        g.ite(
            g.is_infinite(format, arg),
            at_infinity,
            g.ite(g.or(is_too_large, g.is_float_zero(format, arg)), number(1.0), value),
        )
    } else {
        value
    };
    g.ite(
        g.or(g.is_nan(format, arg), is_outside),
        g.constant(format.nan()),
        g.ite(g.is_nan(format, value), number(1.0), value),
    )
}

fn evaluate<const N: usize>(
    cx: &mut Context,
    floats: Floats,
    name: &str,
    args: [Term; N],
    function: impl Fn([f64; N]) -> f64,
) -> Term {
    let (g, format) = (cx.g, floats.format);
    let numbers = args.map(|arg| g.value(arg).filter(|_| format.bits() <= 64).map(|bits| format.decode(&bits)));
    if numbers.contains(&None) {
        let value = opaque(cx, floats, name, &args);
        return if let [arg] = args[..] { of_its_class(g, format, name, arg, value) } else { value };
    }
    let value = function(numbers.map(Option::unwrap_or_default));
    let (own, width) = (g.constant(format.encode(value)), format.bits());
    // No slack brings back a value that is far beyond the format's range.
    let rounded = |number: f64| format.decode(&format.encode(number));
    let error = (2 * SLACK_ULPS) as f64;
    let is_beyond = !rounded(value * (1.0 - error * 0.5f64.powi(format.fraction() as i32))).is_finite()
        || rounded(value * error) == 0.0;
    if cx.side == Side::Target || is_beyond || numbers.contains(&Some(0.0)) && value == 1.0 {
        return own;
    }
    let wish = cx.choose(Choice::Freeze, Key::of(name).0, own);
    let is_near = g.ule(g.add(g.sub(wish, own), g.int(width, SLACK_ULPS)), g.int(width, 2 * SLACK_ULPS));
    g.ite(g.and(is_near, g.not(g.is_nan(format, wish))), wish, own)
}
