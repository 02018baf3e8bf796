//! Mutations inside one instruction: its flags, its operator, its constants and the order of its operands.

use super::site::Use;
use crate::build::integer::{is_division, is_shift};
use crate::build::{Builder, Ty, Val};
use crate::dialect::{INEXACT, allowed_flags, normalized};
use gepard_ir::{BinaryOp, CastOp, ConstKind, Flags, FloatPredicate, Inst, IntPredicate, Op, Type, Value};

impl Builder<'_> {
    fn possible_flags(&self, inst: &Inst) -> Flags {
        let is_float = matches!(self.module.types[self.module.types.scalar(inst.ty)], Type::Float(_));
        allowed_flags(&inst.op, is_float, self.version) - INEXACT
    }

    /// Toggles one flag, sets all of them, or does the like all over the function.
    pub(super) fn change_flags(&mut self) -> Option<()> {
        for _ in 0..self.dice.pick(&[1, 1, 1, 2, 4]) {
            let id = self.some_inst(|inst| !self.possible_flags(inst).is_empty())?;
            let possible = self.possible_flags(&self.function.insts[id]);
            let one = self.dice.pick(&possible.iter().collect::<Vec<_>>());
            let flags = self.function.insts[id].op.flags_mut()?;
            *flags = normalized(if self.dice.chance(15) { *flags | possible } else { *flags ^ one });
        }
        Some(())
    }

    pub(super) fn change_predicate(&mut self) -> Option<()> {
        let id = self.some_inst(|inst| matches!(inst.op, Op::ICmp(..) | Op::FCmp(..)))?;
        match &mut self.function.insts[id].op {
            Op::ICmp(predicate, _) => {
                let (any, old) = (self.dice.pick(IntPredicate::ALL), *predicate);
                *predicate = self.dice.pick(&[any, any, old.inverse(), old.swapped(), old.inverse().swapped()]);
            }
            Op::FCmp(predicate, _) => *predicate = self.dice.pick(&FloatPredicate::ALL[1..15]),
            _ => {}
        }
        Some(())
    }

    /// Changes an operator, mostly to a relative, and now and then wherever it occurs.
    pub(super) fn change_operator(&mut self) -> Option<()> {
        let id = self.some_inst(|inst| !relatives(&inst.op).is_empty() || self.known_intrinsic(inst).is_some())?;
        let inst = self.function.insts[id].clone();
        if let Some(intrinsic) = self.known_intrinsic(&inst) {
            let (name, ty) = (self.dice.pick(intrinsic.family), self.describe(inst.ty));
            let overloads = intrinsic.overloads(ty, self.plain(inst.operands[1])?.ty);
            return self.rebuild(id, |this, operands| Some(this.intrinsic(name, ty, &overloads, &operands[1..])));
        }
        let is_integer = self.module.types.int_bits(inst.ty).is_some();
        let new = match inst.op {
            Op::Binary(..) if is_integer && self.dice.chance(30) => Op::Binary(self.operator(), Flags::empty()),
            _ => self.dice.any(relatives(&inst.op).into_iter())?,
        };
        let (allowed, everywhere) = (allowed_flags(&new, !is_integer, self.version), self.dice.chance(25));
        for (other, Inst { op, .. }) in &mut self.function.insts {
            if other == id || everywhere && op.keyword() == inst.op.keyword() {
                let kept = op.flags() & allowed;
                *op = new.clone();
                *op.flags_mut()? = kept;
            }
        }
        Some(())
    }

    fn constant_use(&self, suits: impl Fn(Ty) -> bool) -> Option<Use> {
        self.some_use(|at| matches!(at.old.value, Value::Const(_)) && suits(at.old.ty))
    }

    /// A fold often needs two constants to be equal, so all uses of one may change together.
    fn set_constant(&mut self, at: Use, new: Val) {
        let all = if self.dice.chance(35) { self.uses(|other| other.old == at.old) } else { vec![at] };
        for at in all {
            self.function.insts[at.user].operands[at.position] = new.value;
        }
    }

    /// A new constant for the place of an old one.
    fn constant_for(&mut self, at: Use, ty: Ty) -> Val {
        match (&self.function.insts[at.user].op, self.number_of(at.old)) {
            (_, Some(number)) if self.dice.chance(35) => self.int(ty, self.related(number, ty.bits())),
            (&Op::Binary(op, _), _) if at.position == 1 && (is_shift(op) || is_division(op)) => {
                self.right_constant(op, ty)
            }
            // An index or a length beyond the object would make the whole function undefined.
            (Op::Gep { .. } | Op::ExtractElement | Op::Call(_), Some(number)) if self.dice.chance(50) => {
                self.int(ty, number.wrapping_add(self.dice.pick(&[1, -1, 2, -2, 4, -4])))
            }
            _ => self.constant(ty),
        }
    }

    pub(super) fn change_constant(&mut self) -> Option<()> {
        let id =
            self.some_inst(|inst| self.known_intrinsic(inst).is_some_and(|it| it.variables + 1 < inst.operands.len()));
        if let Some(id) = id.filter(|_| self.dice.chance(30)) {
            let ty = self.plain(*self.function.insts[id].operands.last()?)?.ty;
            let immediate = self.int(ty, self.dice.bits(ty.bits().min(10)) as i128);
            *self.function.insts[id].operands.last_mut()? = immediate.value;
            return Some(());
        }
        let at = self.constant_use(Ty::is_number)?;
        let new = self.constant_for(at, at.old.ty);
        self.set_constant(at, new);
        Some(())
    }

    /// Makes one lane of a constant poison, undef or another number.
    pub(super) fn change_lane(&mut self) -> Option<()> {
        let at = self.constant_use(Ty::is_vector)?;
        let (ty, Value::Const(old)) = (at.old.ty, at.old.value) else { return None };
        let mut lanes = self.lanes_of(old, ty)?;
        let lane = match self.dice.below(8) {
            0..=3 => self.of_kind(ty.element(), ConstKind::Poison),
            4 => self.of_kind(ty.element(), ConstKind::Undef),
            _ => self.constant_for(at, ty.element()),
        };
        let Value::Const(lane) = lane.value else { return None };
        lanes[self.dice.below(ty.lanes?) as usize] = lane;
        let new = self.of_kind(ty, ConstKind::Aggregate(lanes));
        self.set_constant(at, new);
        Some(())
    }

    pub(super) fn change_mask(&mut self) -> Option<()> {
        let id = self.some_inst(|inst| matches!(inst.op, Op::ShuffleVector(_)))?;
        let choices = 2 * self.plain(self.function.insts[id].operands[0])?.ty.lanes?;
        let Op::ShuffleVector(mask) = &mut self.function.insts[id].op else { return None };
        let lane = self.dice.below(mask.len() as u32) as usize;
        mask[lane] = self.dice.chance(65).then(|| self.dice.below(choices));
        Some(())
    }

    pub(super) fn commute(&mut self) -> Option<()> {
        let pair = |inst: &Inst| match inst.op {
            Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) | Op::ShuffleVector(_) => Some((0, 1)),
            Op::Select(_) => Some((1, 2)),
            _ => self.known_intrinsic(inst).filter(|intrinsic| intrinsic.variables >= 2).map(|_| (1, 2)),
        };
        let id = self.some_inst(|inst| pair(inst).is_some() || matches!(inst.op, Op::CondBr { .. }))?;
        let pair = pair(&self.function.insts[id]);
        match (&mut self.function.insts[id], pair) {
            (Inst { op: Op::CondBr { then, otherwise }, .. }, _) => std::mem::swap(then, otherwise),
            (inst, pair) => inst.operands.swap(pair?.0, pair?.1),
        }
        Some(())
    }

    /// Replaces a few plain constants by expressions whose value LLVM cannot know.
    pub(super) fn hide_constant(&mut self) -> Option<()> {
        for _ in 0..self.dice.pick(&[1, 1, 2, 4]) {
            let at = self.constant_use(Ty::is_number)?;
            let hidden = self.hidden(at.old.ty);
            self.set_constant(at, hidden);
        }
        Some(())
    }

    /// Replaces parameters by constants, mostly opaque ones. An instruction on constants alone stays if its operator
    /// has no constant expression, and folds then see a variable that they may take for a constant, or the reverse.
    pub(super) fn fix_parameters(&mut self) -> Option<()> {
        for param in self.params.clone() {
            let Some(Val { value, ty }) = self.plain(param.value).filter(|it| it.ty.is_number()) else { continue };
            let constant = match self.dice.below(8) {
                0..=4 => self.hidden(ty),
                5 | 6 => self.constant(ty),
                _ => continue,
            };
            self.function.replace_uses(value, constant.value);
        }
        if self.dice.chance(50) {
            self.hide_constant();
        }
        Some(())
    }

    fn hidden(&mut self, ty: Ty) -> Val {
        let id = match ty.lanes {
            Some(_) if self.dice.chance(30) => self.opaque_vector(ty),
            Some(lanes) => {
                let lane = self.opaque(ty.element());
                self.constant_id(ty, ConstKind::Aggregate(vec![lane; lanes as usize]))
            }
            None => self.opaque(ty),
        };
        Val { value: Value::Const(id), ty }
    }
}

/// The other operations that a fold for `op` is likely to be written for as well.
fn relatives(op: &Op) -> Vec<Op> {
    use {BinaryOp::*, CastOp::*};
    const OPERATORS: &[&[BinaryOp]] =
        &[&[Add, Sub, Mul], &[And, Or, Xor], &[Shl, LShr, AShr], &[UDiv, SDiv, URem, SRem], &[FAdd, FSub, FMul, FDiv]];
    const CASTS: &[&[CastOp]] = &[&[ZExt, SExt], &[UiToFp, SiToFp], &[FpToUi, FpToSi]];
    fn others<T: Copy + PartialEq>(groups: &[&[T]], one: T) -> impl Iterator<Item = T> {
        let group = groups.iter().filter(move |group| group.contains(&one));
        group.flat_map(|group| group.iter().copied()).filter(move |other| *other != one)
    }
    match *op {
        Op::Binary(op, _) => others(OPERATORS, op).map(|op| Op::Binary(op, Flags::empty())).collect(),
        Op::Cast(op, _) => others(CASTS, op).map(|op| Op::Cast(op, Flags::empty())).collect(),
        _ => Vec::new(),
    }
}
