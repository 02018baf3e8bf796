//! The attributes and the metadata that constrain a value must suit its type.

use super::{Check, Verifier, require};
use crate::{
    Attribute, AttributeKind, AttributeSubject, Attributes, ConstKind, Inst, MdId, MdNode, Metadata, MetadataKind, Op,
    Type, TypeId,
};

/// At most one attribute of each group can apply to a value or a function.
const EXCLUSIVE: &[&[AttributeKind]] = {
    use AttributeKind::*;
    &[
        &[ReadNone, ReadOnly, WriteOnly],
        &[ReadNone, ReadOnly, Writable],
        &[SignExt, ZeroExt],
        &[ByVal, ByRef, InAlloca, Preallocated, SRet, Nest],
        &[SRet, Returned],
        &[NoInline, AlwaysInline],
    ]
};

fn compatible(attributes: &Attributes) -> Check {
    let clashes = |group: &&[AttributeKind]| group.iter().filter(|&&kind| attributes.has(kind)).count() > 1;
    require(attributes.0.len() < 2 || !EXCLUSIVE.iter().any(clashes), "two attributes exclude each other")
}

impl Verifier<'_> {
    /// Checks how the attributes of a result and its parameters go together.
    pub(super) fn attribute_roles<'b>(
        &self,
        result: &Attributes,
        ret: TypeId,
        params: impl Iterator<Item = (&'b Attributes, TypeId)>,
    ) -> Check {
        compatible(result)?;
        let mut subjects = result.0.iter().filter_map(Attribute::kind).map(AttributeKind::subject);
        let is_misplaced =
            |subject| matches!(subject, AttributeSubject::Parameter | AttributeSubject::PointerParameter);
        require(!subjects.any(is_misplaced), "an attribute cannot apply to a result")?;
        let mut returned = 0;
        for (attributes, ty) in params {
            compatible(attributes)?;
            returned += u32::from(attributes.has(AttributeKind::Returned));
            let size = |ty| self.shape(ty).map(|_| self.module.layout.size_in_bits(self.types, ty));
            let bitcasts = || ty == ret || size(ty).is_some() && size(ty) == size(ret);
            require(
                !attributes.has(AttributeKind::Returned) || bitcasts() && returned == 1,
                "this cannot be `returned`",
            )?;
        }
        Ok(())
    }

    pub(super) fn value_attributes(&self, attributes: &Attributes, ty: TypeId) -> Check {
        attributes.0.iter().try_for_each(|attribute| self.value_attribute(attribute, ty))
    }

    /// LLVM replaces the attributes of an intrinsic's declaration as it reads it. So this checks no more than it takes
    /// to use them safely.
    pub(super) fn intrinsic_attributes(&self, attributes: &Attributes, ty: TypeId) -> Check {
        let mut relied_on = attributes.0.iter().filter(|it| matches!(it, Attribute::Range(..) | Attribute::Memory(_)));
        relied_on.try_for_each(|attribute| self.value_attribute(attribute, ty))
    }

    fn value_attribute(&self, attribute: &Attribute, ty: TypeId) -> Check {
        let suits_type = attribute.kind().is_none_or(|kind| match kind.subject() {
            AttributeSubject::Pointer | AttributeSubject::PointerParameter => self.is_pointer(ty),
            AttributeSubject::Integer => self.is_int(ty),
            AttributeSubject::Float => self.holds_floats(ty),
            AttributeSubject::Value => self.is_value(ty),
            AttributeSubject::Function => kind != AttributeKind::Memory,
            AttributeSubject::Parameter | AttributeSubject::Anything => true,
        });
        let suits_arguments = match attribute {
            Attribute::Range(low, high) => {
                self.types.int_bits(ty) == Some(low.width())
                    && low.width() == high.width()
                    && (low != high || low.is_zero())
            }
            Attribute::Type(kind, pointee) => *kind == AttributeKind::ElementType || self.sized.contains(*pointee),
            _ => true,
        };
        if suits_type && suits_arguments {
            return Ok(());
        }
        Err(format!("this `{}` cannot apply to type {}", attribute.name(), self.module.type_text(ty)).into())
    }

    pub(super) fn function_attributes(
        &self,
        attributes: &Attributes,
        params: usize,
        type_of: impl Fn(usize) -> TypeId,
    ) -> Check {
        compatible(attributes)?;
        let Some(&Attribute::AllocSize(size, count)) = attributes.get(AttributeKind::AllocSize) else { return Ok(()) };
        let is_integer =
            |index: u32| (index as usize) < params && matches!(self.types[type_of(index as usize)], Type::Int(_));
        require(is_integer(size) && count.is_none_or(is_integer), "`allocsize` must name integer parameters")
    }

    /// Checks the constants in each node below these that is not checked yet.
    pub(super) fn nodes(&mut self, roots: impl IntoIterator<Item = MdId>) -> Check {
        let mut stack: Vec<_> = roots.into_iter().filter(|&root| self.checked_nodes.insert(root)).collect();
        while let Some(node) = stack.pop() {
            for operand in self.module.metadata[node].operands() {
                match *operand {
                    Metadata::Node(inner) if self.checked_nodes.insert(inner) => stack.push(inner),
                    Metadata::Const(constant) => self.constants([constant])?,
                    _ => {}
                }
            }
        }
        Ok(())
    }

    pub(super) fn attachments(&mut self, inst: &Inst) -> Check {
        self.nodes(inst.metadata.iter().map(|attachment| attachment.node))?;
        let is_load = matches!(inst.op, Op::Load(_));
        let is_pointer = matches!(self.types[inst.ty], Type::Ptr(_));
        for attachment in &inst.metadata {
            let fits = match attachment.kind {
                MetadataKind::Range => {
                    (is_load || inst.op.call().is_some())
                        && (!self.checked_ranges.insert((attachment.node, inst.ty))
                            || self.is_range(attachment.node, inst.ty))
                }
                MetadataKind::NonNull => is_load && is_pointer,
                MetadataKind::Align => {
                    is_load && is_pointer && self.sole_number(attachment.node).is_some_and(u64::is_power_of_two)
                }
                MetadataKind::Dereferenceable | MetadataKind::DereferenceableOrNull => {
                    is_pointer && self.sole_number(attachment.node).is_some()
                }
                MetadataKind::Tbaa => {
                    let accesses =
                        matches!(inst.op, Op::Store(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::VaArg);
                    is_load || accesses || inst.op.call().is_some()
                }
                MetadataKind::AliasScope | MetadataKind::NoAlias => {
                    self.module.metadata[attachment.node].operands().all(|it| self.is_scope(it))
                }
                _ => true,
            };
            if !fits {
                return Err(format!("`!{}` is malformed, or cannot apply here", attachment.kind).into());
            }
        }
        Ok(())
    }

    /// A scope has its identity, its domain, and perhaps a description.
    fn is_scope(&self, scope: &Metadata) -> bool {
        let &Metadata::Node(scope) = scope else { return false };
        let MdNode::Tuple { operands, .. } = &self.module.metadata[scope] else { return false };
        matches!(operands[..], [_, Metadata::Node(_)] | [_, Metadata::Node(_), Metadata::String(_)])
    }

    /// The operands of a tuple that holds integers of one width and nothing else.
    fn integers(&self, node: MdId, bits: u32) -> Option<Vec<&crate::ApInt>> {
        let MdNode::Tuple { operands, .. } = &self.module.metadata[node] else { return None };
        let integer = |operand: &Metadata| {
            let &Metadata::Const(constant) = operand else { return None };
            match &self.module.consts[constant].kind {
                ConstKind::Int(value) if value.width() == bits => Some(value),
                _ => None,
            }
        };
        operands.iter().map(integer).collect()
    }

    fn sole_number(&self, node: MdId) -> Option<u64> {
        self.integers(node, 64).filter(|integers| integers.len() == 1)?[0].to_u64()
    }

    fn is_range(&self, node: MdId, ty: TypeId) -> bool {
        let bounds = self.types.int_bits(ty).and_then(|bits| self.integers(node, bits));
        bounds.is_some_and(|bounds| {
            !bounds.is_empty() && bounds.chunks(2).all(|pair| pair.len() == 2 && pair[0] != pair[1])
        })
    }
}
