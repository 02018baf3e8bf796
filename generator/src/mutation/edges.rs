//! Mutations of the edges between blocks. A fold on a phi or a switch is mostly tested with one edge for each block.

use super::{edit, find};
use crate::builder::Builder;
use crate::builder::core::Ty;
use gepard_ir::{Attributes, BlockId, Inst, InstId, Op, Value};
use std::collections::HashMap;

/// Rewrites the pairs of a block and a value in each phi of `block`.
fn change_incoming(b: &mut Builder, block: BlockId, change: impl Fn(&mut Vec<(BlockId, Value)>)) {
    for &phi in &b.function.blocks[block].insts {
        let Inst { op: Op::Phi { blocks, .. }, operands, .. } = &mut b.function.insts[phi] else { break };
        let mut incoming: Vec<_> = blocks.iter().copied().zip(operands.iter().copied()).collect();
        change(&mut incoming);
        (*blocks, *operands) = incoming.into_iter().unzip();
    }
}

/// Gives a phi one more predecessor, which is a copy of one that it has.
pub fn copy_predecessor(b: &mut Builder) -> Option<()> {
    let phi = find::some_inst(b, |inst| matches!(inst.op, Op::Phi { .. })).filter(|_| !b.signature_is_fixed)?;
    let Op::Phi { blocks, .. } = &b.function.insts[phi].op else { return None };
    let (old, join) = (b.dice.any(blocks.iter().copied())?, edit::position_of(b, phi).0);
    (b.function.successors(old)[..] == [join]).then_some(())?;
    let is_phi = |id: &&InstId| matches!(b.function.insts[**id].op, Op::Phi { .. });
    let phis = b.function.blocks[old].insts.iter().take_while(is_phi).count();
    let body = b.function.blocks[old].insts.split_off(phis);
    let (condition, first, second) = (b.add_param(Ty::BOOL, Attributes::default()), b.new_block(), b.new_block());
    b.block = old;
    b.fork(condition, first, second);
    b.function.order.extend([first, second]);
    let mut copies = HashMap::new();
    for &id in &body {
        let mut copy = Inst { name: None, ..b.function.insts[id].clone() };
        copy.operands.iter_mut().for_each(|operand| *operand = *copies.get(operand).unwrap_or(operand));
        let copy = b.function.insts.push(copy);
        b.function.blocks[second].insts.push(copy);
        copies.insert(Value::Inst(id), Value::Inst(copy));
    }
    b.function.blocks[first].insts = body;
    change_incoming(b, join, |incoming| {
        let Some((from, value)) = incoming.iter_mut().find(|(from, _)| *from == old) else { return };
        *from = first;
        let copy = *copies.get(value).unwrap_or(value);
        incoming.push((second, copy));
    });
    Some(())
}

/// Leads one edge of a branch or a switch to where another of them goes.
pub fn merge_edges(b: &mut Builder) -> Option<()> {
    let id = find::some_inst(b, |inst| matches!(inst.op, Op::CondBr { .. } | Op::Switch { .. }))?;
    let (block, targets) = (edit::position_of(b, id).0, b.function.insts[id].op.successors());
    let (edge, new) = (b.dice.any(0..targets.len())?, b.dice.any(targets.iter().copied())?);
    *b.function.insts[id].op.blocks_mut()[edge] = new;
    let is_ours = |&(from, _): &(BlockId, Value)| from == block;
    change_incoming(b, new, |incoming| incoming.extend(incoming.iter().copied().find(is_ours)));
    change_incoming(b, targets[edge], |incoming| {
        if let Some(at) = incoming.iter().rposition(is_ours) {
            incoming.remove(at);
        }
    });
    Some(())
}
