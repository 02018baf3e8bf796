//! Finding the instructions and operands that may be changed, and building in the middle of a function.

use crate::build::{Builder, Kind, Ty, Val};
use gepard_ir::{Attribute, BlockId, Cfg, ConstKind, FloatKind, Inst, InstId, Op, Type, TypeId, Value};
use std::ops::Range;

/// Intrinsics without effects that work lane by lane. Those of a family have one signature. The number says how many
/// of their arguments are not immediate.
const FAMILIES: &[(usize, &[&str])] = &[
    (2, &["smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat", "ushl.sat", "sshl.sat"]),
    (1, &["abs", "ctlz", "cttz"]),
    (1, &["ctpop", "bitreverse", "bswap"]),
    (3, &["fshl", "fshr"]),
    (2, &["scmp", "ucmp"]),
    (2, &["uadd.with.overflow", "sadd.with.overflow", "usub.with.overflow", "ssub.with.overflow"]),
    (2, &["umul.with.overflow", "smul.with.overflow"]),
    (1, &["fabs", "floor", "ceil", "trunc", "rint", "round", "roundeven", "sqrt", "canonicalize"]),
    (2, &["copysign", "minnum", "maxnum", "minimum", "maximum"]),
    (3, &["fma", "fmuladd"]),
    (1, &["fptosi.sat", "fptoui.sat"]),
    (1, &["is.fpclass"]),
];

/// A call of one of `FAMILIES`.
#[derive(Clone, Copy)]
pub struct Intrinsic {
    pub name: &'static str,
    pub family: &'static [&'static str],
    pub variables: usize,
}

impl Intrinsic {
    /// The intrinsic that a global's name stands for.
    pub fn named(name: &str) -> Option<Self> {
        let rest = name.strip_prefix("llvm.")?;
        FAMILIES.iter().find_map(|&(variables, family)| {
            let name = family.iter().find(|name| rest.strip_prefix(**name).is_some_and(|it| it.starts_with('.')))?;
            Some(Self { name, family, variables })
        })
    }

    /// The types that its name spells.
    pub fn overloads(self, result: Ty, first: Ty) -> Vec<Ty> {
        if ["scmp", "fptosi.sat"].contains(&self.family[0]) { vec![result, first] } else { vec![first] }
    }
}

/// One operand of one instruction.
#[derive(Clone, Copy)]
pub struct Use {
    pub user: InstId,
    pub position: usize,
    pub old: Val,
}

/// Whether an operation yields a value from its operands alone.
pub fn is_pure(op: &Op) -> bool {
    use Op::*;
    matches!(op, Binary(..) | FNeg(_) | Cast(..) | ICmp(..) | FCmp(..) | Select(_) | Freeze | Gep { .. })
        || matches!(op, ExtractElement | InsertElement | ShuffleVector(_) | ExtractValue(_) | InsertValue(_))
}

impl Builder<'_> {
    /// The type, if it is a pointer, a number or a vector of numbers that the builder can make constants of.
    pub(super) fn plain_type(&self, id: TypeId) -> Option<Ty> {
        let is_number = |ty: &Type| match *ty {
            Type::Int(bits) => bits <= 128,
            Type::Float(kind) => kind <= FloatKind::Double,
            _ => false,
        };
        let is_plain = match &self.module.types[id] {
            Type::Ptr(space) => *space == 0,
            Type::Vector { element, len, scalable } => {
                !scalable && *len <= 32 && is_number(&self.module.types[*element])
            }
            other => is_number(other),
        };
        is_plain.then(|| self.describe(id))
    }

    pub(super) fn plain(&self, value: Value) -> Option<Val> {
        let ty = self.plain_type(self.module.type_of(&self.function, value))?;
        Some(Val { value, ty }).filter(|_| !matches!(value, Value::Special(_)))
    }

    /// An integer constant, or the first lane of a vector of them.
    pub(super) fn number_of(&self, value: Val) -> Option<i128> {
        let Value::Const(id) = value.value else { return None };
        match &self.module.consts[id].kind {
            ConstKind::Aggregate(lanes) => self.number_of(Val { value: Value::Const(*lanes.first()?), ..value }),
            ConstKind::Int(number) => number.to_i128(),
            ConstKind::Zero if matches!(value.ty.kind, Kind::Int(_)) => Some(0),
            _ => None,
        }
    }

    pub(super) fn known_intrinsic(&self, inst: &Inst) -> Option<Intrinsic> {
        Intrinsic::named(self.module.callee_name(inst)).filter(|_| matches!(inst.op, Op::Call(_)))
    }

    /// Whether the builder could have made `inst` itself, and so may copy it and vary the copy.
    pub(in crate::build) fn is_ordinary(&self, inst: &Inst) -> bool {
        (is_pure(&inst.op) && !matches!(inst.op, Op::Gep { .. }) || self.known_intrinsic(inst).is_some())
            && self.plain_type(inst.ty).is_some()
            && inst.operands.iter().all(|&operand| self.plain(operand).is_some())
    }

    pub(super) fn some_inst(&self, suits: impl Fn(&Inst) -> bool) -> Option<InstId> {
        let suited: Vec<_> = self.function.instructions().filter(|(_, inst)| suits(inst)).map(|(id, _)| id).collect();
        self.dice.any(suited.into_iter())
    }

    /// The operands that may be any value of their type.
    fn free_operands(&self, inst: &Inst) -> Range<usize> {
        let (callee, all) = (self.module.callee_name(inst), 0..inst.operands.len());
        match &inst.op {
            Op::Gep { .. } => 0..inst.operands.len().min(2),
            Op::Switch { .. } => 0..1,
            Op::Phi { .. } | Op::Load(_) | Op::Store(_) | Op::Ret | Op::CondBr { .. } => all,
            Op::AtomicRmw { .. } | Op::CmpXchg { .. } => all,
            Op::Call(call) | Op::Invoke { call, .. } => match self.known_intrinsic(inst) {
                Some(intrinsic) => 1..1 + intrinsic.variables,
                None if ["llvm.memcpy.p", "llvm.memmove.p", "llvm.memset.p"]
                    .iter()
                    .any(|it| callee.starts_with(it)) =>
                {
                    1..4
                }
                None if callee == "llvm.assume" && call.bundles.is_empty() => 1..2,
                None if callee.is_empty() || callee.starts_with("llvm.") => 0..0,
                None if call.args.iter().flat_map(|list| &list.0).any(|it| matches!(it, Attribute::Type(..))) => 0..0,
                None => 1..1 + call.args.len(),
            },
            op if is_pure(op) => all,
            _ => 0..0,
        }
    }

    pub(super) fn uses(&self, suits: impl Fn(&Use) -> bool) -> Vec<Use> {
        let all = self.function.instructions().flat_map(|(user, inst)| {
            let operand = move |position| Some(Use { user, position, old: self.plain(*inst.operands.get(position)?)? });
            self.free_operands(inst).filter_map(operand)
        });
        all.filter(suits).collect()
    }

    pub(super) fn some_use(&self, suits: impl Fn(&Use) -> bool) -> Option<Use> {
        self.dice.any(self.uses(suits).into_iter())
    }

    pub(super) fn position_of(&self, id: InstId) -> (BlockId, usize) {
        let within =
            |&block: &BlockId| Some((block, self.function.blocks[block].insts.iter().position(|&it| it == id)?));
        self.function.order.iter().find_map(within).expect("the instruction is part of the function")
    }

    /// Runs `build` just before an instruction, with what dominates that in scope. It may add blocks.
    pub(super) fn before<T>(&mut self, id: InstId, build: impl FnOnce(&mut Self) -> T) -> T {
        const REMEMBERED: usize = 24;
        let (block, index) = self.position_of(id);
        let cfg = Cfg::new(&self.function);
        let rest = self.function.blocks[block].insts.split_off(index);
        let dominators = std::iter::successors(Some(block), |&block| cfg.immediate_dominator(block));
        let earlier = dominators.flat_map(|block| self.function.blocks[block].insts.iter().rev());
        let earlier = earlier.filter(|&&id| !self.function.insts[id].op.is_terminator());
        self.scope.values = earlier.filter_map(|&id| self.plain(Value::Inst(id))).take(REMEMBERED).collect();
        self.scope.values.reverse();
        self.block = block;
        let result = build(self);
        self.function.blocks[self.block].insts.extend(rest);
        for successor in self.function.successors(self.block) {
            for &phi in &self.function.blocks[successor].insts {
                let Op::Phi { blocks, .. } = &mut self.function.insts[phi].op else { break };
                blocks.iter_mut().filter(|from| **from == block).for_each(|from| *from = self.block);
            }
        }
        result
    }

    /// Replaces an operand by what `build` makes where the operand is used.
    pub(super) fn rebuild_use(&mut self, at: Use, build: impl FnOnce(&mut Self) -> Option<Val>) -> Option<()> {
        let point = match &self.function.insts[at.user].op {
            Op::Phi { blocks, .. } => *self.function.blocks[blocks[at.position]].insts.last()?,
            _ => at.user,
        };
        self.function.insts[at.user].operands[at.position] = self.before(point, build)?.value;
        self.discard_if_unused(at.old.value);
        Some(())
    }

    /// Replaces an instruction without effects by what `build` makes of its operands, if those are all plain.
    pub(super) fn rebuild(&mut self, id: InstId, build: impl FnOnce(&mut Self, &[Val]) -> Option<Val>) -> Option<()> {
        let operands: Option<Vec<_>> = self.function.insts[id].operands.iter().map(|&it| self.plain(it)).collect();
        let operands = operands?;
        let new = self.before(id, |this| build(this, &operands))?;
        self.function.replace_uses(Value::Inst(id), new.value);
        self.discard_if_unused(Value::Inst(id));
        Some(())
    }

    fn discard_if_unused(&mut self, value: Value) {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            let Value::Inst(id) = value else { continue };
            let inst = &self.function.insts[id];
            let is_used = self.function.instructions().any(|(_, user)| user.operands.contains(&value));
            let is_present = self.function.instructions().any(|(other, _)| other == id);
            if is_present && !is_used && (is_pure(&inst.op) || self.known_intrinsic(inst).is_some()) {
                pending.extend(&inst.operands);
                let (block, index) = self.position_of(id);
                self.function.blocks[block].insts.remove(index);
            }
        }
    }
}
