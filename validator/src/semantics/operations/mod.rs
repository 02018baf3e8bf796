//! Operations without side effects, which instructions and constant expressions share. They are functions of their
//! operands, and look at memory only to learn where objects lie.

pub mod accuracy;
pub mod algebra;
mod bytes;
pub mod denormal;
pub mod encoding;
pub mod float;
pub mod integer;
pub mod pointer;
pub mod space;

use super::context::{Context, Exec};
use super::memory::Memory;
use crate::term::{Choice, FALSE, Graph, Key, Term};
use crate::value::{Leaf, Scalar, Value, origin};
use crate::world::block;
use crate::{Approximation, Side};
use float::Floats;
use gepard_ir::{BinaryOp, CastOp, Feature, Flags, IntPredicate, Op, Type, TypeId};
use rustc_hash::FxHashSet;

pub struct Operation<'o> {
    pub op: &'o Op,
    pub ty: TypeId,
    pub types: &'o [TypeId],
    pub operands: &'o [Value],
}

/// `broken()` if the flag is set.
pub fn flagged(flags: Flags, flag: Flags, broken: impl FnOnce() -> Term) -> Term {
    if flags.intersects(flag) { broken() } else { FALSE }
}

pub fn operate(cx: &mut Context, memory: &Memory, operation: &Operation) -> Exec<Value> {
    let (g, operands) = (cx.g, operation.operands);
    let floats = |cx: &Context, flags| Floats::of(cx, operation.types[0], flags);
    Ok(match *operation.op {
        Op::Binary(
            op @ (BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem),
            flags,
        ) => floats(cx, flags)?.each(cx, operands, float::binary(op)),
        Op::FNeg(flags) => floats(cx, flags)?.bitwise().each(cx, operands, float::negate),
        Op::FCmp(predicate, flags) => floats(cx, flags)?.each(cx, operands, float::compare(predicate)),
        Op::Binary(op, flags) => {
            cx.lanewise([&operands[0], &operands[1]], |cx, both| integer::binary(cx, op, flags, both))
        }
        Op::ICmp(predicate, flags) => {
            let space = cx.leaf(operation.types[0])?.space().filter(|_| cx.world.pair.spaces.are_several());
            cx.lanewise([&operands[0], &operands[1]], |cx, both| {
                let both = both.map(|it| space.map_or(it, |space| space::compared_address(cx, memory, space, it)));
                compare(cx, memory, predicate, flags, both)
            })
        }
        Op::Cast(op, flags) => cast(cx, memory, op, flags, operation)?,
        Op::Select(_) if operands[1].is_empty() => Value::new(),
        Op::Select(flags) => {
            let chosen = cx.lanewise([&operands[0], &operands[1], &operands[2]], |_, [condition, then, otherwise]| {
                Scalar::select(g, condition.bits, then, otherwise).or_poison(g, condition.poison)
            });
            float::with_fast_math(cx, flags, operation.ty, chosen)?
        }
        Op::Freeze => {
            let (settled, shape) = (cx.world.settle(&operands[0]), cx.shape(operation.ty)?);
            cx.lanewise([&settled], |cx, [scalar]| match shape.leaves[cx.point.scalar as usize] {
                Leaf::Provenance => scalar,
                leaf => freeze(cx, memory, scalar, leaf),
            })
        }
        Op::Gep { source, flags, in_range } => {
            let result = pointer::gep(cx, memory, source, flags, operation)?;
            if in_range.is_some() {
                cx.unchecked(cx.places(&result).named(&format!("{in_range:?}")), Approximation::InRange);
            }
            result
        }
        Op::ExtractElement => [extract_lane(g, &operands[0], operands[1][0])].into(),
        Op::InsertElement => insert_lane(g, &operands[0], operands[1][0], operands[2][0]),
        Op::ShuffleVector(ref mask) => shuffle(cx, &mask.repeat(cx.parts_of(operation.ty)? as usize), operation)?,
        Op::ExtractValue(ref path) => operands[0][member_range(cx, operation.types[0], path)?].into(),
        Op::InsertValue(ref path) => {
            let mut aggregate = operands[0].clone();
            aggregate[member_range(cx, operation.ty, path)?].copy_from_slice(&operands[1]);
            aggregate
        }
        _ => return cx.unsupported(operation.op.keyword()),
    })
}

/// `icmp` of two numbers or of two pointers.
pub fn compare(cx: &Context, memory: &Memory, predicate: IntPredicate, flags: Flags, both: [Scalar; 2]) -> Scalar {
    if both[0].is_pointer() {
        return pointer::compare(cx, memory, predicate, flags, both);
    }
    integer::compare(cx.g, predicate, flags, both)
}

fn is_index(g: &Graph, index: Scalar, lane: u64) -> Term {
    g.eq_int(g.zext(index.bits, g.width(index.bits).max(32)), lane)
}

fn is_bad_index(g: &Graph, index: Scalar, lanes: usize) -> Term {
    let width = g.width(index.bits).max(32);
    g.or(index.poison, g.ule(g.int(width, lanes as u64), g.zext(index.bits, width)))
}

fn extract_lane(g: &Graph, vector: &[Scalar], index: Scalar) -> Scalar {
    let pick =
        |rest: Scalar, (lane, &scalar): (u64, &Scalar)| Scalar::select(g, is_index(g, index, lane), scalar, rest);
    (0..).zip(vector).fold(vector[0], pick).or_poison(g, is_bad_index(g, index, vector.len()))
}

fn insert_lane(g: &Graph, vector: &[Scalar], new: Scalar, index: Scalar) -> Value {
    let bad = is_bad_index(g, index, vector.len());
    let replace =
        |(lane, &old): (u64, &Scalar)| Scalar::select(g, is_index(g, index, lane), new, old).or_poison(g, bad);
    (0..).zip(vector).map(replace).collect()
}

fn shuffle(cx: &mut Context, mask: &[Option<u32>], operation: &Operation) -> Exec<Value> {
    let (leaf, both) = (cx.leaf(operation.ty)?, [&operation.operands[0][..], &operation.operands[1]].concat());
    let mut seen = FxHashSet::default();
    let repeated = (0..mask.len()).filter(|&at| !seen.insert(mask[at]));
    let repeated: Vec<Scalar> = repeated.filter_map(|at| both.get(mask[at]? as usize).copied()).collect();
    // The LangRef does not say whether the copies then agree, and LLVM takes it either way.
    cx.doubt(cx.world.may_hold_undef(&repeated), Approximation::RepeatedUndefLane);
    let lane = |(lane, pick): (u64, &Option<u32>)| match pick.and_then(|pick| both.get(pick as usize)) {
        Some(&scalar) => scalar,
        None if cx.has(Feature::PoisonShuffleLanes) => cx.poison(leaf),
        None => cx.undef(leaf, cx.point.site.named("mask").then(lane), Key::default()),
    };
    Ok((0..).zip(mask).map(lane).collect())
}

/// Which of an aggregate's scalars belong to one member.
fn member_range(cx: &Context, mut ty: TypeId, path: &[u32]) -> Exec<std::ops::Range<usize>> {
    let (types, mut start) = (&cx.module.types, 0);
    let scalars = |ty: TypeId| Ok(cx.shape(ty)?.leaves.len());
    for &index in path {
        let member = types.member(ty, index.into()).expect("the verifier checked the path");
        start += match &types[ty] {
            Type::Struct { fields, .. } => {
                fields[..index as usize].iter().copied().map(scalars).sum::<Exec<usize>>()?
            }
            _ => index as usize * scalars(member)?,
        };
        ty = member;
    }
    Ok(start..start + scalars(ty)?)
}

/// A frozen poison pointer has an arbitrary address and no provenance.
fn freeze(cx: &mut Context, memory: &Memory, scalar: Scalar, leaf: Leaf) -> Scalar {
    if scalar.poison == FALSE {
        return scalar;
    }
    let arbitrary = if let Some(space) = leaf.space() {
        // The target may keep the pointer, and with it what is promised of its base.
        let has_promises = if cx.side == Side::Source { memory.carries(scalar, origin::MARKS) } else { FALSE };
        cx.doubt(cx.g.and(scalar.poison, has_promises), Approximation::RefinedPointer);
        let address = cx.choose(Choice::Freeze, 0, memory.representation(space, scalar));
        cx.world.pointer(block::NONE, cx.g.zext(address, cx.world.pair.pointer_bits), FALSE)
    } else {
        Scalar::number(cx.choose(Choice::Freeze, 0, scalar.bits), FALSE)
    };
    Scalar::select(cx.g, scalar.poison, arbitrary, Scalar { poison: FALSE, ..scalar })
}

fn cast(cx: &mut Context, memory: &Memory, op: CastOp, flags: Flags, operation: &Operation) -> Exec<Value> {
    let (g, value) = (cx.g, &operation.operands[0]);
    let (from, to) = (operation.types[0], operation.ty);
    let width = cx.leaf(to)?.bits(cx.world.pair.pointer_bits);
    Ok(match op {
        CastOp::Trunc | CastOp::ZExt | CastOp::SExt => {
            cx.lanewise([value], |_, [scalar]| integer::resize(g, op, flags, scalar, width))
        }
        CastOp::PtrToInt | CastOp::PtrToAddr => {
            let space = cx.space_of(from)?;
            space::note_integer_cast(cx, memory, space, op, value);
            cx.lanewise([value], |cx, [pointer]| {
                Scalar::number(g.zext(space::seen_address(cx, memory, space, pointer), width), pointer.poison)
            })
        }
        CastOp::IntToPtr => {
            let space = cx.space_of(to)?;
            space::note_integer_cast(cx, memory, space, op, value);
            cx.lanewise([value], |_, [number]| memory.pointer_at(space, number.bits, number.poison))
        }
        CastOp::BitCast if cx.leaf(from)? == Leaf::Byte || cx.leaf(to)? == Leaf::Byte => {
            bytes::cast(cx, memory, operation)?
        }
        CastOp::BitCast if [from, to].iter().any(|&ty| matches!(cx.module.types[ty], Type::Target(_))) => {
            return cx.unsupported("a bitcast of a target's type");
        }
        CastOp::BitCast => regroup(cx, memory, operation, width)?,
        CastOp::AddrSpaceCast => {
            let spaces = [cx.space_of(from)?, cx.space_of(to)?];
            cx.lanewise([value], |cx, [pointer]| space::cast(cx, memory, spaces, pointer))
        }
        CastOp::FpToSi | CastOp::FpToUi => {
            let floats = Floats::of(cx, from, flags)?;
            floats.each(cx, operation.operands, float::to_integer(op, float::convertible_width(cx, to)?))
        }
        CastOp::SiToFp | CastOp::UiToFp => {
            let floats = Floats::of(cx, to, flags)?;
            float::convertible_width(cx, from)?;
            floats.each_of(cx, operation.operands, 0, float::from_integer(op))
        }
        CastOp::FpExt | CastOp::FpTrunc => {
            let floats = Floats::of(cx, from, flags)?;
            floats.each(cx, operation.operands, float::convert(Floats::of(cx, to, flags)?))
        }
    })
}

/// The same bits as lanes of `width` bits. A lane is poison if any of its bits is.
fn regroup(cx: &Context, memory: &Memory, bitcast: &Operation, width: u32) -> Exec<Value> {
    let (g, value) = (cx.g, &bitcast.operands[0]);
    let lanes = cx.shape(bitcast.ty)?.leaves.len();
    if lanes == value.len() {
        return Ok(value.clone());
    }
    let (bits, old_width) = (memory.join(value.iter().map(|scalar| scalar.bits)), g.width(value[0].bits));
    let lane = |index: usize| {
        let low = width * memory.position(index, lanes);
        let covered = low / old_width..(low + width).div_ceil(old_width);
        let flags = covered.map(|old| value[memory.position(old as usize, value.len()) as usize].poison);
        Scalar::number(g.extract(bits, low, width), g.any(flags))
    };
    Ok((0..lanes).map(lane).collect())
}
