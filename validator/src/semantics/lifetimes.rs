//! Where a stack slot is sure to be alive, or dead, by the lifetime markers on the ways there.

use super::plan::Plan;
use gepard_ir::{BlockId, Function, InstId, Intrinsic, Module, Op, Value};
use rustc_hash::FxHashMap;

pub struct Lifetime {
    /// Each marker of the slot, and whether it starts a life.
    markers: FxHashMap<InstId, bool>,
    /// For each block that can run. `None` if the ways to it differ.
    on_entry: FxHashMap<BlockId, Option<bool>>,
}

/// Whether each marker plainly names its slot, without which there is no [`Lifetime`].
pub fn markers_are_plain(module: &Module, function: &Function) -> bool {
    let is_slot = |it: &Value| matches!(*it, Value::Inst(id) if matches!(function.insts[id].op, Op::Alloca { .. }));
    let mut markers =
        function.instructions().filter(|it| module.intrinsic(it.1).is_some_and(Intrinsic::is_lifetime_marker));
    markers.all(|(_, inst)| matches!(inst.op, Op::Call(_)) && inst.operands.last().is_some_and(is_slot))
}

impl Lifetime {
    /// For an alloca that runs once.
    pub fn new(module: &Module, function: &Function, plan: &Plan, alloca: InstId) -> Self {
        let marker = |&id: &InstId| {
            let intrinsic = module.intrinsic(&function.insts[id]).filter(|it| it.is_lifetime_marker())?;
            Some((id, intrinsic == Intrinsic::LifetimeStart))
        };
        let mut this =
            Self { markers: plan.users(alloca).iter().filter_map(marker).collect(), on_entry: FxHashMap::default() };
        let mut pending = vec![(function.order[0], Some(!plan.marked.contains(&alloca)))];
        while let Some((block, arriving)) = pending.pop() {
            let known = this.on_entry.get(&block).copied();
            let state = arriving.filter(|_| known.is_none_or(|it| it == arriving));
            if known != Some(state) {
                this.on_entry.insert(block, state);
                let leaving = this.after(block, &function.blocks[block].insts);
                pending.extend(function.successors(block).iter().map(|&next| (next, leaving)));
            }
        }
        this
    }

    /// Whether the slot is alive after these first instructions of the block, if that is the same on every way.
    pub fn after(&self, block: BlockId, insts: &[InstId]) -> Option<bool> {
        insts.iter().rev().find_map(|id| self.markers.get(id)).copied().or_else(|| *self.on_entry.get(&block)?)
    }
}
