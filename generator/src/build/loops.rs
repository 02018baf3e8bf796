//! Counted loops. Trip counts are mostly small, so that unrolling covers every run, and every loop ends.

use super::emit::NO_FLAGS;
use super::{Builder, Ty, Val};
use crate::Profile;
use crate::dialect::some_flags;
use crate::features::Trait;
use gepard_ir::IntPredicate::{self, *};
use gepard_ir::{BinaryOp, BlockId, Flags, Metadata, Op};

/// What is assumed of a bound that is a plain parameter. Only a parameter's object is large enough for it.
const UNBOUNDED: u64 = 100;

/// A counter that goes from `start` by `step` while `predicate` holds between it and `end`.
#[derive(Clone, Copy)]
struct Count {
    start: Val,
    end: Val,
    step: i128,
    predicate: IntPredicate,
    /// The greatest value of the counter in the body.
    greatest: u64,
    may_be_empty: bool,
}

impl Builder<'_> {
    /// A loop whose body has about `size` instructions; its value is what it accumulates.
    pub(super) fn counted_loop(&mut self, ty: Ty, size: u32) -> Val {
        let at_top = self.features.has(Trait::TestAtTop) && !self.features.has(Trait::TestAtBottom);
        let initial = self.value_or_constant(ty, 0);
        let count = self.count();
        let (header, exit) = (self.new_block(), self.new_block());
        let mut exits = Vec::new();
        // Without a guard, a loop that tests for equality at the bottom would miss its end.
        if !at_top && count.may_be_empty && (count.predicate == Ne || self.dice.chance(40)) {
            let (runs, preheader) = (self.continues(count, count.start), self.new_block());
            exits.push((self.block, initial));
            self.fork(runs, preheader, exit);
            self.enter(preheader);
        }
        self.jump(header);
        let entry = self.block;
        self.enter(header);
        self.scoped(|this| {
            let (counter, total) = (this.phi(&[(entry, count.start)]), this.phi(&[(entry, initial)]));
            if at_top {
                let goes_on = this.continues(count, counter);
                this.exit_unless(goes_on, exit, total, &mut exits);
            }
            this.scope.counters.push((counter, count.greatest));
            let new_total = this.loop_body(total, size.saturating_sub(5).max(1), exit, &mut exits);
            let next = this.advance(count, counter);
            this.add_incoming(counter, this.block, next);
            this.add_incoming(total, this.block, new_total);
            let back_edge = if at_top {
                this.emit(Op::Br(header), Ty::VOID, &[])
            } else {
                let goes_on = this.continues(count, next);
                let idle = this.features.has(Trait::IdleLoops) && this.dice.chance(80);
                let result = if next.ty == ty && this.dice.chance(15) { next } else { new_total };
                exits.push((this.block, if idle { initial } else { result }));
                this.emit(Op::CondBr { then: header, otherwise: exit }, Ty::VOID, &[goes_on])
            };
            this.request_transformation(back_edge);
        });
        self.enter(exit);
        self.phi(&exits)
    }

    fn count(&mut self) -> Count {
        let dice = self.dice;
        let on_arrays = self.features.has(Trait::ArrayLoops) || self.features.has(Trait::FillLoops);
        let ty = if on_arrays && dice.chance(60) { self.index_type() } else { Ty::int(self.width().max(8)) };
        let outer = self.scope.counters.last().copied().filter(|(counter, _)| counter.ty == ty && dice.chance(40));
        let constant = self.features.has(Trait::ConstantTrips) || dice.chance(20);
        let (bound, greatest) = match outer {
            Some(outer) => outer,
            None if constant => {
                let trips: u64 = dice.pick(if on_arrays { &[4, 8, 5, 6] } else { &[2, 3, 4, 1, 2, 3, 4, 6, 20] });
                (self.int(ty, trips.into()), trips)
            }
            None if self.features.profile == Profile::Loop && dice.chance(20) => (self.parameter(ty), UNBOUNDED),
            None => {
                let (any, mask) = (self.parameter(ty), if on_arrays { 7u64 } else { dice.pick(&[3, 3, 7]) });
                (self.exact_with(BinaryOp::And, any, mask.into()), mask)
            }
        };
        let (zero, may_be_empty) = (self.int(ty, 0), outer.is_some() || !constant);
        if dice.chance(20) {
            let predicate = dice.pick(&[Sgt, Ne, Sgt]);
            return Count { start: bound, end: zero, step: -1, predicate, greatest, may_be_empty };
        }
        let step = if on_arrays { 1 } else { dice.pick(&[1, 1, 1, 1, 2, 3]) };
        let predicate = match dice.pick(&[Ult, Slt, Ne, Ult, Slt, Sle, Ule]) {
            // These would pass over the end, or wrap around at the greatest bound.
            Ne | Sle | Ule if step > 1 => Ult,
            Sle | Ule if greatest == UNBOUNDED => Slt,
            predicate => predicate,
        };
        let step = if greatest == UNBOUNDED { 1 } else { step };
        let greatest = if matches!(predicate, Sle | Ule) { greatest } else { greatest.saturating_sub(1) };
        Count { start: zero, end: bound, step, predicate, greatest, may_be_empty }
    }

    fn continues(&mut self, count: Count, counter: Val) -> Val {
        self.emit(Op::ICmp(count.predicate, NO_FLAGS), Ty::BOOL, &[counter, count.end])
    }

    fn advance(&mut self, count: Count, counter: Val) -> Val {
        let allowed = if count.step > 0 { Flags::NSW | Flags::NUW } else { Flags::NSW };
        let step = self.int(counter.ty, count.step);
        self.emit(Op::Binary(BinaryOp::Add, some_flags(self.dice, allowed, 55)), counter.ty, &[counter, step])
    }

    fn exit_unless(&mut self, condition: Val, exit: BlockId, result: Val, exits: &mut Vec<(BlockId, Val)>) {
        let rest = self.new_block();
        exits.push((self.block, result));
        self.fork(condition, rest, exit);
        self.enter(rest);
    }

    /// Returns the next value of `total`.
    fn loop_body(&mut self, total: Val, size: u32, exit: BlockId, exits: &mut Vec<(BlockId, Val)>) -> Val {
        let has = |member| self.features.has(member);
        let (fills, on_arrays, idle) = (has(Trait::FillLoops), has(Trait::ArrayLoops), has(Trait::IdleLoops));
        if has(Trait::InvariantExits) {
            let (stays, result) = (self.parameter(Ty::BOOL), self.parameter(total.ty));
            self.exit_unless(stays, exit, result, exits);
        }
        if fills || on_arrays {
            return self.array_body(total, size, fills);
        }
        if !idle && self.dice.chance(25) {
            let (counter, _) = self.innermost_counter();
            let stays = match self.dice.below(3) {
                0 => self.test_of(counter),
                1 if !total.ty.is_vector() => self.test_of(total),
                _ => self.value(Ty::BOOL, 2),
            };
            let result = if self.dice.chance(60) { total } else { self.value_or_constant(total.ty, 0) };
            self.exit_unless(stays, exit, result, exits);
        }
        let for_effects = match self.features.profile {
            Profile::Alias => size * 3 / 4,
            _ if !idle && self.dice.chance(45) => self.dice.between(1, size),
            _ => 0,
        };
        self.effects(for_effects);
        self.accumulate(total, size - for_effects)
    }

    fn innermost_counter(&self) -> (Val, u64) {
        *self.scope.counters.last().expect("a loop's body is built with its counter in scope")
    }

    fn accumulate(&mut self, total: Val, size: u32) -> Val {
        let (counter, _) = self.innermost_counter();
        let ty = total.ty;
        let term = match self.dice.below(10) {
            0 | 1 if ty.is_int() && !ty.is_vector() => {
                let derived = if size > 1 { self.value_from(counter) } else { counter };
                self.resize(derived, ty, self.extension())
            }
            2 | 3 if size >= 3 && self.scope.counters.len() < 2 => self.counted_loop(ty, size),
            4 if size <= 2 => return self.value_from(total),
            _ => self.value(ty, size),
        };
        if !self.features.has(Trait::InvariantWork) {
            return self.reduce_into(total, term);
        }
        let parameter = self.parameter(ty);
        let invariant = self.value_from(parameter);
        let term = self.combine(term, invariant);
        self.reduce_into(total, term)
    }

    fn reduce_into(&mut self, total: Val, term: Val) -> Val {
        let ty = total.ty;
        match self.dice.below(10) {
            0 => {
                let replaces = self.compare(term, total);
                self.select(replaces, term, total)
            }
            1 if ty.is_int() => self.intrinsic(self.dice.pick(&["smax", "umin", "umax"]), ty, &[ty], &[total, term]),
            2..=5 if ty.is_int() => self.binary(BinaryOp::Add, total, term),
            _ => self.combine(total, term),
        }
    }

    /// Fills, copies, maps or sums an array.
    fn array_body(&mut self, total: Val, size: u32, only_moves: bool) -> Val {
        let (counter, greatest) = self.innermost_counter();
        let sums = !only_moves && total.ty.fills_bytes() && self.dice.chance(50);
        let ty = if sums { total.ty } else { self.stored_type().element() };
        // The arrays are made outside the loop: a new local one would be initialized inside it.
        let bytes = self.stride(ty) * (greatest + 1);
        let (source, target) = (self.outer_place(bytes), self.argument_object(bytes));
        let mut value = if only_moves && self.dice.chance(70) {
            match ty {
                Ty::BYTE => self.parameter(ty),
                _ if ty.is_int() => self.int(ty, self.dice.pick(&[0, -1, 0x0101_0101_0101_0101, 1])),
                _ => self.constant(ty),
            }
        } else {
            let place = self.indexed(source, ty, counter, greatest);
            self.load(ty, place)
        };
        for _ in 0..if only_moves { 0 } else { size.min(self.dice.between(1, 2)) } {
            value = self.value_from(value);
        }
        if sums {
            return self.reduce_into(total, value);
        }
        let target = if !only_moves && source.writable && self.dice.chance(60) { source } else { target };
        let place = self.indexed(target, ty, counter, greatest);
        self.store(value, place);
        total
    }

    /// Asks for a narrow vectorization or a short unrolling, which cost models refuse for loops as small as these.
    fn request_transformation(&mut self, back_edge: Val) {
        let requests: &[(&str, u32, i128)] = match () {
            () if self.features.has(Trait::ArrayLoops) && self.dice.chance(85) => {
                &[("vectorize.enable", 1, 1), ("vectorize.width", 32, 2), ("interleave.count", 32, 1)]
            }
            () if self.dice.chance(15) => &[("unroll.count", 32, 2)],
            () => return,
        };
        let mut operands = Vec::new();
        for &(name, bits, number) in requests {
            let number = Metadata::Const(self.int_id(Ty::int(bits), number));
            operands
                .push(Metadata::Node(self.tuple(vec![Metadata::String(format!("llvm.loop.{name}").into()), number])));
        }
        let node = self.distinct_tuple(operands);
        self.attach(back_edge, "llvm.loop", node);
    }
}
