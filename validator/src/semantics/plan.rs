//! What is worked out once about a function's body.

use super::metadata::tuple;
use crate::world::calls_reserved;
use gepard_ir::{
    BlockId, CastOp, Cfg, Function, Inst, InstId, Intrinsic, Loops, Metadata, MetadataKind, Module, Op, Region, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct LoopPlan {
    /// The instructions of the loop that are used outside it.
    pub live_out: Vec<InstId>,
    pub exits: Vec<BlockId>,
    pub must_progress: bool,
    pub stores: bool,
    /// A request to vectorize also allows the loop's floating-point operations to be reordered.
    pub may_reorder_floats: bool,
}

pub struct Plan {
    pub loops: Loops,
    /// By head.
    pub loop_plans: FxHashMap<BlockId, LoopPlan>,
    users: FxHashMap<Value, Vec<InstId>>,
    /// The allocas that are dead until `llvm.lifetime.start`.
    pub marked: FxHashSet<InstId>,
}

pub fn head(body: &[Region]) -> BlockId {
    match &body[0] {
        Region::Block(block) => *block,
        Region::Loop(inner) => head(inner),
    }
}

/// An instruction in its function.
#[derive(Clone, Copy)]
pub struct Instruction<'i> {
    pub id: InstId,
    pub inst: &'i Inst,
    pub function: &'i Function,
    pub plan: &'i Plan,
}

impl<'i> Instruction<'i> {
    pub fn users(self) -> impl Iterator<Item = &'i Inst> {
        self.plan.users(self.id).iter().map(move |&user| &self.function.insts[user])
    }

    /// Whether a number may flow from this instruction, other than through a comparison, to memory, a callee or the
    /// caller.
    pub fn may_leak(self, module: &Module) -> bool {
        let (mut seen, mut pending) = (FxHashSet::default(), self.plan.users(self.id).to_vec());
        while let Some(id) = pending.pop() {
            let user = &self.function.insts[id];
            match user.op {
                Op::ICmp(..) | Op::Load(_) | Op::Switch { .. } | Op::CondBr { .. } => {}
                Op::Call(_) | Op::Invoke { .. } if !calls_reserved(module, user) => return true,
                Op::Store(_) | Op::Ret | Op::AtomicRmw { .. } | Op::CmpXchg { .. } => return true,
                _ if seen.insert(id) => pending.extend(self.plan.users(id)),
                _ => {}
            }
        }
        false
    }
}

impl Plan {
    pub fn new(module: &Module, function: &Function) -> Self {
        let loops = Loops::new(function, &Cfg::new(function));
        let (mut users, mut marked) = (FxHashMap::<Value, Vec<InstId>>::default(), FxHashSet::default());
        for (id, inst) in function.instructions() {
            for operand in &inst.operands {
                if matches!(operand, Value::Inst(_) | Value::Param(_)) {
                    users.entry(*operand).or_default().push(id);
                }
            }
            if module.intrinsic(inst) == Some(Intrinsic::LifetimeStart) {
                marked.extend(underlying_alloca(function, inst.operands[inst.operands.len() - 1]));
            }
        }
        let mut plan = Self { loops, loop_plans: FxHashMap::default(), users, marked };
        let mut loop_plans = FxHashMap::default();
        plan.plan_loops(module, function, plan.loops.schedule(), &mut loop_plans);
        plan.loop_plans = loop_plans;
        plan
    }

    /// Returns the blocks of `regions`.
    fn plan_loops(
        &self,
        module: &Module,
        function: &Function,
        regions: &[Region],
        plans: &mut FxHashMap<BlockId, LoopPlan>,
    ) -> Vec<BlockId> {
        let mut all = Vec::new();
        for region in regions {
            let body = match region {
                Region::Block(block) => {
                    all.push(*block);
                    continue;
                }
                Region::Loop(body) => body,
            };
            let blocks = self.plan_loops(module, function, body, plans);
            let inside: FxHashSet<BlockId> = blocks.iter().copied().collect();
            let insts: FxHashSet<InstId> =
                blocks.iter().flat_map(|&block| &function.blocks[block].insts).copied().collect();
            let is_float = |ty| matches!(module.types[module.types.scalar(ty)], gepard_ir::Type::Float(_));
            let has_floats = insts
                .iter()
                .map(|&id| &function.insts[id])
                .any(|inst| matches!(inst.op, Op::Phi { .. }) && is_float(inst.ty));
            let stores = insts.iter().any(|&id| matches!(function.insts[id].op, Op::Store(_)));
            let mut plan = LoopPlan { stores, ..LoopPlan::default() };
            for &block in &blocks {
                let escapes = |inst: &&InstId| self.users(**inst).iter().any(|user| !insts.contains(user));
                plan.live_out.extend(function.blocks[block].insts.iter().filter(escapes));
                let successors = function.successors(block);
                plan.exits.extend(successors.iter().filter(|successor| !inside.contains(successor)));
                let has = |name: &[u8]| {
                    successors.contains(&head(body)) && has_property(module, function.terminator(block), name)
                };
                plan.must_progress |= has(b"llvm.loop.mustprogress");
                plan.may_reorder_floats |=
                    has_floats && (has(b"llvm.loop.vectorize.enable") || has(b"llvm.loop.vectorize.width"));
            }
            plans.insert(head(body), plan);
            all.extend(blocks);
        }
        all
    }

    pub fn users(&self, inst: InstId) -> &[InstId] {
        self.users_of(Value::Inst(inst))
    }

    pub fn users_of(&self, value: Value) -> &[InstId] {
        self.users.get(&value).map_or(&[], Vec::as_slice)
    }
}

fn underlying_alloca(function: &Function, mut pointer: Value) -> Option<InstId> {
    for _ in 0..16 {
        let Value::Inst(id) = pointer else { return None };
        match function.insts[id].op {
            Op::Alloca { .. } => return Some(id),
            Op::Gep { .. } | Op::Cast(CastOp::BitCast, _) => pointer = function.insts[id].operands[0],
            _ => return None,
        }
    }
    None
}

fn has_property(module: &Module, latch: &Inst, wanted: &[u8]) -> bool {
    let properties = latch.metadata.iter().filter(|attachment| attachment.kind == MetadataKind::Loop);
    properties.flat_map(|attachment| tuple(module, attachment.node)).any(|property| {
        matches!(property, Metadata::Node(node)
            if matches!(tuple(module, *node).first(), Some(Metadata::String(name)) if name == wanted))
    })
}
