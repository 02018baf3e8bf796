//! Promises that two accesses do not overlap: `noalias` parameters, `!tbaa`, and scoped `!noalias`. It is UB for two
//! such accesses to overlap if one of them writes. An unknown callee accesses whichever bytes the input says.

use super::contract::{Contract, Passed};
use super::promises::{NoAliasState, PastWrite, Promises, Touch};
use super::tbaa::{Tag, is_plain};
use crate::semantics::context::Context;
use crate::semantics::memory::{Apart, Location, Memory, Other, Reach};
use crate::semantics::metadata::{attachment, key_of, node, nodes, tuple};
use crate::term::{FALSE, Graph, Input, Key, Site, TRUE, Term};
use crate::value::{Scalar, origin};
use crate::{Approximation, Side};
use gepard_ir::{Inst, MdId, MetadataKind, ModRef, Module};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;

const INSTANCE_BITS: u32 = 24;
/// Larger accesses are not checked against what a callee does.
const MAX_BYTES_BESIDE_CALLEE: u64 = 64;

/// The alias metadata of an access.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tags {
    pub tbaa: Option<MdId>,
    pub scopes: Option<MdId>,
    pub no_alias: Option<MdId>,
}

impl Tags {
    pub fn of(inst: &Inst) -> Self {
        Self {
            tbaa: attachment(inst, MetadataKind::Tbaa),
            scopes: attachment(inst, MetadataKind::AliasScope),
            no_alias: attachment(inst, MetadataKind::NoAlias),
        }
    }
}

/// The tags of one instruction, as it ran. Those of a call cover all that the callee accesses.
#[derive(Clone)]
pub struct Tagged {
    site: Site,
    pub tags: Tags,
    /// The run of a function in which it happened.
    frame: Site,
    /// The current instance of each of its scopes.
    instances: SmallVec<[(MdId, Term); 2]>,
}

impl Tagged {
    fn instance(&self, scope: MdId) -> Option<Term> {
        self.instances.iter().find(|&&(own, _)| own == scope).map(|&(_, instance)| instance)
    }

    /// Whether, in some domain, all the scopes of this are ones that `other` does not alias.
    fn is_excluded_by(&self, g: &Graph, module: &Module, other: &Self) -> Term {
        let domain = |scope: MdId| tuple(module, scope).get(1).and_then(node);
        let excluded = |scope: MdId| match self.instance(scope).zip(other.instance(scope)) {
            Some((first, second)) if nodes(module, other.tags.no_alias).any(|it| it == scope) => g.eq(first, second),
            _ => FALSE,
        };
        let scopes = || nodes(module, self.tags.scopes).filter(|_| self.frame == other.frame);
        g.any(scopes().map(|scope| g.all(scopes().filter(|&it| domain(it) == domain(scope)).map(excluded))))
    }
}

/// How an access stands to one `noalias` parameter. If it is neither `based` nor `unrelated`, that cannot be told.
#[derive(Clone, Copy)]
struct Standing {
    mark: u64,
    based: Term,
    unrelated: Term,
    /// It is only taken to be related because the parameter may have leaked.
    unsure: Term,
}

/// What is promised of an access.
#[derive(Clone)]
pub struct Promised {
    pub guard: Term,
    pub tagged: SmallVec<[Tagged; 1]>,
    standings: Vec<Standing>,
}

/// Where two accesses are promised not to overlap, and where they may be for all that can be told.
#[derive(Clone, Copy, PartialEq)]
struct Separation {
    sure: Term,
    possible: Term,
}

impl Separation {
    const NONE: Self = Self { sure: FALSE, possible: FALSE };

    fn by_parameters(g: &Graph, earlier: &Promised, later: &Promised) -> Self {
        let Self { mut sure, mut possible } = Self::NONE;
        for b in &later.standings {
            if let Some(a) = earlier.standings.iter().find(|a| a.mark == b.mark) {
                sure = g.any([sure, g.and(a.based, b.unrelated), g.and(b.based, a.unrelated)]);
                possible = g.any([possible, g.and(a.based, b.unsure), g.and(b.based, a.unsure)]);
            }
        }
        Self { sure, possible }
    }

    fn forbid(self, cx: &mut Context, memory: &Memory, overlap: Term) {
        // In a segment the target keeps its promises by making only accesses that the source makes too.
        if memory.is_segment && cx.side == Side::Target {
            return;
        }
        cx.ub(cx.g.and(self.sure, overlap), "two accesses overlap that were promised not to");
        cx.doubt(cx.g.and(self.possible, overlap), Approximation::UnsureProvenance);
    }
}

#[derive(Clone)]
pub struct Access {
    pub promised: Promised,
    pub pointer: Scalar,
    pub size: Term,
    pub writes: bool,
}

impl Access {
    /// The LangRef lets a pass load from what is dereferenceable, and does not say what that does to `noalias`.
    fn doubt_speculated(&self, cx: &mut Context, memory: &Memory, other: &Promised, overlap: Term) {
        if cx.side == Side::Source || self.writes || cx.world.pair.adds_noalias {
            return;
        }
        let (g, block) = (cx.g, self.pointer.block);
        let claimed = memory.speculable.iter().map(|&claimed| memory.same_block(claimed, block));
        let is_safe = g.any(claimed.chain([memory.is_global(block)]));
        let breaks = g.all([overlap, is_safe, Separation::by_parameters(g, other, &self.promised).sure]);
        cx.doubt(breaks, Approximation::SpeculatedLoad);
    }
}

/// A call that is not followed, as far as aliasing is concerned.
pub struct UnknownAccess<'u> {
    pub token: Term,
    pub contract: &'u Contract,
    pub tags: Tags,
    pub passed: &'u [Passed],
    pub reach: &'u Reach,
}

struct CalleeAccess {
    promised: Promised,
    token: Term,
    reach: Reach,
    is_event: bool,
}

/// The accesses of a run of which something is promised.
#[derive(Default)]
pub struct Aliasing {
    accesses: Vec<Access>,
    callees: Vec<CalleeAccess>,
    /// Those of the calls that are being followed.
    inherited: Vec<Option<Tagged>>,
    /// For each declared scope, a number that changes each time that its declaration runs.
    instances: FxHashMap<MdId, Term>,
    declarations: u64,
    types_apart: RefCell<FxHashMap<[MdId; 2], bool>>,
}

impl Aliasing {
    pub fn count(&self) -> usize {
        self.accesses.len()
    }

    /// The writes among the accesses from number `first` on.
    pub fn writes_since(&self, first: usize) -> Vec<PastWrite> {
        let writes = self.accesses[first..].iter().filter(|access| access.writes);
        writes.map(|it| PastWrite { guard: it.promised.guard, pointer: it.pointer, size: it.size }).collect()
    }

    pub fn has_tagged_callee(&self) -> bool {
        self.callees.iter().any(|callee| !callee.promised.tagged.is_empty())
    }

    pub fn into_accesses(self) -> Vec<Access> {
        self.accesses
    }

    pub fn declare_scopes(&mut self, cx: &Context, list: MdId) {
        self.declarations += 1;
        for scope in nodes(cx.module, Some(list)) {
            let new = cx.g.int(INSTANCE_BITS, self.declarations);
            self.instances.insert(scope, cx.g.ite(cx.guard(), new, self.instance(cx, scope)));
        }
    }

    /// Until `end_call`, every access also has the tags of this call.
    pub fn begin_call(&mut self, cx: &mut Context, promises: &Promises, tags: Tags) {
        self.inherited.push(self.tagged(cx, promises, tags));
    }

    pub fn end_call(&mut self) {
        self.inherited.pop();
    }

    fn instance(&self, cx: &Context, scope: MdId) -> Term {
        self.instances.get(&scope).map_or(cx.g.zero(INSTANCE_BITS), |&instance| cx.facts().select(cx.g, instance))
    }

    /// `None` if there are no tags.
    fn tagged(&self, cx: &mut Context, promises: &Promises, tags: Tags) -> Option<Tagged> {
        let module = cx.module;
        if let Some(tag) = tags.tbaa.filter(|&tag| !is_plain(module, tag)) {
            cx.unchecked(cx.point.subject.then(key_of(module, tag).0), Approximation::UnusualTbaa);
        }
        let scopes = nodes(module, tags.scopes).chain(nodes(module, tags.no_alias));
        let instances = scopes.map(|scope| (scope, self.instance(cx, scope))).collect();
        let tagged = Tagged { site: cx.point.site, tags, frame: promises.current_site(), instances };
        (tags != Tags::default()).then_some(tagged)
    }

    fn with_inherited(&self, cx: &mut Context, promises: &Promises, tags: Tags) -> SmallVec<[Tagged; 1]> {
        self.tagged(cx, promises, tags).into_iter().chain(self.inherited.iter().flatten().cloned()).collect()
    }

    fn types_are_apart(&self, module: &Module, tags: [MdId; 2]) -> bool {
        let compute = || matches!(tags.map(|tag| Tag::new(module, tag)), [Some(a), Some(b)] if !a.may_alias(b, module));
        *self.types_apart.borrow_mut().entry(tags).or_insert_with(compute)
    }

    fn separation(&self, cx: &Context, earlier: &Promised, later: &Promised) -> Separation {
        let (g, module) = (cx.g, cx.module);
        let mut separation = Separation::by_parameters(g, earlier, later);
        let pairs = earlier.tagged.iter().flat_map(|a| later.tagged.iter().map(move |b| (a, b)));
        // An instruction promises nothing about its own accesses.
        for (a, b) in pairs.filter(|(a, b)| a.site != b.site) {
            if a.tags.tbaa.zip(b.tags.tbaa).is_some_and(|(a, b)| self.types_are_apart(module, [a, b])) {
                return Separation { sure: TRUE, possible: FALSE };
            }
            separation.sure = g.any([separation.sure, a.is_excluded_by(g, module, b), b.is_excluded_by(g, module, a)]);
        }
        separation
    }

    /// Checks an access against the earlier ones, and remembers it.
    pub fn check(&mut self, cx: &mut Context, memory: &mut Memory, promises: &Promises, touch: Touch, tags: Tags) {
        let is_tagged = tags != Tags::default() || self.inherited.iter().any(Option::is_some);
        if !is_tagged && !promises.watch_accesses(memory) {
            return;
        }
        let (g, Touch { pointer, size, .. }) = (cx.g, touch);
        let standing = |NoAliasState { mark, is_copied, .. }| {
            let based = memory.carries(pointer, mark);
            let unsure = g.all([g.not(based), is_copied, memory.carries(pointer, origin::UNKNOWN)]);
            Standing { mark, based, unrelated: g.not(g.or(based, unsure)), unsure }
        };
        let standings = promises.noalias_states(cx, memory, &[]).into_iter().map(standing).collect();
        let promised =
            Promised { tagged: self.with_inherited(cx, promises, tags), guard: cx.here(touch.happens), standings };
        let access = Access { promised, pointer, size, writes: touch.access == ModRef::WRITE };
        for earlier in self.accesses.iter().filter(|earlier| earlier.writes || access.writes) {
            self.check_two(cx, memory, earlier, &access);
        }
        self.callees.iter().for_each(|callee| self.check_beside_callee(cx, memory, &access, callee));
        self.accesses.push(access);
    }

    fn check_two(&self, cx: &mut Context, memory: &mut Memory, earlier: &Access, later: &Access) {
        let (g, same_block) = (cx.g, memory.same_block(earlier.pointer.block, later.pointer.block));
        if same_block == FALSE || cx.here(earlier.promised.guard) == FALSE {
            return;
        }
        let separation = self.separation(cx, &earlier.promised, &later.promised);
        if separation == Separation::NONE {
            return;
        }
        let both = g.and(earlier.promised.guard, later.promised.guard);
        for (own, other) in [(earlier, later), (later, earlier)].into_iter().filter(|(_, other)| other.writes) {
            let other = Other::Write(other.pointer.into(), other.size);
            memory.note_apart(own.pointer.into(), own.size, Apart { other, condition: g.and(both, separation.sure) });
        }
        let starts_in = |a: &Access, b: &Access| g.ult(memory.distance(b.pointer.bits, a.pointer.bits), b.size);
        let overlap = g.all([both, same_block, g.or(starts_in(earlier, later), starts_in(later, earlier))]);
        earlier.doubt_speculated(cx, memory, &later.promised, overlap);
        later.doubt_speculated(cx, memory, &earlier.promised, overlap);
        separation.forbid(cx, memory, overlap);
    }

    fn check_beside_callee(&self, cx: &mut Context, memory: &mut Memory, access: &Access, callee: &CalleeAccess) {
        let (g, at) = (cx.g, Location::from(access.pointer));
        let separation = self.separation(cx, &callee.promised, &access.promised);
        if separation == Separation::NONE {
            return;
        }
        let reach = &callee.reach;
        let may_write = memory.is_within(at.block, &reach.written, &reach.locals, |local| local.writable);
        let may_read = memory.is_within(at.block, &reach.read, &reach.locals, |local| local.readable);
        let may_read = g.and(may_read, g.bool(access.writes));
        let both = g.and(access.promised.guard, callee.promised.guard);
        if g.and(both, g.or(may_write, may_read)) == FALSE {
            return;
        }
        let Some(size) = g.value_u64(access.size).filter(|&size| size <= MAX_BYTES_BESIDE_CALLEE) else {
            return cx.unchecked(cx.places([&access.pointer]), Approximation::LongAccessBesideCallee);
        };
        let touches = |input: Input, may: Term| {
            let bytes = (0..size).map(|byte| memory.callee_does(input, callee.token, memory.shifted(at, byte)));
            if may == FALSE { FALSE } else { g.and(may, g.any(bytes)) }
        };
        // Freeing an object writes all of it.
        let frees = g.and(may_write, cx.world.input(Input::CallFrees, 1, &[callee.token, memory.identity(at.block)]));
        let conflicts = g.any([touches(Input::CallWrites, may_write), touches(Input::CallReads, may_read), frees]);
        let overlap = g.and(both, conflicts);
        let apart = Apart { other: Other::Callee(callee.token), condition: g.and(both, separation.sure) };
        memory.note_apart(at, access.size, apart);
        access.doubt_speculated(cx, memory, &callee.promised, overlap);
        separation.forbid(cx, memory, overlap);
    }

    /// Checks what an unknown callee does against the earlier accesses, and remembers it.
    pub fn check_callee(&mut self, cx: &mut Context, memory: &mut Memory, promises: &Promises, call: UnknownAccess) {
        let (g, contract) = (cx.g, call.contract);
        let used = call.passed.iter().filter(|it| !contract.access_through(it.index).is_empty());
        let used: Vec<Scalar> = used.map(|it| it.pointer).collect();
        if !cx.world.pair.restricts_callees || (used.is_empty() && contract.effects.other.is_empty()) {
            return;
        }
        let elsewhere = g.bool(!contract.effects.other.is_empty());
        let carry = |mark: u64| used.iter().map(|&pointer| memory.carries(pointer, mark)).collect::<Vec<Term>>();
        let standing = |NoAliasState { mark, is_reachable, is_copied }| {
            let passed = g.any(carry(mark));
            let found = g.or(g.and(elsewhere, is_reachable), g.and(is_copied, g.any(carry(origin::UNKNOWN))));
            let unsure = g.and(g.not(passed), found);
            let based = g.and(g.not(elsewhere), g.all(carry(mark)));
            Standing { mark, based, unrelated: g.not(g.or(passed, unsure)), unsure }
        };
        let lent: Vec<Term> = used.iter().map(|pointer| pointer.block).collect();
        let standings = promises.noalias_states(cx, memory, &lent).into_iter().map(standing).collect();
        let promised = Promised { tagged: self.with_inherited(cx, promises, call.tags), guard: cx.guard(), standings };
        let callee = CalleeAccess {
            promised,
            token: call.token,
            reach: call.reach.clone(),
            is_event: contract.has_side_effects(),
        };
        self.accesses.iter().for_each(|access| self.check_beside_callee(cx, memory, access, &callee));
        for earlier in &self.callees {
            if self.separation(cx, &earlier.promised, &callee.promised).sure != FALSE {
                cx.unmodelled(Key::default(), Approximation::DisjointCalls);
                // Events stay in their order whatever they access.
                cx.doubt(g.bool(!(earlier.is_event && callee.is_event)), Approximation::DisjointCalls);
            }
        }
        self.callees.push(callee);
    }
}
