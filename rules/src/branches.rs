//! The branches of a rule: which of its phis and stores share one, and what runs only in an arm.

use crate::flow::Side;
use crate::opcode::Opcode;
use crate::rule::{Id, Rule};

/// A condition, and the value that it has.
pub(crate) type Guard = (Id, bool);

pub(crate) struct Diamond {
    pub condition: Id,
    /// The stores in its arms, and the phis where they meet.
    pub members: Vec<Id>,
    /// What runs if the condition holds and what runs otherwise, each in its order.
    pub arms: [Vec<Id>; 2],
}

impl Diamond {
    pub fn contains(&self, id: Id) -> bool {
        self.members.contains(&id) || self.arms.iter().any(|arm| arm.contains(&id))
    }
}

impl Rule {
    /// What a phi, or a store in an arm, branches on.
    pub(crate) fn condition_of(&self, id: Id) -> Option<Id> {
        match self.opcode(id)? {
            Opcode::Phi => Some(self[id].args[0]),
            Opcode::Store(_, Some(_)) => Some(self[id].args[2]),
            _ => None,
        }
    }

    /// The value of that condition under which this operand is needed, unless it always is.
    fn needed_when(&self, id: Id, position: usize) -> Option<bool> {
        match (self.opcode(id)?, position) {
            (Opcode::Phi, 1..) => Some(position == 1),
            (Opcode::Store(_, when), ..2) => *when,
            _ => None,
        }
    }

    /// Among the lines of both sides.
    pub(crate) fn position(&self, id: Id) -> Option<usize> {
        self.source.iter().chain(&self.target).position(|&other| other == id)
    }

    fn arm(&self, side: Side, members: &[Id], when: bool) -> Vec<Id> {
        let is_inside = |id: Id, position: usize| members.contains(&id) && self.needed_when(id, position) == Some(when);
        // A load cannot sink past a store.
        let last = members[members.len() - 1];
        let earlier = self.before(last).iter().filter(|id| !members.contains(id));
        let pinned = earlier.filter(|&&id| self.is_store(id)).flat_map(|&store| self.awaited(store));
        let mut pending = self.ends(side);
        pending.extend(pinned);
        let (mut is_needed, mut arm) = (vec![false; self.nodes.len()], Vec::new());
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut is_needed[id], true) {
                for (position, &arg) in self[id].args.iter().enumerate() {
                    if is_inside(id, position) { &mut arm } else { &mut pending }.push(arg);
                }
            }
        }
        let mut arm = self.cone(arm);
        arm.retain(|&id| !is_needed[id] && self.opcode(id).is_some() && !self.is_constant(id));
        arm.extend(members.iter().filter(|&&id| self.is_store(id) && is_inside(id, 0)));
        arm.sort_by_key(|&id| self.position(id));
        arm
    }

    pub(crate) fn diamond(&self, side: Side, members: Vec<Id>) -> Diamond {
        let condition = self.condition_of(members[0]).expect("it is a phi or a store in an arm");
        Diamond { condition, arms: [true, false].map(|when| self.arm(side, &members, when)), members }
    }

    /// Phis and stores share a branch unless something has to be done between them.
    pub(crate) fn diamonds(&self, side: Side) -> Vec<Diamond> {
        let mut branching = self.cone(self.ends(side));
        branching.retain(|&id| self.condition_of(id).is_some());
        branching.sort_by_key(|&id| self.position(id));
        let alone: Vec<Diamond> = branching.iter().map(|&id| self.diamond(side, vec![id])).collect();
        let is_nested = |id: Id| alone.iter().any(|it| it.members != [id] && it.contains(id));
        let is_one = |diamond: &Diamond| {
            let (members, last) = (&diamond.members, diamond.members[diamond.members.len() - 1]);
            let operands = self.cone(members.iter().flat_map(|&id| self[id].args.clone()));
            let mut between = self.before(last).iter().skip_while(|&&id| id != members[0]);
            self.before(last).contains(&members[0])
                && members.iter().all(|&id| !is_nested(id) && !operands.contains(&id))
                && between.all(|&id| !self.is_access(id) || diamond.contains(id))
        };
        let mut all = Vec::new();
        for mut run in branching.chunk_by(|&a, &b| self.condition_of(a) == self.condition_of(b)) {
            while let Some(&first) = run.first() {
                let longest = (2..=run.len()).rev().map(|count| self.diamond(side, run[..count].to_vec())).find(is_one);
                let diamond = longest.unwrap_or_else(|| self.diamond(side, vec![first]));
                run = &run[diamond.members.len()..];
                all.push(diamond);
            }
        }
        all
    }

    /// Each instruction that stands in an arm.
    pub(crate) fn guards(&self, side: Side) -> Vec<(Id, Guard)> {
        let guarded = |Diamond { condition, arms, .. }: Diamond| {
            let in_arm = move |(arm, when): (Vec<Id>, bool)| arm.into_iter().map(move |id| (id, (condition, when)));
            arms.into_iter().zip([true, false]).flat_map(in_arm)
        };
        self.diamonds(side).into_iter().flat_map(guarded).collect()
    }
}
