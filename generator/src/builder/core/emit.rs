//! Appending instructions, blocks and parameters. Nothing here chooses more than flags.

use super::{Ty, Val};
use crate::builder::{Builder, Role};
use crate::dialect::{INEXACT, has_flags_only_on_floats, some_flags};
use crate::features::Trait;
use gepard_ir::{Attributes, BinaryOp, BlockId, CastOp, Flags, Inst, IntPredicate, Op, Param, Value};

pub const NO_FLAGS: Flags = Flags::empty();

impl Builder<'_> {
    pub fn instruction_count(&self) -> u32 {
        let inherited = match self.role {
            Role::Mutant { inherited } => inherited,
            Role::Main | Role::Helper => 0,
        };
        self.function.insts.len() as u32 - inherited
    }

    pub fn emit(&mut self, op: Op, ty: Ty, operands: &[Val]) -> Val {
        let inst = Inst::new(op, self.intern(ty), operands.iter().map(|operand| operand.value));
        self.append(inst, ty)
    }

    pub fn append(&mut self, inst: Inst, ty: Ty) -> Val {
        let id = self.function.insts.push(inst);
        self.function.blocks[self.block].insts.push(id);
        let result = Val { value: Value::Inst(id), ty };
        if ty != Ty::VOID {
            self.pool.values.push(result);
        }
        result
    }

    /// Emits `op` with random flags.
    pub fn flagged(&mut self, mut op: Op, ty: Ty, operands: &[Val]) -> Val {
        self.redraw_flags(&mut op, ty);
        self.emit(op, ty, operands)
    }

    pub fn redraw_flags(&self, op: &mut Op, ty: Ty) {
        let mut allowed =
            if has_flags_only_on_floats(op) && !ty.is_float() { NO_FLAGS } else { op.allowed_flags(self.version) };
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

    pub fn binary(&mut self, op: BinaryOp, left: Val, right: Val) -> Val {
        self.flagged(Op::Binary(op, NO_FLAGS), left.ty, &[left, right])
    }

    pub fn binary_with(&mut self, op: BinaryOp, left: Val, number: i128) -> Val {
        let right = self.int(left.ty, number);
        self.binary(op, left, right)
    }

    /// An operation whose result must not be poison, because it is branched on or used as an address.
    pub fn exact_with(&mut self, op: BinaryOp, left: Val, number: i128) -> Val {
        let right = self.int(left.ty, number);
        self.emit(Op::Binary(op, NO_FLAGS), left.ty, &[left, right])
    }

    pub fn cast(&mut self, op: CastOp, value: Val, to: Ty) -> Val {
        self.flagged(Op::Cast(op, NO_FLAGS), to, &[value])
    }

    /// Truncates an integer, extends it by `extension`, or leaves it.
    pub fn resize(&mut self, value: Val, to: Ty, extension: CastOp) -> Val {
        match value.ty.bits().cmp(&to.bits()) {
            std::cmp::Ordering::Less => self.cast(extension, value, to),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.cast(CastOp::Trunc, value, to),
        }
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Val, right: Val) -> Val {
        self.flagged(Op::ICmp(predicate, NO_FLAGS), left.ty.with_bits(1), &[left, right])
    }

    pub fn select(&mut self, condition: Val, then: Val, otherwise: Val) -> Val {
        self.flagged(Op::Select(NO_FLAGS), then.ty, &[condition, then, otherwise])
    }

    pub fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Default::default())
    }

    /// Continues in `block`, which is printed next.
    pub fn enter(&mut self, block: BlockId) {
        self.function.order.push(block);
        self.block = block;
    }

    pub fn ret(&mut self, result: Val) {
        self.emit(Op::Ret, Ty::VOID, Some(result).filter(|result| result.ty != Ty::VOID).as_slice());
    }

    pub fn jump(&mut self, target: BlockId) {
        self.emit(Op::Br(target), Ty::VOID, &[]);
    }

    pub fn fork(&mut self, condition: Val, then: BlockId, otherwise: BlockId) {
        self.emit(Op::CondBr { then, otherwise }, Ty::VOID, &[condition]);
    }

    pub fn phi(&mut self, incoming: &[(BlockId, Val)]) -> Val {
        let (blocks, values): (_, Vec<_>) = incoming.iter().copied().unzip();
        self.flagged(Op::Phi { blocks, flags: NO_FLAGS }, values[0].ty, &values)
    }

    pub fn add_incoming(&mut self, phi: Val, block: BlockId, value: Val) {
        if let Some(Inst { op: Op::Phi { blocks, .. }, operands, .. }) = self.definition_mut(phi) {
            blocks.push(block);
            operands.push(value.value);
        }
    }

    pub fn add_param(&mut self, ty: Ty, attributes: Attributes) -> Val {
        let param = Val { value: Value::Param(self.pool.params.len() as u32), ty };
        let ty = self.intern(ty);
        self.function.params.push(Param { ty, name: None, attributes });
        self.pool.params.push(param);
        param
    }
}
