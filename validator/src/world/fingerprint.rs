//! Comparing constants across modules.

use crate::term::Key;
use gepard_ir::{ConstId, ConstKind, Module, Op, Type, TypeId};
use rustc_hash::FxHashMap;

/// A hash that is the same for constants of two modules that are spelled alike, up to the names of types and the
/// ways to write zero.
pub fn fingerprint(module: &Module, root: ConstId) -> Key {
    let mut hasher = Fingerprints { module, wholes: FxHashMap::default(), types: FxHashMap::default() };
    let mut pending = vec![root];
    while let Some(&id) = pending.last() {
        let (parts, before) = (parts_of(&module.consts[id].kind), pending.len());
        if !parts.is_empty() && !hasher.wholes.contains_key(&id) {
            let is_open = |part: &&ConstId| {
                !parts_of(&module.consts[**part].kind).is_empty() && !hasher.wholes.contains_key(part)
            };
            pending.extend(parts.iter().filter(is_open));
            if pending.len() > before {
                continue;
            }
            let hash = hasher.compute(id);
            hasher.wholes.insert(id, hash);
        }
        pending.pop();
    }
    hasher.of(root)
}

/// A hash of the types that a function takes and gives. With equal scalars, other types may still be passed otherwise.
pub fn signature(module: &Module, types: impl Iterator<Item = TypeId>, variadic: bool) -> Key {
    let mut done = FxHashMap::default();
    types.fold(Key(variadic.into()), |hash, ty| hash.then(type_fingerprint(module, ty, &mut done).0))
}

pub fn parts_of(kind: &ConstKind) -> &[ConstId] {
    match kind {
        ConstKind::Aggregate(parts)
        | ConstKind::Expr { operands: parts, .. }
        | ConstKind::Other { operands: parts, .. } => parts,
        _ => &[],
    }
}

struct Fingerprints<'m> {
    module: &'m Module,
    /// Of the constants that have parts. The others are too many to keep, and cheap.
    wholes: FxHashMap<ConstId, Key>,
    types: FxHashMap<TypeId, Key>,
}

impl Fingerprints<'_> {
    fn of(&mut self, id: ConstId) -> Key {
        self.wholes.get(&id).copied().unwrap_or_else(|| self.compute(id))
    }

    fn of_type(&mut self, ty: TypeId) -> Key {
        type_fingerprint(self.module, ty, &mut self.types)
    }

    fn of_zero(&mut self, id: ConstId) -> Key {
        self.of_type(self.module.consts[id].ty).named("Zero")
    }

    fn is_zero(&mut self, id: ConstId) -> bool {
        match &self.module.consts[id].kind {
            ConstKind::Int(bits) | ConstKind::Float(bits) => bits.is_zero(),
            ConstKind::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
            ConstKind::Aggregate(parts) => parts.iter().all(|&part| self.of(part) == self.of_zero(part)),
            kind => *kind == ConstKind::Zero,
        }
    }

    fn compute(&mut self, id: ConstId) -> Key {
        if self.is_zero(id) {
            return self.of_zero(id);
        }
        let (module, constant) = (self.module, &self.module.consts[id]);
        let start = self.of_type(constant.ty);
        let own = match &constant.kind {
            ConstKind::Int(bits) | ConstKind::Float(bits) if bits.width() <= 64 => {
                start.named("number").then(bits.to_u64().expect("it has at most 64 bits"))
            }
            ConstKind::Bytes(bytes) => bytes.iter().fold(start.named("bytes"), |hash, &byte| hash.then(byte.into())),
            ConstKind::Global(global) => start.named("@").named(&module.globals[*global].name),
            ConstKind::Aggregate(_) => start,
            ConstKind::Expr { op: Op::Gep { source, flags, in_range }, .. } => {
                start.then(self.of_type(*source).0).named(&format!("{flags:?}{in_range:?}"))
            }
            ConstKind::Expr { op, .. } => start.named(&format!("{op:?}")),
            ConstKind::Other { keyword, label, .. } => start.named(&format!("{keyword}{label:?}")),
            simple => start.named(&format!("{simple:?}")),
        };
        parts_of(&constant.kind).iter().fold(own, |hash, &part| hash.then(self.of(part).0))
    }
}

fn type_fingerprint(module: &Module, ty: TypeId, done: &mut FxHashMap<TypeId, Key>) -> Key {
    if let Some(&known) = done.get(&ty) {
        return known;
    }
    let mut of = |ty: TypeId| type_fingerprint(module, ty, done);
    let hash = match &module.types[ty] {
        Type::Struct { fields, packed, .. } => {
            let (types, layout, mut end) = (&module.types, &module.layout, 0_u64);
            fields.iter().fold(Key(u64::from(*packed)), |hash, &field| {
                let size = layout.alloc_size(types, field).filter(|_| !packed);
                let start =
                    size.and_then(|_| end.checked_next_multiple_of(layout.abi_align(types, field))).unwrap_or(0);
                end = start.saturating_add(size.unwrap_or(0));
                hash.then(of(field).0).then(start)
            })
        }
        Type::Array { element, len } => of(*element).named("array").then(*len),
        _ => Key::of(&module.type_text(ty)),
    };
    let hash = hash.then(module.layout.alloc_size(&module.types, ty).unwrap_or(0));
    done.insert(ty, hash);
    hash
}
