//! Mutations of the kind, alignment and size of a load or a store.

use super::{edit, find};
use crate::builder::Builder;
use crate::builder::core::Ty;
use crate::builder::operands::operators;
use gepard_ir::{Atomic, AtomicOrdering, InstId, Op, Value};

pub fn change_access(b: &mut Builder) -> Option<()> {
    let id = find::some_inst(b, |inst| matches!(inst.op, Op::Load(_) | Op::Store(_)))?;
    if b.dice.chance(45) {
        return change_accessed_type(b, id);
    }
    let (Op::Load(access) | Op::Store(access)) = &mut b.function.insts[id].op else { return None };
    match b.dice.below(4) {
        0 => access.volatile ^= true,
        1 if access.align.is_some() => {
            let ordering = b.dice.pick(&[AtomicOrdering::Unordered, AtomicOrdering::Monotonic]);
            access.atomic = access.atomic.is_none().then(|| Box::new(Atomic { ordering, sync_scope: None }));
        }
        _ => access.align = Some(1 << b.dice.below(5)),
    }
    Some(())
}

/// Accesses the same address as an integer of another size, so that accesses overlap in part.
fn change_accessed_type(b: &mut Builder, id: InstId) -> Option<()> {
    let new = Ty::int(b.dice.pick(&[8, 16, 32, 64]));
    let inst = b.function.insts[id].clone();
    let is_integer = |ty: Ty| ty.is_int() && !ty.is_vector();
    if let Op::Store(_) = inst.op {
        let at = find::some_use(b, |at| at.user == id && at.position == 0 && is_integer(at.old.ty))?;
        return edit::rebuild_use(b, at, |b| Some(b.resize(at.old, new, operators::extension(b))));
    }
    let old = b.plain(Value::Inst(id)).filter(|old| is_integer(old.ty))?;
    edit::rebuild(b, id, |b, pointer| {
        let load = b.emit(inst.op, new, pointer);
        Some(b.resize(load, old.ty, operators::extension(b)))
    })?;
    edit::unlink(b, id);
    Some(())
}
