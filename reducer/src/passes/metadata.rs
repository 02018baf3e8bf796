//! Making alias metadata that has to stay simpler.

use crate::chooser::Chooser;
use crate::edit::simple_constant;
use gepard_ir::{MdId, MdNode, Metadata, MetadataKind, Module};
use rustc_hash::FxHashSet;

/// The nodes that instructions have under any of `kinds`, each once.
fn attached(module: &Module, kinds: &[MetadataKind]) -> Vec<MdId> {
    let attachments = module.functions().flat_map(|(_, it)| it.instructions()).flat_map(|(_, inst)| &inst.metadata);
    let mut seen = FxHashSet::default();
    attachments.filter(|it| kinds.contains(&it.kind)).map(|it| it.node).filter(|&it| seen.insert(it)).collect()
}

fn operands_mut(module: &mut Module, node: MdId) -> Option<&mut Vec<Metadata>> {
    match &mut module.metadata[node] {
        MdNode::Tuple { operands, .. } => Some(operands),
        MdNode::Specialized { .. } => None,
    }
}

/// Turns struct paths into the tags of their scalars, and shortens lists of scopes and of copied fields.
pub fn simplify_alias_tags(module: &mut Module, chooser: &mut Chooser) {
    let offset_type = module.types.int(64);
    let Some(zero) = simple_constant(module, offset_type, 0) else { return };
    for tag in attached(module, &[MetadataKind::Tbaa]) {
        if let Some([base, scalar @ Metadata::Node(_), offset]) = operands_mut(module, tag).map(|it| &mut it[..])
            && matches!(base, Metadata::Node(_))
            && base != scalar
            && chooser.chooses()
        {
            (*base, *offset) = (scalar.clone(), Metadata::Const(zero));
        }
    }
    for (kinds, entry_length) in
        [(&[MetadataKind::AliasScope, MetadataKind::NoAlias][..], 1), (&[MetadataKind::TbaaStruct], 3)]
    {
        for list in attached(module, kinds) {
            let Some(operands) = operands_mut(module, list).filter(|it| it.len() > entry_length) else { continue };
            let kept: Vec<_> =
                operands.chunks(entry_length).filter(|_| !chooser.chooses()).flatten().cloned().collect();
            // Leaving out the whole attachment is another pass's.
            if !kept.is_empty() {
                *operands = kept;
            }
        }
    }
}
