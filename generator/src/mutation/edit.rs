//! Building in the middle of a function.

use super::find::Use;
use crate::builder::Builder;
use crate::builder::core::{PureIntrinsic, Val, is_pure};
use gepard_ir::{BlockId, Cfg, InstId, Op, Value};

/// Runs `build` just before an instruction, with what dominates that in scope. It may add blocks.
pub fn before<T>(b: &mut Builder, id: InstId, build: impl FnOnce(&mut Builder) -> T) -> T {
    const REMEMBERED: usize = 24;
    let (block, index) = position_of(b, id);
    let cfg = Cfg::new(&b.function);
    let rest = b.function.blocks[block].insts.split_off(index);
    let dominators = std::iter::successors(Some(block), |&block| cfg.immediate_dominator(block));
    let earlier = dominators.flat_map(|block| b.function.blocks[block].insts.iter().rev());
    let earlier = earlier.filter(|&&id| !b.function.insts[id].op.is_terminator());
    b.pool.values = earlier.filter_map(|&id| b.plain(Value::Inst(id))).take(REMEMBERED).collect();
    b.pool.values.reverse();
    b.block = block;
    let result = build(b);
    b.function.blocks[b.block].insts.extend(rest);
    for successor in b.function.successors(b.block) {
        for &phi in &b.function.blocks[successor].insts {
            let Op::Phi { blocks, .. } = &mut b.function.insts[phi].op else { break };
            blocks.iter_mut().filter(|from| **from == block).for_each(|from| *from = b.block);
        }
    }
    result
}

/// Replaces an operand by what `build` makes where the operand is used.
pub fn rebuild_use(b: &mut Builder, at: Use, build: impl FnOnce(&mut Builder) -> Option<Val>) -> Option<()> {
    let point = match &b.function.insts[at.user].op {
        Op::Phi { blocks, .. } => *b.function.blocks[blocks[at.position]].insts.last()?,
        _ => at.user,
    };
    b.function.insts[at.user].operands[at.position] = before(b, point, build)?.value;
    discard_if_unused(b, at.old.value);
    Some(())
}

/// Replaces an instruction without effects by what `build` makes of its operands, if those are all plain.
pub fn rebuild(b: &mut Builder, id: InstId, build: impl FnOnce(&mut Builder, &[Val]) -> Option<Val>) -> Option<()> {
    let operands: Option<Vec<_>> = b.function.insts[id].operands.iter().map(|&it| b.plain(it)).collect();
    let operands = operands?;
    let new = before(b, id, |b| build(b, &operands))?;
    b.function.replace_uses(Value::Inst(id), new.value);
    discard_if_unused(b, Value::Inst(id));
    Some(())
}

fn discard_if_unused(b: &mut Builder, value: Value) {
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        let Value::Inst(id) = value else { continue };
        let inst = &b.function.insts[id];
        let is_used = b.function.instructions().any(|(_, user)| user.operands.contains(&value));
        let is_present = b.function.instructions().any(|(other, _)| other == id);
        if is_present && !is_used && (is_pure(&inst.op) || PureIntrinsic::called_by(&b.module, inst).is_some()) {
            pending.extend(&inst.operands);
            unlink(b, id);
        }
    }
}

/// Takes an instruction out of its block.
pub fn unlink(b: &mut Builder, id: InstId) {
    let (block, index) = position_of(b, id);
    b.function.blocks[block].insts.remove(index);
}

pub fn position_of(b: &Builder, id: InstId) -> (BlockId, usize) {
    let within = |&block: &BlockId| Some((block, b.function.blocks[block].insts.iter().position(|&it| it == id)?));
    b.function.order.iter().find_map(within).expect("the instruction is part of the function")
}
