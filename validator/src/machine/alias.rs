//! Promises that two accesses do not overlap: `noalias` parameters, `!tbaa`, and scoped `!noalias`. It is UB for two
//! such accesses to overlap if one of them writes.

use super::Machine;
use super::attribute::{attachment, number, tuple};
use super::unchecked::metadata_key;
use crate::term::{FALSE, Site, TRUE, Term};
use crate::value::{Scalar, origin};
use gepard_ir::{Inst, MdId, Metadata, Module};
use rustc_hash::FxHashMap;

/// The alias metadata of an access.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tags {
    pub tbaa: Option<MdId>,
    scopes: Option<MdId>,
    no_alias: Option<MdId>,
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

#[derive(Clone)]
pub struct Access {
    pub guard: Term,
    pub pointer: Scalar,
    pub size: Term,
    pub writes: bool,
    tags: Tags,
    /// The run of a function in which it happened, and the current instance of each of its scopes.
    frame: Site,
    instances: Vec<(MdId, Term)>,
}

#[derive(Default)]
pub struct Accesses {
    pub list: Vec<Access>,
    frames: Vec<Site>,
    /// For each declared scope, a number that changes each time that its declaration runs.
    instances: FxHashMap<MdId, Term>,
    declarations: u64,
}

impl Accesses {
    pub fn enter_function(&mut self, site: Site) {
        self.frames.push(site);
    }

    pub fn leave_function(&mut self) {
        self.frames.pop();
    }
}

const INSTANCE_BITS: u32 = 24;
/// Type hierarchies are not followed deeper, which also ends a cyclic one.
const MAX_DEPTH: usize = 64;

fn nodes(module: &Module, list: Option<MdId>) -> impl Iterator<Item = MdId> {
    list.into_iter().flat_map(|list| tuple(module, list)).filter_map(node)
}

fn node(operand: &Metadata) -> Option<MdId> {
    if let Metadata::Node(node) = operand { Some(*node) } else { None }
}

/// A struct-path tag (LangRef, "'tbaa' Metadata").
#[derive(Clone, Copy)]
struct Tag {
    base: MdId,
    access: MdId,
    offset: u64,
}

impl Tag {
    /// `None` for the newer, sized format.
    fn new(module: &Module, tag: MdId) -> Option<Self> {
        let operands = tuple(module, tag);
        let Some(base) = operands.first().and_then(node) else {
            return Some(Self { base: tag, access: tag, offset: 0 });
        };
        let (access, offset) = (node(operands.get(1)?)?, number(module, operands.get(2)?)?.to_u64()?);
        tuple(module, base).first().is_none_or(|name| node(name).is_none()).then_some(Self { base, access, offset })
    }

    /// The types met on the way from the base, through the field at the offset, to the root.
    fn path(self, module: &Module) -> Vec<(MdId, u64)> {
        let step = |&(ty, offset): &(MdId, u64)| {
            let fields = tuple(module, ty).get(1..)?.chunks(2);
            let field = |field: &[Metadata]| {
                Some((node(&field[0])?, field.get(1).and_then(|start| number(module, start)?.to_u64()).unwrap_or(0)))
            };
            let (inner, start) = fields.filter_map(field).take_while(|field| field.1 <= offset).last()?;
            Some((inner, offset - start))
        };
        std::iter::successors(Some((self.base, self.offset)), step).take(MAX_DEPTH).collect()
    }

    fn may_alias(self, other: Self, module: &Module) -> bool {
        let ancestors = |tag: Self| Self { base: tag.access, offset: 0, ..tag }.path(module);
        let (own, theirs) = (ancestors(self), ancestors(other));
        let Some(&(common, _)) = own.iter().find(|ancestor| theirs.contains(ancestor)) else { return true };
        let contains = |outer: Self, inner: Self| {
            if outer.base == outer.access && outer.access == common {
                return Some(true);
            }
            let (_, offset) = outer.path(module).into_iter().find(|step| step.0 == inner.base)?;
            Some(offset == inner.offset || inner.base == inner.access)
        };
        contains(self, other).or_else(|| contains(other, self)).unwrap_or(false)
    }
}

impl Machine<'_> {
    pub(super) fn declare_scopes(&mut self, list: MdId) {
        self.accesses.declarations += 1;
        for scope in nodes(self.module, Some(list)) {
            let new = self.g.int(INSTANCE_BITS, self.accesses.declarations);
            let instance = self.g.ite(self.guard, new, self.instance(scope));
            self.accesses.instances.insert(scope, instance);
        }
    }

    fn instance(&self, scope: MdId) -> Term {
        self.accesses
            .instances
            .get(&scope)
            .map_or(self.g.zero(INSTANCE_BITS), |&instance| self.facts.select(self.g, instance))
    }

    /// Whether, in some domain, all the scopes of `a` are ones that `b` does not alias.
    fn scopes_exclude(&self, a: &Access, b: &Access) -> Term {
        let (g, module) = (self.g, self.module);
        let domain = |scope: MdId| tuple(module, scope).get(1).and_then(node);
        let instance =
            |access: &Access, scope: MdId| access.instances.iter().find(|entry| entry.0 == scope).map(|entry| entry.1);
        let excluded = |scope: MdId| match (instance(a, scope), instance(b, scope)) {
            (Some(first), Some(second)) if nodes(module, b.tags.no_alias).any(|other| other == scope) => {
                g.eq(first, second)
            }
            _ => FALSE,
        };
        let scopes = || nodes(module, a.tags.scopes).filter(|_| a.frame == b.frame);
        g.any(scopes().map(|scope| g.all(scopes().filter(|&other| domain(other) == domain(scope)).map(excluded))))
    }

    fn promised_apart(&self, earlier: &Access, later: &Access, marks: impl Iterator<Item = u64>) -> Term {
        let (g, module) = (self.g, self.module);
        let tags = [earlier, later].map(|access| Tag::new(module, access.tags.tbaa?));
        if matches!(tags, [Some(a), Some(b)] if !a.may_alias(b, module)) {
            return TRUE;
        }
        let one_sided = |mark: u64| {
            let [a, b] = [earlier, later].map(|access| self.carries(access.pointer.origin, mark));
            let [unsure_a, unsure_b] =
                [earlier, later].map(|access| self.carries(access.pointer.origin, origin::UNKNOWN));
            g.or(g.all([a, g.not(b), g.not(unsure_b)]), g.all([b, g.not(a), g.not(unsure_a)]))
        };
        g.any(marks.map(one_sided).chain([self.scopes_exclude(earlier, later), self.scopes_exclude(later, earlier)]))
    }

    /// Checks an access through a resolved pointer against the earlier ones, and remembers it.
    pub(super) fn check_aliasing(&mut self, happens: Term, pointer: Scalar, size: Term, writes: bool, tags: Tags) {
        if tags == Tags::default() && !self.watches_accesses() {
            return;
        }
        let (g, module) = (self.g, self.module);
        let is_plain = |tag: MdId| {
            let immutable =
                tuple(module, tag).get(3).and_then(|flag| number(module, flag)).is_some_and(|flag| !flag.is_zero());
            Tag::new(module, tag).is_some() && !immutable
        };
        if !tags.tbaa.is_none_or(is_plain) {
            self.note_unchecked_tags(
                Tags { tbaa: tags.tbaa, ..Tags::default() },
                "a !tbaa tag that is immutable or has sizes",
            );
        }
        let instances = nodes(module, tags.scopes)
            .chain(nodes(module, tags.no_alias))
            .map(|scope| (scope, self.instance(scope)))
            .collect();
        let frame = self.accesses.frames.last().copied().unwrap_or_default();
        let access = Access { guard: self.here(happens), pointer, size, writes, tags, frame, instances };
        let (memory, marks) = (&self.out.memory, self.noalias_marks());
        let conflict = |(index, earlier): (usize, &Access)| {
            let same_block =
                if earlier.writes || writes { memory.same_block(earlier.pointer.block, pointer.block) } else { FALSE };
            if same_block == FALSE {
                return FALSE;
            }
            let apart =
                self.promised_apart(earlier, &access, marks.iter().filter(|mark| mark.1 <= index).map(|mark| mark.0));
            if apart == FALSE {
                return FALSE;
            }
            let starts_in = |a: &Access, b: &Access| g.ult(memory.distance(b.pointer.bits, a.pointer.bits), b.size);
            g.all([apart, earlier.guard, same_block, g.or(starts_in(earlier, &access), starts_in(&access, earlier))])
        };
        let conflicts = g.any(self.accesses.list.iter().enumerate().map(conflict));
        self.ub(g.and(happens, conflicts), "two accesses overlap that were promised not to");
        self.accesses.list.push(access);
    }

    /// What an unknown callee accesses is not checked against these promises.
    pub(super) fn note_unchecked_aliasing(&mut self, tags: Tags) {
        const UNCHECKED: &str = "noalias across a call to an unknown function";
        for parameter in self.noalias_parameters() {
            self.unchecked(parameter, UNCHECKED);
        }
        self.note_unchecked_tags(tags, UNCHECKED);
    }

    pub(super) fn note_unchecked_tags(&mut self, tags: Tags, what: &'static str) {
        tags.keys(self.module).for_each(|key| self.unchecked(self.subject.then(key), what));
    }
}
