//! Mutations of what a fold is apt to forget to check.

use super::edit;
use super::find::{self, is_variable};
use crate::builder::core::{Ty, Val};
use crate::builder::{Builder, constants, unknown};
use crate::dialect::{exact_flags, normalized};
use gepard_ir::{Access, Atomic, AtomicOrdering, Attributes, Flags, IntPredicate, Op};

/// Gives each instruction those of `flags` that it may carry.
pub fn add_flags(b: &mut Builder, flags: Flags) {
    let ids: Vec<_> = b.function.instructions().map(|(id, _)| id).collect();
    for id in ids {
        let possible = exact_flags(&b.module, &b.function.insts[id], b.version);
        b.function.insts[id].op.flags_mut().into_iter().for_each(|own| *own = normalized(*own | possible & flags));
    }
}

pub fn spread_flag(b: &mut Builder) -> Option<()> {
    let possible = b.function.instructions().flat_map(|(_, inst)| exact_flags(&b.module, inst, b.version).iter());
    let flag = b.dice.any(possible.collect::<Vec<_>>().into_iter())?;
    add_flags(b, if b.dice.chance(25) { Flags::all() } else { flag });
    Some(())
}

/// Changes all comparisons in one way, so that they still belong together.
pub fn change_predicates(b: &mut Builder) -> Option<()> {
    use IntPredicate::*;
    let other_sign = |old| {
        let twins = [(Ult, Slt), (Ule, Sle), (Ugt, Sgt), (Uge, Sge)].into_iter().flat_map(|(u, s)| [(u, s), (s, u)]);
        twins.into_iter().find(|twin| twin.0 == old).map_or(old, |twin| twin.1)
    };
    let way = b.dice.below(4);
    for inst in b.function.insts.values_mut() {
        match (&mut inst.op, way) {
            (Op::ICmp(predicate, _), 0) => *predicate = other_sign(*predicate),
            (Op::ICmp(predicate, _), 1) => *predicate = predicate.inverse(),
            (Op::ICmp(predicate, _), 2) => *predicate = predicate.swapped(),
            (Op::ICmp(predicate, _), _) if !matches!(predicate, Eq | Ne) => *predicate = predicate.inverse().swapped(),
            _ => {}
        }
    }
    Some(())
}

/// Makes all loads, all stores or both volatile, atomic or otherwise aligned.
pub fn change_accesses(b: &mut Builder) -> Option<()> {
    let (way, align) = (b.dice.below(4), Some(1 << b.dice.below(5)));
    let [loads, stores] = b.dice.pick(&[[true, true], [true, false], [false, true]]);
    let ordering = b.dice.pick(&[AtomicOrdering::Unordered, AtomicOrdering::Monotonic, AtomicOrdering::SeqCst]);
    for inst in b.function.insts.values_mut() {
        let access = match &mut inst.op {
            Op::Load(access) if loads => access,
            Op::Store(access) if stores => access,
            _ => continue,
        };
        match way {
            0 | 1 => access.volatile = true,
            2 => {
                *access = Access {
                    align: access.align.or(align),
                    volatile: false,
                    atomic: Some(Atomic { ordering, sync_scope: None }.into()),
                }
            }
            _ => access.align = align,
        }
    }
    Some(())
}

/// Gives one use of a value an input of its own.
pub fn separate_use(b: &mut Builder) -> Option<()> {
    let is_shared = |value: Val| find::uses(b, |other| other.old == value).len() > 1;
    let at = find::some_use(b, |at| is_variable(at) && is_shared(at.old)).filter(|_| !b.signature_is_fixed)?;
    edit::rebuild_use(b, at, |b| Some(b.add_param(at.old.ty, Attributes::default())))
}

/// Puts a store or an unknown call before an instruction of a function that touches memory.
pub fn intervene(b: &mut Builder) -> Option<()> {
    let is_access = |op: &Op| matches!(op, Op::Load(_) | Op::Store(_));
    find::some_inst(b, |inst| is_access(&inst.op))?;
    let pointer = find::some_use(b, |at| at.old.ty == Ty::PTR)?.old;
    let place = find::some_inst(b, |inst| !matches!(inst.op, Op::Phi { .. }))?;
    edit::before(b, place, |b| {
        let is_other = b.dice.chance(60) && !b.signature_is_fixed;
        let pointer = if is_other { b.add_param(Ty::PTR, Attributes::default()) } else { pointer };
        if b.dice.chance(35) {
            unknown::call(b, "touch", Ty::VOID, &[pointer]);
        } else {
            let value = constants::any(b, Ty::BYTE);
            b.emit(Op::Store(Access { align: Some(1), volatile: false, atomic: None }), Ty::VOID, &[value, pointer]);
        }
    });
    Some(())
}
