//! Conditions: comparisons, comparisons related to earlier ones, and logic over them.

use super::emit::NO_FLAGS;
use super::{Builder, Kind, Ty, Val};
use crate::Profile;
use crate::features::Trait;
use gepard_ir::IntPredicate::{self, *};
use gepard_ir::{BinaryOp, ConstKind, Op, Value};

impl Builder<'_> {
    /// An `i1`, or a vector of them, of about `size` instructions, at least one.
    pub(super) fn condition(&mut self, ty: Ty, size: u32) -> Val {
        let rest = size.saturating_sub(1);
        if rest >= 2 && self.dice.chance(30) {
            return self.logic(ty, rest);
        }
        if self.dice.chance(if self.features.has(Trait::Related) { 60 } else { 15 })
            && let Some(&earlier) =
                self.dice.recent(self.scope.values.iter().filter(|value| self.compares(**value, ty)))
        {
            return self.related_comparison(earlier);
        }
        self.comparison(ty, rest)
    }

    fn compares(&self, value: Val, ty: Ty) -> bool {
        value.ty == ty && self.definition(value).is_some_and(|inst| matches!(inst.op, Op::ICmp(..) | Op::FCmp(..)))
    }

    pub(super) fn predicate(&self) -> IntPredicate {
        self.dice.pick(&[Eq, Eq, Eq, Ne, Ne, Ult, Ult, Ugt, Ugt, Slt, Slt, Sgt, Sgt, Ule, Uge, Sle, Sge])
    }

    /// A comparison of operands that have about `size` instructions.
    pub(super) fn comparison(&mut self, ty: Ty, size: u32) -> Val {
        let pointers = match self.features.profile {
            Profile::Gep => 75,
            Profile::Memory | Profile::Constexpr => 8,
            _ => 0,
        };
        let compared =
            if !ty.is_vector() && self.dice.chance(pointers) { Ty::PTR } else { ty.with(self.scalar_type().kind) };
        let (left, right) = match self.dice.below(10) {
            0..=4 if compared.is_number() => {
                let operand = self.value(compared, size);
                return self.test_of(operand);
            }
            5 | 6 if size >= 2 => {
                let left = self.value(compared, size - 1);
                (left, self.sibling(left, 0))
            }
            7 if size >= 1 => {
                let left = self.value(compared, size);
                let right = self.operand_of(left);
                self.dice.swap(30, left, right)
            }
            _ => self.pair(compared, size),
        };
        self.compare(left, right)
    }

    pub(super) fn compare(&mut self, left: Val, right: Val) -> Val {
        if left.ty.is_float() { self.fcmp(left, right) } else { self.icmp(self.predicate(), left, right) }
    }

    /// A comparison of `operand` with a constant: often of its sign, of some bits, or of a range.
    pub(super) fn test_of(&mut self, operand: Val) -> Val {
        let ty = operand.ty;
        let (predicate, operand, number) = match self.dice.below(if ty.is_int() { 12 } else { 1 }) {
            7 => (Slt, operand, 0),
            8 => (Sgt, operand, -1),
            9 => (self.dice.pick(&[Eq, Ne]), operand, 0),
            10 => (self.dice.pick(&[Eq, Ne]), self.apply_constant(BinaryOp::And, operand), 0),
            11 => (self.dice.pick(&[Ult, Ugt]), self.apply_constant(BinaryOp::Add, operand), self.number(ty.bits())),
            _ => {
                let constant = self.constant(ty);
                let (left, right) = self.dice.swap(4, operand, constant);
                return self.compare(left, right);
            }
        };
        let constant = self.int(ty, number);
        self.icmp(predicate, operand, constant)
    }

    fn compared_values(&self, comparison: Val) -> Option<(Val, Val)> {
        let inst = self.definition(comparison).filter(|inst| matches!(inst.op, Op::ICmp(..) | Op::FCmp(..)))?;
        Some((self.typed(inst.operands[0]), self.typed(inst.operands[1])))
    }

    /// A comparison that `earlier` may decide: of the same operands, of nearby ones, or of one of them and a third.
    pub(super) fn related_comparison(&mut self, earlier: Val) -> Val {
        let Some((left, right)) = self.compared_values(earlier) else { return self.comparison(earlier.ty, 0) };
        let (left, right) = match self.dice.below(8) {
            0 | 1 => self.dice.swap(30, left, right),
            2 | 3 => (left, self.nearby(right)),
            4 => (self.nearby(left), right),
            5 => (self.operand_of(left), self.nearby(right)),
            6 => (self.leaf(left.ty), right),
            _ => (left, self.value_or_constant(left.ty, 0)),
        };
        match self.definition(earlier).map(|inst| &inst.op) {
            Some(&Op::ICmp(predicate, _)) if self.dice.chance(60) => {
                let family = match predicate {
                    Eq | Ne => [Eq, Ne, Ule, Sge],
                    Ult | Ule | Ugt | Uge => [Ult, Ule, Ugt, Uge],
                    Slt | Sle | Sgt | Sge => [Slt, Sle, Sgt, Sge],
                };
                self.icmp(self.dice.pick(&family), left, right)
            }
            _ => self.compare(left, right),
        }
    }

    /// `value` plus or minus a little.
    pub(super) fn nearby(&mut self, value: Val) -> Val {
        let step = self.dice.pick(&[1, -1, 1, -1, 2, -2]);
        match (value.value, value.ty.kind) {
            (_, Kind::Ptr) => self.stepped_address(value, 0),
            (Value::Const(id), _) => match &self.module.consts[id].kind {
                ConstKind::Int(number) => self.int(value.ty, number.to_i128().unwrap_or(0).wrapping_add(step)),
                _ => self.constant(value.ty),
            },
            (_, Kind::Int(_)) => {
                self.binary_with(self.dice.pick(&[BinaryOp::Add, BinaryOp::Add, BinaryOp::Sub]), value, step)
            }
            _ => self.emit(Op::FNeg(NO_FLAGS), value.ty, &[value]),
        }
    }

    /// Two conditions, joined bitwise or by a select, which does not pass on the second one's poison.
    fn logic(&mut self, ty: Ty, size: u32) -> Val {
        let (first, second) = self.dice.split(size - 2);
        let left = self.value(ty, first + 1);
        let mut right = match self.dice.below(10) {
            0..=4 if second < 3 => self.related_comparison(left),
            5 => self.sibling(left, second),
            _ => self.value(ty, second + 1),
        };
        if self.dice.chance(10) {
            right = self.negation(right, true);
        }
        match self.dice.below(9) {
            0 | 1 => {
                let no = self.int(ty, 0);
                self.select(left, right, no)
            }
            2 | 3 => {
                let yes = self.int(ty, 1);
                self.select(left, yes, right)
            }
            4 | 5 => self.binary(BinaryOp::And, left, right),
            6 | 7 => self.binary(BinaryOp::Or, left, right),
            _ => self.binary(BinaryOp::Xor, left, right),
        }
    }

    /// A select whose arms are made from what its condition compares: minima, absolute values, saturation and the
    /// special cases that an arm may not need.
    pub(super) fn select_of_compare(&mut self, ty: Ty, size: u32) -> Val {
        let (left, right) = self.operands(ty, size.saturating_sub(2));
        let condition = if self.dice.chance(30) { self.test_of(left) } else { self.compare(left, right) };
        let right = self.compared_values(condition).map_or(right, |(_, right)| right);
        let mut arm = |own: Val| match self.dice.below(10) {
            0..=3 => own,
            4 => self.nearby(own),
            5 => self.constant(ty),
            6 if ty.is_int() => self.negation(left, self.dice.chance(30)),
            7 => self.combine(left, right),
            8 => self.operand_of(left),
            _ => self.value_from(left),
        };
        let (then, otherwise) = (arm(left), arm(right));
        let (then, otherwise) = self.dice.swap(50, then, otherwise);
        self.select(condition, then, otherwise)
    }

    /// A value of `ty` that depends on an operand of `comparison`, so that knowing the outcome helps.
    pub(super) fn value_from_compared(&mut self, comparison: Val, ty: Ty) -> Option<Val> {
        let (left, _) = self.compared_values(comparison)?;
        let convertible = left.ty.is_int() && ty.is_int() && left.ty.lanes == ty.lanes;
        if left.ty != ty && !convertible {
            return None;
        }
        let derived = if self.dice.chance(25) { left } else { self.value_from(left) };
        Some(if convertible { self.resize(derived, ty, self.extension()) } else { derived })
    }
}
