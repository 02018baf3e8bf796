//! Applying an operator to values at hand, without UB and without more hard work than a solver can do.

use crate::builder::constants::numbers;
use crate::builder::core::{Ty, Val};
use crate::builder::{Builder, constants, types};
use gepard_ir::BinaryOp::{self, *};
use gepard_ir::{CastOp, ConstKind};

/// Up to this width a solver multiplies and divides two variables quickly.
const CHEAP_PRODUCT_BITS: u32 = 8;

/// How many more operations a function may have that are hard for a solver.
pub struct HardBudget(u32);

impl HardBudget {
    pub const OF_MAIN_FUNCTION: Self = Self(2);

    pub fn for_helper(&self) -> Self {
        Self(self.0.min(1))
    }

    /// Whether one more such operation may be made.
    pub fn spend(&mut self) -> bool {
        let affordable = self.0 > 0;
        self.0 = self.0.saturating_sub(1);
        affordable
    }
}

pub fn is_shift(op: BinaryOp) -> bool {
    matches!(op, Shl | LShr | AShr)
}

pub fn is_division(op: BinaryOp) -> bool {
    matches!(op, UDiv | SDiv | URem | SRem)
}

pub fn int_operator(b: &Builder) -> BinaryOp {
    b.dice.weighted(&b.features.operators)
}

pub fn float_operator(b: &mut Builder) -> BinaryOp {
    match b.dice.weighted(&[(5, FAdd), (4, FSub), (4, FMul), (2, FDiv)]) {
        FMul | FDiv if !b.state.hard_budget.spend() => FAdd,
        op => op,
    }
}

pub fn extension(b: &Builder) -> CastOp {
    b.dice.pick(&[CastOp::ZExt, CastOp::SExt])
}

/// Whether two variables of this type may be multiplied or divided.
pub fn afford_product(b: &mut Builder, ty: Ty) -> bool {
    (ty.bits() <= CHEAP_PRODUCT_BITS || b.dice.chance(96 / ty.bits())) && b.state.hard_budget.spend()
}

/// An operator for two variables that is never UB.
pub fn safe_operator(b: &mut Builder, ty: Ty) -> BinaryOp {
    if ty.is_float() {
        return float_operator(b);
    }
    match int_operator(b) {
        Mul if afford_product(b, ty) => Mul,
        op @ (Add | Sub | And | Or | Xor) => op,
        _ => b.dice.pick(&[Add, Sub, And, Or, Xor]),
    }
}

/// A constant that suits the right side of `op`.
pub fn right_constant(b: &mut Builder, op: BinaryOp, ty: Ty) -> Val {
    if is_division(op) && !b.dice.chance(b.features.rates.opaque / 2) {
        // Not `constant_from`: one undefined lane of a divisor is UB.
        let divisor = numbers::nonzero(b, ty.bits());
        let cheap = ty.bits() <= 16 || divisor.unsigned_abs().is_power_of_two() || b.dice.chance(25);
        return b.int(ty, if cheap { divisor } else { 1 << b.dice.below(ty.bits()) });
    }
    constants::any_from(b, ty, if is_shift(op) { numbers::amount } else { numbers::any })
}

/// `operand op C`, or sometimes `C op operand`.
pub fn apply_constant(b: &mut Builder, op: BinaryOp, operand: Val) -> Val {
    let reversed = match op {
        Sub => 70,
        Shl | LShr | AShr => 20,
        _ if is_division(op) => 0,
        _ => 4,
    };
    if b.dice.chance(reversed) {
        let constant = constants::any(b, operand.ty);
        let operand = if is_shift(op) { as_amount(b, operand) } else { operand };
        return b.binary(op, constant, operand);
    }
    let constant = right_constant(b, op, operand.ty);
    b.binary(op, operand, constant)
}

/// `left op right`, with the right side made fit for it.
pub fn apply(b: &mut Builder, op: BinaryOp, left: Val, right: Val) -> Val {
    if (op == Mul || is_division(op)) && !afford_product(b, left.ty) {
        let op = b.dice.pick(&[Add, Sub, Xor]);
        return b.binary(op, left, right);
    }
    let right = match op {
        _ if is_shift(op) => as_amount(b, right),
        _ if is_division(op) => as_divisor(b, right),
        _ => right,
    };
    b.binary(op, left, right)
}

/// A parameter is in range on some inputs. A computed amount may never be, so it is mostly masked.
pub fn as_amount(b: &mut Builder, amount: Val) -> Val {
    if b.dice.chance(if b.pool.params.contains(&amount) { 20 } else { 70 }) {
        return b.exact_with(And, amount, (1 << amount.ty.bits().ilog2()) - 1);
    }
    amount
}

fn as_divisor(b: &mut Builder, divisor: Val) -> Val {
    match b.dice.below(4) {
        _ if b.pool.params.contains(&divisor) => divisor,
        0 if b.definition(divisor).is_some() => divisor,
        1 => {
            let one = b.int(divisor.ty, 1);
            let amount = as_amount(b, divisor);
            b.binary(Shl, one, amount)
        }
        _ => b.exact_with(Or, divisor, b.dice.pick(&[1, 1, 3, -1 << (divisor.ty.bits() - 1)])),
    }
}

/// Any operator that is never UB, on the operands in either order.
pub fn combine(b: &mut Builder, first: Val, second: Val) -> Val {
    let (left, right) = b.dice.swap(50, first, second);
    let op = safe_operator(b, first.ty);
    b.binary(op, left, right)
}

/// `operand ^ -1`.
pub fn not(b: &mut Builder, operand: Val) -> Val {
    b.exact_with(Xor, operand, -1)
}

/// `0 - operand`.
pub fn negative(b: &mut Builder, operand: Val) -> Val {
    let zero = match operand.ty.lanes {
        Some(_) => b.of_kind(operand.ty, ConstKind::Zero),
        None => b.int(operand.ty, 0),
    };
    b.binary(Sub, zero, operand)
}

pub fn some_negation(b: &mut Builder, operand: Val, bitwise_percent: u32) -> Val {
    if b.dice.chance(bitwise_percent) { not(b, operand) } else { negative(b, operand) }
}

pub fn int_cast(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let operand = b.value(ty.with_bits(types::other_width(b, ty.bits())), size);
    b.resize(operand, ty, extension(b))
}
