//! Promises that two accesses do not overlap: `noalias` parameters, `!tbaa`, scoped `!noalias`, `!invariant.load` and
//! parallel loops. It is UB for two such accesses to overlap if one of them writes.

mod callee;
mod tags;

pub use tags::{Tagged, Tags, Trip};

use super::promises::{Exclusive, PastWrite, Promises, Touch};
use super::tbaa::{Tag, is_plain};
use crate::semantics::context::Context;
use crate::semantics::memory::{Apart, Location, Memory, Other, Span, Storage, TOKEN_BITS};
use crate::semantics::metadata::{key_of, nodes};
use crate::term::{FALSE, Graph, Input, Part, TRUE, Term};
use crate::value::{Scalar, origin};
use crate::world::named_nodes;
use crate::{Approximation, Side};
use callee::{CalleeAccess, Clash};
use gepard_ir::{MdId, ModRef, Module};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;

const INSTANCE_BITS: u32 = 24;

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
    const SURE: Self = Self { sure: TRUE, possible: FALSE };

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

/// A call of unknown code whose metadata covers its accesses.
pub struct TaggedCall {
    pub guard: Term,
    pub token: Term,
    pub tagged: Tagged,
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
    fn doubt_speculated(&self, cx: &mut Context, memory: &Memory, breaks_parameter: Term) {
        if cx.side == Side::Source || self.writes || cx.world.pair.adds_noalias {
            return;
        }
        let (g, block) = (cx.g, self.pointer.block);
        let claimed = memory.speculable.iter().map(|&claimed| memory.same_block(claimed, block));
        let is_safe = g.any(claimed.chain([memory.is_global(block)]));
        cx.doubt(g.and(breaks_parameter, is_safe), Approximation::SpeculatedLoad);
    }
}

pub fn are_types_apart(module: &Module, tags: [MdId; 2]) -> bool {
    matches!(tags.map(|tag| Tag::new(module, tag)), [Some(a), Some(b)] if !a.may_alias(b, module))
}

/// A byte of the caller's that the input picks, so that what is shown of it holds of all.
fn any_byte(memory: &Memory, input: fn(Part) -> Input) -> Location {
    let world = memory.world;
    let offset = world.input(input(Part::Offset), world.pair.pointer_bits, &[]);
    Location { block: world.input_block(input(Part::Block), &[]), offset }
}

/// The accesses of a run of which something is promised.
#[derive(Default)]
pub struct Aliasing {
    accesses: Vec<Access>,
    callees: Vec<CalleeAccess>,
    /// Those of the calls that are being followed.
    inherited: Vec<Option<Tagged>>,
    /// For each declared scope, a number that changes each time that its declaration runs.
    pub instances: FxHashMap<MdId, Term>,
    declarations: u64,
    /// The parallel loops that are running, each with its access groups.
    pub parallel_loops: Vec<(Trip, Vec<MdId>)>,
    /// Those of the callers, which speak only of their own instructions.
    outer_loops: Vec<Vec<(Trip, Vec<MdId>)>>,
    clashes: FxHashMap<u64, Clash>,
    /// The events at which other threads may take memory over, each with the epoch that it starts.
    handovers: Vec<(Promised, Term)>,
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

    pub fn tagged_calls(&self) -> Vec<TaggedCall> {
        let tagged = |it: &CalleeAccess| {
            Some(TaggedCall { guard: it.promised.guard, token: it.token, tagged: it.promised.tagged.first()?.clone() })
        };
        self.callees.iter().filter_map(tagged).collect()
    }

    pub fn into_accesses(self) -> Vec<Access> {
        self.accesses
    }

    pub fn note_handover(&mut self, cx: &mut Context, promises: &Promises, tags: Tags, guard: Term, epoch: Term) {
        if cx.world.pair.restricts_callees && guard != FALSE {
            let tagged = self.with_inherited(cx, promises, tags);
            self.handovers.push((Promised { tagged, guard, standings: Vec::new() }, epoch));
        }
    }

    /// The epoch of an access with these tags, in which only the events count that may concern its place.
    pub fn epoch_of(&self, cx: &mut Context, promises: &Promises, tags: Tags) -> Term {
        let access = Promised { tagged: self.with_inherited(cx, promises, tags), guard: TRUE, standings: Vec::new() };
        self.handovers.iter().fold(cx.g.zero(TOKEN_BITS), |earlier, (event, epoch)| {
            let is_apart = self.separation(cx, event, &access).sure;
            cx.g.ite(cx.g.and(event.guard, cx.g.not(is_apart)), *epoch, earlier)
        })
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
        self.outer_loops.push(std::mem::take(&mut self.parallel_loops));
    }

    pub fn end_call(&mut self) {
        self.inherited.pop();
        self.parallel_loops = self.outer_loops.pop().expect("a call has begun");
    }

    fn instance(&self, cx: &Context, scope: MdId) -> Term {
        self.instances.get(&scope).map_or(cx.g.zero(INSTANCE_BITS), |&instance| cx.facts().select(cx.g, instance))
    }

    /// `None` if there are no tags.
    fn tagged(&self, cx: &mut Context, promises: &Promises, tags: Tags) -> Option<Tagged> {
        let module = cx.module;
        if let Some(tag) = tags.tbaa.filter(|&tag| !is_plain(module, tag)) {
            cx.unchecked_here(cx.point.subject.then(key_of(module, tag).0), Approximation::UnusualTbaa);
        }
        let scopes = nodes(module, tags.scopes).chain(nodes(module, tags.no_alias));
        let instances = scopes.map(|scope| (scope, self.instance(cx, scope))).collect();
        let loops =
            self.parallel_loops.iter().filter(|(_, groups)| groups.iter().any(|&it| tags.is_in_group(module, it)));
        let trips = loops.map(|&(trip, _)| trip).collect();
        let tagged = Tagged { site: cx.point.site, tags, frame: promises.current_site(), instances, trips };
        (tags != Tags::default()).then_some(tagged)
    }

    fn with_inherited(&self, cx: &mut Context, promises: &Promises, tags: Tags) -> SmallVec<[Tagged; 1]> {
        self.tagged(cx, promises, tags).into_iter().chain(self.inherited.iter().flatten().cloned()).collect()
    }

    fn types_are_apart(&self, module: &Module, tags: [MdId; 2]) -> bool {
        *self.types_apart.borrow_mut().entry(tags).or_insert_with(|| are_types_apart(module, tags))
    }

    fn separation(&self, cx: &Context, earlier: &Promised, later: &Promised) -> Separation {
        let all = || earlier.tagged.iter().chain(&later.tagged).map(|tagged| tagged.tags);
        if all().any(|tags| tags.is_invariant) && !all().any(|tags| tags.is_outside_life) {
            return Separation::SURE;
        }
        self.separation_outside_life(cx, earlier, later)
    }

    /// Where one of the two begins or ends the object, and so changes nothing that is invariant.
    fn separation_outside_life(&self, cx: &Context, earlier: &Promised, later: &Promised) -> Separation {
        let (g, module) = (cx.g, cx.module);
        let mut separation = Separation::by_parameters(g, earlier, later);
        let pairs = earlier.tagged.iter().flat_map(|a| later.tagged.iter().map(move |b| (a, b)));
        // An instruction promises nothing about its own accesses.
        for (a, b) in pairs.filter(|(a, b)| a.site != b.site) {
            if a.runs_parallel_to(b)
                || a.tags.tbaa.zip(b.tags.tbaa).is_some_and(|(a, b)| self.types_are_apart(module, [a, b]))
            {
                return Separation::SURE;
            }
            separation.sure = g.any([separation.sure, a.is_excluded_by(g, module, b), b.is_excluded_by(g, module, a)]);
        }
        separation
    }

    /// Checks an access against the earlier ones, and remembers it.
    pub fn check(&mut self, cx: &mut Context, memory: &mut Memory, promises: &Promises, touch: Touch, tags: Tags) {
        let is_tagged = tags != Tags::default() || self.inherited.iter().any(Option::is_some);
        if !is_tagged && !promises.watch_accesses(memory) && !cx.world.pair.has_invariant_loads {
            return;
        }
        let (g, Touch { pointer, size, .. }) = (cx.g, touch);
        let standing = |param: Exclusive| {
            let based = memory.carries(pointer, param.mark);
            let is_numbered = cx.facts().reduce(g, param.is_numbered);
            let unsure = g.all([g.not(based), is_numbered, memory.carries(pointer, origin::UNKNOWN)]);
            Standing { mark: param.mark, based, unrelated: g.not(g.or(based, unsure)), unsure }
        };
        let standings = promises.exclusives().map(standing).collect();
        let promised =
            Promised { tagged: self.with_inherited(cx, promises, tags), guard: cx.here(touch.happens), standings };
        let access = Access { promised, pointer, size, writes: touch.access == ModRef::WRITE };
        cx.world.pay_for_search(self.accesses.len());
        for earlier in self.accesses.iter().filter(|earlier| earlier.writes || access.writes) {
            self.check_two(cx, memory, earlier, &access);
        }
        self.callees.iter().for_each(|callee| self.check_beside_callee(cx, memory, &access, callee));
        self.check_beside_caller(cx, memory, touch, tags);
        self.accesses.push(access);
    }

    /// What the tags promise about the rest of the program.
    fn check_beside_caller(&self, cx: &mut Context, memory: &Memory, touch: Touch, tags: Tags) {
        let (g, module, block) = (cx.g, cx.module, touch.pointer.block);
        if tags.is_invariant {
            let span = Span { applies: touch.happens, at: touch.pointer.into(), size: touch.size };
            let changes = memory.spans(span, any_byte(memory, Input::ChangingByte));
            let is_on_heap = g.and(memory.is_storage(block, Storage::Heap), g.not(memory.outer(block)));
            let is_rewritten = || cx.world.input(Input::ChangingObject, 1, &[memory.identity(block)]);
            let changes = if is_on_heap == FALSE {
                changes
            } else {
                g.ite(is_on_heap, g.and(touch.happens, is_rewritten()), changes)
            };
            cx.ub(g.and(changes, g.not(memory.is_read_only(block))), "an invariant load of memory that changes");
        }
        if let Some(tag) = tags.tbaa
            && named_nodes(module, "llvm.errno.tbaa").iter().any(|&errno| self.types_are_apart(module, [errno, tag]))
        {
            cx.ub(g.and(touch.happens, memory.is_errno(block)), "an access to errno under another type");
        }
    }

    fn check_two(&self, cx: &mut Context, memory: &mut Memory, earlier: &Access, later: &Access) {
        let range = |it: &Access| Some((cx.g.value_u64(it.pointer.bits)?, cx.g.value_u64(it.size)?));
        let ends_before =
            |(start, size): (u64, u64), (other, _): (u64, u64)| start.checked_add(size).is_some_and(|end| end <= other);
        // Most pairs of a long run are settled so.
        if cx.world.is_concrete()
            && range(earlier).zip(range(later)).is_some_and(|(a, b)| ends_before(a, b) || ends_before(b, a))
        {
            return;
        }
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
        let breaks_parameter = g.and(overlap, Separation::by_parameters(g, &earlier.promised, &later.promised).sure);
        earlier.doubt_speculated(cx, memory, breaks_parameter);
        later.doubt_speculated(cx, memory, breaks_parameter);
        separation.forbid(cx, memory, overlap);
    }
}
