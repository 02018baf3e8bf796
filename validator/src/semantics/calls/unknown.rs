//! Calls to code that is not followed. All that the callee does is an input, chosen by the call's token.

use crate::Approximation;
use crate::semantics::access::Range;
use crate::semantics::access::alias::Tags;
use crate::semantics::attributes::contract::Contract;
use crate::semantics::compare::{Comparison, Leniency};
use crate::semantics::memory::{Content, Entry, Exposure, Havoc, Request, Storage};
use crate::semantics::outcome::{Argument, TOKEN_BITS};
use crate::semantics::{CallRecord, Callee, Exec, Machine};
use crate::term::{FALSE, Input, Part, Site, TRUE, Term};
use crate::value::{Leaf, Scalar, Shape, Value, origin};
use crate::world::block;
use gepard_ir::{Captured, ModRef, TypeId};

/// What a landing pad receives.
pub const EXCEPTION: [Leaf; 2] = [Leaf::Pointer, Leaf::Int(32)];
/// The tokens of calls that are no events start here.
pub const FIRST_PURE_TOKEN: u64 = 1 << (TOKEN_BITS - 1);
const MAX_BY_VALUE_BYTES: u64 = 4096;
/// The number of the promise that a tail call leaves its caller's stack alone.
const TAIL_PROMISE: u8 = 16;

pub struct UnknownCall {
    name: String,
    callee: Callee,
    contract: Contract,
    /// `None` if it has no result.
    ty: Option<TypeId>,
    args: Vec<Argument>,
    pub is_tail: bool,
    /// It stands for what other threads do, to which this one's promises do not apply.
    pub is_other_thread: bool,
    pub tags: Tags,
    /// The result is null or has this many bytes.
    pub result_size: Option<Term>,
}

impl UnknownCall {
    pub fn new(name: &str, callee: Callee, contract: Contract, ty: impl Into<Option<TypeId>>) -> Self {
        let (name, args, tags) = (name.to_owned(), Vec::new(), Tags::default());
        Self {
            name,
            callee,
            contract,
            ty: ty.into(),
            args,
            is_tail: false,
            is_other_thread: false,
            tags,
            result_size: None,
        }
    }

    /// An event that is no call. Two are the same if their names and keys are.
    pub fn special(name: &str, key: &str, contract: Contract, ty: impl Into<Option<TypeId>>) -> Self {
        Self::new(name, Callee::Special(Site::default().named(name).named(key)), contract, ty)
    }

    pub fn push(&mut self, value: Value, shape: &Shape) {
        self.args.push(Argument { value, leaves: shape.leaves.clone(), by_value: false });
    }
}

/// What a callee can get at.
#[derive(Clone)]
pub struct Reach {
    /// The caller's blocks that it may read, and write; `None` for all.
    pub read: Option<Vec<Term>>,
    pub written: Option<Vec<Term>>,
    pub locals: Vec<Exposure>,
}

impl Machine<'_> {
    pub(in crate::semantics) fn call_unknown(&mut self, mut call: UnknownCall) -> Exec<Value> {
        let g = self.g;
        call.contract.params.truncate(call.args.len());
        let copied = self.copy_by_value(&mut call)?;
        let mut pointers = Vec::new();
        for (index, arg) in call.args.iter().enumerate().filter(|(_, arg)| !arg.by_value) {
            for pointer in self.world.settle(&arg.value).into_iter().filter(|scalar| scalar.is_pointer()) {
                self.check_not_argument_list(pointer.block)?;
                let pointer = self.out.memory.resolve(&self.facts, pointer);
                // Nothing can be done with a poison pointer.
                let block = g.ite(
                    g.and(pointer.poison, g.not(self.out.memory.outer(pointer.block))),
                    self.world.block(block::NONE),
                    pointer.block,
                );
                pointers.push((index, Scalar { block, ..pointer }));
            }
        }
        self.note_replaceable(&call.contract, &pointers);
        self.discard_uninitialized(&call.contract, &pointers);
        let reach = self.reach(&call.contract, &pointers, &copied);
        let effects = call.contract.effects;

        let is_event = call.contract.has_side_effects();
        let index = self.facts.select(g, self.out.event_count);
        let mut record = CallRecord {
            site: self.site,
            name: call.name.clone(),
            guard: self.guard,
            ub_before: self.out.ub,
            is_event,
            index,
            token: index,
            callee: call.callee,
            args: std::mem::take(&mut call.args),
            view: self.out.memory.view(reach.read.clone(), reach.locals.clone()),
            contract: call.contract.clone(),
            is_bound: self.binds_callees(),
        };
        if is_event {
            self.out.event_count = g.ite(self.guard, g.add(index, g.int(TOKEN_BITS, 1)), self.out.event_count);
            if !(effects.inaccessible | effects.other | effects.errno).contains(ModRef::READ) {
                self.doubt(TRUE, Approximation::WriteOnlyCall);
            }
        } else {
            record.token = self.pure_token(&record);
            self.note_loose_arguments(&record);
        }
        self.note_refined_pointers(&record);
        self.note_replaced(&record, &pointers);
        // Comparing calls takes time in proportion to what came before.
        self.steps += (self.out.calls.len() + self.out.memory.log.len()) as u64 / 4;
        let token = record.token;
        let returned = call
            .contract
            .params
            .iter()
            .position(|param| param.returned && param.by_value.is_none())
            .map(|index| record.args[index].value.clone());
        self.out.calls.push(record);

        if !call.is_other_thread {
            self.check_callee(token, &call.contract, &pointers);
            self.check_callee_aliasing(token, &call.contract, call.tags, &pointers, &reach);
        }
        if call.is_tail && self.stack.len() == 1 {
            let on_stack = |exposure: &&Exposure| self.out.memory.locals[exposure.local].storage != Storage::Heap;
            let reachable =
                g.any(reach.locals.iter().filter(on_stack).map(|exposure| g.or(exposure.readable, exposure.writable)));
            let accesses = self.world.input(Input::CallBreaks(TAIL_PROMISE), 1, &[token]);
            self.ub(g.and(reachable, accesses), "a tail call accesses its caller's stack");
        }
        self.let_callee_act(&call.contract, token, &reach);
        self.end_call(&call, token, is_event);
        let Some(ty) = call.ty else { return Ok(Value::new()) };
        let shape = self.shape(ty)?;
        match returned.filter(|value| value.len() == shape.leaves.len()) {
            Some(value) => Ok(value),
            None => Ok(self.call_value(&call, &shape.leaves, token, &reach.locals)),
        }
    }

    /// Replaces each `byval` pointer by the bytes behind it. Returns the blocks that they were in.
    fn copy_by_value(&mut self, call: &mut UnknownCall) -> Exec<Vec<Term>> {
        let mut copied = Vec::new();
        for (index, (arg, param)) in call.args.iter_mut().zip(&call.contract.params).enumerate() {
            let Some(ty) = param.by_value else { continue };
            let size = self.module.layout.store_size(&self.module.types, ty).unwrap_or(0);
            if size > MAX_BY_VALUE_BYTES {
                return self.unsupported(format!("a byval argument of more than {MAX_BY_VALUE_BYTES} bytes"));
            }
            let range = Range { size: self.world.word(size), align: 1, access: ModRef::READ, tags: call.tags };
            let (at, unreadable) = self.access(arg.value[0], range);
            let unreadable = self.g.sext(unreadable, self.world.pair.poison_bits);
            let bytes = if size == 0 { Vec::new() } else { self.reader(index as u64).bytes(at, size) };
            *arg = Argument {
                value: bytes.into_iter().map(|byte| byte.or_poison(self.g, unreadable)).collect(),
                leaves: Vec::new(),
                by_value: true,
            };
            copied.push(at.block);
        }
        Ok(copied)
    }

    /// What a callee `initializes`, it does not read first.
    fn discard_uninitialized(&mut self, contract: &Contract, pointers: &[(usize, Scalar)]) {
        for &(index, pointer) in pointers {
            for &(low, high) in &contract.params[index].initializes {
                let (at, size) = (
                    self.out.memory.shifted(pointer.into(), low as u64),
                    self.world.word(high.wrapping_sub(low) as u64),
                );
                self.write_where(
                    self.g.not(pointer.poison),
                    at,
                    size,
                    Content::Fill(self.out.memory.number_byte(self.g.zero(8), TRUE)),
                );
            }
        }
    }

    fn reach(&mut self, contract: &Contract, pointers: &[(usize, Scalar)], copied: &[Term]) -> Reach {
        let (g, effects) = (self.g, contract.effects);
        let through_arguments = |access: ModRef| -> Vec<Term> {
            let allowed = pointers
                .iter()
                .filter(|(index, _)| (contract.params[*index].access & effects.argument).contains(access));
            allowed.map(|(_, pointer)| pointer.block).collect()
        };
        let (read, written) = (through_arguments(ModRef::READ), through_arguments(ModRef::WRITE));
        // A callee that writes nothing can keep nothing, except by returning it.
        let can_keep = contract.has_side_effects() || !written.is_empty();
        let before: Vec<Term> = self.out.memory.locals.iter().map(|local| local.escaped).collect();

        self.out.memory.spread_escapes(self.guard, &self.facts, &[&read[..], copied].concat());

        let mut locals = Vec::new();
        for (index, local) in self.out.memory.locals.iter().enumerate() {
            let memory = &self.out.memory;
            let is = |block: &Term| memory.is_block(*block, block::FIRST_LOCAL + index as u64);
            let (escaped, alive) = (self.facts.reduce(g, local.escaped), self.facts.select(g, local.alive));
            let may = |access: ModRef, lent: &[Term]| {
                g.and(alive, g.any(lent.iter().map(is).chain([g.and(escaped, g.bool(effects.other.contains(access)))])))
            };
            let returnable = pointers
                .iter()
                .filter(|(index, _)| contract.params[*index].captures_in_result.intersects(Captured::PROVENANCE));
            let nameable = g.any(returnable.map(|(_, pointer)| is(&pointer.block)).chain([escaped]));
            let exposure = Exposure {
                local: index,
                readable: may(ModRef::READ, &read),
                writable: may(ModRef::WRITE, &written),
                nameable,
            };
            locals.extend((g.any([exposure.readable, exposure.writable, nameable]) != FALSE).then_some(exposure));
        }
        for exposure in &locals {
            let leaked = self.out.memory.locals[exposure.local].leaked;
            self.doubt(
                g.and(leaked, g.or(exposure.readable, exposure.writable)),
                crate::semantics::operations::pointer::LEAKED,
            );
        }
        // What this call captures is open to later ones; its own accesses are those through the argument.
        for &(_, pointer) in
            pointers.iter().filter(|(index, _)| contract.params[*index].captures.intersects(Captured::PROVENANCE))
        {
            self.out.memory.escape(self.guard, pointer.block);
        }
        if !can_keep {
            self.out.memory.locals.iter_mut().zip(before).for_each(|(local, escaped)| local.escaped = escaped);
        }
        let scope = |access: ModRef, lent: Vec<Term>| (!effects.other.contains(access)).then_some(lent);
        let written = if self.may_write_outside() { scope(ModRef::WRITE, written) } else { Some(Vec::new()) };
        Reach { read: scope(ModRef::READ, read), written, locals }
    }

    /// A call without side effects does what an earlier one did, on either side, whose inputs refine its own.
    fn pure_token(&self, record: &CallRecord) -> Term {
        let (g, world) = (self.g, self.world);
        let mut matches = Vec::new();
        'search: for other in [self.rival.as_deref(), Some(&self.out)].into_iter().flatten() {
            let is_own = std::ptr::eq(other, &self.out);
            let comparison = Comparison {
                before: &self.out.memory,
                after: &other.memory,
                leniency: if is_own { Leniency::default() } else { self.settings.relaxation.rules.leniency() },
                is_entrywise: false,
            };
            // The call in the same place in the order is the likeliest.
            let pure: Vec<&CallRecord> = other.calls.iter().filter(|earlier| !earlier.is_event).collect();
            let place = self.out.calls.iter().filter(|earlier| !earlier.is_event).count().min(pure.len());
            for earlier in pure[place..].iter().chain(&pure[..place]) {
                let probe = |site: Site, part: Part, width: u32| world.input(Input::Difference(site, part), width, &[]);
                let Some(found) = record.compare(earlier, &comparison, &probe) else { continue };
                let sees_events = record.contract.effects.inaccessible | record.contract.effects.errno;
                let same_state = if sees_events.is_empty() { TRUE } else { g.eq(record.index, earlier.index) };
                let trusted = g.bool(record.contract.implies(&earlier.contract) || is_own);
                let same = g.all(found.args.into_iter().chain([
                    found.callee,
                    found.memory,
                    same_state,
                    trusted,
                    earlier.guard,
                ]));
                matches.push((self.facts.reduce(g, same), earlier.token));
                if matches[matches.len() - 1].0 == TRUE {
                    break 'search;
                }
            }
        }
        let own = g.int(TOKEN_BITS, FIRST_PURE_TOKEN + world.pair.call_number(record.site));
        matches.into_iter().rev().fold(own, |later, (same, token)| g.ite(same, token, later))
    }

    fn let_callee_act(&mut self, contract: &Contract, token: Term, reach: &Reach) {
        let writes_locals = reach.locals.iter().any(|exposure| exposure.writable != FALSE);
        if reach.written.as_ref().is_some_and(Vec::is_empty) && !writes_locals {
            return;
        }
        // A callee that can read all that it writes can also put the old bytes back.
        let reads_all = contract.effects.other.contains(ModRef::READ)
            && reach.locals.iter().all(|local| local.readable == local.writable || local.writable == FALSE);
        let is_event = contract.has_side_effects();
        let havoc = Havoc {
            guard: self.guard,
            token,
            outer: reach.written.clone(),
            locals: reach.locals.clone(),
            partial: !reads_all || self.world.pair.restricts_callees,
            is_event,
        };
        self.out.memory.log.push(Entry::Havoc(havoc));
        if !contract.no_free && (contract.effects.other.contains(ModRef::WRITE) || self.out.memory.is_segment) {
            self.note_lasting_objects();
            self.out.memory.let_call_free(self.guard, token, &reach.locals);
        }
    }

    /// The callee may never return, or unwind.
    fn end_call(&mut self, call: &UnknownCall, token: Term, is_event: bool) {
        let (g, pair, contract) = (self.g, self.world.pair, &call.contract);
        // What the source declares of the callee is a fact about it. Any other promise may be broken.
        let declared =
            call.name.strip_prefix('@').and_then(|name| pair.modules[0].globals[pair.usage[0].find(name)?].function());
        // An event that is no call keeps the promises that it is given here.
        let is_call = matches!(call.callee, Callee::Pointer(_)) || call.name == "inline assembly";
        let may_break =
            |promise: &str| g.bool(is_call && !declared.is_some_and(|callee| callee.attributes.has(promise)));
        if contract.speculatable {
            return;
        }
        let stops = self.world.input(Input::CallStops, 1, &[token]);
        // A call that leaves no trace can still have UB, so it may not be made where the source does not make it.
        if contract.will_return && contract.no_unwind && !is_event {
            self.ub(stops, "a callee that is not speculatable has UB");
        } else if contract.will_return {
            self.ub(g.and(stops, may_break("willreturn")), "a willreturn callee never returns");
        } else {
            self.never_end(stops);
        }
        let unwinds = self.world.input(Input::CallUnwinds, 1, &[token]);
        if contract.no_unwind || !self.may_unwind {
            self.ub(g.and(unwinds, may_break("nounwind")), "a callee unwinds where nounwind rules that out");
            return;
        }
        if !is_event {
            self.doubt(unwinds, Approximation::PureUnwinding);
        }
        // Calls without side effects may be reordered, so it cannot matter which of them threw.
        let thrower = if is_event { token } else { g.int(TOKEN_BITS, FIRST_PURE_TOKEN) };
        let part = |(lane, leaf): (u32, Leaf)| {
            self.input_scalar(leaf, |part| Input::CallResult { lane: u32::MAX - lane, part }, &[thrower], false)
        };
        let thrown = (self.here(unwinds), (0..).zip(EXCEPTION).map(part).collect());
        self.thrown.extend(Some(thrown).filter(|thrown| thrown.0 != FALSE));
        self.set_guard(self.here(g.not(unwinds)));
    }

    fn call_value(&mut self, call: &UnknownCall, leaves: &[Leaf], token: Term, exposed: &[Exposure]) -> Value {
        let (g, world) = (self.g, self.world);
        let scalar = |(lane, &leaf): (u32, &Leaf)| {
            let input = |part: Part| Input::CallResult { lane, part };
            let scalar = self.input_scalar(leaf, input, &[token], true);
            if !leaf.is_pointer() {
                return scalar;
            }
            let block = self.out.memory.import(
                exposed,
                || world.input(input(Part::Local), block::BITS, &[token]),
                scalar.block,
            );
            Scalar { block, origin: g.int(origin::BITS, origin::UNKNOWN), ..scalar }
        };
        let mut value: Value = (0..).zip(leaves).map(scalar).collect();
        if leaves != [Leaf::Pointer] {
            if call.contract.allocates || call.result_size.is_some() {
                self.unchecked(Site::default().named(&call.name), Approximation::AllocationInOtherSpace);
            }
            return value;
        }
        if call.contract.allocates && self.out.memory.is_segment {
            self.note_segment_allocation();
        } else if call.contract.allocates {
            let size = call.result_size.unwrap_or_else(|| {
                g.zext(
                    world.input(Input::CallAllocates, world.pair.spaces.get(0).index_bits - 2, &[token]),
                    world.pair.pointer_bits,
                )
            });
            let succeeds = g.not(self.out.memory.is_block(value[0].block, block::NONE));
            let name = &format!("result of {}", call.name);
            let fresh = self.allocate(Request { name, storage: Storage::Heap, size, align: 1, space: 0 }, succeeds);
            self.out.memory.place_by_callee(fresh.block, token);
            self.write(fresh.into(), size, 1, Content::Foreign(token));
            value[0] =
                Scalar { poison: value[0].poison, ..Scalar::select(g, succeeds, fresh, self.zero(Leaf::Pointer)) };
        } else if let Some(size) = call.result_size {
            let fine = g.or(self.out.memory.is_null(value[0]), self.is_dereferenceable(value[0], size, false));
            self.ub(g.or(value[0].poison, g.not(fine)), "a result is smaller than allocsize claims");
        }
        value
    }
}
