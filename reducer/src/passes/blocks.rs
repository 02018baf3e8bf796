//! Simplifying control flow.

use crate::chooser::Chooser;
use crate::edit::{Editor, each_function, reachable_blocks, use_counts};
use gepard_ir::{BlockId, Cfg, Function, Inst, InstId, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

fn terminator_id(function: &Function, block: BlockId) -> Option<InstId> {
    function.blocks[block].insts.last().copied()
}

fn phis(function: &Function, block: BlockId) -> Vec<InstId> {
    let is_phi = |&id: &InstId| matches!(function.insts[id].op, Op::Phi { .. });
    function.blocks[block].insts.iter().copied().take_while(is_phi).collect()
}

/// Drops blocks that the entry does not reach. Blocks that are kept and jumped to them end instead.
pub fn drop_unreachable(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| {
        let (reachable, used) = (reachable_blocks(&editor.function), use_counts(&editor.function));
        let unreachable = editor.function.order.iter().copied().filter(|block| !reachable.contains(block));
        let gone: Vec<BlockId> = unreachable.filter(|_| chooser.chooses()).collect();
        if gone.is_empty() {
            return;
        }
        editor.touch();
        for id in gone.iter().flat_map(|&block| editor.function.blocks[block].insts.clone()).collect::<Vec<_>>() {
            if used.contains_key(&Value::Inst(id))
                && let Some(unknown) = editor.unknown_value(editor.function.insts[id].ty)
            {
                editor.replace(Value::Inst(id), unknown);
            }
        }
        let gone: FxHashSet<BlockId> = gone.into_iter().collect();
        editor.function.order.retain(|block| !gone.contains(block));
        for block in editor.function.order.clone() {
            if editor.function.successors(block).iter().any(|target| gone.contains(target)) {
                end_with(editor, block, Op::Unreachable);
            }
        }
    });
}

fn end_with(editor: &mut Editor, block: BlockId, op: Op) {
    let inst = editor.function.insts.push(Inst::new(op, editor.module.types.void(), []));
    let insts = &mut editor.function.blocks[block].insts;
    insts.pop();
    insts.push(inst);
    editor.touch();
}

/// Makes branches always go to their successor of this rank, and `invoke` and `callbr` become calls.
pub fn fold_branches(module: &mut Module, chooser: &mut Chooser, rank: usize) {
    each_function(module, |editor| {
        for block in editor.function.order.clone() {
            let Some(id) = terminator_id(&editor.function, block) else { continue };
            match editor.function.insts[id].op.clone() {
                Op::Invoke { call, normal, .. } | Op::CallBr { call, fallthrough: normal, .. }
                    if rank == 0 && chooser.chooses() =>
                {
                    editor.function.insts[id].op = Op::Call(call);
                    editor.function.blocks[block].insts.push(id);
                    end_with(editor, block, Op::Br(normal));
                }
                op @ (Op::CondBr { .. } | Op::Switch { .. } | Op::IndirectBr(_)) => {
                    if let Some(&target) = op.successors().get(rank).filter(|_| chooser.chooses()) {
                        end_with(editor, block, Op::Br(target));
                    }
                }
                _ => {}
            }
        }
    });
}

pub fn drop_cases(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| {
        for id in editor.instructions() {
            let Inst { op: Op::Switch { cases, .. }, operands, .. } = &mut editor.function.insts[id] else { continue };
            let dropped: Vec<usize> = (0..cases.len()).filter(|_| chooser.chooses()).collect();
            for &index in dropped.iter().rev() {
                cases.remove(index);
                operands.remove(index + 1);
            }
            if !dropped.is_empty() {
                editor.touch();
            }
        }
    });
}

/// Appends blocks to their only predecessor, if that has no other successor.
pub fn merge(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| {
        let cfg = Cfg::new(&editor.function);
        let mut edges_in: FxHashMap<BlockId, usize> = FxHashMap::default();
        for target in editor.function.order.iter().flat_map(|&block| editor.function.successors(block)) {
            *edges_in.entry(target).or_default() += 1;
        }
        let mut merged_into: FxHashMap<BlockId, BlockId> = FxHashMap::default();
        let jumps = cfg.reverse_postorder().iter().filter_map(|&block| match editor.function.terminator(block).op {
            Op::Br(target) if edges_in[&target] == 1 => Some((block, target)),
            _ => None,
        });
        for (block, target) in jumps.filter(|_| chooser.chooses()).collect::<Vec<_>>() {
            let home = merged_into.get(&block).copied().unwrap_or(block);
            for phi in phis(&editor.function, target) {
                editor.replace(Value::Inst(phi), editor.function.insts[phi].operands[0]);
            }
            let moved = std::mem::take(&mut editor.function.blocks[target].insts);
            editor.function.blocks[home].insts.pop();
            editor.function.blocks[home].insts.extend(moved);
            merged_into.insert(target, home);
            editor.touch();
        }
        editor.function.order.retain(|block| !merged_into.contains_key(block));
        for named in editor.function.insts.values_mut().flat_map(|inst| inst.op.blocks_mut()) {
            *named = merged_into.get(named).copied().unwrap_or(*named);
        }
    });
}

/// Sends the predecessors of a block that only jumps straight to its target.
pub fn skip_empty(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| {
        let function = &mut editor.function;
        let only_jumps = function.order[1..].iter().filter_map(|&block| match function.terminator(block).op {
            Op::Br(target) if function.blocks[block].insts.len() == 1 && target != block => Some((block, target)),
            _ => None,
        });
        let Some((empty, target)) = chooser.among(only_jumps) else { return };
        let mut sources = Vec::new();
        for block in function.order.clone() {
            let Some(id) = terminator_id(function, block) else { continue };
            for successor in function.insts[id].op.blocks_mut().into_iter().filter(|successor| **successor == empty) {
                *successor = target;
                sources.push(block);
            }
        }
        for phi in phis(function, target) {
            let Inst { op: Op::Phi { blocks, .. }, operands, .. } = &mut function.insts[phi] else { continue };
            let Some(value) = blocks.iter().position(|&from| from == empty).map(|index| operands[index]) else {
                continue;
            };
            blocks.extend(&sources);
            operands.extend(sources.iter().map(|_| value));
        }
        function.order.retain(|&block| block != empty);
        editor.touch();
    });
}

/// Jumps from the entry straight to a later block. What the skipped blocks computed for it becomes unknown.
pub fn skip_ahead(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| {
        let (cfg, entry) = (Cfg::new(&editor.function), editor.function.order[0]);
        let is_far = |&block: &BlockId| block != entry && cfg.immediate_dominator(block) != Some(entry);
        let Some(target) = chooser.among(cfg.reverse_postorder().iter().rev().copied().filter(is_far)) else { return };
        for phi in phis(&editor.function, target) {
            let Inst { op: Op::Phi { blocks, .. }, operands, .. } = &mut editor.function.insts[phi] else { continue };
            let Some(outside) = blocks.iter().position(|&from| !cfg.dominates(target, from)) else { continue };
            blocks.push(entry);
            operands.push(operands[outside]);
        }
        end_with(editor, entry, Op::Br(target));
        let reachable = reachable_blocks(&editor.function);
        for &block in cfg.reverse_postorder().iter().filter(|block| !reachable.contains(block)) {
            for id in editor.function.blocks[block].insts.clone() {
                if let Some(unknown) = editor.unknown_value(editor.function.insts[id].ty) {
                    editor.replace(Value::Inst(id), unknown);
                }
            }
        }
    });
}
