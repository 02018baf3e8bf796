//! Where a pointer can go, whichever path the function takes.

use crate::contract::Contract;
use crate::semantics::plan::Plan;
use crate::world::{calls_reserved, is_transfer};
use gepard_ir::{Captured, CastOp, Function, Inst, InstId, Module, Op, Value};
use rustc_hash::FxHashSet;

#[derive(Clone, Default)]
pub struct Flow {
    /// The instructions that let it get to memory, to a number, or to a callee that may keep it.
    pub leaks: Vec<InstId>,
    /// Through a phi, or round a loop as if it were one.
    pub merges: bool,
    /// How many arguments of calls, other than those of intrinsics, it may be.
    pub calls: usize,
}

/// Whether the call only uses the operand at this position while it runs.
fn only_borrows(module: &Module, inst: &Inst, position: usize) -> bool {
    let Some(call) = inst.op.call().filter(|call| (1..=call.args.len()).contains(&position)) else { return false };
    let callee = module.callee(inst).and_then(|callee| module.globals[callee].function());
    let param = &Contract::new(Some(call), callee, call.args.len()).params[position - 1];
    module.intrinsic(inst).is_some_and(|intrinsic| intrinsic.is_lifetime_marker() || is_transfer(intrinsic))
        || !(param.returned || (param.captures | param.captures_in_result).intersects(Captured::PROVENANCE))
}

impl Flow {
    pub fn escapes(&self) -> bool {
        !self.leaks.is_empty()
    }

    pub fn of(module: &Module, function: &Function, plan: &Plan, pointer: Value) -> Self {
        Self::with_carried(module, function, plan, pointer, &FxHashSet::default())
    }

    /// `carried` are the values that go round loops beside the phis.
    pub fn with_carried(
        module: &Module,
        function: &Function,
        plan: &Plan,
        pointer: Value,
        carried: &FxHashSet<InstId>,
    ) -> Self {
        let (mut flow, mut seen, mut pending) = (Self::default(), FxHashSet::default(), vec![pointer]);
        while let Some(value) = pending.pop() {
            for &id in plan.users_of(value) {
                let user = &function.insts[id];
                let mut positions = (0..user.operands.len()).filter(|&position| user.operands[position] == value);
                match user.op {
                    Op::Load(_) | Op::ICmp(..) => {}
                    Op::Store(_) => flow.leaks.extend((user.operands[0] == value).then_some(id)),
                    Op::Gep { .. } | Op::Select(_) | Op::Phi { .. } | Op::Freeze | Op::Cast(CastOp::BitCast, _) => {
                        flow.merges |= matches!(user.op, Op::Phi { .. }) || carried.contains(&id);
                        pending.extend(seen.insert(id).then_some(Value::Inst(id)));
                    }
                    _ => {
                        flow.calls += if calls_reserved(module, user) { 0 } else { positions.clone().count() };
                        flow.leaks
                            .extend(positions.any(|position| !only_borrows(module, user, position)).then_some(id));
                    }
                }
            }
        }
        flow
    }
}
