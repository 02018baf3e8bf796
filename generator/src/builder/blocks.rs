//! The shapes of control flow, whose arms the caller fills.

use super::core::{Ty, Val};
use super::{Builder, operands};
use gepard_ir::{BlockId, Intrinsic, Op};

/// Builds `block` and jumps from it to `join`. Returns the block that jumps, with what `build` returns.
pub fn arm<T>(b: &mut Builder, block: BlockId, join: BlockId, build: impl FnOnce(&mut Builder) -> T) -> (BlockId, T) {
    b.enter(block);
    let result = b.scoped(|b| {
        b.pool.guards += 1;
        build(b)
    });
    b.jump(join);
    (b.block, result)
}

/// Forks on `condition` or on its opposite; `taken` is the block that is built first.
pub fn fork_either_way(b: &mut Builder, condition: Val, taken: BlockId, other: BlockId) {
    let (then, otherwise) = b.dice.swap(30, taken, other);
    b.fork(condition, then, otherwise);
}

/// An `if` without an `else`.
pub fn when(b: &mut Builder, condition: Val, build: impl FnOnce(&mut Builder)) {
    let then = b.new_block();
    let join = b.new_block();
    fork_either_way(b, condition, then, join);
    arm(b, then, join, build);
    b.enter(join);
}

/// An `if` and an `else`, joined by a phi.
pub fn choose(
    b: &mut Builder,
    condition: Val,
    first: impl FnOnce(&mut Builder) -> Val,
    second: impl FnOnce(&mut Builder) -> Val,
) -> Val {
    let then = b.new_block();
    let otherwise = b.new_block();
    let join = b.new_block();
    fork_either_way(b, condition, then, otherwise);
    let incoming = [arm(b, then, join, first), arm(b, otherwise, join, second)];
    b.enter(join);
    b.phi(&incoming)
}

pub fn return_if(b: &mut Builder, condition: Val) {
    let exit = b.new_block();
    let rest = b.new_block();
    b.fork(condition, exit, rest);
    b.enter(exit);
    b.scoped(return_any);
    b.enter(rest);
}

pub fn return_any(b: &mut Builder) {
    let result = if b.result == Ty::VOID { Val::NOTHING } else { operands::value_or_constant(b, b.result, 0) };
    b.ret(result);
}

pub fn trap_unless(b: &mut Builder, condition: Val) {
    let trap = b.new_block();
    let rest = b.new_block();
    b.fork(condition, rest, trap);
    b.enter(trap);
    b.intrinsic(Intrinsic::Trap, Ty::VOID, &[]);
    b.emit(Op::Unreachable, Ty::VOID, &[]);
    b.enter(rest);
}
