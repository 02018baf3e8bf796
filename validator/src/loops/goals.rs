//! What a segment must prove.

use super::carried::{Head, Supposition};
use super::edges::Edge;
use super::premises::{accesses_are_covered, slots_stay_apart};
use super::{Hiding, Pass, Remedy, Sight};
use crate::refine::obligation::Runs;
use crate::semantics::memory::{Content, Entry, View};
use crate::semantics::{Arrival, Segment, Stop};
use crate::term::{FALSE, Facts, Site, TRUE, Term};
use std::rc::Rc;

const SAME_WAY: &str = "both go the same way";

pub struct Goal {
    /// Any one will do. The first is the easiest, and may be stricter than it needs to be.
    pub forms: Vec<Term>,
    pub remedy: Remedy,
    /// What it says, as a clause.
    pub what: &'static str,
}

impl<'w> Pass<'_, 'w> {
    /// Whether the target's segment may put undef in memory other than the slots, for a later one to find.
    pub(super) fn leaks_undef(&self, target: &Segment) -> bool {
        let memory = &target.outcome.memory;
        let leaves_undef = |entry: &Entry| {
            let Entry::Write(write) = entry else { return false };
            memory.outer(write.at.block) != FALSE
                && match write.content {
                    Content::Scalar(value, _) | Content::Fill(value) => self.world.holds_undef(&[value]),
                    Content::Copy(from) => !memory.locals_in(from.block).is_empty(),
                    Content::Uninitialized | Content::Bytes(_) => true,
                    Content::Foreign(..) => false,
                }
        };
        !target.arrivals.is_empty() && memory.log.iter().any(leaves_undef)
    }

    pub(super) fn goals(
        &mut self,
        number: usize,
        state: &Edge,
        segments: &[Segment<'w>; 2],
    ) -> Result<Vec<Goal>, Stop> {
        let (g, [source, target]) = (self.g, segments);
        for (noted, segment) in self.unmodelled.iter_mut().zip(segments) {
            noted.extend(&segment.outcome.ledger.unmodelled);
        }
        let [old, new] = [source, target].map(|it| &it.outcome.ledger);
        self.has_lasting_promise |= new.lasting_promise.is_some();
        self.acts_otherwise |= old.activity != new.activity;
        if new.gap_against(old).is_some() || (self.has_lasting_promise && self.acts_otherwise) {
            return Err(Stop::BeyondInduction);
        }
        if self.cuts.len() > 1 && (target.has_read_slot || self.leaks_undef(target)) {
            self.hiding = Hiding::Own;
        }

        let exact = Runs { world: self.world, source: &source.outcome, target: &target.outcome, is_entrywise: false };
        let runs = [Runs { is_entrywise: true, ..exact }, exact];
        let plain = |goal: Term, what| Goal { forms: vec![goal], remedy: Remedy::None, what };
        let seen = |sight: Sight| self.entries(number, segments, sight).len();
        let further = [Sight::FirstTrips, Sight::NextTrips].into_iter().find(|&it| seen(it) > seen(self.sight(number)));
        // A path that is longer in the target has taken over a part of the next segment.
        let is_longer = target.access_count > source.access_count && self.split.contains(&self.cuts[number].blocks[1]);
        let overtaken = target.arrivals.first().filter(|_| is_longer).map(|it| self.numbers[&it.block]);
        let early = |goal: Term, what| Goal {
            remedy: further.map(Remedy::Foresee).or(overtaken.map(Remedy::Uncut)).unwrap_or(Remedy::None),
            ..plain(goal, what)
        };
        let covered = accesses_are_covered(self.bodies, self.keys, self.scopes, segments);
        let ends = runs.map(|runs| runs.obligation(0));
        let slots_apart = slots_stay_apart(self.steppers[0].slots, [&source.outcome.memory, &target.outcome.memory]);
        let mut goals = vec![
            early(g.not(target.outcome.ledger.ub), "the target has no UB"),
            early(covered, "the target keeps its promises about aliasing"),
            plain(g.and(ends[0].ending, ends[0].result), "both end alike"),
            early(ends[0].footprint, "the target accesses memory only as the source does"),
            plain(slots_apart, "the stack slots stay apart"),
            plain(g.implies(target.outcome.ledger.never_ends, source.outcome.ledger.never_ends), "the target ends"),
            Goal {
                forms: ends.iter().map(|end| g.and(end.calls, end.memory)).collect(),
                remedy: Remedy::None,
                what: "both make the same calls and leave the same memory",
            },
        ];
        for new in &target.arrivals {
            let next = self.numbers[&new.block];
            let on_arrival = |forms, what| Goal { forms, remedy: Remedy::Uncut(next), what };
            let Some(old) = source.arrivals.iter().find(|old| old.block == self.cuts[next].blocks[0]) else {
                // Two joins that are not the same place make other goals fail too, so this one comes first.
                let position = if self.bodies[1].is_head(new.block) { goals.len() } else { 0 };
                goals.insert(position, on_arrival(vec![g.not(new.guard)], SAME_WAY));
                continue;
            };
            let (guard, site) = (g.and(old.guard, new.guard), Site(next as u64).named("arrival"));
            let view = View { unread: self.stale_places(old.block, &old.live)?, ..source.view.clone() };
            let memory = runs.map(|runs| runs.memory_refines([&view, &target.view], guard, site, 0).0);
            goals.push(on_arrival(
                vec![g.implies(new.guard, target.is_initialized)],
                "the target initializes what it promises to",
            ));
            goals.push(on_arrival(vec![g.implies(new.guard, old.guard)], SAME_WAY));
            goals.push(on_arrival(memory.into(), "both go on with the same memory"));
            if next > number {
                continue;
            }
            // Only a loop's head may be reached again, and only from within its loop.
            let [outer, inner] = [next, number].map(|it| self.cuts[it].blocks);
            let encloses = (0..2).all(|side| self.bodies[side].cfg.dominates(outer[side], inner[side]));
            let stays = |head: &&Rc<Head>| encloses && head.live[0] == old.live && head.live[1] == new.live;
            let Some(head) = self.heads.get(&next).filter(stays).cloned() else {
                goals.push(on_arrival(vec![g.not(new.guard)], SAME_WAY));
                continue;
            };
            let mut owed = self.owed(&head, [&old.phis, &new.phis]);
            if head.memory != Some(self.key(next)) {
                let kept = state.memory == head.memory && self.keeps_memory(segments, [old, new]);
                owed.push((
                    g.bool(kept),
                    Remedy::Drop { supposition: Supposition::KeepsMemory(new.block), is_likely: false },
                ));
            }
            if self.has_leaked(state, target) && !head.has_leaked_undef {
                owed.push((
                    FALSE,
                    Remedy::Drop { supposition: Supposition::LeaksNoUndef(new.block), is_likely: false },
                ));
            }
            let what = "the values round the loop stay related";
            goals.extend(owed.into_iter().map(|(goal, remedy)| Goal {
                forms: vec![g.implies(guard, goal)],
                remedy,
                what,
            }));
        }
        Ok(goals)
    }

    /// [`Edge::has_leaked_undef`] after the segment.
    pub(super) fn has_leaked(&self, state: &Edge, target: &Segment) -> bool {
        state.has_leaked_undef || (self.settings.undef_in_slots && self.leaks_undef(target))
    }

    pub(super) fn keeps_memory(&self, segments: &[Segment; 2], arrivals: [&Arrival; 2]) -> bool {
        (0..2).all(|side| Facts::new(self.g, arrivals[side].guard).reduce(self.g, segments[side].keeps_memory) == TRUE)
    }
}
