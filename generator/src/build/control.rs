//! Branches, switches and early returns.

use super::{Builder, Ty, Val};
use gepard_ir::{ApInt, BlockId, InstId, Op};

impl Builder<'_> {
    /// Builds `block` and jumps from it to `join`. Returns the block that jumps, with what `build` returns.
    fn arm<T>(&mut self, block: BlockId, join: BlockId, build: impl FnOnce(&mut Self) -> T) -> (BlockId, T) {
        self.enter(block);
        let result = self.scoped(|this| {
            this.scope.guards += 1;
            build(this)
        });
        self.jump(join);
        (self.block, result)
    }

    /// Forks on `condition` or on its opposite; `taken` is the block that is built first.
    fn fork_either_way(&mut self, condition: Val, taken: BlockId, other: BlockId) {
        let (then, otherwise) = self.dice.swap(30, taken, other);
        self.fork(condition, then, otherwise);
    }

    /// An `if` without an `else`.
    pub(super) fn when(&mut self, condition: Val, build: impl FnOnce(&mut Self)) {
        let (then, join) = (self.new_block(), self.new_block());
        self.fork_either_way(condition, then, join);
        self.arm(then, join, build);
        self.enter(join);
    }

    /// An `if` and an `else`, joined by a phi.
    pub(super) fn choose(
        &mut self,
        condition: Val,
        first: impl FnOnce(&mut Self) -> Val,
        second: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let (then, otherwise, join) = (self.new_block(), self.new_block(), self.new_block());
        self.fork_either_way(condition, then, otherwise);
        let incoming = [self.arm(then, join, first), self.arm(otherwise, join, second)];
        self.enter(join);
        self.phi(&incoming)
    }

    /// An `if` that replaces `usual`, with perhaps a second condition as in `a && b`.
    fn replace_if(&mut self, condition: Val, usual: Val, build: impl FnOnce(&mut Self) -> Val) -> Val {
        let (then, join) = (self.new_block(), self.new_block());
        let mut incoming = vec![(self.block, usual)];
        self.fork_either_way(condition, then, join);
        let last = self.arm(then, join, |this| {
            if this.dice.chance(25) {
                let (second, inner) = (this.condition(Ty::BOOL, 1), this.new_block());
                incoming.push((this.block, if this.dice.chance(60) { usual } else { this.constant(usual.ty) }));
                this.fork_either_way(second, inner, join);
                this.enter(inner);
            }
            build(this)
        });
        incoming.push(last);
        self.enter(join);
        self.phi(&incoming)
    }

    /// Two arms with nearly the same code, which passes hoist, sink or turn into selects.
    fn twin_arms(&mut self, condition: Val, build: impl Fn(&mut Self) -> Option<Val>) -> Option<Val> {
        let (then, otherwise, join) = (self.new_block(), self.new_block(), self.new_block());
        self.fork(condition, then, otherwise);
        let (first_end, first) = self.arm(then, join, &build);
        let code: Option<Vec<InstId>> =
            self.function.blocks[then].insts.split_last().filter(|_| first_end == then).map(|(_, code)| code.to_vec());
        let (second_end, second) = self.arm(otherwise, join, |this| match code {
            Some(code) => this.replay(&code, first),
            None => build(this),
        });
        self.enter(join);
        Some(self.phi(&[(first_end, first?), (second_end, second?)]))
    }

    fn arm_value(&mut self, condition: Val, ty: Ty, size: u32) -> Val {
        if size >= 2 && self.dice.chance(20) {
            self.effect(size - 1);
            return self.value_or_constant(ty, 1);
        }
        let derived = if size <= 2 && self.dice.chance(35) { self.value_from_compared(condition, ty) } else { None };
        derived.unwrap_or_else(|| self.value_or_constant(ty, size))
    }

    pub(super) fn branch_value(&mut self, ty: Ty, size: u32) -> Val {
        let (for_condition, for_arms) = self.dice.split(size.saturating_sub(2));
        let condition = self.value(Ty::BOOL, for_condition.clamp(1, 3) - u32::from(self.dice.chance(25)));
        let (first, second) = self.dice.split(for_arms + for_condition.saturating_sub(3));
        match self.dice.below(3) {
            0 => {
                let usual = self.value_or_constant(ty, first);
                self.replace_if(condition, usual, |this| this.arm_value(condition, ty, second))
            }
            1 => {
                let twins = self.twin_arms(condition, |this| Some(this.value(ty, first.clamp(1, 3))));
                twins.unwrap_or_else(|| self.leaf(ty))
            }
            _ => self.choose(
                condition,
                |this| this.arm_value(condition, ty, first),
                |this| this.arm_value(condition, ty, second),
            ),
        }
    }

    pub(super) fn branch_effect(&mut self, size: u32) {
        let condition = self.value(Ty::BOOL, self.dice.below(2));
        let size = size.saturating_sub(1).max(1);
        if self.dice.chance(60) {
            return self.when(condition, |this| this.effects(size));
        }
        self.twin_arms(condition, |this| {
            this.effect(size.min(2));
            None
        });
    }

    /// Under one or two comparisons, a value that depends on a comparison which they may decide.
    pub(super) fn guarded_value(&mut self, ty: Ty, size: u32) -> Val {
        let (for_condition, rest) = self.dice.split(size.saturating_sub(4));
        let guard = self.comparison(Ty::BOOL, for_condition.min(2));
        let usual = self.value_or_constant(ty, 0);
        self.replace_if(guard, usual, |this| {
            let implied = this.related_comparison(guard);
            if ty == Ty::BOOL {
                return implied;
            }
            let (then, otherwise) = (this.arm_value(guard, ty, rest), this.value_or_constant(ty, 0));
            this.select(implied, then, otherwise)
        })
    }

    /// A phi with a constant on one side, and a branch on it.
    pub(super) fn threaded_value(&mut self, ty: Ty, size: u32) -> Val {
        let (first, second) = self.dice.split(size.saturating_sub(5));
        let state_type = if self.dice.chance(35) { Ty::BOOL } else { Ty::int(self.width()) };
        let (condition, known) = (self.value(Ty::BOOL, 1), self.constant(state_type));
        let state = self.replace_if(condition, known, |this| this.arm_value(condition, state_type, first));
        let decided = match self.dice.below(5) {
            0 => self.related_comparison(condition),
            _ if state_type == Ty::BOOL => state,
            _ => self.test_of(state),
        };
        let usual = self.value_or_constant(ty, 0);
        self.replace_if(decided, usual, |this| this.arm_value(decided, ty, second + 1))
    }

    pub(super) fn switch_value(&mut self, ty: Ty, size: u32) -> Val {
        let dice = self.dice;
        let (for_selector, for_arms) = dice.split(size.saturating_sub(4));
        let selector = self.value(Ty::int(self.width().max(2)), for_selector.min(2));
        let bits = selector.ty.bits();
        let (start, step) = (if dice.chance(60) { 0 } else { self.number(bits) }, dice.pick(&[1, 1, 1, 2, 4, 0]));
        let mut numbers: Vec<i128> = Vec::new();
        for index in 0..dice.between(2, 4) {
            let number = if step == 0 { self.number(bits) } else { start.wrapping_add(step * i128::from(index)) };
            if numbers.iter().all(|&other| ApInt::from_i128(bits, other) != ApInt::from_i128(bits, number)) {
                numbers.push(number);
            }
        }
        let mut arms = vec![self.new_block()];
        let mut operands = vec![selector];
        let mut cases = Vec::new();
        for number in numbers {
            operands.push(self.int(selector.ty, number));
            if arms.len() == 1 || dice.chance(70) {
                arms.push(self.new_block());
            }
            cases.extend(arms.last());
        }
        self.emit(Op::Switch { default: arms[0], cases }, Ty::VOID, &operands);
        let (join, is_table) = (self.new_block(), dice.chance(45));
        if self.params.contains(&selector) && dice.chance(25) {
            self.enter(arms.remove(0));
            self.emit(Op::Unreachable, Ty::VOID, &[]);
        }
        let each = for_arms.div_ceil(arms.len() as u32);
        let build = |this: &mut Self| if is_table { this.constant(ty) } else { this.value_or_constant(ty, each) };
        let incoming: Vec<_> = arms.into_iter().map(|arm| self.arm(arm, join, build)).collect();
        self.enter(join);
        self.phi(&incoming)
    }

    pub(super) fn return_if(&mut self, condition: Val) {
        let (exit, rest) = (self.new_block(), self.new_block());
        self.fork(condition, exit, rest);
        self.enter(exit);
        self.scoped(Self::return_any);
        self.enter(rest);
    }

    pub(super) fn return_any(&mut self) {
        let result = if self.result == Ty::VOID { self.nothing() } else { self.value_or_constant(self.result, 0) };
        self.ret(result);
    }
}
