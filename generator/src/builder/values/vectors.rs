//! Moving values between lanes, and between scalars and vectors.

use crate::builder::core::{Ty, Val};
use crate::builder::operands::{operators, variants};
use crate::builder::{Builder, constants, operands, types};
use gepard_ir::{BinaryOp, CastOp, ConstKind, Intrinsic, Op};

fn usual_lanes(b: &Builder) -> u32 {
    b.features.lanes.unwrap_or(2)
}

pub fn lanes(b: &mut Builder, ty: Ty, size: u32) -> Val {
    match (ty.lanes, b.dice.below(10)) {
        (_, 0 | 1) => regrouped(b, ty, size),
        (None, 2..=4) if ty.is_int() => reduction(b, ty, size),
        (None, _) => {
            let vector = b.value(ty.vector(usual_lanes(b)), size);
            extract(b, vector)
        }
        (Some(_), 2 | 3) => {
            let (for_vector, for_element) = b.dice.split(size);
            let vector = operands::value_or_constant(b, ty, for_vector);
            let element = b.value(ty.element(), for_element);
            let lane = lane_index(b, ty);
            b.emit(Op::InsertElement, ty, &[vector, element, lane])
        }
        (Some(lanes), 4) => {
            let element = b.value(ty.element(), size.saturating_sub(1));
            let nothing = b.of_kind(ty, ConstKind::Poison);
            let first = b.int(Ty::int(32), 0);
            let single = b.emit(Op::InsertElement, ty, &[nothing, element, first]);
            b.emit(Op::ShuffleVector(vec![Some(0); lanes as usize]), ty, &[single, nothing])
        }
        (Some(lanes), _) => shuffle(b, ty, lanes, size),
    }
}

fn lane_index(b: &mut Builder, vector: Ty) -> Val {
    if b.dice.chance(10) {
        return operands::variable(b, Ty::int(types::width(b)));
    }
    b.int(Ty::int(b.dice.pick(&[64, 32])), b.dice.below(vector.lanes.unwrap_or(1)).into())
}

pub fn extract(b: &mut Builder, vector: Val) -> Val {
    let lane = lane_index(b, vector.ty);
    b.emit(Op::ExtractElement, vector.ty.element(), &[vector, lane])
}

fn reduction(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let vector = b.value(ty.vector(usual_lanes(b)), size);
    let all = {
        use Intrinsic::*;
        [ReduceAdd, ReduceAnd, ReduceOr, ReduceXor, ReduceSMax, ReduceSMin, ReduceUMax, ReduceUMin, ReduceMul]
    };
    let may_multiply = ty.bits() <= 4;
    let intrinsic = b.dice.pick(if may_multiply { &all } else { &all[..all.len() - 1] });
    b.intrinsic(intrinsic, ty, &[vector])
}

/// The same bits in another number of lanes, which shows the byte order.
fn regrouped(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let total = ty.bits() * ty.lanes.unwrap_or(1);
    let shapes = [None, Some(2), Some(4), Some(usual_lanes(b))].into_iter().filter(|&lanes| {
        let count = lanes.unwrap_or(1);
        lanes != ty.lanes && total.is_multiple_of(count) && total / count <= 64
    });
    let Some(lanes) = b.dice.any(shapes) else { return b.value(ty, size) };
    let operand = b.value(Ty { lanes, ..Ty::int(total / lanes.unwrap_or(1)) }, size);
    b.cast(CastOp::BitCast, operand, ty)
}

fn shuffle(b: &mut Builder, ty: Ty, lanes: u32, size: u32) -> Val {
    let dice = b.dice;
    let from = if dice.chance(80) { lanes } else { dice.pick(&[2, 4]) };
    let source = ty.vector(from);
    let (first, second, choices) = match dice.below(5) {
        0 | 1 => (b.value(source, size), b.of_kind(source, ConstKind::Poison), from),
        2 => {
            let first = b.value(source, size.saturating_sub(1));
            (first, variants::sibling(b, first, 0), from * 2)
        }
        _ => {
            let (first, second) = operands::pair_or_constant(b, source, size);
            (first, second, from * 2)
        }
    };
    let pattern = dice.below(6);
    let start = dice.below(choices);
    let gap_percent = dice.pick(&[0, 0, 25]);
    let mask = (0..lanes).map(|lane| {
        let chosen = match pattern {
            0 => start,
            1 => lanes - 1 - lane,
            2 => start + lane,
            3 => lane + from * dice.below(2),
            _ => dice.below(choices),
        };
        (!dice.chance(gap_percent)).then_some(chosen % choices)
    });
    b.emit(Op::ShuffleVector(mask.collect()), ty, &[first, second])
}

/// An operation that could be done on the other side of its extractions, insertions or shuffles.
pub fn lanewise(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let rest = size.saturating_sub(2);
    let (left, right) = match ty.lanes {
        None => {
            let (left, right) = operands::pair(b, ty.vector(usual_lanes(b)), rest);
            (extract(b, left), extract(b, right))
        }
        Some(lanes) if b.dice.chance(40) => {
            let left = shuffle(b, ty, lanes, rest);
            (left, variants::sibling(b, left, 0))
        }
        Some(_) => {
            let (left, right) = operands::pair(b, ty.element(), rest);
            let lane = lane_index(b, ty);
            let mut inserted = |element| {
                let others = constants::any(b, ty);
                b.emit(Op::InsertElement, ty, &[others, element, lane])
            };
            (inserted(left), inserted(right))
        }
    };
    match operators::int_operator(b) {
        op @ (BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) if ty.is_int() => b.binary(op, left, right),
        _ => operators::combine(b, left, right),
    }
}
