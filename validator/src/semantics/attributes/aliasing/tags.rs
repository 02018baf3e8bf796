//! What metadata promises of an access.

use crate::semantics::metadata::{attachment, node, nodes, tuple};
use crate::term::{FALSE, Graph, Site, Term};
use crate::world::LOADER_METADATA;
use gepard_ir::{Inst, MdId, MetadataKind, Module};
use smallvec::SmallVec;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tags {
    pub tbaa: Option<MdId>,
    pub scopes: Option<MdId>,
    pub no_alias: Option<MdId>,
    pub groups: Option<MdId>,
    pub is_invariant: bool,
    /// It gives the object its first contents, stores them back or ends it, and so does not change what is invariant.
    pub is_outside_life: bool,
}

impl Tags {
    pub fn of(inst: &Inst) -> Self {
        Self {
            tbaa: attachment(inst, MetadataKind::Tbaa),
            scopes: attachment(inst, MetadataKind::AliasScope),
            no_alias: attachment(inst, MetadataKind::NoAlias),
            groups: attachment(inst, MetadataKind::AccessGroup),
            is_invariant: inst.op.call().is_none() && attachment(inst, MetadataKind::InvariantLoad).is_some(),
            is_outside_life: inst.metadata.iter().any(|it| it.kind.as_str() == LOADER_METADATA),
        }
    }

    /// The attachment is one access group, or a list of them.
    pub fn is_in_group(self, module: &Module, group: MdId) -> bool {
        self.groups == Some(group) || nodes(module, self.groups).any(|own| own == group)
    }
}

/// One iteration of one run of a loop that is parallel.
#[derive(Clone, Copy)]
pub struct Trip {
    pub run: Site,
    pub iteration: u64,
}

/// The tags of one instruction, as it ran. Those of a call cover all that the callee accesses.
#[derive(Clone)]
pub struct Tagged {
    pub(super) site: Site,
    pub tags: Tags,
    /// The run of a function in which it happened.
    pub(super) frame: Site,
    /// The current instance of each of its scopes.
    pub(super) instances: SmallVec<[(MdId, Term); 2]>,
    /// Those of the loops that list one of its groups.
    pub(super) trips: Vec<Trip>,
}

impl Tagged {
    pub fn instance(&self, scope: MdId) -> Option<Term> {
        self.instances.iter().find(|&&(own, _)| own == scope).map(|&(_, instance)| instance)
    }

    /// Whether, in some domain, all the scopes of this are ones that `other` does not alias.
    pub(super) fn is_excluded_by(&self, g: &Graph, module: &Module, other: &Self) -> Term {
        let domain = |scope: MdId| tuple(module, scope).get(1).and_then(node);
        let excluded = |scope: MdId| match self.instance(scope).zip(other.instance(scope)) {
            Some((first, second)) if nodes(module, other.tags.no_alias).any(|it| it == scope) => g.eq(first, second),
            _ => FALSE,
        };
        let scopes = || nodes(module, self.tags.scopes).filter(|_| self.frame == other.frame);
        g.any(scopes().map(|scope| g.all(scopes().filter(|&it| domain(it) == domain(scope)).map(excluded))))
    }

    pub(super) fn runs_parallel_to(&self, other: &Self) -> bool {
        self.trips.iter().any(|own| other.trips.iter().any(|it| it.run == own.run && it.iteration != own.iteration))
    }
}
