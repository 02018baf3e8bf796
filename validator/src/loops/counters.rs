//! The phis of a loop that each trip changes by a constant, and the tests that end the loop.

use super::blocks::Body;
use gepard_ir::{BinaryOp, BlockId, ConstId, ConstKind, Flags, InstId, IntPredicate, Module, Op, Type, Value};

const MAX_CHAIN: u32 = 80;

pub struct Counter {
    pub phi: InstId,
    /// The same for each lane. A pointer's is in bytes.
    pub step: i64,
    /// Its value on each way into the loop, if that is one.
    pub start: Option<Value>,
    /// Those that every addition has.
    pub flags: Flags,
    /// `None` for a pointer or a vector.
    pub width: Option<u32>,
}

/// A comparison on which a loop is left.
pub struct Test {
    /// The loop goes on while this holds of the two.
    pub predicate: IntPredicate,
    pub tested: Value,
    /// The loop does not change it.
    pub limit: Value,
    pub branch: InstId,
}

pub fn number(module: &Module, value: Value) -> Option<i64> {
    let Value::Const(id) = value else { return None };
    match &module.consts[id].kind {
        ConstKind::Int(value) => value.to_i64(),
        ConstKind::Aggregate(lanes) if lanes.iter().all(|lane: &ConstId| *lane == lanes[0]) => {
            number(module, Value::Const(*lanes.first()?))
        }
        _ => None,
    }
}

/// The one value of all.
fn common<T: PartialEq>(mut all: impl Iterator<Item = Option<T>>) -> Option<T> {
    let first = all.next()??;
    all.all(|other| other.as_ref() == Some(&first)).then_some(first)
}

impl Body<'_> {
    pub fn is_in_loop(&self, head: BlockId, value: Value) -> bool {
        matches!(value, Value::Inst(id) if self.plan.loop_plans[&head].blocks.contains(&self.block_of[&id]))
    }

    /// What a phi of the head gets from inside its loop, or from outside.
    pub fn incoming(&self, head: BlockId, phi: InstId, is_inside: bool) -> Option<Value> {
        let blocks = &self.plan.loop_plans[&head].blocks;
        let ways = self.cfg.predecessors(head).iter().filter(|it| blocks.contains(it) == is_inside);
        common(ways.map(|&from| self.function.insts[phi].incoming(from)))
    }

    /// How far the value is from the phi, and the flags of the additions between them.
    fn advance(&self, head: BlockId, phi: InstId, value: Value, fuel: &mut u32) -> Option<(i64, Flags)> {
        *fuel = fuel.checked_sub(1)?;
        let Value::Inst(id) = value else { return None };
        let inst = self.is_in_loop(head, value).then(|| &self.function.insts[id])?;
        let step = match inst.op {
            _ if id == phi => return Some((0, Flags::all())),
            Op::Phi { .. } if !self.is_head(self.block_of[&id]) => {
                return common(inst.operands.iter().map(|&it| self.advance(head, phi, it, fuel)));
            }
            Op::Binary(BinaryOp::Add, _) => number(self.module, inst.operands[1])?,
            Op::Binary(BinaryOp::Or, flags) if flags.contains(Flags::DISJOINT) => {
                number(self.module, inst.operands[1])?
            }
            Op::Binary(BinaryOp::Sub, _) => number(self.module, inst.operands[1])?.checked_neg()?,
            Op::Gep { source, .. } => self.module.constant_offset(source, &inst.operands[1..])?.try_into().ok()?,
            _ => return None,
        };
        let (before, flags) = self.advance(head, phi, inst.operands[0], fuel)?;
        Some((before.checked_add(step)?, flags & inst.op.flags()))
    }

    pub fn counters(&self, head: BlockId) -> Vec<Counter> {
        let counter = |phi: InstId| {
            let (step, flags) = self.lead(head, phi, self.incoming(head, phi, true)?)?;
            let width =
                if let Type::Int(width) = self.module.types[self.function.insts[phi].ty] { Some(width) } else { None };
            let is_modest = step != 0 && step.unsigned_abs() < 1 << 40;
            is_modest.then(|| Counter { phi, step, start: self.incoming(head, phi, false), flags, width })
        };
        self.phis(head).filter_map(counter).collect()
    }

    /// If the instruction is a branch that may leave the loop: on which condition it stays.
    pub fn stays_if(&self, head: BlockId, branch: InstId) -> Option<bool> {
        let blocks = &self.plan.loop_plans[&head].blocks;
        let Op::CondBr { then, otherwise } = self.function.insts[branch].op else { return None };
        let [then, otherwise] = [then, otherwise].map(|it| blocks.contains(&it));
        (then != otherwise && blocks.contains(&self.block_of[&branch])).then_some(then)
    }

    /// How far ahead of its phi a value of the loop is.
    pub fn lead(&self, head: BlockId, phi: InstId, value: Value) -> Option<(i64, Flags)> {
        self.advance(head, phi, value, &mut { MAX_CHAIN })
    }

    pub fn tests(&self, head: BlockId) -> Vec<Test> {
        let mut blocks: Vec<BlockId> = self.plan.loop_plans[&head].blocks.iter().copied().collect();
        blocks.sort_by_key(|block| self.rank[block]);
        let test = |block: BlockId| {
            let branch = *self.function.blocks[block].insts.last()?;
            let (stays, Value::Inst(id)) = (self.stays_if(head, branch)?, self.function.insts[branch].operands[0])
            else {
                return None;
            };
            let Op::ICmp(predicate, _) = self.function.insts[id].op else { return None };
            let (predicate, operands) =
                (if stays { predicate } else { predicate.inverse() }, &self.function.insts[id].operands);
            match operands.iter().rposition(|&it| !self.is_in_loop(head, it))? {
                0 => Some(Test { predicate: predicate.swapped(), tested: operands[1], limit: operands[0], branch }),
                _ => Some(Test { predicate, tested: operands[0], limit: operands[1], branch }),
            }
        };
        blocks.into_iter().filter_map(test).collect()
    }
}
