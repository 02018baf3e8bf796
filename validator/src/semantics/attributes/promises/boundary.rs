//! What is promised on entry to a function, and what is checked as it ends.

use super::{Awaited, Marked, Promise, Promises};
use crate::semantics::attributes::contract::{ALL_BYTES, Contract, ParamContract};
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::{Content, Location, Memory, Storage};
use crate::term::{FALSE, Key, Term};
use crate::value::{Scalar, Value, origin};
use crate::world::block;
use crate::{Approximation, Side};
use gepard_ir::{AttributeKind, Captured, GlobalId};

/// `initializes` is followed for this many bytes of a parameter.
const MAX_INITIALIZED: i64 = 256;

/// How a function ended.
pub struct Ending<'e> {
    pub params: &'e [Value],
    pub result: Value,
    pub returns: Term,
    pub unwinds: Term,
}

/// A write that the function made where `guard` holds.
#[derive(Clone, Copy)]
pub struct PastWrite {
    pub guard: Term,
    pub pointer: Scalar,
    pub size: Term,
}

impl<'w> Promises<'w> {
    fn new_mark(&mut self, cx: &Context) -> Exec<u64> {
        if self.marks_used == origin::FIRST_CAST_BIT {
            return cx.unsupported("so many pointer parameters with promises");
        }
        self.marks_used += 1;
        Ok(1 << (self.marks_used - 1))
    }

    /// Starts to watch a function, and marks its parameters.
    pub fn enter(
        &mut self,
        cx: &mut Context<'w>,
        memory: &Memory,
        id: GlobalId,
        contract: Contract,
        values: &mut [Value],
    ) -> Exec<()> {
        let function = cx.module.globals[id].function().expect("only functions are entered");
        let tells_arguments = contract.effects.argument != contract.effects.other;
        let argument_mark = tells_arguments.then(|| self.new_mark(cx)).transpose()?;
        let mut params = Vec::new();
        for (index, (value, promised)) in values.iter_mut().zip(&contract.params).enumerate() {
            let mut marks = argument_mark.unwrap_or(0);
            if matches!(value[..], [only] if only.is_pointer()) && promised.is_restricted() {
                let param = self.watch(cx, index, promised, value)?;
                marks |= param.mark;
                params.push(param);
            }
            for pointer in value.iter_mut().filter(|scalar| scalar.is_pointer() && marks != 0) {
                *pointer = memory.marked(*pointer, marks);
            }
        }
        let (site, first_local) = (cx.point.site, memory.locals.len());
        self.running.push(Promise { id, function, site, contract, argument_mark, params, first_local });
        Ok(())
    }

    fn watch(&mut self, cx: &mut Context, index: usize, contract: &ParamContract, value: &Value) -> Exec<Marked> {
        let (mark, ranges) = (self.new_mark(cx)?, &contract.initializes);
        let key = Key(index as u64).then(self.running.len().min(1) as u64);
        if ranges.iter().any(|&(low, high)| high.saturating_sub(low) > MAX_INITIALIZED) {
            cx.unchecked(key.named(&format!("{ranges:?}")), Approximation::LongInitializes);
        }
        let offsets = ranges.iter().flat_map(|&(low, high)| low..high.min(low.saturating_add(MAX_INITIALIZED)));
        Ok(Marked {
            mark,
            index,
            key,
            contract: contract.clone(),
            pointer: cx.world.settle(value)[0],
            awaited: offsets.map(|offset| Awaited { offset, is_written: FALSE }).collect(),
            stored_at: Vec::new(),
            leaks: Vec::new(),
            is_carried: false,
        })
    }

    /// Checks how the current function ended, and leaves the guard where it returned. Returns its result.
    pub fn leave(&mut self, cx: &mut Context, memory: &mut Memory, ending: Ending, writes: &[PastWrite]) -> Value {
        let (g, Ending { params, mut result, returns, unwinds }) = (cx.g, ending);
        let promise = self.running.pop().expect("it was entered");
        cx.set_guard(unwinds);
        cx.ub(g.bool(promise.contract.no_unwind), "a nounwind function unwinds");
        for param in &promise.params {
            cx.set_guard(g.or(returns, unwinds));
            let ParamContract { dead_on_return, dead_on_unwind, .. } = param.contract;
            if dead_on_return == dead_on_unwind {
                param.expire(cx, memory, writes, g.or(returns, unwinds), dead_on_return);
            } else {
                param.expire(cx, memory, writes, returns, dead_on_return);
                param.expire(cx, memory, writes, unwinds, dead_on_unwind);
            }
            param.check_no_copy_is_left(cx, memory);
            cx.set_guard(returns);
            param.discard_unwritten(cx, memory);
            for pointer in result.iter_mut().filter(|scalar| scalar.is_pointer()) {
                *pointer = param.as_returned(cx, memory, *pointer);
            }
        }
        cx.set_guard(returns);
        cx.ub(g.bool(promise.contract.no_return), "a noreturn function returns");
        let returned = promise.contract.params.iter().position(|param| param.returned).and_then(|it| params.get(it));
        if let Some(param) = returned.filter(|param| param.len() == result.len()) {
            poison_unless_equal(memory, &mut result, param);
        }
        if promise.function.ret_attributes.has(AttributeKind::NoAlias) {
            self.note_noalias_result(cx, memory, &result, &promise);
        }
        result
    }

    /// Nothing is left to check if the function under test returns null or a new object that it kept to itself.
    fn note_noalias_result(&self, cx: &mut Context, memory: &mut Memory, result: &[Scalar], promise: &Promise) {
        let (g, is_root) = (cx.g, self.running.is_empty());
        if is_root {
            memory.spread_escapes(cx.guard(), cx.facts(), &[]);
        }
        let is_old = |leaf| match memory.local(leaf) {
            Some(local) if local.storage == Storage::Heap => g.or(local.escaped, promise.is_outside(memory, leaf)),
            _ => g.not(g.eq_int(leaf, block::NONE)),
        };
        let old = g.any(result.iter().map(|pointer| memory.by_block(pointer.block, is_old)));
        if !is_root {
            cx.doubt(old, Approximation::NoaliasResult);
        }
        if cx.here(old) != FALSE || (!is_root && memory.holds_local_pointers()) {
            cx.unmodelled(Key(is_root.into()), Approximation::NoaliasResult);
        }
    }
}

/// What `returned` does to a result.
fn poison_unless_equal(memory: &Memory, result: &mut [Scalar], param: &[Scalar]) {
    let g = memory.g();
    let bits = |scalar: Scalar| if scalar.is_pointer() { memory.address(scalar) } else { scalar.bits };
    for (scalar, &expected) in result.iter_mut().zip(param) {
        // An undef argument is whatever is returned.
        let differs = g.and(g.ne(bits(*scalar), bits(expected)), g.not(memory.world.surely_varies(expected.bits)));
        *scalar = scalar.or_poison(g, g.or(expected.poison, differs));
    }
}

impl Marked {
    /// Where `dead` holds, poisons what was written through the parameter to the first `bytes` behind it.
    fn expire(&self, cx: &Context, memory: &mut Memory, writes: &[PastWrite], dead: Term, bytes: u64) {
        if dead == FALSE || bytes == 0 {
            return;
        }
        let g = cx.g;
        for &PastWrite { guard, pointer, size } in writes {
            let through = g.all([dead, guard, memory.carries(pointer, self.mark)]);
            if bytes == ALL_BYTES {
                memory.put_where(cx, through, pointer.into(), size, memory.poison_fill());
                continue;
            }
            let first = memory.resolve(cx.facts(), self.pointer).bits;
            // No object is longer.
            let length = cx.world.word(bytes.min((1 << (cx.world.pair.index_bits - 1)) - 1));
            // The parameter may point outside its object, so the two ranges are compared by their distance.
            let (late, early) = (g.sub(pointer.bits, first), g.sub(first, pointer.bits));
            let starts_inside = g.ult(late, length);
            let overlaps = g.or(starts_inside, g.ult(early, size));
            let least = |a: Term, b: Term| g.ite(g.ult(a, b), a, b);
            let count = g.ite(starts_inside, least(size, g.sub(length, late)), least(length, g.sub(size, early)));
            let at = Location { block: pointer.block, offset: g.ite(starts_inside, pointer.bits, first) };
            memory.put_where(cx, g.and(through, overlaps), at, count, memory.poison_fill());
        }
    }

    fn check_no_copy_is_left(&self, cx: &mut Context, memory: &Memory) {
        for &at in &self.stored_at {
            let byte = memory.reader(cx.facts(), cx.point.site).bytes(at, 1)[0];
            let is_left = cx.g.and(memory.carries(byte, self.mark), memory.outer(at.block));
            cx.ub(is_left, "a pointer that may not be captured is left in memory");
        }
    }

    /// A byte of `initializes` that was not written is undef afterwards.
    fn discard_unwritten(&self, cx: &Context, memory: &mut Memory) {
        for byte in &self.awaited {
            let at = memory.shifted(memory.resolve(cx.facts(), self.pointer).into(), byte.offset as u64);
            memory.put_where(cx, cx.g.not(byte.is_written), at, cx.world.word(1), Content::Uninitialized);
        }
    }

    /// What is left of a returned pointer that may be based on the parameter.
    fn as_returned(&self, cx: &mut Context, memory: &Memory, pointer: Scalar) -> Scalar {
        let (based, allowed) = (memory.carries(pointer, self.mark), self.contract.captures_in_result);
        if !allowed.contains(Captured::ADDRESS) {
            // That may as well be UB, which LLVM relies on when it infers `noundef`.
            if cx.side == Side::Source {
                cx.doubt(based, Approximation::ReturnedUncaptured);
            }
            return pointer.or_poison(cx.g, based);
        }
        if !allowed.contains(Captured::READ_PROVENANCE) {
            let bare = cx.world.pointer(block::NONE, memory.address(pointer), pointer.poison);
            return Scalar::select(cx.g, based, bare, pointer);
        }
        if allowed != Captured::all() && based != FALSE {
            cx.unmodelled(self.key, Approximation::ReadOnlyResult);
        }
        pointer
    }
}
