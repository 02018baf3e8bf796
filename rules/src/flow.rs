//! Where the instructions of a rule stand: the order of its accesses, and the arms of its phis.

use crate::opcode::Opcode;
use crate::rule::{Id, Rule};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Source,
    Target,
}

impl Rule {
    pub(crate) fn side(&self, side: Side) -> &[Id] {
        if side == Side::Source { &self.source } else { &self.target }
    }

    pub(crate) fn is_store(&self, id: Id) -> bool {
        matches!(self.opcode(id), Some(Opcode::Store(_)))
    }

    pub(crate) fn is_load(&self, id: Id) -> bool {
        matches!(self.opcode(id), Some(Opcode::Load(_)))
    }

    pub(crate) fn has_value(&self, id: Id) -> bool {
        !self.is_store(id) && self.opcode(id) != Some(&Opcode::Void)
    }

    /// What a side is there for: its stores and its result, and for the source the precondition.
    pub(crate) fn ends(&self, side: Side) -> Vec<Id> {
        let stores = self.side(side).iter().copied().filter(|&id| self.is_store(id));
        let clauses = self.clauses.iter().map(|clause| clause.root).filter(|_| side == Side::Source);
        stores.chain(self.side(side).last().copied()).chain(clauses).collect()
    }

    /// The instructions that are listed before this one.
    pub(crate) fn before(&self, id: Id) -> &[Id] {
        let list = if self.source.contains(&id) { &self.source } else { &self.target };
        &list[..list.iter().position(|&other| other == id).unwrap_or(0)]
    }

    /// The accesses that must be done before this instruction.
    pub(crate) fn awaited(&self, id: Id) -> impl Iterator<Item = Id> {
        let (is_load, is_store) = (self.is_load(id), self.is_store(id));
        let earlier = if is_load || is_store { self.before(id) } else { &[] };
        earlier.iter().copied().filter(move |&other| self.is_store(other) || is_store && self.is_load(other))
    }

    /// The instructions that a side needs only for operand `position` of `phi`. They run only on that path.
    pub(crate) fn arm(&self, side: Side, phi: Id, position: usize) -> Vec<Id> {
        let (mut is_needed, mut pending) = (vec![false; self.nodes.len()], self.ends(side));
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut is_needed[id], true) {
                let operands = self[id].args.iter().enumerate().filter(|&(at, _)| (id, at) != (phi, position));
                pending.extend(operands.map(|(_, &arg)| arg));
            }
        }
        let mut arm = self.cone([self[phi].args[position]]);
        arm.retain(|&id| !is_needed[id] && self.opcode(id).is_some() && !self.is_constant(id));
        arm
    }

    /// Each instruction that stands in an arm, with the condition and the value that it has there.
    pub(crate) fn guards(&self, side: Side) -> Vec<(Id, (Id, bool))> {
        let phis = self.cone(self.ends(side)).into_iter().filter(|&id| self.opcode(id) == Some(&Opcode::Phi));
        let guarded = |(phi, position): (Id, usize)| {
            self.arm(side, phi, position).into_iter().map(move |id| (id, (self[phi].args[0], position == 1)))
        };
        phis.flat_map(|phi| [(phi, 1), (phi, 2)]).flat_map(guarded).collect()
    }
}
