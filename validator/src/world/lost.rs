//! Hidden variables to which only the source makes pointers. No input can point to one.

use super::usage::walk_constants;
use super::{Pair, SharedGlobal};
use crate::Side;
use gepard_ir::{BlockId, ConstKind, GlobalId, Op, Value};
use rustc_hash::FxHashSet;

impl Pair<'_> {
    fn is_lost(&self, global: &SharedGlobal) -> bool {
        let is_taken = |side: usize| global.ids[side].is_some_and(|id| self.usage[side].is_address_taken(id));
        is_taken(0) && !is_taken(1)
    }

    pub fn points_to_hidden(&self) -> bool {
        self.hidden_globals().iter().any(|it| !it.is_function && self.is_lost(it))
    }

    /// Whether the source names one, or a hidden global that the target lacks, other than to tell a callee why it gives up.
    pub fn works_with_lost_global(&self) -> bool {
        let (module, Some(function)) = (self.modules[0], self.function(Side::Source)) else { return true };
        let is_lost = |it: &&SharedGlobal| it.ids[1].is_none() || self.is_lost(it);
        let lost: FxHashSet<GlobalId> =
            self.hidden_globals().iter().filter(is_lost).filter_map(|it| it.ids[0]).collect();
        let ends_run = |block: BlockId, at: usize| {
            function.blocks[block].insts.get(at).is_some_and(|&id| function.insts[id].op == Op::Unreachable)
        };
        let mut named = Vec::new();
        for &block in &function.order {
            for (at, inst) in function.blocks[block].insts.iter().map(|&id| &function.insts[id]).enumerate() {
                let is_last = match inst.op {
                    Op::Call(_) => ends_run(block, at + 1),
                    Op::Invoke { normal, .. } => ends_run(normal, 0),
                    _ => false,
                };
                named.extend(
                    inst.operands
                        .iter()
                        .filter(|_| !is_last)
                        .filter_map(|it| if let Value::Const(id) = it { Some(*id) } else { None }),
                );
            }
        }
        let mut found = false;
        walk_constants(module, named, &mut Default::default(), |it| {
            found |= matches!(it, ConstKind::Global(id) if lost.contains(id))
        });
        found
    }
}
