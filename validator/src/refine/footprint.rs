//! What other code can notice of the target's accesses beside their values (LangRef, "Memory Model for Concurrent
//! Operations" and "'tbaa' Metadata"). For each access, an input picks a byte that other code uses too.

use super::obligation::Runs;
use crate::Side;
use crate::semantics::memory::{Location, Memory, Order, Span, Storage, Visit};
use crate::semantics::{TagPaths, Tags};
use crate::term::{FALSE, Facts, Input, TRUE, Term};
use gepard_ir::{AtomicOrdering, Inst, MdId, Op};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;

/// One way in which the target may be wrong.
pub struct Trespass {
    pub applies: Term,
    /// In the memory of the side that has the access.
    pub visit: Visit,
    pub kind: Kind,
    /// Where the model cannot tell whether it does harm.
    pub is_unsure: Term,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The source does not write the byte then, so another thread may be using it.
    Store,
    /// The source accesses the byte only atomically, in one piece, and never lets other threads see this value.
    Race,
    /// The source's tags let other code use the byte under a type that this one rules out.
    Type,
    /// The target lacks an ordering that this access of the source has.
    Ordering,
}

/// The visits of one side, and those at each place.
struct Visits<'v> {
    memory: &'v Memory<'v>,
    all: Vec<&'v Visit>,
    by_place: FxHashMap<(Term, Term), Vec<&'v Visit>>,
}

impl<'v> Visits<'v> {
    fn new(memory: &'v Memory<'v>, all: Vec<&'v Visit>) -> Self {
        let mut by_place = FxHashMap::<_, Vec<&Visit>>::default();
        for &visit in &all {
            by_place.entry((memory.identity(visit.span.at.block), visit.span.at.offset)).or_default().push(visit);
        }
        Self { memory, all, by_place }
    }

    /// Whether some visit of which `fits` holds is to the byte, whose block is given by its identity.
    fn any_at(&self, byte: Location, fits: &mut dyn FnMut(&Visit) -> Term) -> Term {
        let (memory, g) = (self.memory, self.memory.g());
        g.any(self.all.iter().map(|visit| {
            memory.world.pay();
            let Span { applies, at, size } = visit.span;
            match g.and(applies, memory.same_block(memory.identity(at.block), byte.block)) {
                FALSE => FALSE,
                there => g.all([there, g.ult(memory.distance(at.offset, byte.offset), size), fits(visit)]),
            }
        }))
    }

    /// Whether one of which `fits` holds plainly covers all of the span.
    fn has_twin(&self, span: Span, fits: &mut dyn FnMut(&Visit) -> Term) -> bool {
        let (g, facts) = (self.memory.g(), Facts::new(self.memory.g(), span.applies));
        let mut twins = self.by_place.get(&(span.at.block, span.at.offset)).into_iter().flatten();
        twins.any(|it| facts.reduce(g, g.all([it.span.applies, g.ule(span.size, it.span.size), fits(it)])) == TRUE)
    }
}

impl Runs<'_> {
    pub fn trespasses(&self) -> Vec<Trespass> {
        let (g, [before, after]) = (&self.world.g, [&*self.source.memory, &*self.target.memory]);
        let (mut found, old) = (self.lost_orderings(), Visits::new(before, before.footprint.iter().collect()));
        let own = LazyCell::new(|| Visits::new(after, after.footprint.iter().collect()));
        let has_atomics = before.footprint.iter().any(|visit| visit.order.is_some())
            || (before.is_segment && self.world.pair.has_unordered_atomics);
        let mut paths = TagPaths::new(self.world.pair.modules);
        let source = self.world.pair.function(Side::Source).filter(|_| before.is_segment);
        let reads =
            |inst: &Inst| matches!(inst.op, Op::Load(_)) || (inst.op.call().is_some() && Tags::of(inst).tbaa.is_some());
        let loads = source.into_iter().flat_map(|function| function.instructions()).filter(|(_, inst)| reads(inst));
        let loaded_tags: FxHashSet<Option<MdId>> = loads.map(|(_, inst)| Tags::of(inst).tbaa).collect();
        for new in &after.footprint {
            let span = Span { at: Location { block: after.identity(new.span.at.block), ..new.span.at }, ..new.span };
            // Only the module's own functions can race on such a variable.
            let is_private = after.is_private(new.span.at.block);
            let is_whole = |it: &Visit| g.and(g.eq(it.span.at.offset, span.at.offset), g.eq(it.span.size, span.size));
            let races_too = |it: &Visit| match (it.order, new.order) {
                (None, _) => TRUE,
                (Some(old), Some(own)) if !Order { scope: own.scope, ..old }.is_at_least(old) => FALSE,
                // The values of ordered writes are compared at their events.
                (Some(old), Some(Order { ordering: AtomicOrdering::Unordered, .. })) if new.writes => g.all([
                    g.bool(old.ordering == AtomicOrdering::Unordered),
                    is_whole(it),
                    self.comparison().values(&it.published, &new.published, it.site.then(new.site.0)),
                ]),
                (Some(_), Some(_)) => is_whole(it),
                (Some(_), None) => FALSE,
            };
            // A segment does not show all of the source's loads.
            let is_typed_otherwise =
                |tag| loaded_tags.iter().any(|old: &Option<MdId>| !old.is_some_and(|it| paths.leads_through(it, tag)));
            let may_be_moved = before.is_segment && new.tbaa.is_some_and(is_typed_otherwise);
            let mut check = |kind: Kind, fits: &mut dyn FnMut(&Visit) -> Term| {
                if !old.has_twin(span, fits) {
                    let (is_inside, byte) = self.shared_byte(new, span);
                    // A load from where the source has no access may be speculated.
                    let is_owed =
                        if kind == Kind::Type { may_be_moved } else { kind == Kind::Store || before.is_segment };
                    let matters = if is_owed { TRUE } else { old.any_at(byte, &mut |_| TRUE) };
                    let applies = g.all([span.applies, is_inside, matters, g.not(old.any_at(byte, fits))]);
                    // A race only makes a load undef, which does no harm if it was speculated.
                    let is_racy_load = kind == Kind::Race && !new.writes && !before.is_segment;
                    let is_new = if is_racy_load {
                        let is_kept = own.any_at(byte, &mut |it| g.bool(!it.writes && it.order.is_some()));
                        g.or(is_kept, g.not(old.any_at(byte, &mut |it| g.bool(!it.writes))))
                    } else {
                        FALSE
                    };
                    // A pass may move a store by tags that it then drops.
                    let is_tagged = |it: &Visit| g.bool(it.tagged_epoch.is_some() && new.tagged_epoch.is_none());
                    let may_have_moved = match kind == Kind::Store && self.world.pair.restricts_callees {
                        true => old.any_at(byte, &mut |it| is_tagged(it)),
                        false => FALSE,
                    };
                    // After the last event that may synchronize, another thread would race with the end of a slot too.
                    let is_own_again = g.all([
                        g.bool(kind == Kind::Store),
                        after.is_storage(new.span.at.block, Storage::Stack),
                        g.eq(new.epoch, after.epoch),
                    ]);
                    // Or by a `noalias` that it then drops.
                    let was_exclusive =
                        if kind == Kind::Store { old.any_at(byte, &mut |it| it.is_exclusive) } else { FALSE };
                    let is_unsure = g.any([is_private, is_new, may_have_moved, was_exclusive, is_own_again]);
                    found.push(Trespass { applies, visit: new.clone(), kind, is_unsure });
                }
            };
            if new.writes {
                let is_in_time = |it: &Visit| {
                    let by_tags = it.tagged_epoch.zip(new.tagged_epoch).map_or(FALSE, |(old, new)| g.eq(old, new));
                    g.any([g.eq(it.epoch, new.epoch), by_tags, new.is_exclusive])
                };
                check(Kind::Store, &mut |it| if it.writes { is_in_time(it) } else { FALSE });
            }
            if has_atomics {
                check(Kind::Race, &mut |it| if it.writes || !new.writes { races_too(it) } else { FALSE });
            }
            if let Some(tag) = new.tbaa.filter(|_| is_private != TRUE) {
                check(Kind::Type, &mut |it| g.bool(it.tbaa.is_some_and(|old| paths.leads_through(old, tag))));
            }
        }
        found.extend(self.early_types(&mut paths));
        found.retain(|trespass| trespass.applies != FALSE);
        found
    }

    /// The tag of an access to a local also binds the code that gets to see it later, or is lent it.
    fn early_types(&self, paths: &mut TagPaths) -> Vec<Trespass> {
        let (g, [before, after]) = (&self.world.g, [&*self.source.memory, &*self.target.memory]);
        let passed = self.target.calls.iter().flat_map(|call| &call.passed);
        let lent: FxHashSet<usize> = passed.flat_map(|it| after.locals_in(it.pointer.block)).map(|it| it.0).collect();
        let is_seen = |&(index, _): &(usize, Term)| {
            let local = &after.locals[index];
            local.storage == Storage::Heap || local.escaped != FALSE || lent.contains(&index)
        };
        let old = LazyCell::new(|| Visits::new(before, before.footprint.iter().chain(&before.early_visits).collect()));
        let trespass = |new: &Visit| {
            let tag = new.tbaa.filter(|_| after.locals_in(new.span.at.block).iter().any(is_seen))?;
            let span = Span { at: Location { block: after.identity(new.span.at.block), ..new.span.at }, ..new.span };
            let mut fits = |it: &Visit| g.bool(it.tbaa.is_some_and(|old| paths.leads_through(old, tag)));
            (!old.has_twin(span, &mut fits)).then(|| {
                let (is_inside, byte) = self.shared_byte(new, span);
                let is_retyped = g.and(old.any_at(byte, &mut |_| TRUE), g.not(old.any_at(byte, &mut fits)));
                let applies = g.all([span.applies, is_inside, is_retyped]);
                Trespass { applies, visit: new.clone(), kind: Kind::Type, is_unsure: TRUE }
            })
        };
        after.early_visits.iter().filter_map(trespass).collect()
    }

    /// A byte that lies in the span where the condition holds.
    fn shared_byte(&self, visit: &Visit, span: Span) -> (Term, Location) {
        let (world, g) = (self.world, &self.world.g);
        let distance = world.input(Input::SharedByte(visit.site), world.pair.pointer_bits, &[]);
        (
            g.ult(distance, span.size),
            Location { offset: self.target.memory.advance(span.at.offset, distance), ..span.at },
        )
    }

    /// Each acquire, release or fence of the source must have one as strong in the target.
    fn lost_orderings(&self) -> Vec<Trespass> {
        let (g, [before, after]) = (&self.world.g, [&*self.source.memory, &*self.target.memory]);
        let lost = |old: &Visit, order: Order| {
            let keeps = |new: &Visit| {
                let blocks = [before.identity(old.span.at.block), after.identity(new.span.at.block)];
                g.all([new.span.applies, g.eq(blocks[0], blocks[1]), g.eq(old.span.at.offset, new.span.at.offset)])
            };
            let as_strong = after.footprint.iter().filter(|new| new.order.is_some_and(|it| it.is_at_least(order)));
            let applies = g.and(old.span.applies, g.not(g.any(as_strong.map(keeps))));
            let is_fenced = g.bool(fences(after) > fences(before));
            let is_unsure = g.or(is_fenced, before.is_private(old.span.at.block));
            Trespass { applies, visit: old.clone(), kind: Kind::Ordering, is_unsure }
        };
        before.footprint.iter().filter_map(|old| Some(lost(old, old.order.filter(|it| it.synchronizes())?))).collect()
    }
}

fn fences(memory: &Memory) -> usize {
    memory.footprint.iter().filter(|it| it.order.is_some() && memory.g().is_zero(it.span.size) == TRUE).count()
}
