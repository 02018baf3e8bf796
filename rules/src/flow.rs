//! Where the instructions of a rule stand: the order of its accesses, the arms of its phis, and how often they use a value.

use crate::builtin::Builtin;
use crate::opcode::{Across, Opcode};
use crate::rule::{Id, Kind, Rule};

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

    /// The operand that must be well defined: an address, or what is branched on.
    fn strict_operand(&self, id: Id) -> Option<usize> {
        match self.opcode(id)? {
            Opcode::Load(_) | Opcode::Phi | Opcode::Void => Some(0),
            Opcode::Store(_) => Some(1),
            _ => None,
        }
    }

    /// Then the target picks one value for each undef, which the source can pick too, and undef needs no thought.
    pub(crate) fn uses_inputs_once(&self) -> bool {
        let guards = self.guards(Side::Source);
        let always = self.source.iter().filter(|id| guards.iter().all(|it| it.0 != **id));
        let known_defined: Vec<Id> = always.filter_map(|&id| Some(self[id].args[self.strict_operand(id)?])).collect();
        let mut paths = vec![0_u8; self.nodes.len()];
        self.ends(Side::Target).into_iter().for_each(|id| paths[id] = 1);
        for id in self.in_order().into_iter().rev().filter(|&id| self[id].kind != Kind::Builtin(Builtin::Width)) {
            let copies_lanes = matches!(self.opcode(id), Some(Opcode::Across(Across::Broadcast | Across::Shuffle(_))));
            for (position, &arg) in self[id].args.iter().enumerate() {
                let uses = match self.strict_operand(id) == Some(position) {
                    true if known_defined.contains(&arg) => 0,
                    is_strict => 1 + u8::from(is_strict || copies_lanes),
                };
                paths[arg] = paths[arg].saturating_add(paths[id].saturating_mul(uses));
            }
        }
        let is_open = |id: Id| matches!(self[id].kind, Kind::Input | Kind::Constant) && !self.is_defined(id);
        // Two loads may read one place, and what is not written again is read later.
        let loads: Vec<Id> = self.cone(self.ends(Side::Target)).into_iter().filter(|&id| self.is_load(id)).collect();
        let reads_once =
            loads.len() <= 1 && loads.iter().all(|&id| paths[id] <= 1 && self.awaited(id).next().is_none());
        let written = |side: Side| self.side(side).iter().filter(|&&id| self.is_store(id)).map(|&id| self[id].args[1]);
        let writes_alike = written(Side::Source).all(|old| written(Side::Target).any(|new| new == old));
        reads_once && writes_alike && (0..paths.len()).all(|id| paths[id] <= 1 || !is_open(id))
    }
}
