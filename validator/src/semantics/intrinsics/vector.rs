//! The intrinsics that rearrange lanes. Each gives `None` on operands that it does not take.

use super::is_number;
use crate::semantics::context::Context;
use crate::term::{FALSE, Graph, Term};
use crate::value::{Scalar, Value};
use gepard_ir::Feature;

fn position(g: &Graph, index: &Value) -> Option<usize> {
    usize::try_from(g.value_u64(index.first()?.bits)?).ok()
}

pub fn extract(g: &Graph, args: &[Value], lanes: usize) -> Option<Value> {
    let [vector, start] = args else { return None };
    Some(vector.get(position(g, start)?..)?.get(..lanes)?.into())
}

pub fn insert(g: &Graph, args: &[Value]) -> Option<Value> {
    let [vector, part, start] = args else { return None };
    let mut whole = vector.clone();
    whole.get_mut(position(g, start)?..)?.get_mut(..part.len())?.copy_from_slice(part);
    Some(whole)
}

pub fn interleave(args: &[Value]) -> Option<Value> {
    let [even, odd] = args else { return None };
    Some(even.iter().zip(odd).flat_map(|(&a, &b)| [a, b]).collect())
}

pub fn deinterleave(args: &[Value]) -> Option<Value> {
    let [vector] = args else { return None };
    Some(vector.iter().step_by(2).chain(vector.iter().skip(1).step_by(2)).copied().collect())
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
