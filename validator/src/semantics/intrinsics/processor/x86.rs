//! The integer intrinsics of SSE2 to AVX2, and their wider forms.

use super::super::integer::{self, Arithmetic};
use super::super::vector::pick;
use super::{alike, average, distance, each_pair, made_of, shift, widened};
use crate::term::Signedness::{self, Signed, Unsigned};
use crate::term::{FALSE, Graph, Kind, Term};
use crate::value::{Scalar, Value};
use gepard_ir::ApInt;

/// Most instructions work on each part of so many bits alone.
const PART_BITS: u32 = 128;

pub fn apply(g: &Graph, name: &str, args: &[Value]) -> Option<Value> {
    let width = g.width(args.first()?[0].bits);
    // The same names serve for the registers of MMX.
    let is_vector = (args[0].len() as u32 * width).is_multiple_of(PART_BITS) && width <= 64;
    let high = |signedness: Signedness, both: [Term; 2]| {
        let [a, b] = widened(g, signedness, both);
        g.mul(a, b)
    };
    match (name, width) {
        ("pext", _) => each_pair(g, args, |both| integer::gather_bits(g, both)),
        ("pdep", _) => each_pair(g, args, |both| integer::scatter_bits(g, both)),
        ("bzhi", 32 | 64) => each_pair(g, args, |[value, index]| low_bits(g, value, g.extract(index, 0, 8))),
        ("bextr", 32 | 64) => each_pair(g, args, |[value, field]| {
            low_bits(g, shift(g, Kind::LShr, value, g.extract(field, 0, 8)), g.extract(field, 8, 8))
        }),
        _ if !is_vector => None,
        ("pavg.b", 8) | ("pavg.w", 16) => each_pair(g, args, |both| average(g, Unsigned, both, 1)),
        ("pmulh.w", 16) => each_pair(g, args, |both| g.extract(high(Signed, both), 16, 16)),
        ("pmulhu.w", 16) => each_pair(g, args, |both| g.extract(high(Unsigned, both), 16, 16)),
        ("pmul.hr.sw", 16) => {
            each_pair(g, args, |both| g.extract(g.add(g.extract(high(Signed, both), 14, 18), g.int(18, 1)), 1, 16))
        }
        ("psign.b" | "psign.w" | "psign.d", _) => {
            each_pair(g, args, |[a, b]| g.ite(g.sign(b), g.neg(a), g.ite(g.is_zero(b), g.zero(width), a)))
        }
        ("pmadd.wd", 16) => {
            Some(grouped(g, &each_pair(g, args, |both| high(Signed, both))?, 2, |g, [a, b]| g.add(a, b)))
        }
        ("pmadd.ub.sw", 8) => {
            let products = each_pair(g, args, |[a, b]| g.mul(g.zext(a, 16), g.sext(b, 16)))?;
            Some(grouped(g, &products, 2, integer::saturating(Signed, Arithmetic::Add)))
        }
        ("psad.bw", 8) => {
            Some(grouped(g, &each_pair(g, args, |both| g.zext(distance(g, Unsigned, both), 64))?, 8, |g, [a, b]| {
                g.add(a, b)
            }))
        }
        ("packsswb", 16) | ("packssdw", 32) => {
            by_parts(g, args, |part| part.iter().map(|it| clamped(g, Signed, *it)).collect())
        }
        ("packuswb", 16) | ("packusdw", 32) => {
            by_parts(g, args, |part| part.iter().map(|it| clamped(g, Unsigned, *it)).collect())
        }
        ("phadd.w", 16) | ("phadd.d", 32) => by_parts(g, args, |part| grouped(g, part, 2, |g, [a, b]| g.add(a, b))),
        ("phsub.w", 16) | ("phsub.d", 32) => by_parts(g, args, |part| grouped(g, part, 2, |g, [a, b]| g.sub(a, b))),
        ("phadd.sw", 16) => by_parts(g, args, |part| grouped(g, part, 2, integer::saturating(Signed, Arithmetic::Add))),
        ("phsub.sw", 16) => by_parts(g, args, |part| grouped(g, part, 2, integer::saturating(Signed, Arithmetic::Sub))),
        ("pshuf.b", 8) => {
            let zero = Scalar::number(g.zero(8), FALSE);
            let picked = permuted(g, args, 16, 0)?.into_iter().zip(&args[1]);
            Some(
                picked
                    .map(|(lane, index)| Scalar::select(g, g.sign(index.bits), zero, lane).or_poison(g, index.poison))
                    .collect(),
            )
        }
        ("permd" | "permps", 32) => permuted(g, args, 8, 0),
        ("vpermilvar.ps", 32) => permuted(g, args, 4, 0),
        ("vpermilvar.pd", 64) => permuted(g, args, 2, 1),
        ("pblendvb" | "blendvps" | "blendvpd" | "blendv.ps" | "blendv.pd", _) => {
            let [a, b, mask] = alike(g, args)?;
            let blend = |((&a, &b), on): ((&Scalar, &Scalar), &Scalar)| {
                Scalar::select(g, g.sign(on.bits), b, a).or_poison(g, on.poison)
            };
            Some(a.iter().zip(b).zip(mask).map(blend).collect())
        }
        ("pmovmskb" | "movmsk.ps" | "movmsk.pd", _) => {
            let signs: Vec<Term> = args[0].iter().rev().map(|lane| g.sign(lane.bits)).collect();
            Some([made_of(g, &args[0], g.zext(g.concat(&signs), 32))].into())
        }
        _ => shifted(g, name, args),
    }
}

/// `psll`, `psrl` or `psra`: by an immediate with `i`, lane by lane with `v`, and else by the low 64 bits of a vector.
fn shifted(g: &Graph, name: &str, args: &[Value]) -> Option<Value> {
    let ((operation, _), [value, amounts]) = (name.split_once('.')?, args) else { return None };
    let (direction, form) = operation.split_at_checked(4)?;
    let (_, kind) =
        [("psll", Kind::Shl), ("psrl", Kind::LShr), ("psra", Kind::AShr)].into_iter().find(|it| it.0 == direction)?;
    let counted = match form {
        "v" => return each_pair(g, args, |[value, amount]| shift(g, kind.clone(), value, amount)),
        "i" => &amounts[..1],
        "" => amounts.get(..64 / g.width(amounts[0].bits) as usize).filter(|it| !it.is_empty())?,
        _ => return None,
    };
    let amount = made_of(g, counted, g.concat(&counted.iter().rev().map(|it| it.bits).collect::<Vec<_>>()));
    Some(
        value.iter().map(|&lane| made_of(g, &[lane, amount], shift(g, kind.clone(), lane.bits, amount.bits))).collect(),
    )
}

fn low_bits(g: &Graph, value: Term, count: Term) -> Term {
    g.and(value, g.not(shift(g, Kind::Shl, g.ones(g.width(value)), count)))
}

/// Combines each run of so many lanes.
fn grouped(g: &Graph, lanes: &[Scalar], count: usize, op: impl integer::BitOp<2>) -> Value {
    lanes.chunks(count).flat_map(|group| integer::reduce(g, group, &op)).collect()
}

/// Each part of the result comes from that part of the first operand, and then from that of the second.
fn by_parts(g: &Graph, args: &[Value], op: impl Fn(&[Scalar]) -> Value) -> Option<Value> {
    let [left, right] = alike(g, args)?;
    let lanes = (PART_BITS / g.width(left[0].bits)) as usize;
    Some(left.chunks(lanes).zip(right.chunks(lanes)).flat_map(|(a, b)| op(&[a, b].concat())).collect())
}

/// A signed lane, clamped to half its width.
fn clamped(g: &Graph, signedness: Signedness, lane: Scalar) -> Scalar {
    let (width, half) = (g.width(lane.bits), g.width(lane.bits) / 2);
    let [least, most] = match signedness {
        Signed => [ApInt::signed_min(half).sext(width), ApInt::signed_max(half).zext(width)],
        Unsigned => [ApInt::zero(width), ApInt::ones(half).zext(width)],
    };
    let bits = integer::max(Signed)(g, [integer::min(Signed)(g, [lane.bits, g.constant(most)]), g.constant(least)]);
    made_of(g, &[lane], g.zext(bits, half))
}

/// Each lane picks among a group of so many, by its index from bit `low` on.
fn permuted(g: &Graph, args: &[Value], group: usize, low: u32) -> Option<Value> {
    let [lanes, indices] = alike(g, args)?;
    let picked = |(position, index): (usize, &Scalar)| {
        let among = lanes.get(position / group * group..)?.get(..group)?;
        Some(pick(g, among, g.zext(g.extract(index.bits, low, group.ilog2()), 64)).or_poison(g, index.poison))
    };
    indices.iter().enumerate().map(picked).collect()
}
