//! Operations on the lanes that a mask and an explicit vector length leave on (LangRef, "Vector Predication Intrinsics").

use super::vector::pick;
use super::{Parts, float, integer};
use crate::Approximation;
use crate::semantics::calls::Invocation;
use crate::semantics::context::{Context, Exec};
use crate::semantics::encoding;
use crate::semantics::operations::float::{Floats, binary as float_binary};
use crate::semantics::operations::{self, Operation, operate};
use crate::term::{FALSE, Input, Key, Kind, Signedness, Term};
use crate::value::{Scalar, Value};
use float::{Extreme, Nans};
use gepard_ir::{BinaryOp, Flags, FloatPredicate, IntPredicate, Intrinsic, Metadata, Op, Predicated};

/// The length as a number of 64 bits. It is UB for it to exceed the vector's.
fn length(cx: &mut Context, length: &Value, lanes: usize) -> Term {
    let (g, length) = (cx.g, cx.well_defined(length, "a poison or undef vector length")[0].bits);
    cx.ub(g.ult(g.int(64, lanes as u64), g.zext(length, 64)), "a vector length that exceeds the vector");
    g.zext(length, 64)
}

/// The mask, with the lanes from the length on turned off.
pub fn active(cx: &mut Context, mask: &Value, limit: &Value) -> Value {
    let (g, limit) = (cx.g, length(cx, limit, mask.len()));
    let within = |(lane, on): (u64, &Scalar)| {
        Scalar::select(g, g.ult(g.int(64, lane), limit), *on, Scalar::number(FALSE, FALSE))
    };
    (0..).zip(mask).map(within).collect()
}

fn only_active(cx: &mut Context, value: &Value, active: &Value) -> Value {
    cx.lanewise([value, active], |cx, [lane, on]| lane.or_poison(cx.g, cx.g.or(on.poison, cx.g.not(on.bits))))
}

/// A division, which has no UB in a lane that is off.
pub fn divide(cx: &mut Context, op: BinaryOp, args: &[Value], active: &Value) -> Value {
    let (g, active) = (cx.g, cx.world.settle(active));
    let quotients = cx.lanewise([&args[0], &args[1], &active], |cx, [dividend, divisor, on]| {
        let divisor = Scalar::select(g, on.bits, divisor, Scalar::number(g.int(g.width(divisor.bits), 1), FALSE));
        let dividend = Scalar::select(g, on.bits, dividend, Scalar::number(g.zero(g.width(divisor.bits)), FALSE));
        operations::integer::binary(cx, op, Flags::empty(), [dividend, divisor.or_poison(g, on.poison)])
    });
    only_active(cx, &quotients, &active)
}

pub(super) fn apply(cx: &mut Context, parts: Parts, predicated: &Predicated, call: &Invocation) -> Exec<Option<Value>> {
    let [data @ .., mask, limit] = &call.args[..] else { return Ok(None) };
    let (active, types) = (active(cx, mask, limit), &call.types[..data.len()]);
    let compute = |cx: &mut Context, op: &Op, count: usize| {
        operate(
            cx,
            &parts.monitor.memory,
            &Operation { op, ty: call.ty(), types: &types[..count], operands: &data[..count] },
        )
    };
    let value = match *predicated {
        Predicated::Operation(Op::Binary(
            op @ (BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem),
            _,
        )) => {
            return Ok(Some(divide(cx, op, data, &active)));
        }
        // It must let the object escape, as the instruction does.
        Predicated::Operation(Op::Cast(..)) | Predicated::Comparison if data[0][0].is_pointer() => None,
        Predicated::Operation(ref op) => Some(compute(cx, op, data.len())?),
        Predicated::Comparison => comparison(cx, call)?.map(|op| compute(cx, &op, 2)).transpose()?,
        Predicated::LaneWise(intrinsic) => {
            super::apply(cx, parts, intrinsic, &Invocation { args: data.to_vec(), types, ..*call })?
        }
        Predicated::Reduction(intrinsic) => return reduce(cx, intrinsic, call, &active),
    };
    Ok(value.filter(|value| value.len() == active.len()).map(|value| only_active(cx, &value, &active)))
}

fn comparison(cx: &Context, call: &Invocation) -> Exec<Option<Op>> {
    let Some(Metadata::String(word)) = call.metadata(2) else { return Ok(None) };
    let word = String::from_utf8_lossy(word);
    Ok(match cx.leaf(call.types[0])? {
        crate::value::Leaf::Float(_) => FloatPredicate::from_keyword(&word).map(|it| Op::FCmp(it, call.call.flags)),
        _ => IntPredicate::from_keyword(&word).map(|it| Op::ICmp(it, Flags::empty())),
    })
}

/// Combines the start value with the lanes that are on, in order.
fn reduce(cx: &mut Context, intrinsic: Intrinsic, call: &Invocation, active: &Value) -> Exec<Option<Value>> {
    let (g, mut all) = (cx.g, call.args[0][0]);
    // The LangRef gives it the start, and also what an operation with a neutral value makes of that.
    if let Ok(Floats { format, flags, .. }) = Floats::of(cx, call.ty(), call.call.flags) {
        let start = encoding::unpack(g, format, all.bits).0;
        let is_free_zero = g.and(g.bool(flags.contains(Flags::NSZ)), g.is_float_zero(format, start));
        let is_free_nan = g.and(g.bool(!flags.contains(Flags::NNAN)), g.is_nan(format, start));
        let is_empty = g.not(g.any(active.iter().map(|on| on.bits)));
        cx.doubt(g.and(is_empty, g.or(is_free_zero, is_free_nan)), Approximation::SignalingReduction);
    }
    for (index, (&lane, on)) in (0..).zip(call.args[1].iter().zip(active)) {
        cx.point.scalar = index;
        cx.world.pay();
        let both = [all, lane];
        let floats = |cx: &Context| Floats::of(cx, call.ty(), call.call.flags);
        let extreme =
            |cx: &mut Context, which, nans| floats(cx).map(|it| it.apply(cx, both, 2, &float::extreme(which, nans)));
        let next = match intrinsic {
            Intrinsic::ReduceFAdd => floats(cx)?.apply(cx, both, 2, &float_binary(BinaryOp::FAdd)),
            Intrinsic::ReduceFMul => floats(cx)?.apply(cx, both, 2, &float_binary(BinaryOp::FMul)),
            Intrinsic::ReduceFMin => extreme(cx, Extreme::Min, Nans::QuietAreIgnored)?,
            Intrinsic::ReduceFMax => extreme(cx, Extreme::Max, Nans::QuietAreIgnored)?,
            Intrinsic::ReduceFMinimum => extreme(cx, Extreme::Min, Nans::Propagate)?,
            Intrinsic::ReduceFMaximum => extreme(cx, Extreme::Max, Nans::Propagate)?,
            _ => match integer::named(intrinsic.keyword().trim_start_matches("vector.reduce.")) {
                Some(op) => integer::reduce(g, &both, op)[0],
                None => return Ok(None),
            },
        };
        all = Scalar::select(g, on.bits, next, all).or_poison(g, on.poison);
    }
    Ok(Some([all].into()))
}

/// From the length on, `vp.select` gives poison and `vp.merge` its last vector.
pub fn select(cx: &mut Context, intrinsic: Intrinsic, args: &[Value]) -> Value {
    let (g, lanes) = (cx.g, args[0].len());
    let limit =
        if intrinsic == Intrinsic::VpSelect { length(cx, &args[3], lanes) } else { g.zext(args[3][0].bits, 64) };
    cx.lanewise([&args[0], &args[1], &args[2]], |cx, [on, then, otherwise]| {
        let beyond = otherwise.or_poison(g, g.bool(intrinsic == Intrinsic::VpSelect));
        let within = Scalar::select(g, on.bits, then, otherwise).or_poison(g, on.poison);
        Scalar::select(g, g.ult(g.int(64, cx.point.scalar), limit), within, beyond).or_poison(g, args[3][0].poison)
    })
}

/// `vp.reverse` or `vp.splice`.
pub fn move_lanes(cx: &mut Context, intrinsic: Intrinsic, args: &[Value]) -> Value {
    let (g, lanes) = (cx.g, args[0].len());
    let indices = (0..lanes as u64).map(|lane| g.int(64, lane));
    let (moved, active): (Value, _) = if intrinsic == Intrinsic::VpReverse {
        let last = g.sub(length(cx, &args[2], lanes), g.int(64, 1));
        (indices.map(|index| pick(g, &args[0], g.sub(last, index))).collect(), active(cx, &args[1], &args[2]))
    } else {
        let (first, shift) = (length(cx, &args[4], lanes), g.sext(args[2][0].bits, 64));
        let start = g.ite(g.sign(shift), g.add(first, shift), shift);
        cx.ub(g.ule(first, start), "a splice that starts outside its first vector");
        let joined = |index: Term| {
            Scalar::select(g, g.ult(index, first), pick(g, &args[0], index), pick(g, &args[1], g.sub(index, first)))
        };
        (indices.map(|index| joined(g.add(start, index))).collect(), active(cx, &args[3], &args[5]))
    };
    let mut result = only_active(cx, &moved, &active);
    if intrinsic == Intrinsic::VpSplice && !result[0].is_pointer() {
        // The LangRef makes the lanes past the length undef, where all other such intrinsics have poison.
        let (limit, is_undef) = (length(cx, &args[5], lanes), cx.world.input(Input::Opaque(Key::of("tail")), 1, &[]));
        cx.doubt(is_undef, Approximation::PoisonMask);
        for (index, lane) in (0..).zip(&mut result) {
            let is_past = g.and(is_undef, g.ule(limit, g.int(64, index)));
            *lane = Scalar::select(g, is_past, Scalar::number(g.zero(g.width(lane.bits)), FALSE), *lane);
        }
    }
    result
}

/// `llvm.experimental.get.vector.length`: all that fit, or as few as take no more trips. The processor decides.
pub fn vector_length(cx: &mut Context, args: &[Value]) -> Exec<Option<Value>> {
    let (g, count) = (cx.g, args[0][0]);
    let Some(factor) = g.value_u64(args[1][0].bits).filter(|it| (1..1 << 16).contains(it)) else { return Ok(None) };
    let lanes = factor * if args[2][0].bits == FALSE { 1 } else { cx.vscale()? };
    let width = g.width(count.bits).max(32) + 1;
    let (left, most) = (g.zext(count.bits, width), g.int(width, lanes));
    let spared = g.zext(
        cx.world.input(Input::Opaque(Key::of("length").then(width.into())), lanes.ilog2().max(1), &[left, most]),
        width,
    );
    let trips = g.divide(Kind::UDiv, g.add(left, g.int(width, lanes - 1)), most);
    let is_enough = g.and(
        g.ule(left, g.mul(g.sub(most, spared), trips)),
        g.not(g.mul_overflows(Signedness::Unsigned, spared, trips)),
    );
    let length = g.ite(g.ule(left, most), left, g.ite(is_enough, g.sub(most, spared), most));
    // The lengths of a loop never grow, which only two trips ensure here.
    cx.doubt(g.and(g.ult(g.int(width, 2), trips), g.ne(length, most)), Approximation::UnknownIntrinsic);
    Ok(Some([Scalar::number(g.zext(length, 32), count.poison)].into()))
}
