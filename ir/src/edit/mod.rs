//! Edits that keep a valid module valid.

mod compact;
mod inline;
mod names;

use crate::{BlockId, Cfg, Function, Inst, InstId, MetadataKind, Module, Op, SpecialOperand, Value};
use rustc_hash::FxHashMap;

impl Module {
    /// The instructions in all function bodies.
    pub fn instruction_count(&self) -> usize {
        self.functions().map(|(_, function)| function.instructions().count()).sum()
    }
}

impl Function {
    /// Replaces `old` wherever it is used, in metadata operands and debug records too. A constant that is part of
    /// another constant stays.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        let wrapped = self.special_operands.iter_mut().flat_map(|special| match special {
            SpecialOperand::Wrapped { values, .. } => values.as_mut_slice(),
            _ => &mut [],
        });
        let operands = self.insts.values_mut().flat_map(|inst| &mut inst.operands);
        operands.chain(wrapped).filter(|value| **value == old).for_each(|value| *value = new);
    }

    /// The phis that always give one other value, which is not such a phi.
    pub fn copying_phis(&self, cfg: &Cfg) -> FxHashMap<InstId, Value> {
        let mut copies = FxHashMap::<InstId, Value>::default();
        let resolve = |copies: &FxHashMap<InstId, Value>, value: Value| {
            let copied = |value: &Value| if let Value::Inst(id) = value { copies.get(id).copied() } else { None };
            std::iter::successors(Some(value), copied).last().unwrap_or(value)
        };
        let insts = cfg.reverse_postorder().iter().flat_map(|&block| &self.blocks[block].insts);
        let mut open: Vec<InstId> = insts.copied().filter(|&id| matches!(self.insts[id].op, Op::Phi { .. })).collect();
        loop {
            let count = open.len();
            open.retain(|&id| {
                let Inst { op: Op::Phi { blocks, flags }, operands, metadata, .. } = &self.insts[id] else {
                    return false;
                };
                let incoming = operands.iter().zip(blocks).filter(|(_, from)| cfg.is_reachable(**from));
                let mut others =
                    incoming.map(|(&value, _)| resolve(&copies, value)).filter(|&it| it != Value::Inst(id));
                let is_plain = flags.is_empty() && metadata.iter().all(|it| it.kind == MetadataKind::Dbg);
                let only = others.next().filter(|&first| is_plain && others.all(|it| it == first));
                only.map(|value| copies.insert(id, value)).is_none()
            });
            if open.len() == count {
                return copies.iter().map(|(&id, &value)| (id, resolve(&copies, value))).collect();
            }
        }
    }

    /// Removes the blocks that the entry cannot reach, and from each phi the values for edges that are gone, be it
    /// with those blocks or by an earlier edit of a terminator. Tells whether anything changed.
    ///
    /// A `blockaddress` of a removed block is the caller's to replace.
    pub fn remove_unreachable_blocks(&mut self) -> bool {
        let cfg = Cfg::new(self);
        let count = self.order.len();
        self.order.retain(|&block| cfg.is_reachable(block));
        let mut changed = self.order.len() < count;
        for &block in &self.order {
            for &inst in &self.blocks[block].insts {
                let inst = &mut self.insts[inst];
                let Op::Phi { blocks, .. } = &mut inst.op else { break };
                let keep = live_edges(&cfg, block, blocks);
                changed |= keep.contains(&false);
                let (mut keep_block, mut keep_value) = (keep.iter(), keep.iter());
                blocks.retain(|_| keep_block.next() == Some(&true));
                inst.operands.retain(|_| keep_value.next() == Some(&true));
            }
        }
        changed
    }
}

/// For each incoming block of a phi, whether a reachable edge into `block` is left for it.
fn live_edges(cfg: &Cfg, block: BlockId, incoming: &[BlockId]) -> Vec<bool> {
    let mut edges = FxHashMap::<BlockId, usize>::default();
    for &from in cfg.predecessors(block).iter().filter(|&&from| cfg.is_reachable(from)) {
        *edges.entry(from).or_default() += 1;
    }
    incoming.iter().map(|from| edges.get_mut(from).filter(|left| **left > 0).map(|left| *left -= 1).is_some()).collect()
}
