//! `llvm.assume` with its bundles, and gepard's own intrinsics for the preconditions of rules.

use crate::Approximation;
use crate::semantics::calls::Invocation;
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::Memory;
use crate::semantics::operations::pointer::has_null_address;
use crate::term::{FALSE, Graph, TRUE, Term};
use crate::value::{Scalar, Value};
use gepard_ir::AttributeKind;

/// Returns the condition that is assumed.
pub fn assume(cx: &mut Context, memory: &Memory, call: &Invocation) -> Exec<Term> {
    let (g, site) = (cx.g, cx.point.site);
    let condition = cx.well_defined(&call.args[0], "an assumption is poison or undef")[0].bits;
    cx.ub(g.not(condition), "an assumption is false");
    let mut rest = &call.operation.operands[2..];
    for (index, bundle) in (0..).zip(&call.call.bundles) {
        let (operands, later) = rest.split_at(bundle.operand_count as usize);
        rest = later;
        cx.point.site = site.then(index);
        let kind = AttributeKind::from_keyword(&bundle.tag);
        if bundle.tag == "ignore" || kind == Some(AttributeKind::Cold) {
            continue;
        }
        let operands: Value = operands.iter().flatten().copied().collect();
        if matches!(kind, Some(AttributeKind::NonNull | AttributeKind::Align)) {
            cx.doubt(cx.world.may_hold_undef(&operands), Approximation::UndefAssumption);
        }
        let operands = cx.well_defined(&operands, "an operand of an assumption is poison or undef");
        let holds = match (kind, &operands[..]) {
            (Some(AttributeKind::NonNull), &[pointer]) if pointer.is_pointer() => {
                let space = cx.space_of(call.operation.types[call.operation.types.len() - later.len() - 1])?;
                Some(g.not(has_null_address(cx, memory, space, pointer)))
            }
            (Some(kind), _) => attribute_holds(cx, memory, kind, &operands),
            (None, &[a, b]) if bundle.tag == "separate_storage" && a.is_pointer() && b.is_pointer() => {
                let [a, b] = [a, b].map(|it| memory.resolve(cx.facts(), it));
                Some(g.not(memory.same_block(a.block, b.block)))
            }
            (None, _) => None,
        };
        let Some(holds) = holds else { return cx.unsupported(format!("the assumption \"{}\"", bundle.tag)) };
        cx.ub(g.not(holds), "an assumption is false");
    }
    Ok(condition)
}

/// `None` if no such bundle is known.
fn attribute_holds(cx: &Context, memory: &Memory, kind: AttributeKind, operands: &[Scalar]) -> Option<Term> {
    let (g, pointer_bits) = (cx.g, cx.world.pair.pointer_bits);
    if kind == AttributeKind::NoUndef {
        return Some(TRUE);
    }
    let (&pointer, numbers) = operands.split_first()?;
    if !pointer.is_pointer() || numbers.iter().any(|number| number.is_pointer()) {
        return None;
    }
    let has_bytes = |size: &Scalar| {
        let size = g.zext(size.bits, pointer_bits);
        g.or(g.is_zero(size), memory.is_dereferenceable(cx, pointer, size))
    };
    Some(match (kind, numbers) {
        (AttributeKind::Align, [align, offset @ ..]) => {
            let back = offset.first().map_or(cx.world.word(0), |offset| g.sext(offset.bits, pointer_bits));
            is_multiple(memory, Scalar { bits: memory.distance(back, pointer.bits), ..pointer }, align.bits)
        }
        (AttributeKind::Dereferenceable, [size]) => has_bytes(size),
        (AttributeKind::DereferenceableOrNull, [size]) => g.or(memory.is_null(pointer), has_bytes(size)),
        _ => return None,
    })
}

/// Only null has an alignment that is no power of two.
fn is_multiple(memory: &Memory, pointer: Scalar, align: Term) -> Term {
    let (world, g) = (memory.world, memory.g());
    if let Some(align) = g.value_u64(align).filter(|align| align.is_power_of_two()) {
        return memory.is_aligned(pointer, align);
    }
    let (address, align) = (memory.address(pointer), g.zext(align, world.pair.pointer_bits));
    let mask = g.sub(align, world.word(1));
    g.is_zero(g.ite(g.is_zero(g.and(align, mask)), g.and(address, mask), address))
}

/// LLVM's analyses may claim anything of poison.
pub fn true_or_poison(g: &Graph, args: &[Value]) -> Option<Value> {
    let [condition] = args else { return None };
    let lane = |lane: &Scalar| (g.width(lane.bits) == 1).then(|| Scalar::number(g.or(lane.bits, lane.poison), FALSE));
    condition.iter().map(lane).collect()
}

pub fn not_undef(cx: &mut Context, args: &[Value]) -> Option<Value> {
    let [value] = args else { return None };
    let is_undef = cx.g.any(value.iter().map(|scalar| cx.world.surely_varies(scalar.bits)));
    cx.detect_undef(is_undef);
    cx.ub(is_undef, "a value is undef");
    Some(Value::new())
}
