//! The condition under which a run of the target is one that the source may have.

use crate::Approximation;
use crate::Side;
use crate::semantics::compare::{Checked, Comparison, MemoryQuery};
use crate::semantics::memory::{Local, Storage, View};
use crate::semantics::{CallRecord, Outcome, Settings, Stop, execute};
use crate::solver::Axioms;
use crate::term::{Choice, FALSE, Input, Mentions, Part, Site, Symbol, TRUE, Term};
use crate::world::{Extent, World, block};

/// Both sides' runs in one world.
#[derive(Clone, Copy)]
pub struct Runs<'r> {
    pub world: &'r World<'r>,
    pub source: &'r Outcome<'r>,
    pub target: &'r Outcome<'r>,
    pub is_entrywise: bool,
}

/// Runs both sides and hands them to `judge`.
pub fn with_runs<T>(world: &World, settings: &Settings, judge: impl FnOnce(&Runs) -> T) -> Result<T, Stop> {
    world.pair.meter.within(settings.max_work, || run_and_judge(world, settings, judge))?
}

fn run_and_judge<T>(world: &World, settings: &Settings, judge: impl FnOnce(&Runs) -> T) -> Result<T, Stop> {
    let target = match execute(world, Side::Target, settings, None) {
        Ok(target) => target,
        // What the user wrote is the better place to point at.
        Err(stop) => return Err(execute(world, Side::Source, settings, None).err().unwrap_or(stop)),
    };
    let source = execute(world, Side::Source, settings, Some(target.answers()))?;
    Ok(judge(&Runs { world, source: &source, target: &target, is_entrywise: false }))
}

pub struct Spare {
    pub local: usize,
    pub extents: [Extent; 2],
}

pub struct Obligation {
    /// The whole condition, but for `placement`.
    pub holds: Term,
    /// The source chose possible addresses and identities for its allocations.
    pub placement: Vec<Term>,
    /// The source has UB wherever its allocations are.
    pub excused: Term,
    pub calls: Term,
    pub memory: Term,
    pub ending: Term,
    pub result: Term,
    /// The target does not [trespass](Runs::trespasses).
    pub footprint: Term,
    pub places: Vec<Checked>,
    /// Room that is certainly free, for each allocation of the source whose address matters.
    pub spares: Vec<Spare>,
}

impl Obligation {
    /// A condition that is not about runs.
    pub fn plain(holds: Term) -> Self {
        let (placement, places, spares) = Default::default();
        Self {
            holds,
            placement,
            excused: FALSE,
            calls: TRUE,
            memory: TRUE,
            ending: TRUE,
            result: TRUE,
            footprint: TRUE,
            places,
            spares,
        }
    }
}

impl<'r> Runs<'r> {
    pub fn comparison(&self) -> Comparison<'r> {
        Comparison {
            before: &self.source.memory,
            after: &self.target.memory,
            is_entrywise: self.is_entrywise,
            by_origin: self.world.tracks_origins,
        }
    }

    /// The variable for a part of a probe. Each guess at the source's choices has its own `copy`.
    pub fn probe(&self, copy: u64) -> impl Fn(Site, Part, u32) -> Term {
        move |site, part, width| self.world.decided(probe_symbol(site, part, copy), width, &[])
    }

    /// Whether the target leaves memory that refines the source's where `guard` holds, and the places that were compared.
    pub fn memory_refines(&self, views: [&View; 2], guard: Term, site: Site, probe_copy: u64) -> (Term, Vec<Checked>) {
        let probe = self.probe(probe_copy);
        let probe = |part: Part, width: u32| probe(site, part, width);
        let query =
            MemoryQuery { views, guard, site, events_agree: true, reaches_all: true, reader: None, probe: &probe };
        let (refines, places) = self.comparison().memory(&query);
        (self.world.g.implies(guard, refines), places)
    }

    pub fn obligation(&self, probe_copy: u64) -> Obligation {
        let (g, source, target) = (&self.world.g, &self.source.ledger, &self.target.ledger);
        let (mut obligation, is_cut) = (Obligation::plain(TRUE), g.or(source.exceeded, target.exceeded));
        if source.ub != TRUE && (target.ub != TRUE || source.exceeded != FALSE) {
            obligation.calls = self.events_match(probe_copy);
        }
        if source.ub != TRUE && target.ub != TRUE && is_cut != TRUE {
            self.compare_exits(&mut obligation, probe_copy);
            obligation.footprint = g.not(g.any(self.trespasses().into_iter().map(|it| it.applies)));
        }
        let Obligation { calls, ending, result, memory, footprint, .. } = obligation;
        let matches = g.and(calls, g.or(is_cut, g.all([ending, result, memory, footprint])));
        // The target's UB may stand for the source's past the bound.
        obligation.holds = g.or(source.ub, g.ite(target.ub, source.exceeded, matches));
        self.place_allocations(&mut obligation);
        obligation
    }

    /// As far as both sides get within the bound.
    fn events_match(&self, probe_copy: u64) -> Term {
        let (g, probe, source, target) = (&self.world.g, self.probe(probe_copy), self.source, self.target);
        let [old_is_cut, new_is_cut] = [source.ledger.exceeded, target.ledger.exceeded];
        let each = g.all(target.calls.iter().filter(|call| call.is_event).map(|call| {
            let is_beyond = g.and(old_is_cut, g.ule(source.event_count, call.index));
            g.implies(g.and(call.guard, g.not(is_beyond)), self.is_matched(call, &probe))
        }));
        let is_behind = |side: &Outcome, other: &Outcome| g.ult(side.event_count, other.event_count);
        let is_short = g.or(g.and(old_is_cut, is_behind(source, target)), g.and(new_is_cut, is_behind(target, source)));
        g.and(each, g.or(is_short, g.eq(source.event_count, target.event_count)))
    }

    fn compare_exits(&self, obligation: &mut Obligation, probe_copy: u64) {
        let (g, source, target) = (&self.world.g, &self.source.exit, &self.target.exit);
        obligation.ending = g.and(g.eq(source.returns, target.returns), g.eq(source.unwinds, target.unwinds));
        let (returns, unwinds) = (g.and(source.returns, target.returns), g.and(source.unwinds, target.unwinds));
        if returns != FALSE {
            obligation.result =
                g.implies(returns, self.comparison().values(&source.result, &target.result, result_site()));
        }
        if unwinds != FALSE {
            let refines = self.comparison().values(&source.exception, &target.exception, Site(0).named("exception"));
            obligation.result = g.and(obligation.result, g.implies(unwinds, refines));
        }
        let (guard, site) = (g.or(returns, unwinds), Site(0).named("memory"));
        if guard != FALSE {
            (obligation.memory, obligation.places) =
                self.memory_refines([&source.view, &target.view], guard, site, probe_copy);
        }
    }

    /// Whether the source has an event at the same place in the order that this one of the target refines.
    pub fn is_matched(&self, event: &CallRecord, probe: &dyn Fn(Site, Part, u32) -> Term) -> Term {
        let g = &self.world.g;
        g.any(self.source.calls.iter().filter(|call| call.is_event).map(|call| {
            self.world.pay();
            let together = g.and(call.guard, g.eq(call.index, event.index));
            let Some(found) = (g.and(together, event.guard) != FALSE)
                .then(|| call.compare(event, &self.comparison(), probe))
                .flatten()
            else {
                return FALSE;
            };
            let trusted = g.bool(call.vouches_for(event, self.world.pair));
            g.all(found.args.into_iter().chain([together, found.callee, found.memory, trusted]))
        }))
    }

    fn place_allocations(&self, obligation: &mut Obligation) {
        let (world, g, locals) = (self.world, &self.world.g, &self.source.memory.locals);
        if locals.is_empty() {
            return;
        }
        let cone = g.cone_mentioning(&[obligation.holds], Mentions::SOURCE_CHOICE);
        let matters = |term: Term| cone.binary_search(&term).is_ok();
        let placement = &mut obligation.placement;
        for (index, local) in locals.iter().enumerate() {
            world.pay();
            let earlier = || locals[..index].iter().zip(&local.coexists);
            if matters(local.identity) {
                let names =
                    self.target.memory.locals.iter().map(|other| other.identity).chain([unmatched(world, index)]);
                placement.push(g.any(names.map(|name| g.eq(local.identity, name))));
                for (other, _) in earlier().filter(|(other, _)| matters(other.identity)) {
                    placement.push(g.implies(g.and(local.made, other.made), g.ne(local.identity, other.identity)));
                }
                for other in &self.target.memory.locals {
                    // A stand-in is only for callees that cannot see where it is.
                    let placed = if matters(local.address_choice) && !other.is_lent {
                        g.eq(local.extent.base, other.extent.base)
                    } else {
                        g.bool(other.align >= local.align)
                    };
                    let same = g.all([local.made, other.made, g.eq(local.identity, other.identity)]);
                    let has_layout = g.and(
                        g.eq(local.extent.size, other.extent.size),
                        local.asked_alignment.zip(other.asked_alignment).map_or(FALSE, |(old, new)| g.eq(old, new)),
                    );
                    let frees_alike = g.implies(
                        local.is_handed_over,
                        g.and(
                            g.eq(local.family, other.family),
                            g.implies(g.bool(local.asked_alignment.is_some()), has_layout),
                        ),
                    );
                    placement.push(
                        g.implies(same, g.all([placed, frees_alike, g.ule(local.extent.size, other.extent.size)])),
                    );
                }
            }
            if matters(local.address_choice) {
                let is_twin = |other: &Local| {
                    g.all([
                        other.made,
                        g.eq(local.identity, other.identity),
                        g.eq(local.extent.base, other.extent.base),
                    ])
                };
                let twins = self.target.memory.locals.iter().filter(|it| it.frees == 0 || it.storage != Storage::Heap);
                let has_twin = if matters(local.identity) { g.any(twins.map(is_twin)) } else { FALSE };
                // No axiom keeps the target off an object that the source's choices pick, and yet it has room.
                let is_spared = |block: Term| {
                    let is_picked = g.bool(g.mentions(block, Mentions::SOURCE_CHOICE));
                    g.or(self.source.memory.has_made_room(local, block), g.and(is_picked, has_twin))
                };
                placement.extend(self.has_room(local.extent, is_spared));
                placement.extend(
                    earlier()
                        .filter(|(other, _)| matters(other.address_choice))
                        .map(|(other, &together)| self.kept_apart(local, other, together)),
                );
                if !g.mentions(local.extent.size, Mentions::SOURCE_CHOICE) {
                    obligation.spares.push(Spare { local: index, extents: [0, 1].map(|copy| self.spare(local, copy)) });
                }
            }
        }
        placement.retain(|&condition| condition != TRUE);
        let is_placed = |term: Term| {
            matches!(g.symbol(term), Some(Symbol::Choice(Side::Source, Choice::Address | Choice::Identity, _)))
        };
        let anywhere =
            |&defined: &Term| !g.cone_mentioning(&[defined], Mentions::SOURCE_CHOICE).into_iter().any(is_placed);
        if !placement.is_empty() {
            obligation.excused = g.not(g.all(g.conjuncts(g.not(self.source.ledger.ub)).into_iter().filter(anywhere)));
        }
    }

    fn spare(&self, local: &Local, copy: u64) -> Extent {
        let (world, g) = (self.world, &self.world.g);
        let by_luck =
            if local.storage == Storage::Heap { world.pair.max_align.min(1 << (world.pair.index_bits / 2)) } else { 1 };
        let base = world.aligned(local.align.max(by_luck), |width| {
            world.input(Input::SpareAddress(local.site.then(copy)), width, &[])
        });
        // Only so much room can be taken for granted without ruling out inputs that matter.
        let modest = g.ult(local.extent.size, world.word(1 << (local.extent.space.index_bits / 2)));
        Extent { base, present: modest, ..local.extent }
    }

    /// An allocation is somewhere, and apart from all that was there before and is not gone.
    fn has_room(&self, extent: Extent, is_gone: impl Fn(Term) -> Term) -> Vec<Term> {
        let (world, g) = (self.world, &self.world.g);
        let outer = world.outer_objects().into_iter().map(|it| g.or(extent.apart(g, it.extent), is_gone(it.block)));
        outer.chain([extent.apart(g, world.bystander()), extent.fits(g)]).collect()
    }

    fn kept_apart(&self, local: &Local, other: &Local, together: Term) -> Term {
        self.world.g.implies(together, local.extent.apart(&self.world.g, other.extent))
    }

    /// What holds of the inputs, and of the addresses that the target chose.
    pub fn axioms(&self, obligation: &Obligation) -> Axioms<'_> {
        let (world, g) = (self.world, &self.world.g);
        let spares: Vec<Extent> = obligation.spares.iter().flat_map(|spare| spare.extents).collect();
        let locals = &self.target.memory.locals;
        let extents = world
            .outer_objects()
            .into_iter()
            .map(|object| object.extent)
            .chain(locals.iter().map(|local| local.extent));
        let is_input = |axiom: &Term| !g.mentions(*axiom, Mentions::SOURCE_CHOICE | Mentions::UNDEF);
        let simple = extents.map(|extent| extent.fits(g)).chain(world.owner_axioms()).filter(is_input).collect();
        Axioms::new(simple, move || {
            let mut axioms = world.axioms();
            axioms.push(world.bystander().fits(g));
            for (index, local) in locals.iter().enumerate() {
                axioms.extend(self.has_room(local.extent, |it| self.target.memory.has_made_room(local, it)));
                let earlier = locals[..index].iter().zip(&local.coexists).filter(|(_, together)| **together != FALSE);
                axioms.extend(earlier.map(|(other, &together)| self.kept_apart(local, other, together)));
            }
            for (index, &spare) in spares.iter().enumerate() {
                axioms.extend(self.has_room(spare, |_| FALSE));
                let others = spares[..index].iter().copied().chain(locals.iter().map(|local| local.extent));
                axioms.extend(others.map(|other| spare.apart(g, other)));
            }
            axioms.retain(is_input);
            world.note_axioms(&axioms);
            axioms
        })
    }

    /// Why these runs cannot show that the target refines the source.
    pub fn gap(&self) -> Option<Approximation> {
        let (source, target) = (&self.source.ledger, &self.target.ledger);
        let new = target.unmodelled.iter().find(|entry| !source.unmodelled.contains(entry)).map(|&(_, what)| what);
        let mut locals = self.source.memory.locals.iter().chain(&self.target.memory.locals);
        let escapes_late = locals.any(|local| local.escaped_at_fence.is_some_and(|then| then != local.escaped));
        new.or(target.gap_against(source))
            .or(target.lasting_promise.filter(|_| source.activity != target.activity))
            .or(escapes_late.then_some(Approximation::ThreadOrdering))
    }
}

/// The identity of the source's allocation with this number, if the caller takes it for none of the target's.
pub fn unmatched(world: &World, index: usize) -> Term {
    world.block(block::WILD - 1 - index as u64)
}

pub fn probe_symbol(site: Site, part: Part, copy: u64) -> Symbol {
    Symbol::Probe(if copy == 0 { site } else { site.then(copy) }, part)
}

/// Where the two results are compared.
pub fn result_site() -> Site {
    Site(0).named("result")
}
