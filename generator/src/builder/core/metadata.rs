//! Metadata nodes and attachments.

use super::{Kind, Ty, Val};
use crate::builder::Builder;
use gepard_ir::{Attachment, MdId, MdNode, Metadata, MetadataKind, SpecialOperand, Type, Value};

impl Builder<'_> {
    pub fn tuple(&mut self, operands: Vec<Metadata>) -> MdId {
        let node = MdNode::Tuple { distinct: false, operands };
        let equal = self.module.metadata.iter().find(|(_, other)| **other == node).map(|(id, _)| id);
        equal.unwrap_or_else(|| self.module.metadata.push(node))
    }

    /// A node that is its own first operand, as loops, scopes and their domains are.
    pub fn distinct_tuple(&mut self, mut operands: Vec<Metadata>) -> MdId {
        operands.insert(0, Metadata::Node(self.module.metadata.next_key()));
        self.module.metadata.push(MdNode::Tuple { distinct: true, operands })
    }

    pub fn metadata_operand(&mut self, metadata: Metadata) -> Val {
        self.function.special_operands.push(SpecialOperand::Metadata(metadata));
        let ty = Ty::of(Kind::Aggregate(self.module.types.intern(Type::Metadata)));
        Val { value: Value::Special(self.function.special_operands.len() as u32 - 1), ty }
    }

    pub fn attach(&mut self, value: Val, kind: MetadataKind, node: MdId) {
        if let Some(inst) = self.definition_mut(value) {
            inst.metadata.push(Attachment { kind, node });
        }
    }
}
