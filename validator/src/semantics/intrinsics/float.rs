//! The floating-point intrinsics, their reductions and their constrained forms.

use crate::Approximation;
use crate::contract::Powers;
use crate::semantics::attributes::promises::Promises;
use crate::semantics::calls::Invocation;
use crate::semantics::context::{Context, Exec};
use crate::semantics::operations::algebra::{self, Form};
use crate::semantics::operations::encoding;
use crate::semantics::operations::flagged;
use crate::semantics::operations::float::{Floats, LaneOp, REWRITING, Truncated, convertible_width, tag};
use crate::term::{Choice, FALSE, FloatOp, Format, Input, Key, Rounding, Term};
use crate::value::{Scalar, Value};
use gepard_ir::{ApInt, BinaryOp, CastOp, Feature, Flags, Metadata, TypeId};

pub fn fabs(cx: &mut Context, floats: Floats, [input]: [Scalar; 1]) -> Scalar {
    let floats = if cx.has(Feature::NszOnOperands) { floats.without(Flags::NSZ) } else { floats };
    floats.moved(cx, &[input], cx.g.with_sign(floats.format, input.bits, |_| FALSE))
}

fn unchanged(cx: &mut Context, floats: Floats, [input]: [Scalar; 1]) -> Scalar {
    floats.moved(cx, &[input], input.bits)
}

pub fn fence(cx: &mut Context, floats: Floats, [input]: [Scalar; 1]) -> Scalar {
    cx.algebra.deny(input.bits, REWRITING);
    unchanged(cx, floats, [input])
}

pub fn copysign(cx: &mut Context, floats: Floats, inputs @ [magnitude, signed]: [Scalar; 2]) -> Scalar {
    let (g, format) = (cx.g, floats.format);
    let sign = g.sign(floats.loose_zero(cx, signed.bits, tag::OPERAND));
    floats.moved_with(cx, &inputs, g.with_sign(format, magnitude.bits, |_| sign), g.is_float_zero(format, signed.bits))
}

/// A NaN keeps its payload, unless the environment has only one NaN.
pub fn canonicalize(cx: &mut Context, floats: Floats, [input]: [Scalar; 1]) -> Scalar {
    let (g, format, result) = (cx.g, floats.format, floats.computed(cx, &[input], input.bits));
    let (is_nan, has_one_nan) =
        (g.is_nan(format, input.bits), cx.world.input(Input::Opaque(Key::of("one NaN")), 1, &[]));
    cx.doubt(is_nan, Approximation::CanonicalNan);
    let nan = g.ite(has_one_nan, result.bits, g.with_sign(format, input.bits, |_| g.sign(result.bits)));
    Scalar { bits: g.ite(is_nan, g.or(nan, g.constant(format.quiet_bit())), result.bits), ..result }
}

pub fn sqrt(cx: &mut Context, floats: Floats, [input]: [Scalar; 1]) -> Scalar {
    floats.computed(cx, &[input], floats.exact(cx.g, FloatOp::Sqrt, &[input.bits]))
}

pub fn fma(cx: &mut Context, floats: Floats, inputs: [Scalar; 3]) -> Scalar {
    let bits = floats.exact(cx.g, FloatOp::Fma, &inputs.map(|input| input.bits));
    let result = floats.computed(cx, &inputs, bits);
    algebra::rewritten(cx, floats, Form::MultiplyAdd, &inputs, bits, result)
}

pub fn fmuladd(cx: &mut Context, floats: Floats, inputs: [Scalar; 3]) -> Scalar {
    let (g, [a, b, addend]) = (cx.g, inputs.map(|input| input.bits));
    let product = floats.exact(g, FloatOp::Mul(Rounding::NearestEven), &[a, b]);
    let product = floats.passed_on(cx, product);
    let apart = floats.exact(g, FloatOp::Add(Rounding::NearestEven), &[product, addend]);
    let fused = floats.exact(g, FloatOp::Fma, &[a, b, addend]);
    let is_apart = cx.choose_about(fused, Choice::Other, tag::FUSION, FALSE);
    let result = floats.computed(cx, &inputs, g.ite(is_apart, apart, fused));
    algebra::rewritten(cx, floats, Form::MultiplyAdd, &inputs, fused, result)
}

pub fn round(mode: Rounding) -> impl LaneOp<1> {
    move |cx: &mut Context, floats: Floats, [input]: [Scalar; 1]| {
        floats.computed(cx, &[input], floats.exact(cx.g, FloatOp::Round(mode), &[input.bits]))
    }
}

pub fn is_class(cx: &mut Context, floats: Floats, [input, mask]: [Scalar; 2]) -> Scalar {
    let mask = cx.g.value_u64(mask.bits).expect("the verifier asks for a constant");
    Scalar::number(cx.g.is_class(floats.format, input.bits, mask as u16), input.poison)
}

/// `fptosi.sat` or `fptoui.sat`.
pub fn saturate(cx: &Context, cast: CastOp, to: TypeId) -> Exec<impl LaneOp<1> + use<>> {
    let width = convertible_width(cx, to)?;
    let (least, greatest) = match cast {
        CastOp::FpToSi => (ApInt::signed_min(width), ApInt::signed_max(width)),
        _ => (ApInt::zero(width), ApInt::ones(width)),
    };
    Ok(move |cx: &mut Context, floats: Floats, [input]: [Scalar; 1]| {
        let g = cx.g;
        let Truncated { bits, is_below, is_above, is_nan } = Truncated::new(g, floats.format, cast, width, input.bits);
        let clamped = g.ite(is_below, g.constant(least.clone()), g.ite(is_above, g.constant(greatest.clone()), bits));
        Scalar::number(g.ite(is_nan, g.zero(width), clamped), input.poison)
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extreme {
    Min,
    Max,
}

/// What a minimum or a maximum does with a NaN beside a number.
#[derive(Clone, Copy, PartialEq)]
pub enum Nans {
    /// As in `minimum`.
    Propagate,
    /// As in `minnum`.
    QuietAreIgnored,
    /// As in `minimumnum`.
    AllAreIgnored,
}

pub fn extreme(which: Extreme, nans: Nans) -> impl LaneOp<2> {
    move |cx: &mut Context, floats: Floats, inputs: [Scalar; 2]| {
        let (g, format) = (cx.g, floats.format);
        let [a, b] = inputs.map(|input| input.bits);
        let unlike_zeros = flagged(floats.flags, Flags::NSZ, || {
            g.all([g.is_float_zero(format, a), g.is_float_zero(format, b), g.ne(g.sign(a), g.sign(b))])
        });
        // Both orders of the operands give one term.
        let bits = pick_extreme(cx, format, which, nans, [a.min(b), a.max(b)]);
        floats.computed_with(cx, &inputs, bits, unlike_zeros)
    }
}

fn pick_extreme(cx: &mut Context, format: Format, which: Extreme, nans: Nans, [a, b]: [Term; 2]) -> Term {
    let g = cx.g;
    let [a_is_nan, b_is_nan] = [a, b].map(|bits| g.is_nan(format, bits));
    let nan = g.constant(format.nan());
    let mut a_wins =
        if which == Extreme::Min { g.float_precedes(format, a, b) } else { g.float_precedes(format, b, a) };
    if nans == Nans::Propagate {
        return g.ite(g.or(a_is_nan, b_is_nan), nan, g.ite(a_wins, a, b));
    }
    let mut signals = FALSE;
    if nans == Nans::QuietAreIgnored {
        // Any operation may treat a signaling NaN as a quiet one.
        let signaling = g.or(g.is_signaling(format, a), g.is_signaling(format, b));
        if signaling != FALSE {
            signals = g.and(signaling, cx.choose(Choice::Other, tag::SIGNALING, FALSE));
        }
        let zeros = g.and(g.is_float_zero(format, a), g.is_float_zero(format, b));
        if zeros != FALSE && !cx.has(Feature::MinNumOrdersZeros) {
            a_wins = g.xor(a_wins, g.and(zeros, cx.choose(Choice::Other, tag::ZERO_ORDER, FALSE)));
        }
    }
    let gives_nan = g.or(signals, g.and(a_is_nan, b_is_nan));
    g.ite(gives_nan, nan, g.ite(g.or(b_is_nan, g.and(g.not(a_is_nan), a_wins)), a, b))
}

/// Combines the start value, if there is one, and the lanes in order.
pub fn reduce(cx: &mut Context, floats: Floats, args: &[Value], step: impl LaneOp<2>) -> Value {
    let lanes: Vec<Scalar> = args.iter().flatten().copied().collect();
    let mut all = floats.without(Flags::NSZ).bitwise().apply(cx, [lanes[0]], 1, &unchanged);
    for (index, &lane) in (0..).zip(&lanes).skip(1) {
        cx.point.scalar = index;
        cx.world.pay();
        all = floats.apply(cx, [all, lane], 2, &step);
    }
    [all].into()
}

/// `vector.reduce.fmin` or `fmax`. The lanes may be taken in any order, which shows in how signaling NaNs are treated.
pub fn reduce_numbers(cx: &mut Context, floats: Floats, args: &[Value], which: Extreme) -> Value {
    let g = cx.g;
    cx.doubt(
        g.any(
            args[0].iter().map(|lane| g.is_signaling(floats.format, encoding::unpack(g, floats.format, lane.bits).0)),
        ),
        Approximation::SignalingReduction,
    );
    reduce(cx, floats, args, extreme(which, Nans::QuietAreIgnored))
}

const MODES: [(&[u8], Rounding); 5] = [
    (b"round.tonearest", Rounding::NearestEven),
    (b"round.tonearestaway", Rounding::NearestAway),
    (b"round.upward", Rounding::Up),
    (b"round.downward", Rounding::Down),
    (b"round.towardzero", Rounding::TowardZero),
];

/// `llvm.experimental.constrained.fadd` and its kin.
pub fn constrained(
    cx: &mut Context,
    promises: &Promises,
    op: BinaryOp,
    call: &Invocation,
    state: Term,
) -> Exec<Option<Value>> {
    let (Some(Metadata::String(mode)), Some(Metadata::String(exceptions))) = (call.metadata(2), call.metadata(3))
    else {
        return Ok(None);
    };
    let (g, floats) = (cx.g, Floats::of(cx, call.ty(), call.call.flags)?);
    if exceptions != b"fpexcept.ignore" {
        cx.gap(Approximation::FloatExceptions);
    }
    let stated = MODES.iter().position(|(name, _)| name == mode);
    promises.note_power(
        cx,
        Powers::READ_INACCESSIBLE,
        g.bool(stated.is_none()),
        "a read of the rounding mode that an attribute rules out",
    );
    // Calls may change the environment's mode.
    let state = cx.facts().select(g, state);
    let actual = cx.world.input(Input::RoundingMode, 3, &[state]);
    let is_mode = |index: usize| match index {
        0 => g.not(g.any((1..MODES.len() as u64).map(|other| g.eq_int(actual, other)))),
        _ => g.eq_int(actual, index as u64),
    };
    cx.ub(stated.map_or(FALSE, |index| g.not(is_mode(index))), "a rounding mode that is not the environment's");
    Ok(Some(floats.each(cx, &call.args, |cx: &mut Context, floats: Floats, inputs: [Scalar; 2]| {
        let mut in_mode = |index: usize| floats.arithmetic(cx, op, MODES[index].1, inputs);
        let bits = match stated {
            Some(index) => in_mode(index),
            None => (1..MODES.len()).fold(in_mode(0), |rest, index| g.ite(is_mode(index), in_mode(index), rest)),
        };
        let result = floats.computed(cx, &inputs, bits);
        let quiet = g.or(result.bits, g.constant(floats.format.quiet_bit()));
        let bits = g.ite(g.is_nan(floats.format, result.bits), quiet, result.bits);
        Scalar { bits, ..result }
    })))
}
