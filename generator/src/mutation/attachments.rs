//! Mutations of the metadata of instructions.

use super::find;
use crate::builder::{Builder, promises};
use gepard_ir::{Attachment, Inst, MetadataKind, Op, Value};

/// The metadata that makes a promise about a loaded value, as far as the builder makes it.
const ON_VALUES: &[MetadataKind] =
    &[MetadataKind::Range, MetadataKind::NonNull, MetadataKind::NoUndef, MetadataKind::Align];

const TYPE_TAGS: &[MetadataKind] = &[MetadataKind::Tbaa];

const SCOPE_TAGS: &[MetadataKind] = &[MetadataKind::AliasScope, MetadataKind::NoAlias];

/// Whether any instruction may do without it.
fn is_droppable(Attachment { kind, .. }: &Attachment) -> bool {
    [ON_VALUES, TYPE_TAGS, SCOPE_TAGS].iter().any(|kinds| kinds.contains(kind))
        || matches!(kind, MetadataKind::Dereferenceable | MetadataKind::TbaaStruct)
}

/// Drops an attachment, gives an access the alias tags of another, or makes new promises about a load.
pub fn change_metadata(b: &mut Builder) -> Option<()> {
    let is_access = |inst: &Inst| matches!(inst.op, Op::Load(_) | Op::Store(_));
    let id = find::some_inst(b, |inst| is_access(inst) || inst.metadata.iter().any(is_droppable))?;
    let kinds = b.dice.pick(&[TYPE_TAGS, SCOPE_TAGS]);
    let tagged = find::some_inst(b, |inst| is_access(inst) && inst.metadata.iter().any(|it| kinds.contains(&it.kind)));
    let inst = &b.function.insts[id];
    let own = b.dice.any(inst.metadata.iter().filter(|it| is_droppable(it))).cloned();
    match (own, tagged) {
        (Some(own), _) if b.dice.chance(35) => b.function.insts[id].metadata.retain(|it| *it != own),
        (_, Some(other)) if is_access(inst) && b.dice.chance(60) => {
            let mut tags = b.function.insts[other].metadata.clone();
            tags.retain(|it| kinds.contains(&it.kind));
            b.function.insts[id].metadata.retain(|it| !kinds.contains(&it.kind));
            b.function.insts[id].metadata.extend(tags);
        }
        _ => {
            let load = b.plain(Value::Inst(id)).filter(|_| matches!(inst.op, Op::Load(_)))?;
            b.function.insts[id].metadata.retain(|it| !ON_VALUES.contains(&it.kind));
            b.features.rates.attribute = 60;
            promises::annotate_load(b, load);
        }
    }
    Some(())
}
