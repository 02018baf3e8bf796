//! One segment: running both sides, and proving that the target keeps in step.

use super::carried::Supposition;
use super::edges::{self, Edge};
use super::goals::Goal;
use super::guide::{Bystander, Destination, Follower, Scout};
use super::local::{GLANCE, THOROUGH, conjuncts};
use super::paths::Paths;
use super::stations::reach;
use super::{Failure, Pass, Remedy, Sight, steppers};
use crate::Side;
use crate::refine::guess::Guesser;
use crate::refine::obligation::{Obligation, Runs};
use crate::semantics::compare::Comparison;
use crate::semantics::memory::{Span, Visit};
use crate::semantics::{Arrival, Outcome, Segment, Start, Stepper, Stop};
use crate::term::{FALSE, Key, Mentions, Site, TRUE, Term};
use crate::value::{Scalar, Value};
use gepard_ir::{BlockId, InstId};
use std::rc::Rc;

/// So many of the latest conditions are offered to each query about a loop that changed.
const MAX_HINTS: usize = 64;

impl<'w> Pass<'_, 'w> {
    /// For values alone: both sides' blocks mean the same in every segment.
    fn comparison(&self) -> Comparison<'_> {
        let [before, after] = self.steppers.each_ref().map(|stepper| stepper.memory());
        Comparison { before, after, is_entrywise: false, by_origin: self.world.tracks_origins }
    }

    pub(super) fn refinement(&self, old: Scalar, new: Scalar, site: Site) -> Term {
        let old = if self.merger.equates(self.g, old, new) { Scalar { bits: new.bits, ..old } } else { old };
        self.comparison().values(&[old], &[new], site)
    }

    /// Whether `new` refines `old` under the facts.
    pub(super) fn refines(&mut self, old: Scalar, new: Scalar, facts: &[Term], widths: usize) -> bool {
        let mut goal = [self.refinement(old, new, Site::default().named("entry"))];
        if self.g.mentions(goal[0], Mentions::SOURCE_CHOICE) {
            let [source, target] = self.steppers.each_ref().map(|stepper| Outcome::blank(stepper.memory().clone()));
            let runs = Runs { world: self.world, source: &source, target: &target, is_entrywise: false };
            let guesser = Guesser::new(&runs, &Obligation::plain(goal[0]));
            guesser.apply(&guesser.first(), &mut goal);
        }
        self.prover.proves(goal[0], facts, widths)
    }

    pub(super) fn step(&mut self, number: usize) -> Result<(), Stop> {
        let ways = std::mem::take(&mut self.edges[number]);
        if ways.is_empty() {
            return Ok(());
        }
        let (cut, key) = (self.cuts[number], self.key(number));
        let mut state = edges::join(self.world, key, ways);
        self.offer_hints(&state);
        if self.bodies[1].is_head(cut.blocks[1]) {
            self.enter_loop(number, &mut state);
        }
        let supposes_apart = cut.trips > 1
            && self.world.splits_vectors
            && !self.lessons.dropped.contains(&Supposition::Apart(cut.blocks[1]));
        let mut paths = Paths::new(self.split.contains(&cut.blocks[1]));
        let (failures, mut lost_loads) = (self.failures.len(), Vec::new());
        // One path that fails is enough to teach what becomes of the segment.
        while !self.failures[failures..].iter().any(Failure::is_grave) && paths.advance(self.g) {
            // Only a stepper's first run enters the function, and evaluates a constant for the first time.
            match number {
                _ if paths.conditions.is_empty() => {}
                0 => self.steppers = steppers(self.world, self.settings, self.steppers[0].slots, &self.stations)?,
                _ => self.steppers.iter_mut().for_each(Stepper::forget_constants),
            }
            let mut state = state.clone();
            state.facts.extend(paths.conditions.iter().flat_map(|&it| conjuncts(self.g, it)));
            state.conditions.extend(paths.conditions.iter().flat_map(|&it| conjuncts(self.g, it)));
            self.world.separations.replace(supposes_apart.then(Default::default));
            let Some(mut segments) = self.run(number, &mut state, &mut paths, &mut lost_loads)? else { continue };
            self.look_ahead(number, &state, &mut segments)?;
            let goals = self.goals(number, &state, &segments)?;
            if self.keeps_apart(number, &state) {
                self.settle(number, state, segments, goals);
            }
            self.failures[failures..].iter_mut().for_each(|it| it.foregone = paths.foregone(self.g));
        }
        self.lost_loads.insert(number, lost_loads);
        Ok(())
    }

    pub(super) fn sight(&self, number: usize) -> Sight {
        let least = if self.alignment.passable.is_empty() { Sight::None } else { Sight::FirstTrips };
        self.lessons.foreseen.get(&self.cuts[number].blocks[1]).copied().unwrap_or(least)
    }

    /// The source's ways into the trips that it is run into, each with the target's.
    pub(super) fn entries<'s>(
        &self,
        number: usize,
        [source, target]: &'s [Segment; 2],
        sight: Sight,
    ) -> Vec<[&'s Arrival; 2]> {
        let entry = |new: &'s Arrival| {
            let next = self.numbers[&new.block];
            let needed = if next > number { Sight::FirstTrips } else { Sight::NextTrips };
            (self.bodies[1].is_head(new.block) && sight >= needed).then_some(())?;
            Some([source.arrivals.iter().find(|old| old.block == self.cuts[next].blocks[0])?, new])
        };
        let mut entries: Vec<_> = target.arrivals.iter().filter_map(entry).collect();
        entries.sort_by_key(|[old, _]| old.block);
        entries.dedup_by_key(|[old, _]| old.block);
        entries
    }

    /// What the source is about to do in the next trip of a loop, the target may do before it.
    fn look_ahead(&mut self, number: usize, state: &Edge, segments: &mut [Segment<'w>; 2]) -> Result<(), Stop> {
        let separations = self.world.separations.take();
        let entries: Vec<[Arrival; 2]> =
            self.entries(number, segments, self.sight(number)).into_iter().map(|it| it.map(Arrival::clone)).collect();
        for [old, new] in entries {
            self.previews += 1;
            let key = self.bodies[1].rank.len() as u32 + self.previews;
            let memory = if self.keeps_memory(segments, [&old, &new]) { state.memory } else { Some(key) };
            let (source_block, stations) = (old.block, &self.stations[0]);
            // What follows the loop needs the values of this trip.
            let blocks = stations[&source_block].blocks.iter();
            let insts = blocks
                .flat_map(|&it| &self.bodies[0].function.blocks[it].insts)
                .chain(&stations[&source_block].carried);
            let values: Vec<_> = insts.map(|&id| (id, self.steppers[0].value(id).clone())).collect();
            let start = Start {
                number: key,
                memory,
                from: old,
                blocks: [source_block, new.block],
                has_leaked_undef: false,
                has_grown: Some(segments[0].outcome.memory.has_grown),
                path: Key::default(),
                stations,
                stale: &[],
                precedent: None,
            };
            let trip = self.steppers[0].run(start, &mut Bystander)?;
            values.into_iter().for_each(|(id, value)| *self.steppers[0].value(id) = value);
            let own = &mut segments[0].outcome.ledger.ub;
            *own = self.g.any([*own, trip.outcome.ledger.ub]);
            let unordered =
                trip.outcome.memory.footprint.iter().filter(|it| it.order.is_none_or(|it| !it.synchronizes()));
            let as_read = |visit: &Visit| Visit { writes: false, ..visit.clone() };
            Rc::make_mut(&mut segments[0].outcome.memory).footprint.extend(unordered.map(as_read));
            segments[0].accesses.extend(trip.accesses.into_iter().filter(|it| !self.scopes.is_tied_to_trip(it)));
        }
        self.world.separations.replace(separations);
        Ok(())
    }

    fn offer_hints(&mut self, state: &Edge) {
        let count = if self.has_changed_loops { MAX_HINTS } else { 0 };
        self.prover.hints = state.conditions[state.conditions.len().saturating_sub(count)..].to_vec();
    }

    /// Turns the state on entry to a loop into that at the start of any trip.
    fn enter_loop(&mut self, number: usize, state: &mut Edge) {
        let (cut, source) = (self.cuts[number], &self.bodies[0]);
        for side in 0..2 {
            self.steppers[side].restore(&self.stations[side][&cut.blocks[side]].live, &state.live[side]);
        }
        let mut head = self.suppose(cut, std::mem::take(&mut state.phis), &state.facts);
        state.phis = [head.phis[0].iter().map(|value| self.for_source(value)).collect(), head.phis[1].clone()];
        state.facts.extend(&head.facts);
        state.conditions.extend(&head.facts);
        if source.innermost_head(cut.blocks[0]).is_some_and(|it| source.plan.loop_plans[&it].stores)
            || self.lessons.dropped.contains(&Supposition::KeepsMemory(cut.blocks[1]))
        {
            state.memory = Some(self.key(number));
        }
        state.has_leaked_undef |= self.lessons.dropped.contains(&Supposition::LeaksNoUndef(cut.blocks[1]));
        (head.memory, head.has_leaked_undef, head.live) = (state.memory, state.has_leaked_undef, state.live.clone());
        self.heads.insert(number, head.into());
        self.offer_hints(state);
    }

    /// Proves what the reads have supposed, from nothing that depends on them.
    fn keeps_apart(&mut self, number: usize, state: &Edge) -> bool {
        let memory = self.steppers[0].memory();
        let claims =
            self.world.separations.take().map_or(TRUE, |it| it.claims(self.g, |[a, b]| memory.same_block(a, b)));
        let holds = self.prover.proves(claims, &state.facts, THOROUGH);
        if !holds {
            let remedy =
                Remedy::Drop { supposition: Supposition::Apart(self.cuts[number].blocks[1]), is_likely: false };
            self.failures.push(Failure {
                number,
                claim: claims,
                foregone: FALSE,
                remedy,
                what: "the arrays do not overlap",
            });
        }
        holds
    }

    /// A number for the cut point that stays the same when others are given up, so that queries repeat.
    pub(super) fn key(&self, number: usize) -> u32 {
        self.bodies[1].rank[&self.cuts[number].blocks[1]] as u32
    }

    /// Where the target's memory differs at this station of the source.
    pub(super) fn stale_places(&mut self, block: BlockId, live: &[Value]) -> Result<Vec<Span>, Stop> {
        let station = &self.stations[0][&block];
        if station.cells.is_empty() {
            return Ok(Vec::new());
        }
        self.steppers[0].restore(&station.live, live);
        self.steppers[0].stale_places(&station.cells)
    }

    fn destination(&self, number: usize, arrival: &Arrival) -> Destination {
        let next = self.numbers[&arrival.block];
        let [own, other] = [number, next].map(|it| self.cuts[it]);
        let visits = match own.blocks[0] == other.blocks[0] {
            true => own.trips,
            false => 1 + if next > number { other.peeled } else { 0 },
        };
        Destination { guard: arrival.guard, block: other.blocks[0], visits }
    }

    /// `None` if the path turned out to be several. Adds the source's loads that the target lacks.
    fn run(
        &mut self,
        number: usize,
        state: &mut Edge,
        paths: &mut Paths,
        lost: &mut Vec<InstId>,
    ) -> Result<Option<[Segment<'w>; 2]>, Stop> {
        let (g, key, cut) = (self.g, self.key(number), self.cuts[number]);
        let [old_phis, new_phis] = std::mem::take(&mut state.phis);
        let stale = self.stale_places(cut.blocks[0], &state.live[0])?;
        let path = paths.conditions.iter().fold(Key(key.into()), |path, it| path.then(it.number().into()));
        let start = |side: usize, phis: Vec<Value>, precedent| Start {
            number: key,
            memory: state.memory,
            from: Arrival { block: cut.blocks[side], guard: TRUE, phis, live: state.live[side].clone() },
            blocks: cut.blocks,
            has_leaked_undef: state.has_leaked_undef,
            has_grown: None,
            path,
            stations: &self.stations[side],
            stale: if side == 1 { &stale } else { &[] },
            precedent,
        };
        self.merger.start_segment(cut.trips == 1);
        self.world.precedents.borrow_mut().iter_mut().for_each(|it| it.start_segment());
        let mut scout =
            Scout { g, target: &self.bodies[1], prover: self.prover, paths, state, merger: self.merger, operand: None };
        let target = self.steppers[1].run(start(1, new_phis, None), &mut scout)?;
        if paths.starts_again(Side::Target) {
            return Ok(None);
        }
        let mut follower = Follower {
            g,
            source: &self.bodies[0],
            destinations: target.arrivals.iter().map(|arrival| self.destination(number, arrival)).collect(),
            merger: self.merger,
            prover: self.prover,
            paths,
            state,
            cuts: &self.cuts,
            passable: &self.alignment.passable,
            within: self.bodies[0].innermost_head(cut.blocks[0]).filter(|_| cut.trips > 1),
            defined: Default::default(),
            unsure_trips: 0,
            recalled: Vec::new(),
            lost_loads: Vec::new(),
            place: None,
        };
        let source = self.steppers[0].run(start(0, old_phis, Some(target.precedent())), &mut follower)?;
        let Follower { recalled, lost_loads, .. } = follower;
        if paths.starts_again(Side::Source) {
            return Ok(None);
        }
        lost.extend(lost_loads);
        // The memory at a cut point stands for any, but holds no pointer of unknown provenance and none to a hidden global.
        let memory = self.steppers[0].memory();
        let is_nameable = |kept: Scalar| {
            memory.special_blocks(kept.block).into_iter().all(|it| memory.local(self.world.block(it)).is_some())
        };
        let is_fixed = |cell: &[Scalar; 2]| !self.world.holds_undef(cell) && is_nameable(cell[1]);
        let kept = recalled.into_iter().filter(is_fixed).map(|[held, kept]| {
            g.or(held.poison, g.all([g.not(kept.poison), g.eq(held.bits, kept.bits), g.eq(held.block, kept.block)]))
        });
        state.facts.extend(kept.filter(|&fact| fact != TRUE));
        Ok(Some([source, target]))
    }

    /// Fixes the source's choices for good, proves the goals, and hands the state on.
    fn settle(&mut self, number: usize, state: Edge, mut segments: [Segment<'w>; 2], mut goals: Vec<Goal>) {
        let g = self.g;
        let (mut blocks, _) =
            reach(&self.stations[0], &self.bodies[0], &self.alignment.passable, self.cuts[number].blocks[0]);
        blocks.sort_unstable();
        blocks.dedup();
        let insts: Vec<InstId> =
            blocks.iter().flat_map(|&block| &self.bodies[0].function.blocks[block].insts).copied().collect();
        let mut values: Vec<Option<Value>> = insts.iter().map(|&id| self.steppers[0].value(id).take()).collect();
        let mut defined = g.not(segments[0].outcome.ledger.ub);
        let [source, target] = &mut segments;
        let holds = g.all(goals.iter().flat_map(|goal| goal.forms.iter().copied()).filter(|&form| form != FALSE));
        let mut slots: Vec<&mut Term> =
            goals.iter_mut().flat_map(|goal| &mut goal.forms).chain([&mut defined]).collect();
        for arrival in &mut source.arrivals {
            slots.push(&mut arrival.guard);
            slots.extend(arrival.phis.iter_mut().chain(&mut arrival.live).flatten().flat_map(Scalar::terms_mut));
        }
        slots.extend(values.iter_mut().flatten().flatten().flat_map(Scalar::terms_mut));
        slots.retain(|term| g.mentions(**term, Mentions::SOURCE_CHOICE));
        let mut terms: Vec<Term> = slots.iter().map(|term| **term).collect();
        let runs = Runs { world: self.world, source: &source.outcome, target: &target.outcome, is_entrywise: false };
        let guesser = Guesser::with_more(&runs, &Obligation::plain(holds), &terms);
        guesser.apply(&guesser.first(), &mut terms);
        slots.into_iter().zip(terms).for_each(|(slot, term)| *slot = term);
        insts.iter().zip(values).for_each(|(&id, value)| *self.steppers[0].value(id) = value);

        let mut facts = state.facts.clone();
        facts.extend(conjuncts(g, defined));
        let mut has_failed = false;
        for Goal { mut forms, remedy, what } in goals.into_iter().filter(|_| defined != FALSE) {
            let is_guess = matches!(remedy, Remedy::Drop { is_likely: false, .. });
            let is_invariant = matches!(remedy, Remedy::Drop { supposition: Supposition::Holds(..), .. });
            forms.dedup();
            // One failure is enough to teach what becomes of the segment.
            if (is_guess || !has_failed)
                && !forms
                    .iter()
                    .any(|&form| self.prover.proves(form, &facts, if is_invariant { GLANCE } else { THOROUGH }))
            {
                has_failed |= !is_guess;
                self.failures.push(Failure { number, claim: self.prover.unproved, foregone: FALSE, remedy, what });
            }
        }
        self.hand_on(number, Edge { facts, ..state }, &segments);
    }

    fn hand_on(&mut self, number: usize, state: Edge, segments: &[Segment; 2]) {
        for new in &segments[1].arrivals {
            let next = self.numbers[&new.block];
            let Some(old) =
                segments[0].arrivals.iter().find(|old| old.block == self.cuts[next].blocks[0] && next > number)
            else {
                continue;
            };
            let mut edge = Edge {
                phis: [old.phis.clone(), new.phis.clone()],
                live: [old.live.clone(), new.live.clone()],
                has_leaked_undef: self.has_leaked(&state, &segments[1]),
                ..state.clone()
            };
            let conditions = conjuncts(self.g, self.g.and(old.guard, new.guard));
            edge.facts.extend(&conditions);
            edge.conditions.extend(conditions);
            if !self.keeps_memory(segments, [old, new]) {
                edge.memory = Some(self.key(next));
            }
            self.edges[next].push(edge);
        }
    }
}
