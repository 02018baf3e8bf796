//! `!alias.scope`, `!noalias` and `!tbaa`, between the accesses of one call of a function.

use super::Touch;
use crate::machine::Machine;
use crate::value::{Step, undefined_if};
use gepard_ir::{Inst, MdId, Metadata, MetadataKind, Module};

/// How far a type of `!tbaa` is followed to its root.
const MAX_ANCESTORS: usize = 16;

pub struct Record<'a> {
    inst: &'a Inst,
    address: u64,
    writes: bool,
}

fn nodes_in(module: &Module, node: MdId) -> impl Iterator<Item = MdId> {
    module.metadata[node].operands().filter_map(|it| if let Metadata::Node(id) = it { Some(*id) } else { None })
}

/// The nodes that an instruction's metadata of this kind lists.
fn listed(module: &Module, inst: &Inst, kind: &MetadataKind) -> Vec<MdId> {
    inst.metadata.iter().filter(|it| it.kind == *kind).flat_map(|it| nodes_in(module, it.node)).collect()
}

/// Whether, in some domain, `other` is `!noalias` with all the scopes of `one`.
fn excludes(module: &Module, one: &Inst, other: &Inst) -> bool {
    let scopes = listed(module, one, &MetadataKind::AliasScope);
    let excluded = listed(module, other, &MetadataKind::NoAlias);
    let domain = |scope| module.metadata[scope].operands().nth(1);
    scopes.iter().any(|&scope| scopes.iter().filter(|&&it| domain(it) == domain(scope)).all(|it| excluded.contains(it)))
}

/// The type of a scalar access, and its ancestors up to the root.
fn lineage(module: &Module, inst: &Inst) -> Option<Vec<MdId>> {
    let [base, accessed] = listed(module, inst, &MetadataKind::Tbaa)[..] else { return None };
    let ancestors = std::iter::successors(Some(accessed), |&node| nodes_in(module, node).next());
    (base == accessed).then(|| ancestors.take(MAX_ANCESTORS).collect())
}

fn has_unrelated_types(module: &Module, one: &Inst, other: &Inst) -> bool {
    lineage(module, one)
        .zip(lineage(module, other))
        .is_some_and(|(one, other)| one.last() == other.last() && !one.contains(&other[0]) && !other.contains(&one[0]))
}

impl Machine<'_> {
    pub(super) fn check_alias_metadata(&mut self, depth: usize, address: u64, touch: Touch) -> Step {
        let (module, frame, writes) = (self.module, &self.frames[depth], touch != Touch::Read);
        let Some(inst) = frame.annotated.filter(|_| self.is_source() || matches!(touch, Touch::Read | Touch::Write))
        else {
            return Ok(());
        };
        // A fourth operand says that the memory is constant.
        let tag = inst.metadata.iter().find(|it| it.kind == MetadataKind::Tbaa);
        let is_plain = |tag: MdId| module.metadata[tag].operands().count() == 3 && lineage(module, inst).is_some();
        self.doubtful_if(tag.is_some_and(|tag| !is_plain(tag.node)), "a !tbaa tag of a field or a constant")?;
        for earlier in frame.history.iter().filter(|it| it.address == address && !std::ptr::eq(it.inst, inst)) {
            let is_excluded = excludes(module, inst, earlier.inst) || excludes(module, earlier.inst, inst);
            let is_mistyped = has_unrelated_types(module, inst, earlier.inst);
            self.doubtful_if(is_excluded || is_mistyped, "accesses that are said not to alias")?;
            undefined_if(is_excluded && (writes || earlier.writes), "accesses alias against their scopes")?;
            undefined_if(is_mistyped && (writes || earlier.writes), "accesses alias against their types")?;
        }
        self.frames[depth].history.push(Record { inst, address, writes });
        Ok(())
    }
}
