//! Shapes that programmers write and that folds therefore look for. Each is built with random flags, operators and
//! constants, so that near misses, on which a fold must not fire, are as common as exact matches.

use super::{Builder, Ty, Val};
use crate::features::Form;
use gepard_ir::BinaryOp::{self, *};
use gepard_ir::{CastOp, IntPredicate};

impl Builder<'_> {
    pub(super) fn idiom(&mut self, ty: Ty, size: u32) -> Val {
        let x = self.value(ty, size.saturating_sub(2));
        self.idiom_on(x)
    }

    pub(super) fn idiom_on(&mut self, x: Val) -> Val {
        let ty = x.ty;
        match self.dice.below(12) {
            0 | 1 => self.undone(x),
            2 => self.rotation(x),
            3 => self.masked_merge(x),
            4 => self.with_own_neighbour(x),
            5 => self.with_sign(x),
            6 => self.with_variable_mask(x),
            7 => self.with_extended_condition(x),
            8 => self.absorbed(x),
            9 => self.clamped(x),
            _ => {
                let negated = self.negation(x, self.dice.chance(60));
                let mut other = self.value_or_constant(ty, 0);
                if self.dice.chance(30) {
                    other = self.negation(other, self.dice.chance(60));
                }
                self.combine(negated, other)
            }
        }
    }

    /// Any operator that is never UB, on the operands in either order.
    pub(super) fn combine(&mut self, first: Val, second: Val) -> Val {
        let (left, right) = self.dice.swap(50, first, second);
        let op = self.safe_operator(first.ty);
        self.binary(op, left, right)
    }

    /// An operation followed by its inverse, by the same or a related operand.
    fn undone(&mut self, x: Val) -> Val {
        const INVERSES: &[(BinaryOp, BinaryOp)] =
            &[(Shl, LShr), (Shl, AShr), (Shl, LShr), (Add, Sub), (Xor, Xor), (Or, And), (Mul, UDiv), (Mul, SDiv)];
        let (first, second) = self.dice.pick(if x.ty.bits() <= 16 { INVERSES } else { &INVERSES[..6] });
        let by = if self.dice.chance(40) && (first != Mul || self.afford_product(x.ty)) {
            self.parameter(x.ty)
        } else {
            self.right_constant(second, x.ty)
        };
        let again = if self.dice.chance(65) { by } else { self.right_constant(second, x.ty) };
        let (first, second) = self.dice.swap(50, first, second);
        let done = self.binary(first, x, by);
        let undone = self.binary(second, done, again);
        if self.dice.chance(25) { self.combine(x, undone) } else { undone }
    }

    fn rotation(&mut self, x: Val) -> Val {
        let width = i128::from(x.ty.bits());
        let other = if self.dice.chance(60) { x } else { self.leaf(x.ty) };
        let (up, down) = if self.dice.chance(50) {
            let amount = self.amount(x.ty.bits());
            (self.int(x.ty, amount), self.int(x.ty, (width - amount - self.dice.pick(&[0, 0, 0, 1])) % width))
        } else {
            let amount = self.variable(x.ty);
            let total = self.int(x.ty, self.dice.pick(&[width, width, width - 1, 0]));
            let rest = self.binary(Sub, total, amount);
            (self.as_amount(amount), self.as_amount(rest))
        };
        let (up, down) = self.dice.swap(50, up, down);
        let high = self.binary(Shl, x, up);
        let low = self.binary(LShr, other, down);
        self.binary(self.dice.pick(&[Or, Or, Add, Xor]), high, low)
    }

    fn masked_merge(&mut self, x: Val) -> Val {
        let (mask, other) = (self.value_or_constant(x.ty, 0), self.leaf(x.ty));
        let inverse = self.negation(mask, true);
        let inner = self.dice.pick(&[And, And, Or]);
        let (kept, rest) = (self.binary(inner, x, mask), self.binary(inner, other, inverse));
        self.combine(kept, rest)
    }

    /// The tricks that isolate or clear low bits, such as `x & (x - 1)`.
    fn with_own_neighbour(&mut self, x: Val) -> Val {
        let neighbour = match self.dice.below(3) {
            0 => self.negation(x, false),
            _ => self.binary_with(Add, x, self.dice.pick(&[-1, -1, 1])),
        };
        let x = if self.dice.chance(20) { self.negation(x, true) } else { x };
        self.binary(self.dice.pick(&[And, And, Or, Xor]), neighbour, x)
    }

    fn with_sign(&mut self, x: Val) -> Val {
        let sign = self.binary_with(self.dice.pick(&[AShr, AShr, LShr]), x, (x.ty.bits() - 1).into());
        let other = if self.dice.chance(60) { x } else { self.value_or_constant(x.ty, 0) };
        let once = self.combine(other, sign);
        if self.dice.chance(50) { self.combine(once, sign) } else { once }
    }

    fn with_variable_mask(&mut self, x: Val) -> Val {
        let (op, start) = self.dice.pick(&[(Shl, 1), (Shl, 1), (Shl, -1), (LShr, -1)]);
        let (start, amount) = (self.int(x.ty, start), self.variable(x.ty));
        let mut mask = self.binary(op, start, amount);
        if self.dice.chance(50) {
            mask = self.binary_with(self.dice.pick(&[Add, Xor]), mask, -1);
        }
        self.apply(if self.dice.chance(50) { And } else { self.operator() }, x, mask)
    }

    fn with_extended_condition(&mut self, x: Val) -> Val {
        let condition = if self.dice.chance(60) { self.test_of(x) } else { self.value(x.ty.with_bits(1), 1) };
        let extended = self.cast(self.extension(), condition, x.ty);
        self.combine(x, extended)
    }

    /// `(x op y) op x`.
    fn absorbed(&mut self, x: Val) -> Val {
        let y = self.value_or_constant(x.ty, 0);
        let inner = self.combine(x, y);
        let other = if self.dice.chance(40) { self.combine(x, y) } else { self.dice.pick(&[x, y]) };
        self.combine(inner, other)
    }

    fn clamped(&mut self, x: Val) -> Val {
        use IntPredicate::*;
        let signed = self.dice.chance(60);
        let bounds = if signed { [("smin", Slt), ("smax", Sgt)] } else { [("umin", Ult), ("umax", Ugt)] };
        let (first, second) = self.dice.swap(50, bounds[0], bounds[1]);
        [first, second].into_iter().fold(x, |value, (name, predicate)| {
            let bound = self.constant(x.ty);
            if self.dice.chance(50) {
                return self.intrinsic(name, x.ty, &[x.ty], &[value, bound]);
            }
            let inside = self.icmp(predicate, self.dice.pick(&[value, value, x]), bound);
            self.select(inside, value, bound)
        })
    }

    /// Operands cast to another width, a little arithmetic there, and a cast back.
    pub(super) fn widened(&mut self, ty: Ty, size: u32) -> Val {
        let bits = ty.bits();
        let doubled = if bits <= 32 { bits * 2 } else { self.other_width(bits) };
        let work = ty.with_bits(if self.dice.chance(60) { doubled } else { self.other_width(bits) });
        let extension = self.extension();
        let start = self.value(ty, size.saturating_sub(3));
        let mut result = self.resize(start, work, extension);
        for _ in 0..self.dice.between(1, 2) {
            result = if self.dice.chance(50) {
                self.apply_constant(self.operator(), result)
            } else {
                let other = self.leaf(ty);
                let other = self.resize(other, work, if self.dice.chance(85) { extension } else { self.extension() });
                self.apply(self.operator(), result, other)
            };
        }
        self.resize(result, ty, extension)
    }

    /// Two halves, extended, shifted and joined. From memory they are neighbours, in either order.
    pub(super) fn pieces(&mut self, ty: Ty, size: u32) -> Val {
        let half = ty.with_bits(ty.bits() / 2);
        let has_memory = self.features.forms.iter().any(|&(_, form)| form == Form::Load);
        let (low, high) = if has_memory && half.fills_bytes() && !half.is_vector() {
            let places = self.neighbours(half, 2, false);
            let (first, second) = (self.load(half, places[0]), self.load(half, places[1]));
            self.dice.swap(40, first, second)
        } else {
            self.pair(half, size.saturating_sub(3))
        };
        let (low, high) = (self.cast(CastOp::ZExt, low, ty), self.cast(CastOp::ZExt, high, ty));
        let amount = if self.dice.chance(85) { half.bits().into() } else { self.amount(ty.bits()) };
        let high = self.binary_with(Shl, high, amount);
        self.binary(self.dice.pick(&[Or, Or, Or, Add]), high, low)
    }
}
