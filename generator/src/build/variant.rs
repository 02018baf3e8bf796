//! Near copies of instructions. Passes merge what is equal, factor what is similar, and must keep only the flags
//! and metadata that both have.

use super::emit::instruction;
use super::integer::is_division;
use super::{Builder, Ty, Val};
use crate::features::Trait;
use gepard_ir::{Flags, Inst, InstId, Op, Value};

impl Builder<'_> {
    fn is_copyable(&self, value: Val) -> bool {
        self.definition(value).is_some_and(|inst| match inst.op {
            Op::Phi { .. } | Op::Alloca { .. } | Op::Invoke { .. } | Op::LandingPad { .. } => false,
            Op::Call(_) => value.ty.is_number(),
            _ => true,
        })
    }

    pub(super) fn copyable(&self, ty: Ty) -> impl Iterator<Item = Val> + Clone {
        self.scope.values.iter().copied().filter(move |&value| value.ty == ty && self.is_copyable(value))
    }

    /// A copy of an earlier instruction, joined with a new value so that `size` is used.
    pub(super) fn variant_of_earlier(&mut self, ty: Ty, size: u32) -> Val {
        let Some(original) = self.dice.any(self.copyable(ty)) else { return self.value(ty, size) };
        let copy = self.copy(original, 35);
        if size < 2 || !ty.is_number() {
            return copy;
        }
        let other = self.value(ty, size - 1);
        self.combine(copy, other)
    }

    /// A near copy of `original` if it is an instruction; otherwise a new value.
    pub(super) fn sibling(&mut self, original: Val, size: u32) -> Val {
        if self.is_copyable(original) { self.copy(original, 90) } else { self.value(original.ty, size) }
    }

    pub(super) fn siblings(&mut self, ty: Ty, size: u32) -> Val {
        let first = self.value(ty, size.saturating_sub(1).max(1));
        let second = self.sibling(first, 0);
        if ty.is_int() && self.dice.chance(15) {
            let name = self.dice.pick(&["smax", "smin", "umax", "umin"]);
            return self.intrinsic(name, ty, &[ty], &[first, second]);
        }
        self.combine(first, second)
    }

    fn copy(&mut self, original: Val, change_percent: u32) -> Val {
        let Some(mut inst) = self.definition(original).cloned() else { return original };
        self.vary(&mut inst, change_percent);
        self.append(inst, original.ty)
    }

    /// Perhaps changes the flags or metadata of `inst`, and with the given chance an operand or its predicate.
    fn vary(&mut self, inst: &mut Inst, change_percent: u32) {
        let ty = self.describe(inst.ty);
        // The address of an access has to stay inside its object.
        let accessed = matches!(inst.op, Op::Gep { .. }) && self.features.profile != crate::Profile::Gep;
        if self.dice.chance(50) {
            inst.metadata.clear();
            match inst.op.flags_mut() {
                Some(flags) if accessed => *flags = Flags::empty(),
                _ => self.redraw_flags(&mut inst.op, ty),
            }
        }
        if accessed || !self.dice.chance(change_percent) {
            return;
        }
        let position = match &mut inst.op {
            Op::Binary(op, _) if is_division(*op) => 0,
            Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) if self.dice.chance(20) => return inst.operands.swap(0, 1),
            Op::ICmp(predicate, _) if self.dice.chance(30) => return *predicate = self.predicate(),
            Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) | Op::InsertElement | Op::InsertValue(_) => self.dice.below(2),
            Op::Select(_) => self.dice.below(3),
            Op::Gep { .. } => self.dice.pick(&[1, 1, 0]),
            Op::Call(_) if inst.operands.len() > 1 && ty.is_number() && self.typed(inst.operands[1]).ty.is_number() => {
                1
            }
            Op::Load(_) | Op::Call(_) | Op::Fence(_) => return,
            Op::AtomicRmw { .. } | Op::CmpXchg { .. } => 1,
            _ => 0,
        } as usize;
        let old = self.typed(inst.operands[position]);
        let new = match (&inst.op, old.value) {
            (&Op::Binary(op, _), Value::Const(_)) if position == 1 => self.right_constant(op, old.ty),
            (_, Value::Const(_)) => self.constant(old.ty),
            _ => Some(self.variable(old.ty)).filter(|&new| new != old).unwrap_or_else(|| self.variable(old.ty)),
        };
        inst.operands[position] = new.value;
    }

    /// Repeats straight-line code here, slightly varied. Returns what stands for `result` in the copy.
    pub(super) fn replay(&mut self, code: &[InstId], result: Option<Val>) -> Option<Val> {
        let mut copies: Vec<(Value, Value)> = Vec::new();
        let renamed =
            |copies: &[(Value, Value)], value| copies.iter().find(|pair| pair.0 == value).map_or(value, |pair| pair.1);
        let change_percent = if self.features.has(Trait::FewInputs) { 60 } else { 100 } / code.len().max(1) as u32;
        for &id in code {
            let mut inst = self.function.insts[id].clone();
            for operand in &mut inst.operands {
                *operand = renamed(&copies, *operand);
            }
            self.vary(&mut inst, change_percent);
            let ty = self.describe(inst.ty);
            copies.push((Value::Inst(id), self.append(inst, ty).value));
        }
        result.map(|result| Val { value: renamed(&copies, result.value), ..result })
    }

    /// An operand of `value` that has its type, or else any leaf.
    pub(super) fn operand_of(&mut self, value: Val) -> Val {
        // The operands of a phi do not dominate it, and a call's first is the callee.
        let inst = instruction(value.value).map(|id| &self.function.insts[id]).filter(|_| self.is_copyable(value));
        let operands = inst.map_or(&[][..], |inst| &inst.operands[usize::from(inst.op.call().is_some())..]);
        let alike = operands.iter().map(|&operand| self.typed(operand)).filter(|operand| operand.ty == value.ty);
        self.dice.any(alike).unwrap_or_else(|| self.leaf(value.ty))
    }

    /// One operation on `operand`, of the same type.
    pub(super) fn value_from(&mut self, operand: Val) -> Val {
        let ty = operand.ty;
        match self.dice.below(6) {
            _ if ty == Ty::PTR => self.stepped_address(operand, 0),
            _ if !ty.is_number() => operand,
            0 if ty.is_int() => {
                let flag = self.int(Ty::BOOL, self.dice.below(2).into());
                self.intrinsic(self.dice.pick(&["abs", "ctlz", "cttz"]), ty, &[ty], &[operand, flag])
            }
            1..=3 if ty.is_int() => self.apply_constant(self.operator(), operand),
            _ => {
                let other = self.value_or_constant(ty, 0);
                self.combine(operand, other)
            }
        }
    }
}
