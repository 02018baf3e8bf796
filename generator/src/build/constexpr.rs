//! Constant expressions whose value LLVM cannot know, in the forms that each version allows.
//!
//! A fold that takes any constant assumes that work on it is free. On the address of a global it is not: the work
//! becomes an instruction or a larger expression, which another fold may move back.

use super::emit::NO_FLAGS;
use super::{Builder, Kind, Ty};
use gepard_ir::{BinaryOp, CastOp, ConstId, ConstKind, Feature, Flags, IntPredicate, Op};

impl Builder<'_> {
    /// An opaque integer, float or pointer.
    pub(super) fn opaque(&mut self, ty: Ty) -> ConstId {
        self.nested_opaque(ty, self.dice.weighted(&[(13, 0), (5, 1), (2, 2)]))
    }

    fn nested_opaque(&mut self, ty: Ty, depth: u32) -> ConstId {
        match ty.kind {
            Kind::Float(_) if self.has_all_expressions() && self.dice.chance(50) => {
                let op = self.dice.pick(&[CastOp::SiToFp, CastOp::UiToFp]);
                self.opaque_cast(op, Ty::int(self.width()), ty, depth)
            }
            Kind::Float(kind) => self.opaque_cast(CastOp::BitCast, Ty::int(kind.bits()), ty, depth),
            Kind::Int(_) if depth == 0 => self.opaque_cast(CastOp::PtrToInt, Ty::PTR, ty, self.dice.below(8) / 7),
            Kind::Int(_) => self.opaque_integer(ty, depth - 1),
            _ if depth == 0 => self.global_address(),
            _ if depth >= 2 && self.dice.chance(30) => {
                self.opaque_cast(CastOp::IntToPtr, self.address_type(), ty, depth - 1)
            }
            _ => self.constant_gep(depth - 1),
        }
    }

    /// Until LLVM 16 nearly every instruction was also a constant expression.
    fn has_all_expressions(&self) -> bool {
        self.version.has(Feature::SelectExpression)
    }

    fn expression(&mut self, op: Op, ty: Ty, operands: Vec<ConstId>) -> ConstId {
        self.constant_id(ty, ConstKind::Expr { op, operands })
    }

    fn opaque_cast(&mut self, op: CastOp, from: Ty, to: Ty, depth: u32) -> ConstId {
        let operand = self.nested_opaque(from, depth);
        self.expression(Op::Cast(op, NO_FLAGS), to, vec![operand])
    }

    fn opaque_integer(&mut self, ty: Ty, depth: u32) -> ConstId {
        let all = self.has_all_expressions();
        let other = Ty::int(self.other_width(ty.bits()));
        match self.dice.below(8) {
            0 | 1 if other.bits() > ty.bits() => self.opaque_cast(CastOp::Trunc, other, ty, depth),
            0 | 1 if all => self.opaque_cast(self.dice.pick(&[CastOp::ZExt, CastOp::SExt]), other, ty, depth),
            2..=5 if all && ty == Ty::BOOL => {
                let compared = if self.dice.chance(50) { Ty::PTR } else { other };
                let operands = vec![self.nested_opaque(compared, depth), self.nested_opaque(compared, depth)];
                self.expression(Op::ICmp(self.dice.pick(IntPredicate::ALL), NO_FLAGS), ty, operands)
            }
            2 if all => {
                let condition = self.nested_opaque(Ty::BOOL, depth);
                let operands = vec![condition, self.plain_or_opaque(ty, Self::number), self.int_id(ty, 0)];
                self.expression(Op::Select(NO_FLAGS), ty, operands)
            }
            3 => self.opaque_cast(CastOp::PtrToInt, Ty::PTR, ty, depth + 1),
            _ => self.opaque_arithmetic(ty, depth),
        }
    }

    fn opaque_arithmetic(&mut self, ty: Ty, depth: u32) -> ConstId {
        use BinaryOp::*;
        let operators = [Add, Sub, Xor, Mul, Shl, And, Or, LShr, AShr];
        let count = match self.version.0 {
            ..=16 => 9,
            17..=18 => 5,
            19..=20 => 4,
            _ => 3,
        };
        let op = self.dice.pick(&operators[..count]);
        let number = if matches!(op, Shl | LShr | AShr) { Self::amount } else { Self::number };
        let operands = (self.nested_opaque(ty, depth), self.plain_or_opaque(ty, number));
        let (left, right) = self.dice.swap(if op == Sub { 50 } else { 10 }, operands.0, operands.1);
        let mut op = Op::Binary(op, NO_FLAGS);
        if matches!(op, Op::Binary(Add | Sub | Mul, _)) {
            self.redraw_flags(&mut op, ty);
        }
        self.expression(op, ty, vec![left, right])
    }

    fn plain_or_opaque(&mut self, ty: Ty, number: fn(&mut Self, u32) -> i128) -> ConstId {
        if self.dice.chance(30) {
            return self.nested_opaque(ty, 0);
        }
        let number = number(self, ty.bits());
        self.int_id(ty, number)
    }

    /// An offset from a global, or from null, which is how a size is spelled without a data layout.
    fn constant_gep(&mut self, depth: u32) -> ConstId {
        let from_null = self.dice.chance(20);
        let base =
            if from_null { self.constant_id(Ty::PTR, ConstKind::Zero) } else { self.nested_opaque(Ty::PTR, depth) };
        let source = self.object_type(1);
        let index_type = self.some_index_type();
        let index = if self.dice.chance(25) { self.number(index_type.bits()) } else { self.dice.pick(&[1, 0, -1, 2]) };
        let mut operands = vec![base, self.int_id(index_type, index)];
        let members = self.members(source).len() as u32;
        if members > 0 && self.dice.chance(60) {
            operands.push(self.int_id(Ty::int(32), self.dice.below(members).into()));
        }
        let flags = if !from_null && index == 0 && self.dice.chance(50) { Flags::INBOUNDS } else { NO_FLAGS };
        let source = self.intern(source);
        self.expression(Op::Gep { source, flags, in_range: None }, Ty::PTR, operands)
    }

    /// A vector that is opaque as a whole, so that not even its lanes can be told apart.
    pub(super) fn opaque_vector(&mut self, ty: Ty) -> ConstId {
        let bits = ty.bits() * ty.lanes.unwrap_or(1);
        self.opaque_cast(CastOp::BitCast, Ty::int(bits), ty, 0)
    }
}
