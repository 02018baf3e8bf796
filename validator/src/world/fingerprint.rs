//! Comparing constants across modules.

use crate::term::Site;
use gepard_ir::{ConstId, ConstKind, Module, Op, Type, TypeId};
use rustc_hash::FxHashMap;

/// A hash that is the same for constants of two modules that are spelled alike, up to the names of types and the
/// ways to write zero.
pub fn fingerprint(module: &Module, root: ConstId) -> Site {
    let (mut done, mut types, mut pending) = (FxHashMap::<ConstId, Site>::default(), FxHashMap::default(), vec![root]);
    while let Some(&id) = pending.last() {
        let constant = &module.consts[id];
        let parts = match &constant.kind {
            ConstKind::Aggregate(parts)
            | ConstKind::Expr { operands: parts, .. }
            | ConstKind::Other { operands: parts, .. } => &parts[..],
            _ => &[],
        };
        let before = pending.len();
        pending.extend(parts.iter().filter(|part| !done.contains_key(part)));
        if pending.len() > before {
            continue;
        }
        let start = type_fingerprint(module, constant.ty, &mut types);
        let is_zero =
            |part: &ConstId| done[part] == type_fingerprint(module, module.consts[*part].ty, &mut types).named("Zero");
        let is_zero = match &constant.kind {
            ConstKind::Int(bits) | ConstKind::Float(bits) => bits.is_zero(),
            ConstKind::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
            ConstKind::Aggregate(parts) => parts.iter().all(is_zero),
            _ => false,
        };
        let parts = if is_zero { &[] } else { parts };
        let own = match &constant.kind {
            _ if is_zero => start.named("Zero"),
            ConstKind::Global(global) => start.named("@").named(&module.globals[*global].name),
            ConstKind::Aggregate(_) => start,
            ConstKind::Expr { op: Op::Gep { source, flags, in_range }, .. } => {
                start.then(type_fingerprint(module, *source, &mut types).0).named(&format!("{flags:?}{in_range:?}"))
            }
            ConstKind::Expr { op, .. } => start.named(&format!("{op:?}")),
            ConstKind::Other { keyword, label, .. } => start.named(&format!("{keyword}{label:?}")),
            simple => start.named(&format!("{simple:?}")),
        };
        done.insert(id, parts.iter().fold(own, |hash, part| hash.then(done[part].0)));
        pending.pop();
    }
    done[&root]
}

fn type_fingerprint(module: &Module, ty: TypeId, done: &mut FxHashMap<TypeId, Site>) -> Site {
    if let Some(&known) = done.get(&ty) {
        return known;
    }
    let mut of = |ty: TypeId| type_fingerprint(module, ty, done);
    let hash = match &module.types[ty] {
        Type::Struct { fields, packed, .. } => {
            fields.iter().fold(Site(u64::from(*packed)), |hash, &field| hash.then(of(field).0))
        }
        Type::Array { element, len } => of(*element).named("array").then(*len),
        _ => Site::default().named(&module.type_text(ty)),
    };
    let hash = hash.then(module.layout.alloc_size(&module.types, ty).unwrap_or(0));
    done.insert(ty, hash);
    hash
}
