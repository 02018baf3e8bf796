//! Floating point. Multiplication, division and square roots are slow to solve, so a program has few of them.

use super::emit::NO_FLAGS;
use super::{Builder, Kind, Ty, Val};
use gepard_ir::BinaryOp::{self, *};
use gepard_ir::{CastOp, FloatKind, FloatPredicate, Op};

impl Builder<'_> {
    pub(super) fn float_operator(&mut self) -> BinaryOp {
        match self.dice.weighted(&[(5, FAdd), (4, FSub), (4, FMul), (2, FDiv)]) {
            FMul | FDiv if !self.afford_hard() => FAdd,
            op => op,
        }
    }

    pub(super) fn fcmp(&mut self, left: Val, right: Val) -> Val {
        let predicate = self.dice.pick(&FloatPredicate::ALL[1..15]);
        self.flagged(Op::FCmp(predicate, NO_FLAGS), left.ty.with_bits(1), &[left, right])
    }

    pub(super) fn float_arithmetic(&mut self, ty: Ty, size: u32, with_constant: bool) -> Val {
        match self.dice.below(10) {
            0 | 1 => {
                let operand = self.value(ty, size);
                return self.flagged(Op::FNeg(NO_FLAGS), ty, &[operand]);
            }
            2 | 3 => return self.float_intrinsic(ty, size),
            4 => return self.select_of_compare(ty, size),
            _ => {}
        }
        let op = self.float_operator();
        let (left, right) = if with_constant { (self.value(ty, size), self.constant(ty)) } else { self.pair(ty, size) };
        let (left, right) = self.dice.swap(25, left, right);
        self.binary(op, left, right)
    }

    pub(super) fn float_intrinsic(&mut self, ty: Ty, size: u32) -> Val {
        let dice = self.dice;
        let (name, arguments) = match dice.below(16) {
            0..=2 => ("copysign", self.pair(ty, size).into()),
            3..=6 => (dice.pick(&["minnum", "maxnum", "minimum", "maximum"]), self.operands(ty, size).into()),
            7 | 8 => {
                let name = dice.pick(&["floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven"]);
                return self.float_unary(name, ty, size);
            }
            9 if ty.bits() <= 32 && self.afford_hard() => return self.float_unary("sqrt", ty, size),
            10 if ty.bits() <= 16 && self.afford_hard() => {
                let ((left, right), addend) = (self.operands(ty, size), self.value_or_constant(ty, 0));
                return self.intrinsic(dice.pick(&["fma", "fmuladd"]), ty, &[ty], &[left, right, addend]);
            }
            _ => return self.float_unary("fabs", ty, size),
        };
        let arguments: [Val; 2] = arguments;
        self.intrinsic(name, ty, &[ty], &arguments)
    }

    fn float_unary(&mut self, name: &str, ty: Ty, size: u32) -> Val {
        let operand = self.value(ty, size);
        self.intrinsic(name, ty, &[ty], &[operand])
    }

    pub(super) fn float_conversion(&mut self, ty: Ty, size: u32) -> Val {
        let other =
            if ty.bits() == 32 { self.dice.pick(&[FloatKind::Half, FloatKind::Double]) } else { FloatKind::Float };
        let (op, from) = match self.dice.below(7) {
            0 | 1 => (CastOp::SiToFp, Kind::Int(self.width())),
            2 => (CastOp::UiToFp, Kind::Int(self.width())),
            3 | 4 => (CastOp::BitCast, Kind::Int(ty.bits())),
            _ => (if other.bits() < ty.bits() { CastOp::FpExt } else { CastOp::FpTrunc }, Kind::Float(other)),
        };
        let operand = self.value(ty.with(from), size);
        self.cast(op, operand, ty)
    }

    pub(super) fn int_from_float(&mut self, ty: Ty, size: u32) -> Val {
        let float = ty.with(Kind::Float(self.features.float.unwrap_or(FloatKind::Half)));
        let operand = self.value(float, size);
        match self.dice.below(6) {
            0..=2 if ty.bits() == 1 => {
                let classes = self.int(Ty::int(32), self.dice.bits(10) as i128);
                self.intrinsic("is.fpclass", ty, &[float], &[operand, classes])
            }
            _ if ty.bits() == 1 => self.test_of(operand),
            0 | 1 => {
                let bits = self.cast(CastOp::BitCast, operand, ty.with_bits(float.bits()));
                self.resize(bits, ty, self.extension())
            }
            2 => self.intrinsic(self.dice.pick(&["fptosi.sat", "fptoui.sat"]), ty, &[ty, float], &[operand]),
            _ => self.cast(self.dice.pick(&[CastOp::FpToSi, CastOp::FpToUi]), operand, ty),
        }
    }
}
