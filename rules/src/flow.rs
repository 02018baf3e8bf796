//! Where the instructions of a rule stand: the order of its accesses, and how often they use a value.

use crate::branches::Guard;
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
        matches!(self.opcode(id), Some(Opcode::Store(..)))
    }

    pub(crate) fn is_load(&self, id: Id) -> bool {
        matches!(self.opcode(id), Some(Opcode::Load(_)))
    }

    pub(crate) fn is_access(&self, id: Id) -> bool {
        self.is_load(id) || self.is_store(id)
    }

    pub(crate) fn has_value(&self, id: Id) -> bool {
        !self.is_store(id) && self.opcode(id) != Some(&Opcode::Void)
    }

    /// What a side is there for: its stores and its result, and for the source the precondition.
    pub(crate) fn ends(&self, side: Side) -> Vec<Id> {
        let stores = self.side(side).iter().copied().filter(|&id| self.is_store(id));
        let clauses = self.clauses.iter().map(|clause| clause.root).filter(|_| side == Side::Source);
        stores.chain(self.side(side).last().copied().filter(|&id| self.has_value(id))).chain(clauses).collect()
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

    /// Whether this operand must be well defined: an address, or what is branched on.
    fn is_strict(&self, id: Id, position: usize) -> bool {
        match self.opcode(id) {
            Some(Opcode::Load(_) | Opcode::Phi) => position == 0,
            Some(Opcode::Store(..)) => position > 0,
            _ => false,
        }
    }

    /// Whether the target stores through the same pointer whenever this store of the source is done.
    fn is_overwritten(&self, old: Id) -> bool {
        let guard = |id: Id| if let Some(Opcode::Store(_, when)) = self.opcode(id) { *when } else { None };
        let alike = |&&new: &&Id| self.is_store(new) && self[new].args[1] == self[old].args[1];
        let guards: Vec<_> =
            self.target.iter().filter(alike).map(|&new| self.condition_of(new).zip(guard(new))).collect();
        let has_both = |&(condition, when): &Guard| guards.contains(&Some((condition, !when)));
        guards.contains(&None)
            || guards.contains(&self.condition_of(old).zip(guard(old)))
            || guards.iter().flatten().any(has_both)
    }

    /// For each node, how many values the target can see of it if it is undef.
    fn views(&self) -> Vec<u8> {
        let guards = self.guards(Side::Source);
        let always = self.source.iter().filter(|id| guards.iter().all(|it| it.0 != **id));
        let strict = |&id: &Id| {
            (0..self[id].args.len()).filter(move |&at| self.is_strict(id, at)).map(move |at| self[id].args[at])
        };
        let conditions = self.source.iter().filter(|&&id| self.is_store(id)).filter_map(|&id| self.condition_of(id));
        let known_defined: Vec<Id> = always.flat_map(strict).chain(conditions).collect();
        let mut paths = vec![0_u8; self.nodes.len()];
        self.ends(Side::Target).into_iter().for_each(|id| paths[id] = 1);
        for id in self.in_order().into_iter().rev().filter(|&id| self[id].kind != Kind::Builtin(Builtin::Width)) {
            let copies_lanes = matches!(self.opcode(id), Some(Opcode::Across(Across::Broadcast | Across::Shuffle(_))));
            for (position, &arg) in self[id].args.iter().enumerate() {
                let uses = match self.is_strict(id, position) {
                    true if known_defined.contains(&arg) => 0,
                    is_strict => 1 + u8::from(is_strict || copies_lanes),
                };
                paths[arg] = paths[arg].saturating_add(paths[id].saturating_mul(uses));
            }
        }
        paths
    }

    /// The inputs and constants that may be undef, and of which the target can then see several values.
    pub(crate) fn repeated_inputs(&self) -> Vec<Id> {
        let is_open = |id: Id| matches!(self[id].kind, Kind::Input | Kind::Constant) && !self.is_defined(id);
        self.views().into_iter().enumerate().filter(|&(id, views)| views > 1 && is_open(id)).map(|it| it.0).collect()
    }

    /// Then the target picks one value for each undef, which the source can pick too, and undef needs no thought.
    pub(crate) fn uses_inputs_once(&self) -> bool {
        // Two loads may read one place, and what is not written again is read later.
        let loads: Vec<Id> = self.cone(self.ends(Side::Target)).into_iter().filter(|&id| self.is_load(id)).collect();
        let reads_once =
            loads.len() <= 1 && loads.iter().all(|&id| self.views()[id] <= 1 && self.awaited(id).next().is_none());
        let writes_alike = self.source.iter().all(|&id| !self.is_store(id) || self.is_overwritten(id));
        reads_once && writes_alike && self.repeated_inputs().is_empty()
    }
}
