//! One call to unknown code, from its arguments to its result.

use super::record::{Argument, CallRecord, Callee};
use super::{Calls, Invocation, any_size, assume_new, at_least, check_segment_allocation};
use super::{loans, reach};
use crate::contract::{Contract, Powers};
use crate::semantics::access::{Granted, Monitor, Range, or_undef};
use crate::semantics::attributes::abi::CallAbi;
use crate::semantics::attributes::aliasing::Tags;
use crate::semantics::attributes::conduct::{Conduct, Held};
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::{Content, Known, Local, Memory, Name, Reach, Request, Storage, TOKEN_BITS, View};
use crate::term::{FALSE, Input, Key, Part, TRUE, Term};
use crate::value::{Leaf, Scalar, Value};
use crate::world::block;
use crate::{Approximation, Side};
use gepard_ir::{InstId, ModRef, TypeId};
use std::rc::Rc;

const MAX_BY_VALUE_BYTES: u64 = 4096;

/// The promises of its contract that a callee may break. An event that is no call keeps them all.
#[derive(Clone, Copy, Default)]
pub(super) struct Breakable {
    pub will_return: bool,
    pub no_unwind: bool,
}

/// Why it happens.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Call,
    /// One that is no call of unknown code.
    Instruction,
    /// It stands for what other threads do, to which this one's promises do not apply.
    OtherThread,
}

pub struct UnknownCall {
    name: String,
    callee: Callee,
    pub(super) contract: Contract,
    /// `None` if it has no result.
    ty: Option<TypeId>,
    pub(super) args: Vec<Argument>,
    /// The instruction, if it is one of the function under test.
    pub(super) inst: Option<InstId>,
    pub cause: Cause,
    pub(super) is_result_used: bool,
    /// Whether a number may get from its result to other code.
    pub(super) may_leak_result: bool,
    /// Its type or convention is not that of the declaration which it names.
    pub(super) is_mistyped: bool,
    /// If it is convergent and in the function under test: whether a run can return without making it.
    pub(super) is_avoidable: Option<bool>,
    pub(super) breakable: Breakable,
    pub(super) abi: CallAbi,
    pub is_tail: bool,
    pub(super) is_must_tail: bool,
    pub(super) own_slots: Vec<usize>,
    pub tags: Tags,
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
            inst: None,
            cause: Cause::Instruction,
            is_result_used: true,
            may_leak_result: false,
            is_mistyped: false,
            is_avoidable: None,
            breakable: Breakable::default(),
            abi: CallAbi::default(),
            is_tail: false,
            is_must_tail: false,
            own_slots: Vec::new(),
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

    pub fn push_bytes(&mut self, bytes: Value) {
        self.args.push(Argument { value: bytes, leaves: Vec::new(), by_value: true });
    }

    pub fn push_scalar(&mut self, scalar: Scalar, leaf: Leaf) {
        self.push([scalar].into(), &[leaf]);
    }

    pub fn push_arguments(&mut self, cx: &Context, invocation: &Invocation) -> Exec<()> {
        let bundled = invocation.operation.operands.iter().skip(1 + invocation.args.len());
        for (value, &ty) in invocation.args.iter().chain(bundled).zip(&invocation.operation.types[1..]) {
            let leaves = if value.is_empty() { Vec::new() } else { cx.shape(ty)?.leaves.clone() };
            self.push(value.clone(), &leaves);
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
            // The callee then does not depend on all that is copied.
            let is_unread = !param.access.contains(ModRef::READ) || !param.initializes.is_empty();
            cx.doubt(g.bool(is_unread), Approximation::ByvalMismatch);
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

    fn passed_pointers(&self, cx: &Context, monitor: &Monitor) -> Exec<Vec<Held>> {
        let (g, memory) = (cx.g, &monitor.memory);
        let mut passed = Vec::new();
        for (index, arg) in self.args.iter().enumerate().filter(|(_, arg)| !arg.by_value) {
            for pointer in cx.world.settle(&arg.value).into_iter().filter(|scalar| scalar.is_pointer()) {
                monitor.refuse_argument_list(cx, pointer.block)?;
                let pointer = memory.resolve(cx.facts(), pointer);
                // Nothing can be done with a poison pointer.
                let is_void = g.and(pointer.poison, g.not(memory.outer(pointer.block)));
                let block = g.ite(is_void, cx.world.block(block::NONE), pointer.block);
                let (slot, powers) = (passed.len() as u32, self.contract.powers_over(index));
                passed.push(Held {
                    slot,
                    argument: Some(index),
                    pointer: Scalar { block, ..pointer },
                    is_held: TRUE,
                    powers,
                });
            }
        }
        Ok(passed)
    }

    fn check_promises(&self, cx: &mut Context, monitor: &mut Monitor, conduct: &Conduct, reach: &Reach) {
        let (g, has_started_list, Monitor { memory, promises, aliasing, .. }) =
            (cx.g, monitor.has_started_list, monitor);
        if self.cause == Cause::Call {
            let is_member = |held: &Held| held.argument.is_some_and(|index| self.args[index].leaves.len() > 1);
            let is_needed = !self.contract.effects.other.contains(self.contract.effects.argument);
            cx.doubt(g.bool(is_needed && conduct.held.iter().any(is_member)), Approximation::MemberAsArgument);
            if self.is_tail && has_started_list && self.contract.powers().intersects(Powers::ACCESS) {
                cx.unmodelled(Key::of(&self.name), Approximation::TailAfterVaStart);
            }
            conduct.check_disputed(cx, memory);
            reach::check_arguments_are_alive(cx, memory, conduct);
            reach::check_initialized_ranges(cx, memory, conduct);
        }
        aliasing.check_callee(cx, memory, promises, conduct, self.tags, reach);
        promises.check_callee(cx, memory, conduct);
        let own = if self.is_tail { promises.own_locals(memory) } else { 0..0 };
        let is_slot = |local: &Local| local.storage != Storage::Heap && !(local.is_lent && cx.side == Side::Target);
        let is_barred =
            |local: usize| (own.contains(&local) || promises.is_off_limits(local)) && is_slot(&memory.locals[local]);
        let reachable =
            g.any(reach.locals.iter().filter(|it| is_barred(it.local)).map(|it| g.or(it.readable, it.writable)));
        if reachable != FALSE {
            let accesses = cx.world.input(Input::CallBreaks(Key::of("tail")), 1, &[conduct.token]);
            cx.ub(g.and(reachable, accesses), "a tail call accesses its caller's stack");
        }
    }

    /// `known` is what the callee can return, and `kept` what it can leave in memory.
    fn result(
        &self,
        cx: &mut Context,
        memory: &mut Memory,
        leaves: &[Leaf],
        token: Term,
        [known, kept]: [Rc<Known>; 2],
    ) -> Exec<Value> {
        let g = cx.g;
        let input = |(scalar, &leaf): (u32, &Leaf)| {
            let parts = |part: Part| Input::CallResult { scalar, part };
            let (site, root) =
                (cx.point.site.named("result").then(scalar.into()), Key(token.number().into()).then(scalar.into()));
            let input = memory.input(leaf, parts, &[token]);
            let input =
                if leaf == Leaf::Provenance { input } else { memory.wavering(input, site, root, parts, &[token]) };
            let input = if memory.is_segment { or_undef(cx, [input].into(), scalar.into())[0] } else { input };
            if leaf.is_pointer() { memory.received(input, &known, parts(Part::Local), &[token]) } else { input }
        };
        let mut value: Value = (0..).zip(leaves).map(input).collect();
        // Without `noalias` the result is an object that was there before, which this callee cannot fill.
        let may_allocate =
            self.contract.powers() & (Powers::WRITE | Powers::WRITE_INACCESSIBLE) == Powers::WRITE_INACCESSIBLE;
        let has_pointers =
            self.cause == Cause::Call && self.is_result_used && leaves.iter().any(|leaf| leaf.is_pointer());
        if has_pointers
            && may_allocate
            && !self.contract.allocates
            && !(kept.locals.is_empty() && kept.lenders.is_empty())
        {
            cx.gap(Approximation::UnmarkedAllocation);
        }
        if self.contract.allocates && memory.is_segment && leaves == [Leaf::Pointer] {
            check_segment_allocation(cx)?;
            if self.contract.has_side_effects() && !self.contract.powers().contains(Powers::FREE) {
                assume_new(cx, memory, value[0].block);
            }
        }
        if leaves != [Leaf::Pointer] {
            if self.contract.allocates || self.result_size.is_some() {
                cx.unchecked(Key::of(&self.name), Approximation::AllocationInOtherSpace);
            }
        } else if self.contract.allocates && !memory.is_segment {
            value[0] = self.allocate(cx, memory, token, kept);
        } else if let Some(size) = self.result_size {
            let what = "a result is smaller than allocsize claims";
            value = cx.well_defined(&value, what);
            cx.ub(g.not(g.or(memory.is_null(value[0]), memory.is_dereferenceable(cx, value[0], size))), what);
        }
        Ok(value)
    }

    /// A new object, or null.
    fn allocate(&self, cx: &mut Context, memory: &mut Memory, token: Term, kept: Rc<Known>) -> Scalar {
        let result = memory.input(Leaf::Pointer, |part| Input::CallResult { scalar: 0, part }, &[token]);
        let size = match self.result_size {
            Some(least) => at_least(cx, least, token),
            None => any_size(cx, token),
        };
        let succeeds = cx.g.not(memory.is_block(result.block, block::NONE));
        let name = &Name::Described(format!("result of {}", self.name));
        let fresh = memory.create(cx, Request { name, storage: Storage::Heap, size, align: 1, space: 0 }, succeeds);
        memory.place_by_callee(fresh.block, token);
        memory.set_family(fresh.block, cx.world.input(Input::CallFamily, block::BITS, &[token]), None);
        memory.put(cx, fresh.into(), size, Content::Foreign(token, kept));
        Scalar { poison: result.poison, ..Scalar::select(cx.g, succeeds, fresh, memory.zero(Leaf::Pointer)) }
    }
}

impl Calls<'_> {
    pub fn call(&mut self, cx: &mut Context, monitor: &mut Monitor, mut call: UnknownCall) -> Exec<Value> {
        call.contract.params.truncate(call.args.len());
        cx.ledger.activity = cx.ledger.activity.named(&call.name).then(cx.guard().number().into());
        let copied = call.copy_by_value(cx, monitor)?;
        let lent_copies = self.loans.lend(cx, monitor, &mut call);
        let (g, contract, mut held) = (cx.g, &call.contract, call.passed_pointers(cx, monitor)?);
        reach::doubt_replaceable_slots(cx, monitor, &held);
        let lent = [reach::blocks_with(&held, Powers::READ), copied].concat();
        let escapes: Vec<[Term; 2]> =
            monitor.memory.locals.iter().map(|it| [it.escaped, it.escaped_to_write]).collect();
        monitor.memory.spread_escapes(cx.guard(), cx.facts(), &lent);
        let mut view = reach::view(cx, monitor, contract, &held);
        if cx.world.pair.restricts_callees && !contract.has_side_effects() && !monitor.memory.is_segment {
            view.closed =
                monitor.aliasing.closed_to_callee(cx, &monitor.memory, &monitor.promises, &held, contract, call.tags);
        }
        let token = self.record(cx, monitor, &call, &held, view.clone());
        if call.cause != Cause::Instruction {
            held.extend(monitor.promises.found_by(cx, &monitor.memory, contract, &lent));
        }
        let leaves = call.ty.map(|ty| cx.shape(ty)).transpose()?.map_or(Vec::new(), |shape| shape.leaves.clone());
        let is_result_used = call.is_result_used && !leaves.is_empty();
        let bits: u32 = leaves.iter().filter(|leaf| !leaf.is_pointer()).map(|leaf| leaf.bits(0)).sum();
        // An event is one on both sides, of which only one may use its result.
        let returns_address =
            (is_result_used || contract.has_side_effects()) && bits >= cx.world.pair.spaces.narrowest_index();
        let conduct = Conduct { token, contract, held, is_result_used, returns_address };
        let reach = reach::reach(cx, &monitor.memory, &conduct, &view);
        let kept = reach::known(cx, monitor, &conduct, Powers::CAPTURE);
        let returnable = match leaves.iter().any(|leaf| leaf.is_pointer()) {
            true => reach::known(cx, monitor, &conduct, Powers::CAPTURE | Powers::RETURN),
            false => Rc::default(),
        };
        let is_revealed = monitor.promises.is_revealed_by(cx, &monitor.memory, &conduct);
        match call.cause {
            Cause::OtherThread => monitor.promises.check_captures(cx, &monitor.memory, &conduct),
            _ => call.check_promises(cx, monitor, &conduct, &reach),
        }
        reach::let_callee_write(cx, &mut monitor.memory, &conduct, &reach, kept.clone());
        if contract.has_side_effects() || conduct.held.iter().any(|it| it.powers.contains(Powers::WRITE)) {
            reach::let_callee_keep(cx, &mut monitor.memory, &conduct);
            reach::let_callee_free(cx, monitor, &conduct);
            self.note_effects(cx, monitor, &call, &conduct);
            if call.cause == Cause::Call && contract.may_grow_objects() {
                reach::let_callee_grow(cx, &mut monitor.memory, token);
            }
        } else {
            // A callee that writes nothing can keep nothing, except by returning or throwing it.
            for (local, before) in monitor.memory.locals.iter_mut().zip(escapes) {
                // It may return the address of what it found.
                let found = g.all([g.bool(conduct.returns_address), local.escaped, g.not(before[0])]);
                local.exposed = g.or(local.exposed, found);
                [local.escaped, local.escaped_to_write] = before;
            }
            if conduct.returns_address {
                reach::let_callee_return_addresses(cx, monitor, &conduct, call.may_leak_result);
            }
        }
        reach::doubt_dead_arguments(cx, monitor, &conduct);
        loans::take_back(cx, monitor, token, &reach, &lent_copies);
        self.end_call(cx, monitor, &call, token, &kept);

        let returned = contract.params.iter().position(|param| param.returned && param.by_value.is_none());
        match returned.map(|index| &call.args[index].value) {
            Some(value) if value.len() == leaves.len() => return Ok(value.clone()),
            Some(_) => cx.unchecked(Key::of(&call.name), Approximation::RegroupedResult),
            None => {}
        }
        // With another address, the callee may give another result.
        let token = g.ite(is_revealed, g.not(token), token);
        call.result(cx, &mut monitor.memory, &leaves, token, [returnable, kept])
    }

    /// Notes whether an event changed inaccessible memory, and whether it may have synchronized.
    fn note_effects(&mut self, cx: &mut Context, monitor: &mut Monitor, call: &UnknownCall, conduct: &Conduct) {
        let (g, memory) = (cx.g, &mut monitor.memory);
        let (may, next) =
            (|power: Powers| conduct.may_if_disputed(memory, power), g.add(conduct.token, g.int(TOKEN_BITS, 1)));
        self.hidden_state = g.ite(cx.here(may(Powers::WRITE_INACCESSIBLE)), next, self.hidden_state);
        // An acquire only lets other threads write, but a callee that takes a lock must read it.
        let reads = if call.cause == Cause::OtherThread { TRUE } else { may(Powers::READ) };
        let hands_over = cx.here(g.all([reads, may(Powers::WRITE), may(Powers::SYNCHRONIZE)]));
        memory.epoch = g.ite(hands_over, next, memory.epoch);
        monitor.aliasing.note_handover(cx, &monitor.promises, call.tags, hands_over, next);
    }

    /// Returns the call's token.
    fn record(&mut self, cx: &mut Context, monitor: &Monitor, call: &UnknownCall, passed: &[Held], view: View) -> Term {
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
            view,
            hidden_state: cx.facts().select(g, self.hidden_state),
            result: call.ty.and_then(|ty| cx.shape(ty).ok()).map_or(Vec::new(), |shape| shape.leaves.clone()),
            is_avoidable: call.is_avoidable,
            is_mistyped: call.is_mistyped,
            is_must_tail: call.is_must_tail,
            own_slots: call.own_slots.clone(),
            contract: call.contract.clone(),
            is_bound: monitor.promises.bind_callees(),
            callers: monitor.promises.running().collect(),
            allocations: memory.locals.len(),
        };
        if record.is_event {
            self.place_event(cx, memory, &mut record);
        } else {
            record.token = self.pure_token(cx, memory, &record);
        }
        // Comparing calls takes time in proportion to what came before.
        cx.steps += (self.records.len() + memory.log.len()) as u64 / 4;
        let token = record.token;
        self.records.push(record);
        token
    }

    /// The callee may never return, or unwind.
    fn end_call(&mut self, cx: &mut Context, monitor: &Monitor, call: &UnknownCall, token: Term, kept: &Known) {
        let (g, contract) = (cx.g, &call.contract);
        if contract.speculatable {
            return;
        }
        let is_event = contract.has_side_effects();
        let stops = cx.world.input(Input::CallStops, 1, &[token]);
        if contract.will_return {
            cx.ub(g.and(stops, g.bool(call.breakable.will_return)), "a willreturn callee never returns");
        } else {
            monitor.promises.never_end(cx, stops);
        }
        // A call that leaves no trace can still have UB, so it may not be made where the source does not make it.
        if !is_event {
            let is_undefined = cx.world.input(Input::CallBreaks(Key::of("defined")), 1, &[token]);
            cx.ub(is_undefined, "a callee that is not speculatable has UB");
            // Two such calls may share a token although only one makes these claims.
            if contract.allocates {
                cx.ub(cx.world.input(Input::CallBreaks(Key::of("new")), 1, &[token]), "a noalias result is not new");
            }
            for (index, param) in (0..).zip(&contract.params) {
                let claims = [
                    param.returned,
                    param.no_alias,
                    param.writable,
                    param.dead_on_unwind > 0,
                    param.dead_on_return > 0,
                ];
                for (claim, _) in (0..).zip(claims).filter(|&(_, is_made)| is_made) {
                    let is_false = cx.world.input(Input::CallBreaks(Key(index).then(claim)), 1, &[token]);
                    cx.ub(is_false, "an attribute of an argument does not hold");
                }
            }
        }
        let unwinds = cx.world.input(Input::CallUnwinds, 1, &[token]);
        if contract.no_unwind || !self.may_unwind {
            cx.ub(g.and(unwinds, g.bool(call.breakable.no_unwind)), "a callee unwinds where nounwind rules that out");
            return;
        }
        if !is_event {
            let passed = self.records.last().into_iter().flat_map(|record| &record.passed);
            let written = passed.filter(|held| held.powers.contains(Powers::WRITE));
            let is_pure = g.all(written.map(|held| monitor.memory.is_declared_constant(held.pointer.block)));
            cx.doubt(g.and(unwinds, is_pure), Approximation::PureUnwinding);
        }
        let parts = |part: Part| Input::CallResult { scalar: u32::MAX, part };
        let object = monitor.memory.defined_input(Leaf::Pointer, parts, &[token]);
        let object = monitor.memory.received(object, kept, parts(Part::Local), &[token]);
        self.throw(cx, unwinds, object);
    }
}
