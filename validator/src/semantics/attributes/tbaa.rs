//! Type-based alias analysis: which `!tbaa` tags may alias.

use crate::semantics::metadata::{key_of, node, number, tuple};
use crate::term::Key;
use gepard_ir::{MdId, Metadata, Module};
use rustc_hash::FxHashMap;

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
            let (inner, start) = fields.filter_map(field).take_while(|&(_, start)| start <= offset).last()?;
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
            let (_, offset) = outer.path(module).into_iter().find(|&(ty, _)| ty == inner.base)?;
            Some(offset == inner.offset || inner.base == inner.access)
        };
        contains(self, other).or_else(|| contains(other, self)).unwrap_or(false)
    }
}

/// Names for the type nodes of a module that depend only on what the nodes say, so that two modules share them.
#[derive(Default)]
pub struct TagKeys(FxHashMap<MdId, Key>);

impl TagKeys {
    fn key(&mut self, module: &Module, id: MdId, depth: usize) -> Key {
        if let Some(&key) = self.0.get(&id) {
            return key;
        }
        // A cycle, which names an anonymous root, ends at the node's own place in its module.
        self.0.insert(id, Key(std::ptr::from_ref(module).addr() as u64).then(id.as_u32().into()));
        if depth == MAX_DEPTH {
            return self.0[&id];
        }
        let key = tuple(module, id).iter().fold(Key::default(), |key, operand| match operand {
            Metadata::Node(inner) => key.then(self.key(module, *inner, depth + 1).0),
            Metadata::String(text) => text.iter().fold(key.named("text"), |key, &byte| key.then(byte.into())),
            _ => key.named("number").then(number(module, operand).and_then(|it| it.to_u64()).unwrap_or(u64::MAX)),
        });
        self.0.insert(id, key);
        key
    }

    pub fn of(&mut self, module: &Module, tag: MdId) -> Key {
        self.key(module, tag, 0)
    }

    /// The key of the type, if the tag names only that and no path to it.
    pub fn of_scalar(&mut self, module: &Module, tag: MdId) -> Option<Key> {
        let tag = Tag::new(module, tag).filter(|tag| tag.base == tag.access)?;
        Some(self.of(module, tag.access))
    }

    /// The keys of the accessed type and of those above it. A scalar tag of any of them promises less than this tag.
    pub fn of_ancestors(&mut self, module: &Module, tag: MdId) -> Vec<Key> {
        let path = Tag::new(module, tag).map(|tag| Tag { base: tag.access, offset: 0, ..tag }.path(module));
        path.into_iter().flatten().map(|(ty, _)| self.of(module, ty)).collect()
    }
}

/// Compares the tags of the source with those of the target by what they say.
pub struct TagPaths<'m> {
    modules: [&'m Module; 2],
    known: FxHashMap<[MdId; 2], bool>,
}

impl<'m> TagPaths<'m> {
    pub fn new(modules: [&'m Module; 2]) -> Self {
        Self { modules, known: FxHashMap::default() }
    }

    /// Whether the target's tag is the source's or one on its way to the root, which promises no more.
    pub fn leads_through(&mut self, old: MdId, new: MdId) -> bool {
        let [source, target] = self.modules;
        *self.known.entry([old, new]).or_insert_with(|| match (Tag::new(source, old), Tag::new(target, new)) {
            (Some(old), Some(new)) => {
                let (wanted, path) = (key_of(target, new.base), old.path(source));
                path.into_iter().any(|(ty, offset)| offset == new.offset && key_of(source, ty) == wanted)
            }
            // These have no model.
            _ => true,
        })
    }
}
