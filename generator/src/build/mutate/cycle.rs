//! Mutations that make a value depend on itself. An analysis that follows operands has to notice, or it reasons from
//! the first round alone, or never ends.

use super::site::Use;
use crate::build::emit::NO_FLAGS;
use crate::build::{Builder, Ty};
use gepard_ir::{BinaryOp, Inst, IntPredicate, Op, Value};

impl Builder<'_> {
    /// An instruction, and the position of one of its variable operands that has the type of its result.
    fn repeatable(&self) -> Option<(Inst, Use)> {
        let at = self.some_use(|at| {
            let user = &self.function.insts[at.user];
            let is_alike = self.plain_type(user.ty) == Some(at.old.ty) && !matches!(at.old.value, Value::Const(_));
            is_alike && (self.is_ordinary(user) || matches!(user.op, Op::Gep { .. }))
        })?;
        let Inst { op, ty, operands, .. } = self.function.insts[at.user].clone();
        Some((Inst::new(op, ty, operands), at))
    }

    /// Applies an instruction to its own result, in a loop of one to four rounds.
    pub(super) fn repeat(&mut self) -> Option<()> {
        let (mut inst, at) = self.repeatable()?;
        self.rebuild(at.user, |this, _| {
            let (any, zero) = (this.parameter(Ty::BYTE), this.int(Ty::BYTE, 0));
            let rounds = this.exact_with(BinaryOp::And, any, 3);
            let (entry, body, exit) = (this.block, this.new_block(), this.new_block());
            this.jump(body);
            this.enter(body);
            let start = if this.dice.chance(35) { this.constant(at.old.ty) } else { at.old };
            let (left, carried) = (this.phi(&[(entry, rounds)]), this.phi(&[(entry, start)]));
            inst.operands[at.position] = carried.value;
            let next = this.append(inst, at.old.ty);
            let fewer = this.exact_with(BinaryOp::Add, left, -1);
            let goes_on = this.emit(Op::ICmp(IntPredicate::Ne, NO_FLAGS), Ty::BOOL, &[left, zero]);
            this.add_incoming(left, body, fewer);
            this.add_incoming(carried, body, next);
            this.fork(goes_on, body, exit);
            this.enter(exit);
            Some(if this.dice.chance(30) { carried } else { next })
        })
    }

    /// Lets an operand also come from a block that nothing reaches, where an instruction may be its own operand.
    pub(super) fn add_dead_code(&mut self) -> Option<()> {
        let (mut inst, at) = self.repeatable()?;
        self.rebuild_use(at, |this| {
            let (live, dead, join) = (this.block, this.new_block(), this.new_block());
            this.jump(join);
            this.enter(dead);
            inst.operands[at.position] = Value::Inst(this.function.insts.next_key());
            let circular = this.append(inst, at.old.ty);
            this.jump(join);
            this.enter(join);
            Some(this.phi(&[(live, at.old), (dead, circular)]))
        })
    }
}
