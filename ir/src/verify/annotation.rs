//! The attributes and the metadata that constrain a value must suit its type.

use super::{Check, Verifier, require};
use crate::{Attribute, Attributes, ConstKind, Inst, MdId, MdNode, Metadata, Op, Type, TypeId};

/// At most one attribute of each group can apply to a value or a function.
const EXCLUSIVE: &[&[&str]] = &[
    &["readnone", "readonly", "writeonly"],
    &["readnone", "readonly", "writable"],
    &["signext", "zeroext"],
    &["byval", "byref", "inalloca", "preallocated", "sret", "nest"],
    &["sret", "returned"],
    &["noinline", "alwaysinline"],
];
const ONLY_FOR_PARAMETERS: &[&str] =
    &["byval", "byref", "sret", "captures", "returned", "readnone", "readonly", "writeonly", "writable", "initializes"];

fn compatible(attributes: &Attributes) -> Check {
    let clashes = |group: &&[&str]| group.iter().filter(|name| attributes.has(name)).count() > 1;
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
        require(!ONLY_FOR_PARAMETERS.iter().any(|name| result.has(name)), "an attribute cannot apply to a result")?;
        let mut returned = 0;
        for (attributes, ty) in params {
            compatible(attributes)?;
            returned += u32::from(attributes.has("returned"));
            let size = |ty| self.shape(ty).map(|_| self.module.layout.size_in_bits(self.types, ty));
            let bitcasts = || ty == ret || size(ty).is_some() && size(ty) == size(ret);
            require(!attributes.has("returned") || bitcasts() && returned == 1, "this cannot be `returned`")?;
        }
        Ok(())
    }

    /// With `only_ranges`, checks no more than it takes to use the attributes safely.
    pub(super) fn value_attributes(&self, attributes: &Attributes, ty: TypeId, only_ranges: bool) -> Check {
        for attribute in &attributes.0 {
            let fits = match attribute {
                Attribute::Range(low, high) => {
                    self.types.int_bits(ty) == Some(low.width())
                        && low.width() == high.width()
                        && (low != high || low.is_zero())
                }
                Attribute::Memory(_) => false,
                _ if only_ranges => true,
                Attribute::Text(..) => true,
                Attribute::NoFpClass(_) => self.holds_floats(ty),
                Attribute::Type(name, pointee) => {
                    self.is_pointer(ty) && (name == "elementtype" || self.sized.contains(*pointee))
                }
                _ => match attribute.name() {
                    "align"
                    | "captures"
                    | "dead_on_return"
                    | "dead_on_unwind"
                    | "dereferenceable"
                    | "dereferenceable_or_null"
                    | "initializes"
                    | "noalias"
                    | "nonnull"
                    | "readnone"
                    | "readonly"
                    | "writable"
                    | "writeonly" => self.is_pointer(ty),
                    "signext" | "zeroext" | "allocalign" => self.is_int(ty),
                    "noundef" => self.is_value(ty),
                    _ => true,
                },
            };
            if !fits {
                return Err(
                    format!("this `{}` cannot apply to type {}", attribute.name(), self.module.type_text(ty)).into()
                );
            }
        }
        Ok(())
    }

    pub(super) fn function_attributes(
        &self,
        attributes: &Attributes,
        params: usize,
        type_of: impl Fn(usize) -> TypeId,
    ) -> Check {
        compatible(attributes)?;
        let Some(&Attribute::AllocSize(size, count)) = attributes.get("allocsize") else { return Ok(()) };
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
            let fits = match attachment.kind.as_str() {
                "range" => {
                    (is_load || inst.op.call().is_some())
                        && (!self.checked_ranges.insert((attachment.node, inst.ty))
                            || self.is_range(attachment.node, inst.ty))
                }
                "nonnull" => is_load && is_pointer,
                "align" => is_load && is_pointer && self.sole_number(attachment.node).is_some_and(u64::is_power_of_two),
                "dereferenceable" | "dereferenceable_or_null" => {
                    is_pointer && self.sole_number(attachment.node).is_some()
                }
                "tbaa" => {
                    let accesses =
                        matches!(inst.op, Op::Store(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::VaArg);
                    is_load || accesses || inst.op.call().is_some()
                }
                "alias.scope" | "noalias" => {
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
