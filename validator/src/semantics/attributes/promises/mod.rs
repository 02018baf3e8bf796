//! Holding each running function to its attributes. A pointer parameter about which something is promised gets a
//! mark, and every pointer that is based on it carries that mark in its origin.

mod boundary;
mod callee;

pub use boundary::{Ending, PastWrite};

use super::contract::{Contract, ParamContract};
use super::flow::Flow;
use crate::Approximation;
use crate::semantics::context::Context;
use crate::semantics::memory::{Location, Memory};
use crate::term::{FALSE, Key, Site, TRUE, Term};
use crate::value::{Scalar, origin};
use crate::world::block;
use gepard_ir::{AttributeKind, Captured, Feature, Function, GlobalId, ModRef};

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

/// A copy of a `noalias` pointer.
#[derive(Clone, Copy)]
struct Leak {
    made: Term,
    /// The block that holds it; `None` if other code has it.
    holder: Option<Term>,
}

/// A parameter about which something is promised.
#[derive(Clone)]
struct Marked {
    mark: u64,
    index: usize,
    /// Which parameter it is, for `unmodelled`.
    key: Key,
    contract: ParamContract,
    pointer: Scalar,
    awaited: Vec<Awaited>,
    /// Where the pointer may have been stored.
    stored_at: Vec<Location>,
    leaks: Vec<Leak>,
    /// Whether a pointer that is based on it may have lost its mark on the way round a loop.
    is_carried: bool,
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
    /// The function's own allocations start here.
    first_local: usize,
}

impl Promise<'_> {
    /// Whether the block existed before the function was entered.
    fn is_outside(&self, memory: &Memory, block: Term) -> Term {
        let own = memory.world.block(block::FIRST_LOCAL + self.first_local as u64);
        memory.by_block(block, |leaf| memory.g().ult(leaf, own))
    }
}

/// What has become of a `noalias` parameter.
pub struct NoAliasState {
    pub mark: u64,
    /// Whether a callee may find a copy of it.
    pub is_reachable: Term,
    pub is_copied: Term,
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

    /// For a segment, which does not know what came before it: each parameter has gone wherever it can go.
    pub fn assume_flows(&mut self, flow_of: impl Fn(usize) -> Flow) {
        for param in self.params_mut() {
            let flow = flow_of(param.index);
            param.leaks.extend(flow.escapes.then_some(Leak { made: TRUE, holder: None }));
            param.is_carried = flow.merges;
        }
    }

    /// Whether a running function promises something about memory, which then binds what it calls.
    pub fn bind_callees(&self) -> bool {
        let unbound = Contract::new(None, None, 0);
        self.running.iter().any(|promise| !promise.params.is_empty() || !unbound.implies(&promise.contract))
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

    /// Whether any write to memory that existed before the run is allowed.
    pub fn allow_writes_outside(&self) -> bool {
        let writes =
            |root: &Promise| (root.contract.effects.argument | root.contract.effects.other).contains(ModRef::WRITE);
        self.running.first().is_none_or(writes)
    }

    /// The current path goes on for ever where `condition` holds.
    pub fn never_end(&self, cx: &mut Context, condition: Term) {
        if self.running.iter().any(|promise| promise.contract.will_return) {
            cx.ub(condition, "a willreturn function never returns");
        }
        cx.ledger.never_ends = cx.g.or(cx.ledger.never_ends, cx.here(condition));
        cx.narrow(cx.g.not(condition));
    }

    /// The `noalias` parameters, as a callee sees them that is lent these blocks.
    pub fn noalias_states(&self, cx: &Context, memory: &Memory, lent: &[Term]) -> Vec<NoAliasState> {
        let g = cx.g;
        let is_open = |holder: Term| {
            let escaped = memory.has_escaped(holder);
            g.any(lent.iter().map(|&block| memory.same_block(block, holder)).chain([escaped]))
        };
        let state = |param: &Marked| {
            let reachable = g.any(param.leaks.iter().map(|leak| g.and(leak.made, leak.holder.map_or(TRUE, is_open))));
            let copied = g.any(param.leaks.iter().map(|leak| leak.made).chain([g.bool(param.is_carried)]));
            let [is_reachable, is_copied] = [reachable, copied].map(|term| cx.facts().reduce(g, term));
            NoAliasState { mark: param.mark, is_reachable, is_copied }
        };
        self.params().filter(|param| param.contract.no_alias).map(state).collect()
    }

    /// A copy of the pointer goes to a block, or else to other code.
    pub fn note_leak(&mut self, cx: &Context, memory: &Memory, pointer: Scalar, holder: Option<Term>) {
        for param in self.params_mut().filter(|param| param.contract.no_alias) {
            let made = cx.here(memory.carries(pointer, param.mark));
            param.leaks.extend((made != FALSE).then_some(Leak { made, holder }));
        }
    }

    fn ban(&self, memory: &Memory, pointer: Scalar, access: ModRef) -> Ban {
        let (g, mut ban) = (memory.g(), Ban { forbidden: FALSE, write_only: FALSE });
        let mut limit = |applies: Term, allowed: ModRef| match allowed {
            _ if allowed.contains(access) => {}
            ModRef::WRITE => ban.write_only = g.or(ban.write_only, applies),
            _ => ban.forbidden = g.or(ban.forbidden, applies),
        };
        for promise in &self.running {
            let effects = promise.contract.effects;
            if !(effects.argument & effects.other).contains(access) {
                let harmless = if access == ModRef::READ { memory.is_constant_global(pointer.block) } else { FALSE };
                let outside = g.and(promise.is_outside(memory, pointer.block), g.not(harmless));
                let through_argument = promise.argument_mark.map_or(FALSE, |mark| memory.carries(pointer, mark));
                let unknown = g.and(g.not(through_argument), memory.carries(pointer, origin::UNKNOWN));
                limit(g.and(outside, through_argument), effects.argument);
                limit(g.and(outside, unknown), effects.argument | effects.other);
                limit(g.all([outside, g.not(through_argument), g.not(unknown)]), effects.other);
            }
            for param in &promise.params {
                limit(memory.carries(pointer, param.mark), param.contract.access);
            }
        }
        ban
    }

    /// Returns whether a read gives poison.
    pub fn check_access(&mut self, cx: &mut Context, memory: &Memory, touch: Touch) -> Term {
        let (g, Ban { forbidden, write_only }) = (cx.g, self.ban(memory, touch.pointer, touch.access));
        cx.ub(g.and(touch.happens, forbidden), "an access that an attribute rules out");
        // Such a read is poison unless the function wrote the place first, which is told only if nothing was.
        if write_only != FALSE && !memory.log.is_empty() {
            cx.doubt(write_only, Approximation::WriteOnlyRead);
            cx.gap(Approximation::WriteOnlyRead);
        }
        let (mut poison, guard) = (write_only, cx.here(touch.happens));
        for param in self.params_mut() {
            let based = memory.carries(touch.pointer, param.mark);
            for byte in param.awaited.iter_mut().filter(|_| based != FALSE) {
                let place = memory.advance(param.pointer.bits, g.int(64, byte.offset as u64));
                let is_touched = g.and(based, g.ult(memory.distance(touch.pointer.bits, place), touch.size));
                match touch.access {
                    ModRef::WRITE => byte.is_written = g.or(byte.is_written, g.and(guard, is_touched)),
                    _ => poison = g.or(poison, g.and(is_touched, g.not(byte.is_written))),
                }
            }
        }
        poison
    }

    pub fn check_free(&self, cx: &mut Context, memory: &Memory, happens: Term, pointer: Scalar) {
        let g = cx.g;
        let forbidden = g.any(self.running.iter().map(|promise| {
            let outside = g.and(g.bool(promise.contract.no_free), promise.is_outside(memory, pointer.block));
            let params = promise.params.iter().filter(|param| param.contract.no_free);
            g.any(params.map(|param| memory.carries(pointer, param.mark)).chain([outside]))
        }));
        cx.ub(g.and(happens, forbidden), "a free that nofree rules out");
    }

    pub fn note_stored_pointer(&mut self, cx: &mut Context, memory: &Memory, at: Location, pointer: Scalar) {
        self.note_leak(cx, memory, pointer, Some(at.block));
        for param in self.params_mut() {
            if param.contract.captures == Captured::all() || memory.carries(pointer, param.mark) == FALSE {
                continue;
            }
            // A segment does not see whether a later one overwrites the copy.
            if param.contract.captures.contains(Captured::ADDRESS) || memory.is_segment {
                cx.unmodelled(param.key, Approximation::PartlyCaptured);
            } else {
                param.stored_at.push(at);
            }
        }
    }

    /// Whether what is `seen` of an address is captured depends on what becomes of it, which is not followed.
    pub fn note_inspection(&self, cx: &mut Context, memory: &Memory, pointer: Scalar, seen: Captured) {
        for param in self.params().filter(|param| !param.contract.captures.contains(seen)) {
            if memory.carries(pointer, param.mark) != FALSE {
                cx.unmodelled(param.key, Approximation::UncapturedAddress);
            }
        }
    }

    pub fn note_synchronization(&self, cx: &mut Context) {
        if self.running.iter().any(|promise| promise.function.attributes.has(AttributeKind::NoSync)) {
            cx.unmodelled(Key::default(), Approximation::NoSync);
        }
    }

    /// What a callee frees is chosen apart from which promises it breaks. Only the objects that the function under test
    /// keeps are exempt, and not those that a function below it does.
    pub fn note_freeing_callee(&self, cx: &mut Context) {
        let keeps = |contract: &Contract| contract.no_free || contract.params.iter().any(ParamContract::keeps_object);
        let mut below_root = self.running.iter().skip(1);
        if cx.has(Feature::DereferenceableAtPoint) && below_root.any(|promise| keeps(&promise.contract)) {
            cx.doubt(TRUE, Approximation::KeptObject);
        }
    }

    /// An allocation may be elided, so setting `errno` breaks no promise for sure.
    pub fn note_allocation(&self, cx: &mut Context, allocator: &Contract) {
        let sets_errno =
            |contract: &Contract| (contract.effects.errno | contract.effects.other).contains(ModRef::WRITE);
        let is_ruled_out = !self.running.iter().all(|promise| sets_errno(&promise.contract));
        if cx.has(Feature::AllocationSetsErrno) && allocator.effects.errno.contains(ModRef::WRITE) && is_ruled_out {
            cx.unmodelled(Key::default(), Approximation::AllocationErrno);
        }
    }
}
