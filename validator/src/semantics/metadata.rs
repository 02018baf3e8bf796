//! Reading metadata nodes.

use crate::term::Key;
use crate::world::fingerprint;
use gepard_ir::{ApInt, ConstKind, Inst, MdId, MdNode, Metadata, MetadataKind, Module};

/// How many operands of metadata enter a key. This also ends a cycle.
const MAX_HASHED_OPERANDS: usize = 256;

pub fn tuple(module: &Module, node: MdId) -> &[Metadata] {
    match &module.metadata[node] {
        MdNode::Tuple { operands, .. } => operands,
        MdNode::Specialized { .. } => &[],
    }
}

pub fn node(operand: &Metadata) -> Option<MdId> {
    if let Metadata::Node(node) = operand { Some(*node) } else { None }
}

/// The nodes that a list holds.
pub fn nodes(module: &Module, list: Option<MdId>) -> impl Iterator<Item = MdId> {
    list.into_iter().flat_map(|list| tuple(module, list)).filter_map(node)
}

pub fn number<'m>(module: &'m Module, operand: &Metadata) -> Option<&'m ApInt> {
    let Metadata::Const(id) = operand else { return None };
    if let ConstKind::Int(value) = &module.consts[*id].kind { Some(value) } else { None }
}

pub fn attachment(inst: &Inst, kind: MetadataKind) -> Option<MdId> {
    inst.metadata.iter().find(|attachment| attachment.kind == kind).map(|attachment| attachment.node)
}

/// A hash of what a node says, whichever number it has.
pub fn key_of(module: &Module, root: MdId) -> Key {
    let (mut key, mut nodes) = (Key::default(), vec![root]);
    let (mut next, mut hashed) = (0, 0);
    while next < nodes.len() && hashed < MAX_HASHED_OPERANDS {
        for operand in tuple(module, nodes[next]).iter().take(MAX_HASHED_OPERANDS) {
            hashed += 1;
            key = match operand {
                Metadata::Node(node) => key.then(nodes.iter().position(|seen| seen == node).unwrap_or_else(|| {
                    nodes.push(*node);
                    nodes.len() - 1
                }) as u64),
                Metadata::String(text) => text.iter().fold(key, |key, &byte| key.then(byte.into())),
                Metadata::Const(id) => key.then(fingerprint(module, *id).0),
                _ => key.named("other"),
            };
        }
        key = key.named("end");
        next += 1;
    }
    key
}
