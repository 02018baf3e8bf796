//! Mutations of constant operands.

use super::find;
use super::find::Use;
use crate::builder::constants::{numbers, opaque};
use crate::builder::core::{PureIntrinsic, Ty, Val};
use crate::builder::operands::operators;
use crate::builder::operands::operators::{is_division, is_shift};
use crate::builder::{Builder, constants};
use gepard_ir::{ApInt, ConstId, ConstKind, Op, Value};

pub fn change_constant(b: &mut Builder) -> Option<()> {
    let id = find::some_inst(b, |inst| {
        PureIntrinsic::called_by(&b.module, inst).is_some_and(|it| it.variables() + 1 < inst.operands.len())
    });
    if let Some(id) = id.filter(|_| b.dice.chance(30)) {
        let ty = b.plain(*b.function.insts[id].operands.last()?)?.ty;
        let immediate = b.int(ty, b.dice.bits(ty.bits().min(10)) as i128);
        *b.function.insts[id].operands.last_mut()? = immediate.value;
        return Some(());
    }
    let at = constant_use(b, Ty::is_number)?;
    let new = constant_for(b, at, at.old.ty);
    set_constant(b, at, new);
    Some(())
}

/// Makes one lane of a constant poison, undef or another number.
pub fn change_lane(b: &mut Builder) -> Option<()> {
    let at = constant_use(b, Ty::is_vector)?;
    let Val { value: Value::Const(old), ty } = at.old else { return None };
    let mut lanes = lanes_of(b, old, ty)?;
    let lane = match b.dice.below(8) {
        0..=3 => b.of_kind(ty.element(), ConstKind::Poison),
        4 => b.of_kind(ty.element(), ConstKind::Undef),
        _ => constant_for(b, at, ty.element()),
    };
    let Value::Const(lane) = lane.value else { return None };
    lanes[b.dice.below(ty.lanes?) as usize] = lane;
    let new = b.of_kind(ty, ConstKind::Aggregate(lanes));
    set_constant(b, at, new);
    Some(())
}

/// Replaces a few plain constants by expressions whose value LLVM cannot know.
pub fn hide_constant(b: &mut Builder) -> Option<()> {
    for _ in 0..b.dice.pick(&[1, 1, 2, 4]) {
        let at = constant_use(b, Ty::is_number)?;
        let hidden = hidden(b, at.old.ty);
        set_constant(b, at, hidden);
    }
    Some(())
}

/// Replaces parameters by constants, mostly opaque ones. An instruction on constants alone stays if its operator
/// has no constant expression, and folds then see a variable that they may take for a constant, or the reverse.
pub fn fix_parameters(b: &mut Builder) -> Option<()> {
    for param in b.pool.params.clone() {
        let Some(Val { value, ty }) = b.plain(param.value).filter(|it| it.ty.is_number()) else { continue };
        let constant = match b.dice.below(8) {
            0..=4 => hidden(b, ty),
            5 | 6 => constants::any(b, ty),
            _ => continue,
        };
        b.function.replace_uses(value, constant.value);
    }
    if b.dice.chance(50) {
        hide_constant(b);
    }
    Some(())
}

fn constant_use(b: &Builder, suits: impl Fn(Ty) -> bool) -> Option<Use> {
    find::some_use(b, |at| matches!(at.old.value, Value::Const(_)) && suits(at.old.ty))
}

/// A fold often needs two constants to be equal, so all uses of one may change together.
fn set_constant(b: &mut Builder, at: Use, new: Val) {
    let all = if b.dice.chance(35) { find::uses(b, |other| other.old == at.old) } else { vec![at] };
    for at in all {
        b.function.insts[at.user].operands[at.position] = new.value;
    }
}

/// A new constant for the place of an old one.
fn constant_for(b: &mut Builder, at: Use, ty: Ty) -> Val {
    match (&b.function.insts[at.user].op, find::number_of(b, at.old)) {
        (_, Some(number)) if b.dice.chance(35) => b.int(ty, numbers::related(b, number, ty.bits())),
        (&Op::Binary(op, _), _) if at.position == 1 && (is_shift(op) || is_division(op)) => {
            operators::right_constant(b, op, ty)
        }
        // An index or a length beyond the object would make the whole function undefined.
        (Op::Gep { .. } | Op::ExtractElement | Op::Call(_), Some(number)) if b.dice.chance(50) => {
            b.int(ty, number.wrapping_add(b.dice.pick(&[1, -1, 2, -2, 4, -4])))
        }
        _ => constants::any(b, ty),
    }
}

fn hidden(b: &mut Builder, ty: Ty) -> Val {
    let id = match ty.lanes {
        Some(_) if b.dice.chance(30) => opaque::vector(b, ty),
        Some(lanes) => {
            let lane = opaque::scalar(b, ty.element());
            b.constant_id(ty, ConstKind::Aggregate(vec![lane; lanes as usize]))
        }
        None => opaque::scalar(b, ty),
    };
    Val { value: Value::Const(id), ty }
}

/// The lanes of a constant vector, unless it is an expression.
fn lanes_of(b: &mut Builder, id: ConstId, ty: Ty) -> Option<Vec<ConstId>> {
    let lane = match b.module.consts[id].kind.clone() {
        ConstKind::Aggregate(lanes) => return Some(lanes),
        ConstKind::Zero if ty.is_int() => ConstKind::Int(ApInt::zero(ty.bits())),
        ConstKind::Zero => ConstKind::Float(ApInt::zero(ty.bits())),
        kind @ (ConstKind::Undef | ConstKind::Poison) => kind,
        _ => return None,
    };
    Some(vec![b.constant_id(ty.element(), lane); ty.lanes? as usize])
}
