//! Adding, dropping and spreading metadata. The kinds come from the table of `ir`.

use super::{Site, constant};
use gepard_ir::{Attachment, Inst, MdId, MdNode, Metadata, MetadataKind, Module, Op};
use gepard_reference::Dice;

/// These promise something, and are drawn more often than the others.
const PROMISES: &[MetadataKind] = {
    use MetadataKind::*;
    &[Range, NonNull, NoUndef, Align, Dereferenceable, DereferenceableOrNull, InvariantLoad, Tbaa, AliasScope, NoAlias]
};

/// The tuple with these operands.
fn tuple(module: &mut Module, operands: Vec<Metadata>) -> MdId {
    let node = MdNode::Tuple { distinct: false, operands };
    let known = module.metadata.iter().find(|&(_, it)| *it == node).map(|(id, _)| id);
    known.unwrap_or_else(|| module.metadata.push(node))
}

fn named(module: &mut Module, name: &str, rest: &[Metadata]) -> Metadata {
    let operands = [Metadata::String(name.into())].into_iter().chain(rest.iter().cloned()).collect();
    Metadata::Node(tuple(module, operands))
}

fn word(module: &mut Module, number: u64) -> Metadata {
    let ty = module.types.int(64);
    Metadata::Const(constant(module, ty, number))
}

/// A node that suits the kind, or else an empty one. `None` for a kind that LLVM would reject here.
fn node(kind: &MetadataKind, site: Site, module: &mut Module, dice: &mut Dice) -> Option<MdId> {
    let (ty, is_load) = (site.get(module).ty, matches!(site.get(module).op, Op::Load(_)));
    let operands = match kind {
        MetadataKind::Range => {
            [dice.pick(&[0, 1]), dice.pick(&[2, 100])].map(|it| Metadata::Const(constant(module, ty, it))).into()
        }
        MetadataKind::Align | MetadataKind::Dereferenceable | MetadataKind::DereferenceableOrNull if is_load => {
            vec![word(module, dice.pick(&[4, 8, 32]))]
        }
        MetadataKind::Tbaa => {
            let (root, zero) = (named(module, "root", &[]), word(module, 0));
            let accessed = named(module, dice.pick(&["int", "float"]), &[root, zero.clone()]);
            vec![accessed.clone(), accessed, zero]
        }
        MetadataKind::AliasScope | MetadataKind::NoAlias => {
            let domain = named(module, "domain", &[]);
            vec![named(module, dice.pick(&["one", "one", "other"]), &[domain])]
        }
        MetadataKind::Dbg | MetadataKind::DiAssignId => return None,
        _ if is_load || !PROMISES.contains(kind) => Vec::new(),
        _ => return None,
    };
    Some(tuple(module, operands))
}

fn touches_memory(inst: &Inst) -> bool {
    matches!(inst.op, Op::Load(_) | Op::Store(_) | Op::AtomicRmw { .. } | Op::Call(_))
}

/// Replaces one of the same kind.
fn attach(site: Site, attachment: Attachment, module: &mut Module) -> Option<()> {
    let metadata = &mut site.get_mut(module).metadata;
    if metadata.contains(&attachment) {
        return None;
    }
    metadata.retain(|it| it.kind != attachment.kind);
    metadata.push(attachment);
    Some(())
}

pub fn add(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let site = Site::pick(module, dice, touches_memory)?;
    let kinds = if dice.one_in(8) { MetadataKind::KNOWN } else { PROMISES };
    let kind = dice.pick(kinds);
    let node = node(&kind, site, module, dice)?;
    attach(site, Attachment { kind: kind.clone(), node }, module)?;
    Some(format!("add !{kind} to {}", site.noun(module)))
}

pub fn drop(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let site = Site::pick(module, dice, |inst| !inst.metadata.is_empty())?;
    let metadata = &mut site.get_mut(module).metadata;
    Some(format!("drop !{}", metadata.remove(dice.below(metadata.len())).kind))
}

/// Copies an attachment to another instruction of the same opcode.
pub fn spread(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let from = Site::pick(module, dice, |inst| !inst.metadata.is_empty())?.get(module);
    let attachment = dice.pick(&from.metadata);
    let to = Site::pick(module, dice, |inst| inst.op.keyword() == from.op.keyword())?;
    let kind = format!("spread !{}", attachment.kind);
    attach(to, attachment, module).map(|()| kind)
}
