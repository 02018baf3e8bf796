//! One call to unknown code, from its arguments to its result.

use super::reach::{discard_initialized, doubt_replaceable_slots, let_callee_act, reach};
use super::record::{Argument, CallRecord, Callee};
use super::{Calls, EXCEPTION, FIRST_PURE_TOKEN, Invocation, TOKEN_BITS, Thrown, any_size, check_segment_allocation};
use crate::Approximation;
use crate::semantics::access::{Granted, Monitor, Range};
use crate::semantics::attributes::abi::CallAbi;
use crate::semantics::attributes::aliasing::{Tags, UnknownAccess};
use crate::semantics::attributes::contract::{Breach, Contract, Passed};
use crate::semantics::compare::Comparison;
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::{Content, Exposure, Memory, Name, Reach, Request, Storage};
use crate::term::{FALSE, Input, Key, Part, Site, TRUE, Term};
use crate::value::{Leaf, Scalar, Value, origin};
use crate::world::block;
use gepard_ir::{Captured, ModRef, TypeId};

const MAX_BY_VALUE_BYTES: u64 = 4096;

/// The promises of its contract that a callee may break. An event that is no call keeps them all.
#[derive(Clone, Copy, Default)]
pub(super) struct Breakable {
    pub will_return: bool,
    pub no_unwind: bool,
}

pub struct UnknownCall {
    name: String,
    callee: Callee,
    contract: Contract,
    /// `None` if it has no result.
    ty: Option<TypeId>,
    args: Vec<Argument>,
    /// It stands for what other threads do, to which this one's promises do not apply.
    pub is_other_thread: bool,
    pub(super) breakable: Breakable,
    pub(super) abi: CallAbi,
    pub(super) is_tail: bool,
    pub(super) tags: Tags,
    /// The result is null or has this many bytes.
    pub(super) result_size: Option<Term>,
}

impl UnknownCall {
    pub(super) fn new(name: String, callee: Callee, contract: Contract) -> Self {
        Self {
            name,
            callee,
            contract,
            ty: None,
            args: Vec::new(),
            is_other_thread: false,
            breakable: Breakable::default(),
            abi: CallAbi::default(),
            is_tail: false,
            tags: Tags::default(),
            result_size: None,
        }
    }

    /// An event that is no call. Two are the same if their names and details are.
    pub fn special(name: &str, details: &str, contract: Contract) -> Self {
        Self::new(name.to_owned(), Callee::Special(Key::of(name).named(details)), contract)
    }

    pub fn returning(self, ty: TypeId) -> Self {
        Self { ty: Some(ty), ..self }
    }

    pub fn push(&mut self, value: Value, leaves: &[Leaf]) {
        self.args.push(Argument { value, leaves: leaves.to_vec(), by_value: false });
    }

    pub fn push_scalar(&mut self, scalar: Scalar, leaf: Leaf) {
        self.push([scalar].into(), &[leaf]);
    }

    pub fn push_arguments(&mut self, cx: &Context, invocation: &Invocation) -> Exec<()> {
        for (value, &ty) in invocation.args.iter().zip(invocation.types) {
            self.push(value.clone(), &cx.shape(ty)?.leaves);
        }
        Ok(())
    }

    /// Replaces each `byval` pointer by the bytes behind it. Returns the blocks that they were in.
    fn copy_by_value(&mut self, cx: &mut Context, monitor: &mut Monitor) -> Exec<Vec<Term>> {
        let (g, mut copied) = (cx.g, Vec::new());
        for (index, (arg, param)) in (0..).zip(self.args.iter_mut().zip(&self.contract.params)) {
            let Some(ty) = param.by_value else { continue };
            let size = cx.module.layout.store_size(&cx.module.types, ty).unwrap_or(0);
            if size > MAX_BY_VALUE_BYTES {
                return cx.unsupported(format!("a byval argument of more than {MAX_BY_VALUE_BYTES} bytes"));
            }
            let range = Range::unaligned(cx.world.word(size), ModRef::READ, self.tags);
            let Granted { at, is_unreadable } = monitor.access(cx, arg.value[0], range);
            let poison = g.sext(is_unreadable, cx.world.pair.poison_bits);
            let bytes = if size == 0 { Vec::new() } else { monitor.memory.reader_for(cx, index).bytes(at, size) };
            let value = bytes.into_iter().map(|byte| byte.or_poison(g, poison)).collect();
            *arg = Argument { value, leaves: Vec::new(), by_value: true };
            copied.push(at.block);
        }
        Ok(copied)
    }

    fn passed_pointers(&self, cx: &Context, monitor: &Monitor) -> Exec<Vec<Passed>> {
        let (g, memory) = (cx.g, &monitor.memory);
        let mut passed = Vec::new();
        for (index, arg) in self.args.iter().enumerate().filter(|(_, arg)| !arg.by_value) {
            for pointer in cx.world.settle(&arg.value).into_iter().filter(|scalar| scalar.is_pointer()) {
                monitor.refuse_argument_list(cx, pointer.block)?;
                let pointer = memory.resolve(cx.facts(), pointer);
                // Nothing can be done with a poison pointer.
                let is_void = g.and(pointer.poison, g.not(memory.outer(pointer.block)));
                let block = g.ite(is_void, cx.world.block(block::NONE), pointer.block);
                passed.push(Passed { index, pointer: Scalar { block, ..pointer } });
            }
        }
        Ok(passed)
    }

    fn check_promises(&self, cx: &mut Context, monitor: &mut Monitor, token: Term, passed: &[Passed], reach: &Reach) {
        let (g, contract) = (cx.g, &self.contract);
        let Monitor { memory, promises, aliasing, .. } = monitor;
        promises.check_callee(cx, memory, token, contract, passed);
        aliasing.check_callee(cx, memory, promises, UnknownAccess { token, contract, tags: self.tags, passed, reach });
        for &Passed { index, pointer } in passed {
            if (contract.params[index].captures | contract.params[index].captures_in_result)
                .intersects(Captured::PROVENANCE)
            {
                promises.note_leak(cx, memory, pointer, None);
            }
        }
        if self.is_tail && promises.depth() == 1 {
            let slots = reach.locals.iter().filter(|exposure| memory.locals[exposure.local].storage != Storage::Heap);
            let reachable = g.any(slots.map(|exposure| g.or(exposure.readable, exposure.writable)));
            let accesses = cx.world.input(Input::CallBreaks(Breach::UsesCallersStack as u8), 1, &[token]);
            cx.ub(g.and(reachable, accesses), "a tail call accesses its caller's stack");
        }
    }

    fn result(
        &self,
        cx: &mut Context,
        memory: &mut Memory,
        leaves: &[Leaf],
        token: Term,
        exposed: &[Exposure],
    ) -> Exec<Value> {
        let (g, world) = (cx.g, cx.world);
        let input = |(scalar, &leaf): (u32, &Leaf)| {
            let parts = |part: Part| Input::CallResult { scalar, part };
            let input = memory.input(leaf, parts, &[token]);
            if !leaf.is_pointer() {
                return input;
            }
            let block = memory.import(exposed, || world.input(parts(Part::Local), block::BITS, &[token]), input.block);
            Scalar { block, origin: g.int(origin::BITS, origin::UNKNOWN), ..input }
        };
        let mut value: Value = (0..).zip(leaves).map(input).collect();
        if leaves != [Leaf::Pointer] {
            if self.contract.allocates || self.result_size.is_some() {
                cx.unchecked(Key::of(&self.name), Approximation::AllocationInOtherSpace);
            }
        } else if self.contract.allocates && memory.is_segment {
            check_segment_allocation(cx)?;
        } else if self.contract.allocates {
            value[0] = self.allocate(cx, memory, token, value[0]);
        } else if let Some(size) = self.result_size {
            let fine = g.or(memory.is_null(value[0]), memory.is_dereferenceable(cx, value[0], size));
            cx.ub(g.or(value[0].poison, g.not(fine)), "a result is smaller than allocsize claims");
        }
        Ok(value)
    }

    /// A new object in place of `result`, or null if that has none.
    fn allocate(&self, cx: &mut Context, memory: &mut Memory, token: Term, result: Scalar) -> Scalar {
        let size = self.result_size.unwrap_or_else(|| any_size(cx, token));
        let succeeds = cx.g.not(memory.is_block(result.block, block::NONE));
        let name = &Name::Described(format!("result of {}", self.name));
        let fresh = memory.create(cx, Request { name, storage: Storage::Heap, size, align: 1, space: 0 }, succeeds);
        memory.place_by_callee(fresh.block, token);
        memory.put(cx, fresh.into(), size, Content::Foreign(token));
        Scalar { poison: result.poison, ..Scalar::select(cx.g, succeeds, fresh, memory.zero(Leaf::Pointer)) }
    }
}

impl Calls<'_> {
    pub fn call(&mut self, cx: &mut Context, monitor: &mut Monitor, mut call: UnknownCall) -> Exec<Value> {
        call.contract.params.truncate(call.args.len());
        let copied = call.copy_by_value(cx, monitor)?;
        let passed = call.passed_pointers(cx, monitor)?;
        doubt_replaceable_slots(cx, monitor, &call.contract, &passed);
        discard_initialized(cx, &mut monitor.memory, &call.contract, &passed);
        let reach = reach(cx, monitor, &call.contract, &passed, &copied);
        let token = self.record(cx, monitor, &call, &passed, &reach);
        if !call.is_other_thread {
            call.check_promises(cx, monitor, token, &passed, &reach);
        }
        let_callee_act(cx, monitor, &call.contract, token, &reach);
        self.end_call(cx, monitor, &call, token);

        let Some(ty) = call.ty else { return Ok(Value::new()) };
        let shape = cx.shape(ty)?;
        let returned = call.contract.params.iter().position(|param| param.returned && param.by_value.is_none());
        match returned.map(|index| &call.args[index].value).filter(|value| value.len() == shape.leaves.len()) {
            Some(value) => Ok(value.clone()),
            None => call.result(cx, &mut monitor.memory, &shape.leaves, token, &reach.locals),
        }
    }

    /// Returns the call's token.
    fn record(
        &mut self,
        cx: &mut Context,
        monitor: &Monitor,
        call: &UnknownCall,
        passed: &[Passed],
        reach: &Reach,
    ) -> Term {
        let (g, memory) = (cx.g, &monitor.memory);
        let index = cx.facts().select(g, self.event_count);
        let mut record = CallRecord {
            site: cx.point.site,
            name: call.name.clone(),
            guard: cx.guard(),
            ub_before: cx.ledger.ub,
            is_event: call.contract.has_side_effects(),
            index,
            token: index,
            callee: call.callee,
            abi: call.abi.clone(),
            args: call.args.clone(),
            passed: passed.to_vec(),
            view: memory.view(reach.read.clone(), reach.locals.clone()),
            contract: call.contract.clone(),
            is_bound: monitor.promises.bind_callees(),
            callers: monitor.promises.running().collect(),
            allocations: memory.locals.len(),
        };
        if record.is_event {
            self.event_count = g.ite(cx.guard(), g.add(index, g.int(TOKEN_BITS, 1)), self.event_count);
            let effects = call.contract.effects;
            if !(effects.inaccessible | effects.other | effects.errno).contains(ModRef::READ) {
                cx.doubt(TRUE, Approximation::WriteOnlyCall);
            }
        } else {
            record.token = self.pure_token(cx, memory, &record);
        }
        // Comparing calls takes time in proportion to what came before.
        cx.steps += (self.records.len() + memory.log.len()) as u64 / 4;
        let token = record.token;
        self.records.push(record);
        token
    }

    /// A call without side effects does what an earlier one did, in either run, whose inputs refine its own.
    fn pure_token(&self, cx: &Context, memory: &Memory, record: &CallRecord) -> Term {
        let g = cx.g;
        let own: Vec<&CallRecord> = self.records.iter().filter(|earlier| !earlier.is_event).collect();
        let within = Comparison { before: memory, after: memory, is_entrywise: false };
        let answered = self.answers.iter().flat_map(|answers| {
            let across = Comparison { after: &answers.memory, ..within };
            // The call in the same place in the order is the likeliest.
            let (before, from) = answers.calls.split_at(own.len().min(answers.calls.len()));
            let trusted = from.iter().chain(before).filter(|earlier| record.contract.implies(&earlier.contract));
            trusted.map(move |earlier| (earlier, across))
        });
        let mut matches = Vec::new();
        for (earlier, comparison) in answered.chain(own.iter().map(|&earlier| (earlier, within))) {
            let same = stands_for(cx, record, earlier, &comparison);
            matches.push((same, earlier.token));
            if same == TRUE {
                break;
            }
        }
        let fresh = g.int(TOKEN_BITS, FIRST_PURE_TOKEN + cx.world.pair.call_number(record.site));
        matches.into_iter().rev().fold(fresh, |later, (same, token)| g.ite(same, token, later))
    }

    /// The callee may never return, or unwind.
    fn end_call(&mut self, cx: &mut Context, monitor: &Monitor, call: &UnknownCall, token: Term) {
        let (g, contract) = (cx.g, &call.contract);
        if contract.speculatable {
            return;
        }
        let is_event = contract.has_side_effects();
        let stops = cx.world.input(Input::CallStops, 1, &[token]);
        // A call that leaves no trace can still have UB, so it may not be made where the source does not make it.
        if contract.will_return && contract.no_unwind && !is_event {
            cx.ub(stops, "a callee that is not speculatable has UB");
        } else if contract.will_return {
            cx.ub(g.and(stops, g.bool(call.breakable.will_return)), "a willreturn callee never returns");
        } else {
            monitor.promises.never_end(cx, stops);
        }
        let unwinds = cx.world.input(Input::CallUnwinds, 1, &[token]);
        if contract.no_unwind || !self.may_unwind {
            cx.ub(g.and(unwinds, g.bool(call.breakable.no_unwind)), "a callee unwinds where nounwind rules that out");
            return;
        }
        if !is_event {
            cx.doubt(unwinds, Approximation::PureUnwinding);
        }
        // Calls without side effects may be reordered, so it cannot matter which of them threw.
        let thrower = if is_event { token } else { g.int(TOKEN_BITS, FIRST_PURE_TOKEN) };
        let input = |(index, leaf): (u32, Leaf)| {
            monitor.memory.defined_input(leaf, |part| Input::CallResult { scalar: u32::MAX - index, part }, &[thrower])
        };
        let thrown = Thrown { guard: cx.here(unwinds), exception: (0..).zip(EXCEPTION).map(input).collect() };
        if thrown.guard != FALSE {
            self.thrown.push(thrown);
        }
        cx.narrow(g.not(unwinds));
    }
}

/// Where an earlier call without side effects was made, and can stand for this one.
fn stands_for(cx: &Context, call: &CallRecord, earlier: &CallRecord, comparison: &Comparison) -> Term {
    let g = cx.g;
    cx.world.pay();
    let probe = |site: Site, part: Part, width: u32| cx.world.input(Input::Difference(site, part), width, &[]);
    let Some(found) = call.compare(earlier, comparison, &probe) else { return FALSE };
    let sees_events = !(call.contract.effects.inaccessible | call.contract.effects.errno).is_empty();
    let same_state = if sees_events { g.eq(call.index, earlier.index) } else { TRUE };
    cx.facts().reduce(g, g.all(found.args.into_iter().chain([found.callee, found.memory, same_state, earlier.guard])))
}
