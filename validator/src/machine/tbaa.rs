//! Type-based alias analysis: which `!tbaa` tags may alias.

use super::attribute::{node, number, tuple};
use gepard_ir::{MdId, Metadata, Module};

/// Type hierarchies are not followed deeper, which also ends a cyclic one.
const MAX_DEPTH: usize = 64;

/// Whether the tag is of the usual format, and does not claim that the memory is constant.
pub fn is_plain(module: &Module, tag: MdId) -> bool {
    let immutable = tuple(module, tag).get(3).and_then(|flag| number(module, flag)).is_some_and(|flag| !flag.is_zero());
    Tag::new(module, tag).is_some() && !immutable
}

/// A struct-path tag (LangRef, "'tbaa' Metadata").
#[derive(Clone, Copy)]
pub struct Tag {
    base: MdId,
    access: MdId,
    offset: u64,
}

impl Tag {
    /// `None` for the newer, sized format.
    pub fn new(module: &Module, tag: MdId) -> Option<Self> {
        let operands = tuple(module, tag);
        let Some(base) = operands.first().and_then(node) else {
            return Some(Self { base: tag, access: tag, offset: 0 });
        };
        let (access, offset) = (node(operands.get(1)?)?, number(module, operands.get(2)?)?.to_u64()?);
        tuple(module, base).first().is_none_or(|name| node(name).is_none()).then_some(Self { base, access, offset })
    }

    /// The types met on the way from the base, through the field at the offset, to the root.
    fn path(self, module: &Module) -> Vec<(MdId, u64)> {
        let step = |&(ty, offset): &(MdId, u64)| {
            let fields = tuple(module, ty).get(1..)?.chunks(2);
            let field = |field: &[Metadata]| {
                Some((node(&field[0])?, field.get(1).and_then(|start| number(module, start)?.to_u64()).unwrap_or(0)))
            };
            let (inner, start) = fields.filter_map(field).take_while(|field| field.1 <= offset).last()?;
            Some((inner, offset - start))
        };
        std::iter::successors(Some((self.base, self.offset)), step).take(MAX_DEPTH).collect()
    }

    pub fn may_alias(self, other: Self, module: &Module) -> bool {
        let ancestors = |tag: Self| Self { base: tag.access, offset: 0, ..tag }.path(module);
        let (own, theirs) = (ancestors(self), ancestors(other));
        let Some(&(common, _)) = own.iter().find(|ancestor| theirs.contains(ancestor)) else { return true };
        let contains = |outer: Self, inner: Self| {
            if outer.base == outer.access && outer.access == common {
                return Some(true);
            }
            let (_, offset) = outer.path(module).into_iter().find(|step| step.0 == inner.base)?;
            Some(offset == inner.offset || inner.base == inner.access)
        };
        contains(self, other).or_else(|| contains(other, self)).unwrap_or(false)
    }
}
