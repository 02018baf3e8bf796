//! Promises that two accesses do not overlap: `noalias` parameters, `!tbaa`, and scoped `!noalias`. It is UB for two
//! such accesses to overlap if one of them writes. An unknown callee accesses whichever bytes the input says.

use crate::Approximation;
use crate::Side;
use crate::semantics::Machine;
use crate::semantics::access::tbaa::{Tag, is_plain};
use crate::semantics::attributes::claims::{attachment, node, tuple};
use crate::semantics::attributes::contract::Contract;
use crate::semantics::calls::unchecked::metadata_key;
use crate::semantics::calls::unknown::Reach;
use crate::semantics::memory::{Apart, Location, Other};
use crate::term::{FALSE, Input, Site, TRUE, Term};
use crate::value::{Scalar, origin};
use gepard_ir::{Inst, MdId, ModRef, Module};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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
            tbaa: attachment(inst, "tbaa"),
            scopes: attachment(inst, "alias.scope"),
            no_alias: attachment(inst, "noalias"),
        }
    }

    /// One key for each tag, since a pass may drop some and keep the others.
    fn keys(self, module: &Module) -> impl Iterator<Item = u64> {
        let tags = (0..).zip([self.tbaa, self.scopes, self.no_alias]);
        tags.filter_map(move |(kind, tag)| Some(metadata_key(module, tag?).then(kind).0))
    }
}

/// The tags of one instruction, as it ran. Those of a call cover all that the callee accesses.
#[derive(Clone)]
pub struct Claim {
    site: Site,
    pub tags: Tags,
    /// The run of a function in which it happened, and the current instance of each of its scopes.
    frame: Site,
    instances: SmallVec<[(MdId, Term); 2]>,
}

/// How an access stands to one `noalias` parameter. If it is neither `based` nor `unrelated`, that cannot be told.
#[derive(Clone, Copy, PartialEq)]
pub struct Standing {
    mark: u64,
    pub based: Term,
    pub unrelated: Term,
    /// It is only taken to be related because the parameter may have leaked.
    unsure: Term,
}

/// What is promised of an access.
#[derive(Clone)]
pub struct Promised {
    pub guard: Term,
    pub claims: SmallVec<[Claim; 1]>,
    pub standings: Vec<Standing>,
}

#[derive(Clone)]
pub struct Access {
    pub promised: Promised,
    pub pointer: Scalar,
    pub size: Term,
    pub writes: bool,
}

pub struct CalleeAccess {
    pub promised: Promised,
    pub token: Term,
    reach: Reach,
    is_event: bool,
}

#[derive(Default)]
pub struct Accesses {
    pub list: Vec<Access>,
    pub callees: Vec<CalleeAccess>,
    frames: Vec<Site>,
    /// Those of the calls that are being followed.
    pub inherited: Vec<Claim>,
    /// For each declared scope, a number that changes each time that its declaration runs.
    instances: FxHashMap<MdId, Term>,
    declarations: u64,
    types_apart: FxHashMap<[MdId; 2], bool>,
}

impl Accesses {
    pub fn enter_function(&mut self, site: Site) {
        self.frames.push(site);
    }

    pub fn leave_function(&mut self) {
        self.frames.pop();
    }
}

pub fn nodes(module: &Module, list: Option<MdId>) -> impl Iterator<Item = MdId> {
    list.into_iter().flat_map(|list| tuple(module, list)).filter_map(node)
}

impl Machine<'_> {
    pub(in crate::semantics) fn declare_scopes(&mut self, list: MdId) {
        self.accesses.declarations += 1;
        for scope in nodes(self.module, Some(list)) {
            let new = self.g.int(INSTANCE_BITS, self.accesses.declarations);
            let instance = self.g.ite(self.guard, new, self.instance(scope));
            self.accesses.instances.insert(scope, instance);
        }
    }

    fn instance(&self, scope: MdId) -> Term {
        let declared = self.accesses.instances.get(&scope);
        declared.map_or(self.g.zero(INSTANCE_BITS), |&instance| self.facts.select(self.g, instance))
    }

    /// `None` if there are no tags.
    pub(in crate::semantics) fn claim(&mut self, tags: Tags) -> Option<Claim> {
        let module = self.module;
        if let Some(tag) = tags.tbaa.filter(|&tag| !is_plain(module, tag)) {
            self.note_unchecked_tags(Tags { tbaa: Some(tag), ..Tags::default() }, Approximation::UnusualTbaa);
        }
        let scopes = nodes(module, tags.scopes).chain(nodes(module, tags.no_alias));
        let instances = scopes.map(|scope| (scope, self.instance(scope))).collect();
        let frame = self.accesses.frames.last().copied().unwrap_or_default();
        (tags != Tags::default()).then_some(Claim { site: self.site, tags, frame, instances })
    }

    fn promised(&mut self, happens: Term, tags: Tags, standings: Vec<Standing>) -> Promised {
        let claims = self.claim(tags).into_iter().chain(self.accesses.inherited.iter().cloned()).collect();
        Promised { guard: self.here(happens), claims, standings }
    }

    /// Whether, in some domain, all the scopes of `a` are ones that `b` does not alias.
    fn scopes_exclude(&self, a: &Claim, b: &Claim) -> Term {
        let (g, module) = (self.g, self.module);
        let domain = |scope: MdId| tuple(module, scope).get(1).and_then(node);
        let instance =
            |claim: &Claim, scope: MdId| claim.instances.iter().find(|entry| entry.0 == scope).map(|entry| entry.1);
        let excluded = |scope: MdId| match (instance(a, scope), instance(b, scope)) {
            (Some(first), Some(second)) if nodes(module, b.tags.no_alias).any(|other| other == scope) => {
                g.eq(first, second)
            }
            _ => FALSE,
        };
        let scopes = || nodes(module, a.tags.scopes).filter(|_| a.frame == b.frame);
        g.any(scopes().map(|scope| g.all(scopes().filter(|&other| domain(other) == domain(scope)).map(excluded))))
    }

    fn types_are_apart(&mut self, a: MdId, b: MdId) -> bool {
        let module = self.module;
        let compute =
            || matches!([a, b].map(|tag| Tag::new(module, tag)), [Some(a), Some(b)] if !a.may_alias(b, module));
        *self.accesses.types_apart.entry([a, b]).or_insert_with(compute)
    }

    /// Whether the two are promised not to overlap, and whether they may be for all that can be told.
    fn promised_apart(&mut self, earlier: &Promised, later: &Promised) -> (Term, Term) {
        let (g, (mut apart, perhaps)) = (self.g, self.apart_by_parameter(earlier, later));
        for (a, b) in earlier.claims.iter().flat_map(|a| later.claims.iter().map(move |b| (a, b))) {
            // An instruction promises nothing about its own accesses.
            if a.site != b.site {
                if a.tags.tbaa.zip(b.tags.tbaa).is_some_and(|(a, b)| self.types_are_apart(a, b)) {
                    return (TRUE, FALSE);
                }
                apart = g.any([apart, self.scopes_exclude(a, b), self.scopes_exclude(b, a)]);
            }
        }
        (apart, perhaps)
    }

    /// The part of `promised_apart` that `noalias` parameters promise.
    fn apart_by_parameter(&self, earlier: &Promised, later: &Promised) -> (Term, Term) {
        let (g, mut apart, mut perhaps) = (self.g, FALSE, FALSE);
        for b in &later.standings {
            if let Some(a) = earlier.standings.iter().find(|a| a.mark == b.mark) {
                apart = g.any([apart, g.and(a.based, b.unrelated), g.and(b.based, a.unrelated)]);
                perhaps = g.any([perhaps, g.and(a.based, b.unsure), g.and(b.based, a.unsure)]);
            }
        }
        (apart, perhaps)
    }

    fn forbid(&mut self, (apart, perhaps): (Term, Term), overlap: Term) {
        // In a segment the target keeps its promises by making only accesses that the source makes too.
        if self.out.memory.is_segment && self.side == Side::Target {
            return;
        }
        self.ub(self.g.and(apart, overlap), "two accesses overlap that were promised not to");
        self.doubt(self.g.and(perhaps, overlap), Approximation::UnsureProvenance);
    }

    /// The LangRef lets a pass load from what is dereferenceable, and does not say what that does to `noalias`.
    fn doubt_speculated(&mut self, access: &Access, other: &Promised, overlap: Term) {
        if self.side == Side::Source || access.writes || self.world.pair.adds_noalias {
            return;
        }
        let (g, memory, block) = (self.g, &self.out.memory, access.pointer.block);
        let claimed = memory.speculable.iter().map(|&claimed| memory.same_block(claimed, block));
        let is_safe = g.any(claimed.chain([memory.is_global(block)]));
        let breaks = g.all([overlap, is_safe, self.apart_by_parameter(other, &access.promised).0]);
        self.doubt(breaks, Approximation::SpeculatedLoad);
    }

    /// Checks an access through a resolved pointer against the earlier ones, and remembers it.
    pub(in crate::semantics) fn check_aliasing(
        &mut self,
        happens: Term,
        pointer: Scalar,
        size: Term,
        writes: bool,
        tags: Tags,
    ) {
        if tags == Tags::default() && self.accesses.inherited.is_empty() && !self.watches_accesses() {
            return;
        }
        let g = self.g;
        let standing = |(mark, [_, copied]): (u64, [Term; 2])| {
            let based = self.carries(pointer.origin, mark);
            let unsure = g.all([g.not(based), copied, self.carries(pointer.origin, origin::UNKNOWN)]);
            Standing { mark, based, unrelated: g.not(g.or(based, unsure)), unsure }
        };
        let standings = self.noalias_marks(&[]).into_iter().map(standing).collect();
        let access = Access { promised: self.promised(happens, tags, standings), pointer, size, writes };
        let (list, callees) = (std::mem::take(&mut self.accesses.list), std::mem::take(&mut self.accesses.callees));
        for earlier in list.iter().filter(|earlier| earlier.writes || writes) {
            self.check_two(earlier, &access);
        }
        callees.iter().for_each(|callee| self.check_beside_callee(&access, callee));
        (self.accesses.list, self.accesses.callees) = (list, callees);
        self.accesses.list.push(access);
    }

    fn check_two(&mut self, earlier: &Access, later: &Access) {
        let g = self.g;
        let same_block = self.out.memory.same_block(earlier.pointer.block, later.pointer.block);
        if same_block == FALSE || self.here(earlier.promised.guard) == FALSE {
            return;
        }
        let apart = self.promised_apart(&earlier.promised, &later.promised);
        if apart == (FALSE, FALSE) {
            return;
        }
        let (memory, both) = (&mut self.out.memory, g.and(earlier.promised.guard, later.promised.guard));
        for (own, other) in [(earlier, later), (later, earlier)].into_iter().filter(|(_, other)| other.writes) {
            let other = Other::Write(other.pointer.into(), other.size);
            memory.note_apart(own.pointer.into(), own.size, Apart { other, condition: g.and(both, apart.0) });
        }
        let starts_in = |a: &Access, b: &Access| g.ult(memory.distance(b.pointer.bits, a.pointer.bits), b.size);
        let overlap = g.all([both, same_block, g.or(starts_in(earlier, later), starts_in(later, earlier))]);
        self.doubt_speculated(earlier, &later.promised, overlap);
        self.doubt_speculated(later, &earlier.promised, overlap);
        self.forbid(apart, overlap);
    }

    fn check_beside_callee(&mut self, access: &Access, callee: &CalleeAccess) {
        let (g, at) = (self.g, Location::from(access.pointer));
        let apart = self.promised_apart(&callee.promised, &access.promised);
        if apart == (FALSE, FALSE) {
            return;
        }
        let (memory, reach) = (&self.out.memory, &callee.reach);
        let may_write = memory.is_within(at.block, &reach.written, &reach.locals, |local| local.writable);
        let may_read = memory.is_within(at.block, &reach.read, &reach.locals, |local| local.readable);
        let (may_read, both) =
            (g.and(may_read, g.bool(access.writes)), g.and(access.promised.guard, callee.promised.guard));
        if g.and(both, g.or(may_write, may_read)) == FALSE {
            return;
        }
        let Some(size) = g.value_u64(access.size).filter(|&size| size <= MAX_BYTES_BESIDE_CALLEE) else {
            return self.unchecked(self.places(&[[access.pointer].into()]), Approximation::LongAccessBesideCallee);
        };
        let touches = |input: Input, may: Term| match may {
            FALSE => FALSE,
            _ => g.and(
                may,
                g.any((0..size).map(|byte| memory.callee_does(input, callee.token, memory.shifted(at, byte)))),
            ),
        };
        // Freeing an object writes all of it.
        let frees = g.and(may_write, self.world.input(Input::CallFrees, 1, &[callee.token, memory.identity(at.block)]));
        let overlap =
            g.and(both, g.any([touches(Input::CallWrites, may_write), touches(Input::CallReads, may_read), frees]));
        self.out.memory.note_apart(
            at,
            access.size,
            Apart { other: Other::Callee(callee.token), condition: g.and(both, apart.0) },
        );
        self.doubt_speculated(access, &callee.promised, overlap);
        self.forbid(apart, overlap);
    }

    /// Checks what an unknown callee does against the earlier accesses, and remembers it.
    pub(in crate::semantics) fn check_callee_aliasing(
        &mut self,
        token: Term,
        contract: &Contract,
        tags: Tags,
        pointers: &[(usize, Scalar)],
        reach: &Reach,
    ) {
        let (g, effects) = (self.g, contract.effects);
        let is_used =
            |(index, _): &&(usize, Scalar)| contract.params[*index].access & effects.argument != ModRef::empty();
        let used: Vec<Scalar> = pointers.iter().filter(is_used).map(|entry| entry.1).collect();
        if self.world.pair.restricts_callees && !(used.is_empty() && effects.other.is_empty()) {
            let standing = |(mark, [leaked, copied]): (u64, [Term; 2])| {
                let carry = |mark: u64| {
                    used.iter().map(move |pointer| (pointer.origin, mark)).map(|it| self.carries(it.0, it.1))
                };
                let (passed, elsewhere) = (g.any(carry(mark)), g.bool(!effects.other.is_empty()));
                let unsure =
                    g.and(g.not(passed), g.or(g.and(elsewhere, leaked), g.and(copied, g.any(carry(origin::UNKNOWN)))));
                Standing {
                    mark,
                    based: g.and(g.not(elsewhere), g.all(carry(mark))),
                    unrelated: g.not(g.or(passed, unsure)),
                    unsure,
                }
            };
            let lent: Vec<Term> = used.iter().map(|pointer| pointer.block).collect();
            let standings = self.noalias_marks(&lent).into_iter().map(standing).collect();
            let promised = self.promised(TRUE, tags, standings);
            self.add_callee_access(CalleeAccess {
                promised,
                token,
                reach: reach.clone(),
                is_event: contract.has_side_effects(),
            });
        }
        for &(index, pointer) in pointers {
            let captures = contract.params[index].captures | contract.params[index].captures_in_result;
            self.note_leak(pointer, g.bool(captures.intersects(gepard_ir::Captured::PROVENANCE)), None);
        }
    }

    fn add_callee_access(&mut self, callee: CalleeAccess) {
        let (list, mut callees) = (std::mem::take(&mut self.accesses.list), std::mem::take(&mut self.accesses.callees));
        list.iter().for_each(|access| self.check_beside_callee(access, &callee));
        for earlier in &callees {
            if self.promised_apart(&earlier.promised, &callee.promised).0 != FALSE {
                const UNCHECKED: Approximation = Approximation::DisjointCalls;
                self.unmodelled(Site::default(), UNCHECKED);
                // Events stay in their order whatever they access.
                self.doubt(self.g.bool(!(earlier.is_event && callee.is_event)), UNCHECKED);
            }
        }
        callees.push(callee);
        (self.accesses.list, self.accesses.callees) = (list, callees);
    }

    fn note_unchecked_tags(&mut self, tags: Tags, what: Approximation) {
        tags.keys(self.module).for_each(|key| self.unchecked(self.subject.then(key), what));
    }
}
