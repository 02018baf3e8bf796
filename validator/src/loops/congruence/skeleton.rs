//! A function without what only says where its values are computed: empty blocks, phis of one value, and the places of
//! instructions that are functions of their operands.

use super::super::blocks::Body;
use super::super::counters::number;
use gepard_ir::{BinaryOp, BlockId, CastOp, Inst, InstId, Intrinsic, Module, Op, Value};
use rustc_hash::FxHashMap;

pub struct Skeleton<'s> {
    pub body: &'s Body<'s>,
    copies: FxHashMap<InstId, Value>,
}

/// Where an edge leads once empty blocks are passed.
pub struct Way {
    pub block: BlockId,
    /// What it gives each phi.
    pub values: FxHashMap<InstId, Value>,
    is_only_way: bool,
}

/// Whether it has no UB, no effect and no choice. By dominance, each use then sees it on the latest values of its operands.
pub fn floats(module: &Module, inst: &Inst) -> bool {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    let is_function = match inst.op {
        Op::Binary(UDiv | SDiv | URem | SRem, _) => number(module, inst.operands[1]).is_some_and(|it| it > 0),
        Op::Binary(op, _) => !op.is_float(),
        Op::Cast(op, _) => [CastOp::Trunc, CastOp::ZExt, CastOp::SExt].contains(&op),
        Op::Select(flags) => flags.is_empty(),
        Op::ICmp(..) | Op::Gep { .. } | Op::ExtractValue(_) | Op::InsertValue(_) => true,
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector(_) => true,
        _ => false,
    };
    is_function && !inst.metadata.iter().any(super::spelling::has_meaning)
}

/// The calls of `llvm.expect`, each with the value that it gives.
fn expectations(body: &Body) -> Vec<(InstId, Value)> {
    let expects = |inst: &Inst| {
        matches!(inst.op, Op::Call(_))
            && matches!(body.module.intrinsic(inst), Some(Intrinsic::Expect | Intrinsic::ExpectWithProbability))
    };
    let calls =
        body.function.instructions().filter(|(id, inst)| expects(inst) && body.cfg.is_reachable(body.block_of[id]));
    calls.map(|(id, inst)| (id, inst.operands[1])).collect()
}

impl<'s> Skeleton<'s> {
    pub fn of_both(bodies: &'s [Body<'s>; 2]) -> [Self; 2] {
        let mut both = bodies.each_ref().map(|body| Self { body, copies: body.function.copying_phis(&body.cfg) });
        if expectations(&bodies[1]).is_empty() {
            both[0].copies.extend(expectations(&bodies[0]));
        }
        both
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Value::Inst(id) = value
            && let Some(&original) = self.copies.get(&id)
        {
            value = original;
        }
        value
    }

    fn anchors(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        let function = self.body.function;
        let is_anchor = |id: &InstId| match &function.insts[*id] {
            inst @ Inst { op: Op::Phi { .. }, .. } => !is_plain_phi(inst),
            inst => !floats(self.body.module, inst) && !self.copies.contains_key(id),
        };
        function.blocks[block].insts.iter().copied().filter(is_anchor)
    }

    /// The block after this one, if this only passes values on to its phis.
    fn passed_for(&self, block: BlockId) -> Option<BlockId> {
        let (body, function) = (self.body, self.body.function);
        let Op::Br(next) = function.insts[self.anchors(block).next()?].op else { return None };
        let is_real_phi = |id: &InstId| is_plain_phi(&function.insts[*id]) && !self.copies.contains_key(id);
        let is_passed_on =
            |phi: InstId| body.plan.users(phi).iter().all(|it| body.block_of[it] == next && is_real_phi(it));
        (!body.is_head(block) && body.phis(block).filter(is_real_phi).all(is_passed_on)).then_some(next)
    }

    pub fn follow(&self, mut from: BlockId, block: BlockId) -> Way {
        let mut way = Way { block, values: FxHashMap::default(), is_only_way: true };
        loop {
            let incoming = |phi: InstId| {
                let value = self.resolve(self.body.function.insts[phi].incoming(from)?);
                let passed = if let Value::Inst(id) = value { way.values.get(&id).copied() } else { None };
                Some((phi, passed.unwrap_or(value)))
            };
            let values: Vec<_> = self.body.phis(way.block).filter_map(incoming).collect();
            way.values.extend(values);
            way.is_only_way &= !self.body.is_join(way.block);
            let Some(next) = self.passed_for(way.block) else { return way };
            (from, way.block) = (way.block, next);
        }
    }

    /// The instructions that keep their places, from this block up to a branch or a join.
    pub fn stretch(&self, mut block: BlockId) -> Vec<InstId> {
        let mut anchors = Vec::new();
        loop {
            anchors.extend(self.anchors(block));
            let Op::Br(next) = self.body.function.terminator(block).op else { return anchors };
            let Way { block: next, is_only_way: true, .. } = self.follow(block, next) else { return anchors };
            anchors.pop();
            block = next;
        }
    }
}

pub fn is_plain_phi(inst: &Inst) -> bool {
    matches!(inst.op, Op::Phi { flags, .. } if flags.is_empty())
        && !inst.metadata.iter().any(super::spelling::has_meaning)
}
