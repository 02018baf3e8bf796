//! Counted loops. Trip counts are mostly small, so that unrolling covers every run, and every loop ends.

use crate::Profile;
use crate::builder::core::{Bounded, NO_FLAGS, Ty, Val};
use crate::builder::memory::{access, allocation, offsets};
use crate::builder::operands::{arguments, comparisons, operators, variants};
use crate::builder::{Builder, constants, operands, types};
use crate::dialect::some_flags;
use crate::features::Trait;
use gepard_ir::IntPredicate::{self, *};
use gepard_ir::{BinaryOp, BlockId, Flags, Intrinsic, Metadata, MetadataKind, Op};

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

/// The block after a loop, and the loop's result on each edge to it.
struct Exit {
    block: BlockId,
    results: Vec<(BlockId, Val)>,
}

/// A loop whose body has about `size` instructions; its value is what it accumulates.
pub fn counted_loop(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let at_top = b.features.has(Trait::TestAtTop) && !b.features.has(Trait::TestAtBottom);
    let initial = operands::value_or_constant(b, ty, 0);
    let count = count(b);
    let header = b.new_block();
    let mut exit = Exit { block: b.new_block(), results: Vec::new() };
    // Without a guard, a loop that tests for equality at the bottom would miss its end.
    if !at_top && count.may_be_empty && (count.predicate == Ne || b.dice.chance(40)) {
        let runs = continues(b, count, count.start);
        let preheader = b.new_block();
        exit.results.push((b.block, initial));
        b.fork(runs, preheader, exit.block);
        b.enter(preheader);
    }
    b.jump(header);
    let entry = b.block;
    b.enter(header);
    b.scoped(|b| {
        let counter = b.phi(&[(entry, count.start)]);
        let total = b.phi(&[(entry, initial)]);
        if at_top {
            let goes_on = continues(b, count, counter);
            exit_unless(b, goes_on, total, &mut exit);
        }
        b.pool.counters.push(Bounded { value: counter, greatest: count.greatest });
        let new_total = loop_body(b, total, size.saturating_sub(5).max(1), &mut exit);
        let next = advance(b, count, counter);
        b.add_incoming(counter, b.block, next);
        b.add_incoming(total, b.block, new_total);
        let back_edge = if at_top {
            b.emit(Op::Br(header), Ty::VOID, &[])
        } else {
            let goes_on = continues(b, count, next);
            let idle = b.features.has(Trait::IdleLoops) && b.dice.chance(80);
            let result = if next.ty == ty && b.dice.chance(15) { next } else { new_total };
            exit.results.push((b.block, if idle { initial } else { result }));
            b.emit(Op::CondBr { then: header, otherwise: exit.block }, Ty::VOID, &[goes_on])
        };
        request_transformation(b, back_edge);
    });
    b.enter(exit.block);
    b.phi(&exit.results)
}

fn count(b: &mut Builder) -> Count {
    let dice = b.dice;
    let on_arrays = b.features.has(Trait::ArrayLoops) || b.features.has(Trait::FillLoops);
    let ty = if on_arrays && dice.chance(60) { b.index_type() } else { Ty::int(types::width(b).max(8)) };
    let outer = b.pool.counters.last().copied().filter(|counter| counter.value.ty == ty && dice.chance(40));
    let constant = b.features.has(Trait::ConstantTrips) || dice.chance(20);
    let (bound, greatest) = match outer {
        Some(outer) => (outer.value, outer.greatest),
        None if constant => {
            let trips: u64 = dice.pick(if on_arrays { &[4, 8, 5, 6] } else { &[2, 3, 4, 1, 2, 3, 4, 6, 20] });
            (b.int(ty, trips.into()), trips)
        }
        None if b.features.profile == Profile::Loop && dice.chance(20) => (operands::parameter(b, ty), UNBOUNDED),
        None => {
            let any = operands::parameter(b, ty);
            let mask = if on_arrays { 7u64 } else { dice.pick(&[3, 3, 7]) };
            (b.exact_with(BinaryOp::And, any, mask.into()), mask)
        }
    };
    let zero = b.int(ty, 0);
    let may_be_empty = outer.is_some() || !constant;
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

fn continues(b: &mut Builder, count: Count, counter: Val) -> Val {
    b.emit(Op::ICmp(count.predicate, NO_FLAGS), Ty::BOOL, &[counter, count.end])
}

fn advance(b: &mut Builder, count: Count, counter: Val) -> Val {
    let allowed = if count.step > 0 { Flags::NSW | Flags::NUW } else { Flags::NSW };
    let step = b.int(counter.ty, count.step);
    b.emit(Op::Binary(BinaryOp::Add, some_flags(b.dice, allowed, 55)), counter.ty, &[counter, step])
}

fn exit_unless(b: &mut Builder, condition: Val, result: Val, exit: &mut Exit) {
    let rest = b.new_block();
    exit.results.push((b.block, result));
    b.fork(condition, rest, exit.block);
    b.enter(rest);
}

/// Returns the next value of `total`.
fn loop_body(b: &mut Builder, total: Val, size: u32, exit: &mut Exit) -> Val {
    let has = |member| b.features.has(member);
    let fills = has(Trait::FillLoops);
    let on_arrays = has(Trait::ArrayLoops);
    let idle = has(Trait::IdleLoops);
    if has(Trait::InvariantExits) {
        let stays = operands::parameter(b, Ty::BOOL);
        let result = operands::parameter(b, total.ty);
        exit_unless(b, stays, result, exit);
    }
    if fills || on_arrays {
        return array_body(b, total, size);
    }
    if !idle && b.dice.chance(25) {
        let counter = innermost_counter(b).value;
        let stays = match b.dice.below(3) {
            0 => comparisons::test_of(b, counter),
            1 if !total.ty.is_vector() => comparisons::test_of(b, total),
            _ => b.value(Ty::BOOL, 2),
        };
        let result = if b.dice.chance(60) { total } else { operands::value_or_constant(b, total.ty, 0) };
        exit_unless(b, stays, result, exit);
    }
    let for_effects = match b.features.profile {
        Profile::Alias => size * 3 / 4,
        _ if !idle && b.dice.chance(45) => b.dice.between(1, size),
        _ => 0,
    };
    b.effects(for_effects);
    accumulate(b, total, size - for_effects)
}

fn innermost_counter(b: &Builder) -> Bounded {
    *b.pool.counters.last().expect("a loop's body is built with its counter in scope")
}

fn accumulate(b: &mut Builder, total: Val, size: u32) -> Val {
    let counter = innermost_counter(b).value;
    let ty = total.ty;
    let term = match b.dice.below(10) {
        0 | 1 if ty.is_int() && !ty.is_vector() => {
            let derived = if size > 1 { variants::value_from(b, counter) } else { counter };
            b.resize(derived, ty, operators::extension(b))
        }
        2 | 3 if size >= 3 && b.pool.counters.len() < 2 => counted_loop(b, ty, size),
        4 if size <= 2 => return variants::value_from(b, total),
        _ => b.value(ty, size),
    };
    if !b.features.has(Trait::InvariantWork) {
        return reduce_into(b, total, term);
    }
    let parameter = operands::parameter(b, ty);
    let invariant = variants::value_from(b, parameter);
    let term = operators::combine(b, term, invariant);
    reduce_into(b, total, term)
}

fn reduce_into(b: &mut Builder, total: Val, term: Val) -> Val {
    let ty = total.ty;
    match b.dice.below(10) {
        0 => {
            let replaces = comparisons::compare(b, term, total);
            b.select(replaces, term, total)
        }
        1 if ty.is_int() => {
            b.intrinsic(b.dice.pick(&[Intrinsic::SMax, Intrinsic::UMin, Intrinsic::UMax]), ty, &[total, term])
        }
        2..=5 if ty.is_int() => b.binary(BinaryOp::Add, total, term),
        _ => operators::combine(b, total, term),
    }
}

/// Fills, copies, maps or sums an array.
fn array_body(b: &mut Builder, total: Val, size: u32) -> Val {
    let only_moves = b.features.has(Trait::FillLoops);
    let counter = innermost_counter(b);
    let sums = !only_moves && total.ty.fills_bytes() && b.dice.chance(50);
    let ty = if sums { total.ty } else { types::stored_type(b).element() };
    // The arrays are made outside the loop: a new local one would be initialized inside it.
    let bytes = b.stride(ty) * (counter.greatest + 1);
    let source = allocation::outer_place(b, bytes);
    let target = arguments::object(b, bytes);
    let mut value = if only_moves && b.dice.chance(70) {
        match ty {
            Ty::BYTE => operands::parameter(b, ty),
            _ if ty.is_int() => b.int(ty, b.dice.pick(&[0, -1, 0x0101_0101_0101_0101, 1])),
            _ => constants::any(b, ty),
        }
    } else {
        let place = offsets::indexed(b, source, ty, counter);
        access::load(b, ty, place)
    };
    for _ in 0..if only_moves { 0 } else { size.min(b.dice.between(1, 2)) } {
        value = variants::value_from(b, value);
    }
    if sums {
        return reduce_into(b, total, value);
    }
    let target = if !only_moves && source.writable && b.dice.chance(60) { source } else { target };
    let place = offsets::indexed(b, target, ty, counter);
    access::store(b, value, place);
    total
}

/// Asks for a narrow vectorization or a short unrolling, which cost models refuse for loops as small as these.
fn request_transformation(b: &mut Builder, back_edge: Val) {
    const NUMBER: Ty = Ty::int(32);
    let requests: &[(&str, Ty, i128)] = match () {
        () if b.features.has(Trait::ArrayLoops) && b.dice.chance(85) => {
            &[("vectorize.enable", Ty::BOOL, 1), ("vectorize.width", NUMBER, 2), ("interleave.count", NUMBER, 1)]
        }
        () if b.dice.chance(15) => &[("unroll.count", NUMBER, 2)],
        () => return,
    };
    let mut operands = Vec::new();
    for &(name, ty, number) in requests {
        let number = Metadata::Const(b.int_id(ty, number));
        let request = b.tuple(vec![Metadata::String(format!("llvm.loop.{name}").into()), number]);
        operands.push(Metadata::Node(request));
    }
    let node = b.distinct_tuple(operands);
    b.attach(back_edge, MetadataKind::Loop, node);
}
