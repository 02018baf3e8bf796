//! The loops that do nothing and are sure to end, so that leaving them at once changes nothing.

use super::blocks::Body;
use super::counters::Test;
use crate::semantics::possible_successors;
use gepard_ir::{AttributeKind, BlockId, Flags, Function, InstId, IntPredicate, Module, Op, Type};

/// The only way out of such a loop.
pub struct Exit<'f> {
    /// That of the loop's head.
    pub name: Option<&'f str>,
    pub branch: InstId,
    pub leaves_if: bool,
}

impl Body<'_> {
    /// Whether the test is made in each trip, of a counter that must fail it or else become poison.
    fn ends_by(&self, head: BlockId, test: &Test) -> bool {
        use IntPredicate::{Ne, Sgt, Slt, Ugt, Ult};
        let is_inside = |it: &&BlockId| self.plan.loop_plans[&head].blocks.contains(it);
        let mut latches = self.cfg.predecessors(head).iter().filter(is_inside);
        let mut tested = self.counters(head).into_iter().filter(|it| self.lead(head, it.phi, test.tested).is_some());
        latches.all(|&latch| self.cfg.dominates(self.block_of[&test.branch], latch))
            && tested.any(|counter| {
                // Each addition then moves it one way.
                let is_single = self.incoming(head, counter.phi, true).is_some_and(|next| match next {
                    gepard_ir::Value::Inst(id) => {
                        self.function.insts[id].operands[0] == gepard_ir::Value::Inst(counter.phi)
                    }
                    _ => false,
                });
                let overflows =
                    is_single && counter.width.is_some() && counter.flags.intersects(Flags::NSW | Flags::NUW);
                let takes_each_value = match self.module.types[self.function.insts[counter.phi].ty] {
                    Type::Ptr(space) => self.module.layout.index_bits(space) == self.module.layout.pointer_bits(space),
                    _ => true,
                };
                let nears = matches!((counter.step, test.predicate), (1, Ne | Slt | Ult) | (-1, Ne | Sgt | Ugt));
                overflows || (takes_each_value && nears)
            })
    }

    fn ends(&self, head: BlockId) -> bool {
        self.plan.loop_plans[&head].must_progress
            || [AttributeKind::MustProgress, AttributeKind::WillReturn]
                .into_iter()
                .any(|it| self.function.attributes.has(it))
            || self.tests(head).iter().any(|test| self.ends_by(head, test))
    }

    fn idle_exit(&self, head: BlockId) -> Option<(InstId, bool)> {
        let plan = &self.plan.loop_plans[&head];
        let insts = || plan.blocks.iter().flat_map(|&block| &self.function.blocks[block].insts).copied();
        let is_idle = |id: InstId| match &self.function.insts[id].op {
            Op::Load(access) => !access.volatile && access.atomic.is_none(),
            Op::Phi { .. } | Op::Br(_) | Op::CondBr { .. } | Op::Switch { .. } | Op::Freeze => true,
            Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) | Op::Select(_) | Op::Gep { .. } => true,
            // A cast to a number exposes the object.
            Op::Cast(op, _) => *op != gepard_ir::CastOp::PtrToInt,
            _ => false,
        };
        let (branch, stays) = insts().find_map(|id| Some((id, self.stays_if(head, id)?)))?;
        let goes_round = possible_successors(self.module, self.function, self.block_of[&branch]).len() > 1;
        let inner_loops_end = plan.blocks.iter().all(|&block| !self.is_head(block) || self.ends(block));
        (plan.exits.len() == 1 && plan.live_out.is_empty() && goes_round && insts().all(is_idle) && inner_loops_end)
            .then_some((branch, !stays))
    }
}

pub fn idle_exits<'f>(module: &'f Module, function: &'f Function) -> Vec<Exit<'f>> {
    let body = Body::new(module, function);
    let is_reducible = body.is_reducible();
    let heads = function.order.iter().copied().filter(|&block| is_reducible && body.is_head(block));
    let exit = |head: BlockId| {
        let (branch, leaves_if) = body.idle_exit(head)?;
        Some(Exit { name: function.blocks[head].name.as_deref(), branch, leaves_if })
    };
    heads.filter_map(exit).collect()
}
