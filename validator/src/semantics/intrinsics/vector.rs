//! The intrinsics that rearrange or count lanes. `None` is for operands that one does not take.

use super::is_number;
use crate::Approximation;
use crate::semantics::calls::Invocation;
use crate::semantics::context::{Context, Exec};
use crate::term::{Choice, FALSE, Graph, Key, TRUE, Term};
use crate::value::{Leaf, Scalar, Value};
use gepard_ir::{Feature, Intrinsic, TypeId};

/// The index is scaled if the part is scalable.
fn start_of(cx: &Context, index: &Value, part: TypeId) -> Exec<Option<usize>> {
    let parts = cx.parts_of(part)?;
    Ok(index.first().and_then(|it| usize::try_from(cx.g.value_u64(it.bits)?.checked_mul(parts)?).ok()))
}

/// A part that lies past the end for this `vscale` is poison.
pub fn extract(cx: &Context, call: &Invocation) -> Exec<Option<Value>> {
    let ([vector, start], poison) = (&call.args[..], cx.poison_value(call.ty())?) else { return Ok(None) };
    let part = |start: usize| Some(vector.get(start..)?.get(..poison.len())?.into());
    Ok(start_of(cx, start, call.ty())?.map(|start| part(start).unwrap_or(poison.clone())))
}

pub fn insert(cx: &Context, call: &Invocation) -> Exec<Option<Value>> {
    let ([vector, part, start], poison) = (&call.args[..], cx.poison_value(call.ty())?) else { return Ok(None) };
    let inserted = |start: usize| {
        let mut whole = vector.clone();
        whole.get_mut(start..)?.get_mut(..part.len())?.copy_from_slice(part);
        Some(whole)
    };
    Ok(start_of(cx, start, call.types[1])?.map(|start| inserted(start).unwrap_or(poison)))
}

pub fn interleave(args: &[Value]) -> Option<Value> {
    let lanes = args.first().map(Value::len).filter(|&lanes| args.iter().all(|arg| arg.len() == lanes))?;
    Some((0..lanes).flat_map(|lane| args.iter().map(move |arg| arg[lane])).collect())
}

pub fn deinterleave(args: &[Value], factor: usize) -> Option<Value> {
    let [vector] = args else { return None };
    Some((0..factor).flat_map(|first| vector.iter().skip(first).step_by(factor)).copied().collect())
}

/// The lane that a number of 64 bits picks, or poison.
pub fn pick(g: &Graph, lanes: &[Scalar], index: Term) -> Scalar {
    let either = |rest: Scalar, (lane, &scalar): (u64, &Scalar)| Scalar::select(g, g.eq_int(index, lane), scalar, rest);
    match g.value_u64(index).and_then(|index| lanes.get(usize::try_from(index).ok()?)) {
        Some(&lane) => lane,
        None => (0..).zip(lanes).fold(lanes[0].or_poison(g, TRUE), either),
    }
}

/// A window on two vectors that are joined.
pub fn splice(cx: &Context, intrinsic: Intrinsic, args: &[Value]) -> Value {
    let (g, offset, joined) = (cx.g, args[2][0], [&args[0][..], &args[1]].concat());
    let (lanes, shift) = (g.int(64, args[0].len() as u64), g.sext(offset.bits, 64));
    let start = match intrinsic {
        Intrinsic::VectorSpliceLeft => shift,
        Intrinsic::VectorSpliceRight => g.sub(lanes, shift),
        _ => g.ite(g.sign(shift), g.add(lanes, shift), shift),
    };
    let is_broken = g.or(offset.poison, g.ult(lanes, start));
    (0..args[0].len() as u64)
        .map(|lane| pick(g, &joined, g.add(start, g.int(64, lane))).or_poison(g, is_broken))
        .collect()
}

/// Moves the lanes that are on to the front. One undef lane of the mask makes all lanes undef.
pub fn compress(cx: &mut Context, args: &[Value], leaf: Leaf) -> Value {
    let g = cx.g;
    cx.doubt(cx.world.may_hold_undef(&args[1]), Approximation::PoisonMask);
    let (mut result, mut count) = (args[2].clone(), g.zero(16));
    for (last, (&lane, on)) in args[0].iter().zip(&args[1]).enumerate() {
        for (position, slot) in (0..).zip(&mut result[..=last]) {
            *slot = Scalar::select(g, g.and(on.bits, g.eq_int(count, position)), lane, *slot);
        }
        count = g.add(count, g.zext(on.bits, 16));
    }
    let is_broken = g.any(args[1].iter().map(|on| on.poison));
    if cx.world.holds_undef(&args[1]) {
        let is_open = cx.definedness(&args[1]).1;
        for (index, lane) in (0..).zip(&mut result) {
            *lane = Scalar::select(g, is_open, cx.undef(leaf, cx.point.site.then(index), Key::default()), *lane);
        }
    }
    result.into_iter().map(|lane| lane.or_poison(g, is_broken)).collect()
}

pub fn last_active(g: &Graph, args: &[Value]) -> Value {
    let later = |earlier: Scalar, (&lane, on): (&Scalar, &Scalar)| {
        Scalar::select(g, on.bits, lane, earlier).or_poison(g, on.poison)
    };
    [args[0].iter().zip(&args[1]).fold(args[2][0], later)].into()
}

/// A number of lanes, which is poison unless it fits.
pub fn count(g: &Graph, lanes: u64, width: u32) -> Value {
    [Scalar::number(g.int(width, lanes), g.bool(lanes.checked_shr(width).is_some_and(|rest| rest > 0)))].into()
}

/// `llvm.experimental.cttz.elts`. It does not look past the first lane that is not zero.
pub fn leading_zero_lanes(cx: &mut Context, args: &[Value], width: u32) -> Value {
    let g = cx.g;
    let none = count(g, args[0].len() as u64, width)[0].or_poison(g, args[1][0].bits);
    let earlier = |later: Scalar, (index, lane): (usize, &Scalar)| {
        Scalar::select(g, g.is_zero(lane.bits), later, count(g, index as u64, width)[0]).or_poison(g, lane.poison)
    };
    let greatest = args[0].len() as u64 - u64::from(args[1][0].bits == TRUE);
    let is_too_narrow = count(g, greatest, width)[0].poison;
    // The LangRef calls that undefined, and LLVM folds it to poison.
    if is_too_narrow == TRUE {
        cx.unchecked_here(Key::of("cttz.elts").then(width.into()), Approximation::UnknownIntrinsic);
    }
    [args[0].iter().enumerate().rev().fold(none, earlier).or_poison(g, is_too_narrow)].into()
}

/// `llvm.vector.partial.reduce.add`. Only the sum of all its lanes is fixed.
pub fn partial_sums(cx: &mut Context, args: &[Value]) -> Option<Value> {
    let (g, [sums, terms]) = (cx.g, args) else { return None };
    if g.width(sums[0].bits) != g.width(terms[0].bits) {
        return None;
    }
    let poison = g.any(sums.iter().chain(terms).map(|it| it.poison));
    let total =
        |lanes: &mut dyn Iterator<Item = Term>| lanes.fold(g.zero(g.width(sums[0].bits)), |sum, lane| g.add(sum, lane));
    let mut chosen = cx.lanewise([sums], |cx, [own]| {
        let strided = terms.iter().skip(cx.point.scalar as usize).step_by(sums.len());
        Scalar::number(cx.choose(Choice::Freeze, 0, total(&mut strided.chain([&own]).map(|it| it.bits))), poison)
    });
    chosen[0].bits =
        g.sub(total(&mut sums.iter().chain(terms).map(|it| it.bits)), total(&mut chosen[1..].iter().map(|it| it.bits)));
    Some(chosen)
}

/// `llvm.get.active.lane.mask`.
pub fn active_lanes(cx: &Context, args: &[Value], lanes: usize) -> Option<Value> {
    let (g, [base, count]) = (cx.g, args) else { return None };
    if !is_number(base) || !is_number(count) || g.width(base[0].bits) != g.width(count[0].bits) {
        return None;
    }
    let wide = |term: Term| g.zext(term, g.width(term) + 32);
    let (start, limit) = (wide(base[0].bits), wide(count[0].bits));
    let is_empty = if cx.has(Feature::EmptyActiveLaneMask) { FALSE } else { g.is_zero(limit) };
    let poison = g.any([base[0].poison, count[0].poison, is_empty]);
    let is_active = |lane: u64| g.ult(g.add(start, g.int(g.width(start), lane)), limit);
    Some((0..lanes as u64).map(|lane| Scalar::number(is_active(lane), poison)).collect())
}
