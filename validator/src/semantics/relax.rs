//! The rules that LLVM breaks on purpose, relaxed for the values that they affect and no others.

use super::context::Context;
use super::memory::Memory;
use super::plan::Instruction;
use super::settings::{LooseAddress, Relaxed};
use crate::Side;
use crate::term::{FALSE, Key, TRUE, Term};
use crate::value::{Scalar, Value};
use crate::world::block;
use gepard_ir::{BinaryOp, CastOp, ConstKind, Inst, Op};

fn note_loose(cx: &mut Context, rule: Relaxed, loose: impl FnOnce(&Context) -> LooseAddress) {
    cx.ledger.hazards |= rule;
    if !cx.relaxes(Side::Source, rule) {
        return;
    }
    let loose = loose(cx);
    if !cx.ledger.loose_addresses.contains(&loose) {
        cx.ledger.loose_addresses.push(loose);
    }
}

/// Where `condition` holds, a pointer with this address came from an `inttoptr`.
pub fn note_round_trip(cx: &mut Context, condition: Term, address: Term) {
    if condition != FALSE {
        note_loose(cx, Relaxed::ROUND_TRIP, |cx| LooseAddress {
            condition: cx.world.settle_term(condition),
            address: cx.world.settle_term(address),
            partner: None,
            block: None,
        });
    }
}

pub fn note_wild(cx: &mut Context, memory: &Memory, pointer: Scalar) {
    note_round_trip(cx, memory.is_block(pointer.block, block::WILD), pointer.bits);
}

/// The class goes by how the operands are written, since in a replay every pointer is a constant.
pub fn note_comparison(cx: &mut Context, memory: &Memory, inst: &Inst, [left, right]: [Scalar; 2]) {
    let is_constant = inst.operands.iter().any(|operand| matches!(operand, gepard_ir::Value::Const(_)));
    let rule = if is_constant { Relaxed::EQUAL_CONSTANT } else { Relaxed::EQUAL_POINTERS };
    let equal = cx.g.eq(memory.address(left), memory.address(right));
    if equal == FALSE {
        return;
    }
    for (pointer, partner) in [(left, right), (right, left)] {
        note_loose(cx, rule, |cx| {
            let settle = |term: Term| cx.world.settle_term(term);
            LooseAddress {
                block: Some(settle(partner.block)).filter(|&block| memory.outer(block) == TRUE),
                partner: Some(settle(memory.address(partner))),
                condition: settle(equal),
                address: settle(memory.address(pointer)),
            }
        });
    }
}

/// Whether a pointer is at the address of an `inttoptr` of the source.
pub fn is_round_trip(cx: &Context, memory: &Memory, pointer: Scalar) -> Term {
    let (g, addresses) = (cx.g, &cx.settings.relaxation.loose_addresses);
    let entries = addresses.iter().filter(|entry| cx.side == Side::Target && entry.partner.is_none());
    g.any(entries.map(|entry| g.and(entry.condition, g.eq(memory.address(pointer), entry.address))))
}

/// The pointer with every provenance wherever a relaxed rule gives it that. One that stands for another that it
/// compared equal to has its address spelled as the other's, which lets the two sides share terms.
pub fn loosened(cx: &Context, memory: &Memory, pointer: Scalar) -> Scalar {
    let (g, addresses) = (cx.g, &cx.settings.relaxation.loose_addresses);
    if cx.side == Side::Source || addresses.is_empty() || !pointer.is_pointer() {
        return pointer;
    }
    let own = memory.address(pointer);
    // Even at address zero, where null would lose the provenance that an offset from it may need.
    let wild = |address: Term| cx.world.pointer(block::WILD, address, pointer.poison);
    let mut result = Scalar::select(g, is_round_trip(cx, memory, pointer), wild(own), pointer);
    for entry in addresses.iter().filter(|entry| entry.address == own || cx.world.holds_undef(&[pointer])) {
        if let Some(partner) = entry.partner {
            let applies = cx.facts().reduce(g, g.and(entry.condition, g.eq(own, entry.address)));
            result = Scalar::select(g, applies, wild(partner), result);
        }
    }
    result
}

pub fn loosen(cx: &Context, memory: &mut Memory, value: &mut Value) {
    for scalar in value {
        let loose = loosened(cx, memory, *scalar);
        if loose != *scalar {
            memory.locals.iter_mut().for_each(|local| local.exposed = TRUE);
            *scalar = loose;
        }
    }
}

/// Whether the current instruction, of this kind, may be one that a pass made to stand for bytes in memory. One
/// that the source has too is not, and relaxing it would hide poison that the pass added to its operands.
pub fn stands_for_bytes(cx: &Context, op: &Op) -> bool {
    let is_namesake = |inst: &Inst| {
        inst.op.keyword() == op.keyword() && inst.name.as_deref().is_some_and(|name| Key::of(name) == cx.point.label)
    };
    let source = cx.world.pair.function(Side::Source);
    cx.relaxes(Side::Target, Relaxed::PARTIAL_POISON)
        && !source.is_some_and(|source| source.instructions().any(|(_, inst)| is_namesake(inst)))
}

pub fn loads_leniently(cx: &Context, load: Instruction) -> bool {
    load.users().any(|user| match user.op {
        Op::Cast(CastOp::Trunc | CastOp::BitCast, _)
        | Op::Binary(BinaryOp::LShr | BinaryOp::And, _)
        | Op::ExtractElement => cx.relaxes(Side::Target, Relaxed::PARTIAL_POISON),
        Op::Store(_) | Op::Phi { .. } | Op::Select(_) | Op::Cast(CastOp::ZExt, _) => {
            cx.relaxes(Side::Target, Relaxed::INTEGER_COPY)
        }
        _ => false,
    })
}

/// Relaxes an `or` that inserts whole bytes into a number.
pub fn relax_or(cx: &Context, or: Instruction, operands: &[Value], value: &mut Value) {
    let places_bytes = |operand: &gepard_ir::Value| {
        let gepard_ir::Value::Inst(id) = *operand else { return matches!(operand, gepard_ir::Value::Const(_)) };
        let part = &or.function.insts[id];
        let constant = match part.operands.last() {
            Some(gepard_ir::Value::Const(id)) => Some(&cx.module.consts[*id].kind),
            _ => None,
        };
        match (&part.op, constant) {
            (Op::Cast(CastOp::ZExt, _), _) => true,
            (Op::Binary(BinaryOp::Shl, _), Some(ConstKind::Int(amount))) => amount.shift_amount() % 8 == 0,
            (Op::Binary(BinaryOp::And, _), Some(ConstKind::Int(mask))) => {
                (0..mask.width()).step_by(8).all(|low| matches!(mask.extract(low, 8).count_ones(), 0 | 8))
            }
            _ => false,
        }
    };
    if stands_for_bytes(cx, &or.inst.op) && or.inst.operands.iter().all(places_bytes) {
        for (lane, result) in value.iter_mut().enumerate() {
            result.poison = cx.g.and(operands[0][lane].poison, operands[1][lane].poison);
        }
    }
}

/// Under the relaxed rule, the source's store of undef writes poison.
pub fn undef_as_poison(cx: &mut Context, stored: Scalar) -> Scalar {
    let undef = cx.world.is_wholly_undef(stored.bits);
    if undef != FALSE {
        cx.ledger.hazards |= Relaxed::STORE_UNDEF;
    }
    if cx.relaxes(Side::Source, Relaxed::STORE_UNDEF) { stored.or_poison(cx.g, undef) } else { stored }
}
