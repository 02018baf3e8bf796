//! Holding each running function to its attributes. A pointer parameter about which something is promised gets a
//! mark, and every pointer that is based on it carries that mark in its origin.

mod boundary;
mod callee;
mod captures;

pub use boundary::{Ending, PastWrite, poison_unless_equal};

use super::flow::Flow;
use crate::contract::{Contract, ParamContract, Powers};
use crate::semantics::context::Context;
use crate::semantics::memory::{Entry, Memory, Span, Storage};
use crate::term::{FALSE, Graph, Input, Key, Site, TRUE, Term};
use crate::value::{Scalar, origin};
use crate::world::block;
use crate::{Approximation, Side};
use gepard_ir::{Feature, Function, GlobalId, ModRef};
use std::ops::Range;

/// An access through a resolved pointer, which happens where `happens` holds.
#[derive(Clone, Copy)]
pub struct Touch {
    pub happens: Term,
    pub pointer: Scalar,
    pub size: Term,
    pub access: ModRef,
}

/// A byte of `initializes`.
#[derive(Clone, Copy)]
struct Awaited {
    offset: i64,
    is_written: Term,
}

/// A parameter about which something is promised.
#[derive(Clone)]
struct Marked {
    mark: u64,
    index: usize,
    /// Which parameter it is, alike on both sides.
    key: Key,
    contract: ParamContract,
    pointer: Scalar,
    awaited: Vec<Awaited>,
    /// Whether other code has a copy, and one that it may write through.
    kept: Term,
    kept_to_write: Term,
    /// Whether a pointer of unknown origin may be based on it, since it became a number or went round a loop.
    is_numbered: Term,
    /// The tokens of the callees that wrote through it, each with a condition.
    written_by: Vec<(Term, Term)>,
    /// What the function may not see of the address. `None` below the function under test, and there only what
    /// the source may see.
    secret: Option<Powers>,
}

impl Marked {
    fn promise_key(&self) -> Key {
        let ParamContract { access, no_alias, no_free, dead_on_unwind, .. } = self.contract;
        self.key.named(&format!("{:?}", (access, no_alias, no_free, dead_on_unwind)))
    }

    /// Whether the access is through the parameter, and to this byte of its `initializes`.
    fn touches(&self, memory: &Memory, touch: Touch, index: usize) -> Term {
        let (g, based) = (memory.g(), memory.carries(touch.pointer, self.mark));
        if based == FALSE {
            return FALSE;
        }
        let place = memory.shifted(self.pointer.into(), self.awaited[index].offset as u64).offset;
        g.and(based, g.ult(memory.distance(touch.pointer.bits, place), touch.size))
    }

    /// Whether the pointer may be based on the parameter although it lacks the mark.
    fn is_unsure(&self, memory: &Memory, pointer: Scalar) -> Term {
        let g = memory.g();
        match g.and(self.is_numbered, memory.carries(pointer, origin::UNKNOWN)) {
            FALSE => FALSE,
            unknown => g.and(unknown, g.not(memory.carries(pointer, self.mark))),
        }
    }
}

/// A promise to the caller is broken where the condition holds. That is UB only if the caller relies on it.
fn exploited(cx: &mut Context, condition: Term, promise: Key, what: &'static str) {
    if condition != FALSE {
        cx.ub(cx.g.and(condition, cx.world.input(Input::CallerExploits(promise), 1, &[])), what);
    }
}

/// A function that has been entered and not left.
#[derive(Clone)]
struct Promise<'w> {
    id: GlobalId,
    function: &'w Function,
    /// That of its call.
    site: Site,
    contract: Contract,
    /// The mark of all its pointer parameters, if `argmem` differs from other memory.
    argument_mark: Option<u64>,
    params: Vec<Marked>,
    /// The function's own allocations start here, and its writes there.
    first_local: usize,
    first_write: usize,
    /// If it was entered by a tail call, the numbers of its caller's allocations.
    off_limits: Range<usize>,
    /// The objects of its `dereferenceable` parameters, where that holds for the whole function.
    pinned: Vec<Term>,
}

impl Promise<'_> {
    /// Whether the block existed before the function was entered.
    fn is_outside(&self, memory: &Memory, block: Term) -> Term {
        let own = memory.world.block(block::FIRST_LOCAL + self.first_local as u64);
        memory.by_block(block, |leaf| memory.g().ult(leaf, own))
    }

    /// The number of the first copy of a `byval` argument. They are made just before the function is entered.
    fn first_copy(&self) -> usize {
        self.first_local - self.contract.params.iter().filter(|param| param.by_value.is_some()).count()
    }

    /// Whether the pointer may be based on an argument although it lacks their mark.
    fn is_unsure(&self, memory: &Memory, pointer: Scalar) -> Term {
        if memory.is_segment {
            return memory.carries(pointer, origin::UNKNOWN);
        }
        memory.g().any(self.params.iter().map(|param| param.is_unsure(memory, pointer)))
    }

    /// Whether the caller may not see the work of this allocator.
    fn bars(&self, allocator: &Contract) -> bool {
        (allocator.powers() - self.contract.powers()).contains(Powers::WRITE_INACCESSIBLE)
    }
}

/// Whether the block is a stack slot or a `byval` copy with one of these numbers.
pub fn is_slot_among(memory: &Memory, block: Term, numbers: Range<usize>) -> Term {
    if numbers.is_empty() {
        return FALSE;
    }
    let is_slot = |local: usize| numbers.contains(&local) && memory.locals[local].storage != Storage::Heap;
    memory.g().any(memory.locals_in(block).into_iter().filter(|&(local, _)| is_slot(local)).map(|(_, is_it)| is_it))
}

/// A `noalias` parameter.
pub struct Exclusive {
    pub mark: u64,
    pub pointer: Scalar,
    pub access: ModRef,
    pub is_numbered: Term,
}

/// Where the running functions rule an access out.
struct Ban {
    forbidden: Term,
    /// It is only a read of write-only memory.
    write_only: Term,
}

/// The running functions, the one under test first.
#[derive(Clone, Default)]
pub struct Promises<'w> {
    running: Vec<Promise<'w>>,
    marks_used: u32,
}

impl<'w> Promises<'w> {
    pub fn depth(&self) -> usize {
        self.running.len()
    }

    pub fn running(&self) -> impl DoubleEndedIterator<Item = GlobalId> {
        self.running.iter().map(|promise| promise.id)
    }

    pub fn current(&self) -> Option<&'w Function> {
        self.running.last().map(|promise| promise.function)
    }

    /// Tells this run of the current function from all others.
    pub fn current_site(&self) -> Site {
        self.running.last().map_or(Site::default(), |promise| promise.site)
    }

    /// How many runs of the function have not ended.
    pub fn nesting(&self, id: GlobalId) -> usize {
        self.running().filter(|&running| running == id).count()
    }

    fn params(&self) -> impl Iterator<Item = &Marked> {
        self.running.iter().flat_map(|promise| &promise.params)
    }

    fn params_mut(&mut self) -> impl Iterator<Item = &mut Marked> {
        self.running.iter_mut().flat_map(|promise| &mut promise.params)
    }

    /// For a segment, which does not know what came before it: each parameter has gone wherever it can go, and
    /// has been initialized.
    pub fn assume_flows(&mut self, flow_of: impl Fn(usize) -> Flow) {
        let term = |holds: bool| if holds { TRUE } else { FALSE };
        for param in self.params_mut() {
            let flow = flow_of(param.index);
            (param.kept, param.kept_to_write) = (term(flow.escapes()), term(flow.escapes()));
            param.is_numbered = term(flow.escapes() || flow.merges);
            param.awaited.clear();
        }
    }

    /// Where all the bytes of `initializes` have been written.
    pub fn are_initialized(&self, g: &Graph) -> Term {
        g.all(self.params().flat_map(|param| &param.awaited).map(|byte| byte.is_written))
    }

    /// Whether a running function promises something about memory, which then binds what it calls.
    pub fn bind_callees(&self) -> bool {
        self.running.iter().any(|promise| promise.contract.binds_callees())
    }

    /// The numbers of the current function's allocations so far.
    pub fn own_locals(&self, memory: &Memory) -> Range<usize> {
        self.running[1..].last().map_or(0, Promise::first_copy)..memory.locals.len()
    }

    /// Whether the local is of a function that made a tail call which is still running.
    pub fn is_off_limits(&self, local: usize) -> bool {
        self.running.iter().any(|promise| promise.off_limits.contains(&local))
    }

    /// Whether the accesses must be remembered.
    pub fn watch_accesses(&self, memory: &Memory) -> bool {
        let is_restricted = |promise: &Promise| !promise.params.is_empty() || promise.contract.restricts_memory();
        // A pointer loses its marks at a cut point, so there the target's accesses are compared with the source's.
        self.params().any(|param| param.contract.no_alias || param.contract.dead_on_unwind > 0)
            || (memory.is_segment && self.running.iter().any(is_restricted))
    }

    pub fn allow_unwinding(&self) -> bool {
        self.running.last().is_none_or(|promise| !promise.contract.no_unwind)
    }

    /// The current path goes on for ever where `condition` holds.
    pub fn never_end(&self, cx: &mut Context, condition: Term) {
        if self.running.iter().any(|promise| promise.contract.will_return) {
            cx.ub(condition, "a willreturn function never returns");
        }
        cx.ledger.never_ends = cx.g.or(cx.ledger.never_ends, cx.here(condition));
        cx.narrow(cx.g.not(condition));
    }

    pub fn exclusives(&self) -> impl Iterator<Item = Exclusive> {
        let exclusive = |&Marked { mark, pointer, is_numbered, ref contract, .. }: &Marked| Exclusive {
            mark,
            pointer,
            access: contract.access,
            is_numbered,
        };
        self.params().filter(|param| param.contract.no_alias).map(exclusive)
    }

    /// Whether the pointer is based on a `noalias` parameter.
    pub fn is_exclusive(&self, memory: &Memory, pointer: Scalar) -> Term {
        memory.g().any(self.exclusives().map(|it| memory.carries(pointer, it.mark)))
    }

    /// Whether it is, and other code can have no copy of that parameter.
    pub fn is_only_copy(&self, memory: &Memory, pointer: Scalar) -> Term {
        let (g, is_stored) = (memory.g(), memory.holds_marked_pointers());
        let alone = |param: &Marked| {
            let in_memory = if is_stored {
                memory.holds_copy(&Default::default(), param.mark, |it| memory.has_escaped(it))
            } else {
                FALSE
            };
            g.and(memory.carries(pointer, param.mark), g.not(g.any([param.kept, param.is_numbered, in_memory])))
        };
        g.any(self.params().filter(|param| param.contract.no_alias).map(alone))
    }

    fn ban(&self, memory: &Memory, pointer: Scalar, access: ModRef) -> Ban {
        let (g, mut ban) = (memory.g(), Ban { forbidden: FALSE, write_only: FALSE });
        let mut limit = |applies: Term, allowed: ModRef| match allowed {
            _ if allowed.contains(access) => {}
            ModRef::WRITE => ban.write_only = g.or(ban.write_only, applies),
            _ => ban.forbidden = g.or(ban.forbidden, applies),
        };
        limit(memory.carries(pointer, origin::READ_ONLY), ModRef::READ);
        for promise in &self.running {
            let effects = promise.contract.effects;
            if !(effects.argument & effects.other & effects.errno).contains(access) {
                let harmless = if access == ModRef::READ { memory.is_declared_constant(pointer.block) } else { FALSE };
                let outside = g.and(promise.is_outside(memory, pointer.block), g.not(harmless));
                let through_argument = promise.argument_mark.map_or(FALSE, |mark| memory.carries(pointer, mark));
                limit(g.and(outside, through_argument), effects.argument);
                let elsewhere = g.and(outside, g.not(through_argument));
                let (is_errno, is_unsure) = (memory.is_errno(pointer.block), promise.is_unsure(memory, pointer));
                for (applies, allowed) in [(is_errno, effects.errno), (g.not(is_errno), effects.other)] {
                    limit(g.all([elsewhere, applies, is_unsure]), allowed | effects.argument);
                    limit(g.all([elsewhere, applies, g.not(is_unsure)]), allowed);
                }
            }
            for param in &promise.params {
                limit(memory.carries(pointer, param.mark), param.contract.access);
            }
            limit(is_slot_among(memory, pointer.block, promise.off_limits.clone()), ModRef::empty());
        }
        ban
    }

    /// Returns whether a read gives poison.
    pub fn check_access(&mut self, cx: &mut Context, memory: &Memory, touch: Touch) -> Term {
        let (g, Ban { forbidden, write_only }) = (cx.g, self.ban(memory, touch.pointer, touch.access));
        cx.ub(g.and(touch.happens, forbidden), "an access that an attribute rules out");
        self.note_unmarked_allocation(cx, memory, touch.pointer, |it| !it.effects.other.contains(touch.access));
        self.note_returned_slot(cx, memory, touch);
        self.doubt_unsure_access(cx, memory, touch);
        let (mut poison, guard) = (self.is_unwritten(cx, memory, touch, write_only), cx.here(touch.happens));
        for param in self.params_mut() {
            for index in 0..param.awaited.len() {
                let is_touched = param.touches(memory, touch, index);
                let byte = &mut param.awaited[index];
                match touch.access {
                    ModRef::WRITE => byte.is_written = g.or(byte.is_written, g.and(guard, is_touched)),
                    _ => poison = g.or(poison, g.and(is_touched, g.not(byte.is_written))),
                }
            }
        }
        poison
    }

    /// The source chooses which of its slots a callee names, and must not gain UB by choosing none.
    fn note_returned_slot(&self, cx: &mut Context, memory: &Memory, Touch { pointer, access, .. }: Touch) {
        if cx.side == Side::Source
            && self.running.iter().any(|it| !it.contract.effects.other.contains(access))
            && !memory.locals_in(pointer.block).is_empty()
            && memory.may_be_from_callee(pointer.block)
        {
            cx.gap(Approximation::ReturnedSlot);
        }
    }

    /// A function promises nothing of what its callees allocate, but the model takes that to be its caller's.
    fn note_unmarked_allocation(
        &self,
        cx: &mut Context,
        memory: &Memory,
        pointer: Scalar,
        bans: impl Fn(&Contract) -> bool,
    ) {
        let may_own = |it: &Promise| bans(&it.contract) && it.contract.powers().contains(Powers::WRITE_INACCESSIBLE);
        if cx.side == Side::Source && self.running.iter().any(may_own) && memory.may_be_from_callee(pointer.block) {
            cx.gap(Approximation::UnmarkedAllocation);
        }
    }

    /// A volatile or atomic write may not be the first one to a byte of `initializes`.
    pub fn check_ordered_write(&self, cx: &mut Context, memory: &Memory, touch: Touch) {
        for param in self.params() {
            let is_first = |(index, byte): (usize, &Awaited)| {
                cx.g.and(param.touches(memory, touch, index), cx.g.not(byte.is_written))
            };
            let is_first = cx.g.and(touch.happens, cx.g.any(param.awaited.iter().enumerate().map(is_first)));
            cx.ub(is_first, "a volatile or atomic write to what is yet to be initialized");
        }
    }

    /// A promise about a parameter may cover an access through a pointer that was made of a number.
    fn doubt_unsure_access(&self, cx: &mut Context, memory: &Memory, touch: Touch) {
        for promise in self.running.iter().filter(|_| !memory.is_segment) {
            let effects = promise.contract.effects;
            let tells_arguments = effects.argument.contains(touch.access) != effects.other.contains(touch.access);
            for param in &promise.params {
                let ParamContract { access, no_alias, dead_on_unwind, .. } = param.contract;
                let is_restricted = tells_arguments
                    || !access.contains(touch.access)
                    || dead_on_unwind > 0
                    || !param.awaited.is_empty();
                let is_unsure = match param.is_unsure(memory, touch.pointer) {
                    FALSE => continue,
                    is_unsure => cx.g.and(is_unsure, memory.same_block(param.pointer.block, touch.pointer.block)),
                };
                if is_unsure != FALSE && (is_restricted || no_alias) {
                    cx.doubt(cx.g.and(is_unsure, cx.g.bool(is_restricted)), Approximation::UnsureProvenance);
                    cx.unmodelled(param.promise_key().then(tells_arguments.into()), Approximation::UnsureProvenance);
                }
            }
        }
    }

    /// A read of write-only memory is poison unless the function wrote the place first.
    fn is_unwritten(&self, cx: &mut Context, memory: &Memory, touch: Touch, is_write_only: Term) -> Term {
        if is_write_only == FALSE {
            return FALSE;
        }
        let (g, read) = (cx.g, Span { applies: TRUE, at: touch.pointer.into(), size: touch.size });
        let (mut whole, mut in_part) = (FALSE, FALSE);
        for (index, entry) in memory.log.iter().enumerate() {
            let Entry::Write(write) = entry else {
                in_part = g.or(in_part, entry.guard());
                continue;
            };
            let written = Span { applies: write.guard, at: write.at, size: write.size };
            in_part =
                g.any([in_part, memory.spans(written, read.at), g.and(write.guard, memory.spans(read, write.at))]);
            if self.running.last().is_some_and(|promise| index >= promise.first_write) {
                whole = g.or(whole, memory.covers(written, read));
            }
        }
        let is_open = g.all([is_write_only, in_part, g.not(whole)]);
        if cx.here(is_open) != FALSE {
            cx.doubt(is_open, Approximation::WriteOnlyRead);
            cx.unmodelled(cx.places([&touch.pointer]), Approximation::WriteOnlyRead);
        }
        g.and(is_write_only, g.not(in_part))
    }

    fn bans_freeing(&self, memory: &Memory, pointer: Scalar) -> Term {
        let g = memory.g();
        g.any(self.running.iter().map(|promise| {
            let outside = g.and(g.bool(promise.contract.no_free), promise.is_outside(memory, pointer.block));
            let params = promise.params.iter().filter(|param| param.contract.no_free);
            g.any(params.map(|param| memory.carries(pointer, param.mark)).chain([outside]))
        }))
    }

    /// Freeing an object writes it, and the state of its allocator.
    pub fn check_free(
        &self,
        cx: &mut Context,
        memory: &Memory,
        happens: Term,
        pointer: Scalar,
        deallocator: &Contract,
    ) {
        let g = cx.g;
        cx.ub(g.and(happens, self.bans_freeing(memory, pointer)), "a free that nofree rules out");
        self.note_unmarked_allocation(cx, memory, pointer, |it| {
            it.no_free || !it.effects.other.contains(ModRef::WRITE)
        });
        let forbidden = self.ban(memory, pointer, ModRef::WRITE).forbidden;
        cx.ub(g.and(happens, forbidden), "a free of what an attribute says is not written");
        for promise in self.running.iter().filter(|promise| promise.bars(deallocator)) {
            let is_visible = g.and(happens, promise.is_outside(memory, pointer.block));
            exploited(cx, is_visible, Key::of("heap"), "a free where no inaccessible memory may be written");
        }
    }

    /// The current instruction uses a power where the condition holds, which only a caller can notice.
    pub fn note_power(&self, cx: &mut Context, power: Powers, condition: Term, what: &'static str) {
        if self.running.iter().any(|promise| !promise.contract.powers().contains(power)) {
            exploited(cx, condition, Key::of("power").then(power.bits().into()), what);
        }
    }

    pub fn note_synchronization(&self, cx: &mut Context, condition: Term) {
        self.note_power(cx, Powers::SYNCHRONIZE, condition, "a nosync function synchronizes");
    }

    /// What a callee frees is chosen apart from which promises it breaks. Only the objects that the function under test
    /// keeps are exempt, and not those that a function below it does.
    pub fn note_freeing_callee(&self, cx: &mut Context) {
        let keeps = |contract: &Contract| contract.params.iter().any(ParamContract::keeps_object);
        let mut below_root = self.running.iter().skip(1);
        if cx.has(Feature::DereferenceableAtPoint) && below_root.any(|promise| keeps(&promise.contract)) {
            cx.doubt(TRUE, Approximation::KeptObject);
        }
    }

    /// After a callee may have freed objects. Those of the function under test are exempt from that.
    pub fn check_pinned(&self, cx: &mut Context, memory: &Memory) {
        let pinned = self.running.iter().skip(1).flat_map(|promise| &promise.pinned);
        let is_gone = cx.g.any(pinned.map(|&block| cx.g.not(memory.is_alive(cx.facts(), block))));
        cx.ub(is_gone, "a callee frees what is dereferenceable for the whole function");
    }

    /// An allocation may be elided, so setting `errno` breaks no promise for sure.
    pub fn note_allocation(&self, cx: &mut Context, allocator: &Contract) {
        let is_barred = cx.g.bool(self.running.iter().any(|promise| promise.bars(allocator)));
        exploited(cx, is_barred, Key::of("heap"), "an allocation where no inaccessible memory may be written");
        let sets_errno =
            |contract: &Contract| (contract.effects.errno | contract.effects.other).contains(ModRef::WRITE);
        let is_ruled_out = !self.running.iter().all(|promise| sets_errno(&promise.contract));
        if cx.has(Feature::AllocationSetsErrno) && allocator.effects.errno.contains(ModRef::WRITE) && is_ruled_out {
            cx.unmodelled(Key::default(), Approximation::AllocationErrno);
        }
    }
}
