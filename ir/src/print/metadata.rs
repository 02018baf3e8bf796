//! Metadata, as operands, attachments, debug records and nodes.

use super::locals::{Local, Locals};
use super::{Writer, put};
use crate::spelling::name::write_metadata_name;
use crate::{Attachment, DebugRecord, Feature, MdId, MdNode, Metadata, SpecialOperand, Value};

/// A longer `!DIExpression` gets a number, so that many uses of it stay small.
const MAX_INLINE_FIELDS: usize = 16;

impl Writer<'_> {
    pub(super) fn attachments(&mut self, attachments: &[Attachment], separator: &str) {
        for attachment in attachments {
            if self.numbering.is_some() || !matches!(attachment.kind.as_str(), "dbg" | "DIAssignID") {
                put!(self, "{separator}!");
                write_metadata_name(&mut self.out, attachment.kind.as_str());
                self.text(" ");
                self.node_reference(attachment.node);
            }
        }
    }

    /// An excerpt has no table of nodes, so it shows a node that refers to no other in place.
    pub(super) fn node_reference(&mut self, id: MdId) {
        let node = &self.module.metadata[id];
        match (node, &mut self.numbering) {
            (MdNode::Specialized { distinct: false, kind, fields }, _)
                if kind == "DIExpression"
                    && fields.len() <= MAX_INLINE_FIELDS
                    && fields.iter().all(|(_, field)| matches!(field, Metadata::Word(_))) =>
            {
                self.node(node);
            }
            (_, Some(numbering)) => put!(self, "!{}", numbering.node(id)),
            (MdNode::Tuple { operands, .. }, None)
                if !operands.iter().any(|operand| matches!(operand, Metadata::Node(_))) =>
            {
                self.node(node)
            }
            (_, None) => self.text("!{...}"),
        }
    }

    pub(super) fn node(&mut self, node: &MdNode) {
        let (MdNode::Tuple { distinct, .. } | MdNode::Specialized { distinct, .. }) = node;
        self.keyword(distinct.then_some("distinct"));
        match node {
            MdNode::Tuple { operands, .. } => self.tuple(operands, "!{"),
            MdNode::Specialized { kind, fields, .. } => {
                put!(self, "!{kind}(");
                self.list(fields, |writer, (name, field)| writer.field(name.as_deref(), field));
                self.text(")");
            }
        }
    }

    fn tuple(&mut self, operands: &[Metadata], open: &str) {
        self.text(open);
        self.list(operands, Self::metadata);
        self.text("}");
    }

    fn field(&mut self, name: Option<&str>, field: &Metadata) {
        if let Some(name) = name {
            put!(self, "{name}: ");
        }
        match field {
            Metadata::String(bytes) => self.bytes(bytes),
            _ => self.metadata(field),
        }
    }

    fn metadata(&mut self, metadata: &Metadata) {
        match metadata {
            Metadata::Null => self.text("null"),
            Metadata::Node(node) => self.node_reference(*node),
            Metadata::String(bytes) => {
                self.text("!");
                self.bytes(bytes);
            }
            Metadata::Const(constant) => self.typed_constant(*constant),
            Metadata::Word(word) => self.text(word),
        }
    }

    pub(super) fn special_operand(&mut self, locals: &Locals, index: u32) {
        match &locals.function.special_operands[index as usize] {
            SpecialOperand::Metadata(metadata) => self.metadata(metadata),
            SpecialOperand::Wrapped { values, list } => {
                self.text(if *list { "!DIArgList(" } else { "" });
                self.list(values, |writer, &value| match value {
                    Value::Inst(inst) if locals.insts[inst] == Local::Absent => {
                        writer.ty(locals.function.insts[inst].ty);
                        writer.text(" poison");
                    }
                    _ => writer.typed_value(locals, value),
                });
                self.text(if *list { ")" } else { "" });
            }
            SpecialOperand::InlineAsm { keywords, text, constraints } => {
                self.text("asm ");
                keywords.iter().for_each(|keyword| self.keyword(Some(keyword)));
                self.bytes(text);
                self.text(", ");
                self.bytes(constraints);
            }
        }
    }

    pub(super) fn debug_record(&mut self, locals: &Locals, record: &DebugRecord) {
        match (record.operands.split_last(), &mut self.numbering) {
            (Some((&location, operands)), Some(numbering)) if !self.version.has(Feature::DebugRecords) => {
                numbering.debug_intrinsics.insert(format!("llvm.dbg.{}", record.kind), operands.len());
                put!(self, "  call void @llvm.dbg.{}(", record.kind);
                self.list(operands, |writer, &operand| writer.typed_value(locals, Value::Special(operand)));
                self.text("), !dbg ");
                self.special_operand(locals, location);
                self.text("\n");
            }
            _ => {
                put!(self, "    #dbg_{}(", record.kind);
                self.list(&record.operands, |writer, &operand| writer.special_operand(locals, operand));
                self.text(")\n");
            }
        }
    }
}
