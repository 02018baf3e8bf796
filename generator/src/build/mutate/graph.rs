//! Mutations of which instruction uses which, and of the order in which they run.

use super::site::Use;
use crate::build::emit::NO_FLAGS;
use crate::build::{Builder, Ty, Val};
use gepard_ir::{BinaryOp, CastOp, Inst, Op, Value};

fn is_variable(at: &Use) -> bool {
    !matches!(at.old.value, Value::Const(_))
}

impl Builder<'_> {
    /// Many folds apply only to a value with one use, and do something else to the others.
    pub(super) fn add_use(&mut self) -> Option<()> {
        let at = self.some_use(|at| matches!(at.old.value, Value::Inst(_)))?;
        self.rebuild_use(at, |this| {
            this.call_unknown("use", Ty::VOID, &[at.old]);
            Some(at.old)
        })
    }

    pub(super) fn replace_operand(&mut self) -> Option<()> {
        let at = self.some_use(|_| true)?;
        let ty = at.old.ty;
        self.rebuild_use(at, |this| {
            Some(match this.dice.below(20) {
                0 => Val { value: Value::Const(this.undefined(ty)), ty },
                1..=5 if ty.is_number() => this.constant(ty),
                _ => this.variable(ty),
            })
        })
    }

    /// Puts one or two operations between a value and its user.
    pub(super) fn wrap_operand(&mut self) -> Option<()> {
        let at = self.some_use(is_variable)?;
        let (old, ty) = (at.old, at.old.ty);
        self.rebuild_use(at, |this| {
            Some(match this.dice.below(14) {
                0 => this.emit(Op::Freeze, ty, &[old]),
                1 | 2 => {
                    let condition = if this.dice.chance(60) { this.test_of(old) } else { this.variable(Ty::BOOL) };
                    let other = this.value_or_constant(ty, 0);
                    let (then, otherwise) = this.dice.swap(50, old, other);
                    this.select(condition, then, otherwise)
                }
                3 => {
                    let (condition, other) = (this.variable(Ty::BOOL), this.value_or_constant(ty, 0));
                    this.choose(condition, |_| old, |_| other)
                }
                4..=6 if ty.is_int() => this.negation(old, this.dice.chance(60)),
                4 | 5 if ty.is_float() => this.flagged(Op::FNeg(NO_FLAGS), ty, &[old]),
                6 | 7 if ty.is_float() => this.intrinsic("fabs", ty, &[ty], &[old]),
                7 | 8 if ty.is_int() => {
                    let other = this.resize(old, ty.with_bits(this.other_width(ty.bits())), this.extension());
                    this.resize(other, ty, this.extension())
                }
                9 if ty.is_int() => {
                    let other = this.value_or_constant(ty, 0);
                    this.intrinsic(this.dice.pick(&["smax", "smin", "umax", "umin"]), ty, &[ty], &[old, other])
                }
                _ => this.value_from(old),
            })
        })
    }

    /// Replaces an operand, best a parameter, by a new expression; or makes the result the start of one.
    pub(super) fn grow_operand(&mut self) -> Option<()> {
        let is_end = |at: &Use| matches!(at.old.value, Value::Param(_)) || self.function.insts[at.user].op == Op::Ret;
        let at = self.some_use(|at| at.old.ty.is_number() && is_end(at))?;
        let (ty, size) = (at.old.ty, self.dice.between(1, 3));
        self.rebuild_use(at, |this| {
            Some(match at.old.value {
                Value::Param(_) => this.value(ty, size),
                _ if ty.bits() == 1 => {
                    let related = this.related_comparison(at.old);
                    this.combine(at.old, related)
                }
                _ if ty.is_int() && this.dice.chance(50) => this.idiom_on(at.old),
                _ => {
                    let other = this.sibling(at.old, size);
                    this.combine(at.old, other)
                }
            })
        })
    }

    pub(super) fn bypass(&mut self) -> Option<()> {
        let id = self.some_inst(|inst| self.is_ordinary(inst))?;
        let ty = self.describe(self.function.insts[id].ty);
        self.rebuild(id, |this, operands| this.dice.any(operands.iter().copied().filter(|operand| operand.ty == ty)))
    }

    pub(super) fn add_assumption(&mut self) -> Option<()> {
        let at = self.some_use(|at| is_variable(at) && !at.old.ty.is_vector())?;
        self.rebuild_use(at, |this| {
            let condition = if at.old.ty == Ty::BOOL { this.related_comparison(at.old) } else { this.test_of(at.old) };
            this.intrinsic("assume", Ty::VOID, &[], &[condition]);
            Some(at.old)
        })
    }

    /// Gives one user its own near copy of a computation or a load.
    pub(super) fn duplicate(&mut self) -> Option<()> {
        let at = self.some_use(|at| matches!(at.old.value, Value::Inst(_)))?;
        let Value::Inst(id) = at.old.value else { return None };
        let Inst { op, ty, operands, .. } = self.function.insts[id].clone();
        self.rebuild_use(at, |this| {
            let other = match op {
                Op::Load(_) => this.append(Inst::new(op, ty, operands), at.old.ty),
                _ => this.sibling(at.old, 0),
            };
            let combines = at.old.ty.is_number() && this.dice.chance(50);
            Some(if combines { this.combine(at.old, other) } else { other })
        })
    }

    /// Moves an effect up, or repeats it further down.
    pub(super) fn reorder(&mut self) -> Option<()> {
        let is_effect = |inst: &Inst| match inst.op {
            Op::Call(_) => self.known_intrinsic(inst).is_none(),
            _ => matches!(inst.op, Op::Load(_) | Op::Store(_)),
        };
        let id = self.some_inst(is_effect)?;
        let ((block, index), distance) = (self.position_of(id), self.dice.between(1, 3) as usize);
        if self.dice.chance(30) && !self.module.callee_name(&self.function.insts[id]).contains("scope.decl") {
            let copy = self.function.insts.push(Inst { name: None, ..self.function.insts[id].clone() });
            let insts = &mut self.function.blocks[block].insts;
            insts.insert((index + 1 + distance).min(insts.len() - 1), copy);
            return Some(());
        }
        self.function.blocks[block].insts[index.saturating_sub(distance)..=index].rotate_right(1);
        Some(())
    }

    /// Exchanges the forms of a choice, which differ in the poison that they pass on: bitwise, select and branch.
    pub(super) fn change_logic(&mut self) -> Option<()> {
        use BinaryOp::{And, Or};
        let is_bit = |inst: &Inst| self.module.types.int_bits(inst.ty) == Some(1);
        let id = self.some_inst(|inst| match inst.op {
            Op::Binary(And | Or, _) | Op::Cast(CastOp::Trunc, _) => is_bit(inst),
            _ => matches!(inst.op, Op::Select(_)),
        })?;
        let (op, ty) = (self.function.insts[id].op.clone(), self.plain(Value::Inst(id))?.ty);
        self.rebuild(id, |this, operands| match (op, operands) {
            (Op::Binary(op, _), &[left, right]) => {
                let ((first, second), settled) = (this.dice.swap(50, left, right), this.int(ty, (op == Or).into()));
                Some(if op == Or { this.select(first, settled, second) } else { this.select(first, second, settled) })
            }
            (_, &[value]) => Some(this.test_of(value)),
            (_, &[condition, then, otherwise]) => match (this.number_of(then), this.number_of(otherwise)) {
                (_, Some(0)) if condition.ty == ty && this.dice.chance(70) => Some(this.binary(And, condition, then)),
                (Some(-1), _) if condition.ty == ty && this.dice.chance(70) => {
                    Some(this.binary(Or, condition, otherwise))
                }
                _ => (condition.ty == Ty::BOOL).then(|| this.choose(condition, |_| then, |_| otherwise)),
            },
            _ => None,
        })
    }
}
