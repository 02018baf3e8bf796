//! Holding each running function to its attributes. A pointer parameter about which something is promised gets a
//! mark, and every pointer that is based on it carries that mark in its origin.

use crate::Approximation;
use crate::Side;
use crate::semantics::attributes::contract::{ALL_BYTES, Contract, ParamContract};
use crate::semantics::memory::{Content, Location, Request, Storage};
use crate::semantics::{Exec, Flow, Machine};
use crate::term::{FALSE, Input, Site, TRUE, Term};
use crate::value::{Scalar, Value, origin};
use crate::world::{Revision, block};
use gepard_ir::{Captured, Function, ModRef};

/// `initializes` is followed for this many bytes of a parameter.
const MAX_INITIALIZED: i64 = 256;

#[derive(Clone)]
struct Marked {
    mark: u64,
    index: usize,
    /// Which parameter it is, as a key for `unmodelled`.
    key: Site,
    contract: ParamContract,
    pointer: Scalar,
    /// For each byte of `initializes`, its offset and whether it was written yet.
    initialized: Vec<(i64, Term)>,
    /// Where the pointer may have been stored.
    stored_at: Vec<Location>,
    /// Each copy of a `noalias` pointer: when it was made, and the block that holds it unless other code has it.
    copies: Vec<(Term, Option<Term>)>,
    /// Whether a pointer that is based on it may have lost its mark on the way round a loop.
    is_carried: bool,
}

#[derive(Clone)]
pub struct Promise {
    contract: Contract,
    /// The mark of all its pointer parameters, if `argmem` differs from other memory.
    argument_mark: Option<u64>,
    params: Vec<Marked>,
    /// The function's own allocations start here.
    first_local: usize,
    first_access: usize,
}

impl Promise {
    /// For a segment, which does not know what came before it: each parameter has gone wherever it can go.
    pub fn assume_flows(&mut self, flow_of: impl Fn(usize) -> Flow) {
        for param in &mut self.params {
            let flow = flow_of(param.index);
            param.copies.extend(flow.escapes.then_some((TRUE, None)));
            param.is_carried = flow.merges;
        }
    }
}

/// The promises that a callee can break for its caller.
#[derive(Clone, Copy)]
enum Breach {
    Reads,
    Writes,
    Frees,
    Captures,
}

impl Machine<'_> {
    /// Whether a pointer is known to carry a mark.
    pub(in crate::semantics) fn carries(&self, origin: Term, mark: u64) -> Term {
        self.out
            .memory
            .by_block(origin, |leaf| self.g.bool(self.g.value_u64(leaf).is_some_and(|marks| marks & mark != 0)))
    }

    fn new_mark(&mut self) -> Exec<u64> {
        if self.marks_used == origin::FIRST_CAST_BIT {
            return self.unsupported("so many pointer parameters with promises");
        }
        self.marks_used += 1;
        Ok(1 << (self.marks_used - 1))
    }

    fn marked(&self, pointer: Scalar, mark: u64) -> Scalar {
        Scalar {
            origin: self.out.memory.by_block(pointer.origin, |leaf| self.g.or(leaf, self.g.int(origin::BITS, mark))),
            ..pointer
        }
    }

    /// Applies the attributes of the parameters, and starts to watch the function.
    pub(in crate::semantics) fn enter(
        &mut self,
        function: &Function,
        args: Vec<Value>,
        contract: Contract,
    ) -> Exec<Vec<Value>> {
        let (site, effects) = (self.site, contract.effects);
        let argument_mark = if effects.argument == effects.other { None } else { Some(self.new_mark()?) };
        let (mut values, mut params) = (Vec::new(), Vec::new());
        for (index, ((param, arg), promised)) in function.params.iter().zip(args).zip(&contract.params).enumerate() {
            self.site = site.named("parameter").then(index as u64);
            let claims = self.attribute_claims([&param.attributes])?;
            let mut value = self.apply_claims(&claims, param.ty, arg, false)?;
            if let Some(ty) = promised.by_value {
                let size = self.world.word(self.alloc_size(ty)?);
                let align =
                    param.attributes.int("align").unwrap_or(self.module.layout.abi_align(&self.module.types, ty));
                let name = format!("%{}", param.name.as_deref().unwrap_or(&index.to_string()));
                let from = self.copied_by_value(value[0], size, align);
                let space = self.space_of(param.ty)?;
                value[0] = self.allocate(Request { name: &name, storage: Storage::ByValue, size, align, space }, TRUE);
                self.write(value[0].into(), size, 1, Content::Copy(from));
            }
            if value.len() == 1 && value[0].is_pointer() {
                let mut marks = argument_mark.unwrap_or(0);
                if promised.is_restricted() {
                    let (mark, key) = (self.new_mark()?, Site(index as u64).then(self.promises.len().min(1) as u64));
                    let bytes = promised
                        .initializes
                        .iter()
                        .flat_map(|&(low, high)| low..high.min(low.saturating_add(MAX_INITIALIZED)));
                    if promised.initializes.iter().any(|range| range.1.saturating_sub(range.0) > MAX_INITIALIZED) {
                        let ranges = format!("{:?}", promised.initializes);
                        self.unchecked(key.named(&ranges), Approximation::LongInitializes);
                    }
                    let (initialized, pointer) =
                        (bytes.map(|byte| (byte, FALSE)).collect(), self.world.settle(&value)[0]);
                    params.push(Marked {
                        mark,
                        index,
                        key,
                        contract: promised.clone(),
                        pointer,
                        initialized,
                        stored_at: Vec::new(),
                        copies: Vec::new(),
                        is_carried: false,
                    });
                    marks |= mark;
                }
                value[0] = self.marked(value[0], marks);
            } else if let Some(mark) = argument_mark {
                value.iter_mut().filter(|lane| lane.is_pointer()).for_each(|lane| *lane = self.marked(*lane, mark));
            }
            values.push(value);
        }
        self.site = site;
        let (first_local, first_access) = (self.out.memory.locals.len(), self.accesses.list.len());
        self.promises.push(Promise { contract, argument_mark, params, first_local, first_access });
        self.accesses.enter_function(self.site);
        Ok(values)
    }

    /// Checks how the function ended, and leaves the guard where it returned.
    pub(in crate::semantics) fn leave(
        &mut self,
        function: &Function,
        params: &[Value],
        mut result: Value,
        returns: Term,
        unwinds: Term,
    ) -> Exec<Value> {
        let (g, site) = (self.g, self.site);
        let promise = self.promises.pop().expect("enter pushed it");
        self.accesses.leave_function();
        self.site = site.named("result");
        self.set_guard(unwinds);
        self.ub(g.bool(promise.contract.no_unwind), "a nounwind function unwinds");
        for param in &promise.params {
            self.set_guard(g.or(returns, unwinds));
            let ParamContract { dead_on_return, dead_on_unwind, .. } = param.contract;
            if dead_on_return == dead_on_unwind {
                self.expire(param, promise.first_access, g.or(returns, unwinds), dead_on_return);
            } else {
                self.expire(param, promise.first_access, returns, dead_on_return);
                self.expire(param, promise.first_access, unwinds, dead_on_unwind);
            }
            self.check_no_copy_is_left(param);
            self.set_guard(returns);
            for &(offset, written) in &param.initialized {
                let at =
                    self.out.memory.shifted(self.out.memory.resolve(&self.facts, param.pointer).into(), offset as u64);
                self.write_where(g.not(written), at, self.world.word(1), Content::Uninitialized);
            }
            for pointer in result.iter_mut().filter(|scalar| scalar.is_pointer()) {
                let (based, allowed) = (self.carries(pointer.origin, param.mark), param.contract.captures_in_result);
                if !allowed.contains(Captured::ADDRESS) {
                    // That may as well be UB, which LLVM relies on when it infers `noundef`.
                    let is_source = g.bool(self.side == Side::Source);
                    self.doubt(g.and(is_source, based), Approximation::ReturnedUncaptured);
                    *pointer = pointer.or_poison(g, based);
                } else if !allowed.contains(Captured::READ_PROVENANCE) {
                    let bare = self.out.memory.pointer(block::NONE, self.out.memory.address(*pointer), pointer.poison);
                    *pointer = Scalar::select(g, based, bare, *pointer);
                } else if allowed != Captured::all() && based != FALSE {
                    self.unmodelled(param.key, Approximation::ReadOnlyResult);
                }
            }
        }
        self.set_guard(returns);
        self.ub(g.bool(promise.contract.no_return), "a noreturn function returns");
        let returned =
            promise.contract.params.iter().position(|param| param.returned).and_then(|index| params.get(index));
        if let Some(param) = returned.filter(|param| param.len() == result.len()) {
            for (lane, expected) in result.iter_mut().zip(param) {
                let bits =
                    |scalar: Scalar| if scalar.is_pointer() { self.out.memory.address(scalar) } else { scalar.bits };
                // An undef argument is whatever is returned.
                let differs = g.and(g.ne(bits(*lane), bits(*expected)), g.not(self.world.surely_varies(expected.bits)));
                *lane = lane.or_poison(g, g.or(expected.poison, differs));
            }
        }
        if function.ret_attributes.has("noalias") {
            self.note_noalias_result(&result, promise.first_local);
        }
        let claims = self.attribute_claims([&function.ret_attributes])?;
        let result = self.apply_claims(&claims, function.ret, result, true)?;
        self.site = site;
        Ok(result)
    }

    /// Where `dead` holds, poisons what was written through a parameter to the first `bytes` behind it.
    fn expire(&mut self, param: &Marked, first_access: usize, dead: Term, bytes: u64) {
        if dead == FALSE || bytes == 0 {
            return;
        }
        let g = self.g;
        let poison = Content::Fill(self.out.memory.number_byte(g.zero(8), TRUE));
        for access in self.accesses.list[first_access..].to_vec().iter().filter(|access| access.writes) {
            let through = g.all([dead, access.promised.guard, self.carries(access.pointer.origin, param.mark)]);
            if bytes == ALL_BYTES {
                self.write_where(through, access.pointer.into(), access.size, poison.clone());
                continue;
            }
            let first = self.out.memory.resolve(&self.facts, param.pointer).bits;
            // No object is longer, and offsets below that cannot wrap.
            let length = self.world.word(bytes.min((1 << (self.world.pair.index_bits - 1)) - 1));
            let (own_end, dead_end) = (g.add(access.pointer.bits, access.size), g.add(first, length));
            let offset = g.ite(g.ult(access.pointer.bits, first), first, access.pointer.bits);
            let end = g.ite(g.ult(own_end, dead_end), own_end, dead_end);
            let at = Location { block: access.pointer.block, offset };
            self.write_where(g.and(through, g.ult(offset, end)), at, g.sub(end, offset), poison.clone());
        }
    }

    fn check_no_copy_is_left(&mut self, param: &Marked) {
        let g = self.g;
        for &at in &param.stored_at {
            let reader = self.out.memory.reader(&self.facts, self.site);
            let still_there = self.carries(reader.bytes(at, 1)[0].origin, param.mark);
            self.ub(
                g.and(still_there, self.out.memory.outer(at.block)),
                "a pointer that may not be captured is left in memory",
            );
        }
    }

    /// The current path goes on for ever where `condition` holds.
    pub(in crate::semantics) fn never_end(&mut self, condition: Term) {
        if self.promises.iter().any(|promise| promise.contract.will_return) {
            self.ub(condition, "a willreturn function never returns");
        }
        self.out.never_ends = self.g.or(self.out.never_ends, self.here(condition));
        self.set_guard(self.here(self.g.not(condition)));
    }

    /// The marks of the `noalias` parameters of the running functions. With each, whether a callee that is lent these
    /// blocks may find a copy of it, and whether there is any copy.
    pub(in crate::semantics) fn noalias_marks(&self, lent: &[Term]) -> Vec<(u64, [Term; 2])> {
        let (g, memory) = (self.g, &self.out.memory);
        let is_open = |holder: Term| {
            let escaped = memory.by_block(holder, |leaf| memory.local(leaf).map_or(TRUE, |local| local.escaped));
            g.any(lent.iter().map(|&block| memory.same_block(block, holder)).chain([escaped]))
        };
        let state = |param: &Marked| {
            let leaked = g.any(param.copies.iter().map(|&(made, holder)| g.and(made, holder.map_or(TRUE, is_open))));
            (
                param.mark,
                [leaked, g.any(param.copies.iter().map(|copy| copy.0).chain([g.bool(param.is_carried)]))]
                    .map(|it| self.facts.reduce(g, it)),
            )
        };
        self.promises
            .iter()
            .flat_map(|promise| &promise.params)
            .filter(|param| param.contract.no_alias)
            .map(state)
            .collect()
    }

    /// Where `happens` holds, a copy of the pointer goes to a block, or else to other code.
    pub(in crate::semantics) fn note_leak(&mut self, pointer: Scalar, happens: Term, holder: Option<Term>) {
        let made = |param: &Marked| match param.contract.no_alias {
            true => self.here(self.g.and(happens, self.carries(pointer.origin, param.mark))),
            false => FALSE,
        };
        let made: Vec<Term> = self.promises.iter().flat_map(|promise| &promise.params).map(made).collect();
        for (param, made) in self.promises.iter_mut().flat_map(|promise| &mut promise.params).zip(made) {
            param.copies.extend((made != FALSE).then_some((made, holder)));
        }
    }

    /// Whether a running function promises something about memory, which then binds what it calls.
    pub(in crate::semantics) fn binds_callees(&self) -> bool {
        let unbound = Contract::new(None, None, 0);
        self.promises.iter().any(|promise| !promise.params.is_empty() || !unbound.implies(&promise.contract))
    }

    /// Whether a running function must remember its accesses.
    pub(in crate::semantics) fn watches_accesses(&self) -> bool {
        let mut params = self.promises.iter().flat_map(|promise| &promise.params);
        let is_restricted = |promise: &Promise| !promise.params.is_empty() || promise.contract.restricts_memory();
        // A pointer loses its marks at a cut point, so there the target's accesses are compared with the source's.
        params.any(|param| param.contract.no_alias || param.contract.dead_on_unwind > 0)
            || (self.out.memory.is_segment && self.promises.iter().any(is_restricted))
    }

    /// Whether the running functions promise not to access memory in this way through this pointer, and whether
    /// that is only a read of write-only memory.
    fn forbids(&self, pointer: Scalar, access: ModRef) -> (Term, Term) {
        let (g, memory) = (self.g, &self.out.memory);
        let (mut forbidden, mut write_only) = (FALSE, FALSE);
        let mut limit = |applies: Term, allowed: ModRef| match allowed {
            _ if allowed.contains(access) => {}
            ModRef::WRITE => write_only = g.or(write_only, applies),
            _ => forbidden = g.or(forbidden, applies),
        };
        for promise in &self.promises {
            let effects = promise.contract.effects;
            if !(effects.argument & effects.other).contains(access) {
                let own = self.world.block(block::FIRST_LOCAL + promise.first_local as u64);
                let harmless = if access == ModRef::READ { memory.is_constant_global(pointer.block) } else { FALSE };
                let outside = g.and(memory.by_block(pointer.block, |leaf| g.ult(leaf, own)), g.not(harmless));
                let through_argument = promise.argument_mark.map_or(FALSE, |mark| self.carries(pointer.origin, mark));
                let unknown = g.and(g.not(through_argument), self.carries(pointer.origin, origin::UNKNOWN));
                limit(g.and(outside, through_argument), effects.argument);
                limit(g.and(outside, unknown), effects.argument | effects.other);
                limit(g.all([outside, g.not(through_argument), g.not(unknown)]), effects.other);
            }
            promise
                .params
                .iter()
                .for_each(|param| limit(self.carries(pointer.origin, param.mark), param.contract.access));
        }
        (forbidden, write_only)
    }

    /// Checks an access that happens where `happens` holds. Returns whether a read gives poison.
    pub(in crate::semantics) fn keep_promises(
        &mut self,
        happens: Term,
        pointer: Scalar,
        size: Term,
        access: ModRef,
    ) -> Term {
        let g = self.g;
        let (forbidden, write_only) = self.forbids(pointer, access);
        self.ub(g.and(happens, forbidden), "an access that an attribute rules out");
        let mut poison = FALSE;
        if write_only != FALSE {
            // Such a read is poison unless the function wrote the place first, which is told only if nothing was.
            poison = write_only;
            if !self.out.memory.log.is_empty() {
                self.doubt(write_only, Approximation::WriteOnlyRead);
                self.out.gaps.push(Approximation::WriteOnlyRead);
            }
        }
        let (memory, guard) = (&self.out.memory, self.here(happens));
        let based: Vec<Term> = self
            .promises
            .iter()
            .flat_map(|promise| &promise.params)
            .map(|param| self.carries(pointer.origin, param.mark))
            .collect();
        for (param, based) in self.promises.iter_mut().flat_map(|promise| &mut promise.params).zip(based) {
            for (offset, written) in param.initialized.iter_mut().filter(|_| based != FALSE) {
                let byte = memory.advance(param.pointer.bits, g.int(64, *offset as u64));
                let touches = g.and(based, g.ult(memory.distance(pointer.bits, byte), size));
                match access {
                    ModRef::WRITE => *written = g.or(*written, g.and(guard, touches)),
                    _ => poison = g.or(poison, g.and(touches, g.not(*written))),
                }
            }
        }
        poison
    }

    pub(in crate::semantics) fn check_free(&mut self, happens: Term, pointer: Scalar) {
        self.ub(self.g.and(happens, self.forbids_free(pointer)), "a free that nofree rules out");
    }

    /// What a callee frees is chosen apart from which promises it breaks. Only the objects that the function under test
    /// keeps are exempt, and not those that a function below it does.
    pub(in crate::semantics) fn note_lasting_objects(&mut self) {
        let keeps = |contract: &Contract| contract.no_free || contract.params.iter().any(ParamContract::keeps_object);
        let mut below_root = self.promises.iter().skip(1);
        if self.has(Revision::DereferenceableAtPoint) && below_root.any(|promise| keeps(&promise.contract)) {
            self.doubt(TRUE, Approximation::KeptObject);
        }
    }

    /// An allocation may be elided, so setting `errno` breaks no promise for sure.
    pub(in crate::semantics) fn note_errno(&mut self, callee: &Contract) {
        let sets_errno =
            |contract: &Contract| (contract.effects.errno | contract.effects.other).contains(ModRef::WRITE);
        let is_ruled_out = !self.promises.iter().all(|promise| sets_errno(&promise.contract));
        if self.has(Revision::AllocationSetsErrno) && callee.effects.errno.contains(ModRef::WRITE) && is_ruled_out {
            self.unmodelled(Site::default(), Approximation::AllocationErrno);
        }
    }

    fn forbids_free(&self, pointer: Scalar) -> Term {
        let (g, memory) = (self.g, &self.out.memory);
        g.any(self.promises.iter().map(|promise| {
            let own = self.world.block(block::FIRST_LOCAL + promise.first_local as u64);
            let outside =
                g.and(g.bool(promise.contract.no_free), memory.by_block(pointer.block, |leaf| g.ult(leaf, own)));
            let params = promise.params.iter().filter(|param| param.contract.no_free);
            g.any(params.map(|param| self.carries(pointer.origin, param.mark)).chain([outside]))
        }))
    }

    pub(in crate::semantics) fn note_stored_pointer(&mut self, at: Location, pointer: Scalar) {
        self.note_leak(pointer, TRUE, Some(at.block));
        for depth in 0..self.promises.len() {
            for index in 0..self.promises[depth].params.len() {
                let param = &self.promises[depth].params[index];
                if param.contract.captures == Captured::all() || self.carries(pointer.origin, param.mark) == FALSE {
                    continue;
                }
                // A segment does not see whether a later one overwrites the copy.
                if param.contract.captures.contains(Captured::ADDRESS) || self.out.memory.is_segment {
                    self.unmodelled(param.key, Approximation::PartlyCaptured);
                } else {
                    self.promises[depth].params[index].stored_at.push(at);
                }
            }
        }
    }

    /// Whether an address is captured depends on what becomes of it, which is not followed.
    pub(in crate::semantics) fn inspect_address(&mut self, pointer: Scalar, only_against_null: bool) {
        let needed = if only_against_null { Captured::ADDRESS_IS_NULL } else { Captured::ADDRESS };
        let params = self.promises.iter().flat_map(|promise| &promise.params);
        let restricted = params.filter(|param| !param.contract.captures.contains(needed));
        let inspected = restricted.filter(|param| self.carries(pointer.origin, param.mark) != FALSE);
        for key in inspected.map(|param| param.key).collect::<Vec<_>>() {
            self.unmodelled(key, Approximation::UncapturedAddress);
        }
    }

    /// An unknown callee may do anything that its own contract allows, and so break its caller's.
    pub(in crate::semantics) fn check_callee(&mut self, token: Term, callee: &Contract, pointers: &[(usize, Scalar)]) {
        let g = self.g;
        let mut breaches = [FALSE; 4];
        let mut note =
            |breach: Breach, possible: Term| breaches[breach as usize] = g.or(breaches[breach as usize], possible);
        for (access, breach) in [(ModRef::READ, Breach::Reads), (ModRef::WRITE, Breach::Writes)] {
            for own in self.promises.iter().map(|promise| promise.contract.effects) {
                let pairs = [
                    (callee.effects.inaccessible, own.inaccessible),
                    (callee.effects.other, own.other),
                    (callee.effects.errno, own.errno | own.other),
                ];
                note(
                    breach,
                    g.bool(pairs.iter().any(|(may, allowed)| may.contains(access) && !allowed.contains(access))),
                );
            }
            for &(_, pointer) in pointers
                .iter()
                .filter(|(index, _)| (callee.params[*index].access & callee.effects.argument).contains(access))
            {
                let (forbidden, write_only) = self.forbids(pointer, access);
                let memory = &self.out.memory;
                let harmless =
                    g.or(memory.is_constant_global(pointer.block), memory.is_block(pointer.block, block::NONE));
                note(breach, g.and(g.or(forbidden, write_only), g.not(harmless)));
            }
        }
        note(
            Breach::Frees,
            g.bool(
                !callee.no_free
                    && self.promises.iter().any(|promise| promise.contract.no_free && callee.has_side_effects()),
            ),
        );
        for &(index, pointer) in pointers {
            for param in self.promises.iter().flat_map(|promise| &promise.params) {
                let (based, theirs) = (self.carries(pointer.origin, param.mark), &callee.params[index]);
                let can_keep = callee.has_side_effects() || callee.effects.argument.contains(ModRef::WRITE);
                note(
                    Breach::Captures,
                    g.and(based, g.bool(can_keep && !param.contract.captures.contains(theirs.captures))),
                );
                note(Breach::Frees, g.and(based, g.bool(param.contract.no_free && callee.may_free(index))));
            }
        }
        for (breach, possible) in (0..).zip(breaches).filter(|breach| breach.1 != FALSE) {
            let breaks = self.world.input(Input::CallBreaks(breach), 1, &[token]);
            self.ub(g.and(possible, breaks), "the callee does what an attribute of its caller rules out");
        }
        let passes =
            |param: &Marked| g.any(pointers.iter().map(|(_, pointer)| self.carries(pointer.origin, param.mark)));
        let passed: Vec<Term> = self.promises.iter().flat_map(|promise| &promise.params).map(passes).collect();
        let guard = self.guard;
        for (param, passed) in self.promises.iter_mut().flat_map(|promise| &mut promise.params).zip(passed) {
            param.initialized.iter_mut().for_each(|byte| byte.1 = g.or(byte.1, g.and(guard, passed)));
        }
    }

    pub(in crate::semantics) fn may_leave_by_unwinding(&self) -> bool {
        self.promises.last().is_none_or(|promise| !promise.contract.no_unwind)
    }

    /// Whether the running functions allow any write to memory that existed before them.
    pub(in crate::semantics) fn may_write_outside(&self) -> bool {
        self.promises
            .first()
            .is_none_or(|root| (root.contract.effects.argument | root.contract.effects.other).contains(ModRef::WRITE))
    }
}
