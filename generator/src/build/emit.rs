//! Appending instructions, blocks and parameters. Nothing here chooses more than flags.

use super::{Builder, Ty, Val};
use crate::dialect::{INEXACT, allowed_flags, some_flags};
use crate::features::Trait;
use gepard_ir::{Attributes, BinaryOp, BlockId, CastOp, Flags, Inst, InstId, IntPredicate, Op, Param, Value};

pub const NO_FLAGS: Flags = Flags::empty();

impl Builder<'_> {
    pub(super) fn instruction_count(&self) -> u32 {
        self.function.insts.len() as u32 - self.inherited
    }

    pub(super) fn emit(&mut self, op: Op, ty: Ty, operands: &[Val]) -> Val {
        let inst = Inst::new(op, self.intern(ty), operands.iter().map(|operand| operand.value));
        self.append(inst, ty)
    }

    pub(super) fn append(&mut self, inst: Inst, ty: Ty) -> Val {
        let id = self.function.insts.push(inst);
        self.function.blocks[self.block].insts.push(id);
        let result = Val { value: Value::Inst(id), ty };
        if ty != Ty::VOID {
            self.scope.values.push(result);
        }
        result
    }

    /// Emits `op` with random flags.
    pub(super) fn flagged(&mut self, mut op: Op, ty: Ty, operands: &[Val]) -> Val {
        self.redraw_flags(&mut op, ty);
        self.emit(op, ty, operands)
    }

    pub(super) fn redraw_flags(&self, op: &mut Op, ty: Ty) {
        let mut allowed = allowed_flags(op, ty.is_float(), self.version);
        if !self.features.has(Trait::InexactMath) {
            allowed -= INEXACT;
        }
        let rate = match op {
            Op::Gep { .. } => self.features.rates.flag + 25,
            // These are poison on most inputs, which would hide what the rest of the program does.
            Op::ICmp(..) | Op::Cast(CastOp::Trunc, _) => self.features.rates.flag / 2,
            _ => self.features.rates.flag,
        };
        if let Some(flags) = op.flags_mut() {
            *flags = some_flags(self.dice, allowed, rate);
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Val, right: Val) -> Val {
        self.flagged(Op::Binary(op, NO_FLAGS), left.ty, &[left, right])
    }

    pub(super) fn binary_with(&mut self, op: BinaryOp, left: Val, number: i128) -> Val {
        let right = self.int(left.ty, number);
        self.binary(op, left, right)
    }

    /// An operation whose result must not be poison, because it is branched on or used as an address.
    pub(super) fn exact_with(&mut self, op: BinaryOp, left: Val, number: i128) -> Val {
        let right = self.int(left.ty, number);
        self.emit(Op::Binary(op, NO_FLAGS), left.ty, &[left, right])
    }

    pub(super) fn cast(&mut self, op: CastOp, value: Val, to: Ty) -> Val {
        self.flagged(Op::Cast(op, NO_FLAGS), to, &[value])
    }

    /// Truncates an integer, extends it by `extension`, or leaves it.
    pub(super) fn resize(&mut self, value: Val, to: Ty, extension: CastOp) -> Val {
        match value.ty.bits().cmp(&to.bits()) {
            std::cmp::Ordering::Less => self.cast(extension, value, to),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.cast(CastOp::Trunc, value, to),
        }
    }

    pub(super) fn icmp(&mut self, predicate: IntPredicate, left: Val, right: Val) -> Val {
        self.flagged(Op::ICmp(predicate, NO_FLAGS), left.ty.with_bits(1), &[left, right])
    }

    pub(super) fn select(&mut self, condition: Val, then: Val, otherwise: Val) -> Val {
        self.flagged(Op::Select(NO_FLAGS), then.ty, &[condition, then, otherwise])
    }

    pub(super) fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Default::default())
    }

    /// Continues in `block`, which is printed next.
    pub(super) fn enter(&mut self, block: BlockId) {
        self.function.order.push(block);
        self.block = block;
    }

    /// What stands for the result of a function that has none.
    pub(super) fn nothing(&self) -> Val {
        Val { value: Value::Special(0), ty: Ty::VOID }
    }

    pub(super) fn ret(&mut self, result: Val) {
        self.emit(Op::Ret, Ty::VOID, Some(result).filter(|result| result.ty != Ty::VOID).as_slice());
    }

    pub(super) fn jump(&mut self, target: BlockId) {
        self.emit(Op::Br(target), Ty::VOID, &[]);
    }

    pub(super) fn fork(&mut self, condition: Val, then: BlockId, otherwise: BlockId) {
        self.emit(Op::CondBr { then, otherwise }, Ty::VOID, &[condition]);
    }

    pub(super) fn phi(&mut self, incoming: &[(BlockId, Val)]) -> Val {
        let (blocks, values): (_, Vec<_>) = incoming.iter().copied().unzip();
        self.flagged(Op::Phi { blocks, flags: NO_FLAGS }, values[0].ty, &values)
    }

    pub(super) fn add_incoming(&mut self, phi: Val, block: BlockId, value: Val) {
        if let Some(Inst { op: Op::Phi { blocks, .. }, operands, .. }) = self.definition_mut(phi) {
            blocks.push(block);
            operands.push(value.value);
        }
    }

    /// Runs `build`, and then forgets the values and places that it made.
    pub(super) fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let lengths = (self.scope.values.len(), self.scope.places.len(), self.scope.counters.len());
        let guards = self.scope.guards;
        let result = build(self);
        self.scope.values.truncate(lengths.0);
        self.scope.places.truncate(lengths.1);
        self.scope.counters.truncate(lengths.2);
        self.scope.guards = guards;
        result
    }

    pub(super) fn add_param(&mut self, ty: Ty, attributes: Attributes) -> Val {
        let param = Val { value: Value::Param(self.params.len() as u32), ty };
        let ty = self.intern(ty);
        self.function.params.push(Param { ty, name: None, attributes });
        self.params.push(param);
        param
    }

    /// The instruction behind `value`, unless the function is being mutated and it may be of a kind that is never built.
    pub(super) fn definition(&self, value: Val) -> Option<&Inst> {
        let id = instruction(value.value)?;
        Some(&self.function.insts[id]).filter(|inst| self.inherited == 0 || self.is_ordinary(inst))
    }

    pub(super) fn definition_mut(&mut self, value: Val) -> Option<&mut Inst> {
        instruction(value.value).map(|id| &mut self.function.insts[id])
    }

    pub(super) fn typed(&self, value: Value) -> Val {
        let ty = match value {
            Value::Param(index) => self.params[index as usize].ty,
            Value::Inst(id) => self.describe(self.function.insts[id].ty),
            Value::Const(id) => self.describe(self.module.consts[id].ty),
            Value::Special(_) => Ty::VOID,
        };
        Val { value, ty }
    }
}

pub fn instruction(value: Value) -> Option<InstId> {
    match value {
        Value::Inst(id) => Some(id),
        _ => None,
    }
}
