//! Values that a switch chooses.

use crate::builder::constants::numbers;
use crate::builder::core::{Ty, Val};
use crate::builder::{Builder, blocks, constants, operands, types};
use gepard_ir::{ApInt, Op};

pub fn value(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let dice = b.dice;
    let (for_selector, for_arms) = dice.split(size.saturating_sub(4));
    let selector = b.value(Ty::int(types::width(b).max(2)), for_selector.min(2));
    let numbers = case_numbers(b, selector.ty.bits());
    let mut arms = vec![b.new_block()];
    let mut operands = vec![selector];
    let mut cases = Vec::new();
    for number in numbers {
        operands.push(b.int(selector.ty, number));
        if arms.len() == 1 || dice.chance(70) {
            arms.push(b.new_block());
        }
        cases.extend(arms.last());
    }
    b.emit(Op::Switch { default: arms[0], cases }, Ty::VOID, &operands);
    let join = b.new_block();
    let is_table = dice.chance(45);
    if b.pool.params.contains(&selector) && dice.chance(25) {
        b.enter(arms.remove(0));
        b.emit(Op::Unreachable, Ty::VOID, &[]);
    }
    let each = for_arms.div_ceil(arms.len() as u32);
    let build =
        |b: &mut Builder| if is_table { constants::any(b, ty) } else { operands::value_or_constant(b, ty, each) };
    let incoming: Vec<_> = arms.into_iter().map(|arm| blocks::arm(b, arm, join, build)).collect();
    b.enter(join);
    b.phi(&incoming)
}

/// A few distinct numbers, mostly evenly spaced.
fn case_numbers(b: &mut Builder, bits: u32) -> Vec<i128> {
    let dice = b.dice;
    let start = if dice.chance(60) { 0 } else { numbers::any(b, bits) };
    let step = dice.pick(&[1, 1, 1, 2, 4, 0]);
    let mut numbers: Vec<i128> = Vec::new();
    for index in 0..dice.between(2, 4) {
        let number = if step == 0 { numbers::any(b, bits) } else { start.wrapping_add(step * i128::from(index)) };
        if numbers.iter().all(|&other| ApInt::from_i128(bits, other) != ApInt::from_i128(bits, number)) {
            numbers.push(number);
        }
    }
    numbers
}
