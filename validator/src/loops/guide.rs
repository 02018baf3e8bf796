//! Steering the source through a segment, once the target has run it.

use super::alignment::Cut;
use super::blocks::Body;
use super::edges::Edge;
use super::local::{Conjuncts, GLANCE, Prover, THOROUGH, conjuncts};
use super::merge::Merger;
use super::paths::Paths;
use crate::semantics::memory::Location;
use crate::semantics::{Arrival, Guide, Observation, Role, Stop};
use crate::term::{FALSE, Graph, TRUE, Term};
use crate::value::{Scalar, Value};
use gepard_ir::{BlockId, InstId};
use rustc_hash::FxHashSet;

/// How often a segment may go round a loop that the target lacks, and how often where it is not sure to.
const MAX_UNROLLED: u32 = 300;
const MAX_UNSURE: u32 = 17;

pub struct Bystander;

impl Guide for Bystander {
    fn observe(&mut self, _: Observation, _: &mut Value) {}
}

/// Notes the target's values.
pub struct Scout<'s, 'w> {
    pub g: &'w Graph,
    pub target: &'s Body<'w>,
    pub prover: &'s mut Prover<'w>,
    pub paths: &'s mut Paths,
    pub state: &'s Edge,
    pub merger: &'s mut Merger,
    /// The first operand of the current load or store.
    pub operand: Option<Scalar>,
}

impl Guide for Scout<'_, '_> {
    fn observe(&mut self, observation @ Observation { inst, role, guard, .. }: Observation, value: &mut Value) {
        let known = || [&self.state.facts[..], &conjuncts(self.g, guard)].concat();
        self.paths.steer(self.prover, self.target, observation, value, known);
        let scalar = value.first().copied().filter(|_| value.len() == 1);
        let first =
            std::mem::replace(&mut self.operand, scalar.filter(|_| matches!(role, Role::LoadedFrom | Role::Stored)));
        if let Some((first, second)) = first.zip(scalar) {
            let [pointer, held] = if role == Role::StoredTo { [second, first] } else { [first, second] };
            self.merger.offer_contents(self.g, pointer.into(), guard, held);
        }
        if role != Role::Result || !self.target.plan.users(inst).is_empty() {
            value.iter().for_each(|&scalar| self.merger.offer(self.g, role, scalar));
        }
    }
}

/// Where the target has gone, the source is to stop at this block once it has come there so often.
pub struct Destination {
    pub guard: Term,
    pub block: BlockId,
    pub visits: u32,
}

pub struct Follower<'f, 'w> {
    pub g: &'w Graph,
    pub source: &'f Body<'w>,
    pub merger: &'f mut Merger,
    pub prover: &'f mut Prover<'w>,
    pub paths: &'f mut Paths,
    pub state: &'f Edge,
    pub cuts: &'f [Cut],
    pub passable: &'f FxHashSet<BlockId>,
    pub destinations: Vec<Destination>,
    /// The head of a loop that the current trip is not likely to leave, since the target has no test there.
    pub within: Option<BlockId>,
    pub defined: Conjuncts,
    pub unsure_trips: u32,
    pub recalled: Vec<[Scalar; 2]>,
    pub lost_loads: Vec<InstId>,
    /// The place of the current load.
    pub place: Option<Location>,
}

fn facts(g: &Graph, state: &Edge, defined: &mut Conjuncts, ub: Term, guard: Term) -> Vec<Term> {
    defined.add(g, g.not(ub));
    [&state.facts[..], &defined.found, &conjuncts(g, guard)].concat()
}

impl Follower<'_, '_> {
    fn steer(&mut self, observation: Observation, value: &mut Value) {
        let known = || facts(self.g, self.state, &mut self.defined, observation.ub, observation.guard);
        self.paths.steer(self.prover, self.source, observation, value, known);
    }

    fn stay_within(&mut self, Observation { inst, guard, ub, .. }: Observation, condition: &mut Scalar) -> bool {
        let g = self.g;
        let Some(stays) = self.within.and_then(|head| self.source.stays_if(head, inst)) else { return false };
        let facts = facts(g, self.state, &mut self.defined, ub, g.and(guard, g.not(condition.poison)));
        let is_sure =
            !g.is_const(condition.bits) && self.prover.proves(g.eq(condition.bits, g.bool(stays)), &facts, GLANCE + 1);
        if is_sure {
            condition.bits = g.bool(stays);
        }
        is_sure
    }
}

impl Guide for Follower<'_, '_> {
    fn observe(&mut self, observation @ Observation { inst, role, guard, ub }: Observation, value: &mut Value) {
        let g = self.g;
        if role == Role::Condition && self.stay_within(observation, &mut value[0]) {
            return;
        }
        self.steer(observation, value);
        let place = self.place.take().filter(|_| role == Role::Result && self.source.is_plain_load(inst));
        let mut is_lost = false;
        if place.is_some() && !self.merger.has(value[0]) {
            match self.recalled.iter().find(|it| it[0] == value[0]) {
                Some(&[_, kept]) => value[0] = kept,
                None => is_lost = !self.source.plan.users(inst).is_empty(),
            }
        }
        let loaded_from = place.filter(|_| is_lost).map(|at| (at, guard));
        for scalar in value.iter_mut() {
            let facts = || facts(g, self.state, &mut self.defined, ub, g.and(guard, g.not(scalar.poison)));
            let Some(other) = self.merger.counterpart(self.prover, g, role, *scalar, loaded_from, facts) else {
                continue;
            };
            is_lost = false;
            // The source keeps its poison, on which a later fold may rely, except where it would make memory differ.
            let drops = role == Role::Stored || other.poison == scalar.poison;
            let poison = if drops { other.poison } else { g.any([scalar.poison, other.poison]) };
            *scalar = Scalar { poison, origin: scalar.origin, ..other };
        }
        self.lost_loads.extend(is_lost.then_some(inst));
        self.place = (role == Role::LoadedFrom).then(|| value[0].into());
    }

    fn recall(&mut self, cell: [Scalar; 2]) {
        self.recalled.push(cell);
    }

    fn onward(&mut self, &Arrival { block, guard, .. }: &Arrival, visit: u32, ub: Term) -> Result<Term, Stop> {
        let g = self.g;
        if !self.passable.contains(&block) {
            return Ok(FALSE);
        }
        let head = self.source.innermost_head(block);
        let mut own = self.cuts.iter().filter(|cut| self.source.innermost_head(cut.blocks[0]) == head).peekable();
        let is_matched = own.peek().is_some();
        let longest = own.filter(|cut| cut.blocks[0] == block).map(|cut| cut.trips + cut.peeled).max();
        if is_matched && longest.is_none() {
            // It is the test of a rotated loop.
            return Ok(TRUE);
        }
        let here = || self.destinations.iter().filter(|it| it.block == block);
        let stops = g.any(here().filter(|it| it.visits <= visit).map(|it| it.guard));
        let wanted = here().map(|it| it.visits).max().unwrap_or(0);
        self.within = head.filter(|_| visit + 1 < wanted || !is_matched);
        if stops == FALSE && (visit < wanted || guard == TRUE) && visit < MAX_UNROLLED {
            return Ok(TRUE);
        }
        // A remainder that the target has unrolled takes more trips.
        let facts = facts(g, self.state, &mut self.defined, ub, TRUE);
        if longest.is_some_and(|trips| visit >= 2 * trips)
            || self.prover.proves(g.implies(guard, stops), &facts, THOROUGH)
        {
            return Ok(FALSE);
        }
        self.unsure_trips += 1;
        if self.unsure_trips > MAX_UNSURE { Err(Stop::BeyondInduction) } else { Ok(g.not(stops)) }
    }
}
