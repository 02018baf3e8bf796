//! One segment: running both sides, and proving that the target keeps in step.

use super::carried::Supposition;
use super::edges::{self, Edge};
use super::local::{Conjuncts, GLANCE, THOROUGH, conjuncts};
use super::premises::{accesses_are_covered, slots_stay_apart};
use super::{Failure, Pass, Remedy};
use crate::refine::guess::Guesser;
use crate::refine::obligation::{Obligation, Runs};
use crate::semantics::compare::Comparison;
use crate::semantics::memory::{Content, Entry, Write};
use crate::semantics::{Arrival, Observation, Outcome, Role, Segment, Start, Stop};
use crate::term::{FALSE, Facts, Mentions, Site, TRUE, Term};
use crate::value::{Scalar, Value};
use gepard_ir::InstId;

const SAME_WAY: &str = "both go the same way";

/// Something that a segment must prove.
struct Goal {
    /// Any one will do. The first is the easiest, and may be stricter than it needs to be.
    forms: Vec<Term>,
    remedy: Remedy,
    /// What it says, as a clause.
    what: &'static str,
}

impl<'w> Pass<'_, 'w> {
    /// For values alone: both sides' blocks mean the same in every segment.
    fn comparison(&self) -> Comparison<'_> {
        let [before, after] = self.steppers.each_ref().map(|stepper| stepper.memory());
        Comparison { before, after, is_entrywise: false }
    }

    /// The source goes on with `new` in place of `old`, so that must also be based on the same parameters.
    pub(super) fn refinement(&self, old: Scalar, new: Scalar, site: Site) -> Term {
        let based_alike =
            if self.tracks_origins() { self.g.or(old.poison, self.g.eq(old.origin, new.origin)) } else { TRUE };
        self.g.and(self.comparison().values(&[old], &[new], site), self.world.settle_term(based_alike))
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
        let (blocks, key) = (self.cuts[number], self.key(number));
        let mut state = edges::join(self.world, key, ways);
        if self.bodies[0].is_head(blocks[0]) {
            let mut head = self.suppose(blocks, std::mem::take(&mut state.phis), &state.facts);
            state.phis = [head.phis[0].iter().map(|value| self.for_source(value)).collect(), head.phis[1].clone()];
            state.facts.extend(&head.facts);
            state.conditions.extend(&head.facts);
            if self.bodies[0].plan.loop_plans[&blocks[0]].stores
                || self.lessons.dropped.contains(&Supposition::KeepsMemory(blocks[0]))
            {
                state.memory = Some(key);
            }
            head.memory = state.memory;
            self.heads.insert(number, head.into());
        }
        let segments = self.run(number, &mut state)?;
        let goals = self.goals(number, &state, &segments);
        self.settle(number, state, segments, goals);
        Ok(())
    }

    /// A number for the cut point that stays the same when others are given up, so that queries repeat.
    fn key(&self, number: usize) -> u32 {
        self.bodies[0].rank[&self.cuts[number][0]] as u32
    }

    fn run(&mut self, number: usize, state: &mut Edge) -> Result<[Segment<'w>; 2], Stop> {
        let (g, key) = (self.g, self.key(number));
        for (stepper, shared) in self.steppers.iter_mut().zip(&state.shared) {
            shared.iter().for_each(|(&id, value)| *stepper.value(id) = Some(value.clone()));
        }
        let [old_phis, new_phis] = std::mem::take(&mut state.phis);
        let start = |side: usize, phis: Vec<Value>, precedent| Start {
            number: key,
            memory: state.memory,
            blocks: &self.segments[side][number],
            phis,
            precedent,
        };
        let (merger, prover) = (&mut *self.merger, &mut *self.prover);
        merger.clear();
        self.world.precedents.borrow_mut().iter_mut().for_each(|it| it.start_segment());
        let mut offer = |Observation { role, .. }, value: &mut Value| {
            value.iter().for_each(|&scalar| merger.offer(g, role, scalar))
        };
        let target = self.steppers[1].run(start(1, new_phis, None), &mut offer)?;
        let mut defined = Conjuncts::default();
        let mut merge = |Observation { role, guard, ub }, value: &mut Value| {
            for scalar in value {
                let facts = || {
                    defined.add(g, g.not(ub));
                    [&state.facts[..], &defined.found, &conjuncts(g, g.and(guard, g.not(scalar.poison)))].concat()
                };
                let Some(other) = merger.counterpart(prover, g, role, *scalar, facts) else { continue };
                // The source keeps its poison, on which a later fold may rely, except where it would make memory differ.
                let drops = role == Role::Stored || other.poison == scalar.poison;
                let poison = if drops { other.poison } else { g.any([scalar.poison, other.poison]) };
                *scalar = Scalar { poison, origin: scalar.origin, ..other };
            }
        };
        let source = self.steppers[0].run(start(0, old_phis, Some(target.precedent())), &mut merge)?;
        Ok([source, target])
    }

    fn goals(&mut self, number: usize, state: &Edge, segments: &[Segment<'w>; 2]) -> Vec<Goal> {
        let (g, [source, target]) = (self.g, segments);
        for (noted, segment) in self.unmodelled.iter_mut().zip(segments) {
            noted.extend(&segment.outcome.ledger.unmodelled);
        }
        let stores_undef = |entry: &Entry| match entry {
            Entry::Write(Write { content: Content::Scalar(value, _) | Content::Fill(value), .. }) => {
                self.world.holds_undef(&[*value])
            }
            Entry::Write(write) => matches!(write.content, Content::Uninitialized | Content::Bytes(_)),
            Entry::Havoc(_) => false,
        };
        self.may_hide_undef |= !target.arrivals.is_empty() && target.outcome.memory.log.iter().any(stores_undef);

        let exact = Runs { world: self.world, source: &source.outcome, target: &target.outcome, is_entrywise: false };
        let runs = [Runs { is_entrywise: true, ..exact }, exact];
        let plain = |goal: Term, what| Goal { forms: vec![goal], remedy: Remedy::None, what };
        let covered = accesses_are_covered(self.bodies, self.keys, self.scopes, segments);
        let ends = runs.map(|runs| runs.obligation(0));
        let slots_apart = slots_stay_apart(self.steppers[0].slots, [&source.outcome.memory, &target.outcome.memory]);
        let mut goals = vec![
            plain(g.not(target.outcome.ledger.ub), "the target has no UB"),
            plain(covered, "the target keeps its promises about aliasing"),
            plain(g.and(ends[0].ending, ends[0].result), "both end alike"),
            plain(ends[0].footprint, "the target stores only where the source does"),
            plain(slots_apart, "the stack slots stay apart"),
            plain(g.implies(target.outcome.ledger.never_ends, source.outcome.ledger.never_ends), "the target ends"),
            Goal {
                forms: ends.iter().map(|end| g.and(end.calls, end.memory)).collect(),
                remedy: Remedy::None,
                what: "both make the same calls and leave the same memory",
            },
        ];
        for new in &target.arrivals {
            let next = self.numbers[1][&new.block];
            let on_arrival = |forms, what| Goal { forms, remedy: Remedy::Uncut(next), what };
            let Some(old) = source.arrivals.iter().find(|old| old.block == self.cuts[next][0]) else {
                goals.push(on_arrival(vec![g.not(new.guard)], SAME_WAY));
                continue;
            };
            let (guard, site) = (g.and(old.guard, new.guard), Site(next as u64).named("arrival"));
            let memory = runs.map(|runs| runs.memory_refines([&source.view, &target.view], guard, site, 0).0);
            goals.push(on_arrival(vec![g.implies(new.guard, target.is_initialized)], "the target initializes what it promises to"));
            goals.push(on_arrival(vec![g.implies(new.guard, old.guard)], SAME_WAY));
            goals.push(on_arrival(memory.into(), "both go on with the same memory"));
            if next > number {
                continue;
            }
            // Only a loop's head may be reached again, and only from within its loop.
            let encloses =
                (0..2).all(|side| self.bodies[side].cfg.dominates(self.cuts[next][side], self.cuts[number][side]));
            let Some(head) = self.heads.get(&next).filter(|_| encloses).cloned() else {
                goals.push(on_arrival(vec![g.not(new.guard)], SAME_WAY));
                continue;
            };
            let mut owed = self.owed(&head, [&old.phis, &new.phis]);
            if head.memory != Some(self.key(next)) {
                let kept = state.memory == head.memory && self.keeps_memory(segments, [old, new]);
                owed.push((
                    g.bool(kept),
                    Remedy::Drop { supposition: Supposition::KeepsMemory(old.block), is_likely: false },
                ));
            }
            let what = "the values round the loop stay related";
            goals.extend(owed.into_iter().map(|(goal, remedy)| Goal { forms: vec![g.implies(guard, goal)], remedy, what }));
        }
        goals
    }

    fn keeps_memory(&self, segments: &[Segment; 2], arrivals: [&Arrival; 2]) -> bool {
        (0..2).all(|side| Facts::new(self.g, arrivals[side].guard).reduce(self.g, segments[side].keeps_memory) == TRUE)
    }

    /// Fixes the source's choices for good, proves the goals, and hands the state on.
    fn settle(&mut self, number: usize, state: Edge, mut segments: [Segment<'w>; 2], mut goals: Vec<Goal>) {
        let g = self.g;
        let insts = |side: usize| {
            let blocks = self.segments[side][number].iter();
            blocks.flat_map(|&block| &self.bodies[side].function.blocks[block].insts).copied().collect::<Vec<InstId>>()
        };
        let insts = [insts(0), insts(1)];
        let mut values: Vec<Option<Value>> = insts[0].iter().map(|&id| self.steppers[0].value(id).take()).collect();
        let mut defined = g.not(segments[0].outcome.ledger.ub);
        let [source, target] = &mut segments;
        let holds = g.all(goals.iter().flat_map(|goal| goal.forms.iter().copied()).filter(|&form| form != FALSE));
        let mut slots: Vec<&mut Term> =
            goals.iter_mut().flat_map(|goal| &mut goal.forms).chain([&mut defined]).collect();
        for arrival in &mut source.arrivals {
            slots.push(&mut arrival.guard);
            slots.extend(arrival.phis.iter_mut().flatten().flat_map(Scalar::terms_mut));
        }
        slots.extend(values.iter_mut().flatten().flatten().flat_map(Scalar::terms_mut));
        slots.retain(|term| g.mentions(**term, Mentions::SOURCE_CHOICE));
        let mut terms: Vec<Term> = slots.iter().map(|term| **term).collect();
        let runs = Runs { world: self.world, source: &source.outcome, target: &target.outcome, is_entrywise: false };
        let guesser = Guesser::with_more(&runs, &Obligation::plain(holds), &terms);
        guesser.apply(&guesser.first(), &mut terms);
        slots.into_iter().zip(terms).for_each(|(slot, term)| *slot = term);
        insts[0].iter().zip(values).for_each(|(&id, value)| *self.steppers[0].value(id) = value);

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
                self.failures.push(Failure { number, claim: self.prover.unproved, remedy, what });
            }
        }
        self.hand_on(number, Edge { facts, ..state }, &segments, &insts);
    }

    fn hand_on(&mut self, number: usize, state: Edge, segments: &[Segment; 2], insts: &[Vec<InstId>; 2]) {
        for new in &segments[1].arrivals {
            let next = self.numbers[1][&new.block];
            let Some(old) = segments[0].arrivals.iter().find(|old| old.block == self.cuts[next][0] && next > number)
            else {
                continue;
            };
            let mut edge = Edge { phis: [old.phis.clone(), new.phis.clone()], ..state.clone() };
            let conditions = conjuncts(self.g, self.g.and(old.guard, new.guard));
            edge.facts.extend(&conditions);
            edge.conditions.extend(conditions);
            if !self.keeps_memory(segments, [old, new]) {
                edge.memory = Some(self.key(next));
            }
            for (side, body) in self.bodies.iter().enumerate() {
                let is_needed = |id: &InstId| {
                    self.repeated[side].contains(&body.block_of[id])
                        && body.cfg.dominates(body.block_of[id], self.cuts[next][side])
                };
                edge.shared[side].retain(|id, _| is_needed(id));
                for &id in insts[side].iter().filter(|id| is_needed(id)) {
                    edge.shared[side].extend(self.steppers[side].value(id).clone().map(|value| (id, value)));
                }
            }
            self.edges[next].push(edge);
        }
    }
}
