//! The common intrinsics of NEON and SVE.

use super::super::integer::{self, Arithmetic};
use super::super::vector;
use super::{alike, average, distance, each_pair, made_of, shift, widened};
use crate::semantics::calls::Invocation;
use crate::semantics::context::{Context, Exec};
use crate::semantics::operations::float::{Floats, binary};
use crate::term::Signedness::{Signed, Unsigned};
use crate::term::{FALSE, Graph, Kind, Term};
use crate::value::{Leaf, Scalar, Value};
use gepard_ir::{ApInt, BinaryOp};

/// The bits of an SVE register when `vscale` is 1.
const GRANULE_BITS: u64 = 128;

fn lane_operation(name: &str) -> Option<fn(&Graph, [Term; 2]) -> Term> {
    Some(match name {
        "sqadd" => |g, both| integer::saturating(Signed, Arithmetic::Add)(g, both),
        "uqadd" => |g, both| integer::saturating(Unsigned, Arithmetic::Add)(g, both),
        "sqsub" => |g, both| integer::saturating(Signed, Arithmetic::Sub)(g, both),
        "uqsub" => |g, both| integer::saturating(Unsigned, Arithmetic::Sub)(g, both),
        "shadd" => |g, both| average(g, Signed, both, 0),
        "uhadd" => |g, both| average(g, Unsigned, both, 0),
        "srhadd" => |g, both| average(g, Signed, both, 1),
        "urhadd" => |g, both| average(g, Unsigned, both, 1),
        "sabd" => |g, both| distance(g, Signed, both),
        "uabd" => |g, both| distance(g, Unsigned, both),
        "subr" => |g, [a, b]| g.sub(b, a),
        "bic" => |g, [a, b]| g.and(a, g.not(b)),
        "lsl" => |g, [a, b]| shift(g, Kind::Shl, a, b),
        "lsr" => |g, [a, b]| shift(g, Kind::LShr, a, b),
        "asr" => |g, [a, b]| shift(g, Kind::AShr, a, b),
        _ => return integer::named(name),
    })
}

/// `width` is that of the result's lanes.
pub fn neon(g: &Graph, name: &str, args: &[Value], width: u32) -> Option<Value> {
    let signedness = if name.starts_with('s') { Signed } else { Unsigned };
    match (name, args) {
        ("abs", [value]) => {
            Some(value.iter().map(|&it| made_of(g, &[it], g.ite(g.sign(it.bits), g.neg(it.bits), it.bits))).collect())
        }
        ("smull" | "umull", _) => each_pair(g, args, |both| {
            let [a, b] = widened(g, signedness, both);
            g.mul(a, b)
        }),
        // The bits above a narrower lane are not specified.
        (_, [value]) if g.width(value[0].bits) == width => {
            let name = name.strip_suffix('v')?;
            Some(integer::reduce(g, value, integer::named(if matches!(name, "sadd" | "uadd") { "add" } else { name })?))
        }
        _ => lane_operation(name).and_then(|op| each_pair(g, args, |both| op(g, both))),
    }
}

/// How many of so many lanes a pattern turns on.
fn patterned(g: &Graph, pattern: &Value, lanes: u64) -> Option<u64> {
    let exactly = |count: u64| if count <= lanes { count } else { 0 };
    Some(match g.value_u64(pattern[0].bits)? {
        0 => 1 << lanes.ilog2(),
        count @ 1..=8 => exactly(count),
        code @ 9..=13 => exactly(16 << (code - 9)),
        29 => lanes - lanes % 4,
        30 => lanes - lanes % 3,
        31 => lanes,
        _ => 0,
    })
}

/// The result has so many lanes, of this width.
pub fn sve(cx: &mut Context, name: &str, call: &Invocation, [lanes, width]: [usize; 2]) -> Exec<Option<Value>> {
    let (g, width, off) = (cx.g, width as u32, Scalar::number(FALSE, FALSE));
    let bit = |is_on: bool| Scalar::number(g.bool(is_on), FALSE);
    Ok(match (name, &call.args[..]) {
        ("ptrue", [pattern]) => {
            patterned(g, pattern, lanes as u64).map(|count| (0..lanes as u64).map(|lane| bit(lane < count)).collect())
        }
        ("cntb" | "cnth" | "cntw" | "cntd", [pattern]) => {
            let bits = 8 << "bhwd".find(&name[3..]).unwrap_or(0);
            patterned(g, pattern, cx.vscale()? * GRANULE_BITS / bits).map(|count| vector::count(g, count, width))
        }
        ("dup.x", [value]) => Some(std::iter::repeat_n(value[0], lanes).collect()),
        ("index", _) => alike(g, &call.args).map(|[base, step]| {
            let at = |lane: u64| g.add(base[0].bits, g.mul(step[0].bits, g.int(g.width(step[0].bits), lane)));
            (0..lanes as u64).map(|lane| made_of(g, &[base[0], step[0]], at(lane))).collect()
        }),
        ("whilelo", _) => vector::active_lanes(cx, &call.args, lanes)
            .map(|mask| mask.into_iter().map(|on| made_of(g, &[call.args[0][0], call.args[1][0]], on.bits)).collect()),
        ("convert.to.svbool", [mask])
            if width == 1 && g.width(mask[0].bits) == 1 && lanes.is_multiple_of(mask.len()) =>
        {
            Some(
                mask.iter()
                    .flat_map(|&on| [on].into_iter().chain(std::iter::repeat_n(off, lanes / mask.len() - 1)))
                    .collect(),
            )
        }
        ("convert.from.svbool", [mask]) if width == 1 && mask.len().is_multiple_of(lanes) => {
            Some(mask.iter().step_by(mask.len() / lanes).copied().collect())
        }
        (_, [mask, data @ ..])
            if g.width(mask[0].bits) == 1 && data.first().is_some_and(|it| it.len() == mask.len()) =>
        {
            match data {
                [vector] => reduction(g, name, mask, vector, width),
                _ => governed(cx, name, call, mask, data)?,
            }
        }
        _ => None,
    })
}

fn reduction(g: &Graph, name: &str, mask: &Value, vector: &Value, width: u32) -> Option<Value> {
    let (name, signedness) = match name.strip_suffix('v')? {
        "sadd" => ("add", Signed),
        "uadd" => ("add", Unsigned),
        name => (name, Unsigned),
    };
    let neutral = g.constant(match name {
        "and" | "umin" => ApInt::ones(width),
        "smin" => ApInt::signed_max(width),
        "smax" => ApInt::signed_min(width),
        "add" | "or" | "eor" | "umax" => ApInt::zero(width),
        _ => return None,
    });
    let lane = |(lane, on): (&Scalar, &Scalar)| {
        let own = Scalar::number(g.extend(signedness, lane.bits, width), lane.poison);
        Scalar::select(g, on.bits, own, Scalar::number(neutral, FALSE)).or_poison(g, on.poison)
    };
    Some(integer::reduce(g, &vector.iter().zip(mask).map(lane).collect::<Vec<_>>(), integer::named(name)?))
}

/// A lane that is off keeps the first operand, or with `.u` is anything.
fn governed(cx: &mut Context, name: &str, call: &Invocation, mask: &Value, data: &[Value]) -> Exec<Option<Value>> {
    let (g, leaf, operation) = (cx.g, cx.leaf(call.ty())?, name.strip_suffix(".u").unwrap_or(name));
    let Some([first, second]) = alike(g, data) else { return Ok(None) };
    let computed = match (operation, BinaryOp::from_keyword(operation), leaf) {
        ("sel", ..) => Some(first.clone()),
        (_, Some(op @ (BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv)), Leaf::Float(_))
            if call.types[1] == call.ty() =>
        {
            Some(Floats::of(cx, call.ty(), call.call.flags)?.each(cx, data, binary(op)))
        }
        _ => lane_operation(operation).and_then(|op| each_pair(g, data, |both| op(g, both))),
    };
    let kept = if operation == "sel" { second } else { first };
    Ok(computed.filter(|it| g.width(it[0].bits) == leaf.bits(0)).map(|computed| {
        cx.lanewise([mask, &computed, kept], |cx, [on, computed, kept]| {
            let kept = if operation == name {
                kept
            } else {
                cx.undef(leaf, cx.point.site.then(cx.point.scalar), Default::default())
            };
            Scalar::select(g, on.bits, computed, kept).or_poison(g, on.poison)
        })
    }))
}
