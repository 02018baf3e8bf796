//! Integer operators, casts and intrinsics.

use super::emit::NO_FLAGS;
use super::{Builder, Ty, Val};
use gepard_ir::BinaryOp::{self, *};
use gepard_ir::{CastOp, ConstKind, Op};

/// Up to this width a solver multiplies and divides two variables quickly.
const CHEAP_PRODUCT_BITS: u32 = 8;

pub fn is_shift(op: BinaryOp) -> bool {
    matches!(op, Shl | LShr | AShr)
}

pub fn is_division(op: BinaryOp) -> bool {
    matches!(op, UDiv | SDiv | URem | SRem)
}

impl Builder<'_> {
    pub(super) fn operator(&self) -> BinaryOp {
        self.dice.weighted(&self.features.operators)
    }

    pub(super) fn extension(&self) -> CastOp {
        self.dice.pick(&[CastOp::ZExt, CastOp::SExt])
    }

    /// Whether one more operation that is hard for a solver may be made.
    pub(super) fn afford_hard(&mut self) -> bool {
        let affordable = self.hard_budget > 0;
        self.hard_budget = self.hard_budget.saturating_sub(1);
        affordable
    }

    /// Whether two variables of this type may be multiplied or divided.
    pub(super) fn afford_product(&mut self, ty: Ty) -> bool {
        (ty.bits() <= CHEAP_PRODUCT_BITS || self.dice.chance(96 / ty.bits())) && self.afford_hard()
    }

    /// An operator for two variables that is never UB.
    pub(super) fn safe_operator(&mut self, ty: Ty) -> BinaryOp {
        if ty.is_float() {
            return self.float_operator();
        }
        match self.operator() {
            Mul if self.afford_product(ty) => Mul,
            op @ (Add | Sub | And | Or | Xor) => op,
            _ => self.dice.pick(&[Add, Sub, And, Or, Xor]),
        }
    }

    /// A constant that suits the right side of `op`.
    pub(super) fn right_constant(&mut self, op: BinaryOp, ty: Ty) -> Val {
        if is_division(op) && !self.dice.chance(self.features.rates.opaque / 2) {
            // Not `constant_from`: one undefined lane of a divisor is UB.
            let divisor = self.nonzero_number(ty.bits());
            let cheap = ty.bits() <= 16 || divisor.unsigned_abs().is_power_of_two() || self.dice.chance(25);
            return self.int(ty, if cheap { divisor } else { 1 << self.dice.below(ty.bits()) });
        }
        self.constant_from(ty, if is_shift(op) { Self::amount } else { Self::number })
    }

    /// `operand op C`, or sometimes `C op operand`.
    pub(super) fn apply_constant(&mut self, op: BinaryOp, operand: Val) -> Val {
        let reversed = match op {
            Sub => 70,
            Shl | LShr | AShr => 20,
            _ if is_division(op) => 0,
            _ => 4,
        };
        if self.dice.chance(reversed) {
            let constant = self.constant(operand.ty);
            let operand = if is_shift(op) { self.as_amount(operand) } else { operand };
            return self.binary(op, constant, operand);
        }
        let constant = self.right_constant(op, operand.ty);
        self.binary(op, operand, constant)
    }

    pub(super) fn with_constant(&mut self, ty: Ty, size: u32) -> Val {
        let operand = self.value(ty, size);
        let op = match self.definition(operand).map(|inst| &inst.op) {
            Some(&Op::Binary(inner, _)) if self.dice.chance(25) => inner,
            _ => self.operator(),
        };
        self.apply_constant(op, operand)
    }

    pub(super) fn arithmetic(&mut self, ty: Ty, size: u32) -> Val {
        let (left, right) = self.pair(ty, size);
        self.apply(self.operator(), left, right)
    }

    /// `left op right`, with the right side made fit for it.
    pub(super) fn apply(&mut self, op: BinaryOp, left: Val, right: Val) -> Val {
        if (op == Mul || is_division(op)) && !self.afford_product(left.ty) {
            let op = self.dice.pick(&[Add, Sub, Xor]);
            return self.binary(op, left, right);
        }
        let right = match op {
            _ if is_shift(op) => self.as_amount(right),
            _ if is_division(op) => self.as_divisor(right),
            _ => right,
        };
        self.binary(op, left, right)
    }

    /// A parameter is in range on some inputs. A computed amount may never be, so it is mostly masked.
    pub(super) fn as_amount(&mut self, amount: Val) -> Val {
        if self.dice.chance(if self.params.contains(&amount) { 20 } else { 70 }) {
            return self.exact_with(And, amount, (1 << amount.ty.bits().ilog2()) - 1);
        }
        amount
    }

    fn as_divisor(&mut self, divisor: Val) -> Val {
        match self.dice.below(4) {
            _ if self.params.contains(&divisor) => divisor,
            0 if self.definition(divisor).is_some() => divisor,
            1 => {
                let one = self.int(divisor.ty, 1);
                let amount = self.as_amount(divisor);
                self.binary(Shl, one, amount)
            }
            _ => self.exact_with(Or, divisor, self.dice.pick(&[1, 1, 3, -1 << (divisor.ty.bits() - 1)])),
        }
    }

    pub(super) fn int_cast(&mut self, ty: Ty, size: u32) -> Val {
        let operand = self.value(ty.with_bits(self.other_width(ty.bits())), size);
        self.resize(operand, ty, self.extension())
    }

    pub(super) fn int_intrinsic(&mut self, ty: Ty, size: u32) -> Val {
        const MIN_MAX: &[&str] = &["smax", "smin", "umax", "umin"];
        const SATURATING: &[&str] = &["uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"];
        let dice = self.dice;
        let family = dice.weighted(&[(8, 0), (4, 1), (4, 2), (3, 3), (3, 4), (3, 5), (1, 6), (1, 7)]);
        if family == 7 && gepard_ir::Intrinsic::SCmp.exists_in(self.version) && ty.bits() > 1 {
            let (left, right) = self.operands(ty.with_bits(self.width()), size);
            return self.intrinsic(dice.pick(&["scmp", "ucmp"]), ty, &[ty, left.ty], &[left, right]);
        }
        let (name, arguments) = match family {
            2 => {
                let flag = self.int(Ty::BOOL, dice.below(2).into());
                (dice.pick(&["abs", "abs", "ctlz", "cttz"]), vec![self.value(ty, size), flag])
            }
            3 => {
                let names = ["ctpop", "bitreverse", "bswap"];
                (dice.pick(&names[..if ty.bits().is_multiple_of(16) { 3 } else { 2 }]), vec![self.value(ty, size)])
            }
            4 => {
                let (high, low) = self.operands(ty, size);
                let amount = if dice.chance(60) { self.constant_from(ty, Self::amount) } else { self.leaf(ty) };
                (dice.pick(&["fshl", "fshr"]), vec![high, if dice.chance(40) { high } else { low }, amount])
            }
            5 => return self.checked_arithmetic(ty, size),
            6 => {
                let operand = self.value(ty, size);
                (dice.pick(&["ushl.sat", "sshl.sat"]), vec![operand, self.constant_from(ty, Self::amount)])
            }
            _ => {
                let (left, right) = self.operands(ty, size);
                (dice.pick(if family == 1 { SATURATING } else { MIN_MAX }), vec![left, right])
            }
        };
        self.intrinsic(name, ty, &[ty], &arguments)
    }

    /// Two operands, the second often a constant.
    pub(super) fn operands(&mut self, ty: Ty, size: u32) -> (Val, Val) {
        if self.dice.chance(50) { (self.value(ty, size), self.constant(ty)) } else { self.pair(ty, size) }
    }

    /// The result or the overflow bit of a `with.overflow` intrinsic, or a choice by the one of the other.
    pub(super) fn checked_arithmetic(&mut self, ty: Ty, size: u32) -> Val {
        let wants_bit = ty.bits() == 1;
        let number = if wants_bit { ty.with_bits(self.width()) } else { ty };
        let (left, right) = self.operands(number, size.saturating_sub(1));
        let names = ["uadd", "sadd", "usub", "ssub", "umul", "smul"];
        let count = if number.bits() <= 16 && self.afford_product(number) { 6 } else { 4 };
        let name = format!("{}.with.overflow", self.dice.pick(&names[..count]));
        let bit = ty.with_bits(1);
        let record = self.struct_of(&[number, bit], false);
        let both = self.intrinsic(&name, record, &[number], &[left, right]);
        let result = self.emit(Op::ExtractValue(vec![wants_bit.into()]), ty, &[both]);
        if wants_bit || self.dice.chance(40) {
            return result;
        }
        let overflow = self.emit(Op::ExtractValue(vec![1]), bit, &[both]);
        let fallback = self.value_or_constant(ty, 0);
        self.select(overflow, fallback, result)
    }

    /// `size + 1` applications of one associative operator, or of it and its inverse.
    pub(super) fn chain(&mut self, ty: Ty, size: u32) -> Val {
        let op = self.safe_operator(ty);
        let links = self.dice.between(2, 4).min(size + 1);
        let mut result = self.value(ty, size + 1 - links);
        for _ in 0..links {
            let op = if op == Add && self.dice.chance(25) { Sub } else { op };
            let costly = matches!(op, Mul | FMul | FDiv) && !self.afford_product(ty);
            let operand = if costly { self.constant(ty) } else { self.value_or_constant(ty, 0) };
            let (left, right) = self.dice.swap(30, result, operand);
            result = self.binary(op, left, right);
        }
        result
    }

    /// `0 - operand` or `operand ^ -1`.
    pub(super) fn negation(&mut self, operand: Val, bitwise: bool) -> Val {
        if bitwise {
            return self.exact_with(Xor, operand, -1);
        }
        let zero = match operand.ty.lanes {
            Some(_) => self.of_kind(operand.ty, ConstKind::Zero),
            None => self.int(operand.ty, 0),
        };
        self.flagged(Op::Binary(Sub, NO_FLAGS), operand.ty, &[zero, operand])
    }
}
