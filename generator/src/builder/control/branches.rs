//! Values and effects that depend on a branch.

use crate::builder::core::{Ty, Val};
use crate::builder::operands::{comparisons, variants};
use crate::builder::values::conditions;
use crate::builder::{Builder, blocks, constants, operands, types};

pub fn value(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let (for_condition, for_arms) = b.dice.split(size.saturating_sub(2));
    let condition = b.value(Ty::BOOL, for_condition.clamp(1, 3) - u32::from(b.dice.chance(25)));
    let (first, second) = b.dice.split(for_arms + for_condition.saturating_sub(3));
    match b.dice.below(3) {
        0 => {
            let usual = operands::value_or_constant(b, ty, first);
            replace_if(b, condition, usual, |b| arm_value(b, condition, ty, second))
        }
        1 => {
            let twins = twin_arms(b, condition, |b| Some(b.value(ty, first.clamp(1, 3))));
            twins.unwrap_or_else(|| operands::leaf(b, ty))
        }
        _ => blocks::choose(
            b,
            condition,
            |b| arm_value(b, condition, ty, first),
            |b| arm_value(b, condition, ty, second),
        ),
    }
}

pub fn effect(b: &mut Builder, size: u32) {
    let condition = b.value(Ty::BOOL, b.dice.below(2));
    let size = size.saturating_sub(1).max(1);
    if b.dice.chance(60) {
        return blocks::when(b, condition, |b| b.effects(size));
    }
    twin_arms(b, condition, |b| {
        b.effect(size.min(2));
        None
    });
}

/// Under one or two comparisons, a value that depends on a comparison which they may decide.
pub fn guarded_value(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let (for_condition, rest) = b.dice.split(size.saturating_sub(4));
    let guard = conditions::comparison(b, Ty::BOOL, for_condition.min(2));
    let usual = operands::value_or_constant(b, ty, 0);
    replace_if(b, guard, usual, |b| {
        let implied = conditions::related_comparison(b, guard);
        if ty == Ty::BOOL {
            return implied;
        }
        let then = arm_value(b, guard, ty, rest);
        let otherwise = operands::value_or_constant(b, ty, 0);
        b.select(implied, then, otherwise)
    })
}

/// A phi with a constant on one side, and a branch on it.
pub fn threaded_value(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let (first, second) = b.dice.split(size.saturating_sub(5));
    let state_type = if b.dice.chance(35) { Ty::BOOL } else { Ty::int(types::width(b)) };
    let condition = b.value(Ty::BOOL, 1);
    let known = constants::any(b, state_type);
    let state = replace_if(b, condition, known, |b| arm_value(b, condition, state_type, first));
    let decided = match b.dice.below(5) {
        0 => conditions::related_comparison(b, condition),
        _ if state_type == Ty::BOOL => state,
        _ => comparisons::test_of(b, state),
    };
    let usual = operands::value_or_constant(b, ty, 0);
    replace_if(b, decided, usual, |b| arm_value(b, decided, ty, second + 1))
}

/// An `if` that replaces `usual`, with perhaps a second condition as in `a && b`.
fn replace_if(b: &mut Builder, condition: Val, usual: Val, build: impl FnOnce(&mut Builder) -> Val) -> Val {
    let then = b.new_block();
    let join = b.new_block();
    let mut incoming = vec![(b.block, usual)];
    blocks::fork_either_way(b, condition, then, join);
    let last = blocks::arm(b, then, join, |b| {
        if b.dice.chance(25) {
            let second = conditions::condition(b, Ty::BOOL, 1);
            let inner = b.new_block();
            incoming.push((b.block, if b.dice.chance(60) { usual } else { constants::any(b, usual.ty) }));
            blocks::fork_either_way(b, second, inner, join);
            b.enter(inner);
        }
        build(b)
    });
    incoming.push(last);
    b.enter(join);
    b.phi(&incoming)
}

/// Two arms with nearly the same code, which passes hoist, sink or turn into selects.
fn twin_arms(b: &mut Builder, condition: Val, build: impl Fn(&mut Builder) -> Option<Val>) -> Option<Val> {
    let then = b.new_block();
    let otherwise = b.new_block();
    let join = b.new_block();
    b.fork(condition, then, otherwise);
    let (first_end, first) = blocks::arm(b, then, join, &build);
    let is_straight = first_end == then;
    let code = b.function.blocks[then].insts.split_last().filter(|_| is_straight).map(|(_jump, code)| code.to_vec());
    let (second_end, second) = blocks::arm(b, otherwise, join, |b| match code {
        Some(code) => variants::replay(b, &code, first),
        None => build(b),
    });
    b.enter(join);
    Some(b.phi(&[(first_end, first?), (second_end, second?)]))
}

fn arm_value(b: &mut Builder, condition: Val, ty: Ty, size: u32) -> Val {
    if size >= 2 && b.dice.chance(20) {
        b.effect(size - 1);
        return operands::value_or_constant(b, ty, 1);
    }
    let derived = if size <= 2 && b.dice.chance(35) { conditions::value_from_compared(b, condition, ty) } else { None };
    derived.unwrap_or_else(|| operands::value_or_constant(b, ty, size))
}
