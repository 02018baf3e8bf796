//! What is promised on entry to a function, and what is checked as it ends.

use super::{Awaited, Marked, Promise, Promises, exploited};
use crate::contract::{ALL_BYTES, Contract, ParamContract, Powers};
use crate::semantics::context::Context;
use crate::semantics::memory::{Content, Entry, Exposure, Havoc, Left, Location, Memory, Outer, Span, Storage};
use crate::term::{FALSE, Input, Key, TRUE, Term};
use crate::value::{Scalar, Value};
use crate::world::block;
use crate::{Approximation, Side};
use gepard_ir::{AttributeKind, Feature, GlobalId, Type};
use std::ops::Range;

/// `initializes` is followed for this many bytes of a parameter.
const MAX_INITIALIZED: i64 = 256;

/// How a function ended.
pub struct Ending<'e> {
    pub params: &'e [Value],
    pub result: Value,
    pub returns: Term,
    pub unwinds: Term,
    /// The exceptions, each with its guard.
    pub thrown: Vec<(Term, Scalar)>,
}

/// A write that the function made where `guard` holds.
#[derive(Clone, Copy)]
pub struct PastWrite {
    pub guard: Term,
    pub pointer: Scalar,
    pub size: Term,
}

impl<'w> Promises<'w> {
    fn new_mark(&mut self, cx: &Context) -> u64 {
        self.marks_used += 1;
        cx.world.marks.borrow_mut().single(self.marks_used)
    }

    /// Starts to watch a function, and marks its parameters.
    pub fn enter(
        &mut self,
        cx: &mut Context<'w>,
        memory: &Memory,
        id: GlobalId,
        contract: Contract,
        off_limits: Range<usize>,
        values: &mut [Value],
    ) {
        let function = cx.module.globals[id].function().expect("only functions are entered");
        let tells_arguments = [contract.effects.other, contract.effects.errno] != [contract.effects.argument; 2];
        let argument_mark = tells_arguments.then(|| self.new_mark(cx));
        let mut params = Vec::new();
        for (index, (value, promised)) in values.iter_mut().zip(&contract.params).enumerate() {
            let is_pointer = matches!(value[..], [only] if only.is_pointer());
            let own_mark = (is_pointer && promised.is_restricted()).then(|| self.new_mark(cx));
            let marks = cx.world.marks.borrow_mut().union(own_mark.unwrap_or(0), argument_mark.unwrap_or(0));
            let is_member = !matches!(cx.module.types[function.params[index].ty], Type::Ptr(_));
            for pointer in value.iter_mut().filter(|scalar| scalar.is_pointer() && marks != 0) {
                // A proof must hold whether or not such a pointer counts as an argument.
                let is_unmarked =
                    if is_member { cx.world.input(Input::CallerExploits(Key::of("members")), 1, &[]) } else { FALSE };
                cx.doubt(cx.g.bool(is_member), Approximation::MemberAsArgument);
                *pointer = Scalar::select(cx.g, is_unmarked, *pointer, memory.marked(*pointer, marks));
            }
            if let Some(mark) = own_mark.or(argument_mark).filter(|_| is_pointer) {
                let secret = self.running.is_empty().then(|| secret_of(cx, function, index, promised));
                params.push(Marked { secret, ..self.watch(cx, index, promised, value, mark) });
            }
        }
        let is_lasting = !cx.has(Feature::DereferenceableAtPoint) && !self.running.is_empty();
        let claimed = function
            .params
            .iter()
            .zip(&*values)
            .filter(|(param, _)| is_lasting && param.attributes.has(AttributeKind::Dereferenceable));
        let pinned = claimed.map(|(_, value)| memory.resolve(cx.facts(), cx.world.settle(value)[0]).block).collect();
        self.running.push(Promise {
            pinned,
            id,
            function,
            site: cx.point.site,
            contract,
            argument_mark,
            params,
            first_local: memory.locals.len(),
            first_write: memory.log.len(),
            off_limits,
        });
    }

    fn watch(&self, cx: &mut Context, index: usize, contract: &ParamContract, value: &Value, mark: u64) -> Marked {
        let ranges = &contract.initializes;
        let key = Key(index as u64).then(self.running.len().min(1) as u64);
        if ranges.iter().any(|&(low, high)| contract.by_value.is_some() || high.saturating_sub(low) > MAX_INITIALIZED) {
            cx.unchecked(key.named(&format!("{ranges:?}")), Approximation::LongInitializes);
            cx.ledger.note_lasting_promise(Approximation::LongInitializes);
        }
        let offsets = ranges.iter().flat_map(|&(low, high)| low..high.min(low.saturating_add(MAX_INITIALIZED)));
        Marked {
            mark,
            index,
            key,
            contract: contract.clone(),
            pointer: cx.world.settle(value)[0],
            awaited: offsets.map(|offset| Awaited { offset, is_written: FALSE }).collect(),
            kept: FALSE,
            kept_to_write: FALSE,
            is_numbered: FALSE,
            written_by: Vec::new(),
            secret: None,
        }
    }

    /// Checks how the current function ended, and leaves the guard where it returned. Returns its result.
    pub fn leave(&mut self, cx: &mut Context, memory: &mut Memory, ending: Ending, writes: &[PastWrite]) -> Value {
        let (g, Ending { params, mut result, returns, unwinds, thrown }) = (cx.g, ending);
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
            param.check_no_copy_is_left(cx, memory, &promise, &cx.world.settle(&result));
            param.check_not_thrown(cx, memory, &thrown);
            cx.set_guard(returns);
            param.discard_unwritten(cx, memory);
            for pointer in result.iter_mut().filter(|scalar| scalar.is_pointer()) {
                *pointer = param.as_returned(cx, memory, &promise, *pointer);
            }
        }
        cx.set_guard(returns);
        cx.ub(g.bool(promise.contract.no_return), "a noreturn function returns");
        let returned = promise.contract.params.iter().position(|param| param.returned).and_then(|it| params.get(it));
        if returned.is_some_and(|param| param.len() != result.len()) {
            cx.unchecked(Key::default(), Approximation::RegroupedResult);
        } else if let Some(param) = returned {
            let given = result.clone();
            let is_other = |(a, b): (&Scalar, &Scalar)| {
                a.is_pointer() && a.poison != TRUE && memory.same_block(a.block, b.block) != TRUE
            };
            if cx.guard() != FALSE && !memory.is_segment && given.iter().zip(param).any(is_other) {
                cx.unmodelled(Key::of("provenance"), Approximation::RegroupedResult);
            }
            poison_unless_equal(memory, &mut result, param);
            // A caller may take the result for the argument, even if its IR does not use it.
            let differs = |((old, new), param): ((&Scalar, &Scalar), &Scalar)| {
                let is_loose = g.any([old.poison, param.poison, cx.world.may_hold_undef(&[*old, *param])]);
                g.and(new.poison, g.not(is_loose))
            };
            let differs = g.any(given.iter().zip(&result).zip(param).map(differs));
            exploited(cx, differs, Key::of("returned"), "a function does not return its `returned` parameter");
        }
        if promise.contract.allocates {
            self.note_noalias_result(cx, memory, &result, &promise);
        }
        result
    }

    /// The result must be null, or a new object that the function kept to itself.
    fn note_noalias_result(&self, cx: &mut Context, memory: &mut Memory, result: &[Scalar], promise: &Promise) {
        let (g, is_root) = (cx.g, self.running.is_empty());
        if is_root {
            memory.spread_escapes(cx.guard(), cx.facts(), &[]);
        }
        let is_old = |leaf| match memory.local(leaf) {
            Some(local) if local.storage == Storage::Heap => g.or(local.escaped, promise.is_outside(memory, leaf)),
            Some(_) => promise.is_outside(memory, leaf),
            None => g.not(g.eq_int(leaf, block::NONE)),
        };
        let old =
            g.any(result.iter().map(|pointer| g.and(g.not(pointer.poison), memory.by_block(pointer.block, is_old))));
        if is_root {
            return exploited(cx, old, Key::of("noalias"), "a noalias result is not a new object of its own");
        }
        cx.doubt(old, Approximation::NoaliasResult);
        if cx.here(old) != FALSE || memory.holds_local_pointers() {
            cx.unmodelled(Key::default(), Approximation::NoaliasResult);
        }
    }
}

/// What the target promises not to see of a parameter of the function under test, and the source does not.
fn secret_of(cx: &Context, function: &gepard_ir::Function, index: usize, own: &ParamContract) -> Powers {
    // The earlier calls of a sequence have no caller either.
    let is_tested = cx.world.pair.function(cx.side).is_some_and(|it| std::ptr::eq(it, function));
    let Some(source) = cx.world.pair.function(Side::Source).filter(|_| is_tested) else { return Powers::empty() };
    let seen = |param: &ParamContract| Powers::of_captures(param.captures, Powers::SEE_NULL);
    let secret = seen(&Contract::new(None, Some(source), index + 1).params[index]) - seen(own);
    let claims = &source.params[index].attributes;
    // Whether such a pointer is null tells nothing of where its object is.
    let is_plain = claims.has(AttributeKind::NonNull) || claims.has(AttributeKind::Dereferenceable);
    secret - Powers::SEE_NULL.when(is_plain)
}

/// What `returned` does to a result.
pub fn poison_unless_equal(memory: &Memory, result: &mut [Scalar], param: &[Scalar]) {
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
        self.expire_callee_writes(cx, memory, dead, bytes);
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

    fn expire_callee_writes(&self, cx: &Context, memory: &mut Memory, dead: Term, bytes: u64) {
        let (g, pointer) = (cx.g, memory.resolve(cx.facts(), self.pointer));
        let span = match bytes {
            ALL_BYTES => {
                let at = Location { block: pointer.block, offset: cx.world.word(0) };
                Span { applies: TRUE, at, size: g.ones(cx.world.pair.pointer_bits) }
            }
            _ => Span { applies: TRUE, at: pointer.into(), size: cx.world.word(bytes) },
        };
        let exposure =
            |(local, writable)| Exposure { local, readable: FALSE, writable, nameable: FALSE, is_read_only: FALSE };
        let locals: Vec<Exposure> = memory.locals_in(pointer.block).into_iter().map(exposure).collect();
        for &(guard, token) in self.written_by.iter().filter(|(guard, _)| g.and(*guard, dead) != FALSE) {
            memory.log.push(Entry::Havoc(Havoc {
                guard: g.and(guard, dead),
                token,
                outer: Outer::only(vec![pointer.block]),
                locals: locals.clone(),
                left: Left::Poison(span),
                partial: true,
                is_event: false,
            }));
        }
    }

    /// A byte of `initializes` that was not written is undef afterwards.
    fn discard_unwritten(&self, cx: &Context, memory: &mut Memory) {
        for byte in &self.awaited {
            let at = memory.shifted(memory.resolve(cx.facts(), self.pointer).into(), byte.offset as u64);
            memory.put_where(cx, cx.g.not(byte.is_written), at, cx.world.word(1), Content::Uninitialized);
        }
    }
}
