//! The loads that the target lacks, and the stations at which what they would give can be told.

use super::blocks::Body;
use crate::semantics::{Cell, Station};
use gepard_ir::{BinaryOp, BlockId, CastOp, Inst, InstId, Op, Type, Value};

const MAX_STEPS: usize = 8;

impl Body<'_> {
    fn is_scalar(&self, inst: &Inst) -> bool {
        matches!(self.module.types[inst.ty], Type::Int(_) | Type::Float(_) | Type::Ptr(0))
    }

    pub fn is_plain_load(&self, id: InstId) -> bool {
        let inst = &self.function.insts[id];
        matches!(&inst.op, Op::Load(it) if !it.volatile && it.atomic.is_none()) && self.is_scalar(inst)
    }

    fn stores_in_loops(&self) -> usize {
        let stores = self.function.instructions().filter(|(_, inst)| matches!(inst.op, Op::Store(_)));
        stores.map(|(id, _)| self.heads_around(self.block_of[&id]).count()).sum()
    }

    /// Adds the instructions that compute the value from those that are known. `None` unless they are plain arithmetic.
    fn list_steps(
        &self,
        value: Value,
        is_known: &dyn Fn(InstId) -> bool,
        steps: &mut Vec<InstId>,
        depth: usize,
    ) -> Option<()> {
        let Value::Inst(id) = value else { return Some(()) };
        if is_known(id) || steps.contains(&id) {
            return Some(());
        }
        let inst = &self.function.insts[id];
        let is_arithmetic = match inst.op {
            Op::Binary(op, _) => {
                [BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul, BinaryOp::Shl, BinaryOp::And, BinaryOp::Or].contains(&op)
            }
            Op::Cast(op, _) => [CastOp::Trunc, CastOp::ZExt, CastOp::SExt].contains(&op),
            _ => matches!(inst.op, Op::Gep { .. }),
        };
        (is_arithmetic && self.is_scalar(inst) && depth < MAX_STEPS).then_some(())?;
        inst.operands.iter().try_for_each(|&operand| self.list_steps(operand, is_known, steps, depth + 1))?;
        steps.push(id);
        Some(())
    }

    /// Whether the load's loop is around the block and stores through the same pointer, which it does not change.
    fn is_promotable(&self, load: InstId, block: BlockId) -> bool {
        let Some(head) = self.innermost_head(self.block_of[&load]) else { return false };
        let (pointer, blocks) = (self.function.insts[load].operands[0], &self.plan.loop_plans[&head].blocks);
        let mut insts =
            blocks.iter().flat_map(|&it| &self.function.blocks[it].insts).map(|&id| &self.function.insts[id]);
        blocks.contains(&block)
            && self.list_steps(pointer, &|id| !self.is_in_loop(head, Value::Inst(id)), &mut Vec::new(), 0).is_some()
            && insts.any(|inst| matches!(inst.op, Op::Store(_)) && inst.operands[1] == pointer)
    }
}

/// Those of the loads, which are in the order of their blocks, that lie ahead of the source's station.
pub fn cells([source, target]: &[Body; 2], block: BlockId, station: &Station, loads: &[InstId]) -> Vec<Cell> {
    let mut cells: Vec<Cell> = Vec::new();
    let promotes = !loads.is_empty() && target.stores_in_loops() < source.stores_in_loops();
    for &load in loads {
        let own = source.block_of[&load];
        let is_ahead = source.cfg.dominates(block, own)
            || source.heads_around(own).any(|head| source.heads_around(block).any(|it| it == head));
        let is_known = |id: InstId| match source.block_of[&id] {
            at if at != block && source.cfg.dominates(at, block) => {
                // A value that is only used in its own block is not brought along.
                source.plan.users(id).iter().any(|user| source.block_of[user] != at)
            }
            _ => source.phis(block).any(|it| it == id) || cells.iter().any(|it| it.load == id),
        };
        let mut steps = Vec::new();
        if is_ahead
            && block != source.function.order[0]
            && source.list_steps(source.function.insts[load].operands[0], &is_known, &mut steps, 0).is_some()
        {
            cells.push(Cell {
                load,
                steps,
                is_stale: promotes && station.carried.is_empty() && source.is_promotable(load, block),
            });
        }
    }
    cells
}
