//! What is worked out once about a function's body.

use super::metadata::{node, tuple};
use gepard_ir::{
    BlockId, CastOp, Cfg, ConstKind, Function, Inst, InstId, Intrinsic, Loops, MdId, Metadata, MetadataKind, Module,
    Op, Region, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct LoopPlan {
    /// The instructions of the loop that are used outside it.
    pub live_out: Vec<InstId>,
    pub blocks: FxHashSet<BlockId>,
    pub exits: Vec<BlockId>,
    pub must_progress: bool,
    pub stores: bool,
    /// A request to vectorize also allows the loop's floating-point operations to be reordered.
    pub may_reorder_floats: bool,
    /// The access groups among whose members no iteration depends on another.
    pub parallel_groups: Vec<MdId>,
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

    /// Whether a run of the function can return without this instruction.
    pub fn is_avoidable(self, module: &Module) -> bool {
        let function = self.function;
        let (mut seen, mut pending) = (FxHashSet::default(), vec![function.order[0]]);
        while let Some(block) = pending.pop() {
            if !seen.insert(block) || function.blocks[block].insts.contains(&self.id) {
                continue;
            }
            if function.terminator(block).op == Op::Ret {
                return true;
            }
            pending.extend(possible_successors(module, function, block));
        }
        false
    }

    /// Whether a number may flow from this instruction, other than through a comparison, to memory, a callee or the
    /// caller.
    pub fn may_leak(self, module: &Module) -> bool {
        let is_followed = |user: &InstId| hands_address_over(module, &self.function.insts[*user], self.inst);
        let mut pending: Vec<InstId> = self.plan.users(self.id).iter().copied().filter(|it| !is_followed(it)).collect();
        let mut seen = FxHashSet::default();
        while let Some(id) = pending.pop() {
            let user = &self.function.insts[id];
            match user.op {
                Op::ICmp(..) | Op::Load(_) | Op::Switch { .. } | Op::CondBr { .. } => {}
                _ if user.op.call().is_some() && may_keep_arguments(module, user) => return true,
                Op::Store(_) | Op::Ret | Op::Resume | Op::AtomicRmw { .. } | Op::CmpXchg { .. } => return true,
                _ if seen.insert(id) => pending.extend(self.plan.users(id)),
                _ => {}
            }
        }
        false
    }
}

/// An intrinsic with a model keeps them only by writing them, and then has no result.
fn may_keep_arguments(module: &Module, call: &Inst) -> bool {
    module.intrinsic(call).is_none_or(|it| it != Intrinsic::Assume && module.types[call.ty] == gepard_ir::Type::Void)
}

/// Whether the argument of a call is a whole address that unknown code gets, which is as good as the pointer.
pub fn hands_address_over(module: &Module, call: &Inst, argument: &Inst) -> bool {
    let is_unknown =
        module.callee(call).is_some_and(|id| !module.globals[id].is_defined() && !module.globals[id].is_reserved());
    let is_whole =
        matches!(module.types[argument.ty], gepard_ir::Type::Int(bits) if bits >= module.layout.pointer_bits(0));
    is_unknown && is_whole && matches!(argument.op, Op::Cast(CastOp::PtrToInt, _))
}

/// Without those that a constant condition rules out.
pub fn possible_successors(module: &Module, function: &Function, block: BlockId) -> Vec<BlockId> {
    let terminator = function.terminator(block);
    match (&terminator.op, terminator.operands.first()) {
        (&Op::CondBr { then, otherwise }, Some(&Value::Const(id))) => match &module.consts[id].kind {
            ConstKind::Int(bit) => vec![if bit.is_zero() { otherwise } else { then }],
            _ => vec![then, otherwise],
        },
        _ => function.successors(block).to_vec(),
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
            let mut plan = LoopPlan { stores, must_progress: true, ..LoopPlan::default() };
            for &block in &blocks {
                let escapes = |inst: &&InstId| self.users(**inst).iter().any(|user| !insts.contains(user));
                plan.live_out.extend(function.blocks[block].insts.iter().filter(escapes));
                let successors = function.successors(block);
                plan.exits.extend(successors.iter().filter(|successor| !inside.contains(successor)));
                let property = |name: &[u8]| {
                    loop_property(module, function.terminator(block), name).filter(|_| successors.contains(&head(body)))
                };
                let has = |name: &[u8]| property(name).is_some();
                plan.parallel_groups
                    .extend(property(b"llvm.loop.parallel_accesses").into_iter().flatten().filter_map(node));
                // LLVM takes a loop's properties only from latches that agree.
                plan.must_progress &= has(b"llvm.loop.mustprogress") || !successors.contains(&head(body));
                plan.may_reorder_floats |=
                    has_floats && (has(b"llvm.loop.vectorize.enable") || has(b"llvm.loop.vectorize.width"));
            }
            plans.insert(head(body), LoopPlan { blocks: inside, ..plan });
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

/// The operands of a property of the loop, after its name.
pub fn loop_property<'m>(module: &'m Module, latch: &Inst, wanted: &[u8]) -> Option<&'m [Metadata]> {
    let lists = latch.metadata.iter().filter(|attachment| attachment.kind == MetadataKind::Loop);
    let mut properties = lists.flat_map(|attachment| tuple(module, attachment.node)).filter_map(node);
    properties.find_map(|property| match tuple(module, property) {
        [Metadata::String(name), operands @ ..] if name == wanted => Some(operands),
        _ => None,
    })
}
